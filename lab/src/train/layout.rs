//! Where a training runs, and how a step's examples are shared out.

use std::path::PathBuf;
use std::{env, fmt};

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use shared::text::count_of;

use super::settings::MAX_BATCH;
use crate::cli::from_one_to;

pub const MAX_PROCESSES: u64 = 1024;
/// What the pinned torch's CUDA 13 needs.
const OLDEST_DRIVER: u32 = 580;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Hardware")]
pub struct Hardware {
    /// Use the CPU even if there is a GPU
    #[arg(long)]
    pub cpu: bool,

    /// Processes on each machine [default: one for each GPU, or 1]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_PROCESSES))]
    processes: Option<usize>,

    /// How several processes share the model
    #[arg(long, value_enum, default_value_t = Strategy::Fsdp)]
    strategy: Strategy,

    /// Examples that a process holds at once [default: 2 on a GPU, 1 on a CPU]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_BATCH))]
    micro_batch: Option<usize>,

    /// Machines that each run this command, with --out on a disk that they share
    #[arg(long, value_name = "N", default_value_t = 1, requires = "main_address")]
    #[arg(value_parser = from_one_to(MAX_PROCESSES))]
    machines: usize,

    /// This machine's number, from 0
    #[arg(long, value_name = "N", default_value_t = 0, requires = "machines")]
    pub machine_rank: usize,

    /// Where the others reach machine 0
    #[arg(long, value_name = "HOST:PORT", requires = "machines", value_parser = address)]
    pub main_address: Option<(String, u16)>,

    /// A Python of your own that has torch, TRL and PEFT, in place of the pinned one
    #[arg(long, value_name = "FILE")]
    pub python: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// Each holds a part of the weights, the gradients and the optimizer's state
    Fsdp,
    /// Each holds all of them, which is quicker where they fit
    Ddp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub cpu: bool,
    pub machines: usize,
    /// On each machine.
    pub processes: usize,
    /// `None` for a single process.
    pub strategy: Option<Strategy>,
    pub micro_batch: usize,
    /// Micro-batches that each process adds up for a step.
    pub accumulation: usize,
}

#[derive(Debug, Default, PartialEq)]
pub struct Gpus {
    /// As `CUDA_VISIBLE_DEVICES` names them.
    pub ids: Vec<String>,
    driver: Option<u32>,
}

pub async fn visible_gpus() -> Gpus {
    let mut query = server::tools::command("nvidia-smi");
    let listed = query.args(["--query-gpu=driver_version", "--format=csv,noheader"]).output().await;
    let listed = listed.ok().filter(|it| it.status.success()).map(|it| it.stdout);
    let visible = env::var("CUDA_VISIBLE_DEVICES").ok();
    Gpus::of(&String::from_utf8_lossy(&listed.unwrap_or_default()), visible.as_deref())
}

impl Gpus {
    /// `drivers` has the driver's version once for each GPU.
    fn of(drivers: &str, visible: Option<&str>) -> Self {
        let ids = match visible.filter(|_| !drivers.is_empty()) {
            Some(visible) => {
                let ids = visible.split(',').map(str::trim);
                ids.take_while(|id| !id.is_empty() && *id != "-1").map(String::from).collect()
            }
            None => (0..drivers.lines().count()).map(|id| id.to_string()).collect(),
        };
        Self { ids, driver: drivers.split('.').next().and_then(|major| major.parse().ok()) }
    }
}

impl Layout {
    pub fn choose(hardware: &Hardware, gpus: &Gpus, batch: usize) -> anyhow::Result<Self> {
        let Hardware { machines, machine_rank, .. } = *hardware;
        ensure!(machine_rank < machines, "--machine-rank counts from 0, so it is below {machines}");
        let cpu = hardware.cpu || gpus.ids.is_empty();
        let processes = hardware.processes.unwrap_or(if cpu { 1 } else { gpus.ids.len() });
        if !cpu {
            let count = gpus.ids.len();
            ensure!(processes <= count, "each process needs a GPU, and this machine has {count}");
            ensure!(
                hardware.python.is_some() || gpus.driver.is_none_or(|it| it >= OLDEST_DRIVER),
                "the pinned torch needs NVIDIA's driver {OLDEST_DRIVER} or later; \
                 update the driver, or pass --python or --cpu"
            );
        }
        let all = machines * processes;
        let share = (batch / all).max(1);
        let micro_batch = hardware.micro_batch.unwrap_or(2 - usize::from(cpu || share % 2 == 1));
        let micro_batch = micro_batch.min(share);
        let strategy = (all > 1).then_some(hardware.strategy);
        let accumulation = share / micro_batch;
        Ok(Self { cpu, machines, processes, strategy, micro_batch, accumulation })
    }

