//! The open draft's generations, and what a person can do to the one in view.

mod host;
mod live;

use std::sync::Arc;

use leptos::prelude::*;
use shared::examples::EXAMPLES;
use shared::fsm::{self, Fsm};
use shared::generation::{Acceptance, Generation, Next, Revision};
use shared::wire::{Failure, FailureKind, Finding};

use super::options::Options;
use crate::{shell::Pane, ui::Tone, workspace::Workspace};
pub use live::Live;

/// How long typing must pause before an edited source is analysed.
pub const TYPING_PAUSE: std::time::Duration = std::time::Duration::from_millis(600);

#[derive(Clone, Copy)]
pub struct Runner {
    pub workspace: Workspace,
    options: Options,
    /// The run in view, by its place among the draft's.
    pub index: Memo<Option<usize>>,
    pub run: Memo<Option<Arc<Generation>>>,
    pub next: Memo<Option<Next>>,
    /// The design has changed since the run's code was written.
    pub stale: Memo<bool>,
    /// The step whose contract is in view: the chosen one, or else the best.
    pub shown_step: Memo<Option<usize>>,
    pub chosen_step: RwSignal<Option<usize>>,
    /// The step that is shown in full, with its prompt and its reply.
    pub opened_step: RwSignal<Option<usize>>,
    chosen_run: RwSignal<Option<usize>>,
    pub live: Live,
    typing: StoredValue<Option<TimeoutHandle>>,
}

impl Runner {
    pub fn start(workspace: Workspace, options: Options) -> Self {
        let (chosen_run, chosen_step) = (RwSignal::new(None), RwSignal::new(None));
        let index = Memo::new(move |_| {
            let last = workspace.generations.read().len().checked_sub(1)?;
            Some(chosen_run.get().unwrap_or(last).min(last))
        });
        let run = Memo::new(move |_| {
            let index = index.get()?;
            workspace.generations.read().get(index).cloned().map(Arc::new)
        });
        let runner = Self {
            workspace,
            options,
            index,
            run,
            next: Memo::new(move |_| Some(run.get()?.next())),
            stale: Memo::new(move |_| {
                let written = run.get().filter(|run| run.contracts().next().is_some());
                written.is_some_and(|run| run.is_stale_for(&workspace.fsm.read()))
            }),
            shown_step: Memo::new(move |_| {
                let run = run.get()?;
                let chosen = chosen_step.get().filter(|step| run.contract(*step).is_some());
                chosen.or_else(|| Some(Revision::best(&run.revisions())?.step))
            }),
            chosen_step,
            opened_step: RwSignal::default(),
            chosen_run,
            live: Live::start(workspace),
            typing: StoredValue::default(),
        };
        Effect::watch(move || workspace.id.track(), move |_, _, _| runner.view_run(None), false);
        runner.draw_as_it_streams();
        runner.resume_after_reload();
        runner
    }

    pub fn run_names(self) -> Vec<String> {
        let runs = self.workspace.generations.read();
        (1..)
            .zip(runs.iter())
            .map(|(number, run)| format!("Run {number}: {}", run.settings.method))
            .collect()
    }

    /// Whether the verdict on the source at `step` says nothing about the diagram.
    pub fn is_stale_at(self, step: usize) -> bool {
        let (run, drawn) = (self.run.get(), self.workspace.fsm.get());
        self.stale.get() || run.is_some_and(|run| run.is_for_another(step, &drawn))
    }

    pub fn view_run(self, index: Option<usize>) {
        self.chosen_run.set(index);
        self.chosen_step.set(None);
        self.opened_step.set(None);
    }

    /// Shows a step in full and, behind it, its contract.
    pub fn open_step(self, step: usize) {
        if self.run.get_untracked().is_some_and(|run| step < run.steps.len()) {
            self.chosen_step.set(Some(step));
            self.opened_step.set(Some(step));
            self.workspace.layout.show_pane(Pane::Generate);
        }
    }

    /// Starts from the requirement, or from the draft's machine as it stands.
    pub fn generate(self, from_machine: bool) {
        let workspace = self.workspace;
        let mut settings = self.options.settings(workspace.rules.get_untracked());
        if from_machine && !settings.method.uses_machine() {
            settings.method = Default::default();
        }
        let machine = from_machine.then(|| workspace.text.get_untracked());
        match Generation::start(
            &workspace.requirement.get_untracked(),
            machine.as_deref(),
            settings,
        ) {
            Ok(generation) => self.add(generation),
            Err(error) => workspace.toasts.show(Tone::Warning, error.to_string()),
        }
    }

    /// The run in view stays as it is; a copy takes the step again, with the model now chosen.
    pub fn redo_from(self, step: usize) {
        if let Some(run) = self.run.get_untracked() {
            let mut copy = run.rewound(step);
            copy.settings.model = self.options.settings(copy.settings.rules).model;
            self.add(copy);
        }
    }

