//! Proves that a contract makes only the moves of its machine. `docs/proof.md` says how.
//!
//! Joining a result with a report is always here. The prover needs the feature `evm`.

mod verdict;

#[cfg(feature = "evm")]
mod checker;
#[cfg(feature = "evm")]
mod claims;
#[cfg(feature = "evm")]
mod execute;
#[cfg(feature = "evm")]
mod rounds;

#[cfg(feature = "evm")]
pub use self::checker::{Checker, Remark};
#[cfg(feature = "evm")]
pub use self::rounds::Prover;
