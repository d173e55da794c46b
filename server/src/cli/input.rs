//! Reads the text that a command works on.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use shared::exchange::{ImportError, Imported, import};

use super::snippet::inert;

/// Above every format's own limit, so that a wrong file is refused before it fills memory.
pub const MAX_INPUT_BYTES: u64 = 16 << 20;

/// The normalized text of a UTF-8 file, or of stdin when the path is `-`.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read_text_up_to(path, MAX_INPUT_BYTES)
}

pub fn read_text_up_to(path: &Path, max_bytes: u64) -> anyhow::Result<String> {
    let text = String::from_utf8(read_bytes(path, max_bytes)?)
        .with_context(|| format!("{} is not UTF-8 text; save it as UTF-8", path.display()))?;
    Ok(shared::text::normalize(&text))
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> anyhow::Result<Vec<u8>> {
    let name = path.display();
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).with_context(|| format!("cannot open {name}"))?)
    };
    let mut bytes = Vec::new();
    let mut limited = source.take(max_bytes + 1);
    limited.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(limited.limit() > 0, "{name} is larger than {} MiB", max_bytes >> 20);
    Ok(bytes)
}

/// The text of the file that `argument` names, or else its own words.
pub fn words_or_file(argument: &str) -> anyhow::Result<String> {
    if argument == "-" || Path::new(argument).is_file() {
        return read_text(Path::new(argument));
    }
    let is_a_path = argument.contains(['.', '/'])
        && !argument.contains(char::is_whitespace)
        && argument.is_ascii();
    ensure!(!is_a_path, "there is no file {argument}");
    Ok(argument.into())
}

/// A file that should hold a machine, in any format that can be imported.
pub struct MachineFile {
    /// What an error's span points into.
    pub text: String,
    pub imported: Result<Imported, ImportError>,
}

impl MachineFile {
    /// What the import left out goes to stderr.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = read_text(path)?;
        let imported = import(&text);
        for note in imported.iter().flat_map(|imported| &imported.notes) {
            eprintln!("note: {}", inert(note));
        }
        Ok(Self { text, imported })
    }
}
