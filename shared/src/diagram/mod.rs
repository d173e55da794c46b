//! A machine as a picture: measuring, layout, routing and SVG, with no browser.
//!
//! [`Scene::of`] draws any machine, however incomplete. `docs/diagram.md` explains the method.

mod figures;
mod geometry;
mod grid;
mod layout;
mod routing;
mod scene;
pub mod svg;
mod text;

pub use geometry::{Path, Point, Rect, Step};
pub use layout::MAX_LANE_STEPS;
pub use routing::MAX_ROUTING_WORK;
pub use scene::{Edge, EdgeKind, Label, Scene, StateBox};
pub use svg::{png_size, to_svg};
pub use text::{Line, MAX_LINES, Style};

use crate::fsm::{Fsm, Position};
use figures::Figures;

impl Scene {
    /// Stored positions and routes are kept, and whatever lacks one is placed around them.
    pub fn of(fsm: &Fsm) -> Self {
        let mut figures = Figures::measure(fsm);
        layout::place(&mut figures);
        routing::draw(figures)
    }
}

/// Stores the picture in the machine, so that later edits leave the rest of it alone.
/// The machine draws exactly as it did before.
pub fn pin(fsm: &mut Fsm) {
    if fsm.states.iter().all(|state| state.position.is_some()) {
        return;
    }
    let mut figures = Figures::measure(fsm);
    layout::place(&mut figures);
    for (state, node) in fsm.states.iter_mut().zip(&figures.nodes) {
        state.position.get_or_insert(node.centre.unwrap_or_default().into());
    }
    for link in &figures.links {
        let route = link.route.as_ref().map(ToString::to_string).unwrap_or_default();
        fsm.states[link.id.state].transitions[link.id.index].route = route;
    }
}

/// Gives each state that has no position the one that it had in `before`, a keystroke ago.
/// A machine with mostly other states is a different one, and is left to be laid out afresh.
pub fn carry_over(fsm: &mut Fsm, before: &Fsm) {
    let (known, present) = (before.state_indices(), fsm.state_indices());
    let is_new = |at: &usize| !known.contains_key(fsm.states[*at].name.as_str());
    let new: Vec<usize> = (0..fsm.states.len()).filter(is_new).collect();
    if new.len() > fsm.states.len().div_ceil(2) {
        return;
    }
    let mut from = Fsm { properties: Vec::new(), traces: Vec::new(), ..before.clone() };
    pin(&mut from);
    // One new name where another has gone is a name that is being typed.
    if let [at] = new[..]
        && let Some(old) = from.states.get_mut(at).filter(|old| !present.contains_key(&*old.name))
    {
        old.name.clone_from(&fsm.states[at].name);
    }
    let is_unplaced =
        |name: &str| present.get(name).is_some_and(|&at| fsm.states[at].position.is_none());
    from.states.retain(|old| is_unplaced(&old.name));
    fsm.adopt_drawing(&from);
}

/// Each state's centre in a layout from scratch.
pub fn arrange(fsm: &Fsm) -> Vec<Position> {
    let mut arranged = fsm.clone();
    arranged.clear_drawing();
    pin(&mut arranged);
    arranged.states.iter().filter_map(|state| state.position).collect()
}
