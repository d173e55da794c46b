//! `fsm-scg check`: the format and graph checks, then the machine's properties and traces.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use serde_json::{Value, json};
use shared::check::{Diagnostic, Rules, check, check_text};
use shared::exchange::{Format, ImportError, Imported, detect};
use shared::explore::{SCOPE_NOTE, TraceResult, Verdict, check_properties, run_traces};
use shared::fsm::{Document, Fsm, Property, Trace};
use shared::text::{LineIndex, count_of};

use super::Outcome;
use super::input::MachineFile;
use super::snippet::{Level, Remark, display_name, inert, print_remarks, print_report};

#[derive(clap::Args)]
pub struct Arguments {
    /// The machine, as SmartFSM, Mermaid, XState or SCXML; `-` reads stdin. With --exercise, a
    /// folder of hand-ins, or one
    fsm: PathBuf,
    /// Mark by this exercise and print CSV: its file, its link, or a machine with its properties
    #[arg(long, conflicts_with = "rules")]
    exercise: Option<String>,
    /// `paper` also demands a cycle and forbids self-loops
    #[arg(long, default_value_t)]
    rules: Rules,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    if let Some(exercise) = &arguments.exercise {
        return super::marking::run(&arguments.fsm, exercise, arguments.json);
    }
    ensure!(
        !arguments.fsm.is_dir(),
        "{} is a folder; to mark the hand-ins in it, add --exercise FILE",
        display_name(&arguments.fsm)
    );
    let file = MachineFile::read(&arguments.fsm)?;
    let report = Report::new(check_file(&file, arguments.rules));
    let text = file.text;
    let json = arguments.json.then(|| report.to_json(&text));
    print_report(json, |out| report.print(out, &arguments.fsm, &text))?;
    Ok(if report.passes() { Outcome::Fine } else { Outcome::Faults })
}

/// Only in SmartFSM can a check point at a line.
fn check_file(MachineFile { text, imported }: &MachineFile, rules: Rules) -> Document {
    match imported {
        _ if matches!(detect(text), None | Some(Format::Json)) => check_text(text, rules),
        Ok(Imported { fsm, .. }) => Document {
            fsm: Some(fsm.clone()),
            diagnostics: check(fsm, rules),
            ..Document::default()
        },
        Err(ImportError { message, span }) => {
            let help = "docs/formats.md lists what each format may hold";
            let diagnostic =
                Diagnostic { span: *span, ..Diagnostic::error("import", message, help) };
            Document { diagnostics: vec![diagnostic], ..Document::default() }
        }
    }
}

struct Report {
    fsm: Fsm,
    diagnostics: Vec<Diagnostic>,
    verdicts: Vec<Verdict>,
    results: Vec<TraceResult>,
}

impl Report {
    fn new(Document { fsm, diagnostics, .. }: Document) -> Self {
        let fsm = fsm.unwrap_or_default();
        Self { verdicts: check_properties(&fsm), results: run_traces(&fsm), fsm, diagnostics }
    }

    fn properties(&self) -> impl Iterator<Item = (&Property, &Verdict)> {
        self.fsm.properties.iter().zip(&self.verdicts)
    }

    fn traces(&self) -> impl Iterator<Item = (&Trace, &TraceResult)> {
        self.fsm.traces.iter().zip(&self.results)
    }

    fn passes(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
            && self.verdicts.iter().all(Verdict::holds)
            && self.results.iter().all(|result| result.passes)
    }

    fn to_json(&self, text: &str) -> Value {
        let (fsm, lines) = (&self.fsm, LineIndex::new(text));
        let diagnostics = self.diagnostics.iter().map(|diagnostic| {
            let mut entry = json!(diagnostic);
            entry["start"] = json!(diagnostic.span.map(|span| lines.line_column(span.start)));
            entry
        });
        let properties = self.properties().map(|(property, verdict)| {
            json!({
                "property": property,
                "claim": property.sentence(),
                "holds": verdict.holds(),
                "verdict": verdict,
                "explanation": verdict.sentence(fsm, property),
                "path": verdict.counterexample().map(|run| run.path(fsm)),
            })
        });
        let traces = self.traces().map(|(trace, result)| {
            json!({
                "trace": trace,
                "passes": result.passes,
                "run": result.run,
                "explanation": result.sentence(fsm, trace),
            })
        });
        json!({
            "passes": self.passes(),
            "diagnostics": Value::from_iter(diagnostics),
            "properties": Value::from_iter(properties),
            "traces": Value::from_iter(traces),
        })
    }

    fn print(&self, out: &mut dyn Write, path: &Path, text: &str) -> io::Result<()> {
        let remarks = self.diagnostics.iter().map(|diagnostic| Remark {
            level: if diagnostic.is_error() { Level::ERROR } else { Level::WARNING },
            code: &diagnostic.code,
            message: &diagnostic.message,
            span: diagnostic.span,
            footers: vec![(Level::HELP, &diagnostic.help)],
        });
        print_remarks(out, remarks, path, text)?;
        self.print_claims(out)?;
        writeln!(out, "{} {}", display_name(path), self.summary())
    }

    fn print_claims(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut print = |is_met: bool, claim: String, details: Vec<String>| {
            writeln!(out, "{} {}", if is_met { "ok  " } else { "FAIL" }, inert(&claim))?;
            details.iter().try_for_each(|detail| writeln!(out, "     {}", inert(detail)))
        };
        for (property, verdict) in self.properties() {
            let reason =
                (*verdict != Verdict::Holds).then(|| verdict.sentence(&self.fsm, property));
            let path = verdict.counterexample().map(|run| run.path(&self.fsm));
            print(verdict.holds(), property.sentence(), reason.into_iter().chain(path).collect())?;
        }
        for (trace, result) in self.traces() {
            let demand = if trace.accept { "Accepts" } else { "Rejects" };
            let claim = format!("{demand} [{}].", trace.actions.join(", "));
            let reason = (!result.passes).then(|| result.sentence(&self.fsm, trace));
            print(result.passes, claim, Vec::from_iter(reason))?;
        }
        if self.verdicts.is_empty() && self.results.is_empty() {
            return Ok(());
        }
        writeln!(out, "{SCOPE_NOTE}\n")
    }

    fn summary(&self) -> String {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let mut counts =
            vec![count_of(errors, "error"), count_of(self.diagnostics.len() - errors, "warning")];
        let holding = self.verdicts.iter().filter(|verdict| verdict.holds()).count();
        let passing = self.results.iter().filter(|result| result.passes).count();
        for (met, all, words) in [
            (holding, self.verdicts.len(), "properties hold"),
            (passing, self.results.len(), "traces pass"),
        ] {
            counts.extend((all > 0).then(|| format!("{met} of {all} {words}")));
        }
        format!("{}: {}.", if self.passes() { "passes" } else { "fails" }, counts.join(", "))
    }
}
