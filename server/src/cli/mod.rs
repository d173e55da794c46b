//! The command line: one module a command. Results go to stdout, progress to stderr.

mod analyze;
mod check;
mod compiled;
mod doctor;
mod export;
mod generate;
pub mod input;
mod marking;
mod page;
pub mod progress;
pub mod project;
mod recover;
mod serve;
pub mod snippet;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tokio::signal::unix::{SignalKind, signal};

/// Turn a requirement into a state machine, and the machine into a checked Solidity contract.
///
/// Exit status: 0 fine, 1 the input or result has faults, 2 could not run.
#[derive(Parser)]
#[command(name = "fsm-scg", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Generate a contract from a requirement or a machine, and print it
    Generate(generate::Arguments),
    /// Check a machine and run its properties and traces, or mark a folder by an exercise
    Check(check::Arguments),
    /// Write a machine in another format, or its contract as a Foundry or Hardhat project
    Export(export::Arguments),
    /// Read the machine out of a Solidity contract, and print it
    Recover(recover::Arguments),
    /// Compile a Solidity file or project and report Slither's findings
    Analyze(analyze::Arguments),
    /// Run a contract, and check that it obeys its machine
    Verify(verify::Arguments),
    /// Show each tool and its version, and what is missing
    Doctor(doctor::Arguments),
    /// Run the app and print its URL
    Serve(serve::Arguments),
    /// Write the app's files to a folder, for a static host
    Page(page::Arguments),
}

/// How a command that could run came out. One that could not returns an error.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Fine,
    Faults,
}

pub async fn run() -> ExitCode {
    exit_code(dispatch(Arguments::parse().command).await)
}

/// Prints the error, if there is one.
pub fn exit_code(outcome: anyhow::Result<Outcome>) -> ExitCode {
    match outcome {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Faults) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

async fn dispatch(command: Command) -> anyhow::Result<Outcome> {
    match command {
        Command::Generate(arguments) => generate::run(arguments).await,
        Command::Check(arguments) => check::run(arguments),
        Command::Analyze(arguments) => analyze::run(arguments).await,
        Command::Verify(arguments) => verify::run(arguments).await,
        Command::Doctor(arguments) => doctor::run(arguments).await,
        Command::Export(arguments) => export::run(arguments).await,
        Command::Recover(arguments) => recover::run(arguments).await,
        Command::Serve(arguments) => serve::run(arguments).await,
        Command::Page(arguments) => page::run(arguments),
    }
}

/// Resolves on Ctrl-C or SIGTERM. Both are caught from the call on, not from the first poll.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}
