//! Draws the edges among placed states: stored routes first, then each state's own markers and
//! loops, then every other transition through the room that is left.

mod detour;
mod direct;
mod satellites;
mod space;
mod stored;

pub use satellites::{DOT_RADIUS, footprint};
pub use space::MAX_ROUTING_WORK;
pub use stored::Route;

use super::figures::{Figures, Link};
use super::{Edge, EdgeKind, Label, Path, Point, Rect, Scene, StateBox};
use crate::fsm::Element;
use space::Space;

/// The length of an arrowhead, and so of the straight run into a state.
pub const ARROW: f64 = 9.0;

/// The two states of a link, source first.
#[derive(Clone, Copy)]
struct Ends {
    states: [usize; 2],
    rects: [Rect; 2],
}

pub fn draw(Figures { nodes, links }: Figures) -> Scene {
    let rects: Vec<Rect> = nodes.iter().map(|node| node.rect()).collect();
    let ends = |link: &Link| {
        let states = [link.id.state, link.target];
        Ends { states, rects: states.map(|state| rects[state]) }
    };
    let mut space = Space::new(&rects, links.len());
    let (mut edges, mut unrouted) = (Vec::new(), Vec::new());
    for link in links {
        let stored = link
            .route
            .as_ref()
            .and_then(|route| route.follow(ends(&link), link.label.rect, &space));
        match stored {
            Some((path, at)) => edges.push(transition(link, path, at, &mut space)),
            None => unrouted.push(link),
        }
    }
    let span = |link: &Link| rects[link.target].centre() - rects[link.id.state].centre();
    let mut headings = vec![Vec::new(); nodes.len()];
    for link in &unrouted {
        headings[link.id.state].push(span(link).unit());
        headings[link.target].push(span(link).unit() * -1.0);
    }
    for (index, node) in nodes.iter().enumerate() {
        satellites::draw(index, node, &headings[index], &mut space, &mut edges);
    }
    // Short edges have the fewest ways to go, so they choose first.
    unrouted.sort_by(|a, b| span(a).length().total_cmp(&span(b).length()));
    for link in unrouted {
        let (ends, label) = (ends(&link), link.label.rect);
        let (path, at) = direct::route(ends, label, &space)
            .unwrap_or_else(|| detour::route(ends, label, &space));
        edges.push(transition(link, path, at, &mut space));
    }
    edges.sort_by_key(|edge| (edge.kind != EdgeKind::Entry, edge.element));

    let lines = edges.iter().map(|edge| edge.path.bounds().grown(DOT_RADIUS));
    let labels = edges.iter().filter_map(|edge| Some(edge.label.as_ref()?.rect));
    let bounds = rects.iter().copied().chain(lines).chain(labels).reduce(Rect::union);
    let states = nodes.into_iter().zip(rects).map(|(node, rect)| StateBox { rect, ..node.shape });
    Scene { states: states.collect(), edges, bounds: bounds.unwrap_or_default() }
}

fn transition(link: Link, path: Path, label_at: Point, space: &mut Space) -> Edge {
    let rect = link.label.rect.moved(label_at);
    space.claim_label(rect);
    space.claim_line(&path);
    let label = Some(Label { rect, ..link.label });
    Edge { element: Element::Transition(link.id), kind: EdgeKind::Transition, path, label }
}
