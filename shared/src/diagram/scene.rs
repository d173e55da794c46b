//! The finished picture, and what lies where in it.

use super::{Line, Path, Point, Rect};
use crate::fsm::Element;

const SNAP_RANGE: f64 = 600.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// In the machine's order.
    pub states: Vec<StateBox>,
    /// Entry markers, then transitions in the machine's order.
    pub edges: Vec<Edge>,
    pub bounds: Rect,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct StateBox {
    pub name: String,
    pub rect: Rect,
    pub lines: Vec<Line>,
    pub is_initial: bool,
    pub is_final: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    /// A transition, an item for its creating transition, or the contract for its start.
    pub element: Element,
    pub kind: EdgeKind,
    /// Ends at the tip of the arrow.
    pub path: Path,
    pub label: Option<Label>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    Transition,
    /// Comes from a dot, into the state where the contract or an item starts.
    Entry,
    /// Leads to a state that is not defined.
    Dangling,
}

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Label {
    pub rect: Rect,
    pub lines: Vec<Line>,
    /// The whole of it in words, for tooltips and screen readers.
    pub description: String,
}

impl Scene {
    pub fn state_at(&self, point: Point, tolerance: f64) -> Option<usize> {
        self.states.iter().rposition(|state| state.rect.grown(tolerance).contains(point))
    }

    /// The state or label under `point`, or else the nearest line within `tolerance`.
    pub fn element_at(&self, point: Point, tolerance: f64) -> Option<Element> {
        let on_box = || self.boxes().find(|(_, rect)| rect.grown(1.0).contains(point));
        let near_line = || {
            let distances = self.edges.iter().map(|edge| {
                let points = edge.path.points();
                let pieces = points.windows(2).map(|ends| point.distance_to_line(ends[0], ends[1]));
                (edge.element, pieces.fold(f64::INFINITY, f64::min))
            });
            distances
                .filter(|(_, distance)| *distance <= tolerance)
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        (self.state_at(point, 1.0).map(Element::State))
            .or_else(|| on_box().map(|(element, _)| element))
            .or_else(|| near_line().map(|(element, _)| element))
    }

    /// Every state's box, then every label's.
    pub fn boxes(&self) -> impl Iterator<Item = (Element, Rect)> {
        let states = self.states.iter().enumerate();
        let labels =
            self.edges.iter().filter_map(|edge| Some((edge.element, edge.label.as_ref()?.rect)));
        states.map(|(index, state)| (Element::State(index), state.rect)).chain(labels)
    }

    pub fn box_of(&self, element: Element) -> Option<Rect> {
        self.boxes().find(|(other, _)| *other == element).map(|(_, rect)| rect)
    }

    pub fn edge(&self, element: Element) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.element == element)
    }

    /// Where an arrow key leads: the nearest box in a unit `direction`, preferring those in line.
    pub fn neighbour(
        &self,
        from: Element,
        direction: Point,
        wanted: fn(Element) -> bool,
    ) -> Option<Element> {
        let origin = self.box_of(from)?.centre();
        let ahead = self.boxes().filter_map(|(element, rect)| {
            let offset = rect.centre() - origin;
            let (along, aside) = (offset.dot(direction), offset.dot(direction.across()).abs());
            (along > 1.0 && wanted(element))
                .then_some((element, along + 2.0 * aside + aside * aside / along / 8.0))
        });
        ahead.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(element, _)| element)
    }

    /// Lines a centre up with that of a nearby state, other than those that are `moving`.
    pub fn snapped(&self, centre: Point, moving: &[usize], tolerance: f64) -> Point {
        let others = self
            .states
            .iter()
            .enumerate()
            .map(|(index, state)| (index, state.rect.centre() - centre));
        let near = others
            .filter(|(index, offset)| offset.length() < SNAP_RANGE && !moving.contains(index));
        let pull = |axis: Point| {
            let gaps = near
                .clone()
                .map(|(_, offset)| offset.dot(axis))
                .filter(|gap| gap.abs() <= tolerance);
            axis * gaps.min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(0.0)
        };
        (centre + pull(Point::RIGHT) + pull(Point::DOWN)).round()
    }

    /// The nearest centre to `wanted` at which a new state has room for itself and a label.
    pub fn free_spot(&self, wanted: Point) -> Point {
        super::grid::nearest_free(wanted.round(), |centre| {
            let room = Rect::around(centre, Point::new(180.0, 110.0));
            self.boxes().all(|(_, rect)| !rect.overlaps(room))
        })
    }
}
