//! The versioned form in which drafts are stored and backed up.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Millis;
use crate::check::Rules;
use crate::exercise::Exercise;
use crate::fsm::{self, Fsm};
use crate::generation::{Acceptance, Generation};
use crate::session::Hints;
use crate::text::outer_braces;

/// Raised when an older page would misread a record.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    pub id: String,
    pub name: String,
    /// A person chose the name, so it no longer follows the contract's.
    #[serde(default)]
    pub named: bool,
    #[serde(default, skip_serializing_if = "OwnContract::is_empty")]
    pub contract: OwnContract,
    pub changed_at: Millis,
    pub requirement: String,
    /// The machine as it was typed, which need not be valid.
    pub text: String,
    #[serde(default)]
    pub rules: Rules,
    #[serde(default)]
    pub generations: Vec<Generation>,
    #[serde(default, skip_serializing_if = "Hints::is_empty")]
    pub hints: Hints,
    /// What the draft is an answer to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exercise: Option<Exercise>,
}

/// What a person has done with the contract that is printed from the machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnContract {
    /// The source, once it was edited outside the bodies and so no longer follows the machine.
    pub edited: Option<String>,
    pub accepted: Vec<Acceptance>,
}

impl OwnContract {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Draft {
    /// A named draft with an empty machine. It has no id yet.
    pub fn blank(name: &str, requirement: &str, rules: Rules) -> Self {
        let (name, requirement) = (name.to_owned(), requirement.into());
        let text = Self::empty_machine();
        Self { named: !name.is_empty(), name, requirement, text, rules, ..Self::default() }
    }

    pub fn empty_machine() -> String {
        fsm::write(&Fsm { contract_name: "Untitled".into(), ..Fsm::default() })
    }

    /// The same work as a draft of its own, with `note` after its name.
    pub fn copy(self, id: String, note: &str) -> Self {
        Self { id, name: format!("{} ({note})", self.name), named: true, ..self }
    }
}

/// A draft's machine and requirement, as they once stood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    pub changed_at: Millis,
    /// The last change that led to it.
    pub label: String,
    pub requirement: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("it was saved by a newer version of FSM-SCG")]
    Newer,
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("it has since been changed or deleted in another tab")]
    Gone,
}

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    #[serde(rename = "fsmScgDrafts")]
    format: u32,
    content: T,
}

fn format_of(record: &str) -> serde_json::Result<u32> {
    serde_json::from_str::<Envelope<serde::de::IgnoredAny>>(record).map(|envelope| envelope.format)
}

pub(super) fn write<T: Serialize>(content: &T) -> String {
    serde_json::to_string(&Envelope { format: FORMAT, content }).expect("every key is a string")
}

pub(super) fn read<T: DeserializeOwned>(record: &str) -> Result<T, RecordError> {
    let damaged = |error: serde_json::Error| RecordError::Damaged(error.to_string());
    if format_of(record).map_err(damaged)? > FORMAT {
        return Err(RecordError::Newer);
    }
    serde_json::from_str::<Envelope<T>>(record).map(|envelope| envelope.content).map_err(damaged)
}

pub fn write_backup(drafts: &[Draft]) -> String {
    write(&drafts)
}

/// `None` when the text is not meant as a backup at all. A fence or a note may stand around it.
pub fn read_backup(text: &str) -> Option<Result<Vec<Draft>, RecordError>> {
    text.contains("\"fsmScgDrafts\":").then(|| read(outer_braces(text)))
}
