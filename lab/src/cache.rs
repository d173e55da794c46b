//! Results on disk, each under the hash of everything that decides it.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::Context;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::Mutex;

/// The default remembers nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// So that two jobs with one question ask it once.
    turns: Mutex<HashMap<String, Arc<Mutex<()>>>>,
}

#[derive(clap::Args)]
pub struct CacheFlag {
    /// Where replies and test results are kept between runs [default: ~/.cache/fsm-scg/lab]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl CacheFlag {
    pub fn replies(&self) -> anyhow::Result<Cache> {
        self.open("replies")
    }

    /// What the tools said. Another build may judge differently, so each build has its own.
    pub fn verdicts(&self) -> anyhow::Result<Cache> {
        let program = fs::metadata(std::env::current_exe()?)?;
        let build = hex::encode(&digest(&json!([program.len(), program.modified()?]))[..8]);
        self.open(&format!("verdicts/{build}"))
    }

    fn open(&self, name: &str) -> anyhow::Result<Cache> {
        let folder = match &self.cache {
            Some(root) => root.join(name),
            None => Xdg::new()?.cache_dir().join("fsm-scg/lab").join(name),
        };
        ensure_writable(&folder).context("choose another folder with --cache")?;
        Ok(Cache::in_folder(folder))
    }
}

impl Cache {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// The stored result for `key`, or else a new one, which is stored if it `lasts`.
    pub async fn get_or<T: Serialize + DeserializeOwned, E>(
        &self,
        key: Value,
        compute: impl AsyncFnOnce() -> Result<T, E>,
        lasts: impl FnOnce(&T) -> bool,
    ) -> Result<T, E> {
        let Some(folder) = &self.folder else { return compute().await };
        let name = hex::encode(digest(&key));
        let path = folder.join(&name).with_extension("json");
        let turn = self.turns.lock().await.entry(name).or_default().clone();
        let _turn = turn.lock().await;
        if let Some(stored) = fs::read(&path).ok().and_then(|it| serde_json::from_slice(&it).ok()) {
            return Ok(stored);
        }
        let result = compute().await?;
        if lasts(&result)
            && let Err(error) = write_whole(&path, json!(result).to_string().as_bytes())
        {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| eprintln!("warning: {error:#}; a re-run will repeat this work"));
        }
        Ok(result)
    }
}

pub fn digest(value: &Value) -> [u8; 32] {
    Sha256::digest(value.to_string()).into()
}

/// Creates the folder, so that a wrong one is found before any work is done.
pub fn ensure_writable(folder: &Path) -> anyhow::Result<()> {
    let probe = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    probe.map(drop).with_context(|| format!("cannot write in {}", folder.display()))
}

/// A reader sees the old file or the new one, even if we are killed.
pub fn write_whole(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || {
        // Unlike a usual temporary file, this one gets the permissions of any new file.
        let folder = path.parent().context("it is in no folder")?;
        let mut file = tempfile::Builder::new().make_in(folder, |it| fs::File::create_new(it))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        anyhow::Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
