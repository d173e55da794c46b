//! What is sent, to whom, and what is tried after a refusal.

use std::time::{Duration, SystemTime};

use axum::response::Response;
use serde_json::{Value, json};
use server::config::{Endpoint, Key};
use server::model::MAX_RETRIES;
use shared::wire::{ChatRequest, FailureKind, Message, Role};

use super::mock::*;
use super::{assert_says, error_body, question};

const KEY: &str = "sk-test-0123456789abcdefghij";

fn refusal(message: &str) -> Response {
    answer(400, error_body(message))
}

fn busy(status: u16, header: &'static str, wait: &str) -> Response {
    with_header(answer(status, error_body("Busy")), header, wait)
}

fn with_schema(schema: Value) -> ChatRequest {
    ChatRequest { schema: Some(schema), temperature: Some(0.2), ..question("Hi") }
}

fn keyed(mock: &Mock, name: &str) -> Endpoint {
    Endpoint { key: Key::new(KEY).unwrap(), ..mock.endpoint(name) }
}

#[tokio::test]
async fn passing_faults_are_retried_after_the_wait_that_the_server_names() {
    let past = httpdate::fmt_http_date(SystemTime::UNIX_EPOCH);
    for (first, wait) in [
        (with_header(busy(429, "retry-after-ms", "100"), "retry-after", "600"), "0.1 s"),
        (busy(408, "retry-after", "0.2"), "0.2 s"),
        (busy(409, "retry-after", &past), "0.0 s"),
        (busy(503, "retry-after", "-1"), "0.5 s"),
        (answer(502, "<html>Bad gateway</html>"), "0.5 s"),
        (answer(200, event(json!({"error": {"code": 502, "message": "Down"}}))), "0.5 s"),
    ] {
        let heard = Mock::answering([first, says("Yes")]).await.ask(question("Hi")).await;
        assert_eq!(heard.reply().text, "Yes");
        assert_says(heard.progress(), &format!("Trying again in {wait}"));
    }
}

#[tokio::test]
async fn retries_are_limited() {
    let mock = Mock::with(|_| busy(500, "retry-after", "0")).await;
    assert_says(mock.ask(question("Hi")).await.failure(), "answered 500: Busy.");
    assert_eq!(mock.seen().len() as u32, 1 + MAX_RETRIES);
}

#[tokio::test]
async fn lasting_faults_are_not_retried() {
    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    let no_quota = json!({"error": {"message": "Add credit", "code": "insufficient_quota"}});
    for (only, said) in [
        (answer(429, no_quota), "Add credit"),
        (busy(429, "retry-after", "61"), "a wait of 61 s"),
        (busy(429, "retry-after", &tomorrow), "a wait of 86"),
        (answer(401, "Who are you?"), "key"),
        (answer(404, json!({"detail": "Not Found"})), "ends in /v1"),
        (answer(400, json!([error_body("Bad role")])), "answered 400: Bad role."),
    ] {
        let mock = Mock::answering([only]).await;
        assert_says(mock.ask(question("Hi")).await.failure(), said);
        assert_eq!(mock.seen().len(), 1);
    }
}

#[tokio::test]
async fn refused_parameters_are_changed_and_remembered() {
    let mock = Mock::answering([
        refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        refusal("Unsupported value: 'temperature' does not support 0.2 with this model."),
        answer(400, json!([error_body("Unknown name \"seed\": Cannot find field.")])),
        says("One"),
        says("Two"),
    ])
    .await;
    let models = models([mock.endpoint("mock")]);
    let request =
        ChatRequest { temperature: Some(0.2), top_p: Some(0.9), seed: Some(7), ..question("Hi") };
    assert_eq!(ask(&models, request.clone()).await.reply().text, "One");
    assert_eq!(ask(&models, request).await.reply().text, "Two");
    let sent = |body: &Value| {
        json!(
            ["max_tokens", "max_completion_tokens", "temperature", "top_p", "seed"]
                .map(|key| &body[key])
        )
    };
    assert_eq!(sent(&mock.seen()[0].body), json!([16_384, null, 0.2, 0.9, 7]));
    assert_eq!(sent(&mock.last_body()), json!([null, 16_384, null, 0.9, null]));
}

#[tokio::test]
async fn a_limit_a_stop_and_a_start_are_sent_until_they_are_refused() {
    let mock = Mock::answering([
        refusal("Unsupported parameter: 'stop' is not supported with this model."),
        refusal("The conversation must end with a user message."),
        says("Yes"),
    ])
    .await;
    let mut request =
        ChatRequest { max_tokens: Some(50), stop: vec!["END".into()], ..question("Hi") };
    request.messages.push(Message { role: Role::Assistant, content: "Well,".into() });
    assert_eq!(mock.ask(request).await.reply().text, "Yes");
    let sent =
        |body: &Value| json!([body["max_tokens"], body["stop"], body["messages"][1]["content"]]);
    assert_eq!(sent(&mock.seen()[0].body), json!([50, ["END"], "Well,"]));
    assert_eq!(sent(&mock.last_body()), json!([50, null, null]));
}

