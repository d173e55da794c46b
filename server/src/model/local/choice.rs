//! Which model to run when the user has named none.

use std::time::Duration;

use anyhow::anyhow;
use sysinfo::System;

use super::hub::{Refused, Repository};
use super::library::Library;
use super::source::{Place, Source};

/// Code models under Apache-2.0; the 3B between them is not.
const LARGE_DEFAULT: &str = "Qwen/Qwen2.5-Coder-7B-Instruct-GGUF:Q4_K_M";
const SMALL_DEFAULT: &str = "Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF:Q8_0";
const FALLBACK: &str = "HuggingFaceTB/SmolLM2-1.7B-Instruct";
/// The large default needs about 6 GB, beside a browser and the analysers.
const LARGE_DEFAULT_MEMORY: u64 = 11 << 30;
/// The page's first status waits for this.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Choice {
    pub source: Source,
    /// Why it is not the default.
    pub note: Option<String>,
}

pub fn default_source() -> anyhow::Result<Source> {
    let mut system = System::new()?;
    system.refresh_memory();
    let memory = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    Source::parse(if memory >= LARGE_DEFAULT_MEMORY { LARGE_DEFAULT } else { SMALL_DEFAULT })
}

/// The default if it is here or can be had, and otherwise the fallback.
pub async fn default_or_fallback(default: &Source, library: &Library) -> anyhow::Result<Choice> {
    let Err(error) = probe(default, library).await else {
        return Ok(Choice { source: default.clone(), note: None });
    };
    let fallback = Source::parse(FALLBACK)?;
    let why = match error.downcast_ref() {
        Some(Refused(status)) => format!("Hugging Face refused {} ({status})", default.name),
        None if library.card(&fallback).is_some() => {
            format!("{} cannot be fetched now", default.name)
        }
        None => return Err(error),
    };
    Ok(Choice { source: fallback, note: Some(format!("{why}, so the weaker {FALLBACK} is used.")) })
}

async fn probe(source: &Source, library: &Library) -> anyhow::Result<()> {
    if let (Place::Hub { repository, quantization }, None) = (&source.place, library.card(source)) {
        let repository = Repository::new(&library.hub, repository)?;
        let files = tokio::time::timeout(PROBE_TIMEOUT, repository.files(quantization.as_deref()));
        files.await.map_err(|_| anyhow!("Hugging Face did not answer in time"))??;
    }
    Ok(())
}
