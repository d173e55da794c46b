//! Ordering properties in words, and the choices from which one is put together.

use std::collections::HashSet;

use crate::fsm::{Fsm, Occurrence, Property};

/// To be shown once, wherever results are.
pub const SCOPE_NOTE: &str =
    "Properties and traces cover the graph, not the values of guards: any transition may be taken.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PropertyKind {
    NeverAfter,
    OnlyAfter,
    AfterOnlyAfter,
    CanFollow,
    AlwaysFollows,
    CanFinish,
}

impl PropertyKind {
    pub const ALL: [Self; 6] = [
        Self::NeverAfter,
        Self::OnlyAfter,
        Self::AfterOnlyAfter,
        Self::CanFollow,
        Self::AlwaysFollows,
        Self::CanFinish,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::NeverAfter => "A never after B",
            Self::OnlyAfter => "A only after B",
            Self::AfterOnlyAfter => "After A, B only after C",
            Self::CanFollow => "B can always follow A",
            Self::AlwaysFollows => "B always follows A",
            Self::CanFinish => "A final state can always be reached",
        }
    }

    /// The letters to fill in, in the order of `Property::occurrences`.
    pub fn slots(self) -> &'static [&'static str] {
        match self {
            Self::CanFinish => &[],
            Self::AfterOnlyAfter => &["A", "B", "C"],
            _ => &["A", "B"],
        }
    }

    /// The property with its slots filled from `chosen`, if there are enough.
    pub fn build(self, chosen: &[Occurrence]) -> Option<Property> {
        let slot = |index: usize| chosen.get(index).cloned();
        Some(match self {
            Self::NeverAfter => Property::NeverAfter { a: slot(0)?, b: slot(1)? },
            Self::OnlyAfter => Property::OnlyAfter { a: slot(0)?, b: slot(1)? },
            Self::AfterOnlyAfter => {
                Property::AfterOnlyAfter { a: slot(0)?, b: slot(1)?, c: slot(2)? }
            }
            Self::CanFollow => Property::CanFollow { a: slot(0)?, b: slot(1)? },
            Self::AlwaysFollows => Property::AlwaysFollows { a: slot(0)?, b: slot(1)? },
            Self::CanFinish => Property::CanFinish,
        })
    }
}

impl Property {
    pub fn kind(&self) -> PropertyKind {
        match self {
            Self::NeverAfter { .. } => PropertyKind::NeverAfter,
            Self::OnlyAfter { .. } => PropertyKind::OnlyAfter,
            Self::AfterOnlyAfter { .. } => PropertyKind::AfterOnlyAfter,
            Self::CanFollow { .. } => PropertyKind::CanFollow,
            Self::AlwaysFollows { .. } => PropertyKind::AlwaysFollows,
            Self::CanFinish => PropertyKind::CanFinish,
        }
    }

    /// The claim, with names between backticks.
    pub fn sentence(&self) -> String {
        let say = Occurrence::phrase;
        let mut sentence = match self {
            Self::NeverAfter { a, b } => format!("{} never happens after {}.", say(a), say(b)),
            Self::OnlyAfter { a, b } => format!("{} happens only after {}.", say(a), say(b)),
            Self::AfterOnlyAfter { a, b, c } => {
                format!("After {}, {} happens only after {}.", say(a), say(b), say(c))
            }
            Self::CanFollow { a, b } => format!("{} can always follow {}.", say(b), say(a)),
            Self::AlwaysFollows { a, b } => format!("{} always follows {}.", say(b), say(a)),
            Self::CanFinish => "A final state can always be reached.".into(),
        };
        sentence[..1].make_ascii_uppercase();
        sentence
    }
}

impl Occurrence {
    /// For a drop-down: "pay" or "enter Funded".
    pub fn label(&self) -> String {
        match self {
            Self::Action(name) => name.clone(),
            Self::Enter(name) => format!("enter {name}"),
        }
    }

    pub(super) fn phrase(&self) -> String {
        match self {
            Self::Action(name) => format!("`{name}`"),
            Self::Enter(name) => format!("entering `{name}`"),
        }
    }
}

/// Everything that a property can name: the actions, and then the states.
pub fn occurrences(fsm: &Fsm) -> Vec<Occurrence> {
    let actions = fsm.actions().map(|name| Occurrence::Action(name.into()));
    let entries = fsm.states.iter().map(|state| Occurrence::Enter(state.name.clone()));
    let mut seen = HashSet::new();
    actions.chain(entries).filter(|occurrence| seen.insert(occurrence.clone())).collect()
}
