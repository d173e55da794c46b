//! Which of a draft's earlier versions are worth their room.

use super::Millis;

pub const MAX_VERSIONS: usize = 30;
/// While a draft is being edited, a version is kept this often.
pub const VERSION_INTERVAL: Millis = 60_000;
const ALWAYS_KEPT_NEWEST: usize = 10;

/// The index of the version to drop from ascending `times`, if there are too many. It is the one
/// that leaves the smallest gap for its age, so history thins out with distance and keeps its start.
pub(super) fn surplus(times: &[Millis]) -> Option<usize> {
    let newest = *times.last().filter(|_| times.len() > MAX_VERSIONS)?;
    let gap_for_age =
        |at: usize| (times[at + 1] - times[at - 1]) as f64 / (newest - times[at]).max(1) as f64;
    (1..times.len() - ALWAYS_KEPT_NEWEST).min_by(|&a, &b| gap_for_age(a).total_cmp(&gap_for_age(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_history_keeps_its_start_its_end_and_a_spread_between() {
        let mut minutes = Vec::new();
        for minute in 0..1000 {
            minutes.push(minute);
            surplus(&minutes).map(|index| minutes.remove(index));
        }
        assert_eq!(minutes.len(), MAX_VERSIONS);
        assert_eq!(minutes[0], 0);
        assert!(minutes.ends_with(&(990..1000).collect::<Vec<_>>()));
        // No gap is longer than the time since it ended.
        assert!(minutes.windows(2).all(|pair| pair[1] - pair[0] <= 1000 - pair[1]), "{minutes:?}");
    }
}
