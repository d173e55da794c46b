//! Running the contract on a chain in the page, and verifying it against the machine.

mod build;
mod errand;
mod run;
mod source;
mod thread;
mod verify;

use std::{collections::HashMap, sync::Arc};

pub use errand::{errand, errand_on};
use leptos::prelude::*;
pub use run::{RunBar, RunView};
use shared::{
    fsm::{Element, Fsm},
    session::with_moves,
    verify::Move,
};
pub use verify::VerifyView;

use crate::{
    diagram::{Mark, Mode},
    generate::Contracts,
    ui::CodeNote,
    workspace::Workspace,
};
use {build::Build, run::Run, verify::Verifier};

/// What a run or a verification shows on the diagram.
#[derive(Clone, Default, PartialEq)]
struct Overlay {
    mode: Mode,
    marks: HashMap<Element, Mark>,
    /// Those that the contract makes and the machine lacks.
    moves: Vec<Move>,
}

impl Overlay {
    fn add_move(&mut self, made: &Move) {
        if !self.moves.contains(made) {
            self.moves.push(made.clone());
        }
    }
}

/// The machine with the moves that it lacks, and each of those with its line.
type Extended = (Arc<Fsm>, Vec<(Element, Move)>);

/// What the other views show of runs and verdicts. In context: `expect_context::<Evidence>()`.
#[derive(Clone, Copy)]
pub struct Evidence {
    run: Run,
    verifier: Verifier,
    overlay: Memo<Option<Overlay>>,
    extended: Memo<Option<Extended>>,
}

pub fn start(workspace: Workspace) {
    let shown = expect_context::<Contracts>().shown;
    let build = Build::start(workspace, Signal::derive(move || Some(shown.get()?.source.clone())));
    let (run, verifier) = (Run::start(build), Verifier::start(build));
    let overlay = Memo::new(move |_| run.overlay().or_else(|| verifier.overlay()));
    let moves = Memo::new(move |_| overlay.get().map(|it| it.moves).filter(|it| !it.is_empty()));
    let extended = Memo::new(move |_| {
        let moves = moves.get()?;
        let (fsm, lines) = with_moves(&workspace.drawn.read(), &moves);
        Some((Arc::new(fsm), lines.into_iter().zip(moves).collect()))
    });
    provide_context(build);
    provide_context(run);
    provide_context(Evidence { run, verifier, overlay, extended });
}

impl Evidence {
    /// What to draw in place of the draft's machine.
    pub fn drawn(self) -> Option<Arc<Fsm>> {
        self.extended.read().as_ref().map(|(fsm, _)| fsm.clone())
    }

    pub fn mode(self) -> Option<Mode> {
        self.overlay.read().as_ref().map(|overlay| overlay.mode)
    }

    pub fn marks(self) -> Option<HashMap<Element, Mark>> {
        let mut marks = self.overlay.get()?.marks;
        let lines = self.extended.get().into_iter().flat_map(|(_, lines)| lines);
        marks.extend(lines.map(|(line, _)| (line, Mark::Unexpected)));
        Some(marks)
    }

    pub fn fire(self, element: Element) {
        self.run.fire(element);
    }

    /// The verdicts, for their lines of `source`. There are none while they are stale.
    pub fn notes(self, source: &str) -> Vec<CodeNote> {
        self.verifier.notes(source)
    }

    /// The line that is drawn for a move.
    fn line_for(self, made: &Move) -> Option<Element> {
        let extended = self.extended.read();
        extended.as_ref()?.1.iter().find(|(_, other)| other == made).map(|(line, _)| *line)
    }
}

/// The action and the target of a transition, or of an item's creation.
fn line_of(fsm: &Fsm, element: Element) -> Option<(&str, &str)> {
    match element {
        Element::Transition(id) => fsm.transition(id).map(|it| (&*it.action, &*it.target)),
        Element::Item(index) => fsm.items.get(index).map(|it| (&*it.action, &*it.initial_state)),
        _ => None,
    }
}
