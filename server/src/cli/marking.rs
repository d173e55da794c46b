//! `fsm-scg check FOLDER --exercise FILE`: a row of marks for each hand-in.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{anyhow, ensure};
use serde_json::{Value, json};
use shared::exercise::{Exercise, Goal, HandIn, Marks};
use shared::fsm::Fsm;
use shared::link::Design;
use shared::text::{count_of, without_formula};
use walkdir::{DirEntry, WalkDir};

use super::Outcome;
use super::input::{MAX_INPUT_BYTES, read_bytes, read_text};
use super::snippet::{display_name, inert, print_report};

/// Far above any class, so that a wrong folder is refused at once.
const MAX_FILES: usize = 5000;
/// What file managers and archivers leave beside people's files, apart from hidden ones.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
const COLUMNS: [&str; 5] = ["file", "name", "result", "met", "goals"];

struct Row {
    /// From the folder.
    file: String,
    hand_in: HandIn,
}

pub fn run(hand_ins: &Path, exercise: &str, json: bool) -> anyhow::Result<Outcome> {
    let is_link = Design::in_link(exercise).is_some();
    let text = if is_link { exercise.into() } else { read_text(Path::new(exercise))? };
    let own_file = Path::new(exercise).canonicalize().ok();
    let exercise = Exercise::find(&text)
        .map_err(|cause| anyhow!("the exercise cannot be used: {}", inert(&cause)))?;
    let rows = match hand_ins.is_dir() {
        true => mark_folder(hand_ins, &exercise, own_file.as_deref())?,
        false => {
            let marked = exercise.mark_file(&read_bytes(hand_ins, MAX_INPUT_BYTES)?);
            rows_of(&display_name(hand_ins), marked)
        }
    };
    let json = json.then(|| rows.iter().map(Row::to_json).collect());
    print_report(json, |out| write_csv(out, &exercise, &rows))?;
    let count = |result| rows.iter().filter(|row| row.result() == result).count();
    let [passed, failed, unreadable] = ["pass", "fail", "unreadable"].map(count);
    let all = count_of(rows.len(), "hand-in");
    eprintln!("{all}: {passed} pass, {failed} fail, {unreadable} unreadable.");
    Ok(if passed == rows.len() { Outcome::Fine } else { Outcome::Faults })
}

/// Course sites give each student a folder, so those inside are read too.
fn mark_folder(
    folder: &Path,
    exercise: &Exercise,
    own_file: Option<&Path>,
) -> anyhow::Result<Vec<Row>> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || LITTER.contains(&&*name))
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted);
    let files = entries.filter(|entry| !entry.as_ref().is_ok_and(|it| it.file_type().is_dir()));
    let files: Vec<_> = files.take(MAX_FILES + 1).collect();
    let name = display_name(folder);
    ensure!(files.len() <= MAX_FILES, "{name} holds more than {MAX_FILES} files");
    let mut rows = Vec::new();
    for entry in &files {
        let (path, bytes) = match entry {
            Ok(entry) if entry.path().is_file() => {
                (entry.path(), read_bytes(entry.path(), MAX_INPUT_BYTES))
            }
            Ok(entry) => (entry.path(), Err(anyhow!("it is not a file"))),
            Err(error) => (error.path().unwrap_or(folder), Err(anyhow!("{error}"))),
        };
        let marked = match bytes {
            _ if own_file.is_some() && path.canonicalize().ok().as_deref() == own_file => continue,
            Ok(bytes) if is_sheet(path, &bytes) => continue,
            Ok(bytes) => exercise.mark_file(&bytes),
            Err(error) => vec![HandIn::unreadable(format!("{error:#}"))],
        };
        rows.extend(rows_of(&display_name(path.strip_prefix(folder).unwrap_or(path)), marked));
    }
    ensure!(!rows.is_empty(), "{name} holds no hand-ins");
    Ok(rows)
}

/// The marks of an earlier run, or the file that the shell has just made for this one's.
fn is_sheet(path: &Path, bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    path.extension().is_some_and(|it| it == "csv")
        && (text.is_empty() || text.starts_with(COLUMNS.join(",").as_bytes()))
}

fn rows_of(file: &str, marked: Vec<HandIn>) -> Vec<Row> {
    marked.into_iter().map(|hand_in| Row { file: file.into(), hand_in }).collect()
}

impl Row {
    fn marks(&self) -> Option<&Marks> {
        self.hand_in.marks.as_ref().ok()
    }

    fn result(&self) -> &'static str {
        self.marks().map_or("unreadable", |marks| if marks.passes() { "pass" } else { "fail" })
    }

    fn to_json(&self) -> Value {
        json!({
            "file": self.file,
            "name": self.hand_in.name,
            "result": self.result(),
            "met": self.marks().map(Marks::met),
            "goals": self.marks().map(|marks| &marks.goals),
            "cause": self.hand_in.marks.as_ref().err(),
            "notes": self.hand_in.notes,
        })
    }

    /// An unreadable hand-in has no numbers, so that it cannot be taken for one that met nothing.
    fn cells(&self, goal_count: usize) -> Vec<String> {
        let mut cells = vec![text_cell(&self.file), text_cell(&self.hand_in.name)];
        cells.push(self.result().into());
        let mut notes = self.hand_in.notes.clone();
        match &self.hand_in.marks {
            Ok(marks) => {
                let points = marks.goals.iter().map(|goal| usize::from(goal.fault.is_none()));
                let numbers = [marks.met(), goal_count].into_iter().chain(points);
                cells.extend(numbers.map(|number| number.to_string()));
                let fault = |(number, goal): (usize, &Goal)| {
                    Some(format!("({number}) {}", goal.fault.as_ref()?))
                };
                notes.extend((1..).zip(&marks.goals).filter_map(fault));
            }
            Err(cause) => {
                cells.resize(COLUMNS.len() + goal_count, String::new());
                notes.push(format!("Not marked: {}.", cause.trim_end_matches('.')));
            }
        }
        cells.push(text_cell(&notes.join(" ")));
        cells
    }
}

fn write_csv(out: &mut dyn Write, exercise: &Exercise, rows: &[Row]) -> io::Result<()> {
    let goals = exercise.mark(&Fsm::default()).goals;
    let claims =
        (1..).zip(&goals).map(|(number, it)| text_cell(&format!("({number}) {}", it.claim)));
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(
        COLUMNS.map(String::from).into_iter().chain(claims).chain(["notes".into()]),
    )?;
    rows.iter().try_for_each(|row| writer.write_record(row.cells(goals.len())))?;
    let sheet = writer.into_inner().map_err(|error| error.into_error())?;
    // Excel misreads accents without this mark, and other programs are spared it where they can be.
    let mark = if sheet.is_ascii() { "" } else { "\u{feff}" };
    out.write_all(&[mark.as_bytes(), &sheet].concat())
}

/// One line that stays text, also where a spreadsheet splits lines at semicolons.
fn text_cell(text: &str) -> String {
    let line = text.replace(char::is_control, " ");
    let cell = line.split(';').map(without_formula).collect::<Vec<_>>().join(";");
    // A student's number would lose its leading zeros, or become a date.
    let is_number =
        cell.starts_with(|it: char| it.is_ascii_digit()) && !cell.contains(char::is_alphabetic);
    if is_number { format!("'{cell}") } else { cell }
}
