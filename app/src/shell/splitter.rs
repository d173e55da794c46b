//! The handle that resizes the right pane.

use leptos::{
    ev::{KeyboardEvent, PointerEvent},
    prelude::*,
};

const NARROWEST: i32 = 360;
const WIDEST: i32 = 1000;
const KEY_STEP: i32 = 24;

#[component]
pub fn Splitter(width: RwSignal<i32>, usual: i32) -> impl IntoView {
    let resize = move |to: i32| width.set(to.clamp(NARROWEST, WIDEST));
    let handle = |event: &PointerEvent| event_target::<web_sys::Element>(event);
    let drag = move |event: PointerEvent| {
        if handle(&event).has_pointer_capture(event.pointer_id()) {
            let page_width = document().document_element().map_or(0, |page| page.client_width());
            resize(page_width - event.client_x());
        }
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => resize(width.get_untracked() + KEY_STEP),
        "ArrowRight" => resize(width.get_untracked() - KEY_STEP),
        _ => {}
    };
    view! {
        <div
            class="splitter wide-only"
            role="separator"
            tabindex="0"
            aria-label="Resize the details"
            aria-orientation="vertical"
            aria-valuemin=NARROWEST
            aria-valuemax=WIDEST
            aria-valuenow=move || width.get()
            on:pointerdown=move |event| {
                event.prevent_default();
                _ = handle(&event).set_pointer_capture(event.pointer_id());
            }
            on:pointermove=drag
            on:keydown=on_key
            on:dblclick=move |_| resize(usual)
        ></div>
    }
}
