//! The machines in a document, and the graph that they run on.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use serde::{Deserialize, Serialize};

use super::{Fsm, TransitionId};

/// A node has its state's index. Transitions to undefined states are left out.
pub type Graph = DiGraph<(), TransitionId>;

/// One lifecycle: the contract's, or that of each item of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Machine {
    /// The index in `Fsm::items`, or `None` for the contract-wide machine.
    pub item: Option<usize>,
    /// The index of its initial state.
    pub initial: usize,
}

impl Machine {
    pub fn name(self, fsm: &Fsm) -> &str {
        self.item.and_then(|index| fsm.items.get(index)).map_or(&fsm.contract_name, |it| &it.name)
    }
}

impl Fsm {
    /// The contract-wide machine, then each item's. One with no defined initial state is left out.
    pub fn machines(&self) -> Vec<Machine> {
        let indices = self.state_indices();
        let is_contract_wide = self.items.iter().all(|it| it.initial_state != self.initial_state);
        let contract = is_contract_wide.then_some((None, &self.initial_state));
        let items = self.items.iter().enumerate().map(|(at, it)| (Some(at), &it.initial_state));
        let machine = |(item, name): (_, &String)| {
            Some(Machine { item, initial: *indices.get(name.as_str())? })
        };
        contract.into_iter().chain(items).filter_map(machine).collect()
    }

    /// The indices of the states that a machine can reach, in ascending order.
    pub fn states_of(&self, machine: Machine) -> Vec<usize> {
        if machine.initial >= self.states.len() {
            return Vec::new();
        }
        let graph = self.graph();
        let reached = Dfs::new(&graph, NodeIndex::new(machine.initial)).iter(&graph);
        let mut states: Vec<_> = reached.map(NodeIndex::index).collect();
        states.sort_unstable();
        states
    }

    /// The action of each item's creation and of each transition, with repeats.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &str> {
        let creations = self.items.iter().map(|item| item.action.as_str());
        let actions = creations.chain(self.transitions().map(|(_, it)| it.action.as_str()));
        actions.filter(|action| !action.is_empty())
    }

    pub(crate) fn graph(&self) -> Graph {
        let indices = self.state_indices();
        let mut graph = Graph::default();
        for _ in &self.states {
            graph.add_node(());
        }
        // petgraph lists a node's newest edge first, and searches should go in written order.
        let transitions: Vec<_> = self.transitions().collect();
        for (id, transition) in transitions.into_iter().rev() {
            if let Some(&target) = indices.get(transition.target.as_str()) {
                graph.add_edge(NodeIndex::new(id.state), NodeIndex::new(target), id);
            }
        }
        graph
    }
}
