//! Solidity as text: reading snippets, making names and literals, and laying code out.

pub mod code;
pub mod identifier;
pub mod prose;
pub mod snippet;
pub mod tokens;
