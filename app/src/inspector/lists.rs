//! Lists of a machine's elements, in which a row selects its element.

use leptos::prelude::*;
use shared::fsm::{Edit, Element, Fsm};

use crate::{
    ui::{Glyph, Icon, IconButton, icons},
    workspace::Workspace,
};

/// A longer list starts folded, so that a large machine costs no more to show than a small one.
const OPEN_UP_TO: usize = 24;

pub fn kind_of(element: Element) -> (Glyph, &'static str) {
    match element {
        Element::Contract => (icons::FILE_CODE, "Contract"),
        Element::State(_) => (icons::CIRCLE_DOT, "State"),
        Element::Transition(_) => (icons::ARROW_RIGHT, "Transition"),
        Element::Variable(_) => (icons::VARIABLE, "Variable"),
        Element::Function(_) => (icons::SQUARE_FUNCTION, "Function"),
        Element::Event(_) => (icons::ZAP, "Event"),
        Element::Item(_) => (icons::PACKAGE, "Item"),
    }
}

/// An element's name, and a few words to go beside it.
pub fn summary(fsm: &Fsm, element: Element) -> Option<(String, String)> {
    let flags = |flags: &[(bool, &str)]| {
        flags.iter().filter(|(set, _)| *set).map(|(_, word)| *word).collect::<Vec<_>>().join(", ")
    };
    let (name, detail) = match element {
        Element::Contract => (&fsm.contract_name, String::new()),
        Element::State(index) => {
            let state = fsm.states.get(index)?;
            (
                &state.name,
                flags(&[(is_initial(fsm, &state.name), "initial"), (state.is_final, "final")]),
            )
        }
        Element::Transition(id) => {
            let transition = fsm.transition(id)?;
            (&transition.action, format!("{} → {}", fsm.states[id.state].name, transition.target))
        }
        Element::Variable(index) => {
            fsm.variables.get(index).map(|it| (&it.name, it.type_name.clone()))?
        }
        Element::Function(index) => {
            let function = fsm.functions.get(index)?;
            (&function.name, flags(&[(function.payable, "payable"), (function.view, "view")]))
        }
        Element::Event(index) => (&fsm.events.get(index)?.name, String::new()),
        Element::Item(index) => {
            fsm.items.get(index).map(|it| (&it.name, format!("by {}", it.key.name)))?
        }
    };
    Some((if name.is_empty() { "(no name)".into() } else { name.clone() }, detail))
}

pub fn is_initial(fsm: &Fsm, state: &str) -> bool {
    fsm.initial_state == state || fsm.items.iter().any(|item| item.initial_state == state)
}

/// A heading that folds its content away. The content exists only while it shows.
#[component]
pub fn Section(
    title: &'static str,
    #[prop(optional)] count: Option<Signal<usize>>,
    #[prop(optional)] folded: bool,
    /// A control at the end of the heading.
    #[prop(optional)]
    action: Option<AnyView>,
    children: ChildrenFn,
) -> impl IntoView {
    let chosen = RwSignal::new(folded.then_some(false));
    let open =
        Memo::new(move |_| chosen.get().unwrap_or(count.is_none_or(|it| it.get() <= OPEN_UP_TO)));
    view! {
        <div class="section" role="group" aria-label=title>
            <div class="row">
                <h2 class="grow">
                    <button
                        type="button"
                        class="disclosure"
                        aria-expanded=move || open.get().to_string()
                        on:click=move |_| chosen.set(Some(!open.get_untracked()))
                    >
                        <Icon glyph=icons::CHEVRON_RIGHT />
                        {title}
                        {count.map(|count| view! { <span class="count">{move || count.get()}</span> })}
                    </button>
                </h2>
                {action}
            </div>
            {move || open.get().then(|| children())}
        </div>
    }
}

#[component]
pub fn ElementList(
    title: &'static str,
    elements: impl Fn(&Fsm) -> Vec<Element> + Send + Sync + 'static,
    /// Shown while there are none.
    empty: &'static str,
    /// A button's name and the edit that it makes.
    #[prop(optional)]
    add: Option<(&'static str, Edit)>,
) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let elements = Memo::new(move |_| elements(&workspace.fsm.read()));
    let action = add.map(|(label, edit)| {
        let on_press =
            move || _ = workspace.edit(label, vec![edit.clone()]).map(|_| super::offer_name());
        view! { <IconButton glyph=icons::PLUS class="small" label on_press /> }
    });
    let row = move |element: Element| {
        let words = Memo::new(move |_| summary(&workspace.fsm.read(), element).unwrap_or_default());
        view! {
            <li>
                <button type="button" class="list-row" on:click=move |_| workspace.select(Some(element))>
                    <Icon glyph=kind_of(element).0 />
                    <span class="grow truncate">{move || words.get().0}</span>
                    <span class="hint truncate">{move || words.get().1}</span>
                </button>
            </li>
        }
    };
    view! {
        <Section title count=Signal::derive(move || elements.read().len()) action=action.into_any()>
            <ul class="element-list">
                <For each=move || elements.get() key=|element| *element children=row />
            </ul>
            <Show when=move || elements.read().is_empty()>
                <p class="hint">{empty}</p>
            </Show>
        </Section>
    }
}
