//! Which contract is in view: the one printed from the machine, a person's edit of it, or a run's.

use std::sync::Arc;

use leptos::prelude::*;
use shared::fsm::Fsm;
use shared::generation::Acceptance;
use shared::print::{Printed, Retyped, print};
use shared::wire::Finding;

use crate::generate::runner::Runner;
use crate::ui::Tone;
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It follows the machine.
    Printed,
    /// It was printed, and then changed outside the bodies.
    Detached,
    /// It is a revision of the run in view.
    Generated,
}

/// The contract that the Contract tab shows, whether or not that tab is open.
#[derive(Clone, PartialEq)]
pub struct ShownContract {
    pub origin: Origin,
    pub source: String,
    /// The machine on the diagram, which the contract is meant to obey.
    pub fsm: Arc<Fsm>,
}

/// In context everywhere: `expect_context::<Contracts>()`.
#[derive(Clone, Copy)]
pub struct Contracts {
    /// `None` while there is neither a machine nor a contract.
    pub shown: Memo<Option<Arc<ShownContract>>>,
    pub(super) origin: Memo<Origin>,
    pub(super) printed: Memo<Arc<Printed>>,
    /// The parts of the text in the editor, if it is the machine's printed contract.
    pub(super) mapped: Memo<Option<Arc<Printed>>>,
    pub(super) streaming: Memo<bool>,
    pub(super) runner: Runner,
    /// Whether the person asked for the run's contract, or for the machine's.
    wants_generated: RwSignal<Option<bool>>,
    /// While a body is typed in: the text as it was typed, and the machine that it led to.
    typed: RwSignal<Option<(Arc<Printed>, Arc<Fsm>)>>,
}

impl Contracts {
    pub(in crate::generate) fn start(runner: Runner) -> Self {
        let workspace = runner.workspace;
        let (wants_generated, typed) =
            (RwSignal::new(None), RwSignal::new(None::<(Arc<Printed>, Arc<Fsm>)>));
        let printed = Memo::new(move |_| Arc::new(print(&workspace.fsm.read())));
        let streaming =
            Memo::new(move |_| runner.live.purpose.get().is_some_and(|it| it.makes_contract()));
        let generated = Memo::new(move |_| {
            Some(runner.run.get()?.contract(runner.shown_step.get()?)?.source.clone())
        });
        let run_was_printed = Memo::new(move |_| {
            let shown = runner.run.get().zip(runner.shown_step.get());
            shown.is_some_and(|(run, step)| {
                run.contract(step).is_some_and(|it| it.printing.is_some())
            })
        });
        let origin = Memo::new(move |_| {
            // A run whose contract was printed gives way to the machine once that is edited.
            let by_default = || !(runner.stale.get() && run_was_printed.get());
            if generated.read().is_some() && wants_generated.get().unwrap_or_else(by_default) {
                Origin::Generated
            } else if workspace.contract.read().edited.is_some() {
                Origin::Detached
            } else {
                Origin::Printed
            }
        });
        let shown = Memo::new(move |_| {
            let (origin, fsm) = (origin.get(), workspace.fsm.get());
            let source = match origin {
                Origin::Generated => generated.get()?,
                Origin::Detached => workspace.contract.read().edited.clone()?,
                Origin::Printed if fsm.states.is_empty() && fsm.functions.is_empty() => {
                    return None;
                }
                Origin::Printed => printed.read().source.clone(),
            };
            Some(Arc::new(ShownContract { origin, source, fsm }))
        });
        let mapped = Memo::new(move |_| match origin.get() {
            _ if streaming.get() => None,
            Origin::Detached => None,
            Origin::Generated => {
                Some(printed.get()).filter(|it| Some(&it.source) == generated.read().as_ref())
            }
            Origin::Printed => {
                let typed = typed.get().filter(|(_, fsm)| *fsm == workspace.fsm.get());
                Some(typed.map_or_else(|| printed.get(), |(typed, _)| typed))
            }
        });
        let newest = Memo::new(move |_| {
            let count = runner.run.get().map(|run| run.contracts().count());
            (workspace.id.get(), runner.index.get(), count, runner.chosen_step.get())
        });
        Effect::watch(move || newest.track(), move |_, _, _| wants_generated.set(None), false);
        Self { shown, origin, printed, mapped, streaming, runner, wants_generated, typed }
    }

    pub(super) fn workspace(self) -> Workspace {
        self.runner.workspace
    }

    pub(super) fn show_generated(self, is_wanted: bool) {
        self.wants_generated.set(Some(is_wanted));
    }

    /// A keystroke in the editor.
    pub(super) fn edit(self, text: String) {
        let workspace = self.workspace();
        let retyped =
            self.mapped.get_untracked().map(|it| it.retype(&workspace.fsm.read_untracked(), &text));
        let has_own_edit = workspace.contract.read_untracked().edited.is_some();
        match (self.origin.get_untracked(), retyped) {
            // The machine's own contract could not take it without losing the earlier edit.
            (Origin::Generated, _) if has_own_edit => self.runner.edit_source(&text),
            (_, Some(Some(retyped))) => self.write_back(retyped),
            (Origin::Generated, _) => self.runner.edit_source(&text),
            _ => self.detach(text),
        }
    }

    fn write_back(self, Retyped { edit, printed }: Retyped) {
        let workspace = self.workspace();
        self.show_generated(false);
        match workspace.try_edit("Edit a body", vec![edit], Some("contract")) {
            Ok(_) => self.typed.set(Some((Arc::new(printed), workspace.fsm.get_untracked()))),
            Err(reason) => {
                workspace
                    .toasts
                    .show(Tone::Warning, format!("The machine is not changed: {reason}."));
                self.detach(printed.source);
            }
        }
    }

    fn detach(self, text: String) {
        let edited = Some(text).filter(|text| *text != self.printed.read_untracked().source);
        self.workspace().contract.write().edited = edited;
        self.typed.set(None);
    }

    /// Shows a person's own source. One that was there already stays in the draft, and this one
    /// goes into a copy.
    pub fn open(self, source: String) {
        let workspace = self.workspace();
        if workspace.contract.read_untracked().edited.as_ref().is_some_and(|it| *it != source) {
            workspace.duplicate();
            workspace
                .toasts
                .show(Tone::Info, "Opened in a copy of the draft, which keeps its own source.");
        }
        self.detach(source);
        // A change of draft resets this choice, in an effect that has yet to run.
        request_animation_frame(move || self.show_generated(false));
    }

    /// Prints over a detached source.
    pub(super) fn reattach(self) {
        self.workspace().contract.write().edited = None;
    }

    /// Lets the printed text take the place of the typed one.
    pub(super) fn stop_typing(self) {
        if self.typed.try_with_untracked(Option::is_some) == Some(true) {
            self.typed.set(None);
        }
    }

    pub(in crate::generate) fn accept(self, acceptance: Acceptance) {
        match self.origin.get_untracked() {
            Origin::Generated => self.runner.accept(acceptance),
            _ => self.workspace().contract.write().accepted.push(acceptance),
        }
    }

    pub(in crate::generate) fn reopen(self, finding: &Finding) {
        match self.origin.get_untracked() {
            Origin::Generated => self.runner.reopen(finding),
            _ => self.workspace().contract.write().accepted.retain(|it| !it.covers(finding)),
        }
    }
}
