//! The dataset card, and the summary that a run prints.

use std::collections::BTreeMap;
use std::io::{self, Write};

use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use server::cli::snippet::inert;

use super::Size;
use super::contracts::Labels;
use crate::dataset::corpus::Source;
use crate::dataset::dropped::{Count, Reason};
use crate::dataset::exclusion::TaskSet;

#[derive(Serialize)]
pub struct Summary {
    pub version: &'static str,
    pub sources: Vec<Source>,
    /// What is left after cleaning, deduplication and exclusion.
    pub groups: usize,
    /// The contracts among them that lack a label.
    pub to_label: usize,
    /// Empty after a dry run.
    pub sets: Vec<Size>,
    pub labels: Labels,
    /// The number of used items under each.
    pub licences: BTreeMap<String, usize>,
    pub excluded: Vec<TaskSet>,
    pub dropped: Vec<Count>,
    pub min_score: u8,
    pub min_states: usize,
    pub test_share: f64,
    pub seed: u32,
}

impl Summary {
    pub fn card(&self) -> anyhow::Result<String> {
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_keep_trailing_newline(true);
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        templates.add_filter("code", as_code);
        Ok(templates.render_str(include_str!("../../../templates/dataset-card.md"), self)?)
    }

    pub fn is_empty(&self) -> bool {
        self.sets.iter().all(|size| size.train + size.test == 0)
    }

    /// The items that a server or a tool left unfinished.
    pub fn failed(&self) -> usize {
        self.dropped.iter().filter(|it| it.reason == Reason::FAILED).map(|it| it.count).sum()
    }

    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let read: usize = self.sources.iter().map(|source| source.read).sum();
        let Self { groups, to_label, .. } = self;
        writeln!(out, "Read {read}. Distinct {groups}. Contracts without labels {to_label}.")?;
        if !self.dropped.is_empty() {
            writeln!(out, "\n{:<20}{:>8}", "Left out", "Count")?;
        }
        for Count { reason, count, .. } in &self.dropped {
            writeln!(out, "{:<20}{count:>8}  {}", reason.name, reason.meaning)?;
        }
        if !self.sets.is_empty() {
            writeln!(out, "\n{:<20}{:>8}{:>8}", "Set", "Train", "Test")?;
        }
        let mut sets = self.sets.iter();
        sets.try_for_each(|it| {
            writeln!(out, "{:<20}{:>8}{:>8}", it.set.to_string(), it.train, it.test)
        })
    }
}

/// A name from outside, which stays text in a Markdown table.
fn as_code(name: &str) -> String {
    format!("`{}`", inert(name).replace(['`', '\n'], " ").replace('|', "\\|"))
}
