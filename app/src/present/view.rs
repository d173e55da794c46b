//! The presenter's frame: the slide, where its content came from, and the controls.

use leptos::prelude::*;
use shared::generation::Generation;

use super::{Presenter, SPEEDS, slide::Slide};
use crate::generate::Runner;
use crate::lessons::open_in_editor;
use crate::ui::{Button, Dialog, IconButton, Select, icons};

#[component]
pub fn PresenterDialog() -> impl IntoView {
    let presenter = expect_context::<Presenter>();
    let place = Memo::new(move |_| presenter.place.get());
    let title = move || place.get().map(|(talk, _)| talk.title.clone()).unwrap_or_default();
    view! {
        <Dialog open=presenter.open title=Signal::derive(title)>
            <div class="presenter">
                {move || place.get().map(|(talk, slide)| view! { <Slide presenter talk slide /> })}
                <Controls presenter />
            </div>
        </Dialog>
    }
    .into_any()
}

#[component]
fn Controls(presenter: Presenter) -> impl IntoView {
    let (place, runner) = (presenter.place, expect_context::<Runner>());
    let holds = move |test: fn(&super::Talk, usize) -> bool| {
        Signal::derive(move || place.get().is_some_and(|(talk, slide)| test(&talk, slide)))
    };
    let is_lesson = holds(|talk, _| talk.lesson.is_some());
    let open = move || {
        let Some((talk, slide)) = place.get_untracked() else { return };
        presenter.open.set(false);
        open_in_editor(runner, &talk, talk.step_at(slide));
    };
    view! {
        <div class="presenter-bar">
            <p class="hint">{move || place.get().map(|(talk, _)| provenance(&talk.run))}</p>
            <div class="row">
                <Show when=move || is_lesson.get()>
                    <Button glyph=icons::PLAY on_press=open>"Try it"</Button>
                </Show>
                <Select
                    label="Replay speed"
                    options=SPEEDS.map(|speed| speed.0.to_owned()).to_vec()
                    chosen=Signal::derive(move || Some(presenter.speed.get()))
                    on_choose=move |index| presenter.speed.set(index)
                />
                <IconButton
                    glyph=icons::ROTATE_CCW
                    label="Replay the reply"
                    disabled=holds(|talk, slide| talk.reply_at(slide).is_none())
                    on_press=move || presenter.replay()
                />
            </div>
            <div class="presenter-steps row">
                <Button glyph=icons::ARROW_LEFT disabled=holds(|_, slide| slide == 0) on_press=move || presenter.back()>"Back"</Button>
                <span role="status">
                    <span class="visually-hidden">{move || place.get().map(|(talk, slide)| format!("{}, ", talk.heading(slide)))}</span>
                    {move || place.get().map(|(talk, slide)| format!("{} of {}", slide + 1, talk.last_slide() + 1))}
                </span>
                <Button
                    class="primary"
                    glyph=icons::ARROW_RIGHT
                    attr:autofocus=true
                    disabled=holds(|talk, slide| slide == talk.last_slide())
                    on_press=move || presenter.forward()
                >
                    "Next"
                </Button>
            </div>
        </div>
    }
    .into_any()
}

/// It stays in view on every slide, since any of them may be photographed.
fn provenance(run: &Generation) -> String {
    let analysis = run.contracts().rev().find_map(|(_, step)| step.analysis.as_ref());
    let replies = run.script_note().map(String::from);
    let replies = replies.or_else(|| Some(format!("Recorded replies of {}.", run.models()?)));
    let results = analysis.map(|it| format!("Recorded results of {}.", it.tools));
    [replies, results].map(Option::unwrap_or_default).join(" ")
}
