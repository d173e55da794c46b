//! What is drawn over the picture while it is edited: handles, the marquee and a link being made.

use leptos::prelude::*;
use shared::diagram::{Path, Point, Rect, Scene, svg};
use shared::fsm::Element;

use super::canvas::{Aim, Canvas, Link, Linking, state_index};

impl Canvas {
    /// The points that can be dragged to make or reconnect a transition.
    pub fn handles(self) -> Vec<(Link, Point)> {
        if !self.is_editable()
            || self.dragged.with(Option::is_some)
            || self.linking.with(Option::is_some)
        {
            return Vec::new();
        }
        let (scene, selected) = (self.settled.get(), self.only_selected());
        let mut handles = Vec::new();
        if let Some(element @ Element::Transition(id)) = selected
            && let Some(edge) = scene.edge(element)
        {
            handles.extend([
                (Link::TargetOf(id), edge.path.end()),
                (Link::SourceOf(id), edge.path.start),
            ]);
        }
        let selected = selected.and_then(state_index);
        for state in [selected, self.hovered.get().filter(|state| Some(*state) != selected)]
            .into_iter()
            .flatten()
        {
            handles
                .extend(scene.states.get(state).map(|shape| (Link::From(state), shape.rect.max)));
        }
        handles
    }
}

#[component]
pub fn Overlay(canvas: Canvas) -> impl IntoView {
    let zoom = Memo::new(move |_| canvas.camera.get().zoom);
    let markup = Memo::new(move |_| {
        // Handles keep their size on the screen.
        let scale = 1.0 / zoom.get().max(0.3);
        let handles = canvas.handles().into_iter().map(|(link, at)| {
            let (end, shape) = match link {
                Link::SourceOf(_) => ("source", r#"<circle r="5"/>"#),
                Link::TargetOf(_) => ("target", r#"<circle r="5"/>"#),
                _ => ("new", r#"<title>Drag to add a transition</title><circle r="9"/><path d="M-4 0h8M0-4v8"/>"#),
            };
            format!(r#"<g class="diagram-handle" data-end="{end}" transform="translate({at}) scale({scale})">{shape}</g>"#)
        });
        let marquee = canvas.marquee.get().map(|rect| svg::outline("diagram-marquee", rect));
        let link = canvas.linking.get().and_then(|linking| draft(canvas, &canvas.scene(), linking));
        handles.chain(marquee).chain(link).collect::<String>()
    });
    view! { <g aria-hidden="true" inner_html=move || markup.get() /> }
}

/// The arrow from the end that stays to wherever the other one is.
fn draft(canvas: Canvas, scene: &Scene, Linking { link, aim }: Linking) -> Option<String> {
    let rect_of = |state: usize| scene.states.get(state).map(|state| state.rect);
    let (loose, outline) = match aim? {
        Aim::State(state) => (rect_of(state)?, svg::outline("aim", rect_of(state)?.grown(5.0))),
        Aim::Space(at) => {
            let ghost = Rect::around(at, Point::new(112.0, 44.0));
            (ghost, svg::outline("ghost", ghost))
        }
    };
    let ends = match link {
        Link::Start => None,
        Link::From(state) => Some((rect_of(state)?, loose)),
        Link::TargetOf(id) => Some((rect_of(id.state)?, loose)),
        Link::SourceOf(id) => {
            let target = canvas
                .fsm
                .with(|fsm| fsm.state_indices().get(fsm.transition(id)?.target.as_str()).copied());
            target.and_then(rect_of).map(|target| (loose, target))
        }
    };
    let arrow = ends.map(|(from, to)| svg::arrow(&sketch(from, to))).unwrap_or_default();
    Some(format!(r#"<g class="diagram-draft">{outline}{arrow}</g>"#))
}

fn sketch(from: Rect, to: Rect) -> Path {
    if from != to {
        let mut path = Path::from(from.exit_towards(to.centre()));
        path.line_to(to.exit_towards(from.centre()));
        return path;
    }
    let side = Point::new(from.max.x, from.centre().y);
    let mut path = Path::from(side - Point::DOWN * 12.0);
    path.bend_to(Point::RIGHT, Point::DOWN, side + Point::RIGHT * 40.0);
    path.bend_to(Point::DOWN, Point::RIGHT * -1.0, side + Point::DOWN * 12.0);
    path
}
