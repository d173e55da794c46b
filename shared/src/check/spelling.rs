//! Guesses which name was meant.

/// Each guess looks at every name, so the guesses for one machine are rationed.
const MAX_GUESSES: usize = 50;
const MAX_COMPARISONS: usize = 20_000;
const MAX_NAME_BYTES: usize = 64;

#[derive(Default)]
pub struct Speller {
    guesses: usize,
    comparisons: usize,
}

impl Speller {
    /// The one candidate that is a slip of the keyboard away, if no other is as close.
    pub fn closest<'a>(
        &mut self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        if written.is_empty() || written.len() > MAX_NAME_BYTES || !self.may_guess() {
            return None;
        }
        let written = written.to_lowercase();
        let allowed = (written.chars().count() / 4).min(3);
        let is_near = |name: &&str| name.len().abs_diff(written.len()) <= 4 * allowed;
        let near: Vec<_> = candidates.into_iter().filter(is_near).collect();
        self.comparisons += near.len();
        if self.comparisons > MAX_COMPARISONS {
            return None;
        }
        let mut close: Vec<_> = near
            .into_iter()
            .map(|candidate| (strsim::osa_distance(&written, &candidate.to_lowercase()), candidate))
            .filter(|(distance, _)| *distance <= allowed)
            .collect();
        close.sort_unstable();
        close.dedup();
        match close.as_slice() {
            [(best, _), (second, _), ..] if best == second => None,
            close => close.first().map(|(_, candidate)| *candidate),
        }
    }

    /// Spends one guess, for any suggestion that takes a pass over the machine.
    pub fn may_guess(&mut self) -> bool {
        self.guesses += 1;
        self.guesses <= MAX_GUESSES
    }
}
