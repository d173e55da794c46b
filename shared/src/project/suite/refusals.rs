//! Tests of calls that revert, found by changing one thing about a call that worked.

use std::collections::HashSet;

use super::stage::Stage;
use super::witnesses::Witness;
use super::{Expectation, Group, Position, Reason, Test};
use crate::evm::{ACCOUNT_NAMES, ACCOUNTS, Chain};
use crate::fsm::Element;
use crate::verify::{Input, Key};

/// A machine has as many pairs of a state and an action as it likes; more add little.
pub const MAX_STATE_REFUSALS: usize = 60;
const TEN_YEARS: u64 = 3_650 * 86_400;

/// A way into a state.
struct Arrival<'a> {
    inputs: &'a [Input],
    chain: Chain,
    reader: usize,
    key: Key,
    state: usize,
}

impl Stage<'_> {
    pub fn refusals(&self, witnesses: &[Witness]) -> Vec<Test> {
        let mut tests = self.in_wrong_states(witnesses);
        let mut titles = HashSet::new();
        let varied = witnesses.iter().flat_map(|it| [self.by_stranger(it), self.at_wrong_time(it)]);
        tests.extend(varied.flatten().filter(|test| titles.insert(test.title.clone())));
        tests
    }

    fn refusal(&self, title: String, inputs: Vec<Input>, before: Option<Position>) -> Option<Test> {
        let reason = self.reason(&self.play(&inputs)?)?;
        self.is_steady(&inputs, |scene| self.reason(scene).as_ref() == Some(&reason)).then(|| {
            self.test(Group::Refusals, title, inputs, Expectation::Reverts { before, reason })
        })
    }

    /// The witness with its last call changed.
    fn varied(witness: &Witness, change: impl FnOnce(&mut Input)) -> Vec<Input> {
        let mut inputs = witness.test.inputs.clone();
        inputs.last_mut().map(change);
        inputs
    }

    fn by_stranger(&self, witness: &Witness) -> Option<Test> {
        let action = &witness.transition.action;
        let own = witness.test.inputs.last()?.from;
        let others =
            ACCOUNT_NAMES.iter().zip(ACCOUNTS).rev().filter(|(_, account)| *account != own);
        others.into_iter().find_map(|(_, account)| {
            let inputs = Self::varied(witness, |last| last.from = account);
            self.refusal(format!("{action} refuses another caller"), inputs, None)
        })
    }

    fn at_wrong_time(&self, witness: &Witness) -> Option<Test> {
        let Element::Transition(id) = witness.transition.element else { return None };
        let (action, transition) = (&witness.transition.action, self.fsm.transition(id)?);
        let mut hurried = witness.test.inputs.clone();
        hurried.iter_mut().for_each(|input| input.wait = 0);
        let early = self.refusal(format!("{action} is refused too early"), hurried, None);
        early.or_else(|| {
            let late = Self::varied(witness, |last| last.wait += TEN_YEARS);
            let title = format!("{action} is refused too late");
            self.refusal(title, late, None).filter(|_| transition.after.is_empty())
        })
    }

    fn in_wrong_states(&self, witnesses: &[Witness]) -> Vec<Test> {
        let (mut tests, mut tested) = (Vec::new(), HashSet::new());
        let arrivals = self.arrivals(witnesses);
        for arrival in &arrivals {
            let state = &self.fsm.states[arrival.state];
            for witness in witnesses {
                let action = &witness.transition.action;
                let is_foreign = witness.transition.from.is_empty()
                    || witness.subject.as_ref().is_none_or(|(at, _)| *at != arrival.reader);
                if tests.len() == MAX_STATE_REFUSALS {
                    return tests;
                } else if !is_foreign
                    && state.transitions.iter().all(|it| it.action != *action)
                    && !tested.contains(&(arrival.state, action))
                    && let Some(test) = self.in_wrong_state(arrival, witness)
                {
                    tested.insert((arrival.state, action));
                    tests.push(test);
                }
            }
        }
        tests
    }

    /// One for each state, and for the initial state the deployment.
    fn arrivals<'a>(&self, witnesses: &'a [Witness]) -> Vec<Arrival<'a>> {
        let mut arrivals: Vec<Arrival> = Vec::new();
        for Witness { test, scene, subject, .. } in witnesses {
            let Some((reader, key)) = subject else { continue };
            let all = &test.inputs[..];
            let earlier = &all[..all.len() - 1];
            let before = self.play(earlier).map(|scene| (earlier, scene.after));
            for (inputs, chain) in before.into_iter().chain([(all, scene.after.clone())]) {
                let state = self.readers[*reader].state(&chain, key);
                if let Some(state) = state.filter(|it| arrivals.iter().all(|old| old.state != *it))
                {
                    arrivals.push(Arrival {
                        inputs,
                        chain,
                        reader: *reader,
                        key: key.clone(),
                        state,
                    });
                }
            }
        }
        arrivals
    }

    /// The call is made by the account that is refused for the rarest reason: the others are
    /// turned away for who they are, before the state is looked at.
    fn in_wrong_state(&self, arrival: &Arrival, witness: &Witness) -> Option<Test> {
        let Arrival { inputs, chain, reader, key, state } = arrival;
        let call = witness.test.inputs.last()?;
        let attempt = |from| -> Option<(Input, Reason)> {
            let input = Input { from, reenter: None, ..call.clone() };
            let scene = self.send(chain, &input);
            let is_about_it = self.touched(&scene).contains(&(*reader, key.clone()));
            Some((input, self.reason(&scene).filter(|_| is_about_it)?))
        };
        let others = ACCOUNTS.into_iter().filter(|account| *account != call.from);
        let attempts: Vec<_> = [call.from].into_iter().chain(others).filter_map(attempt).collect();
        let rarity = |reason: &Reason| attempts.iter().filter(|(_, it)| it == reason).count();
        let (input, _) = attempts.iter().min_by_key(|(_, reason)| rarity(reason))?;
        let before = self.readers[*reader].position(*reader, key, *state)?;
        let title = format!("{} is refused in {}", witness.transition.action, before.state);
        self.refusal(title, [*inputs, std::slice::from_ref(input)].concat(), Some(before))
    }
}