#[tokio::test]
async fn a_cap_that_the_model_cannot_meet_is_left_to_the_server() {
    for message in [
        "max_tokens is too large: 16384. This model supports at most 4096 completion tokens.",
        "This model's maximum context length is 8192 tokens. However, you requested 16394 tokens \
         (10 in the messages, 16384 in the completion).",
    ] {
        let mock = Mock::answering([refusal(message), says("Yes")]).await;
        assert_eq!(mock.ask(question("Hi")).await.reply().text, "Yes");
        assert!(!mock.last_body().to_string().contains("max_"));
    }
}

#[tokio::test]
async fn context_errors_are_prompt_too_long() {
    for (status, body) in [
        (400, json!({"error": {"message": "Reduce it.", "code": "context_length_exceeded"}})),
        (400, error_body("the request exceeds the available context size, try increasing it")),
        (
            400,
            error_body(
                "maximum context length is 8192 (9000 in the messages, 1 in the completion)",
            ),
        ),
        (400, error_body("prompt is too long: 210000 tokens > 200000 maximum")),
        (500, error_body("the input length exceeds the context length")),
        (413, json!("Too large")),
    ] {
        let mock = Mock::with(move |_| answer(status, &body)).await;
        let heard = mock.ask(with_schema(json!({}))).await;
        assert_eq!(
            (heard.failure().kind, heard.progress()),
            (FailureKind::PromptTooLong, "".into())
        );
    }
}

#[tokio::test]
async fn a_refused_schema_falls_back_to_any_json_and_then_to_text() {
    let schema = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let mock = Mock::answering([
        answer(500, error_body("JSON schema conversion failed")),
        refusal("Request contains an invalid argument."),
        says("{}"),
    ])
    .await;
    assert_eq!(mock.ask(with_schema(schema.clone())).await.reply().text, "{}");
    let formats: Vec<_> = mock.seen().iter().map(|it| it.body["response_format"].clone()).collect();
    assert_eq!(
        formats[0]["json_schema"],
        json!({"name": "reply", "strict": false, "schema": schema})
    );
    assert_eq!(formats[1..], [json!({"type": "json_object"}), Value::Null]);
    assert_eq!(mock.last_body()["temperature"], 0.2);
}

#[tokio::test]
async fn a_closed_schema_is_strict() {
    let mock = Mock::answering([says("{}")]).await;
    let properties = json!({"a": {"type": "string"}});
    let schema = json!({
        "type": "object", "properties": properties, "required": ["a"], "additionalProperties": false
    });
    mock.ask(with_schema(schema)).await.reply();
    assert_eq!(mock.last_body()["response_format"]["json_schema"]["strict"], true);
}

#[tokio::test]
async fn an_echoed_key_is_struck_out() {
    let echo = |text: &str| error_body(&format!("Wrong key {text}, sorry"));
    for response in [
        answer(401, echo(KEY)),
        answer(401, echo("sk-test-01***ghij")),
        answer(403, format!("Bearer {KEY}, sorry")),
        answer(401, echo(KEY).to_string().replace('-', "\\u002d")),
        with_header(answer(503, echo(KEY)), "retry-after", "0"),
        answer(200, delta("content", "a") + &event(echo(KEY))),
    ] {
        let mock = Mock::answering([response]).await;
        let endpoint = keyed(&mock, "mock");
        let printed =
            format!("{endpoint:?} {:?}", ask(&models([endpoint.clone()]), question("Hi")).await);
        assert!(!printed.contains("sk-test") && printed.contains("sorry"), "{printed}");
    }
}

#[tokio::test]
async fn a_key_goes_only_to_its_own_endpoint() {
    let other = Mock::answering([says("Other")]).await;
    let own = Mock::answering([with_header(answer(307, ""), "location", &other.url)]).await;
    let models = models([keyed(&own, "own"), other.endpoint("other")]);
    let pick = |id: &str| ChatRequest { model: Some(id.into()), ..question("Hi") };

    assert_says(ask(&models, question("Hi")).await.failure(), "Redirects are not followed");
    assert_eq!(ask(&models, pick("other:m")).await.reply().text, "Other");
    for id in ["own:unlisted", "m", "local", &other.url] {
        assert_eq!(ask(&models, pick(id)).await.failure().kind, FailureKind::Refused);
    }
    assert_eq!((own.seen().len(), other.seen().len()), (1, 1));
    assert_eq!(own.seen()[0].headers["authorization"], format!("Bearer {KEY}"));
    assert!(!other.seen()[0].headers.contains_key("authorization"));
}

#[tokio::test]
async fn a_server_is_asked_for_its_models_until_it_answers() {
    let list = json!({"data": [{"id": "nomic-embed-text"}, {"id": "coder:7b"}, {"id": "b"}]});
    let mock = Mock::answering([answer(503, "Loading"), answer(200, list), says("Yes")]).await;
    let base = format!("{}/v1beta/openai/", mock.url);
    let models = models([Endpoint::new(Endpoint::FROM_FLAG, &base).unwrap()]);

    assert_eq!(models.status().await.notes, ["The model server answered 503: Loading."]);
    let ids: Vec<_> = models.status().await.models.into_iter().map(|model| model.id).collect();
    assert_eq!(ids, ["coder:7b", "b"]);
    assert_eq!(ask(&models, question("Hi")).await.reply().model, "coder:7b");
    let paths: Vec<_> = mock.seen().into_iter().skip(1).map(|seen| seen.path).collect();
    assert_eq!(paths, ["/v1beta/openai/models", "/v1beta/openai/chat/completions"]);
}
