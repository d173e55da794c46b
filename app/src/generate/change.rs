//! A change described in words, shown as a diff on the diagram to accept or reject.

use std::sync::Arc;

use leptos::{ev::SubmitEvent, prelude::*};
use shared::check::check;
use shared::fsm::{self, Diff, Fsm};
use shared::generation::{change_request, changed_machine};

use super::runner::{Live, Runner};
use super::{options::Options, timeline::Activity, verdict::Details};
use crate::ui::{Button, Icon, Notice, Tone, icons, prose};
use crate::workspace::{Preview, Workspace};
use crate::{api, shell::Pane};

#[derive(Clone, Copy)]
pub struct Change {
    workspace: Workspace,
    options: Options,
    words: RwSignal<String>,
    live: Live,
    outcome: RwSignal<Option<Result<Proposal, String>>>,
}

#[derive(Clone)]
struct Proposal {
    before: Arc<Fsm>,
    after: Fsm,
    diff: Diff,
}

impl Change {
    pub fn start(workspace: Workspace, options: Options) -> Self {
        let (words, outcome) = (RwSignal::default(), RwSignal::default());
        Effect::watch(move || workspace.id.track(), move |_, _, _| outcome.set(None), false);
        Self { workspace, options, words, live: Live::start(workspace), outcome }
    }

    /// A change is being asked for, or waits for an answer.
    pub fn is_open(self) -> bool {
        self.live.busy.get() || matches!(*self.outcome.read(), Some(Ok(_)))
    }

    fn ask(self) {
        let workspace = self.workspace;
        let before = workspace.fsm.get_untracked();
        let mut drawn = Fsm::clone(&workspace.drawn.get_untracked());
        let settings = self.options.settings(workspace.rules.get_untracked());
        let request = change_request(&before, &self.words.get_untracked(), &settings);
        self.outcome.set(None);
        self.live.spawn(async move {
            let reply = api::chat(&request, |event| self.live.receive(event)).await;
            shared::diagram::pin(&mut drawn);
            let after = reply
                .map_err(|failure| failure.message)
                .and_then(|reply| changed_machine(&drawn, &reply));
            let proposal =
                after.map(|after| Proposal { diff: fsm::diff(&drawn, &after), before, after });
            if let Ok(Proposal { diff, .. }) = &proposal {
                let preview =
                    Preview { fsm: Arc::new(diff.merged.clone()), marks: diff.marks.clone() };
                workspace.preview.set(Some(preview));
                workspace.layout.show_pane(Pane::Diagram);
            }
            self.outcome.set(Some(proposal));
        });
    }

    fn close(self) {
        self.outcome.set(None);
        self.workspace.preview.set(None);
    }

    fn accept(self, after: &Fsm) {
        let text = fsm::rewrite(&self.workspace.text.read_untracked(), after);
        self.workspace.replace_text(text, "Accept the model's change");
        self.words.set(String::new());
        self.close();
    }
}

#[component]
pub fn ChangeForm() -> impl IntoView {
    let change = expect_context::<Change>();
    let runner = expect_context::<Runner>();
    let blocked = move || {
        let has_words = !change.words.read().trim().is_empty();
        !has_words || change.is_open() || runner.live.busy.get() || change.workspace.broken.get()
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        change.ask();
    };
    let refusal = move || {
        let text = change.outcome.get()?.err()?;
        Some(view! { <Notice tone=Tone::Danger>{prose(&text)}</Notice> })
    };
    view! {
        <form class="change-form" on:submit=submit>
            {refusal}
            <Show when=move || change.live.busy.get()>
                <div class="row">
                    <span class="spin muted row"><Icon glyph=icons::LOADER_CIRCLE /></span>
                    <div class="grow"><Activity live=change.live /></div>
                    <Button class="small" glyph=icons::SQUARE on_press=move || change.live.finish()>"Stop"</Button>
                </div>
            </Show>
            <div class="row">
                <input
                    class="input"
                    aria-label="Describe a change to the machine"
                    placeholder="Describe a change to the machine…"
                    bind:value=change.words
                />
                <button class="button icon-only" aria-label="Ask for the change" title="Ask for the change" disabled=blocked>
                    <Icon glyph=icons::ARROW_RIGHT />
                </button>
            </div>
        </form>
    }
}

#[component]
pub fn ProposalBanner() -> impl IntoView {
    let change = expect_context::<Change>();
    let workspace = change.workspace;
    move || {
        let Proposal { before, after, diff } = change.outcome.get()?.ok()?;
        // Accepting would then undo whatever was edited in the meantime.
        let outdated = workspace.broken.get() || workspace.fsm.get() != before;
        let errors =
            check(&after, workspace.rules.get()).into_iter().filter(|found| found.is_error());
        let errors = errors.map(|error| format!("Error: {}", error.message));
        let lines: Vec<_> = errors.chain(diff.sentences).collect();
        let title = if outdated {
            "The machine has been edited since you asked"
        } else {
            "The model proposes this change"
        };
        Some(view! {
            <Notice tone=Tone::Info>
                <div class="banner row wrap">
                    <strong class="grow">{title}</strong>
                    <Button on_press=move || change.close()>"Reject"</Button>
                    <Button class="primary" glyph=icons::CHECK disabled=outdated on_press=move || change.accept(&after)>"Accept"</Button>
                </div>
                <div class="banner-details" tabindex="0"><Details lines most=usize::MAX - 1 /></div>
            </Notice>
        })
    }
}
