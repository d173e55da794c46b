//! The sets of tools, and the files under `server/tools/` that pin their versions.

pub(super) const CONDA_PINS: &str = "conda.txt";
pub(super) const PYTHON_PINS: &str = "requirements.txt";
pub(super) const NPM_PINS: &str = "package-lock.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolSet {
    /// Node with solc and OpenZeppelin, and Python with Slither.
    Analysis,
    /// Ollama, and Python with `gguf` and `tokenizers`.
    ModelServer,
    /// A set that another program pins.
    Other(&'static Pins),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Pins {
    pub name: &'static str,
    pub title: &'static str,
    /// `conda.txt`, and the files for pip or npm, each with its text.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../tools/", $folder, "/", $name)))),+]
    };
}

impl ToolSet {
    pub fn title(self) -> &'static str {
        match self {
            Self::Analysis => "solc and Slither",
            Self::ModelServer => "the local model server",
            Self::Other(pins) => pins.title,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Analysis => "analysis",
            Self::ModelServer => "model-server",
            Self::Other(pins) => pins.name,
        }
    }

    /// The name and text of each file that decides what is installed.
    pub(super) fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Analysis => {
                embed!("analysis": "conda.txt", "requirements.txt", "package.json", "package-lock.json")
            }
            Self::ModelServer => embed!("model-server": "conda.txt", "requirements.txt"),
            Self::Other(pins) => pins.files,
        }
    }
}
