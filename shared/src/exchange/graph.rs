//! The graph as exports show it. It is well formed even while the machine is half typed.

use std::collections::HashMap;

use super::tokens::Tokens;
use crate::fsm::{Fsm, Transition};

pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    by_name: HashMap<&'a str, usize>,
}

pub struct Node<'a> {
    pub id: String,
    pub name: &'a str,
    pub is_final: bool,
    pub transitions: &'a [Transition],
}

/// An arrow from nowhere: where the contract starts, or where an item is created.
pub struct Start<'a> {
    pub state: &'a str,
    pub label: Option<Label>,
}

/// What is written on an arrow.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub trigger: String,
    pub condition: String,
    pub action: String,
}

impl<'a> Graph<'a> {
    /// A name that is pointed at but not defined gets a node too, or the other tool would refuse.
    pub fn new(fsm: &'a Fsm, accepts_id: fn(&str) -> bool) -> Self {
        let mut ids = Tokens::new(accepts_id);
        let mut node = |name: &'a str, is_final, transitions| Node {
            id: ids.fresh(name),
            name,
            is_final,
            transitions,
        };
        let defined = fsm.states.iter().map(|s| node(&s.name, s.is_final, &s.transitions[..]));
        let mut nodes: Vec<_> = defined.collect();
        let mut by_name = fsm.state_indices();
        let targets = fsm.transitions().map(|(_, transition)| transition.target.as_str());
        for name in starts(fsm).iter().map(|start| start.state).chain(targets) {
            by_name.entry(name).or_insert_with(|| {
                nodes.push(node(name, false, &[]));
                nodes.len() - 1
            });
        }
        Self { nodes, by_name }
    }

    pub fn id(&self, name: &str) -> Option<&str> {
        self.by_name.get(name).map(|&index| self.nodes[index].id.as_str())
    }

    /// Each transition, between the identifiers of its ends.
    pub fn edges(&self) -> impl Iterator<Item = (&str, &'a Transition, &str)> {
        self.nodes.iter().flat_map(|node| {
            self.edges_from(node).map(|(transition, to)| (node.id.as_str(), transition, to))
        })
    }

    pub fn edges_from(&self, node: &Node<'a>) -> impl Iterator<Item = (&'a Transition, &str)> {
        node.transitions.iter().filter_map(|edge| Some((edge, self.id(&edge.target)?)))
    }
}

impl Node<'_> {
    /// A final state of XState or SCXML halts the machine, so it can have no way out.
    pub fn halts(&self) -> bool {
        self.is_final && self.transitions.is_empty()
    }
}

pub fn starts(fsm: &Fsm) -> Vec<Start<'_>> {
    let initial = fsm.initial_state.as_str();
    let has_own = !initial.is_empty() && fsm.items.iter().all(|item| item.initial_state != initial);
    let of_items = fsm.items.iter().map(|item| {
        let (trigger, action) = (item.trigger.clone(), item.action.clone());
        let label = Label { trigger, action, ..Label::default() };
        Start { state: &item.initial_state, label: Some(label) }
    });
    has_own.then_some(Start { state: initial, label: None }).into_iter().chain(of_items).collect()
}

impl Label {
    /// A transition with no condition in words shows its guard and deadlines instead.
    pub fn of(transition: &Transition) -> Self {
        let Transition { trigger, action, condition, .. } = transition.clone();
        let condition = if condition.is_empty() { restrictions(transition) } else { condition };
        Self { trigger, condition, action }
    }
}

/// The guard and deadlines of a transition, as a phrase.
pub fn restrictions(Transition { guard, after, before, .. }: &Transition) -> String {
    let parts = [("", guard), ("from ", after), ("before ", before)];
    let present = parts.iter().filter(|(_, expression)| !expression.is_empty());
    present.map(|(word, expression)| format!("{word}{expression}")).collect::<Vec<_>>().join(", ")
}
