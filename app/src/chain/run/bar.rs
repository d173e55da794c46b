//! The controls that float over the diagram while it follows a contract.

use leptos::prelude::*;

use super::Run;
use crate::{shell::Tab, ui::Playback};

#[component]
pub fn RunBar() -> impl IntoView {
    let run = expect_context::<Run>();
    let place = Memo::new(move |_| run.on_stage().map(|it| (it.showing.position, it.length())));
    let at_end = Signal::derive(move || place.get().is_none_or(|(at, length)| at == length));
    let caption = move || {
        let (shown, (position, length)) = run.on_stage().zip(place.get())?;
        if let Some(why) = run.refusal.get() {
            return Some(why);
        }
        let what = run.replay.read().as_ref().map_or("Running", |replay| replay.title);
        let last = position.checked_sub(1).and_then(|at| shown.showing.sequence.steps.get(at));
        Some(match (last, shown.entry().and_then(|it| it.outcome.failure.as_ref())) {
            (_, Some(reason)) => format!("Reverted: {reason}"),
            (Some(step), None) => format!("{position}/{length}: {step}"),
            (None, None) => format!("{what}: deployed"),
        })
    };
    let states = move || {
        let shown = run.on_stage()?;
        let current = shown.snapshot.machines.iter().filter_map(|it| it.current());
        Some(current.map(|it| it.state_name.as_str()).collect::<Vec<_>>().join(", "))
    };
    let toggle = move || {
        let plays = !run.playing.get_untracked();
        if at_end.get_untracked() {
            run.jump(|_| 0);
        }
        run.playing.set(plays);
    };
    let stop = move || run.build.workspace.layout.tab.set(Tab::Inspector);
    view! {
        <Show when=move || place.read().is_some()>
            <Playback
                caption=Signal::derive(caption)
                place=Signal::derive(states)
                at_start=Signal::derive(move || place.get().is_none_or(|(at, _)| at == 0))
                at_end
                playing=Signal::derive(move || run.replay.read().as_ref().map(|_| run.playing.get()))
                on_back=move || run.jump(|at| at.saturating_sub(1))
                on_forward=move || run.jump(|at| at + 1)
                on_toggle=toggle
                on_stop=stop
            />
        </Show>
    }
}
