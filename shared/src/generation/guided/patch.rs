//! Keeps the sound statements of a faulty body, so that only the rest is asked for.

use super::Fault;
use super::events::statements;
use crate::mend::code::{Code, Tokens, among};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub(super) rest: String,
    pub(super) dropped: Vec<String>,
    /// Variables that the body is known to lack an update of.
    pub(super) unset: Vec<String>,
}

impl Patch {
    /// Empty where there is nothing to keep.
    pub(super) fn of(faults: &[Fault]) -> Self {
        let Some(Fault { code, .. }) = faults.last() else { return Self::default() };
        let faults = || faults.iter().filter(|it| it.code == *code);
        let culprits: Vec<_> = faults().filter_map(|it| it.culprit.as_deref()).collect();
        let (rest, dropped) = split(code, |code, statement| {
            let text = code.slice(statement.clone());
            culprits.iter().any(|it| match it.contains([' ', '(', ';']) {
                true => text.contains(it) || it.contains(text),
                false => statement.clone().any(|at| code.at(at) == *it),
            })
        });
        if dropped.is_empty() && !culprits.is_empty() {
            return Self::default();
        }
        Self { rest, dropped, unset: faults().filter_map(|it| it.unset.clone()).collect() }
    }

    pub(super) fn has_dropped(&self, words: &str) -> bool {
        self.dropped.iter().any(|statement| has_word(statement, words))
    }

    /// The dropped statements that were checks or payments, whose loss a person should know of.
    pub(super) fn losses(&self) -> impl Iterator<Item = &String> {
        self.dropped.iter().filter(|it| has_word(it, CHECKS) || has_word(it, PAYMENTS))
    }
}

pub const CHECKS: &str = "require revert assert";
pub const PAYMENTS: &str =
    "transfer send call sendValue transferFrom safeTransfer safeTransferFrom";

pub fn has_word(text: &str, words: &str) -> bool {
    let code = Code::new(text);
    code.all().any(|at| among(words, code.at(at)))
}

/// Whether a statement starts with that name, as one that updates it does.
pub fn updates(text: &str, name: &str) -> bool {
    let code = Code::new(text);
    code.all().any(|at| code.at(at) == name && code.starts_statement(at))
}

/// The statements that stay, and those that go: the unwanted, and all that use their locals.
pub fn split(body: &str, is_unwanted: impl Fn(&Code, &Tokens) -> bool) -> (String, Vec<String>) {
    let code = Code::new(body);
    let (mut kept, mut dropped, mut locals) = (Vec::new(), Vec::new(), Vec::new());
    for statement in statements(&code) {
        let uses_local =
            statement.clone().any(|at| code.is_reference(at) && locals.contains(&code.at(at)));
        if uses_local || is_unwanted(&code, &statement) {
            let assignment = code.outermost(statement.clone()).find(|at| code.at(*at) == "=");
            let local = assignment.filter(|at| *at > statement.start + 1 && code.is_name(at - 2));
            locals.extend(local.map(|at| code.before(at)));
            dropped.push(code.slice(statement).to_owned());
        } else {
            kept.push(code.slice(statement));
        }
    }
    (kept.join("\n"), dropped)
}
