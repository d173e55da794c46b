//! Finds the compiler, OpenZeppelin release and pipeline that a source was written for.
//!
//! Checking is a step of its own, a tenth of solc's work, so that Slither can start on the syntax
//! trees while solc generates code.

use std::sync::Arc;
use std::time::{Duration, Instant};

use semver::Version;

use super::pragma::{COMPILERS, Pragmas, joined};
use super::project::{Project, Settings};
use super::solc::{Attempt, Output, Wanted};
use super::worker::{Fault, Pool};

/// The patch of 0.8 that OpenZeppelin 5 needs.
const OPENZEPPELIN_5_PATCH: u64 = 20;

/// A source that solc has parsed and type-checked, with or without errors.
pub struct Checked {
    /// What solc was given: the files, with pinned pragmas widened in place.
    pub project: Arc<Project>,
    pub output: Output,
    pub notes: Vec<String>,
    compiler: Version,
    openzeppelin: u8,
    deadline: Instant,
}

pub struct Built {
    pub output: Output,
    pub note: Option<String>,
}

/// The first attempt that passes, else the errors of the newest compiler that the pragma allows.
pub async fn check(pool: &Pool, project: &Project, limit: Duration) -> Result<Checked, Fault> {
    let deadline = Instant::now() + limit;
    let source = joined(project);
    let pragmas = Pragmas::read(&source);
    let plan = pragmas.plan();
    let project = Arc::new(plan.apply(project));
    let attempt = async |compiler: &Version, openzeppelin| {
        let attempt = Attempt { project: &project, compiler, openzeppelin, wanted: Wanted::Trees };
        let output = attempt.run(pool, deadline).await?;
        let (project, notes) = (project.clone(), Vec::from_iter(plan.note.clone()));
        Ok(Checked { project, output, notes, compiler: compiler.clone(), openzeppelin, deadline })
    };
    let is_for_4 = source.contains("@openzeppelin/contracts@4")
        || !(source.contains("@openzeppelin/contracts@5")
            || pragmas.allow_from(8, OPENZEPPELIN_5_PATCH));
    let (preferred, other) = if is_for_4 { (4, 5) } else { (5, 4) };
    let newest = &plan.compilers[0];

    let mut first = attempt(newest, preferred).await?;
    if first.output.compiles() {
        return Ok(first);
    }
    if source.contains("@openzeppelin/contracts") && project.remappings.is_empty()
        || !first.output.imports.is_empty()
    {
        if *newest != COMPILERS[0] {
            first.notes.push("OpenZeppelin 4 and 5, the releases here, need Solidity 0.8.".into());
            return Ok(first);
        }
        let second = attempt(newest, other).await?;
        return Ok(if second.output.progress() > first.output.progress() { second } else { first });
    }
    for compiler in &plan.compilers[1..] {
        let older = attempt(compiler, preferred).await?;
        if older.output.compiles() {
            let note = format!("It does not compile with solc {newest}, so {compiler} was used.");
            return Ok(Checked { notes: vec![note], ..older });
        }
    }
    Ok(first)
}

impl Checked {
    /// Generates code, which can still fail.
    pub async fn build(&self, pool: &Pool, artifacts: bool) -> Result<Built, Fault> {
        let Self { project, compiler, openzeppelin, deadline, .. } = self;
        let Settings { optimize, via_ir, .. } = project.settings;
        let attempt = |optimize, via_ir| {
            let wanted = Wanted::Code { optimize, via_ir, artifacts };
            Attempt { project, compiler, openzeppelin: *openzeppelin, wanted }.run(pool, *deadline)
        };
        // The optimizer is most of solc's time, and only decides a verdict when this is not enough.
        if !artifacts && optimize.is_none() && via_ir != Some(true) {
            let output = attempt(false, false).await?;
            if output.compiles() && output.fits_on_chain() {
                return Ok(Built { output, note: None });
            }
        }
        let optimize = optimize.unwrap_or(true);
        let output = attempt(optimize, via_ir.unwrap_or(false)).await?;
        if output.is_stack_too_deep() && via_ir.is_none() && *compiler == COMPILERS[0] {
            let output = attempt(optimize, true).await?;
            if output.compiles() {
                let note = "The stack is too deep for solc's default pipeline, so it was compiled \
                            with viaIR; deploy it with that setting.";
                return Ok(Built { output, note: Some(note.into()) });
            }
        }
        Ok(Built { output, note: None })
    }
}
