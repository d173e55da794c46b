//! Builds the paper's fine-tuning dataset: read, deduplicate, label, filter, split and write.

mod build;
mod corpus;
mod dropped;
mod exclusion;
mod folder;
mod functions;
mod label;
mod lines;
mod options;
mod plain;
mod prompts;
mod review;
mod sets;
mod similar;
mod source;
mod split;
mod tally;
mod write;

pub use self::build::Build;
pub use self::options::Options;
pub use self::sets::Set;
pub use self::write::card::Summary;
