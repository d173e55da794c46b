//! Performs a generation's requests from the browser, and shows their results as they come.

use std::sync::Arc;

use leptos::{ev, prelude::*};
use shared::fsm;
use shared::generation::{Generation, Next, Question, Verification};
use shared::session::Request;
use shared::wire::ChatEvent;

use super::Runner;
use crate::{api, chain::errand, shell::Tab, workspace::Preview};

/// Set for this tab alone, so that a second tab on the draft does not ask the model too.
const WAS_RUNNING: &str = "fsm-scg.running";

impl Runner {
    /// Takes steps until the run is done, fails or waits for a person.
    pub(super) fn drive(self) {
        self.live.spawn(async move {
            loop {
                match self.next.get_untracked() {
                    Some(Next::Ask(question)) => self.ask(question).await,
                    Some(Next::Analyze(request)) => {
                        self.live.begin(None);
                        let outcome = api::analyze(&request).await;
                        self.update(|run| match outcome {
                            Ok(analysis) => run.record_analysis(&request.source, &analysis),
                            Err(failure) => run.record_failure(None, failure, String::new()),
                        });
                    }
                    Some(Next::Verify(inputs)) => {
                        self.live.begin(None);
                        let search = Request::Verify { seeds: Vec::new() };
                        let found = Verification::of(errand(*inputs.clone(), search).await);
                        self.update(|run| run.record_verification(&inputs, &found));
                    }
                    Some(Next::Done) => break self.adopt_bodies(),
                    _ => break,
                }
            }
        });
    }

    async fn ask(self, question: Question) {
        let purpose = question.purpose;
        self.live.begin(Some(purpose));
        if purpose.makes_contract() {
            self.workspace.layout.tab.set(Tab::Contract);
        }
        let outcome = api::chat(&question.chat, |event| {
            // A download may have ended in another model than the one first announced.
            if matches!(event, ChatEvent::Text(_)) && self.live.text.read_untracked().is_empty() {
                api::server().refresh();
            }
            self.live.receive(event);
        });
        match outcome.await {
            Ok(reply) => {
                self.update(|run| run.record_reply(question, reply));
                if purpose.makes_machine() {
                    self.adopt_machine();
                }
            }
            Err(failure) => {
                let partial = self.live.text.get_untracked();
                self.update(|run| run.record_failure(Some(purpose), failure, partial));
            }
        }
    }

    /// Puts the model's best machine in the draft, where it can be checked and edited.
    fn adopt_machine(self) {
        if let Some(fsm) = self.run.get_untracked().and_then(|run| Some(run.machine()?.salvage())) {
            self.workspace.replace_text(fsm::write(&fsm), "Generate the machine");
            *self.workspace.replacements.write() += 1;
        }
    }

    /// Puts the machine that the result was printed from in the draft, unless a person has changed
    /// the draft's in the meantime.
    fn adopt_bodies(self) {
        let (run, current) = (self.run.get_untracked(), self.workspace.fsm.get_untracked());
        let is_safe = |run: &&Generation| {
            run.is_guided() && !run.is_stale_for(&current) && !self.workspace.broken.get_untracked()
        };
        let result = run.as_deref().filter(is_safe).and_then(Generation::final_fsm);
        if let Some(result) = result.filter(|result| result.design() != current.design()) {
            self.put_in_draft(result.clone(), "Write the bodies");
        }
    }

    /// Draws a machine on the diagram while it is still arriving.
    pub(super) fn draw_as_it_streams(self) {
        let arrived = Memo::new(move |before: Option<&Option<Arc<fsm::Fsm>>>| {
            self.live.purpose.get().filter(|purpose| purpose.makes_machine())?;
            let text = self.live.text.read();
            let earlier = before.cloned().flatten().filter(|_| !text.is_empty());
            let arriving = self.run.get_untracked()?.arriving_machine(&text);
            Some(arriving.map(Arc::new).or(earlier).unwrap_or_default())
        });
        let show = move |fsm: &Option<Arc<fsm::Fsm>>| {
            self.workspace
                .preview
                .set(fsm.clone().map(|fsm| Preview { fsm, ..Preview::default() }));
        };
        Effect::watch(move || arrived.get(), move |fsm, _, _| show(fsm), false);
    }

    /// A reload in the middle of a step takes that step again.
    pub(super) fn resume_after_reload(self) {
        let Some(tab) = window().session_storage().ok().flatten() else { return };
        let interrupted = tab.get_item(WAS_RUNNING).ok().flatten();
        _ = tab.remove_item(WAS_RUNNING);
        let runs = self.workspace.generations.read_untracked().len();
        if let Some(index) = (0..runs).find(|index| interrupted == Some(self.name_of(*index))) {
            self.view_run(Some(index));
            self.then_drive(|run| run.retry());
        }
        // Not `pagehide`: by then some browsers have broken the request, and the run has failed.
        window_event_listener(ev::beforeunload, move |_| {
            _ = match self.index.get_untracked().filter(|_| self.live.busy.get_untracked()) {
                Some(index) => tab.set_item(WAS_RUNNING, &self.name_of(index)),
                None => tab.remove_item(WAS_RUNNING),
            };
        });
    }

    fn name_of(self, run: usize) -> String {
        format!("{} {run}", self.workspace.draft().id)
    }
}
