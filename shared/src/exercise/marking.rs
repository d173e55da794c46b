//! Judges a machine by an exercise. The page and `fsm-scg check` both show these marks.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Exercise;
use crate::check::{Diagnostic, check};
use crate::explore::{Verdict, check_properties, run_traces};
use crate::fsm::{Fsm, Occurrence, Property, Trace};

/// A name that a student's machine must use.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Name {
    /// Some run must take it.
    Action(String),
    /// It must exist, in the lifecycle or outside it.
    Function(String),
    /// Some run must enter it.
    State(String),
}

/// In `claim` and `fault`, names stand between backticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    pub claim: String,
    /// Why it is not met.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marks {
    /// The checks, then each property, then each trace.
    pub goals: Vec<Goal>,
    /// In alphabetical order, which gives nothing away, each with whether the machine uses it.
    pub names: Vec<(Name, bool)>,
}

impl Marks {
    pub fn met(&self) -> usize {
        self.goals.iter().filter(|goal| goal.fault.is_none()).count()
    }

    pub fn passes(&self) -> bool {
        self.met() == self.goals.len()
    }
}

impl Name {
    pub fn kind_and_text(&self) -> (&'static str, &str) {
        match self {
            Self::Action(name) => ("action", name),
            Self::Function(name) => ("function", name),
            Self::State(name) => ("state", name),
        }
    }

    fn absence(&self) -> String {
        match self {
            Self::Action(name) => format!("No run of the machine takes `{name}`."),
            Self::Function(name) => format!("There is no function `{name}`."),
            Self::State(name) => format!("No run of the machine enters `{name}`."),
        }
    }
}

impl Exercise {
    /// The machine's own properties and traces count for nothing. Nor is a goal met while what it
    /// names cannot happen: leaving `refund` out would otherwise satisfy every rule on refunds.
    pub fn mark(&self, machine: &Fsm) -> Marks {
        let fsm = &self.claimed_of(machine);
        let used = names_in_use(fsm);
        let all: BTreeSet<_> = (self.properties.iter().flat_map(names_in_property))
            .chain(self.traces.iter().flat_map(|trace| self.names_in_trace(trace)))
            .collect();
        let lack = |names: Vec<Name>| names.iter().find(|it| !used.contains(it)).map(Name::absence);

        let error = check(fsm, self.rules).into_iter().find(Diagnostic::is_error);
        let mut goals = vec![Goal {
            claim: "The machine passes its checks.".into(),
            fault: error.map(|error| format!("Error: {}.", error.message)),
        }];
        for (property, verdict) in self.properties.iter().zip(check_properties(fsm)) {
            // This one names nothing, and a lone state would meet it.
            let lack = lack(match property {
                Property::CanFinish => all.iter().cloned().collect(),
                _ => names_in_property(property),
            });
            let path = verdict.counterexample().map(|run| format!(" Path: {}", run.path(fsm)));
            let fault = (verdict != Verdict::Holds)
                .then(|| verdict.sentence(fsm, property) + &path.unwrap_or_default());
            goals.push(Goal { claim: property.sentence(), fault: lack.or(fault) });
        }
        for (trace, result) in self.traces.iter().zip(run_traces(fsm)) {
            let demand = if trace.accept { "Accepts" } else { "Rejects" };
            let fault = (!result.passes).then(|| result.sentence(fsm, trace));
            goals.push(Goal {
                claim: format!("{demand} `{}`.", trace.actions.join("`, `")),
                fault: lack(self.names_in_trace(trace)).or(fault),
            });
        }
        Marks { goals, names: all.iter().map(|it| (it.clone(), used.contains(it))).collect() }
    }

    fn names_in_trace(&self, trace: &Trace) -> Vec<Name> {
        let name = |action: &String| match self.outside_lifecycle.contains(action) {
            true => Name::Function(action.clone()),
            false => Name::Action(action.clone()),
        };
        trace.actions.iter().map(name).collect()
    }
}

fn names_in_property(property: &Property) -> Vec<Name> {
    let name = |occurrence: &Occurrence| match occurrence.clone() {
        Occurrence::Action(name) => Name::Action(name),
        Occurrence::Enter(name) => Name::State(name),
    };
    property.occurrences().into_iter().map(name).collect()
}

fn names_in_use(fsm: &Fsm) -> BTreeSet<Name> {
    let machines = fsm.machines();
    let reached: BTreeSet<_> = machines.iter().flat_map(|&it| fsm.states_of(it)).collect();
    let states = reached.iter().map(|&index| &fsm.states[index]);
    let indices = fsm.state_indices();
    let transitions = states.clone().flat_map(|state| &state.transitions);
    let taken = transitions.filter(|it| indices.contains_key(&*it.target)).map(|it| &it.action);
    let taken = taken.chain(machines.iter().filter_map(|it| Some(&fsm.items[it.item?].action)));
    let in_lifecycle: BTreeSet<_> = fsm.actions().collect();
    let outside =
        fsm.functions.iter().map(|it| &it.name).filter(|it| !in_lifecycle.contains(&***it));
    (taken.clone().cloned().map(Name::Action))
        .chain(taken.chain(outside).cloned().map(Name::Function))
        .chain(states.map(|state| Name::State(state.name.clone())))
        .collect()
}
