//! One machine, and the moves that it allows.

use std::collections::BTreeMap;

use super::super::store::{Key, Seen, Store};
use super::conditions::Claim;
use crate::evm::{Bytes, Program, U256};
use crate::fsm::{Element, Fsm, Transition};
use crate::verify::{MachineMatch, Matching, ViolationKind};

/// A place on the diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    /// An item that has not been created.
    Absent,
    State(usize),
}

/// Where a machine may be, in order. With a value for each state there is one place.
pub type Belief = Vec<Spot>;

pub struct Edge {
    pub element: Element,
    pub from: Spot,
    pub to: Spot,
    /// The contract's event, and the index of the machine's.
    pub event: Option<(String, Option<usize>)>,
    pub guard: Option<Claim>,
    pub after: Option<Claim>,
    pub before: Option<Claim>,
}

/// What one of the contract's functions is to the machine.
#[derive(Default)]
pub struct Role {
    /// Indices in `Lifecycle::edges`.
    pub edges: Vec<usize>,
    pub only_in: Vec<Spot>,
    /// Its code has no write to the state variable.
    pub cannot_move: bool,
}

pub struct Lifecycle {
    pub matched: MachineMatch,
    pub store: Option<Store>,
    pub edges: Vec<Edge>,
    /// For each function of the program.
    pub roles: Vec<Role>,
    pub finals: Vec<Spot>,
    /// Transitions whose action is no function of the contract. Any call may take them.
    silent: BTreeMap<Spot, Vec<Spot>>,
    values: BTreeMap<Spot, u64>,
}

/// How a call may have gone: along one of these edges, or with none by staying.
pub struct Course<'a> {
    pub edges: Vec<&'a Edge>,
    pub belief: Belief,
}

impl Lifecycle {
    pub fn new(fsm: &Fsm, matched: &MachineMatch, matching: &Matching, program: &Program) -> Self {
        let indices = fsm.state_indices();
        let spot = |name: &str| indices.get(name).map(|index| Spot::State(*index));
        let own: Vec<_> = matched.states.iter().map(|it| Spot::State(it.state)).collect();
        let creation = matched.machine.item.map(|index| {
            let item = &fsm.items[index];
            let (action, trigger) = (item.action.clone(), item.trigger.clone());
            let target = item.initial_state.clone();
            (Element::Item(index), Transition { action, trigger, target, ..Transition::default() })
        });
        let creation = creation.iter().map(|(element, it)| (*element, Spot::Absent, it));
        let moves =
            fsm.transitions().map(|(id, it)| (Element::Transition(id), Spot::State(id.state), it));
        let moves = moves.filter(|(_, from, _)| own.binary_search(from).is_ok());

        let mut roles: Vec<_> = program.functions.iter().map(|_| Role::default()).collect();
        let (mut edges, mut silent) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (element, from, transition) in creation.chain(moves) {
            let Some(to) = spot(&transition.target) else { continue };
            let mut functions = overloads(&transition.action, matching, program).peekable();
            if functions.peek().is_none() {
                silent.entry(from).or_default().push(to);
                continue;
            }
            functions.for_each(|function| roles[function].edges.push(edges.len()));
            let declared = fsm.events.iter().position(|it| it.name == transition.trigger);
            let event = matching.event(&transition.trigger).map(|name| (name.into(), declared));
            let [guard, after, before] = [&transition.guard, &transition.after, &transition.before]
                .map(|text| Claim::new(text, element));
            edges.push(Edge { element, from, to, event, guard, after, before });
        }
        for function in &fsm.functions {
            let spots = function.only_in.iter().filter_map(|name| spot(name));
            let spots: Vec<_> = spots.filter(|it| own.binary_search(it).is_ok()).collect();
            for index in overloads(&function.name, matching, program) {
                roles[index].only_in.extend(&spots);
            }
        }
        let is_final = |spot: &Spot| matches!(spot, Spot::State(at) if fsm.states[*at].is_final || fsm.states[*at].transitions.is_empty());
        let valued = |it: &crate::verify::StateMatch| {
            Some((Spot::State(it.state), it.value.as_ref()?.number))
        };
        Self {
            matched: matched.clone(),
            store: matched.variable.clone().map(Store::new),
            edges,
            roles,
            finals: own.iter().copied().filter(|it| is_final(it) && own.len() > 1).collect(),
            silent,
            values: matched.states.iter().filter_map(valued).collect(),
        }
    }

    pub fn is_keyed(&self) -> bool {
        self.matched.machine.item.is_some()
            || self.store.as_ref().is_some_and(|store| store.variable.is_keyed())
    }

    /// The code keeps one for each item, though the diagram has no place for an absent one.
    fn has_implied_items(&self) -> bool {
        self.is_keyed() && self.matched.machine.item.is_none()
    }

    pub fn initial(&self) -> Spot {
        Spot::State(self.matched.machine.initial)
    }

