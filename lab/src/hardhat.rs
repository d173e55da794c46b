//! Runs Hardhat test files against compiled contracts, on warm workers.

use std::time::Duration;

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use server::analysis::worker::{Fault, Launch, Pool};
use server::analysis::{self, explain};
use server::tools::{Pins, Report, ToolSet, Tools};
use shared::score::Tally;
use shared::wire::{Analysis, Contract, Failure, FailureKind};
use tokio::sync::Semaphore;

const WORKER: &str = include_str!("../tools/hardhat/hardhat_worker.mjs");
const HARDHAT: ToolSet = ToolSet::Other(&Pins {
    name: "hardhat",
    title: "Hardhat",
    files: &[
        ("conda.txt", include_str!("../tools/hardhat/conda.txt")),
        ("package.json", include_str!("../tools/hardhat/package.json")),
        ("package-lock.json", include_str!("../tools/hardhat/package-lock.json")),
        ("hardhat.config.js", include_str!("../tools/hardhat/hardhat.config.js")),
    ],
});

/// `PUSH1 0, DUP1, REVERT`, and the code that deploys it whatever the arguments.
const REVERTING_CODE: &str = "600080fd";
const REVERTING_DEPLOYMENT: &str = "63600080fd6000526004601cf3";
const WHOLE_GROUP: &str = "The whole group";

/// What one test file may cost. `docs/evaluation.md` lists these values.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub test_time: Duration,
    pub group_time: Duration,
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        // A test gets as long as Hardhat gives it.
        let (test_time, group_time) = (Duration::from_secs(40), Duration::from_secs(180));
        Self { test_time, group_time, memory_bytes: 3 << 30 }
    }
}

/// A contract that tests can deploy.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Build {
    name: String,
    abi: Value,
    bytecode: String,
    deployed_bytecode: String,
}

impl Build {
    /// The contracts of an analysis that has artifacts. The first, `main`, stands in for any name
    /// that the source does not define.
    pub fn all_of(analysis: &Analysis, main: &Contract) -> Vec<Self> {
        let concrete = analysis.contracts.iter().filter(|contract| contract.concrete);
        let mut builds: Vec<_> = concrete.filter_map(Self::of).collect();
        builds.sort_by_key(|build| build.name != main.name);
        builds
    }

    fn of(contract: &Contract) -> Option<Self> {
        let built = contract.artifacts.clone()?;
        Some(Self {
            name: contract.name.clone(),
            abi: built.abi,
            bytecode: built.bytecode,
            deployed_bytecode: built.deployed_bytecode,
        })
    }

    /// The same interface, with every function reverting.
    pub fn floor(&self) -> Self {
        let (bytecode, deployed_bytecode) = (REVERTING_DEPLOYMENT.into(), REVERTING_CODE.into());
        Self { bytecode, deployed_bytecode, ..self.clone() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GroupRun {
    pub tally: Tally,
    pub failures: Vec<TestFailure>,
    /// The tests asked for a name that the source does not define.
    pub renamed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestFailure {
    pub test: String,
    pub message: String,
}

impl GroupRun {
    /// A group of `total` tests that came to no result, so that none passed.
    pub fn lost(total: usize, message: String) -> Self {
        let failures = vec![TestFailure { test: WHOLE_GROUP.into(), message }];
        Self { tally: Tally { passed: 0, total, failed: total }, failures, renamed: false }
    }

    /// A busy machine may be the cause, so such a run is not worth remembering.
    pub fn has_timeout(&self) -> bool {
        self.failures.iter().any(|it| it.message.starts_with("Timeout of"))
    }
}

pub struct Hardhat {
    pool: Pool,
    limits: Limits,
    turns: Semaphore,
}

impl Hardhat {
    /// Installs it if need be. Workers start when they are first needed.
    pub async fn new(tools: &Tools, limits: Limits, progress: Report<'_>) -> anyhow::Result<Self> {
        let interpreter = tools.ensure(HARDHAT, progress).await?.join("bin/node");
        let script = tools.script(HARDHAT, "hardhat.mjs", WORKER)?;
        let arguments = vec![script.into(), limits.memory_bytes.to_string().into()];
        let pool = Pool::new(Launch { interpreter, arguments });
        Ok(Self { pool, limits, turns: Semaphore::new(analysis::Limits::default().parallel_jobs) })
    }

    /// The number of tests in a file. It is an error if the file cannot be loaded or has none.
    pub async fn count(&self, code: &str) -> anyhow::Result<usize> {
        match self.ask(code, &[]).await {
            Ok(run) => Some(run.tally.total).filter(|total| *total > 0).context("it has no test"),
            Err(Fault::Crashed(cause)) => bail!("it cannot be loaded: {cause}"),
            Err(fault) => bail!(self.explain(&fault)),
        }
    }

    /// Runs a file on a new chain. Gas bounds what a contract can do, so a worker that runs out of
    /// time or memory is a failure of the tool.
    pub async fn run(&self, code: &str, builds: &[Build]) -> Result<GroupRun, Failure> {
        let mut result = self.ask(code, builds).await;
        if let Err(Fault::OutOfMemory) = result {
            // Earlier jobs may have used the memory. A worker that failed is never used again.
            result = self.ask(code, builds).await;
        }
        result.map_err(|fault| Failure::new(FailureKind::Tool, self.explain(&fault)))
    }

    async fn ask(&self, code: &str, builds: &[Build]) -> Result<GroupRun, Fault> {
        let _turn = self.turns.acquire().await;
        let test_millis = self.limits.test_time.as_millis() as u64;
        let job = json!({ "code": code, "contracts": builds, "testMillis": test_millis });
        self.pool.run(&job, self.limits.group_time).await
    }

    fn explain(&self, fault: &Fault) -> String {
        match fault {
            Fault::Unavailable(cause) => format!("Hardhat could not run ({cause})."),
            _ => explain("Hardhat", fault, self.limits.group_time, self.limits.memory_bytes),
        }
    }
}
