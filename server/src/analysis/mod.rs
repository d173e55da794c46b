//! Compiles a source with solc and has Slither analyse the result, on warm workers.

mod cache;
mod compile;
mod contracts;
mod description;
mod limits;
mod pragma;
mod project;
mod proof;
mod slither;
mod solc;
pub mod worker;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::OptionFuture;
use futures::{FutureExt, TryFutureExt};
use shared::wire::{
    Analysis, AnalysisRequest, CompilerMessage, Failure, FailureKind, Security, ToolVersions,
};
use tokio::sync::{OnceCell, Semaphore};

pub use self::cache::{Cache, MAX_CACHE_BYTES, Run};
use self::compile::{Built, Checked, check};
pub use self::limits::*;
pub use self::pragma::COMPILERS;
pub use self::project::{Project, Settings};
pub use self::proof::ProofJob;
use self::worker::{Fault, Launch, Pool};
use crate::tools::{Report, ToolSet, Tools};

const SOLC_WORKER: &str = include_str!("../../tools/analysis/solc_worker.js");
const SOLC_CALLS: &str = include_str!("../../tools/analysis/solc_calls.js");
const SLITHER_WORKER: &str = include_str!("../../tools/analysis/slither_worker.py");
const WARM_UP_SOURCE: &str = "contract Counter { uint count; function add() public { count++; } }";

/// Clones share their workers, which end when the last clone is dropped.
#[derive(Clone)]
pub struct Analyzer(Arc<State>);

struct State {
    tools: Tools,
    limits: Limits,
    turns: Semaphore,
    proof_places: Semaphore,
    proof_turn: Semaphore,
    pools: OnceCell<Pools>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Work {
    pub artifacts: bool,
    pub slither: bool,
}

struct Pools {
    solc: Pool,
    slither: Pool,
    checker: Pool,
}

impl Analyzer {
    /// Installs and starts nothing until it is first used.
    pub fn new(tools: Tools) -> Self {
        Self::with_limits(tools, Limits::default())
    }

    pub fn with_limits(tools: Tools, limits: Limits) -> Self {
        let [turns, proof_places, proof_turn] =
            [limits.parallel_jobs, MAX_PROOFS, limits.parallel_proofs].map(Semaphore::new);
        Self(Arc::new(State {
            tools,
            limits,
            turns,
            proof_places,
            proof_turn,
            pools: OnceCell::new(),
        }))
    }

    /// Installs the tools if need be, reporting each step, and has a worker of each kind ready.
    pub async fn warm(&self, progress: Report<'_>) -> Result<(), Failure> {
        let pools = self.pools(progress).await?;
        let _turn = self.0.turns.acquire().await;
        let compile = async {
            let project = Project::of_source(WARM_UP_SOURCE);
            let checked = check(&pools.solc, &project, self.0.limits.solc_time).await?;
            checked.build(&pools.solc, false).await
        };
        let (solc, slither) = tokio::join!(compile, pools.slither.prepare());
        solc.map_err(|fault| tool_failure(self.solc_fault(&fault)))?;
        slither.map_err(|fault| tool_failure(self.slither_fault(&fault)))
    }

    /// A source with errors is an `Ok` analysis. Dropping the future stops the work.
    pub async fn analyze(&self, request: AnalysisRequest) -> Result<Analysis, Failure> {
        self.analyze_project(&Project::of_source(&request.source), request.artifacts).await
    }

    pub async fn analyze_project(
        &self,
        project: &Project,
        artifacts: bool,
    ) -> Result<Analysis, Failure> {
        self.run(project, Work { artifacts, slither: true }).await
    }

    /// An analysis with artifacts and without Slither, for running and verifying.
    pub async fn compile(&self, project: &Project) -> Result<Analysis, Failure> {
        self.run(project, Work { artifacts: true, slither: false }).await
    }

    pub async fn run(&self, project: &Project, work: Work) -> Result<Analysis, Failure> {
        project.check_size()?;
        let pools = self.pools(&|_| {}).await?;
        let _turn = self.0.turns.acquire().await;
        let started = Instant::now();
        let mut analysis = match self.examine(pools, project, work).await {
            Ok(analysis) => analysis,
            Err(fault) => self.without_output(project, &fault)?,
        };
        if let Some(refusal) = analysis.messages.iter().find(|it| it.kind == "JSONError") {
            let ToolVersions { solc, .. } = &analysis.tools;
            let message = format!("solc {solc} refuses the settings: {}", refusal.message);
            return Err(Failure::new(FailureKind::Refused, message));
        }
        analysis.millis = started.elapsed().as_millis() as u64;
        Ok(analysis)
    }

