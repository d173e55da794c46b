//! The forms for what the diagram shows: a state and a transition.

use leptos::prelude::*;
use shared::fsm::{Edit, Element, Fsm, Transition, TransitionId};

use super::{
    binding::Binding,
    fields::{CUSTOM_ERROR, CheckField, NameField, StateField, TextField, state_names},
    lists::{ElementList, is_initial},
    name_of,
};
use crate::{
    ui::{Badge, Button, Select, Tone, icons},
    workspace::Workspace,
};

/// The transitions that pass a test, given their source's index.
pub fn transitions_where(fsm: &Fsm, test: impl Fn(usize, &Transition) -> bool) -> Vec<Element> {
    let passing = fsm.transitions().filter(|(id, transition)| test(id.state, transition));
    passing.map(|(id, _)| Element::Transition(id)).collect()
}

fn names(workspace: Workspace, list: fn(&Fsm) -> Vec<String>) -> Memo<Vec<String>> {
    Memo::new(move |_| list(&workspace.fsm.read()))
}

#[component]
pub fn StateForm(workspace: Workspace, state: usize) -> impl IntoView {
    let name = name_of(Element::State(state), move |fsm| Some(&fsm.states.get(state)?.name));
    let is_final = Binding::new(
        move |fsm| Some(fsm.states.get(state)?.is_final),
        move |is_final| Edit::SetFinal { state, is_final },
    );
    let make_initial =
        move || _ = workspace.edit("Set the initial state", vec![Edit::SetInitial(state)]);
    let add = move |to| {
        _ = workspace.edit("Add a transition", vec![Edit::AddTransition { from: state, to }])
    };
    let incoming = move |fsm: &Fsm| {
        transitions_where(fsm, |from, it| from != state && it.target == *name.value.read())
    };
    view! {
        <div class="section stack">
            <NameField value=name />
            <div class="row spread">
                <CheckField label="Final: the lifecycle is meant to end here" value=is_final />
                <Show
                    when=move || !is_initial(&workspace.fsm.read(), &name.value.read())
                    fallback=|| view! { <Badge tone=Tone::Info>"Initial"</Badge> }
                >
                    <Button class="small" glyph=icons::FLAG on_press=make_initial>"Make initial"</Button>
                </Show>
            </div>
        </div>
        <ElementList
            title="Transitions out"
            elements=move |fsm| transitions_where(fsm, |from, _| from == state)
            empty="Nothing leaves this state."
        />
        <div class="section continued">
            <Select
                label="Add a transition to"
                placeholder="Add a transition to…"
                options=state_names(workspace)
                chosen=None
                on_choose=add
            />
        </div>
        <ElementList title="Transitions in" elements=incoming empty="No other state leads here." />
    }
}

#[component]
pub fn TransitionForm(workspace: Workspace, id: TransitionId) -> impl IntoView {
    let transition = Binding::new(
        move |fsm| fsm.transition(id).cloned(),
        move |new| Edit::ReplaceTransition(id, new),
    );
    let action = Binding::new(
        move |fsm| Some(fsm.transition(id)?.action.clone()),
        move |name| Edit::SetAction { transition: id, name },
    );
    let trigger = Binding::new(
        move |fsm| Some(fsm.transition(id)?.trigger.clone()),
        move |name| Edit::SetTrigger { transition: id, name },
    );
    let functions =
        names(workspace, |fsm| fsm.functions.iter().map(|it| it.name.clone()).collect());
    let events = names(workspace, |fsm| fsm.events.iter().map(|it| it.name.clone()).collect());
    let set_source = move |state| {
        workspace.edit("Reconnect a transition", vec![Edit::SetSource { transition: id, state }]);
    };
    let declarations = move |_: &Fsm| {
        let find = |names: Memo<Vec<String>>, name: Binding<String>| {
            names.read().iter().position(|it| *it == *name.value.read())
        };
        let function = find(functions, action).map(Element::Function);
        function.into_iter().chain(find(events, trigger).map(Element::Event)).collect()
    };
    view! {
        <div class="section stack">
            <div class="field-row">
                <div class="field">
                    <span class="field-label">"From"</span>
                    <Select label="From" options=state_names(workspace) chosen=Some(id.state) on_choose=set_source />
                </div>
                <StateField label="To" value=transition.part(|it| &mut it.target) />
            </div>
            <div class="field-row">
                <NameField label="Action (function)" value=action suggestions=functions />
                <NameField label="Trigger (event)" value=trigger suggestions=events />
            </div>
            <TextField label="Condition" placeholder="When it is allowed, in words" multiline=true value=transition.part(|it| &mut it.condition) />
            <TextField label="Guard" placeholder="A Solidity expression" code=true multiline=true value=transition.part(|it| &mut it.guard) />
            <div class="field-row">
                <TextField label="Allowed from" placeholder="A timestamp" code=true value=transition.part(|it| &mut it.after) />
                <TextField label="Allowed until" placeholder="A timestamp" code=true value=transition.part(|it| &mut it.before) />
            </div>
            <TextField label="Message when refused" placeholder=CUSTOM_ERROR value=transition.part(|it| &mut it.message) />
        </div>
        <ElementList title="Function and event" elements=declarations empty="Neither is declared." />
    }
}
