//! Shows whether a contract obeys its machine, by running it.
//!
//! [`Matching`] and [`Report`] are always here. The search needs the feature `evm`.

mod layout;
mod matching;
mod mutants;
mod report;
#[cfg(feature = "evm")]
mod run;
mod settings;
mod subject;
mod unchecked;

pub(crate) use matching::STATE_WORDS;
pub use matching::{
    Corrections, Existence, MachineMatch, Matching, NameMatch, StateMatch, StateValue,
    StateVariable, Step, ValueKind,
};
pub use mutants::{Fault, Mutant, mutants};
pub use report::*;
#[cfg(feature = "evm")]
pub use run::*;
pub use settings::{DEFAULT_MAX_CALLS, Progress, Settings, read_sequences};
pub use subject::{Subject, VerifyError};
