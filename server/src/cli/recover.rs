//! `fsm-scg recover`: reads the machine out of a contract.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use shared::check::{Rules, check};
use shared::fsm::{self, Fsm};
use shared::generation::{Settings, recovered_machine, recovery_request};
use shared::recover::{RecoverError, Recovered, recover};
use shared::text::count_of;
use shared::wire::Reply;

use super::Outcome;
use super::compiled::compile;
use super::progress::Meter;
use super::project::ProjectFlags;
use super::snippet::{inert, print_report};
use crate::analysis::Analyzer;
use crate::config::ModelFlags;
use crate::host;
use crate::model::Models;
use crate::tools::Tools;

#[derive(clap::Args)]
pub struct Arguments {
    /// A Solidity file with its imports, or a project's folder; `-` reads stdin
    file: PathBuf,
    /// Do not ask a model where the contract keeps no state in an enum
    #[arg(long)]
    no_model: bool,
    #[command(flatten)]
    models: ModelFlags,
    #[command(flatten)]
    flags: ProjectFlags,
}

pub async fn run(
    Arguments { file, no_model, models, flags }: Arguments,
) -> anyhow::Result<Outcome> {
    let project = flags.read_one(&file, "")?;
    let path = if file.is_dir() { Path::new(&project.roots[0]) } else { &file };
    let analyzer = Analyzer::new(Tools::locate()?);
    let (analysis, source) = (compile(&analyzer, &project, &flags, path).await?, project.source());
    let found = match recover(&analysis, source) {
        Ok(Recovered { fsm, notes }) => {
            notes.iter().for_each(|note| eprintln!("note: {}", inert(note)));
            Ok(fsm)
        }
        Err(RecoverError::NoEnumState(name)) if !no_model => {
            eprintln!(
                "{name} keeps no state in an enum, so a model reads it. Check its machine with `fsm-scg verify`."
            );
            recovered_machine(&name, &ask(&models, source).await?)
        }
        Err(error) => Err(format!("no machine was found: {error}")),
    };
    match found {
        Ok(fsm) => print(&fsm),
        Err(why) => {
            eprintln!("error: {}", inert(&why));
            Ok(Outcome::Faults)
        }
    }
}

async fn ask(flags: &ModelFlags, source: &str) -> anyhow::Result<Reply> {
    let (models, meter) = (Models::new(flags, Tools::locate()?)?, Meter::default());
    let (stopped, progress) = (super::stop_signal()?, |progress| meter.show(progress));
    let reply = tokio::select! {
        reply = host::ask(&models, recovery_request(source, &Settings::default()), &progress) => {
            reply.map_err(|unanswered| unanswered.failure.into())
        }
        () = stopped => Err(anyhow!("stopped before the end")),
    };
    models.shutdown().await;
    reply
}

fn print(fsm: &Fsm) -> anyhow::Result<Outcome> {
    print_report(None, |out| out.write_all(fsm::write(fsm).as_bytes()))?;
    let errors = check(fsm, Rules::Default).iter().filter(|found| found.is_error()).count();
    if errors > 0 {
        eprintln!("note: the machine has {}; see `fsm-scg check`", count_of(errors, "error"));
    }
    Ok(if errors > 0 { Outcome::Faults } else { Outcome::Fine })
}
