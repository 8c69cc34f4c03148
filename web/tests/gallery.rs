//! Each run of the gallery tells the story in its file under `snapshots`. The browser's tests hold
//! the wasm to the same files.
#![cfg(test)]

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use offerlab_explain::state::fates;
use offerlab_explain::story::why;
use offerlab_scenario::Run;

const FOLDER: &str = "tests/snapshots";
const HINT: &str =
    "if the change is meant, run `OFFERLAB_BLESS=1 cargo test -p offerlab-web` and read the diff";

/// Each step with its reason, and then what became of each operation.
fn story(run: &Run) -> String {
    let mut story = String::new();
    for branch in run.branches() {
        writeln!(story, "Branch {}", branch.name).unwrap();
        let moments = branch.moments();
        for (number, moment) in moments.iter().enumerate().skip(branch.start() + 1) {
            let step = moment.step.as_ref().unwrap().to_string().replace('\n', "\n    ");
            writeln!(story, "{number:>3} {step}\n    > {}", why(&moments[..=number]).text).unwrap();
        }
        for fate in fates(moments) {
            let stages: Vec<_> = fate.stages.iter().map(|stage| stage.text.as_str()).collect();
            writeln!(story, "  = {}: {}. Told: {}", fate.label, stages.join(", "), fate.told)
                .unwrap();
        }
    }
    story
}

fn file(name: &str) -> PathBuf {
    Path::new(FOLDER).join(format!("{}.txt", name.replace('/', "--")))
}

#[test]
fn every_run_matches_its_snapshot() {
    let gallery = offerlab_content::library("..".as_ref()).unwrap().gallery;
    let is_blessing = std::env::var_os("OFFERLAB_BLESS").is_some();
    if is_blessing {
        fs::remove_dir_all(FOLDER).ok();
        fs::create_dir(FOLDER).unwrap();
    }
    for entry in &gallery {
        let story = story(&Run::open(&entry.text).unwrap());
        if is_blessing {
            fs::write(file(&entry.name), &story).unwrap();
        }
        let stored = fs::read_to_string(file(&entry.name)).unwrap_or_default();
        let difference = story.lines().zip(stored.lines()).find(|(new, old)| new != old);
        assert_eq!(difference, None, "{}: {HINT}", entry.name);
        assert_eq!(story.lines().count(), stored.lines().count(), "{}: {HINT}", entry.name);
    }
    let files: BTreeSet<_> = fs::read_dir(FOLDER).unwrap().map(|it| it.unwrap().path()).collect();
    assert_eq!(files, gallery.iter().map(|entry| file(&entry.name)).collect(), "{HINT}");
}
