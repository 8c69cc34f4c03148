//! Telling a title that someone wrote from one that came with the page.

use offerlab_content::Library;
use offerlab_scenario::Run;

use super::opening::WELCOME;
use super::rules::STOCK_TITLE;

pub(crate) const UNTITLED: &str = "Untitled scenario";

/// The page's own titles describe their own run, so they give way when it is replaced. A user's stays.
pub(crate) fn has_own_title(run: &Run, library: Option<&Library>) -> bool {
    let Some(title) = run.title().filter(|title| ![UNTITLED, STOCK_TITLE].contains(title)) else {
        return false;
    };
    let gallery = library.iter().flat_map(|it| &it.gallery).map(|entry| entry.text.as_str());
    let lessons = library.iter().flat_map(|it| &it.lessons).map(|lesson| lesson.start.as_str());
    let line = format!("\ntitle {title}\n");
    !gallery.chain(lessons).chain([WELCOME]).any(|text| text.contains(&line))
}
