//! Multiplies nested states and choices out into plain states that behave the same.

use std::collections::{HashMap, HashSet};

use super::budget::Budget;
use super::{Arrow, Chart, Node, ROOT};
use crate::exchange::graph::Label;
use crate::exchange::{ImportError, MAX_NESTING};
use crate::fsm::{Fsm, State, Transition};

/// The states and the initial state, and the chart's further starts by name.
pub fn flatten(chart: &mut Chart) -> Result<(Fsm, Vec<(String, Label)>), ImportError> {
    let tree = Tree::new(&chart.nodes)?;
    let leaves: Vec<_> = (1..chart.nodes.len()).filter(|&node| tree.is_state(node)).collect();
    if leaves.is_empty() && chart.design.is_none() {
        return Err(ImportError::new("the machine has no states"));
    }
    let mut fsm = Fsm::default();
    let mut budget = Budget::default();
    for leaf in leaves {
        fsm.states.push(tree.state(leaf, &mut budget)?);
    }
    // Starts are not transitions, so a machine at the limit has room for them.
    let mut budget = Budget::default();
    if let Some(initial) = chart.nodes[ROOT].initial {
        fsm.initial_state = tree.start(initial, &mut budget)?;
    }
    let mut starts = Vec::new();
    for (node, label) in &chart.starts {
        starts.push((tree.start(*node, &mut budget)?, label.clone()));
    }
    for (index, Node { name, is_choice, description, arrows, .. }) in
        chart.nodes.iter().enumerate().skip(1)
    {
        if !description.is_empty() && !tree.is_state(index) {
            chart.notes.add(format!("Left out the description of `{name}`."));
        }
        if *is_choice && arrows.iter().any(|arrow| !arrow.label.action.is_empty()) {
            chart.notes.add(format!(
                "Where an arrow into `{name}` has an action, it replaced the branches' own."
            ));
        }
        if *is_choice {
            chart.notes.add(format!("The choice `{name}` became conditions on transitions."));
        } else if !tree.is_state(index) {
            chart.notes.add(format!(
                "SmartFSM has no nested states, so `{name}` was replaced by the states inside it, \
                 which took over its transitions."
            ));
        }
    }
    Ok((fsm, starts))
}

struct Tree<'a> {
    nodes: &'a [Node],
    children: Vec<Vec<usize>>,
    holds_final: Vec<bool>,
    name_counts: HashMap<&'a str, usize>,
}

impl<'a> Tree<'a> {
    fn new(nodes: &'a [Node]) -> Result<Self, ImportError> {
        let (children, holds_final) = (vec![Vec::new(); nodes.len()], vec![false; nodes.len()]);
        let mut tree = Self { nodes, children, holds_final, name_counts: HashMap::new() };
        for (index, node) in nodes.iter().enumerate().skip(1) {
            if tree.lineage(index).nth(MAX_NESTING).is_some() {
                return Err(ImportError::too_deep());
            }
            tree.children[node.parent].push(index);
            tree.holds_final[node.parent] |= node.is_final;
            *tree.name_counts.entry(&node.name).or_default() += 1;
        }
        Ok(tree)
    }

