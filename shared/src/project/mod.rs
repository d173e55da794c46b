//! What a contract leaves with: a Foundry or a Hardhat project, a link to Remix, its ABI and
//! bytecode. docs/projects.md describes them.
//!
//! A project's tests are run before they are written, so it needs the feature `evm`.

mod remix;

#[cfg(feature = "evm")]
mod files;
#[cfg(feature = "evm")]
mod foundry;
#[cfg(feature = "evm")]
mod hardhat;
#[cfg(feature = "evm")]
mod language;
#[cfg(feature = "evm")]
mod readme;
#[cfg(feature = "evm")]
mod suite;

#[cfg(feature = "evm")]
pub use files::{File, Project};
pub use remix::remix_url;
use serde::{Deserialize, Serialize};

use crate::verify::Subject;

/// The release for a contract that imports none itself, and for one that has not been compiled.
pub const OPENZEPPELIN_VERSION: &str = "5.7.0";
const OPENZEPPELIN: &str = "@openzeppelin/contracts";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Framework {
    Foundry,
    Hardhat,
}

/// What the compiler makes of a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Artifact {
    Abi,
    /// The code that deploys it, as hex.
    Bytecode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Product {
    Project(Framework),
    Artifact(Artifact),
}

/// A file to save, and what to tell the person who saves it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Download {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Its text, or a project's tests.
    pub preview: String,
    pub summary: String,
    pub warning: Option<String>,
}

impl Framework {
    pub fn label(self) -> &'static str {
        match self {
            Self::Foundry => "Foundry",
            Self::Hardhat => "Hardhat",
        }
    }
}

impl Artifact {
    pub fn download(self, subject: &Subject) -> Download {
        let (extension, text) = match self {
            Self::Abi => ("abi.json", format!("{:#}\n", subject.artifacts.abi)),
            Self::Bytecode => ("bin", format!("0x{}\n", subject.artifacts.bytecode)),
        };
        let name = format!("{}.{extension}", subject.contract.name);
        Download { name, bytes: text.clone().into(), preview: text, ..Download::default() }
    }
}
