//! The timeline: a title and an outcome for each step.

use super::verdict::{code_checks, machine_check, worst};
use super::{
    Check, FailureStep, Generation, MachineStep, Printing, Purpose, Revision, Standing, Step,
};
use crate::examples::EXAMPLES;
use crate::wire::FailureKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub step: usize,
    pub title: &'static str,
    /// What a narrow question was about, such as one function.
    pub subject: Option<String>,
    pub outcome: Check,
    /// For a contract, the number of its revision.
    pub revision: Option<usize>,
    /// For a contract, whether it is the result of the run.
    pub best: bool,
    /// What to know beyond the outcome, such as that a repair was set aside.
    pub remarks: Vec<String>,
    /// The changes that were made to the model's work without asking it.
    pub mends: Vec<String>,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::DraftMachine => "Draft the machine",
            Self::RepairMachine => "Repair the machine",
            Self::DraftSketch => "Model the contract",
            Self::WriteContract => "Write the contract",
            Self::WriteBodies => "Write the bodies",
            Self::FixErrors => "Compile repair",
            Self::FillGaps => "Completeness repair",
            Self::FixFlaws => "Logic repair",
            Self::FixFindings => "Security repair",
            Self::FixViolations => "Violation repair",
            Self::DesignAgain => "Start over with a new design",
        }
    }
}

impl Generation {
    pub const ANALYSIS_TITLE: &str = "Check with solc and Slither";

    pub fn timeline(&self) -> Vec<Entry> {
        let revisions = self.revisions();
        let best = Revision::best(&revisions);
        let entries = self.steps.iter().enumerate().map(|(index, step)| {
            let revision = revisions.iter().find(|revision| revision.step == index);
            let cut_off = step.exchange().is_some_and(|exchange| exchange.reply.cut_off);
            let cut_off = cut_off.then(|| "The reply was cut off at the length limit.".to_owned());
            let set_aside = match step {
                Step::Machine(machine) => self.machine_set_aside(index, machine),
                _ => revision.zip(best).and_then(|(this, best)| set_aside(this, best)),
            };
            Entry {
                step: index,
                title: title(step, index),
                subject: subject(step),
                outcome: match step {
                    Step::Machine(machine) => machine_check(machine),
                    Step::Sketch(_) => {
                        Check::new(Standing::Unknown, "This notation is not checked")
                    }
                    Step::Contract(step) if step.claimed => {
                        self.contract_outcome(revision).into_recorded()
                    }
                    Step::Contract(_) => self.contract_outcome(revision),
                    Step::Failure(step) => failure_outcome(step),
                    Step::AnotherRound => Check::new(Standing::Pass, "At your request"),
                },
                revision: revision.map(|revision| revision.number),
                best: best.is_some_and(|best| best.step == index),
                remarks: cut_off.into_iter().chain(set_aside).collect(),
                mends: match step {
                    Step::Machine(machine) => machine.notes.clone(),
                    _ => printing(step).map(|it| it.mends.clone()).unwrap_or_default(),
                },
            }
        });
        entries.collect()
    }

    /// A sentence that names the examples that the model was shown, if it was shown any.
    pub fn credit(&self) -> Option<String> {
        let titles = self.examples.iter().map(|id| {
            EXAMPLES.iter().find(|example| example.id == id).map_or(id.as_str(), |it| it.title)
        });
        let titles = titles.collect::<Vec<_>>().join(", ");
        (!titles.is_empty()).then(|| format!("Examples shown to the model: {titles}."))
    }

    /// The earlier machine or source that `step` changed, and its own, for a diff.
    pub fn versions(&self, step: usize) -> (Option<String>, Option<String>) {
        let tidy = |machine: &MachineStep| match &machine.fsm {
            Some(fsm) => crate::fsm::write(&fsm.design()),
            None => machine.text.clone(),
        };
        match self.steps.get(step) {
            Some(Step::Machine(machine)) => {
                (self.rewound(step).machine().map(tidy), Some(tidy(machine)))
            }
            Some(Step::Contract(contract)) => {
                let parent = contract.parent.and_then(|parent| self.contract(parent));
                (parent.map(|parent| parent.source.clone()), Some(contract.source.clone()))
            }
            _ => (None, None),
        }
    }

    fn machine_set_aside(&self, step: usize, machine: &MachineStep) -> Option<String> {
        let so_far = self.machines().take_while(|(at, _)| *at <= step).map(|(_, it)| it);
        let is_best = MachineStep::best(so_far).is_some_and(|best| std::ptr::eq(best, machine));
        (!is_best).then(|| "Set aside: it is worse than an earlier machine.".into())
    }

    fn contract_outcome(&self, revision: Option<&Revision>) -> Check {
        let checks = revision.map(|revision| code_checks(revision, &self.accepted));
        let code = match worst(&checks.unwrap_or_default()) {
            check if check.standing == Standing::Pass => {
                Check::new(Standing::Pass, "Compiles, with no findings")
            }
            check => check,
        };
        let Some(run) = revision.and_then(|it| self.verification_check(it)) else { return code };
        let summary = format!("{}. {}", code.summary, run.summary);
        Check { standing: code.standing.max(run.standing), summary, ..code }.with(run.details)
    }
}

fn title(step: &Step, index: usize) -> &'static str {
    match (step, step.exchange()) {
        (_, Some(exchange)) => exchange.purpose.title(),
        (Step::Machine(_), None) if index == 0 => "Your machine",
        (Step::Machine(_), None) => "Machine approved",
        (Step::Contract(step), None) if step.is_edit() => "Your edit",
        (Step::Contract(step), None) if step.parent.is_none() => "Print the contract",
        (Step::Contract(_), None) => "Repair without the model",
        (Step::Failure(step), None) => {
            step.purpose.map_or(Generation::ANALYSIS_TITLE, Purpose::title)
        }
        (_, None) => "Another round of repairs",
    }
}

fn printing(step: &Step) -> Option<&Printing> {
    match step {
        Step::Contract(contract) => contract.printing.as_ref(),
        _ => None,
    }
}

fn subject(step: &Step) -> Option<String> {
    let printing = printing(step)
        .filter(|_| step.exchange().is_some_and(|it| it.purpose != Purpose::WriteBodies))?;
    Some(printing.asked.first()?.describe(&printing.fsm))
}

fn failure_outcome(step: &FailureStep) -> Check {
    let (standing, summary) = match step.failure.kind {
        FailureKind::Stopped => (Standing::Unknown, "Stopped"),
        FailureKind::Model => (Standing::Fail, "The model server failed"),
        FailureKind::PromptTooLong => (Standing::Fail, "Too long for this model"),
        FailureKind::Tool => (Standing::Fail, "A tool could not run"),
        FailureKind::Network => (Standing::Fail, "The server cannot be reached"),
        FailureKind::Refused => (Standing::Fail, "The server refused it"),
        FailureKind::Locked => (Standing::Fail, "The access code is needed"),
        FailureKind::Busy => (Standing::Fail, "The server is busy"),
    };
    Check::new(standing, summary).with([step.failure.message.clone()])
}

fn set_aside(revision: &Revision, best: &Revision) -> Option<String> {
    (revision.number > best.number && revision.analysis().is_some())
        .then(|| format!("Set aside: it is no better than revision {}.", best.number))
}
