//! The stored form of a generation, and the ways in which it grows.

use serde::{Deserialize, Serialize};

use super::source::longest_block;
use super::{
    Acceptance, ContractStep, Exchange, FailureStep, MAX_FEEDBACK, MachineStep, Method, Purpose,
    Question, Revision, Settings, SketchStep, Step, source_in_reply,
};
use crate::check::Rules;
use crate::fsm::{self, Fsm};
use crate::link::Compiled;
use crate::text::normalize;
use crate::wire::{Analysis, Failure, Reply};

pub const GENERATION_VERSION: u32 = 1;
pub const MAX_REQUIREMENT_CHARACTERS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    pub version: u32,
    pub requirement: String,
    pub settings: Settings,
    pub steps: Vec<Step>,
    pub accepted: Vec<Acceptance>,
    /// The ids of the examples that the model was shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<String>,
    /// Of a run from someone else: a sentence on each thing that proved not to be as recorded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub discrepancies: Vec<String>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum StartError {
    #[error("Describe the contract first.")]
    NoRequirement,
    #[error("The requirement is longer than {MAX_REQUIREMENT_CHARACTERS} characters.")]
    LongRequirement,
    #[error("The feedback count is at most {MAX_FEEDBACK}.")]
    MuchFeedback,
    #[error("That method uses no machine; choose guided, fsm-scg or fsm.")]
    MachineUnused,
}

impl Generation {
    /// With `machine`, a SmartFSM text, the run starts at the code and needs no requirement.
    pub fn start(
        requirement: &str,
        machine: Option<&str>,
        settings: Settings,
    ) -> Result<Self, StartError> {
        let requirement = normalize(requirement).trim().to_owned();
        if requirement.is_empty() && machine.is_none() {
            return Err(StartError::NoRequirement);
        }
        if requirement.chars().count() > MAX_REQUIREMENT_CHARACTERS {
            return Err(StartError::LongRequirement);
        }
        if settings.feedback > MAX_FEEDBACK {
            return Err(StartError::MuchFeedback);
        }
        if machine.is_some() && !settings.method.uses_machine() {
            return Err(StartError::MachineUnused);
        }
        let mut generation = Self::empty(requirement, settings);
        if let Some(machine) = machine {
            generation.approve(machine);
        }
        Ok(generation)
    }

    /// A run that holds only a machine and a source, so that a contract which no model wrote is
    /// judged by the same rules. The source is its last step.
    pub fn of_source(requirement: &str, machine: &str, rules: Rules, source: &str) -> Self {
        let settings = Settings { method: Method::Fsm, rules, ..Settings::default() };
        let mut generation = Self::empty(requirement.into(), settings);
        generation.approve(machine);
        generation.edit_source(0, source);
        generation
    }

    fn empty(requirement: String, settings: Settings) -> Self {
        Self {
            version: GENERATION_VERSION,
            requirement,
            settings,
            steps: Vec::new(),
            accepted: Vec::new(),
            examples: Vec::new(),
            discrepancies: Vec::new(),
        }
    }

    pub fn record_reply(&mut self, question: Question, reply: Reply) {
        if question.purpose != Purpose::WriteContract && self.is_guided() {
            self.record_guided(question, reply);
            return self.take_own_step();
        }
        let Question { purpose, parent, chat, .. } = question;
        let text = normalize(&reply.text);
        let exchange = Exchange { purpose, prompt: chat.messages, reply };
        self.steps.push(if purpose.makes_machine() {
            let text = fsm::json_in_reply(&text);
            Step::Machine(MachineStep::checked(Some(exchange), text, self.settings.rules))
        } else if purpose == Purpose::DraftSketch {
            Step::Sketch(SketchStep { exchange, text: longest_block(&text).into() })
        } else {
            let source = source_in_reply(&text);
            Step::Contract(Box::new(ContractStep::written(Some(exchange), parent, source)))
        });
    }

    /// A verdict belongs to one source, so an analysis of a source since edited is dropped.
    pub fn record_analysis(&mut self, source: &str, analysis: &Analysis) {
        for step in &mut self.steps {
            if let Step::Contract(contract) = step
                && contract.source == source
            {
                contract.analysis.get_or_insert_with(|| analysis.clone());
            }
        }
        self.take_own_step();
    }

    pub fn record_failure(&mut self, purpose: Option<Purpose>, failure: Failure, partial: String) {
        self.steps.push(Step::Failure(FailureStep { purpose, failure, partial, retried: false }));
    }

    /// Fixes the machine that the code is written from.
    pub fn approve(&mut self, text: &str) {
        self.steps.push(Step::Machine(MachineStep::checked(None, text, self.settings.rules)));
        self.take_own_step();
    }

