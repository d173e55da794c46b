//! What the user has set up, from flags, the environment and the config file.

mod endpoint;
mod file;
mod key;

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;

pub use endpoint::Endpoint;
pub use key::Key;

/// The key of the server that `--llm-url` names, and of no other.
const KEY_VARIABLE: &str = "FSM_SCG_API_KEY";

#[derive(Clone, Debug, Default, clap::Args)]
pub struct ModelFlags {
    /// Base URL of an OpenAI-compatible server, such as http://localhost:11434/v1.
    /// Its key is read from FSM_SCG_API_KEY
    #[arg(long, value_name = "URL", env = "FSM_SCG_LLM_URL", hide_env_values = true)]
    pub llm_url: Option<String>,

    /// A model of a configured server, or one to run here: a Hugging Face name, a folder or a file
    #[arg(long, env = "FSM_SCG_MODEL")]
    pub model: Option<String>,

    /// The file that names model servers [default: ~/.config/fsm-scg/config.toml]
    #[arg(long, value_name = "FILE", env = "FSM_SCG_CONFIG")]
    pub config: Option<PathBuf>,

    /// Where the server keeps its links, its access code and its logs [default: ~/.local/share/fsm-scg]
    #[arg(long, value_name = "FOLDER", env = "FSM_SCG_DATA_DIR")]
    pub data_dir: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub endpoints: Vec<Endpoint>,
    /// The default model, as the user wrote it.
    pub model: Option<String>,
    pub hub: HubAccess,
    pub data_dir: PathBuf,
    pub token_cap: Option<u64>,
}

/// How to reach Hugging Face, from the variables that its own clients read.
#[derive(Clone, Debug, Default)]
pub struct HubAccess {
    pub url: String,
    pub token: Option<Key>,
}

impl HubAccess {
    pub fn from_environment() -> anyhow::Result<Self> {
        let url = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
        let url = url.unwrap_or("https://huggingface.co".into());
        Ok(Self { url, token: Key::from_variable("HF_TOKEN")? })
    }
}

impl Config {
    pub fn load(flags: &ModelFlags) -> anyhow::Result<Self> {
        let folders = || etcetera::choose_base_strategy().context("cannot find the home folder");
        let usual = folders().map(|folders| folders.config_dir().join("fsm-scg/config.toml"));
        let path = flags.config.clone().or(usual.ok().filter(|path| path.exists()));
        let Config { mut endpoints, model, token_cap, .. } = match path {
            Some(path) => file::read(&path)
                .with_context(|| format!("cannot use the config file {}", path.display()))?,
            None => Default::default(),
        };
        // An empty variable is one that is not set.
        let given = |flag: &Option<String>| flag.clone().filter(|text| !text.is_empty());
        let mut model = given(&flags.model).or(model);
        if let Some(url) = &given(&flags.llm_url) {
            let mut endpoint = Endpoint::new(Endpoint::FROM_FLAG, url).context("--llm-url")?;
            endpoint.read_key_from(KEY_VARIABLE)?;
            endpoint.models.extend(given(&flags.model));
            endpoints.insert(0, endpoint);
            model = None;
        }
        let data_dir = match &flags.data_dir {
            Some(folder) => folder.clone(),
            None => folders()?.data_dir().join("fsm-scg"),
        };
        Ok(Self { endpoints, model, hub: HubAccess::from_environment()?, data_dir, token_cap })
    }
}
