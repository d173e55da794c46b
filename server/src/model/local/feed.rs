//! The progress of work that outlives the request which began it, for any number of listeners.

use std::future::ready;
use std::sync::Mutex;

use futures::{Stream, StreamExt, stream};
use shared::wire::Progress;
use tokio::sync::broadcast::Sender;
use tokio::sync::broadcast::error::RecvError;

/// A listener further behind than this skips ahead.
const BACKLOG: usize = 64;

pub struct Feed {
    sender: Sender<Progress>,
    current: Mutex<Option<Progress>>,
}

impl Default for Feed {
    fn default() -> Self {
        Self { sender: Sender::new(BACKLOG), current: Mutex::default() }
    }
}

impl Feed {
    pub fn send(&self, progress: Progress) {
        self.set_current(Some(progress.clone()));
        let _ = self.sender.send(progress);
    }

    pub fn say(&self, message: String) {
        self.send(Progress { message, bytes: None });
    }

    /// The work has ended, so a new listener is told nothing of it.
    pub fn clear(&self) {
        self.set_current(None);
    }

    /// The step that is under way, and then each new one.
    pub fn listen(&self) -> impl Stream<Item = Progress> + Send + Unpin + use<> {
        let later = stream::unfold(self.sender.subscribe(), |mut receiver| async {
            let received = receiver.recv().await;
            (received != Err(RecvError::Closed)).then_some((received.ok(), receiver))
        });
        let current = self.current.lock().ok().and_then(|current| current.clone());
        stream::iter(current).chain(later.filter_map(ready)).boxed()
    }

    fn set_current(&self, progress: Option<Progress>) {
        if let Ok(mut current) = self.current.lock() {
            *current = progress;
        }
    }
}
