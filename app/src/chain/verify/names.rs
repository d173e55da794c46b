//! Which variable, value, function and event each of the machine's names was matched to.

use std::collections::BTreeMap;

use leptos::prelude::*;
use shared::verify::{Corrections, MachineMatch, NameMatch};

use crate::{
    chain::build::Build,
    ui::{Button, Notice, Select, Tone, prose},
};

const NOTHING: &str = "(none)";

/// One of the lists of corrections.
type Kind = fn(&mut Corrections) -> &mut BTreeMap<String, String>;

#[component]
pub fn Names() -> impl IntoView {
    let build = expect_context::<Build>();
    let hints = build.workspace.hints;
    let is_corrected = move || hints.read().corrections != Corrections::default();
    let ignored = move || {
        let notice = |why: &String| {
            let why = prose(why);
            view! { <Notice tone=Tone::Warning>"A correction is left out. " {why}</Notice> }
        };
        Some(build.built.get()?.description.ignored.iter().map(notice).collect_view())
    };
    let tables = move || {
        let matching = build.built.get()?.description.matching.clone();
        let machine = |MachineMatch { name, variable, states, .. }| {
            let values = variable.iter().flat_map(|it| &it.values).map(|it| it.name.clone());
            let values: Vec<_> = values.collect();
            let states = states.into_iter().filter(|_| variable.is_some());
            let states =
                states.map(|it| NameMatch { name: it.name, code: it.value.map(|it| it.name) });
            let states = rows(build, |it| &mut it.states, "Value of", states.collect(), &values);
            let title = format!("State of {name}");
            let own = vec![NameMatch { name, code: variable.map(|it| it.path) }];
            let own = rows(build, |it| &mut it.variables, "Variable of", own, &matching.variables);
            group(title, view! { {own} {states} })
        };
        let actions = rows(
            build,
            |it| &mut it.actions,
            "Function for",
            matching.actions,
            &matching.functions,
        );
        let triggers =
            rows(build, |it| &mut it.triggers, "Event for", matching.triggers, &matching.events);
        Some(view! {
            {matching.machines.into_iter().map(machine).collect_view()}
            {group("Actions and their functions".into(), actions)}
            {group("Triggers and their events".into(), triggers)}
        })
    };
    view! {
        <div class="section stack">
            <div class="row">
                <p class="hint grow">"The machine's names, and what each is taken to be in the code. Correct any that is wrong."</p>
                <Show when=is_corrected>
                    <Button class="small" on_press=move || hints.write().corrections = Corrections::default()>"Match afresh"</Button>
                </Show>
            </div>
            {ignored}
        </div>
        {tables}
    }
}

fn group(title: String, rows: impl IntoView + 'static) -> AnyView {
    view! { <div class="section stack"><h3>{title}</h3><div class="verify-names">{rows}</div></div> }.into_any()
}

fn rows(
    build: Build,
    kind: Kind,
    label: &str,
    matches: Vec<NameMatch>,
    choices: &[String],
) -> Vec<AnyView> {
    let row = |NameMatch { name, code }| {
        // A state may be matched to a bare number, which is among no choices.
        let unlisted = code.clone().filter(|code| !choices.contains(code));
        let options: Vec<_> =
            [NOTHING.to_owned()].into_iter().chain(choices.to_vec()).chain(unlisted).collect();
        let chosen = options.iter().position(|it| it == code.as_deref().unwrap_or(NOTHING));
        let (label, key, codes) = (format!("{label} {name}"), name.clone(), options.clone());
        let choose = move |index: usize| {
            let code = if index == 0 { String::new() } else { codes[index].clone() };
            kind(&mut build.workspace.hints.write().corrections).insert(key.clone(), code);
        };
        view! {
            <span class="truncate">{name}</span>
            <Select label options chosen=Signal::stored(chosen) on_choose=choose />
        }
        .into_any()
    };
    matches.into_iter().map(row).collect()
}
