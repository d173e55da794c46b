//! The lessons: fetched when they are asked for, shown by the presenter, each at its own address.

mod gallery;

use std::sync::Arc;

pub use gallery::LessonsDialog;
use gloo_net::http::Request;
use leptos::{prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use shared::{draft::Draft, generation::Generation, lesson::Lesson, link::parameter};

use crate::{
    generate::Runner,
    present::{Presenter, Talk},
    share::address,
    shell::Tab,
};

/// In context everywhere: `expect_context::<Lessons>()`.
#[derive(Clone, Copy)]
pub struct Lessons {
    /// Whether their list is open.
    pub open: RwSignal<bool>,
    failure: RwSignal<Option<&'static str>>,
    presenter: Presenter,
}

impl Lessons {
    /// Keeps the address and the presenter in step.
    pub fn start(presenter: Presenter) -> Self {
        let lessons = Self { open: RwSignal::default(), failure: RwSignal::default(), presenter };
        address::watch(move || lessons.follow_address());
        let write = move |shown: &Option<(String, usize)>, _: Option<&_>, _| match shown {
            Some((id, 0)) => address::replace(&format!("lesson={id}")),
            Some((id, step)) => address::replace(&format!("lesson={id}&step={step}")),
            None if addressed().is_some() => address::replace(""),
            None => {}
        };
        Effect::watch(move || lessons.shown(), write, false);
        lessons
    }

    fn shown(self) -> Option<(String, usize)> {
        let (talk, slide) = self.presenter.place.get().filter(|_| self.presenter.open.get())?;
        Some((talk.lesson.clone()?, slide))
    }

    fn follow_address(self) {
        let Some((id, step)) = addressed() else {
            if untrack(|| self.shown()).is_some() {
                self.presenter.open.set(false);
            }
            return;
        };
        spawn_local(async move {
            let fetched = fetch::<Lesson>(&id).await;
            if addressed().is_none_or(|(now, _)| now != id) {
                return;
            }
            self.failure.set(fetched.as_ref().err().copied());
            self.open.set(fetched.is_err());
            match fetched {
                Ok(Lesson { title, notes, generation }) => {
                    let talk = Talk { title, run: Arc::new(generation), lesson: Some(id), notes };
                    self.presenter.show(Arc::new(talk), step);
                }
                Err(_) => {
                    self.presenter.open.set(false);
                    address::replace("");
                }
            }
        });
    }
}

/// The lesson that the address names, and the step.
fn addressed() -> Option<(String, usize)> {
    let hash = address::fragment();
    let step = parameter(&hash, "step").and_then(|step| step.parse().ok());
    Some((parameter(&hash, "lesson")?.into(), step.unwrap_or(0)))
}

async fn fetch<T: DeserializeOwned>(name: &str) -> Result<T, &'static str> {
    const UNKNOWN: &str = "There is no lesson at that address.";
    const UNREACHABLE: &str = "The lessons cannot be fetched. Check the connection and try again.";
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return Err(UNKNOWN);
    }
    let response = Request::get(&format!("lessons/{name}.json")).send().await;
    let text = response.map_err(|_| UNREACHABLE)?.text().await.map_err(|_| UNREACHABLE)?;
    serde_json::from_str(&text).map_err(|_| UNKNOWN)
}

/// Opens a lesson as a draft, with the contract of `step` ready to run if that is one.
pub fn open_in_editor(runner: Runner, talk: &Talk, step: Option<usize>) {
    let workspace = runner.workspace;
    if *workspace.generations.read_untracked() != std::slice::from_ref(&*talk.run) {
        let draft = Draft::of_run(Generation::clone(&talk.run));
        workspace.add_draft(Draft { name: talk.title.clone(), named: true, ..draft });
    }
    let step = step.filter(|step| talk.run.contract(*step).is_some());
    let analysis = step.and_then(|step| talk.run.contract(step)?.analysis.as_ref());
    let tab = if analysis.is_some_and(|it| !it.compiles) { Tab::Contract } else { Tab::Run };
    // A change of draft resets the choice of step, in an effect that has yet to run.
    request_animation_frame(move || {
        runner.chosen_step.set(step);
        workspace.show(tab);
    });
}
