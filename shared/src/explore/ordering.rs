//! Decides the ordering properties, by searching the graph together with a small watcher.

use std::collections::HashSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed, Walker};

use super::search::Search;
use super::{Counterexample, Verdict, occurrences};
use crate::fsm::graph::Graph;
use crate::fsm::{Fsm, Machine, Occurrence, Property, TransitionId};

/// A verdict for each of the machine's own properties.
pub fn check_properties(fsm: &Fsm) -> Vec<Verdict> {
    if fsm.properties.is_empty() {
        return Vec::new();
    }
    let explorer = Explorer::new(fsm);
    fsm.properties.iter().map(|property| explorer.check(property)).collect()
}

pub fn check_property(fsm: &Fsm, property: &Property) -> Verdict {
    Explorer::new(fsm).check(property)
}

/// What happens in one step: first an action is taken, then a state is entered.
#[derive(Clone, Copy)]
struct Step<'a> {
    action: Option<&'a str>,
    /// A self-loop enters nothing.
    entered: Option<&'a str>,
}

impl Step<'_> {
    fn has(self, occurrence: &Occurrence) -> bool {
        match occurrence {
            Occurrence::Action(name) => self.action == Some(name),
            Occurrence::Enter(name) => self.entered == Some(name),
        }
    }
}

/// All that a property needs to remember of a run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Watch {
    Idle,
    /// Something is now forbidden, or owed.
    Armed,
    Broken,
}

impl Watch {
    fn at_start(property: &Property) -> Self {
        if matches!(property, Property::OnlyAfter { .. }) { Self::Armed } else { Self::Idle }
    }

    fn after(self, property: &Property, step: Step) -> Self {
        let (breaks, disarms, arms) = match property {
            Property::NeverAfter { a, b } => (Some(a), None, Some(b)),
            Property::OnlyAfter { a, b } => (Some(a), Some(b), None),
            Property::AfterOnlyAfter { a, b, c } => (Some(b), Some(c), Some(a)),
            Property::CanFollow { a, b } | Property::AlwaysFollows { a, b } => {
                (None, Some(b), Some(a))
            }
            Property::CanFinish => return self,
        };
        // This one asks only about the moment just after A.
        let start = if matches!(property, Property::CanFollow { .. }) { Self::Idle } else { self };
        let halves = [Step { entered: None, ..step }, Step { action: None, ..step }];
        halves.into_iter().fold(start, |watch, half| {
            let happens = |occurrence: Option<_>| occurrence.is_some_and(|it| half.has(it));
            match watch {
                Self::Broken => Self::Broken,
                Self::Armed if happens(breaks) => Self::Broken,
                _ if happens(arms) => Self::Armed,
                _ if happens(disarms) => Self::Idle,
                _ => watch,
            }
        })
    }
}

type Runs = Search<(NodeIndex, Watch)>;

struct Explorer<'a> {
    fsm: &'a Fsm,
    graph: Graph,
    /// Each machine, with the states that it reaches.
    machines: Vec<(Machine, Vec<NodeIndex>)>,
    defined: HashSet<Occurrence>,
}

impl<'a> Explorer<'a> {
    fn new(fsm: &'a Fsm) -> Self {
        let graph = fsm.graph();
        let reached = |from| Dfs::new(&graph, NodeIndex::new(from)).iter(&graph).collect();
        let machines = fsm.machines().into_iter().map(|it| (it, reached(it.initial))).collect();
        Self { fsm, graph, machines, defined: occurrences(fsm).into_iter().collect() }
    }

    fn check(&self, property: &Property) -> Verdict {
        let named = property.occurrences();
        if let Some(&undefined) = named.iter().find(|it| !self.defined.contains(**it)) {
            return Verdict::Undefined(undefined.clone());
        }
        if self.machines.is_empty() {
            return Verdict::NoMachine;
        }
        let (possible, impossible): (Vec<_>, Vec<_>) = (named.iter().copied())
            .partition(|it| self.machines.iter().any(|machine| self.can_happen(machine, it)));
        let concerned: Vec<_> = (self.machines.iter())
            .filter(|machine| possible.iter().all(|it| self.can_happen(machine, it)))
            .collect();
        if concerned.is_empty() {
            return Verdict::SpansMachines;
        }
        let failures = concerned.iter().filter_map(|it| self.refute(property, it.0, &it.1));
        if let Some(shortest) = failures.min_by_key(|failure| failure.steps.len()) {
            return Verdict::Fails(shortest);
        }
        let premises = match property {
            Property::NeverAfter { .. } | Property::AfterOnlyAfter { .. } => 2,
            _ => 1,
        };
        let never = named.into_iter().take(premises).find(|it| impossible.contains(it));
        never.map_or(Verdict::Holds, |never| Verdict::Vacuous(never.clone()))
    }

    fn can_happen(&self, (machine, states): &(Machine, Vec<NodeIndex>), it: &Occurrence) -> bool {
        self.first_step(*machine).has(it) || states.iter().any(|&state| self.offers(state, it))
    }

    fn offers(&self, state: NodeIndex, occurrence: &Occurrence) -> bool {
        self.steps_from(state).any(|(_, step, _)| step.has(occurrence))
    }

