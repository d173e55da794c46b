//! What a compiled contract does and checks, read from solc's syntax trees (0.4 to 0.8).

pub(crate) mod ast;
mod body;
mod call;
mod condition;
pub(crate) mod dispatch;
mod draft;
mod expression;
mod lexical;
mod outline;
mod payment;
mod regression;
mod scan;
mod summary;
mod term;
mod walk;

pub use ast::SourceUnit;
pub use draft::missing_since_draft;
pub(crate) use lexical::on_one_line;
pub(crate) use lexical::string_length;
pub use lexical::without_comments_and_strings;
pub use outline::outline;
pub use regression::regressions;
pub use scan::{declared_contracts, imported_paths};

/// The most deployed code that Ethereum accepts (EIP-170).
pub const MAX_CONTRACT_BYTES: usize = 24_576;
