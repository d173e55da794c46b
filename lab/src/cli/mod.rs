//! The command line: one module a command. Results go to stdout, progress to stderr.

mod check_tasks;
mod dataset;
mod eval;
mod mutants;
mod score;
mod train;

use std::process::ExitCode;

use clap::builder::RangedU64ValueParser;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use server::cli::Outcome;

pub(crate) const MAX_JOBS: u64 = 256;

/// Measure how well each generation method and model writes Solidity contracts.
///
/// Exit status: 0 fine, 1 the input has faults, 2 could not run or finish.
#[derive(Parser)]
#[command(name = "fsm-scg-lab", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Generate contracts with each method and model, and score them
    Eval(Box<eval::Arguments>),
    /// Fine-tune a model on a dataset
    Train(Box<train::Arguments>),
    /// Score contracts that were made elsewhere
    Score(score::Arguments),
    /// Run each task's reference contract against its tests
    CheckTasks(check_tasks::Arguments),
    /// Plant faults in sound contracts, and count those that verify, solc and Slither find
    Mutants(mutants::Arguments),
    /// Turn Solidity sources into the sets that a model is tuned on
    Dataset(Box<dataset::Arguments>),
}

pub async fn run() -> ExitCode {
    server::cli::exit_code(dispatch().await)
}

async fn dispatch() -> anyhow::Result<Outcome> {
    let matches = Arguments::command().get_matches();
    match Arguments::from_arg_matches(&matches)?.command {
        Command::Eval(arguments) => {
            // The flags that we share with `fsm-scg` have room for only one.
            let models = matches.subcommand().and_then(|(_, eval)| eval.get_many("model"));
            eval::run(*arguments, models.into_iter().flatten().cloned().collect()).await
        }
        Command::Train(arguments) => train::run(*arguments).await,
        Command::Dataset(arguments) => dataset::run(*arguments).await,
        Command::Mutants(arguments) => mutants::run(arguments).await,
        Command::Score(arguments) => score::run(arguments).await,
        Command::CheckTasks(arguments) => check_tasks::run(arguments).await,
    }
}

pub(crate) fn from_one_to(most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most)
}

/// Enough samples at once to keep every worker busy.
pub(crate) fn default_jobs() -> usize {
    server::analysis::Limits::default().parallel_jobs
}

/// `None` if Ctrl-C or SIGTERM came first.
async fn unless_stopped<T>(
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<Option<T>> {
    let stopped = server::cli::stop_signal()?;
    tokio::select! {
        biased;
        () = stopped => Ok(None),
        result = work => result.map(Some),
    }
}
