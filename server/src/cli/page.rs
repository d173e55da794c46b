//! `fsm-scg page`: writes the page's files, for a static host.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;

use super::Outcome;
use crate::http::{missing_page_note, page_file, page_paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(Arguments { out }: Arguments) -> anyhow::Result<Outcome> {
    if let Some(note) = missing_page_note() {
        anyhow::bail!(note);
    }
    let is_in_use = fs::read_dir(&out).is_ok_and(|mut entries| entries.next().is_some());
    anyhow::ensure!(!is_in_use, "{} is not empty; give a new folder", out.display());
    for path in page_paths() {
        let (target, content) = (out.join(&*path), page_file(&path)?);
        fs::create_dir_all(target.parent().unwrap_or(&out))
            .and_then(|()| fs::write(&target, content))
            .with_context(|| format!("cannot write {}", target.display()))?;
    }
    eprintln!("Wrote the page to {}. Any web server can serve it, under any path.", out.display());
    Ok(Outcome::Fine)
}
