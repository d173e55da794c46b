//! What a contract offers and what a call did, as text.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// `constructor`, `receive` and `fallback` go by those words.
    pub name: String,
    /// What a [`super::Call`] names it by: its name, with its types if it is overloaded.
    pub key: String,
    pub inputs: Vec<Parameter>,
    pub outputs: Vec<Parameter>,
    pub mutability: Mutability,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// The ABI's type, with tuples spelled out.
    pub kind: String,
    /// The source's type where it differs, such as `contract IERC20` or `enum Vote.Choice`.
    pub declared: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mutability {
    Reads,
    #[default]
    Writes,
    Payable,
}

/// A value, with its name if it has one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    pub name: String,
    pub value: String,
}

/// An event, or a custom error.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// The name or address of the contract that emitted it.
    pub emitter: String,
    pub name: String,
    pub values: Vec<Reading>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Why it failed, if it did.
    pub failure: Option<String>,
    pub returned: Vec<Reading>,
    pub events: Vec<Event>,
    pub gas: u64,
    /// Whether its re-entering call succeeded, if one was made.
    pub reentered: Option<bool>,
}

impl fmt::Display for Reading {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.name.is_empty() {
            write!(formatter, "{}: ", self.name)?;
        }
        formatter.write_str(&self.value)
    }
}

impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(Reading::to_string).collect();
        write!(formatter, "{}({})", self.name, values.join(", "))
    }
}
