//! The short links that were made in this browser, with the tokens that delete them.

use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use shared::{
    draft::{Millis, Store, StoreError},
    wire::CreatedLink,
};

use super::address;
use crate::{
    api,
    drafts::when,
    ui::{Button, CopyButton, IconButton, icons},
    workspace::{BrowserStore, now},
};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MyLink {
    pub link: CreatedLink,
    title: String,
    created: Millis,
}

/// Each link has a key of its own, so that two tabs never write over one another.
#[derive(Clone, Copy)]
pub struct Mine {
    /// The newest comes first.
    pub links: RwSignal<Vec<MyLink>>,
    /// Those that the store refused.
    held: StoredValue<Vec<MyLink>>,
}

fn key(id: &str) -> String {
    format!("fsm-scg.link-1.{} {id}", address::base())
}

impl Mine {
    pub fn new() -> Self {
        Self { links: RwSignal::default(), held: StoredValue::default() }
    }

    pub fn reload(self) {
        let (store, prefix) = (BrowserStore::open(), key(""));
        let keys = store.keys().into_iter().filter(|key| key.starts_with(&prefix));
        let stored = keys.filter_map(|key| serde_json::from_str(&store.get(&key)?).ok());
        let mut links = self.held.get_value();
        for link in stored {
            let MyLink { created, .. } = link;
            links.insert(links.iter().take_while(|it| it.created > created).count(), link);
        }
        self.links.set(links);
    }

    /// On an error it is listed until the page closes.
    pub fn add(self, link: CreatedLink, title: String) -> Result<(), StoreError> {
        let mine = MyLink { link, title, created: now() };
        let record = serde_json::to_string(&mine).expect("every key is a string");
        let stored = BrowserStore::open().set(&key(&mine.link.id), &record);
        if stored.is_err() {
            self.held.write_value().insert(0, mine);
        }
        self.reload();
        stored
    }

    pub fn list(self) -> Option<AnyView> {
        let row = |MyLink { link, title, created }: MyLink| {
            let id = link.id.clone();
            let forget = move || {
                BrowserStore::open().remove(&key(&id));
                self.held.write_value().retain(|mine| mine.link.id != id);
                self.reload();
            };
            link_row(link, title, when(created), forget.into())
        };
        let rows: Vec<_> = self.links.get().into_iter().map(row).collect();
        (!rows.is_empty()).then(|| {
            view! { <h3>"My short links"</h3> <ul class="card rows" aria-label="My short links">{rows}</ul> }.into_any()
        })
    }
}

/// A stored link, to open, copy or delete.
pub fn link_row(
    link: CreatedLink,
    title: String,
    details: String,
    on_deleted: UnsyncCallback<()>,
) -> AnyView {
    let url = Signal::stored(address::short_url(&link.id, None));
    let named = format!("the link to {title}");
    let (link, is_asking) = (StoredValue::new(link), RwSignal::new(false));
    let failure = RwSignal::new(None::<String>);
    let delete = move || {
        let CreatedLink { id, delete_token } = link.get_value();
        spawn_local(async move {
            match api::delete_link(&id, &delete_token).await {
                Ok(()) => _ = on_deleted.try_run(()),
                Err(cause) => _ = failure.try_set(Some(format!("Not deleted. {cause}"))),
            }
        });
    };
    let action = move || match is_asking.get() {
        true => {
            view! { <Button class="small danger" on_press=delete>"Delete for everyone"</Button> }
                .into_any()
        }
        false => view! { <CopyButton text=url class="small ghost" /> }.into_any(),
    };
    // One button asks and takes back, so that a double press deletes nothing.
    let glyph = Signal::derive(move || if is_asking.get() { icons::X } else { icons::TRASH });
    let label = Signal::derive(move || {
        format!("{} {named}", if is_asking.get() { "Keep" } else { "Delete" })
    });
    view! {
        <li class="row">
            <div class="grow">
                <a class="truncate" href=url.get_untracked() target="_blank" rel="noopener">{title}</a>
                <p class="hint" aria-live="polite">{move || failure.get().unwrap_or_else(|| details.clone())}</p>
            </div>
            {action}
            <IconButton glyph label class="small" on_press=move || is_asking.update(|it| *it = !*it) />
        </li>
    }
    .into_any()
}
