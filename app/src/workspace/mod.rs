//! The open draft, shared by every view. Its JSON text is the truth; all else derives from it.

mod editing;
mod saving;
mod store;
mod switching;

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use shared::{
    check::{Rules, check_text},
    diagram::carry_over,
    draft::{Millis, OwnContract, UndoStack},
    exercise::Exercise,
    fsm::{Document, Element, Fsm, Mark},
    generation::Generation,
    session::Hints,
};

use crate::{
    shell::{Layout, Tab},
    ui::Toasts,
};
pub use saving::{SaveStatus, Storage};
pub use store::BrowserStore;

/// A machine that the canvas shows, read-only, in place of the draft's.
#[derive(Clone, Default, PartialEq)]
pub struct Preview {
    pub fsm: Arc<Fsm>,
    pub marks: BTreeMap<Element, Mark>,
}

/// In context everywhere: `expect_context::<Workspace>()`.
#[derive(Clone, Copy)]
pub struct Workspace {
    /// Changes whenever a draft is opened, and at no other time.
    pub id: RwSignal<String>,
    /// The name that a person gave the draft, or else its contract's.
    pub name: Memo<String>,
    pub requirement: RwSignal<String>,
    /// Changed through `replace_text`, `edit` and the like, which keep the undo stack.
    pub text: ReadSignal<String>,
    pub contract: RwSignal<OwnContract>,
    pub rules: RwSignal<Rules>,
    /// Saved as soon as it changes.
    pub generations: RwSignal<Vec<Generation>>,
    /// Saved runs and corrections of names, also saved at once.
    pub hints: RwSignal<Hints>,
    /// What the draft is an answer to. Saved at once.
    pub exercise: RwSignal<Option<Exercise>>,
    pub document: Memo<Arc<Document>>,
    /// The last machine that could be read from the text.
    pub fsm: Memo<Arc<Fsm>>,
    /// `fsm`, with the places that its states had on the diagram while the JSON was being typed.
    pub drawn: Memo<Arc<Fsm>>,
    /// The text holds no machine just now, so only the JSON view may change it.
    pub broken: Memo<bool>,
    pub selection: RwSignal<Vec<Element>>,
    pub preview: RwSignal<Option<Preview>>,
    /// Raised when the machine is replaced by an unrelated one, so that the canvas fits it.
    pub replacements: RwSignal<u32>,
    pub storage: Storage,
    pub layout: Layout,
    pub toasts: Toasts,
    set_text: WriteSignal<String>,
    given_name: RwSignal<Option<String>>,
    last_good: StoredValue<Arc<Fsm>>,
    drawn_before_typing: RwSignal<Option<Arc<Fsm>>>,
    undo_stack: RwSignal<UndoStack>,
}

impl Workspace {
    /// Opens what this tab last had open, and saves every change from then on.
    pub fn start(layout: Layout, toasts: Toasts) -> Self {
        let (text, set_text) = signal(String::new());
        let id = RwSignal::new(String::new());
        let rules = RwSignal::new(Rules::default());
        let given_name = RwSignal::new(None);
        let last_good = StoredValue::new(Arc::<Fsm>::default());
        let document = Memo::new_with_compare(
            move |_| Arc::new(check_text(&text.read(), rules.get())),
            |_, _| true,
        );
        let fsm = Memo::new(move |_| {
            if let Some(fsm) = &document.read().fsm {
                last_good.set_value(Arc::new(fsm.clone()));
            }
            last_good.get_value()
        });
        // Positions are not written into the text under the typist's cursor.
        let drawn_before_typing = RwSignal::new(None::<Arc<Fsm>>);
        let drawn = Memo::new(move |_| {
            let mut drawn = fsm.get();
            if let Some(before) = &*drawn_before_typing.read()
                && drawn.states.iter().any(|state| state.position.is_none())
            {
                carry_over(Arc::make_mut(&mut drawn), before);
            }
            drawn
        });
        let name = Memo::new(move |_| {
            let name = given_name.get().unwrap_or_else(|| fsm.read().contract_name.clone());
            if name.trim().is_empty() { "Untitled".into() } else { name }
        });
        let workspace = Self {
            id,
            name,
            requirement: RwSignal::default(),
            text,
            contract: RwSignal::default(),
            rules,
            generations: RwSignal::default(),
            hints: RwSignal::default(),
            exercise: RwSignal::default(),
            document,
            fsm,
            drawn,
            broken: Memo::new(move |_| document.read().fsm.is_none()),
            selection: RwSignal::default(),
            preview: RwSignal::default(),
            replacements: RwSignal::default(),
            storage: Storage::open(),
            layout,
            toasts,
            set_text,
            given_name,
            last_good,
            drawn_before_typing,
            undo_stack: RwSignal::default(),
        };
        workspace.reopen();
        workspace.save_automatically();
        workspace
    }

    /// Brings a tab into view, at any screen width.
    pub fn show(self, tab: Tab) {
        self.layout.show(tab);
    }

    pub fn select(self, element: Option<Element>) {
        if self.selection.read_untracked().as_slice() != element.as_slice() {
            self.selection.set(element.into_iter().collect());
        }
    }

    /// The selected element, if there is exactly one.
    pub fn selected(self) -> Option<Element> {
        match self.selection.read().as_slice() {
            &[element] => Some(element).filter(|&element| self.fsm.read().contains(element)),
            _ => None,
        }
    }
}

pub fn now() -> Millis {
    js_sys::Date::now() as Millis
}
