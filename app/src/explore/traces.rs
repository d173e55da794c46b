//! The table of action sequences that the machine must accept or reject.

use leptos::prelude::*;
use shared::{
    explore::{run_traces, trace_actions},
    fsm::{Edit, Trace},
};

use crate::{
    ui::{Badge, Button, IconButton, Select, Tone, icons, prose},
    workspace::Workspace,
};

#[component]
pub fn Traces(workspace: Workspace) -> impl IntoView {
    let judged = Memo::new(move |_| {
        let fsm = workspace.fsm.get();
        let results = fsm.traces.iter().zip(run_traces(&fsm));
        results
            .map(|(trace, it)| (trace.clone(), it.passes, it.sentence(&fsm, trace)))
            .collect::<Vec<_>>()
    });
    let row = move |index: usize| {
        let judged = Memo::new(move |_| judged.read().get(index).cloned());
        view! { <TraceRow workspace index judged /> }
    };
    view! {
        <div class="section stack">
            <h2>"Traces"</h2>
            <p class="hint">"Sequences of actions that the machine must accept or reject."</p>
            <table class="traces" aria-label="Traces" hidden=move || judged.read().is_empty()>
                <thead>
                    <tr>
                        <th>"Actions"</th>
                        <th>"Must"</th>
                        <th>"Result"</th>
                        <th><span class="visually-hidden">"Remove"</span></th>
                    </tr>
                </thead>
                <tbody>
                    <For each=move || 0..judged.read().len() key=|index| *index children=row />
                </tbody>
            </table>
            <NewTrace workspace />
        </div>
    }
}

#[component]
fn TraceRow(
    workspace: Workspace,
    index: usize,
    judged: Memo<Option<(Trace, bool, String)>>,
) -> impl IntoView {
    let actions = move || {
        let (trace, _, sentence) = judged.get()?;
        let reason =
            (sentence != "Accepted.").then(|| view! { <p class="hint">{prose(&sentence)}</p> });
        Some((chips(trace.actions), reason))
    };
    let result = move || {
        let (tone, word) =
            if judged.get()?.1 { (Tone::Success, "Pass") } else { (Tone::Danger, "Fail") };
        Some(view! { <Badge tone>{word}</Badge> })
    };
    let expect = move |choice: usize| {
        let Some((trace, ..)) = judged.get_untracked() else { return };
        let edit = Edit::ReplaceTrace(index, Trace { accept: choice == 0, ..trace });
        workspace.edit("Change a trace", vec![edit]);
    };
    let remove = move || _ = workspace.edit("Remove a trace", vec![Edit::RemoveTrace(index)]);
    view! {
        <tr>
            <td>{actions}</td>
            <td>
                <Select
                    label=format!("Trace {} must", index + 1)
                    options=vec!["accept".to_owned(), "reject".to_owned()]
                    chosen=Signal::derive(move || Some(usize::from(!judged.get()?.0.accept)))
                    on_choose=expect
                />
            </td>
            <td>{result}</td>
            <td><IconButton glyph=icons::X class="small" label=format!("Remove trace {}", index + 1) on_press=remove /></td>
        </tr>
    }
}

fn chips(actions: Vec<String>) -> impl IntoView {
    let chip = |action| view! { <li class="chip">{action}</li> };
    view! { <ol class="chips">{actions.into_iter().map(chip).collect_view()}</ol> }
}

#[component]
fn NewTrace(workspace: Workspace) -> impl IntoView {
    let actions = RwSignal::new(Vec::<String>::new());
    let choices = Memo::new(move |_| {
        trace_actions(&workspace.fsm.read()).into_iter().map(String::from).collect::<Vec<_>>()
    });
    let is_empty = Signal::derive(move || actions.read().is_empty());
    let add = move |accept| {
        let trace = Trace { actions: std::mem::take(&mut *actions.write()), accept };
        workspace.edit("Add a trace", vec![Edit::AddTrace(trace)]);
    };
    view! {
        <div class="composer" role="group" aria-label="New trace">
            {move || (!is_empty.get()).then(|| chips(actions.get()))}
            <div class="row">
                <Select
                    label="Next action"
                    placeholder=Signal::derive(move || if is_empty.get() { "First action…" } else { "Next action…" }.to_owned())
                    options=choices
                    chosen=None
                    on_choose=move |index: usize| actions.write().push(choices.read_untracked()[index].clone())
                />
                <IconButton glyph=icons::STEP_BACK label="Remove the last action" disabled=is_empty on_press=move || _ = actions.write().pop() />
            </div>
            <div class="row wrap">
                <Button glyph=icons::PLUS disabled=is_empty on_press=move || add(true)>"Must accept"</Button>
                <Button glyph=icons::PLUS disabled=is_empty on_press=move || add(false)>"Must reject"</Button>
            </div>
        </div>
    }
}
