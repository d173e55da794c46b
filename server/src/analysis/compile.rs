//! Finds the compiler, OpenZeppelin release and pipeline that a source was written for.
//!
//! Checking is a step of its own, a tenth of solc's work, so that Slither can start on the syntax
//! trees while solc generates code.

use std::time::{Duration, Instant};

use semver::Version;

use super::pragma::{COMPILERS, Pragmas};
use super::solc::{Attempt, Output, Pipeline, Wanted};
use super::worker::{Fault, Pool};

/// The patch of 0.8 that OpenZeppelin 5 needs.
const OPENZEPPELIN_5_PATCH: u64 = 20;

/// A source that solc has parsed and type-checked, with or without errors.
pub struct Checked {
    /// What solc was given: the source, with a pinned pragma widened in place.
    pub source: String,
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
pub async fn check(pool: &Pool, source: &str, limit: Duration) -> Result<Checked, Fault> {
    let deadline = Instant::now() + limit;
    let pragmas = Pragmas::read(source);
    let plan = pragmas.plan();
    let attempt = async |compiler: &Version, openzeppelin| {
        let attempt =
            Attempt { source: &plan.source, compiler, openzeppelin, wanted: Wanted::Trees };
        let output = attempt.run(pool, deadline).await?;
        let (source, notes) = (plan.source.clone(), Vec::from_iter(plan.note.clone()));
        Ok(Checked { source, output, notes, compiler: compiler.clone(), openzeppelin, deadline })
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
    if source.contains("@openzeppelin/contracts") {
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
        let Self { source, compiler, openzeppelin, deadline, .. } = self;
        let attempt = |pipeline| {
            let wanted = Wanted::Code { pipeline, artifacts };
            Attempt { source, compiler, openzeppelin: *openzeppelin, wanted }.run(pool, *deadline)
        };
        // The optimizer is most of solc's time, and only decides a verdict when this is not enough.
        if !artifacts {
            let output = attempt(Pipeline::Plain).await?;
            if output.compiles() && output.fits_on_chain() {
                return Ok(Built { output, note: None });
            }
        }
        let output = attempt(Pipeline::Optimized).await?;
        if output.is_stack_too_deep() && *compiler == COMPILERS[0] {
            let output = attempt(Pipeline::ViaIr).await?;
            if output.compiles() {
                let note = "The stack is too deep for solc's default pipeline, so it was compiled \
                            with viaIR; deploy it with that setting.";
                return Ok(Built { output, note: Some(note.into()) });
            }
        }
        Ok(Built { output, note: None })
    }
}
