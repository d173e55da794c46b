//! Repairs that need no model, and the reading of Solidity replies.

mod code;
mod reply;
mod types;

pub use reply::{Modifier, Reply, WrittenFunction, functions_in};
