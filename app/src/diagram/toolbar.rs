//! The buttons over the canvas, with which touch alone can do everything, and the line of advice.

use leptos::prelude::*;
use shared::fsm::Element;

use super::camera::ZOOM_STEP;
use super::canvas::{Canvas, Link};
use crate::ui::{Glyph, Icon, icons, prose};

struct Tool {
    glyph: Glyph,
    name: &'static str,
    key: &'static str,
    run: fn(Canvas),
    is_enabled: fn(Canvas) -> bool,
    is_pressed: Option<fn(Canvas) -> bool>,
}

fn tool(glyph: Glyph, name: &'static str, key: &'static str, run: fn(Canvas)) -> Tool {
    Tool { glyph, name, key, run, is_enabled: has_states, is_pressed: None }
}

fn has_states(canvas: Canvas) -> bool {
    canvas.fsm.with(|fsm| !fsm.states.is_empty())
}

fn editing_tools() -> [Tool; 8] {
    [
        Tool {
            is_enabled: |_| true,
            ..tool(icons::SQUARE_PLUS, "Add state", "N", Canvas::add_state_nearby)
        },
        Tool {
            is_pressed: Some(|canvas| canvas.linking.with(Option::is_some)),
            ..tool(icons::ARROW_RIGHT, "Add transition", "T", |canvas| match canvas.linking.get() {
                Some(_) => canvas.linking.set(None),
                None => canvas.start_transition(),
            })
        },
        Tool {
            is_enabled: |canvas| canvas.only_selected().is_some(),
            ..tool(icons::PENCIL, "Rename", "Enter", |canvas| canvas.rename(canvas.selected()))
        },
        Tool {
            is_enabled: |canvas| matches!(canvas.only_selected(), Some(Element::State(_))),
            ..tool(icons::INITIAL, "Make initial", "I", Canvas::make_initial)
        },
        Tool {
            is_enabled: |canvas| !canvas.selected_states().is_empty(),
            is_pressed: Some(Canvas::is_selection_final),
            ..tool(icons::FINAL, "Make final", "F", Canvas::toggle_final)
        },
        Tool {
            is_enabled: |canvas| !canvas.selected().is_empty(),
            ..tool(icons::TRASH, "Delete selection", "Delete", Canvas::delete_selection)
        },
        Tool {
            is_pressed: Some(|canvas| canvas.selects_several.get()),
            ..tool(icons::MARQUEE, "Select several", "hold Shift", |canvas| {
                canvas.selects_several.update(|is_on| *is_on = !*is_on);
            })
        },
        tool(icons::NETWORK, "Arrange", "L", Canvas::arrange),
    ]
}

fn button(
    canvas: Canvas,
    Tool { glyph, name, key, run, is_enabled, is_pressed }: Tool,
) -> impl IntoView {
    let is_enabled = Memo::new(move |_| is_enabled(canvas));
    let press = move |event: web_sys::MouseEvent| {
        // A click hands the keys back to the canvas. So does a tool whose work goes on there.
        if event.detail() > 0 || matches!(key, "T" | "Delete") {
            canvas.focus();
        }
        run(canvas);
    };
    view! {
        <button
            type="button"
            class="button ghost icon-only"
            aria-label=name
            title=format!("{name} ({key})")
            aria-pressed=move || is_pressed.map(|is_pressed| is_pressed(canvas).to_string())
            disabled=move || !is_enabled.get()
            on:click=press
        >
            <Icon glyph />
        </button>
    }
}

#[component]
pub fn Toolbars(canvas: Canvas) -> impl IntoView {
    let button = move |tool| button(canvas, tool);
    let help =
        tool(icons::KEYBOARD, "Diagram shortcuts", "?", |canvas| canvas.shows_help.set(true));
    let percent = Memo::new(move |_| ((canvas.camera.get().zoom * 100.0).round() as u32).max(1));
    let advice = Memo::new(move |_| {
        let asked = canvas.linking.get().map(|linking| match linking.link {
            Link::Start => "Choose the state that the transition leaves.",
            Link::SourceOf(_) => "Choose the new source state.",
            Link::From(_) | Link::TargetOf(_) if canvas.uses_keyboard.get() => {
                "Arrows choose the target, Enter connects, N adds a new state."
            }
            Link::From(_) | Link::TargetOf(_) => {
                "Choose the target, or empty space for a new state."
            }
        });
        canvas.refusal.get().or(asked.map(String::from))
    });
    view! {
        <div class="diagram-tools editing" role="group" aria-label="Edit the diagram" hidden=move || !canvas.is_editable()>
            {editing_tools().map(button)}
        </div>
        <div class="diagram-tools viewing" role="group" aria-label="View of the diagram">
            {button(tool(icons::MINUS, "Zoom out", "-", |canvas| canvas.zoom(1.0 / ZOOM_STEP)))}
            <span class="diagram-zoom">{move || format!("{}%", percent.get())}</span>
            {button(tool(icons::PLUS, "Zoom in", "+", |canvas| canvas.zoom(ZOOM_STEP)))}
            {button(tool(icons::MAXIMIZE, "Fit to view", "0", Canvas::fit))}
            {button(Tool { is_enabled: |_| true, ..help })}
        </div>
        <div class="diagram-advice" aria-live="polite" class:refused=move || canvas.refusal.with(Option::is_some)>
            {move || advice.get().map(|advice| view! { <p>{prose(&advice)}</p> })}
        </div>
    }
}
