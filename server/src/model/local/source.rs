//! Where a model comes from, and which of the files there make it up.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};

use crate::tools::fingerprint;

/// In order of preference: small enough to be quick, with little loss.
const QUANTIZATIONS: [&str; 5] = ["q4_k_m", "q5_k_m", "q8_0", "q6_k", "q4_0"];
/// The files beside the weights that make up a model.
pub const COMPANIONS: [&str; 9] = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer.model",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    "model.safetensors.index.json",
];
/// Training writes this file in its folder from the start, and a model there for each epoch.
pub const TRAINING_RECORD: &str = "training.json";
pub const EPOCH_PREFIX: &str = "epoch-";

#[derive(Clone, Debug)]
pub struct Source {
    /// What people see. It never holds a path.
    pub name: String,
    /// Names its folder among the prepared models. It changes when a file on disk does.
    pub key: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub enum Place {
    Hub { repository: String, quantization: Option<String> },
    Disk { named: PathBuf, files: Vec<PathBuf> },
}

impl Source {
    /// A folder, a file, or `owner/name` with an optional `:quantization`.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        if Path::new(text).exists() {
            return Self::on_disk(Path::new(text)).with_context(|| format!("cannot run {text}"));
        }
        let name = text.trim_start_matches("https://huggingface.co/").trim_start_matches("hf.co/");
        let (repository, quantization) =
            name.split_once(':').map_or((name, None), |(name, tag)| (name, Some(tag.into())));
        ensure!(
            is_hub_name(repository),
            "the model {text} is not a file, a folder, a Hugging Face name (owner/name) or a model \
             of the config file; for a model on a server, give --llm-url too, or write endpoint:model"
        );
        Ok(Self {
            name: name.into(),
            key: format!("{}-{}", repository.replace('/', "--"), fingerprint(name)),
            place: Place::Hub { repository: repository.into(), quantization },
        })
    }

    /// The same place on disk, if it now holds another whole model.
    pub fn changed(&self) -> Option<Self> {
        let Place::Disk { named, .. } = &self.place else { return None };
        Self::on_disk(named).ok().filter(|now| named.exists() && now.key != self.key)
    }

    fn on_disk(path: &Path) -> anyhow::Result<Self> {
        let path = std::path::absolute(path)?;
        let (folder, files) = if path.is_file() && !file_name(&path).ends_with(".safetensors") {
            (path.clone(), vec![path.clone()])
        } else {
            // A safetensors file is only the weights: the rest of the model lies beside it.
            let folder = fs::canonicalize(if path.is_dir() {
                &path
            } else {
                path.parent().unwrap_or(&path)
            })?;
            let names = fs::read_dir(&folder)?.flatten().map(|entry| file_name(&entry.path()));
            let mut names: Vec<_> = names.filter(|name| path.is_dir() || !is_gguf(name)).collect();
            names.sort();
            let files = pick(&names, None)?.into_iter().map(|name| folder.join(name)).collect();
            (folder, files)
        };
        let stamps = files.iter().map(|file| {
            let metadata = fs::metadata(file)?;
            Ok((fs::canonicalize(file)?, metadata.len(), metadata.modified()?))
        });
        let stamps = stamps.collect::<std::io::Result<Vec<_>>>()?;
        let name = file_name(&folder);
        let key = format!("{name}-{}", fingerprint(stamps));
        // Every run has an epoch of this name.
        let run = folder.parent().filter(|_| name.starts_with(EPOCH_PREFIX));
        let name = run.map_or(name.clone(), |run| format!("{}/{name}", file_name(run)));
        Ok(Self { key, name, place: Place::Disk { named: path, files } })
    }
}

/// Whether it has the form `owner/name`, and so is no mistyped path.
pub fn is_hub_name(text: &str) -> bool {
    let is_word = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    text.split_once('/').is_some_and(|(a, b)| is_word(a) && is_word(b)) && !is_weights(text)
}

