//! A button that opens a list of commands.

use leptos::{
    ev::{FocusEvent, KeyboardEvent},
    html,
    prelude::*,
};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::{Glyph, Icon};

#[component]
pub fn Menu(
    /// The button's name, for screen readers.
    #[prop(into)]
    label: Signal<String>,
    /// What the button shows.
    #[prop(into)]
    button: ViewFnOnce,
    #[prop(default = "ghost")] class: &'static str,
    /// Lines the list up with the button's right edge.
    #[prop(optional)]
    end: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(false);
    let opener = NodeRef::<html::Button>::new();
    let list = NodeRef::<html::Div>::new();
    Effect::new(move || _ = list.get().map(|list| move_focus(&list, "[role^=menuitem]", "Home")));
    let close = move || {
        open.set(false);
        opener.get_untracked().map(|opener| opener.focus());
    };
    let on_key = move |event: KeyboardEvent| {
        let Some(list) = list.get_untracked() else { return };
        if event.key() == "Escape" {
            close();
        } else if !move_focus(&list, "[role^=menuitem]", &event.key()) {
            return;
        }
        event.prevent_default();
    };
    let on_leave = move |event: FocusEvent| {
        let next = event.related_target().and_then(|target| target.dyn_into().ok());
        let menu = opener.try_get_untracked().flatten().and_then(|opener| opener.parent_node());
        if menu.is_some_and(|menu| !menu.contains(next.as_ref())) && open.get_untracked() {
            open.set(false);
        }
    };
    let items = move || {
        view! {
            <div
                node_ref=list
                class="menu-list"
                class:end=end
                role="menu"
                aria-label=move || label.get()
                on:click=move |_| close()
                on:keydown=on_key
            >
                {children()}
            </div>
        }
    };
    view! {
        <div class="menu" on:focusout=on_leave>
            <button
                node_ref=opener
                type="button"
                tabindex="0"
                class=format!("button {class}")
                aria-haspopup="menu"
                aria-label=move || label.get()
                aria-expanded=move || open.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {button.run()}
            </button>
            {move || open.get().then(&items)}
        </div>
    }
}

#[component]
pub fn MenuItem(
    glyph: Glyph,
    #[prop(into)] on_press: UnsyncCallback<()>,
    children: Children,
) -> impl IntoView {
    view! {
        <button
            type="button"
            role="menuitem"
            tabindex="-1"
            class="menu-item"
            on:click=move |_| on_press.run(())
        >
            <Icon glyph />
            {children()}
        </button>
    }
}

/// Moves the focus among a group's members for an arrow, Home or End key; false for other keys.
pub(super) fn move_focus(group: &Element, selector: &str, key: &str) -> bool {
    let Ok(nodes) = group.query_selector_all(selector) else { return false };
    let members: Vec<HtmlElement> = (0..nodes.length())
        .filter_map(|index| nodes.item(index)?.dyn_into::<HtmlElement>().ok())
        .filter(|member| member.offset_parent().is_some())
        .collect();
    let focused = document().active_element();
    let at = members.iter().position(|member| Some(&**member) == focused.as_ref()).unwrap_or(0);
    let Some(last) = members.len().checked_sub(1) else { return false };
    let next = match key {
        "ArrowDown" | "ArrowRight" => at + 1,
        "ArrowUp" | "ArrowLeft" => at + last,
        "Home" => 0,
        "End" => last,
        _ => return false,
    };
    members[next % members.len()].focus().is_ok()
}
