//! The Verify tab: a search in the worker, then a proof on the server.

mod findings;
mod names;
mod verdicts;
mod view;

use std::sync::Arc;

use futures::future::{AbortHandle, Abortable};
use leptos::{prelude::*, task::spawn_local};
use shared::{
    evm::Sequence,
    session::{Inputs, Request},
    verify::{Progress, Report},
    wire::{ProofRequest, ProofResult},
};
pub use view::VerifyView;

use super::{
    build::{Build, Built},
    thread::Worker,
};
use crate::api;

struct Verified {
    inputs: Arc<Inputs>,
    report: Report,
    /// Absent until the server has answered.
    proof: Option<ProofResult>,
    /// It is of recorded bytecode, which need not be the source's.
    is_recorded: bool,
}

#[derive(Clone, Default, PartialEq)]
enum Activity {
    #[default]
    Idle,
    Searching(Progress),
    Proving,
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Verifier {
    build: Build,
    verified: RwSignal<Option<Arc<Verified>>>,
    activity: RwSignal<Activity>,
    worker: Worker,
    task: StoredValue<Option<AbortHandle>>,
}

impl Verifier {
    pub fn start(build: Build) -> Self {
        let verifier = Self {
            build,
            verified: RwSignal::default(),
            activity: RwSignal::default(),
            worker: Worker::new(),
            task: StoredValue::default(),
        };
        Effect::new(move || {
            build.workspace.id.track();
            verifier.cancel();
            verifier.verified.set(None);
        });
        verifier
    }

    /// The last result, if it is of the source, the machine and the names as they are now.
    fn fresh(self) -> Option<Arc<Verified>> {
        let has_own_code = || self.build.built.get().is_some_and(|built| !built.is_recorded);
        let verified = self.verified.get().filter(|it| !(it.is_recorded && has_own_code()))?;
        (self.build.inputs.read().as_ref() == Some(&verified.inputs)).then_some(verified)
    }

    fn verify(self) {
        let Some(built) = self.build.built.get_untracked() else { return };
        self.cancel();
        self.activity.set(Activity::Searching(Progress::default()));
        let work = async move {
            let ending = self
                .search_and_prove(&built)
                .await
                .map_or_else(Activity::Failed, |()| Activity::Idle);
            self.task.set_value(None);
            self.activity.set(ending);
        };
        let (handle, registration) = AbortHandle::new_pair();
        self.task.set_value(Some(handle));
        spawn_local(async { _ = Abortable::new(work, registration).await });
    }

    /// What was found before stays.
    fn cancel(self) {
        if let Some(task) = self.task.write_value().take() {
            task.abort();
            self.worker.stop();
        }
        self.activity.set(Activity::Idle);
    }

    async fn search_and_prove(self, built: &Built) -> Result<(), String> {
        let (inputs, is_recorded) = (&built.setup.inputs, built.is_recorded);
        let show = |report, proof| {
            let inputs = inputs.clone();
            self.verified.set(Some(Arc::new(Verified { inputs, report, proof, is_recorded })));
        };
        let mut seeds = self.build.workspace.hints.read_untracked().sequences.clone();
        let mut report = self.search(built, seeds.clone()).await?;
        if is_recorded {
            show(report, Some(ProofResult::unknown("Proofs are made on the server.")));
            return Ok(());
        }
        show(report.clone(), None);

        self.activity.set(Activity::Proving);
        let request = ProofRequest {
            source: inputs.source.clone(),
            fsm: inputs.fsm.clone(),
            corrections: built.description.corrections.clone(),
            skip_counterexample: !report.obeys(),
        };
        let proof = api::prove(&request).await.unwrap_or_else(|failure| {
            ProofResult::unknown(format!("Proofs are made on the server. {}", failure.message))
        });
        // The checker's counterexample counts only once the chain has confirmed it.
        if let Some(counterexample) = &proof.counterexample {
            seeds.push(counterexample.clone());
            report = self.search(built, seeds).await?;
        }
        proof.apply(&mut report);
        show(report, Some(proof));
        Ok(())
    }

    async fn search(self, built: &Built, seeds: Vec<Sequence>) -> Result<Report, String> {
        let on_progress = move |json: String| {
            _ = serde_json::from_str(&json).map(|it| self.activity.set(Activity::Searching(it)));
        };
        self.worker.ask(&built.setup, &Request::Verify { seeds }, on_progress).await
    }
}
