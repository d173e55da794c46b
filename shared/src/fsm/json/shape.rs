//! What each key of a SmartFSM holds, and the other spellings that it is accepted under.

#[derive(Clone, Copy)]
pub enum Shape {
    Text,
    /// Solidity or prose, for which a bare number or boolean is natural too.
    Expression,
    /// Statements: one text, or a list of lines.
    Lines,
    Flag,
    Coordinate,
    Any,
    List(&'static Shape),
    Object(&'static Record),
    /// A record that may be given as its name alone.
    Named(&'static Record),
}

pub struct Record {
    pub noun: &'static str,
    pub fields: &'static [Field],
    /// For a record that has no defaults: the form that it must have.
    pub strict: Option<Strict>,
}

pub struct Strict {
    pub accepts: fn(&serde_json::Value) -> bool,
    pub help: &'static str,
}

pub struct Field {
    pub key: &'static str,
    pub shape: Shape,
    aliases: &'static [&'static str],
}

impl Field {
    /// Whether `written` means this field. Case, spaces, `_` and `-` make no difference.
    pub fn answers_to(&self, written: &str) -> bool {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        let mut spellings = std::iter::once(&self.key).chain(self.aliases);
        spellings.any(|spelling| letters(spelling).eq(letters(written)))
    }
}

use Shape::{Any, Coordinate, Expression, Flag, Lines, List, Named, Object, Text};

use crate::fsm::{Occurrence, Position, Property, Trace};

const fn field(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, aliases: &[] }
}

const fn aliased(key: &'static str, shape: Shape, aliases: &'static [&'static str]) -> Field {
    Field { key, shape, aliases }
}

const fn record(noun: &'static str, fields: &'static [Field]) -> Record {
    Record { noun, fields, strict: None }
}

const fn strict<T: serde::de::DeserializeOwned>(help: &'static str) -> Option<Strict> {
    Some(Strict { accepts: |value| serde_json::from_value::<T>(value.clone()).is_ok(), help })
}

const NAME: Field = field("name", Text);
const TYPE: Field = field("type", Text);
const TEXTS: Shape = List(&Text);
const PARAMETERS: Shape = List(&Object(&PARAMETER));
const INPUTS: Field = aliased("parameters", PARAMETERS, &["params", "inputs"]);
const INITIAL_STATE: Field = aliased("initialState", Text, &["initial", "startState"]);

pub const MACHINE: Record = record(
    "a machine",
    &[
        aliased("contractName", Text, &["name"]),
        field("description", Text),
        aliased("inherited contracts", TEXTS, &["inherits"]),
        INITIAL_STATE,
        field("states", List(&Named(&STATE))),
        aliased("variables", List(&Named(&VARIABLE)), &["stateVariables"]),
        field("functions", List(&Named(&FUNCTION))),
        field("events", List(&Named(&EVENT))),
        field("items", List(&Object(&ITEM))),
        field("structs", List(&Object(&STRUCT))),
        field("enums", List(&Object(&ENUM))),
        field("errors", List(&Named(&ERROR))),
        field("constants", List(&Object(&CONSTANT))),
        field("constructor", Object(&CONSTRUCTOR)),
        field("properties", List(&Object(&PROPERTY))),
        field("traces", List(&Object(&TRACE))),
    ],
);

const STATE: Record = record(
    "a state",
    &[
        NAME,
        aliased("final", Flag, &["isFinal"]),
        field("position", Object(&POSITION)),
        field("transitions", List(&Object(&TRANSITION))),
    ],
);

const POSITION: Record = Record {
    noun: "a position",
    fields: &[field("x", Coordinate), field("y", Coordinate)],
    strict: strict::<Position>(r#"write it as { "x": 120, "y": 40 }"#),
};

const TRANSITION: Record = record(
    "a transition",
    &[
        aliased("trigger", Text, &["event"]),
        aliased("target", Text, &["to", "targetState", "nextState"]),
        field("action", Text),
        field("condition", Expression),
        field("guard", Expression),
        field("after", Expression),
        field("before", Expression),
        field("message", Text),
        field("route", Text),
    ],
);

const VARIABLE: Record =
    record("a variable", &[NAME, TYPE, field("initialValue", Any), field("private", Flag)]);

const FUNCTION: Record = record(
    "a function",
    &[
        NAME,
        aliased("function", Text, &["description"]),
        INPUTS,
        aliased("returns", PARAMETERS, &["outputs"]),
        field("payable", Flag),
        field("view", Flag),
        field("internal", Flag),
        field("overrides", TEXTS),
        field("callers", TEXTS),
        field("callerMessage", Text),
        field("onlyIn", TEXTS),
        field("stateMessage", Text),
        field("body", Lines),
    ],
);

const PARAMETER: Record =
    record("a parameter", &[NAME, TYPE, field("indexed", Flag), field("value", Expression)]);

const EVENT: Record = record("an event", &[NAME, INPUTS]);

const ITEM: Record = record(
    "an item",
    &[
        NAME,
        field("key", Object(&PARAMETER)),
        field("collection", Text),
        INITIAL_STATE,
        field("action", Text),
        field("trigger", Text),
        field("fields", PARAMETERS),
    ],
);

const STRUCT: Record = record("a struct", &[NAME, field("fields", PARAMETERS)]);

const ENUM: Record = record("an enum", &[NAME, aliased("members", TEXTS, &["values"])]);

const ERROR: Record = record("an error", &[NAME, INPUTS]);

const CONSTANT: Record = record("a constant", &[NAME, TYPE, field("value", Expression)]);

const CONSTRUCTOR: Record = record(
    "a constructor",
    &[INPUTS, field("payable", Flag), field("baseCalls", TEXTS), field("body", Lines)],
);

const PROPERTY: Record = Record {
    noun: "a property",
    fields: &[
        field("kind", Text),
        field("a", Object(&OCCURRENCE)),
        field("b", Object(&OCCURRENCE)),
        field("c", Object(&OCCURRENCE)),
    ],
    strict: strict::<Property>(
        "`kind` is neverAfter, onlyAfter, canFollow or alwaysFollows, with `a` and `b`; \
         afterOnlyAfter, with `a`, `b` and `c`; or canFinish",
    ),
};

const OCCURRENCE: Record = Record {
    noun: "an occurrence",
    fields: &[field("action", Text), field("enter", Text)],
    strict: strict::<Occurrence>(r#"write either { "action": "pay" } or { "enter": "Funded" }"#),
};

const TRACE: Record = Record {
    noun: "a trace",
    fields: &[field("actions", TEXTS), field("accept", Flag)],
    strict: strict::<Trace>(r#"write it as { "actions": ["pay", "confirm"], "accept": true }"#),
};
