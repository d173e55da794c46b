//! Runs the real `fsm-scg` in the repository's root.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str], stdin: &str) -> Finished {
    run_in(Path::new(ROOT), arguments, stdin)
}

pub fn run_in(folder: &Path, arguments: &[&str], stdin: &str) -> Finished {
    let mut child = Command::new(env!("CARGO_BIN_EXE_fsm-scg"))
        .current_dir(folder)
        .args(arguments)
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Finished { status: output.status.code().unwrap(), stdout, stderr }
}