    fn add(self, generation: Generation) {
        let workspace = self.workspace;
        let will_draw = matches!(generation.next(), Next::Ask(ask) if ask.purpose.makes_machine());
        if will_draw && self.machine_is_own_work() {
            let name = workspace.name.get_untracked();
            let exercise = workspace.exercise.get_untracked();
            workspace.new_draft(generation.requirement.clone(), "");
            workspace.exercise.set(exercise);
            let message =
                format!("The new machine goes in a new draft. “{name}” is kept as it was.");
            workspace.toasts.show(Tone::Info, message);
        }
        workspace.generations.write().push(generation);
        self.view_run(None);
        self.drive();
    }

    /// Whether the draft's machine would be lost if a model's took its place.
    fn machine_is_own_work(self) -> bool {
        let mut current = Fsm::clone(&self.workspace.fsm.get_untracked());
        let is_same = |other: &Fsm| {
            (other.design(), &other.properties, &other.traces)
                == (current.design(), &current.properties, &current.traces)
        };
        let runs = self.workspace.generations.read_untracked();
        let steps = runs.iter().flat_map(Generation::machines).map(|(_, step)| step);
        let drafted = steps.filter(|step| step.exchange.is_some()).map(|step| step.salvage());
        let filled =
            runs.iter().filter(|run| !run.has_persons_design()).filter_map(|run| run.final_fsm());
        let mut drafted = drafted.chain(filled.cloned());
        let mut examples = EXAMPLES.iter().filter_map(|example| fsm::read(example.machine).fsm);
        let is_kept = drafted.any(|fsm| is_same(&fsm)) || examples.any(|fsm| is_same(&fsm));
        current.contract_name.clear();
        self.workspace.broken.get_untracked() || !(is_kept || current == Fsm::default())
    }

    pub fn stop(self) {
        let purpose = self.live.purpose.get_untracked();
        let partial = self.live.text.get_untracked();
        self.live.finish();
        let failure = Failure::new(FailureKind::Stopped, "The steps before this one are kept.");
        self.update(|run| run.record_failure(purpose, failure, partial));
    }

    /// Goes on after a failure or an interruption, with the model that is now chosen.
    pub fn resume(self) {
        let model = self.options.settings(Default::default()).model;
        self.then_drive(|run| {
            run.settings.model = model.or(run.settings.model.take());
            run.retry();
        });
    }

    pub fn approve(self) {
        self.then_drive(|run| run.approve(&self.workspace.text.get_untracked()));
    }

    pub fn another_round(self) {
        self.update(Generation::grant_another_round);
        self.chosen_step.set(None);
        self.resume();
    }

    pub fn analyse_again(self, step: usize) {
        self.then_drive(|run| run.analyse_again(step));
    }

    pub fn edit_source(self, source: &str) {
        let Some(step) = self.shown_step.get_untracked() else { return };
        self.live.finish();
        self.update(|run| _ = run.edit_source(step, source));
        self.chosen_step.set(None);
        self.typing.get_value().inspect(|pending| pending.clear());
        let analyse = move || {
            if matches!(self.next.get_untracked(), Some(Next::Analyze(_))) {
                self.drive();
            }
        };
        self.typing.set_value(set_timeout_with_handle(analyse, TYPING_PAUSE).ok());
    }

    pub fn accept(self, acceptance: Acceptance) {
        self.update(|run| run.accepted.push(acceptance));
    }

    pub fn reopen(self, finding: &Finding) {
        self.update(|run| run.accepted.retain(|acceptance| !acceptance.covers(finding)));
    }

    pub fn restore_machine(self) {
        let shown = self.run.get_untracked().zip(self.shown_step.get_untracked());
        if let Some(fsm) = shown.and_then(|(run, step)| run.fsm_at(step).cloned()) {
            self.put_in_draft(fsm, "Restore a run's machine");
            self.workspace.layout.show_pane(Pane::Diagram);
        }
    }

    /// The draft's drawing and comments stay.
    fn put_in_draft(self, mut fsm: Fsm, label: &'static str) {
        fsm.adopt_drawing(&self.workspace.fsm.get_untracked());
        let text = fsm::rewrite(&self.workspace.text.get_untracked(), &fsm);
        self.workspace.replace_text(text, label);
    }

    pub fn delete_run(self) {
        if let Some(index) = self.index.get_untracked() {
            self.workspace.generations.write().remove(index);
            self.view_run(None);
        }
    }

    fn then_drive(self, change: impl FnOnce(&mut Generation)) {
        self.update(change);
        self.drive();
    }

    fn update(self, change: impl FnOnce(&mut Generation)) {
        if let Some(index) = self.index.get_untracked() {
            self.workspace.generations.write().get_mut(index).map(change);
        }
    }
}
