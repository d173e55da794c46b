//! One run, step by step.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use anyhow::Context;
use server::cli::snippet::inert;
use server::model::Models;
use shared::examples::EXAMPLES;
use shared::text::count_of;

use super::corpus::{Corpus, Standing};
use super::dropped::{Dropped, Reason};
use super::exclusion::Exclusions;
use super::folder::{CARD, DROPPED, DROPPED_IN_A_DRY_RUN, Folder};
use super::label::{self, Results, Triple, Workshop};
use super::lines::cannot_write;
use super::review::Review;
use super::similar::{Code, Signature};
use super::write::{Contracts, Rows, write_annotations, write_steps};
use super::{Options, Set, Summary, split};

pub struct Build<'a> {
    options: &'a Options,
    folder: Folder,
    exclusions: Exclusions,
    review: Review,
    corpus: Corpus,
    dropped: Dropped,
}

impl<'a> Build<'a> {
    /// Takes the steps up to deduplication, which need no tool.
    pub fn read(options: &'a Options) -> anyhow::Result<Self> {
        let exclusions = Exclusions::load(&options.exclude)?;
        let folder = Folder::open(&options.out, options.sources.iter().chain(&options.exclude))?;
        let review = Review::load(folder.review())?;
        let mut dropped = Dropped::new(folder.lines(DROPPED)?, &options.sets);
        let corpus = Corpus::read(options, &folder, &exclusions, &mut dropped)?;
        let unknown = review.strays(&corpus.entries);
        if let Some(id) = unknown.iter().min() {
            let count = count_of(unknown.len(), "decision");
            eprintln!("warning: no item is that of {count} in review.jsonl, such as {}", inert(id));
        }
        Ok(Self { options, folder, exclusions, review, corpus, dropped })
    }

    fn count(&self, standing: Standing) -> usize {
        self.corpus.kept.iter().filter(|it| self.corpus.entries[**it].standing == standing).count()
    }

    pub fn needs_model(&self) -> bool {
        let labels = self.options.wants(Set::OF_CONTRACTS) && self.count(Standing::Unlabelled) > 0;
        let designs = self.options.wants(&[Set::Guided]) && self.count(Standing::Labelled) > 0;
        !self.options.no_model && (labels || designs)
    }

    pub fn dry_run(self) -> anyhow::Result<Summary> {
        let (summary, folder) = self.summary()?;
        folder.publish_as(DROPPED, DROPPED_IN_A_DRY_RUN)?;
        Ok(summary)
    }

    pub async fn finish(mut self, models: Option<&Models>) -> anyhow::Result<Summary> {
        let (options, scratch) = (self.options, self.folder.work());
        let candidates = self.candidates(models.is_some())?;
        let mut triples = Results::new(&scratch)?;
        let mut workshop = None;
        if !candidates.is_empty() {
            let workshop = workshop.insert(Workshop::open(options, models).await?);
            triples = self.label(workshop, &candidates).await?;
        }
        if options.review {
            self.hold_review(&triples).await?;
        }
        let parts = self.select(&mut triples)?;
        let Self { folder, exclusions, review, corpus, dropped, .. } = &mut self;
        let test = split::test_entries(corpus, &parts, options.test_share, options.seed);

        let mut rows = Rows::create(folder, &options.sets, corpus, &test)?;
        let mut contracts = Contracts::create(folder, options.keep_old_solidity)?;
        let doubted = EXAMPLES.iter().filter(|it| options.examples || exclusions.is_close_to(it));
        let mut withheld: Vec<_> = doubted.map(|example| example.id.to_owned()).collect();
        for &(entry, at) in &triples.places {
            let triple = triples.spool.get(at)?;
            let is_accepted = review.accepts(&corpus.entries[entry], &triple);
            contracts.add(entry, &triple, is_accepted, &mut rows, dropped)?;
            // A prompt may show only an example that is itself trained on.
            withheld.retain(|id| triple.example.as_ref() != Some(id) || test.contains(&entry));
        }
        if let Some(workshop) = workshop.as_ref().filter(|_| options.wants(&[Set::Guided])) {
            write_steps(workshop, &triples, &withheld, &scratch, &mut rows, dropped).await?;
        }
        if options.wants(&[Set::A2c]) {
            let trained = triples.places.iter().filter(|(entry, _)| !test.contains(entry));
            let code = trained.map(|(_, at)| Ok(triples.spool.get(*at)?.code));
            let excluded = exclusions.functions();
            write_annotations(&corpus.kept, code, &excluded, &scratch, &mut rows, dropped).await?;
        }

        let ((sets, used), labels) = (rows.finish()?, contracts.finish()?);
        let mut licences = BTreeMap::new();
        for (entry, licence) in used {
            corpus.sources[corpus.entries[entry].source].used += 1;
            *licences.entry(licence).or_default() += 1;
        }
        let (summary, folder) = self.summary()?;
        let summary = Summary { sets, labels, licences, ..summary };
        if summary.is_empty() {
            // A wrong source must not cost the last dataset.
            folder.publish_as(DROPPED, DROPPED_IN_A_DRY_RUN)?;
            return Ok(summary);
        }
        let card = folder.staged(CARD);
        fs::write(&card, summary.card()?).with_context(|| cannot_write(&card))?;
        folder.publish_all()?;
        Ok(summary)
    }

