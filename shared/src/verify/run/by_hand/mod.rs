//! Steps that a person chooses, run and judged as the search's own are.

mod forms;
mod holdings;
mod offers;
mod standing;
mod storage;

use std::collections::HashMap;
use std::sync::Arc;

pub use self::storage::{MAX_ELEMENTS, MAX_VARIABLES};
use super::input::{Input, from_sequence};
use super::judge::Judge;
use super::runner::{Node, Runner};
use super::search::{Dictionary, violation};
use super::store::Key;
use crate::evm::{Bytes, GAS_LIMIT, MAX_STEPS, Outcome, Program, Sequence, Step};
use crate::fsm::{Element, Fsm};
use crate::session::{Entry, Showing, Snapshot};
use crate::verify::layout::Layout;
use crate::verify::{Matching, Subject, VerifyError};

/// A contract on a chain. It keeps the chain after each step, so going back and forth is free.
pub struct Walk {
    runner: Runner,
    dictionary: Dictionary,
    layout: Option<Layout>,
    /// The members of each enum, by its type as solc writes it: `enum Escrow.Stage`.
    enums: HashMap<String, Vec<String>>,
    /// What `frames` are of: its deployment, then as many of its steps as could be made.
    sequence: Sequence,
    frames: Vec<Frame>,
}

struct Frame {
    node: Arc<Node>,
    entry: Entry,
    taken: Vec<Element>,
    /// The items that it read or wrote, by machine.
    touched: Vec<(usize, Key)>,
    /// What the contract hashed, among which are the keys of its mappings.
    preimages: Vec<Bytes>,
}

impl Walk {
    pub fn new(fsm: &Fsm, subject: &Subject, matching: &Matching) -> Result<Self, VerifyError> {
        let program = Program::new(subject.artifacts).map_err(|it| VerifyError::CannotRun(it.0))?;
        Ok(Self {
            runner: Runner::new(Judge::new(fsm, subject, matching, program)),
            dictionary: Dictionary::read(subject),
            layout: subject.layout.clone(),
            enums: forms::enums(subject),
            sequence: Sequence::default(),
            frames: Vec::new(),
        })
    }

    pub fn show(&mut self, showing: &Showing) -> Snapshot {
        let stopped = self.follow(&showing.sequence).err();
        let entries = self.frames.iter().map(|frame| frame.entry.clone()).collect();
        let Some(last) = self.frames.len().checked_sub(1) else {
            return Snapshot { stopped, ..Snapshot::default() };
        };
        let past = &self.frames[..=showing.position.min(last)];
        let (machines, node) = self.standings(past, &showing.picked);
        let (variables, is_cut) = self.variables(past);
        let (balances, visited) = (self.balances(past), standing::visited(past, &node));
        let (time, block) = (node.chain.world.time, node.chain.world.block);
        let offers = self.offers(&node.into(), &machines, &showing.account);
        Snapshot {
            entries,
            stopped,
            time,
            block,
            machines,
            visited,
            offers,
            variables,
            is_cut,
            balances,
        }
    }

    /// Makes the steps that differ from the last sequence's, up to one that cannot be made.
    fn follow(&mut self, sequence: &Sequence) -> Result<(), String> {
        let same = self.sequence.steps.iter().zip(&sequence.steps).take_while(|(a, b)| a == b);
        let is_same_start = self.sequence.deployment == sequence.deployment;
        self.frames.truncate(if is_same_start { same.count() + 1 } else { 0 });
        self.sequence.clone_from(sequence);
        if self.frames.is_empty() {
            let start = Sequence { deployment: sequence.deployment.clone(), steps: Vec::new() };
            let inputs = from_sequence(&start, &self.runner.judge.program).map_err(|it| it.0)?;
            self.run(None, &inputs[0])?;
        }
        for step in &sequence.steps[self.frames.len() - 1..] {
            if self.frames.len() > MAX_STEPS {
                return Err(format!("A run has at most {MAX_STEPS} steps. Step back or reset."));
            }
            let node = self.frames[self.frames.len() - 1].node.clone();
            match step {
                Step::Call(call) => {
                    let input = Input::parse_call(call, &self.runner.judge.program, &node.chain);
                    self.run(Some(node), &input.map_err(|it| it.0)?)?;
                }
                Step::Wait(seconds) => {
                    let mut later = Node::clone(&node);
                    later.chain.wait(*seconds);
                    self.frames.push(Frame::idle(later.into(), Outcome::default()));
                }
            }
        }
        Ok(())
    }

    /// A call that reverts is a step like any other. A deployment that does is an error.
    fn run(&mut self, parent: Option<Arc<Node>>, input: &Input) -> Result<(), String> {
        let usual_gas = std::mem::replace(&mut self.runner.gas, GAS_LIMIT);
        let run = self.runner.run(parent.as_ref(), input);
        self.runner.gas = usual_gas;
        let Judge { program, lifecycles, .. } = &self.runner.judge;
        let function = input.callee.function(program);
        let chain = run.node.as_ref().or(parent.as_ref()).map(|node| node.chain.clone());
        let mut outcome = chain.unwrap_or_default().outcome(program, function, &run.receipt);
        let Some(node) = run.node else {
            let reason = outcome.failure.as_deref().unwrap_or_default();
            let parent = parent.ok_or_else(|| format!("The deployment reverted: {reason}"))?;
            self.frames.push(Frame::idle(parent, outcome));
            return Ok(());
        };
        outcome.reentered = input.reenter.as_ref().map(|_| run.trace.reentry.is_some());
        let mut touched = Vec::new();
        for (machine, lifecycle) in lifecycles.iter().enumerate() {
            let keys = lifecycle.store.iter().flat_map(|store| store.touched(&run.trace));
            touched.extend(keys.map(|key| (machine, key)));
        }
        let before = parent.as_ref().map(|parent| &parent.beliefs.places);
        let places = node.beliefs.places.iter();
        let changed =
            places.filter(|(place, now)| before.and_then(|it| it.get(*place)) != Some(now));
        touched.extend(changed.map(|(place, _)| place.clone()));
        touched.sort();
        touched.dedup();

        let fault =
            |finding| violation(&self.runner, &HashMap::new(), finding, Sequence::default());
        let faults = run.judgement.findings.into_iter().map(fault).collect();
        let moves = parent.map(|parent| self.moves(&parent, &node, &touched)).unwrap_or_default();
        self.frames.push(Frame {
            node,
            entry: Entry { outcome, moves, faults },
            taken: run.judgement.taken,
            touched,
            preimages: run.trace.preimages.into_iter().map(Into::into).collect(),
        });
        Ok(())
    }
}

impl Frame {
    fn idle(node: Arc<Node>, outcome: Outcome) -> Self {
        let entry = Entry { outcome, ..Entry::default() };
        Self { node, entry, taken: Vec::new(), touched: Vec::new(), preimages: Vec::new() }
    }
}
