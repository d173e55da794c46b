//! What can truthfully be said about one revision, in the words that the page and the terminal use.

use serde::Serialize;

use super::{Acceptance, Generation, MachineStep, Revision, accepted_for, is_fault};
use crate::text::{LineIndex, count_of};
use crate::wire::{Finding, Level, Security};

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Pass,
    /// Worth a look, but no fault.
    Caution,
    /// Not established, which is never a pass.
    Unknown,
    Fail,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    pub standing: Standing,
    pub summary: String,
    pub details: Vec<String>,
    /// The details repeat the analysis's errors or findings, which a view may show in full.
    #[serde(skip)]
    pub lists_issues: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    pub revision: usize,
    pub standing: Standing,
    pub headline: String,
    pub checks: Vec<Check>,
    /// The paper's vulnerability risk score. Absent when Slither could not say.
    pub vrs: Option<f64>,
}

impl Check {
    pub(super) fn new(standing: Standing, summary: impl Into<String>) -> Self {
        Self { standing, summary: summary.into(), details: Vec::new(), lists_issues: false }
    }

    fn with_issues(self, issues: impl IntoIterator<Item = String>) -> Self {
        Self { lists_issues: true, ..self.with(issues) }
    }

    pub fn with(mut self, details: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(details);
        self
    }
}

impl Verdict {
    pub const CAVEAT: &str =
        "These checks are not an audit, and none shows that the contract meets its requirement.";

    pub fn is_fine(&self) -> bool {
        self.standing <= Standing::Caution
    }
}

impl Generation {
    /// The verdict on the best revision so far.
    pub fn result(&self) -> Option<Verdict> {
        Some(self.verdict(Revision::best(&self.revisions())?))
    }

    pub fn verdict(&self, revision: &Revision) -> Verdict {
        let mut checks = code_checks(revision, &self.accepted);
        checks.extend(self.machine().map(machine_check));
        let rest = worst(&checks);
        let mut headline = match rest.standing {
            Standing::Pass => "Compiles, complete, and no findings".into(),
            Standing::Caution if revision.doubts.is_empty() => {
                "Compiles, complete, and no serious finding is open".into()
            }
            Standing::Caution | Standing::Unknown | Standing::Fail => rest.summary.clone(),
        };
        if let Some(check) = self.verification_check(revision) {
            headline = match check.standing {
                Standing::Fail if rest.standing < Standing::Fail => check.summary.clone(),
                _ => format!("{headline}. {}", check.summary),
            };
            checks.push(check);
        }
        let is_claimed = revision.record.claimed;
        if is_claimed {
            headline = format!("Recorded, not checked here: {headline}");
            checks = checks.into_iter().map(Check::into_recorded).collect();
        }
        let standing = worst(&checks).standing;
        let vrs = revision.analysis().filter(|_| !is_claimed).and_then(|analysis| analysis.vrs());
        Verdict { revision: revision.number, standing, headline, vrs, checks }
    }
}

/// The first of the worst, since a later failure often follows from an earlier one.
pub(super) fn worst(checks: &[Check]) -> Check {
    let worst = checks.iter().rev().max_by_key(|check| check.standing);
    worst.cloned().unwrap_or_else(|| Check::new(Standing::Unknown, "Not checked yet"))
}

pub(super) fn machine_check(machine: &MachineStep) -> Check {
    let errors: Vec<_> = machine.errors().map(|error| error.message.clone()).collect();
    match (&machine.fsm, errors.len()) {
        (None, _) => Check::new(Standing::Fail, "The machine cannot be read").with(errors),
        (Some(_), 0) => Check::new(Standing::Pass, "The machine passes its checks"),
        (Some(_), count) => {
            let summary = format!("The machine has {}", count_of(count, "error"));
            Check::new(Standing::Fail, summary).with(errors)
        }
    }
}

pub(super) fn code_checks(revision: &Revision, accepted: &[Acceptance]) -> Vec<Check> {
    let Some(analysis) = revision.analysis() else {
        return vec![Check::new(Standing::Unknown, "Not checked yet")];
    };
    if revision.record.source.trim().is_empty() {
        return vec![Check::new(Standing::Fail, "There is no Solidity in it")];
    }
    if !analysis.compiles {
        let index = LineIndex::new(&revision.record.source);
        let errors = analysis.messages.iter().filter(|message| message.error);
        let errors: Vec<_> = errors
            .map(|error| match error.span {
                Some(span) => {
                    format!("Line {}: {}", index.line_column(span.start).line, error.message)
                }
                None => error.message.clone(),
            })
            .collect();
        let summary = format!("Does not compile: {}", count_of(errors.len(), "error"));
        let security = Check::new(Standing::Unknown, "Security not analysed");
        return vec![Check::new(Standing::Fail, summary).with_issues(errors), security];
    }
    let mut checks = vec![Check::new(Standing::Pass, "Compiles").with(analysis.notes.clone())];
    checks.push(match revision.gaps.len() {
        0 => Check::new(Standing::Pass, "Complete"),
        _ => Check::new(Standing::Fail, "Incomplete").with(revision.gaps.clone()),
    });
    if !revision.regressions.is_empty() {
        let check = Check::new(Standing::Fail, "The repair removed a function or a check");
        checks.push(check.with(revision.regressions.clone()));
    }
    if !revision.doubts.is_empty() {
        let summary = match revision.record.printing {
            Some(_) => "Compiles, but some of it is unlikely to work as meant",
            None => "Compiles, but a function or a check of the draft is gone",
        };
        let check = Check::new(Standing::Caution, summary);
        checks.push(check.with(revision.doubts.clone()));
    }
    checks.push(match &analysis.security {
        Security::NotAnalysed { reason } => {
            Check::new(Standing::Unknown, "Security not analysed").with([reason.clone()])
        }
        Security::Analysed { findings, .. } => findings_check(revision, findings, accepted),
    });
    checks
}

fn findings_check(revision: &Revision, findings: &[Finding], accepted: &[Acceptance]) -> Check {
    let total = findings.len();
    if total == 0 {
        return Check::new(Standing::Pass, "No findings");
    }
    let open: Vec<_> = revision.open_findings(accepted).map(|finding| finding.impact).collect();
    let at = |level| (open.iter().filter(|impact| **impact == level).count(), format!("{level:?}"));
    let closed = (total - open.len(), "accepted".to_owned());
    let counts = [at(Level::High), at(Level::Medium), at(Level::Low), closed].into_iter();
    let counts: Vec<_> =
        counts.filter(|(n, _)| *n > 0).map(|(n, of)| format!("{n} {of}")).collect();
    let serious = findings.iter().any(|finding| is_fault(finding, accepted));
    let standing = if serious { Standing::Fail } else { Standing::Caution };
    let details = findings.iter().map(|finding| {
        let Finding { detector, impact, subject, .. } = finding;
        let reason = accepted_for(accepted, finding).map(|it| format!(", accepted: {}", it.reason));
        format!("{impact:?}: `{detector}` in `{subject}`{}", reason.unwrap_or_default())
    });
    let summary = format!("{}: {}", count_of(total, "finding"), counts.join(", "));
    Check::new(standing, summary).with_issues(details)
}
