//! The answers that every verdict needs from an analysis.

use super::SourceUnit;
use crate::score::{Risk, WORST_VRS};
use crate::wire::{Analysis, Contract, Finding, Security};

const HELPER_WORDS: [&str; 5] = ["Mock", "Fake", "Dummy", "Stub", "Test"];

impl Analysis {
    /// The concrete contract of that name, else the one that the source most plausibly is about.
    pub fn main_contract(&self, name: Option<&str>) -> Option<&Contract> {
        self.contracts.iter().filter(|contract| contract.concrete).max_by_key(|contract| {
            let is_base = self.contracts.iter().any(|other| {
                other.concrete && !is_helper(other) && other.bases.contains(&contract.name)
            });
            let is_named = name == Some(&contract.name);
            (is_named, !is_helper(contract), !is_base, own_code(contract))
        })
    }

    /// The trees of the other files, if artifacts were asked for.
    pub fn imported_units(&self) -> Vec<SourceUnit<'_>> {
        self.imports.values().map(|file| SourceUnit { ast: &file.ast, text: &file.text }).collect()
    }

    /// The findings in the source itself, or `None` if Slither did not analyse it.
    pub fn findings(&self) -> Option<&[Finding]> {
        match &self.security {
            Security::Analysed { findings, .. } => Some(findings),
            Security::NotAnalysed { .. } => None,
        }
    }

    /// The paper's vulnerability risk score: the mean of impact × confidence over the findings.
    ///
    /// It is 10 when the source does not compile or has nothing to deploy, and `None` when there
    /// is a contract that Slither did not analyse.
    pub fn vrs(&self) -> Option<f64> {
        let Some(findings) = self.findings() else {
            return (!self.compiles || self.main_contract(None).is_none()).then_some(WORST_VRS);
        };
        Some(Risk::of(findings).vrs)
    }
}

fn is_helper(contract: &Contract) -> bool {
    HELPER_WORDS.iter().any(|word| {
        let starts = contract.name.strip_prefix(word);
        starts.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
            || contract.name.ends_with(word)
    })
}

/// Bytes of functions written in this source; a one-line token on OpenZeppelin has few.
fn own_code(contract: &Contract) -> usize {
    let spans = contract.functions.iter().filter_map(|function| function.span);
    spans.map(|span| span.end.saturating_sub(span.start)).sum()
}
