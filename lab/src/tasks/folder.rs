//! Tasks as files: a folder for each, beside `conventions.txt` and `fixtures.sol`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, ensure};
use rust_embed::Embed;
use server::cli::input::read_text;
use shared::text::normalize;
use walkdir::{DirEntry, WalkDir};

use super::{Group, Task};

/// `NAME/tests/GROUP.js`.
const DEPTH: usize = 3;

#[derive(Embed)]
#[folder = "tasks"]
struct BuiltIn;

pub fn built_in() -> anyhow::Result<Vec<Task>> {
    assemble(BuiltIn::iter().map(String::from).collect(), |name| {
        let file = BuiltIn::get(name).with_context(|| format!("{name} is gone"))?;
        Ok(normalize(str::from_utf8(&file.data)?))
    })
}

pub fn read(folder: &Path) -> anyhow::Result<Vec<Task>> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).max_depth(DEPTH).follow_links(true);
    let mut names = Vec::new();
    for entry in walk.into_iter().filter_entry(is_shown) {
        names.push(entry?.path().strip_prefix(folder)?.to_string_lossy().into_owned());
    }
    assemble(names, |name| read_text(&folder.join(name)))
}

fn assemble(
    mut names: Vec<String>,
    read: impl Fn(&str) -> anyhow::Result<String>,
) -> anyhow::Result<Vec<Task>> {
    names.sort();
    let mut tasks: BTreeMap<&str, Task> = BTreeMap::new();
    let mut conventions = String::new();
    let mut fixtures = None;
    for name in &names {
        match name.split('/').collect::<Vec<_>>()[..] {
            ["conventions.txt"] => conventions = read(name)?.trim().into(),
            ["fixtures.sol"] => fixtures = Some(read(name)?),
            [id, "requirement.txt"] => {
                tasks.entry(id).or_default().requirement = read(name)?.trim().into();
            }
            [id, "reference.sol"] => tasks.entry(id).or_default().reference = Some(read(name)?),
            [id, "machine.json"] => tasks.entry(id).or_default().machine = Some(read(name)?),
            [id, "tests" | "test", file] => {
                if let Some(group) = file.strip_suffix(".js") {
                    let group = Group { name: group.into(), code: read(name)?, ..Group::default() };
                    tasks.entry(id).or_default().groups.push(group);
                }
            }
            _ => {}
        }
    }
    ensure!(!tasks.is_empty(), "no folder in it has a requirement.txt");
    let tasks = tasks.into_iter().map(|(id, task)| {
        ensure!(!task.requirement.is_empty(), "{id}/requirement.txt is missing or empty");
        Ok(Task {
            id: id.into(),
            conventions: conventions.clone(),
            fixtures: fixtures.clone(),
            ..task
        })
    });
    tasks.collect()
}
