//! The steps that need no tool: reading, deduplicating, excluding, splitting and A2C.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{prompt, reply, text};
use crate::support::Folder;

const A2C: &str = "dataset --sets a2c --out out --test-share 0";

/// Functions of different names are far from one another.
fn function(name: &str) -> String {
    format!(
        "function {name}(uint {name}A, uint {name}B) public {{\n    if ({name}A > {name}B) {{ \
         {name}Sum += {name}A; }}\n    emit {name}Done({name}Sum, \"}}\");\n}}"
    )
}

fn contract(name: &str, functions: &[&str]) -> String {
    let each =
        functions.iter().map(|it| format!("/// Does the déjà vu of {it}.\n{}\n", function(it)));
    format!("contract {name} {{\n{}}}\n", each.collect::<String>())
}

#[tokio::test]
async fn every_form_of_source_gives_its_functions_and_its_licence() {
    let folder = Folder::new();
    let files = |name: &str| json!({ "x/A.sol": { "content": contract("A", &[name]) } });
    let standard = |name| json!({ "language": "Solidity", "sources": files(name) });
    let answer = |code: String| json!({ "status": "1", "result": [{ "SourceCode": code, "LicenseType": "GNU GPLv3" }] });
    let windows = format!("\u{feff}// SPDX-License-Identifier: MIT\n{}", contract("A", &["file"]));
    folder.write("in/deep/A.sol", &windows.replace('\n', "\r\n"));
    folder.write("in/single.json", &format!("{:#}", answer(contract("A", &["single"]))));
    folder.write("in/several.json", &answer(files("several").to_string()).to_string());
    folder.write("in/doubled.json", &answer(format!("{{{:#}}}", standard("doubled"))).to_string());
    folder.write("in/saved.sol", &format!("{{{}}}", standard("saved")));
    folder.write("in/standard.json", &standard("standard").to_string());
    folder
        .write("in/array.json", &json!([{ "source_code": contract("A", &["array"]) }]).to_string());
    let fenced = format!("```solidity\n{}```", contract("A", &["authors"]));
    folder.write_rows(
        "rows.jsonl",
        [
            json!({ "user_requirement": "R", "FSM": "F", "code": fenced, "version": "0.8.0" }),
            json!({ "comment": "Does the déjà vu of pair.", "function_code": function("pair") }),
        ],
    );
    folder.run(&format!("{A2C} in rows.jsonl")).await.with_status(0);
    folder.assert_reasons(&[]);
    let rows = folder.rows("a2c/train");
    let names = rows.iter().map(|row| {
        let name = text(&row["id"]).rsplit('#').next().unwrap().to_owned();
        assert_eq!(reply(row), format!("```solidity\n{}\n```", function(&name)));
        assert!(
            text(&prompt(row)[1]["content"])
                .ends_with(&format!("Does the déjà vu of {name}.\n```"))
        );
        format!("{name} {}", text(&row["license"]).replace("not stated", "?"))
    });
    assert_eq!(
        names.collect::<Vec<_>>().join(", "),
        "array ?, file MIT, doubled GNU GPLv3, saved ?, several GNU GPLv3, single GNU GPLv3, \
         standard ?, authors ?, pair ?"
    );
    let card = folder.read("out/README.md");
    for line in ["model-labelled", "| `in` | 7 | 7 |", "| `GNU GPLv3` | 3 |", "| a2c | 9 | 0 |"] {
        assert!(card.contains(line), "{line} is not in {card}");
    }
    assert!(!folder.path("out/r2f").exists());
}

