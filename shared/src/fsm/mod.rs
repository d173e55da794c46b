//! SmartFSM: the machine, and the names of its parts.

mod element;
mod model;

pub use element::{Element, TransitionId};
pub use model::*;
