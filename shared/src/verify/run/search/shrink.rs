//! Makes a sequence as short as it can be while it still shows the same thing.

use super::super::input::{Input, with_word};
use super::super::runner::{Run, Runner};
use crate::evm::U256;

/// The most calls spent on one sequence, and on all of them. Only very long ones need that many.
const MAX_CALLS_EACH: u64 = 3_000;
const MAX_CALLS: u64 = 100_000;
/// Numbers up to this may be the ids of items, which fall when an earlier item is left out.
const MAX_ID: u64 = 16;

impl Runner {
    /// These calls are not counted: they find nothing new.
    pub fn shrink(&mut self, mut inputs: Vec<Input>, shows: &dyn Fn(&Run) -> bool) -> Vec<Input> {
        let counted = (self.calls, self.cost);
        let limit = self.cost + MAX_CALLS_EACH.min(MAX_CALLS.saturating_sub(self.shrinking));
        // `None` once the calls are used up.
        let mut works = |inputs: &[Input]| {
            (self.cost < limit).then(|| self.replay(inputs).is_some_and(|run| shows(&run)))
        };
        while let Some((shorter, _)) =
            omissions(&inputs).map_while(|it| works(&it).map(|ok| (it, ok))).find(|(_, ok)| *ok)
        {
            inputs = shorter;
        }
        let simplifications: [fn(&mut Input); 2] = [|it| it.wait = 0, |it| it.reenter = None];
        for at in 1..inputs.len() {
            for simplify in simplifications {
                let mut simpler = inputs.clone();
                simplify(&mut simpler[at]);
                if simpler[at] != inputs[at] && works(&simpler) == Some(true) {
                    inputs = simpler;
                }
            }
        }
        self.shrinking += self.cost - counted.1;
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
