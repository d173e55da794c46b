//! A pool of warm processes that each answer one line of JSON with another.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout};
use tokio::time::timeout;

use crate::tools;

const START_TIMEOUT: Duration = Duration::from_secs(120);
const READ_BUFFER_BYTES: usize = 64 << 10;

/// Why a job has no result. The worker that had it is never used again.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    /// The tool threw an error on this input.
    Crashed(String),
    TooDeep,
    OutOfMemory,
    TimedOut,
    /// The process could not start, or ended without a word.
    Unavailable(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Done(T),
    Failed(Fault),
}

pub struct Launch {
    pub interpreter: PathBuf,
    pub arguments: Vec<OsString>,
}

/// It grows to the number of jobs run at once, which the caller bounds.
pub struct Pool {
    launch: Launch,
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    pub fn new(launch: Launch) -> Self {
        Self { launch, idle: Mutex::default() }
    }

    /// Has a worker ready for the next job.
    pub async fn prepare(&self) -> Result<(), Fault> {
        let worker = self.take().await?;
        self.idle().push(worker);
        Ok(())
    }

    /// A busy worker belongs to this future, so dropping the future kills it.
    pub async fn run<T: DeserializeOwned>(
        &self,
        job: &impl Serialize,
        limit: Duration,
    ) -> Result<T, Fault> {
        let line = serde_json::to_string(job).map_err(unavailable)? + "\n";
        let mut worker = self.take().await?;
        let mut reply = worker.ask(&line, limit).await;
        if let Err(Fault::Unavailable(_)) = reply {
            // Something else may have killed it, which says nothing about the job.
            worker = Worker::start(&self.launch).await?;
            reply = worker.ask(&line, limit).await;
        }
        match serde_json::from_str(&reply?).map_err(unavailable)? {
            Reply::Done(result) => {
                self.idle().push(worker);
                Ok(result)
            }
            Reply::Failed(fault) => Err(fault),
        }
    }

    async fn take(&self) -> Result<Worker, Fault> {
        let idle = self.idle().pop();
        match idle {
            Some(worker) => Ok(worker),
            None => Worker::start(&self.launch).await,
        }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A worker ends itself when its stdin closes, so it does not outlive us even if we are killed.
struct Worker {
    process: Child,
    jobs: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    async fn start(launch: &Launch) -> Result<Self, Fault> {
        let mut process = tools::command(&launch.interpreter)
            .args(&launch.arguments)
            .env("PYTHONHASHSEED", "0")
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| unavailable(format!("{}: {error}", launch.interpreter.display())))?;
        let pipes = (process.stdin.take(), process.stdout.take(), process.stderr.take());
        let (Some(jobs), Some(replies), Some(mut errors)) = pipes else {
            return Err(unavailable("it has no pipes"));
        };
        let replies = BufReader::with_capacity(READ_BUFFER_BYTES, replies);
        let mut worker = Self { process, jobs, replies };
        match worker.ask("", START_TIMEOUT).await {
            Ok(_ready) => {
                tokio::spawn(
                    async move { tokio::io::copy(&mut errors, &mut tokio::io::sink()).await },
                );
                Ok(worker)
            }
            Err(_) => {
                drop(worker);
                let mut printed = String::new();
                errors.read_to_string(&mut printed).await.map_err(unavailable)?;
                Err(unavailable(printed.lines().last().unwrap_or("it did not start")))
            }
        }
    }

    async fn ask(&mut self, line: &str, limit: Duration) -> Result<String, Fault> {
        let exchange = async {
            let mut reply = String::new();
            self.jobs.write_all(line.as_bytes()).await?;
            self.replies.read_line(&mut reply).await?;
            std::io::Result::Ok(reply)
        };
        let reply = timeout(limit, exchange).await.map_err(|_| Fault::TimedOut)?;
        let whole = reply.ok().filter(|reply| reply.ends_with('\n'));
        whole.ok_or_else(|| unavailable("its process ended without an answer"))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // The group includes Slither's fork. We have not reaped the leader, so the id is still ours.
        if let Some(group) = self.process.id().and_then(|id| Pid::from_raw(id as i32)) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

fn unavailable(cause: impl ToString) -> Fault {
    Fault::Unavailable(cause.to_string())
}
