//! Which states each machine has, and what each function does to each machine.

use std::collections::{BTreeMap, HashMap};

use petgraph::Direction;
use petgraph::graph::NodeIndex;

use crate::fsm::{Element, Fsm, Transition};

pub struct Lifecycle {
    pub item: Option<usize>,
    /// `None` if the machine names no state that is defined.
    pub initial: Option<usize>,
    pub states: Vec<usize>,
}

/// A state, or `None` for an item that does not exist yet.
pub type Source = Option<usize>;

/// What a function does to one machine.
#[derive(Default)]
pub struct Step<'a> {
    /// The states that it may be called in, grouped where it does the same in them.
    pub cases: Vec<Case<'a>>,
}

pub struct Case<'a> {
    pub sources: Vec<Source>,
    /// The first that is allowed is taken. There are none where the function is only `onlyIn`.
    pub moves: Vec<Move<'a>>,
}

pub struct Move<'a> {
    /// One transition for each of the case's sources.
    pub elements: Vec<Element>,
    /// `None` for a creation.
    pub transition: Option<&'a Transition>,
    /// `None` if the state stays as it is.
    pub target: Option<usize>,
    pub trigger: &'a str,
}

impl<'a> Step<'a> {
    pub fn sources(&self) -> impl Iterator<Item = Source> {
        self.cases.iter().flat_map(|case| case.sources.iter().copied())
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move<'a>> {
        self.cases.iter().flat_map(|case| &case.moves)
    }

    pub fn creates(&self) -> bool {
        self.sources().any(|source| source.is_none())
    }
}

/// The contract-wide machine, if there is one, then each item's. A state that nothing reaches goes
/// with a machine that it leads to, or else with the first.
pub fn lifecycles(fsm: &Fsm) -> Vec<Lifecycle> {
    let (indices, graph) = (fsm.state_indices(), fsm.graph());
    let start = |name: &str| indices.get(name).copied();
    let is_an_items = fsm.items.iter().any(|item| item.initial_state == fsm.initial_state);
    let has_contract_wide =
        fsm.items.is_empty() || (!is_an_items && start(&fsm.initial_state).is_some());
    let contract = has_contract_wide.then_some((None, &fsm.initial_state));
    let items = fsm.items.iter().enumerate().map(|(at, item)| (Some(at), &item.initial_state));
    let mut lifecycles: Vec<_> = (contract.into_iter().chain(items))
        .map(|(item, name)| Lifecycle { item, initial: start(name), states: Vec::new() })
        .collect();
    let starts = lifecycles.iter().enumerate().filter_map(|(at, it)| Some((it.initial?, at)));
    let mut owners: HashMap<usize, usize> = starts.rev().collect();
    for direction in [Direction::Outgoing, Direction::Incoming] {
        let mut waiting: Vec<_> =
            (0..fsm.states.len()).rev().filter(|it| owners.contains_key(it)).collect();
        while let Some(state) = waiting.pop() {
            let owner = owners[&state];
            for next in graph.neighbors_directed(NodeIndex::new(state), direction) {
                owners.entry(next.index()).or_insert_with(|| {
                    waiting.push(next.index());
                    owner
                });
            }
        }
    }
    for state in 0..fsm.states.len() {
        lifecycles[owners.get(&state).copied().unwrap_or(0)].states.push(state);
    }
    for lifecycle in &mut lifecycles {
        lifecycle.initial.take_if(|state| !lifecycle.states.contains(state));
    }
    lifecycles
}

/// A function's steps, by the index of their lifecycle.
pub type Steps<'a> = BTreeMap<usize, Step<'a>>;

/// For each function: its steps, and the states that it names and its machines do not have.
pub fn steps<'a>(
    fsm: &'a Fsm,
    lifecycles: &[Lifecycle],
) -> Vec<(Steps<'a>, Vec<(Element, &'a str)>)> {
    let indices = fsm.state_indices();
    let members = lifecycles
        .iter()
        .enumerate()
        .flat_map(|(at, it)| it.states.iter().map(move |state| (*state, at)));
    let owners: HashMap<_, _> = members.collect();
    let functions = fsm.functions.iter().enumerate().rev().filter(|(_, it)| !it.name.is_empty());
    let functions: HashMap<_, _> = functions.map(|(at, it)| (it.name.as_str(), at)).collect();
    let mut all: Vec<(Steps, Vec<_>)> = fsm.functions.iter().map(|_| Default::default()).collect();
    let mut add =
        |action: &str, machine: usize, source: Source, target: &'a str, mut new: Move<'a>| {
            let Some((steps, undefined)) = functions.get(action).map(|&at| &mut all[at]) else {
                return;
            };
            match indices.get(target).filter(|state| owners[state] == machine) {
                Some(&state) => new.target = Some(state).filter(|_| Some(state) != source),
                None => undefined.push((new.elements[0], target)),
            }
            let cases = &mut steps.entry(machine).or_default().cases;
            match cases.last_mut().filter(|case| case.sources == [source]) {
                Some(case) => case.moves.push(new),
                None => cases.push(Case { sources: vec![source], moves: vec![new] }),
            }
        };
    for (machine, index) in
        lifecycles.iter().enumerate().filter_map(|(at, it)| Some((at, it.item?)))
    {
        let (item, elements) = (&fsm.items[index], vec![Element::Item(index)]);
        let creation = Move { elements, transition: None, target: None, trigger: &item.trigger };
        add(&item.action, machine, None, &item.initial_state, creation);
    }
    for (id, transition) in fsm.transitions() {
        let (elements, trigger) = (vec![Element::Transition(id)], transition.trigger.as_str());
        let new = Move { elements, transition: Some(transition), target: None, trigger };
        add(&transition.action, owners[&id.state], Some(id.state), &transition.target, new);
    }
    for (index, (function, (steps, undefined))) in fsm.functions.iter().zip(&mut all).enumerate() {
        for name in &function.only_in {
            let Some(&state) = indices.get(name.as_str()) else {
                undefined.push((Element::Function(index), name));
                continue;
            };
            let step = steps.entry(owners[&state]).or_default();
            if step.moves().next().is_none() && step.sources().all(|it| it != Some(state)) {
                step.cases.push(Case { sources: vec![Some(state)], moves: Vec::new() });
            }
        }
        steps.values_mut().for_each(merge_alike);
    }
    all
}

fn merge_alike(step: &mut Step) {
    let mut places = HashMap::new();
    for case in std::mem::take(&mut step.cases) {
        let deeds = case.moves.iter().map(|it| {
            let checks = it.transition.map(|it| [&it.guard, &it.after, &it.before, &it.message]);
            (it.target, it.trigger, checks)
        });
        let place = *places.entry(deeds.collect::<Vec<_>>()).or_insert(step.cases.len());
        let Some(alike) = step.cases.get_mut(place) else {
            step.cases.push(case);
            continue;
        };
        alike.sources.extend(case.sources);
        alike.moves.iter_mut().zip(case.moves).for_each(|(a, b)| a.elements.extend(b.elements));
    }
}
