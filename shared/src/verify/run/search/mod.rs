//! A seeded search for calls that take each transition, and for calls that break the machine.

mod conclude;
mod dictionary;
mod explore;
mod guess;
mod ledger;
mod random;
mod shrink;
mod steer;
mod stranded;

use std::collections::HashMap;

pub(super) use self::conclude::violation;
pub(super) use self::dictionary::Dictionary;
use self::explore::Explorer;
pub(super) use self::guess::Guesser;
pub use self::ledger::MAX_VIOLATIONS;
pub(super) use self::random::Random;
pub(super) use self::steer::Change;
use super::input::from_sequence;
use super::judge::Judge;
use super::runner::{Run, Runner};
use crate::evm::Program;
use crate::fsm::{Element, Fsm};
use crate::text::Span;
use crate::verify::{Matching, Progress, Report, Settings, Subject, Unchecked, VerifyError};

/// With every transition taken, the search ends when this share of its calls brings nothing new.
const PATIENCE_DIVISOR: u64 = 10;
/// A contract that this many calls cannot deploy is given up on.
const MAX_DEPLOYMENT_CALLS: u64 = 3_000;

/// Holds nothing borrowed, so that a worker can keep it between messages.
pub struct Search {
    explorer: Explorer,
    /// What is known without running.
    report: Report,
    spans: Spans,
    max_calls: u64,
    stop_at_first: bool,
    /// How many transitions have a function to take them.
    reachable: usize,
    /// What is left to do once the exploring is over. The next is the last.
    chores: Option<Vec<Chore>>,
    /// The calls of the exploring alone.
    calls: u64,
}

/// Where each function stands in the source.
type Spans = HashMap<String, Span>;

enum Chore {
    Shorten(Element),
    Drain(usize),
}

impl Search {
    pub fn new(fsm: &Fsm, subject: &Subject, settings: &Settings) -> Result<Self, VerifyError> {
        let matching = Matching::find(fsm, subject, &settings.corrections)?;
        let program = Program::new(subject.artifacts).map_err(|it| VerifyError::CannotRun(it.0))?;
        let judge = Judge::new(fsm, subject, &matching, program);
        let mut report = Report { seed: settings.seed, ..Report::untested(fsm, subject, matching) };
        let mut seeds = Vec::new();
        for (index, sequence) in settings.sequences.iter().enumerate() {
            match from_sequence(sequence, &judge.program) {
                Ok(inputs) => seeds.push(inputs),
                Err(why) => report.unchecked.push(Unchecked {
                    element: Element::Contract,
                    message: format!(
                        "Saved sequence {} does not fit this contract. {why}",
                        index + 1
                    ),
                }),
            }
        }
        let functions = subject.contract.functions.iter().rev();
        Ok(Self {
            reachable: judge.lifecycles.iter().map(|lifecycle| lifecycle.edges.len()).sum(),
            explorer: Explorer::new(
                Runner::new(judge),
                Dictionary::read(subject),
                settings.seed,
                seeds,
            ),
            report,
            spans: functions.filter_map(|it| Some((it.name.clone(), it.span?))).collect(),
            max_calls: settings.max_calls,
            stop_at_first: settings.stop_at_first,
            chores: None,
            calls: 0,
        })
    }

    /// Makes about this many more calls. How a search is cut into steps does not change its result.
    pub fn step(&mut self, calls: u64) -> Progress {
        let until = self.explorer.runner.cost.saturating_add(calls);
        while self.chores.is_none() && self.explorer.runner.cost < until {
            self.explorer.advance();
            self.calls = self.explorer.runner.calls;
            if self.is_explored() {
                self.chores = Some(self.list_chores());
            }
        }
        // Each may take a step's worth of calls.
        if let Some(chore) = self.chores.as_mut().and_then(Vec::pop) {
            self.do_chore(chore);
        }
        let ledger = &self.explorer.ledger;
        Progress {
            calls: self.calls.min(self.max_calls),
            max_calls: self.max_calls,
            taken: ledger.witnesses.len(),
            transitions: self.report.transitions.len(),
            violations: ledger.violations.len(),
            done: self.chores.as_ref().is_some_and(Vec::is_empty),
        }
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Result<Report, VerifyError> {
        while !self.step(u64::MAX).done {}
        self.report()
    }

    fn is_explored(&self) -> bool {
        let Explorer { runner, ledger, last_news, .. } = &self.explorer;
        let is_quiet = runner.cost - last_news > self.max_calls / PATIENCE_DIVISOR;
        runner.cost >= self.max_calls
            || ledger.violations.len() >= if self.stop_at_first { 1 } else { MAX_VIOLATIONS }
            || (ledger.witnesses.len() >= self.reachable && is_quiet && !self.explorer.has_plans())
            || (!self.explorer.is_deployed() && runner.calls >= MAX_DEPLOYMENT_CALLS)
    }

    fn list_chores(&self) -> Vec<Chore> {
        let ledger = &self.explorer.ledger;
        if self.stop_at_first && !ledger.violations.is_empty() {
            return Vec::new();
        }
        let drains = ledger.endings.keys().rev().map(|state| Chore::Drain(*state));
        drains.chain(ledger.witnesses.keys().map(|element| Chore::Shorten(*element))).collect()
    }

    fn do_chore(&mut self, chore: Chore) {
        let Explorer { runner, ledger, .. } = &mut self.explorer;
        match chore {
            Chore::Shorten(element) => {
                if let Some(inputs) = ledger.witnesses.get_mut(&element) {
                    let takes = |run: &Run| run.judgement.taken.contains(&element);
                    *inputs = runner.shrink(std::mem::take(inputs), &takes);
                }
            }
            Chore::Drain(state) => {
                let endings = ledger.endings.remove(&state).unwrap_or_default();
                if let Some((inputs, wei)) = endings.iter().find_map(|it| self.explorer.strand(it))
                {
                    self.note_stranded(state, &inputs, wei);
                }
            }
        }
    }
}
