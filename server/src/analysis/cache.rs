//! Remembers analyses as the JSON that was sent, so that a class with one source has it run once.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use hashlink::LruCache;
use sha2::{Digest, Sha256};
use shared::wire::{Analysis, Failure, Security};
use tokio::sync::watch;

use super::{Project, Work, tool_failure};

/// Past it, the analyses that were asked for longest ago go.
pub const MAX_CACHE_BYTES: usize = 64 << 20;

type Key = (Work, [u8; 32]);
type Outcome = Result<Bytes, Failure>;

pub enum Run {
    Done(Bytes),
    UnderWay(Twin),
}

/// Another request's run of the same analysis.
pub struct Twin(watch::Receiver<Option<Outcome>>);

impl Twin {
    /// A time-out is shared too, or each who waited would spend that time again. `None` if the
    /// other request left first.
    pub async fn outcome(mut self) -> Option<Outcome> {
        self.0.wait_for(Option::is_some).await.ok()?.clone()
    }
}

/// It is for lone sources: of a project, it sees only the first file.
pub struct Cache {
    max_bytes: usize,
    state: Mutex<State>,
}

struct State {
    results: LruCache<Key, Bytes>,
    bytes: usize,
    under_way: HashMap<Key, watch::Receiver<Option<Outcome>>>,
}

impl Cache {
    pub fn new(max_bytes: usize) -> Self {
        let state =
            State { results: LruCache::new_unbounded(), bytes: 0, under_way: HashMap::new() };
        Self { max_bytes, state: Mutex::new(state) }
    }

    pub fn get(&self, project: &Project, work: Work) -> Option<Bytes> {
        let key = key(project, work);
        self.state().results.get(&key).cloned()
    }

    /// Awaits `run` only if the same analysis is neither kept nor under way.
    pub async fn run_once(
        &self,
        project: &Project,
        work: Work,
        run: impl Future<Output = Result<Analysis, Failure>>,
    ) -> Result<Run, Failure> {
        let key = key(project, work);
        let (teller, listener) = watch::channel(None);
        {
            let mut state = self.state();
            if let Some(json) = state.results.get(&key) {
                return Ok(Run::Done(json.clone()));
            }
            state.under_way.retain(|_, it| it.has_changed().is_ok());
            if let Some(twin) = state.under_way.get(&key) {
                return Ok(Run::UnderWay(Twin(twin.clone())));
            }
            state.under_way.insert(key, listener);
        }
        let outcome = run.await.and_then(|analysis| self.finish(key, &analysis));
        teller.send_replace(Some(outcome.clone()));
        outcome.map(Run::Done)
    }

    fn finish(&self, key: Key, analysis: &Analysis) -> Outcome {
        let json = serde_json::to_vec(analysis).map_err(|error| tool_failure(error.to_string()))?;
        // Without the spare capacity, which would not be counted.
        let json = Bytes::from(json.into_boxed_slice());
        if is_conclusive(analysis, key.0) {
            self.state().keep(key, json.clone(), self.max_bytes);
        }
        Ok(json)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn keep(&mut self, key: Key, json: Bytes, max_bytes: usize) {
        self.bytes += json.len();
        self.results.insert(key, json);
        while self.bytes > max_bytes
            && let Some((_, oldest)) = self.results.remove_lru()
        {
            self.bytes -= oldest.len();
        }
    }
}

fn key(project: &Project, work: Work) -> Key {
    (work, Sha256::digest(project.source()).into())
}

/// Where a tool crashed or ran out of time or memory, another try may go better.
fn is_conclusive(analysis: &Analysis, work: Work) -> bool {
    if !analysis.compiles {
        // A crash of solc is reported as an error without a code.
        return analysis.messages.iter().any(|message| message.error && message.code.is_some());
    }
    let needed_slither = work.slither && analysis.main_contract(None).is_some();
    !needed_slither || matches!(analysis.security, Security::Analysed { .. })
}
