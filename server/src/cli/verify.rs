//! `fsm-scg verify`: runs a contract and holds it against its machine.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use serde_json::{Value, json};
use shared::evm::Sequence;
use shared::fsm::Fsm;
use shared::text::LineIndex;
use shared::verify::{
    DEFAULT_MAX_CALLS, Matching, Proof, Report, Search, Settings, Status, Subject,
};
use shared::wire::ProofResult;

use super::Outcome;
use super::compiled::{compile, print_error, read_calls};
use super::input::MachineFile;
use super::project::ProjectFlags;
use super::snippet::{Level, Remark, display_name, inert, print_remarks, print_report};
use crate::analysis::{Analyzer, Limits, PROOF_TIMEOUT, ProofJob};
use crate::tools::Tools;

#[derive(clap::Args)]
pub struct Arguments {
    /// A machine, in any format that can be imported; `-` reads stdin
    fsm: PathBuf,
    /// A Solidity file with its imports, or a project's folder; `-` reads stdin
    file: PathBuf,
    /// Saved call sequences to start from, as the page writes them
    #[arg(long, value_name = "FILE")]
    calls: Vec<PathBuf>,
    /// Correct the match of a name to the code. KIND is variable, state, action or trigger
    #[arg(long = "match", value_name = "KIND:NAME=CODE")]
    corrections: Vec<String>,
    /// The same seed gives the same result
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The most calls to try
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_CALLS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    max_calls: u64,
    /// Stop at the first violation
    #[arg(long)]
    first: bool,
    /// Only search; do not try a proof
    #[arg(long)]
    no_proof: bool,
    /// The longest that the proof may take
    #[arg(long, value_name = "SECONDS", default_value_t = PROOF_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400), conflicts_with = "no_proof")]
    proof_time: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: ProjectFlags,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let Arguments { file, flags, .. } = &arguments;
    let inputs = [&arguments.fsm, file].into_iter().chain(&arguments.calls);
    anyhow::ensure!(
        inputs.filter(|it| it.as_os_str() == "-").count() < 2,
        "only one input can be `-`"
    );
    let (fsm, settings) = (read_machine(&arguments.fsm)?, arguments.settings()?);
    let project = flags.read_one(file, &fsm.contract_name)?;
    let path = if file.is_dir() { Path::new(&project.roots[0]) } else { file };
    let proof_time = Duration::from_secs(arguments.proof_time);
    let analyzer =
        Analyzer::with_limits(Tools::locate()?, Limits { proof_time, ..Limits::default() });
    let analysis = compile(&analyzer, &project, flags, path).await?;

    let source = project.source();
    let subject = Subject::new(&analysis, source, &fsm.contract_name)?;
    let mut report = Search::new(&fsm, &subject, &settings)?.finish()?;
    let mut proof = None;
    if !arguments.no_proof && (report.obeys() || !arguments.first) {
        let job = ProofJob {
            fsm: fsm.clone(),
            analysis: analysis.clone(),
            source: source.to_owned(),
            corrections: settings.corrections.clone(),
            seek_counterexample: report.obeys(),
        };
        let result = analyzer.prove(job).await;
        let result = result.unwrap_or_else(|failure| ProofResult::unknown(failure.message));
        proof.insert(result).settle(&mut report, &fsm, &subject, &settings)?;
    }
    let json = arguments.json.then(|| to_json(&report, proof.as_ref(), source));
    print_report(json, |out| print(out, &report, proof.as_ref(), path, source))?;
    Ok(if report.obeys() { Outcome::Fine } else { Outcome::Faults })
}

impl Arguments {
    fn settings(&self) -> anyhow::Result<Settings> {
        let Self { seed, max_calls, first, .. } = *self;
        let mut settings =
            Settings { seed, max_calls, stop_at_first: first, ..Settings::default() };
        for written in &self.corrections {
            settings.corrections.add(written)?;
        }
        settings.sequences = read_calls(&self.calls)?;
        Ok(settings)
    }
}

