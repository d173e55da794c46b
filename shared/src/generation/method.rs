//! The methods, as one pure step: given the generation so far, what happens next.

use super::{
    Blank, ContractStep, Generation, MachineStep, Method, Patch, Purpose, Revision, Step, prompts,
};
use crate::session::Inputs;
use crate::wire::{AnalysisRequest, ChatRequest, Failure, Message};

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "one exists at a time")]
pub enum Next {
    /// Answer with [`Generation::record_reply`].
    Ask(Question),
    /// Answer with [`Generation::record_analysis`].
    Analyze(AnalysisRequest),
    /// Search with the default settings, and answer with [`Generation::record_verification`].
    Verify(Box<Inputs>),
    /// Answer with [`Generation::approve`].
    AwaitApproval,
    /// Nothing happens until [`Generation::retry`].
    Failed(Failure),
    Done,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub purpose: Purpose,
    /// The step whose source is to be repaired.
    pub parent: Option<usize>,
    pub chat: ChatRequest,
    /// The places in the machine that the reply is to fill.
    pub blanks: Vec<Blank>,
    /// What the reply adds to, if it chooses from a menu.
    pub patch: Option<Patch>,
    /// The ids of the examples that it shows.
    pub examples: Vec<&'static str>,
}

impl Question {
    pub(super) fn new(purpose: Purpose, parent: Option<usize>, chat: ChatRequest) -> Self {
        Self { purpose, parent, chat, blanks: Vec::new(), patch: None, examples: Vec::new() }
    }
}

/// The repairs of the code that may still be asked for.
#[derive(Clone, Copy)]
struct Budget {
    compile: u8,
    security: u8,
    violations: u8,
}

impl Budget {
    fn of(rounds: u8) -> Self {
        Self { compile: rounds, security: rounds, violations: rounds }
    }
}

impl Generation {
    pub fn next(&self) -> Next {
        if let Some(Step::Failure(step)) = self.steps.last()
            && !step.retried
        {
            return Next::Failed(step.failure.clone());
        }
        if let Some(waiting) = self.unanalysed() {
            let source = waiting.source.clone();
            return Next::Analyze(AnalysisRequest { source, ..AnalysisRequest::default() });
        }
        if let Some(inputs) = self.unverified() {
            return Next::Verify(Box::new(inputs));
        }
        match self.contracts().next_back() {
            Some(_) if self.is_guided() => self.next_guided(false).map_or(Next::Done, Next::Ask),
            Some(latest) => self.next_repair(latest, self.budget()).map_or(Next::Done, Next::Ask),
            None => self.next_design_step().unwrap_or_else(|| {
                let bodies = self.is_guided().then(|| self.next_guided(false)).flatten();
                let whole = || self.question(Purpose::WriteContract, None, prompts::contract(self));
                Next::Ask(bodies.unwrap_or_else(whole))
            }),
        }
    }

    /// Whether the model has anything to repair, were it given another round.
    pub fn can_be_repaired(&self) -> bool {
        let latest = self.contracts().next_back().filter(|(_, step)| step.analysis.is_some());
        latest.is_some_and(|latest| match self.is_guided() {
            true => self.next_guided(true).is_some(),
            false => self.next_repair(latest, Budget::of(1)).is_some(),
        })
    }

    /// What a person's edit replaced is left alone: it may be the very source that solc cannot take.
    fn unanalysed(&self) -> Option<&ContractStep> {
        let mut newest_first = self.contracts().rev().map(|(_, step)| step);
        let found = newest_first.find(|step| step.analysis.is_none() || step.is_edit());
        found.filter(|step| step.analysis.is_none())
    }

    pub(super) fn next_design_step(&self) -> Option<Next> {
        if !self.settings.method.uses_machine() {
            let prompt = prompts::sketch(self).filter(|_| self.sketch().is_none())?;
            return Some(Next::Ask(self.question(Purpose::DraftSketch, None, prompt)));
        }
        let Some(machine) = self.machine() else {
            return Some(Next::Ask(match self.is_guided() {
                true => self.guided_design(None),
                false => self.question(Purpose::DraftMachine, None, prompts::machine(self)),
            }));
        };
        // A person's machine is never sent for repair or approval.
        machine.exchange.as_ref()?;
        match self.machine_repair(machine) {
            Some(question) => Some(Next::Ask(question)),
            None => self.settings.approve.then_some(Next::AwaitApproval),
        }
    }

    fn machine_repair(&self, machine: &MachineStep) -> Option<Question> {
        let repairs = self.machines().count() - 1;
        let allowed = repairs < 2 * usize::from(self.settings.feedback);
        (allowed && machine.errors().next().is_some()).then(|| {
            if self.is_guided() {
                return self.guided_design(Some(machine));
            }
            self.question(Purpose::RepairMachine, None, prompts::machine_repair(self, machine))
        })
    }

    /// Algorithm 1, bounded. A repair that broke the build is mended as it stands, since its fix
    /// may be sound; anything else starts again from the best revision.
    fn next_repair(&self, latest: (usize, &ContractStep), budget: Budget) -> Option<Question> {
        let (step, contract) = latest;
        if budget.compile > 0 && !contract.analysis.as_ref()?.compiles {
            let prompt = prompts::compile_feedback(self, contract);
            return Some(self.question(Purpose::FixErrors, Some(step), prompt));
        }
        let revisions = self.revisions();
        let best = Revision::best(&revisions).filter(|best| best.compiles())?;
        let (purpose, prompt) = if budget.compile > 0 && !best.gaps.is_empty() {
            (Purpose::FillGaps, prompts::completeness_feedback(self, best, &revisions))
        } else if budget.security > 0 && best.open_findings(&self.accepted).next().is_some() {
            (Purpose::FixFindings, prompts::security_feedback(self, best, &revisions))
        } else if budget.violations > 0 && self.verifies() && !best.record.breaches().is_empty() {
            (Purpose::FixViolations, prompts::violation_feedback(self, best, &revisions))
        } else {
            return None;
        };
        Some(self.question(purpose, Some(best.step), prompt))
    }

    fn budget(&self) -> Budget {
        let repairs = self.settings.method == Method::FsmScg;
        let mut budget = Budget::of(if repairs { self.settings.feedback } else { 0 });
        for step in &self.steps {
            match (step, step.exchange().map(|exchange| exchange.purpose)) {
                (Step::AnotherRound, _) => budget = Budget::of(1),
                // The model does not rewrite a person's edit unless asked to.
                (Step::Contract(step), _) if step.is_edit() => budget = Budget::of(0),
                (_, Some(Purpose::FixErrors | Purpose::FillGaps)) => {
                    budget.compile = budget.compile.saturating_sub(1);
                }
                (_, Some(Purpose::FixFindings)) => {
                    budget.security = budget.security.saturating_sub(1);
                }
                (_, Some(Purpose::FixViolations)) => {
                    budget.violations = budget.violations.saturating_sub(1);
                }
                _ => {}
            }
        }
        budget
    }

    fn question(&self, purpose: Purpose, parent: Option<usize>, prompt: Vec<Message>) -> Question {
        let mut chat = self.settings.chat(prompt);
        // With one seed throughout, a question asked twice would get the same failed answer.
        let asked = self.steps.iter().filter_map(Step::exchange).count() as u32;
        chat.seed = chat.seed.map(|seed| seed.wrapping_add(asked));
        chat.schema =
            (purpose.makes_machine() && self.settings.schema).then(prompts::machine_schema);
        Question::new(purpose, parent, chat)
    }
}
