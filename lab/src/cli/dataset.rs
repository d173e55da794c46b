//! `fsm-scg-lab dataset`: turns Solidity sources into the sets that a model is tuned on.

use anyhow::{Context, ensure};
use serde_json::json;
use server::cli::Outcome;
use server::cli::snippet::print_report;
use server::model::Models;
use server::tools::Tools;
use shared::text::count_of;

use super::unless_stopped;
use crate::dataset::{Build, Options};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    options: Options,

    /// Print the summary as JSON instead of tables
    #[arg(long)]
    json: bool,
}

pub async fn run(Arguments { options, json }: Arguments) -> anyhow::Result<Outcome> {
    let build = Build::read(&options)?;
    let summary = if options.dry_run {
        build.dry_run()?
    } else {
        let models = build.needs_model().then(|| Models::new(&options.models, Tools::locate()?));
        let models = models.transpose()?;
        let ended = unless_stopped(build.finish(models.as_ref())).await;
        if let Some(models) = models {
            models.shutdown().await;
        }
        ended?.context("stopped; the same command goes on from here")?
    };
    print_report(json.then(|| json!(summary)), |out| summary.print(out))?;
    if options.dry_run {
        return Ok(if summary.groups > 0 { Outcome::Fine } else { Outcome::Faults });
    }
    let out = options.out.display();
    match summary.is_empty() {
        true => eprintln!("error: nothing was kept; {out}/dropped-dry-run.jsonl says why"),
        false => eprintln!("The dataset is in {out}, with its card in README.md"),
    }
    let failed = summary.failed();
    ensure!(
        failed == 0,
        "it lacks {} that failed; the same command tries again",
        count_of(failed, "item")
    );
    Ok(if summary.is_empty() { Outcome::Faults } else { Outcome::Fine })
}
