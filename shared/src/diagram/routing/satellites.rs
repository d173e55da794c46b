//! Draws what belongs to one state alone: its entry markers, self-loops and dangling transitions.

use super::{ARROW, Space};
use crate::diagram::figures::{LOOP_PITCH, Node, Satellite};
use crate::diagram::geometry::Step;
use crate::diagram::{Edge, EdgeKind, Label, Path, Point, Rect};

/// Of the dot that starts an entry, and of the ring that ends a dangling transition.
pub const DOT_RADIUS: f64 = 7.0;

const UP: Point = Point::new(0.0, -1.0);
const LEFT: Point = Point::new(-1.0, 0.0);
const LABEL_GAP: f64 = 6.0;

/// The room that a state takes with its satellites on their usual sides, around its centre.
pub fn footprint(node: &Node) -> Rect {
    let state = node.shape.rect;
    let (first, second) = node.loop_sides();
    let fans = [(&node.entries[..], UP), (first, Point::RIGHT), (second, LEFT)];
    let edges =
        fans.into_iter().flat_map(|(satellites, side)| fan(state, satellites, side, |at, _| at));
    edges.fold(state, |room, edge| {
        let room = edge.label.map_or(room, |label| room.union(label.rect));
        match edge.kind {
            EdgeKind::Transition => room,
            EdgeKind::Entry | EdgeKind::Dangling => {
                room.union(edge.path.bounds().grown(DOT_RADIUS))
            }
        }
    })
}

/// Each group goes on the first side that has room for it, or else on the least crowded.
/// `headings` are the directions of the state's transitions that are still to be routed.
pub(super) fn draw(
    index: usize,
    node: &Node,
    headings: &[Point],
    space: &mut Space,
    edges: &mut Vec<Edge>,
) {
    let (first, second) = node.loop_sides();
    let groups = [
        (&node.entries[..], [UP, LEFT, Point::RIGHT, Point::DOWN]),
        (first, [Point::RIGHT, LEFT, Point::DOWN, UP]),
        (second, [LEFT, Point::RIGHT, Point::DOWN, UP]),
    ];
    for (satellites, sides) in groups.into_iter().filter(|(satellites, _)| !satellites.is_empty()) {
        let mut best = (usize::MAX, sides[0]);
        for side in sides {
            let trial = fan(node.rect(), satellites, side, |at, _| at);
            let in_the_way = headings.iter().filter(|heading| heading.dot(side) > 0.7).count();
            let flaws =
                in_the_way + trial.iter().map(|edge| flaws(edge, index, space)).sum::<usize>();
            if flaws < best.0 {
                best = (flaws, side);
            }
            if flaws == 0 {
                break;
            }
        }
        let drawn = fan(node.rect(), satellites, best.1, |wanted, label| {
            let at = space.label_near(wanted, label);
            space.claim_label(label.moved(at));
            at
        });
        drawn.iter().for_each(|edge| space.claim_line(&edge.path));
        edges.extend(drawn);
    }
}

fn flaws(edge: &Edge, state: usize, space: &Space) -> usize {
    let points = edge.path.points();
    let room = edge
        .label
        .as_ref()
        .map_or_else(|| edge.path.bounds().grown(DOT_RADIUS), |label| label.rect);
    4 * usize::from(edge.label.is_some() && !space.fits_label(room))
        + 4 * usize::from(space.cuts_state(&points, [state; 2]))
        + 2 * usize::from(space.cuts_label(&points))
        + usize::from(space.has_line_in(room))
}

/// Sets the labels in a row along one side of the state, and joins each to its own port.
/// `settle` has the last word on each label's centre.
fn fan(
    state: Rect,
    satellites: &[Satellite],
    side: Point,
    mut settle: impl FnMut(Point, Rect) -> Point,
) -> Vec<Edge> {
    let along = Point::new(side.y.abs(), side.x.abs());
    let shape = |satellite: &Satellite| {
        satellite.label.as_ref().map_or_else(Rect::default, |label| label.rect)
    };
    let breadth = |satellite: &Satellite| 2.0 * shape(satellite).reach(along) + LABEL_GAP;
    let total: f64 = satellites.iter().map(breadth).sum();
    let count = satellites.len() as f64;
    let pitch = LOOP_PITCH.min((2.0 * state.reach(along) - 12.0) / count);
    let middle = state.centre() + side * state.reach(side);
    // The further the labels spread beyond their ports, the more room the lines need to get there.
    let slant = (total / count - pitch).max(0.0) * (count - 1.0) / 2.0;
    let distance = (32.0 + slant * 0.8).min(96.0).round();

    let mut offset = -total / 2.0;
    let edges = satellites.iter().enumerate().map(|(index, satellite)| {
        let port = middle + along * ((index as f64 - (count - 1.0) / 2.0) * pitch);
        let depth = shape(satellite).reach(side);
        let wanted =
            middle + along * (offset + breadth(satellite) / 2.0) + side * (distance + depth);
        offset += breadth(satellite);
        let at = if satellite.label.is_some() {
            settle(wanted.round(), shape(satellite))
        } else {
            wanted
        };
        let near = at - side * depth;
        let path = match satellite.kind {
            EdgeKind::Transition => self_loop(port, near, side, along * (pitch * 0.3)),
            EdgeKind::Entry => {
                let lead = if satellite.label.is_some() { 18.0 } else { 0.0 };
                let mut path = Path::from(at + side * (depth + lead));
                path.line_to(near);
                path.sway_to(side * -1.0, port + side * ARROW);
                path.line_to(port);
                path
            }
            EdgeKind::Dangling => {
                let mut path = Path::from(port);
                path.sway_to(side, near);
                path.line_to(at + side * (depth + 20.0));
                path
            }
        };
        let label =
            satellite.label.clone().map(|label| Label { rect: label.rect.moved(at), ..label });
        Edge { element: satellite.element, kind: satellite.kind, path, label }
    });
    edges.collect()
}

/// Out of the state, round a half circle that touches the label at `tip`, and back.
fn self_loop(port: Point, tip: Point, side: Point, radius: Point) -> Path {
    let centre = tip - side * (radius.length() + 1.0);
    let bulge = side * (radius.length() * 4.0 / 3.0);
    let mut path = Path::from(port - radius);
    path.line_to(port - radius + side * ARROW);
    path.sway_to(side, centre - radius);
    path.steps.push(Step::Curve(centre - radius + bulge, centre + radius + bulge, centre + radius));
    path.sway_to(side * -1.0, port + radius + side * ARROW);
    path.line_to(port + radius);
    path
}
