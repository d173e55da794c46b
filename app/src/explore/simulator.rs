//! The Simulate tab: where the run stands, what can happen next, and the log.

use leptos::{html, prelude::*};
use shared::{
    explore::Simulation,
    fsm::{Edit, TransitionId},
};

use super::Player;
use crate::{
    ui::{Badge, Button, EmptyState, Icon, Select, Tone, icons},
    workspace::Workspace,
};

#[component]
pub fn Simulator() -> impl IntoView {
    let (workspace, player) = (expect_context::<Workspace>(), expect_context::<Player>());
    let nothing = || {
        view! {
            <EmptyState glyph=icons::PLAY title="Nothing to simulate yet">
                "Give the machine an initial state, then step through it here."
            </EmptyState>
        }
    };
    view! {
        <Show when=move || player.run.read().is_some() fallback=nothing>
            <Current workspace player />
            <Choices workspace player />
            <Log workspace player />
        </Show>
    }
}

#[component]
fn Current(workspace: Workspace, player: Player) -> impl IntoView {
    let machines = Memo::new(move |_| workspace.fsm.read().machines());
    let names = move || {
        machines.read().iter().map(|it| it.name(&workspace.fsm.read()).to_owned()).collect()
    };
    let chosen = move || {
        let machine = player.run.read().as_ref()?.machine();
        machines.read().iter().position(|it| *it == machine)
    };
    let is_final = move || {
        let state = player.run.read().as_ref().map(Simulation::state);
        state.is_some_and(|state| {
            workspace.fsm.read().states.get(state).is_some_and(|it| it.is_final)
        })
    };
    view! {
        <div class="section stack">
            <Show when=move || { machines.read().len() > 1 }>
                <div class="field">
                    <span class="field-label">"Machine"</span>
                    <Select
                        label="Machine"
                        options=Signal::derive(names)
                        chosen=Signal::derive(chosen)
                        on_choose=move |index: usize| player.start(machines.read_untracked().get(index).copied())
                    />
                </div>
            </Show>
            <div class="row">
                <div class="grow">
                    <p class="field-label">"Current state"</p>
                    <p class="row">
                        <output class="current-state" aria-label="Current state">{move || player.state_name()}</output>
                        <Show when=is_final><Badge tone=Tone::Success>"Final"</Badge></Show>
                    </p>
                </div>
                <Button glyph=icons::ROTATE_CCW on_press=move || player.steer(Simulation::reset)>"Reset"</Button>
            </div>
        </div>
    }
}

#[component]
fn Choices(workspace: Workspace, player: Player) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let choice = move |id: TransitionId| {
        let transition = workspace.fsm.read().transition(id)?.clone();
        let condition =
            if transition.condition.is_empty() { transition.guard } else { transition.condition };
        let fire = move |_| {
            // This button may go, and the keyboard should stay among the choices.
            list.get_untracked().map(|list| list.focus());
            player.fire(id);
        };
        Some(view! {
            <button type="button" class="choice card" on:click=fire>
                <Icon glyph=icons::PLAY />
                <span class="grow">
                    <strong>{transition.action}</strong>
                    <span class="hint">{condition}</span>
                </span>
                <span class="hint truncate">"→ " {transition.target}</span>
            </button>
        })
    };
    let choices = move || match player.enabled() {
        enabled if enabled.is_empty() => {
            view! { <p class="hint">"Nothing leaves this state. Step back or reset."</p> }
                .into_any()
        }
        enabled => enabled.into_iter().map(choice).collect_view().into_any(),
    };
    view! {
        <div class="section stack">
            <h2>"Next"</h2>
            <div node_ref=list class="choices" role="group" aria-label="Enabled transitions" tabindex="-1">{choices}</div>
            <p class="hint">"Fire one here or on the diagram. Guards are shown, not evaluated."</p>
        </div>
    }
}

#[component]
fn Log(workspace: Workspace, player: Player) -> impl IntoView {
    let position = Memo::new(move |_| player.run.read().as_ref().map_or(0, Simulation::position));
    let length = move || player.run.read().as_ref().map_or(0, |run| run.log().len());
    let step = move |step: usize| {
        let (run, fsm) = (player.run.read(), workspace.fsm.read());
        let Some(before) = step.checked_sub(1) else {
            return Some((
                "Start".into(),
                fsm.states.get(run.as_ref()?.machine().initial)?.name.clone(),
            ));
        };
        let transition = fsm.transition(*run.as_ref()?.log().get(before)?)?;
        Some((transition.action.clone(), transition.target.clone()))
    };
    let row = move |index: usize| {
        let words = Memo::new(move |_| step(index).unwrap_or_default());
        view! {
            <li>
                <button
                    type="button"
                    class="list-row"
                    class:muted=move || { index > position.get() }
                    aria-current=move || (index == position.get()).to_string()
                    on:click=move |_| player.steer(|run| run.jump_to(index))
                >
                    <span class="step-number">{index}</span>
                    <span class="grow truncate">{move || words.get().0}</span>
                    <span class="hint truncate">"→ " {move || words.get().1}</span>
                </button>
            </li>
        }
    };
    let save = move || {
        let Some(run) = player.run.get_untracked() else { return };
        let trace = run.trace(&workspace.fsm.read_untracked());
        match workspace.try_edit("Add a trace", vec![Edit::AddTrace(trace)], None) {
            Ok(_) => {
                workspace.toasts.show(Tone::Success, "Saved. The Properties tab lists the traces.")
            }
            Err(reason) => workspace.toasts.show(Tone::Warning, format!("Not saved: {reason}.")),
        }
    };
    view! {
        <div class="section">
            <div class="row">
                <h2 class="grow">"Log"</h2>
                <Button class="ghost small" glyph=icons::LIST_CHECKS disabled=Signal::derive(move || player.at_start()) on_press=save>
                    "Save this run as a trace"
                </Button>
            </div>
            <ol class="element-list" aria-label="Log">
                <For each=move || 0..=length() key=|index| *index children=row />
            </ol>
        </div>
    }
}