    /// Lets a failed step run again. The failure stays on the record.
    pub fn retry(&mut self) {
        if let Some(Step::Failure(failure)) = self.steps.last_mut() {
            failure.retried = true;
        }
    }

    /// A copy that is about to take `step` again.
    pub fn rewound(&self, step: usize) -> Self {
        let mut copy = self.clone();
        copy.steps.truncate(step);
        copy
    }

    pub fn grant_another_round(&mut self) {
        self.steps.push(Step::AnotherRound);
    }

    /// A revision that a person's edit has replaced keeps the analysis that it has.
    pub fn can_analyse_again(&self, step: usize) -> bool {
        !self.contracts().any(|(at, later)| at > step && later.is_edit())
    }

    pub fn analyse_again(&mut self, step: usize) {
        if self.can_analyse_again(step)
            && let Some(Step::Contract(contract)) = self.steps.get_mut(step)
        {
            (contract.analysis, contract.verification, contract.claimed) = (None, None, false);
            self.retry();
        }
    }

    /// Records a person's edit of the source at `step`, and returns the step that now holds it.
    /// Going on typing extends that edit instead of adding a revision for each key.
    pub fn edit_source(&mut self, step: usize, source: &str) -> usize {
        self.retry();
        let only_failures_follow =
            self.steps.iter().skip(step + 1).all(|later| matches!(later, Step::Failure(_)));
        let source = normalize(source);
        if let Some(Step::Contract(contract)) = self.steps.get_mut(step)
            && contract.is_edit()
            && only_failures_follow
        {
            **contract = ContractStep::written(None, contract.parent, source);
            self.steps.truncate(step + 1);
            return step;
        }
        let edit = ContractStep::written(None, Some(step), source);
        self.steps.push(Step::Contract(Box::new(edit)));
        self.steps.len() - 1
    }

    /// Keeps the compiled code of the source at `step`, for where there is no compiler.
    pub fn attach_compiled(&mut self, step: usize, compiled: Compiled) {
        if let Some(Step::Contract(contract)) = self.steps.get_mut(step) {
            contract.compiled = Some(compiled);
        }
    }

    pub fn contract(&self, step: usize) -> Option<&ContractStep> {
        match self.steps.get(step)? {
            Step::Contract(contract) => Some(contract),
            _ => None,
        }
    }

    pub fn contracts(&self) -> impl DoubleEndedIterator<Item = (usize, &ContractStep)> {
        (0..self.steps.len()).filter_map(|step| Some((step, self.contract(step)?)))
    }

    pub fn machines(&self) -> impl DoubleEndedIterator<Item = (usize, &MachineStep)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match step {
            Step::Machine(machine) => Some((index, machine)),
            _ => None,
        })
    }

    /// The machine that the code is written from: a person's, or else the model's best.
    pub fn machine(&self) -> Option<&MachineStep> {
        MachineStep::best(self.machines().map(|(_, machine)| machine))
    }

    pub fn sketch(&self) -> Option<&SketchStep> {
        self.steps.iter().find_map(|step| match step {
            Step::Sketch(sketch) => Some(sketch),
            _ => None,
        })
    }

    pub fn fsm(&self) -> Option<&Fsm> {
        self.machine()?.fsm.as_deref()
    }

    /// Whether the design has changed since the code was written. Moving a state is no change.
    pub fn is_stale_for(&self, current: &Fsm) -> bool {
        let printed = self.contracts().filter_map(|(_, step)| Some(&step.printing.as_ref()?.fsm));
        let current = current.design();
        self.fsm().is_some()
            && !self.fsm().into_iter().chain(printed).any(|it| it.design() == current)
    }

    /// The machine with the bodies of the best revision, where that was printed; otherwise the
    /// machine that the code was written from.
    pub fn final_fsm(&self) -> Option<&Fsm> {
        let revisions = self.revisions();
        let printed = revisions.iter().take_while(|it| !it.record.is_edit()).count();
        let best = Revision::best(&revisions[..printed]).and_then(|it| it.record.printing.as_ref());
        best.map(|printing| &printing.fsm).or(self.fsm())
    }

    /// What has arrived of the machine in a reply.
    pub fn arriving_machine(&self, reply_so_far: &str) -> Option<Fsm> {
        match self.is_guided() {
            true => self.designed(reply_so_far).map(|(fsm, _)| fsm),
            false => fsm::read_partial(reply_so_far),
        }
    }

    /// What has arrived of the code in a reply.
    pub fn arriving_source(&self, reply_so_far: &str) -> String {
        match self.is_guided() {
            true => longest_block(reply_so_far).into(),
            false => source_in_reply(reply_so_far),
        }
    }
}
