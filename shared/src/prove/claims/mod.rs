//! What is asserted of a deployment and of a call.

mod lemma;
mod lifecycle;

use alloy_primitives::U256;

pub use self::lemma::Lemma;
use self::lifecycle::ABSENT;
pub use self::lifecycle::Lifecycle;
use super::checker::term::{FALSE, TRUE, Term, Terms};
use super::execute::Run;
use super::execute::storage::{Change, Storage};
use crate::fsm::{Element, Fsm};
use crate::verify::{MachineMatch, Matching};

/// The machines whose state was found in the code.
pub struct Rules<'a> {
    pub fsm: &'a Fsm,
    pub matching: &'a Matching,
    pub lifecycles: Vec<Lifecycle<'a>>,
}

/// A transition, a creation, or leave to stay in a state.
pub struct Permit<'a> {
    pub element: Element,
    pub function: &'a str,
    /// Indices in `Fsm::states`. An item that is created comes from none.
    from: Option<usize>,
    to: Option<usize>,
}

/// A call whose writes start at a moment of a storage, and are its last.
pub struct Call<'a> {
    pub function: &'a str,
    pub run: Run<'a>,
    pub start: usize,
}

impl<'a> Rules<'a> {
    /// What the diagram lets the contract's functions do among these states.
    pub fn permits(&self, matched: &MachineMatch) -> Vec<Permit<'a>> {
        let (fsm, matching, indices) = (self.fsm, self.matching, self.fsm.state_indices());
        let is_own =
            |state: &usize| matched.states.binary_search_by_key(state, |it| it.state).is_ok();
        let mut permits = Vec::new();
        let mut add = |element, action: &str, from, to: &str| {
            let to = indices.get(to).copied();
            let permit = |function| Permit { element, function, from, to };
            permits.extend(matching.function(action).map(permit));
        };
        if let Some(index) = matched.machine.item {
            add(
                Element::Item(index),
                &fsm.items[index].action,
                None,
                &fsm.items[index].initial_state,
            );
        }
        for (id, transition) in fsm.transitions().filter(|(id, _)| is_own(&id.state)) {
            add(Element::Transition(id), &transition.action, Some(id.state), &transition.target);
        }
        for (index, function) in fsm.functions.iter().enumerate() {
            for name in &function.only_in {
                if let Some(state) = indices.get(name.as_str()).copied().filter(is_own) {
                    add(Element::Function(index), &function.name, Some(state), name);
                }
            }
        }
        permits
    }

    /// After a deployment, the contract is in its initial state and has no items.
    pub fn start(&self, terms: &mut Terms, storage: &mut Storage) -> Term {
        let mut claims = Vec::new();
        for lifecycle in &self.lifecycles {
            let machine = lifecycle.matched.machine;
            let initial = lifecycle.number_of(machine.initial).filter(|_| machine.item.is_none());
            let allowed = initial.into_iter().chain(lifecycle.is_keyed().then_some(ABSENT));
            let position = lifecycle.position(terms, storage, storage.now());
            claims.push(is_among(terms, position, allowed));
        }
        terms.all(claims)
    }

    /// From any state of each machine, the call makes a move that the diagram has.
    pub fn obeyed(&self, terms: &mut Terms, storage: &mut Storage, call: &Call) -> Term {
        let mut claims = Vec::new();
        for lifecycle in &self.lifecycles {
            let before = lifecycle.position(terms, storage, call.start);
            let (after, is_single) = own_move(lifecycle, terms, storage, call.start);
            let is_allowed = self.allows(lifecycle, terms, storage, call, [before, after]);
            let is_state = is_among(terms, before, lifecycle.positions());
            let holds = terms.and(is_single, is_allowed);
            claims.push(terms.implies(is_state, holds));
        }
        terms.all(claims)
    }

    fn allows(
        &self,
        lifecycle: &Lifecycle,
        terms: &mut Terms,
        storage: &Storage,
        call: &Call,
        ends: [Term; 2],
    ) -> Term {
        let machine = lifecycle.matched.machine;
        let mut permits = self.permits(lifecycle.matched);
        permits.retain(|permit| permit.function == call.function);
        let number = |state: Option<usize>| lifecycle.number_of(state?);
        let mut moves = Vec::new();
        for Permit { from, to, .. } in &permits {
            moves.extend(from.map_or(Some(ABSENT), |_| number(*from)).zip(number(*to)));
        }
        let mut is_idle = terms.equal(ends[0], ends[1]);
        // The diagram has no items but the code does, so an absent one counts as in the first state.
        if let Some(initial) = number(Some(machine.initial))
            && lifecycle.is_keyed()
            && machine.item.is_none()
        {
            let first = moves.iter().filter(|(from, _)| *from == initial);
            let from_absent: Vec<_> = first.map(|(_, to)| (ABSENT, *to)).collect();
            moves.extend(from_absent.into_iter().chain([(ABSENT, initial)]));
            let is_created = is_one_of(terms, ends, &[(ABSENT, initial)]);
            is_idle = terms.or(is_idle, is_created);
        }
        if permits.is_empty() {
            return is_idle;
        }
        let is_listed = is_one_of(terms, ends, &moves);
        let (mut is_about_this, mut is_about_any) = (FALSE, FALSE);
        for (when, keys) in self.subjects(lifecycle, storage, call) {
            let is_same = terms.agree(&keys, &lifecycle.state.keys);
            let is_this = terms.and(when, is_same);
            (is_about_this, is_about_any) =
                (terms.or(is_about_this, is_this), terms.or(is_about_any, when));
        }
        let holds = terms.choose(is_about_this, is_listed, is_idle);
        terms.and(is_about_any, holds)
    }

    /// The keys of the items that a call is about, each after a condition: the key that the machine
    /// names, or else those whose state it reads or writes.
    fn subjects(
        &self,
        lifecycle: &Lifecycle,
        storage: &Storage,
        call: &Call,
    ) -> Vec<(Term, Vec<Term>)> {
        let Lifecycle { state, matched, .. } = lifecycle;
        let key = matched.machine.item.map(|index| &self.fsm.items[index].key);
        let named = key.filter(|_| state.keys.len() == 1).and_then(|key| {
            let is_key = |name: &str| {
                !name.is_empty() && name.trim_matches('_') == key.name.trim_matches('_')
            };
            match call.run.arguments.iter().find(|(parameter, _)| is_key(parameter.name())) {
                Some((_, input)) => *input,
                None => (key.value.trim() == "msg.sender").then_some(call.run.message.sender),
            }
        });
        if named.is_some() || !lifecycle.is_keyed() {
            return vec![(TRUE, Vec::from_iter(named))];
        }
        let writes = storage.writes[call.start..].iter().filter_map(|write| match &write.change {
            Change::Set(place, _) => Some((write.when, place)),
            _ => None,
        });
        let places = call.run.reads.iter().map(|(when, place)| (*when, place)).chain(writes);
        let states = places
            .filter(|(_, it)| it.path.overlaps(&state.path) && it.keys.len() == state.keys.len());
        states.map(|(when, place)| (when, place.keys.clone())).collect()
    }
}

