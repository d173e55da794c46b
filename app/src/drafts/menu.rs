//! The open draft's name, which opens the list of drafts and the commands on this one.

use leptos::{ev::SubmitEvent, html, prelude::*};
use shared::draft::Entry;

use super::{download_backup, history::History, when};
use crate::{
    ui::{Button, Dialog, Icon, Menu, MenuItem, icons},
    workspace::Workspace,
};

const MAX_NAME_LENGTH: usize = 120;

#[component]
pub fn DraftsMenu() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let [renaming, browsing, deleting] = [false; 3].map(RwSignal::new);
    // A drop or a paste can open another draft behind a dialog that is about this one.
    Effect::new(move || {
        workspace.id.track();
        [renaming, browsing, deleting].iter().for_each(|open| open.set(false));
    });
    let button = move || {
        view! {
            <span class="truncate">{move || workspace.name.get()}</span>
            <Icon glyph=icons::CHEVRON_DOWN />
        }
    };
    view! {
        <Menu
            label=Signal::derive(move || format!("Drafts: {}", workspace.name.get()))
            class="ghost draft-name"
            button
        >
            <MenuItem glyph=icons::PENCIL on_press=move || renaming.set(true)>"Rename…"</MenuItem>
            <MenuItem glyph=icons::COPY on_press=move || workspace.duplicate()>"Duplicate"</MenuItem>
            <MenuItem glyph=icons::HISTORY on_press=move || browsing.set(true)>"History…"</MenuItem>
            <MenuItem glyph=icons::TRASH on_press=move || deleting.set(true)>"Delete…"</MenuItem>
            <hr />
            <DraftList workspace />
            <hr />
            <MenuItem glyph=icons::DOWNLOAD on_press=move || download_backup(workspace)>
                "Download all drafts"
            </MenuItem>
        </Menu>
        <Dialog open=renaming title="Rename the draft">
            <RenameForm workspace open=renaming />
        </Dialog>
        <Dialog open=browsing title="History" wide=true>
            <History workspace open=browsing />
        </Dialog>
        <Dialog open=deleting title="Delete this draft?">
            <p>
                <strong>{workspace.name.get_untracked()}</strong>
                " will be removed from this browser, with its history and its contracts. This cannot be undone."
            </p>
            <div class="dialog-actions">
                <Button on_press=move || deleting.set(false)>"Cancel"</Button>
                <Button
                    class="danger"
                    glyph=icons::TRASH
                    on_press=move || {
                        workspace.delete_draft();
                        deleting.set(false);
                    }
                >
                    "Delete"
                </Button>
            </div>
        </Dialog>
    }
}

#[component]
fn DraftList(workspace: Workspace) -> impl IntoView {
    workspace.save();
    let drafts = workspace.storage.library.read_value().list().drafts;
    let heading = if drafts.is_empty() {
        "No drafts yet: your first edit makes one"
    } else {
        "Drafts in this browser"
    };
    let item = move |Entry { revision, name, changed_at, .. }| {
        let is_open = workspace.storage.is_open(&revision);
        let glyph = if is_open { icons::CHECK } else { icons::WORKFLOW };
        view! {
            <MenuItem glyph on_press=move || workspace.open(&revision) attr:aria-current=is_open.to_string()>
                <span class="grow truncate">{name}</span>
                <span class="hint">{when(changed_at)}</span>
            </MenuItem>
        }
    };
    view! {
        <div role="group" aria-label="Drafts">
            <p class="menu-heading hint" aria-hidden="true">{heading}</p>
            {drafts.into_iter().map(item).collect_view()}
        </div>
    }
}

#[component]
fn RenameForm(workspace: Workspace, open: RwSignal<bool>) -> impl IntoView {
    let input = NodeRef::<html::Input>::new();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        workspace.rename(&input.get_untracked().map(|input| input.value()).unwrap_or_default());
        open.set(false);
    };
    view! {
        <form class="stack" on:submit=submit>
            <label class="field">
                <span class="field-label">"Name"</span>
                <input
                    node_ref=input
                    class="input"
                    autofocus
                    maxlength=MAX_NAME_LENGTH
                    placeholder="The contract's name"
                    value=workspace.name.get_untracked()
                    on:focus=move |_| _ = input.get_untracked().map(|input| input.select())
                />
            </label>
            <div class="dialog-actions">
                <Button on_press=move || open.set(false)>"Cancel"</Button>
                <button class="button primary">"Rename"</button>
            </div>
        </form>
    }
}
