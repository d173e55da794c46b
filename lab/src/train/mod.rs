//! Fine-tuning: makes examples of a dataset, has TRL train on them, and keeps what comes out.

mod base;
mod examples;
mod folder;
mod job;
mod layout;
mod plot;
mod python;
mod record;
mod sequence;
mod sets;
mod settings;
mod summary;

use std::path::Path;

use anyhow::{Context, ensure};
use server::cli::snippet::inert;

use self::base::Base;
pub use self::folder::Folder;
pub use self::layout::{Hardware, Layout, visible_gpus};
pub use self::python::FOR_CPU;
use self::python::{Event, Python};
pub use self::record::Record;
use self::record::{Plan, Point};
pub use self::sets::{Set, SetChoice};
pub use self::settings::Settings;
pub use self::summary::{examples_table, losses_table};
use crate::run::Progress;

/// With fewer, little is learned.
const FEW_STEPS: usize = 20;

pub struct Training<'a> {
    pub settings: Settings,
    pub hardware: &'a Hardware,
    pub layout: Layout,
    pub out: &'a Path,
    pub overwrite: bool,
    pub save_minutes: u32,
}

impl Training<'_> {
    /// Trains, or goes on with the same training, and gives its finished record.
    pub async fn run(mut self, sets: &[Set]) -> anyhow::Result<Record> {
        let model_files = base::check(&mut self.settings.model, self.out)?;
        let plan = Plan {
            settings: self.settings.clone(),
            layout: self.layout.clone(),
            sets: sets.iter().map(|set| set.name.clone()).collect(),
            dataset: sets::check(sets).await?,
            model_files,
        };
        let folder = Folder::claim(self.out)?;
        let earlier = folder.record()?.filter(|record| record.saved_step > 0 && !self.overwrite);
        let mut record = match earlier {
            Some(earlier) => earlier.resumed(plan).with_context(|| {
                format!(
                    "{} holds another training; choose another --out, or pass --overwrite",
                    self.out.display()
                )
            })?,
            None => self.prepare(plan, sets, &folder).await?,
        };
        if record.saved_step < record.steps() {
            self.train(&mut record, &folder).await?;
        } else {
            eprintln!("This training is finished. Pass --overwrite to do it again.");
        }
        folder.publish(record.plan.settings.epochs)?;
        Ok(record)
    }

    /// Lends this machine to the training that the first machine leads.
    pub async fn assist(self) -> anyhow::Result<()> {
        let python = Python::find(self.hardware, &self.layout).await?;
        let folder = Folder::join(self.out, self.hardware.machine_rank)?;
        eprintln!("Joining the first machine, which shows the progress.");
        python.tune(self.hardware, &self.layout, &folder, |_| Ok(())).await
    }

    /// Replaces what the folder holds only once there is something to train on.
    async fn prepare(&self, plan: Plan, sets: &[Set], folder: &Folder) -> anyhow::Result<Record> {
        let python = Python::find(self.hardware, &self.layout).await?;
        let Settings { model, max_tokens, .. } = &self.settings;
        eprintln!("Fetching {} and tokenizing the examples", inert(model));
        let unusable = || format!("cannot tune {model}");
        let (mut tokenizer, files) = python.tokenizer(model).await.with_context(unusable)?;
        let base = Base::read(model, files).with_context(unusable)?;
        let max_tokens = base.context.map_or(*max_tokens, |context| context.min(*max_tokens));
        let staging = folder.staging()?;
        let mut maker = examples::Maker {
            template: &base.template,
            encode: async |texts| tokenizer.encode(texts).await,
            max_tokens,
            settings: &self.settings,
        };
        let counts = maker.write(sets, &staging).await?;
        let record = Record::new(plan, base.revision, max_tokens, counts);
        eprintln!("{}", inert(&examples_table(&record)));
        ensure!(record.steps() > 0, "no training example fits in {max_tokens} tokens");
        folder.begin(&record, &base.folder)?;
        Ok(record)
    }

    async fn train(&self, record: &mut Record, folder: &Folder) -> anyhow::Result<()> {
        let python = Python::find(self.hardware, &self.layout).await?;
        let steps = record.steps();
        eprintln!("Training for {steps} steps of {}.", self.layout);
        if record.saved_step > 0 {
            eprintln!("Resuming after step {}.", record.saved_step);
        } else if steps < FEW_STEPS {
            eprintln!("note: that is few steps; a lower --batch gives more.");
        }
        folder.write_job(&job::describe(record, self.save_minutes))?;
        let progress = Progress::new(steps);
        progress.skip(record.saved_step);
        let hear = |event| take(event, record, folder, &progress);
        python.tune(self.hardware, &self.layout, folder, hear).await?;
        ensure!(record.saved_step == steps, "the trainer ended early");
        Ok(())
    }
}

fn take(
    event: Event,
    record: &mut Record,
    folder: &Folder,
    progress: &Progress,
) -> anyhow::Result<()> {
    let finite = |loss: Option<f64>| {
        loss.context("the loss is no longer a number; try a lower --learning-rate")
    };
    match event {
        Event::Began { steps } => {
            ensure!(steps == record.steps(), "the trainer plans {steps} steps instead");
            progress.work_begins();
        }
        Event::Step { step, loss } => {
            let loss = finite(loss)?;
            record.losses.push(Point { step, loss });
            progress.finished(&format!("Epoch {:.2}, loss {loss:.3}", record.epoch(step)), false);
        }
        Event::HeldOut { step, set, loss } => {
            if let Some(loss) = record.add_held_out(step, set, finite(loss)?) {
                let epochs = record.epoch(step);
                progress.note(&format!("Held-out loss at epoch {epochs}: {loss:.3}"));
            }
        }
        Event::Saved { step } => {
            if step % record.steps_per_epoch() == 0 {
                folder.keep_epoch(step / record.steps_per_epoch(), step)?;
            }
            let superseded = std::mem::replace(&mut record.saved_step, step);
            folder.save(record)?;
            return folder.drop_checkpoint(superseded);
        }
    }
    folder.save(record)
}
