//! Remappings, and the names that solc gives to imports.

use std::path::{Path, PathBuf};
use std::str::FromStr;

/// `context:prefix=target`: in files under `context`, an import's `prefix` stands for `target`.
#[derive(Clone, Debug)]
pub struct Remapping {
    context: String,
    prefix: String,
    target: String,
    /// What the context and the target are relative to.
    base: PathBuf,
}

impl FromStr for Remapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let wrong = || format!("`{}` is no remapping; write PREFIX=FOLDER", text.escape_debug());
        let (left, target) = text.split_once('=').ok_or_else(wrong)?;
        let (context, prefix) = left.split_once(':').unwrap_or(("", left));
        let [context, prefix, target] = [context, prefix, target].map(|it| it.trim().to_owned());
        if prefix.is_empty() {
            return Err(wrong());
        }
        Ok(Self { context, prefix, target, base: PathBuf::new() })
    }
}

impl Remapping {
    pub fn relative_to(self, base: &Path) -> Self {
        Self { base: base.to_owned(), ..self }
    }

    /// Where an import leads, after how closely the remapping fits it.
    pub fn apply(&self, importer: &Path, import: &str) -> Option<((usize, usize), PathBuf)> {
        let rest = import.strip_prefix(&self.prefix)?;
        if !self.context.is_empty() && !importer.starts_with(self.base.join(&self.context)) {
            return None;
        }
        // Foundry supplies the slash that people leave off one side.
        let is_folder = self.prefix.ends_with('/') || rest.starts_with('/');
        let path = if is_folder {
            self.base.join(&self.target).join(rest.trim_start_matches('/'))
        } else {
            self.base.join(format!("{}{rest}", self.target))
        };
        Some(((self.context.len(), self.prefix.trim_end_matches('/').len()), path))
    }
}

pub fn is_relative(import: &str) -> bool {
    import.starts_with("./") || import.starts_with("../")
}

/// The name that solc looks an import up by, before remappings.
pub fn name_in_solc(importer: &str, import: &str) -> String {
    if !is_relative(import) {
        return import.to_owned();
    }
    let mut parts: Vec<_> = importer.split('/').collect();
    parts.pop();
    for part in import.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
