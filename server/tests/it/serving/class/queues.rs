//! Chats that wait, are cancelled, break off and spend tokens.

use reqwest::Response;
use rustix::process::Signal;
use serde_json::json;
use server::queue::MAX_PLACES;
use shared::wire::{FailureKind, Lane, Place, Tokens};
use tempfile::NamedTempFile;

use super::*;
use crate::serving::mock::{self, delta, event, finish, held, says};
use crate::serving::running::{eventually, hear, read_until};
use crate::serving::{assert_says, question};

const ONE_AT_A_TIME: [&str; 2] = ["--parallel-chats", "1"];

fn chat(server: &Running, name: &str) -> RequestBuilder {
    server.student(name, Method::POST, "api/chat").json(&question("Twelve bytes"))
}

async fn begin(server: &Running, name: &str) -> Response {
    chat(server, name).send().await.unwrap()
}

fn costs(tokens: u64) -> axum::response::Response {
    let usage =
        json!({"choices": [], "usage": {"prompt_tokens": 10, "completion_tokens": tokens - 10}});
    mock::answer(200, delta("content", "Yes") + &finish("stop") + &event(usage))
}

#[tokio::test]
async fn a_student_sees_their_place_and_the_teacher_cancels_jobs() {
    let (open, tap) = held(delta("content", "contract"));
    let model = Mock::answering([open, says("Yes")]).await;
    let server = class(&model, &ONE_AT_A_TIME).await;
    let mut first = begin(&server, "Ada").await;
    read_until(&mut first, "contract").await;
    let mut second = begin(&server, "Bo").await;
    read_until(&mut second, "you are next").await;
    let mut third = begin(&server, "Cy").await;
    read_until(&mut third, "number 2 in the queue").await;
    let places: Vec<Place> = answer(server.student("Cy", Method::GET, "api/queue")).await;
    assert_eq!(places, [Place { lane: Lane::Model, position: 2, wait_seconds: None }]);

    let jobs = server.overview().await.jobs;
    assert_eq!(jobs.iter().map(|job| &job.student).collect::<Vec<_>>(), ["Ada", "Bo", "Cy"]);
    for (job, response) in [(&jobs[1], second), (&jobs[0], first)] {
        let cancel = || server.teacher(Method::DELETE, &format!("api/teacher/jobs/{}", job.id));
        assert_eq!(status_of(cancel()).await, 204);
        assert_eq!(hear(response).await.failure().kind, FailureKind::Stopped);
        assert_refused(cancel(), 404, "no such job").await;
    }
    assert_eq!(hear(third).await.reply().text, "Yes");
    eventually("the model server saw the hang-up", || tap.is_closed()).await;
    // Neither reply came with a count, so their 12 + 8 and 12 + 3 bytes stand in for one.
    let Overview { jobs, tokens, .. } = server.overview().await;
    assert_eq!((jobs.len(), model.seen().len(), tokens.spent), (0, 2, 5 + 4));
}

#[tokio::test]
async fn one_students_places_are_limited_and_come_free_when_they_hang_up() {
    let (open, _tap) = held(delta("content", "contract"));
    let mut answers = std::iter::once(open);
    let model = Mock::with(move |_| answers.next().unwrap_or_else(|| says("Yes"))).await;
    let server = class(&model, &ONE_AT_A_TIME).await;
    let mut responses = vec![begin(&server, "Ada").await];
    read_until(&mut responses[0], "contract").await;
    for _ in 1..MAX_PLACES {
        responses.push(begin(&server, "Ada").await);
    }
    assert_refused(chat(&server, "Ada"), 429, "You have 6 requests").await;
    let other = begin(&server, "Bo").await;
    drop(responses);
    assert_eq!(hear(other).await.reply().text, "Yes");
}

#[tokio::test]
async fn a_model_server_that_dies_in_mid_reply_fails_that_request_and_not_the_next() {
    let (open, tap) = held(delta("content", "contract"));
    let server = class(&Mock::answering([open, says("Yes")]).await, &ONE_AT_A_TIME).await;
    let mut first = begin(&server, "Ada").await;
    read_until(&mut first, "contract").await;
    let next = begin(&server, "Bo").await;
    tap.unbounded_send(Err(std::io::ErrorKind::BrokenPipe.into())).unwrap();
    let heard = hear(first).await;
    assert_eq!(heard.failure().kind, FailureKind::Model);
    assert_says(heard.failure(), "stopped before the reply was finished");
    assert_eq!(hear(next).await.reply().text, "Yes");
}

#[tokio::test]
async fn tokens_are_counted_across_restarts_and_capped() {
    let config = NamedTempFile::new().unwrap();
    std::fs::write(&config, "token_cap = 100").unwrap();
    let model = Mock::with(|_| costs(60)).await;
    let mut server = class(&model, &["--config", config.path().to_str().unwrap()]).await;
    for name in ["Ada", "Bo"] {
        hear(begin(&server, name).await).await.reply();
    }
    assert_refused(chat(&server, "Cy"), 403, "cap of 100 tokens").await;
    server.stop(Signal::KILL).await;

    let server = class_in(server.folder, &model, &["--token-cap", "120"]).await;
    assert_refused(chat(&server, "Cy"), 403, "cap of 120 tokens").await;
    let set = |settings| server.teacher(Method::PUT, "api/teacher/tokens").json(&settings);
    assert_refused(set(json!({"reset": true})), 422, "missing field `cap`").await;
    let lifted: Tokens = answer(set(json!({"cap": null}))).await;
    assert_eq!(lifted, Tokens { spent: 120, cap: None });
    hear(begin(&server, "Cy").await).await.reply();
    let reset: Tokens = answer(set(json!({"cap": u64::MAX, "reset": true}))).await;
    assert_eq!((reset.spent, model.seen().len()), (0, 3));
}

#[tokio::test]
async fn a_chat_that_waited_meets_the_cap_as_it_is_at_its_turn() {
    let (open, tap) = held(delta("content", "contract"));
    let model = Mock::answering([open]).await;
    let server = class(&model, &["--parallel-chats", "1", "--token-cap", "2"]).await;
    let (first, second) = (begin(&server, "Ada").await, begin(&server, "Bo").await);
    tap.unbounded_send(Ok((finish("stop") + "data: [DONE]\n\n").into())).unwrap();
    hear(first).await.reply();
    assert_says(hear(second).await.failure(), "cap of 2 tokens");
}
