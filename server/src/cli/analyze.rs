//! `fsm-scg analyze`: compiles a Solidity file or project and reports Slither's findings.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde_json::{Value, json};
use shared::generation::{Acceptance, accepted_for, is_fault};
use shared::solidity::MAX_CONTRACT_BYTES;
use shared::text::{LineIndex, Span, count_of};
use shared::wire::{self, Analysis, Security};

use super::Outcome;
use super::progress::Meter;
use super::project::ProjectFlags;
use super::snippet::{Level, Remark, display_name, inert, print_placed_remarks, print_report};
use crate::analysis::{Analyzer, Project};
use crate::tools::{ToolSet, Tools};

#[derive(clap::Args)]
pub struct Arguments {
    /// A Solidity file with its imports, or a project's folder; `-` reads stdin
    file: PathBuf,
    /// Accept a finding: it stays in the report and the score, but is no fault
    #[arg(long, value_name = "DETECTOR[@SUBJECT]=REASON")]
    accept: Vec<Acceptance>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Add the ABI, bytecode, syntax tree and storage layout to the JSON
    #[arg(long, requires = "json")]
    artifacts: bool,
    #[command(flatten)]
    flags: ProjectFlags,
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let Arguments { file, accept, json, artifacts, flags } = arguments;
    let project = flags.read(&file)?;
    let (tools, meter) = (Tools::locate()?, Meter::default());
    tools.ensure(ToolSet::Analysis, &|step| meter.say(step)).await?;
    let mut analysis = Analyzer::new(tools).analyze_project(&project, artifacts).await?;
    flags.narrow(&mut analysis)?;

    let report = Report { faults: faults(&analysis, &accept), analysis, project, accept };
    let json = json.then(|| report.to_json());
    print_report(json, |out| report.print(out, &file))?;
    match &report.analysis.security {
        _ if !report.faults.is_empty() => Ok(Outcome::Faults),
        Security::NotAnalysed { reason } => bail!("{}", inert(reason)),
        Security::Analysed { .. } => Ok(Outcome::Fine),
    }
}

/// Why the exit status is 1.
fn faults(analysis: &Analysis, accepted: &[Acceptance]) -> Vec<String> {
    if !analysis.compiles {
        let errors = analysis.messages.iter().filter(|message| message.error).count();
        return vec![format!("it does not compile ({})", count_of(errors, "error"))];
    }
    if analysis.main_contract(None).is_none() {
        return vec!["there is nothing to deploy".into()];
    }
    let too_large = analysis.contracts.iter().filter(|contract| contract.size > MAX_CONTRACT_BYTES);
    let too_large = too_large.map(|wire::Contract { name, size, .. }| {
        format!("{name} is too large to deploy ({size} bytes; the limit is {MAX_CONTRACT_BYTES})")
    });
    let findings = analysis.findings().unwrap_or_default().iter();
    let grave = findings.filter(|finding| is_fault(finding, accepted)).count();
    too_large.chain((grave > 0).then(|| count_of(grave, "High or Medium finding"))).collect()
}

struct Report {
    project: Project,
    analysis: Analysis,
    faults: Vec<String>,
    accept: Vec<Acceptance>,
}

impl Report {
    fn passes(&self) -> bool {
        self.faults.is_empty() && self.analysis.findings().is_some()
    }

    fn to_json(&self) -> Value {
        let mut report = json!(self.analysis);
        let mut indexes = BTreeMap::new();
        for list in ["/messages", "/security/findings"] {
            for entry in
                report.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
            {
                let file = entry["file"].as_str();
                let lines = indexes
                    .entry(file.map(str::to_owned))
                    .or_insert_with(|| LineIndex::new(self.project.text_of(file)));
                let span = serde_json::from_value::<Span>(entry["span"].clone()).ok();
                entry["start"] = json!(span.map(|span| lines.line_column(span.start)));
                entry["end"] = json!(span.map(|span| lines.line_column(span.end)));
            }
        }
        report["accepted"] = json!(self.accept);
        report["vrs"] = json!(self.analysis.vrs());
        report["faults"] = json!(self.faults);
        report["passes"] = json!(self.passes());
        report
    }

    fn print(&self, out: &mut dyn Write, path: &Path) -> io::Result<()> {
        let findings = self.analysis.findings().unwrap_or_default();
        let titles: Vec<_> = findings.iter().map(|finding| title(finding, &self.accept)).collect();
        let findings = findings.iter().zip(&titles).map(|(finding, title)| {
            (
                &finding.file,
                Remark {
                    level: if is_fault(finding, &self.accept) {
                        Level::ERROR
                    } else {
                        Level::WARNING
                    },
                    code: &finding.detector,
                    message: title,
                    span: finding.span,
                    footers: vec![(Level::NOTE, &finding.description)],
                },
            )
        });
        let messages = self.analysis.messages.iter().map(|message| {
            (
                &message.file,
                Remark {
                    level: if message.error { Level::ERROR } else { Level::WARNING },
                    code: message.code.as_deref().unwrap_or_default(),
                    message: &message.message,
                    span: message.span,
                    footers: Vec::new(),
                },
            )
        });
        let lone_file = if path.is_dir() { Path::new(&self.project.roots[0]) } else { path };
        let placed = findings.chain(messages).map(|(file, mut remark)| {
            let file = file.as_deref();
            // A remark on a whole file is shown at its start, so that the file is named.
            remark.span = remark.span.or(file.map(|_| Span::default()));
            (remark, file.map_or(lone_file, Path::new), self.project.text_of(file))
        });
        print_placed_remarks(out, placed)?;
        for note in &self.analysis.notes {
            writeln!(out, "note: {}", inert(note))?;
        }
        writeln!(out, "Used {}.", self.analysis.tools)?;
        writeln!(out, "{} {}", display_name(path), self.summary())
    }

    fn summary(&self) -> String {
        let mut summary = match (self.passes(), self.faults.is_empty()) {
            (true, _) => "passes.".to_owned(),
            (_, true) => "compiles.".to_owned(),
            (_, false) => format!("fails: {}.", self.faults.join("; ")),
        };
        match &self.analysis.security {
            Security::Analysed { findings, library_findings } => {
                let vrs = self.analysis.vrs().unwrap_or_default();
                summary += &format!(" {}, VRS {vrs:.1}", count_of(findings.len(), "finding"));
                if !library_findings.is_empty() {
                    summary += &format!("; {} in libraries, not counted", library_findings.len());
                }
                summary += ". This is not an audit.";
            }
            Security::NotAnalysed { reason } if self.analysis.main_contract(None).is_some() => {
                summary += &format!(" Not analysed: {}", inert(reason));
            }
            Security::NotAnalysed { .. } => {}
        }
        summary
    }
}

fn title(finding: &wire::Finding, accepted: &[Acceptance]) -> String {
    let wire::Finding { impact, confidence, subject, .. } = finding;
    let reason = accepted_for(accepted, finding).map(|it| format!("; accepted: {}", it.reason));
    format!(
        "{impact:?} impact, {confidence:?} confidence, in {subject}{}",
        reason.unwrap_or_default()
    )
}