/// Whether the file holds the safetensors weights of a model, or a part of them.
pub fn is_shard(name: &str) -> bool {
    name.starts_with("model") && name.ends_with(".safetensors")
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn is_gguf(name: &str) -> bool {
    name.to_lowercase().ends_with(".gguf")
}

fn is_weights(name: &str) -> bool {
    is_gguf(name) || name.ends_with(".safetensors")
}

/// One GGUF file, or else the safetensors files with their companions.
pub fn pick<'a>(names: &'a [String], quantization: Option<&str>) -> anyhow::Result<Vec<&'a str>> {
    let names = || names.iter().map(String::as_str).filter(|name| !name.starts_with('.'));
    // Ollama cannot load a file that is split into parts.
    let is_whole =
        |name: &&str| is_gguf(name) && !name.contains("-of-0") && !name.contains("mmproj");
    let with = |tag: &str| {
        let tag = tag.to_lowercase();
        let matching = names().filter(is_whole).filter(|name| name.to_lowercase().contains(&tag));
        matching.min_by_key(|name| name.len())
    };
    if let Some(tag) = quantization {
        return Ok(vec![with(tag).with_context(|| format!("it has no single {tag} GGUF file"))?]);
    }
    if let Some(file) = QUANTIZATIONS.into_iter().chain([""]).find_map(with) {
        return Ok(vec![file]);
    }
    if !names().any(is_shard) {
        if names().any(|name| name == "adapter_config.json") {
            bail!("it is only an adapter; merge it into its base model first");
        }
        if names().any(|name| name == TRAINING_RECORD) {
            bail!("its training is not finished; let that finish, or name an epoch's folder in it");
        }
        bail!("it has neither a single GGUF file nor model.safetensors");
    }
    for needed in ["config.json", "tokenizer.json"] {
        ensure!(names().any(|name| name == needed), "it has no {needed}");
    }
    Ok(names().filter(|name| is_shard(name) || COMPANIONS.contains(name)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(names: &str, quantization: Option<&str>) -> String {
        let names: Vec<String> = names.split(' ').map(str::to_owned).collect();
        pick(&names, quantization).map_or_else(|error| error.to_string(), |files| files.join(" "))
    }

    #[test]
    fn one_whole_gguf_file_is_picked() {
        let names = "m-f16.gguf m-q4_k_m-00001-of-00002.gguf m-Q4_K_M.gguf m-q8_0.gguf mmproj.gguf";
        assert_eq!(picked(names, None), "m-Q4_K_M.gguf");
        assert_eq!(picked(names, Some("Q8_0")), "m-q8_0.gguf");
        assert_eq!(picked(names, Some("q2_k")), "it has no single q2_k GGUF file");
        assert_eq!(picked("README.md tuned.gguf", None), "tuned.gguf");
    }

    #[test]
    fn safetensors_come_with_their_tokenizer() {
        let whole = "config.json model.safetensors tokenizer.json";
        assert_eq!(picked(&format!("{whole} consolidated.safetensors a.onnx"), None), whole);
        assert_eq!(picked("config.json model.safetensors", None), "it has no tokenizer.json");
        assert!(picked("adapter_config.json adapter_model.safetensors", None).contains("merge"));
        assert!(picked("epoch-1 training.json", None).contains("not finished"));
    }

    #[test]
    fn an_epoch_is_named_with_its_run() {
        let folder = tempfile::tempdir().unwrap();
        let epoch = folder.path().join("tuned/epoch-2");
        fs::create_dir_all(&epoch).unwrap();
        fs::write(epoch.join("model.gguf"), "").unwrap();
        let source = Source::parse(epoch.to_str().unwrap()).unwrap();
        assert_eq!(source.name, "tuned/epoch-2");
        assert!(!source.key.contains('/'));
    }

    #[test]
    fn a_mistyped_path_is_not_sent_to_the_hub() {
        for text in ["./tuned", "/no/such", "../x", "models/tuned.gguf", "gpt-4o", "a/b/c"] {
            assert!(Source::parse(text).is_err(), "{text}");
        }
        assert_eq!(Source::parse("https://huggingface.co/a/b:Q8_0").unwrap().name, "a/b:Q8_0");
    }
}
