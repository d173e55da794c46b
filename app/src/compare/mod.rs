//! Two methods on one requirement. A comparison is a draft with two runs, so it is kept as any is.

mod figures;
mod view;

use leptos::{ev, prelude::*};
use shared::draft::Draft;
use shared::generation::{Generation, Method, Next, Settings, StartError};
use shared::wire::FailureKind;
pub use view::CompareDialog;

use crate::generate::{Options, Runner};

/// For this tab alone: whether the dialog was open, and the draft whose runs were under way.
const WAS_OPEN: &str = "fsm-scg.compare-open";
const WAS_RUNNING: &str = "fsm-scg.compare-running";

/// In context everywhere: `expect_context::<Comparison>()`.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub open: RwSignal<bool>,
    /// The opened draft whose unfinished runs are taken up, one after the other so that neither
    /// slows the other.
    driven: RwSignal<Option<String>>,
    runner: Runner,
    options: Options,
}

impl Comparison {
    pub fn start(runner: Runner, options: Options) -> Self {
        let this = Self { open: RwSignal::default(), driven: RwSignal::default(), runner, options };
        Effect::new(move || {
            if this.is_running() && !runner.live.busy.get() {
                this.take_next_run();
            }
        });
        this.outlast_reload();
        this
    }

    fn is_running(self) -> bool {
        self.driven.get() == Some(self.runner.workspace.id.get())
    }

    fn take_next_run(self) {
        let next: Vec<_> = self
            .runner
            .workspace
            .generations
            .read_untracked()
            .iter()
            .map(Generation::next)
            .collect();
        let is_stopped =
            |it: &Next| matches!(it, Next::Failed(it) if it.kind == FailureKind::Stopped);
        let is_due = |it: &Next| matches!(it, Next::Ask(_) | Next::Analyze(_) | Next::Verify(_));
        match next.iter().position(is_due).filter(|_| !next.iter().any(is_stopped)) {
            Some(index) => {
                self.runner.view_run(Some(index));
                self.runner.resume();
            }
            None => self.driven.set(None),
        }
    }

    fn begin(self, requirement: &str, methods: [Method; 2]) -> Result<(), StartError> {
        let workspace = self.runner.workspace;
        let settings = self.options.settings(workspace.rules.get_untracked());
        let name = format!("{} against {}", methods[0], methods[1]);
        let mut draft = Draft::blank(&name, requirement, settings.rules);
        for method in methods {
            let settings = Settings { method, approve: false, ..settings.clone() };
            draft.generations.push(Generation::start(requirement, None, settings)?);
        }
        workspace.add_draft(draft);
        self.resume();
        Ok(())
    }

    fn resume(self) {
        let workspace = self.runner.workspace;
        workspace.generations.write().iter_mut().for_each(Generation::retry);
        // A change of draft resets the run in view, in an effect that has yet to run.
        let id = workspace.id.get_untracked();
        set_timeout(move || self.driven.set(Some(id)), std::time::Duration::ZERO);
    }

    fn take_into_draft(self, run: Generation) {
        let draft = Draft::of_run(run);
        self.open.set(false);
        self.runner.workspace.add_draft(draft);
    }

    fn outlast_reload(self) {
        let Some(tab) = window().session_storage().ok().flatten() else { return };
        let workspace = self.runner.workspace;
        let [was_open, was_running] = [WAS_OPEN, WAS_RUNNING].map(|key| {
            let draft = tab.get_item(key).ok().flatten();
            _ = tab.remove_item(key);
            draft == Some(workspace.draft().id)
        });
        self.open.set(was_open);
        if was_running {
            self.resume();
        }
        window_event_listener(ev::beforeunload, move |_| {
            let now = untrack(|| [(WAS_OPEN, self.open.get()), (WAS_RUNNING, self.is_running())]);
            for (key, holds) in now {
                _ = tab.set_item(key, &if holds { workspace.draft().id } else { String::new() });
            }
            // Leaving breaks the request under way, which must not start the other run's.
            self.driven.set(None);
        });
    }
}
