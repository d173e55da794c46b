//! Who gets in, and what the server prints and says about its address.

use rustix::process::Signal;
use shared::wire::{Access, Status};

use super::*;
use crate::serving::running::serve;
use crate::serving::{assert_says, question};

async fn start(folder: TempDir, flags: &[&str]) -> Running {
    let mock = Mock::answering([]).await;
    let model = ["--llm-url", &mock.url, "--model", "m"];
    Running::start_in(folder, &[&model, flags].concat(), &[NO_TOOLS]).await
}

async fn restart(mut server: Running, flags: &[&str]) -> Running {
    server.stop(Signal::TERM).await;
    start(server.folder, flags).await
}

fn printed(server: &Running, key: &str) -> String {
    let said = server.stderr();
    let (_, rest) = said.split_once(&format!("#{key}=")).unwrap_or_else(|| panic!("{said}"));
    rest.lines().next().unwrap().into()
}

async fn status_with(server: &Running, code: &str) -> Status {
    answer(server.request(Method::GET, "api/status").header(header::ACCESS_CODE, code)).await
}

#[tokio::test]
async fn a_network_gets_a_code_that_lasts_until_it_is_renewed() {
    let open = ["--host", "0.0.0.0"];
    let server = start(TempDir::new().unwrap(), &open).await;
    let (code, key) = (printed(&server, "code"), printed(&server, "teacher"));
    assert_says(server.stderr(), "█ ▄▄▄▄▄ █");
    let status = server.status().await;
    assert_eq!((status.access, status.models.len()), (Access::Visitor, 0));
    assert_eq!(status.share_url.is_none(), status.local_only);
    assert_says(
        server.stderr(),
        &format!("{}#code=", status.share_url.unwrap_or(server.url.clone())),
    );

    let server = restart(server, &open).await;
    let typed = code.to_uppercase().replace('-', " ");
    assert_eq!(status_with(&server, &typed).await.access, Access::Student);
    assert_eq!(status_with(&server, &key).await.access, Access::Teacher);

    let server = restart(server, &["--host", "0.0.0.0", "--new-codes"]).await;
    for old in [code, key] {
        assert_eq!(status_with(&server, &old).await.access, Access::Visitor);
    }
    assert_eq!(status_with(&server, &printed(&server, "code")).await.access, Access::Student);
}

#[tokio::test]
async fn loopback_needs_no_code_yet_makes_nobody_the_teacher() {
    let server = start(TempDir::new().unwrap(), &[]).await;
    let status = server.status().await;
    assert_eq!((status.access, status.local_only, status.share_url), (Access::Student, true, None));
    assert!(!server.stderr().contains("#code="));
    assert_refused(server.request(Method::GET, "api/teacher"), 401, "teacher's link").await;
    assert_eq!(status_with(&server, &printed(&server, "teacher")).await.access, Access::Teacher);

    let chat = server.request(Method::POST, "api/chat").json(&question("Hi"));
    assert_refused(chat.header("x-forwarded-for", "192.0.2.7"), 401, "--public-url").await;
}

#[tokio::test]
async fn a_public_url_needs_the_code_and_its_sub_path_may_be_stripped_or_not() {
    let server = start(TempDir::new().unwrap(), &["--public-url", "http://fsm.example/a/b"]).await;
    assert_says(server.stderr(), "http://fsm.example/a/b/#code=");
    for route in ["api/status", "a/b/api/status"] {
        let status: Status = answer(server.request(Method::GET, route)).await;
        assert_eq!((status.access, status.local_only), (Access::Visitor, false));
        assert_eq!(status.share_url.unwrap(), "http://fsm.example/a/b/");
    }
    let foreign = server.request(Method::GET, "a/b/api/status");
    assert_refused(foreign.header("sec-fetch-site", "cross-site"), 403, "other sites").await;
    let page = server.request(Method::GET, "a/b?g=x").send().await.unwrap();
    assert_eq!(page.url().as_str(), format!("{}a/b/?g=x", server.url));
}

#[tokio::test]
async fn only_the_embed_may_be_framed() {
    let server = start(TempDir::new().unwrap(), &[]).await;
    let embeds = ["?embed", "?g=x&embed", "index.html?embed=1"];
    let others = ["", "?g=embed", "?embedded", "?%65mbed", "api/status?embed"];
    for route in embeds.into_iter().chain(others) {
        let response = server.request(Method::GET, route).send().await.unwrap();
        let policy = response.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'self';"));
        let is_denied = !embeds.contains(&route);
        assert_eq!(policy.contains("frame-ancestors"), is_denied, "{route}");
        assert_eq!(response.headers().contains_key("x-frame-options"), is_denied, "{route}");
    }
}

#[tokio::test]
async fn guesses_and_floods_are_told_when_to_come_back() {
    let server = class(&Mock::answering([]).await, &[]).await;
    let guess = || server.request(Method::GET, "api/queue").header(header::ACCESS_CODE, "guess");
    let flood = || server.student("Ada", Method::POST, "api/chat");
    for (request, usual, words) in [
        (&guess as &dyn Fn() -> RequestBuilder, 401, "wrong access codes"),
        (&flood, 415, "too many requests"),
    ] {
        let mut response = request().send().await.unwrap();
        for _ in 0..10_000 {
            if response.status() != usual {
                break;
            }
            response = request().send().await.unwrap();
        }
        assert!(response.status() == 429 && response.headers().contains_key("retry-after"));
        assert_says(response.text().await.unwrap(), words);
    }
    assert_eq!(status_of(server.student("Bo", Method::POST, "api/chat")).await, 415);
    let odd_id = server.request(Method::GET, "api/queue").header(header::CLIENT_ID, "short");
    assert_refused(odd_id, 400, "8 to 64").await;
}

#[tokio::test]
async fn weak_codes_and_odd_addresses_are_refused_at_the_start() {
    for (flags, key, words) in [
        (["--access-code", "a-b-c-d"], KEY, "at least 6"),
        (["--access-code", "école-2027"], KEY, "ASCII"),
        (["--access-code", CODE], "too-short", "at least 16"),
        (["--access-code", KEY], KEY, "must differ"),
        (["--public-url", "http://me:secret@fsm.example/"], KEY, "only a host"),
    ] {
        let folder = TempDir::new().unwrap();
        let mut command = serve(&folder, &flags, &[("FSM_SCG_TEACHER_KEY", key)]);
        let output = command.output().await.unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_says(String::from_utf8_lossy(&output.stderr), words);
    }
}
