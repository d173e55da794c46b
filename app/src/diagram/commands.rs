//! What the user can do to the machine. The pointer, the keyboard and the toolbar all end here.

use leptos::prelude::*;
use shared::diagram::Point;
use shared::fsm::{Edit, Element};

use super::canvas::{Aim, Canvas, Link, Linking, state_index};
use super::{EditOutcome, Mark, Mode};

/// How far below its source a state is put when nobody points at a place for it.
const NEXT_ROW: Point = Point::new(0.0, 140.0);

impl Canvas {
    pub fn edit(self, edits: Vec<Edit>) -> EditOutcome {
        // What has been put in a place should stay there on the screen too.
        self.is_following.set_value(false);
        let outcome = self.on_edit.run(edits);
        let refusal = outcome.as_ref().err().map(|error| format!("Not changed: {error}."));
        if self.refusal.with(|shown| *shown != refusal) {
            self.refusal.set(refusal);
        }
        outcome
    }

    pub fn add_state(self, at: Point) {
        if let Ok(Some(state)) = self.edit(vec![new_state(at)]) {
            self.rename(vec![state]);
        }
    }

    pub fn add_state_nearby(self) {
        self.add_state(self.spot_below(self.selected_states().last().copied()));
    }

    /// Free room below a state, or else in the middle of the view.
    pub fn spot_below(self, state: Option<usize>) -> Point {
        let scene = self.scene();
        let below = state.and_then(|state| Some(scene.states.get(state)?.rect.centre() + NEXT_ROW));
        scene.free_spot(below.unwrap_or_else(|| self.view_centre()))
    }

    pub fn rename(self, elements: Vec<Element>) {
        if let Some(&first) = elements.first() {
            self.select(vec![first]);
            self.reveal(first);
        }
        self.renaming.set(elements);
    }

    pub fn start_link(self, link: Link) {
        let state = match link {
            Link::Start => None,
            Link::From(state) => Some(state),
            Link::SourceOf(id) | Link::TargetOf(id) => Some(id.state),
        };
        self.linking.set(Some(Linking { link, aim: state.map(Aim::State) }));
    }

    pub fn start_transition(self) {
        self.start_link(self.only_selected().and_then(state_index).map_or(Link::Start, Link::From));
    }

    /// An end that is dropped on empty space gets a new state.
    pub fn finish_link(self, link: Link, aim: Aim) {
        self.linking.set(None);
        let (mut edits, state) = match aim {
            Aim::State(state) => (Vec::new(), state),
            Aim::Space(at) => (vec![new_state(at)], self.fsm.with(|fsm| fsm.states.len())),
        };
        let mut to_name: Vec<Element> = edits.iter().map(|_| Element::State(state)).collect();
        edits.push(match link {
            Link::Start if edits.is_empty() => return self.start_link(Link::From(state)),
            Link::Start => return,
            Link::From(from) => Edit::AddTransition { from, to: state },
            Link::SourceOf(transition) => Edit::SetSource { transition, state },
            Link::TargetOf(transition) => Edit::SetTarget { transition, state },
        });
        let Ok(created) = self.edit(edits) else { return };
        match link {
            Link::From(_) => to_name.extend(created),
            Link::SourceOf(_) if created.is_some() => self.select(created.into_iter().collect()),
            _ => {}
        }
        self.rename(to_name);
    }

    pub fn move_states(self, states: &[usize], by: Point) {
        let scene = self.settled.get();
        let moved =
            |&state: &usize| Some((state, (scene.states.get(state)?.rect.centre() + by).into()));
        if !states.is_empty() && by != Point::default() {
            _ = self.edit(vec![Edit::MoveStates(states.iter().filter_map(moved).collect())]);
        }
    }

    pub fn delete_selection(self) {
        let elements = self.selected();
        if !elements.is_empty() && self.edit(vec![Edit::Delete(elements)]).is_ok() {
            self.select(Vec::new());
            self.cursor.set(None);
            self.hovered.set(None);
        }
    }

    pub fn make_initial(self) {
        if let Some(Element::State(state)) = self.only_selected() {
            _ = self.edit(vec![Edit::SetInitial(state)]);
        }
    }

    pub fn is_selection_final(self) -> bool {
        let states = self.selected_states();
        !states.is_empty()
            && self.fsm.with(|fsm| states.iter().all(|&state| fsm.states[state].is_final))
    }

    pub fn toggle_final(self) {
        let is_final = !self.is_selection_final();
        let edits: Vec<Edit> = self
            .selected_states()
            .into_iter()
            .map(|state| Edit::SetFinal { state, is_final })
            .collect();
        if !edits.is_empty() {
            _ = self.edit(edits);
        }
    }

    pub fn arrange(self) {
        if self.edit(vec![Edit::ClearPositions]).is_ok() {
            self.fit();
        }
    }

    /// Whether `element` was an enabled transition of a simulation, and so has been taken.
    pub fn fire(self, element: Element) -> bool {
        let is_enabled = self.marks.with(|marks| marks.get(&element) == Some(&Mark::Enabled));
        let fires = is_enabled && self.mode.get() == Mode::Simulate;
        if fires {
            self.on_fire.run(element);
        }
        fires
    }
}

fn new_state(at: Point) -> Edit {
    Edit::AddState { name: String::new(), position: Some(at.into()) }
}
