//! The scores of one method on one model.

use super::{Estimate, Outcome, Risk, Tally, WORST_VRS, pass_at_k};

/// Beside these, pass@k is given for as many samples as a task has.
const USUAL_K: [usize; 5] = [1, 3, 5, 10, 100];

/// A score is `None` when no sample counts towards it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub cpr: Option<Estimate>,
    pub complete: Option<Estimate>,
    pub fsm_passed: Option<Estimate>,
    /// Over the samples that were verified.
    pub obeys: Option<Estimate>,
    pub security: SecurityScores,
    pub security_with_libraries: SecurityScores,
    pub tests_passed: Option<Estimate>,
    pub tests_floor: Option<Estimate>,
    pub groups_passed: Option<Estimate>,
    pub groups_floor: Option<Estimate>,
    /// In the order of k, and empty without tests.
    pub pass_at_k: Vec<PassAtK>,
}

/// A contract on which Slither failed is in none of these.
#[derive(Clone, Debug, PartialEq)]
pub struct SecurityScores {
    pub vrs: Option<Estimate>,
    /// Over all samples, as the paper's formula has it.
    pub zrcp: Option<Estimate>,
    pub hrcp: Option<Estimate>,
    /// Over the samples that compiled, as the paper's code has it.
    pub zrcp_compiled: Option<Estimate>,
    pub hrcp_compiled: Option<Estimate>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PassAtK {
    pub k: usize,
    pub contract: Estimate,
    pub group: Estimate,
}

/// The samples of each task.
type Tasks<'a> = [Vec<&'a Outcome>];

impl Scores {
    pub fn of(tasks: &Tasks) -> Self {
        let most = tasks.iter().map(Vec::len).max().unwrap_or(0);
        let ks = USUAL_K.into_iter().filter(|k| *k < most).chain([most]);
        Self {
            cpr: mean(tasks, |sample| Some(sample.compiles)),
            complete: mean(tasks, |sample| Some(sample.complete)),
            fsm_passed: mean(tasks, |sample| sample.fsm_passes),
            obeys: mean(tasks, |sample| sample.obeys),
            security: SecurityScores::of(tasks, |sample| sample.risk),
            security_with_libraries: SecurityScores::of(tasks, |sample| sample.risk_with_libraries),
            tests_passed: share(tasks, |sample| sample.groups.iter().map(tests)),
            tests_floor: share(tasks, |sample| sample.floor.iter().map(tests)),
            groups_passed: share(tasks, |sample| sample.groups.iter().map(group)),
            groups_floor: share(tasks, |sample| sample.floor.iter().map(group)),
            pass_at_k: ks.filter_map(|k| PassAtK::of(tasks, k)).collect(),
        }
    }
}

impl SecurityScores {
    fn of(tasks: &Tasks, risk: fn(&Outcome) -> Option<Risk>) -> Self {
        let is_zero = |sample: &Outcome| risk(sample).map(|risk| risk.vrs == 0.0);
        let is_high = |sample: &Outcome| risk(sample).map(|risk| risk.has_high);
        let vrs = |sample: &Outcome| sample.vrs_by(risk(sample)).map(|vrs| vrs / WORST_VRS);
        Self {
            vrs: mean(tasks, vrs).map(|share| share.scaled(WORST_VRS)),
            zrcp: mean(tasks, |it| if it.compiles { is_zero(it) } else { Some(false) }),
            hrcp: mean(tasks, |it| if it.compiles { is_high(it) } else { Some(false) }),
            zrcp_compiled: mean(tasks, is_zero),
            hrcp_compiled: mean(tasks, is_high),
        }
    }
}

impl PassAtK {
    /// A task with fewer than `k` samples is left out.
    fn of(tasks: &Tasks, k: usize) -> Option<Self> {
        let (mut contracts, mut groups) = (Vec::new(), Vec::new());
        for samples in tasks {
            let chance = |passes: &dyn Fn(&Outcome) -> bool| {
                pass_at_k(samples.len(), samples.iter().filter(|sample| passes(sample)).count(), k)
            };
            let count = samples.first().map_or(0, |sample| sample.groups.len());
            let whole = chance(&|sample| sample.passes_every_group() == Some(true));
            if let Some(whole) = whole.filter(|_| count > 0) {
                let of_group = |at| chance(&|it| it.groups.get(at).is_some_and(Tally::passes));
                contracts.push((whole, 1.0));
                groups.push(((0..count).filter_map(of_group).sum(), count as f64));
            }
        }
        Some(Self { k, contract: Estimate::share(contracts)?, group: Estimate::share(groups)? })
    }
}

fn tests(tally: &Tally) -> (f64, f64) {
    (tally.passed as f64, tally.total as f64)
}

fn group(tally: &Tally) -> (f64, f64) {
    (tally.passes().into(), 1.0)
}

/// The mean of a value from 0 to 1, over the samples that have one.
fn mean<T: Into<f64>>(tasks: &Tasks, value: impl Fn(&Outcome) -> Option<T>) -> Option<Estimate> {
    share(tasks, |sample| value(sample).map(|value| (value.into(), 1.0)))
}

fn share<'a, Counts: IntoIterator<Item = (f64, f64)>>(
    tasks: &Tasks<'a>,
    counts: impl Fn(&'a Outcome) -> Counts,
) -> Option<Estimate> {
    Estimate::share(tasks.iter().map(|samples| {
        let counts = samples.iter().flat_map(|sample| counts(sample));
        counts.fold((0.0, 0.0), |sum, (hits, tries)| (sum.0 + hits, sum.1 + tries))
    }))
}
