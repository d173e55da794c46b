//! The controls that float over the diagram while it shows a run.

use leptos::prelude::*;
use shared::explore::Simulation;

use super::Player;
use crate::{shell::Tab, ui::Playback, workspace::Workspace};

#[component]
pub fn PlaybackBar() -> impl IntoView {
    let (workspace, player) = (expect_context::<Workspace>(), expect_context::<Player>());
    let replaying = move || player.counterexample.read().is_some();
    let progress = move || {
        let (position, length) =
            player.run.with(|run| run.as_ref().map(|it| (it.position(), it.log().len())))?;
        Some(match player.loop_start() {
            _ if !replaying() => format!("Simulating, step {position}"),
            Some(start) if position > start => {
                format!("Step {position} of {length}, looping for ever")
            }
            _ => format!("Counterexample, step {position} of {length}"),
        })
    };
    let toggle = move || {
        if untrack(|| player.at_end()) {
            player.steer(|run| run.jump_to(0));
        }
        player.playing.update(|playing| *playing = !*playing);
    };
    let forward = move || {
        player.playing.set(false);
        player.step_forward();
    };
    let stop = move || match untrack(replaying) {
        true => player.start(None),
        false => workspace.layout.tab.set(Tab::Inspector),
    };
    view! {
        <Show when=move || player.run.read().is_some()>
            <Playback
                caption=Signal::derive(progress)
                place=Signal::derive(move || player.state_name())
                at_start=Signal::derive(move || player.at_start())
                at_end=Signal::derive(move || player.at_end())
                playing=Signal::derive(move || replaying().then(|| player.playing.get()))
                on_back=move || player.steer(Simulation::step_back)
                on_forward=forward
                on_toggle=toggle
                on_stop=stop
            />
        </Show>
    }
}