    fn first_step(&self, machine: Machine) -> Step<'a> {
        Step {
            action: machine.item.map(|item| self.fsm.items[item].action.as_str()),
            entered: Some(&self.fsm.states[machine.initial].name),
        }
    }

    fn step(&self, edge: impl EdgeRef<NodeId = NodeIndex, Weight = TransitionId>) -> Step<'a> {
        let TransitionId { state, index } = *edge.weight();
        let transition = &self.fsm.states[state].transitions[index];
        let entered = (edge.source() != edge.target()).then_some(transition.target.as_str());
        Step { action: Some(&transition.action), entered }
    }

    fn steps_from(
        &self,
        state: NodeIndex,
    ) -> impl Iterator<Item = (TransitionId, Step<'a>, NodeIndex)> {
        self.graph.edges(state).map(|edge| (*edge.weight(), self.step(edge), edge.target()))
    }

    fn is_dead_end(&self, state: NodeIndex) -> bool {
        self.graph.neighbors(state).all(|target| target == state)
    }

    fn is_marked_final(&self, state: NodeIndex) -> bool {
        self.fsm.states[state.index()].is_final
    }

    /// The states from which some path leads to one of `goals`.
    fn leading_to(&self, goals: impl Iterator<Item = NodeIndex>) -> HashSet<NodeIndex> {
        let mut search = Dfs::empty(&self.graph);
        search.stack.extend(goals);
        search.iter(Reversed(&self.graph)).collect()
    }

    fn refute(
        &self,
        property: &Property,
        machine: Machine,
        states: &[NodeIndex],
    ) -> Option<Counterexample> {
        let watch = Watch::at_start(property).after(property, self.first_step(machine));
        let runs =
            Runs::run((NodeIndex::new(machine.initial), watch), usize::MAX, |(state, watch)| {
                let steps = self.steps_from(state);
                steps.map(move |(id, step, target)| (id, (target, watch.after(property, step))))
            });
        let states = states.iter().copied();
        let steps = match property {
            Property::CanFinish => {
                let marks_any = states.clone().any(|state| self.is_marked_final(state));
                let is_final = if marks_any { Self::is_marked_final } else { Self::is_dead_end };
                let hopeful = self.leading_to(states.filter(|&state| is_final(self, state)));
                runs.shortest_path(|(state, _)| !hopeful.contains(&state))
            }
            Property::CanFollow { b, .. } => {
                let hopeful = self.leading_to(states.filter(|&state| self.offers(state, b)));
                runs.shortest_path(|(state, watch)| {
                    watch == Watch::Armed && !hopeful.contains(&state)
                })
            }
            Property::AlwaysFollows { b, .. } => {
                let ending = runs.shortest_path(|(state, watch)| {
                    watch == Watch::Armed
                        && (self.is_dead_end(state) || self.is_marked_final(state))
                });
                let to_beat = ending.as_ref().map_or(usize::MAX, Vec::len);
                if let Some((steps, start)) = self.shortest_lasso(property, b, &runs, to_beat) {
                    return Some(Counterexample { machine, steps, loop_start: Some(start) });
                }
                ending
            }
            _ => runs.shortest_path(|(_, watch)| watch == Watch::Broken),
        };
        Some(Counterexample { machine, steps: steps?, loop_start: None })
    }

    /// The shortest run, below `to_beat` steps, that ends in a loop in which `owed` is never paid.
    fn shortest_lasso(
        &self,
        property: &Property,
        owed: &Occurrence,
        runs: &Runs,
        mut to_beat: usize,
    ) -> Option<(Vec<TransitionId>, usize)> {
        let unpaid = EdgeFiltered::from_fn(&self.graph, |edge| !self.step(edge).has(owed));
        let mut components = vec![None; self.graph.node_count()];
        for (index, members) in kosaraju_scc(&unpaid).iter().enumerate() {
            for member in members.iter().filter(|_| members.len() > 1) {
                components[member.index()] = Some(index);
            }
        }
        let armed = runs.visits.iter().filter(|visit| visit.node.1 == Watch::Armed);
        let armed: HashSet<_> = armed.map(|visit| visit.node.0).collect();
        let mut shortest = None;
        for stem in &runs.visits {
            let (start, watch) = stem.node;
            let component = components[start.index()];
            if component.is_none() || !armed.contains(&start) || stem.depth >= to_beat {
                continue;
            }
            let components = &components;
            // The flag says that the loop has left its state, and so is more than self-loops.
            let budget = to_beat - stem.depth - 1;
            let loops = Search::run((start, watch, false), budget, |(state, watch, moved)| {
                self.steps_from(state)
                    .filter(move |(_, step, to)| {
                        !step.has(owed) && components[to.index()] == component
                    })
                    .map(move |(id, step, to)| {
                        (id, (to, watch.after(property, step), moved || to != state))
                    })
            });
            if let Some(cycle) = loops.shortest_path(|node| node == (start, Watch::Armed, true)) {
                to_beat = stem.depth + cycle.len();
                shortest = Some(([runs.path_to(stem), cycle].concat(), stem.depth));
            }
        }
        shortest
    }
}
