//! What a verification found.

use serde::{Deserialize, Serialize};

use super::{Matching, Subject};
use crate::evm::Sequence;
use crate::fsm::{Element, Fsm};
use crate::text::{Span, count_of};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub matching: Matching,
    /// The creation of each item, then each transition.
    pub transitions: Vec<TransitionReport>,
    pub violations: Vec<Violation>,
    pub stranded: Vec<Stranded>,
    pub unchecked: Vec<Unchecked>,
    pub seed: u64,
    /// How many calls the search made.
    pub calls: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TransitionReport {
    /// An `Element::Transition`, or an `Element::Item` for the creation of an item.
    pub element: Element,
    /// Empty for a creation.
    pub from: String,
    pub action: String,
    pub to: String,
    pub status: Status,
    pub proof: Proof,
    /// Its function in the source.
    pub span: Option<Span>,
    /// Calls whose last one takes it.
    pub witness: Option<Sequence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Works,
    /// A violation is about it.
    Broken,
    /// No call took it. This is not a failure.
    #[default]
    Untested,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Proved,
    Unknown,
    #[default]
    NotTried,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Violation {
    pub kind: ViolationKind,
    pub message: String,
    /// The contract's function, or `constructor`.
    pub function: String,
    pub span: Option<Span>,
    /// The transitions and creations that it breaks.
    pub breaks: Vec<Element>,
    /// What the contract did, where the diagram has no such line.
    pub extra_move: Option<Move>,
    /// Calls whose last one shows it. None of them can be left out.
    pub sequence: Sequence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ViolationKind {
    /// The contract starts in another state.
    InitialState,
    /// A function succeeds in a state that does not allow it.
    WrongState,
    /// An action leads to another state than its transition does.
    WrongTarget,
    /// An action succeeds and the state stays.
    MissingMove,
    /// A function that is no action of the machine changes its state.
    HiddenMove,
    /// Two calls, one inside the other, do what no order of the two may.
    Reentry,
    Caller,
    Guard,
    Deadline,
    /// The trigger is not emitted, or has a wrong value.
    Event,
}

/// States go by their index in `Fsm::states`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Move {
    /// Absent for an item that does not exist, or a value that is no state of the diagram.
    pub from: Option<usize>,
    pub function: String,
    pub to: Option<usize>,
}

/// Ether that is left in a final state, and that no call was found to take out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stranded {
    /// The index in `Fsm::states`.
    pub state: usize,
    pub wei: String,
    pub message: String,
    pub sequence: Sequence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unchecked {
    pub element: Element,
    pub message: String,
}

impl Report {
    /// A report in which nothing has been tested yet.
    pub fn untested(fsm: &Fsm, subject: &Subject, matching: Matching) -> Self {
        let entry = |element, from: &str, action: &str, to: &str| TransitionReport {
            element,
            from: from.into(),
            action: action.into(),
            to: to.into(),
            status: Status::Untested,
            proof: Proof::NotTried,
            span: matching.function(action).and_then(|function| subject.span_of(function)),
            witness: None,
        };
        let creations = fsm.items.iter().enumerate();
        let creations =
            creations.map(|(at, it)| entry(Element::Item(at), "", &it.action, &it.initial_state));
        let transitions = fsm.transitions().map(|(id, it)| {
            entry(Element::Transition(id), &fsm.states[id.state].name, &it.action, &it.target)
        });
        let transitions = creations.chain(transitions).collect();
        let unchecked = super::unchecked::list(fsm, subject, &matching);
        Self { transitions, unchecked, matching, ..Self::default() }
    }

    /// Whether no violation was found. Transitions may still be untested.
    pub fn obeys(&self) -> bool {
        self.violations.is_empty()
    }

    pub fn count(&self, status: Status) -> usize {
        self.transitions.iter().filter(|transition| transition.status == status).count()
    }

    pub fn transition(&self, element: Element) -> Option<&TransitionReport> {
        self.transitions.iter().find(|transition| transition.element == element)
    }

    /// The moves that the contract made and the diagram lacks, each once.
    pub fn extra_moves(&self) -> Vec<&Move> {
        let mut seen = std::collections::HashSet::new();
        let moves = self.violations.iter().filter_map(|violation| violation.extra_move.as_ref());
        moves.filter(|it| seen.insert(*it)).collect()
    }

    /// Such as "No violation in 4000 calls. 3 transitions: 2 working, 1 untested."
    pub fn summary(&self) -> String {
        let found = match self.violations.len() {
            0 => "No violation".into(),
            count => count_of(count, "violation"),
        };
        let counts = [
            (self.count(Status::Works), "working"),
            (self.count(Status::Broken), "broken"),
            (self.count(Status::Untested), "untested"),
            (self.transitions.iter().filter(|it| it.proof == Proof::Proved).count(), "proved"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts.map(|(count, word)| format!("{count} {word}")).collect();
        format!(
            "{found} in {}. {}{}{}.",
            count_of(self.calls as usize, "call"),
            count_of(self.transitions.len(), "transition"),
            if counts.is_empty() { "" } else { ": " },
            counts.join(", ")
        )
    }
}

impl ViolationKind {
    /// As in JSON.
    pub fn code(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }
}
