//! The dialogs that one feature may ask the shell to open for another.

use crate::ui::Anchor;

#[derive(Clone, PartialEq)]
pub(crate) enum Overlay {
    Gallery,
    Share,
    Import,
    Export,
    /// Of the builder: a scenario that ends with its ACCEPT, or why there is none.
    AcceptJson(Result<String, String>),
    Design,
    /// The desk says what is compared, so that the address does too.
    Compare,
    Releases,
    Keys,
    About,
    /// The top bar's buttons, where they do not fit.
    More(Option<Anchor>),
}
