//! The formats, with their names and file types.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    Solidity,
    Mermaid,
    XState,
    Scxml,
    Svg,
    Dot,
    Tikz,
}

struct Facts {
    name: &'static str,
    label: &'static str,
    extension: &'static str,
    mime_type: &'static str,
}

impl Format {
    pub const ALL: [Self; 8] = [
        Self::Json,
        Self::Solidity,
        Self::Mermaid,
        Self::XState,
        Self::Scxml,
        Self::Svg,
        Self::Dot,
        Self::Tikz,
    ];

    /// As typed on the command line.
    pub fn name(self) -> &'static str {
        self.facts().name
    }

    pub fn label(self) -> &'static str {
        self.facts().label
    }

    /// Without the leading dot.
    pub fn extension(self) -> &'static str {
        self.facts().extension
    }

    pub fn mime_type(self) -> &'static str {
        self.facts().mime_type
    }

    fn facts(self) -> Facts {
        let (name, label, extension, mime_type) = match self {
            Self::Json => ("json", "SmartFSM", "json", "application/json"),
            Self::Solidity => ("solidity", "Solidity", "sol", "text/plain"),
            Self::Mermaid => ("mermaid", "Mermaid", "mmd", "text/vnd.mermaid"),
            Self::XState => ("xstate", "XState", "xstate.json", "application/json"),
            Self::Scxml => ("scxml", "SCXML", "scxml", "application/scxml+xml"),
            Self::Svg => ("svg", "SVG", "svg", "image/svg+xml"),
            Self::Dot => ("dot", "Graphviz DOT", "dot", "text/vnd.graphviz"),
            Self::Tikz => ("tikz", "TikZ", "tex", "application/x-tex"),
        };
        Facts { name, label, extension, mime_type }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("there is no format `{0}`; choose from {names}", names = Format::ALL.map(Format::name).join(", "))]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        let found = Self::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownFormat(name.to_owned()))
    }
}
