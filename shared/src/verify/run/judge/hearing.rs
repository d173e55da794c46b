//! Judges one call: which items it was about, and whether each moved as the diagram says.

use super::super::store::{Key, Seen, Store, key_part};
use super::lifecycle::{Belief, Course, Lifecycle, Spot};
use super::{Evidence, Finding, Judge, Judgement, Moment};
use crate::evm::{Changes, Mutability, U256};
use crate::verify::ViolationKind;
use crate::verify::matching::plain;

pub struct Hearing<'a> {
    pub judge: &'a Judge,
    pub call: &'a Evidence<'a>,
    pub function: usize,
    pub judgement: Judgement,
    /// The call did nothing, and the diagram would not have allowed more.
    pub is_refused: bool,
}

/// One machine or item, over the call.
struct Party {
    machine: usize,
    key: Key,
    belief: Belief,
    seen: [Seen; 2],
}

impl<'a> Hearing<'a> {
    pub fn hold(mut self) -> Judgement {
        let machines = 0..self.judge.lifecycles.len();
        let inner = self.call.input.reenter.as_ref().and_then(|inner| inner.callee.own());
        if let Some((inner, changes)) = inner.zip(self.call.trace.reentry.as_ref()) {
            let parties: Vec<_> = machines.flat_map(|machine| self.touched(machine)).collect();
            parties.iter().for_each(|party| self.hear_reentry(party, inner, changes));
            return self.judgement;
        }
        let parties: Vec<_> = machines.flat_map(|machine| self.parties(machine)).collect();
        let items: Vec<_> = parties.iter().map(|it| (it.machine, it.key.clone())).collect();
        let mut took = Vec::new();
        for party in &parties {
            let lifecycle = &self.judge.lifecycles[party.machine];
            match lifecycle.follow(&party.belief, self.function, party.seen) {
                Ok(course) => {
                    took.extend(course.edges.iter().map(|edge| edge.element));
                    self.accept(party, course, &items);
                }
                Err(kind) => self.refuse(party, kind),
            }
        }
        if !self.judge.callers[self.function].is_empty() {
            self.check_callers(&self.scope(self.call.before, &items), took);
        }
        if self.is_refused || !self.judgement.findings.is_empty() {
            self.judgement.taken.clear();
        }
        self.judgement
    }

    fn party(&self, machine: usize, key: Key) -> Party {
        let lifecycle = &self.judge.lifecycles[machine];
        let chains = [self.call.before, self.call.after];
        let seen = chains.map(|chain| lifecycle.see(&key, &|slot| chain.slot(slot)));
        let remembered = self.judgement.beliefs.places.get(&(machine, key.clone()));
        Party { machine, belief: lifecycle.recall(remembered, &key, seen[0]), key, seen }
    }

    fn touched(&self, machine: usize) -> Vec<Party> {
        let lifecycle = &self.judge.lifecycles[machine];
        let keys = match &lifecycle.store {
            Some(store) => store.touched(self.call.trace),
            None => Vec::from_iter((!lifecycle.is_keyed()).then(Key::new)),
        };
        keys.into_iter().map(|key| self.party(machine, key)).collect()
    }

    /// Every item that changed; or else the one that the call is best read as being about.
    fn parties(&self, machine: usize) -> Vec<Party> {
        let (lifecycle, mut touched) = (&self.judge.lifecycles[machine], self.touched(machine));
        if !lifecycle.is_keyed() {
            return touched;
        }
        if touched.iter().any(|party| party.seen[0] != party.seen[1]) {
            touched.retain(|party| party.seen[0] != party.seen[1]);
            return touched;
        }
        if !lifecycle.concerns(self.function) {
            return Vec::new();
        }
        let named = self.typed_key(machine).or_else(|| self.likely_key(lifecycle));
        let has_one_key = lifecycle.store.as_ref().is_none_or(|it| it.key_type().is_some());
        if let Some(key) = named.filter(|_| has_one_key) {
            // Code may store an item under another number than it is called by.
            if touched.is_empty() || touched.iter().any(|party| party.key == key) {
                return vec![self.presume_created(self.party(machine, key))];
            }
        }
        let allows = |it: &Party| lifecycle.follow(&it.belief, self.function, it.seen).is_ok();
        let best = touched.iter().position(allows).unwrap_or_default();
        touched.into_iter().nth(best).into_iter().collect()
    }

