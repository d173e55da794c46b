//! Takes a generation to its end, then runs its task's tests on the result.

use std::collections::HashMap;

use anyhow::Context;
use futures::future::try_join_all;
use serde_json::json;
use server::analysis::{Analyzer, MAX_SOURCE_BYTES};
use server::cli::progress::Meter;
use server::host::{self, Unanswered, advance};
use server::tools::Tools;
use shared::generation::{ContractStep, Generation, Next, Revision, Settings, Step, Verification};
use shared::session::Inputs;
use shared::wire::{
    Analysis, AnalysisRequest, ChatRequest, CompilerMessage, Failure, FailureKind, Reply,
};

use crate::cache::Cache;
use crate::hardhat::{Build, GroupRun, Hardhat, Limits};
use crate::sample::{Judged, TestedGroup};
use crate::tasks::{Group, Task};

pub struct Judge {
    analyzer: Analyzer,
    /// Absent when no task has tests.
    hardhat: Option<Hardhat>,
    cache: Cache,
}

impl Judge {
    /// Starts the tools and counts the tasks' tests, so that a missing tool or a broken test file
    /// is found before any tokens are spent.
    pub async fn prepare(tools: &Tools, cache: Cache, tasks: &mut [Task]) -> anyhow::Result<Self> {
        let meter = Meter::default();
        let say = |step| meter.say(step);
        let analyzer = Analyzer::new(tools.clone());
        let count = async {
            if tasks.iter().all(|task| task.groups.is_empty()) {
                return Ok(None);
            }
            let hardhat = Hardhat::new(tools, Limits::default(), &say).await?;
            for Task { id, groups, .. } in tasks.iter_mut() {
                for group in groups {
                    group.size = hardhat.count(&group.code).await.with_context(|| {
                        format!("cannot use the test group `{}` of task {id}", group.name)
                    })?;
                }
            }
            anyhow::Ok(Some(hardhat))
        };
        let ((), hardhat) = tokio::try_join!(async { Ok(analyzer.warm(&say).await?) }, count)?;
        let judge = Self { analyzer, hardhat, cache };
        judge.compile_fixtures(tasks).await?;
        Ok(judge)
    }

    async fn compile_fixtures(&self, tasks: &mut [Task]) -> anyhow::Result<()> {
        let mut compiled: HashMap<&str, Vec<Build>> = HashMap::new();
        for Task { fixtures, groups, .. } in tasks {
            let Some(source) = fixtures.as_deref() else { continue };
            if !compiled.contains_key(source) {
                let analysis = self.analyze(source.into()).await?;
                let error = analysis.messages.iter().find(|message| message.error);
                let cause = error.map_or("it has no contract to deploy", |error| &error.message);
                let main = analysis.main_contract(None);
                let main = main.with_context(|| format!("cannot use fixtures.sol: {cause}"))?;
                compiled.insert(source, Build::all_of(&analysis, main));
            }
            groups.iter_mut().for_each(|group| group.fixtures.clone_from(&compiled[source]));
        }
        Ok(())
    }

    /// Takes one step. False when the generation is done or has failed.
    pub async fn advance(
        &self,
        generation: &mut Generation,
        ask: impl AsyncFnOnce(ChatRequest) -> Result<Reply, Unanswered>,
    ) -> bool {
        let analyze = async |request: AnalysisRequest| {
            let mut analysis = self.analyze(request.source).await?;
            analysis.contracts.iter_mut().for_each(|contract| contract.artifacts = None);
            Ok(analysis)
        };
        advance(generation, ask, analyze, async |inputs| self.verify(inputs).await).await
    }

