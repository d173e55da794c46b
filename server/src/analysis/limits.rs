//! What one analysis may cost. `docs/analysis.md` lists these values.

use std::num::NonZero;
use std::thread::available_parallelism;
use std::time::Duration;

pub const MAX_SOURCE_BYTES: usize = 512 << 10;
/// With all that it imports, apart from our own OpenZeppelin.
pub const MAX_PROJECT_FILES: usize = 500;
pub const MAX_PROJECT_BYTES: usize = 4 << 20;
/// Levels of solc's syntax tree. A sum takes one a term, and an `else if` chain one a branch.
pub const MAX_SYNTAX_DEPTH: usize = 400;
const SOLC_TIMEOUT: Duration = Duration::from_secs(60);
const SLITHER_TIMEOUT: Duration = Duration::from_secs(60);
pub const PROOF_TIMEOUT: Duration = Duration::from_secs(30);
/// Running or waiting. The server has a queue of its own in front of this one.
pub const MAX_PROOFS: usize = 8;
const WORKER_MEMORY_BYTES: u64 = 2 << 30;
const MAX_PARALLEL_JOBS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For all the attempts to compile one source.
    pub solc_time: Duration,
    pub slither_time: Duration,
    /// For all the questions of one proof.
    pub proof_time: Duration,
    pub solc_memory_bytes: u64,
    pub slither_memory_bytes: u64,
    /// Further analyses wait their turn, and their time starts then.
    pub parallel_jobs: usize,
    pub parallel_proofs: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            solc_time: SOLC_TIMEOUT,
            slither_time: SLITHER_TIMEOUT,
            proof_time: PROOF_TIMEOUT,
            solc_memory_bytes: WORKER_MEMORY_BYTES,
            slither_memory_bytes: WORKER_MEMORY_BYTES,
            parallel_jobs: available_parallelism().map_or(1, NonZero::get).min(MAX_PARALLEL_JOBS),
            parallel_proofs: 1,
        }
    }
}
