//! A request under way: what has arrived of it, and the means to cancel it.

use futures::future::{AbortHandle, Abortable};
use leptos::{prelude::*, task::spawn_local};
use shared::generation::Purpose;
use shared::wire::{ChatEvent, Progress};

use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Live {
    pub busy: Memo<bool>,
    /// What the model is being asked; absent during an analysis.
    pub purpose: RwSignal<Option<Purpose>>,
    pub text: RwSignal<String>,
    pub thinking: RwSignal<bool>,
    pub progress: RwSignal<Option<Progress>>,
    /// The work, and the draft that it is for.
    task: RwSignal<Option<(AbortHandle, String)>>,
    draft: RwSignal<String>,
}

impl Live {
    /// The work is cancelled when another draft is opened, since its result belongs to this one.
    pub fn start(workspace: Workspace) -> Self {
        let task = RwSignal::new(None);
        let live = Self {
            busy: Memo::new(move |_| task.read().is_some()),
            purpose: RwSignal::default(),
            text: RwSignal::default(),
            thinking: RwSignal::default(),
            progress: RwSignal::default(),
            task,
            draft: workspace.id,
        };
        Effect::new(move || {
            let open = workspace.id.get();
            if task.with_untracked(|task| task.as_ref().is_some_and(|(_, draft)| *draft != open)) {
                live.finish();
            }
        });
        live
    }

    pub fn spawn(self, work: impl Future<Output = ()> + 'static) {
        self.finish();
        let (handle, registration) = AbortHandle::new_pair();
        self.task.set(Some((handle, self.draft.get_untracked())));
        spawn_local(async move {
            if Abortable::new(work, registration).await.is_ok() {
                self.finish();
            }
        });
    }

    /// Cancels whatever is still under way.
    pub fn finish(self) {
        if let Some((handle, _)) = self.task.write().take() {
            handle.abort();
        }
        self.begin(None);
    }

    pub fn begin(self, purpose: Option<Purpose>) {
        self.purpose.set(purpose);
        self.text.set(String::new());
        self.thinking.set(false);
        self.progress.set(None);
    }

    pub fn receive(self, event: ChatEvent) {
        self.thinking.set(matches!(event, ChatEvent::Reasoning(_)));
        if let ChatEvent::Text(text) = &event {
            self.text.write().push_str(text);
        }
        self.progress.set(match event {
            ChatEvent::Progress(progress) => Some(progress),
            _ => None,
        });
    }
}
