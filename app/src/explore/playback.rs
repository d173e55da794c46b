//! The controls that float over the diagram while it shows a run.

use leptos::prelude::*;
use shared::explore::Simulation;

use super::Player;
use crate::{
    shell::Tab,
    ui::{IconButton, icons},
    workspace::Workspace,
};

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
    let play_or_pause =
        move || if player.playing.get() { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
    view! {
        <Show when=move || player.run.read().is_some()>
            <div class="playback row" role="group" aria-label="Playback">
                <p class="playback-place">
                    <span class="hint truncate">{progress}</span>
                    <strong class="truncate" aria-live=move || if player.playing.get() { "off" } else { "polite" }>
                        {move || player.state_name()}
                    </strong>
                </p>
                <IconButton glyph=icons::STEP_BACK label="Step back" disabled=Signal::derive(move || player.at_start()) on_press=move || player.steer(Simulation::step_back) />
                <Show when=replaying>
                    <IconButton
                        glyph=Signal::derive(move || play_or_pause().0)
                        label=Signal::derive(move || play_or_pause().1.to_owned())
                        on_press=toggle
                    />
                </Show>
                <IconButton glyph=icons::STEP_FORWARD label="Step forward" disabled=Signal::derive(move || player.at_end()) on_press=forward />
                <IconButton glyph=icons::X label="Back to editing" on_press=stop />
            </div>
        </Show>
    }
}
