//! A share with its confidence interval, and the unbiased pass@k.

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// The ends of a 95% confidence interval.
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// The share `Σ hits / Σ tries` over each task's `(hits, tries)`; `None` with no tries.
    ///
    /// Samples of one task are alike, so they count for less than as many tasks. This is Wilson's
    /// interval at the sample size that the variance between tasks implies, which is never taken
    /// below the number of tasks or above the number of tries.
    pub fn share(tasks: impl IntoIterator<Item = (f64, f64)>) -> Option<Self> {
        let tasks: Vec<_> = tasks.into_iter().filter(|(_, tries)| *tries > 0.0).collect();
        if tasks.is_empty() {
            return None;
        }
        let count = tasks.len() as f64;
        let tries: f64 = tasks.iter().map(|(_, tries)| tries).sum();
        let value = tasks.iter().map(|(hits, _)| hits).sum::<f64>() / tries;
        let squares: f64 = tasks.iter().map(|(hits, tries)| (hits - value * tries).powi(2)).sum();
        let spread = value * (1.0 - value);
        // One task, or a share of 0 or 1, tells nothing of how alike the samples are.
        let size = match tasks.len() > 1 && spread > 0.0 {
            true => spread * tries * tries * (count - 1.0) / (count * squares),
            false => count,
        };
        Some(Self::wilson(value, size.min(tries).max(count)))
    }

    fn wilson(value: f64, size: f64) -> Self {
        let pull = Z * Z / size;
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let half = (pull * (value * (1.0 - value) + pull / 4.0)).sqrt() / (1.0 + pull);
        Self {
            value,
            low: (centre - half).max(0.0).min(value),
            high: (centre + half).min(1.0).max(value),
        }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { value: self.value * factor, low: self.low * factor, high: self.high * factor }
    }
}

/// The chance that `k` of the samples, drawn at random, include one that passed.
/// `None` when there are fewer than `k`.
pub fn pass_at_k(samples: usize, passed: usize, k: usize) -> Option<f64> {
    let failed = samples.saturating_sub(passed);
    let draw_fails = |drawn| failed.saturating_sub(drawn) as f64 / (samples - drawn) as f64;
    (k <= samples).then(|| 1.0 - (0..k).map(draw_fails).product::<f64>())
}
