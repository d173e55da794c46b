//! The rules on the shape of the graph.

use std::collections::HashMap;

use petgraph::algo::toposort;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Checker, Diagnostic};
use crate::fsm::{Edit, Element, Machine, Transition};

impl Checker<'_> {
    /// Every state belongs to exactly one machine.
    pub(super) fn check_reachability(&mut self) {
        let fsm = self.fsm;
        let mut owners: Vec<Option<Machine>> = vec![None; fsm.states.len()];
        let mut shared = std::collections::BTreeMap::new();
        for machine in fsm.machines() {
            let mut pending = vec![machine.initial];
            while let Some(state) = pending.pop() {
                match owners[state] {
                    Some(owner) if owner == machine => {}
                    Some(owner) => drop(shared.insert(state, [owner, machine])),
                    None => {
                        owners[state] = Some(machine);
                        let targets = self.graph.neighbors(NodeIndex::new(state));
                        pending.extend(targets.map(NodeIndex::index));
                    }
                }
            }
        }
        for (state, machines) in shared {
            self.report_shared(state, machines);
        }
        let is_otherwise_sound = self.diagnostics.error_count() == 0;
        // Without its start a whole machine is unreachable, which has been said once already.
        let indices = fsm.state_indices();
        let mut starts = fsm.items.iter().map(|it| &it.initial_state).chain([&fsm.initial_state]);
        if starts.all(|name| !name.is_empty() && indices.contains_key(name.as_str())) {
            for (index, state) in fsm.states.iter().enumerate() {
                let is_misnamed = state.name.is_empty() || indices[state.name.as_str()] != index;
                if owners[index].is_none() && !is_misnamed {
                    self.report_unreachable(index, is_otherwise_sound);
                }
            }
        }
    }

    fn report_shared(&mut self, state: usize, machines: [Machine; 2]) {
        let [first, second] = machines.map(|machine| match machine.item {
            Some(_) => format!("the item `{}`", machine.name(self.fsm)),
            None => "the contract".into(),
        });
        let name = &self.fsm.states[state].name;
        let message = format!("the state `{name}` belongs to both {first} and {second}");
        let help = "give each machine states of its own, with no transition between the two";
        self.report(
            Element::State(state),
            "/name",
            Diagnostic::error("shared-state", message, help),
        );
    }

    fn report_unreachable(&mut self, state: usize, is_otherwise_sound: bool) {
        let name = &self.fsm.states[state].name;
        let message = format!("the state `{name}` is unreachable");
        let help = "add a transition to it from a state that is reachable, or remove it";
        let element = Element::State(state);
        let mut diagnostic = Diagnostic::error("unreachable-state", message, help);
        // Another fault, such as a misspelt target, may be all that cuts it off.
        if is_otherwise_sound {
            let removal = Edit::Delete(vec![element]);
            diagnostic = diagnostic.repaired_by(format!("Remove `{name}`"), removal);
        }
        self.report(element, "/name", diagnostic);
    }

    /// Something must choose between two transitions that one action makes from one state.
    pub(super) fn check_ambiguity(&mut self) {
        let mut seen: HashMap<_, &Transition> = HashMap::new();
        for (id, it) in self.fsm.transitions() {
            let name = if it.action.is_empty() { &it.trigger } else { &it.action };
            // Where there is a guard, the prose beside it decides nothing.
            let test = if it.guard.is_empty() { &it.condition } else { &it.guard };
            let key = (id.state, name, test.trim(), it.after.trim(), it.before.trim());
            let Some(first) = seen.insert(key, it).filter(|_| !name.is_empty()) else { continue };
            let state = &self.fsm.states[id.state].name;
            let message =
                format!("nothing chooses between two transitions by `{name}` from `{state}`");
            let help = "give each a different `guard` or `condition`, or use different actions";
            let element = Element::Transition(id);
            let mut diagnostic = Diagnostic::warning("ambiguous-transition", message, help);
            if first == it {
                diagnostic = diagnostic.repaired_by("Remove the copy", Edit::Delete(vec![element]));
            }
            self.report(element, "/action", diagnostic);
        }
    }

    pub(super) fn check_cycle(&mut self) {
        if !self.fsm.states.is_empty() && toposort(&self.graph, None).is_ok() {
            let help = "the paper's rules need a path that returns to an earlier state";
            let diagnostic = Diagnostic::error("no-cycle", "the graph has no cycle", help);
            self.report(Element::Contract, "/initialState", diagnostic);
        }
    }

    pub(super) fn check_self_loops(&mut self) {
        let loops = self.graph.edge_references().filter(|edge| edge.source() == edge.target());
        for id in loops.map(|edge| *edge.weight()).rev().collect::<Vec<_>>() {
            let message =
                format!("`{}` has a transition to itself", self.fsm.states[id.state].name);
            let help =
                "the paper's rules forbid self-loops: lead it to another state, or remove it";
            let diagnostic = Diagnostic::error("self-loop", message, help);
            self.report(Element::Transition(id), "/target", diagnostic);
        }
    }
}
