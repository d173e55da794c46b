//! Runs calls on snapshots of the chain, and has each one judged.

use std::sync::Arc;

use super::input::{Callee, Input, chain_for};
use super::judge::{Beliefs, Evidence, Judge, Judgement};
use crate::evm::{ACCOUNTS, Chain, GAS_LIMIT, Prepared, Receipt, Trace, U256};

/// Less than a transaction may have, so that an endless loop costs little.
pub const CALL_GAS: u64 = 3_000_000;
/// A heavy call counts as one more for each this much gas, and a signature check as much as it costs.
const GAS_PER_CALL: u64 = 300_000;
const SIGNATURE_COST: u64 = 20;
const MAX_OUTPUT_WORDS: usize = 8;

/// The chain after a deployment and some successful calls.
#[derive(Clone)]
pub struct Node {
    pub parent: Option<Arc<Node>>,
    pub input: Input,
    pub chain: Chain,
    pub beliefs: Beliefs,
    /// What the call returned and logged, which later calls may need.
    pub output: Vec<U256>,
    pub depth: usize,
}

pub struct Run {
    pub trace: Trace,
    pub receipt: Receipt,
    /// Absent if it reverted.
    pub node: Option<Arc<Node>>,
    pub has_effect: bool,
    /// Its beliefs have gone to the node.
    pub judgement: Judgement,
}

pub struct Runner {
    pub judge: Judge,
    /// For each call.
    pub gas: u64,
    pub calls: u64,
    /// The calls so far, with heavy ones counted as several.
    pub cost: u64,
    /// What shrinking has cost, which is counted apart.
    pub shrinking: u64,
    /// The chain before the usual deployment.
    approved: Chain,
}

impl Node {
    /// From itself back to the deployment.
    pub fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |node| node.parent.as_deref())
    }

    /// From the deployment on.
    pub fn inputs(&self) -> Vec<Input> {
        let mut inputs: Vec<_> = self.ancestry().map(|node| node.input.clone()).collect();
        inputs.reverse();
        inputs
    }

    pub fn balance(&self) -> U256 {
        self.chain.world.balance(self.chain.contract)
    }
}

impl Runner {
    pub fn new(judge: Judge) -> Self {
        let mut approved = chain_for(ACCOUNTS[0]);
        approved.approve_tokens();
        Self { judge, gas: CALL_GAS, calls: 0, cost: 0, shrinking: 0, approved }
    }

    /// With no parent, the input is a deployment.
    pub fn run(&mut self, parent: Option<&Arc<Node>>, input: &Input) -> Run {
        let mut before = parent.map_or_else(|| self.genesis(input), |node| node.chain.clone());
        before.wait(input.wait);
        let (mut after, program) = (before.clone(), &self.judge.program);
        let gas = if parent.is_some() { self.gas } else { GAS_LIMIT };
        let prepared = Prepared {
            transaction: input.transaction(program, &before, gas),
            reentry: input.reenter.as_ref().map(|inner| inner.transaction(program, &before, gas)),
        };
        let mut trace = Trace::new(before.contract, input.reenter.as_ref().map(|it| it.from));
        let (receipt, _) = after.send(&prepared, Some(&mut trace));
        self.calls += 1;
        self.cost += 1 + receipt.gas / GAS_PER_CALL + trace.digest.map_or(0, |_| SIGNATURE_COST);
        if !receipt.succeeded() {
            return Run {
                trace,
                receipt,
                node: None,
                has_effect: false,
                judgement: Judgement::default(),
            };
        }
        let balance = before.world.balance(before.contract);
        let has_effect = !receipt.logs.is_empty()
            || !input.value.is_zero()
            || balance != after.world.balance(after.contract)
            || trace.slots.iter().any(|slot| before.slot(*slot) != after.slot(*slot));
        let mut judgement = match parent {
            None => self.judge.deployment(&after),
            Some(parent) => {
                if !input.value.is_zero() {
                    before.world.set_balance(before.contract, balance + input.value);
                }
                let deployment = parent.ancestry().last().map_or(input, |first| &first.input);
                let (before, after, receipt, trace) = (&before, &after, &receipt, &trace);
                let call =
                    Evidence { deployment, input, before, after, receipt, trace, has_effect };
                self.judge.call(&parent.beliefs, &call)
            }
        };
        let node = Node {
            parent: parent.cloned(),
            input: input.clone(),
            chain: after,
            beliefs: std::mem::take(&mut judgement.beliefs),
            output: if parent.is_some() { output_words(&receipt) } else { Vec::new() },
            depth: parent.map_or(0, |parent| parent.depth + 1),
        };
        Run { trace, receipt, node: Some(node.into()), has_effect, judgement }
    }

    /// The last run of a deployment and its calls, if they all succeed.
    pub fn replay(&mut self, inputs: &[Input]) -> Option<Run> {
        let mut last = self.run(None, inputs.first()?);
        for input in &inputs[1..] {
            last = self.run(Some(last.node.as_ref()?), input);
        }
        last.node.is_some().then_some(last)
    }

    fn genesis(&self, deployment: &Input) -> Chain {
        let approve = deployment.callee == Callee::Constructor { approve: true };
        if approve && deployment.from == ACCOUNTS[0] {
            return self.approved.clone();
        }
        let mut chain = chain_for(deployment.from);
        if approve {
            chain.approve_tokens();
        }
        chain
    }
}

fn output_words(receipt: &Receipt) -> Vec<U256> {
    let words = |bytes: &[u8]| bytes.chunks_exact(32).map(U256::from_be_slice).collect::<Vec<_>>();
    let logged = receipt.logs.iter().flat_map(|log| {
        log.topics().iter().skip(1).map(|topic| (*topic).into()).chain(words(&log.data.data))
    });
    words(&receipt.output).into_iter().chain(logged).take(MAX_OUTPUT_WORDS).collect()
}
