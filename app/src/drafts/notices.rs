//! Whether the work is saved, and what to do when it is not.

use leptos::prelude::*;
use shared::draft::{RecordError, Revision, StoreError};

use super::download_backup;
use crate::{
    ui::{Button, Icon, IconButton, Notice, Tone, download_text, icons},
    workspace::{SaveStatus, Workspace},
};

#[component]
pub fn SaveIndicator() -> impl IntoView {
    let status = expect_context::<Workspace>().storage.status;
    let shown = Memo::new(move |_| match status.get() {
        SaveStatus::Untouched => (icons::CIRCLE_DASHED, "No changes", ""),
        SaveStatus::Saving => (icons::CIRCLE_DASHED, "Saving…", ""),
        SaveStatus::Saved => (icons::CHECK, "Saved", ""),
        SaveStatus::Failed(_) | SaveStatus::Deleted => {
            (icons::CIRCLE_ALERT, "Not saved", "toned danger")
        }
    });
    view! {
        <span class=move || format!("save-status wide-only {}", shown.get().2)>
            <Icon glyph=Signal::derive(move || shown.get().0) />
            {move || shown.get().1}
        </span>
    }
}

#[component]
pub fn StorageNotices() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let storage = workspace.storage;
    let failure = Memo::new(move |_| match storage.status.get() {
        SaveStatus::Failed(error) => Some(error),
        _ => None,
    });
    let unreadable = RwSignal::new(storage.library.read_value().list().unreadable);
    view! {
        <div class="page-notices">
            {move || failure.get().map(|error| not_saved(workspace, error))}
            {move || storage.rival.get().map(|rival| changed_elsewhere(workspace, rival))}
            <Show when=move || storage.status.get() == SaveStatus::Deleted>
                <Notice tone=Tone::Warning>
                    <div class="notice-row">
                        <p>"This draft was deleted in another tab. It lasts only while this one is open."</p>
                        <Button class="small" on_press=move || workspace.add_draft(workspace.draft())>"Keep it"</Button>
                    </div>
                </Notice>
            </Show>
            <For each=move || unreadable.get() key=|(revision, _)| revision.clone() let:record>
                <Unreadable workspace record all=unreadable />
            </For>
        </div>
    }
}

fn not_saved(workspace: Workspace, error: StoreError) -> impl IntoView {
    let remedy = match error {
        StoreError::Full => "delete drafts that you no longer need",
        StoreError::Blocked => "allow site data for this page",
    };
    view! {
        <Notice tone=Tone::Danger>
            <div class="notice-row">
                <p>
                    <strong>{format!("Not saved: {error}. ")}</strong>
                    {format!("Your work lasts only while this tab is open. Download it, then {remedy}.")}
                </p>
                <Button class="small" glyph=icons::DOWNLOAD on_press=move || download_backup(workspace)>
                    "Download my work"
                </Button>
            </div>
        </Notice>
    }
}

fn changed_elsewhere(workspace: Workspace, rival: Revision) -> impl IntoView {
    view! {
        <Notice tone=Tone::Info>
            <div class="notice-row">
                <p>"This draft has changed in another tab. If you edit it here, both are kept."</p>
                <Button class="small" on_press=move || workspace.open(&rival)>"Load the changes"</Button>
            </div>
        </Notice>
    }
}

#[component]
fn Unreadable(
    workspace: Workspace,
    record: (Revision, RecordError),
    all: RwSignal<Vec<(Revision, RecordError)>>,
) -> impl IntoView {
    let (revision, library) = (StoredValue::new(record.0), workspace.storage.library);
    let hide = move || all.update(|all| all.retain(|(other, _)| *other != *revision.read_value()));
    let downloaded = RwSignal::new(false);
    let download = move || {
        let raw = library.read_value().raw(&revision.read_value()).unwrap_or_default();
        download_text("unreadable-draft.txt", "text/plain", &raw);
        downloaded.set(true);
    };
    let remove = move || {
        library.write_value().delete(&revision.read_value());
        hide();
    };
    view! {
        <Notice tone=Tone::Warning>
            <div class="notice-row">
                <p>{format!("A stored draft cannot be read: {}. It has been left as it is.", record.1)}</p>
                <Button class="small" glyph=icons::DOWNLOAD on_press=download>"Download it"</Button>
                <Show when=move || downloaded.get()>
                    <Button class="small danger" on_press=remove>"Remove it"</Button>
                </Show>
                <IconButton glyph=icons::X label="Dismiss" class="small" on_press=hide />
            </div>
        </Notice>
    }
}
