//! The HTTP routes, their guard and their limits.

use reqwest::{Method, RequestBuilder};
use rustix::process::Signal;
use serde_json::{Value, json};
use server::http::MAX_BODY_BYTES;
use shared::wire::{Analysis, Failure, FailureKind};

use super::mock::{Mock, delta, held};
use super::running::{Running, eventually, read_until};
use super::{assert_says, question};

async fn serving(mock: &Mock, flags: &[&str]) -> Running {
    Running::start(&[&["--llm-url", &mock.url, "--model", "m"], flags].concat(), &[]).await
}

async fn refusal(request: RequestBuilder) -> (u16, String) {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    let failure: Failure = response.json().await.unwrap();
    assert_eq!(failure.kind, FailureKind::Refused);
    (status, failure.message)
}

#[tokio::test]
async fn other_sites_are_refused() {
    let mock = Mock::answering([]).await;
    let server = serving(&mock, &["--public-url", "https://fsm.example/"]).await;
    let own = server.url.trim_end_matches('/');
    for (headers, expected) in [
        (&[][..], 200),
        (&[("origin", own)], 200),
        (&[("host", "localhost:9000"), ("origin", "http://localhost:9000")], 200),
        (&[("host", "fsm.example"), ("origin", "https://fsm.example")], 200),
        (&[("origin", "https://fsm.example")], 200),
        (&[("origin", "https://other.example")], 403),
        (&[("origin", "http://127.0.0.1:1")], 403),
        (&[("origin", "null")], 403),
        (&[("host", "other.example"), ("origin", "http://other.example")], 403),
        (&[("host", "localhost.other.example")], 403),
        (&[("host", "192.0.2.7")], 403),
        (&[("sec-fetch-site", "cross-site")], 403),
    ] {
        let mut request = server.request(Method::GET, "api/status");
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        assert_eq!(request.send().await.unwrap().status(), expected, "{headers:?}");
    }
    let chat = server.request(Method::POST, "api/chat").json(&question("Hi"));
    assert_eq!(refusal(chat.header("origin", "https://other.example")).await.0, 403);
    assert!(mock.seen().is_empty());
}

#[tokio::test]
async fn bad_requests_get_a_failure_in_json() {
    let mock = Mock::answering([]).await;
    let server = serving(&mock, &[]).await;
    let chat = || server.request(Method::POST, "api/chat");
    let (status, message) = refusal(chat().json(&json!({"messages": [], "url": mock.url}))).await;
    assert_eq!(status, 422);
    assert_says(message, "unknown field `url`");
    let too_large = refusal(chat().json(&question(&"x".repeat(MAX_BODY_BYTES)))).await;
    assert_eq!(too_large, (413, "The request is larger than 2 MiB.".into()));
    assert_eq!(refusal(chat().body("{}")).await.0, 415);
    assert_eq!(refusal(server.request(Method::GET, "api/chat")).await.0, 405);
    for missing in ["api/nothing", "nothing.js", "..%2FCargo.toml"] {
        assert_eq!(refusal(server.request(Method::GET, missing)).await.0, 404);
    }
    assert!(mock.seen().is_empty());
}

#[tokio::test]
async fn the_schema_and_analyses_are_served_under_the_policy() {
    let server = serving(&Mock::answering([]).await, &[]).await;
    let response = server.request(Method::GET, "smartfsm.schema.json").send().await.unwrap();
    let policy = response.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'self';") && !policy.contains("unsafe-inline"));
    assert_eq!(response.json::<Value>().await.unwrap()["title"], "SmartFSM");

    let request = server.request(Method::POST, "api/analyze");
    let response = request.json(&json!({"source": "contract Jar {}"})).send().await.unwrap();
    assert_eq!(response.json::<Analysis>().await.unwrap().contracts[0].name, "Jar");
}

#[tokio::test]
async fn a_closed_connection_cancels_the_model() {
    let (open, tap) = held(delta("content", "contract"));
    let server = serving(&Mock::answering([open]).await, &[]).await;
    let mut response = server.begin(&question("Hi")).await;
    read_until(&mut response, "{\"text\":\"contract\"}\n").await;
    assert!(!tap.is_closed());
    drop(response);
    eventually("the model server saw the hang-up", || tap.is_closed()).await;
}

#[tokio::test]
async fn a_signal_stops_it_cleanly_in_mid_reply() {
    for signal in [Signal::INT, Signal::TERM] {
        let (open, _tap) = held(delta("content", "contract"));
        let mut server = serving(&Mock::answering([open]).await, &[]).await;
        let mut response = server.begin(&question("Hi")).await;
        read_until(&mut response, "contract").await;
        assert_eq!(server.stop(signal).await, Some(0));
    }
}
