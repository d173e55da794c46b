//! One server for many people: the access code, links, queues and the teacher.

mod access;
mod cache;
mod description;
mod door;
mod links;
mod order;
mod queues;
#[cfg(target_os = "linux")]
mod tools;

use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;
use shared::link::{Bundle, Design};
use shared::wire::{CreatedLink, Failure, Overview, header};
use tempfile::TempDir;

use super::mock::Mock;
use super::running::Running;

const CODE: &str = "open-sesame";
const KEY: &str = "the-teachers-long-key";
/// The server then fails at once to warm solc and Slither, which most of these tests never use.
const NO_TOOLS: (&str, &str) = ("FSM_SCG_TOOLS_DIR", "/dev/null/tools");

async fn class(model: &Mock, flags: &[&str]) -> Running {
    class_in(TempDir::new().unwrap(), model, flags).await
}

async fn class_in(folder: TempDir, model: &Mock, flags: &[&str]) -> Running {
    let flags = [&["--llm-url", &model.url, "--model", "m", "--access-code", CODE], flags].concat();
    Running::start_in(folder, &flags, &[("FSM_SCG_TEACHER_KEY", KEY), NO_TOOLS]).await
}

impl Running {
    fn student(&self, name: &str, method: Method, route: &str) -> RequestBuilder {
        self.request(method, route)
            .header(header::ACCESS_CODE, CODE)
            .header(header::CLIENT_ID, format!("browser-{name}"))
            .header(header::CLIENT_NAME, name)
    }

    fn teacher(&self, method: Method, route: &str) -> RequestBuilder {
        self.request(method, route).header(header::ACCESS_CODE, KEY)
    }

    async fn overview(&self) -> Overview {
        answer(self.teacher(Method::GET, "api/teacher")).await
    }

    async fn share(&self, file: &str) -> CreatedLink {
        answer(self.student("Ada", Method::POST, "api/links").body(file.to_owned())).await
    }
}

fn file(name: &str, requirement: &str) -> String {
    let draft = Design { name: name.into(), requirement: requirement.into(), ..Design::default() };
    Bundle { draft, generation: None }.write().unwrap()
}

async fn answer<T: DeserializeOwned>(request: RequestBuilder) -> T {
    let response = request.send().await.unwrap();
    assert!(response.status().is_success(), "{:?}", response.text().await);
    response.json().await.unwrap()
}

async fn status_of(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

async fn assert_refused(request: RequestBuilder, status: u16, words: &str) {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), status, "{words}");
    let wait = response.headers().get("retry-after");
    let seconds = wait.map(|wait| wait.to_str().unwrap().parse::<u64>().unwrap());
    assert_eq!(seconds.is_some_and(|seconds| seconds > 0), status == 429);
    super::assert_says(response.json::<Failure>().await.unwrap(), words);
}
