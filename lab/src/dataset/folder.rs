//! The dataset's folder. A run writes beside the last dataset, and replaces it only at the end.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use super::Set;
use super::lines::{Lines, cannot_write};
use crate::cache::ensure_writable;

pub const CARD: &str = "README.md";
pub const DROPPED: &str = "dropped.jsonl";
pub const DROPPED_IN_A_DRY_RUN: &str = "dropped-dry-run.jsonl";
pub const ITEMS: &str = "items.jsonl";
pub const TASKS: &str = "tasks.jsonl";
const REVIEW: &str = "review.jsonl";
const WORK: &str = "work";
/// It also marks the folder as a dataset's, whose files may be replaced.
const LOCK: &str = "dataset.lock";

pub struct Folder {
    path: PathBuf,
    _lock: File,
}

pub fn file_of(set: Set, is_test: bool) -> String {
    format!("{set}/{}.jsonl", if is_test { "test" } else { "train" })
}

/// The card is last, so that it never describes files that are not there yet.
fn all_files() -> impl Iterator<Item = String> {
    let splits = Set::ALL.iter().flat_map(|set| [false, true].map(|it| file_of(*set, it)));
    splits.chain([DROPPED, DROPPED_IN_A_DRY_RUN, ITEMS, TASKS, CARD].map(String::from))
}

impl Folder {
    /// Before any work: the inputs are there, and nothing but an earlier dataset would be replaced.
    pub fn open<'a>(out: &Path, inputs: impl Iterator<Item = &'a PathBuf>) -> anyhow::Result<Self> {
        let mut real_inputs = Vec::new();
        for input in inputs.filter(|it| *it != Path::new("-")) {
            fs::metadata(input).with_context(|| format!("cannot open {}", input.display()))?;
            real_inputs.extend(input.canonicalize());
        }
        ensure_writable(out).context("choose another folder with --out")?;
        let path = out.canonicalize()?;
        let lock = path.join(WORK).join(LOCK);
        ensure!(!real_inputs.contains(&path), "--out is also an input; choose another folder");
        for name in all_files() {
            let file = path.join(&name);
            let is_ours = lock.exists() && !real_inputs.contains(&file);
            ensure!(
                is_ours || !file.exists(),
                "the dataset would replace {name}; choose another --out"
            );
        }
        ensure_writable(&path.join(WORK))?;
        let lock = File::create(&lock).with_context(|| cannot_write(&lock))?;
        // Some network file systems have no locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another run is writing {}", out.display());
        }
        let folder = Self { path, _lock: lock };
        folder.clear_staged()?;
        Ok(folder)
    }

    fn clear_staged(&self) -> anyhow::Result<()> {
        let staged = self.staged("");
        let cleared = if staged.exists() { fs::remove_dir_all(&staged) } else { Ok(()) };
        cleared.with_context(|| cannot_write(&staged))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn work(&self) -> PathBuf {
        self.path.join(WORK)
    }

    pub fn review(&self) -> PathBuf {
        self.path.join(REVIEW)
    }

    /// Where a file is until it is published.
    pub fn staged(&self, name: &str) -> PathBuf {
        self.work().join("next-dataset").join(name)
    }

    pub fn lines(&self, name: &str) -> anyhow::Result<Lines> {
        Lines::create(self.staged(name))
    }

    pub fn publish_as(&self, staged: &str, name: &str) -> anyhow::Result<()> {
        let target = self.path.join(name);
        let folder = target.parent().map_or(Ok(()), fs::create_dir_all);
        folder
            .and_then(|()| fs::rename(self.staged(staged), &target))
            .with_context(|| cannot_write(&target))
    }

    /// All of the last dataset goes first: a file of it has another split, and would leak.
    pub fn publish_all(&self) -> anyhow::Result<()> {
        for old in all_files().map(|name| self.path.join(name)).filter(|it| it.exists()) {
            fs::remove_file(&old).with_context(|| cannot_write(&old))?;
        }
        for set in Set::ALL {
            // It stays if a person has put something in it.
            let _ = fs::remove_dir(self.path.join(set.to_string()));
        }
        all_files()
            .filter(|name| self.staged(name).exists())
            .try_for_each(|it| self.publish_as(&it, &it))?;
        self.clear_staged()
    }
}
