//! The Run tab: a contract on a chain in the page, with the diagram following it.

mod bar;
mod forms;
mod history;
mod holdings;
mod marks;
mod saved;
mod view;

use std::{sync::Arc, time::Duration};

pub use bar::RunBar;
use futures::lock::Mutex;
use leptos::{prelude::*, task::spawn_local};
use shared::{
    evm::{ACCOUNT_NAMES, Call, Deployment, Sequence, Step, Target},
    fsm::Element,
    session::{Entry, Offer, Request, Showing, Snapshot},
};
pub use view::RunView;

use super::build::{Build, Built};
use crate::{
    shell::{Pane, Tab},
    ui::Tone,
};

const STEP_TIME: Duration = Duration::from_millis(1200);

/// A run, and what the chain made of it.
pub struct Shown {
    built: Arc<Built>,
    showing: Showing,
    snapshot: Snapshot,
}

impl Shown {
    fn entry(&self) -> Option<&Entry> {
        self.snapshot.entries.get(self.showing.position)
    }

    /// How many steps could be made.
    fn length(&self) -> usize {
        self.snapshot.entries.len().saturating_sub(1)
    }

    fn offer(&self, element: Element) -> Option<&Offer> {
        self.snapshot.offers.iter().find(|offer| offer.element == element)
    }
}

/// Why a sequence that was not made by hand is being shown.
#[derive(Clone, PartialEq)]
pub struct Replay {
    pub tone: Tone,
    pub title: &'static str,
    pub message: String,
}

/// What a change to the run is.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// Another look at steps that were made before.
    Look,
    /// New steps, which are kept only if they can be made.
    Attempt,
}

#[derive(Clone, Copy)]
pub struct Run {
    build: Build,
    shown: RwSignal<Option<Arc<Shown>>>,
    /// The last deployment tried, which its form starts from.
    deployment: StoredValue<Option<Deployment>>,
    account: RwSignal<String>,
    /// The call that the form holds, while it is open.
    form: RwSignal<Option<Call>>,
    /// Why the last change could not be made.
    refusal: RwSignal<Option<String>>,
    replay: RwSignal<Option<Replay>>,
    /// The run that a replay took the place of.
    set_aside: StoredValue<Option<Showing>>,
    playing: RwSignal<bool>,
    /// Each change starts from the result of the one before.
    turn: StoredValue<Arc<Mutex<()>>>,
}

impl Run {
    pub fn start(build: Build) -> Self {
        let run = Self {
            build,
            shown: RwSignal::default(),
            deployment: StoredValue::default(),
            account: RwSignal::new(ACCOUNT_NAMES[0].into()),
            form: RwSignal::default(),
            refusal: RwSignal::default(),
            replay: RwSignal::default(),
            set_aside: StoredValue::default(),
            playing: RwSignal::default(),
            turn: StoredValue::default(),
        };
        Effect::new(move || {
            build.workspace.id.track();
            run.clear();
            run.deployment.set_value(None);
        });
        // The same steps are made on a changed contract, which shows whether a fault is mended.
        Effect::new(move || {
            build.built.track();
            run.replay.set(None);
            run.look(|_| ());
        });
        Effect::new(move || {
            if run.playing.get()
                && let Ok(timer) = set_interval_with_handle(move || run.step_forward(), STEP_TIME)
            {
                on_cleanup(move || timer.clear());
            }
        });
        run
    }

    /// The run, if it is of the contract and the machine as they are now.
    fn current(self) -> Option<Arc<Shown>> {
        let (shown, built) = (self.shown.get()?, self.build.current()?);
        Arc::ptr_eq(&shown.built, &built).then_some(shown)
    }

    /// The run that the diagram follows.
    fn on_stage(self) -> Option<Arc<Shown>> {
        let workspace = self.build.workspace;
        let is_open = workspace.layout.tab.get() == Tab::Run && workspace.preview.read().is_none();
        is_open.then(|| self.current())?
    }

    /// Plays a sequence from its deployment.
    pub fn play(self, sequence: Sequence, replay: Replay) {
        if self.replay.read_untracked().is_none() {
            self.set_aside.set_value(self.shown.get_untracked().map(|it| it.showing.clone()));
        }
        self.form.set(None);
        self.replay.set(Some(replay));
        self.playing.set(!sequence.steps.is_empty());
        self.change(Change::Look, |_| Some(Showing { sequence, ..Showing::default() }));
        self.build.workspace.show(Tab::Run);
        self.build.workspace.layout.show_pane(Pane::Diagram);
    }

