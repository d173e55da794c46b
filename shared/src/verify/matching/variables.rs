//! The places in storage that could hold a state.

use serde::{Deserialize, Serialize};

use super::StateValue;
use super::names::plain;
use crate::solidity::ast::Node;
use crate::verify::Subject;
use crate::verify::layout::{Layout, Member, Shape, enum_definition};

/// How many structs, mappings and arrays deep a state is looked for. A struct may contain itself.
const MAX_STEPS: usize = 4;
/// Nested structs multiply, so the places are counted too.
const MAX_PLACES: usize = 4096;
const EXISTENCE_FLAGS: [&str; 6] =
    ["exists", "exist", "isset", "created", "initialized", "isvalue"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StateVariable {
    /// Such as `stage`, `deal.stage` or `orders[].state`.
    pub path: String,
    /// The state variable that the path starts with, its id in the syntax tree, and its slot.
    pub name: String,
    pub root_ast_id: i64,
    pub slot: String,
    /// From that slot to the state.
    pub steps: Vec<Step>,
    /// The id of the variable or field that the path ends with.
    pub ast_id: i64,
    /// Bytes from the low end of the slot.
    pub offset: usize,
    pub bytes: usize,
    /// As Solidity writes it, such as `Escrow.Stage`.
    pub type_name: String,
    pub kind: ValueKind,
    /// What it can hold: all the members of an enum, or the known values of an integer.
    pub values: Vec<StateValue>,
    pub existence: Existence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    Field { name: String, slot: u64 },
    Key { type_name: String },
    Index { element_bytes: usize, fixed_length: Option<u64> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ValueKind {
    Enum,
    Bool,
    Integer,
}

/// How an item that does not exist yet is told from one whose state is zero. An index past the end
/// of an array never exists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "by", rename_all = "camelCase")]
pub enum Existence {
    /// The variable is contract-wide, or nothing tells them apart.
    Always,
    /// Zero is no state, as with a member `None`.
    NotZero,
    /// A bool in the same struct, `slot` slots from its start.
    Flag { name: String, slot: u64, offset: usize },
    /// Something in the struct's slots is not zero.
    NotBlank { slots: u64 },
}

impl StateVariable {
    /// Whether there is one for each item.
    pub fn is_keyed(&self) -> bool {
        self.steps.iter().any(|step| !matches!(step, Step::Field { .. }))
    }

    /// As a Solidity expression, given an expression for each key and index.
    pub fn expression(&self, keys: &[&str]) -> String {
        let mut keys = keys.iter();
        self.steps.iter().fold(self.name.clone(), |path, step| match step {
            Step::Field { name, .. } => format!("{path}.{name}"),
            _ => format!("{path}[{}]", keys.next().unwrap_or(&"")),
        })
    }
}

/// Every enum, bool and unsigned integer in storage, in the order of the layout.
pub fn candidates(subject: &Subject) -> Vec<StateVariable> {
    let Some(layout) = &subject.layout else { return Vec::new() };
    let mut search = Places { subject, layout, found: Vec::new(), visited: 0 };
    for root in &layout.storage {
        search.visit(root, root, &root.type_id, &[], Existence::Always);
    }
    search.found
}

struct Places<'a> {
    subject: &'a Subject<'a>,
    layout: &'a Layout,
    found: Vec<StateVariable>,
    visited: usize,
}

impl Places<'_> {
    fn visit(&mut self, root: &Member, last: &Member, id: &str, steps: &[Step], exists: Existence) {
        self.visited += 1;
        let within = steps.len() <= MAX_STEPS && (self.visited <= MAX_PLACES || steps.is_empty());
        let Some(found) = self.layout.type_of(id).filter(|_| within) else { return };
        let then = |step| [steps, &[step]].concat();
        match found.shape() {
            Shape::Bytes => {}
            Shape::Word => self.found.extend(self.variable(root, last, id, steps, exists)),
            Shape::Mapping { key, value } => {
                let type_name = self.layout.type_of(key).map(|it| it.label.clone());
                let step = Step::Key { type_name: type_name.unwrap_or_default() };
                self.visit(root, last, value, &then(step), Existence::Always);
            }
            Shape::Array { element, fixed_length } => {
                let element_bytes = self.layout.type_of(element).map_or(32, |it| it.bytes());
                let step = Step::Index { element_bytes, fixed_length };
                self.visit(root, last, element, &then(step), Existence::Always);
            }
            Shape::Struct(fields) => {
                let slot = |field: &Member| field.slot.parse().unwrap_or_default();
                let is_flag = |it: &&Member| {
                    let name = plain(&it.label);
                    it.type_id == "t_bool" && EXISTENCE_FLAGS.iter().any(|it| name.ends_with(it))
                };
                let exists = match (steps.last(), fields.iter().find(is_flag)) {
                    (Some(Step::Key { .. }), Some(flag)) => Existence::Flag {
                        name: flag.label.clone(),
                        slot: slot(flag),
                        offset: flag.offset,
                    },
                    (Some(Step::Key { .. }), None) => {
                        Existence::NotBlank { slots: found.bytes() as u64 / 32 }
                    }
                    _ => Existence::Always,
                };
                for field in fields {
                    let step = Step::Field { name: field.label.clone(), slot: slot(field) };
                    self.visit(root, field, &field.type_id, &then(step), exists.clone());
                }
            }
        }
    }

    fn variable(
        &self,
        root: &Member,
        last: &Member,
        type_id: &str,
        steps: &[Step],
        existence: Existence,
    ) -> Option<StateVariable> {
        let found = self.layout.type_of(type_id)?;
        let (kind, names) = match enum_definition(type_id) {
            Some(id) => {
                let definition = self.subject.program.declaration(id);
                let members = definition.into_iter().flat_map(|it| it.list("members"));
                (ValueKind::Enum, members.map(Node::name).collect())
            }
            None if type_id == "t_bool" => (ValueKind::Bool, vec!["false", "true"]),
            None if type_id.starts_with("t_uint") => (ValueKind::Integer, Vec::new()),
            None => return None,
        };
        let value = |(name, number): (&str, u64)| StateValue { name: name.into(), number };
        let is_element = matches!(steps.last(), Some(Step::Key { .. } | Step::Index { .. }));
        let mut variable = StateVariable {
            path: String::new(),
            name: root.label.clone(),
            root_ast_id: root.ast_id,
            slot: root.slot.clone(),
            steps: steps.to_vec(),
            ast_id: last.ast_id,
            offset: if is_element { 0 } else { last.offset },
            bytes: found.bytes(),
            type_name: found.label.trim_start_matches("enum ").into(),
            kind,
            values: names.into_iter().zip(0..).map(value).collect(),
            existence,
        };
        variable.path = variable.expression(&[]);
        Some(variable)
    }
}
