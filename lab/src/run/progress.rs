//! A bar with the time left on a terminal, and a line for each sample in a log.

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use server::cli::snippet::inert;

const BAR: &str = "{bar:30} {pos} of {len}{wide_msg}";

pub struct Progress {
    bar: ProgressBar,
    total: u64,
    /// When real work began, and how many samples the cache had given by then.
    began: OnceLock<(Instant, u64)>,
    last_note: Mutex<String>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let total = total as u64;
        let style = ProgressStyle::with_template(BAR).unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear);
        bar.tick();
        Self { bar, total, began: OnceLock::new(), last_note: Mutex::default() }
    }

    /// Counts what an earlier run did.
    pub fn skip(&self, done: usize) {
        self.bar.set_position(done as u64);
    }

    /// Starts the clock for the time left, unless it runs already.
    pub fn work_begins(&self) {
        self.began.get_or_init(|| (Instant::now(), self.bar.position()));
    }

    pub fn note(&self, message: &str) {
        if let Ok(mut last) = self.last_note.lock()
            && *last != message
        {
            message.clone_into(&mut last);
            self.bar.suspend(|| eprintln!("{}", inert(message)));
        }
    }

    pub fn finished(&self, description: &str, is_failure: bool) {
        self.bar.inc(1);
        let done = self.bar.position();
        let left = self.began.get().filter(|_| done < self.total).map(|(since, before)| {
            let left = since.elapsed().mul_f64((self.total - done) as f64 / (done - before) as f64);
            format!(", about {} left", HumanDuration(left))
        });
        let left = left.unwrap_or_default();
        if self.bar.is_hidden() || is_failure {
            self.note(&format!("[{done} of {}{left}] {description}", self.total));
        }
        self.bar.set_message(inert(&format!("{left}. {description}")));
    }
}
