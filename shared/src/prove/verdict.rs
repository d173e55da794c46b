//! Joins the checker's words with what was really run.

use crate::verify::{Proof, Report, Status, ViolationKind};
use crate::wire::ProofResult;
#[cfg(feature = "evm")]
use crate::{
    fsm::Fsm,
    verify::{Search, Settings, Subject, VerifyError},
};

impl ProofResult {
    /// Nothing is proved, for this reason.
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self { unknown: vec![reason.into()], ..Self::default() }
    }

    /// Marks each transition. A safe one is proved only if a call took it, as every assertion
    /// holds of a function that always reverts.
    pub fn apply(&self, report: &mut Report) {
        use ViolationKind::{HiddenMove, InitialState, Reentry};
        let mut kinds = report.violations.iter().map(|violation| violation.kind);
        let is_void = kinds.any(|kind| matches!(kind, InitialState | HiddenMove | Reentry));
        for transition in &mut report.transitions {
            // Guards and callers are not proved, so the search may still fault its function.
            let function = report.matching.function(&transition.action);
            let is_faulted = report.violations.iter().any(|it| Some(&*it.function) == function);
            let is_safe = !is_void && !is_faulted && self.safe.contains(&transition.element);
            let is_proved = is_safe && transition.status == Status::Works;
            transition.proof = if is_proved { Proof::Proved } else { Proof::Unknown };
        }
    }

    /// As [`Self::apply`], after a search from the counterexample, if the report has no violation
    /// yet. So only calls that break the machine on the EVM become one.
    #[cfg(feature = "evm")]
    pub fn settle(
        &self,
        report: &mut Report,
        fsm: &Fsm,
        subject: &Subject,
        settings: &Settings,
    ) -> Result<(), VerifyError> {
        if let Some(counterexample) = self.counterexample.clone().filter(|_| report.obeys()) {
            let mut settings = settings.clone();
            settings.sequences.push(counterexample);
            let again = Search::new(fsm, subject, &settings)?.finish()?;
            if !again.obeys() {
                *report = again;
            }
        }
        self.apply(report);
        Ok(())
    }

    /// Whether the whole contract is proved, given the report that this was applied to.
    pub fn proves(&self, report: &Report) -> bool {
        let mut transitions = report.transitions.iter();
        self.unknown.is_empty()
            && self.assertions > 0
            && report.obeys()
            && transitions.all(|transition| transition.proof == Proof::Proved)
    }
}
