//! The built-in examples as a source, and their steps replayed through `guided`.

use serde_json::{Value, json};
use shared::examples::EXAMPLES;

use super::{prompt, reply, text};
use crate::model::{Answer, Model};
use crate::support::Folder;

/// The others are excluded, since each takes a second or two.
const USED: [&str; 4] = ["voting", "marketplace", "escrow", "nft-drop"];

#[tokio::test]
async fn the_examples_fill_every_set_and_their_replies_pass_their_tests() {
    let folder = Folder::new();
    let others = EXAMPLES.iter().filter(|example| !USED.contains(&example.id));
    folder
        .write_rows("others.jsonl", others.map(|it| json!({ "user_requirement": it.requirement })));
    let command = "dataset --examples --exclude others.jsonl --out out --cache cache";
    folder.run(command).await.with_status(0);
    let both = |set: &str| {
        [folder.rows(&format!("{set}/train")), folder.rows(&format!("{set}/test"))].concat()
    };
    let sizes = ["r2f2c", "r2f", "f2c", "c2f", "r2c", "guided"].map(|set| both(set).len());
    assert_eq!(sizes, [6, 3, 4, 3, 4, 9], "{:?}", folder.reasons());
    assert!(both("a2c").len() > 10);
    let reasons = folder.reasons();
    assert_eq!(reasons["example:marketplace"], "several-lifecycles");
    assert_eq!(reasons["example:nft-drop"], "no-steps");
    assert!(both("f2c").iter().all(|row| !prompt(row).to_string().contains("sendValue")));

    let (rows, trained) = (both("guided"), folder.ids("r2c/train"));
    for row in &rows {
        let shown = text(&row["messages"][1]["content"]);
        let shown = EXAMPLES
            .iter()
            .find(|it| shown.starts_with(it.requirement) || shown.starts_with(it.summary));
        let shown = format!("example:{}", shown.unwrap().id);
        assert!(row["id"] != shown && trained.contains(&shown), "{} shows {shown}", row["id"]);
        assert_eq!(row["messages"][2]["weight"], 0);
    }

    let last_question = |messages: &Value| {
        messages.as_array().unwrap().iter().rfind(|it| it["role"] == "user").cloned()
    };
    let pupil = Model::start(move |request| {
        let is_asked =
            |row: &&Value| last_question(&row["messages"]) == last_question(&request["messages"]);
        rows.iter()
            .find(is_asked)
            .map_or(Answer::Refuses(400, "No such row."), |row| Answer::Says(reply(row)))
    })
    .await;
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let eval = format!(
        "eval --tasks voting,marketplace --method guided --out results --cache cache --json --llm-url {} --model m",
        pupil.url
    );
    let output = folder.command(&eval).arg(examples).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!([&summary[0]["complete"], &summary[0]["tests_passed"]], [1.0, 1.0]);
    assert_eq!(pupil.requests().len(), 4);
}

#[tokio::test]
async fn the_authors_filter_drops_machines_of_few_states() {
    let folder = Folder::new();
    folder
        .run("dataset --examples --sets r2c --min-states 3 --out out --cache cache")
        .await
        .with_status(0);
    let reasons = folder.reasons();
    assert_eq!(reasons["example:token"], "few-states");
    assert!(!reasons.contains_key("example:escrow"));
}
