//! A run, up to its cursor, as text for other tools.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportRequest {
    /// The scenario.
    pub text: String,
    pub format: Format,
    /// An index into [`Output::choices`]. The default is the last ACCEPT, or the first framework.
    pub choice: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Output {
    /// The exported text, or a sentence that says why there is none.
    pub text: Result<String, String>,
    /// The run's ACCEPTs or its frameworks, if the format is of one of them.
    pub choices: Vec<String>,
    pub chosen: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Accept,
    Curl,
    Events,
    Mermaid,
    Svg,
    Scenario,
}

impl Format {
    pub const ALL: &[Self] =
        &[Self::Accept, Self::Curl, Self::Events, Self::Mermaid, Self::Svg, Self::Scenario];

    /// As the command and the JavaScript API spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Accept => "accept",
            Self::Curl => "curl",
            Self::Events => "events",
            Self::Mermaid => "mermaid",
            Self::Svg => "svg",
            Self::Scenario => "scenario",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.as_str() == name)
    }

    /// For a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Accept => "json",
            Self::Curl => "sh",
            Self::Events => "jsonl",
            Self::Mermaid => "mmd",
            Self::Svg => "svg",
            Self::Scenario => "offerlab",
        }
    }
}
