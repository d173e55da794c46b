//! Progress of a step that takes a moment for each of very many items.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A log gets a line for this many items, in place of a bar.
const ITEMS_IN_A_LINE: u64 = 5000;

pub struct Tally(ProgressBar);

impl Tally {
    pub fn start(step: &str, total: Option<usize>) -> Self {
        eprintln!("{step}");
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total as u64), "{bar:30} {pos} of {len}, {eta} left"),
            None => (ProgressBar::new_spinner(), "{spinner} {pos} items"),
        };
        let style = ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar());
        Self(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub fn count(&self) {
        self.0.inc(1);
        if self.0.is_hidden() && self.0.position().is_multiple_of(ITEMS_IN_A_LINE) {
            eprintln!("  {} items", self.0.position());
        }
    }
}
