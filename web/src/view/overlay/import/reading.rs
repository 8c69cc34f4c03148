//! What the worker made of a paste. "It could be read" stays apart from "Mesos would take it".

use yew::prelude::*;

use crate::state::{Effect, ImportMsg, Msg};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, bold, code, count, div, fragment, heading, list, paragraph, span, tag, text,
};
use crate::worker::{Fields, Reply};

const FIRST_ROWS: usize = 6;
const MORE_ROWS: usize = 50;

/// One line, for a screen reader.
pub(super) fn headline(reading: &Reply) -> String {
    match reading {
        Err(why) => format!("The import has failed. {why}"),
        Ok(reading) => match (reading.part("fault"), reading.part("report")) {
            (Some(fault), _) => format!("This cannot be read. {}", place_and_cause(&fault)),
            (_, Some(report)) => format!("{}. {}.", read_as(&report), judgement(&report).1),
            _ => reading.text("own"),
        },
    }
}

/// For beside Load, since a long reading pushes it out of sight.
pub(super) fn judgement_in_brief(reading: &Reply) -> Option<Html> {
    let (is_taken, words) = judgement(&reading.as_ref().ok()?.part("report")?);
    let class = if is_taken == Some(false) { "brief warn" } else { "brief" };
    Some(tag("p", class, &[bold(&words)]).attr("aria-hidden", "true"))
}

fn place_and_cause(fault: &Fields) -> String {
    let (line, column, cause) = (fault.number("line"), fault.number("column"), fault.text("cause"));
    if line == 0 { cause } else { format!("Line {line}, column {column}: {cause}") }
}

fn read_as(report: &Fields) -> String {
    format!("Read as {}", report.texts("forms").join(", "))
}

fn total(report: &Fields, key: &str) -> usize {
    report.part("totals").map_or(0, |totals| totals.number(key))
}

/// Whether Mesos would take it, if that is known, and the same in words.
fn judgement(report: &Fields) -> (Option<bool>, String) {
    let [objections, all, refused, failed, unknown] =
        ["objections", "verdicts", "refused", "failed", "unknown"].map(|key| total(report, key));
    let of_all = |some| match all {
        1 => "the operation".to_owned(),
        _ => format!("{some} of {all} operations"),
    };
    if objections > 0 {
        (Some(false), "Mesos would not take this as it stands".to_owned())
    } else if refused > 0 {
        (Some(false), format!("Mesos would refuse {}", of_all(refused)))
    } else if failed > 0 {
        (Some(false), format!("The master takes this, and {} would then fail", of_all(failed)))
    } else if unknown > 0 {
        (None, format!("The paste says too little to judge {}", of_all(unknown)))
    } else if all == 0 {
        (None, "There is no operation for Mesos to judge".to_owned())
    } else {
        (Some(true), "Mesos would take this".to_owned())
    }
}

