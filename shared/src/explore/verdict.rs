//! How a property came out, and the words for it.

use serde::Serialize;

use crate::fsm::{Fsm, Machine, Occurrence, Property, TransitionId};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", tag = "result", content = "detail")]
pub enum Verdict {
    Holds,
    /// It holds only because this can never happen.
    Vacuous(Occurrence),
    Fails(Counterexample),
    /// Not checked: it names a state that does not exist, or an action that no transition takes.
    Undefined(Occurrence),
    /// Not checked: what it names is spread over machines that run independently.
    SpansMachines,
    /// Not checked: no machine has an initial state.
    NoMachine,
}

/// A shortest run that breaks a property.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counterexample {
    pub machine: Machine,
    /// From the machine's initial state. It is empty if starting is enough to break the property.
    pub steps: Vec<TransitionId>,
    /// The steps from this index on repeat for ever.
    pub loop_start: Option<usize>,
}

impl Verdict {
    /// Whether it was checked and no run breaks it.
    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds | Self::Vacuous(_))
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Self::Fails(counterexample) = self { Some(counterexample) } else { None }
    }

    /// The result and its reason, with names between backticks.
    pub fn sentence(&self, fsm: &Fsm, property: &Property) -> String {
        match self {
            Self::Holds => "Holds on every path.".into(),
            Self::Vacuous(never) => {
                format!("Holds only because {} can never happen.", never.phrase())
            }
            Self::Fails(counterexample) => {
                format!("Fails: {}.", counterexample.fault(fsm, property))
            }
            Self::Undefined(Occurrence::Enter(name)) => {
                format!("Not checked: there is no state `{name}`.")
            }
            Self::Undefined(Occurrence::Action(name)) => {
                format!("Not checked: no transition has the action `{name}`.")
            }
            Self::SpansMachines => "Not checked: it names parts of different machines.".into(),
            Self::NoMachine => "Not checked: there is no initial state.".into(),
        }
    }
}

impl Counterexample {
    /// The run in one line: `Open -pay-> Funded`, with a loop between brackets.
    pub fn path(&self, fsm: &Fsm) -> String {
        let mut path = self.start(fsm).to_owned();
        for (index, step) in self.steps.iter().filter_map(|&id| fsm.transition(id)).enumerate() {
            let open = if self.loop_start == Some(index) { "[" } else { "" };
            path += &format!(" {open}-{}-> {}", step.action, step.target);
        }
        path + if self.loop_start.is_some() { "] for ever" } else { "" }
    }

    fn start<'a>(&self, fsm: &'a Fsm) -> &'a str {
        fsm.states.get(self.machine.initial).map_or("", |state| &state.name)
    }

    fn fault(&self, fsm: &Fsm, property: &Property) -> String {
        let last = self.steps.last().and_then(|&id| fsm.transition(id));
        let end = last.map_or(self.start(fsm), |transition| &transition.target);
        let say = Occurrence::phrase;
        match property {
            Property::NeverAfter { a, b } => format!("{} can happen after {}", say(a), say(b)),
            Property::OnlyAfter { a, b } => {
                format!("{} can happen without {} before it", say(a), say(b))
            }
            Property::AfterOnlyAfter { a, b, c } => {
                format!("{} can follow {} without {} between them", say(b), say(a), say(c))
            }
            Property::CanFollow { b, .. } => format!("from `{end}`, no path leads to {}", say(b)),
            Property::AlwaysFollows { a, b } if self.loop_start.is_some() => {
                format!("after {}, a run can loop for ever without {}", say(a), say(b))
            }
            Property::AlwaysFollows { a, b } => {
                format!("after {}, a run can end in `{end}` without {}", say(a), say(b))
            }
            Property::CanFinish => format!("from `{end}`, no path leads to a final state"),
        }
    }
}
