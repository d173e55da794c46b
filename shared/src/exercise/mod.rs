//! Exercises: a requirement with the properties and traces that a student's machine must meet.

mod hand_in;
mod marking;

use std::collections::BTreeSet;

pub use hand_in::{HandIn, MAX_LINKS_IN_A_FILE};
pub use marking::{Goal, Marks, Name};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::check::Rules;
use crate::draft::Draft;
use crate::fsm::{Fsm, Property, TooLarge, Trace};
use crate::generation::MAX_REQUIREMENT_CHARACTERS;
use crate::text::outer_braces;

/// Raised when an older program would misread the file.
const FORMAT: u32 = 1;
const FORMAT_KEY: &str = "\"fsmScgExercise\"";

/// It holds nothing of the solution but the names in its properties and traces. An unknown key is
/// refused, since a misspelt one would silently take goals out of the marks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Exercise {
    pub title: String,
    pub requirement: String,
    pub rules: Rules,
    pub properties: Vec<Property>,
    pub traces: Vec<Trace>,
    /// The actions in traces that need no transition, such as a setting.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub outside_lifecycle: BTreeSet<String>,
}

impl Serialize for Exercise {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Marking runs on every edit, so the limits hold in links and backups too.
impl<'de> Deserialize<'de> for Exercise {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)?.within_limits().map_err(de::Error::custom)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExerciseError {
    #[error("it has no property or trace to meet")]
    NothingToMeet,
    #[error("its requirement is longer than {MAX_REQUIREMENT_CHARACTERS} characters")]
    LongRequirement,
    #[error("it has {} {}, and the limit is {}", .0.count, .0.things, .0.limit)]
    TooLarge(TooLarge),
    #[error("it was made by a newer version of FSM-SCG")]
    Newer,
    #[error("it is damaged ({0})")]
    Damaged(String),
}

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "fsmScgExercise")]
    format: u32,
    #[serde(flatten)]
    rest: serde_json::Value,
}

#[derive(Serialize)]
struct File<'a> {
    #[serde(rename = "fsmScgExercise")]
    format: u32,
    #[serde(flatten)]
    exercise: &'a Exercise,
}

impl Exercise {
    /// Takes the properties and traces of a teacher's own machine.
    pub fn of(
        title: &str,
        requirement: &str,
        rules: Rules,
        solution: &Fsm,
    ) -> Result<Self, ExerciseError> {
        let in_lifecycle: BTreeSet<_> = solution.actions().collect();
        let named: BTreeSet<_> = solution.traces.iter().flat_map(|it| &it.actions).collect();
        let functions = solution.functions.iter().map(|function| &function.name);
        let outside = functions.filter(|it| named.contains(it) && !in_lifecycle.contains(&***it));
        let exercise = Self {
            title: title.trim().into(),
            requirement: requirement.trim().into(),
            rules,
            properties: solution.properties.clone(),
            traces: solution.traces.clone(),
            outside_lifecycle: outside.cloned().collect(),
        };
        exercise.validated()
    }

    /// Itself, if it can be marked.
    fn validated(self) -> Result<Self, ExerciseError> {
        if self.properties.is_empty() && self.traces.is_empty() {
            return Err(ExerciseError::NothingToMeet);
        }
        self.within_limits()
    }

    fn within_limits(self) -> Result<Self, ExerciseError> {
        if self.requirement.chars().count() > MAX_REQUIREMENT_CHARACTERS {
            return Err(ExerciseError::LongRequirement);
        }
        self.claimed_of(&Fsm::default()).within_limits().map_err(ExerciseError::TooLarge)?;
        Ok(self)
    }

    /// `None` when the text is not meant as an exercise file at all. A fence or a note may stand
    /// around it.
    pub fn read(text: &str) -> Option<Result<Self, ExerciseError>> {
        let json = text.contains(FORMAT_KEY).then(|| outer_braces(text))?;
        let damaged = |error: serde_json::Error| ExerciseError::Damaged(error.to_string());
        let read = || {
            let Header { format, rest } = serde_json::from_str(json).map_err(damaged)?;
            if format > FORMAT {
                return Err(ExerciseError::Newer);
            }
            Self::deserialize(rest).map_err(damaged)?.validated()
        };
        Some(read())
    }

    pub fn write(&self) -> String {
        let file = File { format: FORMAT, exercise: self };
        serde_json::to_string_pretty(&file).expect("every key is a string") + "\n"
    }

    /// What a student starts from: the requirement and an empty machine.
    pub fn blank_draft(&self) -> Draft {
        let blank = Draft::blank(&self.title, &self.requirement, self.rules);
        Draft { exercise: Some(self.clone()), ..blank }
    }

    /// The machine with this exercise's properties and traces in place of its own.
    fn claimed_of(&self, fsm: &Fsm) -> Fsm {
        Fsm { properties: self.properties.clone(), traces: self.traces.clone(), ..fsm.clone() }
    }
}