#[tokio::test]
async fn each_item_that_is_left_out_has_its_reason() {
    let folder = Folder::new();
    let names: Vec<_> = (0..20).map(|number| format!("f{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    folder.write("in/a-shorter.sol", &contract("Fork", &names[..19]));
    folder.write("in/b-whole.sol", &contract("Original", &names));
    folder.write("in/c-copy.sol", &contract("Original", &names).replace("/// Does", "//"));
    folder.write("in/cut.sol", contract("A", &["cut"]).trim_end().trim_end_matches('}'));
    folder.write("in/empty.sol", "// Nothing.");
    folder.write("in/huge.sol", &" ".repeat((512 << 10) + 1));
    folder.write(
        "in/long.sol",
        &contract("A", &[&"x".repeat(1200)]).replacen(&"x".repeat(1200), "it", 2),
    );
    folder.write("in/shares.sol", &contract("B", &["own", "f0"]));
    folder.write("in/test/A.sol", &contract("A", &["tested"]));
    folder.write("in/uncommented.sol", &format!("contract A {{ {} }}", function("bare")));
    folder.write("in/wrong.sol", &contract("A", &["wrong"]).replace("+=", "+= ="));
    folder.write("in/x.jsonl", "{\"SourceCode\": \"\"}\nnot JSON\n");
    fs::write(folder.path("in/latin.sol"), b"contract \xe9 {}").unwrap();
    let run = folder.run(&format!("{A2C} in")).await.with_status(0);
    folder.assert_reasons(&[
        ("in/a-shorter.sol", "duplicate"),
        ("in/c-copy.sol", "duplicate"),
        ("in/cut.sol", "cut-off"),
        ("in/empty.sol", "no-code"),
        ("in/huge.sol", "too-large"),
        ("in/latin.sol", "unreadable"),
        ("in/long.sol#it", "long-function"),
        ("in/shares.sol#f0", "repeated-function"),
        ("in/test/A.sol", "test-code"),
        ("in/uncommented.sol", "no-comments"),
        ("in/wrong.sol#wrong", "syntax"),
        ("in/x.jsonl:1", "no-code"),
        ("in/x.jsonl:2", "unreadable"),
    ]);
    assert!(folder.read("out/dropped.jsonl").contains("Kept instead: in/b-whole.sol"));
    assert_eq!(folder.rows("a2c/train").len(), 21);
    assert!(run.stderr.contains("warning: cannot read in/x.jsonl:2: not JSON"), "{}", run.stderr);
    assert!(run.stdout.contains("duplicate                  2"), "{}", run.stdout);

    let run = folder.run("dataset in --out out --dry-run --json").await.with_status(0);
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["to_label"], 5);
    assert_eq!(folder.rows("a2c/train").len(), 21);
}

#[tokio::test]
async fn no_group_and_no_function_is_in_both_splits() {
    let folder = Folder::new();
    let rows = (0..24).map(|number| {
        let (own, other) = (format!("own{}", number / 2), format!("other{}", number / 2));
        json!({ "code": contract("A", &[&own, &other, "common"]) })
    });
    folder.write_rows("in.jsonl", rows);
    let command = "dataset in.jsonl --sets a2c --out out --test-share 0.25";
    folder.run(command).await.with_status(0);
    let of = |split, value: fn(&Value) -> String| {
        folder.rows(&format!("a2c/{split}")).iter().map(value).collect::<BTreeSet<_>>()
    };
    let group = |row: &Value| text(&row["group"]);
    let tested = of("test", group);
    assert_eq!((of("train", group).len(), tested.len()), (9, 3));
    assert_eq!((of("train", reply).len(), of("test", reply).len()), (19, 6));
    assert!(
        of("train", group).is_disjoint(&tested)
            && of("train", reply).is_disjoint(&of("test", reply))
    );
    assert!(folder.reasons().values().any(|reason| reason == "leaked-function"));

    folder.run(command).await.with_status(0);
    assert_eq!(of("test", group), tested);
    folder.run(&format!("{command} --seed 1")).await.with_status(0);
    assert_ne!(of("test", group), tested);
}

#[tokio::test]
async fn what_is_close_to_an_evaluation_task_is_excluded() {
    let folder = Folder::new();
    let asked =
        "Members borrow bicycles from docks, and return them within three hours or pay fines.";
    let reworded =
        "Members may borrow bicycles from the docks. They return them within three hours.";
    let tasks = [
        json!({ "user_requirement": asked, "reference": contract("R", &["ra", "rb", "rc"]) }),
        json!({ "user_requirement": "It has na(), nb(), nc() and nd()." }),
    ];
    folder.write_rows("tasks.jsonl", tasks);
    let built_in = include_str!("../../../tasks/turnstile/reference.sol");
    folder.write_rows(
        "in.jsonl",
        [
            json!({ "code": contract("A", &["ra", "rb", "rc", "more"]) }),
            json!({ "code": contract("A", &["na", "nb", "nc", "nd"]) }),
            json!({ "code": contract("A", &["one"]), "user_requirement": reworded }),
            json!({ "code": contract("A", &["one"]) }),
            json!({ "code": built_in }),
            json!({ "code": contract("A", &["ra", "x", "y", "z"]), "user_requirement": "Members vote." }),
        ],
    );
    folder.run(&format!("{A2C} in.jsonl --exclude tasks.jsonl")).await.with_status(0);
    let excluded: Vec<_> = (1..=5).map(|line| format!("in.jsonl:{line}")).collect();
    let mut wanted: Vec<_> = excluded.iter().map(|id| (id.as_str(), "excluded")).collect();
    wanted.push(("in.jsonl:6#ra", "excluded-function"));
    folder.assert_reasons(&wanted);
    assert_eq!(folder.rows("a2c/train").len(), 3);
}

#[tokio::test]
async fn nothing_but_an_earlier_dataset_is_replaced() {
    let folder = Folder::new();
    folder.write("A.sol", &contract("A", &["f"]));
    folder.write("mine/README.md", "Mine.");
    let refusal = async |command: &str| folder.run(command).await.with_status(2).stderr;
    assert!(refusal("dataset A.sol --out mine").await.contains("would replace README.md"));
    assert_eq!(folder.read("mine/README.md"), "Mine.");
    assert!(refusal("dataset A.sol B.sol --out out").await.contains("cannot open B.sol"));

    for _ in 0..2 {
        folder.run(&format!("{A2C} .")).await.with_status(0);
        folder.assert_reasons(&[]);
    }
    assert!(
        refusal("dataset out/items.jsonl --out out").await.contains("would replace items.jsonl")
    );
    let lock = fs::File::open(folder.path("out/work/dataset.lock")).unwrap();
    lock.lock().unwrap();
    assert!(refusal("dataset A.sol --out out").await.contains("another run"));
    lock.unlock().unwrap();

    let run = folder.run("dataset A.sol --out out --sets r2c --no-model").await.with_status(1);
    assert!(run.stderr.contains("nothing was kept") && folder.rows("a2c/train").len() == 1);
    assert_eq!(folder.rows("dropped-dry-run")[0]["reason"], "unlabelled");
}

#[tokio::test]
async fn a_rejection_follows_its_code_and_takes_its_group() {
    let folder = Folder::new();
    let names: Vec<_> = (0..20).map(|number| format!("f{number}")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let row = |functions: &[&str]| json!({ "code": contract("A", functions) });
    folder.write_rows("in.jsonl", [row(&names[..19])]);
    folder.run(&format!("{A2C} in.jsonl")).await.with_status(0);
    let group = &folder.rows("a2c/train")[0]["group"];
    folder.write_rows(
        "out/review.jsonl",
        [json!({ "id": "in.jsonl:1", "group": group, "decision": "reject" })],
    );
    folder.write_rows("in.jsonl", [row(&["other"]), row(&names[..19]), row(&names)]);
    folder.run(&format!("{A2C} in.jsonl")).await.with_status(0);
    folder.assert_reasons(&[("in.jsonl:2", "duplicate"), ("in.jsonl:3", "rejected")]);
}
