//! `fsm-scg-lab train`: fine-tunes a model on a dataset, into a folder that can be served.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;
use server::cli::Outcome;
use server::cli::snippet::{inert, print_report};

use super::unless_stopped;
use crate::train::{self, Folder, Hardware, Layout, SetChoice, Settings, Training};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that `dataset` wrote
    dataset: PathBuf,

    /// The folder for the tuned model. The same command resumes a training that was stopped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    sets: SetChoice,

    /// Start again, replacing the training that the folder holds
    #[arg(long)]
    overwrite: bool,

    /// Between the ends of epochs, save a checkpoint to resume from this often
    #[arg(long, value_name = "N", default_value_t = 30)]
    save_minutes: u32,

    /// Print the record as JSON instead of tables
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    hardware: Hardware,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let Arguments { dataset, out, settings, sets, overwrite, save_minutes, json, hardware } =
        arguments;
    let layout = Layout::choose(&hardware, &train::visible_gpus().await, settings.batch)?;
    let training =
        Training { settings, hardware: &hardware, layout, out: &out, overwrite, save_minutes };
    let without = if overwrite { " without --overwrite" } else { "" };
    let stopped = format!("stopped; the same command{without} goes on from the last checkpoint");
    if hardware.machine_rank > 0 {
        unless_stopped(training.assist()).await?.context(stopped)?;
        return Ok(Outcome::Fine);
    }
    let record = unless_stopped(training.run(&sets.find(&dataset)?)).await?.context(stopped)?;
    let tables = [train::examples_table(&record), train::losses_table(&record)].join("\n\n");
    print_report(json.then(|| json!(record)), |out| writeln!(out, "{}", inert(&tables)))?;
    eprintln!("The loss plot is {}", Folder::plot(&out).display());
    eprintln!("To use the model: fsm-scg serve --model {}", out.display());
    Ok(Outcome::Fine)
}
