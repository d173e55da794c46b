//! Each version of the contract, judged, and the choice of the best.

use std::collections::HashSet;

use super::{Acceptance, ContractStep, Generation, accepted_for, completeness};
use crate::solidity::{missing_since_draft, regressions};
use crate::wire::{Analysis, Contract, Finding, Level};

/// A revision is compared with the first draft and the latest, so many in all. With every one, a long
/// record from a link would take time by the square of its length.
const MAX_DRAFTS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Revision<'a> {
    pub step: usize,
    /// Counted from 1.
    pub number: usize,
    pub record: &'a ContractStep,
    /// The contract that would be deployed.
    pub contract: Option<&'a Contract>,
    /// Why it is not complete, if it compiles.
    pub gaps: Vec<String>,
    /// The functions and checks that a repair removed.
    pub regressions: Vec<String>,
    /// What drafts that never compiled had and this lacks. It may have gone rightly, so it has no rank.
    /// Of a printed source, its flaws instead.
    pub doubts: Vec<String>,
    /// The sources that it descends from, up to the first that compiled.
    drafts: Vec<&'a str>,
    /// The contract that a repair of this revision must not fall behind, and its step.
    baseline: Option<(&'a Contract, &'a ContractStep)>,
}

impl Generation {
    pub fn revisions(&self) -> Vec<Revision<'_>> {
        let fsm = self.fsm();
        let required = completeness::required_functions(&self.requirement, fsm);
        let name = fsm.map(|fsm| fsm.contract_name.as_str());
        let mut revisions: Vec<Revision> = Vec::new();
        for (step, record) in self.contracts() {
            let compiled = record.analysis.as_ref().filter(|analysis| analysis.compiles);
            let contract = compiled.and_then(|analysis| analysis.main_contract(name));
            // A person may remove what they like; only the model's repairs are held to a baseline.
            // Nor is a function that is written anew because it could not work as it was.
            let is_anew = record.printing.is_some()
                && record.exchange.as_ref().is_some_and(|it| !it.purpose.refines());
            let parent = record.parent.filter(|_| !record.is_edit() && !is_anew);
            let parent = revisions.iter().find(|earlier| Some(earlier.step) == parent);
            let inherited = parent.and_then(|parent| parent.baseline);
            let mut drafts = parent.map(|parent| parent.drafts.clone()).unwrap_or_default();
            drafts.extend(parent.filter(|_| inherited.is_none()).map(|it| &*it.record.source));
            if drafts.len() > MAX_DRAFTS {
                drafts.remove(1);
            }
            let mut doubts = doubts(&drafts, &record.source);
            // Once a revision has compiled, what later repairs remove is judged against that one.
            if let Some(parent) = parent.filter(|_| inherited.is_some()) {
                let earlier = parent.doubts.iter().cloned();
                doubts = earlier.filter(|it| contract.is_none() || doubts.contains(it)).collect();
            }
            let mut gaps = compiled.map(|_| completeness::gaps(contract, &required));
            if let Some(printing) = &record.printing {
                let flaws = printing.flaws.iter().map(|flaw| &flaw.message);
                doubts = flaws.chain(&printing.losses).cloned().collect();
                gaps = gaps.map(|gaps| completeness::with_holes(gaps, &printing.holes));
            }
            let lost = inherited.zip(contract).map(|((before, step), after)| {
                match step.breaches().is_empty() {
                    true => regressions(before, after),
                    false => regressions(&step.without_faults_mended_by(record, before), after),
                }
            });
            let lost = lost.unwrap_or_default();
            revisions.push(Revision {
                step,
                number: revisions.len() + 1,
                record,
                contract,
                gaps: gaps.unwrap_or_default(),
                baseline: contract.filter(|_| lost.is_empty()).zip(Some(record)).or(inherited),
                regressions: lost,
                doubts,
                drafts,
            });
        }
        revisions
    }

    /// What to save the source at `step` as.
    pub fn file_name(&self, step: usize) -> String {
        let revisions = self.revisions();
        let contract = revisions.iter().find(|it| it.step == step).and_then(|it| it.contract);
        format!("{}.sol", contract.map_or("Contract", |contract| &contract.name))
    }
}

fn doubts(drafts: &[&str], source: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let missing = drafts.iter().flat_map(|draft| missing_since_draft(draft, source));
    missing.filter(|sentence| seen.insert(sentence.clone())).collect()
}

impl<'a> Revision<'a> {
    /// Those that can be the result. A person's edit replaces all that came before it.
    pub(super) fn candidates(revisions: &[Self]) -> &[Self] {
        let edit = revisions.iter().rposition(|revision| revision.record.is_edit());
        &revisions[edit.unwrap_or(0)..]
    }

    /// The result of a run.
    pub fn best(revisions: &[Self]) -> Option<&Self> {
        let candidates = Self::candidates(revisions);
        let deployable = candidates.iter().filter(|revision| revision.contract.is_some());
        // Counts of errors say little, since a syntax error hides the rest: the last try stands.
        let written = || candidates.iter().rfind(|revision| !revision.record.source.is_empty());
        deployable.min_by_key(|revision| revision.rank()).or_else(written).or(candidates.last())
    }

    /// Lower is better. It is never the VRS: that is a mean, so a mild finding would improve it.
    fn rank(&self) -> impl Ord + use<> {
        let findings = self.findings();
        let at = |level| findings.unwrap_or_default().iter().filter(move |f| f.impact == level);
        let levels = [Level::High, Level::Medium, Level::Low];
        (
            !self.gaps.is_empty(),
            !self.regressions.is_empty(),
            self.gaps.len(),
            // A repair gains nothing by making the contract impossible to verify.
            self.record.obeys().is_none(),
            self.record.breaches().len(),
            self.record.printing.as_ref().map_or(0, |printing| printing.flaws.len()),
            findings.is_none(),
            levels.map(|level| at(level).count()),
            levels.map(|level| at(level).map(|f| f.confidence as usize).sum::<usize>()),
        )
    }

    pub fn analysis(&self) -> Option<&'a Analysis> {
        self.record.analysis.as_ref()
    }

    pub fn compiles(&self) -> bool {
        self.analysis().is_some_and(|analysis| analysis.compiles)
    }

    pub fn is_complete(&self) -> bool {
        self.compiles() && self.gaps.is_empty()
    }

    /// `None` when Slither has not analysed it.
    pub fn findings(&self) -> Option<&'a [Finding]> {
        self.analysis()?.findings()
    }

    pub fn open_findings(&self, accepted: &[Acceptance]) -> impl Iterator<Item = &'a Finding> {
        let findings = self.findings().unwrap_or_default().iter();
        findings.filter(move |finding| accepted_for(accepted, finding).is_none())
    }
}
