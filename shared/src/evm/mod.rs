//! A deterministic chain that runs one contract.
//!
//! The descriptions of calls and their results are always here. The chain itself needs the
//! feature `evm`.

mod interface;
mod sequence;

pub use interface::{Event, Mutability, Outcome, Parameter, Reading, Signature};
pub use sequence::{
    ACCOUNT_NAMES, CONTRACT_NAME, Call, Deployment, MAX_STEPS, NFT_NAME, START_TIME, Sequence,
    Step, TOKEN_NAME, Target,
};

#[cfg(feature = "evm")]
pub use runtime::*;

#[cfg(feature = "evm")]
mod runtime;
