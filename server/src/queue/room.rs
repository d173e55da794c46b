//! Bounds what requests hold in memory outside the queues.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::{Busy, FIRST_RETRY};

pub struct Room {
    free: Arc<Semaphore>,
    when_full: &'static str,
}

impl Room {
    pub fn new(size: usize, when_full: &'static str) -> Self {
        Self { free: Arc::new(Semaphore::new(size)), when_full }
    }

    /// It is given back when the result is dropped.
    pub fn take(&self, amount: u32) -> Result<OwnedSemaphorePermit, Busy> {
        let taken = self.free.clone().try_acquire_many_owned(amount);
        taken.map_err(|_| Busy { cause: self.when_full.into(), retry_after: FIRST_RETRY })
    }
}