    pub fn concerns(&self, function: usize) -> bool {
        !self.roles[function].edges.is_empty() || !self.roles[function].only_in.is_empty()
    }

    pub fn edges_of(&self, function: usize) -> impl Iterator<Item = &Edge> {
        self.roles[function].edges.iter().map(|index| &self.edges[*index])
    }

    pub fn see(&self, key: &[Bytes], load: &dyn Fn(U256) -> U256) -> Seen {
        self.store.as_ref().map_or(Seen::Nothing, |store| store.read(key, load))
    }

    /// The state that a value stands for.
    pub fn spot_of(&self, seen: Seen) -> Option<Spot> {
        match seen {
            Seen::Nothing => None,
            Seen::Absent => Some(Spot::Absent),
            Seen::Value(number) => self.matched.state_of(number).map(Spot::State),
        }
    }

    fn fits(&self, spot: Spot, seen: Seen) -> bool {
        match (spot, self.values.get(&spot), seen) {
            (.., Seen::Nothing) => true,
            (Spot::Absent, ..) => seen == Seen::Absent,
            (_, None, _) => true,
            (_, Some(value), Seen::Value(number)) => *value == number,
            (_, Some(value), Seen::Absent) => {
                (self.has_implied_items() && spot == self.initial())
                    || (*value == 0 && self.store.as_ref().is_some_and(Store::hides_zero))
            }
        }
    }

    /// The places that can be reached from these without a call, and that agree with storage.
    pub fn settle(&self, spots: impl IntoIterator<Item = Spot>, seen: Seen) -> Belief {
        let mut belief = self.with_silent_moves(spots);
        belief.retain(|spot| self.fits(*spot, seen));
        belief
    }

    fn with_silent_moves(&self, spots: impl IntoIterator<Item = Spot>) -> Belief {
        let (mut pending, mut reached) = (Vec::from_iter(spots), Belief::new());
        while let Some(spot) = pending.pop() {
            if let Err(at) = reached.binary_search(&spot) {
                reached.insert(at, spot);
                pending.extend(self.silent.get(&spot).into_iter().flatten());
            }
        }
        reached
    }

    /// Where it is before a call: as remembered, or else as storage says.
    pub fn recall(&self, remembered: Option<&Belief>, key: &Key, seen: Seen) -> Belief {
        let is_item = self.matched.machine.item.is_some() && !key.is_empty();
        let first = [if is_item { Spot::Absent } else { self.initial() }];
        let belief = match (remembered, seen) {
            (Some(belief), _) => self.settle(belief.iter().copied(), seen),
            (None, Seen::Value(_)) if !key.is_empty() => Belief::new(),
            (None, _) => self.settle(first, seen),
        };
        if belief.is_empty() { self.spot_of(seen).into_iter().collect() } else { belief }
    }

    /// Follows a successful call on the graph alone.
    pub fn follow(
        &self,
        belief: &[Spot],
        function: usize,
        [before, after]: [Seen; 2],
    ) -> Result<Course<'_>, ViolationKind> {
        let (role, mut spots) = (&self.roles[function], self.with_silent_moves(belief.to_vec()));
        let leaving: Vec<_> =
            self.edges_of(function).filter(|it| spots.contains(&it.from)).collect();
        let arriving = |edge: &&Edge| !self.settle([edge.to], after).is_empty();
        let edges: Vec<_> = leaving.iter().copied().filter(arriving).collect();
        if !edges.is_empty() {
            return Ok(Course { belief: self.settle(edges.iter().map(|it| it.to), after), edges });
        }
        let is_created = before == Seen::Absent && self.spot_of(after) == Some(self.initial());
        if self.has_implied_items() && is_created {
            return Ok(Course { edges, belief: self.settle([self.initial()], after) });
        }
        if self.concerns(function) {
            spots.retain(|spot| role.only_in.contains(spot));
        }
        let is_allowed = !spots.is_empty();
        // A state with no value fits anything, which must not excuse a change.
        let is_known = |spot: &Spot| *spot == Spot::Absent || self.values.contains_key(spot);
        spots.retain(|spot| self.fits(*spot, after) && (before == after || is_known(spot)));
        match (spots.is_empty(), leaving.is_empty()) {
            (false, _) => Ok(Course { edges, belief: spots }),
            (true, true) if is_allowed => Err(ViolationKind::HiddenMove),
            (true, true) => Err(ViolationKind::WrongState),
            (true, false) if before == after => Err(ViolationKind::MissingMove),
            (true, false) => Err(ViolationKind::WrongTarget),
        }
    }
}

/// The indices of the program's functions for an action.
pub fn overloads<'a>(
    action: &str,
    matching: &'a Matching,
    program: &'a Program,
) -> impl Iterator<Item = usize> + use<'a> {
    let name = matching.function(action);
    (0..program.functions.len())
        .filter(move |at| Some(&*program.functions[*at].signature.name) == name)
}
