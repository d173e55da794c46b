//! The bar across the top of the page.

use leptos::prelude::*;

use super::{file_commands::FileCommands, theme::Theme};
use crate::{
    drafts::{DraftsMenu, SaveIndicator},
    share::ShareButton,
    ui::{IconButton, icons},
    workspace::Workspace,
};

#[component]
pub fn TopBar() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let (layout, theme) = (workspace.layout, Theme::apply());
    view! {
        <header class="top-bar">
            <h1 class="brand row" aria-label="FSM-SCG">
                <span class="logo"></span>
                <span class="wide-only">"FSM-SCG"</span>
            </h1>
            <span class="divider wide-only"></span>
            <DraftsMenu />
            <SaveIndicator />
            <span class="grow"></span>
            <FileCommands workspace theme />
            <ShareButton />
            <span class="divider wide-only"></span>
            <UndoButtons workspace />
            <span class="divider wide-only"></span>
            <PaneToggle glyph=icons::PANEL_LEFT name="the requirement" collapsed=layout.generate_collapsed />
            <PaneToggle glyph=icons::PANEL_RIGHT name="the details" collapsed=layout.details_collapsed />
            <IconButton
                glyph=Signal::derive(move || theme.offer().0)
                label=Signal::derive(move || theme.offer().1.to_owned())
                class="wide-only"
                on_press=move || theme.toggle()
            />
        </header>
    }
}

#[component]
fn UndoButtons(workspace: Workspace) -> impl IntoView {
    let button = move |glyph,
                       verb: &'static str,
                       step: fn(Workspace) -> Option<String>,
                       run: fn(Workspace)| {
        let step = Memo::new(move |_| step(workspace));
        let label = move || step.get().map_or(verb.into(), |step| format!("{verb}: {step}"));
        view! {
            <IconButton
                glyph
                label=Signal::derive(label)
                disabled=Signal::derive(move || step.read().is_none())
                on_press=move || run(workspace)
            />
        }
    };
    (
        button(icons::UNDO, "Undo", Workspace::undo_label, Workspace::undo),
        button(icons::REDO, "Redo", Workspace::redo_label, Workspace::redo),
    )
}

#[component]
fn PaneToggle(glyph: icons::Glyph, name: &'static str, collapsed: RwSignal<bool>) -> impl IntoView {
    let label = move || format!("{} {name}", if collapsed.get() { "Show" } else { "Hide" });
    let on_press = move || collapsed.update(|collapsed| *collapsed = !*collapsed);
    view! { <IconButton glyph label=Signal::derive(label) class="wide-only" on_press /> }
}