    /// The entries that are to be labelled, or to have their labels tested.
    fn candidates(&mut self, has_model: bool) -> anyhow::Result<Vec<usize>> {
        self.drop_rejected()?;
        let mut room = 0..if has_model { self.options.limit.unwrap_or(usize::MAX) } else { 0 };
        let mut candidates = Vec::new();
        for &index in self.corpus.kept.iter().filter(|_| self.options.wants(Set::OF_CONTRACTS)) {
            let entry = &self.corpus.entries[index];
            match entry.standing {
                Standing::NoContract => self.dropped.add(&entry.id, Reason::NO_CONTRACT, "")?,
                Standing::Unlabelled if room.next().is_none() => {
                    self.dropped.add(&entry.id, Reason::UNLABELLED, "")?;
                }
                _ => candidates.push(index),
            }
        }
        Ok(candidates)
    }

    fn drop_rejected(&mut self) -> anyhow::Result<()> {
        let Corpus { kept, entries, .. } = &mut self.corpus;
        // The whole group, or a near-duplicate would bring the code back.
        let groups: HashSet<_> =
            entries.iter().filter(|it| self.review.rejects(it)).map(|it| it.kept).collect();
        let mut rejected = kept.extract_if(.., |entry| groups.contains(entry));
        rejected.try_for_each(|entry| self.dropped.add(&entries[entry].id, Reason::REJECTED, ""))
    }

    async fn label(
        &mut self,
        workshop: &Workshop<'_>,
        entries: &[usize],
    ) -> anyhow::Result<Results<Triple>> {
        let Self { corpus, exclusions, folder, dropped, .. } = self;
        let count = count_of(entries.len(), "contract");
        match workshop.model_name() {
            Some(model) => eprintln!("Labelling and testing {count} with {}", inert(model)),
            None => eprintln!("Testing the labels of {count}"),
        }
        let inputs = entries.iter().map(|&entry| (entry, corpus.items.get(entry)));
        let work = async |desk: &label::Desk, item| label::label(desk, item, exclusions).await;
        let results = workshop.work_through(corpus, inputs, work, &folder.work(), dropped).await?;
        // What its labels or imports show to be close to a task is no more use to A2C.
        corpus.kept.retain(|entry| !results.excluded.contains(entry));
        Ok(results)
    }

    async fn hold_review(&mut self, triples: &Results<Triple>) -> anyhow::Result<()> {
        for (&(entry, at), number) in triples.places.iter().zip(1..) {
            let (entry, triple) = (&self.corpus.entries[entry], triples.spool.get(at)?);
            let place = format!("Item {number} of {}", triples.places.len());
            if !self.review.accepts(entry, &triple)
                && !self.review.ask(entry, &triple, &place).await?
            {
                break;
            }
        }
        self.drop_rejected()
    }

    /// Leaves the triples that go into the sets, and returns the parts of each.
    fn select(
        &mut self,
        triples: &mut Results<Triple>,
    ) -> anyhow::Result<BTreeMap<usize, split::Contract>> {
        let Options { min_score, only_accepted, .. } = *self.options;
        let mut parts = BTreeMap::new();
        for &(entry, at) in &triples.places {
            let (id, triple) = (&self.corpus.entries[entry].id, triples.spool.get(at)?);
            let is_low = triple.labeller.is_some()
                && min_score > 0
                && !triple.scores.is_some_and(|scores| scores.reach(min_score));
            let is_open = !self.review.accepts(&self.corpus.entries[entry], &triple);
            if self.review.rejects(&self.corpus.entries[entry]) {
                continue;
            } else if is_open && is_low {
                let scores =
                    triple.scores.map_or("The reply holds no scores".into(), |it| it.to_string());
                self.dropped.add(id, Reason::LOW_SCORE, &scores)?;
            } else if is_open && only_accepted {
                self.dropped.add(id, Reason::NOT_ACCEPTED, "")?;
            } else {
                let signature = Signature::of_code(&Code::of(&triple.code).hashes());
                parts.insert(entry, split::Contract { parts: triple.parts, signature });
            }
        }
        triples.places.retain(|(entry, _)| parts.contains_key(entry));
        Ok(parts)
    }

    /// As far as it is known without the sets.
    fn summary(self) -> anyhow::Result<(Summary, Folder)> {
        let Options { min_score, min_states, test_share, seed, .. } = *self.options;
        let summary = Summary {
            version: env!("CARGO_PKG_VERSION"),
            groups: self.corpus.kept.len(),
            to_label: self.count(Standing::Unlabelled),
            sources: self.corpus.sources,
            sets: Vec::new(),
            labels: Default::default(),
            licences: BTreeMap::new(),
            excluded: self.exclusions.sets,
            dropped: self.dropped.finish()?,
            min_score,
            min_states,
            test_share,
            seed,
        };
        Ok((summary, self.folder))
    }
}
