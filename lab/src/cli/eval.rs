//! `fsm-scg-lab eval`: generates with each method and model on each task, and scores the results.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::{ArgAction, value_parser};
use futures::{StreamExt, stream};
use server::cli::progress::Meter;
use server::cli::{Outcome, input};
use server::config::ModelFlags;
use server::model::{Identity, Models};
use server::tools::Tools;
use shared::check::Rules;
use shared::generation::{Generation, MAX_FEEDBACK, Method, Settings};

use super::{MAX_JOBS, from_one_to, unless_stopped};
use crate::cache::{Cache, CacheFlag};
use crate::judge::Judge;
use crate::report::{Report, Setup};
use crate::run::{Progress, Respondent, Run, plan};
use crate::sample::Sample;
use crate::tasks::{self, Task};

const MAX_SAMPLES: u64 = 1000;
/// After failures on this many tasks with no success between, a model's server is taken to be down.
const MAX_FAILING_TASKS: usize = 3;

#[derive(clap::Args)]
#[command(mut_arg("model", |model| model.action(ArgAction::Append).value_delimiter(',')))]
pub struct Arguments {
    /// A folder of tasks or a JSONL file [default: the built-in set]
    #[arg(value_name = "TASKS")]
    task_set: Option<PathBuf>,

    /// The methods to compare
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_values_t = Method::ALL)]
    method: Vec<Method>,

    /// The folder for the results
    #[arg(long, value_name = "DIR", default_value = "fsm-scg-results")]
    out: PathBuf,

    /// Only the tasks with these ids
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    tasks: Vec<String>,

    /// Only the first N tasks
    #[arg(long, value_name = "N", value_parser = from_one_to(u32::MAX.into()))]
    limit: Option<usize>,

    /// Samples of each task
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = from_one_to(MAX_SAMPLES))]
    samples: usize,

    /// The check rules to compare: default, paper
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', default_value = "default")]
    rules: Vec<Rules>,

    /// The feedback counts to compare, from 0 to 5
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    #[arg(default_values_t = [Settings::default().feedback])]
    #[arg(value_parser = value_parser!(u8).range(..=i64::from(MAX_FEEDBACK)))]
    feedback: Vec<u8>,

    /// Have `fsm-scg` verify each revision and repair violations, as `guided` does
    #[arg(long)]
    fix_violations: bool,

    /// Added to every requirement in place of the task set's own: a file, or the words themselves
    #[arg(long, value_name = "FILE|TEXT")]
    conventions: Option<String>,

    /// Each sample's seed follows from this, its task and its number
    #[arg(long, default_value_t = 0)]
    seed: u32,

    /// Samples under way at once [default: 4, or 1 for a model that runs here]
    #[arg(long, value_name = "N", value_parser = from_one_to(MAX_JOBS))]
    jobs: Option<usize>,

    /// Do not hold the model to the machine's JSON form
    #[arg(long)]
    no_schema: bool,

    /// Show `guided` no example of a task's own kind
    #[arg(long)]
    other_kinds_only: bool,

    /// Print the summary as JSON instead of a table
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    cache: CacheFlag,

    #[command(flatten)]
    models: ModelFlags,
}

struct Evaluation<'a> {
    arguments: &'a Arguments,
    tasks: &'a [Task],
    settings: &'a [Settings],
    judge: Judge,
    replies: Cache,
    progress: Progress,
}

/// `names` holds every `--model`.
pub async fn run(arguments: Arguments, names: Vec<String>) -> anyhow::Result<Outcome> {
    let Arguments { method, rules, feedback, no_schema, out, cache, samples, .. } = &arguments;
    let mut tasks = load_tasks(&arguments)?;
    let Arguments { other_kinds_only, fix_violations, .. } = arguments;
    let common =
        Settings { schema: !no_schema, other_kinds_only, fix_violations, ..Settings::default() };
    let settings = plan::settings(method, rules, feedback, &common);
    Run::check_folder(out, arguments.task_set.as_deref())?;
    let replies = cache.replies()?;
    let tools = Tools::locate()?;
    let prepare = async {
        let models = find_models(&arguments.models, names, &tools).await?;
        Ok((models, Judge::prepare(&tools, cache.verdicts()?, &mut tasks).await?))
    };
    let (models, judge) = unless_stopped(prepare).await?.context("stopped before the start")?;

    let arms =
        models.iter().flat_map(|(_, it)| settings.iter().map(|one| plan::arm(&it.name, one)));
    let arms: Vec<_> = arms.map(|arm| (arm, tasks.len() * samples)).collect();
    let setup = Setup {
        seed: arguments.seed,
        samples: *samples,
        schema: !no_schema,
        other_kinds_only,
        fix_violations,
    };
    let report = Report::new(arguments.task_set.as_deref(), &tasks, arms, Some(setup));
    let progress = Progress::new(report.planned());
    let mut run = Run::new(report, Some(out.clone()));
    let (tasks, settings) = (&tasks[..], &settings[..]);
    let evaluation =
        Evaluation { arguments: &arguments, tasks, settings, judge, replies, progress };
    let ended = unless_stopped(async {
        // Model by model, so that only one at a time is in this machine's memory.
        for (index, (models, identity)) in models.iter().enumerate() {
            evaluation.measure(models, identity, index * settings.len(), &mut run).await?;
            models.shutdown().await;
        }
        Ok(())
    });
    let ended = ended.await;
    drop(evaluation);
    for (models, _) in &models {
        models.shutdown().await;
    }
    let outcome = run.finish(arguments.json);
    ended.and(outcome)
}

