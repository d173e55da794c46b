//! The steps of a run, with what each did. Choosing one goes back, or forward, to it.

use leptos::{html, prelude::*};
use shared::{
    evm::{CONTRACT_NAME, Event, Outcome},
    session::Entry,
};

use super::Run;
use crate::{
    inspector::Section,
    ui::{Button, Icon, icons},
};

#[component]
pub fn History(run: Run) -> impl IntoView {
    let position = Memo::new(move |_| run.shown.get().map_or(0, |it| it.showing.position));
    let length = Memo::new(move |_| run.shown.get().map_or(0, |it| it.snapshot.entries.len()));
    let list = NodeRef::<html::Ol>::new();
    Effect::new(move || {
        position.track();
        let list = list.get();
        request_animation_frame(move || _ = list.and_then(|list| keep_in_view(&list)));
    });
    let row = move |index: usize| {
        let content = Memo::new(move |_| {
            let shown = run.shown.get()?;
            let sequence = &shown.showing.sequence;
            let words = match index.checked_sub(1) {
                Some(at) => sequence.steps.get(at)?.to_string(),
                None => sequence.deployment.to_string(),
            };
            Some((words, shown.snapshot.entries.get(index)?.clone()))
        });
        view! {
            <li>
                <button
                    type="button"
                    class="list-row chain-step"
                    class:ahead=move || { index > position.get() }
                    aria-current=move || (index == position.get()).to_string()
                    on:click=move |_| run.jump(move |_| index)
                >
                    <span class="step-number">{index}</span>
                    {move || content.get().map(|(words, entry)| view! {
                        <span class="grow"><span class="chain-words">{words}</span><EntryDetails entry /></span>
                    })}
                </button>
            </li>
        }
    };
    let at_start = Signal::derive(move || position.get() == 0);
    let tools = move || {
        view! {
            <Button class="ghost small" glyph=icons::LIST_CHECKS on_press=move || run.save()>"Save"</Button>
            <Button class="ghost small" glyph=icons::ROTATE_CCW disabled=at_start on_press=move || run.jump(|_| 0)>"Reset"</Button>
            <Button class="ghost small" on_press=move || run.clear()>"Redeploy"</Button>
        }
    };
    view! {
        <Section title="History" action=tools().into_any()>
            <ol node_ref=list class="element-list chain-history" aria-label="History">
                <For each=move || 0..length.get() key=|index| *index children=row />
            </ol>
        </Section>
    }
}

/// Scrolls the list alone, so that the panel stays where the reader left it.
fn keep_in_view(list: &web_sys::Element) -> Option<()> {
    let row = list.query_selector("[aria-current=true]").ok()??.get_bounding_client_rect();
    let frame = list.get_bounding_client_rect();
    let hidden = (row.bottom() - frame.bottom()).max(0.0).min(row.top() - frame.top());
    list.set_scroll_top(list.scroll_top() + hidden.ceil() as i32);
    Some(())
}

#[component]
pub fn EntryDetails(entry: Entry) -> impl IntoView {
    let Entry { outcome: Outcome { failure, returned, events, gas, reentered }, moves, faults } =
        entry;
    let line = |glyph, class: &'static str, words: String| {
        view! { <span class=format!("chain-fact {class}")><Icon glyph /><span>{words}</span></span> }
    };
    let emitted = |event: Event| match event.emitter.as_str() {
        CONTRACT_NAME => line(icons::ZAP, "mono", event.to_string()),
        other => line(icons::ZAP, "mono", format!("{other}.{event}")),
    };
    let reentry = |succeeded| {
        let result = if succeeded { "succeeded" } else { "did not go through" };
        line(icons::REPEAT, "", format!("The call inside it {result}"))
    };
    view! {
        <span class="chain-facts">
            {failure.map(|reason| line(icons::CIRCLE_X, "danger toned", format!("Reverted: {reason}")))}
            {moves.into_iter().map(|words| line(icons::WORKFLOW, "", words)).collect_view()}
            {faults.iter().map(|it| line(icons::TRIANGLE_ALERT, "danger toned", it.message.replace('`', ""))).collect_view()}
            {reentered.map(reentry)}
            {returned.iter().map(|it| line(icons::ARROW_LEFT, "mono", it.to_string())).collect_view()}
            {events.into_iter().map(emitted).collect_view()}
            {(gas > 0).then(|| view! { <span class="chain-gas">{gas} " gas"</span> })}
        </span>
    }
}
