//! What a machine can do: simulation, ordering properties and traces.
//!
//! All of it follows the graph and ignores the values of guards. docs/checks.md has the semantics.

mod ordering;
mod property;
mod search;
mod simulation;
mod trace;
mod verdict;

pub use ordering::{check_properties, check_property};
pub use property::{PropertyKind, SCOPE_NOTE, occurrences};
pub use simulation::Simulation;
pub use trace::{TraceResult, TraceRun, run_trace, run_traces, trace_actions};
pub use verdict::{Counterexample, Verdict};