fn load_tasks(arguments: &Arguments) -> anyhow::Result<Vec<Task>> {
    let mut tasks = tasks::load(arguments.task_set.as_deref())?;
    tasks::select(&mut tasks, &arguments.tasks)?;
    tasks.truncate(arguments.limit.unwrap_or(usize::MAX));
    let conventions = arguments.conventions.as_deref().map(input::words_or_file).transpose()?;
    for task in &mut tasks {
        if let Some(conventions) = &conventions {
            task.conventions = conventions.trim().into();
        }
        Generation::start(&task.prompt(), None, Settings::default())
            .with_context(|| format!("cannot use task {}", task.id))?;
    }
    Ok(tasks)
}

async fn find_models(
    flags: &ModelFlags,
    names: Vec<String>,
    tools: &Tools,
) -> anyhow::Result<Vec<(Models, Identity)>> {
    let meter = Meter::default();
    let mut found: Vec<(Models, Identity)> = Vec::new();
    let default = names.is_empty().then_some(None);
    for model in names.into_iter().map(Some).chain(default) {
        let models = Models::new(&ModelFlags { model, ..flags.clone() }, tools.clone())?;
        let identity = models.identify(&|step| meter.show(step)).await?;
        match found.iter().find(|(_, other)| other.name == identity.name) {
            Some((_, other)) if other.key == identity.key => {}
            Some(_) => bail!("two models are called {}; rename the folder of one", identity.name),
            None => found.push((models, identity)),
        }
    }
    Ok(found)
}

impl Evaluation<'_> {
    /// Goes task by task over all methods, so that a partial run is balanced.
    async fn measure(
        &self,
        models: &Models,
        identity: &Identity,
        first_arm: usize,
        run: &mut Run,
    ) -> anyhow::Result<()> {
        let Self { arguments, tasks, settings, judge, replies, progress } = self;
        let respondent = Respondent { models, identity, replies, progress };
        let ask = async |chat| respondent.ask(chat).await;
        let attempts = (0..tasks.len()).flat_map(|task| {
            let numbers = 1..=arguments.samples;
            numbers.flat_map(move |number| (0..settings.len()).map(move |arm| (task, number, arm)))
        });
        let attempts = stream::iter(attempts).map(async |(index, number, arm)| {
            let task: &Task = &tasks[index];
            let seed = Some(plan::seed(arguments.seed, &task.id, number));
            let settings = Settings { seed, ..Settings::clone(&settings[arm]) };
            let mut generation = Generation::start(&task.prompt(), None, settings)?;
            let result = judge.complete(&mut generation, &ask, &task.groups).await;
            anyhow::Ok((Sample { arm: first_arm + arm, task: index, number, result }, generation))
        });
        let jobs = arguments.jobs.unwrap_or(respondent.usual_jobs());
        let mut attempts = attempts.buffer_unordered(jobs);
        let mut failing = HashSet::new();
        while let Some(attempt) = attempts.next().await {
            let (sample, generation) = attempt?;
            match sample.result {
                Ok(_) => failing.clear(),
                Err(_) => failing.extend([sample.task]),
            }
            run.add(sample, &generation, progress)?;
            if failing.len() == MAX_FAILING_TASKS {
                let model = &identity.name;
                progress
                    .note(&format!("{MAX_FAILING_TASKS} tasks in a row failed; leaving {model}."));
                break;
            }
        }
        Ok(())
    }
}
