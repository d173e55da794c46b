//! Runs sequences of actions, on all of a document's machines side by side.

use std::collections::{BTreeSet, HashMap, HashSet};

use petgraph::graph::NodeIndex;
use petgraph::visit::{Dfs, EdgeRef, Walker};
use serde::Serialize;

use crate::fsm::graph::Graph;
use crate::fsm::{Fsm, Machine, Trace};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", tag = "result")]
pub enum TraceRun {
    Accepted,
    /// The action at this index is impossible in each of the `states` that the run may be in.
    /// There are none if the action belongs to an item that does not exist yet.
    Stuck {
        at: usize,
        states: Vec<usize>,
    },
    /// Not run: the action at this index is neither a function nor any transition's.
    Undefined {
        at: usize,
    },
    /// Not run: no machine has an initial state.
    NoMachine,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TraceResult {
    /// Whether it was accepted or rejected as it must be. A trace that was not run never passes.
    pub passes: bool,
    pub run: TraceRun,
}

impl TraceResult {
    /// What happened, with names between backticks.
    pub fn sentence(&self, fsm: &Fsm, trace: &Trace) -> String {
        let action = |at: &usize| trace.actions.get(*at).map_or("", String::as_str);
        match &self.run {
            TraceRun::Accepted if self.passes => "Accepted.".into(),
            TraceRun::Accepted => "Accepted, but it must be rejected.".into(),
            TraceRun::Stuck { at, states } => {
                let states = states.iter().filter_map(|&index| fsm.states.get(index));
                let names: Vec<_> = states.map(|state| format!("`{}`", state.name)).collect();
                let place = match names.as_slice() {
                    [] => "before its item is created".into(),
                    names => format!("in {}", names.join(" or ")),
                };
                let but = if self.passes { "" } else { ", but it must be accepted" };
                format!(
                    "Rejected at step {}{but}: `{}` is not possible {place}.",
                    at + 1,
                    action(at)
                )
            }
            TraceRun::Undefined { at } => format!("Not run: there is no action `{}`.", action(at)),
            TraceRun::NoMachine => "Not run: there is no initial state.".into(),
        }
    }
}

/// Everything that a trace can name: the lifecycle's actions, and then the other functions.
pub fn trace_actions(fsm: &Fsm) -> Vec<&str> {
    let functions = fsm.functions.iter().map(|function| function.name.as_str());
    let mut seen = HashSet::from([""]);
    fsm.actions().chain(functions).filter(|name| seen.insert(name)).collect()
}

/// A result for each of the machine's own traces.
pub fn run_traces(fsm: &Fsm) -> Vec<TraceResult> {
    if fsm.traces.is_empty() {
        return Vec::new();
    }
    let runner = Runner::new(fsm);
    fsm.traces.iter().map(|trace| runner.judge(trace)).collect()
}

pub fn run_trace(fsm: &Fsm, trace: &Trace) -> TraceResult {
    Runner::new(fsm).judge(trace)
}

/// The states that a machine may be in. An item that does not exist yet is in none.
type Possible = BTreeSet<usize>;

struct Lifecycle<'a> {
    machine: Machine,
    states: HashSet<&'a str>,
    actions: HashSet<&'a str>,
}

struct Runner<'a> {
    fsm: &'a Fsm,
    graph: Graph,
    lifecycles: Vec<Lifecycle<'a>>,
    in_lifecycle: HashSet<&'a str>,
    only_in: HashMap<&'a str, &'a [String]>,
}

impl<'a> Runner<'a> {
    fn new(fsm: &'a Fsm) -> Self {
        let graph = fsm.graph();
        let lifecycle = |machine: Machine| {
            let reached = Dfs::new(&graph, NodeIndex::new(machine.initial)).iter(&graph);
            let states: Vec<_> = reached.map(|node| &fsm.states[node.index()]).collect();
            let actions = states.iter().flat_map(|state| &state.transitions).map(|it| &*it.action);
            let creation = machine.item.map(|item| fsm.items[item].action.as_str());
            let actions = actions.chain(creation).collect();
            Lifecycle { machine, states: states.iter().map(|it| &*it.name).collect(), actions }
        };
        let lifecycles = fsm.machines().into_iter().map(lifecycle).collect();
        let only_in = fsm.functions.iter().map(|it| (&*it.name, &*it.only_in)).collect();
        Self { fsm, graph, lifecycles, in_lifecycle: fsm.actions().collect(), only_in }
    }

    fn judge(&self, trace: &Trace) -> TraceResult {
        let run = self.run(&trace.actions);
        let passes = match run {
            TraceRun::Accepted => trace.accept,
            TraceRun::Stuck { .. } => !trace.accept,
            TraceRun::Undefined { .. } | TraceRun::NoMachine => false,
        };
        TraceResult { passes, run }
    }

    fn run(&self, actions: &[String]) -> TraceRun {
        let is_known =
            |name: &str| self.in_lifecycle.contains(name) || self.only_in.contains_key(name);
        if let Some(at) = actions.iter().position(|name| !is_known(name)) {
            return TraceRun::Undefined { at };
        }
        if self.lifecycles.is_empty() {
            return TraceRun::NoMachine;
        }
        let at_start = |Lifecycle { machine, .. }: &Lifecycle| {
            Possible::from_iter(machine.item.is_none().then_some(machine.initial))
        };
        let mut possible: Vec<_> = self.lifecycles.iter().map(at_start).collect();
        for (at, action) in actions.iter().map(String::as_str).enumerate() {
            let is_reachable = self.lifecycles.iter().any(|it| it.actions.contains(action));
            if self.in_lifecycle.contains(action) && !is_reachable {
                return TraceRun::Stuck { at, states: possible.into_iter().flatten().collect() };
            }
            for (lifecycle, now) in self.lifecycles.iter().zip(&mut possible) {
                match self.advance(lifecycle, now, action) {
                    Some(next) if next.is_empty() => {
                        return TraceRun::Stuck { at, states: now.iter().copied().collect() };
                    }
                    Some(next) => *now = next,
                    None => {}
                }
            }
        }
        TraceRun::Accepted
    }

    /// Where one machine may be after an action, or `None` if the action does not concern it.
    fn advance(&self, lifecycle: &Lifecycle, now: &Possible, action: &str) -> Option<Possible> {
        let (fsm, machine) = (self.fsm, lifecycle.machine);
        if !lifecycle.actions.contains(action) {
            let only_in: HashSet<_> =
                self.only_in.get(action)?.iter().map(String::as_str).collect();
            let allowed = now.iter().copied().filter(|&at| only_in.contains(&*fsm.states[at].name));
            return (!only_in.is_disjoint(&lifecycle.states)).then(|| allowed.collect());
        }
        if now.is_empty() {
            let creates = machine.item.is_some_and(|item| fsm.items[item].action == action);
            return Some(Possible::from_iter(creates.then_some(machine.initial)));
        }
        let edges = now.iter().flat_map(|&state| self.graph.edges(NodeIndex::new(state)));
        let taken =
            edges.filter(|it| fsm.transition(*it.weight()).is_some_and(|it| it.action == action));
        Some(taken.map(|edge| edge.target().index()).collect())
    }
}
