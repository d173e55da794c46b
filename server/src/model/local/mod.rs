//! The model that we run ourselves when no server is configured.

mod card;
mod choice;
mod completion;
mod current;
mod feed;
mod hub;
mod library;
mod ollama;
mod pre_tokenizer;
mod rope;
mod source;

use std::path::Path;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use reqwest::Url;
use shared::wire::{ChatRequest, Failure, FailureKind, ModelChoice, Progress, Reply, Status};
use tokio::sync::{Mutex, OnceCell};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use self::choice::Choice;
use self::completion::{Completion, Trouble};
pub use self::current::Current;
use self::feed::Feed;
use self::library::{Library, Prepared};
use self::ollama::Ollama;
use self::source::Source;
pub use self::source::{COMPANIONS, EPOCH_PREFIX, TRAINING_RECORD, is_hub_name, is_shard};
use super::draft::Draft;
use crate::config::HubAccess;
use crate::tools::Tools;

/// It stays the same when the fallback takes the default's place.
pub const LOCAL_ID: &str = "local";

pub struct Local {
    library: Arc<Library>,
    /// The user's model, or else the default.
    wanted: Source,
    choice: OnceCell<Choice>,
    /// A task of its own, so that a cancelled request does not interrupt the download.
    preparation: Mutex<Option<JoinHandle<anyhow::Result<Prepared>>>>,
    prepared: OnceCell<Prepared>,
    ollama: Mutex<Option<Ollama>>,
    /// Replies are written one at a time: on a CPU, several at once are no faster.
    turn: Mutex<()>,
    stopping: CancellationToken,
}

impl Local {
    pub fn new(
        model: Option<&str>,
        hub: HubAccess,
        data_dir: &Path,
        tools: Tools,
    ) -> anyhow::Result<Self> {
        let wanted = model.map_or_else(choice::default_source, Source::parse)?;
        let log = data_dir.join("model-server.log");
        let library = Arc::new(Library { tools, hub, log, feed: Feed::default() });
        Ok(Self::of(wanted, model.is_some(), library, CancellationToken::new()))
    }

    fn of(wanted: Source, named: bool, library: Arc<Library>, stopping: CancellationToken) -> Self {
        Self {
            library,
            choice: OnceCell::new_with(
                named.then(|| Choice { source: wanted.clone(), note: None }),
            ),
            wanted,
            preparation: Mutex::default(),
            prepared: OnceCell::new(),
            ollama: Mutex::default(),
            turn: Mutex::default(),
            stopping,
        }
    }

    /// What takes its place, if its files have changed.
    fn successor(&self) -> Option<Self> {
        Some(Self::of(self.wanted.changed()?, true, self.library.clone(), self.stopping.clone()))
    }

    pub async fn describe(&self, status: &mut Status) {
        let (source, note) = match self.choose().await {
            Ok(choice) => (&choice.source, choice.note.clone()),
            Err(failure) => (&self.wanted, Some(failure.message)),
        };
        let name = source.name.clone();
        status.notes.extend(note);
        match self.library.card(source) {
            None => {
                status.notes.push(format!("{name} is set up on first use, which takes a while."))
            }
            Some(card) if card.lacks_pre_tokenizer() => status.notes.push(format!(
                "{name} does not say how it splits text, and may write garbled code. \
                 Use a newer GGUF build of it, or its safetensors."
            )),
            Some(_) => {}
        }
        let id = LOCAL_ID.into();
        status.models.push(ModelChoice { id, name, endpoint: LOCAL_ID.into(), local: true });
    }

    pub async fn is_fetched(&self) -> bool {
        self.choose().await.is_ok_and(|choice| self.library.card(&choice.source).is_some())
    }

    pub fn progress(&self) -> impl Stream<Item = Progress> + Send + Unpin + use<> {
        self.library.feed.listen()
    }

    async fn choose(&self) -> Result<&Choice, Failure> {
        let choose = || async {
            let choice = choice::default_or_fallback(&self.wanted, &self.library).await?;
            if let Some(note) = &choice.note {
                self.library.feed.say(note.clone());
                self.library.feed.clear();
            }
            Ok(choice)
        };
        self.choice.get_or_try_init(choose).await.map_err(|error| failure(&self.wanted, error))
    }

