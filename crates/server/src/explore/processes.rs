//! What `/proc` says of a process and its descendants. Without `/proc` it says nothing.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The kernel gives a page at a time, which is room for some hundreds of children.
const PAGE: usize = 4096;

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

/// In one call, since most of a run's system calls are made here.
fn read(thread: &Path, name: &str) -> String {
    let mut page = [0; PAGE];
    let length = File::open(thread.join(name)).and_then(|mut file| file.read(&mut page));
    String::from_utf8_lossy(&page[..length.unwrap_or(0)]).into_owned()
}

fn children_of(thread: &Path) -> Vec<u32> {
    read(thread, "children").split_whitespace().flat_map(str::parse).collect()
}

pub(super) fn children(process: u32) -> Vec<u32> {
    threads(process).flat_map(|thread| children_of(&thread)).collect()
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
    let (mut counts, mut is_known, mut unseen) = (String::new(), false, vec![root]);
    while let Some(process) = unseen.pop() {
        for thread in threads(process) {
            // The state follows the name, which may hold anything.
            match read(&thread, "stat").rsplit_once(") ") {
                Some((_, rest)) if rest.starts_with(['R', 'D']) => return Activity::Busy,
                Some(_) => is_known = true,
                None => continue,
            }
            counts += &read(&thread, "schedstat");
            unseen.extend(children_of(&thread));
        }
    }
    if is_known { Activity::Asleep(counts) } else { Activity::Unknown }
}
