//! What the host can say about an element. Each mark has a badge and words as well as a colour.

use shared::diagram::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Error,
    Warning,
    /// The state that a simulation is in.
    Current,
    /// A transition that a simulation can take next.
    Enabled,
    /// On the path taken so far.
    Visited,
    /// On a path that breaks a property.
    Counterexample,
    Added,
    Removed,
    Changed,
    /// The verdicts of a verification.
    Works,
    Proved,
    Broken,
    Untested,
    /// A move that the contract makes and the machine lacks.
    Unexpected,
}

impl From<shared::fsm::Mark> for Mark {
    fn from(change: shared::fsm::Mark) -> Self {
        match change {
            shared::fsm::Mark::Added => Self::Added,
            shared::fsm::Mark::Removed => Self::Removed,
            shared::fsm::Mark::Changed => Self::Changed,
        }
    }
}

impl Mark {
    /// Its name, for screen readers and the stylesheet, and the stroke inside its badge.
    fn look(self) -> (&'static str, &'static str) {
        match self {
            Self::Error => ("error", "M-3-3l6 6M3-3l-6 6"),
            Self::Warning => ("warning", "M0-4v4.5M0 4v.01"),
            Self::Current => ("current", "M-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0M0 0v.01"),
            Self::Enabled => ("enabled", "M-2-3v6l5-3z"),
            Self::Visited => ("visited", "M-3.5 0l2.5 2.5l4.5-5"),
            Self::Counterexample => ("counterexample", "M1.5-4.5l-4 4.5h5l-4 4.5"),
            Self::Added => ("added", "M-4 0h8M0-4v8"),
            Self::Removed => ("removed", "M-4 0h8"),
            Self::Changed => ("changed", "M-4 1q2-4 4-1t4-1"),
            Self::Works => ("works", "M-3.5 0l2.5 2.5l4.5-5"),
            Self::Proved => ("proved", "M0-4.5l4 1.5v3q0 3.5-4 5q-4-1.5-4-5v-3z"),
            Self::Broken => ("broken", "M-3-3l6 6M3-3l-6 6"),
            Self::Untested => ("untested", "M-2.5-2a2.5 2.5 0 1 1 2.5 2.5v.5M0 4.3v.01"),
            Self::Unexpected => ("unexpected", "M1.5-4.5l-4 4.5h5l-4 4.5"),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.look().0
    }

    pub(super) fn badge(self, on: Rect) -> String {
        let (x, y, stroke) = (on.max.x as i64 - 3, on.min.y as i64 + 1, self.look().1);
        format!(
            r#"<g class="flag" transform="translate({x} {y})"><circle r="9"/><path d="{stroke}"/></g>"#
        )
    }
}
