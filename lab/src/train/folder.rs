//! The output folder. It is changed in an order that a kill at any point leaves usable.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde_json::Value;
use server::model::{COMPANIONS, EPOCH_PREFIX, TRAINING_RECORD, is_shard};
use walkdir::WalkDir;

use super::examples::TOO_LONG_FILE;
use super::plot;
use super::record::{Record, VERSION};
use crate::cache::{ensure_writable, write_whole};

const PLOT: &str = "loss.svg";
/// Examples and the last checkpoint, until the training is finished.
const WORK: &str = "work";
/// Becomes `WORK`, once the examples are made.
const STAGING: &str = ".preparing";
/// In `WORK`: the base model's files other than its weights.
const BASE_FILES: &str = "base";
/// A folder without it is not served, so it comes last and goes first.
const CONFIG: &str = "config.json";

pub fn checkpoint_name(step: usize) -> String {
    format!("checkpoint-{step}")
}

pub struct Folder {
    path: PathBuf,
    pub log_path: PathBuf,
    /// Locked for as long as we or a trainer of ours have it open.
    pub log: File,
}

impl Folder {
    /// A new or empty folder, or one that a training made and none is using.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let names = names_in(path).unwrap_or_default();
        let is_ours = |name: &String| name == STAGING || is_log(name) || name == ".DS_Store";
        ensure!(
            names.iter().any(|name| name == TRAINING_RECORD) || names.iter().all(is_ours),
            "{} holds files that no training made; choose a new or empty folder with --out",
            path.display()
        );
        Self::open(path, "train.log")
    }

    /// The folder as a further machine uses it.
    pub fn join(path: &Path, machine_rank: usize) -> anyhow::Result<Self> {
        Self::open(path, &format!("train-{machine_rank}.log"))
    }

    fn open(path: &Path, log: &str) -> anyhow::Result<Self> {
        ensure_writable(path).context("choose another folder with --out")?;
        let log_path = path.join(log);
        let log = File::options().create(true).append(true).open(&log_path)?;
        // Some network disks have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = log.try_lock() {
            bail!("another training is using {}", path.display());
        }
        Ok(Self { path: path.canonicalize()?, log_path, log })
    }

    pub fn plot(path: &Path) -> PathBuf {
        path.join(PLOT)
    }

    pub fn work(&self) -> PathBuf {
        self.path.join(WORK)
    }

    pub fn record(&self) -> anyhow::Result<Option<Record>> {
        let path = self.path.join(TRAINING_RECORD);
        let read = || {
            let record: Record = serde_json::from_slice(&fs::read(&path)?)?;
            ensure!(record.version == VERSION, "another version of this program wrote it");
            Ok(record)
        };
        let record = path.exists().then(read).transpose();
        record.with_context(|| format!("cannot read {}; choose another --out", path.display()))
    }

    pub fn save(&self, record: &Record) -> anyhow::Result<()> {
        write_whole(&self.path.join(TRAINING_RECORD), &serde_json::to_vec_pretty(record)?)?;
        write_whole(&Self::plot(&self.path), plot::svg(record)?.as_bytes())
    }

    /// An empty folder for the examples of a new training.
    pub fn staging(&self) -> anyhow::Result<PathBuf> {
        let staging = self.path.join(STAGING);
        remove(&staging)?;
        fs::create_dir_all(staging.join(BASE_FILES))?;
        Ok(staging)
    }

    /// Replaces an earlier training with the one that is staged. Other files stay.
    pub fn begin(&self, record: &Record, base: &Path) -> anyhow::Result<()> {
        let staging = self.path.join(STAGING);
        // The trainer would rewrite these files, in forms that other programs misread.
        for name in COMPANIONS.iter().filter(|name| !name.starts_with("model")) {
            if base.join(name).exists() {
                fs::write(staging.join(BASE_FILES).join(name), fs::read(base.join(name))?)?;
            }
        }
        self.save(record)?;
        remove(&self.path.join(CONFIG))?;
        for name in names_in(&self.path)?.iter().filter(|name| is_result(name)) {
            remove(&self.path.join(name))?;
        }
        fs::rename(staging.join(TOO_LONG_FILE), self.path.join(TOO_LONG_FILE))?;
        Ok(fs::rename(staging, self.work())?)
    }

    pub fn write_job(&self, job: &Value) -> anyhow::Result<()> {
        ensure!(self.work().is_dir(), "its checkpoint is gone; pass --overwrite to start again");
        write_whole(&self.work().join("job.json"), &serde_json::to_vec_pretty(job)?)
    }

    /// Makes a whole model of the weights that the trainer exported at `step`.
    pub fn keep_epoch(&self, epoch: usize, step: usize) -> anyhow::Result<()> {
        let (base, weights) =
            (self.work().join(BASE_FILES), self.work().join(format!("weights-{step}")));
        for name in names_in(&base)? {
            fs::copy(base.join(&name), weights.join(&name))?;
        }
        // Safetensors are written for their owner alone, and another user may run the server.
        let usual = self.log.metadata()?.permissions();
        let files = WalkDir::new(&weights).into_iter().flatten().filter(|it| it.path().is_file());
        for file in files {
            // Some disks have no permissions to set.
            let _ = fs::set_permissions(file.path(), usual.clone());
        }
        remove(&self.epoch(epoch))?;
        Ok(fs::rename(weights, self.epoch(epoch))?)
    }

    pub fn drop_checkpoint(&self, step: usize) -> anyhow::Result<()> {
        remove(&self.work().join(checkpoint_name(step)))
    }

    /// Makes the folder itself the model of the last epoch, unless it is already.
    pub fn publish(&self, last_epoch: usize) -> anyhow::Result<()> {
        if !self.path.join(CONFIG).exists() {
            let epoch = self.epoch(last_epoch);
            let mut names = names_in(&epoch)?;
            names.sort_by_key(|name| name == CONFIG);
            for name in names.iter().filter(|name| epoch.join(name).is_file()) {
                let (from, to) = (epoch.join(name), self.path.join(name));
                remove(&to)?;
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
            }
        }
        remove(&self.work())
    }

    fn epoch(&self, epoch: usize) -> PathBuf {
        self.path.join(format!("{EPOCH_PREFIX}{epoch}"))
    }
}

fn is_numbered(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|number| number.parse::<usize>().is_ok())
}

fn is_log(name: &str) -> bool {
    name.strip_suffix(".log").is_some_and(|stem| stem == "train" || is_numbered(stem, "train-"))
}

fn is_result(name: &str) -> bool {
    name == WORK || is_numbered(name, EPOCH_PREFIX) || is_shard(name) || COMPANIONS.contains(&name)
}

fn names_in(folder: &Path) -> anyhow::Result<Vec<String>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot open {}", folder.display()))?;
    Ok(entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect())
}

fn remove(path: &Path) -> anyhow::Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}
