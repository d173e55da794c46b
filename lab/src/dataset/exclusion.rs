//! What counts as close to a task that a tuned model will be measured on.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use shared::examples::Example;

use super::functions::functions;
use super::similar::{Code, Index, Signature, hash, tokens};
use crate::tasks::{self, Task};

/// Well below the threshold for duplicates: a wrong exclusion costs one item, a leak the measure.
const CLOSE: f32 = 0.5;
const SHARED_NAMES: f32 = 0.8;
/// Fewer functions than this match by chance.
const MIN_NAMES: usize = 4;

#[derive(Clone, Serialize)]
pub struct TaskSet {
    pub name: String,
    pub tasks: usize,
}

struct Guarded {
    /// Its id and its set's.
    name: String,
    requirement: Signature,
    reference: Option<(String, Signature)>,
    /// The functions of its reference.
    functions: HashSet<u64>,
    /// Of its requirement, tests and reference.
    words: HashSet<u64>,
}

pub struct Exclusions {
    pub sets: Vec<TaskSet>,
    tasks: Vec<Guarded>,
}

impl Exclusions {
    /// The built-in tasks are always among them, since `eval` measures on those by default.
    pub fn load(paths: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = Self { sets: Vec::new(), tasks: Vec::new() };
        for path in [None].into_iter().chain(paths.iter().map(Some)) {
            let name = path.map_or("the built-in tasks".into(), |it| it.display().to_string());
            let tasks = tasks::load(path.map(PathBuf::as_path))?;
            all.sets.push(TaskSet { name: name.clone(), tasks: tasks.len() });
            all.tasks.extend(tasks.into_iter().map(|task| Guarded::of(task, &name)));
        }
        Ok(all)
    }

    /// A sentence on the first task that this code is close to.
    pub fn close_to_code(&self, code: &Code, signature: &Signature) -> Option<String> {
        let own = function_names(code);
        self.tasks.iter().find_map(|task| {
            let reference = task.reference.as_ref().map(|(_, signature)| signature);
            if reference.is_some_and(|it| it.similarity(signature) >= CLOSE) {
                return Some(format!("Its code is close to that of {}", task.name));
            }
            let is_close = mostly_in(&own, &task.words) || mostly_in(&task.functions, &own);
            is_close.then(|| format!("Its functions are named in {}", task.name))
        })
    }

    pub fn close_to_requirement(&self, requirement: &str) -> Option<String> {
        let signature = Signature::of_prose(requirement);
        let task = self.tasks.iter().find(|it| it.requirement.similarity(&signature) >= CLOSE)?;
        Some(format!("Its requirement is close to that of {}", task.name))
    }

    pub fn is_close_to(&self, example: &Example) -> bool {
        let source = printed(example.machine).unwrap_or_default();
        let code = Code::of(&source);
        let by_code = || self.close_to_code(&code, &Signature::of_code(&code.hashes()));
        self.close_to_requirement(example.requirement).or_else(by_code).is_some()
    }

    /// Those of all the references.
    pub fn functions(&self) -> Index {
        let references = self.tasks.iter().filter_map(|task| task.reference.as_ref());
        let found = references.filter_map(|(source, _)| functions(source)).flatten();
        Index::new(found.map(|function| function.signature).collect())
    }
}

impl Guarded {
    fn of(task: Task, set: &str) -> Self {
        let reference = task.reference.clone().or_else(|| printed(task.machine.as_ref()?));
        let code = Code::of(reference.as_deref().unwrap_or_default());
        let texts = task.groups.iter().map(|group| &group.code).chain([&task.requirement]);
        Self {
            name: format!("task {} of {set}", task.id),
            requirement: Signature::of_prose(&task.requirement),
            reference: reference.clone().map(|source| (source, Signature::of_code(&code.hashes()))),
            functions: function_names(&code),
            words: texts.flat_map(|text| tokens(text)).chain(code.tokens()).map(hash).collect(),
        }
    }
}

fn printed(machine: &str) -> Option<String> {
    Some(shared::print::print(&shared::fsm::read(machine).fsm?).source)
}

/// By custom, a name that starts with an underscore is no part of the interface.
fn function_names(code: &Code) -> HashSet<u64> {
    let mut previous = "";
    let names = code.tokens().filter(|token| {
        std::mem::replace(&mut previous, *token) == "function"
            && token.starts_with(char::is_alphabetic)
    });
    names.map(hash).collect()
}

fn mostly_in(names: &HashSet<u64>, others: &HashSet<u64>) -> bool {
    let spare = names.len() - (names.len() as f32 * SHARED_NAMES).ceil() as usize;
    names.len() >= MIN_NAMES && names.difference(others).nth(spare).is_none()
}
