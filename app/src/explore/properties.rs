//! The Properties tab: claims about the order of steps, each with its verdict.

use leptos::prelude::*;
use shared::{
    explore::{
        Counterexample, PropertyKind, SCOPE_NOTE, Verdict, check_properties, check_property,
        occurrences,
    },
    fsm::{Edit, Occurrence, Property},
};

use super::{Player, traces::Traces};
use crate::{
    ui::{Button, Icon, IconButton, Select, Tone, icons, prose},
    workspace::Workspace,
};

/// A property and its verdict, in words.
#[derive(Clone, PartialEq)]
struct Judged {
    claim: String,
    tone: Tone,
    reason: String,
    counterexample: Option<Counterexample>,
}

#[component]
pub fn PropertiesView() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let judged = Memo::new(move |_| {
        let fsm = workspace.fsm.get();
        let judge = |(property, verdict): (&Property, Verdict)| Judged {
            claim: property.sentence(),
            tone: match verdict {
                Verdict::Holds => Tone::Success,
                Verdict::Fails(_) => Tone::Danger,
                _ => Tone::Warning,
            },
            reason: verdict.sentence(&fsm, property),
            counterexample: verdict.counterexample().cloned(),
        };
        fsm.properties.iter().zip(check_properties(&fsm)).map(judge).collect::<Vec<_>>()
    });
    let row = move |index: usize| {
        let judged = Memo::new(move |_| judged.read().get(index).cloned());
        move || judged.get().map(|judged| view! { <PropertyRow workspace index judged /> })
    };
    view! {
        <fieldset disabled=move || workspace.broken.get()>
            <div class="section stack">
                <h2>"Ordering properties"</h2>
                <p class="hint">{SCOPE_NOTE}</p>
                <ul class="verdicts" aria-label="Properties">
                    <For each=move || 0..judged.read().len() key=|index| *index children=row />
                </ul>
                <NewProperty workspace />
            </div>
            <Traces workspace />
        </fieldset>
    }
}

#[component]
fn PropertyRow(workspace: Workspace, index: usize, judged: Judged) -> impl IntoView {
    let player = expect_context::<Player>();
    let Judged { claim, tone, reason, counterexample } = judged;
    let evidence = counterexample.map(|counterexample| {
        let shown = counterexample.clone();
        view! {
            <Path workspace counterexample=shown />
            <Button class="small" glyph=icons::PLAY on_press=move || player.play(counterexample.clone())>
                "Play on the diagram"
            </Button>
        }
    });
    let remove = move || {
        player.start(None);
        workspace.edit("Remove a property", vec![Edit::RemoveProperty(index)]);
    };
    view! {
        <li class=format!("verdict card {}", tone.class())>
            <Icon glyph=tone.glyph() />
            <div class="verdict-words">
                <p>{prose(&claim)}</p>
                <p class="hint">{prose(&reason)}</p>
                {evidence}
            </div>
            <IconButton glyph=icons::X class="small" label=format!("Remove property {}", index + 1) on_press=remove />
        </li>
    }
}

/// A counterexample's actions, in which the step being played stands out.
#[component]
fn Path(workspace: Workspace, counterexample: Counterexample) -> impl IntoView {
    let player = expect_context::<Player>();
    let (steps, loop_start) = (counterexample.steps.clone(), counterexample.loop_start);
    let position = Memo::new(move |_| {
        let is_playing = player.counterexample.read().as_ref() == Some(&counterexample);
        player.run.read().as_ref().filter(|_| is_playing).map(|run| run.position())
    });
    let step = move |(index, id)| {
        view! {
            <li
                class="chip"
                class:looping=loop_start.is_some_and(|start| index >= start)
                aria-current=move || (position.get() == Some(index + 1)).then_some("step")
            >
                {(loop_start == Some(index)).then(|| view! { <Icon glyph=icons::REPEAT /> <span class="hint">"for ever: "</span> })}
                {move || workspace.fsm.read().transition(id).map(|it| it.action.clone())}
            </li>
        }
    };
    view! { <ol class="chips" aria-label="Shortest counterexample">{steps.into_iter().enumerate().map(step).collect_view()}</ol> }
}

#[component]
fn NewProperty(workspace: Workspace) -> impl IntoView {
    let player = expect_context::<Player>();
    let kind = RwSignal::new(0);
    let slots = [(); 3].map(|()| RwSignal::new(None::<Occurrence>));
    let choices = Memo::new(move |_| occurrences(&workspace.fsm.read()));
    let index_of = move |slot: usize| {
        choices.read().iter().position(|it| Some(it) == slots[slot].read().as_ref())
    };
    let property = Memo::new(move |_| {
        let chosen =
            (0..slots.len()).map_while(|slot| Some(choices.read()[index_of(slot)?].clone()));
        PropertyKind::ALL[kind.get()].build(&chosen.collect::<Vec<_>>())
    });
    let slot = move |(slot, letter): (usize, &&'static str)| {
        view! {
            <div class="row">
                <span class="step-number">{*letter}</span>
                <Select
                    label=*letter
                    placeholder="An action, or entering a state…"
                    options=Signal::derive(move || choices.read().iter().map(Occurrence::label).collect())
                    chosen=Signal::derive(move || index_of(slot))
                    on_choose=move |index: usize| slots[slot].set(choices.read_untracked().get(index).cloned())
                />
            </div>
        }
    };
    let add = move || {
        let Some(property) = property.get_untracked() else { return };
        let verdict = check_property(&workspace.fsm.read_untracked(), &property);
        workspace.edit("Add a property", vec![Edit::AddProperty(property)]);
        slots.iter().for_each(|slot| slot.set(None));
        if let Verdict::Fails(counterexample) = verdict {
            player.play(counterexample);
        }
    };
    view! {
        <div class="composer" role="group" aria-label="New property">
            <Select
                label="Kind of property"
                options=PropertyKind::ALL.map(|kind| kind.label().to_owned()).to_vec()
                chosen=Signal::derive(move || Some(kind.get()))
                on_choose=move |index| kind.set(index)
            />
            {move || PropertyKind::ALL[kind.get()].slots().iter().enumerate().map(slot).collect_view()}
            <Button glyph=icons::PLUS disabled=Signal::derive(move || property.read().is_none()) on_press=add>
                "Add property"
            </Button>
        </div>
    }
}
