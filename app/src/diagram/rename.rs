//! A text field laid over a state or a label, to rename it in place.

use leptos::{html, prelude::*};
use shared::fsm::{Edit, Element, Fsm};
use web_sys::KeyboardEvent;

use super::canvas::Canvas;

#[component]
pub fn RenameField(canvas: Canvas) -> impl IntoView {
    let element = Memo::new(move |_| canvas.renaming.with(|all| all.first().copied()));
    move || element.get().filter(|_| canvas.is_editable()).map(|element| field(canvas, element))
}

fn name_of(fsm: &Fsm, element: Element) -> Option<String> {
    match element {
        Element::State(index) => fsm.states.get(index).map(|state| state.name.clone()),
        Element::Transition(id) => fsm.transition(id).map(|transition| transition.action.clone()),
        Element::Item(index) => fsm.items.get(index).map(|item| item.action.clone()),
        _ => None,
    }
}

/// Typing the name of another function picks that function. Any other name renames this one.
fn edit_for(fsm: &Fsm, element: Element, old: &str, name: String) -> Edit {
    let function = |name: &str| fsm.functions.iter().position(|function| function.name == name);
    match (element, function(old).filter(|_| function(&name).is_none())) {
        (Element::Transition(_) | Element::Item(_), Some(index)) => {
            Edit::Rename { element: Element::Function(index), name }
        }
        (Element::Transition(transition), None) if !name.is_empty() => {
            Edit::SetAction { transition, name }
        }
        (Element::Item(index), None) if let Some(item) = fsm.items.get(index) => {
            Edit::ReplaceItem(index, shared::fsm::Item { action: name, ..item.clone() })
        }
        _ => Edit::Rename { element, name },
    }
}

fn field(canvas: Canvas, element: Element) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    let old = StoredValue::new(
        canvas.fsm.with_untracked(|fsm| name_of(fsm, element)).unwrap_or_default(),
    );
    input.on_load(move |input| {
        input.set_value(&old.read_value());
        _ = input.focus();
        input.select();
    });
    let is_open =
        move || canvas.renaming.try_with(|all| all.first() == Some(&element)) == Some(true);
    let commit = move || {
        let name = input.get().map(|input| input.value().trim().to_owned()).unwrap_or_default();
        let (fsm, old) = (canvas.fsm.get(), old.get_value());
        // After an undo, this index may be another element's.
        let is_moot = name == old || name_of(&fsm, element).is_none_or(|now| now != old);
        is_moot || canvas.edit(vec![edit_for(&fsm, element, &old, name)]).is_ok()
    };
    let on_key = move |event: KeyboardEvent| {
        let rest = match event.key().as_str() {
            _ if event.is_composing() => return,
            "Enter" if commit() => canvas.renaming.get().split_off(1),
            "Escape" => Vec::new(),
            _ => return,
        };
        event.prevent_default();
        canvas.refusal.set(None);
        canvas.rename(rest);
        canvas.focus();
    };
    let on_blur = move |_| {
        if is_open() {
            commit();
            canvas.renaming.set(Vec::new());
        }
    };
    let place = Memo::new(move |_| {
        let (camera, rect) =
            (canvas.camera.get(), canvas.scene().box_of(element).unwrap_or_default());
        let (centre, width) =
            (camera.to_screen(rect.centre()), (rect.size().x * camera.zoom).max(150.0));
        let left = centre.x.min(canvas.size.get().x - width / 2.0).max(width / 2.0);
        [left, centre.y, width, rect.size().y * camera.zoom + 4.0]
            .map(|length| format!("{length}px"))
    });
    view! {
        <input
            node_ref=input
            class="input diagram-rename"
            aria-label=if matches!(element, Element::State(_)) { "State name" } else { "Action name" }
            aria-invalid=move || canvas.refusal.with(Option::is_some).to_string()
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            style:left=move || place.read()[0].clone()
            style:top=move || place.read()[1].clone()
            style:width=move || place.read()[2].clone()
            style:height=move || place.read()[3].clone()
            on:keydown=on_key
            on:blur=on_blur
        />
    }
    .into_any()
}
