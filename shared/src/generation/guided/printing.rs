//! What the record keeps of a source that was printed from a machine.

use serde::{Deserialize, Serialize};

use crate::fsm::{Fsm, TransitionId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Printing {
    pub fsm: Fsm,
    /// What the model was asked to write in this step.
    pub asked: Vec<Blank>,
    /// A sentence for each change that needed no model.
    pub mends: Vec<String>,
    /// How many rounds of such changes it took, since the model last wrote.
    pub rounds: u8,
    pub holes: Vec<String>,
    /// Code that compiles, but cannot be what was meant.
    pub flaws: Vec<Fault>,
    /// A sentence for each check or payment that was left out on the way here.
    pub losses: Vec<String>,
    /// What did not compile, in this step or in the rounds that it sums up.
    pub errors: Vec<Fault>,
}

/// A place in a machine that the model can be asked to write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blank {
    Constructor,
    Body(String),
    Callers(String),
    /// With its deadlines.
    Guard(TransitionId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub blank: Blank,
    pub message: String,
    /// What was written there.
    pub code: String,
    /// A variable that it should set and does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unset: Option<String>,
    /// The line, or the name, by which the statements at fault are known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<String>,
}

impl Fault {
    pub(super) fn new(fsm: &Fsm, blank: Blank, message: String) -> Self {
        Self {
            code: blank.code(fsm).unwrap_or_default(),
            blank,
            message,
            unset: None,
            culprit: None,
        }
    }
}
