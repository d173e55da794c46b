//! Rate limits that allow a burst, and then a steady trickle.

use std::hash::Hash;
use std::time::{Duration, Instant};

use hashlink::LruCache;

use super::MAX_REMEMBERED;

#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    /// How long one unit takes to come back.
    pub every: Duration,
}

pub struct Limiter<K> {
    rate: Rate,
    /// When each will have its whole burst again.
    rested: LruCache<K, Instant>,
}

impl<K: Clone + Eq + Hash> Limiter<K> {
    pub fn new(rate: Rate) -> Self {
        Self { rate, rested: LruCache::new(MAX_REMEMBERED) }
    }

    /// Uses up `units`, or says how long it is until they are there.
    pub fn take(&mut self, key: &K, units: u32, now: Instant) -> Result<(), Duration> {
        let rested = self.check(key, units, now)?;
        self.rested.insert(key.clone(), rested);
        Ok(())
    }

    /// As [`Self::take`], and uses up nothing.
    pub fn check(&mut self, key: &K, units: u32, now: Instant) -> Result<Instant, Duration> {
        let Rate { burst, every } = self.rate;
        let rested = self.rested.get(key).map_or(now, |rested| now.max(*rested)) + every * units;
        let wait = (rested - now).saturating_sub(every * burst);
        if wait.is_zero() { Ok(rested) } else { Err(wait) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_the_rest_waits_as_long_as_it_is_told() {
        let second = Duration::from_secs(1);
        let mut limiter = Limiter::new(Rate { burst: 3, every: second });
        let start = Instant::now();
        assert_eq!(limiter.take(&"ada", 3, start), Ok(()));
        assert_eq!(limiter.take(&"ada", 2, start), Err(2 * second));
        assert_eq!(limiter.take(&"bo", 1, start), Ok(()));
        assert_eq!(limiter.take(&"ada", 2, start + 2 * second), Ok(()));
        // Idle time earns no more than the burst.
        assert_eq!(limiter.take(&"ada", 4, start + 1000 * second), Err(second));
    }
}
