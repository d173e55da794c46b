//! The arithmetic of an evaluation: what each sample came to, and the scores of many.

mod cost;
mod estimate;
mod outcome;
mod scores;

pub use cost::Cost;
pub use estimate::{Estimate, pass_at_k};
pub use outcome::{Outcome, Risk, Tally, WORST_VRS};
pub use scores::{PassAtK, Scores, SecurityScores};
