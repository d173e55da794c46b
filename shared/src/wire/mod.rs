//! What the page and the server say to each other. Generations store these types too.

mod analysis;
mod chat;
mod failure;
pub mod header;
mod links;
mod proof;
mod queue;
mod status;
mod teacher;

pub use analysis::*;
pub use chat::*;
pub use failure::*;
pub use links::*;
pub use proof::*;
pub use queue::*;
pub use status::*;
pub use teacher::*;
