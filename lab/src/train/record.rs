//! `training.json`: what a training was asked to do, and how far it has come.

use std::collections::BTreeMap;

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::examples::Count;
use super::layout::Layout;
use super::sets::Split;
use super::settings::Settings;

pub const VERSION: u32 = 1;

/// Everything that decides the result.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub layout: Layout,
    pub sets: Vec<String>,
    /// A hash of the sets' conversations.
    pub dataset: String,
    /// For a model in a folder, a hash that changes with its weights.
    pub model_files: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub plan: Plan,
    pub revision: Option<String>,
    /// The plan's limit, or the model's context if that is less.
    pub max_tokens: usize,
    pub examples: Vec<Count>,
    /// The step of the last whole checkpoint, or 0.
    pub saved_step: usize,
    pub held_out: Vec<HeldOut>,
    pub losses: Vec<Point>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Point {
    pub step: usize,
    pub loss: f64,
}

#[derive(Serialize, Deserialize)]
pub struct HeldOut {
    pub step: usize,
    /// The mean over every held-out example, once each set has been measured.
    pub loss: Option<f64>,
    pub sets: BTreeMap<String, f64>,
}

impl Record {
    pub fn new(
        plan: Plan,
        revision: Option<String>,
        max_tokens: usize,
        examples: Vec<Count>,
    ) -> Self {
        let (held_out, losses) = (Vec::new(), Vec::new());
        let version = VERSION;
        Self { version, plan, revision, max_tokens, examples, saved_step: 0, held_out, losses }
    }

    /// The record as it was at its checkpoint. The error says how `plan` differs from its own.
    pub fn resumed(mut self, plan: Plan) -> anyhow::Result<Self> {
        // Through text, as the stored one has been, so that numbers round alike.
        let fields = |plan| serde_json::from_str::<Map<_, _>>(&serde_json::to_string(plan)?);
        let (before, now) = (fields(&self.plan)?, fields(&plan)?);
        let changed = before.iter().filter(|(key, value)| now.get(*key) != Some(value));
        let changes: Vec<_> = changed.filter_map(|(key, value)| change(key, value)).collect();
        ensure!(changes.is_empty(), "{}", changes.join("; "));
        self.plan = plan;
        self.losses.retain(|point| point.step <= self.saved_step);
        self.held_out.retain(|point| point.step <= self.saved_step);
        Ok(self)
    }

    /// The sets that have an example of this split in use.
    pub fn in_use(&self, split: Split) -> impl Iterator<Item = &Count> {
        self.examples.iter().filter(move |count| count.split == split && count.used > 0)
    }

    pub fn steps_per_epoch(&self) -> usize {
        let sequences: usize = self.in_use(Split::Train).map(|count| count.sequences).sum();
        sequences.div_ceil(self.plan.layout.batch())
    }

    pub fn steps(&self) -> usize {
        self.steps_per_epoch() * self.plan.settings.epochs
    }

    pub fn epoch(&self, step: usize) -> f64 {
        step as f64 / self.steps_per_epoch() as f64
    }

    /// Gives the loss over all sets, if this was the last of them.
    pub fn add_held_out(&mut self, step: usize, set: String, loss: f64) -> Option<f64> {
        let so_far = self.held_out.pop_if(|last| last.step == step);
        let mut sets = so_far.map(|it| it.sets).unwrap_or_default();
        sets.insert(set, loss);
        let counts = || self.in_use(Split::Test).map(|count| (&count.set, count.sequences as f64));
        let sum: Option<f64> = counts().map(|(set, count)| Some(sets.get(set)? * count)).sum();
        let loss = sum.map(|sum| sum / counts().map(|(_, count)| count).sum::<f64>());
        self.held_out.push(HeldOut { step, loss, sets });
        loss
    }
}

fn change(key: &str, before: &Value) -> Option<String> {
    Some(match (key, before) {
        // It follows from the others.
        ("accumulation", _) => return None,
        ("dataset", _) => "its examples were different".into(),
        ("model_files", _) => "its model's files were different".into(),
        (_, Value::Null | Value::Bool(false)) => format!("it had no --{}", key.replace('_', "-")),
        (_, Value::Bool(true)) => format!("it had --{key}"),
        _ => format!("it had --{} {before}", key.replace('_', "-")),
    })
}
