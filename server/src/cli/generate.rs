//! `fsm-scg generate`: runs a method to its end and prints the best contract.

use std::io::{IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::json;
use shared::check::Rules;
use shared::examples::{self, Match};
use shared::generation::{
    Acceptance, Check, Entry, Generation, Method, Next, Revision, Settings, Standing, Verdict,
};
use shared::wire::{Failure, FailureKind};

use super::progress::Meter;
use super::snippet::{inert, print_report};
use super::{Outcome, input};
use crate::analysis::Analyzer;
use crate::config::ModelFlags;
use crate::host::Host;
use crate::model::Models;
use crate::tools::Tools;

#[derive(clap::Args)]
pub struct Arguments {
    /// What the contract should do: the words themselves, a text file, or - for stdin
    #[arg(required_unless_present = "fsm")]
    requirement: Option<String>,

    /// Start from this machine instead of asking the model for one
    #[arg(long, value_name = "FILE")]
    fsm: Option<PathBuf>,

    /// Start from the built-in example that is closest to the requirement
    #[arg(long, conflicts_with = "fsm")]
    closest_example: bool,

    /// guided, fsm-scg, fsm, or a baseline: direct, cml, icontractml, mealy
    #[arg(long, value_name = "NAME", default_value_t)]
    method: Method,

    /// `paper` also demands a cycle and forbids self-loops
    #[arg(long, default_value_t)]
    rules: Rules,

    /// Up to N compile repairs, N security repairs and 2N repairs of the machine
    #[arg(long, value_name = "N", default_value_t = Settings::default().feedback)]
    feedback: u8,

    /// Have `fsm-scg` verify the contract and make up to N repairs of violations
    #[arg(long)]
    fix_violations: bool,

    /// Accept a finding: it stays in the report, but is not fed back and is no fault
    #[arg(long, value_name = "DETECTOR[@SUBJECT]=REASON")]
    accept: Vec<Acceptance>,

    /// Makes a run repeatable, where the model server honours a seed
    #[arg(long)]
    seed: Option<u32>,

    /// Do not hold the model to the machine's JSON form
    #[arg(long)]
    no_schema: bool,

    /// Show `guided` no example of the requirement's own kind
    #[arg(long)]
    other_kinds_only: bool,

    /// Also write the machine to this file; `guided` leaves its bodies in it
    #[arg(long, value_name = "FILE")]
    save_fsm: Option<PathBuf>,

    /// Print the source, the machine, the verdict and the record of every step as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    models: ModelFlags,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let mut generation = start(&arguments)?;
    if generation.machine().is_some_and(|machine| machine.errors().next().is_some()) {
        generation.timeline().iter().for_each(|entry| show(&entry.outcome));
        return Ok(Outcome::Faults);
    }
    let tools = Tools::locate()?;
    let models = Models::new(&arguments.models, tools.clone())?;
    let host = Host { models, analyzer: Analyzer::new(tools) };
    let stopped = super::stop_signal()?;
    let finished = tokio::select! {
        finished = drive(&host, &mut generation) => finished,
        () = stopped => Err(Failure::new(FailureKind::Stopped, "stopped before the end")),
    };
    host.models.shutdown().await;
    // Also after a failure, so that the steps before it are not lost.
    let is_fine = report(&generation, &arguments)?;
    finished?;
    Ok(if is_fine { Outcome::Fine } else { Outcome::Faults })
}

fn start(arguments: &Arguments) -> anyhow::Result<Generation> {
    anyhow::ensure!(
        !arguments.fix_violations || matches!(arguments.method, Method::FsmScg | Method::Guided),
        "--fix-violations needs --method fsm-scg, since `{}` repairs no code",
        arguments.method
    );
    let requirement = input::words_or_file(arguments.requirement.as_deref().unwrap_or_default())?;
    let machine = arguments.fsm.as_deref().map(read_machine).transpose()?;
    let example = arguments.closest_example.then(|| closest_example(&requirement)).transpose()?;
    let machine = machine.or(example);
    let settings = Settings {
        method: arguments.method,
        rules: arguments.rules,
        feedback: arguments.feedback,
        seed: arguments.seed,
        schema: !arguments.no_schema,
        other_kinds_only: arguments.other_kinds_only,
        fix_violations: arguments.fix_violations,
        ..Settings::default()
    };
    let mut generation = Generation::start(&requirement, machine.as_deref(), settings)?;
    generation.accepted.clone_from(&arguments.accept);
    Ok(generation)
}

fn closest_example(requirement: &str) -> anyhow::Result<String> {
    let closest = examples::ranked(requirement).next().filter(Match::is_close);
    let Match { example, .. } = closest.context("no example is close to that requirement")?;
    eprintln!("Starting from the example: {}", example.title);
    Ok(example.machine.into())
}

fn read_machine(path: &Path) -> anyhow::Result<String> {
    let imported = input::MachineFile::read(path)?.imported;
    Ok(imported.with_context(|| format!("cannot read the machine in {}", path.display()))?.json)
}

async fn drive(host: &Host, generation: &mut Generation) -> Result<(), Failure> {
    let meter = Meter::default();
    let progress = |progress| meter.show(progress);
    // First, so that a missing tool is found before any tokens are spent.
    host.analyzer.warm(&|step| meter.say(step)).await?;
    let mut told = generation.machines().count();
    loop {
        let next = generation.next();
        if let Next::Failed(failure) = next {
            return Err(failure);
        }
        if !matches!(next, Next::Analyze(_) | Next::Verify(_)) {
            generation.timeline().into_iter().skip(told).for_each(|entry| tell(entry, generation));
            told = generation.steps.len();
        }
        if let Next::Ask(question) = next {
            eprintln!("{}...", question.purpose.title());
        }
        if !host.advance(generation, &progress).await {
            return Ok(());
        }
    }
}

fn tell(entry: Entry, generation: &Generation) {
    // A question's title was shown when it was asked.
    if generation.steps[entry.step].exchange().is_none() {
        eprintln!("{}...", entry.title);
    }
    entry.subject.iter().for_each(|subject| eprintln!("  {:<8}{}", "for", inert(subject)));
    entry.mends.iter().for_each(|mend| eprintln!("  {:<8}{}", "mended", inert(mend)));
    show(&entry.outcome.with(entry.remarks));
}

/// Prints the result, and tells whether it is fine.
fn report(generation: &Generation, arguments: &Arguments) -> anyhow::Result<bool> {
    let revisions = generation.revisions();
    let best = Revision::best(&revisions);
    let verdict = best.map(|best| generation.verdict(best));
    let source = best.map(|best| best.record.source.as_str());
    let json = arguments.json.then(|| {
        json!({ "source": source, "fsm": generation.final_fsm(), "verdict": verdict, "generation": generation })
    });
    print_report(json, |out| {
        // A file gets the very bytes that were analysed; a terminal gets no control codes.
        let source = source.unwrap_or_default();
        match stdout().is_terminal() {
            true => write!(out, "{}", inert(&source.replace('\t', "    "))),
            false => stdout().write_all(source.as_bytes()),
        }
    })?;
    if let (Some(best), Some(verdict)) = (best, &verdict) {
        eprintln!(
            "\nResult, revision {} of {}: {}",
            best.number,
            revisions.len(),
            verdict.headline
        );
        verdict.checks.iter().for_each(show);
        generation.credit().iter().for_each(|credit| eprintln!("{credit}"));
        eprintln!("{}", Verdict::CAVEAT);
    }
    if let (Some(path), Some(fsm)) = (&arguments.save_fsm, generation.final_fsm()) {
        std::fs::write(path, shared::fsm::write(fsm))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(verdict.is_some_and(|verdict| verdict.is_fine()))
}

fn show(check: &Check) {
    let label = match check.standing {
        Standing::Pass => "ok",
        Standing::Caution => "caution",
        Standing::Unknown => "unknown",
        Standing::Fail => "FAILED",
    };
    eprintln!("  {label:<8}{}", check.summary);
    for detail in &check.details {
        eprintln!("{:10}{}", "", inert(detail));
    }
}