    /// The model, fetched and converted if need be.
    pub async fn fetch(
        &self,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<(&Source, &Prepared), Failure> {
        let Choice { source, note } = self.choose().await?;
        if let Some(note) = note.as_ref().filter(|_| !self.prepared.initialized()) {
            report(Progress { message: note.clone(), bytes: None });
        }
        let mut progress = self.progress();
        let mut prepared = std::pin::pin!(self.prepared.get_or_try_init(|| self.prepare(source)));
        loop {
            tokio::select! {
                biased;
                Some(step) = progress.next() => report(step),
                prepared = &mut prepared => {
                    return Ok((source, prepared.map_err(|error| failure(source, error))?));
                }
            }
        }
    }

    async fn prepare(&self, source: &Source) -> anyhow::Result<Prepared> {
        let mut preparation = self.preparation.lock().await;
        // One that ended with nobody waiting is run again: that is quick, or its error is stale.
        preparation.take_if(|task| task.is_finished());
        let task = preparation.get_or_insert_with(|| {
            let (library, source) = (self.library.clone(), source.clone());
            let stopping = self.stopping.clone();
            tokio::spawn(async move {
                let prepared = stopping.run_until_cancelled(library.prepare(&source)).await;
                library.feed.clear();
                prepared.unwrap_or_else(|| Err(stopped()))
            })
        });
        let prepared = task.await;
        *preparation = None;
        prepared?
    }

    pub async fn chat(&self, request: &ChatRequest, draft: &mut Draft) -> Result<Reply, Failure> {
        let (source, prepared) = self.fetch(&|progress| draft.report(progress)).await?;
        let failure = |error| failure(source, error);
        let mut completion =
            Completion::new(&source.name, &prepared.card, request).map_err(failure)?;
        let _turn = match self.turn.try_lock() {
            Ok(turn) => turn,
            Err(_) => {
                draft.say("Waiting for the model to finish another reply");
                self.turn.lock().await
            }
        };
        let mut may_restart = true;
        loop {
            let url = self.serve(source, prepared, draft).await.map_err(failure)?;
            draft.restart_clock();
            let words = match completion.run(&url, draft).await {
                Ok(reply) => return Ok(reply),
                Err(Trouble::Final(failure)) => return Err(failure),
                Err(Trouble::Broken(words)) => words,
            };
            self.stop_ollama().await;
            if !(std::mem::take(&mut may_restart) && draft.is_empty()) {
                return Err(failure(anyhow::anyhow!("Ollama failed: {words}")));
            }
        }
    }

    /// The address of a running Ollama, started now if there is none or the last one died.
    async fn serve(&self, source: &Source, model: &Prepared, draft: &Draft) -> anyhow::Result<Url> {
        let mut ollama = self.ollama.lock().await;
        ollama.take_if(|ollama| !ollama.is_running());
        if let Some(running) = &*ollama {
            return Ok(running.url.clone());
        }
        draft.say(format!("Loading {}", source.name));
        let start = Ollama::start(&model.prefix, &model.store, &self.library.log);
        let started = self.stopping.run_until_cancelled(start).await.ok_or_else(stopped)??;
        Ok(ollama.insert(started).url.clone())
    }

    async fn stop_ollama(&self) {
        if let Some(ollama) = self.ollama.lock().await.take() {
            ollama.stop().await;
        }
    }

    /// Nothing is started after this. A request or a preparation that is under way fails.
    pub async fn shutdown(&self) {
        self.stopping.cancel();
        // A request that nobody polls any more may hold these locks; then dropping it cleans up.
        if let Some(task) = self.preparation.try_lock().ok().and_then(|mut task| task.take()) {
            let _ = task.await;
        }
        if let Some(ollama) = self.ollama.try_lock().ok().and_then(|mut ollama| ollama.take()) {
            ollama.stop().await;
        }
    }
}

fn stopped() -> anyhow::Error {
    anyhow::anyhow!("the server is stopping")
}

fn failure(source: &Source, error: anyhow::Error) -> Failure {
    let cause = format!("{error:#}");
    let message = format!("Cannot run {}: {}.", source.name, cause.trim_end_matches('.'));
    Failure::new(FailureKind::Model, message)
}
