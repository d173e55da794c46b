//! The real solc and Slither behind the queue.

use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::json;
use server::analysis::MAX_SOURCE_BYTES;
use shared::wire::{Analysis, Place, Security};

use super::*;
use crate::analysis::workers::{is_analysing, processes, slow_source};
use crate::analysis::{case, detectors};
use crate::serving::assert_says;
use crate::serving::running::eventually;

fn analyze(server: &Running, name: &str, source: &str) -> RequestBuilder {
    server.student(name, Method::POST, "api/analyze").json(&json!({ "source": source }))
}

/// The process groups of this server's workers that are running Slither.
fn slither_at_work(server: &Running) -> Vec<i32> {
    let all = processes();
    let is_worker = |id| all.iter().any(|it| it.id == id && it.parent == server.id as i32);
    all.iter().filter(|it| is_analysing(it) && is_worker(it.group)).map(|it| it.group).collect()
}

#[tokio::test]
async fn slow_sources_stall_nobody_and_a_killed_worker_fails_only_its_own_request() {
    let model = Mock::answering([]).await;
    let flags = ["--llm-url", &model.url, "--access-code", CODE];
    let server = Running::start(&flags, &[("FSM_SCG_TEACHER_KEY", KEY)]).await;
    let send_slow = |name, number: u8| {
        tokio::spawn(analyze(&server, name, &format!("{} // {number}", slow_source())).send())
    };
    let first = send_slow("Slow", 0);
    eventually("Slither began", || !slither_at_work(&server).is_empty()).await;
    let slow = [first, send_slow("Slow", 1), send_slow("Slow", 2)];
    // Classmates who open a link to the same source wait for that run, and take no slot.
    let twins = ["Cy", "Di", "Eve"].map(|name| send_slow(name, 0));

    let source = case("silenced");
    for (name, source, cache) in
        [("Ada", &source, "miss"), ("Bo", &source.replace('\n', "\r\n"), "hit")]
    {
        let response = analyze(&server, name, source).send().await.unwrap();
        assert_eq!(response.headers()["x-cache"], cache);
        assert_eq!(detectors(&response.json().await.unwrap()), ["reentrancy-eth"]);
    }
    let places: Vec<Place> = answer(server.student("Slow", Method::GET, "api/queue")).await;
    assert!(places.last().unwrap().position > 0, "{places:?}");

    for job in server.overview().await.jobs[1..].iter().rev() {
        status_of(server.teacher(Method::DELETE, &format!("api/teacher/jobs/{}", job.id))).await;
    }
    // A job is given a second worker, so that one is killed too.
    while !slow.iter().all(|request| request.is_finished()) {
        for group in slither_at_work(&server) {
            let _ = kill_process_group(Pid::from_raw(group).unwrap(), Signal::KILL);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    let mut cancelled = 0;
    for request in slow.into_iter().chain(twins) {
        let response = request.await.unwrap().unwrap();
        if response.status() == 503 {
            assert_says(response.text().await.unwrap(), "The teacher cancelled");
            cancelled += 1;
            continue;
        }
        let analysis: Analysis = response.json().await.unwrap();
        let Security::NotAnalysed { reason } = analysis.security else { panic!("it was analysed") };
        assert_says(reason, "Slither could not run");
    }
    assert_eq!(cancelled, 2);
    let next = answer(analyze(&server, "Slow", &format!("{source}// new"))).await;
    assert_eq!(detectors(&next), ["reentrancy-eth"]);
}

#[tokio::test]
async fn a_source_or_a_machine_past_its_limit_is_refused_before_any_tool_is_needed() {
    let server = class(&Mock::answering([]).await, &[]).await;
    let large = " ".repeat(MAX_SOURCE_BYTES + 1);
    assert_refused(analyze(&server, "Ada", &large), 400, "larger than 512 KiB").await;
    let prove = |source: &str, states: usize| {
        let request = json!({ "source": source, "fsm": { "states": vec!["A"; states] } });
        server.student("Ada", Method::POST, "api/prove").json(&request)
    };
    assert_refused(prove(&large, 1), 400, "larger than 512 KiB").await;
    assert_refused(prove("", shared::fsm::MAX_STATES + 1), 422, "the limit is 2000").await;
}
