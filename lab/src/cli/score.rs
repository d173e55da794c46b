//! `fsm-scg-lab score`: judges contracts that were made elsewhere, as `eval` judges its own.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use futures::{StreamExt, stream};
use serde::Deserialize;
use serde_json::Value;
use server::cli::Outcome;
use server::tools::Tools;
use shared::check::Rules;
use shared::fsm::json_in_reply;
use shared::generation::{Generation, Method, Settings, source_as_given};
use shared::text::normalize;

use super::{MAX_JOBS, default_jobs, from_one_to, unless_stopped};
use crate::cache::CacheFlag;
use crate::judge::{Judge, given};
use crate::report::Report;
use crate::run::{Progress, Run};
use crate::sample::{Arm, Sample, UNKNOWN};
use crate::tasks::rows::{self, Id, Row};
use crate::tasks::{self, Task};

#[derive(clap::Args)]
pub struct Arguments {
    /// Rows with `code`, and any of `task_id`, `user_requirement`, `FSM`, `model` and `method`
    #[arg(value_name = "SAMPLES.jsonl")]
    samples: PathBuf,

    /// The tasks whose tests are run, found by `task_id` [default: the built-in set]
    #[arg(long, value_name = "TASKS")]
    tasks: Option<PathBuf>,

    /// Also write the reports to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The check rules for rows that name none: default or paper
    #[arg(long, default_value_t)]
    rules: Rules,

    /// Samples under way at once
    #[arg(long, value_name = "N", default_value_t = default_jobs())]
    #[arg(value_parser = from_one_to(MAX_JOBS))]
    jobs: usize,

    /// Print the summary as JSON instead of a table
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    cache: CacheFlag,
}

/// The form in which the paper's authors keep their samples, and `eval` writes its own.
#[derive(Deserialize)]
struct SampleRow {
    /// It must be there, but is null where a model gave nothing.
    #[serde(deserialize_with = "Option::deserialize")]
    code: Option<String>,
    task_id: Option<Id>,
    user_requirement: Option<String>,
    #[serde(default, rename = "FSM", alias = "fsm")]
    machine: Value,
    model: Option<String>,
    method: Option<String>,
    rules: Option<Rules>,
    feedback: Option<u8>,
}

/// The rows of a file, sorted into arms and tasks.
#[derive(Default)]
struct Batch {
    /// Without any, no rules are applied.
    has_machines: bool,
    arms: Vec<(Arm, usize)>,
    tasks: Vec<Task>,
    task_indices: HashMap<String, usize>,
    counts: HashMap<(usize, usize), usize>,
    /// The arm, the task and the number of each.
    entries: Vec<([usize; 3], Generation)>,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let path = &arguments.samples;
    let known = tasks::load(arguments.tasks.as_deref())?;
    let Batch { arms, mut tasks, entries, .. } = Batch::read(&arguments, known)
        .with_context(|| format!("cannot use the samples in {}", path.display()))?;
    for input in [Some(path), arguments.tasks.as_ref()].into_iter().flatten() {
        arguments.out.iter().try_for_each(|out| Run::check_folder(out, Some(input)))?;
    }
    let judge = Judge::prepare(&Tools::locate()?, arguments.cache.verdicts()?, &mut tasks).await?;
    let mut run = Run::new(Report::new(Some(path), &tasks, arms, None), arguments.out.clone());
    let ended = unless_stopped(async {
        let progress = Progress::new(entries.len());
        progress.work_begins();
        let samples = stream::iter(entries).map(async |([arm, task, number], mut generation)| {
            let result = judge.judge(&mut generation, &tasks[task].groups).await;
            (Sample { arm, task, number, result }, generation)
        });
        let mut samples = samples.buffer_unordered(arguments.jobs);
        while let Some((sample, generation)) = samples.next().await {
            run.add(sample, &generation, &progress)?;
        }
        Ok(())
    });
    ended.await.and(run.finish(arguments.json))
}

