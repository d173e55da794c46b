//! The forms that deploy a contract, call it and move its clock.

use leptos::{ev::SubmitEvent, html, prelude::*};
use shared::{
    evm::{ACCOUNT_NAMES, Call, Deployment, Mutability, Parameter, Step, Target},
    session::{Field, Form},
};

use super::{Run, history::EntryDetails};
use crate::{
    chain::source::SourceLine,
    ui::{Icon, Notice, Select, Tone, icons, prose},
};

const TIME_UNITS: [(&str, u64); 4] =
    [("seconds", 1), ("minutes", 60), ("hours", 3_600), ("days", 86_400)];
const ADDRESSES: &str = "chain-addresses";

#[component]
pub fn DeployForm(run: Run) -> impl IntoView {
    move || {
        let built = run.build.built.get()?;
        let (form, name) = (&built.description.constructor, &built.description.matching.contract);
        let fits = |tried: &Deployment| tried.arguments.len() == form.fields.len();
        let tried = run.deployment.get_value().filter(fits);
        let draft = RwSignal::new(tried.unwrap_or_else(|| built.description.deployment.clone()));
        let (from, set_from) = slice!(draft.from);
        let (arguments, set_arguments) = slice!(draft.arguments);
        let (value, set_value) = slice!(draft.value);
        let is_payable = form.signature.mutability == Mutability::Payable;
        let deploy = move |event: SubmitEvent| {
            event.prevent_default();
            let mut deployment = draft.get_untracked();
            deployment.value.retain(|_| is_payable);
            run.deploy(deployment);
        };
        Some(view! {
            <form class="section stack" aria-label="Deploy" on:submit=deploy>
                <div>
                    <h2 class="chain-title">"Deploy " {name.clone()}</h2>
                    <SourceLine />
                </div>
                <p class="muted">"It runs on a chain inside this page, with funded accounts and test tokens, and the diagram follows it."</p>
                <Arguments form=form.clone() arguments on_change=move |list| set_arguments.set(list) />
                <div class="field-row">
                    <Account chosen=from on_choose=move |name| set_from.set(name) />
                    {is_payable.then(|| view! { <Value value on_change=move |text| set_value.set(text) /> })}
                </div>
                <label class="check">
                    <input
                        type="checkbox"
                        prop:checked=move || draft.read().approve
                        on:change=move |event| draft.write().approve = event_target_checked(&event)
                    />
                    "Every account approves it for the test tokens"
                </label>
                <Refusal run />
                <button type="submit" class="button primary"><Icon glyph=icons::PLAY />"Deploy"</button>
                <p class="hint">
                    {prose("Values can be written as `alice`, `token`, `1.5 ether`, `now + 7 days`, `[1, 2]` or `keccak256(\"text\")`.")}
                </p>
            </form>
        })
    }
}

#[component]
pub fn CallForm(run: Run) -> impl IntoView {
    let forms = Memo::new(move |_| {
        run.build.built.get().map(|it| it.description.forms.clone()).unwrap_or_default()
    });
    let chosen = Memo::new(move |_| {
        let call = run.form.get()?;
        forms.read().iter().position(|it| it.target == call.to && it.signature.key == call.function)
    });
    let choose = move |index: usize| {
        if let Some(form) = forms.read_untracked().get(index) {
            run.open_function(form.target, &form.signature.key);
        }
    };
    view! {
        <div class="section stack">
            <h2>"Call a function"</h2>
            <Select
                label="Function"
                options=Signal::derive(move || forms.read().iter().map(title).collect())
                chosen
                on_choose=choose
            />
            {move || forms.read().get(chosen.get()?).map(|form| view! { <CallFields run form=form.clone() /> })}
        </div>
    }
}

fn title(Form { target, signature, .. }: &Form) -> String {
    let name = |it: &Parameter| if it.name.is_empty() { it.kind.clone() } else { it.name.clone() };
    let call = Call {
        to: *target,
        function: signature.name.clone(),
        arguments: signature.inputs.iter().map(name).collect(),
        ..Call::default()
    };
    let note = match signature.mutability {
        Mutability::Reads => " · reads",
        Mutability::Writes => "",
        Mutability::Payable => " · payable",
    };
    call.invocation() + note
}

#[component]
fn CallFields(run: Run, form: Form) -> impl IntoView {
    let call = Memo::new(move |_| run.form.get().unwrap_or_default());
    let edit = move |change: &dyn Fn(&mut Call)| _ = run.form.write().as_mut().map(change);
    let set_arguments = move |list: Vec<String>| edit(&|call| call.arguments.clone_from(&list));
    let sent = RwSignal::new(None::<Step>);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let step = Step::Call(Call { from: run.account.get_untracked(), ..call.get_untracked() });
        sent.set(Some(step.clone()));
        run.make(step);
    };
    let result = move || {
        let shown = run.shown.get().filter(|_| run.refusal.read().is_none())?;
        let last = shown.showing.sequence.steps.get(shown.showing.position.checked_sub(1)?);
        let entry = shown.entry().filter(|_| last == sent.read().as_ref())?.clone();
        Some(view! { <div class="card inset"><EntryDetails entry /></div> })
    };
    let element = NodeRef::<html::Form>::new();
    element.on_load(|form| request_animation_frame(move || form.scroll_into_view_with_bool(false)));
    let mutability = form.signature.mutability;
    view! {
        <form node_ref=element class="stack" aria-label="Call" on:submit=submit>
            <Arguments
                form
                arguments=Signal::derive(move || call.get().arguments)
                on_change=set_arguments
            />
            <div class="field-row chain-send">
                <Account chosen=run.account on_choose=move |name| run.act_as(name) />
                {(mutability == Mutability::Payable).then(|| view! {
                    <Value
                        value=Signal::derive(move || call.get().value)
                        on_change=move |text: String| edit(&|call| call.value.clone_from(&text))
                    />
                })}
                <button type="submit" class="button primary">
                    {if mutability == Mutability::Reads { "Read" } else { "Call" }}
                </button>
            </div>
            <Refusal run />
            <div class="chain-result" role="status" aria-label="Result">{result}</div>
        </form>
    }
}

