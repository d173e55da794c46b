//! What the commands that run a contract start with: its artifacts, and saved calls.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use shared::evm::Sequence;
use shared::text::Span;
use shared::verify::read_sequences;
use shared::wire::Analysis;

use super::input::read_text;
use super::progress::Meter;
use super::project::ProjectFlags;
use super::snippet::{Level, Remark, display_name};
use crate::analysis::{Analyzer, Project};
use crate::tools::{ToolSet, Tools};

/// It fails after showing the compiler's first error, if there is one. `path` names the source.
pub async fn compile(
    analyzer: &Analyzer,
    project: &Project,
    flags: &ProjectFlags,
    path: &Path,
) -> anyhow::Result<Analysis> {
    let (tools, meter) = (Tools::locate()?, Meter::default());
    tools.ensure(ToolSet::Analysis, &|step| meter.say(step)).await?;
    let mut analysis = analyzer.compile(project).await?;
    flags.narrow(&mut analysis)?;
    check_compiles(&analysis, project, path)?;
    Ok(analysis)
}

pub fn read_calls(paths: &[PathBuf]) -> anyhow::Result<Vec<Sequence>> {
    let mut sequences = Vec::new();
    for path in paths {
        let (read, name) = (read_sequences(&read_text(path)?), display_name(path));
        sequences.extend(read.with_context(|| format!("{name} is not saved calls"))?);
    }
    Ok(sequences)
}

fn check_compiles(analysis: &Analysis, project: &Project, path: &Path) -> anyhow::Result<()> {
    let Some(error) = analysis.messages.iter().find(|message| message.error) else { return Ok(()) };
    let file = error.file.as_deref();
    print_error(&error.message, error.span, file.map_or(path, Path::new), project.text_of(file));
    bail!("{} does not compile; see `fsm-scg analyze`", display_name(path))
}

pub fn print_error(message: &str, span: Option<Span>, path: &Path, text: &str) {
    let remark = Remark { level: Level::ERROR, code: "", message, span, footers: Vec::new() };
    anstream::eprintln!("{}", remark.render(path, text));
}
