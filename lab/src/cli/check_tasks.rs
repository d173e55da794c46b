//! `fsm-scg-lab check-tasks`: runs each reference contract against its own tests.

use std::path::PathBuf;

use futures::{StreamExt, stream};
use server::cli::Outcome;
use server::cli::snippet::{inert, print_report};
use server::tools::Tools;
use shared::generation::{Method, Settings, Standing};

use super::default_jobs;
use crate::cache::Cache;
use crate::judge::{Judge, given};
use crate::sample::Judged;
use crate::tasks::{self, Task};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of tasks or a JSONL file [default: the built-in set]
    tasks: Option<PathBuf>,

    /// Check these tasks alone
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut tasks = tasks::load(arguments.tasks.as_deref())?;
    tasks::select(&mut tasks, &arguments.only)?;
    let judge = Judge::prepare(&Tools::locate()?, Cache::default(), &mut tasks).await?;
    let checks = stream::iter(&tasks).map(async |task| (task, check(&judge, task).await));
    let mut checks = checks.buffered(default_jobs());
    let mut sound = 0;
    while let Some((task, checked)) = checks.next().await {
        let (summary, faults) = checked?;
        sound += usize::from(faults.is_empty());
        print_report(None, |out| {
            let label = if faults.is_empty() { "ok" } else { "FAILED" };
            writeln!(out, "{label:<8}{}: {summary}", inert(&task.id))?;
            faults.iter().try_for_each(|fault| writeln!(out, "{:10}{}", "", inert(fault)))
        })?;
    }
    print_report(None, |out| writeln!(out, "{sound} of {} tasks are sound.", tasks.len()))?;
    Ok(if sound == tasks.len() { Outcome::Fine } else { Outcome::Faults })
}

/// A summary, and a sentence for each fault.
async fn check(judge: &Judge, task: &Task) -> anyhow::Result<(String, Vec<String>)> {
    let Some(reference) = task.reference.clone().filter(|_| !task.groups.is_empty()) else {
        return Ok(("not checked".into(), vec!["It needs a reference and tests.".into()]));
    };
    let settings = Settings { method: Method::Direct, ..Settings::default() };
    let judged =
        judge.judge(&mut given(&task.prompt(), None, reference, settings)?, &task.groups).await?;
    let ((passed, total), floor) = (judged.tests(), judged.floor_tests());
    Ok((format!("{passed} of {total} tests pass; the floor passes {floor}"), faults(&judged)))
}

fn faults(judged: &Judged) -> Vec<String> {
    let mut faults = Vec::new();
    if !judged.outcome.complete {
        let failed = judged.checks.iter().find(|check| check.standing == Standing::Fail);
        faults
            .extend(failed.map(|check| format!("{}. {}", check.summary, check.details.join(" "))));
    }
    for group in judged.groups.iter().filter(|_| judged.outcome.compiles) {
        let failures = group.run.failures.iter();
        faults.extend(failures.map(|it| format!("{}: {}: {}", group.name, it.test, it.message)));
        if group.floor.tally.passes() {
            faults.push(format!("{}: a contract that only reverts passes it.", group.name));
        }
    }
    faults
}
