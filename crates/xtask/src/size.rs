//! The budget for what a first visit downloads.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

const BUDGET_BYTES: usize = 400_000;

type Files = BTreeMap<PathBuf, Vec<u8>>;

pub(crate) fn check(dist: &Path) -> Result<()> {
    let mut site = Files::new();
    read_folder(dist, Path::new(""), &mut site)?;
    let mut total = 0;
    for (path, bytes) in first_visit(site)? {
        let size = gzipped_size(&bytes)?;
        println!("{:>9}  {}", kilobytes(size), path.display());
        total += size;
    }
    println!("A first visit fetches {} gzipped, of {}", kilobytes(total), kilobytes(BUDGET_BYTES));
    ensure!(total <= BUDGET_BYTES, "the page is {} bytes over its budget", total - BUDGET_BYTES);
    Ok(())
}

/// `index.html`, and every file that it, its scripts or its styles name.
/// A file that only the wasm names is loaded on demand, and does not count.
fn first_visit(mut site: Files) -> Result<Files> {
    let index = site.remove_entry(Path::new("index.html")).context("the site has no index.html")?;
    let mut pending = vec![index];
    let mut fetched = Files::new();
    while let Some((path, bytes)) = pending.pop() {
        if has_extension(&path, &["html", "css", "js"]) {
            let text = String::from_utf8_lossy(&bytes);
            pending.extend(site.extract_if(.., |other, _| {
                other.file_name().is_some_and(|name| text.contains(&*name.to_string_lossy()))
            }));
        }
        fetched.insert(path, bytes);
    }
    // Otherwise a change in how the page is loaded could pass by measuring nothing.
    ensure!(fetched.keys().any(|path| has_extension(path, &["wasm"])), "the page names no wasm");
    Ok(fetched)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

fn read_folder(dist: &Path, folder: &Path, files: &mut Files) -> Result<()> {
    for entry in fs::read_dir(dist.join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            read_folder(dist, &path, files)?;
        } else {
            files.insert(path, fs::read(entry.path())?);
        }
    }
    Ok(())
}

/// At the default level, as a web server would compress it.
fn gzipped_size(bytes: &[u8]) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?.len())
}

fn kilobytes(bytes: usize) -> String {
    format!("{:.1} kB", bytes as f64 / 1000.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(files: &[(&str, &str)]) -> Files {
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect()
    }

    #[test]
    fn counts_what_the_page_names_but_not_what_loads_on_demand() {
        let fetched = first_visit(site(&[
            ("index.html", "./page.wasm ./base.css"),
            ("base.css", "url(fonts/text.woff2)"),
            ("fonts/text.woff2", ""),
            ("page.wasm", "worker.js"),
            ("worker.js", "worker.wasm"),
            ("worker.wasm", ""),
        ]));
        let paths: Vec<_> = fetched.unwrap().into_keys().collect();
        assert_eq!(
            paths,
            ["base.css", "fonts/text.woff2", "index.html", "page.wasm"].map(Path::new)
        );
    }

    #[test]
    fn a_page_that_names_no_wasm_is_an_error() {
        assert!(first_visit(site(&[("index.html", ""), ("page.wasm", "")])).is_err());
    }
}
