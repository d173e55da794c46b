//! SmartFSM as text: read from files and model replies, and written back.

mod conform;
mod limits;
mod places;
mod read;
mod reply;
mod rewrite;
#[cfg(feature = "schema")]
mod schema;
mod shape;
mod write;

pub use limits::*;
pub use places::Places;
pub(crate) use places::pointer_to;
pub use read::{Document, read};
pub(crate) use reply::value_in_reply;
pub use reply::{json_in_reply, read_partial};
pub use rewrite::{rewrite, rewrite_read};
#[cfg(feature = "schema")]
pub use schema::schema;
pub use write::write;
