//! Finds the compiler, OpenZeppelin release and pipeline that a source was written for.

use std::time::{Duration, Instant};

use super::pragma::{COMPILERS, Pragmas};
use super::solc::{Attempt, Output};
use super::worker::{Fault, Pool};

/// The patch of 0.8 that OpenZeppelin 5 needs.
const OPENZEPPELIN_5_PATCH: u64 = 20;

pub struct Compilation {
    /// What solc was given: the source, with a pinned pragma widened in place.
    pub source: String,
    pub output: Output,
    pub notes: Vec<String>,
}

/// The first attempt that compiles, else the errors of the newest compiler that the pragma allows.
pub async fn compile(
    pool: &Pool,
    source: &str,
    artifacts: bool,
    limit: Duration,
) -> Result<Compilation, Fault> {
    let pragmas = Pragmas::read(source);
    let plan = pragmas.plan();
    let search = Search { pool, deadline: Instant::now() + limit };
    let is_for_4 = source.contains("@openzeppelin/contracts@4")
        || !(source.contains("@openzeppelin/contracts@5")
            || pragmas.allow_from(8, OPENZEPPELIN_5_PATCH));
    let first = Attempt {
        source: &plan.source,
        compiler: &plan.compilers[0],
        openzeppelin: if is_for_4 { 4 } else { 5 },
        via_ir: false,
        artifacts,
    };

    let mut best = search.with_either_openzeppelin(first).await?;
    let mut notes = Vec::from_iter(plan.note);
    let uses_openzeppelin = !best.output.imports.is_empty();
    if uses_openzeppelin && *first.compiler != COMPILERS[0] && !best.output.compiles() {
        notes.push("OpenZeppelin 4 and 5, the releases here, need Solidity 0.8.".into());
    }
    if !best.output.compiles() && !uses_openzeppelin {
        for compiler in &plan.compilers[1..] {
            let older = search.with_either_pipeline(Attempt { compiler, ..first }).await?;
            if older.output.compiles() {
                best = older;
                notes = vec![format!(
                    "It compiles with solc {compiler}, but not with {}, which its pragma also allows.",
                    first.compiler
                )];
                break;
            }
        }
    }
    if best.via_ir {
        notes.push(
            "The stack is too deep for solc's default pipeline, so it was compiled with viaIR; \
             deploy it with that setting."
                .into(),
        );
    }
    Ok(Compilation { source: plan.source, output: best.output, notes })
}

struct Search<'a> {
    pool: &'a Pool,
    deadline: Instant,
}

struct Tried {
    output: Output,
    via_ir: bool,
}

impl Search<'_> {
    async fn with_either_openzeppelin(&self, attempt: Attempt<'_>) -> Result<Tried, Fault> {
        let preferred = self.with_either_pipeline(attempt).await?;
        if preferred.output.compiles() || !attempt.source.contains("@openzeppelin/") {
            return Ok(preferred);
        }
        let openzeppelin = if attempt.openzeppelin == 4 { 5 } else { 4 };
        let other = self.with_either_pipeline(Attempt { openzeppelin, ..attempt }).await?;
        Ok(if other.output.progress() > preferred.output.progress() { other } else { preferred })
    }

    async fn with_either_pipeline(&self, attempt: Attempt<'_>) -> Result<Tried, Fault> {
        let output = self.run(attempt).await?;
        if output.is_stack_too_deep() && *attempt.compiler == COMPILERS[0] {
            let output = self.run(Attempt { via_ir: true, ..attempt }).await?;
            if output.compiles() {
                return Ok(Tried { output, via_ir: true });
            }
        }
        Ok(Tried { output, via_ir: false })
    }

    async fn run(&self, attempt: Attempt<'_>) -> Result<Output, Fault> {
        attempt.run(self.pool, self.deadline.saturating_duration_since(Instant::now())).await
    }
}