/// Where the call's own writes take the state, apart from what calls made inside it do; and whether
/// that is at most one move, made from the state that the call started in.
fn own_move(
    lifecycle: &Lifecycle,
    terms: &mut Terms,
    storage: &mut Storage,
    start: usize,
) -> (Term, Term) {
    let end = lifecycle.last_move(storage).max(start);
    let before = lifecycle.position(terms, storage, start);
    let (mut last_seen, mut after, mut is_single) = (before, before, TRUE);
    let calls = storage.outside_calls().into_iter().filter(|(_, at)| (start..end).contains(at));
    for (when, moment) in calls.chain([(TRUE, end)]) {
        let now = lifecycle.position(terms, storage, moment);
        let stays = terms.equal(now, last_seen);
        let moves = terms.and_not(when, stays);
        let is_first = terms.agree(&[after, last_seen], &[before, before]);
        let is_fine = terms.implies(moves, is_first);
        is_single = terms.and(is_single, is_fine);
        after = terms.choose(moves, now, after);
        if moment < end {
            let on_return = lifecycle.position(terms, storage, moment + 1);
            last_seen = terms.choose(when, on_return, last_seen);
        }
    }
    (after, is_single)
}

fn is_among(terms: &mut Terms, term: Term, numbers: impl Iterator<Item = U256>) -> Term {
    let pairs: Vec<_> = numbers.map(|number| (number, number)).collect();
    is_one_of(terms, [term, term], &pairs)
}

fn is_one_of(terms: &mut Terms, ends: [Term; 2], pairs: &[(U256, U256)]) -> Term {
    pairs.iter().fold(FALSE, |any, (from, to)| {
        let pair = [terms.number(*from), terms.number(*to)];
        let is_this = terms.agree(&ends, &pair);
        terms.or(any, is_this)
    })
}
