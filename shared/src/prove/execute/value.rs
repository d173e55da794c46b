//! What an expression can stand for, and which of Solidity's types are followed exactly.

use std::rc::Rc;

use alloy_primitives::U256;

use super::storage::Place;
use crate::prove::checker::term::{Sort, Term};
use crate::solidity::ast::Node;

#[derive(Clone, Debug)]
pub enum Value {
    /// A bool, unsigned integer, address, enum or `bytes32`.
    Word(Term),
    /// A string or bytes, by a number that stands for its content.
    Text(Term),
    Pointer(Place),
    /// A struct in memory, copied from storage after so many writes.
    Copy(Place, usize),
    /// Shared, as structs made of structs would double at each level.
    Struct(Rc<[(String, Value)]>),
    Tuple(Vec<Value>),
    Zero,
    Unknown,
}

impl Value {
    /// What is still known of it after something wrote to memory.
    pub fn without_memory(self) -> Self {
        match self {
            Self::Word(_) | Self::Pointer(_) => self,
            Self::Tuple(parts) => {
                Self::Tuple(parts.into_iter().map(Self::without_memory).collect())
            }
            _ => Self::Unknown,
        }
    }

    /// One of several that are returned or assigned together.
    pub fn part(&self, index: usize, count: usize) -> Self {
        match self {
            _ if count == 1 => self.clone(),
            Self::Tuple(parts) if parts.len() == count => parts[index].clone(),
            _ => Self::Unknown,
        }
    }

    pub fn field(&self, name: &str) -> Self {
        let Self::Struct(fields) = self else { return Self::Unknown };
        fields.iter().find(|(field, _)| field == name).map_or(Self::Unknown, |it| it.1.clone())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word(Sort),
    Text,
    Pointer,
    Other,
}

pub fn kind_of(typed: Node) -> Kind {
    let id = typed.type_id();
    if id == "t_bool" {
        Kind::Word(Sort::Truth)
    } else if bits_of(typed).is_some() {
        Kind::Word(Sort::Number)
    } else if id.starts_with("t_mapping") || id.trim_end_matches("_ptr").ends_with("_storage") {
        Kind::Pointer
    } else if id.starts_with("t_string_") || id.starts_with("t_bytes_") {
        Kind::Text
    } else {
        Kind::Other
    }
}

/// The width of a type whose values are followed as numbers.
pub fn bits_of(typed: Node) -> Option<usize> {
    match typed.type_id() {
        "t_bytes32" => Some(256),
        _ if is_address(typed) => Some(160),
        id if id.starts_with("t_enum$") => Some(8),
        id => id.strip_prefix("t_uint").and_then(|bits| bits.parse().ok()),
    }
}

pub fn is_address(typed: Node) -> bool {
    ["t_address", "t_contract$"].iter().any(|start| typed.type_id().starts_with(start))
}

/// The value of an expression that is made of number literals, if it is whole and not negative.
pub fn literal_number(expression: Node) -> Option<U256> {
    expression.type_id().strip_prefix("t_rational_")?.strip_suffix("_by_1")?.parse().ok()
}

/// Whether it names a contract, a library, an enum or a file, rather than a value.
pub fn is_namespace(expression: Node) -> bool {
    ["t_type$", "t_super$", "t_module"].iter().any(|start| expression.type_id().starts_with(start))
}
