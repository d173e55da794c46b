//! What the page and the server say to each other. Generations store these types too.

mod analysis;
mod chat;
mod failure;
mod proof;
mod status;

pub use analysis::*;
pub use chat::*;
pub use failure::*;
pub use proof::*;
pub use status::*;
