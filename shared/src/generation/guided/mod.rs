//! The `guided` method: the model designs a typed machine and writes its bodies, the printer makes
//! the contract, and only what fails is asked for again. docs/generation.md tells the whole course.

mod adoption;
mod answers;
mod blank;
mod bookkeeping;
mod deadlocks;
mod design;
mod events;
mod flaws;
mod grammar;
mod library;
mod menu;
mod outline;
mod patch;
mod patterns;
mod places;
mod plan;
mod printing;
mod questions;
mod recording;
mod restart;
mod spelling;
mod upkeep;

pub use patch::Patch;
pub use plan::{MAX_BLANKS_IN_A_REPLY, MAX_RETRIES_IN_A_ROUND, TRIES_IN_A_ROUND};
pub use printing::{Blank, Fault, Printing};

use super::given::{Given, Named};
use super::{Generation, MachineStep, Method};
use crate::fsm::Fsm;

/// What a person has fixed, and no step may change.
struct Brief<'a> {
    requirement: &'a str,
    given: Given,
    /// The machine that they drew or corrected.
    kept: Option<&'a Fsm>,
}

impl Brief<'_> {
    /// What repairs must leave as it is: a person's machine, or else the events that are given in
    /// full, and the variables whose given type `tried` has lost.
    fn pinned(&self, fsm: &Fsm, tried: &Fsm) -> Fsm {
        let is_whole = |named: &&Named| {
            named
                .parameters
                .as_ref()
                .is_some_and(|all| all.iter().all(|it| !it.type_name.is_empty()))
        };
        let events = self.given.events.iter().filter(is_whole);
        let events = events.filter_map(|named| fsm.events.iter().find(|it| it.name == named.name));
        let type_in = |fsm: &Fsm, name: &str| {
            fsm.variables.iter().find(|it| it.name == name).map(|it| it.type_name.clone())
        };
        let retyped = self.given.variables.iter().filter(|named| match named.type_name.as_str() {
            "" => false,
            "mapping" => type_in(tried, &named.name).is_some_and(|it| !it.starts_with("mapping")),
            _ => type_in(tried, &named.name) != type_in(fsm, &named.name),
        });
        let variables =
            retyped.filter_map(|named| fsm.variables.iter().find(|it| it.name == named.name));
        self.kept.cloned().unwrap_or_else(|| Fsm {
            events: events.cloned().collect(),
            variables: variables.cloned().collect(),
            ..Fsm::default()
        })
    }
    fn is_kept(&self, blank: &Blank) -> bool {
        self.kept.is_some_and(|kept| blank.code(kept).is_some())
    }
}

impl Generation {
    /// Whether this method takes the next step. A source that was not printed, such as a person's
    /// edit, is repaired as a whole instead.
    pub fn is_guided(&self) -> bool {
        self.settings.method == Method::Guided
            && self.contracts().all(|(_, step)| step.printing.is_some())
    }

    /// Whether a person drew or corrected the machine. One that they only approved is the model's.
    pub fn has_persons_design(&self) -> bool {
        let drafts = self.machines().map(|(_, step)| step).filter(|step| step.exchange.is_some());
        let drafted =
            MachineStep::best(drafts).and_then(|step| step.fsm.as_deref()).map(Fsm::design);
        self.fsm().map(Fsm::design) != drafted
    }

    fn brief(&self) -> Brief<'_> {
        Brief {
            requirement: &self.requirement,
            given: Given::in_requirement(&self.requirement),
            kept: self.fsm().filter(|_| self.has_persons_design()),
        }
    }

    /// The machine that the first bodies are written for, with each of its actions declared.
    fn skeleton(&self) -> Option<Fsm> {
        let mut fsm = self.fsm()?.clone();
        for action in self.fsm()?.actions() {
            if fsm.functions.iter().all(|function| function.name != action) {
                fsm.functions
                    .push(crate::fsm::Function { name: action.into(), ..Default::default() });
            }
        }
        fsm.clear_drawing();
        Some(fsm)
    }
}
