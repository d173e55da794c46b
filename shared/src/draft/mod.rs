//! Drafts: their stored form, their history, undo, and the rules that keep work from being lost.

mod history;
mod library;
mod record;
mod shelf;
mod undo;

pub use history::{MAX_VERSIONS, VERSION_INTERVAL};
pub use library::{Entry, Library, Listing, Revision, Saved};
pub use record::{Draft, OwnContract, RecordError, Version, read_backup, write_backup};
pub use shelf::{Store, StoreError};
pub use undo::{MAX_UNDO_BYTES, MAX_UNDO_STEPS, TYPING_PAUSE, UndoStack};

/// Milliseconds: a duration, or a time since 1970.
pub type Millis = u64;
