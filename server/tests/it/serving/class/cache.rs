//! What the cache of analyses keeps, and what it runs again.

use std::cell::Cell;

use futures::FutureExt;
use futures::future::join_all;
use server::analysis::{Cache, Project, Work};
use shared::wire::{Analysis, CompilerMessage, Contract, Failure, FailureKind, Security};

const ANALYSE: Work = Work { artifacts: false, slither: true };

fn compiled(security: Security) -> Analysis {
    let contract = Contract { concrete: true, size: 1, ..Contract::default() };
    Analysis { compiles: true, contracts: vec![contract], security, ..Analysis::default() }
}

fn clean() -> Analysis {
    compiled(Security::Analysed { findings: Vec::new(), library_findings: Vec::new() })
}

#[tokio::test]
async fn identical_analyses_run_once_unless_a_tool_failed() {
    let error = |code: Option<&str>| Analysis {
        messages: vec![CompilerMessage {
            error: true,
            code: code.map(Into::into),
            ..Default::default()
        }],
        ..Analysis::default()
    };
    for (outcome, expected_runs) in [
        (Ok(clean()), 1),
        (Ok(error(Some("7576"))), 1),
        (Ok(error(None)), 5),
        (Ok(compiled(Security::NotAnalysed { reason: "Slither timed out.".into() })), 5),
        (Err(Failure::new(FailureKind::Refused, "solc timed out.")), 5),
    ] {
        let (cache, project, runs) = (Cache::new(1 << 20), Project::of_source("a"), Cell::new(0));
        let run = || async {
            runs.set(runs.get() + 1);
            tokio::task::yield_now().await;
            outcome.clone()
        };
        for json in join_all((0..5).map(|_| cache.get_or_run(&project, ANALYSE, run()))).await {
            assert_eq!(json.map(|json| serde_json::from_slice(&json).unwrap()), outcome);
        }
        assert_eq!(runs.get(), expected_runs, "{outcome:?}");
        assert!(cache.get(&project, Work { artifacts: true, ..ANALYSE }).is_none());
    }
}

#[tokio::test]
async fn the_second_takes_over_when_the_first_leaves() {
    let (cache, project) = (Cache::new(1 << 20), Project::of_source("a"));
    let mut first = Box::pin(cache.get_or_run(&project, ANALYSE, std::future::pending()));
    let mut second = Box::pin(cache.get_or_run(&project, ANALYSE, async { Ok(clean()) }));
    assert!(first.as_mut().now_or_never().is_none() && second.as_mut().now_or_never().is_none());
    drop(first);
    second.await.unwrap();
}

#[tokio::test]
async fn past_its_size_it_forgets_what_was_asked_for_longest_ago() {
    let cache = Cache::new(2 * serde_json::to_vec(&clean()).unwrap().len());
    let [a, b, c] = ["a", "b", "c"].map(Project::of_source);
    for project in [&a, &b, &a, &c] {
        cache.get_or_run(project, ANALYSE, async { Ok(clean()) }).await.unwrap();
    }
    assert_eq!(
        [a, b, c].map(|project| cache.get(&project, ANALYSE).is_some()),
        [true, false, true]
    );
}