#[component]
fn Arguments(
    form: Form,
    arguments: Signal<Vec<String>>,
    #[prop(into)] on_change: Callback<Vec<String>>,
) -> impl IntoView {
    let field = move |(index, (parameter, Field { members, .. })): (usize, (Parameter, Field))| {
        let text = move || arguments.read().get(index).cloned().unwrap_or_default();
        let set = move |text| {
            let mut list = arguments.get_untracked();
            list.resize(list.len().max(index + 1), String::new());
            list[index] = text;
            on_change.run(list);
        };
        let Parameter { name, kind, declared } = parameter;
        let name = if name.is_empty() { format!("Argument {}", index + 1) } else { name };
        let control = if members.is_empty() {
            let list = (kind == "address").then_some(ADDRESSES);
            view! {
                <input class="input mono" aria-label=name.clone() list=list autocomplete="off" autocapitalize="off" spellcheck="false"
                    prop:value=text on:input=move |event| set(event_target_value(&event)) />
            }
            .into_any()
        } else {
            let chosen = Signal::derive(move || text().parse().ok());
            view! { <Select label=name.clone() options=members chosen on_choose=move |at: usize| set(at.to_string()) /> }
                .into_any()
        };
        let kind = declared.filter(|_| !kind.starts_with('(')).unwrap_or(kind);
        view! {
            <label class="field">
                <span class="field-label row spread">{name}<span class="chain-type truncate">{kind}</span></span>
                {control}
            </label>
        }
    };
    let names = ACCOUNT_NAMES.into_iter().chain(Target::ALL.map(Target::name));
    view! {
        {form.signature.inputs.into_iter().zip(form.fields).enumerate().map(field).collect_view()}
        <datalist id=ADDRESSES>{names.map(|name| view! { <option value=name /> }).collect_view()}</datalist>
    }
}

#[component]
pub fn Account(
    #[prop(default = "From")] label: &'static str,
    #[prop(into)] chosen: Signal<String>,
    #[prop(into)] on_choose: Callback<String>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span class="field-label">{label}</span>
            <Select
                label
                options=ACCOUNT_NAMES.map(String::from).to_vec()
                chosen=Signal::derive(move || ACCOUNT_NAMES.iter().position(|name| *name == chosen.get()))
                placeholder=chosen
                on_choose=move |index: usize| on_choose.run(ACCOUNT_NAMES[index].into())
            />
        </label>
    }
}

#[component]
fn Value(value: Signal<String>, #[prop(into)] on_change: Callback<String>) -> impl IntoView {
    view! {
        <label class="field">
            <span class="field-label">"Value"</span>
            <input class="input mono" placeholder="0 ether" autocomplete="off" spellcheck="false"
                prop:value=value on:input=move |event| on_change.run(event_target_value(&event)) />
        </label>
    }
}

#[component]
pub fn Refusal(run: Run) -> impl IntoView {
    let stopped = move || run.shown.get()?.snapshot.stopped.clone();
    let why = move || run.refusal.get().or_else(stopped);
    move || why().map(|why| view! { <Notice tone=Tone::Danger>{prose(&why)}</Notice> })
}

#[component]
pub fn Clock(run: Run) -> impl IntoView {
    let (count, unit) = (RwSignal::new("1".to_owned()), RwSignal::new(TIME_UNITS.len() - 1));
    let time = move || {
        let snapshot = &run.shown.get()?.snapshot;
        let date = js_sys::Date::new(&(snapshot.time as f64 * 1000.0).into());
        let written = String::from(date.to_iso_string()).replace('T', " ");
        let title = format!("Timestamp {}, block {}", snapshot.time, snapshot.block);
        Some(
            view! { <output aria-label="Clock" title=title>{written.get(..19)?.to_owned()}</output> },
        )
    };
    let wait = move |event: SubmitEvent| {
        event.prevent_default();
        // The browser has checked the field by now.
        let count: f64 = count.read_untracked().parse().unwrap_or_default();
        run.make(Step::Wait((count * TIME_UNITS[unit.get_untracked()].1 as f64) as u64));
    };
    view! {
        <form class="chain-clock row wrap" aria-label="Move the clock" on:submit=wait>
            <p class="field grow"><span class="field-label">"Clock (UTC)"</span>{time}</p>
            <span class="row">
                <input class="input" type="number" min="1" required aria-label="How long" bind:value=count />
                <Select
                    label="Unit"
                    options=TIME_UNITS.map(|(name, _)| name.to_owned()).to_vec()
                    chosen=Signal::derive(move || Some(unit.get()))
                    on_choose=move |index| unit.set(index)
                />
                <button type="submit" class="button">"Wait"</button>
            </span>
        </form>
    }
}
