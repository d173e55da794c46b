//! The chain itself, on revm.

mod chain;
mod decode;
mod program;
mod reentry;
mod tokens;
mod values;

pub use alloy_dyn_abi::{DynSolType, DynSolValue};
pub use alloy_primitives::{Address, B256, Bytes, I256, Log, U256, keccak256};
pub use chain::{ACCOUNTS, Chain, MAX_TIME, Prepared, SECONDS_PER_BLOCK, STARTING_ETHER, sign};
pub use engine::{
    CHAIN_ID, Changes, Comparison, Context, DynInspector, GAS_LIMIT, Receipt, Status, Trace,
    Transaction, World, revm,
};
pub use program::{Function, Program};
pub use tokens::{NFT, TOKEN};
pub use values::{MAX_NESTING, format_amount};

/// Why a contract cannot be loaded or a call cannot be made, as a sentence. A revert is no error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);
