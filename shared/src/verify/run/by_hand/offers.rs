//! Finds a call that takes a transition from where the contract stands.

use std::sync::Arc;

use super::super::input::{Callee, Input};
use super::super::judge::Spot;
use super::super::runner::{Node, Run};
use super::super::search::{Change, Random};
use super::Walk;
use crate::evm::{ACCOUNTS, Target};
use crate::fsm::Element;
use crate::session::{Offer, Standing};

/// The calls that one transition may cost, and that all of a state's may together.
const CALLS_PER_OFFER: u64 = 240;
const CALLS_PER_STATE: u64 = 2_400;
/// A call is changed this many times before a new one is made up.
const CHANGES: u64 = 12;

impl Walk {
    pub(super) fn offers(
        &mut self,
        node: &Arc<Node>,
        all: &[Standing],
        account: &str,
    ) -> Vec<Offer> {
        let mut wanted = Vec::new();
        for (machine, (lifecycle, standing)) in
            self.runner.judge.lifecycles.iter().zip(all).enumerate()
        {
            let here = match standing.current() {
                Some(instance) => instance.state.map(Spot::State),
                None => lifecycle.matched.machine.item.is_none().then(|| lifecycle.initial()),
            };
            for (index, edge) in lifecycle.edges.iter().enumerate() {
                let function = lifecycle.roles.iter().position(|it| it.edges.contains(&index));
                if edge.from == Spot::Absent || Some(edge.from) == here {
                    let about = (edge.from != Spot::Absent).then_some(machine);
                    wanted.extend(function.map(|function| (edge.element, function, about)));
                }
            }
        }
        let budget = CALLS_PER_OFFER.min(CALLS_PER_STATE / wanted.len().max(1) as u64);
        let from = node.chain.parse_address(account).unwrap_or(ACCOUNTS[0]);
        let offer = |(element, function, about): (Element, usize, Option<usize>)| {
            let first = self.typical(Some(node), Callee::Function(Target::Contract, function));
            let is_about_it = |run: &Run| {
                let key =
                    about.and_then(|machine| Some((machine, node.beliefs.focus.get(&machine)?)));
                key.zip(run.node.as_ref()).is_none_or(|((machine, key), after)| {
                    after.beliefs.focus.get(&machine) == Some(key)
                })
            };
            let takes = |run: &Run| run.judgement.taken.contains(&element) && is_about_it(run);
            // A broken transition is still offered, so that what it does can be seen.
            let breaks = |run: &Run| {
                run.judgement.findings.iter().any(|it| it.breaks.contains(&element))
                    && is_about_it(run)
            };
            let first = Input { from, ..first };
            let found = self.seek(Some(node), &first, budget, &takes).or_else(|nearest| {
                self.seek(Some(node), &nearest, budget / 8, &breaks).map_err(|_| nearest)
            });
            self.offer(node, element, found)
        };
        wanted.into_iter().map(offer).collect()
    }

    fn offer(&mut self, node: &Arc<Node>, element: Element, found: Result<Input, Input>) -> Offer {
        let (input, obstacle) = match found {
            Ok(input) => (input, None),
            Err(nearest) => {
                let nearest = Input { wait: 0, ..nearest };
                let receipt = self.runner.run(Some(node), &nearest).receipt;
                let obstacle = match node.chain.failure(&self.runner.judge.program, &receipt) {
                    Some(reason) => format!("No call was found that works: {reason}"),
                    None => "No call was found that leads there".into(),
                };
                (nearest, Some(obstacle))
            }
        };
        let mut chain = node.chain.clone();
        chain.wait(input.wait);
        Offer { element, wait: input.wait, call: self.spell(&input, &chain), obstacle }
    }

    /// Changes a call until `is_wanted` holds of it, and then keeps only the changes that matter.
    /// Failing that, it gives the call that got furthest.
    pub(super) fn seek(
        &mut self,
        node: Option<&Arc<Node>>,
        first: &Input,
        budget: u64,
        is_wanted: &dyn Fn(&Run) -> bool,
    ) -> Result<Input, Input> {
        let (mut random, until) = (Random::new(0), self.runner.cost + budget.max(1));
        let (mut input, mut furthest, mut count) = (first.clone(), (0, first.clone()), 0);
        while self.runner.cost < until {
            let run = self.runner.run(node, &input);
            if is_wanted(&run) {
                return Ok(self.simplify(node, input, first, is_wanted));
            }
            if run.trace.comparisons.len() > furthest.0 {
                furthest = (run.trace.comparisons.len(), input.clone());
            }
            count += 1;
            let mut guesser = self.guesser(&mut random, node.map(|node| &**node));
            if count % CHANGES == 0 {
                let is_fresh = count % (2 * CHANGES) == 0;
                input = if is_fresh { guesser.input(first.callee) } else { furthest.1.clone() };
                guesser.refocus(&mut input);
                continue;
            }
            match guesser.steer(&input, &run.trace, !run.receipt.succeeded()) {
                Some(Change::Call(changed)) => input = changed,
                _ => guesser.vary(&mut input),
            }
        }
        Err(furthest.1)
    }

    fn simplify(
        &mut self,
        node: Option<&Arc<Node>>,
        mut input: Input,
        first: &Input,
        is_wanted: &dyn Fn(&Run) -> bool,
    ) -> Input {
        let mut adopt = |input: &mut Input, change: &dyn Fn(&mut Input)| {
            let mut changed = input.clone();
            change(&mut changed);
            let holds = changed == *input || is_wanted(&self.runner.run(node, &changed));
            if holds {
                *input = changed;
            }
            holds
        };
        adopt(&mut input, &|it| it.from = first.from);
        for (index, argument) in first.arguments.iter().enumerate() {
            adopt(&mut input, &|it| it.arguments[index] = argument.clone());
        }
        adopt(&mut input, &|it| it.value = first.value);
        let mut too_soon = 0;
        if !adopt(&mut input, &|it| it.wait = 0) {
            while too_soon + 1 < input.wait {
                let middle = too_soon.midpoint(input.wait);
                if !adopt(&mut input, &|it| it.wait = middle) {
                    too_soon = middle;
                }
            }
        }
        input
    }
}