impl View<'_> {
    pub(super) fn reading(&self, reply: &Reply) -> Html {
        let reading = match reply {
            Ok(reading) => reading,
            Err(why) => return card(Some(false), "The import has failed", &[paragraph("", why)]),
        };
        match (reading.part("fault"), reading.part("report")) {
            (Some(fault), _) => self.fault(&fault),
            (_, Some(report)) => fragment(&[self.what_was_read(&report), self.outcome_of(&report)]),
            _ => card(Some(true), &reading.text("own"), &[paragraph("", "Load opens it.")]),
        }
    }

    fn fault(&self, fault: &Fields) -> Html {
        let (line, column) = (fault.number("line"), fault.number("column"));
        let excerpt = (line > 0).then(|| {
            // The caret follows an unseen copy of the text, so tabs and wide letters keep it in place.
            let (before, after) = (fault.text("before"), fault.text("after"));
            let caret = tag("span", "caret", &[span("", &before), text("^")]);
            let parts = [text(&format!("{before}{after}\n")), caret];
            tag("pre", "excerpt", &parts).attr("aria-hidden", "true")
        });
        let go = (line > 0 && self.state.importing.attachment.is_none()).then(|| {
            let select = Effect::SelectText { area: "#paste", line, column, length: 1 };
            self.send.button("link", "Go there", Msg::Do(select))
        });
        let untouched = span("muted", "The open scenario is untouched. ");
        let parts = [
            tag("p", "", &[marked(&place_and_cause(fault))]),
            list(excerpt),
            tag("p", "", &[untouched, list(go)]),
        ];
        card(Some(false), "This cannot be read", &parts)
    }

    fn what_was_read(&self, report: &Fields) -> Html {
        let parts = [
            self.rows(report, "understood", "Understood", understood),
            self.rows(report, "repairs", "Repaired", remark),
            self.rows(report, "skips", "Skipped", remark),
        ];
        card(Some(true), &read_as(report), &parts).attr("data-part", "read")
    }

    fn outcome_of(&self, report: &Fields) -> Html {
        let (is_taken, words) = judgement(report);
        let at_odds = Some(total(report, "atOdds")).filter(|&some| some > 0).map(|some| {
            let operations = count(some, "operation");
            paragraph("warn", &format!("The log and the model disagree about {operations}."))
        });
        let operations = match report.get("hasTroubleFirst").is_truthy() {
            true => "Operations, trouble first",
            false => "Operations",
        };
        let assumption = |it: &Fields| marked(&it.0.as_string().unwrap_or_default());
        let parts = [
            list(at_odds),
            self.rows(report, "objections", "Objections", remark),
            self.rows(report, "verdicts", operations, verdict),
            self.rows(report, "assumptions", "Invented, to make a run of it", assumption),
        ];
        card(is_taken, &words, &parts).attr("data-part", "judged")
    }

    /// The first rows of one of the report's lists, and a button for more.
    fn rows(
        &self,
        report: &Fields,
        key: &'static str,
        title: &str,
        row: fn(&Fields) -> Html,
    ) -> Html {
        let (members, all) = (report.list(key, |member| member), total(report, key));
        if members.is_empty() {
            return Html::default();
        }
        let times = self.state.importing.lengthened.iter().filter(|&&list| list == key).count();
        let shown = members.len().min(FIRST_ROWS + times * MORE_ROWS);
        let rows = members[..shown].iter().map(|member| tag("li", "", &[row(member)]));
        // The button stays once it has been used, and so keeps the focus.
        let more = (members.len() > FIRST_ROWS).then(|| {
            let label = match (members.len() - shown, all - shown) {
                (0, 0) => "That is all".to_owned(),
                (0, left) => format!("offerlab import --json lists the other {left}"),
                (some, left) if left <= MORE_ROWS => format!("Show {some} more"),
                (some, left) => format!("Show {} more of {left}", some.min(MORE_ROWS)),
            };
            let button =
                self.send.button("link small", label, Msg::Import(ImportMsg::Lengthen(key)));
            button.attr("aria-disabled", if shown == members.len() { "true" } else { "" })
        });
        let title = tag("h4", "", &[text(title), span("muted", &format!(" {all}"))]);
        div("", &[title, tag("ul", "", &[list(rows)]), list(more)]).attr("data-list", key)
    }
}

fn card(is_good: Option<bool>, title: &str, content: &[Html]) -> Html {
    let (class, icon) = match is_good {
        Some(true) => ("finding", Icon::CHECK),
        Some(false) => ("finding bad", Icon::WARN),
        None => ("finding", Icon::INFO),
    };
    div(class, &[div("row", &[icon.html(), heading(title)]), fragment(content)])
}

/// Sets what stands between backticks as code.
fn marked(words: &str) -> Html {
    let parts = words.split('`').enumerate();
    list(parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { text(part) }))
}

fn at_line(it: &Fields, words: Html) -> Html {
    fragment(&[span("place", &format!("Line {} ", it.number("line"))), words])
}

fn remark(it: &Fields) -> Html {
    at_line(it, tag("p", "", &[marked(&it.text("text"))]))
}

fn understood(it: &Fields) -> Html {
    let kind = span("kind", &format!(" {} as JSON", it.text("kind")));
    let summary = tag("summary", "", &[marked(&it.text("summary")), kind]);
    let json = tag("pre", "excerpt", &[text(&it.text("json"))]).attr("tabindex", "0");
    at_line(it, tag("details", "", &[summary, json]))
}

fn verdict(it: &Fields) -> Html {
    let outcome = it.text("outcome");
    let class = if matches!(&*outcome, "refused" | "failed") { "ver stale" } else { "ver" };
    let once = if it.get("repaired").is_truthy() { " once repaired" } else { "" };
    let badge = span(class, &format!("{outcome}{once}"));
    let agreement = it.get("agrees").as_bool().map(|agrees| match agrees {
        true => span("muted", " The model agrees."),
        false => tag("span", "warn", &[bold(" The model disagrees.")]),
    });
    let field = |label: &str, key, after: Html| {
        let words = it.text(key);
        list((!words.is_empty()).then(|| {
            div("", &[tag("dt", "", &[text(label)]), tag("dd", "", &[marked(&words), after])])
        }))
    };
    let fields = [
        field("Why", "why", Html::default()),
        field("Stays behind", "stays", Html::default()),
        field("Scheduler hears", "told", Html::default()),
        field("The log says", "recorded", list(agreement)),
    ];
    let name = div("row", &[code(&it.text("operation")), text(" "), badge]);
    fragment(&[name, tag("dl", "", &fields)])
}
