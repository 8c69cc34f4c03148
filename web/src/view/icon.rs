//! Line icons on a 16-pixel grid, each as the path that draws it.

use super::markup::{Attributes, fragment, tag, text};
use yew::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Icon(&'static str);

impl Icon {
    pub(super) const WARN: Self = Self("M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01");
    pub(super) const CHECK: Self = Self("m3 8.5 3.2 3.2L13 4.5");
    pub(super) const DOWN: Self = Self("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub(super) const UP: Self = Self("m4.5 10 3.5-3.5 3.5 3.5");
    pub(super) const RIGHT: Self = Self("m6.5 4.5 3.5 3.5-3.5 3.5");
    pub(super) const LEFT: Self = Self("M9.5 4.5 6 8l3.5 3.5");
    pub(super) const TO: Self = Self("M3 8h10M9.5 4.5 13 8l-3.5 3.5");
    pub(super) const EARLIER: Self = Self("M8 13V3M4.5 6.5 8 3l3.5 3.5");
    pub(super) const LATER: Self = Self("M8 3v10M4.5 9.5 8 13l3.5-3.5");
    pub(super) const BOLT: Self = Self("M9 1.5 3.5 9h4L7 14.5 12.5 7h-4z");
    pub(super) const BACK: Self = Self("M3.5 3.5v9M12.5 3.5v9L6 8z");
    pub(super) const STEP: Self = Self("M12.5 3.5v9M3.5 3.5v9L10 8z");
    pub(super) const PLAY: Self = Self("M4.5 3v10L13 8z");
    pub(super) const PAUSE: Self = Self("M5.5 3.5v9M10.5 3.5v9");
    pub(super) const END: Self = Self("M1.5 4v8l5-4zM7 4v8l5-4zM14.5 4v8");
    pub(super) const CLOCK: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 4.5V8l2.3 1.5");
    pub(super) const BRANCH: Self = Self(
        "M4.5 1.9a1.6 1.6 0 1 0 .01 0M4.5 10.9a1.6 1.6 0 1 0 .01 0M11.5 3.4a1.6 1.6 0 1 0 .01 0M4.5 5.2v5.6M11.5 6.7c0 3-7 1-7 4",
    );
    pub(super) const LINK: Self = Self(
        "m6.5 9.5 3-3M7.3 4.3l1-1a3.1 3.1 0 0 1 4.4 4.4l-1 1M8.7 11.7l-1 1a3.1 3.1 0 0 1-4.4-4.4l1-1",
    );
    pub(super) const IMPORT: Self = Self("M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11");
    pub(super) const EXPORT: Self = Self("M8 10V2M5 5l3-3 3 3M2.5 11v2.5h11V11");
    pub(super) const MOON: Self = Self("M13.5 9.5A6 6 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z");
    pub(super) const SUN: Self = Self(
        "M8 5.2a2.8 2.8 0 1 0 .01 0M8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
    );
    pub(super) const PLUS: Self = Self("M8 3.5v9M3.5 8h9");
    pub(super) const MINUS: Self = Self("M3.5 8h9");
    pub(super) const STOP: Self = Self("M4 4h8v8H4z");
    pub(super) const DASHED: Self = Self(
        "M6.4 2h3.2M6.4 14h3.2M2 6.4v3.2M14 6.4v3.2M3.6 3.6v.01M12.4 3.6v.01M3.6 12.4v.01M12.4 12.4v.01",
    );
    pub(super) const CLOSE: Self = Self("m4.5 4.5 7 7M11.5 4.5l-7 7");
    pub(super) const MORE: Self =
        Self("M3 7.6a.4.4 0 1 0 .01 0M8 7.6a.4.4 0 1 0 .01 0M13 7.6a.4.4 0 1 0 .01 0");
    pub(super) const INFO: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 7.5V11M8 5v.01");
    pub(super) const TO_DO: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0");
    pub(super) const HERE: Self =
        Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 6a2 2 0 1 0 .01 0M8 7.3a.7.7 0 1 0 .01 0");
    pub(super) const DONE: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M5.3 8.2l1.9 1.9 3.5-3.9");
    pub(super) const SWITCHES: Self = Self(
        "M2 5h6.5M12 5h2M2 11h2M7.5 11H14M10.25 3.25a1.75 1.75 0 1 0 .01 0M5.75 9.25a1.75 1.75 0 1 0 .01 0",
    );
    pub(super) const COLUMNS: Self = Self("M2 3h4.5v10H2zM9.5 3H14v10H9.5z");
    pub(super) const REPLAY: Self = Self("M2.8 6.5A5.4 5.4 0 1 1 2.9 10M2.5 2.8v3.8h3.8");

    pub(super) fn html(self) -> Html {
        self.sized("i")
    }

    pub(super) fn small(self) -> Html {
        self.sized("i s")
    }

    /// With a label after it.
    pub(super) fn with(self, label: &str) -> Html {
        fragment(&[self.html(), text(label)])
    }

    fn sized(self, class: &'static str) -> Html {
        let path = tag("path", "", &[]).attr("d", self.0);
        tag("svg", class, &[path]).attr("viewBox", "0 0 16 16").attr("aria-hidden", "true")
    }
}
