//! One attempt at one task, with all that the reports show of it.

use serde::Serialize;
use shared::check::Rules;
use shared::diagram::to_svg;
use shared::generation::{Check, Generation, Revision, Standing};
use shared::score::{Cost, Outcome};
use shared::wire::{Failure, Finding, Security, ToolVersions};

use crate::hardhat::GroupRun;

/// The method or the model of a sample that names none.
pub const UNKNOWN: &str = "unknown";

/// What is being measured: a row of the results.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Arm {
    pub method: String,
    pub model: String,
    /// Absent where the method has no use for it.
    pub rules: Option<Rules>,
    pub feedback: Option<u8>,
}

pub struct Sample {
    /// An index into the run's arms.
    pub arm: usize,
    /// An index into the run's tasks.
    pub task: usize,
    /// Counted from 1 within its arm and task.
    pub number: usize,
    /// A failure of the model server or a tool, which no score counts.
    pub result: Result<Judged, Failure>,
}

#[derive(Serialize)]
pub struct Judged {
    pub outcome: Outcome,
    pub standing: Standing,
    pub headline: String,
    pub checks: Vec<Check>,
    pub source: String,
    /// The SmartFSM, or a baseline's own model of the contract.
    pub design: String,
    pub diagram: Option<String>,
    pub findings: Vec<Finding>,
    pub library_findings: Vec<Finding>,
    pub tools: Option<ToolVersions>,
    pub groups: Vec<TestedGroup>,
    /// Absent for a sample that was made elsewhere.
    pub cost: Option<Cost>,
    pub cut_off: bool,
    pub prompt_too_long: bool,
}

#[derive(Serialize)]
pub struct TestedGroup {
    pub name: String,
    pub run: GroupRun,
    pub floor: GroupRun,
}

impl Judged {
    /// `prompt_too_long` ended the generation early, and what it had by then is its result.
    pub fn new(generation: &Generation, groups: Vec<TestedGroup>, prompt_too_long: bool) -> Self {
        let revisions = generation.revisions();
        let best = Revision::best(&revisions);
        let analysis = best.and_then(Revision::analysis);
        let (findings, library_findings) = match analysis.map(|analysis| &analysis.security) {
            Some(Security::Analysed { findings, library_findings }) => {
                (findings.clone(), library_findings.clone())
            }
            _ => Default::default(),
        };
        let (standing, headline, checks) = match generation.result() {
            Some(verdict) => (verdict.standing, verdict.headline, verdict.checks),
            None => (Standing::Fail, "No contract was written".into(), Vec::new()),
        };
        let machine = generation.machine().map(|machine| &machine.text);
        let drafted = machine.or(generation.sketch().map(|sketch| &sketch.text));
        // `score` must hold a printed contract to the machine that it was verified against here.
        let printed = best.and_then(|best| best.record.printing.as_ref());
        let design = printed.map(|it| shared::fsm::write(&it.fsm)).or_else(|| drafted.cloned());
        let cost = Cost::of(generation);
        Self {
            outcome: Outcome {
                groups: groups.iter().map(|group| group.run.tally).collect(),
                floor: groups.iter().map(|group| group.floor.tally).collect(),
                ..Outcome::of(generation)
            },
            standing,
            headline,
            checks,
            source: best.map(|best| best.record.source.clone()).unwrap_or_default(),
            design: design.unwrap_or_default(),
            diagram: generation.final_fsm().map(to_svg),
            findings,
            library_findings,
            tools: analysis.map(|analysis| analysis.tools.clone()),
            groups,
            cost: (cost.calls > 0 || prompt_too_long).then_some(cost),
            cut_off: generation.replies().any(|reply| reply.cut_off),
            prompt_too_long,
        }
    }

    /// The tests that passed, and all of them.
    pub fn tests(&self) -> (usize, usize) {
        let tallies = self.outcome.groups.iter();
        tallies.fold((0, 0), |sum, tally| (sum.0 + tally.passed, sum.1 + tally.total))
    }

    pub fn floor_tests(&self) -> usize {
        self.outcome.floor.iter().map(|tally| tally.passed).sum()
    }

    pub fn is_renamed(&self) -> bool {
        self.groups.iter().any(|group| group.run.renamed)
    }
}
