//! The page's keys.

use web_sys::KeyboardEvent;

use crate::state::{Msg, Overlay, Panel};
use crate::view::PHONE_WIDTH;

/// What the list of keys shows.
pub(crate) const KEYS: [(&str, &str); 10] = [
    ("← →", "Back, Step"),
    ("Space", "Play or pause"),
    ("Home End", "Go to the start, Run to end"),
    ("[ ]", "Previous, next branch"),
    ("↑ ↓", "Choose a message"),
    ("Enter X", "Deliver it, drop it"),
    ("A", "Open the builder"),
    ("Ctrl+Enter", "Send the ACCEPT, also from a field"),
    ("F", "Faults of the actor that last moved"),
    ("? Esc", "This list, close"),
];

/// Keys mean nothing while typing or in a dialog, and Space and Enter belong to a focused control,
/// and a form or list that has the focus keeps the keys that scroll it.
pub(crate) fn shortcut(event: &KeyboardEvent) -> Option<Msg> {
    let within = |selector| crate::browser::is_within(event, selector);
    let (key, command) = (event.key(), event.ctrl_key() || event.meta_key());
    if within("dialog") {
        return None;
    } else if command && key == "Enter" {
        return Some(Msg::Send);
    } else if command
        || event.alt_key()
        || within("input:not([type=radio], [type=checkbox], [type=range]), select, textarea")
    {
        return None;
    }
    Some(match &*key {
        " " | "Enter" if within("button, a, summary, input, [tabindex='0']") => return None,
        "ArrowUp" | "ArrowDown" | "Home" | "End" if within(".panel-body, .fates") => return None,
        "Escape" if crate::browser::width() <= PHONE_WIDTH => Msg::FoldPanel,
        "ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown" | "Home" | "End"
            if within("[type=radio], [type=range]") =>
        {
            return None;
        }
        "ArrowLeft" => Msg::Back,
        "ArrowRight" => Msg::Step,
        " " => Msg::TogglePlay,
        "Home" => Msg::GoTo(0),
        "End" => Msg::RunToEnd,
        "[" => Msg::CycleBranch { forward: false },
        "]" => Msg::CycleBranch { forward: true },
        "ArrowUp" => Msg::ChooseMessage { forward: false },
        "ArrowDown" => Msg::ChooseMessage { forward: true },
        "Enter" => Msg::ActOnChosen { drop: false },
        "x" | "X" => Msg::ActOnChosen { drop: true },
        "a" | "A" => Msg::ShowPanel(Panel::Builder),
        "f" | "F" => Msg::FaultsOfLastActor,
        "?" => Msg::Open(Overlay::Keys),
        _ => return None,
    })
}
