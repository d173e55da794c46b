//! Every operation by keyboard. `help.rs` lists the keys.

use leptos::prelude::*;
use shared::diagram::Point;
use shared::fsm::Element;
use web_sys::KeyboardEvent;

use super::camera::ZOOM_STEP;
use super::canvas::{Aim, Canvas, Link, Linking, state_index};
use super::pointer::Pointers;

const NUDGE: f64 = 10.0;

pub fn press(canvas: Canvas, pointers: Pointers, event: &KeyboardEvent) {
    let key = event.key().to_lowercase();
    // AltGr, which many keyboards need for brackets, arrives as Control and Alt.
    let with_command = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    let is_handled = match canvas.linking.get() {
        _ if event.alt_key() && !event.ctrl_key() && key.starts_with("arrow") => false,
        _ if key == "escape" && pointers.abandon() => true,
        Some(linking) => !with_command && choose_end(canvas, linking, &key),
        None if with_command => extend_selection(canvas, &key),
        None => {
            (canvas.is_editable() && edit(canvas, &key, event.shift_key())) || look(canvas, &key)
        }
    };
    if is_handled {
        event.prevent_default();
        canvas.uses_keyboard.set(true);
    }
}

fn arrow(key: &str) -> Option<Point> {
    match key {
        "arrowdown" => Some(Point::DOWN),
        "arrowup" => Some(Point::DOWN * -1.0),
        "arrowright" => Some(Point::RIGHT),
        "arrowleft" => Some(Point::RIGHT * -1.0),
        _ => None,
    }
}

/// Where a key leads from `from`, among the elements that are `wanted`. None for other keys.
fn step(
    canvas: Canvas,
    from: Option<Element>,
    key: &str,
    wanted: fn(Element) -> bool,
) -> Option<Element> {
    let scene = canvas.scene();
    let mut all: Vec<Element> =
        scene.boxes().map(|(element, _)| element).filter(|it| wanted(*it)).collect();
    // In reading order: each state, then the transitions that leave it.
    all.sort_by_key(|element| match *element {
        Element::State(state) => (state, None),
        Element::Transition(id) => (id.state, Some(id.index)),
        _ => (usize::MAX, None),
    });
    let at = all.iter().position(|element| Some(*element) == from);
    let index = match (key, at) {
        ("home", _) => 0,
        ("end", _) => all.len().checked_sub(1)?,
        ("]" | "pagedown", Some(at)) => (at + 1) % all.len(),
        ("[" | "pageup", Some(at)) => (at + all.len() - 1) % all.len(),
        ("]" | "pagedown" | "[" | "pageup", None) => 0,
        (_, None) => arrow(key).map(|_| 0)?,
        (_, Some(at)) => return scene.neighbour(all[at], arrow(key)?, wanted).or(from),
    };
    all.get(index).copied()
}

fn look(canvas: Canvas, key: &str) -> bool {
    let cursor = canvas.cursor.get().filter(|it| canvas.scene().box_of(*it).is_some());
    match (key, cursor) {
        ("+" | "=", _) => canvas.zoom(ZOOM_STEP),
        ("-", _) => canvas.zoom(1.0 / ZOOM_STEP),
        ("0", _) => canvas.fit(),
        ("?", _) => canvas.shows_help.set(true),
        ("escape", _) => canvas.select(Vec::new()),
        ("enter" | " ", Some(element)) if canvas.fire(element) => {}
        (" ", Some(element)) => canvas.toggle(element),
        _ => {
            let Some(next) = step(canvas, cursor, key, |_| true) else { return false };
            canvas.select(vec![next]);
            canvas.reveal(next);
        }
    }
    true
}

fn extend_selection(canvas: Canvas, key: &str) -> bool {
    if key == "a" {
        canvas.select(canvas.scene().boxes().map(|(element, _)| element).collect());
        return true;
    }
    let next = arrow(key).and_then(|_| step(canvas, canvas.cursor.get(), key, |_| true));
    next.inspect(|&next| {
        canvas.cursor.set(Some(next));
        canvas.reveal(next);
    })
    .is_some()
}

fn edit(canvas: Canvas, key: &str, with_shift: bool) -> bool {
    match (key, canvas.only_selected()) {
        ("n", _) => canvas.add_state_nearby(),
        ("t", _) => canvas.start_transition(),
        ("r", Some(Element::Transition(id))) => {
            canvas.start_link(if with_shift { Link::SourceOf(id) } else { Link::TargetOf(id) });
        }
        ("enter" | "f2", Some(element)) => canvas.rename(vec![element]),
        ("delete" | "backspace", _) => canvas.delete_selection(),
        ("i", _) => canvas.make_initial(),
        ("f", _) => canvas.toggle_final(),
        ("l", _) => canvas.arrange(),
        _ => {
            let Some(direction) = arrow(key).filter(|_| with_shift) else { return false };
            canvas.move_states(&canvas.selected_states(), direction * NUDGE);
            canvas.cursor.get().inspect(|element| canvas.reveal(*element));
        }
    }
    true
}

fn choose_end(canvas: Canvas, Linking { link, aim }: Linking, key: &str) -> bool {
    let state = if let Some(Aim::State(state)) = aim { Some(state) } else { None };
    match (key, aim) {
        ("escape", _) => canvas.linking.set(None),
        ("enter" | " ", Some(aim)) => canvas.finish_link(link, aim),
        ("n", _) => {
            let source = if let Link::From(source) = link { Some(source) } else { state };
            canvas.finish_link(link, Aim::Space(canvas.spot_below(source)));
        }
        _ => {
            let is_state = |element| state_index(element).is_some();
            let Some(next) = step(canvas, state.map(Element::State), key, is_state) else {
                return false;
            };
            canvas.linking.set(Some(Linking { link, aim: state_index(next).map(Aim::State) }));
            canvas.cursor.set(Some(next));
            canvas.reveal(next);
        }
    }
    true
}