    /// Its error is solc's. Slither's goes into the analysis.
    async fn examine(
        &self,
        pools: &Pools,
        project: &Project,
        Work { artifacts, slither }: Work,
    ) -> Result<Analysis, Fault> {
        let checked = Arc::new(check(&pools.solc, project, self.0.limits.solc_time).await?);
        let Checked { output, notes, .. } = &*checked;
        let mut analysis = Analysis {
            tools: ToolVersions {
                solc: output.version().to_owned(),
                slither: None,
                openzeppelin: (!output.imports.is_empty()).then(|| output.library_version.clone()),
            },
            notes: notes.clone(),
            messages: output.messages(project),
            ..Analysis::default()
        };
        if !output.compiles() {
            return Ok(analysis);
        }
        let described = contracts::describe(checked.clone(), artifacts);
        let report =
            slither.then(|| slither::run(&pools.slither, &checked, self.0.limits.slither_time));
        let (Built { output, note }, described, report) = tokio::try_join!(
            checked.build(&pools.solc, artifacts),
            described.map_err(|error| Fault::Unavailable(error.to_string())),
            OptionFuture::from(report).map(Ok),
        )?;
        analysis.notes.extend(note);
        (analysis.compiles, analysis.messages) = (output.compiles(), output.messages(project));
        if !analysis.compiles {
            return Ok(analysis);
        }
        (analysis.contracts, analysis.ast) = (described.contracts, described.ast);
        analysis.imports = described.imports;
        contracts::add_code(&mut analysis.contracts, project, &output, artifacts);
        analysis.security = match report {
            // An interface has no findings, and must not pass for clean.
            _ if analysis.main_contract(None).is_none() => {
                Security::NotAnalysed { reason: "There is nothing to deploy.".into() }
            }
            None => Security::NotAnalysed { reason: "It was only compiled.".into() },
            Some(Ok(report)) => {
                analysis.tools.slither = Some(report.version.clone());
                report.security(project)
            }
            Some(Err(fault)) => Security::NotAnalysed { reason: self.slither_fault(&fault) },
        };
        Ok(analysis)
    }

    /// A crash repeats, so it is the source's error. Time and memory depend on the machine too.
    fn without_output(&self, project: &Project, fault: &Fault) -> Result<Analysis, Failure> {
        let message = self.solc_fault(fault);
        match fault {
            Fault::Unavailable(_) => Err(tool_failure(message)),
            Fault::TimedOut | Fault::OutOfMemory => {
                Err(Failure::new(FailureKind::Refused, message))
            }
            Fault::Crashed(_) | Fault::TooDeep => Ok(Analysis {
                tools: ToolVersions {
                    solc: pragma::Pragmas::read(&pragma::joined(project)).plan().compilers[0]
                        .to_string(),
                    ..ToolVersions::default()
                },
                messages: vec![CompilerMessage {
                    error: true,
                    kind: "CompilerError".into(),
                    message: format!("{message} Split very long expressions and deep nesting."),
                    ..CompilerMessage::default()
                }],
                ..Analysis::default()
            }),
        }
    }

    async fn pools(&self, progress: Report<'_>) -> Result<&Pools, Failure> {
        let State { tools, limits, pools, .. } = &*self.0;
        let create = async || {
            let prefix = tools.ensure(ToolSet::Analysis, progress).await?;
            let script =
                |name, text| tools.script(ToolSet::Analysis, name, text).map(OsString::from);
            let pool = |program, arguments| {
                Pool::new(Launch { interpreter: prefix.join("bin").join(program), arguments })
            };
            let solc = vec![
                script("solc.js", SOLC_WORKER)?,
                limits.solc_memory_bytes.to_string().into(),
                script("calls.js", SOLC_CALLS)?,
            ];
            let slither = vec![
                script("slither.py", SLITHER_WORKER)?,
                limits.slither_memory_bytes.to_string().into(),
            ];
            anyhow::Ok(Pools {
                checker: pool("node", solc.clone()),
                solc: pool("node", solc),
                slither: pool("python", slither),
            })
        };
        let pools = pools.get_or_try_init(create).await;
        pools.map_err(|error| tool_failure(format!("The analysis tools are not ready: {error:#}")))
    }

    fn solc_fault(&self, fault: &Fault) -> String {
        explain("solc", fault, self.0.limits.solc_time, self.0.limits.solc_memory_bytes)
    }

    fn slither_fault(&self, fault: &Fault) -> String {
        explain("Slither", fault, self.0.limits.slither_time, self.0.limits.slither_memory_bytes)
    }
}

/// A sentence on why a worker gave no result.
pub fn explain(tool: &str, fault: &Fault, time: Duration, memory_bytes: u64) -> String {
    match fault {
        Fault::Crashed(cause) => {
            format!("{tool} failed on this source ({}).", cause.lines().next().unwrap_or_default())
        }
        Fault::TooDeep => format!("The code nests more than {MAX_SYNTAX_DEPTH} levels deep."),
        Fault::OutOfMemory => format!("{tool} needed more than {} MiB.", memory_bytes >> 20),
        Fault::TimedOut => format!("{tool} timed out after {} s.", time.as_secs_f32()),
        Fault::Unavailable(cause) => {
            format!("{tool} could not run ({cause}); `fsm-scg doctor` checks the install.")
        }
    }
}

fn tool_failure(message: String) -> Failure {
    Failure::new(FailureKind::Tool, message)
}
