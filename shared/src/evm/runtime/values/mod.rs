//! ABI values as people type and read them. What is formatted reads back as the same value.

mod format;
mod number;
mod parse;

pub use number::format_amount;
pub use parse::MAX_NESTING;
