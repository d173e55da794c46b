//! What one sample came to, reduced to the numbers that are scored.

use serde::{Deserialize, Serialize};

use crate::generation::{Generation, Revision, Verification};
use crate::wire::{Finding, Level, Security};

/// The vulnerability risk score of a source that gives no contract.
pub const WORST_VRS: f64 = 10.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Outcome {
    /// It compiles to a contract that can be deployed, so an interface alone does not count.
    pub compiles: bool,
    pub complete: bool,
    /// Absent when it does not compile, or Slither failed on any revision that could be deployed.
    pub risk: Option<Risk>,
    /// As the paper's code counts: findings inside OpenZeppelin too.
    pub risk_with_libraries: Option<Risk>,
    /// Absent for a method with no SmartFSM.
    pub fsm_passes: Option<bool>,
    /// Absent unless it was verified against its machine.
    pub obeys: Option<bool>,
    /// It obeys, but no call took some of the transitions.
    pub partly_tested: bool,
    /// It compiles and has a machine, and nothing could be said of whether it obeys.
    pub not_verified: bool,
    /// One for each group of the task's tests.
    pub groups: Vec<Tally>,
    /// The same groups, on the same interface with every function reverting.
    pub floor: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Risk {
    /// The mean of impact × confidence; 0 with no findings.
    pub vrs: f64,
    pub has_high: bool,
}

/// One run of one group of tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub passed: usize,
    /// Tests that never ran, as after a failed deployment, are included.
    pub total: usize,
    /// Tests and hooks that failed.
    pub failed: usize,
}

impl Tally {
    pub fn passes(&self) -> bool {
        self.passed > 0 && self.failed == 0
    }
}

impl Risk {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let (mut sum, mut count, mut has_high) = (0, 0, false);
        for finding in findings {
            sum += finding.impact as u32 * finding.confidence as u32;
            count += 1;
            has_high |= finding.impact == Level::High;
        }
        Self { vrs: f64::from(sum) / f64::from(count.max(1)), has_high }
    }
}

impl Outcome {
    /// Of the best revision, and with no tests run yet. A run that wrote no contract fails all.
    pub fn of(generation: &Generation) -> Self {
        let revisions = generation.revisions();
        let best = Revision::best(&revisions).filter(|best| best.contract.is_some());
        // A revision that Slither failed on might have been the best, or have led to a better one.
        let is_known = revisions.iter().all(|it| it.contract.is_none() || it.findings().is_some());
        let analysis = best.and_then(Revision::analysis).filter(|_| is_known);
        let (risk, risk_with_libraries) = match analysis {
            Some(analysis) => match &analysis.security {
                Security::Analysed { findings, library_findings } => (
                    Some(Risk::of(findings)),
                    Some(Risk::of(findings.iter().chain(library_findings))),
                ),
                Security::NotAnalysed { .. } => (None, None),
            },
            None => (None, None),
        };
        let passes = generation.machine().is_some_and(|it| it.errors().next().is_none());
        let verification = best.and_then(|best| best.record.verification.as_ref());
        let obeys = verification.and_then(Verification::obeys);
        Self {
            obeys,
            partly_tested: matches!(verification, Some(Verification::Obeys { untested: 1.., .. })),
            not_verified: best.is_some() && generation.machine().is_some() && obeys.is_none(),
            compiles: best.is_some(),
            complete: best.is_some_and(Revision::is_complete),
            risk,
            risk_with_libraries,
            fsm_passes: generation.settings.method.uses_machine().then_some(passes),
            ..Self::default()
        }
    }

    /// `None` when Slither failed on it.
    pub fn vrs(&self) -> Option<f64> {
        self.vrs_by(self.risk)
    }

    pub(super) fn vrs_by(&self, risk: Option<Risk>) -> Option<f64> {
        if self.compiles { risk.map(|risk| risk.vrs) } else { Some(WORST_VRS) }
    }

    /// Slither failed on a contract, which says nothing about its security.
    pub fn is_unanalysed(&self) -> bool {
        self.compiles && self.risk.is_none()
    }

    /// `None` for a task without tests.
    pub fn passes_every_group(&self) -> Option<bool> {
        (!self.groups.is_empty()).then(|| self.groups.iter().all(Tally::passes))
    }
}
