//! Verification by running.

mod expression;
mod input;
mod judge;
mod runner;
mod search;
mod store;

pub use expression::{MAX_NESTING, MAX_TOKENS};
pub use search::{MAX_VIOLATIONS, Search};
