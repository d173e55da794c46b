//! solc's storage layout.

use std::collections::HashMap;

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
pub struct Layout {
    pub storage: Vec<Member>,
    /// Null when nothing is stored.
    types: Option<HashMap<String, Type>>,
}

/// A state variable, or a field of a struct.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub ast_id: i64,
    pub label: String,
    /// In decimal, as it may take 256 bits. A field's counts from the start of its struct.
    pub slot: String,
    pub offset: usize,
    #[serde(rename = "type")]
    pub type_id: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Type {
    pub label: String,
    encoding: String,
    number_of_bytes: String,
    key: Option<String>,
    value: Option<String>,
    base: Option<String>,
    members: Option<Vec<Member>>,
}

/// The strings are ids of types.
pub enum Shape<'a> {
    Word,
    Bytes,
    Struct(&'a [Member]),
    Mapping { key: &'a str, value: &'a str },
    Array { element: &'a str, fixed_length: Option<u64> },
}

impl Layout {
    pub fn type_of(&self, id: &str) -> Option<&Type> {
        self.types.as_ref()?.get(id)
    }
}

impl Type {
    pub fn bytes(&self) -> usize {
        self.number_of_bytes.parse().unwrap_or(usize::MAX)
    }

    pub fn shape(&self) -> Shape<'_> {
        match (&self.members, &self.key, &self.value, &self.base) {
            (Some(members), ..) => Shape::Struct(members),
            (_, Some(key), Some(value), _) => Shape::Mapping { key, value },
            (.., Some(element)) => {
                let length = self.label.trim_end_matches(']').rsplit('[').next();
                Shape::Array { element, fixed_length: length.and_then(|it| it.parse().ok()) }
            }
            _ if self.encoding == "bytes" => Shape::Bytes,
            _ => Shape::Word,
        }
    }
}

/// The id of the definition of an enum, from that of its type, such as `t_enum(Stage)6`.
pub fn enum_definition(type_id: &str) -> Option<i64> {
    type_id.strip_prefix("t_enum(")?.rsplit_once(')')?.1.parse().ok()
}