    /// A node and those around it, from the inside out, without the root.
    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != ROOT)
    }

    fn is_state(&self, node: usize) -> bool {
        self.children[node].is_empty() && !self.nodes[node].is_choice
    }

    /// Nested states may share a name, which their parents' names then tell apart.
    fn name(&self, node: usize) -> String {
        let name = |node: usize| self.nodes[node].name.as_str();
        if self.name_counts.get(name(node)) == Some(&1) {
            return name(node).to_owned();
        }
        let mut path: Vec<_> = self.lineage(node).map(name).collect();
        path.reverse();
        path.join("_")
    }

    /// A final state inside another only finishes that one, unless that is final too.
    fn ends_machine(&self, leaf: usize) -> bool {
        let finishes_parent = |node: usize| {
            let Node { is_final, parent, .. } = self.nodes[node];
            is_final || parent != ROOT && !self.holds_final[parent]
        };
        self.lineage(leaf).all(finishes_parent)
    }

    fn state(&self, leaf: usize, budget: &mut Budget) -> Result<State, ImportError> {
        let mut state = State { name: self.name(leaf), ..State::default() };
        budget.add_text(&Label::default(), &state.name)?;
        state.is_final = self.ends_machine(leaf);
        let description = &self.nodes[leaf].description;
        if !description.is_empty() {
            state.other.insert("description".to_owned(), description.as_str().into());
        }
        for Arrow { target, label, .. } in self.arrows_in_force(leaf, state.is_final) {
            for (end, label) in self.ends(target.unwrap_or(leaf), label, budget)? {
                let (Label { trigger, condition, action }, target) = (label, self.name(end));
                let rest = Transition::default();
                state.transitions.push(Transition { trigger, target, action, condition, ..rest });
            }
        }
        Ok(state)
    }

    /// A state's own arrows, then those of the states around it for events that it may not handle.
    fn arrows_in_force(&self, leaf: usize, has_halted: bool) -> Vec<&'a Arrow> {
        let mut arrows: Vec<&Arrow> = Vec::new();
        let mut handled = HashSet::new();
        for owner in self.lineage(leaf).chain((!has_halted).then_some(ROOT)) {
            let is_done = self.nodes[leaf].is_final && self.nodes[leaf].parent == owner;
            let waits = self.holds_final[owner] && !is_done;
            let event = |arrow: &'a Arrow| (&arrow.label.trigger, &arrow.label.action);
            let applies =
                |arrow: &&'a Arrow| !(arrow.on_done && waits || handled.contains(&event(arrow)));
            let added: Vec<_> = self.nodes[owner].arrows.iter().filter(applies).collect();
            let certain = added.iter().filter(|arrow| arrow.label.condition.is_empty());
            handled.extend(certain.map(|arrow| event(arrow)));
            arrows.extend(added);
        }
        arrows
    }

    fn start(&self, node: usize, budget: &mut Budget) -> Result<String, ImportError> {
        match &self.ends(node, &Label::default(), budget)?[..] {
            [(state, _)] => Ok(self.name(*state)),
            _ => Err(ImportError::unsupported("a choice of initial state", &self.nodes[node].name)),
        }
    }

    /// The plain states that an arrow into `node` ends in, with the labels gathered on the way.
    fn ends(
        &self,
        node: usize,
        label: &Label,
        budget: &mut Budget,
    ) -> Result<Vec<(usize, Label)>, ImportError> {
        let mut ends = Vec::new();
        let mut pending = vec![(node, label.clone(), 0)];
        while let Some((index, label, steps)) = pending.pop() {
            let Node { name, initial, arrows, .. } = &self.nodes[index];
            if steps > MAX_NESTING {
                return Err(ImportError::new(format!(
                    "the way into `{name}` loops, or passes more than {MAX_NESTING} choices"
                )));
            } else if self.is_state(index) {
                budget.add_transition(&label, &self.name(index))?;
                ends.push((index, label));
            } else if let Some(&first) = self.children[index].first() {
                pending.push((initial.unwrap_or(first), label, steps + 1));
            } else if arrows.is_empty() {
                return Err(ImportError::new(format!("no arrow leaves the choice `{name}`")));
            } else {
                for branch in arrows.iter().rev() {
                    let label = through_choice(&label, &branch.label);
                    budget.add_text(&label, "")?;
                    pending.push((branch.target.unwrap_or(index), label, steps + 1));
                }
            }
        }
        Ok(ends)
    }
}

/// Whatever is written on a choice's branch is its condition, with or without brackets.
fn through_choice(incoming: &Label, branch: &Label) -> Label {
    let parts = [&incoming.condition, &branch.trigger, &branch.condition];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).cloned().collect();
    let action = if incoming.action.is_empty() { &branch.action } else { &incoming.action };
    Label {
        trigger: incoming.trigger.clone(),
        condition: parts.join(" and "),
        action: action.clone(),
    }
}
