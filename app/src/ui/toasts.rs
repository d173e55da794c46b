//! Short messages that float over the page.

use std::time::Duration;

use leptos::prelude::*;

use super::{Icon, IconButton, Tone, icons};

const SHOWN_FOR: Duration = Duration::from_secs(7);
const MOST_SHOWN: usize = 3;

#[derive(Clone)]
struct Toast {
    id: u32,
    tone: Tone,
    message: String,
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
        let message = message.into();
        let id = self.count.get_value();
        self.count.set_value(id + 1);
        self.shown.update(|shown| {
            shown.retain(|toast| toast.message != message);
            shown.push(Toast { id, tone, message });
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
    let toast = move |Toast { id, tone, message }| {
        view! {
            <div class=format!("toast row {}", tone.class())>
                <Icon glyph=tone.glyph() />
                <span class="grow">{message}</span>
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
