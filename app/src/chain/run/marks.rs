//! What a run shows on the diagram.

use shared::fsm::Element;

use super::Run;
use crate::{
    chain::Overlay,
    diagram::{Mark, Mode},
};

impl Run {
    pub fn overlay(self) -> Option<Overlay> {
        let shown = self.on_stage()?;
        let (snapshot, position) = (&shown.snapshot, shown.showing.position);
        let mut overlay = Overlay { mode: Mode::Simulate, ..Overlay::default() };
        let faults = snapshot.entries.iter().take(position + 1).flat_map(|entry| &entry.faults);
        faults.filter_map(|it| it.extra_move.as_ref()).for_each(|made| overlay.add_move(made));
        overlay.marks.extend(snapshot.visited.iter().map(|element| (*element, Mark::Visited)));
        overlay.marks.extend(snapshot.offers.iter().map(|offer| (offer.element, Mark::Enabled)));
        let states = snapshot.machines.iter().filter_map(|it| it.current()?.state);
        overlay.marks.extend(states.map(|state| (Element::State(state), Mark::Current)));
        Some(overlay)
    }
}
