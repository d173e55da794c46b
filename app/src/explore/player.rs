//! The run that the diagram shows: a simulation by hand, or a counterexample that plays itself.

use std::time::Duration;

use leptos::prelude::*;
use shared::{
    explore::{Counterexample, Simulation},
    fsm::{Fsm, Machine, TransitionId},
};

use crate::{
    shell::{Pane, Tab},
    workspace::Workspace,
};

const STEP_TIME: Duration = Duration::from_millis(1000);

/// In context everywhere: `expect_context::<Player>()`.
#[derive(Clone, Copy)]
pub struct Player {
    pub run: RwSignal<Option<Simulation>>,
    /// What `run` replays, if it is not being simulated by hand.
    pub counterexample: RwSignal<Option<Counterexample>>,
    pub playing: RwSignal<bool>,
    workspace: Workspace,
}

impl Player {
    pub fn new(workspace: Workspace) -> Self {
        let player = Self {
            run: RwSignal::default(),
            counterexample: RwSignal::default(),
            playing: RwSignal::default(),
            workspace,
        };
        // A run holds indices, so it lasts only as long as the graph that it was started on.
        let setting = Memo::new(move |_| {
            let tab = workspace.layout.tab.get();
            let explores = matches!(tab, Tab::Simulate | Tab::Properties)
                && workspace.preview.read().is_none();
            explores.then(|| (tab, workspace.id.get(), graph_of(&workspace.fsm.read())))
        });
        Effect::new(move || match &*setting.read() {
            Some((Tab::Simulate, _, (machines, _))) => player.start(machines.first().copied()),
            _ => player.start(None),
        });
        Effect::new(move || {
            if player.playing.get()
                && let Ok(timer) =
                    set_interval_with_handle(move || player.step_forward(), STEP_TIME)
            {
                on_cleanup(move || timer.clear());
            }
        });
        player
    }

    pub fn start(self, machine: Option<Machine>) {
        self.playing.set(false);
        self.counterexample.set(None);
        self.run.set(machine.map(Simulation::start));
    }

    pub fn play(self, counterexample: Counterexample) {
        self.run
            .set(Some(Simulation::replay(&self.workspace.fsm.read_untracked(), &counterexample)));
        self.playing.set(!counterexample.steps.is_empty());
        self.counterexample.set(Some(counterexample));
        self.workspace.layout.show_pane(Pane::Diagram);
    }

    /// The transitions that can be fired by hand.
    pub fn enabled(self) -> Vec<TransitionId> {
        let run = self.run.read();
        let by_hand = run.as_ref().filter(|_| self.counterexample.read().is_none());
        by_hand.map(|run| run.enabled(&self.workspace.fsm.read())).unwrap_or_default()
    }

    pub fn fire(self, id: TransitionId) {
        if untrack(|| self.enabled()).contains(&id) {
            self.steer(|run| _ = run.fire(&self.workspace.fsm.read_untracked(), id));
        }
    }

    /// Takes over from the playback.
    pub fn steer(self, change: impl FnOnce(&mut Simulation)) {
        self.playing.set(false);
        self.run.write().as_mut().map(change);
    }

    pub fn loop_start(self) -> Option<usize> {
        self.counterexample.read().as_ref()?.loop_start
    }

    pub fn at_start(self) -> bool {
        self.run.read().as_ref().is_none_or(|run| run.position() == 0)
    }

    pub fn at_end(self) -> bool {
        let at_end = self.run.read().as_ref().is_none_or(|run| run.position() == run.log().len());
        at_end && self.loop_start().is_none()
    }

    /// After the last step of a loop comes its first.
    pub fn step_forward(self) {
        let loop_start = untrack(|| self.loop_start());
        if let Some(run) = &mut *self.run.write() {
            if let Some(start) = loop_start.filter(|_| run.position() == run.log().len()) {
                run.jump_to(start);
            }
            run.step_forward();
        }
        if untrack(|| self.at_end()) {
            self.playing.set(false);
        }
    }

    pub fn state_name(self) -> Option<String> {
        let state = self.run.read().as_ref()?.state();
        Some(self.workspace.fsm.read().states.get(state)?.name.clone())
    }
}

type Graph = (Vec<Machine>, Vec<Vec<Option<usize>>>);

/// Where each machine starts and where each transition leads, whatever they are called.
fn graph_of(fsm: &Fsm) -> Graph {
    let indices = fsm.state_indices();
    let targets = fsm.states.iter().map(|state| {
        state.transitions.iter().map(|it| indices.get(it.target.as_str()).copied()).collect()
    });
    (fsm.machines(), targets.collect())
}
