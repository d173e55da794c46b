//! A modal dialog. The browser's `<dialog>` keeps the focus inside and gives it back.

use leptos::{ev::PointerEvent, html, prelude::*};

use super::{IconButton, icons};

/// The children exist only while `open` is true.
#[component]
pub fn Dialog(
    open: RwSignal<bool>,
    #[prop(into)] title: Signal<String>,
    #[prop(optional)] wide: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match dialog.get() {
        // A moment later, so that the content is there to take the focus.
        Some(dialog) if open.get() => leptos::task::spawn_local(async move {
            leptos::task::tick().await;
            if open.try_get_untracked() == Some(true) {
                _ = dialog.show_modal();
            }
        }),
        Some(dialog) => dialog.close(),
        None => {}
    });
    let close_from_backdrop = move |event: PointerEvent| {
        if event.target() == dialog.get_untracked().map(|dialog| dialog.into()) {
            open.set(false);
        }
    };
    // The event arrives late, by which time the dialog may have been opened again.
    let closed = move |_: web_sys::Event| {
        if dialog.get_untracked().is_some_and(|dialog| !dialog.open()) {
            open.set(false);
        }
    };
    let shown = Memo::new(move |_| open.get());
    let content = move || {
        view! {
            <div class="dialog-header row">
                <h2 class="grow truncate">{move || title.get()}</h2>
                <IconButton glyph=icons::X label="Close" on_press=move || open.set(false) />
            </div>
            <div class="dialog-body stack">{children()}</div>
        }
    };
    view! {
        <dialog
            node_ref=dialog
            class="dialog"
            class:wide=wide
            aria-label=move || shown.get().then(|| title.get())
            on:close=closed
            on:pointerdown=close_from_backdrop
        >
            {move || shown.get().then(&content)}
        </dialog>
    }
}
