//! The results as JUnit XML, with one test case for each property.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use offerlab_server::explore::{Failure, Report, Verdict};
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::report::Writer;
use crate::terminal::{self, error, printable};

struct Case {
    name: String,
    /// Unless it has passed: the element's name, its message and its text.
    trouble: Option<(&'static str, String, String)>,
}

pub(super) fn create(path: &Path) -> Result<File, String> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder
        .and_then(|()| File::create(path))
        .map_err(|cause| error(&format!("cannot write {}: {cause}", path.display())))
}

pub(super) fn write(
    file: File,
    suite: &str,
    writer: &Writer,
    result: &Result<Report, Failure>,
) -> Result<(), String> {
    let cases = match result {
        Ok(report) => cases(writer, report),
        Err(failure) => {
            let text = terminal::render(|out| writer.failure(out, failure));
            let trouble = Some(("error", text.lines().next().unwrap_or_default().to_owned(), text));
            vec![Case { name: "The program runs without faults".to_owned(), trouble }]
        }
    };
    document(file, suite, &cases)
        .map_err(|cause| error(&format!("cannot write the JUnit file: {cause}")))
}

fn cases(writer: &Writer, report: &Report) -> Vec<Case> {
    let of_properties = report.properties.iter().map(|property| {
        let kind = match &property.verdict {
            Verdict::NothingFound => None,
            Verdict::Violated(finding) => Some(("failure", finding.why.clone())),
            Verdict::Unconfirmed(finding) => {
                Some(("error", format!("Not confirmed. {}", finding.why)))
            }
            Verdict::NotChecked(why) => Some(("error", format!("Not checked: {why}"))),
            Verdict::Inapplicable(why) => Some(("skipped", format!("It does not apply: {why}"))),
        };
        let text = || terminal::render(|out| writer.verdict(out, &property.verdict));
        Case {
            name: property.name.clone(),
            trouble: kind.map(|(element, message)| (element, message, text())),
        }
    });
    let is_done = !report.has_plans_left() && !super::has_gap(report, writer.setup);
    let trouble = (!is_done).then(|| ("error", writer.conclusion(report), String::new()));
    of_properties.chain([Case { name: "The plan of faults is done".to_owned(), trouble }]).collect()
}

fn document(file: File, suite: &str, cases: &[Case]) -> io::Result<()> {
    let mut xml = quick_xml::Writer::new_with_indent(BufWriter::new(file), b' ', 2);
    let count = |element| {
        cases.iter().filter(|it| it.trouble.as_ref().is_some_and(|own| own.0 == element)).count()
    };
    let counts = [
        ("tests", cases.len()),
        ("failures", count("failure")),
        ("errors", count("error")),
        ("skipped", count("skipped")),
    ];
    let counts = counts.map(|(name, count)| (name, count.to_string()));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root = xml.create_element("testsuite").with_attribute(("name", suite));
    root.with_attributes(counts.iter().map(|(name, count)| (*name, &**count)))
        .write_inner_content(|xml| {
            for Case { name, trouble } in cases {
                let case = xml
                    .create_element("testcase")
                    .with_attributes([("classname", suite), ("name", &*printable(name))]);
                match trouble {
                    None => case.write_empty()?,
                    Some((element, message, text)) => case.write_inner_content(|xml| {
                        let element = xml
                            .create_element(*element)
                            .with_attribute(("message", &*printable(message)));
                        element.write_text_content(BytesText::new(text)).map(drop)
                    })?,
                };
            }
            Ok(())
        })?;
    writeln!(xml.get_mut()).and_then(|()| xml.get_mut().flush())
}
