//! Ties the teaching features to the page: their state, their commands and their dialogs.

use leptos::prelude::*;

use crate::{
    compare::{CompareDialog, Comparison},
    exercise::{Exercises, HandInDialog, MakeDialog},
    generate::Runner,
    lessons::{Lessons, LessonsDialog},
    present::{Presenter, PresenterDialog},
    ui::{Icon, Menu, MenuItem, Tone, icons},
    workspace::Workspace,
};

pub fn start(workspace: Workspace) {
    let presenter = Presenter::start();
    provide_context(presenter);
    provide_context(Lessons::start(presenter));
    provide_context(Comparison::start(expect_context(), expect_context()));
    provide_context(Exercises::start(workspace));
}

/// Presents the run in view.
pub fn present(presenter: Presenter, runner: Runner) {
    let workspace = runner.workspace;
    match runner.run.get_untracked() {
        Some(run) => presenter.present(workspace.name.get_untracked(), run, 0),
        None => workspace
            .toasts
            .show(Tone::Info, "This draft has no run to present. Generate one, or open a lesson."),
    }
}

#[component]
pub fn ClassroomItems() -> impl IntoView {
    let (presenter, runner) = (expect_context(), expect_context());
    let opens = |dialog: RwSignal<bool>| UnsyncCallback::new(move |()| dialog.set(true));
    let commands = [
        (icons::BOOK_OPEN, "Lessons", opens(expect_context::<Lessons>().open)),
        (
            icons::PRESENTATION,
            "Present this run",
            UnsyncCallback::new(move |()| present(presenter, runner)),
        ),
        (icons::COLUMNS, "Compare methods", opens(expect_context::<Comparison>().open)),
        (icons::LIST_CHECKS, "Make an exercise", opens(expect_context::<Exercises>().making)),
    ];
    commands.map(|(glyph, name, on_press)| view! { <MenuItem glyph on_press>{name}</MenuItem> })
}

/// A narrow screen has the same commands under More.
#[component]
pub fn ClassroomMenu() -> impl IntoView {
    view! {
        <div class="wide-only">
            <Menu label="Classroom" end=true button=|| view! { <Icon glyph=icons::GRADUATION_CAP /> "Classroom" }>
                <ClassroomItems />
            </Menu>
        </div>
        <LessonsDialog />
        <PresenterDialog />
        <CompareDialog />
        <MakeDialog />
        <HandInDialog />
    }
    .into_any()
}
