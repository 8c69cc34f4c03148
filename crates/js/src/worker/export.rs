//! The page's Export.

use offerlab_interop::export::{self, ExportError};
use offerlab_wire::{ExportRequest, Format, Output};

use super::{OrRefusal, open};

pub(super) fn write(request: &ExportRequest) -> OrRefusal<Output> {
    let run = open(&request.text)?;
    let mut options = export::Options::default();
    let (choices, chosen) = match request.format {
        Format::Accept | Format::Curl => {
            let accepts = export::accepts(&run);
            let chosen = request.choice.or(accepts.len().checked_sub(1));
            options.accept = chosen.map(|index| index.saturating_add(1));
            (accepts, chosen)
        }
        Format::Events => {
            let (frameworks, chosen) = (export::frameworks(&run), request.choice.unwrap_or(0));
            options.framework = frameworks.get(chosen).cloned();
            (frameworks, Some(chosen))
        }
        Format::Mermaid | Format::Svg | Format::Scenario => (Vec::new(), None),
    };
    let text = match export::export(&run, request.format, &options) {
        Ok(text) if text.is_empty() => Err("No event has reached this scheduler yet.".to_owned()),
        Ok(text) => Ok(text),
        Err(ExportError::NoAccept { .. }) => Err("No ACCEPT has been sent yet.".to_owned()),
        Err(error) => Err(format!("The reason: {error}")),
    };
    Ok(Output { text, choices, chosen })
}
