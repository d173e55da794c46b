//! The scores as tables for people: laid out once, for the terminal and the page alike.

use comfy_table::{CellAlignment, presets};
use serde::Serialize;
use serde_json::Value;

use super::{Object, Report, distinct};

/// A title, and the key and heading of each column.
type Layout = (&'static str, &'static [(&'static str, &'static str)]);

const CONTRACTS: Layout = (
    "Contracts",
    &[
        ("samples", "Samples"),
        ("cpr", "CPR"),
        ("complete", "Complete"),
        ("fsm_passed", "FSM passes"),
        ("vrs", "VRS"),
    ],
);
const OBEDIENCE: Layout = (
    "Contracts that compile and have an FSM",
    &[
        ("verified", "Verified"),
        ("obeys", "Obey it, of those"),
        ("partly_tested", "Obey, partly tested"),
        ("not_verified", "Not verified"),
    ],
);
const TESTS: Layout = (
    "Correctness",
    &[
        ("tests_passed", "Tests"),
        ("tests_floor", "Tests, floor"),
        ("groups_passed", "Groups"),
        ("groups_floor", "Groups, floor"),
    ],
);
const SECURITY: Layout = (
    "Security",
    &[
        ("zrcp", "ZRCP, all"),
        ("zrcp_compiled", "ZRCP, compiled"),
        ("hrcp", "HRCP, all"),
        ("hrcp_compiled", "HRCP, compiled"),
    ],
);
const LIBRARIES: Layout = (
    "Security as the paper's code counts it, with findings in libraries",
    &[
        ("zrcp_compiled_with_libraries", "ZRCP, compiled"),
        ("hrcp_compiled_with_libraries", "HRCP, compiled"),
        ("vrs_with_libraries", "VRS"),
    ],
);
const COST: Layout = (
    "Mean cost of a sample",
    &[
        ("calls", "Calls"),
        ("prompt_tokens", "Prompt tokens"),
        ("reply_tokens", "Reply tokens"),
        ("seconds", "Seconds"),
    ],
);
const MISHAPS: Layout = (
    "Samples to know of",
    &[
        ("failures", "Failed, not scored"),
        ("not_analysed", "Slither failed"),
        ("cut_off", "Reply cut off"),
        ("prompt_too_long", "Prompt too long"),
        ("renamed", "Other name"),
    ],
);

#[derive(Serialize)]
pub struct Table {
    title: &'static str,
    headings: Vec<String>,
    /// One for each arm.
    rows: Vec<Vec<Cell>>,
}

#[derive(Serialize)]
pub struct Cell {
    value: String,
    interval: Option<String>,
}

impl Cell {
    pub fn of(summary: &Object, key: &str) -> Self {
        let ends = &summary["intervals"][key];
        let is_vrs = key.starts_with("vrs");
        let (scale, unit, decimals) = if is_vrs { (1.0, "", 1) } else { (100.0, "%", 0) };
        let number = |value: &Value| value.as_f64().unwrap_or_default() * scale;
        let value = match summary.get(key).unwrap_or(&Value::Null) {
            Value::Null => "-".into(),
            value if ends.is_array() => format!("{:.*}{unit}", decimals + 1, number(value)),
            value if value.is_f64() => format!("{:.1}", value.as_f64().unwrap_or_default()),
            count => count.to_string(),
        };
        let interval =
            || format!("{:.decimals$}-{:.decimals$}", number(&ends[0]), number(&ends[1]));
        Self { value, interval: ends.is_array().then(interval) }
    }
}

/// A table with nothing to say is left out.
pub fn tables(summaries: &[Object]) -> Vec<Table> {
    let keys = distinct(summaries.iter().flat_map(Object::keys));
    let pass_at_k = |(title, prefix): (&'static str, &str)| {
        let columns = keys.iter().filter(|key| key.starts_with(prefix));
        (title, columns.map(|key| (key.as_str(), key.trim_start_matches("group_"))).collect())
    };
    let fixed = |(title, columns): Layout| (title, columns.to_vec());
    let layouts: [(_, Vec<_>); _] = [
        fixed(CONTRACTS),
        fixed(OBEDIENCE),
        fixed(TESTS),
        pass_at_k(("Contracts that pass all their tests", "pass@")),
        pass_at_k(("Test groups that pass", "group_pass@")),
        fixed(SECURITY),
        fixed(LIBRARIES),
        fixed(COST),
        fixed(MISHAPS),
    ];
    let is_told = |key: &str| {
        summaries
            .iter()
            .filter_map(|it| it.get(key))
            .any(|it| !it.is_null() && it.as_u64() != Some(0))
    };
    let told =
        layouts.into_iter().filter(|(_, columns)| columns.iter().any(|(key, _)| is_told(key)));
    let tables = told.map(|(title, columns)| {
        let row = |summary| columns.iter().map(|(key, _)| Cell::of(summary, key)).collect();
        let headings = columns.iter().map(|(_, heading)| heading.to_string()).collect();
        Table { title, headings, rows: summaries.iter().map(row).collect() }
    });
    tables.collect()
}

/// A table with names in its first column and figures in the others.
pub fn aligned(headings: Vec<String>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING).set_header(headings).add_rows(rows);
    table.column_iter_mut().skip(1).for_each(|it| it.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

impl Report {
    pub fn table(&self, summaries: &[Object]) -> String {
        let mut text = format!("{}\n", self.subject());
        text.extend(self.shortfall().map(|shortfall| format!("{shortfall}\n")));
        text.extend(self.conventions().iter().map(|it| format!("Conventions: {it}\n")));
        for Table { title, headings, rows } in tables(summaries) {
            let rows = rows.into_iter().enumerate().map(|(arm, row)| {
                let cells = row.into_iter().map(|Cell { value, interval }| match interval {
                    Some(interval) => format!("{value} ({interval})"),
                    None => value,
                });
                [self.label(arm)].into_iter().chain(cells).collect()
            });
            let headings = [String::new()].into_iter().chain(headings).collect();
            text += &format!("\n{title}\n{}\n", aligned(headings, rows));
        }
        text += &format!("\n{}.\n", self.settings().join(". "));
        text + "In brackets: 95% confidence intervals. Lower is better for VRS and HRCP.\n"
    }

    /// What was measured, on what.
    pub(super) fn subject(&self) -> String {
        let models = distinct(self.arms.iter().map(|(arm, _)| arm.model.as_str())).join(", ");
        let tasks = shared::text::count_of(self.tasks.len(), "task");
        format!("Model {models}; {tasks} of {}", self.input)
    }
}