    /// The tests are used only once the method is done.
    pub async fn complete(
        &self,
        generation: &mut Generation,
        ask: impl AsyncFn(ChatRequest) -> Result<Reply, Unanswered>,
        groups: &[Group],
    ) -> Result<Judged, Failure> {
        while self.advance(generation, &ask).await {}
        let prompt_too_long = match generation.next() {
            // The method wrote that prompt, so this is its own doing.
            Next::Failed(failure) if failure.kind == FailureKind::PromptTooLong => true,
            Next::Failed(failure) => return Err(failure),
            _ => false,
        };
        if let Some(inputs) = generation.unverified_result() {
            let verification = self.verify(inputs.clone()).await;
            generation.record_verification(&inputs, &verification);
        }
        let builds = self.builds(generation).await?;
        let floor: Vec<_> = builds.iter().map(Build::floor).collect();
        let tested = groups.iter().map(async |group| {
            let (run, floor) = (self.test(group, &builds).await?, self.test(group, &floor).await?);
            Ok::<_, Failure>(TestedGroup { name: group.name.clone(), run, floor })
        });
        Ok(Judged::new(generation, try_join_all(tested).await?, prompt_too_long))
    }

    /// Judges a contract that was written elsewhere.
    pub async fn judge(&self, given: &mut Generation, groups: &[Group]) -> Result<Judged, Failure> {
        self.complete(given, no_model, groups).await
    }

    async fn builds(&self, generation: &Generation) -> Result<Vec<Build>, Failure> {
        let revisions = generation.revisions();
        let best = Revision::best(&revisions).filter(|_| self.hardhat.is_some());
        let Some((best, main)) = best.and_then(|best| Some((best, best.contract?))) else {
            return Ok(Vec::new());
        };
        Ok(Build::all_of(&self.analyze(best.record.source.clone()).await?, main))
    }

    pub async fn analyze(&self, source: String) -> Result<Analysis, Failure> {
        if source.len() > MAX_SOURCE_BYTES {
            // A refusal would take a runaway reply out of the denominator.
            let message = format!("The source is larger than {} KiB.", MAX_SOURCE_BYTES >> 10);
            let messages = vec![CompilerMessage { error: true, message, ..Default::default() }];
            return Ok(Analysis { messages, ..Analysis::default() });
        }
        let request = AnalysisRequest { source, artifacts: self.hardhat.is_some() };
        let key = json!(["analysis", request]);
        let analyze = async || {
            let analysis = self.analyzer.analyze(request).await?;
            Ok(Analysis { ast: None, imports: Default::default(), ..analysis })
        };
        // Where Slither failed, the next run tries again.
        self.cache.get_or(key, analyze, |analysis| analysis.vrs().is_some()).await
    }

    pub async fn verify(&self, inputs: Inputs) -> Verification {
        let key = json!(["verification", inputs]);
        let verify = async || host::verify(&self.analyzer, inputs).await;
        self.cache.get_or(key, verify, |_| true).await.unwrap_or_else(host::not_verified)
    }

    async fn test(&self, group: &Group, builds: &[Build]) -> Result<GroupRun, Failure> {
        let Some(hardhat) = self.hardhat.as_ref().filter(|_| !builds.is_empty()) else {
            return Ok(GroupRun::lost(group.size, "There is no contract to test.".into()));
        };
        let builds = [builds, &group.fixtures].concat();
        let run = async || hardhat.run(&group.code, &builds).await;
        self.cache.get_or(json!(["tests", group.code, builds]), run, |run| !run.has_timeout()).await
    }
}

pub async fn no_model(_: ChatRequest) -> Result<Reply, Unanswered> {
    let failure = Failure::new(FailureKind::Refused, "There is no model to ask.");
    Err(Unanswered { failure, partial: String::new() })
}

/// A generation that already has its machine, if any, and its contract.
pub fn given(
    requirement: &str,
    machine: Option<&str>,
    source: String,
    settings: Settings,
) -> anyhow::Result<Generation> {
    let requirement = if requirement.trim().is_empty() { "Not given." } else { requirement };
    let mut generation = Generation::start(requirement, machine, settings)?;
    let step = ContractStep::written(None, None, source);
    generation.steps.push(Step::Contract(Box::new(step)));
    Ok(generation)
}
