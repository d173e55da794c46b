//! `fsm-scg doctor`: runs each tool, and says what is missing and how to get it.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::json;
use shared::wire::{Analysis, AnalysisRequest, Security};

use super::Outcome;
use super::progress::Meter;
use super::snippet::{inert, print_report};
use crate::analysis::{Analyzer, COMPILERS};
use crate::config::ModelFlags;
use crate::model::Models;
use crate::tools::{self, ToolSet, Tools};

const FETCH: &str = "Run `fsm-scg doctor --fetch`; it is also fetched on first use.";

#[derive(clap::Args)]
pub struct Arguments {
    /// Get every tool and the local model now, for use offline
    #[arg(long)]
    fetch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(Serialize)]
struct Check {
    name: String,
    ok: bool,
    /// The version found, or what is wrong.
    detail: String,
    fix: Option<String>,
}

impl Check {
    fn new(name: &str, found: Result<String, String>, fix: &str) -> Self {
        let (ok, Ok(detail) | Err(detail)) = (found.is_ok(), found);
        Self { name: name.into(), ok, detail, fix: (!ok).then(|| fix.into()) }
    }
}

pub async fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let tools = Tools::locate()?;
    let models = Models::new(&arguments.models, tools.clone())?;
    if arguments.fetch {
        let fetched = fetch(&tools, &models).await;
        models.shutdown().await;
        fetched?;
    }
    let mut checks = analysis_checks(&tools).await;
    checks.extend(model_checks(&tools, &models).await);
    let is_ready = checks.iter().all(|check| check.ok);
    let report = json!({
        "ready": is_ready,
        "toolsDir": tools.root().display().to_string(),
        "analysisDir": tools.installed(ToolSet::Analysis).map(|path| path.display().to_string()),
        "checks": checks,
    });
    print_report(arguments.json.then_some(report), |out| print(out, &checks, tools.root()))?;
    Ok(if is_ready { Outcome::Fine } else { Outcome::Faults })
}

async fn fetch(tools: &Tools, models: &Models) -> anyhow::Result<()> {
    let meter = Meter::default();
    for set in [ToolSet::Analysis, ToolSet::ModelServer] {
        tools.ensure(set, &|step| meter.say(step)).await?;
    }
    Ok(models.fetch(&|progress| meter.show(progress)).await?)
}

async fn analysis_checks(tools: &Tools) -> Vec<Check> {
    let Some(prefix) = tools.installed(ToolSet::Analysis) else {
        return vec![Check::new(ToolSet::Analysis.title(), Err("not installed".into()), FETCH)];
    };
    let fix = reinstall(&prefix);
    let mut checks = vec![
        Check::new("Node", version_of(&prefix, "node").await, &fix),
        Check::new("Python", version_of(&prefix, "python").await, &fix),
    ];
    let analyzer = Analyzer::new(tools.clone());
    for compiler in &COMPILERS {
        let analysis = probe(&analyzer, &format!("pragma solidity {compiler};")).await;
        let name = format!("solc 0.{}", compiler.minor);
        checks.push(Check::new(&name, analysis.map(|analysis| analysis.tools.solc), &fix));
    }
    for major in [4, 5] {
        let import = format!("import '@openzeppelin/contracts@{major}/utils/Context.sol';");
        let found = probe(&analyzer, &import).await.map(|analysis| analysis.tools.openzeppelin);
        let name = format!("OpenZeppelin {major}");
        checks.push(Check::new(&name, found.map(Option::unwrap_or_default), &fix));
    }
    let slither = probe(&analyzer, "").await.and_then(|analysis| match analysis.security {
        Security::Analysed { .. } => Ok(analysis.tools.slither.unwrap_or_default()),
        Security::NotAnalysed { reason } => Err(reason),
    });
    checks.push(Check::new("Slither", slither, &fix));
    checks
}

/// Analyses an empty contract, which must compile.
async fn probe(analyzer: &Analyzer, header: &str) -> Result<Analysis, String> {
    let source = format!("{header} contract Probe {{}}");
    let analysis = analyzer.analyze(AnalysisRequest { source, artifacts: false }).await;
    let analysis = analysis.map_err(|failure| failure.message)?;
    match analysis.messages.iter().find(|message| message.error) {
        Some(error) => Err(error.message.clone()),
        None => Ok(analysis),
    }
}

async fn model_checks(tools: &Tools, models: &Models) -> Vec<Check> {
    let status = models.status().await;
    let mut checks = Vec::new();
    if status.models.iter().any(|model| model.local) {
        checks.push(match tools.installed(ToolSet::ModelServer) {
            Some(prefix) => {
                Check::new("Ollama", version_of(&prefix, "ollama").await, &reinstall(&prefix))
            }
            None => Check::new("Ollama", Err("not installed".into()), FETCH),
        });
    }
    let is_fetched = models.is_fetched().await;
    let model = status.models.first().filter(|_| is_fetched);
    let model = model.map(|model| format!("{} ({})", model.name, model.endpoint));
    let fix = if is_fetched { "Check --llm-url and the config file." } else { FETCH };
    checks.push(Check::new("Model", model.ok_or_else(|| status.notes.join(" ")), fix));
    checks
}

fn reinstall(prefix: &Path) -> String {
    format!("Delete {} and run `fsm-scg doctor --fetch`.", prefix.display())
}

async fn version_of(prefix: &Path, program: &str) -> Result<String, String> {
    let output = tools::command(prefix.join("bin").join(program)).arg("--version").output().await;
    let output = output.map_err(|error| format!("it does not start: {error}"))?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let version = printed.split_whitespace().last().filter(|_| output.status.success());
    Ok(version.ok_or("it does not report a version")?.trim_start_matches('v').to_owned())
}

fn print(out: &mut dyn Write, checks: &[Check], root: &Path) -> io::Result<()> {
    for Check { name, ok, detail, fix } in checks {
        writeln!(out, "{} {name:<17} {}", if *ok { "ok  " } else { "FAIL" }, inert(detail))?;
        fix.iter().try_for_each(|fix| writeln!(out, "     {fix}"))?;
    }
    writeln!(out, "Tools are kept in {}.", root.display())
}
