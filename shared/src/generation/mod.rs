//! A run from a requirement to a checked contract: its record, its next step and its verdict.
//!
//! A host asks [`Generation::next`] what to do, does it and records the result. Nothing else is
//! remembered between steps, so a stored generation resumes wherever it stopped.

mod acceptance;
mod change;
mod claims;
mod completeness;
mod given;
mod guided;
mod method;
mod narration;
mod prompts;
mod record;
mod revision;
mod settings;
mod source;
mod step;
mod verdict;
mod verification;

pub use acceptance::{Acceptance, accepted_for, is_fault};
pub use change::{change_request, changed_machine, recovered_machine, recovery_request};
pub use claims::{Claim, Recheck};
pub use guided::{
    Blank, Fault, MAX_BLANKS_IN_A_REPLY, MAX_RETRIES_IN_A_ROUND, Patch, Printing, TRIES_IN_A_ROUND,
};
pub use method::{Next, Question};
pub use narration::Entry;
pub use prompts::fill;
pub use record::*;
pub use revision::Revision;
pub use settings::*;
pub use source::{source_as_given, source_in_reply};
pub use step::*;
pub use verdict::{Check, Standing, Verdict};
pub use verification::{Breach, Verification};
