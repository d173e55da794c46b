//! The teacher's page: it asks the server for the overview as long as it is open.

use std::time::Duration;

use futures::future::LocalBoxFuture;
use leptos::{prelude::*, task::spawn_local};
use shared::wire::{Access, Failure, Overview};

use super::{joining, links, queue, tokens};
use crate::{
    api::{self, server},
    share::{CopyField, LocalWarning, QrCode},
    task::{sleep, spawn_until_cleanup},
    ui::{Button, Notice, Tone, prose},
};

const INTERVAL: Duration = Duration::from_secs(2);

/// What the parts of the page share.
#[derive(Clone, Copy)]
pub struct Desk {
    pub overview: RwSignal<Overview>,
    /// Why the last command failed.
    pub refusal: RwSignal<Option<String>>,
    changed: Trigger,
}

impl Desk {
    pub fn command(self, work: LocalBoxFuture<'static, Result<(), Failure>>) {
        spawn_local(async move {
            if self.refusal.try_set(work.await.err().map(|failure| failure.message)).is_none() {
                self.changed.notify();
            }
        });
    }
}

pub fn page() -> AnyView {
    let content = || {
        match server().access.get() {
        Some(Access::Teacher) => untrack(dashboard),
        None if server().status.read().is_none() => {
            view! { <p class="muted">"Asking the server…"</p> }.into_any()
        }
        None => view! { <Notice tone=Tone::Warning>"The teacher's page needs the server, which cannot be reached."</Notice> }.into_any(),
        Some(_) => untrack(|| joining::form(Access::Teacher)),
    }
    };
    content.into_any()
}

fn dashboard() -> AnyView {
    let (overview, refusal) = (RwSignal::default(), RwSignal::default());
    let desk = Desk { overview, refusal, changed: Trigger::new() };
    let (outage, is_loaded) = (RwSignal::new(None::<String>), RwSignal::new(false));
    Effect::new(move || {
        desk.changed.track();
        spawn_until_cleanup(Box::pin(async move {
            loop {
                let answer = api::overview().await.map(|answer| overview.set(answer));
                if answer.is_ok() && !is_loaded.get_untracked() {
                    is_loaded.set(true);
                }
                outage.set(answer.err().map(|failure| format!("This is out of date. {failure}")));
                sleep(INTERVAL).await;
            }
        }));
    });
    let failure = Memo::new(move |_| outage.get().or(refusal.get()));
    let failure = move || {
        let text = failure.get()?;
        Some(view! { <Notice tone=Tone::Danger>{prose(&text)}</Notice> }.into_any())
    };
    let parts = move || {
        let parts =
            || [queue::queue(desk), invitation(desk), links::links(desk), tokens::tokens(desk)];
        is_loaded.get().then(|| Vec::from(untrack(parts)))
    };
    let sign_out = || {
        server().code.set("");
        server().refresh();
    };
    view! {
        {failure}
        <div class="desk">{parts}</div>
        <div class="dialog-actions">
            <p class="hint grow">"This browser remembers the teacher's key."</p>
            <Button on_press=sign_out>"Forget the key"</Button>
        </div>
    }
    .into_any()
}

/// One card of the page.
pub fn part(title: &'static str, summary: Signal<String>, content: AnyView) -> AnyView {
    view! {
        <section class="card stack padded" aria-label=title>
            <div class="row"><h3 class="grow">{title}</h3><span class="hint">{summary}</span></div>
            {content}
        </section>
    }
    .into_any()
}

fn invitation(desk: Desk) -> AnyView {
    let overview = desk.overview.read();
    let content = match overview.access_code.clone().zip(overview.join_url.clone()) {
        Some((code, url)) => view! {
            <p class="access-code">{code}</p>
            <QrCode text=url.clone() />
            <CopyField label="Join link" text=Signal::stored(url.clone()) />
            <LocalWarning url />
        }
        .into_any(),
        None => {
            let words =
                "This server asks for no code. Start it with `--host 0.0.0.0` to let a class join.";
            view! { <p class="muted">{prose(words)}</p> }.into_any()
        }
    };
    part("Join", Signal::stored(String::new()), content)
}
