//! Line icons on a 16-pixel grid, each as the path that draws it.

use yew::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Icon(&'static str);

impl Icon {
    pub(crate) const WARN: Self = Self("M8 2 14.5 13.5h-13zM8 6.5v3M8 11.5v.01");
    pub(crate) const CHECK: Self = Self("m3 8.5 3.2 3.2L13 4.5");
    pub(crate) const DOWN: Self = Self("m4.5 6.5 3.5 3.5 3.5-3.5");
    pub(crate) const UP: Self = Self("m4.5 10 3.5-3.5 3.5 3.5");
    pub(crate) const RIGHT: Self = Self("m6.5 4.5 3.5 3.5-3.5 3.5");
    pub(crate) const LEFT: Self = Self("M9.5 4.5 6 8l3.5 3.5");
    pub(crate) const TO: Self = Self("M3 8h10M9.5 4.5 13 8l-3.5 3.5");
    pub(crate) const EARLIER: Self = Self("M8 13V3M4.5 6.5 8 3l3.5 3.5");
    pub(crate) const LATER: Self = Self("M8 3v10M4.5 9.5 8 13l3.5-3.5");
    pub(crate) const BOLT: Self = Self("M9 1.5 3.5 9h4L7 14.5 12.5 7h-4z");
    pub(crate) const BACK: Self = Self("M3.5 3.5v9M12.5 3.5v9L6 8z");
    pub(crate) const STEP: Self = Self("M12.5 3.5v9M3.5 3.5v9L10 8z");
    pub(crate) const PLAY: Self = Self("M4.5 3v10L13 8z");
    pub(crate) const PAUSE: Self = Self("M5.5 3.5v9M10.5 3.5v9");
    pub(crate) const END: Self = Self("M1.5 4v8l5-4zM7 4v8l5-4zM14.5 4v8");
    pub(crate) const CLOCK: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 4.5V8l2.3 1.5");
    pub(crate) const BRANCH: Self = Self(
        "M4.5 1.9a1.6 1.6 0 1 0 .01 0M4.5 10.9a1.6 1.6 0 1 0 .01 0M11.5 3.4a1.6 1.6 0 1 0 .01 0M4.5 5.2v5.6M11.5 6.7c0 3-7 1-7 4",
    );
    pub(crate) const LINK: Self = Self(
        "m6.5 9.5 3-3M7.3 4.3l1-1a3.1 3.1 0 0 1 4.4 4.4l-1 1M8.7 11.7l-1 1a3.1 3.1 0 0 1-4.4-4.4l1-1",
    );
    pub(crate) const IMPORT: Self = Self("M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11");
    pub(crate) const EXPORT: Self = Self("M8 10V2M5 5l3-3 3 3M2.5 11v2.5h11V11");
    pub(crate) const MOON: Self = Self("M13.5 9.5A6 6 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z");
    pub(crate) const SUN: Self = Self(
        "M8 5.2a2.8 2.8 0 1 0 .01 0M8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
    );
    pub(crate) const PLUS: Self = Self("M8 3.5v9M3.5 8h9");
    pub(crate) const MINUS: Self = Self("M3.5 8h9");
    pub(crate) const STOP: Self = Self("M4 4h8v8H4z");
    pub(crate) const DASHED: Self = Self(
        "M6.4 2h3.2M6.4 14h3.2M2 6.4v3.2M14 6.4v3.2M3.6 3.6v.01M12.4 3.6v.01M3.6 12.4v.01M12.4 12.4v.01",
    );
    pub(crate) const CLOSE: Self = Self("m4.5 4.5 7 7M11.5 4.5l-7 7");
    pub(crate) const MORE: Self =
        Self("M3 7.6a.4.4 0 1 0 .01 0M8 7.6a.4.4 0 1 0 .01 0M13 7.6a.4.4 0 1 0 .01 0");
    pub(crate) const INFO: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 7.5V11M8 5v.01");
    pub(crate) const TO_DO: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0");
    pub(crate) const HERE: Self =
        Self("M8 1.75a6.25 6.25 0 1 0 .01 0M8 6a2 2 0 1 0 .01 0M8 7.3a.7.7 0 1 0 .01 0");
    pub(crate) const DONE: Self = Self("M8 1.75a6.25 6.25 0 1 0 .01 0M5.3 8.2l1.9 1.9 3.5-3.9");
    pub(crate) const SWITCHES: Self = Self(
        "M2 5h6.5M12 5h2M2 11h2M7.5 11H14M10.25 3.25a1.75 1.75 0 1 0 .01 0M5.75 9.25a1.75 1.75 0 1 0 .01 0",
    );
    pub(crate) const COLUMNS: Self = Self("M2 3h4.5v10H2zM9.5 3H14v10H9.5z");
    pub(crate) const GRID: Self =
        Self("M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z");
    pub(crate) const REPLAY: Self = Self("M2.8 6.5A5.4 5.4 0 1 1 2.9 10M2.5 2.8v3.8h3.8");

    pub(crate) fn html(self) -> Html {
        self.sized("i")
    }

    pub(crate) fn small(self) -> Html {
        self.sized("i s")
    }

    /// With a label after it, which a narrow place may hide from sight.
    pub(crate) fn with(self, label: impl Into<AttrValue>) -> Html {
        html! { <>{ self.html() }<span class="label">{ label.into() }</span></> }
    }

    fn sized(self, class: &'static str) -> Html {
        html! { <svg {class} viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
