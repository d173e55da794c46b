//! Runs the prover, with solc's SMTChecker on workers of its own, so that analyses never wait for it.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Instant;

use serde::Deserialize;
use serde_json::json;
use shared::fsm::Fsm;
use shared::prove::{Prover, Remark};
use shared::verify::Corrections;
use shared::wire::{Analysis, Failure, FailureKind, ProofRequest, ProofResult};
use tokio::sync::mpsc;

use super::contracts::on_deep_stack;
use super::worker::{Fault, Pool};
use super::{Analyzer, MAX_SYNTAX_DEPTH, Project, explain, tool_failure};

/// A compiled contract, and the machine that it should obey.
#[derive(Clone)]
pub struct ProofJob {
    pub fsm: Fsm,
    pub analysis: Analysis,
    pub source: String,
    pub corrections: Corrections,
    pub seek_counterexample: bool,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    errors: Vec<super::solc::Message>,
}

type Reply = Result<Vec<Remark>, String>;

impl Analyzer {
    /// Compiles the request's source, and proves what it can. Dropping the future stops the work.
    pub async fn prove_source(&self, request: ProofRequest) -> Result<ProofResult, Failure> {
        let ProofRequest { source, fsm, corrections, skip_counterexample } = request;
        let project = Project::of_source(&source);
        let compiled = async {
            let (analysis, source) = (self.compile(&project).await?, project.source().to_owned());
            Ok(ProofJob {
                fsm,
                analysis,
                source,
                corrections,
                seek_counterexample: !skip_counterexample,
            })
        };
        self.prove_in_turn(compiled).await
    }

    pub async fn prove(&self, job: ProofJob) -> Result<ProofResult, Failure> {
        self.prove_in_turn(async { Ok(job) }).await
    }

    /// Takes a place in the queue, and prepares the job only when its turn has come.
    pub async fn prove_in_turn(
        &self,
        job: impl Future<Output = Result<ProofJob, Failure>>,
    ) -> Result<ProofResult, Failure> {
        let _place = self.0.proof_places.try_acquire().map_err(|_| {
            Failure::new(FailureKind::Refused, "Too many proofs are waiting; try again shortly.")
        })?;
        let _turn = self.0.proof_turn.acquire().await;
        let job = job.await?;
        let pool = &self.pools(&|_| {}).await?.checker;
        let started = Instant::now();
        let deadline = started + self.0.limits.proof_time;

        let (ask, mut questions) = mpsc::channel::<(String, SyncSender<Reply>)>(1);
        let prover = on_deep_stack(move || {
            let mut checker = |model| {
                let (reply, answer) = sync_channel(1);
                let answer =
                    ask.blocking_send((model, reply)).ok().and_then(|()| answer.recv().ok());
                answer.unwrap_or_else(|| Err("The proof was stopped.".into()))
            };
            let prover = Prover::new(&job.fsm, &job.analysis, &job.source, &job.corrections);
            prover.map(|prover| prover.prove(&mut checker, job.seek_counterexample))
        });
        let answering = async {
            while let Some((model, reply)) = questions.recv().await {
                let answer = check(pool, model, deadline).await.map_err(|fault| {
                    let super::Limits { proof_time, solc_memory_bytes, .. } = self.0.limits;
                    explain("The SMTChecker", &fault, proof_time, solc_memory_bytes)
                });
                let _ = reply.send(answer);
            }
        };
        let (result, ()) = tokio::join!(prover, answering);
        let result =
            result.map_err(|error| tool_failure(format!("The prover failed: {error}.")))?;
        let refusal =
            |why| Failure::new(FailureKind::Refused, format!("Nothing can be proved: {why}."));
        Ok(ProofResult { millis: started.elapsed().as_millis() as u64, ..result.map_err(refusal)? })
    }
}

/// The checker's own time-out breaks it in solc-js, so its worker is killed instead.
async fn check(pool: &Pool, model: String, deadline: Instant) -> Result<Vec<Remark>, Fault> {
    let checker = json!({
        "engine": "bmc",
        "targets": ["assert"],
        "showProvedSafe": true,
        "showUnproved": true,
    });
    let job = json!({
        "compiler": "solc-0.8",
        "library": "openzeppelin-5",
        "maxDepth": MAX_SYNTAX_DEPTH,
        "input": {
            "language": "Solidity",
            "sources": { "Model.sol": { "content": model } },
            "settings": { "modelChecker": checker },
        },
    });
    let output: Output = pool.run(&job, deadline.saturating_duration_since(Instant::now())).await?;
    output.errors.into_iter().map(|message| message.into_remark().map_err(Fault::Crashed)).collect()
}
