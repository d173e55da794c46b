//! The real program, serving on a free port with none of the user's settings.

use std::process::Stdio;
use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder, Response};
use rustix::process::{Pid, Signal, kill_process};
use shared::wire::{ChatRequest, Status};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::Heard;

pub struct Running {
    pub url: String,
    pub id: u32,
    pub folder: TempDir,
    child: Child,
    client: Client,
}

pub fn serve(folder: &TempDir, flags: &[&str], variables: &[(&str, &str)]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsm-scg"));
    for name in ["FSM_SCG_LLM_URL", "FSM_SCG_MODEL", "FSM_SCG_CONFIG", "FSM_SCG_API_KEY"] {
        command.env_remove(name);
    }
    command.env_remove("FSM_SCG_ACCESS_CODE").env_remove("FSM_SCG_TEACHER_KEY");
    command
        .args(["serve", "--port", "0", "--lazy-tools", "--data-dir"])
        .arg(folder.path())
        .args(flags);
    command.env("XDG_CONFIG_HOME", folder.path()).envs(variables.iter().copied());
    command.kill_on_drop(true);
    command
}

impl Running {
    pub async fn start(flags: &[&str], variables: &[(&str, &str)]) -> Self {
        Self::start_in(TempDir::new().unwrap(), flags, variables).await
    }

    pub async fn start_in(folder: TempDir, flags: &[&str], variables: &[(&str, &str)]) -> Self {
        let log = folder.path().join("stderr");
        let mut command = serve(&folder, flags, variables);
        command.stdout(Stdio::piped()).stderr(std::fs::File::create(&log).unwrap());
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next_line().await.unwrap();
        let url = line.unwrap_or_else(|| panic!("{}", std::fs::read_to_string(log).unwrap()));
        let client = server::tools::http_client().no_proxy().build().unwrap();
        Self { url, id: child.id().unwrap(), child, folder, client }
    }

    pub fn request(&self, method: Method, route: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{route}", self.url))
    }

    pub async fn status(&self) -> Status {
        self.request(Method::GET, "api/status").send().await.unwrap().json().await.unwrap()
    }

    pub async fn begin(&self, request: &ChatRequest) -> Response {
        self.request(Method::POST, "api/chat").json(request).send().await.unwrap()
    }

    pub async fn ask(&self, request: &ChatRequest) -> Heard {
        hear(self.begin(request).await).await
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("stderr")).unwrap()
    }

    /// Its exit code.
    pub async fn stop(&mut self, signal: Signal) -> Option<i32> {
        send(self.id, signal);
        self.child.wait().await.unwrap().code()
    }
}

pub async fn hear(response: Response) -> Heard {
    let lines = response.text().await.unwrap();
    Heard(lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

pub fn send(process: u32, signal: Signal) {
    kill_process(Pid::from_raw(process as i32).unwrap(), signal).unwrap();
}

/// Reads a streamed response until it has said `part`.
pub async fn read_until(response: &mut Response, part: &str) {
    let mut text = String::new();
    while !text.contains(part) {
        let chunk = response.chunk().await.unwrap().unwrap_or_else(|| panic!("it ended: {text}"));
        text += &String::from_utf8_lossy(&chunk);
    }
}

pub async fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..1200 {
        if holds() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("it never happened that {what}");
}
