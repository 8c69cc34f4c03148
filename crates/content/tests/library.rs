//! The library, built from this repository and from small ones made for each test.
#![cfg(test)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use offerlab_content::{Choice, Claim, Entry, Goal, Library, library};

const PAGES: [&str; 9] = [
    "guide",
    "programs",
    "checking",
    "designs",
    "scenarios",
    "import-export",
    "logs",
    "javascript",
    "fidelity",
];

const LESSON: &str = "# First

An [offer](../../../docs/guide.md#part-one).

## Predict

Does it run?

- [ ] No `not task * runs`
- [x] Yes `task * runs`

## Goals

1. Run it `ever task * runs`
   - Press Step.
   - Missed: It is lost. `lost master -> a1 LAUNCH`

## Afterwards

It ran.
";

fn shipped() -> Library {
    library(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")).unwrap()
}

struct Repository(PathBuf);

impl Repository {
    /// Tests run side by side, so each needs a `name` of its own.
    fn new(name: &str) -> Self {
        let repository = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("content").join(name));
        for page in PAGES {
            repository.write(&format!("docs/{page}.md"), "# Title\n\n## Part one\n");
        }
        repository.write("docs/development.md", "# Development\n");
        repository.write("web/scenarios/index.txt", "# Bugs\nbugs/hang\n");
        repository
            .write("web/scenarios/bugs/hang.offerlab", "title Hang\r\ndescription Stuck.\r\n");
        repository.write("web/lessons/glossary.md", "- **offer**, **offers**: Free resources.\n");
        repository.write("web/lessons/index.txt", "# Basics\nfirst\n");
        repository.write("web/lessons/first/lesson.md", LESSON);
        repository.write("web/lessons/first/start.offerlab", "offerlab 1\n");
        repository.write("web/lessons/first/solution.offerlab", "settle\nexpect quiet\n");
        repository
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// The HTML of `markdown` when it ends the page `name`.
    fn render(&self, name: &str, markdown: &str) -> Result<String, String> {
        self.write(&format!("docs/{name}.md"), &format!("# Title\n\n## Part one\n\n{markdown}"));
        let pages = library(&self.0).map_err(|error| error.to_string())?.pages;
        let page = pages.into_iter().find(|page| page.name == name).unwrap();
        Ok(page.html.split_once("</h3>").unwrap().1.replace('\n', ""))
    }
}

#[test]
fn links_become_routes_of_the_page() {
    let repository = Repository::new("routes");
    for (page, link, route) in [
        ("guide", "#part-one", "#guide/part-one"),
        ("guide", "checking.md", "#guide/checking.md"),
        ("guide", "./designs.md#part-one", "#guide/designs.md/part-one"),
        ("guide", "../web/scenarios/bugs/hang.offerlab", "#scenario/bugs/hang"),
        ("checking", "#part-one", "#guide/checking.md/part-one"),
        ("checking", "guide.md", "#guide"),
        ("checking", "guide.md#part-one", "#guide/part-one"),
    ] {
        let html = repository.render(page, &format!("[see]({link})")).unwrap();
        assert_eq!(html, format!("<p><a href=\"{route}\">see</a></p>"));
    }
}

#[test]
fn a_link_to_another_site_opens_a_tab() {
    let html = Repository::new("external").render("guide", "[see](https://e.org/?a&b#c)").unwrap();
    let start = "<a href=\"https://e.org/?a&amp;b#c\" target=\"_blank\" rel=\"noreferrer\">";
    assert_eq!(html, format!("<p>{start}see</a></p>"));
}

#[test]
fn a_link_to_a_file_that_the_site_lacks_is_plain_text() {
    let repository = Repository::new("unpublished");
    for link in ["development.md#tests", "../tests/scenarios/a.offerlab", "../crates/js/a.js"] {
        assert_eq!(repository.render("guide", &format!("[see]({link})")).unwrap(), "<p>see</p>");
    }
}

#[test]
fn a_broken_link_fails_the_build() {
    let repository = Repository::new("broken");
    for (link, missing) in [
        ("gone.md", "page"),
        ("#gone", "heading"),
        ("checking.md#gone", "heading"),
        ("../web/scenarios/gone.offerlab", "gallery scenario"),
    ] {
        assert_eq!(
            repository.render("guide", &format!("[see]({link})")).unwrap_err(),
            format!("docs/guide.md: the link to `{link}` names a missing {missing}")
        );
    }
}

#[test]
fn a_faulty_lesson_is_named() {
    let repository = Repository::new("faulty-lesson");
    for (good, bad, problem) in [
        ("#part-one", "#gone", "names a missing heading"),
        ("## Goals", "## Aims", "`## Goals` is missing"),
        (" `task * runs`", "", "no condition ends `Yes`"),
        ("1. Run", "Run", "has no number"),
    ] {
        repository.write("web/lessons/first/lesson.md", &LESSON.replace(good, bad));
        let error = library(&repository.0).unwrap_err().to_string();
        assert!(error.starts_with("web/lessons/first/lesson.md: "), "{error}");
        assert!(error.ends_with(problem), "{error}");
    }
}

#[test]
fn tables_and_code_blocks_scroll_and_take_focus() {
    let repository = Repository::new("scrollers");
    for (markdown, tag) in [("| a |\n|---|\n| b |", "table"), ("```sh\nls\n```", "pre")] {
        let html = repository.render("designs", markdown).unwrap();
        assert!(html.starts_with(&format!("<div class=\"scroller\" tabindex=\"0\"><{tag}>")));
        assert!(html.ends_with(&format!("</{tag}></div>")), "{html}");
    }
}

#[test]
fn a_term_is_marked_once_under_each_heading_and_only_in_prose() {
    let markdown = "[offer](#offers) `offer`\n```\noffer\n```\nOffers, offer\n## Offers\nAn offer";
    let html = Repository::new("terms").render("guide", markdown).unwrap();
    let marked = html.split("data-term=\"0\">").skip(1).map(|rest| rest.split_once('<').unwrap().0);
    assert_eq!(marked.collect::<Vec<_>>(), ["Offers", "offer"]);
    assert!(html.contains("<h3 id=\"guide-offers\" tabindex=\"-1\">Offers</h3>"), "{html}");
}

#[test]
fn html_in_the_source_is_shown_as_text() {
    let html = Repository::new("html").render("guide", "An <iframe> & more").unwrap();
    assert_eq!(html, "<p>An &lt;iframe&gt; &amp; more</p>");
}

#[test]
fn the_gallery_and_the_lessons_are_read_into_their_fields() {
    let Library { gallery, lessons, .. } = library(&Repository::new("fields").0).unwrap();
    let entry = Entry {
        name: "bugs/hang".into(),
        group: "Bugs".into(),
        title: "Hang".into(),
        summary: "Stuck.".into(),
        text: "title Hang\ndescription Stuck.\n".into(),
    };
    assert_eq!(gallery, [entry]);

    let claim =
        |text: &str, condition: &str| Claim { text: text.into(), condition: condition.into() };
    let lesson = &lessons[0];
    assert_eq!([&lesson.name, &lesson.chapter, &lesson.title], ["first", "Basics", "First"]);
    assert_eq!(lesson.intro, "<p>An <a href=\"#guide/part-one\">offer</a>.</p>\n");
    assert_eq!(
        [&lesson.question, &lesson.afterwards],
        ["<p>Does it run?</p>\n", "<p>It ran.</p>\n"]
    );
    let choices = [
        Choice { claim: claim("No", "not task * runs"), is_right: false },
        Choice { claim: claim("Yes", "task * runs"), is_right: true },
    ];
    assert_eq!(lesson.choices, choices);
    let goal = Goal {
        claim: claim("Run it", "ever task * runs"),
        hints: vec!["Press Step.".into()],
        misses: vec![claim("It is lost.", "lost master -> a1 LAUNCH")],
    };
    assert_eq!(lesson.goals, [goal]);
    assert_eq!([&lesson.start, &lesson.solution], ["offerlab 1\n", "settle\n"]);
    assert_eq!(lesson.repair, None);
}

#[test]
fn the_shipped_library_survives_json() {
    let library = shipped();
    assert_eq!(Vec::from_iter(library.pages.iter().map(|page| &page.name)), PAGES);
    assert_eq!(library.pages[0].title, "Speculative operations in Mesos");
    for (index, lesson) in library.lessons.iter().enumerate() {
        assert_eq!(lesson.index, index);
        assert_eq!(lesson.repair.is_some(), lesson.name.starts_with("challenge-"));
    }
    let json = serde_json::to_string(&library).unwrap();
    assert_eq!(serde_json::from_str::<Library>(&json).unwrap(), library);
}

fn anchors(html: &str) -> impl Iterator<Item = &str> {
    html.split(" id=\"guide-").skip(1).map(|rest| rest.split_once('"').unwrap().0)
}

#[test]
fn no_page_has_an_anchor_twice() {
    for page in shipped().pages {
        let mut seen = BTreeSet::new();
        for anchor in anchors(&page.html) {
            assert!(seen.insert(anchor), "{}: {anchor}", page.name);
        }
    }
}

#[test]
fn the_guide_keeps_the_anchors_that_shared_links_name() {
    let guide = shipped().pages.swap_remove(0);
    let present: BTreeSet<_> = anchors(&guide.html).collect();
    for anchor in include_str!("guide-anchors.txt").lines() {
        assert!(present.contains(anchor), "{anchor}");
    }
}

#[test]
fn no_title_lowers_the_first_letter_of_a_name_in_capitals() {
    for Entry { title, .. } in shipped().gallery {
        let is_mangled = |word: &str| matches!(word.as_bytes(), [b'a'..=b'z', b'A'..=b'Z', ..]);
        assert!(!title.split(' ').any(is_mangled), "{title}");
    }
}
