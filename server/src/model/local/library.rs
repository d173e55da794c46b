//! The prepared models, kept beside the tools so that every data folder shares them.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use indicatif::DecimalBytes;
use shared::text::normalize;
use shared::wire::{Message, Progress, Role};
use tokio::fs;
use tokio::process::Command;

use super::card::Card;
use super::feed::Feed;
use super::hub::{self, Repository};
use super::ollama::Ollama;
use super::source::{Place, Source, file_name};
use super::{pre_tokenizer, rope};
use crate::config::HubAccess;
use crate::tools::{self, ToolSet, Tools};

/// Each model has an Ollama store of its own, in which it goes by this name.
pub const MODEL_TAG: &str = "model";
/// Written last, so that an interrupted preparation is never taken for a model.
const CARD: &str = "card.json";
const DESCRIBE_GGUF: &str = include_str!("../../../tools/model-server/describe_gguf.py");

pub struct Library {
    pub tools: Tools,
    pub hub: HubAccess,
    pub log: PathBuf,
    pub feed: Feed,
}

pub struct Prepared {
    pub card: Card,
    pub store: PathBuf,
    /// Where Ollama is installed.
    pub prefix: PathBuf,
}

impl Library {
    fn folder(&self, source: &Source) -> PathBuf {
        self.tools.root().join("models").join(&source.key)
    }

    /// The card of a model that is prepared.
    pub fn card(&self, source: &Source) -> Option<Card> {
        serde_json::from_slice(&std::fs::read(self.folder(source).join(CARD)).ok()?).ok()
    }

    /// Fetches and converts the model unless that is done. Several processes may call this at once.
    pub async fn prepare(&self, source: &Source) -> anyhow::Result<Prepared> {
        let folder = self.folder(source);
        let store = folder.join("store");
        if let Some(card) = self.card(source) {
            return Ok(Prepared { card, store, prefix: self.install().await? });
        }
        fs::create_dir_all(&folder).await.context("cannot create the folder for models")?;
        let waiting = || self.feed.say(format!("Waiting for another fetch of {}", source.name));
        let _lock = tools::lock(&folder.join("lock"), waiting).await?;
        if let Some(card) = self.card(source) {
            return Ok(Prepared { card, store, prefix: self.install().await? });
        }

        let (download, work) = (folder.join("download"), folder.join("work"));
        let files = self.obtain(source, &download).await?;
        let prefix = self.install().await?;
        self.feed.say(format!("Preparing {} (once)", source.name));
        for leftover in [&work, &store] {
            let _ = fs::remove_dir_all(leftover).await;
        }
        let card = Import { library: self, prefix: &prefix, work: &work }.run(&files, &store).await;
        let _ = fs::remove_dir_all(work).await;
        let card = card?;
        fs::write(folder.join(CARD), serde_json::to_vec(&card)?).await?;
        let _ = fs::remove_dir_all(download).await;
        Ok(Prepared { card, store, prefix })
    }

    async fn install(&self) -> anyhow::Result<PathBuf> {
        self.tools.ensure(ToolSet::ModelServer, &|step| self.feed.say(step.to_string())).await
    }

    async fn obtain(&self, source: &Source, folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
        let (repository, quantization) = match &source.place {
            Place::Disk { files, .. } => return Ok(files.clone()),
            Place::Hub { repository, quantization } => (repository, quantization),
        };
        let repository = Repository::new(&self.hub, repository)?;
        let files = repository.files(quantization.as_deref()).await?;
        let size = DecimalBytes(hub::total_size(&files));
        let message = format!("Downloading {} ({size}, once)", source.name);
        self.feed.say(message.clone());
        let report =
            |bytes| self.feed.send(Progress { message: message.clone(), bytes: Some(bytes) });
        repository.download(&files, folder, report).await
    }
}

/// Turns a model's files into an Ollama store.
struct Import<'a> {
    library: &'a Library,
    prefix: &'a Path,
    work: &'a Path,
}

