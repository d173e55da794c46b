//! For each violation, a test that fails now and passes once the contract is repaired.

use super::stage::{Scene, Stage};
use super::{Demand, Expectation, Group, Test};
use crate::evm::{B256, keccak256};
use crate::verify::{Input, Violation, ViolationKind};

impl Stage<'_> {
    pub fn violations(&self, left_out: &mut Vec<String>) -> Vec<Test> {
        let mut tests = Vec::new();
        for violation in &self.report.violations {
            let message = violation.message.replace('`', "");
            let played =
                self.inputs(&violation.sequence).and_then(|it| Some((self.play(&it)?, it)));
            let Some((scene, inputs)) = played else {
                left_out.push(format!("A violation whose calls cannot be written down: {message}"));
                continue;
            };
            let name = inputs.last().map_or("", |last| self.function_name(last));
            let title = format!("{name} obeys the machine: {}", violation.kind.code());
            let demand = self.demand(violation, &inputs, &scene).unwrap_or(Demand::Refusal);
            let expectation = Expectation::Amends { demand, message };
            tests.push(self.test(Group::Violations, title, inputs, expectation));
        }
        tests
    }

    /// What would do besides a refusal.
    fn demand(&self, violation: &Violation, inputs: &[Input], scene: &Scene) -> Option<Demand> {
        use ViolationKind::{Event, HiddenMove, InitialState, MissingMove, Reentry, WrongTarget};
        let broken = violation.breaks.first().and_then(|it| self.report.transition(*it));
        let wanted = broken.and_then(|it| self.fsm.state_indices().get(&*it.to).copied());
        match violation.kind {
            Reentry => inputs.last()?.reenter.as_ref().map(|_| Demand::NoReentry),
            Event => self.emission(self.trigger(broken?.element)?, scene),
            InitialState | HiddenMove | WrongTarget | MissingMove => {
                self.touched(scene).into_iter().find_map(|(at, key)| {
                    let reader = &self.readers[at];
                    let right = match violation.kind {
                        InitialState => reader.machine.initial,
                        HiddenMove => reader.state(&scene.before, &key)?,
                        _ => wanted?,
                    };
                    let is_wrong = reader.state(&scene.after, &key) != Some(right);
                    reader.position(at, &key, right).filter(|_| is_wrong).map(Demand::Reach)
                })
            }
            _ => None,
        }
    }

    fn emission(&self, trigger: &str, scene: &Scene) -> Option<Demand> {
        let selector = self.program.abi.event(trigger)?.first()?.selector();
        let mut logs = scene.receipt.logs.iter();
        let wrong = logs.rfind(|log| log.topics().first() == Some(&selector)).map(|log| {
            let topics = log.topics().iter().flat_map(|topic| topic.0);
            keccak256(topics.chain(log.data.data.iter().copied()).collect::<Vec<_>>())
        });
        Some(Demand::Emit { selector, wrong: wrong.unwrap_or(B256::ZERO) })
    }
}
