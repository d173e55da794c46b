//! The short links on this server, each of which the teacher can delete.

use leptos::prelude::*;
use shared::{
    text::count_of,
    wire::{CreatedLink, Failure, LinkList, LinkSummary, StoreUse},
};

use super::page::{Desk, part};
use crate::{api, drafts::when, share::link_row, task::spawn_until_cleanup, ui::Button};

pub fn links(desk: Desk) -> AnyView {
    let list = RwSignal::new(LinkList::default());
    let (pages, store) = (RwSignal::new(1), Memo::new(move |_| desk.overview.read().store));
    Effect::new(move || {
        store.track();
        let pages = pages.get();
        spawn_until_cleanup(Box::pin(async move {
            match newest(pages).await {
                Ok(newest) => list.set(newest),
                Err(failure) => desk.refusal.set(Some(failure.message)),
            }
        }));
    });
    let summary = Signal::derive(move || {
        let StoreUse { links, bytes, max_bytes } = store.get();
        format!("{}, {} of {}", count_of(links as usize, "link"), size(bytes), size(max_bytes))
    });
    let listed = move || list.read().links.clone();
    let row = move |LinkSummary { id, title, author, created, bytes }| {
        let by = author.map(|author| format!("{author} · ")).unwrap_or_default();
        let details = format!("{by}{} · {}", when(created * 1000), size(bytes));
        let link = CreatedLink { id: id.clone(), delete_token: String::new() };
        link_row(link, title, details, (move || list.write().links.retain(|it| it.id != id)).into())
    };
    let older = move || {
        list.read().next?;
        Some(view! { <Button class="small" on_press=move || *pages.write() += 1>"Show older links"</Button> }.into_any())
    };
    let content = view! {
        <p class="muted" hidden=move || { store.get().links > 0 }>"Nobody has made a short link yet."</p>
        <ul class="rows"><For each=listed key=|link| link.id.clone() children=row /></ul>
        {older}
    };
    part("Links", summary, content.into_any())
}

async fn newest(pages: usize) -> Result<LinkList, Failure> {
    let mut list = api::links(None).await?;
    for _ in 1..pages {
        let Some(before) = list.next else { break };
        let older = api::links(Some(before)).await?;
        list.links.extend(older.links);
        list.next = older.next;
    }
    Ok(list)
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1 << 10) {
        kibibytes @ ..1024 => format!("{kibibytes} KiB"),
        kibibytes => format!("{} MiB", kibibytes >> 10),
    }
}
