//! Reads the sources one item at a time: folders, Solidity files, JSON rows and the examples.

mod clean;
mod flatten;
mod json;
mod rows;

use std::fs::File;
use std::io::{BufReader, stdin};
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};
use server::cli::input::read_text;
use shared::examples::EXAMPLES;
use shared::fsm;
use shared::print::print;
use walkdir::{DirEntry, WalkDir};

pub use self::clean::{clean, licence_in};
pub use self::flatten::Flat;
use super::dropped::Reason;

const ROW_EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];
const TEST_FOLDERS: [&str; 2] = ["test", "tests"];

/// One Solidity file, or one function, with whatever its source says about it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub text: String,
    pub form: Form,
    pub licence: Option<String>,
    pub requirement: Option<String>,
    /// SmartFSM text, perhaps in a code block.
    pub machine: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Form {
    /// It has all that it needs, but for OpenZeppelin.
    #[default]
    Alone,
    /// Its imports are found from this path, if it comes to be labelled.
    OnDisk(PathBuf),
    /// The main file of several that came together.
    Main(Flat),
    /// One of the others.
    Imported,
    Function {
        comment: String,
    },
    /// The printed contract of the built-in example with this id.
    Example(String),
}

/// What was in a source and is no item.
pub struct Unread {
    pub id: String,
    pub reason: Reason,
    pub detail: String,
}

pub type Sink<'a> = &'a mut dyn FnMut(Result<Item, Unread>) -> anyhow::Result<()>;

impl Item {
    pub fn is_labelled(&self) -> bool {
        self.requirement.is_some() && self.machine.is_some()
    }
}

fn unread<T>(id: &str, reason: Reason, detail: impl ToString) -> Result<T, Unread> {
    Err(Unread { id: id.into(), reason, detail: detail.to_string() })
}

pub fn read_examples(sink: Sink) -> anyhow::Result<()> {
    EXAMPLES.iter().try_for_each(|example| {
        sink(Ok(Item {
            id: format!("example:{}", example.id),
            text: print(&fsm::read(example.machine).fsm.unwrap_or_default()).source,
            form: Form::Example(example.id.into()),
            licence: None,
            requirement: Some(example.requirement.into()),
            machine: Some(example.machine.into()),
        }))
    })
}

/// `out` is the real path of the dataset's own folder, which is no part of a source.
pub fn read(source: &Path, out: &Path, sink: Sink) -> anyhow::Result<()> {
    if source == Path::new("-") {
        return read_rows("stdin", stdin().lock(), true, sink);
    }
    if !source.is_dir() {
        return read_file(source, sink);
    }
    let is_wanted = |entry: &DirEntry| {
        let is_out =
            || entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|it| it == out);
        entry.depth() == 0 || !(entry.file_name().as_encoded_bytes().starts_with(b".") || is_out())
    };
    for entry in WalkDir::new(source).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => {
                let id = error.path().unwrap_or(source).to_string_lossy();
                sink(unread(&id, Reason::UNREADABLE, &error))?;
                continue;
            }
        };
        let is_source = has_extension(&path, &["sol"]) || has_extension(&path, &ROW_EXTENSIONS);
        if !is_source || !path.is_file() || path.ends_with("package.json") {
            continue;
        }
        match is_test(path.strip_prefix(source)?) {
            true => sink(unread(&path.to_string_lossy(), Reason::TEST_CODE, ""))?,
            false => read_file(&path, sink)?,
        }
    }
    Ok(())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn is_test(path: &Path) -> bool {
    let name = path.to_string_lossy();
    let is_in_tests = || path.iter().any(|part| TEST_FOLDERS.iter().any(|it| part == *it));
    name.ends_with(".t.sol")
        || name.ends_with(".s.sol")
        || (name.ends_with(".sol") && is_in_tests())
}

fn read_file(path: &Path, sink: Sink) -> anyhow::Result<()> {
    let id = path.to_string_lossy().into_owned();
    let failure = if has_extension(path, &["sol", "txt"]) {
        // A path that is not Unicode cannot be stored, so such a file stands alone.
        let form = path.to_str().map_or(Form::Alone, |path| Form::OnDisk(path.into()));
        let item = Item { id: id.clone(), form, ..Item::default() };
        match read_text(path) {
            Ok(text) => return rows::unpack_text(item, &text, None, sink),
            Err(error) => error,
        }
    } else {
        let by_line = !has_extension(path, &["json"]);
        match File::open(path).context("cannot open it") {
            Ok(file) => return read_rows(&id, BufReader::new(file), by_line, sink),
            Err(error) => error,
        }
    };
    sink(unread(&id, Reason::UNREADABLE, format!("{failure:#}")))
}

fn read_rows(
    name: &str,
    input: impl std::io::BufRead,
    by_line: bool,
    sink: Sink,
) -> anyhow::Result<()> {
    json::each_row(input, by_line, &mut |number, row| {
        let id = format!("{name}:{number}");
        match row {
            Ok(row) => rows::unpack(id, &row, sink),
            Err(cause) => sink(unread(&id, Reason::UNREADABLE, cause)),
        }
    })
}