impl Import<'_> {
    async fn run(&self, files: &[PathBuf], store: &Path) -> anyhow::Result<Card> {
        fs::create_dir_all(self.work).await?;
        let gguf = self.work.join("model.gguf");
        let card = if let [file] = files {
            link_or_copy(file, &gguf).await?;
            self.describe(&gguf).await.context("it is not a GGUF file that can be read")?
        } else {
            self.convert(files, &gguf).await?
        };
        card.prompt(&[Message { role: Role::User, content: "Hello".into() }])
            .context("it cannot chat; choose an instruction-tuned model")?;
        self.create("./model.gguf", store, &[]).await?;
        Ok(card)
    }

    async fn convert(&self, files: &[PathBuf], gguf: &Path) -> anyhow::Result<Card> {
        // Ollama takes every file in a folder, and refuses links that lead out of it.
        let folder = self.work.join("source");
        fs::create_dir_all(&folder).await?;
        for file in files {
            link_or_copy(file, &folder.join(file_name(file))).await?;
        }
        let path = folder.join("config.json");
        let config = serde_json::from_str(&normalize(&fs::read_to_string(&path).await?));
        if let Some(older) = rope::in_older_form(config.context("its config.json cannot be read")?)
        {
            // It is a link to the user's own file.
            fs::remove_file(&path).await?;
            fs::write(&path, older.to_string()).await?;
        }
        let tokenizer = serde_json::from_slice(&fs::read(folder.join("tokenizer.json")).await?);
        let tokenizer = tokenizer.context("its tokenizer.json cannot be read")?;
        let store = self.work.join("store");
        // Q8_0 loses next to nothing, and on a CPU is about as fast as four bits.
        self.create("./source", &store, &["--quantize", "q8_0"]).await?;
        let converted = weights_in(&store).await?;

        let mut card = self.describe(&converted).await?;
        match pre_tokenizer::name(&tokenizer) {
            _ if !card.lacks_pre_tokenizer() => fs::rename(&converted, gguf).await?,
            Some(name) => {
                let mut patch = self.python();
                patch.args([
                    "-m",
                    "gguf.scripts.gguf_new_metadata",
                    "--force",
                    "--pre-tokenizer",
                    name,
                ]);
                output(patch.arg(&converted).arg(gguf)).await?;
                card.pre_tokenizer = Some(name.into());
            }
            None => bail!("its tokenizer would not survive conversion; use a GGUF build of it"),
        }
        fs::remove_dir_all(store).await?;
        if let Ok(template) = fs::read_to_string(folder.join("chat_template.jinja")).await {
            card.template = Some(normalize(&template));
        }
        Ok(card)
    }

    async fn create(&self, from: &str, store: &Path, flags: &[&str]) -> anyhow::Result<()> {
        fs::write(self.work.join("Modelfile"), format!("FROM {from}\n")).await?;
        let ollama = Ollama::start(self.prefix, store, &self.library.log).await?;
        let mut create = ollama.command();
        let created =
            output(create.current_dir(self.work).args(["create", MODEL_TAG]).args(flags)).await;
        ollama.stop().await;
        created.map(drop).context("Ollama cannot import it")
    }

    async fn describe(&self, gguf: &Path) -> anyhow::Result<Card> {
        let tools = &self.library.tools;
        let script = tools.script(ToolSet::ModelServer, "describe_gguf.py", DESCRIBE_GGUF)?;
        Ok(serde_json::from_slice(&output(self.python().arg(script).arg(gguf)).await?)?)
    }

    fn python(&self) -> Command {
        tools::command(self.prefix.join("bin/python"))
    }
}

/// The GGUF file of the one model in an Ollama store.
async fn weights_in(store: &Path) -> anyhow::Result<PathBuf> {
    let path = store.join(format!("manifests/registry.ollama.ai/library/{MODEL_TAG}/latest"));
    let manifest: serde_json::Value = serde_json::from_slice(&fs::read(path).await?)?;
    let mut layers = manifest["layers"].as_array().into_iter().flatten();
    let weights = layers.find(|layer| layer["mediaType"] == "application/vnd.ollama.image.model");
    let digest = weights.and_then(|layer| layer["digest"].as_str()).context("it has no weights")?;
    Ok(store.join("blobs").join(digest.replace(':', "-")))
}

async fn link_or_copy(from: &Path, to: &Path) -> std::io::Result<()> {
    let from = fs::canonicalize(from).await?;
    if fs::hard_link(&from, to).await.is_err() {
        fs::copy(from, to).await?;
    }
    Ok(())
}

/// What a command prints. Its error is the last line of stderr, where both tools name the cause.
async fn output(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let output = command.output().await?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let last = errors.trim_end().lines().last().unwrap_or("it was killed");
    ensure!(output.status.success(), "{}", last.rsplit("Error: ").next().unwrap_or(last));
    Ok(output.stdout)
}
