//! The results of a run, in each form that they are written in.

mod page;
mod rows;
mod summary;
mod table;

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};
use server::cli::snippet::display_name;
use shared::text::count_of;

pub use self::table::aligned;
use crate::cache::write_whole;
use crate::sample::{Arm, Judged, Sample, UNKNOWN};
use crate::tasks::Task;

pub const PAGE: &str = "report.html";
pub const FILES: [&str; 5] = ["summary.json", "summary.csv", "samples.jsonl", "samples.csv", PAGE];

type Object = Map<String, Value>;

pub struct Report {
    /// The name of the file or folder that the run read.
    input: String,
    tasks: Vec<Task>,
    /// Each with the number of samples that it is to have.
    arms: Vec<(Arm, usize)>,
    /// Absent for samples that were made elsewhere.
    setup: Option<Setup>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub seed: u32,
    pub samples: usize,
    pub schema: bool,
    pub other_kinds_only: bool,
    pub fix_violations: bool,
}

impl Report {
    pub fn new(
        input: Option<&Path>,
        tasks: &[Task],
        arms: Vec<(Arm, usize)>,
        setup: Option<Setup>,
    ) -> Self {
        // A report gets passed on, so it holds no path.
        let name = |path: &Path| display_name(path.file_name().map_or(path, Path::new));
        let input = input.map_or("the built-in, model-written task set".into(), name);
        Self { input, tasks: tasks.to_vec(), arms, setup, samples: Vec::new() }
    }

    pub fn write(&self, folder: &Path) -> anyhow::Result<()> {
        let summaries = self.summaries();
        let contents: [_; FILES.len()] = [
            format!("{:#}\n", json!(summaries)),
            rows::csv(&summaries)?,
            self.authors_rows(),
            rows::csv(&self.sample_rows())?,
            self.page(&summaries)?,
        ];
        let mut files = FILES.into_iter().zip(contents);
        files.try_for_each(|(name, text)| write_whole(&folder.join(name), text.as_bytes()))
    }

    pub fn planned(&self) -> usize {
        self.arms.iter().map(|(_, planned)| planned).sum()
    }

    /// Why the results are partial, if they are.
    pub fn shortfall(&self) -> Option<String> {
        let (scored, planned) = (self.scored().count(), self.planned());
        let failures: Vec<_> =
            self.samples.iter().flat_map(|it| it.result.as_ref().err()).collect();
        let failed = failures.first().map_or(String::new(), |first| {
            let samples = count_of(failures.len(), "sample");
            format!(" The model server or a tool failed on {samples}, counted apart: {first}")
        });
        (scored < planned).then(|| {
            format!(
                "These results are partial: {scored} of {planned} samples are scored.{failed} \
                 Run the same command again to go on."
            )
        })
    }

    /// One line on a sample.
    pub fn describe(&self, sample: &Sample) -> String {
        let said = match &sample.result {
            Ok(judged) => match judged.tests() {
                (_, 0) => judged.headline.clone(),
                (passed, total) => format!("{}; {passed} of {total} tests pass", judged.headline),
            },
            Err(failure) => format!("not scored. {failure}"),
        };
        format!("{}, {}: {said}", self.tasks[sample.task].id, self.label(sample.arm))
    }

    /// The keys that tell a sample from the others.
    pub fn identity(&self, sample: &Sample) -> Object {
        // An id that came as a number goes back as one.
        let id = &self.tasks[sample.task].id;
        let number = id.parse::<u64>().ok().filter(|number| number.to_string() == *id);
        let mut row = object(json!({ "task_id": number.map_or(json!(id), Value::from) }));
        row.extend(object(&self.arms[sample.arm].0));
        row.insert("sample".into(), sample.number.into());
        row
    }

    /// The method, and whatever else differs between arms.
    fn label(&self, arm: usize) -> String {
        let feedback = self.differing(arm, |arm| arm.feedback.map(|count| format!("n={count}")));
        [self.series(arm)].into_iter().chain(feedback).collect::<Vec<_>>().join(", ")
    }

    /// The label without the feedback count.
    fn series(&self, arm: usize) -> String {
        let Arm { method, model, .. } = &self.arms[arm].0;
        let method = Some(method.clone()).filter(|method| method != UNKNOWN);
        let differing = self.differing(arm, |arm| Some(arm.model.clone()));
        let model = if method.is_some() { differing } else { Some(model.clone()) };
        let rules = self.differing(arm, |arm| arm.rules.map(|rules| format!("{rules} rules")));
        let parts = [method, model, rules];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    fn differing(&self, arm: usize, part: fn(&Arm) -> Option<String>) -> Option<String> {
        let mut all = self.arms.iter().filter_map(|(arm, _)| part(arm));
        part(&self.arms[arm].0).filter(|own| all.any(|other| other != *own))
    }

    fn scored(&self) -> impl Iterator<Item = (&Sample, &Judged)> {
        self.samples.iter().filter_map(|sample| Some((sample, sample.result.as_ref().ok()?)))
    }

    /// What was applied. A label names only what differs between arms.
    fn settings(&self) -> Vec<String> {
        let listed = |name: &str, part: fn(&Arm) -> Option<String>| {
            let values = distinct(self.arms.iter().filter_map(|(arm, _)| part(arm))).join(", ");
            let absent = if self.setup.is_some() { "not used" } else { "not given" };
            format!("{name}: {}", if values.is_empty() { absent } else { &values })
        };
        let mut settings = vec![
            listed("Rules", |arm| Some(arm.rules?.to_string())),
            listed("Feedback", |arm| Some(arm.feedback?.to_string())),
        ];
        match self.setup {
            Some(Setup { seed, samples, schema, .. }) => settings.extend([
                format!("JSON schema: {}", if schema { "on" } else { "off" }),
                format!("Seed: {seed}"),
                format!("{} a task", count_of(samples, "sample")),
            ]),
            None => settings.push("JSON schema and seed: not given".into()),
        }
        if self.setup.is_some_and(|setup| setup.other_kinds_only) {
            settings.push("Examples: none of a task's own kind".into());
        }
        if self.setup.is_some_and(|setup| setup.fix_violations) {
            settings.push("Violations: also repaired by fsm-scg".into());
        }
        settings
    }

    fn conventions(&self) -> Vec<&str> {
        distinct(
            self.tasks.iter().map(|task| task.conventions.as_str()).filter(|it| !it.is_empty()),
        )
    }
}

fn object(fields: impl Serialize) -> Object {
    match json!(fields) {
        Value::Object(object) => object,
        _ => Object::new(),
    }
}

/// In the order of their first appearance.
fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
