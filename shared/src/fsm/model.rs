//! The SmartFSM document: the paper's five sections, plus optional typed keys.
//!
//! The doc comments here become the descriptions in the published JSON Schema.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Keys that this version does not know. They are kept, so that an edit never drops them.
pub type OtherKeys = Map<String, Value>;

/// A smart contract, described as a finite state machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Fsm {
    pub contract_name: String,
    /// What the contract is for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Base contracts, such as OpenZeppelin's `Ownable`.
    #[serde(rename = "inherited contracts")]
    pub inherited_contracts: Vec<String>,
    /// Where the contract starts. With only per-item lifecycles, where the first item starts.
    pub initial_state: String,
    /// The states of the contract and of its items.
    pub states: Vec<State>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub events: Vec<Event>,
    /// Things that each have a lifecycle of their own, such as the orders of a marketplace.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub structs: Vec<Struct>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub enums: Vec<Enum>,
    /// Custom errors that bodies may revert with.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<CustomError>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<Constant>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constructor: Option<Constructor>,
    /// Claims about the order of steps, checked on the graph.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<Property>,
    /// Sequences of actions that the machine must accept or reject.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct State {
    pub name: String,
    /// The lifecycle is meant to end here.
    #[serde(rename = "final", skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    /// The state's centre on the diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    pub transitions: Vec<Transition>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Position {
    pub x: i32,
    pub y: i32,
}

/// One action may have several transitions out of a state; their guards choose among the targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Transition {
    /// The event that marks this transition.
    pub trigger: String,
    pub target: String,
    /// The function that makes this transition.
    pub action: String,
    /// When it is allowed, in words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub condition: String,
    /// When it is allowed, as a Solidity expression.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub guard: String,
    /// A timestamp, as a Solidity expression, from which it is allowed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub after: String,
    /// A timestamp, as a Solidity expression, from which it is no longer allowed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub before: String,
    /// The revert string for its guard and deadlines. Without one, custom errors are used.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// Its line on the diagram, written by the layout. Without one, a line is found.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub route: String,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    /// A Solidity type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// A literal, or a Solidity expression such as `msg.sender` or `7 days`.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub initial_value: Value,
    /// It has no getter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    #[serde(flatten)]
    pub other: OtherKeys,
}

/// A function that no transition names stands outside the lifecycle, as views and settings do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Function {
    pub name: String,
    /// What it does, in words.
    #[serde(rename = "function")]
    pub description: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub returns: Vec<Parameter>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub payable: bool,
    /// It changes nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub view: bool,
    /// It is a helper that only the contract's own code calls.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub internal: bool,
    /// The base contracts whose function of this name it overrides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
    /// Who may call it: Solidity address expressions, or conditions on `msg.sender`. Any one
    /// suffices, and anyone may call when there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub callers: Vec<String>,
    /// The revert string for any other caller. Without one, a custom error is used.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub caller_message: String,
    /// The states in which it may be called, beyond what its transitions say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only_in: Vec<String>,
    /// The revert string for a call in the wrong state. Without one, a custom error is used.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub state_message: String,
    /// Solidity statements. They never write the state: transitions do. An empty body says that
    /// nothing more is needed; without one, the function is a hole that reverts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Parameter {
    pub name: String,
    /// A Solidity type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// For an event's parameter: logs can be filtered by it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub indexed: bool,
    /// For an event's parameter: the Solidity expression that a transition emits. For an item's
    /// key: its value in functions that have no such parameter, such as `msg.sender`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub value: String,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "WrittenEvent", into = "WrittenEvent")]
pub struct Event {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub other: OtherKeys,
}

/// An event's name alone, or its name and parameters.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum WrittenEvent {
    Name(String),
    Full {
        name: String,
        #[serde(default)]
        parameters: Vec<Parameter>,
        #[serde(flatten)]
        other: OtherKeys,
    },
}

impl From<WrittenEvent> for Event {
    fn from(written: WrittenEvent) -> Self {
        match written {
            WrittenEvent::Name(name) => Self { name, ..Self::default() },
            WrittenEvent::Full { name, parameters, other } => Self { name, parameters, other },
        }
    }
}

impl From<Event> for WrittenEvent {
    fn from(Event { name, parameters, other }: Event) -> Self {
        if parameters.is_empty() && other.is_empty() {
            Self::Name(name)
        } else {
            Self::Full { name, parameters, other }
        }
    }
}

/// A kind of thing with one machine each. Its states are those reached from its `initialState`,
/// and it does not exist until `action` creates it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub name: String,
    /// The parameter that tells one item from another.
    pub key: Parameter,
    /// The name of the mapping that holds the items. For `Order` the default is `orders`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub collection: String,
    pub initial_state: String,
    /// The function that creates an item.
    pub action: String,
    /// The event that marks the creation.
    pub trigger: String,
    /// What is stored for each item.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Parameter>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Struct {
    pub name: String,
    pub fields: Vec<Parameter>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Enum {
    pub name: String,
    pub members: Vec<String>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CustomError {
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<Parameter>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Constant {
    pub name: String,
    /// A Solidity type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// A Solidity expression.
    pub value: String,
    #[serde(flatten)]
    pub other: OtherKeys,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, rename_all = "camelCase")]
pub struct Constructor {
    pub parameters: Vec<Parameter>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub payable: bool,
    /// Calls to base constructors, such as `Ownable(msg.sender)`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub base_calls: Vec<String>,
    /// Solidity statements.
    pub body: String,
    #[serde(flatten)]
    pub other: OtherKeys,
}

/// A claim about every path through the graph. The values of guards are not considered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Property {
    /// A never happens after B.
    NeverAfter { a: Occurrence, b: Occurrence },
    /// A happens only after B.
    OnlyAfter { a: Occurrence, b: Occurrence },
    /// After A, B happens only after C.
    AfterOnlyAfter { a: Occurrence, b: Occurrence, c: Occurrence },
    /// B can always follow A.
    CanFollow { a: Occurrence, b: Occurrence },
    /// B always follows A, assuming that a self-loop is not taken for ever.
    AlwaysFollows { a: Occurrence, b: Occurrence },
    /// A final state can always be reached.
    CanFinish,
}

/// Something that happens on a path: an action is taken, or a state is entered.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Occurrence {
    Action(String),
    Enter(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Trace {
    pub actions: Vec<String>,
    /// Whether the machine must be able to take these actions in this order.
    pub accept: bool,
}
