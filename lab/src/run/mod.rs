//! A run under way: gathers its samples, shows progress, and leaves reports however it ends.

pub mod plan;
mod progress;
mod respondent;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use serde_json::json;
use server::cli::Outcome;
use server::cli::snippet::{inert, print_report};
use shared::generation::Generation;

pub use self::progress::Progress;
pub use self::respondent::Respondent;
use crate::cache::ensure_writable;
use crate::report::{self, Report};
use crate::sample::Sample;

/// A long run can be read while it goes on, and after `kill -9`.
const SAVE_EVERY: Duration = Duration::from_secs(60);
const RECORDS: &str = "generations.jsonl";

pub struct Run {
    report: Report,
    out: Option<PathBuf>,
    saved: Instant,
    /// Opened with the first record, so that a run that gets nowhere replaces nothing.
    records: Option<File>,
}

impl Run {
    pub fn new(report: Report, out: Option<PathBuf>) -> Self {
        Self { report, out, saved: Instant::now(), records: None }
    }

    /// Before any work: the folder can be written, and no report would replace the input.
    pub fn check_folder(out: &Path, input: Option<&Path>) -> anyhow::Result<()> {
        ensure_writable(out).context("choose another folder with --out")?;
        let Some(input) = input.and_then(|input| input.canonicalize().ok()) else { return Ok(()) };
        for name in report::FILES.into_iter().chain([RECORDS]) {
            let is_input = out.join(name).canonicalize().is_ok_and(|path| path == input);
            ensure!(!is_input, "the results would replace {name}; choose another --out");
        }
        Ok(())
    }

    pub fn add(
        &mut self,
        sample: Sample,
        generation: &Generation,
        progress: &Progress,
    ) -> anyhow::Result<()> {
        self.record(&sample, generation)?;
        progress.finished(&self.report.describe(&sample), sample.result.is_err());
        self.report.samples.push(sample);
        if self.saved.elapsed() > SAVE_EVERY {
            self.save()?;
        }
        Ok(())
    }

    /// Keeps every prompt and reply of a sample, which is too much to hold in memory.
    fn record(&mut self, sample: &Sample, generation: &Generation) -> anyhow::Result<()> {
        let Some(path) = self.out.as_ref().map(|out| out.join(RECORDS)) else { return Ok(()) };
        let mut row = self.report.identity(sample);
        row.insert("generation".into(), json!(generation));
        let mut append = || {
            let file = self.records.take().map_or_else(|| File::create(&path), Ok)?;
            self.records.insert(file).write_all(format!("{}\n", json!(row)).as_bytes())
        };
        append().with_context(|| format!("cannot write {}", path.display()))
    }

    fn save(&mut self) -> anyhow::Result<()> {
        self.report.samples.sort_by_key(|sample| (sample.task, sample.arm, sample.number));
        self.out.iter().try_for_each(|out| self.report.write(out))?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Writes and prints what there is. It is an error if a planned sample has no score.
    pub fn finish(mut self, json: bool) -> anyhow::Result<Outcome> {
        ensure!(!self.report.samples.is_empty(), "stopped before the first sample was finished");
        let saved = self.save();
        let summaries = self.report.summaries();
        let json = json.then(|| json!(summaries));
        print_report(json, |out| write!(out, "{}", inert(&self.report.table(&summaries))))?;
        saved?;
        if let Some(out) = &self.out {
            eprintln!("The report is {}", out.join(report::PAGE).display());
        }
        match self.report.shortfall() {
            Some(shortfall) => bail!("{}", inert(&shortfall)),
            None => Ok(Outcome::Fine),
        }
    }
}
