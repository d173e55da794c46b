//! The files that other programs read: CSV, and samples in the form of the paper's authors.

use serde_json::{Value, json};

use super::{Object, Report, distinct, object};

impl Report {
    /// A sample that failed has no contract, and would be read as a bad one, so it is left out.
    pub(super) fn authors_rows(&self) -> String {
        let lines = self.scored().map(|(sample, judged)| {
            let mut row = self.identity(sample);
            row.extend(object(json!({
                "user_requirement": self.tasks[sample.task].prompt(),
                "FSM": judged.outcome.fsm_passes.map(|_| &judged.design),
                "code": judged.source,
            })));
            format!("{}\n", json!(row))
        });
        lines.collect()
    }

    pub(super) fn sample_rows(&self) -> Vec<Object> {
        let rows = self.samples.iter().map(|sample| {
            let mut row = self.identity(sample);
            match &sample.result {
                Err(failure) => row.extend(object(json!({ "failure": failure.message }))),
                Ok(judged) => {
                    let outcome = &judged.outcome;
                    row.extend(object(json!({
                        "verdict": judged.headline,
                        "compiles": outcome.compiles,
                        "complete": outcome.complete,
                        "fsm_passes": outcome.fsm_passes,
                        "obeys": outcome.obeys,
                        "not_verified": outcome.not_verified,
                        "findings": outcome.risk.map(|_| judged.findings.len()),
                        "vrs": outcome.vrs(),
                        "tests_passed": judged.tests().0,
                        "tests_floor": judged.floor_tests(),
                        "tests": judged.tests().1,
                        "groups_passed": outcome.groups.iter().filter(|it| it.passes()).count(),
                        "groups": outcome.groups.len(),
                    })));
                    row.extend(object(judged.cost));
                }
            }
            row
        });
        rows.collect()
    }
}

/// A column for each key of any row, and two for each interval.
pub fn csv(rows: &[Object]) -> anyhow::Result<String> {
    let rows: Vec<_> = rows.iter().map(flatten).collect();
    let columns = distinct(rows.iter().flat_map(Object::keys));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(&columns)?;
    for row in &rows {
        writer.write_record(columns.iter().map(|column| cell(row.get(*column))))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

fn flatten(row: &Object) -> Object {
    let mut flat = row.clone();
    for (key, ends) in object(flat.shift_remove("intervals")) {
        flat.insert(format!("{key}_low"), ends[0].clone());
        flat.insert(format!("{key}_high"), ends[1].clone());
    }
    flat
}

fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => shared::text::without_formula(text),
        Some(other) => other.to_string(),
    }
}
