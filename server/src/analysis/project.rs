//! What is compiled: the files, already in memory, and the compiler's settings.

use std::collections::{BTreeMap, BTreeSet};

use shared::text::normalize;
use shared::wire::{Failure, FailureKind};

use super::limits::{MAX_PROJECT_BYTES, MAX_PROJECT_FILES, MAX_SOURCE_BYTES};

/// The name that a lone source goes by inside the tools.
pub const OWN_FILE: &str = "Contract.sol";

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The normalized text of each file, by the name that solc and the reports give it.
    pub files: BTreeMap<String, String>,
    /// The files whose contracts are built. The analysis returns the first one's tree as `ast`.
    pub roots: Vec<String>,
    /// Other people's files, whose warnings and findings are not the user's.
    pub libraries: BTreeSet<String>,
    /// As solc takes them: `context:prefix=target`.
    pub remappings: Vec<String>,
    pub settings: Settings,
}

/// What is left open is chosen so that the code builds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub optimize: Option<bool>,
    pub optimizer_runs: Option<u32>,
    pub via_ir: Option<bool>,
    pub evm_version: Option<String>,
}

impl Project {
    pub fn of_source(source: &str) -> Self {
        let files = BTreeMap::from([(OWN_FILE.to_owned(), normalize(source))]);
        Self { files, roots: vec![OWN_FILE.to_owned()], ..Self::default() }
    }

    /// The text of the first root.
    pub fn source(&self) -> &str {
        self.text_of(None)
    }

    /// The text that a span with this `file` points into.
    pub fn text_of(&self, file: Option<&str>) -> &str {
        let name = file.or(self.roots.first().map(String::as_str));
        name.and_then(|name| self.files.get(name)).map_or("", String::as_str)
    }

    pub(super) fn is_own(&self, file: &str) -> bool {
        self.files.contains_key(file) && !self.libraries.contains(file)
    }

    /// A lone source needs no name in a report.
    pub(super) fn label(&self, file: &str) -> Option<String> {
        (self.files.len() > 1).then(|| file.to_owned())
    }

    pub fn check_size(&self) -> Result<(), Failure> {
        if let Some((file, _)) = self.files.iter().find(|(_, it)| it.len() > MAX_SOURCE_BYTES) {
            let name = if file == OWN_FILE { "The source" } else { file };
            return refuse(format!("{name} is larger than {} KiB.", MAX_SOURCE_BYTES >> 10));
        }
        Self::check_totals(self.files.len(), self.files.values().map(String::len).sum())
    }

    /// For whoever gathers files, to stop early.
    pub fn check_totals(files: usize, bytes: usize) -> Result<(), Failure> {
        if files > MAX_PROJECT_FILES {
            return refuse(format!("The project has more than {MAX_PROJECT_FILES} files."));
        }
        if bytes > MAX_PROJECT_BYTES {
            return refuse(format!("The project is larger than {} MiB.", MAX_PROJECT_BYTES >> 20));
        }
        Ok(())
    }
}

fn refuse(message: String) -> Result<(), Failure> {
    Err(Failure::new(FailureKind::Refused, message))
}
