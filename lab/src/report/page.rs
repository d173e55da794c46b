//! The report as one HTML file, with no script and nothing to fetch.

use minijinja::Environment;
use serde_json::{Value, json};

use super::table::{Cell, tables};
use super::{Object, Report, distinct};
use crate::sample::Sample;

const TEMPLATES: [(&str, &str); 4] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("charts.html", include_str!("../../templates/charts.html")),
    ("sample.html", include_str!("../../templates/sample.html")),
    ("report.css", include_str!("../../templates/report.css")),
];
/// The scores that `charts.html` may draw.
const CHARTED: [&str; 9] =
    ["cpr", "complete", "obeys", "tests_passed", "groups_passed", "pass@1", "vrs", "zrcp", "hrcp"];

impl Report {
    pub(super) fn page(&self, summaries: &[Object]) -> anyhow::Result<String> {
        let mut templates = Environment::new();
        templates.set_trim_blocks(true);
        templates.set_lstrip_blocks(true);
        TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;

        let series = distinct((0..self.arms.len()).map(|arm| self.series(arm)));
        let arms = summaries.iter().enumerate().map(|(arm, summary)| {
            let cells = CHARTED.map(|key| (key.to_owned(), json!(Cell::of(summary, key))));
            json!({
                "label": self.label(arm),
                "series": self.series(arm),
                "colour": series.iter().position(|name| *name == self.series(arm)),
                "feedback": summary["feedback"],
                "scores": summary,
                "cells": Object::from_iter(cells),
            })
        });
        let tasks = self.samples.chunk_by(|a, b| a.task == b.task).map(|samples| {
            let task = &self.tasks[samples[0].task];
            let samples: Vec<_> = samples.iter().map(|sample| self.sample_view(sample)).collect();
            json!({ "id": task.id, "requirement": task.requirement, "samples": samples })
        });
        let tools = self.scored().filter(|(_, judged)| judged.outcome.risk.is_some());
        let tools = tools.filter_map(|(_, judged)| Some(judged.tools.as_ref()?.to_string()));
        let tools = distinct(tools).join(", ");
        Ok(templates.get_template("report.html")?.render(json!({
            "version": env!("CARGO_PKG_VERSION"),
            "subject": self.subject(),
            "settings": self.settings(),
            "shortfall": self.shortfall(),
            "conventions": self.conventions(),
            "tools": distinct(tools.split_terminator(", ")),
            "arms": arms.collect::<Vec<_>>(),
            "tables": tables(summaries),
            "tasks": tasks.collect::<Vec<_>>(),
        }))?)
    }

    fn sample_view(&self, sample: &Sample) -> Value {
        let judged = sample.result.as_ref().ok();
        json!({
            "label": self.label(sample.arm),
            "number": sample.number,
            "failure": sample.result.as_ref().err(),
            "judged": judged,
            "tests": judged.map(|judged| judged.tests()),
            "passes": judged.and_then(|judged| judged.outcome.passes_every_group()),
            "renamed": judged.is_some_and(|judged| judged.is_renamed()),
        })
    }
}
