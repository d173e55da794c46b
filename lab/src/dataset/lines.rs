//! JSON lines on disk: files that are written once, and spools that keep text out of memory.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::marker::PhantomData;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub struct Lines {
    path: PathBuf,
    file: BufWriter<File>,
    count: usize,
}

impl Lines {
    pub fn create(path: PathBuf) -> anyhow::Result<Self> {
        let file =
            path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(&path));
        let file = file.with_context(|| cannot_write(&path))?;
        Ok(Self { path, file: BufWriter::new(file), count: 0 })
    }

    pub fn add(&mut self, row: &impl Serialize) -> anyhow::Result<()> {
        self.count += 1;
        let line = serde_json::to_string(row)?;
        writeln!(self.file, "{line}").with_context(|| cannot_write(&self.path))
    }

    /// Returns the number of rows.
    pub fn finish(mut self) -> anyhow::Result<usize> {
        self.file.flush().with_context(|| cannot_write(&self.path))?;
        Ok(self.count)
    }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A list in a file with no name, which is gone however the program ends.
pub struct Spool<T> {
    file: File,
    /// Where each value starts, and where the last one ends.
    bounds: Vec<u64>,
    values: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn new(folder: &Path) -> anyhow::Result<Self> {
        let file = tempfile::tempfile_in(folder).with_context(|| cannot_write(folder))?;
        Ok(Self { file, bounds: vec![0], values: PhantomData })
    }

    /// Returns its index.
    pub fn push(&mut self, value: &T) -> anyhow::Result<usize> {
        let (bytes, index) = (serde_json::to_vec(value)?, self.bounds.len() - 1);
        self.file.write_all(&bytes).context("cannot write a scratch file in --out")?;
        self.bounds.push(self.bounds[index] + bytes.len() as u64);
        Ok(index)
    }

    pub fn get(&self, index: usize) -> anyhow::Result<T> {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let mut bytes = vec![0; (end - start) as usize];
        self.file.read_exact_at(&mut bytes, start).context("cannot read a scratch file")?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
