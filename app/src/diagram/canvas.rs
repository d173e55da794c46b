//! Everything that the parts of one diagram share.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::{prelude::*, svg};
use shared::diagram::{Point, Rect, Scene};
use shared::fsm::{Edit, Element, Fsm, TransitionId};

use super::camera::Camera;
use super::{EditOutcome, Mark, Mode};

#[derive(Clone, Copy)]
pub struct Canvas {
    pub fsm: Signal<Arc<Fsm>>,
    pub selection: RwSignal<Vec<Element>>,
    pub marks: Signal<HashMap<Element, Mark>>,
    pub mode: Signal<Mode>,
    pub on_edit: Callback<Vec<Edit>, EditOutcome>,
    pub on_fire: Callback<Element>,

    /// The machine's own picture.
    pub settled: Memo<Arc<Scene>>,
    /// The picture while states are being dragged. The machine changes only on release.
    pub dragged: RwSignal<Option<Arc<Scene>>>,
    pub surface: NodeRef<svg::Svg>,
    pub size: RwSignal<Point>,
    pub camera: RwSignal<Camera>,
    pub max_fitted_zoom: Option<f64>,
    /// The view keeps the machine in sight until the user moves it.
    pub is_following: StoredValue<bool>,

    /// Where the keyboard is.
    pub cursor: RwSignal<Option<Element>>,
    pub uses_keyboard: RwSignal<bool>,
    /// The last selection made here, which needs no scrolling to.
    pub own_selection: StoredValue<Vec<Element>>,
    pub hovered: RwSignal<Option<usize>>,
    pub marquee: RwSignal<Option<Rect>>,
    /// Stands in for the Shift key on a touch screen.
    pub selects_several: RwSignal<bool>,
    pub linking: RwSignal<Option<Linking>>,
    /// The first of these is being renamed, and Enter goes on to the next.
    pub renaming: RwSignal<Vec<Element>>,
    /// Why the last edit was refused.
    pub refusal: RwSignal<Option<String>>,
    pub shows_help: RwSignal<bool>,
}

/// An end of a transition that is looking for its state.
#[derive(Clone, Copy, PartialEq)]
pub struct Linking {
    pub link: Link,
    pub aim: Option<Aim>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// A new transition whose source is still to be chosen.
    Start,
    From(usize),
    SourceOf(TransitionId),
    TargetOf(TransitionId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    State(usize),
    Space(Point),
}

impl Canvas {
    pub fn new(
        fsm: Signal<Arc<Fsm>>,
        selection: RwSignal<Vec<Element>>,
        marks: Signal<HashMap<Element, Mark>>,
        mode: Signal<Mode>,
        on_edit: Callback<Vec<Edit>, EditOutcome>,
        on_fire: Callback<Element>,
    ) -> Self {
        let canvas = Self {
            fsm,
            selection,
            marks,
            mode,
            on_edit,
            on_fire,
            settled: Memo::new(move |_| Arc::new(fsm.with(|fsm| Scene::of(fsm)))),
            dragged: RwSignal::default(),
            surface: NodeRef::new(),
            size: RwSignal::default(),
            camera: RwSignal::default(),
            max_fitted_zoom: None,
            is_following: StoredValue::new(true),
            cursor: RwSignal::default(),
            uses_keyboard: RwSignal::default(),
            own_selection: StoredValue::default(),
            hovered: RwSignal::default(),
            marquee: RwSignal::default(),
            selects_several: RwSignal::default(),
            linking: RwSignal::default(),
            renaming: RwSignal::default(),
            refusal: RwSignal::default(),
            shows_help: RwSignal::default(),
        };
        // Elements go by index, so a half-made link means nothing once the picture has changed.
        Effect::new(move || {
            canvas.settled.track();
            canvas.linking.set(None);
        });
        canvas
    }

    pub fn scene(self) -> Arc<Scene> {
        self.dragged.get().unwrap_or_else(|| self.settled.get())
    }

    pub fn is_editable(self) -> bool {
        self.mode.get() == Mode::Edit
    }

    pub fn focus(self) {
        if let Some(surface) = self.surface.get_untracked() {
            _ = wasm_bindgen::JsCast::unchecked_ref::<web_sys::SvgElement>(&surface).focus();
        }
    }

    pub fn select(self, elements: Vec<Element>) {
        if elements.last().is_some_and(|last| self.cursor.get() != Some(*last)) {
            self.cursor.set(elements.last().copied());
        }
        self.own_selection.set_value(elements.clone());
        if self.selection.with(|selection| *selection != elements) {
            self.selection.set(elements);
        }
    }

    pub fn toggle(self, element: Element) {
        let mut elements = self.selection.get();
        match elements.iter().position(|other| *other == element) {
            Some(at) => _ = elements.remove(at),
            None => elements.push(element),
        }
        self.select(elements);
        self.cursor.set(Some(element));
    }

    /// The selected elements that have a box here. The inspector can select others, such as events.
    pub fn selected(self) -> Vec<Element> {
        let is_drawn = |element: &Element| match *element {
            Element::State(index) => self.fsm.with(|fsm| index < fsm.states.len()),
            Element::Transition(id) => self.fsm.with(|fsm| fsm.transition(id).is_some()),
            _ => self.settled.with(|scene| scene.box_of(*element).is_some()),
        };
        self.selection.get().into_iter().filter(is_drawn).collect()
    }

    pub fn only_selected(self) -> Option<Element> {
        <[Element; 1]>::try_from(self.selected()).ok().map(|[element]| element)
    }

    pub fn selected_states(self) -> Vec<usize> {
        self.selected().into_iter().filter_map(state_index).collect()
    }
}

pub fn state_index(element: Element) -> Option<usize> {
    if let Element::State(index) = element { Some(index) } else { None }
}
