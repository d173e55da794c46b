//! Short messages that float over the page.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;

use super::{Button, Icon, IconButton, Tone, icons};

const SHOWN_FOR: Duration = Duration::from_secs(7);
const MOST_SHOWN: usize = 3;

#[derive(Clone)]
struct Toast {
    id: u32,
    tone: Tone,
    message: String,
    undo: Option<Arc<dyn Fn() + Send + Sync>>,
}

/// In context everywhere: `expect_context::<Toasts>()`.
#[derive(Clone, Copy, Default)]
pub struct Toasts {
    shown: RwSignal<Vec<Toast>>,
    count: StoredValue<u32>,
}

impl Toasts {
    /// A `Danger` toast stays until it is dismissed.
    pub fn show(self, tone: Tone, message: impl Into<String>) {
        self.push(tone, message.into(), None);
    }

    pub fn offer_undo(self, message: String, undo: impl Fn() + Send + Sync + 'static) {
        self.push(Tone::Info, message, Some(Arc::new(undo)));
    }

    fn push(self, tone: Tone, message: String, undo: Option<Arc<dyn Fn() + Send + Sync>>) {
        let id = self.count.get_value();
        self.count.set_value(id + 1);
        self.shown.update(|shown| {
            shown.retain(|toast| toast.message != message);
            shown.push(Toast { id, tone, message, undo });
            shown.drain(..shown.len().saturating_sub(MOST_SHOWN));
        });
        if tone != Tone::Danger {
            set_timeout(move || self.dismiss(id), SHOWN_FOR);
        }
    }

    fn dismiss(self, id: u32) {
        self.shown.update(|shown| shown.retain(|toast| toast.id != id));
    }
}

#[component]
pub fn ToastList() -> impl IntoView {
    let toasts = expect_context::<Toasts>();
    let toast = move |Toast { id, tone, message, undo }| {
        let undo = undo.map(|undo| {
            let on_press = move || {
                undo();
                toasts.dismiss(id);
            };
            view! { <Button class="small" on_press>"Undo"</Button> }
        });
        view! {
            <div class=format!("toast row {}", tone.class())>
                <Icon glyph=tone.glyph() />
                <span class="grow">{message}</span>
                {undo}
                <IconButton glyph=icons::X label="Dismiss" class="small" on_press=move || toasts.dismiss(id) />
            </div>
        }
    };
    view! {
        <div class="toasts" role="status" aria-label="Messages" aria-atomic="false">
            <For each=move || toasts.shown.get() key=|toast| toast.id children=toast />
        </div>
    }
}
