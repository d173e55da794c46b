//! Replays a strong model's stored replies to the requirements of `cases/requirements.jsonl`.
//!
//! A reply is `cases/replies/TASK/NUMBER-PURPOSE.txt`. Where one is missing, its prompt is left
//! beside it as `next-prompt.md`, and the test fails.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shared::generation::{Generation, Question, Revision, Settings};

use super::advance;

const MOST_CALLS_AT_THE_MEDIAN: usize = 3;

fn cases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases")
}

fn transcript(question: &Question, file: &str) -> String {
    let turns =
        question.chat.messages.iter().map(|it| format!("# {:?}\n\n{}\n\n", it.role, it.content));
    format!("<!-- Write the next assistant turn to {file} -->\n\n{}", turns.collect::<String>())
}

/// The number of calls, or what is wrong.
fn replay(requirement: &str, folder: &Path) -> Result<usize, String> {
    let mut generation = Generation::start(requirement, None, Settings::default()).unwrap();
    let prompt = folder.join("next-prompt.md");
    let mut calls = 0;
    _ = fs::remove_file(&prompt);
    while let Some(question) = advance(&mut generation) {
        calls += 1;
        let file = format!("{calls}-{}.txt", json!(question.purpose).as_str().unwrap());
        let Ok(text) = fs::read_to_string(folder.join(&file)) else {
            fs::create_dir_all(folder).unwrap();
            fs::write(&prompt, transcript(&question, &file)).unwrap();
            return Err(format!("{file} is missing; its prompt is {}", prompt.display()));
        };
        super::reply(&mut generation, question, &text);
    }
    if fs::read_dir(folder).unwrap().count() != calls {
        return Err(format!("only the first {calls} replies are asked for"));
    }
    let revisions = generation.revisions();
    match Revision::best(&revisions).is_some_and(Revision::is_complete) {
        true => Ok(calls),
        false => Err(format!("it ends incomplete: {:#?}", generation.result())),
    }
}

#[test]
fn a_strong_model_completes_each_requirement_in_few_calls() {
    let rows = fs::read_to_string(cases().join("requirements.jsonl")).unwrap();
    let outcomes = rows.lines().map(|row| {
        let row: Value = serde_json::from_str(row).unwrap();
        let folder = cases().join("replies").join(row["task_id"].to_string());
        let outcome = replay(row["user_requirement"].as_str().unwrap(), &folder);
        outcome.map_err(|fault| format!("task {}: {fault}", row["task_id"]))
    });
    let outcomes: Vec<_> = outcomes.collect();
    let faults: Vec<_> = outcomes.iter().filter_map(|it| it.clone().err()).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let mut calls: Vec<_> = outcomes.into_iter().flatten().collect();
    println!("calls: {calls:?}");
    calls.sort_unstable();
    assert!(calls[calls.len() / 2] <= MOST_CALLS_AT_THE_MEDIAN, "{calls:?}");
}
