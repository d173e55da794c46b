//! Values as text.

use alloy_dyn_abi::DynSolValue;
use alloy_primitives::{Address, hex};

use super::format_amount;
use crate::evm::Chain;

impl Chain {
    /// As an argument is typed: a string stands bare, unless it is inside a list.
    pub fn format(&self, value: &DynSolValue) -> String {
        value.as_str().map_or_else(|| self.format_quoted(value), String::from)
    }

    pub fn format_quoted(&self, value: &DynSolValue) -> String {
        let list = |items: &[DynSolValue]| {
            items.iter().map(|item| self.format_quoted(item)).collect::<Vec<_>>().join(", ")
        };
        match value {
            DynSolValue::Bool(flag) => flag.to_string(),
            DynSolValue::Int(number, _) => number.to_string(),
            DynSolValue::Uint(number, _) => format_amount(*number),
            DynSolValue::FixedBytes(word, size) => hex::encode_prefixed(&word[..*size]),
            DynSolValue::Address(address) => self.format_address(*address),
            DynSolValue::Function(function) => function.to_string(),
            DynSolValue::Bytes(bytes) => hex::encode_prefixed(bytes),
            DynSolValue::String(text) => serde_json::Value::from(text.as_str()).to_string(),
            DynSolValue::Array(items) | DynSolValue::FixedArray(items) => {
                format!("[{}]", list(items))
            }
            DynSolValue::Tuple(items) => format!("({})", list(items)),
        }
    }

    /// Its name, if it has one.
    pub fn format_address(&self, address: Address) -> String {
        match self.names().find(|(_, named)| *named == address) {
            Some((name, _)) => name.into(),
            None if address.is_zero() => "address(0)".into(),
            None => address.to_string(),
        }
    }
}
