//! A statechart as other tools have it, with nesting and choices, and its way to SmartFSM.

mod budget;
mod declare;
mod flatten;

use std::collections::HashSet;

use serde_json::Value;

use self::budget::Budget;
use super::graph::Label;
use super::{ImportError, design, tokens};
use crate::fsm::{Fsm, MAX_STATES, Variable};

/// The node that stands for the machine itself and holds the others.
pub const ROOT: usize = 0;

pub struct Chart {
    pub nodes: Vec<Node>,
    /// Further arrows from the machine's start, beside the root's `initial`.
    pub starts: Vec<(usize, Label)>,
    /// What one of our own exports carried.
    pub design: Option<Fsm>,
    pub notes: Notes,
    variables: Vec<Variable>,
    budget: Budget,
}

#[derive(Default)]
pub struct Node {
    pub name: String,
    pub description: String,
    pub parent: usize,
    /// Where it is entered, if it holds other nodes. Its first child otherwise.
    pub initial: Option<usize>,
    pub is_final: bool,
    /// Not a state, but a branch in the arrows that pass through it.
    pub is_choice: bool,
    arrows: Vec<Arrow>,
}

pub struct Arrow {
    /// With none, the machine stays where it is.
    pub target: Option<usize>,
    /// A lone name goes in `trigger`, and the action is derived from it.
    pub label: Label,
    /// Out of a node that holds final states, it leaves only from those.
    pub on_done: bool,
}

/// Sentences for the user, each once.
#[derive(Default)]
pub struct Notes {
    sentences: Vec<String>,
    seen: HashSet<String>,
}

impl Notes {
    pub fn add(&mut self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        if self.seen.insert(sentence.clone()) {
            self.sentences.push(sentence);
        }
    }
}

impl Chart {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node::default()],
            starts: Vec::new(),
            design: None,
            notes: Notes::default(),
            variables: Vec::new(),
            budget: Budget::default(),
        }
    }

    pub fn add_node(&mut self, name: String, parent: usize) -> Result<usize, ImportError> {
        if self.nodes.len() > MAX_STATES {
            return Err(ImportError::new(format!("the machine has more than {MAX_STATES} states")));
        }
        self.nodes.push(Node { name, parent, ..Node::default() });
        Ok(self.nodes.len() - 1)
    }

    pub fn add_arrow(&mut self, source: usize, arrow: Arrow) -> Result<(), ImportError> {
        self.budget.add_transition(&arrow.label, "")?;
        self.nodes[source].arrows.push(arrow);
        Ok(())
    }

    /// Data of a kind that Solidity lacks is named instead.
    pub fn add_variable(&mut self, name: &str, initial_value: Value) {
        let type_name = match &initial_value {
            Value::Bool(_) => "bool",
            Value::String(_) => "string",
            Value::Number(number) if number.is_u64() => "uint256",
            Value::Number(number) if number.is_i64() => "int256",
            _ => {
                return self.notes.add(format!(
                    "Left out the variable `{name}`: its value does not tell its Solidity type."
                ));
            }
        };
        let (name, type_name) = (name.to_owned(), type_name.to_owned());
        self.variables.push(Variable { name, type_name, initial_value, ..Variable::default() });
    }

    /// How a note or an error refers to a node.
    pub fn mention(&self, node: usize) -> String {
        if node == ROOT {
            "the machine".to_owned()
        } else {
            format!("`{}`", shortened(&self.nodes[node].name))
        }
    }

    pub fn leave_out(&mut self, what: &str, node: usize) {
        self.notes.add(format!("Left out {what} of {}.", self.mention(node)));
    }

    pub fn unknown_target(&self, node: usize, target: &str) -> ImportError {
        ImportError::new(format!(
            "{} points to `{target}`, which is not a state",
            self.mention(node)
        ))
    }

    pub fn into_fsm(mut self) -> Result<(Fsm, Vec<String>), ImportError> {
        let (mut drawn, starts) = flatten::flatten(&mut self)?;
        let Self { nodes, design, variables, mut notes, .. } = self;
        let mut fsm = design.unwrap_or_default();
        let edited = design::rejoin(&mut drawn, &mut fsm, &mut notes);
        fsm.states = drawn.states;
        set_starts(&mut fsm, drawn.initial_state, starts, &mut notes);

        let Node { name, description, .. } = &nodes[ROOT];
        if !name.is_empty() {
            fsm.contract_name = tokens::name_behind(name, Some(&fsm.contract_name));
        } else if fsm.contract_name.is_empty() {
            fsm.contract_name = "Machine".to_owned();
        }
        if !description.is_empty() {
            fsm.description.clone_from(description);
        }
        let known: HashSet<_> = fsm.variables.iter().map(|known| known.name.clone()).collect();
        fsm.variables.extend(variables.into_iter().filter(|new| !known.contains(&new.name)));
        declare::name_and_declare(&mut fsm, &edited, &mut notes);
        Ok((fsm, notes.sentences))
    }
}

/// A labelled start may be one of the design's items. Any other is one start too many.
fn set_starts(fsm: &mut Fsm, initial: String, mut starts: Vec<(String, Label)>, notes: &mut Notes) {
    let items_only = fsm.items.iter().position(|item| item.initial_state == fsm.initial_state);
    for item in &mut fsm.items {
        let creates = |(state, label): &(String, Label)| {
            *state == item.initial_state || label.action == item.action
        };
        if let Some((state, label)) = starts.iter().position(creates).map(|at| starts.remove(at)) {
            (item.initial_state, item.trigger, item.action) = (state, label.trigger, label.action);
        }
    }
    fsm.initial_state = match items_only {
        Some(index) if initial.is_empty() => fsm.items[index].initial_state.clone(),
        _ => initial,
    };
    for (state, Label { trigger, condition, action }) in starts {
        if fsm.initial_state.is_empty() || fsm.initial_state == state {
            let label = [trigger, condition, action].join(" ");
            notes.add(format!("Left out the label `{}` of the start arrow.", label.trim()));
            fsm.initial_state = state;
        } else {
            notes.add(format!("Left out the start arrow to `{state}`: a machine has one start."));
        }
    }
    if let (true, Some(first)) = (fsm.initial_state.is_empty(), fsm.states.first()) {
        fsm.initial_state.clone_from(&first.name);
        if !first.name.is_empty() {
            notes.add(format!("No start is marked, so the machine starts in `{}`.", first.name));
        }
    }
}

/// A name may be repeated in thousands of notes, so it must not be long there.
pub fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(120)]
}
