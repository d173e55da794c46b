//! What the cache of analyses keeps, and what it runs again.

use std::cell::Cell;

use futures::FutureExt;
use futures::future::join_all;
use server::analysis::{Cache, Project, Run, Work};
use shared::wire::{Analysis, CompilerMessage, Contract, Failure, FailureKind, Security};

const ANALYSE: Work = Work { artifacts: false, slither: true };

fn compiled(security: Security) -> Analysis {
    let contract = Contract { concrete: true, size: 1, ..Contract::default() };
    Analysis { compiles: true, contracts: vec![contract], security, ..Analysis::default() }
}

fn clean() -> Analysis {
    compiled(Security::Analysed { findings: Vec::new(), library_findings: Vec::new() })
}

async fn outcome_of(run: Result<Run, Failure>) -> Option<Result<Analysis, Failure>> {
    let json = match run {
        Ok(Run::Done(json)) => Ok(json),
        Ok(Run::UnderWay(twin)) => twin.outcome().await?,
        Err(failure) => Err(failure),
    };
    Some(json.map(|json| serde_json::from_slice(&json).unwrap()))
}

#[tokio::test]
async fn identical_analyses_run_once_and_are_kept_unless_a_tool_failed() {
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
        (Ok(error(None)), 2),
        (Ok(compiled(Security::NotAnalysed { reason: "Slither timed out.".into() })), 2),
        (Err(Failure::new(FailureKind::Refused, "solc timed out.")), 2),
    ] {
        let (cache, project, runs) = (Cache::new(1 << 20), Project::of_source("a"), Cell::new(0));
        let run = || async {
            runs.set(runs.get() + 1);
            tokio::task::yield_now().await;
            outcome.clone()
        };
        for _ in 0..2 {
            let together =
                (0..5).map(|_| cache.run_once(&project, ANALYSE, run()).then(outcome_of));
            assert_eq!(join_all(together).await, vec![Some(outcome.clone()); 5]);
        }
        assert_eq!(runs.get(), expected_runs, "{outcome:?}");
        assert!(cache.get(&project, Work { artifacts: true, ..ANALYSE }).is_none());
    }
}

#[tokio::test]
async fn the_second_takes_over_when_the_first_leaves() {
    let (cache, project) = (Cache::new(1 << 20), Project::of_source("a"));
    let mut first = Box::pin(cache.run_once(&project, ANALYSE, std::future::pending()));
    assert!(first.as_mut().now_or_never().is_none());
    let second = || cache.run_once(&project, ANALYSE, async { Ok(clean()) });
    let waiting = second().await;
    drop(first);
    assert_eq!(outcome_of(waiting).await, None);
    assert_eq!(second().then(outcome_of).await, Some(Ok(clean())));
}

#[tokio::test]
async fn past_its_size_it_forgets_what_was_asked_for_longest_ago() {
    let cache = Cache::new(2 * serde_json::to_vec(&clean()).unwrap().len());
    let [a, b, c] = ["a", "b", "c"].map(Project::of_source);
    for project in [&a, &b, &a, &c] {
        cache.run_once(project, ANALYSE, async { Ok(clean()) }).await.unwrap();
    }
    assert_eq!(
        [a, b, c].map(|project| cache.get(&project, ANALYSE).is_some()),
        [true, false, true]
    );
}
