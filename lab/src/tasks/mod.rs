//! The requirements that methods are measured on, with the tests that they never see.

mod folder;
pub mod rows;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, ensure};
use serde::Deserialize;

use self::rows::{Id, Row};
use crate::hardhat::Build;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Task {
    pub id: String,
    pub requirement: String,
    /// What its tests assume and its requirement does not say.
    pub conventions: String,
    /// A contract that passes the tests.
    pub reference: Option<String>,
    /// SmartFSM text, whose printed contract stands in for a missing reference.
    pub machine: Option<String>,
    pub groups: Vec<Group>,
    /// The source of other contracts that its tests deploy, such as a token.
    pub fixtures: Option<String>,
}

/// One Hardhat test file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Group {
    #[serde(rename = "test", default)]
    pub name: String,
    pub code: String,
    /// The number of its tests, once they have been counted.
    #[serde(skip)]
    pub size: usize,
    /// Its task's fixtures, once they have been compiled.
    #[serde(skip)]
    pub fixtures: Vec<Build>,
}

#[derive(Deserialize)]
struct TaskRow {
    task_id: Option<Id>,
    user_requirement: String,
    test_codes: Option<Vec<Group>>,
    reference: Option<String>,
    conventions: Option<String>,
}

impl Task {
    /// What every method is asked for.
    pub fn prompt(&self) -> String {
        format!("{}\n\n{}", self.requirement, self.conventions).trim().into()
    }

    /// A row without an id goes by its place in the file, counted from 0.
    fn from_row((index, row): (usize, Row<TaskRow>)) -> anyhow::Result<Self> {
        let Row { line, fields } = row;
        let requirement = fields.user_requirement.trim().to_owned();
        ensure!(!requirement.is_empty(), "line {line}: `user_requirement` is empty");
        Ok(Self {
            id: fields.task_id.map_or_else(|| index.to_string(), |id| id.0),
            requirement,
            conventions: fields.conventions.unwrap_or_default().trim().into(),
            reference: fields.reference.filter(|source| !source.trim().is_empty()),
            groups: fields.test_codes.unwrap_or_default(),
            ..Self::default()
        })
    }
}

/// A folder of tasks, a JSONL file of them, or else the built-in set.
pub fn load(path: Option<&Path>) -> anyhow::Result<Vec<Task>> {
    let Some(path) = path else { return folder::built_in() };
    let tasks = if path.is_dir() { folder::read(path) } else { read_rows(path) };
    tasks.with_context(|| format!("cannot use the tasks in {}", path.display()))
}

fn read_rows(path: &Path) -> anyhow::Result<Vec<Task>> {
    let mut ids = HashSet::new();
    let tasks = rows::read(path)?.into_iter().enumerate().map(|numbered| {
        let line = numbered.1.line;
        let task = Task::from_row(numbered)?;
        ensure!(ids.insert(task.id.clone()), "line {line}: the id {} is used twice", task.id);
        Ok(task)
    });
    tasks.collect()
}

/// Keeps the tasks with these ids, or all of them when there is no id.
pub fn select(tasks: &mut Vec<Task>, ids: &[String]) -> anyhow::Result<()> {
    for id in ids {
        let first = || tasks.iter().take(5).map(|task| task.id.as_str()).collect::<Vec<_>>();
        let is_known = tasks.iter().any(|task| task.id == *id);
        ensure!(is_known, "there is no task {id}; the first ids are {}", first().join(", "));
    }
    tasks.retain(|task| ids.is_empty() || ids.contains(&task.id));
    Ok(())
}
