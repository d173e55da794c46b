//! SmartFSM: the machine, its JSON text, and changes to it.

pub(crate) mod code;
mod diff;
mod edit;
mod element;
pub(crate) mod graph;
mod json;
mod model;
mod versions;

pub use diff::{Diff, Mark, diff};
pub(crate) use edit::Kind;
pub use edit::{Edit, EditError};
pub use element::{Element, TransitionId};
pub use graph::Machine;
pub use json::*;
pub use model::*;
