//! Task files as people save them.

use lab::tasks::rows::MAX_FILE_BYTES;
use lab::tasks::{Task, load};
use serde_json::json;

use crate::support::{Folder, door_task};

fn read(text: &str) -> Result<Vec<Task>, String> {
    load(Some(&Folder::new().write("tasks.jsonl", text))).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (first, second) = (door_task(0), door_task(2));
    let clean = read(&format!("{first}\n{second}\n")).unwrap();
    assert_eq!((clean[1].id.as_str(), clean[1].groups[1].name.as_str()), ("2", "access"));
    for text in [
        format!("\u{feff}{first}\r\n\r\n  \r\n{second}"),
        format!("{}\n{}", door_task("0"), door_task(2.0)),
        format!("\n{:#}", json!([first, second])),
        format!("{first:#}\n{second:#}"),
    ] {
        assert_eq!(read(&text).unwrap(), clean);
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let good = door_task(0);
    for (row, message) in [
        (r#"{"task_id": 1,}"#, "at line 3"),
        (r#"{"task_id": 1}"#, "line 3: missing field `user_requirement`"),
        (r#"{"task_id": [], "user_requirement": "A"}"#, "line 3: `task_id` must be"),
        (r#"{"task_id": 1, "user_requirement": " "}"#, "line 3: `user_requirement` is empty"),
        (r#"{"task_id": "0", "user_requirement": "A"}"#, "line 3: the id 0 is used twice"),
        ("7", "line 3: a row must be a JSON object"),
    ] {
        let error = read(&format!("{good}\n\n{row}\n")).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    assert!(read("\n").unwrap_err().contains("it has no rows"));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let folder = Folder::new();
    let path = folder.path("huge.jsonl");
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(format!("{:#}", load(Some(&path)).unwrap_err()).contains("larger than 512 MiB"));
}

#[test]
fn a_folder_gives_its_conventions_to_each_task() {
    let folder = Folder::new();
    folder.write("conventions.txt", "Use wei.\r\n");
    folder.write("door/requirement.txt", "\u{feff}A door.\r\n");
    folder.write("door/tests/opening.js", "it();\r\n");
    folder.write("door/tests/._opening.js", "\0");
    let tasks = load(Some(&folder.path(""))).unwrap();
    assert_eq!((tasks[0].prompt().as_str(), tasks[0].groups.len()), ("A door.\n\nUse wei.", 1));

    folder.write("gate/reference.sol", "contract Gate {}");
    let error = load(Some(&folder.path(""))).unwrap_err();
    assert!(format!("{error:#}").contains("gate/requirement.txt is missing"));
}
