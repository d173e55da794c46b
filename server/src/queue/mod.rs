//! Fair, bounded queues for the model and the tools.

mod limits;
mod order;
mod rate;
mod room;
mod student;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use shared::wire::{Failure, FailureKind, Job, Lane, Place};
use tokio::sync::watch;

pub use self::limits::*;
use self::order::{Full, Order};
pub use self::rate::{Limiter, Rate};
pub use self::room::Room;
pub use self::student::{Client, Student};

/// Those turned away come back after this many jobs, and not all for the first free place.
const JOBS_BEFORE_RETRY: usize = MAX_WAITING / 8;
/// Before any job has been timed.
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LATEST_RETRY: Duration = Duration::from_secs(60);

/// A refusal that passes.
#[derive(Debug)]
pub struct Busy {
    pub cause: String,
    pub retry_after: Duration,
}

pub struct Queues {
    pub local_model: Queue,
    pub remote_models: Queue,
    pub tools: Queue,
    pub proofs: Queue,
    /// Analyses that wait for an identical one.
    pub twins: Room,
    /// Whole MiB of links that are being sent. A smaller link fits the connection's own buffers.
    pub downloads: Room,
}

impl Queues {
    pub fn new(parallel_chats: usize, parallel_analyses: usize) -> Self {
        Self {
            local_model: Queue::new(Lane::Model, 1),
            remote_models: Queue::new(Lane::Model, parallel_chats),
            tools: Queue::new(Lane::Tools, parallel_analyses),
            proofs: Queue::new(Lane::Proofs, PARALLEL_PROOFS),
            twins: Room::new(MAX_WAITING, "Too many requests wait for the same analyses."),
            downloads: Room::new(MAX_DOWNLOAD_MIB, "Too many large links are being read."),
        }
    }

    pub fn all(&self) -> [&Queue; 4] {
        [&self.local_model, &self.remote_models, &self.tools, &self.proofs]
    }
}

/// Clones are the same queue.
#[derive(Clone)]
pub struct Queue(Arc<Mutex<Order>>);

/// A place in a queue, which is given up when this is dropped.
pub struct Ticket {
    id: u64,
    queue: Queue,
    place: watch::Receiver<Place>,
}

impl Queue {
    /// `slots` jobs run at once.
    pub fn new(lane: Lane, slots: usize) -> Self {
        Self(Arc::new(Mutex::new(Order::new(lane, slots))))
    }

    pub fn join(&self, student: &Student) -> Result<Ticket, Busy> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let mut order = self.order();
        let (cause, jobs) = match order.add(id, student) {
            Ok(place) => return Ok(Ticket { id, queue: self.clone(), place }),
            Err(Full::Queue) => {
                (format!("The queue is full: {MAX_WAITING} requests wait."), JOBS_BEFORE_RETRY)
            }
            Err(Full::Places(held)) => (format!("You have {held} requests in the queue."), 1),
        };
        let retry_after = order.time_for(jobs).unwrap_or(FIRST_RETRY).min(LATEST_RETRY);
        Err(Busy { cause, retry_after })
    }

    /// False if this queue has no such job.
    pub fn cancel(&self, id: u64) -> bool {
        self.order().remove(id)
    }

    pub fn places_of(&self, client: &Client) -> Vec<Place> {
        self.order().places_of(client)
    }

    pub fn jobs(&self) -> Vec<Job> {
        self.order().jobs()
    }

    fn order(&self) -> MutexGuard<'_, Order> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket {
    /// Waits for its turn and does the work, unless it is cancelled. If it has to wait, `tell` hears
    /// of each place that it gets, the last being its turn.
    pub async fn run<T>(
        mut self,
        tell: impl Fn(Place),
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let cancelled =
            || Failure::new(FailureKind::Stopped, "The teacher cancelled this request.");
        let mut place = *self.place.borrow_and_update();
        if place.position > 0 {
            tell(place);
        }
        while place.position > 0 {
            self.place.changed().await.map_err(|_| cancelled())?;
            place = *self.place.borrow_and_update();
            tell(place);
        }
        let started = Instant::now();
        let result = tokio::select! {
            biased;
            // The place of a running job changes only by going.
            _ = self.place.changed() => Err(cancelled()),
            result = work => result,
        }?;
        self.queue.order().record_time(started.elapsed());
        Ok(result)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.queue.cancel(self.id);
    }
}
