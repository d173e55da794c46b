//! Whether a revision obeys its machine: when that is asked, and what is kept of the answer.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::claims::has_moves;
use super::{Check, ContractStep, Generation, Method, Revision, Standing, Step};
use crate::fsm::Fsm;
use crate::session::Inputs;
use crate::text::count_of;
use crate::verify::{Report, Status, Violation, ViolationKind};
use crate::wire::{Contract, GuardKind};

/// What a search with the default settings came to. It holds no timing, so it is the same anywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "result", rename_all = "kebab-case")]
pub enum Verification {
    /// No violation, and at least one transition was taken.
    Obeys {
        transitions: usize,
        untested: usize,
    },
    /// The shortest of each kind in each function.
    Violates {
        breaches: Vec<Breach>,
    },
    NotVerified {
        reason: String,
    },
}

/// A violation as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub kind: ViolationKind,
    /// The contract's function, or `constructor`.
    pub function: String,
    pub message: String,
    /// In words, from the deployment to the call that shows it.
    pub calls: Vec<String>,
}

impl Verification {
    /// Of a search's report, or of the reason why there is none.
    pub fn of(searched: Result<Report, String>) -> Self {
        let report = match searched {
            Ok(report) => report,
            Err(reason) => return Self::NotVerified { reason },
        };
        let (transitions, untested) = (report.transitions.len(), report.count(Status::Untested));
        if !report.obeys() {
            let mut seen = HashSet::new();
            let firsts = report.violations.iter().filter(|it| seen.insert((it.kind, &it.function)));
            Self::Violates { breaches: firsts.map(Breach::of).collect() }
        } else if untested == transitions {
            // Or a contract that always reverts would obey any machine.
            Self::NotVerified { reason: "No call took a transition of the machine.".into() }
        } else {
            Self::Obeys { transitions, untested }
        }
    }

    /// `None` when it was not verified.
    pub fn obeys(&self) -> Option<bool> {
        match self {
            Self::Obeys { .. } => Some(true),
            Self::Violates { .. } => Some(false),
            Self::NotVerified { .. } => None,
        }
    }

    fn check(&self) -> Check {
        match self {
            Self::Obeys { untested: 0, .. } => Check::new(Standing::Pass, "Obeys the machine"),
            Self::Obeys { transitions, untested } => {
                let all = count_of(*transitions, "transition");
                Check::new(Standing::Caution, format!("No violation; {untested} of {all} untested"))
            }
            Self::Violates { breaches } => {
                let count = count_of(breaches.len(), "violation");
                let details = breaches
                    .iter()
                    .map(|it| format!("{} Calls: {}.", it.message, it.calls.join("; ")));
                Check::new(Standing::Fail, format!("Breaks the machine: {count}")).with(details)
            }
            // No fault of the contract's, so it does not fail the run.
            Self::NotVerified { reason } => {
                Check::new(Standing::Caution, NOT_VERIFIED).with([reason.clone()])
            }
        }
    }
}

pub(super) const NOT_VERIFIED: &str = "Not verified against the machine";

impl Breach {
    fn of(violation: &Violation) -> Self {
        let Violation { kind, function, message, sequence, .. } = violation;
        let (function, message) = (function.clone(), message.clone());
        Self { kind: *kind, function, message, calls: sequence.lines().collect() }
    }
}

impl ContractStep {
    /// `None` when it was not verified.
    pub fn obeys(&self) -> Option<bool> {
        self.verification.as_ref()?.obeys()
    }

    pub fn breaches(&self) -> &[Breach] {
        match &self.verification {
            Some(Verification::Violates { breaches }) => breaches,
            _ => &[],
        }
    }

    /// Its contract without the checks that `repair` was right to change: those at fault in a
    /// function that broke the machine, and has been verified to break it no longer.
    pub(super) fn without_faults_mended_by(&self, repair: &Self, contract: &Contract) -> Contract {
        let mut contract = contract.clone();
        let is_mended = |breach: &&Breach| {
            repair.obeys().is_some()
                && repair.breaches().iter().all(|it| it.function != breach.function)
        };
        for Breach { kind, function, .. } in self.breaches().iter().filter(is_mended) {
            let at_fault = match kind {
                ViolationKind::WrongState | ViolationKind::Guard => GuardKind::State,
                ViolationKind::Caller => GuardKind::Access,
                ViolationKind::Deadline => GuardKind::Time,
                ViolationKind::HiddenMove if !repair.has_function(&contract.name, function) => {
                    contract.functions.retain(|it| it.name != *function);
                    continue;
                }
                _ => continue,
            };
            for outline in contract.functions.iter_mut().filter(|it| it.name == *function) {
                outline.guards.retain(|guard| guard.kind != at_fault);
            }
        }
        contract
    }

