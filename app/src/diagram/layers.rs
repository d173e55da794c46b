//! The picture in the DOM. Each part is keyed by all that it shows, so an edit replaces only the
//! parts that changed, and no part needs a subscription of its own. Of a large machine, only what
//! is in view or under the keyboard's cursor is there.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use leptos::prelude::*;
use shared::diagram::{Rect, Scene, svg};
use shared::fsm::Element;

use super::Mark;
use super::canvas::Canvas;

/// Up to this many states and edges, all are in the DOM, where the browser's search finds them.
const MAX_DRAWN_WHOLE: usize = 100;

#[derive(Clone, Copy, PartialEq, Hash)]
enum Layer {
    Line,
    State,
    Label,
}

#[derive(Clone, Copy, PartialEq, Hash)]
struct Look {
    mark: Option<Mark>,
    is_selected: bool,
    has_cursor: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Part {
    key: u64,
    layer: Layer,
    /// Among the scene's states or edges.
    index: usize,
    look: Look,
}

#[derive(Clone, Copy)]
pub struct Parts(Memo<(Arc<Scene>, Vec<Part>)>);

impl Parts {
    pub fn new(canvas: Canvas) -> Self {
        let area = canvas.drawn_area();
        let list = move |_: Option<&_>| {
            let (scene, marks, cursor) = (canvas.scene(), canvas.marks.read(), canvas.cursor.get());
            let selected: HashSet<Element> =
                canvas.selection.with(|all| all.iter().copied().collect());
            let (mut parts, mut keys) = (Vec::new(), HashSet::new());
            let mut add = |layer, index, element, content: u64| {
                let look = Look {
                    mark: marks.get(&element).copied().filter(|_| element != Element::Contract),
                    is_selected: selected.contains(&element) && element != Element::Contract,
                    has_cursor: cursor == Some(element) && layer != Layer::Line,
                };
                let mut key = hash_of((layer, content, look));
                // A half-typed machine can hold two states that are exactly alike.
                while !keys.insert(key) {
                    key = hash_of((key, index));
                }
                parts.push(Part { key, layer, index, look });
            };
            let area =
                (scene.states.len() + scene.edges.len() > MAX_DRAWN_WHOLE).then(|| area.get());
            let is_drawn = |element, rect: Rect| {
                area.is_none_or(|area| area.overlaps(rect)) || cursor == Some(element)
            };
            for (index, state) in scene.states.iter().enumerate() {
                if is_drawn(Element::State(index), state.rect) {
                    add(Layer::State, index, Element::State(index), hash_of(state));
                }
            }
            for (index, edge) in scene.edges.iter().enumerate() {
                if is_drawn(edge.element, edge.path.bounds()) {
                    add(Layer::Line, index, edge.element, hash_of((edge.kind, &edge.path)));
                }
                if let Some(label) =
                    edge.label.as_ref().filter(|it| is_drawn(edge.element, it.rect))
                {
                    add(Layer::Label, index, edge.element, hash_of(label));
                }
            }
            (scene, parts)
        };
        Self(Memo::new_with_compare(list, |_, _| true))
    }

    pub fn cursor_id(self) -> Option<String> {
        self.0.with(|(_, parts)| parts.iter().find_map(Part::id))
    }
}

impl Part {
    fn id(&self) -> Option<String> {
        self.look.has_cursor.then(|| format!("diagram-{:x}", self.key))
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

#[component]
pub fn Layers(parts: Parts) -> impl IntoView {
    let layer = move |layer: Layer| {
        let each = move || {
            parts.0.with(|(scene, parts)| {
                let parts = parts.iter().filter(|part| part.layer == layer);
                parts.map(|part| (scene.clone(), *part)).collect::<Vec<_>>()
            })
        };
        view! {
            <g class="diagram-layer">
                <For each key=|(_, part)| part.key children=|(scene, part)| draw(&scene, part) />
            </g>
        }
    };
    [Layer::Line, Layer::State, Layer::Label].map(layer)
}

/// The markup comes from the SVG export, which escapes every text.
fn draw(scene: &Scene, part: Part) -> impl IntoView + use<> {
    let Look { mark, is_selected, has_cursor } = part.look;
    let edge = || &scene.edges[part.index];
    let (kind, mut markup, named_box) = match part.layer {
        Layer::State => {
            let state = &scene.states[part.index];
            let roles = [(state.is_initial, ", initial"), (state.is_final, ", final")];
            let roles: String = roles.iter().filter(|role| role.0).map(|role| role.1).collect();
            (
                "diagram-state",
                svg::state(state),
                Some((format!("State {}{roles}", state.name), state.rect)),
            )
        }
        Layer::Label if let Some(label) = &edge().label => {
            let name = format!("Transition {}", label.description);
            ("diagram-label", svg::label(label), Some((name, label.rect)))
        }
        _ => ("diagram-edge", svg::line(edge()), None),
    };
    let is_option = named_box.is_some();
    if let Some((mut name, rect)) = named_box {
        if has_cursor {
            markup += &svg::outline("cursor", rect.grown(5.0));
        }
        if let Some(mark) = mark {
            markup += &mark.badge(rect);
            name += &format!(" ({})", mark.name());
        }
        markup.insert_str(0, &svg::title(&name));
    }
    view! {
        <g
            id=part.id()
            class=if is_selected { format!("{kind} selected") } else { kind.into() }
            data-mark=mark.map(Mark::name)
            role=is_option.then_some("option")
            aria-selected=is_option.then_some(if is_selected { "true" } else { "false" })
            inner_html=markup
        />
    }
}
