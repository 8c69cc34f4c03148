//! What `/proc` says of a process and its descendants. Without `/proc` it says nothing.

use std::fs;
use std::path::PathBuf;

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

pub(super) fn children(process: u32) -> Vec<u32> {
    let lists =
        threads(process).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    lists
        .flat_map(|list| list.split_whitespace().flat_map(str::parse).collect::<Vec<u32>>())
        .collect()
}

/// Parents come before their children.
pub(super) fn family(root: u32) -> Vec<u32> {
    let (mut all, mut at) = (vec![root], 0);
    while let Some(&process) = all.get(at) {
        all.extend(children(process));
        at += 1;
    }
    all
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Unknown,
    Busy,
    /// With what the kernel has counted for each thread, which changes if one has run in between.
    Asleep(String),
}

pub(super) fn activity(root: u32) -> Activity {
    let (mut counts, mut is_known) = (String::new(), false);
    for thread in family(root).into_iter().flat_map(threads) {
        let Ok(stat) = fs::read_to_string(thread.join("stat")) else { continue };
        // The state follows the name, which may hold anything.
        if stat.rsplit(") ").next().is_some_and(|rest| rest.starts_with(['R', 'D'])) {
            return Activity::Busy;
        }
        counts.extend(fs::read_to_string(thread.join("schedstat")));
        is_known = true;
    }
    if is_known { Activity::Asleep(counts) } else { Activity::Unknown }
}
