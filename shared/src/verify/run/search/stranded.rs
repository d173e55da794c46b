//! Finds ether that is left in a final state and that nobody can take out.

use std::sync::Arc;

use super::super::input::Input;
use super::super::judge::{Judge, Spot};
use super::super::runner::{Node, Run};
use super::explore::Explorer;
use super::guess::AGES;
use super::steer::Change;
use crate::evm::{ACCOUNTS, Mutability, U256};

/// Less wei than this is taken for rounding.
pub const DUST: u64 = 100;
/// A contract that still pays after this many withdrawals is taken to pay everything.
const MAX_WITHDRAWALS: usize = 12;
/// One that has not been searched through within this many calls is not reported.
const MAX_CALLS: u64 = 6_000;
const TRIES: usize = 4;

/// A final state, if the contract holds ether and every lifecycle that can end has ended.
pub fn final_state(judge: &Judge, node: &Node) -> Option<Spot> {
    let mut state = None;
    for ((machine, _), belief) in &node.beliefs.places {
        let finals = &judge.lifecycles[*machine].finals;
        if !finals.is_empty() && *belief != [Spot::Absent] {
            state = belief.first().copied().filter(|_| belief.iter().all(|it| finals.contains(it)));
            state?;
        }
    }
    let is_for_items = judge.lifecycles.iter().all(|it| it.is_keyed() || it.finals.is_empty());
    state.filter(|_| node.balance() >= U256::from(DUST) && !(is_for_items && is_pool(judge, node)))
}

/// Ether that was not paid for any item, such as a treasury's, is there for items yet to come.
fn is_pool(judge: &Judge, node: &Node) -> bool {
    node.ancestry().filter(|it| !it.input.value.is_zero()).any(|payment| {
        let Some((parent, function)) = payment.parent.as_ref().zip(payment.input.callee.own())
        else {
            return true;
        };
        let mut items = judge.lifecycles.iter().filter(|it| it.is_keyed());
        parent.beliefs.places == payment.beliefs.places && !items.any(|it| it.concerns(function))
    })
}

impl Explorer {
    /// The calls after which ether is stuck, and how much.
    pub fn strand(&mut self, ending: &Node) -> Option<(Vec<Input>, U256)> {
        // A needless call, such as giving up ownership, could be what locks the ether in.
        let is_same = |node: &Arc<Node>| {
            node.balance() == ending.balance()
                && node.beliefs.places.values().last() == ending.beliefs.places.values().last()
        };
        let inputs = self
            .runner
            .shrink(ending.inputs(), &|run: &Run| run.node.as_ref().is_some_and(is_same));
        let mut node = self.runner.replay(&inputs)?.node?;
        final_state(&self.runner.judge, &node)?;
        let limit = self.runner.cost + MAX_CALLS;
        for _ in 0..MAX_WITHDRAWALS {
            let mut steps = Vec::new();
            let direct = self.withdraw(&node, &mut steps, limit);
            // Some withdrawals must be prepared, by a request or by lifting a pause.
            let prepared = || steps.iter().find_map(|it| self.withdraw(it, &mut Vec::new(), limit));
            match direct.or_else(prepared) {
                Some(next) if next.balance() >= U256::from(DUST) => node = next,
                Some(_) => return None,
                None => return (self.runner.cost < limit).then(|| (node.inputs(), node.balance())),
            }
        }
        None
    }

    /// A call that lowers the balance. `steps` gets one other success of each function.
    fn withdraw(
        &mut self,
        node: &Arc<Node>,
        steps: &mut Vec<Arc<Node>>,
        limit: u64,
    ) -> Option<Arc<Node>> {
        for function in self.functions.clone() {
            let declared = &self.runner.judge.program.functions[function];
            let (has_arguments, mut step) = (!declared.inputs.is_empty(), None);
            if declared.signature.mutability == Mutability::Reads {
                continue;
            }
            for (from, wait) in [0, AGES].into_iter().flat_map(|wait| ACCOUNTS.map(|it| (it, wait)))
            {
                let mut input = Input { from, wait, ..self.suggest(node, function, 50) };
                for _ in 0..if has_arguments { TRIES } else { 1 } {
                    (input.value, input.from) = (U256::ZERO, from);
                    let run =
                        (self.runner.cost < limit).then(|| self.runner.run(Some(node), &input))?;
                    match run.node {
                        Some(next) if next.balance() < node.balance() => return Some(next),
                        Some(next) if run.has_effect => step = step.or(Some(next)),
                        _ => {}
                    }
                    let mut guesser = self.guesser(Some(node));
                    match guesser.steer(&input, &run.trace, !run.receipt.succeeded()) {
                        Some(Change::Call(changed)) if changed.arguments != input.arguments => {
                            input = changed
                        }
                        _ => input.arguments = guesser.input(input.callee).arguments,
                    }
                }
            }
            steps.extend(step);
        }
        None
    }
}
