//! The gallery of examples.

use leptos::prelude::*;
use shared::{
    diagram::to_svg,
    examples::{EXAMPLES, Example},
    fsm,
};

use super::picture::svg_url;
use crate::{shell::Pane, workspace::Workspace};

#[component]
pub fn ExampleGallery(open: RwSignal<bool>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let card = move |example: &'static Example| {
        let picture = fsm::read(example.machine).fsm.map(|fsm| svg_url(&to_svg(&fsm)));
        let choose = move |_| {
            workspace.open_example(example);
            workspace.layout.show_pane(Pane::Diagram);
            open.set(false);
        };
        view! {
            <li>
                <button type="button" class="example card" on:click=choose>
                    <span class="picture"><img src=picture alt="" /></span>
                    <strong>{example.title}</strong>
                    <span class="hint">{example.summary}</span>
                </button>
            </li>
        }
    };
    view! {
        <p class="muted">"Each opens with its requirement, as a new draft. Your own drafts stay as they are."</p>
        <ul class="gallery">{EXAMPLES.iter().map(card).collect_view()}</ul>
    }
}
