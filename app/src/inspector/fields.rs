//! The controls from which the inspector's forms are made.

use std::sync::atomic::{AtomicUsize, Ordering};

use leptos::{
    ev::{Event, KeyboardEvent},
    prelude::*,
};
use shared::fsm::Parameter;

use super::binding::{Binding, Value};
use crate::{
    ui::{Button, IconButton, Select, icons, prose},
    workspace::Workspace,
};

/// What a call reverts with when the machine gives no message.
pub const CUSTOM_ERROR: &str = "None: a custom error is used";

fn unique_id() -> String {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    format!("field-{}", COUNT.fetch_add(1, Ordering::Relaxed))
}

/// Text that goes into the machine as it is typed.
#[component]
pub fn TextField(
    label: &'static str,
    value: Binding<String>,
    #[prop(optional)] placeholder: &'static str,
    /// It holds Solidity.
    #[prop(optional)]
    code: bool,
    #[prop(optional)] multiline: bool,
    /// It stands in a row, where its placeholder says what it is.
    #[prop(optional)]
    bare: bool,
) -> impl IntoView {
    let (place, refusal) = (unique_id(), RwSignal::new(None));
    let write = move |event: Event| {
        refusal.set(value.try_set(label, event_target_value(&event), Some(&place)).err());
    };
    let attributes = view! {
        <{..}
            class="input"
            class:mono=code
            placeholder=placeholder
            spellcheck=(!code).to_string()
            autocapitalize="off"
            data-page-history=true
            prop:value=move || value.value.get()
            on:input=write
        />
    };
    let control = if multiline {
        view! { <textarea rows="2" {..attributes}></textarea> }.into_any()
    } else {
        view! { <input {..attributes} /> }.into_any()
    };
    view! { <Labelled label bare refusal>{control}</Labelled> }
}

/// A name. It changes only once it is whole, since references follow it and it may be refused.
#[component]
pub fn NameField(
    #[prop(default = "Name")] label: &'static str,
    value: Binding<String>,
    #[prop(optional)] suggestions: Option<Memo<Vec<String>>>,
) -> impl IntoView {
    let (typed, refusal) = (RwSignal::new(None::<String>), RwSignal::new(None));
    let commit = move || {
        let Some(Some(name)) = typed.try_get_untracked() else { return };
        let outcome = value.try_set(label, name, None);
        if outcome.is_ok() {
            typed.try_set(None);
        }
        refusal.try_set(outcome.err());
    };
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Enter" if !event.is_composing() => commit(),
        "Escape" => {
            typed.set(None);
            refusal.set(None);
        }
        _ => {}
    };
    let list_id = suggestions.map(|_| unique_id());
    let is_focused = RwSignal::new(false);
    let list = suggestions.map(|names| {
        let options = move || {
            names.get().into_iter().map(|name| view! { <option value=name /> }).collect_view()
        };
        view! { <datalist id=list_id.clone()>{move || is_focused.get().then(options)}</datalist> }
    });
    view! {
        <Labelled label bare=false refusal>
            <input
                class="input"
                list=list_id
                spellcheck="false"
                autocapitalize="off"
                autocomplete="off"
                aria-invalid=move || refusal.read().is_some().to_string()
                data-page-history=move || typed.read().is_none()
                prop:value=move || typed.get().unwrap_or_else(|| value.value.get())
                on:input=move |event| typed.set(Some(event_target_value(&event)))
                on:focus=move |_| is_focused.set(true)
                on:blur=move |_| {
                    is_focused.try_set(false);
                    commit();
                }
                on:keydown=on_key
            />
        </Labelled>
        {list}
    }
}

#[component]
fn Labelled(
    label: &'static str,
    bare: bool,
    refusal: RwSignal<Option<String>>,
    children: Children,
) -> impl IntoView {
    let reason = move || {
        refusal.get().map(
            |reason| view! { <p class="hint toned danger" role="alert">{prose(&reason)}"."</p> },
        )
    };
    view! {
        <div class="field">
            <label class="field">
                <span class="field-label" class:visually-hidden=bare>{label}</span>
                {children()}
            </label>
            {reason}
        </div>
    }
}

#[component]
pub fn CheckField(label: &'static str, value: Binding<bool>) -> impl IntoView {
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=move || value.value.get()
                on:change=move |event| value.update(label, |it| *it = event_target_checked(&event))
            />
            {label}
        </label>
    }
}

pub fn state_names(workspace: Workspace) -> Memo<Vec<String>> {
    Memo::new(move |_| workspace.fsm.read().states.iter().map(|it| it.name.clone()).collect())
}

/// One of the machine's states, by name.
#[component]
pub fn StateField(
    label: &'static str,
    value: Binding<String>,
    #[prop(optional)] bare: bool,
) -> impl IntoView {
    let names = state_names(expect_context());
    let missing = move || match value.value.read().as_str() {
        "" => "Choose a state…".into(),
        name => format!("{name} (not defined)"),
    };
    view! {
        <div class="field">
            <span class="field-label" hidden=bare>{label}</span>
            <Select
                label
                options=names
                chosen=Signal::derive(move || names.read().iter().position(|it| *it == *value.value.read()))
                placeholder=Signal::derive(missing)
                on_choose=move |index: usize| {
                    value.update(label, |name| name.clone_from(&names.read_untracked()[index]));
                }
            />
        </div>
    }
}

/// A list that grows and shrinks, with `row` making each entry's fields.
pub fn rows<T: Value>(
    label: &'static str,
    noun: &'static str,
    list: Binding<Vec<T>>,
    row: fn(Binding<T>) -> AnyView,
) -> AnyView {
    let entry = move |index: usize| {
        view! {
            <div class="field-row">
                {row(list.at(index))}
                <IconButton
                    glyph=icons::X
                    class="small"
                    label=format!("Remove {noun} {}", index + 1)
                    on_press=move || list.update(label, |list| drop(list.remove(index)))
                />
            </div>
        }
    };
    let add = move || list.update(label, |list| list.push(T::default()));
    view! {
        <div class="field" role="group" aria-label=label>
            <div class="row">
                <span class="field-label grow">{label}</span>
                <Button class="ghost small" glyph=icons::PLUS on_press=add attr:aria-label=format!("Add {noun}")>
                    "Add"
                </Button>
            </div>
            <For each=move || 0..list.value.read().len() key=|index| *index children=entry />
        </div>
    }
    .into_any()
}

pub fn parameter_fields(parameter: Binding<Parameter>) -> AnyView {
    view! {
        <TextField label="Type" placeholder="Type" bare=true code=true value=parameter.part(|it| &mut it.type_name) />
        <TextField label="Name" placeholder="Name" bare=true code=true value=parameter.part(|it| &mut it.name) />
    }
    .into_any()
}

pub fn expression_field(value: Binding<String>) -> AnyView {
    view! { <TextField label="Solidity" placeholder="Solidity" bare=true code=true value /> }
        .into_any()
}
