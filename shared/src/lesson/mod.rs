//! Lessons: runs of the real pipeline on scripted replies, with words for a class.
//!
//! They are static files, recorded from the scripts in `lessons/` by a test.

mod findings;
mod script;

pub use findings::{Explanation, explain};
use serde::{Deserialize, Serialize};

use crate::generation::Generation;

/// An entry of `lessons/index.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// The lesson is `lessons/ID.json`, and its address `#lesson=ID`.
    pub id: String,
    pub title: String,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub title: String,
    /// For the requirement, for each step, and for the result. Names stand between backticks.
    pub notes: Vec<String>,
    /// It carries the format's version, and makes the file one that can be imported as a run.
    pub generation: Generation,
}
