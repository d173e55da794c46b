//! Each form in which servers send a reply, or fail to.

use std::time::Duration;

use serde_json::json;
use server::config::Endpoint;
use server::model::MAX_REPLY_BYTES;
use shared::wire::{ChatEvent, FailureKind, Usage};

use super::mock::*;
use super::{Heard, assert_says, error_body, question};

async fn hear(body: impl ToString) -> Heard {
    let mock = Mock::answering([answer(200, body)]).await;
    let heard = mock.ask(question("Hi")).await;
    assert_eq!(mock.seen().len(), 1, "a reply that has begun is never asked for again");
    heard
}

#[tokio::test]
async fn comments_null_content_and_a_usage_chunk_are_understood() {
    let heard = hear(
        [
            "\u{feff}: OPENROUTER PROCESSING\r\n\r\n".into(),
            event(json!({"choices": [{"delta": {"role": "assistant", "content": null}}]})),
            delta("content", "Hé"),
            "data:{\"choices\":\ndata: [{\"delta\":{\"content\":\"llo\"}}]}\n\n".into(),
            finish("stop"),
            "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":2}}".into(),
        ]
        .concat(),
    )
    .await;
    assert_eq!(heard.0[..2], [ChatEvent::Text("Hé".into()), ChatEvent::Text("llo".into())]);
    let reply = heard.reply();
    assert_eq!((&*reply.model, &*reply.text, reply.cut_off), ("m", "Héllo", false));
    assert_eq!(reply.usage, Some(Usage { prompt_tokens: 9, reply_tokens: 2 }));
}

#[tokio::test]
async fn a_server_that_does_not_stream_still_answers() {
    let whole = json!({"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]});
    assert_eq!(hear(format!("\n\n{whole:#}")).await.reply().text, "Yes");
    assert_says(hear(error_body("No provider")).await.failure(), "No provider");
    assert_says(hear("<!doctype html>\n<p>Welcome").await.failure(), "check the URL");
}

#[tokio::test]
async fn reasoning_stays_out_of_the_text() {
    let both = json!({"reasoning": "{hm}", "reasoning_content": "{hm}"});
    for thoughts in [
        delta("reasoning", "{hm}"),
        delta("reasoning_content", "{hm}"),
        event(json!({"choices": [{"delta": both}]})),
        delta("content", "<thi") + &delta("content", "nk>{hm}</th") + &delta("content", "ink>\n"),
        delta("content", "{hm}\n</think>\n\n"),
    ] {
        let heard = hear(thoughts + &delta("content", "{}") + &finish("stop")).await;
        assert_eq!((&*heard.reply().reasoning, &*heard.reply().text), ("{hm}", "{}"));
    }
}

#[tokio::test]
async fn only_stop_is_a_whole_reply() {
    assert!(hear(delta("content", "contract") + &finish("length")).await.reply().cut_off);
    for reason in ["content_filter", "error", "abort"] {
        assert_says(hear(delta("content", "contract") + &finish(reason)).await.failure(), reason);
    }
}

#[tokio::test]
async fn an_error_in_mid_stream_fails_the_reply() {
    let error = json!({"message": "Out of memory", "code": 500});
    for ending in [
        event(json!({"error": {"message": "Out of memory", "code": "server_error"}})),
        event(json!({"error": "Out of memory"})),
        format!("error: {error}\n\n"),
        format!("event: error\ndata: {error}\n\ndata: [DONE]\n\n"),
        "event: error\ndata: Out of memory\n\n".into(),
        event(json!({"object": "error", "message": "Out of memory"})) + "data: [DONE]\n\n",
        event(json!({"error": error, "choices": [{"delta": {}, "finish_reason": "error"}]})),
        finish("stop") + &event(json!({"error": error})),
    ] {
        let heard = hear(delta("content", "contract") + &ending).await;
        assert_eq!(heard.failure().kind, FailureKind::Model);
        assert_says(heard.failure(), "Out of memory");
    }
}

#[tokio::test]
async fn a_stream_that_just_ends_is_a_failure() {
    for ending in ["", "data: [DONE]\n\n", "data: {\"choices\": [{\"del"] {
        let heard = hear(delta("content", "contract") + ending).await;
        assert_says(heard.failure(), "before the reply was finished");
    }
}

#[tokio::test]
async fn silence_ends_the_reply_and_comments_do_not_break_it() {
    let (open, tap) = held(delta("content", "contract"));
    tokio::spawn(async move {
        while tap.unbounded_send(Ok(": waiting\n\n".into())).is_ok() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    });
    let mock = Mock::answering([open]).await;
    let endpoint = Endpoint { idle_timeout: Duration::from_secs(1), ..mock.endpoint("mock") };
    assert_says(ask(&models([endpoint]), question("Hi")).await.failure(), "sent nothing for 1 s");
}

#[tokio::test]
async fn a_finished_reply_counts_even_if_the_stream_stays_open() {
    let (open, _tap) = held(delta("content", "Yes") + &finish("stop"));
    assert_eq!(Mock::answering([open]).await.ask(question("Hi")).await.reply().text, "Yes");
}

#[tokio::test]
async fn reply_size_is_limited() {
    let half = delta("content", &"x".repeat(MAX_REPLY_BYTES / 2)).repeat(2);
    assert_eq!(hear(half.clone() + &finish("stop")).await.reply().text.len(), MAX_REPLY_BYTES);
    assert_says(hear(half + &delta("reasoning", "x")).await.failure(), "grew past 1 MiB");
    let (endless_line, _tap) = held("x".repeat(9 * MAX_REPLY_BYTES));
    let heard = Mock::answering([endless_line]).await.ask(question("Hi")).await;
    assert_says(heard.failure(), "not a chat completion");
}

#[tokio::test]
async fn a_silently_cut_prompt_is_a_failure_of_the_server() {
    for (words, read, fingerprint, is_cut) in [
        (6000, 4000, "fp_1", true),
        (4000, 4096, "fp_ollama", true),
        (4000, 4096, "fp_1", false),
        (3000, 3500, "fp_ollama", false),
        (6000, 0, "fp_1", false),
    ] {
        let usage = json!({"usage": {"prompt_tokens": read}, "system_fingerprint": fingerprint});
        let body = delta("content", "Yes") + &finish("stop") + &event(usage);
        let mock = Mock::answering([answer(200, body)]).await;
        let heard = mock.ask(question(&"word ".repeat(words))).await;
        if is_cut {
            assert_eq!(heard.failure().kind, FailureKind::Model);
        } else {
            assert_eq!(heard.reply().text, "Yes");
        }
    }
}
