//! Why each item was left out, and of which sets.

use serde::Serialize;
use serde_json::json;
use server::cli::snippet::inert;

use super::Set;
use super::lines::Lines;

/// A compiler's message may quote a whole line of a minified file.
const MAX_DETAIL_CHARACTERS: usize = 400;
/// Input that cannot be read may be a slip of the user's, so the first few are said at once.
const MAX_WARNINGS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reason {
    pub name: &'static str,
    /// The sets that lose the item.
    #[serde(skip)]
    pub sets: &'static [Set],
    pub meaning: &'static str,
}

macro_rules! reasons {
    ($($sets:expr => { $($constant:ident $name:literal $meaning:literal,)* })*) => {
        impl Reason {
            $($(pub const $constant: Self = Self { name: $name, sets: $sets, meaning: $meaning };)*)*
        }
    };
}

reasons! {
    Set::ALL => {
        UNREADABLE "unreadable" "A file or a row that cannot be read",
        NO_CODE "no-code" "It holds no Solidity",
        TOO_LARGE "too-large" "It is larger than a source may be",
        CUT_OFF "cut-off" "Its braces do not match",
        TEST_CODE "test-code" "A test or a script of its project",
        DUPLICATE "duplicate" "A more complete near-duplicate was kept",
        EXCLUDED "excluded" "It, or a near-duplicate, is close to an evaluation task",
        REJECTED "rejected" "A person rejected it",
    }
    Set::OF_CONTRACTS => {
        NO_CONTRACT "no-contract" "An interface, library, base, import or lone function",
        UNLABELLED "unlabelled" "It lacks labels, and no model was to write them",
        TOO_LONG "too-long" "Too long with its imports, or for the model's context",
        DOES_NOT_COMPILE "does-not-compile" "Its code does not compile",
        BAD_MACHINE "bad-machine" "Its machine cannot be read, or fails the checks",
        FEW_STATES "few-states" "Its machine has fewer states than was asked",
        INCOMPLETE "incomplete" "The code lacks a function of its machine, or cannot be deployed",
        CONTRADICTED "contradicted" "A sequence of calls shows that the code breaks the machine",
        BAD_REQUIREMENT "bad-requirement" "Its requirement is too short, too long, cut off or code",
        LOW_SCORE "low-score" "The model scored it too low, or gave no scores",
        NOT_ACCEPTED "not-accepted" "No person has accepted it",
        FAILED "failed" "The model's server or a tool failed; the next run tries again",
    }
    Set::WRITING_CODE => {
        OLD_SOLIDITY "old-solidity" "It does not compile as Solidity 0.8, which the prompts ask for",
    }
    Set::WRITING_MACHINES => {
        SEVERAL_LIFECYCLES "several-lifecycles" "The paper's keys cannot hold its machine",
    }
    &[Set::Guided] => {
        NO_STEPS "no-steps" "No replies were found that take `guided` to a sound contract",
    }
    &[Set::A2c] => {
        NO_COMMENTS "no-comments" "No function with a body has a comment that describes it",
        SYNTAX "syntax" "A file or a function that does not parse",
        LONG_FUNCTION "long-function" "A function that is too long with its comment",
        REPEATED_FUNCTION "repeated-function" "The same function is in the set already",
        EXCLUDED_FUNCTION "excluded-function" "A function close to one of an evaluation task",
        LEAKED_FUNCTION "leaked-function" "A function of the test split close to one in training",
    }
}

#[derive(Serialize)]
pub struct Count {
    #[serde(flatten)]
    pub reason: Reason,
    pub sets: Vec<Set>,
    pub count: usize,
}

pub struct Dropped {
    lines: Lines,
    chosen: Vec<Set>,
    /// In the order in which the reasons first came up.
    counts: Vec<Count>,
}

impl Dropped {
    pub fn new(lines: Lines, chosen: &[Set]) -> Self {
        Self { lines, chosen: chosen.to_vec(), counts: Vec::new() }
    }

    /// Says nothing if no chosen set loses by it.
    pub fn add(&mut self, id: &str, reason: Reason, detail: &str) -> anyhow::Result<()> {
        let sets: Vec<_> =
            reason.sets.iter().copied().filter(|set| self.chosen.contains(set)).collect();
        if sets.is_empty() {
            return Ok(());
        }
        let detail = if detail.is_empty() { reason.meaning } else { detail };
        let detail: String = detail.chars().take(MAX_DETAIL_CHARACTERS).collect();
        self.lines
            .add(&json!({ "id": id, "reason": reason.name, "detail": detail, "sets": sets }))?;
        let known = self.counts.iter_mut().find(|it| it.reason.name == reason.name);
        if reason == Reason::UNREADABLE && known.as_ref().is_none_or(|it| it.count < MAX_WARNINGS) {
            eprintln!("warning: {}", inert(&format!("cannot read {id}: {detail}")));
        }
        match known {
            Some(known) => known.count += 1,
            None => self.counts.push(Count { reason, sets, count: 1 }),
        }
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Vec<Count>> {
        self.lines.finish()?;
        Ok(self.counts)
    }
}