    fn end_replay(self) {
        let own = self.set_aside.get_value();
        self.clear();
        self.change(Change::Look, |_| own);
    }

    fn clear(self) {
        self.playing.set(false);
        self.shown.set(None);
        self.form.set(None);
        self.refusal.set(None);
        self.replay.set(None);
        self.set_aside.set_value(None);
    }

    fn deploy(self, deployment: Deployment) {
        self.deployment.set_value(Some(deployment.clone()));
        let sequence = Sequence { deployment, steps: Vec::new() };
        self.change(Change::Attempt, |_| Some(Showing { sequence, ..Showing::default() }));
    }

    /// Makes the call for a transition, or opens its form when none is known to work.
    pub fn fire(self, element: Element) {
        self.attempt(move |shown| {
            let Offer { wait, call, obstacle, .. } = shown.offer(element)?.clone();
            if obstacle.is_some() {
                self.open_form(call);
                return None;
            }
            let wait = (wait > 0).then_some(Step::Wait(wait));
            Some(wait.into_iter().chain([Step::Call(call)]).collect())
        });
    }

    fn act_as(self, account: String) {
        self.account.set(account);
        self.look(|_| ());
    }

    fn make(self, step: Step) {
        self.attempt(|_| Some(vec![step]));
    }

    fn open_form(self, call: Call) {
        self.account.set(call.from.clone());
        self.form.set(Some(call));
        self.refusal.set(None);
        self.build.workspace.show(Tab::Run);
    }

    fn open_function(self, target: Target, function: &str) {
        let built = self.build.built.get_untracked();
        if let Some(form) = built.as_ref().and_then(|it| it.description.form(target, function)) {
            self.open_form(Call {
                from: self.account.get_untracked(),
                to: target,
                function: function.into(),
                arguments: form.fields.iter().map(|field| field.initial.clone()).collect(),
                ..Call::default()
            });
        }
    }

    fn jump(self, to: impl FnOnce(usize) -> usize + 'static) {
        self.playing.set(false);
        self.look(|showing| showing.position = to(showing.position));
    }

    fn step_forward(self) {
        self.look(|showing| showing.position += 1);
    }

    fn look(self, edit: impl FnOnce(&mut Showing) + 'static) {
        self.change(Change::Look, |shown| {
            let mut showing = shown?.showing.clone();
            edit(&mut showing);
            Some(showing)
        });
    }

    /// New steps take the place of any that were stepped back over.
    fn attempt(self, steps: impl FnOnce(&Shown) -> Option<Vec<Step>> + 'static) {
        self.playing.set(false);
        self.change(Change::Attempt, |shown| {
            let (steps, mut showing) = (steps(shown?)?, shown?.showing.clone());
            showing.sequence.steps.truncate(showing.position);
            showing.sequence.steps.extend(steps);
            showing.position = showing.sequence.steps.len();
            Some(showing)
        });
    }

    fn change(self, kind: Change, next: impl FnOnce(Option<&Shown>) -> Option<Showing> + 'static) {
        let (turn, draft) = (self.turn.get_value(), self.build.workspace.id.get_untracked());
        spawn_local(async move {
            let _turn = turn.lock().await;
            let Some(built) = self.build.built.get_untracked() else { return };
            let Some(showing) = next(self.shown.get_untracked().as_deref()) else { return };
            let showing = Showing { account: self.account.get_untracked(), ..showing };
            let request = Request::Show(showing.clone());
            let answer = self.build.worker.ask::<Snapshot>(&built.setup, &request, drop).await;
            if *self.build.workspace.id.read_untracked() != draft {
                return;
            }
            match answer {
                Ok(Snapshot { stopped: Some(why), .. }) if kind == Change::Attempt => {
                    self.refusal.set(Some(why));
                }
                Ok(snapshot) => self.accept(kind, Shown { built, showing, snapshot }),
                Err(why) => {
                    self.playing.set(false);
                    self.refusal.set(Some(why));
                }
            }
        });
    }

    fn accept(self, kind: Change, mut shown: Shown) {
        shown.showing.position = shown.showing.position.min(shown.length());
        if shown.showing.position == shown.length() {
            self.playing.set(false);
        }
        if kind == Change::Attempt {
            self.replay.set(None);
        }
        self.refusal.set(None);
        self.shown.set(Some(Arc::new(shown)));
    }
}
