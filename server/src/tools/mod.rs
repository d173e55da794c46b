//! The programs that the product runs, installed on first use under the user's cache folder.
//!
//! The pins and scripts are embedded, so the binary needs neither its checkout nor root.

mod child;
mod install;
mod pins;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::Context;
use etcetera::base_strategy::{BaseStrategy, Xdg};

pub use child::{command, downloader};
pub(crate) use install::lock;
pub use install::path_with;
pub use pins::{Pins, ToolSet};

/// Written last, so that an interrupted install starts again.
const COMPLETE_MARKER: &str = ".complete";

/// Where tools are installed.
#[derive(Clone, Debug)]
pub struct Tools {
    root: PathBuf,
    /// Shared with `./task`, which fetches micromamba to the same place.
    own_micromamba: PathBuf,
}

/// A step of an install that has just begun.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub message: String,
}

impl fmt::Display for Progress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

/// Hears of each step of an install.
pub type Report<'a> = &'a (dyn Fn(Progress) + Sync);

impl Tools {
    /// Uses `FSM_SCG_TOOLS_DIR`, else `fsm-scg/tools` in the cache folder. It creates nothing.
    pub fn locate() -> anyhow::Result<Self> {
        let home = Xdg::new().context("cannot find the home folder; set HOME")?;
        let cache = home.cache_dir().join("fsm-scg");
        let root = match env::var_os("FSM_SCG_TOOLS_DIR").filter(|path| !path.is_empty()) {
            Some(path) => std::path::absolute(path)?,
            None => cache.join("tools"),
        };
        Ok(Self { root, own_micromamba: cache.join("bin/micromamba") })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The prefix of a set that is wholly installed. Its programs are in `bin/`.
    pub fn installed(&self, set: ToolSet) -> Option<PathBuf> {
        Some(self.prefix(set)).filter(|prefix| prefix.join(COMPLETE_MARKER).exists())
    }

    /// The prefix of a set, installed now if need be. Several processes may call this at once.
    pub async fn ensure(&self, set: ToolSet, progress: Report<'_>) -> anyhow::Result<PathBuf> {
        if self.installed(set).is_none() {
            install::install(self, set, progress)
                .await
                .with_context(|| format!("cannot install {}", set.title()))?;
        }
        Ok(self.prefix(set))
    }

    /// Puts an embedded script in an installed set, where it finds the set's packages.
    ///
    /// Its path follows its text, so two versions of the binary can share one install.
    pub fn script(&self, set: ToolSet, name: &str, text: &str) -> anyhow::Result<PathBuf> {
        let folder = self.prefix(set).join("scripts");
        let path = folder.join(format!("{}-{name}", fingerprint(text)));
        if !path.exists() {
            fs::create_dir_all(&folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&folder)?;
            file.write_all(text.as_bytes())?;
            file.persist(&path)?;
        }
        Ok(path)
    }

    fn prefix(&self, set: ToolSet) -> PathBuf {
        self.root.join(format!("{}-{}", set.name(), fingerprint(set.files())))
    }
}

pub(crate) fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// The start of every HTTP client in the server.
#[expect(deprecated, reason = "the provider that replaces ring needs CMake to build")]
pub fn http_client() -> reqwest::ClientBuilder {
    // It fails only when the provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::Client::builder().user_agent(concat!("fsm-scg/", env!("CARGO_PKG_VERSION")))
}
