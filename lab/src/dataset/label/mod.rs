//! The steps that need a model or a compiler, taken for several items at once.
//!
//! Each reply and verdict is cached, so a run that was killed resumes by starting again.

mod scores;
mod steps;
mod triple;

use std::collections::HashSet;
use std::path::Path;

use anyhow::bail;
use futures::{StreamExt, stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use server::cli::progress::Meter;
use server::model::{Identity, Models};
use server::tools::Tools;
use shared::wire::{ChatRequest, Failure, FailureKind, Reply};

pub use self::scores::MAX_SCORE;
pub use self::steps::steps;
pub use self::triple::{Triple, label};
use super::Options;
use super::corpus::Corpus;
use super::dropped::{Dropped, Reason};
use super::lines::Spool;
use crate::cache::Cache;
use crate::judge::Judge;
use crate::run::{Progress, Respondent};

/// After this many failures with no success between, the model's server is taken to be down.
const MAX_FAILURES_IN_A_ROW: usize = 5;

/// Why an item goes no further.
pub enum Setback {
    Dropped(Reason, String),
    /// Of a server or a tool, which says nothing about the item.
    Failed(Failure),
}

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Self {
        match failure.kind {
            FailureKind::PromptTooLong => Self::Dropped(Reason::TOO_LONG, failure.message),
            _ => Self::Failed(failure),
        }
    }
}

fn require(holds: bool, reason: Reason, detail: impl FnOnce() -> String) -> Result<(), Setback> {
    if holds { Ok(()) } else { Err(Setback::Dropped(reason, detail())) }
}

pub struct Workshop<'a> {
    options: &'a Options,
    judge: Judge,
    model: Option<(&'a Models, Identity)>,
    replies: Cache,
}

/// What the work on one item has at hand.
pub struct Desk<'a> {
    options: &'a Options,
    judge: &'a Judge,
    respondent: Option<Respondent<'a>>,
}

/// The results of a step, and for each its entry and its index there, in the order of the entries.
pub struct Results<T> {
    pub spool: Spool<T>,
    pub places: Vec<(usize, usize)>,
    /// The entries that turned out to be close to an evaluation task.
    pub excluded: HashSet<usize>,
}

impl<T: Serialize + DeserializeOwned> Results<T> {
    pub fn new(scratch: &Path) -> anyhow::Result<Self> {
        Ok(Self { spool: Spool::new(scratch)?, places: Vec::new(), excluded: HashSet::new() })
    }
}

impl<'a> Workshop<'a> {
    /// Starts the tools and reaches the model, so that a fault in either is found at once.
    pub async fn open(options: &'a Options, models: Option<&'a Models>) -> anyhow::Result<Self> {
        let (meter, mut model) = (Meter::default(), None);
        if let Some(models) = models {
            model = Some((models, models.identify(&|step| meter.show(step)).await?));
        }
        let judge = Judge::prepare(&Tools::locate()?, options.cache.verdicts()?, &mut []).await?;
        Ok(Self { options, judge, model, replies: options.cache.replies()? })
    }

    pub fn model_name(&self) -> Option<&str> {
        self.model.as_ref().map(|(_, identity)| identity.name.as_str())
    }

    /// `inputs` come with their entries, and are read only as they are needed.
    pub async fn work_through<I, T: Serialize + DeserializeOwned>(
        &self,
        corpus: &Corpus,
        inputs: impl ExactSizeIterator<Item = (usize, anyhow::Result<I>)>,
        work: impl AsyncFn(&Desk, I) -> Result<T, Setback>,
        scratch: &Path,
        dropped: &mut Dropped,
    ) -> anyhow::Result<Results<T>> {
        let Self { options, judge, model, replies } = self;
        let progress = &Progress::new(inputs.len());
        let respondent = model.as_ref().map(|(models, identity)| Respondent {
            models,
            identity,
            replies,
            progress,
        });
        let usual =
            respondent.as_ref().map_or_else(crate::cli::default_jobs, Respondent::usual_jobs);
        let desk = Desk { options, judge, respondent };
        let outcomes = stream::iter(inputs)
            .map(async |(entry, input)| anyhow::Ok((entry, work(&desk, input?).await)));
        let mut outcomes = outcomes.buffer_unordered(options.jobs.unwrap_or(usual));
        let (mut results, mut failures) = (Results::new(scratch)?, 0);
        while let Some(outcome) = outcomes.next().await {
            let (entry, outcome) = outcome?;
            let id = &corpus.entries[entry].id;
            match outcome {
                Ok(result) => {
                    results.places.push((entry, results.spool.push(&result)?));
                    progress.finished(id, false);
                    failures = 0;
                }
                Err(Setback::Dropped(reason, detail)) => {
                    dropped.add(id, reason, &detail)?;
                    results.excluded.extend((reason == Reason::EXCLUDED).then_some(entry));
                    progress.finished(&format!("{id}: {}", reason.name), false);
                    // Code may be dropped before any question, which shows nothing of the server.
                    if ![Reason::DOES_NOT_COMPILE, Reason::TOO_LONG].contains(&reason) {
                        failures = 0;
                    }
                }
                Err(Setback::Failed(Failure { message, .. })) => {
                    dropped.add(id, Reason::FAILED, &message)?;
                    progress.finished(&format!("{id}: {message}"), true);
                    failures += 1;
                }
            }
            if failures == MAX_FAILURES_IN_A_ROW {
                bail!("{failures} items in a row failed; the same command goes on from here");
            }
        }
        results.places.sort_unstable();
        Ok(results)
    }
}

impl Desk<'_> {
    fn respondent(&self) -> Result<&Respondent<'_>, Setback> {
        self.respondent.as_ref().ok_or(Setback::Dropped(Reason::UNLABELLED, String::new()))
    }

    async fn ask(&self, chat: ChatRequest) -> Result<Reply, Setback> {
        Ok(self.respondent()?.ask(chat).await.map_err(|unanswered| unanswered.failure)?)
    }
}
