//! Verification by running.

mod by_hand;
mod expression;
mod input;
mod judge;
mod runner;
mod search;
mod store;

pub use by_hand::{MAX_ELEMENTS, MAX_VARIABLES, Walk};
pub use expression::{MAX_NESTING, MAX_TOKENS};
pub use search::{MAX_VIOLATIONS, Search};
pub(crate) use {
    input::{Callee, Input, chain_for, from_sequence},
    store::{Key, Seen, Store, abi_type, key_value},
};
