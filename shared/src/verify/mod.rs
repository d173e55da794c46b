//! Shows whether a contract obeys its machine, by running it.
//!
//! [`Matching`] and [`Report`] are always here. The search needs the feature `evm`.

mod layout;
mod matching;
mod report;
mod subject;

pub use matching::{
    Corrections, Existence, MachineMatch, Matching, NameMatch, StateMatch, StateValue,
    StateVariable, Step, ValueKind,
};
pub use report::*;
pub use subject::{Subject, VerifyError};
