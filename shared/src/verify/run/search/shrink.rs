//! Makes a sequence as short as it can be while it still shows the same thing.

use super::super::input::{Input, with_word};
use super::super::runner::{Run, Runner};
use crate::evm::U256;

/// The most calls spent on one sequence. Only a very long saved one needs them all.
const MAX_SHRINK_CALLS: u64 = 4_000;
/// Numbers up to this may be the ids of items, which fall when an earlier item is left out.
const MAX_ID: u64 = 16;

impl Runner {
    /// These calls are not counted: they find nothing new.
    pub fn shrink(&mut self, mut inputs: Vec<Input>, shows: &dyn Fn(&Run) -> bool) -> Vec<Input> {
        let counted = (self.calls, self.cost);
        let mut works = |inputs: &[Input]| {
            self.calls - counted.0 < MAX_SHRINK_CALLS
                && self.replay(inputs).is_some_and(|it| shows(&it))
        };
        while let Some(shorter) = omissions(&inputs).find(|shorter| works(shorter)) {
            inputs = shorter;
        }
        let simplifications: [fn(&mut Input); 2] = [|it| it.wait = 0, |it| it.reenter = None];
        for at in 1..inputs.len() {
            for simplify in simplifications {
                let mut simpler = inputs.clone();
                simplify(&mut simpler[at]);
                if simpler[at] != inputs[at] && works(&simpler) {
                    inputs = simpler;
                }
            }
        }
        (self.calls, self.cost) = counted;
        inputs
    }
}

/// The sequence without each run of calls, the longest first. The first and last always stay.
fn omissions(inputs: &[Input]) -> impl Iterator<Item = Vec<Input>> + use<> {
    let (inputs, middle) = (inputs.to_vec(), inputs.len().saturating_sub(2));
    let lengths =
        (1..=middle).rev().filter(move |it| *it <= 4 || *it == middle || it.is_power_of_two());
    let runs =
        lengths.flat_map(move |length| (1..=middle + 1 - length).map(move |at| at..at + length));
    runs.flat_map(move |run| {
        let (mut shorter, at) = (inputs.clone(), run.start);
        let waited: u64 = shorter.drain(run.clone()).map(|input| input.wait).sum();
        let hurried = (waited > 0).then(|| shorter.clone());
        shorter[at].wait += waited;
        let renumbered = Some(renumber(&shorter, at)).filter(|it| run.len() == 1 && *it != shorter);
        hurried.into_iter().chain([shorter]).chain(renumbered)
    })
}

fn renumber(inputs: &[Input], from: usize) -> Vec<Input> {
    let mut inputs = inputs.to_vec();
    for first in inputs[from..].iter_mut().filter_map(|input| input.arguments.first_mut()) {
        let id = first.as_uint().map(|it| it.0).filter(|it| *it <= U256::from(MAX_ID));
        if let Some(lower) = id.and_then(|id| with_word(first, id.checked_sub(U256::ONE)?)) {
            *first = lower;
        }
    }
    inputs
}
