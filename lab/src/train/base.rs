//! The model that a training starts from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use server::cli::input::read_text;
use server::model::{ChatTemplate, is_hub_name, is_shard};

use crate::cache::digest;

pub struct Base {
    pub folder: PathBuf,
    /// The commit of a model from the hub, which every machine and a resumed run must load.
    pub revision: Option<String>,
    pub template: ChatTemplate,
    /// The most tokens that it can hold.
    pub context: Option<usize>,
}

/// Refuses what cannot be tuned. A folder gets its whole path, and gives a hash of its files' stamps.
pub fn check(model: &mut String, out: &Path) -> anyhow::Result<Option<String>> {
    let Some(folder) = Path::new(model).canonicalize().ok().filter(|path| path.is_dir()) else {
        ensure!(
            is_hub_name(model),
            "the model {model} is neither a folder of safetensors nor a Hugging Face name \
             (owner/name); a GGUF file cannot be tuned"
        );
        return Ok(None);
    };
    let is_inside = out.canonicalize().is_ok_and(|out| folder.starts_with(out));
    ensure!(!is_inside, "the result would replace the model {model}; choose another --out");
    let weights = weights_in(&folder).with_context(|| format!("cannot tune {model}"))?;
    let stamps = weights.iter().map(|file| {
        let metadata = fs::metadata(file)?;
        anyhow::Ok(json!([metadata.len(), metadata.modified()?]))
    });
    let stamps = stamps.collect::<Result<_, _>>()?;
    *model = folder.to_str().context("the model's path is not UTF-8")?.into();
    Ok(Some(hex::encode(&digest(&stamps)[..8])))
}

fn weights_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder)?.flatten();
    let weights = entries.filter(|entry| is_shard(&entry.file_name().to_string_lossy()));
    let mut weights: Vec<_> = weights.map(|entry| entry.path()).collect();
    ensure!(!weights.is_empty(), "it has no model.safetensors");
    weights.sort();
    Ok(weights)
}

impl Base {
    /// `folder` has the files of `model`.
    pub fn read(model: &str, folder: PathBuf) -> anyhow::Result<Self> {
        weights_in(&folder)?;
        let read = |name: &str| {
            serde_json::from_str::<Value>(&read_text(&folder.join(name))?)
                .with_context(|| format!("its {name} is not JSON"))
        };
        let context = read("config.json")?["max_position_embeddings"].as_u64();
        let own_file = folder.join("chat_template.jinja");
        let own_file = own_file.exists().then(|| read_text(&own_file)).transpose()?;
        let template = template_of(&read("tokenizer_config.json")?, own_file)
            .context("it has no chat template; choose an instruction-tuned model")?;
        let commit = folder.file_name().filter(|_| folder != Path::new(model));
        let revision = commit.map(|commit| commit.to_string_lossy().into());
        Ok(Self { revision, template, context: context.map(|it| it as usize), folder })
    }
}

fn template_of(config: &Value, own_file: Option<String>) -> Option<ChatTemplate> {
    let listed = &config["chat_template"];
    let default = listed.as_array().and_then(|all| all.iter().find(|it| it["name"] == "default"));
    let listed = default.map_or(listed, |default| &default["template"]).as_str();
    let token = |name: &str| {
        let token = &config[name];
        token.get("content").unwrap_or(token).as_str().unwrap_or_default().into()
    };
    let text = own_file.or(listed.map(String::from))?;
    Some(ChatTemplate { text, start_token: token("bos_token"), end_token: token("eos_token") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_template_is_found_in_each_form_that_models_use() {
        let found = |config: Value, file: Option<&str>| {
            let template = template_of(&config, file.map(String::from))?;
            Some([template.text, template.start_token, template.end_token].join(" "))
        };
        let plain = json!({"chat_template": "T", "bos_token": null, "eos_token": "</s>"});
        assert_eq!(found(plain.clone(), None).unwrap(), "T  </s>");
        assert_eq!(found(plain, Some("F")).unwrap(), "F  </s>");
        let named =
            json!([{"name": "tools", "template": "X"}, {"name": "default", "template": "D"}]);
        let older = json!({"chat_template": named, "bos_token": {"content": "<s>"}});
        assert_eq!(found(older, None).unwrap(), "D <s> ");
        assert_eq!(found(json!({}), None), None);
    }
}