    /// With no state variable, an item may have been created under a key that no call named.
    fn presume_created(&self, mut party: Party) -> Party {
        let lifecycle = &self.judge.lifecycles[party.machine];
        let creates = lifecycle.edges_of(self.function).any(|edge| edge.from == Spot::Absent);
        if lifecycle.store.is_none() && party.belief == [Spot::Absent] && !creates {
            party.belief = lifecycle.settle([lifecycle.initial()], Seen::Nothing);
        }
        party
    }

    /// The argument that is named as an id is.
    fn likely_key(&self, lifecycle: &Lifecycle) -> Option<Key> {
        let kind = lifecycle.store.as_ref().and_then(Store::key_type)?;
        let parameters = &self.judge.program.functions[self.function].signature.inputs;
        let is_id = |name: &str| ["id", "index"].contains(&&*plain(name)) || name.ends_with("Id");
        let arguments = parameters.iter().zip(&self.call.input.arguments);
        let mut ids = arguments.filter(|(it, value)| is_id(&it.name) && kind.matches(value));
        ids.next().filter(|_| ids.next().is_none()).map(|(_, value)| vec![key_part(value)])
    }

    fn accept(&mut self, party: &Party, course: Course<'a>, items: &[(usize, Key)]) {
        let (lifecycle, mut belief) = (&self.judge.lifecycles[party.machine], course.belief);
        let moves_unseen = |edge: &&super::Edge| edge.from != edge.to && !self.call.has_effect;
        let edges: Vec<_> = course.edges.iter().copied().filter(|it| !moves_unseen(it)).collect();
        if edges.is_empty() && !course.edges.is_empty() {
            return;
        }
        if !edges.is_empty() {
            let own = [(party.machine, party.key.clone())];
            let others = items.iter().filter(|(machine, _)| *machine != party.machine);
            let items: Vec<_> = own.iter().chain(others).cloned().collect();
            let scopes = [self.call.before, self.call.after].map(|chain| self.scope(chain, &items));
            let edges = self.narrow(lifecycle, edges, &scopes);
            if let [first, ..] = edges[..] {
                belief = lifecycle.settle(edges.iter().map(|edge| edge.to), party.seen[1]);
                if edges.iter().all(|edge| (edge.from, edge.to) == (first.from, first.to)) {
                    self.judgement.taken.extend(edges.iter().map(|edge| edge.element));
                }
            }
        }
        self.remember(party, belief);
    }

    fn remember(&mut self, party: &Party, belief: Belief) {
        let beliefs = &mut self.judgement.beliefs;
        beliefs.places.insert((party.machine, party.key.clone()), belief);
        if !party.key.is_empty() {
            beliefs.focus.insert(party.machine, party.key.clone());
        }
    }

    fn refuse(&mut self, party: &Party, kind: ViolationKind) {
        let (judge, lifecycle) = (self.judge, &self.judge.lifecycles[party.machine]);
        let [before, after] = party.seen;
        let role = &lifecycle.roles[self.function];
        let names = |spots: &mut dyn Iterator<Item = Spot>| {
            let spots: std::collections::BTreeSet<_> = spots.collect();
            spots.into_iter().map(|it| judge.name(it)).collect::<Vec<_>>().join(" or ")
        };
        let from = match before {
            Seen::Value(_) if party.belief.is_empty() => judge.name_seen(lifecycle, before),
            _ => names(&mut party.belief.iter().copied()),
        };
        let to = judge.name_seen(lifecycle, after);
        let edges = || lifecycle.edges_of(self.function);
        let leaving = || edges().filter(|edge| party.belief.contains(&edge.from));
        let wanted = names(&mut leaving().map(|edge| edge.to));
        let what = match kind {
            ViolationKind::WrongState => {
                let allowed = names(&mut edges().map(|it| it.from).chain(role.only_in.clone()));
                let moves =
                    if before == after { String::new() } else { format!(" and goes to {to}") };
                format!("succeeds in {from}{moves}, but the diagram allows it only in {allowed}")
            }
            ViolationKind::MissingMove => format!("succeeds in {from} without going to {wanted}"),
            ViolationKind::WrongTarget => format!("goes from {from} to {to}, not to {wanted}"),
            _ => format!("goes from {from} to {to}, but the diagram gives it no such transition"),
        };
        let from = party.belief.first().copied();
        let to = if before == after { from } else { lifecycle.spot_of(after) };
        let mut breaks: Vec<_> = match kind {
            ViolationKind::WrongState => edges().filter(|it| Some(it.to) == to).collect(),
            _ => leaving().collect(),
        };
        if breaks.is_empty() {
            breaks = edges().collect();
        }
        let breaks = breaks.iter().map(|edge| edge.element).collect();
        let finding = Finding { moment: Moment { from, to }, breaks, ..self.finding(kind, &what) };
        if kind == ViolationKind::MissingMove && role.cannot_move {
            self.judgement.findings.push(finding);
        } else {
            self.report(finding);
        }
        if self.call.has_effect {
            self.remember(party, lifecycle.spot_of(after).into_iter().collect());
        }
    }

