//! What the search has found so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::super::input::Input;
use super::super::judge::{Finding, Identity, Spot};
use super::super::runner::{Node, Run, Runner};
use super::stranded::final_state;
use crate::fsm::Element;

/// More would not be read. The search ends when it has this many.
pub const MAX_VIOLATIONS: usize = 50;
const ENDINGS_PER_STATE: usize = 2;

#[derive(Default)]
pub struct Ledger {
    /// Each with its shrunk sequence.
    pub violations: BTreeMap<Identity, Vec<Input>>,
    pub witnesses: BTreeMap<Element, Vec<Input>>,
    pub unknown: BTreeSet<(Element, String)>,
    /// For each final state, some ways to it that leave ether in the contract.
    pub endings: BTreeMap<usize, Vec<Arc<Node>>>,
    /// Why the last deployment failed.
    pub deployment_failure: Option<String>,
}

impl Ledger {
    /// Whether a call has taken the transition.
    pub fn is_taken(&self, element: Element) -> bool {
        self.witnesses.contains_key(&element)
    }

    /// Says whether anything was new.
    pub fn record(&mut self, runner: &mut Runner, run: &Run) -> bool {
        let Some(node) = &run.node else { return false };
        let known = self.violations.len() + self.witnesses.len();
        self.unknown.extend(run.judgement.unknown.iter().cloned());
        for finding in &run.judgement.findings {
            self.record_violation(runner, node, finding);
        }
        for element in &run.judgement.taken {
            if self.witnesses.get(element).is_none_or(|known| node.depth + 1 < known.len()) {
                self.witnesses.insert(*element, node.inputs());
            }
        }
        if let Some(Spot::State(state)) =
            final_state(&runner.judge, node).filter(|_| run.has_effect)
        {
            let endings = self.endings.entry(state).or_default();
            let functions =
                |node: &Node| BTreeSet::from_iter(node.ancestry().map(|it| it.input.callee.own()));
            if endings.len() < ENDINGS_PER_STATE
                && endings.iter().all(|it| functions(it) != functions(node))
            {
                endings.push(node.clone());
            }
        }
        self.violations.len() + self.witnesses.len() > known
    }

    fn record_violation(&mut self, runner: &mut Runner, node: &Node, finding: &Finding) {
        let identity = finding.identity();
        let is_wanted = match self.violations.get(&identity) {
            Some(known) => node.depth + 1 < known.len(),
            None => self.violations.len() < MAX_VIOLATIONS,
        };
        if is_wanted {
            let shows =
                |run: &Run| run.judgement.findings.iter().any(|it| it.identity() == identity);
            let inputs = runner.shrink(node.inputs(), &shows);
            self.violations.insert(identity, inputs);
        }
    }
}
