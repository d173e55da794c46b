//! A floating bar that steps through something.

use leptos::prelude::*;

use super::{IconButton, icons};

#[component]
pub fn Playback(
    #[prop(into)] caption: Signal<Option<String>>,
    #[prop(into)] place: Signal<Option<String>>,
    #[prop(into)] at_start: Signal<bool>,
    #[prop(into)] at_end: Signal<bool>,
    /// `None` where it cannot play by itself.
    #[prop(into)]
    playing: Signal<Option<bool>>,
    #[prop(into)] on_back: UnsyncCallback<()>,
    #[prop(into)] on_forward: UnsyncCallback<()>,
    #[prop(into)] on_toggle: UnsyncCallback<()>,
    #[prop(into)] on_stop: UnsyncCallback<()>,
) -> impl IntoView {
    let is_playing = move || playing.get() == Some(true);
    let toggle = move || if is_playing() { (icons::PAUSE, "Pause") } else { (icons::PLAY, "Play") };
    view! {
        <div class="playback row" role="group" aria-label="Playback">
            <p class="playback-place">
                <span class="hint truncate">{caption}</span>
                <strong class="truncate" aria-live=move || if is_playing() { "off" } else { "polite" }>{place}</strong>
            </p>
            <IconButton glyph=icons::STEP_BACK label="Step back" disabled=at_start on_press=on_back />
            <Show when=move || playing.get().is_some()>
                <IconButton
                    glyph=Signal::derive(move || toggle().0)
                    label=Signal::derive(move || toggle().1.to_owned())
                    on_press=on_toggle
                />
            </Show>
            <IconButton glyph=icons::STEP_FORWARD label="Step forward" disabled=at_end on_press=on_forward />
            <IconButton glyph=icons::X label="Back to editing" on_press=on_stop />
        </div>
    }
}
