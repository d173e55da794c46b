//! Installs torch and TRL on first use, and runs the two scripts of `tools/train`.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use server::cli::snippet::inert;
use server::tools::{self, Pins, ToolSet, Tools};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use super::folder::Folder;
use super::layout::{Hardware, Layout, Strategy, visible_gpus};

const TOKENS: &str = include_str!("../../tools/train/tokens.py");
const TUNE: &str = include_str!("../../tools/train/tune.py");
pub const FOR_CPU: ToolSet = ToolSet::Other(&Pins {
    name: "train-cpu",
    title: "torch and TRL, about 2 GB",
    files: &[
        ("conda.txt", include_str!("../../tools/train/conda-cpu.txt")),
        ("requirements.txt", include_str!("../../tools/train/requirements.txt")),
    ],
});
const FOR_CUDA: ToolSet = ToolSet::Other(&Pins {
    name: "train-cuda",
    title: "torch for CUDA and TRL, about 7 GB",
    files: &[
        ("conda.txt", include_str!("../../tools/train/conda-cuda.txt")),
        (
            "requirements.txt",
            concat!(
                include_str!("../../tools/train/requirements.txt"),
                include_str!("../../tools/train/requirements-cuda.txt")
            ),
        ),
    ],
});
/// The variables by which people steer the hub, torch and the links between machines.
const INHERITED: &[&str] = &[
    "HF_", "CUDA_", "NVIDIA_", "NCCL_", "GLOO_", "FI_", "TORCH_", "PYTORCH_", "TRITON_", "OMP_",
    "MKL_", "RAYON_",
];
/// The first machine may have to install and download before it joins the others.
const JOIN_SECONDS: u32 = 2 * 60 * 60;
const SIGKILL: i32 = 9;

/// What the trainer reports. A loss is `None` if it is not a finite number.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Began { steps: usize },
    Step { step: usize, loss: Option<f64> },
    HeldOut { step: usize, set: String, loss: Option<f64> },
    Saved { step: usize },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Report {
    Event(Event),
    Failure { failed: String },
}

pub struct Python {
    program: PathBuf,
    /// `PATH` for the pinned one, whose C compiler Triton needs.
    path: Option<OsString>,
    tools: Tools,
    set: ToolSet,
}

/// A running script. It ends when this is dropped or we die, since its stdin then closes.
pub struct Script {
    child: Child,
    stdin: ChildStdin,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Python {
    pub async fn find(hardware: &Hardware, layout: &Layout) -> anyhow::Result<Self> {
        let (tools, set) = (Tools::locate()?, if layout.cpu { FOR_CPU } else { FOR_CUDA });
        if let Some(program) = hardware.python.clone() {
            return Ok(Self { program, path: None, tools, set });
        }
        let prefix = tools.ensure(set, &|step| eprintln!("{step}")).await?;
        let path = Some(tools::path_with(&prefix)?);
        Ok(Self { program: prefix.join("bin/python"), path, tools, set })
    }

    fn command(&self) -> Command {
        let mut command = tools::downloader(&self.program, INHERITED);
        command.envs(self.path.iter().map(|path| ("PATH", path)));
        command.env("HF_HUB_DISABLE_TELEMETRY", "1").env("PYTHONUTF8", "1");
        command
    }

    /// The model's tokenizer, and the folder of its files, which are fetched if need be.
    pub async fn tokenizer(&self, model: &str) -> anyhow::Result<(Script, PathBuf)> {
        let script = self.tools.script(self.set, "tokens.py", TOKENS)?;
        let mut tokenizer = Script::start(self.command().arg(script).arg(model))?;
        let folder = tokenizer.answer().await?;
        Ok((tokenizer, folder))
    }

    /// Runs the job in the folder to its end, or until `hear` gives an error.
    pub async fn tune(
        &self,
        hardware: &Hardware,
        layout: &Layout,
        folder: &Folder,
        mut hear: impl FnMut(Event) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut command = self.command();
        if layout.strategy.is_some() {
            launch_several(&mut command, hardware, layout);
        } else if !layout.cpu {
            // A lone process would otherwise try to use them all.
            let first = visible_gpus().await.ids.into_iter().take(1);
            command.envs(first.map(|id| ("CUDA_VISIBLE_DEVICES", id)));
        }
        command.arg(self.tools.script(self.set, "tune.py", TUNE)?).arg(folder.work());
        command.env("HF_HUB_DISABLE_PROGRESS_BARS", "1").stderr(folder.log.try_clone()?);
        let mut trainer = Script::start(&mut command)?;
        let run = async {
            while let Some(line) = trainer.lines.next_line().await? {
                match serde_json::from_str(&line) {
                    Ok(Report::Event(event)) => hear(event)?,
                    Ok(Report::Failure { failed }) => bail!("{}", with_advice(&failed)),
                    Err(_) => writeln!(&folder.log, "{line}")?,
                }
            }
            let status = trainer.child.wait().await?;
            ensure!(status.signal() != Some(SIGKILL), "it was killed, perhaps for want of memory");
            ensure!(status.success(), "it ended with {status}");
            Ok(())
        };
        let log = folder.log_path.display();
        run.await.with_context(|| format!("the training failed (its log is {log})"))
    }
}

fn with_advice(failure: &str) -> String {
    let advice =
        "\nTry --lora, --micro-batch 1, a lower --max-tokens, more GPUs or a smaller model";
    inert(failure) + if failure.contains("out of memory") { advice } else { "" }
}

/// Uses torch's launcher: Accelerate's wraps it for GPUs, but needs MPI for CPUs.
fn launch_several(command: &mut Command, hardware: &Hardware, layout: &Layout) {
    let Layout { machines, processes, .. } = *layout;
    command.args(["-m", "torch.distributed.run", &format!("--nproc-per-node={processes}")]);
    match hardware.main_address.as_ref().filter(|_| machines > 1) {
        Some((host, port)) => command.args([
            format!("--nnodes={machines}"),
            format!("--node-rank={}", hardware.machine_rank),
            format!("--master-addr={host}"),
            format!("--master-port={port}"),
            format!("--rdzv-conf=timeout={JOIN_SECONDS}"),
        ]),
        None => {
            let loopback = if cfg!(target_os = "macos") { "lo0" } else { "lo" };
            command.env("GLOO_SOCKET_IFNAME", loopback);
            command.args(["--standalone", "--local-addr=127.0.0.1"])
        }
    };
    if layout.strategy == Some(Strategy::Fsdp) {
        // As Accelerate's launcher sets them. Only one process on a machine then loads the weights.
        command.env("ACCELERATE_USE_FSDP", "true").env("FSDP_STATE_DICT_TYPE", "FULL_STATE_DICT");
    }
    if layout.cpu && env::var_os("OMP_NUM_THREADS").is_none() {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        command.env("OMP_NUM_THREADS", (cores / processes).max(1).to_string());
    }
}

impl Script {
    fn start(command: &mut Command) -> anyhow::Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let program = command.as_std().get_program().display();
        let mut child = started.with_context(|| format!("cannot start {program}"))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok(Self { child, stdin, lines: BufReader::new(stdout).lines() })
    }

    pub async fn encode(&mut self, texts: Vec<String>) -> anyhow::Result<Vec<Vec<u32>>> {
        self.stdin.write_all((serde_json::to_string(&texts)? + "\n").as_bytes()).await?;
        self.answer().await
    }

    async fn answer<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        let line = self.lines.next_line().await?.context("its tokenizer did not run")?;
        serde_json::from_str::<Result<T, String>>(&line)?.map_err(|error| anyhow!(error))
    }
}
