//! The canvas: draws a machine, and turns mouse, touch and keyboard into edits. It knows no drafts.

mod camera;
mod canvas;
mod commands;
mod help;
mod keyboard;
mod layers;
mod mark;
mod overlay;
mod pointer;
mod rename;
mod toolbar;

use std::collections::HashMap;
use std::sync::Arc;

use leptos::{html, prelude::*};
use shared::fsm::{Edit, Element, Fsm};

use crate::ui::{Button, EmptyState, icons};
use canvas::Canvas;
pub use mark::Mark;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Edit,
    /// For a machine that streams in, or a diff. The view follows it as it grows.
    View,
    /// A transition marked `Enabled` fires on a click or Enter.
    Simulate,
}

/// The element that was created, or why nothing changed.
pub type EditOutcome = Result<Option<Element>, String>;

/// Fills its parent. It scrolls to an element that is selected elsewhere or marked `Current`.
#[component]
pub fn Diagram(
    #[prop(into)] fsm: Signal<Arc<Fsm>>,
    selection: RwSignal<Vec<Element>>,
    #[prop(into)] marks: Signal<HashMap<Element, Mark>>,
    #[prop(into)] mode: Signal<Mode>,
    /// One undo step. The host calls `shared::diagram::pin` on the machine, then applies the edits.
    on_edit: Callback<Vec<Edit>, EditOutcome>,
    on_fire: Callback<Element>,
    /// Change this when another machine is opened, and the view fits it.
    #[prop(optional, into)]
    opened: Signal<String>,
    /// How far a small machine is enlarged to fill the view.
    #[prop(optional)]
    max_fitted_zoom: Option<f64>,
) -> impl IntoView {
    let canvas = Canvas::new(fsm, selection, marks, mode, on_edit, on_fire);
    let canvas = Canvas { max_fitted_zoom, ..canvas };
    let frame = NodeRef::<html::Div>::new();
    canvas.watch_size(frame);
    canvas.follow(opened);
    let pointers = pointer::Pointers::new(canvas);
    let parts = layers::Parts::new(canvas);
    let camera = canvas.camera;
    let is_empty = Memo::new(move |_| fsm.with(|fsm| fsm.states.is_empty()));

    view! {
        <div
            class="diagram"
            node_ref=frame
            class:editable=move || mode.get() == Mode::Edit
            class:linking=move || canvas.linking.with(Option::is_some)
            class:distant=move || camera.get().zoom < camera::LEAST_ZOOM_WITH_TEXT
            class:keyboard=move || canvas.uses_keyboard.get()
        >
            <svg
                node_ref=canvas.surface
                class="diagram-surface"
                role="listbox"
                tabindex="0"
                aria-label="State diagram"
                aria-description="Arrow keys move among states and transitions. Press ? for all shortcuts."
                aria-multiselectable="true"
                aria-activedescendant=move || parts.cursor_id()
                style:background-position=move || camera.get().dots_position()
                style:background-size=move || camera.get().dots_size()
                on:pointerdown=move |event| pointers.down(&event)
                on:pointermove=move |event| pointers.moved(&event)
                on:pointerup=move |event| pointers.up(&event)
                on:pointercancel=move |_| pointers.cancel()
                on:pointerleave=move |_| canvas.hovered.set(None)
                on:dblclick=move |event| pointers.double_click(&event)
                on:touchend=|event| if event.cancelable() { event.prevent_default() }
                on:wheel=move |event| pointers.wheel(&event)
                on:keydown=move |event| keyboard::press(canvas, pointers, &event)
                on:keyup=move |event| if event.key() == "Tab" { canvas.uses_keyboard.set(true) }
            >
                <g transform=move || camera.get().transform()>
                    <layers::Layers parts />
                    <overlay::Overlay canvas />
                </g>
            </svg>
            <Show when=move || is_empty.get()>
                <Empty canvas />
            </Show>
            <rename::RenameField canvas />
            <toolbar::Toolbars canvas />
            <help::Help open=canvas.shows_help />
        </div>
    }
}

#[component]
fn Empty(canvas: Canvas) -> impl IntoView {
    let content = move || {
        match canvas.mode.get() {
        Mode::Edit => view! {
            <EmptyState glyph=icons::WORKFLOW title="Start with a state">
                <p>"Double-click anywhere to add one, then drag from its handle to draw a transition."</p>
                <Button class="primary" glyph=icons::PLUS on_press=move || canvas.add_state_nearby()>
                    "Add the first state"
                </Button>
            </EmptyState>
        }
        .into_any(),
        Mode::View | Mode::Simulate => view! {
            <EmptyState glyph=icons::WORKFLOW title="No states yet">
                <p>"They are drawn here as soon as the machine has any."</p>
            </EmptyState>
        }
        .into_any(),
    }
    };
    view! { <div class="diagram-empty">{content}</div> }
}
