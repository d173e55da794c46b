//! A link that is open in the editor. It is stored only once it is forked or changed, so it takes
//! the place of no draft.

use leptos::prelude::*;
use shared::generation::Recheck;

use super::{
    address::{self, Link},
    claims::{Checker, Due, discrepancies, notice},
};
use crate::{
    generate::Runner,
    shell::{Pane, Tab},
    task::spawn_until_cleanup,
    ui::{Button, IconButton, Tone, icons},
    workspace::Workspace,
};

#[derive(Clone, PartialEq)]
enum State {
    Opening,
    /// With the workspace's id for it.
    Open(String),
    Failed(String),
}

#[derive(Clone, Copy)]
pub struct Visit {
    runner: Runner,
    link: RwSignal<Option<Link>>,
    state: RwSignal<Option<State>>,
    checker: Checker,
}

impl Visit {
    pub fn start(workspace: Workspace) -> Self {
        let due = Memo::new(move |_| {
            let runs = workspace.generations.read();
            let mut newest_first = runs.iter().enumerate().rev();
            newest_first.find_map(|(at, run)| Some((workspace.id.get(), at, run.next_claim()?)))
        });
        let settle = UnsyncCallback::new(move |((draft, at, claim), found): (Due, Recheck)| {
            if draft == *workspace.id.read_untracked() {
                workspace.amend_run(at, |run| run.settle(&claim, found));
            }
        });
        let visit = Self {
            runner: expect_context(),
            link: RwSignal::default(),
            state: RwSignal::default(),
            checker: Checker::start(due, settle),
        };
        address::watch(move || visit.follow());
        Effect::new(move || {
            if let Some(link) = visit.link.get() {
                visit.state.set(Some(State::Opening));
                spawn_until_cleanup(Box::pin(visit.open(link)));
            }
        });
        Effect::new(move || {
            let is_stored = workspace.storage.is_stored();
            let Some(State::Open(id)) = visit.state.get() else { return };
            let is_left = id != *workspace.id.read();
            if is_stored && !is_left {
                workspace.toasts.show(Tone::Success, "It is now a draft of your own.");
            }
            if is_stored || is_left {
                visit.forget();
            }
        });
        visit
    }

    fn follow(self) {
        let link = Link::in_address();
        if link == *self.link.read_untracked() {
            return self.show_step();
        }
        self.leave();
        self.link.set(link);
    }

    async fn open(self, link: Link) {
        let workspace = self.runner.workspace;
        self.state.set(Some(match link.open().await {
            Ok(draft) => {
                if draft.generations.iter().any(|run| run.contracts().next().is_some()) {
                    workspace.layout.tab.set(Tab::Contract);
                }
                workspace.open_unstored(draft);
                workspace.layout.show_pane(Pane::Diagram);
                // A change of draft resets the step in view, in an effect that has yet to run.
                request_animation_frame(move || self.show_step());
                State::Open(workspace.id.get_untracked())
            }
            Err(cause) => State::Failed(cause),
        }));
    }

    fn show_step(self) {
        if let (Some(State::Open(_)), Some(step)) = (self.state.get_untracked(), address::step()) {
            self.runner.open_step(step);
        }
    }

    /// Goes back to what was open before the link.
    fn leave(self) {
        let was = self.state.write().take();
        if was == Some(State::Open(self.runner.workspace.id.get_untracked())) {
            self.runner.workspace.reopen();
        }
    }

    /// The address must not go on naming what the page no longer shows.
    fn forget(self) {
        if Link::in_address() == *self.link.read_untracked() {
            address::replace("");
        }
        self.link.set(None);
        self.state.set(None);
    }
}

#[component]
pub fn SharedNotices() -> impl IntoView {
    let visit = expect_context::<Visit>();
    let (runner, workspace) = (visit.runner, visit.runner.workspace);
    let close_link = move || {
        visit.leave();
        visit.forget();
    };
    // Whether it has a run and, if so, whether all of that has been borne out.
    let borne_out = Memo::new(move |_| {
        let run = runner.run.get()?;
        let is_judged = run.contracts().any(|(_, step)| step.analysis.is_some());
        Some(is_judged && run.claims_left() == 0 && run.discrepancies.is_empty())
    });
    let link = move || {
        Some(match visit.state.get()? {
            State::Opening => notice(Tone::Neutral, "Opening the link…", "", ().into_any()),
            State::Failed(mut cause) => {
                cause.push_str(" Your drafts are as they were.");
                let dismiss = close("Dismiss", close_link.into());
                notice(Tone::Danger, "This link cannot be opened.", &cause, dismiss)
            }
            State::Open(_) => {
                let (lead, words) = match borne_out.get() {
                    None if workspace.exercise.read().is_some() => {
                        ("A draft for an exercise.", "Your first edit makes it your own.")
                    }
                    None => ("A shared draft.", "Your first edit makes it your own."),
                    Some(false) => ("A shared run.", "Its prompts and replies cannot be checked."),
                    Some(true) => (
                        "A shared run, checked again here.",
                        "Nothing contradicts its results. Its prompts and replies cannot be checked.",
                    ),
                };
                let actions = view! {
                    <Button class="small primary" on_press=move || workspace.keep()>"Fork into a draft"</Button>
                    {close("Close the link", close_link.into())}
                };
                notice(Tone::Info, lead, words, actions.into_any())
            }
        })
    };
    let dismissed = RwSignal::new(None::<String>);
    let differences = move || {
        let run = runner.run.get()?;
        let these = format!("{} {}", workspace.id.get(), run.discrepancies.concat());
        let is_dismissed = dismissed.read().as_ref() == Some(&these);
        let dismiss = move || dismissed.set(Some(these.clone()));
        discrepancies(&run, close("Dismiss", dismiss.into())).filter(|_| !is_dismissed)
    };
    view! {
        <section class="page-notices shared" aria-label="Shared with you">
            {link}
            {differences}
            {move || visit.checker.progress(&*runner.run.get()?)}
        </section>
    }
}

fn close(label: &'static str, on_press: UnsyncCallback<()>) -> AnyView {
    view! { <IconButton glyph=icons::X label class="small" on_press /> }.into_any()
}
