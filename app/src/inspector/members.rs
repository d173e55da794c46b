//! The forms for what the diagram does not show: a variable, a function, an event and an item.

use leptos::prelude::*;
use serde_json::Value;
use shared::fsm::{Edit, Fsm, Parameter};

use super::{
    binding::Binding,
    fields::{
        CUSTOM_ERROR, CheckField, NameField, StateField, TextField, expression_field,
        parameter_fields, rows,
    },
    graph::transitions_where,
    lists::{ElementList, Section},
};

#[component]
pub fn VariableForm(index: usize) -> impl IntoView {
    let variable = Binding::new(
        move |fsm| fsm.variables.get(index).cloned(),
        move |new| Edit::ReplaceVariable(index, new),
    );
    let initial_value =
        variable.map(|it| as_typed(it.initial_value), |it, text| it.initial_value = as_value(text));
    view! {
        <div class="section stack">
            <NameField value=variable.part(|it| &mut it.name) />
            <TextField label="Type" placeholder="A Solidity type" code=true value=variable.part(|it| &mut it.type_name) />
            <TextField label="Initial value" placeholder="The type's default" code=true value=initial_value />
            <CheckField label="Private: it has no getter" value=variable.part(|it| &mut it.private) />
        </div>
    }
}

fn as_typed(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// A number or a boolean only if it reads back exactly as typed, so no digit is ever lost.
fn as_value(text: String) -> Value {
    match serde_json::from_str::<Value>(&text) {
        Ok(value) if !value.is_string() && as_typed(value.clone()) == text => value,
        _ if text.is_empty() => Value::Null,
        _ => Value::String(text),
    }
}

#[component]
pub fn FunctionForm(index: usize) -> impl IntoView {
    let function = Binding::new(
        move |fsm| fsm.functions.get(index).cloned(),
        move |new| Edit::ReplaceFunction(index, new),
    );
    let name = function.part(|it| &mut it.name);
    let body = function.map(
        |it| it.body.unwrap_or_default(),
        |it, body| it.body = Some(body).filter(|body| !body.is_empty()),
    );
    let needs_no_body = function.map(
        |it| it.body.is_some_and(|body| body.is_empty()),
        |it, needs_none| it.body = needs_none.then(String::new),
    );
    let state = |value| view! { <StateField label="State" bare=true value /> }.into_any();
    let uses = move |fsm: &Fsm| transitions_where(fsm, |_, it| it.action == *name.value.read());
    view! {
        <div class="section stack">
            <NameField value=name />
            <TextField label="What it does" multiline=true value=function.part(|it| &mut it.description) />
            <div class="row checks">
                <CheckField label="Payable" value=function.part(|it| &mut it.payable) />
                <CheckField label="View" value=function.part(|it| &mut it.view) />
                <CheckField label="Internal" value=function.part(|it| &mut it.internal) />
            </div>
            {rows("Parameters", "parameter", function.part(|it| &mut it.parameters), parameter_fields)}
            {rows("Returns", "return value", function.part(|it| &mut it.returns), parameter_fields)}
            {rows("Who may call (anyone, if none)", "caller", function.part(|it| &mut it.callers), expression_field)}
            {rows("Only in these states", "allowed state", function.part(|it| &mut it.only_in), state)}
            <TextField label="Body" placeholder="Solidity statements" code=true multiline=true value=body />
            <Show when=move || body.value.read().is_empty()>
                <CheckField label="Needs no body: its transitions say it all" value=needs_no_body />
            </Show>
        </div>
        <Section title="Revert strings and overrides" folded=true>
            <div class="stack">
                <TextField label="Message for other callers" placeholder=CUSTOM_ERROR value=function.part(|it| &mut it.caller_message) />
                <TextField label="Message for the wrong state" placeholder=CUSTOM_ERROR value=function.part(|it| &mut it.state_message) />
                {rows("Overrides", "overridden base", function.part(|it| &mut it.overrides), expression_field)}
            </div>
        </Section>
        <ElementList title="Transitions" elements=uses empty="None: it stands outside the lifecycle." />
    }
}

#[component]
pub fn EventForm(index: usize) -> impl IntoView {
    let event = Binding::new(
        move |fsm| fsm.events.get(index).cloned(),
        move |new| Edit::ReplaceEvent(index, new),
    );
    let name = event.part(|it| &mut it.name);
    let parameter = |parameter: Binding<Parameter>| {
        view! {
            <div class="field card inset">
                <div class="field-row">{parameter_fields(parameter)}</div>
                <div class="field-row">
                    <TextField label="Value" placeholder="Value to emit" bare=true code=true value=parameter.part(|it| &mut it.value) />
                    <CheckField label="Indexed" value=parameter.part(|it| &mut it.indexed) />
                </div>
            </div>
        }
        .into_any()
    };
    let uses = move |fsm: &Fsm| transitions_where(fsm, |_, it| it.trigger == *name.value.read());
    view! {
        <div class="section stack">
            <NameField value=name />
            {rows("Parameters", "parameter", event.part(|it| &mut it.parameters), parameter)}
        </div>
        <ElementList title="Transitions" elements=uses empty="No transition has this trigger." />
    }
}

#[component]
pub fn ItemForm(index: usize) -> impl IntoView {
    let item = Binding::new(
        move |fsm| fsm.items.get(index).cloned(),
        move |new| Edit::ReplaceItem(index, new),
    );
    view! {
        <div class="section stack">
            <div class="field-row">
                <NameField value=item.part(|it| &mut it.name) />
                <StateField label="Initial state" value=item.part(|it| &mut it.initial_state) />
            </div>
            <div class="field-row">
                <NameField label="Created by (function)" value=item.part(|it| &mut it.action) />
                <NameField label="Trigger (event)" value=item.part(|it| &mut it.trigger) />
            </div>
            <div class="field" role="group" aria-label="Key">
                <span class="field-label">"Key, which tells one from another"</span>
                <div class="field-row">{parameter_fields(item.part(|it| &mut it.key))}</div>
            </div>
            <div class="field-row">
                <TextField label="Key, if not passed" placeholder="A counter" code=true value=item.part(|it| &mut it.key.value) />
                <TextField label="Mapping's name" placeholder="The name, with an s" code=true value=item.part(|it| &mut it.collection) />
            </div>
            {rows("Stored for each", "field", item.part(|it| &mut it.fields), parameter_fields)}
        </div>
    }
}
