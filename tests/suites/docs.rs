//! The pages that people read: their links lead somewhere, and their scenarios hold.

use std::fs::read_to_string;
use std::path::{Path, PathBuf};

use crate::repository;
use crate::scenarios::{faults, files_under};

/// The README, the docs and the lessons, with their text.
fn pages() -> Vec<(PathBuf, String)> {
    let entries = |folder| repository(folder).read_dir().unwrap().map(|e| e.unwrap().path());
    let lessons = entries("web/lessons")
        .map(|path| if path.is_dir() { path.join("lesson.md") } else { path });
    let paths = entries("").chain(entries("docs")).chain(lessons);
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), read_to_string(path).unwrap()))
        .collect()
}

/// The lines that are outside fenced code.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("```").step_by(2).flat_map(str::lines)
}

/// The targets of a line's links within the repository, each as a path and an anchor.
fn links(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let outside_code = line.split('`').step_by(2);
    outside_code
        .flat_map(|text| text.split("](").skip(1))
        .filter_map(|rest| Some(rest.split_once(')')?.0))
        .filter(|target| !target.contains("://"))
        .map(|target| target.split_once('#').unwrap_or((target, "")))
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|heading| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
    })
}

fn is_scenario(path: &str) -> bool {
    path.ends_with(".offerlab")
}

/// What is wrong with a link on the page at `from`.
fn link_faults(from: &Path, path: &str, anchor: &str) -> Vec<String> {
    let target = if path.is_empty() { from.to_owned() } else { from.with_file_name(path) };
    let text = || read_to_string(&target).unwrap();
    if !target.exists() {
        vec!["there is no such file".to_owned()]
    } else if is_scenario(path) {
        faults(&text())
    } else if anchor.is_empty() || anchors(&text()).any(|known| known == anchor) {
        Vec::new()
    } else {
        vec![format!("there is no heading for #{anchor}")]
    }
}

#[test]
fn links_resolve_and_linked_scenarios_hold() {
    let mut report = String::new();
    for (page, text) in pages() {
        for (path, anchor) in prose(&text).flat_map(links) {
            for fault in link_faults(&page, path, anchor) {
                report += &format!("{}: link to `{path}`: {fault}\n", page.display());
            }
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn broken_links_are_noticed() {
    let guide = repository("docs/guide.md");
    let line = "[`a`](gone.md), [b](#gone), [c](#rollback), `[d](code.md)`, [e](https://e.org/#e)";
    let counts = links(line).map(|(path, anchor)| link_faults(&guide, path, anchor).len());
    assert_eq!(counts.collect::<Vec<_>>(), [1, 1, 0]);
}

#[test]
fn examples_hold() {
    for (page, text) in pages() {
        let blocks = text.split("```").skip(1).step_by(2);
        for example in blocks.filter_map(|block| block.strip_prefix("offerlab")) {
            assert_eq!(faults(example.trim_start()), [""; 0], "{}", page.display());
        }
    }
}

#[test]
fn every_table_row_of_the_guide_links_to_a_scenario() {
    let guide = read_to_string(repository("docs/guide.md")).unwrap();
    let lines: Vec<_> = prose(&guide).collect();
    let tables = lines.split(|line| !line.starts_with('|'));
    for row in tables.flat_map(|table| table.iter().skip(2)) {
        assert!(links(row).any(|(path, _)| is_scenario(path)), "{row}");
    }
}

#[test]
fn the_index_lists_every_scenario_of_the_gallery_once() {
    let index = read_to_string(repository("web/scenarios/index.txt")).unwrap();
    let mut listed: Vec<_> = index
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|name| repository(&format!("web/scenarios/{name}.offerlab")))
        .collect();
    listed.sort();
    let files: Vec<_> = files_under("web/scenarios").into_iter().map(|(path, _)| path).collect();
    assert_eq!(listed, files);
}
