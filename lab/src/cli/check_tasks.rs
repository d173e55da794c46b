//! `fsm-scg-lab check-tasks`: runs each reference contract against its own tests.

use std::path::PathBuf;

use futures::{StreamExt, stream};
use server::cli::Outcome;
use server::cli::snippet::{inert, print_report};
use server::tools::Tools;
use shared::check::{Rules, check_text};
use shared::generation::{Method, Revision, Settings, Standing, is_fault};
use shared::print::print;
use shared::wire::{Analysis, Finding, Security};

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
    // Nothing is kept between runs, but within one a source is analysed only once.
    let scratch = tempfile::tempdir()?;
    let cache = Cache::in_folder(scratch.path().into());
    let judge = Judge::prepare(&Tools::locate()?, cache, &mut tasks).await?;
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
    let reference = match reference(task) {
        Ok(reference) => reference,
        Err(faults) => return Ok(("not checked".into(), faults)),
    };
    let settings = Settings { method: Method::Direct, ..Settings::default() };
    let mut generation = given(&task.prompt(), None, reference, settings)?;
    let judged = judge.judge(&mut generation, &task.groups).await?;
    let mut faults = faults(&judged);
    if task.reference.is_none() {
        let revisions = generation.revisions();
        faults.extend(revisions.iter().filter_map(Revision::analysis).flat_map(blemishes));
    }
    let ((passed, total), floor) = (judged.tests(), judged.floor_tests());
    Ok((format!("{passed} of {total} tests pass; the floor passes {floor}"), faults))
}

/// The task's own, else its machine printed; or why it has none.
fn reference(task: &Task) -> Result<String, Vec<String>> {
    match (&task.reference, &task.machine, task.groups.is_empty()) {
        (Some(source), _, false) => Ok(source.clone()),
        (None, Some(machine), false) => {
            let document = check_text(machine, Rules::Default);
            let printed = print(&document.fsm.unwrap_or_default());
            let problems = document.diagnostics.into_iter().map(|diagnostic| diagnostic.message);
            let holes = printed.holes.into_iter().map(|hole| hole.message);
            let faults: Vec<_> =
                problems.chain(holes).map(|it| format!("machine.json: {it}")).collect();
            if faults.is_empty() { Ok(printed.source) } else { Err(faults) }
        }
        _ => Err(vec!["It needs tests, and a reference or a machine.".into()]),
    }
}

/// What a contract that people start from must not have, even if it works.
fn blemishes(analysis: &Analysis) -> Vec<String> {
    let warnings = analysis.messages.iter().filter(|message| !message.error);
    let mut blemishes: Vec<_> = warnings.map(|it| format!("solc warns: {}", it.message)).collect();
    match &analysis.security {
        Security::Analysed { findings, .. } => {
            let serious = findings.iter().filter(|finding| is_fault(finding, &[]));
            blemishes.extend(serious.map(|Finding { impact, detector, subject, .. }| {
                format!("{impact:?} finding: `{detector}` in `{subject}`")
            }));
        }
        Security::NotAnalysed { reason } if analysis.compiles => blemishes.push(reason.clone()),
        Security::NotAnalysed { .. } => {}
    }
    blemishes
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
