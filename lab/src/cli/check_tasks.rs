//! `fsm-scg-lab check-tasks`: runs each reference contract against its own tests.

use std::path::PathBuf;

use anyhow::Context;
use server::analysis::Analyzer;
use server::cli::Outcome;
use server::tools::Tools;
use shared::wire::AnalysisRequest;

use crate::hardhat::{Build, Hardhat, Limits};
use crate::tasks;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of tasks or a JSONL file [default: the built-in set]
    tasks: Option<PathBuf>,

    /// Check these tasks alone
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut tasks = tasks::load(arguments.tasks.as_deref())?;
    tasks::select(&mut tasks, &arguments.only)?;
    let tools = Tools::locate()?;
    let hardhat = Hardhat::new(&tools, Limits::default(), &|step| eprintln!("{step}")).await?;
    let analyzer = Analyzer::new(tools);
    let mut outcome = Outcome::Fine;
    for task in tasks {
        let source = task.reference.with_context(|| format!("{} has no reference", task.id))?;
        let analysis = analyzer.analyze(AnalysisRequest { source, artifacts: true }).await?;
        let Some(main) = analysis.main_contract(None) else {
            println!("FAILED {}: it does not compile: {:?}", task.id, analysis.messages.first());
            outcome = Outcome::Faults;
            continue;
        };
        let builds = Build::all_of(&analysis, main);
        let floor: Vec<_> = builds.iter().map(Build::floor).collect();
        for group in task.groups {
            let name = format!("{}/{}", task.id, group.name);
            let total = hardhat.count(&group.code).await.context(name.clone())?;
            let run = hardhat.run(&group.code, total, &builds).await?;
            let floor = hardhat.run(&group.code, total, &floor).await?.tally.passed;
            println!("{name}: {} of {total} tests pass, floor {floor}", run.tally.passed);
            for failure in run.failures {
                println!("  FAILED {}: {}", failure.test, failure.message);
                outcome = Outcome::Faults;
            }
        }
    }
    Ok(outcome)
}
