//! The command line: one module a command. Results go to stdout, progress to stderr.

mod check_tasks;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Measure how well each generation method and model writes Solidity contracts.
///
/// Exit status: 0 fine, 1 the input or result has faults, 2 could not run or finish.
#[derive(Parser)]
#[command(name = "fsm-scg-lab", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run each task's reference contract against its tests
    CheckTasks(check_tasks::Arguments),
}

pub async fn run() -> ExitCode {
    server::cli::exit_code(match Arguments::parse().command {
        Command::CheckTasks(arguments) => check_tasks::run(arguments).await,
    })
}
