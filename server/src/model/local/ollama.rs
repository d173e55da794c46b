//! One Ollama process of our own, on a free loopback port.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, bail};
use reqwest::Url;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{self, AsyncBufReadExt, AsyncWrite, BufReader};
use tokio::process::{Child, ChildStdin, Command};

use crate::tools;

const START_TIMEOUT: Duration = Duration::from_secs(120);
/// A log is kept across restarts, which would otherwise erase the crash, until it is this large.
const MAX_LOG_BYTES: u64 = 1 << 20;
/// A watcher waits on our end of a pipe, which closes however we die, and then kills its process
/// group: Ollama and its runners.
const WATCHED_SERVE: &str = r#"exec 3<&0; (read -r _ <&3; kill -KILL 0) 2>&- & exec "$0" serve"#;
const GPU_VARIABLES: [&str; 4] = [
    "CUDA_VISIBLE_DEVICES",
    "HIP_VISIBLE_DEVICES",
    "ROCR_VISIBLE_DEVICES",
    "HSA_OVERRIDE_GFX_VERSION",
];

pub struct Ollama {
    pub url: Url,
    program: PathBuf,
    store: PathBuf,
    group: Group,
}

/// Killed when dropped.
struct Group {
    leader: Child,
    id: Option<Pid>,
    _lifeline: Option<ChildStdin>,
}

impl Ollama {
    /// Serves the models in `store`, and writes what it prints to `log`.
    pub async fn start(prefix: &Path, store: &Path, log: &Path) -> anyhow::Result<Self> {
        let program = prefix.join("bin/ollama");
        let gpus = GPU_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut leader = tools::command("/bin/sh")
            .args(["-c", WATCHED_SERVE])
            .arg(&program)
            .envs(gpus)
            // On a CPU, flash attention costs about a quarter of the speed at 2,500 tokens.
            .envs(is_cpu_only(prefix).then_some(("OLLAMA_FLASH_ATTENTION", "0")))
            // It writes to its home folder, where the user may have an Ollama of their own.
            .env("HOME", store)
            .env("OLLAMA_MODELS", store)
            .env("OLLAMA_HOST", "127.0.0.1:0")
            .env("OLLAMA_KEEP_ALIVE", "-1")
            .envs(
                ["OLLAMA_NO_CLOUD", "OLLAMA_NOPRUNE", "OLLAMA_NUM_PARALLEL"]
                    .map(|name| (name, "1")),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()
            .context("cannot start Ollama")?;
        let mut printed = BufReader::new(leader.stderr.take().context("Ollama has no stderr")?);
        let id = leader.id().and_then(|id| Pid::from_raw(id as i32));
        let group = Group { id, _lifeline: leader.stdin.take(), leader };

        let address = async {
            let mut lines = (&mut printed).lines();
            let mut last = String::new();
            while let Some(line) = lines.next_line().await? {
                if let Some((_, rest)) = line.split_once("Listening on ") {
                    return Ok(format!("http://{}", rest.split(' ').next().unwrap_or(rest)));
                }
                last = line;
            }
            bail!("Ollama stopped as it started: {last}")
        };
        let address = tokio::time::timeout(START_TIMEOUT, address).await;
        let url = Url::parse(&address.context("Ollama did not start in time")??)?;
        let mut log = open_log(log).await;
        tokio::spawn(async move {
            // Ollama would block if nobody read on after a full disk.
            let _ = io::copy(&mut printed, &mut log).await;
            io::copy(&mut printed, &mut io::sink()).await
        });
        Ok(Self { url, program, store: store.into(), group })
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.group.leader.try_wait(), Ok(None))
    }

    /// Ollama's command line, pointed at this process.
    pub fn command(&self) -> Command {
        let mut command = tools::command(&self.program);
        command.env("HOME", &self.store).env("OLLAMA_HOST", self.url.as_str());
        command
    }

    pub async fn stop(mut self) {
        self.group.kill();
        let _ = self.group.leader.wait().await;
    }
}

impl Group {
    fn kill(&mut self) {
        if let Some(id) = self.id.take() {
            let _ = kill_process_group(id, Signal::KILL);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

/// conda picks the build for the machine, and names it. Every build for macOS uses the GPU.
fn is_cpu_only(prefix: &Path) -> bool {
    let packages = std::fs::read_dir(prefix.join("conda-meta")).into_iter().flatten().flatten();
    let mut names = packages.map(|package| package.file_name().to_string_lossy().into_owned());
    cfg!(target_os = "linux")
        && names.any(|name| name.starts_with("ollama-") && name.contains("-cpu_"))
}

/// A log that cannot be written does not stop the model.
async fn open_log(path: &Path) -> Box<dyn AsyncWrite + Send + Unpin> {
    let _ = tokio::fs::create_dir_all(path.parent().unwrap_or(path)).await;
    let is_full = path.metadata().is_ok_and(|metadata| metadata.len() > MAX_LOG_BYTES);
    let mut options = tokio::fs::OpenOptions::new();
    match options.create(true).write(true).append(!is_full).truncate(is_full).open(path).await {
        Ok(file) => Box::new(file),
        Err(_) => Box::new(io::sink()),
    }
}