    fn has_function(&self, contract: &str, name: &str) -> bool {
        let contract = self.analysis.as_ref().and_then(|it| it.main_contract(Some(contract)));
        contract.is_some_and(|it| it.functions.iter().any(|it| it.callable && it.name == name))
    }
}

impl Generation {
    pub const VERIFICATION_TITLE: &str = "Verify against the machine";

    /// A verdict belongs to one source and one machine, so any other's is dropped.
    pub fn record_verification(&mut self, inputs: &Inputs, verification: &Verification) {
        let same = self.contracts().filter(|(_, step)| {
            step.source == inputs.source && self.inputs_of(step).as_ref() == Some(inputs)
        });
        for step in same.map(|(step, _)| step).collect::<Vec<_>>() {
            if let Step::Contract(contract) = &mut self.steps[step] {
                contract.verification.get_or_insert_with(|| verification.clone());
            }
        }
    }

    /// For scoring a finished run of any method: its result, if that can be verified and was not.
    /// The best revision stays the best whatever is found, since an unverified one ranks last.
    pub fn unverified_result(&self) -> Option<Inputs> {
        let revisions = self.revisions();
        let best = Revision::best(&revisions)?;
        (best.contract.is_some() && best.record.verification.is_none())
            .then(|| self.inputs_of(best.record))?
    }

    /// Whether the method verifies its revisions and feeds violations back.
    pub(super) fn verifies(&self) -> bool {
        match self.settings.method {
            Method::Guided => true,
            Method::FsmScg => self.settings.fix_violations,
            _ => false,
        }
    }

    /// The next revision to verify. What a person's edit replaced is left alone.
    pub(super) fn unverified(&self) -> Option<Inputs> {
        let revisions = self.verifies().then(|| self.revisions())?;
        let mut candidates = Revision::candidates(&revisions).iter().rev();
        self.inputs_of(candidates.find(|it| self.awaits_verification(it))?.record)
    }

    pub(super) fn verification_check(&self, revision: &Revision) -> Option<Check> {
        let awaited = || Check::new(Standing::Unknown, NOT_VERIFIED);
        let known = revision.record.verification.as_ref().map(Verification::check);
        known.or_else(|| self.awaits_verification(revision).then(awaited))
    }

    /// An incomplete revision has failed already, and its holes would only waste the search.
    fn awaits_verification(&self, revision: &Revision) -> bool {
        self.verifies()
            && revision.is_complete()
            && revision.record.verification.is_none()
            && self.fsm_of(revision.record).is_some_and(has_moves)
    }

    /// The machine that the source at `step` is held to.
    pub fn fsm_at(&self, step: usize) -> Option<&Fsm> {
        self.fsm_of(self.contract(step)?)
    }

    /// Whether the verdict on the source at `step` is about a machine with other moves than `drawn`,
    /// or says that it obeys one that lacks a rule of `drawn`. A run that started over holds two
    /// designs, and a forged one any number.
    pub fn is_for_another(&self, step: usize, drawn: &Fsm) -> bool {
        let obeys = self.contract(step).and_then(ContractStep::obeys) == Some(true);
        let differs =
            |own| moves(own) != moves(drawn) || (obeys && !rules(drawn).is_subset(&rules(own)));
        self.fsm_at(step).is_some_and(differs)
    }

    fn fsm_of<'a>(&'a self, step: &'a ContractStep) -> Option<&'a Fsm> {
        step.printing.as_ref().map(|printing| &printing.fsm).or_else(|| self.final_fsm())
    }

    pub(super) fn inputs_of(&self, step: &ContractStep) -> Option<Inputs> {
        let mut fsm = self.fsm_of(step)?.clone();
        fsm.clear_drawing();
        Some(Inputs { fsm, source: step.source.clone(), ..Inputs::default() })
    }
}

fn moves(fsm: &Fsm) -> Vec<[&str; 3]> {
    let starts = fsm.items.iter().map(|it| [&*it.name, &it.action, &it.initial_state]);
    let lines = fsm.transitions();
    let lines = lines.map(|(id, it)| [&*fsm.states[id.state].name, &it.action, &it.target]);
    std::iter::once(["", "", &*fsm.initial_state]).chain(starts).chain(lines).collect()
}

/// What a search holds a contract to beside the moves: each key that is given, and its place.
fn rules(fsm: &Fsm) -> HashSet<(String, &'static str, String)> {
    let of_lines = fsm.transitions().flat_map(|(id, it)| {
        [("guard", &it.guard), ("after", &it.after), ("before", &it.before), ("event", &it.trigger)]
            .map(|(key, text)| (format!("{id:?}"), key, text.clone()))
    });
    let of_functions = fsm.functions.iter().flat_map(|it| {
        [("callers", &it.callers), ("states", &it.only_in)]
            .map(|(key, list)| (it.name.clone(), key, list.join("\n")))
    });
    of_lines.chain(of_functions).filter(|(.., text)| !text.is_empty()).collect()
}
