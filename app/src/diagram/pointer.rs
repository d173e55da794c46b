//! Mouse, pen and touch: each press becomes a click, a drag, a link, a marquee, a pan or a pinch.

use std::sync::Arc;

use leptos::prelude::*;
use shared::diagram::{Point, Rect, Scene, pin};
use shared::fsm::{Element, Fsm};
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use super::canvas::{Aim, Canvas, Link, Linking};

/// Distances on the screen. A finger gets twice as much.
const DRAG_THRESHOLD: f64 = 4.0;
const REACH: f64 = 10.0;
const SNAP: f64 = 6.0;
const DOUBLE_TAP_MILLISECONDS: f64 = 400.0;

#[derive(Clone, Copy)]
pub struct Pointers {
    canvas: Canvas,
    state: StoredValue<State>,
}

#[derive(Default)]
struct State {
    /// Each pointer that is down, and where it is on the screen.
    down: Vec<(i32, Point)>,
    gesture: Option<Gesture>,
    last_tap: Option<(f64, Point)>,
    was_touch: bool,
}

enum Gesture {
    /// It has not moved far enough to be anything but a click.
    Press {
        at: Point,
        on: Grip,
        adds: bool,
    },
    Pan,
    Move(Box<Move>),
    Link,
    Marquee {
        from: Point,
        kept: Vec<Element>,
    },
}

#[derive(Clone, Copy)]
enum Grip {
    Nothing,
    Element(Element),
    Handle(Link),
}

struct Move {
    /// The machine as it was when the drag began. If it changes meanwhile, the drag is void.
    original: Arc<Fsm>,
    preview: Fsm,
    states: Vec<usize>,
    held: usize,
    from: Point,
    by: Point,
}

impl Pointers {
    pub fn new(canvas: Canvas) -> Self {
        Self { canvas, state: StoredValue::default() }
    }

    fn on_screen(self, event: &MouseEvent) -> Point {
        let frame = self.canvas.surface.get().map(|surface| surface.get_bounding_client_rect());
        let corner = frame.map_or(Point::default(), |frame| Point::new(frame.left(), frame.top()));
        Point::new(event.client_x().into(), event.client_y().into()) - corner
    }

    fn in_scene(self, point: Point) -> Point {
        self.canvas.camera.get().to_scene(point)
    }

    fn slack(self) -> f64 {
        if self.state.read_value().was_touch { 2.0 } else { 1.0 }
    }

    fn grip(self, on_screen: Point) -> Grip {
        let (at, reach) =
            (self.in_scene(on_screen), REACH * self.slack() / self.canvas.camera.get().zoom);
        let handles =
            self.canvas.handles().into_iter().map(|(link, handle)| (link, (handle - at).length()));
        let handle = handles
            .filter(|(_, distance)| *distance <= reach.min(30.0))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        let element = || {
            self.canvas.scene().element_at(at, reach * 0.6).filter(|it| *it != Element::Contract)
        };
        handle
            .map(|(link, _)| Grip::Handle(link))
            .or_else(|| element().map(Grip::Element))
            .unwrap_or(Grip::Nothing)
    }

    fn aim(self, on_screen: Point) -> Aim {
        let at = self.in_scene(on_screen);
        self.canvas.scene().state_at(at, REACH).map_or(Aim::Space(at.round()), Aim::State)
    }

    pub fn down(self, event: &PointerEvent) {
        let (canvas, at) = (self.canvas, self.on_screen(event));
        if event.button() > 1 {
            return;
        }
        canvas.focus();
        canvas.uses_keyboard.set(false);
        canvas.refusal.set(None);
        if let Some(surface) = canvas.surface.get() {
            _ = surface.set_pointer_capture(event.pointer_id());
        }
        self.state.update_value(|state| {
            state.was_touch = event.pointer_type() == "touch";
            state.down.retain(|_| !event.is_primary());
            state.down.push((event.pointer_id(), at));
        });
        let gesture = if event.is_primary() && event.button() == 0 {
            let adds = event.shift_key()
                || event.ctrl_key()
                || event.meta_key()
                || canvas.selects_several.get();
            Gesture::Press { at, on: self.grip(at), adds }
        } else {
            self.abandon();
            Gesture::Pan
        };
        self.state.write_value().gesture = Some(gesture);
    }

