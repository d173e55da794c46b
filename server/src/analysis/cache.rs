//! Remembers analyses as the JSON that was sent, so that a class with one source has it run once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use axum::body::Bytes;
use hashlink::LruCache;
use sha2::{Digest, Sha256};
use shared::wire::{Analysis, Failure, Security};

use super::{Project, Work, tool_failure};

/// Past it, the analyses that were asked for longest ago go.
pub const MAX_CACHE_BYTES: usize = 64 << 20;

type Key = (Work, [u8; 32]);
type Turn = tokio::sync::Mutex<()>;

/// It is for lone sources: of a project, it sees only the first file.
pub struct Cache {
    max_bytes: usize,
    state: Mutex<State>,
}

struct State {
    results: LruCache<Key, Bytes>,
    bytes: usize,
    under_way: HashMap<Key, Weak<Turn>>,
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

    /// Waits for the same analysis if it is under way, and awaits `run` only if that left no result.
    pub async fn get_or_run(
        &self,
        project: &Project,
        work: Work,
        run: impl Future<Output = Result<Analysis, Failure>>,
    ) -> Result<Bytes, Failure> {
        let key = key(project, work);
        let turn = self.state().turn(key);
        let _turn = turn.lock().await;
        if let Some(json) = self.state().results.get(&key) {
            return Ok(json.clone());
        }
        let analysis = run.await?;
        let json =
            serde_json::to_vec(&analysis).map_err(|error| tool_failure(error.to_string()))?;
        // Without the spare capacity, which would not be counted.
        let json = Bytes::from(json.into_boxed_slice());
        if is_conclusive(&analysis, work) {
            self.state().keep(key, json.clone(), self.max_bytes);
        }
        Ok(json)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn turn(&mut self, key: Key) -> Arc<Turn> {
        self.under_way.retain(|_, turn| turn.strong_count() > 0);
        let turn = self.under_way.get(&key).and_then(Weak::upgrade).unwrap_or_default();
        self.under_way.insert(key, Arc::downgrade(&turn));
        turn
    }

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
