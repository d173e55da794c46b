//! The Run tab's layout: where the contract stands, and what can happen next.

use leptos::{html, prelude::*};
use shared::{
    evm::{Step, Target},
    fsm::Element,
    session::{Offer, Standing},
};

use super::{
    Run,
    forms::{Account, CallForm, Clock, DeployForm, Refusal},
    history::History,
    holdings::{Balances, Variables},
    saved::SavedRuns,
};
use crate::{
    chain::{build::WhenBuilt, line_of},
    ui::{Badge, Button, Icon, IconButton, Notice, Select, Tone, icons, prose},
};

#[component]
pub fn RunView() -> impl IntoView {
    let run = expect_context::<Run>();
    let is_deployed =
        move || run.shown.read().as_ref().is_some_and(|it| !it.snapshot.entries.is_empty());
    // A line that cannot be taken from here still opens its form, to see the contract refuse it.
    let selected = move || run.build.workspace.selected();
    Effect::watch(
        selected,
        move |element, _, _| _ = untrack(|| open_line(run, (*element)?)),
        false,
    );
    view! {
        <WhenBuilt>
            <Show when=is_deployed fallback=move || view! { <DeployForm run /> }>
                <Current run />
                <Offers run />
                <CallForm run />
                <History run />
                <Variables run />
                <Balances run />
            </Show>
            <SavedRuns run />
        </WhenBuilt>
    }
}

fn open_line(run: Run, element: Element) -> Option<()> {
    let shown = run.current()?;
    let (action, _) = line_of(&shown.built.setup.inputs.fsm, element)?;
    let name = shown.built.description.matching.function(action)?;
    let form = shown.built.description.forms.iter().find(|it| it.signature.name == name)?;
    run.open_function(Target::Contract, &form.signature.key);
    Some(())
}

#[component]
fn Current(run: Run) -> impl IntoView {
    let replay = move || {
        let replay = run.replay.get()?;
        Some(view! {
            <Notice tone=replay.tone>
                <div class="notice-row">
                    <p><strong>{replay.title} ". "</strong>{prose(&replay.message)}</p>
                    <Button class="small" on_press=move || run.end_replay()>"Close the replay"</Button>
                </div>
            </Notice>
        })
    };
    let count =
        Memo::new(move |_| run.shown.read().as_ref().map_or(0, |it| it.snapshot.machines.len()));
    view! {
        <div class="section stack">
            {replay}
            <For each=move || 0..count.get() key=|index| *index let:index>
                <MachineState run index />
            </For>
            <Clock run />
            <Show when=move || run.form.read().is_none()>
                <Refusal run />
            </Show>
        </div>
    }
}

#[component]
fn MachineState(run: Run, index: usize) -> impl IntoView {
    let standing = Memo::new(move |_| {
        let standing = run.shown.get().and_then(|it| it.snapshot.machines.get(index).cloned());
        standing.unwrap_or_default()
    });
    let matched = Memo::new(move |_| {
        run.shown.get()?.built.description.matching.machines.get(index).cloned()
    });
    let name = move || matched.get().map(|it| it.name).unwrap_or_default();
    let is_item = move || standing.read().is_keyed;
    let label =
        move || if is_item() { format!("State of the {}", name()) } else { "Current state".into() };
    let state = move || {
        standing.read().current().map_or_else(|| "None yet".into(), |it| it.state_name.clone())
    };
    let badge = move || {
        let fsm = run.build.workspace.fsm.get();
        match standing.read().current()?.state.and_then(|state| fsm.states.get(state)) {
            Some(state) if state.is_final => Some((Tone::Success, "Final")),
            Some(_) => None,
            None => Some((Tone::Danger, "Not in the diagram")),
        }
    };
    let options = move || {
        let Standing { instances, .. } = standing.get();
        instances.iter().map(|it| format!("{} {} · {}", name(), it.key, it.state_name)).collect()
    };
    let pick = move |at: usize| {
        let key = standing.read_untracked().instances.get(at).map(|it| it.key.clone());
        run.look(move |showing| {
            showing.picked.extend(key.map(|key| (index, (key, showing.position))))
        });
    };
    view! {
        <div class="row">
            <div class="grow">
                <p class="field-label">{label}</p>
                <p class="row wrap">
                    <output class="current-state" aria-label=label>{state}</output>
                    {move || badge().map(|(tone, words)| view! { <Badge tone>{words}</Badge> })}
                </p>
            </div>
            <Show when=move || is_item() && !standing.read().instances.is_empty()>
                <span class="chain-picker">
                    <Select
                        label=untrack(name)
                        options=Signal::derive(options)
                        chosen=Signal::derive(move || standing.read().picked)
                        on_choose=pick
                    />
                </span>
            </Show>
        </div>
        <Show when=move || matched.get().is_some_and(|it| it.variable.is_none() && it.states.len() > 1)>
            <p class="hint">"No variable was found to hold this state, so it is told from the calls that succeed."</p>
        </Show>
    }
}

#[component]
fn Offers(run: Run) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let offers = Memo::new(move |_| run.shown.get().map(|it| it.snapshot.offers.clone()));
    let offer = move |Offer { element, wait, call, obstacle }| {
        let shown = run.shown.get_untracked()?;
        let (action, target) = line_of(&shown.built.setup.inputs.fsm, element)?;
        let (glyph, words) = match obstacle {
            Some(obstacle) => (icons::PENCIL, obstacle),
            None if wait > 0 => (icons::PLAY, format!("{}, then {call}", Step::Wait(wait))),
            None => (icons::PLAY, call.to_string()),
        };
        let fire = move |_| {
            // This button may go, and the keyboard should stay among the offers.
            list.get_untracked().map(|list| list.focus());
            run.fire(element);
        };
        Some(view! {
            <div class="offer row">
                <button type="button" class="choice card grow" on:click=fire>
                    <Icon glyph />
                    <span class="grow"><strong>{action.to_owned()}</strong><span class="hint">{words}</span></span>
                    <span class="hint truncate">"→ " {target.to_owned()}</span>
                </button>
                <IconButton
                    glyph=icons::SLIDERS_HORIZONTAL
                    label=format!("Change the call to {action}")
                    on_press=move || run.open_form(call.clone())
                />
            </div>
        })
    };
    let choices = move || {
        match offers.get().unwrap_or_default() {
        offers if offers.is_empty() => {
            view! { <p class="hint">"No transition leaves this state. Step back, or call a function."</p> }
                .into_any()
        }
        offers => offers.into_iter().map(offer).collect_view().into_any(),
    }
    };
    view! {
        <div class="section stack">
            <div class="row">
                <h2 class="grow">"Next"</h2>
                <span class="chain-caller" title="Calls are offered from this account wherever it may make them">
                    <Account label="Act as" chosen=run.account on_choose=move |name| run.act_as(name) />
                </span>
            </div>
            <div node_ref=list class="choices" role="group" aria-label="Next transitions" tabindex="-1">{choices}</div>
        </div>
    }
}
