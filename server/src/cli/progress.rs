//! Shows progress on stderr: a line for each step, and a bar for a download.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;

use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};
use shared::wire::{ByteCount, Progress};

const BAR: &str = "{wide_bar} {decimal_bytes} of {decimal_total_bytes}, {eta} left";

#[derive(Default)]
pub struct Meter(Mutex<Shown>);

#[derive(Default)]
struct Shown {
    message: String,
    bar: Option<ProgressBar>,
    tenths: u64,
}

impl Meter {
    pub fn show(&self, progress: Progress) {
        let Ok(mut shown) = self.0.lock() else { return };
        if shown.message != progress.message {
            *shown = Shown { message: progress.message, ..Shown::default() };
            eprintln!("{}", shown.message);
        }
        let Some(ByteCount { done, total }) = progress.bytes else { return };
        if done >= total {
            shown.bar = None;
        } else if stderr().is_terminal() {
            shown.bar.get_or_insert_with(|| bar(done, total)).set_position(done);
        } else if done * 10 / total > shown.tenths {
            // A log gets ten lines in place of a bar.
            shown.tenths = done * 10 / total;
            eprintln!("  {} of {}", DecimalBytes(done), DecimalBytes(total));
        }
    }

    /// Shows a step that has no size, such as those of a tool's install.
    pub fn say(&self, message: impl ToString) {
        self.show(Progress { message: message.to_string(), bytes: None });
    }
}

fn bar(done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(BAR).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_position(done);
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}
