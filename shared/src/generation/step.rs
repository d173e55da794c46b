//! The kinds of step that a generation records.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Printing, Verification};
use crate::check::{Rules, check_text};
use crate::fsm::{self, Fsm};
use crate::link::Compiled;
use crate::wire::{Analysis, Failure, Message, Reply};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Step {
    Machine(MachineStep),
    Sketch(SketchStep),
    Contract(Box<ContractStep>),
    Failure(FailureStep),
    /// A person asked for one more round of repairs.
    AnotherRound,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MachineStep {
    /// Absent when a person supplied or approved the machine.
    pub exchange: Option<Exchange>,
    pub text: String,
    /// Absent when the text cannot be read.
    pub fsm: Option<Box<Fsm>>,
    pub problems: Vec<Problem>,
    /// What was left out of the model's design, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// A baseline's model of the contract, in its own notation. Nothing checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SketchStep {
    pub exchange: Exchange,
    pub text: String,
}

/// A diagnostic as it is stored: without places and repairs, which are worked out again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub error: bool,
    pub code: String,
    pub message: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContractStep {
    /// Absent when a person edited the source, or when the step needed no model.
    pub exchange: Option<Exchange>,
    /// The step whose source this one was made from.
    pub parent: Option<usize>,
    pub source: String,
    /// Absent until this very source has been analysed.
    pub analysis: Option<Analysis>,
    /// Present when the source was printed from a machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printing: Option<Printing>,
    /// Absent until this very source has been run against its machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
    /// The analysis and the verification came from someone else, and have not been checked here.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub claimed: bool,
    /// It is run only where there is no compiler, and never counts as checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiled: Option<Compiled>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FailureStep {
    /// What the model was asked; absent when an analysis failed.
    pub purpose: Option<Purpose>,
    pub failure: Failure,
    /// What had arrived of the reply.
    pub partial: String,
    pub retried: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub purpose: Purpose,
    pub prompt: Vec<Message>,
    pub reply: Reply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    DraftMachine,
    RepairMachine,
    DraftSketch,
    WriteContract,
    WriteBodies,
    FixErrors,
    FillGaps,
    FixFlaws,
    FixFindings,
    FixViolations,
    /// `guided` starts over. The design is kept as a contract of holes, beside the first attempt.
    DesignAgain,
}

impl Purpose {
    pub fn makes_machine(self) -> bool {
        matches!(self, Self::DraftMachine | Self::RepairMachine)
    }

    pub fn makes_contract(self) -> bool {
        !self.makes_machine() && !matches!(self, Self::DraftSketch | Self::DesignAgain)
    }

    /// Whether it changes code that works, as opposed to writing what is missing or cannot work.
    pub(super) fn refines(self) -> bool {
        matches!(self, Self::FixFindings | Self::FixViolations)
    }
}

impl Step {
    pub fn exchange(&self) -> Option<&Exchange> {
        match self {
            Self::Machine(step) => step.exchange.as_ref(),
            Self::Sketch(step) => Some(&step.exchange),
            Self::Contract(step) => step.exchange.as_ref(),
            Self::Failure(_) | Self::AnotherRound => None,
        }
    }
}

impl ContractStep {
    /// A source that is yet to be analysed.
    pub fn written(exchange: Option<Exchange>, parent: Option<usize>, source: String) -> Self {
        Self {
            exchange,
            parent,
            source,
            analysis: None,
            printing: None,
            verification: None,
            claimed: false,
            compiled: None,
        }
    }

    /// Whether a person wrote it.
    pub fn is_edit(&self) -> bool {
        self.exchange.is_none() && self.printing.is_none()
    }
}

impl MachineStep {
    pub(super) fn checked(exchange: Option<Exchange>, text: &str, rules: Rules) -> Self {
        let document = check_text(text, rules);
        let problems = document.diagnostics.iter().map(|diagnostic| Problem {
            error: diagnostic.is_error(),
            code: diagnostic.code.to_string(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
        });
        let problems = problems.collect();
        Self {
            exchange,
            text: text.into(),
            fsm: document.fsm.map(Box::new),
            problems,
            notes: Vec::new(),
        }
    }

    /// A person's, or else the one with the fewest errors; of equals, the latest.
    pub(super) fn best<'a>(machines: impl Iterator<Item = &'a Self>) -> Option<&'a Self> {
        machines.max_by_key(|machine| {
            (machine.exchange.is_none(), machine.fsm.is_some(), Reverse(machine.errors().count()))
        })
    }

    /// The machine or, of an unreadable one, the part that a person can go on from.
    pub fn salvage(&self) -> Fsm {
        self.fsm.as_deref().cloned().or_else(|| fsm::read_partial(&self.text)).unwrap_or_default()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.error)
    }
}