    /// The examples of one step: those asked for, if the processes can share them evenly.
    pub fn batch(&self) -> usize {
        self.machines * self.processes * self.micro_batch * self.accumulation
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} on ", count_of(self.batch(), "example"))?;
        match (self.cpu, self.processes) {
            (true, 1) => formatter.write_str("the CPU")?,
            (true, count) => write!(formatter, "{count} CPU processes")?,
            (false, count) => formatter.write_str(&count_of(count, "GPU"))?,
        }
        if self.machines > 1 {
            write!(formatter, " of each of {} machines", self.machines)?;
        }
        match self.strategy {
            Some(Strategy::Fsdp) => formatter.write_str(", with FSDP"),
            Some(Strategy::Ddp) => formatter.write_str(", with DDP"),
            None => Ok(()),
        }
    }
}

fn address(text: &str) -> Result<(String, u16), &'static str> {
    let parts = text.rsplit_once(':').filter(|(host, _)| !host.is_empty());
    let parts = parts.and_then(|(host, port)| Some((host.into(), port.parse().ok()?)));
    parts.ok_or("it must be a host and a port, such as node1:29500")
}

#[cfg(test)]
mod tests {
    use super::super::settings::parsed;
    use super::*;

    fn layout(flags: &str, gpus: usize, batch: usize) -> String {
        let gpus = Gpus::of(&"580.65.06\n".repeat(gpus), None);
        match Layout::choose(&parsed(flags), &gpus, batch) {
            Ok(it) => format!("{it}: {} x {}", it.micro_batch, it.accumulation),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn the_papers_batch_is_kept_on_any_hardware() {
        assert_eq!(layout("", 8, 128), "128 examples on 8 GPUs, with FSDP: 2 x 8");
        assert_eq!(layout("", 1, 128), "128 examples on 1 GPU: 2 x 64");
        assert_eq!(layout("", 0, 128), "128 examples on the CPU: 1 x 128");
        assert_eq!(
            layout("--cpu --processes 2 --strategy ddp", 4, 128),
            "128 examples on 2 CPU processes, with DDP: 1 x 64"
        );
        assert_eq!(
            layout("--machines 2 --main-address a:1", 4, 128),
            "128 examples on 4 GPUs of each of 2 machines, with FSDP: 2 x 8"
        );
    }

    #[test]
    fn a_batch_that_cannot_be_shared_evenly_is_told_as_it_is() {
        assert_eq!(layout("", 3, 128), "126 examples on 3 GPUs, with FSDP: 2 x 21");
        assert_eq!(layout("", 8, 4), "8 examples on 8 GPUs, with FSDP: 1 x 1");
        assert_eq!(layout("", 1, 5), "5 examples on 1 GPU: 1 x 5");
        assert_eq!(layout("--micro-batch 16", 1, 4), "4 examples on 1 GPU: 4 x 1");
    }

    #[test]
    fn hardware_that_cannot_do_it_is_refused() {
        assert!(layout("--processes 3", 2, 128).contains("this machine has 2"));
        assert!(layout("--machines 2 --machine-rank 2 --main-address a:1", 0, 8).contains("below"));
        let old = Gpus::of("535.104.05\n", None);
        assert!(Layout::choose(&parsed(""), &old, 8).unwrap_err().to_string().contains("580"));
        assert!(!Layout::choose(&parsed("--python mine"), &old, 8).unwrap().cpu);
    }

    #[test]
    fn only_visible_gpus_count() {
        let ids = |drivers: &str, visible| Gpus::of(drivers, Some(visible)).ids;
        assert_eq!(ids(&"580.1\n".repeat(4), "2, 3"), ["2", "3"]);
        for (drivers, visible) in [("580.1\n", ""), ("580.1\n", "-1"), ("", "0")] {
            assert!(ids(drivers, visible).is_empty());
        }
    }
}
