//! A row of tabs. The caller shows the selected panel, with `role="tabpanel"`.

use leptos::{ev::KeyboardEvent, html, prelude::*};

use super::menu::move_focus;

#[component]
pub fn Tabs<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    tabs: Vec<(T, &'static str)>,
    selected: RwSignal<T>,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let on_key = move |event: KeyboardEvent| {
        if list.get_untracked().is_some_and(|list| move_focus(&list, "[role=tab]", &event.key())) {
            event.prevent_default();
        }
    };
    let tab = move |(value, name)| {
        let is_selected = move || selected.get() == value;
        let select = move || _ = (selected.get_untracked() != value).then(|| selected.set(value));
        view! {
            <button
                type="button"
                role="tab"
                class="tab"
                aria-selected=move || is_selected().to_string()
                tabindex=move || if is_selected() { "0" } else { "-1" }
                on:click=move |_| select()
                on:focus=move |_| select()
            >
                {name}
            </button>
        }
    };
    view! {
        <div node_ref=list class="tabs" role="tablist" aria-label=label on:keydown=on_key>
            {tabs.into_iter().map(tab).collect_view()}
        </div>
    }
}
