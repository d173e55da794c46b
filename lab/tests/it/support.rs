//! A small task with right and wrong answers, and the real `fsm-scg-lab` in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::process::Command;

pub const REQUIREMENT: &str = "A Door that its owner can open() once. isOpen() tells if it is.";
pub const DOOR: &str = r#"pragma solidity ^0.8.20;
contract Door {
    address immutable owner = msg.sender;
    bool public isOpen;
    function open() external {
        require(msg.sender == owner, "not the owner");
        require(!isOpen);
        isOpen = true;
    }
}
"#;
pub const OWNER_CHECK: &str = r#"require(msg.sender == owner, "not the owner");"#;
const OPENING: &str = r#"
    it("starts shut", async () => expect(await door.isOpen()).to.equal(false));
    it("opens", async () => { await door.open(); expect(await door.isOpen()).to.equal(true); });
    it("opens once", async () => { await door.open(); await expect(door.open()).to.be.reverted; });"#;
const ACCESS: &str = r#"
    it("refuses a stranger", async () => {
        const [, stranger] = await ethers.getSigners();
        await expect(door.connect(stranger).open()).to.be.reverted;
    });"#;

pub fn test_file(tests: &str) -> String {
    format!(
        r#"const {{ expect }} = require("chai");
        const {{ ethers, network }} = require("hardhat");
        describe("Door", () => {{
            let door;
            beforeEach(async () => {{ door = await (await ethers.getContractFactory("Door")).deploy(); }});
            {tests}
        }});"#
    )
}

pub fn door_task(id: impl Into<Value>) -> Value {
    let groups = [("opening", OPENING), ("access", ACCESS)];
    let groups = groups.map(|(name, tests)| json!({ "test": name, "code": test_file(tests) }));
    json!({ "task_id": id.into(), "user_requirement": REQUIREMENT, "test_codes": groups })
}

/// A row of a dataset: a system message, and then the user and the assistant in turn.
pub fn conversation(texts: &[&str]) -> Value {
    let roles = ["system"].into_iter().chain(["user", "assistant"].into_iter().cycle());
    let messages = roles.zip(texts).map(|(role, text)| json!({"role": role, "content": text}));
    json!({ "messages": messages.collect::<Vec<_>>(), "id": "any" })
}

/// Waits until every process that holds the file's lock has ended.
pub async fn unlocked(path: &Path) {
    let file = fs::File::open(path).unwrap();
    for _ in 0..1200 {
        if file.try_lock_shared().is_ok() {
            return file.unlock().unwrap();
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("{} stays locked", path.display());
}

pub struct Folder(TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub fn write_rows(&self, name: &str, rows: impl IntoIterator<Item = Value>) {
        self.write(name, &rows.into_iter().map(|row| format!("{row}\n")).collect::<String>());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn summary(&self) -> Value {
        serde_json::from_str(&self.read("out/summary.json")).unwrap()
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-scg-lab"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).kill_on_drop(true);
        command.env("FSM_SCG_CONFIG", self.write("config.toml", ""));
        command.env_remove("FSM_SCG_MODEL").env_remove("FSM_SCG_API_KEY");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub async fn run(&self, arguments: &str) -> Finished {
        Finished::of(self.command(arguments)).await
    }
}

impl Finished {
    pub async fn of(mut command: Command) -> Self {
        let output = command.output().await.unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn with_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }
}

/// Compares the keys that `expected` has, and numbers to nine places.
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    for (key, wanted) in expected.as_object().unwrap() {
        let found = actual.get(key).unwrap_or_else(|| panic!("no {key} in {actual}"));
        match found.as_f64().zip(wanted.as_f64()) {
            Some((a, b)) => assert!((a - b).abs() < 1e-9, "{key} is {a}, not {b}"),
            None => assert_eq!(found, wanted, "{key}"),
        }
    }
}