    /// The two calls must be two allowed steps, in one order or the other.
    fn hear_reentry(&mut self, party: &Party, inner: usize, changes: &[Changes; 2]) {
        let lifecycle = &self.judge.lifecycles[party.machine];
        let [entry, exit] = changes.each_ref().map(|changes| {
            let changed = |slot| changes.iter().find(|it| it.0 == slot).map(|it| it.1);
            let load = |slot: U256| changed(slot).unwrap_or_else(|| self.call.before.slot(slot));
            lifecycle.see(&party.key, &load)
        });
        let is_named = self.typed_key(party.machine).as_ref() == Some(&party.key);
        let outer_is_about_it = is_named.then_some(self.function);
        let follow = |belief: Belief, (function, seen): (usize, [Seen; 2])| {
            let is_bystander =
                lifecycle.is_keyed() && seen[0] == seen[1] && Some(function) != outer_is_about_it;
            let course = lifecycle.follow(&belief, function, seen).ok();
            course.map(|course| course.belief).or(is_bystander.then_some(belief))
        };
        let ([first, last], outer, nested) = (party.seen, self.function, (inner, [entry, exit]));
        let is_idle = entry == exit && (lifecycle.is_keyed() || !lifecycle.concerns(inner));
        let orders = [
            (is_idle, vec![(outer, [first, last])]),
            (exit == last, vec![(outer, [first, entry]), nested]),
            (first == entry, vec![nested, (outer, [exit, last])]),
        ];
        let mut possible = orders.into_iter().filter(|(is_possible, _)| *is_possible);
        match possible
            .find_map(|(_, steps)| steps.into_iter().try_fold(party.belief.clone(), follow))
        {
            Some(belief) => self.remember(party, belief),
            None => {
                let name = &self.judge.program.functions[inner].signature.name;
                let what = format!(
                    "can be re-entered through `{name}`, and both succeed although the diagram \
                     allows neither order of the two"
                );
                let edges = lifecycle.edges_of(outer).filter(|it| party.belief.contains(&it.from));
                let breaks = edges.map(|edge| edge.element).collect();
                self.report(Finding { breaks, ..self.finding(ViolationKind::Reentry, &what) });
            }
        }
    }

    pub(super) fn finding(&self, kind: ViolationKind, what: &str) -> Finding {
        let name = &self.judge.program.functions[self.function].signature.name;
        let (moment, message) = (Moment::default(), format!("`{name}` {what}."));
        Finding { kind, function: Some(self.function), moment, breaks: Vec::new(), message }
    }

    /// A call that does nothing is as good as refused, unless it is a view with rules of its own.
    pub(super) fn report(&mut self, finding: Finding) {
        let signature = &self.judge.program.functions[self.function].signature;
        let has_states = |it: &Lifecycle| !it.roles[self.function].only_in.is_empty();
        let is_stated = match finding.kind {
            ViolationKind::WrongState => self.judge.lifecycles.iter().any(has_states),
            kind => kind == ViolationKind::Caller,
        };
        if self.call.has_effect || (is_stated && signature.mutability == Mutability::Reads) {
            self.judgement.findings.push(finding);
        } else {
            self.is_refused = true;
        }
    }
}
