//! Controls, and the ways of the browser. Nothing here knows about Mesos.

pub(crate) mod browser;
mod button;
mod clicks;
mod copy;
mod dialog;
mod drawing;
mod editor;
mod field;
mod focus;
mod icon;
mod keys;
mod listen;
mod pane;
mod shared;
pub(crate) mod storage;
mod terms;
mod words;

pub(crate) use button::{Button, IconButton, Toggle, filled_if};
pub(crate) use clicks::use_steady_clicks;
pub(crate) use copy::use_copy;
pub(crate) use dialog::{Anchor, Dialog, MenuItem};
pub(crate) use drawing::{draw_promptly, use_prompt_drawing};
pub(crate) use editor::{Editor, Span};
pub(crate) use field::{Checkbox, Select, TextField, typed_text};
pub(crate) use focus::use_kept_focus;
pub(crate) use icon::Icon;
pub(crate) use keys::use_keys;
pub(crate) use listen::{use_event, use_stable, use_window_width};
pub(crate) use pane::Pane;
pub(crate) use shared::Shared;
pub(crate) use terms::{Tooltip, explained};
pub(crate) use words::{Section, external_link, marked, notice, prose, quoted};

/// Up to this width of the window, the panel covers the run. The style sheets use the same figure.
pub(crate) const PHONE_WIDTH: u32 = 720;
