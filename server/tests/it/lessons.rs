//! Records each script of `lessons/` with the real solc, Slither and search, and holds the files in
//! `public/lessons/` to the result. With `RECORD_LESSONS=1` it writes them instead.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shared::generation::{Generation, Method, Revision, Settings, Standing};
use shared::lesson::{Lesson, Listing, explain};
use shared::link::{Bundle, Compiled};
use shared::wire::Reply;

use crate::analysis::{advance, built};
use crate::command::ROOT;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Script {
    title: String,
    summary: String,
    requirement: String,
    opening: String,
    closing: String,
    steps: Vec<Scripted>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scripted {
    note: String,
    reply: String,
}

fn record(script: &Script) -> Lesson {
    let settings = Settings { method: Method::FsmScg, fix_violations: true, ..Settings::default() };
    let mut run = Generation::start(&script.requirement, None, settings).unwrap();
    for step in &script.steps {
        let question = advance(&mut run).expect("each reply is asked for");
        run.record_reply(question, Reply::scripted(&step.reply));
    }
    assert!(advance(&mut run).is_none(), "a reply is missing: {:#?}", run.timeline());
    let runnable = run.revisions().into_iter().filter(Revision::compiles);
    let runnable: Vec<_> = runnable.map(|it| (it.step, built(&it.record.source))).collect();
    for (step, analysis) in runnable {
        run.attach_compiled(step, Compiled::pack(&json!(analysis).to_string()).unwrap());
    }
    let notes = script.steps.iter().map(|step| &step.note);
    let notes = [&script.opening].into_iter().chain(notes).chain([&script.closing]).cloned();
    Lesson { title: script.title.clone(), notes: notes.collect(), generation: run }
}

/// Unpacks the compiled code, and leaves out how long the tools took.
fn timeless(value: Value) -> Value {
    let Value::Object(mut object) = value else {
        return value
            .as_array()
            .map_or(value.clone(), |it| it.iter().cloned().map(timeless).collect());
    };
    if object.contains_key("compiles") {
        object.shift_remove("millis");
    }
    if let Some(packed) = object.get_mut("compiled") {
        let compiled: Compiled = serde_json::from_value(packed.take()).unwrap();
        *packed = serde_json::from_str(&compiled.json().unwrap()).unwrap();
    }
    object.into_iter().map(|(key, value)| (key, timeless(value))).collect()
}

fn published(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(format!("public/lessons/{name}.json")))
        .unwrap_or_default()
}

fn publish(name: &str, content: &impl Serialize) {
    let stored = serde_json::from_str(&published(name)).unwrap_or_default();
    if timeless(stored) != timeless(json!(content)) {
        let advice = "record it again with `RECORD_LESSONS=1 ./task test rust lessons`";
        assert!(std::env::var_os("RECORD_LESSONS").is_some(), "{name}.json differs; {advice}");
        let path = Path::new(ROOT).join(format!("public/lessons/{name}.json"));
        fs::write(path, format!("{:#}\n", json!(content))).unwrap();
    }
}

/// Each lesson's one fault, as the tools must report it for the notes to be true.
fn fault_of(id: &str) -> Option<&'static str> {
    Some(match id {
        "unreachable-state" => "the state `Disputed` is unreachable",
        "compile-repair" => "Data location must be",
        "reentrancy" => "High: `reentrancy-eth` in `TripFund.refund()`",
        "broken-machine" => {
            "Compiles, with no findings. Breaks the machine: 1 violation `vote` succeeds in `Closed`"
        }
        _ => return None,
    })
}

fn check_course(id: &str, run: &Generation) {
    let outcomes: Vec<_> = run.timeline().into_iter().map(|entry| entry.outcome).collect();
    let faults: Vec<_> = outcomes.iter().filter(|it| it.standing != Standing::Pass).collect();
    let said: Vec<_> =
        faults.iter().map(|it| format!("{} {}", it.summary, it.details.join(" "))).collect();
    let is_taught = |fault| matches!(&said[..], [said] if said.contains(fault));
    assert!(fault_of(id).is_none_or(is_taught), "{id}: {outcomes:#?}");
    let headline = run.result().unwrap().headline;
    assert_eq!(headline, "Compiles, complete, and no findings. Obeys the machine", "{id}");
    for finding in run.revisions().iter().flat_map(|it| it.findings().unwrap_or_default()) {
        assert!(explain(&finding.detector).is_some(), "{finding:?}");
    }
}

#[test]
fn the_published_lessons_are_what_the_tools_give_today() {
    let scripts = fs::read_dir(Path::new(ROOT).join("lessons")).unwrap();
    let mut scripts: Vec<_> = scripts.map(|entry| entry.unwrap().path()).collect();
    scripts.sort();
    let mut index = Vec::new();
    for path in scripts {
        let (_order, id) = path.file_stem().unwrap().to_str().unwrap().split_once('-').unwrap();
        let script: Script = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        let lesson = record(&script);
        assert_eq!(lesson.notes.len(), lesson.generation.steps.len() + 2);
        publish(id, &lesson);
        check_course(id, &lesson.generation);
        index.push(Listing { id: id.into(), title: script.title, summary: script.summary });
    }
    assert_eq!(index.iter().filter(|it| fault_of(&it.id).is_some()).count(), 4);
    publish("index", &index);
}

#[test]
fn a_lesson_that_is_forked_and_shared_on_still_says_that_no_model_ran() {
    let fork = Bundle::read(&published("reentrancy")).unwrap().into_draft();
    let shared = Bundle { generation: fork.generations.first().cloned(), ..Bundle::default() };
    let mut run = Bundle::read(&shared.write().unwrap()).unwrap().generation.unwrap();
    assert!(run.script_note().unwrap().ends_with("No model ran."));
    assert!(run.replies().all(|it| it.is_scripted() && it.usage.is_none() && it.millis == 0));

    run = run.rewound(1);
    let question = advance(&mut run).unwrap();
    run.record_reply(question, Reply { model: "a model".into(), ..Reply::default() });
    assert!(run.script_note().unwrap().starts_with("The replies marked as scripted"));
}
