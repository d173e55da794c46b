//! Presenter mode: a run on the whole screen, one step at a time, with its replies replayed.

mod picture;
mod slide;
mod view;

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
pub use picture::Picture;
use shared::generation::Generation;
pub use view::PresenterDialog;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, KeyboardEvent};

use crate::shell::remembered;

const TICK: Duration = Duration::from_millis(50);
/// Each with the bytes of a reply that it shows in a tick.
const SPEEDS: [(&str, usize); 4] =
    [("Slow replay", 5), ("Normal replay", 20), ("Fast replay", 80), ("No replay", usize::MAX)];

/// Its slides are the requirement, each step, and the result.
#[derive(PartialEq)]
pub struct Talk {
    pub title: String,
    pub run: Arc<Generation>,
    /// A lesson's id.
    pub lesson: Option<String>,
    /// A lesson's words for each slide.
    pub notes: Vec<String>,
}

impl Talk {
    fn last_slide(&self) -> usize {
        self.run.steps.len() + 1
    }

    fn reply_at(&self, slide: usize) -> Option<&str> {
        Some(&self.run.steps.get(slide.checked_sub(1)?)?.exchange()?.reply.text)
    }
}

/// In context everywhere: `expect_context::<Presenter>()`.
#[derive(Clone, Copy)]
pub struct Presenter {
    pub open: RwSignal<bool>,
    /// What is being presented, and which slide of it.
    pub place: RwSignal<Option<(Arc<Talk>, usize)>>,
    /// The bytes of the reply that are in view, while it is being replayed.
    arrived: RwSignal<Option<usize>>,
    is_replaying: Memo<bool>,
    speed: RwSignal<usize>,
}

impl Presenter {
    pub fn start() -> Self {
        let (open, arrived) = (RwSignal::new(false), RwSignal::new(None));
        let presenter = Self {
            open,
            place: RwSignal::default(),
            arrived,
            is_replaying: Memo::new(move |_| open.get() && arrived.read().is_some()),
            speed: remembered("replay-speed", 1),
        };
        Effect::new(move || {
            if presenter.is_replaying.get()
                && let Ok(timer) = set_interval_with_handle(move || presenter.tick(), TICK)
            {
                on_cleanup(move || timer.clear());
            }
        });
        // Ahead of the diagram and the editor, so that a clicker works wherever the focus is.
        let listener = Closure::<dyn Fn(KeyboardEvent)>::new(move |event| presenter.press(&event));
        let listener = listener.into_js_value();
        _ = window().add_event_listener_with_callback_and_bool(
            "keydown",
            listener.unchecked_ref(),
            true,
        );
        presenter
    }

    pub fn present(self, title: String, run: Arc<Generation>, slide: usize) {
        self.show(Arc::new(Talk { title, run, lesson: None, notes: Vec::new() }), slide);
    }

    pub fn show(self, talk: Arc<Talk>, slide: usize) {
        let slide = slide.min(talk.last_slide());
        self.arrived.set(None);
        self.place.set(Some((talk, slide)));
        if !self.open.get_untracked() {
            self.open.set(true);
        }
    }

    fn go(self, to: impl FnOnce(usize) -> usize) {
        if let Some((talk, slide)) = self.place.get_untracked() {
            self.show(talk, to(slide));
        }
    }

    fn back(self) {
        self.go(|slide| slide.saturating_sub(1));
    }

    /// The first press ends a replay, so that no step's outcome is skipped.
    fn forward(self) {
        if self.arrived.write().take().is_none() {
            self.go(|slide| slide + 1);
            self.replay();
        }
    }

    fn replay(self) {
        self.arrived.set(Some(0));
        self.tick();
    }

    fn tick(self) {
        let Some((talk, slide)) = self.place.get_untracked() else { return };
        let pace = SPEEDS.get(self.speed.get_untracked()).map_or(usize::MAX, |speed| speed.1);
        let length = talk.reply_at(slide).map_or(0, str::len);
        let arrived = self.arrived.get_untracked().map(|bytes| bytes.saturating_add(pace));
        self.arrived.set(arrived.filter(|bytes| *bytes < length));
    }

    fn press(self, event: &KeyboardEvent) {
        if !self.open.get_untracked() || event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let is_on_control =
            target.is_some_and(|it| it.matches("button, select, summary") == Ok(true));
        match event.key().as_str() {
            "ArrowRight" | "PageDown" => self.forward(),
            " " if !is_on_control => self.forward(),
            "ArrowLeft" | "PageUp" => self.back(),
            "Home" => self.go(|_| 0),
            "End" => self.go(|_| usize::MAX),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    }
}
