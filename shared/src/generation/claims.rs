//! A run that came from someone else: its results are claims until each is checked again here.

use super::verdict::code_checks;
use super::verification::NOT_VERIFIED;
use super::{Check, Generation, MachineStep, Revision, Standing, Step, Verification};
use crate::fsm::{self, Fsm};
use crate::session::Inputs;
use crate::text::count_of;
use crate::wire::Analysis;

/// What it takes to check one revision again.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub step: usize,
    pub source: String,
    /// What to search, with the default settings, if the source compiles.
    pub search: Option<Inputs>,
    /// Bytecode came with it.
    pub has_code: bool,
}

/// What checking a [`Claim`] came to.
#[derive(Clone, Debug, Default)]
pub struct Recheck {
    pub analysis: Analysis,
    pub verification: Option<Verification>,
    /// The source as it compiles here: an analysis with artifacts, as JSON.
    pub compiled: Option<String>,
}

impl Check {
    /// A claim is never a pass, nor a failure.
    pub(super) fn into_recorded(self) -> Self {
        let summary = format!("Recorded: {}", self.summary);
        Self { standing: Standing::Unknown, summary, ..self }
    }
}

impl Generation {
    /// Marks what needs the tools as claimed, and works out again what does not.
    pub fn receive(&mut self) {
        self.discrepancies.clear();
        for (index, step) in self.steps.iter_mut().enumerate() {
            let Step::Machine(told) = step else { continue };
            let found = MachineStep::checked(told.exchange.take(), &told.text, self.settings.rules);
            let errors = found.errors().count();
            if errors > 0 && told.errors().next().is_none() {
                self.discrepancies.push(format!(
                    "The machine of step {} was recorded as passing its checks, but it has {}.",
                    index + 1,
                    count_of(errors, "error")
                ));
            }
            *told = MachineStep { notes: std::mem::take(&mut told.notes), ..found };
        }
        for step in &mut self.steps {
            if let Step::Contract(step) = step {
                step.claimed = step.analysis.is_some() || step.verification.is_some();
            }
        }
    }

    /// Makes `text`, the machine that came with the run, the one that its result is held to.
    pub(crate) fn pair_with(&mut self, text: &mut String) {
        let Some(own) = self.final_fsm().filter(|_| self.contracts().next().is_some()) else {
            return;
        };
        match fsm::read(text).fsm.filter(|drawn| !self.is_stale_for(drawn)) {
            Some(drawn) if drawn.design() == own.design() => {}
            Some(drawn) => {
                let mut own = own.clone();
                own.adopt_drawing(&drawn);
                *text = fsm::rewrite(text, &own);
            }
            None => self.discrepancies.push(
                "The machine that came with this run is not the one that its contract was written \
                 from, so its results say nothing about that diagram."
                    .into(),
            ),
        }
    }

    pub fn claims_left(&self) -> usize {
        self.contracts().filter(|(_, step)| step.claimed).count()
    }

    /// The result comes first. It is held to its machine even if the sender did not say that it
    /// obeys it, since showing the two together says as much.
    pub fn next_claim(&self) -> Option<Claim> {
        let newest = self.contracts().rfind(|(_, step)| step.claimed)?;
        let revisions = self.revisions();
        let result = Revision::best(&revisions).filter(|best| best.record.claimed);
        let (step, record) = result.map_or(newest, |best| (best.step, best.record));
        let is_judged = result.is_some() || record.verification.is_some();
        Some(Claim {
            step,
            source: record.source.clone(),
            search: self.inputs_of(record).filter(|it| is_judged && has_moves(&it.fsm)),
            has_code: record.compiled.is_some(),
        })
    }

    /// Puts what was found in place of what was claimed, and notes where they differ.
    pub fn settle(&mut self, claim: &Claim, found: Recheck) {
        let mut told = self.established(claim.step);
        told.retain(|summary| summary != NOT_VERIFIED);
        let Some(Step::Contract(step)) = self.steps.get_mut(claim.step) else { return };
        if !step.claimed || step.source != claim.source {
            return;
        }
        let tools = step.analysis.as_ref().map(|it| &it.tools);
        let tools = tools.filter(|it| it.solc != found.analysis.tools.solc);
        let aside = tools.map(|it| format!(" The record names {it}.")).unwrap_or_default();
        let is_other_code = step
            .compiled
            .take_if(|it| !found.compiled.as_ref().is_some_and(|json| it.agrees_with(json)))
            .is_some();
        let was_verified = step.obeys().is_some();
        (step.analysis, step.verification) = (Some(found.analysis), found.verification);
        step.claimed = false;
        let breaks_untold = !was_verified && step.obeys() == Some(false);

        let number = self.contracts().take_while(|(at, _)| *at <= claim.step).count();
        let here = self.established(claim.step);
        let only_in = |these: &[String], those: &[String]| {
            let only = these.iter().filter(|it| !those.contains(it));
            only.map(|it| format!("“{it}”")).collect::<Vec<_>>().join(", ")
        };
        let (lost, gained) = (only_in(&told, &here), only_in(&here, &told));
        if !lost.is_empty() && !gained.is_empty() {
            self.discrepancies.push(format!(
                "Revision {number} was recorded as {lost}, but checked here it is {gained}.{aside}"
            ));
        } else if breaks_untold {
            self.discrepancies.push(format!(
                "Revision {number} breaks the machine that it came with. The record does not say so."
            ));
        }
        if is_other_code {
            self.discrepancies.push(format!(
                "The bytecode that came with revision {number} is not what its source compiles to \
                 here, so it was dropped.{aside}"
            ));
        }
    }

    /// What the checks of a revision say, leaving out those that could not be made.
    fn established(&self, step: usize) -> Vec<String> {
        let revisions = self.revisions();
        let Some(revision) = revisions.iter().find(|it| it.step == step) else { return Vec::new() };
        let mut checks = code_checks(revision, &[]);
        checks.extend(self.verification_check(revision));
        checks.retain(|check| check.standing != Standing::Unknown);
        checks.into_iter().map(|check| check.summary).collect()
    }
}

pub(super) fn has_moves(fsm: &Fsm) -> bool {
    !fsm.items.is_empty() || fsm.transitions().next().is_some()
}
