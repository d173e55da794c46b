//! A person's decision to live with a finding.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::wire::{Finding, Level};

/// An accepted finding stays visible and scored, but is not fed back and is no fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acceptance {
    pub detector: String,
    /// A subject, unlike a line, still names the finding after a repair. Absent, any will do.
    pub subject: Option<String>,
    pub reason: String,
}

impl Acceptance {
    /// `None` without a reason.
    pub fn of(finding: &Finding, reason: &str) -> Option<Self> {
        Self::new(&finding.detector, Some(&finding.subject), reason)
    }

    fn new(detector: &str, subject: Option<&str>, reason: &str) -> Option<Self> {
        let (detector, reason) = (detector.trim(), reason.trim());
        (!detector.is_empty() && !reason.is_empty()).then(|| Self {
            detector: detector.into(),
            subject: subject.map(|subject| subject.trim().into()),
            reason: reason.into(),
        })
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.detector == finding.detector
            && self.subject.as_ref().is_none_or(|subject| *subject == finding.subject)
    }
}

impl FromStr for Acceptance {
    type Err = &'static str;

    /// Reads `DETECTOR=REASON` or `DETECTOR@SUBJECT=REASON`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (finding, reason) = text.split_once('=').unwrap_or((text, ""));
        let (detector, subject) = match finding.split_once('@') {
            Some((detector, subject)) => (detector, Some(subject)),
            None => (finding, None),
        };
        Self::new(detector, subject, reason)
            .ok_or("give the detector and a reason, as in \"timestamp=The deadline is in days\"")
    }
}

pub fn accepted_for<'a>(accepted: &'a [Acceptance], finding: &Finding) -> Option<&'a Acceptance> {
    accepted.iter().find(|acceptance| acceptance.covers(finding))
}

/// A Low finding is fed back to the model, but does not make a contract fail.
pub fn is_fault(finding: &Finding, accepted: &[Acceptance]) -> bool {
    finding.impact > Level::Low && accepted_for(accepted, finding).is_none()
}
