//! Finds the items in a row: the authors' rows, Etherscan's answers and solc's standard input.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use server::analysis::Project;
use shared::generation::source_as_given;
use shared::solidity::{declared_contracts, imported_paths};
use shared::text::normalize;

use super::flatten::file_name;
use super::{Flat, Form, Item, Sink, unread};
use crate::dataset::dropped::Reason;

/// Keys are compared without case and underscores.
const CODE: [&str; 3] = ["code", "sourcecode", "content"];
const REQUIREMENT: [&str; 2] = ["userrequirement", "requirement"];
const LICENCE: [&str; 3] = ["license", "licence", "licensetype"];

fn field<'a>(row: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let is_given =
        |value: &Value| !value.is_null() && value.as_str().is_none_or(|it| !it.trim().is_empty());
    keys.iter().find_map(|wanted| {
        let is_wanted = |key: &str| key.trim().replace('_', "").eq_ignore_ascii_case(wanted);
        row.as_object()?.iter().find(|(key, it)| is_wanted(key) && is_given(it)).map(|it| it.1)
    })
}

fn text(row: &Value, keys: &[&str]) -> Option<String> {
    Some(normalize(field(row, keys)?.as_str()?).trim().into())
}

pub fn unpack(id: String, row: &Value, sink: Sink) -> anyhow::Result<()> {
    if let Some(results) = row["result"].as_array().filter(|it| !it.is_empty()) {
        let id =
            |place: usize| if results.len() == 1 { id.clone() } else { format!("{id}.{place}") };
        return results.iter().zip(1..).try_for_each(|(row, place)| unpack(id(place), row, sink));
    }
    let machine = text(row, &["fsm"]).or_else(|| field(row, &["fsm"]).map(Value::to_string));
    let (licence, requirement) = (text(row, &LICENCE), text(row, &REQUIREMENT));
    let item = Item { id, licence, requirement, machine, ..Item::default() };
    let name = text(row, &["contractname"]);
    if let Some(code) = text(row, &["functioncode"]) {
        let comment = text(row, &["comment"]).unwrap_or_default();
        let indented =
            field(row, &["functioncode"]).and_then(Value::as_str).map_or(code, normalize);
        return sink(Ok(Item { text: indented, form: Form::Function { comment }, ..item }));
    }
    match field(row, &CODE) {
        Some(Value::String(code)) => unpack_text(item, &normalize(code), name.as_deref(), sink),
        files => unpack_files(item, files.unwrap_or(row), name.as_deref(), sink),
    }
}

/// Solidity, or several files as JSON. Etherscan doubles the outer braces of solc's input.
pub fn unpack_text(item: Item, code: &str, name: Option<&str>, sink: Sink) -> anyhow::Result<()> {
    let trimmed = code.trim();
    if !trimmed.starts_with('{') {
        let text = if code.contains("```") { source_as_given(code) } else { code.into() };
        return sink(Ok(Item { text, ..item }));
    }
    let doubled = trimmed.strip_prefix('{').filter(|inner| inner.trim_start().starts_with('{'));
    match serde_json::from_str(doubled.and_then(|it| it.strip_suffix('}')).unwrap_or(trimmed)) {
        Ok(files) => unpack_files(item, &files, name, sink),
        Err(error) => {
            sink(unread(&item.id, Reason::UNREADABLE, format!("its files are not JSON: {error}")))
        }
    }
}

fn unpack_files(item: Item, input: &Value, name: Option<&str>, sink: Sink) -> anyhow::Result<()> {
    let files = input.get("sources").unwrap_or(input).as_object().into_iter().flatten();
    let files: BTreeMap<_, _> = files
        .filter_map(|(path, file)| Some((path.clone(), normalize(file["content"].as_str()?))))
        .collect();
    if files.is_empty() {
        let detail =
            "It has no text under `code`, `SourceCode`, `content`, `sources` or `function_code`";
        return sink(unread(&item.id, Reason::NO_CODE, detail));
    }
    if let Err(failure) = Project::check_totals(files.len(), files.values().map(String::len).sum())
    {
        return sink(unread(&item.id, Reason::TOO_LARGE, failure.message));
    }
    let remappings = input["settings"]["remappings"].as_array().into_iter().flatten();
    let remappings = remappings.filter_map(Value::as_str).map(String::from).collect();
    let roots = Vec::from_iter(main_file(&files, name));
    let project = Project { files, roots, remappings, ..Project::default() };
    for (path, text) in &project.files {
        let (id, text) = (format!("{}:{path}", item.id), text.clone());
        sink(Ok(match project.roots.contains(path) {
            true => Item { id, text, form: Form::Main(Flat::of(&project)), ..item.clone() },
            false => {
                let licence = item.licence.clone();
                Item { id, text, form: Form::Imported, licence, ..Item::default() }
            }
        }))?;
    }
    Ok(())
}

/// The file that declares the named contract, else the largest with a contract that none imports.
fn main_file(files: &BTreeMap<String, String>, name: Option<&str>) -> Option<String> {
    let imported: HashSet<_> =
        files.values().flat_map(|it| imported_paths(it)).map(file_name).collect();
    let ranked = files.iter().filter_map(|(path, text)| {
        let contracts = Some(declared_contracts(text)).filter(|it| !it.is_empty())?;
        let is_named = name.is_some_and(|name| contracts.contains(&name));
        Some((is_named, !imported.contains(file_name(path)), text.len(), path))
    });
    ranked.max().map(|(.., path)| path.clone())
}