impl Batch {
    fn read(arguments: &Arguments, known: Vec<Task>) -> anyhow::Result<Self> {
        let mut known = known.into_iter().map(|task| (task.id.clone(), task)).collect();
        let rows: Vec<Row<SampleRow>> = rows::read(&arguments.samples)?;
        let mut machines = rows.iter().map(|row| &row.fields.machine);
        let has_machines = machines.any(|machine| !machine.is_null() && machine != "");
        let mut batch = Self { has_machines, ..Self::default() };
        for Row { line, fields } in rows {
            batch.add(fields, &mut known, arguments).with_context(|| format!("line {line}"))?;
        }
        Ok(batch)
    }

    fn add(
        &mut self,
        row: SampleRow,
        known: &mut HashMap<String, Task>,
        arguments: &Arguments,
    ) -> anyhow::Result<()> {
        let stated = row.user_requirement.as_deref().map(str::trim).filter(|it| !it.is_empty());
        let task = self.task(row.task_id, stated, known, arguments.tasks.is_some())?;
        // An empty machine fails its checks, but one that the row does not give is unknown.
        let gives_machine = !row.machine.is_null();
        let machine = match row.machine {
            Value::Null => String::new(),
            Value::String(reply) => json_in_reply(&normalize(&reply)).trim().into(),
            inline => format!("{inline:#}"),
        };
        let named = row.method.as_deref().and_then(|name| name.parse::<Method>().ok());
        let uses_machine = gives_machine && named.map_or(!machine.is_empty(), Method::uses_machine);
        let settings = Settings {
            method: if uses_machine { Method::Fsm } else { Method::Direct },
            rules: row.rules.unwrap_or(arguments.rules),
            ..Settings::default()
        };
        let machine = Some(machine.as_str()).filter(|text| uses_machine && !text.is_empty());
        let source = source_as_given(&normalize(&row.code.unwrap_or_default()));
        let requirement = stated.unwrap_or(&self.tasks[task].requirement);
        let generation = given(requirement, machine, source, settings)?;

        let [method, model] = [row.method, row.model].map(|name| name.unwrap_or(UNKNOWN.into()));
        // Not by this row's own machine: a row that lacks one stays in the arm of its fellows.
        let is_checked = self.has_machines && named.is_none_or(Method::uses_machine);
        let rules = row.rules.or(is_checked.then_some(arguments.rules));
        let arm = Arm { method, model, rules, feedback: row.feedback };
        let arm = self.arms.iter().position(|(other, _)| *other == arm).unwrap_or_else(|| {
            self.arms.push((arm, 0));
            self.arms.len() - 1
        });
        self.arms[arm].1 += 1;
        let number = self.counts.entry((arm, task)).or_default();
        *number += 1;
        self.entries.push(([arm, task, *number], generation));
        Ok(())
    }

    /// Rows without an id are samples of one task when they have one requirement.
    fn task(
        &mut self,
        id: Option<Id>,
        requirement: Option<&str>,
        known: &mut HashMap<String, Task>,
        must_be_known: bool,
    ) -> anyhow::Result<usize> {
        let next = self.tasks.len();
        let id = id.map(|id| id.0);
        ensure!(id.is_some() || !must_be_known, "it has no `task_id` to find its tests by");
        let key = id.as_deref().or(requirement).map_or_else(|| format!("#{next}"), str::to_owned);
        let index = *self.task_indices.entry(key).or_insert(next);
        if index == next {
            let id = id.unwrap_or_else(|| format!("#{}", next + 1));
            let task = known.remove(&id);
            ensure!(task.is_some() || !must_be_known, "--tasks has no task {id}");
            let task = task.unwrap_or_default();
            // Nothing says that a model elsewhere was given our conventions.
            let requirement = requirement.map_or(task.requirement, str::to_owned);
            self.tasks.push(Task { id, requirement, groups: task.groups, ..Task::default() });
        }
        Ok(index)
    }
}
