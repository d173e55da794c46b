//! The gallery of examples: by category, or by what is typed.

use std::collections::{BTreeMap, HashMap};

use leptos::prelude::*;
use shared::{
    diagram::to_svg,
    examples::{self, EXAMPLES, Example},
    fsm,
    text::count_of,
};

use super::picture::svg_url;
use crate::{
    shell::Pane,
    ui::{EmptyState, icons},
    workspace::Workspace,
};

#[component]
pub fn ExampleGallery(open: RwSignal<bool>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let query = RwSignal::new(String::new());
    // Drawn once, since every key that is typed lists the cards again.
    let draw = |it: &Example| Some((it.id, svg_url(&to_svg(&fsm::read(it.machine).fsm?))));
    let pictures = StoredValue::new(EXAMPLES.iter().filter_map(draw).collect::<HashMap<_, _>>());
    let card = move |example: &'static Example| {
        let picture = pictures.read_value().get(example.id).cloned();
        let choose = move |_| {
            workspace.open_example(example);
            workspace.layout.show_pane(Pane::Diagram);
            open.set(false);
        };
        view! {
            <li>
                <button type="button" class="example card" on:click=choose>
                    <span class="picture"><img src=picture alt="" loading="lazy" /></span>
                    <strong>{example.title}</strong>
                    <span class="hint">{example.summary}</span>
                </button>
            </li>
        }
    };
    let groups = Memo::new(move |_| groups(query.read().trim()));
    let group = move |(heading, members): Group| {
        view! {
            <section class="stack">
                <h3>{heading}</h3>
                <ul class="gallery">{members.into_iter().map(card).collect_view()}</ul>
            </section>
        }
    };
    view! {
        <input
            type="search"
            class="input gallery-search"
            autofocus
            aria-label="Search the examples"
            placeholder=format!("Search {} examples, such as auction, refund or ERC-20", EXAMPLES.len())
            bind:value=query
        />
        <p class="muted">"Each opens with its requirement, as a new draft. Your own drafts stay as they are."</p>
        {move || groups.get().into_iter().map(group).collect_view()}
        <div role="status">
            <Show when=move || groups.read().is_empty()>
                <EmptyState glyph=icons::LAYOUT_GRID title="No example matches">
                    "Try another word, or describe the contract as a requirement and generate it."
                </EmptyState>
            </Show>
        </div>
    }
}

/// A heading and the examples under it.
type Group = (String, Vec<&'static Example>);

fn groups(query: &str) -> Vec<Group> {
    if !query.is_empty() {
        let found = Some(examples::search(query)).filter(|found| !found.is_empty());
        return found.map(|found| (count_of(found.len(), "result"), found)).into_iter().collect();
    }
    let mut categories: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for example in EXAMPLES {
        categories.entry(example.category.into()).or_default().push(example);
    }
    categories.values_mut().for_each(|members| members.sort_by_key(|example| example.title));
    categories.into_iter().collect()
}
