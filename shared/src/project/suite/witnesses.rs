//! A test for the deployment, and one for each transition that the search took.

use super::stage::{Scene, Stage};
use super::{Expectation, Group, Position, Test};
use crate::fsm::Element;
use crate::verify::{Input, Key, TransitionReport};

/// Hardhat mines a block for each call, and each framework has its own hashes of blocks. What
/// comes out the same with these many blocks between the calls depends on neither.
const SPACINGS: [u64; 4] = [1, 2, 3, 5];

pub struct Witness<'a> {
    pub transition: &'a TransitionReport,
    pub test: Test,
    pub scene: Scene,
    /// The reader and the key of what moved, where the state can be read.
    pub subject: Option<(usize, Key)>,
}

impl<'a> Stage<'a> {
    /// Without a state to read, it shows only that the contract can be deployed.
    pub fn start(&self, deployment: &Input) -> Option<Test> {
        let inputs = vec![deployment.clone()];
        let scene = self.play(&inputs).filter(|scene| scene.receipt.succeeded())?;
        let mut readers = self.readers.iter().enumerate().filter(|(_, it)| it.keys.is_empty());
        let after = readers.find_map(|(at, reader)| {
            let state = reader.state(&scene.after, &[]).filter(|it| *it == reader.machine.initial);
            reader.position(at, &[], state?)
        });
        let title = after.as_ref().map_or("deploys".into(), |it| format!("starts in {}", it.state));
        let expectation = Expectation::Succeeds { before: None, events: Vec::new(), after };
        Some(self.test(Group::Transitions, title, inputs, expectation))
    }

    pub fn witnesses(&self, left_out: &mut Vec<String>) -> Vec<Witness<'a>> {
        let mut witnesses = Vec::new();
        for transition in &self.report.transitions {
            let TransitionReport { from, action, to, .. } = transition;
            let title = match from {
                _ if from.is_empty() => format!("{action} creates an item in {to}"),
                _ if from == to => format!("{action} works in {from}"),
                _ => format!("{action} goes from {from} to {to}"),
            };
            match self.witness(transition, &title) {
                Ok(witness) => witnesses.push(witness),
                Err(why) => left_out.push(format!("That {title}: {why}.")),
            }
        }
        witnesses
    }

    /// Whether the calls end in the same way however the blocks are counted.
    pub fn is_steady(&self, inputs: &[Input], ends_alike: impl Fn(&Scene) -> bool) -> bool {
        SPACINGS
            .iter()
            .all(|blocks| self.play_spaced(inputs, *blocks).is_some_and(|it| ends_alike(&it)))
    }

    fn witness(&self, transition: &'a TransitionReport, title: &str) -> Result<Witness<'a>, &str> {
        let sequence =
            transition.witness.as_ref().ok_or("the search found no calls that take it")?;
        let inputs = self.inputs(sequence).ok_or("its calls cannot be written down")?;
        let scene = self.play(&inputs).ok_or("its calls could not be repeated")?;
        let from = match transition.element {
            Element::Transition(id) => Some(id.state),
            _ => None,
        };
        let to = self.fsm.states.iter().position(|state| state.name == transition.to);
        let arrives = |scene: &Scene, (at, key): &(usize, Key)| {
            let state = |chain| self.readers[*at].state(chain, key);
            state(&scene.after) == to && state(&scene.before).is_none_or(|it| Some(it) == from)
        };
        let subject = self.touched(&scene).into_iter().find(|item| arrives(&scene, item));
        let ends_alike = |other: &Scene| {
            other.receipt.succeeded() && subject.iter().all(|item| arrives(other, item))
        };
        if !self.is_steady(&inputs, ends_alike) {
            return Err("it depends on the number or the hash of a block");
        }
        let mut events = self.events(&scene, &inputs);
        if !self.is_steady(&inputs, |other| self.events(other, &inputs) == events) {
            let trigger = self.trigger(transition.element);
            events.retain(|logged| Some(&*logged.event.name) == trigger);
            events.iter_mut().for_each(|logged| logged.is_exact = false);
        }
        let [before, after] = [&scene.before, &scene.after].map(|chain| -> Option<Position> {
            let (at, key) = subject.as_ref()?;
            self.readers[*at].position(*at, key, self.readers[*at].state(chain, key)?)
        });
        let expectation = Expectation::Succeeds { before, events, after };
        let test = self.test(Group::Transitions, title.into(), inputs, expectation);
        Ok(Witness { transition, test, scene, subject })
    }

    /// The contract's event for a transition or a creation.
    pub fn trigger(&self, element: Element) -> Option<&str> {
        self.report.matching.event(match element {
            Element::Transition(id) => &self.fsm.transition(id)?.trigger,
            Element::Item(index) => &self.fsm.items.get(index)?.trigger,
            _ => return None,
        })
    }
}