    pub fn moved(self, event: &PointerEvent) {
        let (canvas, at) = (self.canvas, self.on_screen(event));
        let before = self.state.read_value().down.clone();
        let Some(index) = before.iter().position(|(id, _)| *id == event.pointer_id()) else {
            return self.hover(at);
        };
        self.state.write_value().down[index].1 = at;
        let mut step = at - before[index].1;
        if let [first, second] = before[..] {
            let other = if index == 0 { second.1 } else { first.1 };
            canvas.pan(step * 0.5);
            let spread = |finger: Point| (finger - other).length().max(1.0);
            return canvas.zoom_about(at.towards(other, 0.5), spread(at) / spread(before[index].1));
        }

        let Some(mut gesture) = self.state.write_value().gesture.take() else { return };
        if let Gesture::Press { at: pressed, on, adds } = gesture
            && (at - pressed).length() > DRAG_THRESHOLD * self.slack()
        {
            gesture = self.begin_drag(self.in_scene(pressed), on, adds);
            step = at - pressed;
        }
        match &mut gesture {
            Gesture::Press { .. } => {}
            Gesture::Pan => canvas.pan(step),
            Gesture::Move(drag) => self.drag_states(drag, self.in_scene(at)),
            Gesture::Link => self.hover(at),
            Gesture::Marquee { from, kept } => {
                let (area, scene) = (Rect::between(*from, self.in_scene(at)), canvas.scene());
                let inside = scene
                    .boxes()
                    .filter(|(element, rect)| rect.overlaps(area) && !kept.contains(element));
                canvas.select(
                    kept.iter().copied().chain(inside.map(|(element, _)| element)).collect(),
                );
                canvas.marquee.set(Some(area));
            }
        }
        self.state.write_value().gesture = Some(gesture);
    }

    fn hover(self, at: Point) {
        let (canvas, aim) = (self.canvas, self.aim(at));
        let state = if let Aim::State(state) = aim { Some(state) } else { None };
        if let Some(Linking { link, .. }) = canvas.linking.get() {
            let aim = Some(aim).filter(|_| link != Link::Start || state.is_some());
            canvas.linking.set(Some(Linking { link, aim }));
        } else if canvas.hovered.get() != state {
            canvas.hovered.set(state);
        }
    }

    fn begin_drag(self, from: Point, on: Grip, adds: bool) -> Gesture {
        let canvas = self.canvas;
        match on {
            _ if canvas.linking.with(Option::is_some) => Gesture::Pan,
            Grip::Handle(link) => {
                canvas.start_link(link);
                Gesture::Link
            }
            Grip::Element(element @ Element::State(held)) if canvas.is_editable() => {
                let is_selected = canvas.selection.with(|selection| selection.contains(&element));
                match (is_selected, adds) {
                    (true, _) => {}
                    (false, true) => canvas.toggle(element),
                    (false, false) => canvas.select(vec![element]),
                }
                let original = canvas.fsm.get();
                let mut preview = Fsm::clone(&original);
                pin(&mut preview);
                let states = canvas.selected_states();
                Gesture::Move(Box::new(Move {
                    original,
                    preview,
                    states,
                    held,
                    from,
                    by: Point::default(),
                }))
            }
            _ if adds => Gesture::Marquee { from, kept: canvas.selected() },
            _ => Gesture::Pan,
        }
    }

