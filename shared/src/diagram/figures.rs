//! Measures a machine: what there is to draw and how large it is, before anything has a place.

use super::routing::Route;
use super::text::wrap;
use super::{EdgeKind, Label, Line, Point, Rect, StateBox, Style};
use crate::fsm::{Element, Fsm, State, Transition, TransitionId};

const MIN_STATE: Point = Point::new(112.0, 44.0);
const STATE_PADDING: Point = Point::new(40.0, 20.0);
const LABEL_PADDING: Point = Point::new(20.0, 10.0);
/// The height that each self-loop needs on its state's side.
pub const LOOP_PITCH: f64 = 32.0;
/// More self-loops than this go on both sides of their state.
const LOOPS_ON_ONE_SIDE: usize = 3;

pub struct Figures {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
}

pub struct Node {
    /// Centred on the origin.
    pub shape: StateBox,
    pub centre: Option<Point>,
    pub entries: Vec<Satellite>,
    /// Self-loops and dangling transitions.
    pub loops: Vec<Satellite>,
}

/// An edge that touches one state only, and so travels with it.
pub struct Satellite {
    pub element: Element,
    pub kind: EdgeKind,
    pub label: Option<Label>,
}

/// A transition between two different states.
pub struct Link {
    pub id: TransitionId,
    pub target: usize,
    pub label: Label,
    pub route: Option<Route>,
}

impl Node {
    pub fn rect(&self) -> Rect {
        self.shape.rect.moved(self.centre.unwrap_or_default())
    }

    /// The loops for the first side, and those for the opposite one.
    pub fn loop_sides(&self) -> (&[Satellite], &[Satellite]) {
        let count = self.loops.len();
        self.loops.split_at(if count > LOOPS_ON_ONE_SIDE { count.div_ceil(2) } else { count })
    }
}

impl Figures {
    pub fn measure(fsm: &Fsm) -> Self {
        let indices = fsm.state_indices();
        let mut nodes: Vec<Node> = fsm.states.iter().map(node).collect();
        let mut links = Vec::new();

        for (index, item) in fsm.items.iter().enumerate() {
            let Some(&state) = indices.get(item.initial_state.as_str()) else { continue };
            let description =
                format!("{}: creates {} in {}", item.action, item.name, item.initial_state);
            let label = Some(label(&item.action, &[format!("new {}", item.name)], description));
            let element = Element::Item(index);
            nodes[state].entries.push(Satellite { element, kind: EdgeKind::Entry, label });
        }
        if let Some(&state) = indices.get(fsm.initial_state.as_str()) {
            let node = &mut nodes[state];
            node.shape.is_initial = true;
            if node.entries.is_empty() {
                let element = Element::Contract;
                node.entries.push(Satellite { element, kind: EdgeKind::Entry, label: None });
            }
        }

        for (id, transition) in fsm.transitions() {
            let target = indices.get(transition.target.as_str()).copied();
            let label = transition_label(&fsm.states[id.state].name, transition, target.is_some());
            match target {
                Some(target) if target != id.state => {
                    links.push(Link { id, target, label, route: Route::parse(&transition.route) });
                }
                _ => nodes[id.state].loops.push(Satellite {
                    element: Element::Transition(id),
                    kind: target.map_or(EdgeKind::Dangling, |_| EdgeKind::Transition),
                    label: Some(label),
                }),
            }
        }

        for node in &mut nodes {
            let size = node.shape.rect.size();
            let height = size.y.max(node.loop_sides().0.len() as f64 * LOOP_PITCH + 12.0);
            node.shape.rect = Rect::around(Point::default(), Point::new(size.x, height));
        }
        Self { nodes, links }
    }
}

fn node(state: &State) -> Node {
    let lines = wrap(&state.name, Style::StateName);
    let shape = StateBox {
        name: state.name.clone(),
        rect: box_for(&lines, STATE_PADDING, MIN_STATE),
        lines,
        is_initial: false,
        is_final: state.is_final,
    };
    Node { shape, centre: state.position.map(Point::from), entries: Vec::new(), loops: Vec::new() }
}

fn transition_label(source: &str, transition: &Transition, has_target: bool) -> Label {
    let Transition { action, trigger, target, guard, condition, after, before, .. } = transition;
    let either = |first: &'_ String, second: &'_ String| {
        if first.trim().is_empty() { second.clone() } else { first.clone() }
    };
    let (title, test) = (either(action, trigger), either(guard, condition));
    let parts = [("[", &test, "]"), ("after ", after, ""), ("before ", before, "")];
    let mut details: Vec<String> = (parts.into_iter())
        .filter(|(_, text, _)| !text.trim().is_empty())
        .map(|(opening, text, closing)| [opening, text.trim(), closing].concat())
        .collect();
    if !has_target {
        details.push(format!("no state \"{target}\""));
    }
    let mut description = [&title, ": ", source, " to ", target].concat();
    details.iter().for_each(|detail| description.extend([", ", detail]));
    label(&title, &details, description)
}

fn label(title: &str, details: &[String], description: String) -> Label {
    let mut lines = wrap(title, Style::Action);
    if lines.is_empty() {
        lines = wrap("no action", Style::Detail);
    }
    lines.extend(details.iter().flat_map(|detail| wrap(detail, Style::Detail)));
    Label { rect: box_for(&lines, LABEL_PADDING, Point::new(44.0, 26.0)), lines, description }
}

/// Sizes are even, so that a box on a whole-numbered centre has crisp edges.
fn box_for(lines: &[Line], padding: Point, least: Point) -> Rect {
    let width = lines.iter().map(|line| line.width).max().unwrap_or(0);
    let height = lines.iter().map(|line| line.style.line_height()).sum();
    let size = Point::new(width.into(), height) + padding;
    let even = |length: f64| (length / 2.0).ceil() * 2.0;
    Rect::around(Point::default(), Point::new(even(size.x.max(least.x)), even(size.y.max(least.y))))
}
