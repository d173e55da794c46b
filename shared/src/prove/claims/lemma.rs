//! Facts about storage that some proofs need. Each is guessed from the code, then proved by
//! induction over calls before it is used.

use alloy_primitives::U256;

use super::lifecycle::{ABSENT, Lifecycle};
use crate::prove::checker::term::{Form, Sort, TRUE, Term, Terms};
use crate::prove::execute::storage::{Change, Place, Storage};
use crate::prove::execute::value::Value;

#[derive(Clone, PartialEq)]
pub struct Lemma {
    /// The index in `Rules::lifecycles`.
    machine: usize,
    variable: Place,
    fact: Fact,
}

#[derive(Clone, Copy, PartialEq)]
enum Fact {
    /// No item has a key that the counter has yet to give.
    Unissued { counts_first: bool },
    /// Each key that the counter has given is an item's.
    Issued { counts_first: bool, skips_zero: bool },
    /// While the variable has the value `held`, no call changes it or leaves this position.
    Lock { held: Term, position: U256 },
}

impl Lemma {
    /// What the writes of one call suggest.
    pub fn guesses(
        machine: usize,
        lifecycle: &Lifecycle,
        terms: &Terms,
        storage: &Storage,
    ) -> Vec<Self> {
        let last_move = lifecycle.last_move(storage);
        let calls = storage.outside_calls();
        let last_call = calls.iter().map(|(_, moment)| *moment).rfind(|moment| *moment < last_move);
        let mut lemmas = Vec::new();
        for (moment, write) in storage.writes.iter().enumerate().filter(|_| last_move > 0) {
            let Change::Set(variable, Value::Word(value)) = &write.change else { continue };
            let mut facts = Vec::new();
            if terms.constant(*value).is_some() && Some(moment) < last_call {
                facts.extend(
                    lifecycle.positions().map(|position| Fact::Lock { held: *value, position }),
                );
            }
            if let Form::Binary(_, "+", step) = terms.form(*value)
                && terms.constant(step).is_some()
                && lifecycle.state.keys.len() == 1
            {
                facts.extend([false, true].map(|counts_first| Fact::Unissued { counts_first }));
                let issued = [(false, false), (false, true), (true, true)];
                let issued = issued
                    .map(|(counts_first, skips_zero)| Fact::Issued { counts_first, skips_zero });
                facts.extend(issued.into_iter().filter(|_| lifecycle.zero_is_live));
            }
            let facts = facts.into_iter().filter(|_| variable.keys.is_empty());
            lemmas.extend(facts.map(|fact| Self { machine, variable: variable.clone(), fact }));
        }
        lemmas
    }

    /// Whether it holds between calls, at this moment.
    pub fn holds(
        &self,
        all: &[Lifecycle],
        terms: &mut Terms,
        storage: &mut Storage,
        moment: usize,
    ) -> Term {
        let (Fact::Unissued { counts_first } | Fact::Issued { counts_first, .. }) = self.fact
        else {
            return TRUE;
        };
        let lifecycle = &all[self.machine];
        let (key, count) =
            (lifecycle.state.keys[0], storage.read(terms, &self.variable, Sort::Number, moment));
        let is_issued =
            if counts_first { terms.at_most(key, count) } else { terms.less(key, count) };
        let (position, absent) = (lifecycle.position(terms, storage, moment), terms.number(ABSENT));
        let is_absent = terms.equal(position, absent);
        let Fact::Issued { skips_zero, .. } = self.fact else {
            return terms.or(is_issued, is_absent);
        };
        let is_hole = terms.and(is_issued, is_absent);
        let is_zero = terms.is(key, 0);
        if skips_zero { terms.implies(is_hole, is_zero) } else { terms.not(is_hole) }
    }

    /// What it says of any calls that take storage from one moment to another.
    fn across(
        &self,
        all: &[Lifecycle],
        terms: &mut Terms,
        storage: &mut Storage,
        moments: [usize; 2],
    ) -> Term {
        let Fact::Lock { held, position } = self.fact else {
            let [before, after] = moments.map(|moment| self.holds(all, terms, storage, moment));
            return terms.implies(before, after);
        };
        let sort = terms.sort(held);
        let [before, after] = moments.map(|moment| {
            [
                storage.read(terms, &self.variable, sort, moment),
                all[self.machine].position(terms, storage, moment),
            ]
        });
        let locked = [held, terms.number(position)];
        let (is_held, is_kept) = (terms.agree(&before, &locked), terms.agree(&after, &locked));
        terms.implies(is_held, is_kept)
    }

    /// What a call may take for granted: that it holds at first, and across each outside call.
    pub fn granted(&self, all: &[Lifecycle], terms: &mut Terms, storage: &mut Storage) -> Term {
        let mut facts = vec![self.holds(all, terms, storage, 0)];
        for (when, moment) in storage.outside_calls() {
            let across = self.across(all, terms, storage, [moment, moment + 1]);
            facts.push(terms.implies(when, across));
        }
        terms.all(facts)
    }

    /// The step of the induction: a call keeps it, also wherever another call could come in.
    pub fn kept(&self, all: &[Lifecycle], terms: &mut Terms, storage: &mut Storage) -> Term {
        let mut goals = vec![self.across(all, terms, storage, [0, storage.now()])];
        for (when, moment) in storage.outside_calls() {
            let holds = self.holds(all, terms, storage, moment);
            goals.push(terms.implies(when, holds));
        }
        let (granted, goal) = (self.granted(all, terms, storage), terms.all(goals));
        terms.implies(granted, goal)
    }
}