    fn drag_states(self, drag: &mut Move, to: Point) {
        let canvas = self.canvas;
        if !Arc::ptr_eq(&drag.original, &canvas.fsm.get()) {
            return canvas.dragged.set(None);
        }
        let scene = canvas.settled.get();
        let Some(held) = scene.states.get(drag.held).map(|state| state.rect.centre()) else {
            return;
        };
        let snap = SNAP / canvas.camera.get().zoom;
        drag.by = scene.snapped(held + to - drag.from, &drag.states, snap) - held;
        for &state in &drag.states {
            drag.preview.states[state].position =
                Some((scene.states[state].rect.centre() + drag.by).into());
        }
        canvas.dragged.set(Some(Arc::new(Scene::of(&drag.preview))));
    }

    pub fn up(self, event: &PointerEvent) {
        let (canvas, at) = (self.canvas, self.on_screen(event));
        self.state.write_value().down.retain(|(id, _)| *id != event.pointer_id());
        if !self.state.read_value().down.is_empty() {
            return;
        }
        let gesture = self.state.write_value().gesture.take();
        match (gesture, canvas.linking.get()) {
            (Some(Gesture::Link | Gesture::Press { .. }), Some(Linking { link, .. })) => {
                canvas.finish_link(link, self.aim(at));
            }
            (Some(Gesture::Press { on, adds, .. }), None) => self.click(event, at, on, adds),
            (Some(Gesture::Move(drag)), _) if Arc::ptr_eq(&drag.original, &canvas.fsm.get()) => {
                canvas.move_states(&drag.states, drag.by);
            }
            _ => {}
        }
        self.clear_previews();
    }

    fn click(self, event: &PointerEvent, at: Point, on: Grip, adds: bool) {
        let canvas = self.canvas;
        let last_tap = self.state.write_value().last_tap.replace((event.time_stamp(), at));
        let is_second_tap = last_tap.is_some_and(|(time, place)| {
            event.time_stamp() - time < DOUBLE_TAP_MILLISECONDS
                && (place - at).length() < 3.0 * REACH
        });
        match on {
            _ if is_second_tap
                && !adds
                && self.state.read_value().was_touch
                && canvas.is_editable() =>
            {
                self.open(at)
            }
            Grip::Handle(link) => canvas.start_link(link),
            Grip::Element(element) if canvas.fire(element) => {}
            Grip::Element(element) if adds => canvas.toggle(element),
            Grip::Element(element) => canvas.select(vec![element]),
            Grip::Nothing if adds => {}
            Grip::Nothing => canvas.select(Vec::new()),
        }
    }

    pub fn double_click(self, event: &MouseEvent) {
        let canvas = self.canvas;
        if canvas.is_editable()
            && !self.state.read_value().was_touch
            && canvas.renaming.with(Vec::is_empty)
        {
            self.open(self.on_screen(event));
        }
    }

    fn open(self, at: Point) {
        match self.grip(at) {
            Grip::Nothing => self.canvas.add_state(self.in_scene(at)),
            Grip::Element(element) => self.canvas.rename(vec![element]),
            Grip::Handle(_) => {}
        }
    }

    pub fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let delta = Point::new(event.delta_x(), event.delta_y()) * unit;
        if event.shift_key() || delta.x.abs() > delta.y.abs() {
            self.canvas.pan(delta * -1.0);
        } else {
            // A pinch on a trackpad arrives as small turns of the wheel with Control held.
            let rate = if event.ctrl_key() { 0.01 } else { 0.002 };
            self.canvas.zoom_about(self.on_screen(event), (-delta.y * rate).clamp(-0.4, 0.4).exp());
        }
    }

    pub fn cancel(self) {
        self.state.write_value().down.clear();
        self.abandon();
    }

    /// Drops the gesture under way, and says whether there was one.
    pub fn abandon(self) -> bool {
        let gesture = self.state.write_value().gesture.take();
        if matches!(gesture, Some(Gesture::Link)) {
            self.canvas.linking.set(None);
        }
        self.clear_previews();
        gesture.is_some()
    }

    fn clear_previews(self) {
        self.canvas.dragged.maybe_update(|scene| scene.take().is_some());
        self.canvas.marquee.maybe_update(|area| area.take().is_some());
    }
}
