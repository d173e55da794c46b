//! The format and graph checks. docs/checks.md describes each rule.

mod bodies;
mod diagnostic;
mod funds;
mod graph;
mod misplaced;
mod names;
mod references;
mod spelling;
mod usage;

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

pub(crate) use diagnostic::Collector;
pub use diagnostic::{Diagnostic, MAX_DIAGNOSTICS, Repair, Severity};
use serde::{Deserialize, Serialize};
pub(crate) use spelling::Speller;

use crate::fsm::graph::Graph;
use crate::fsm::{self, Document, Element, Fsm, Kind, Places};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rules {
    #[default]
    Default,
    /// Also demands a cycle and forbids self-loops, as the paper's section 3.4 does.
    Paper,
}

impl FromStr for Rules {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "default" => Ok(Self::Default),
            "paper" => Ok(Self::Paper),
            _ => Err("the rule sets are `default` and `paper`".into()),
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(if *self == Self::Paper { "paper" } else { "default" })
    }
}

/// Errors come first. With no text to point into, the diagnostics have no spans.
pub fn check(fsm: &Fsm, rules: Rules) -> Vec<Diagnostic> {
    check_at(fsm, &Places::default(), rules)
}

/// Reads a text and checks its machine.
pub fn check_text(text: &str, rules: Rules) -> Document {
    let mut document = fsm::read(text);
    if let Some(fsm) = &document.fsm {
        document.diagnostics.extend(check_at(fsm, &document.places, rules));
    }
    document.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    document
}

fn check_at(fsm: &Fsm, places: &Places, rules: Rules) -> Vec<Diagnostic> {
    let mut checker = Checker {
        fsm,
        places,
        graph: fsm.graph(),
        declared: Kind::ALL.map(|kind| fsm.names(kind).into_iter().collect()),
        actions: fsm.actions().collect(),
        speller: Speller::default(),
        suggested: HashSet::new(),
        diagnostics: Collector::default(),
    };
    checker.check_misplaced_keys();
    checker.check_names();
    checker.check_initial_states();
    checker.check_targets();
    checker.check_labels();
    checker.check_only_in();
    checker.check_properties();
    checker.check_traces();
    checker.check_reachability();
    checker.check_ambiguity();
    checker.check_unused_members();
    checker.check_bodies();
    checker.check_stranded_funds();
    if rules == Rules::Paper {
        checker.check_cycle();
        checker.check_self_loops();
    }
    checker.diagnostics.finish()
}

struct Checker<'a> {
    fsm: &'a Fsm,
    places: &'a Places,
    graph: Graph,
    declared: [HashSet<&'a str>; 5],
    /// The names that transitions and items use as actions, whether declared or not.
    actions: HashSet<&'a str>,
    speller: Speller,
    /// The names that a misspelt reference probably meant.
    suggested: HashSet<&'a str>,
    diagnostics: Collector,
}

impl<'a> Checker<'a> {
    /// `path` leads from the element to the offending value, as in `/target`.
    fn report(&mut self, element: Element, path: &str, diagnostic: Diagnostic) {
        let span = self.places.nearest(&(fsm::pointer_to(element) + path));
        self.diagnostics.push(Diagnostic { element: Some(element), span, ..diagnostic });
    }

    fn is_declared(&self, kind: Kind, name: &str) -> bool {
        self.declared[kind as usize].contains(name)
    }

    fn closest(&mut self, kind: Kind, name: &str) -> Option<&'a str> {
        let meant = self.speller.closest(name, self.declared[kind as usize].iter().copied());
        self.suggested.extend(meant);
        meant
    }
}