fn read_machine(path: &Path) -> anyhow::Result<Fsm> {
    let MachineFile { text, imported } = MachineFile::read(path)?;
    imported.map(|imported| imported.fsm).or_else(|error| {
        print_error(&error.message, error.span, path, &text);
        bail!("{} is not a machine", display_name(path))
    })
}

fn to_json(report: &Report, proof: Option<&ProofResult>, source: &str) -> Value {
    let (mut json, lines) = (json!(report), LineIndex::new(source));
    let transitions = report.transitions.iter().map(|it| ("transitions", it.span)).enumerate();
    let violations = report.violations.iter().map(|it| ("violations", it.span)).enumerate();
    for (index, (list, span)) in transitions.chain(violations) {
        json[list][index]["line"] = json!(span.map(|span| lines.line_column(span.start).line));
    }
    json["obeys"] = json!(report.obeys());
    json["proved"] = json!(proof.is_some_and(|proof| proof.proves(report)));
    json["proof"] = json!(proof);
    json
}

fn print(
    out: &mut dyn Write,
    report: &Report,
    proof: Option<&ProofResult>,
    path: &Path,
    source: &str,
) -> io::Result<()> {
    let violations = report.violations.iter().map(|it| {
        (Level::ERROR, it.kind.code(), inert(&it.message), it.span, numbered(&it.sequence))
    });
    let stranded = report.stranded.iter().map(|it| {
        (Level::WARNING, "stranded-ether".into(), inert(&it.message), None, numbered(&it.sequence))
    });
    let remarks: Vec<_> = violations.chain(stranded).collect();
    let remarks = remarks.iter().map(|(level, code, message, span, calls)| Remark {
        level: level.clone(),
        code,
        message,
        span: span.map(|span| span.first_line(source)),
        footers: vec![(Level::NOTE, calls)],
    });
    print_remarks(out, remarks, path, source)?;
    for line in matches(&report.matching) {
        writeln!(out, "{}", inert(&line))?;
    }
    let lines = LineIndex::new(source);
    for transition in &report.transitions {
        let status = match transition.status {
            Status::Works if transition.proof == Proof::Proved => "proved",
            Status::Works => "works",
            Status::Broken => "broken",
            Status::Untested => "untested",
        };
        let from = if transition.from.is_empty() { "(new)" } else { &transition.from };
        let line =
            transition.span.map(|it| format!(" (line {})", lines.line_column(it.start).line));
        let step = format!("{from} --{}--> {}", transition.action, transition.to);
        writeln!(out, "  {status:<8}  {}{}", inert(&step), line.unwrap_or_default())?;
    }
    for unchecked in &report.unchecked {
        writeln!(out, "not checked: {}", inert(&unchecked.message))?;
    }
    for reason in proof.iter().flat_map(|proof| &proof.unknown) {
        writeln!(out, "not proved: {}", inert(reason))?;
    }
    writeln!(out, "{}: {}", display_name(path), report.summary())
}

fn numbered(sequence: &Sequence) -> String {
    let lines = sequence.lines().zip(1..);
    lines.map(|(line, number)| format!("{number}. {line}")).collect::<Vec<_>>().join("\n")
}

/// Where each state is kept, and every name that the code has in another form.
fn matches(matching: &Matching) -> Vec<String> {
    let mut lines = Vec::new();
    for machine in &matching.machines {
        let Some(variable) = &machine.variable else { continue };
        lines.push(format!("The state of {} is `{}`.", machine.name, variable.path));
        let values =
            machine.states.iter().filter_map(|it| Some((&it.name, &it.value.as_ref()?.name)));
        let renamed = values.filter(|(name, value)| name != value);
        lines.extend(renamed.map(|(name, value)| format!("The state {name} is `{value}`.")));
    }
    for (kind, names) in [("action", &matching.actions), ("trigger", &matching.triggers)] {
        let pairs = names.iter().filter_map(|it| Some((&it.name, it.code.as_ref()?)));
        let renamed = pairs.filter(|(name, code)| name != code);
        lines.extend(renamed.map(|(name, code)| format!("The {kind} {name} is `{code}`.")));
    }
    lines
}
