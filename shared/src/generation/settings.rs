//! The choices that a person makes before a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::check::Rules;
use crate::wire::{ChatRequest, Message};

/// The paper's largest feedback count.
pub const MAX_FEEDBACK: u8 = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Direct,
    Cml,
    Icontractml,
    Mealy,
    Fsm,
    FsmScg,
    #[default]
    Guided,
}

impl Method {
    pub const ALL: [Self; 7] = [
        Self::Direct,
        Self::Cml,
        Self::Icontractml,
        Self::Mealy,
        Self::Fsm,
        Self::FsmScg,
        Self::Guided,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Cml => "cml",
            Self::Icontractml => "icontractml",
            Self::Mealy => "mealy",
            Self::Fsm => "fsm",
            Self::FsmScg => "fsm-scg",
            Self::Guided => "guided",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Direct => "The contract alone, with no machine and no repairs.",
            Self::Cml => "A model in the Contract Modeling Language, then the contract.",
            Self::Icontractml => "Participants, assets and transactions, then the contract.",
            Self::Mealy => "A plain Mealy machine, unchecked, then the contract.",
            Self::Fsm => "A checked machine, then the contract, with no repairs to the code.",
            Self::FsmScg => "A checked machine, then the contract, repaired with solc and Slither.",
            Self::Guided => {
                "A typed machine, printed as the contract. The model writes only the bodies."
            }
        }
    }

    /// Whether it goes through a SmartFSM.
    pub fn uses_machine(self) -> bool {
        matches!(self, Self::Fsm | Self::FsmScg | Self::Guided)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|method| method.name() == name);
        found.ok_or_else(|| format!("the methods are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub method: Method,
    pub rules: Rules,
    /// The paper's n: up to 2n repairs of the machine, n for the compiler and n for Slither.
    pub feedback: u8,
    /// Wait for a person to approve the machine before any code is written.
    pub approve: bool,
    /// A model's id; the server's default when absent.
    pub model: Option<String>,
    pub temperature: f64,
    pub top_p: f64,
    pub seed: Option<u32>,
    /// Hold the model to the machine's JSON form, where its server can.
    pub schema: bool,
    /// Show `guided` no example of the same kind as the one that is closest to the requirement.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub other_kinds_only: bool,
    /// The ids of examples that `guided` is never shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withheld_examples: Vec<String>,
    /// Have `fsm-scg` verify each revision and repair violations, as `guided` always does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fix_violations: bool,
    /// Let `guided` start over once. A stored run that lacks the key has ended without.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub start_over: bool,
}

impl Default for Settings {
    /// The feedback count and the sampling are the paper's.
    fn default() -> Self {
        Self {
            method: Method::default(),
            rules: Rules::default(),
            feedback: 1,
            approve: false,
            model: None,
            temperature: 0.6,
            top_p: 0.9,
            seed: None,
            schema: true,
            other_kinds_only: false,
            withheld_examples: Vec::new(),
            fix_violations: false,
            start_over: true,
        }
    }
}

impl Settings {
    pub(super) fn chat(&self, messages: Vec<Message>) -> ChatRequest {
        ChatRequest {
            model: self.model.clone(),
            messages,
            temperature: Some(self.temperature),
            top_p: Some(self.top_p),
            seed: self.seed,
            ..ChatRequest::default()
        }
    }
}
