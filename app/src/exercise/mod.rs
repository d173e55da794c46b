//! Exercises: making one, working on it, and handing it in.

mod goals;
mod hand_in;
mod make;

pub use goals::{ExerciseBanner, ExercisePanel};
pub use hand_in::HandInDialog;
use leptos::prelude::*;
pub use make::MakeDialog;
use shared::{draft::Draft, exercise::Marks};

use crate::{
    share::{LinkBox, draft_url},
    ui::{Notice, Tone},
    workspace::Workspace,
};

/// In context everywhere: `expect_context::<Exercises>()`.
#[derive(Clone, Copy)]
pub struct Exercises {
    /// Whether the dialog that makes one is open.
    pub making: RwSignal<bool>,
    handing_in: RwSignal<bool>,
    /// Of the open draft, if it answers an exercise and its JSON can be read.
    marks: Memo<Option<Marks>>,
    workspace: Workspace,
}

impl Exercises {
    pub fn start(workspace: Workspace) -> Self {
        let marks = Memo::new(move |_| {
            let exercise = workspace.exercise.read();
            Some(exercise.as_ref().filter(|_| !workspace.broken.get())?.mark(&workspace.fsm.read()))
        });
        Self { making: RwSignal::default(), handing_in: RwSignal::default(), marks, workspace }
    }

    fn progress(self) -> (Tone, String) {
        match &*self.marks.read() {
            Some(marks) => (
                if marks.passes() { Tone::Success } else { Tone::Info },
                format!("{} of {} goals met", marks.met(), marks.goals.len()),
            ),
            None => (Tone::Warning, "Not checked: the JSON has an error".into()),
        }
    }
}

fn link_to(draft: &Draft) -> AnyView {
    match draft_url(draft) {
        Ok(url) => view! { <LinkBox url /> }.into_any(),
        Err(error) => {
            view! { <Notice tone=Tone::Warning>{format!("There is no link: {error}.")}</Notice> }
                .into_any()
        }
    }
}
