//! Which part of the picture is in view: panning, zooming, fitting and following.

use leptos::{html, prelude::*};
use shared::diagram::{Point, Rect};
use shared::fsm::Element;
use wasm_bindgen::{JsCast, closure::Closure};

use super::canvas::Canvas;
use super::{Mark, Mode};

const MIN_ZOOM: f64 = 0.002;
const MAX_ZOOM: f64 = 3.0;
const MAX_FITTED_ZOOM: f64 = 1.15;
/// A machine too large to fit at this zoom opens at its start, so that it can be read.
const LEGIBLE_ZOOM: f64 = 0.6;
/// Below this, text is under two pixels high, and only slows the painting.
pub const LEAST_ZOOM_WITH_TEXT: f64 = 0.13;
pub const ZOOM_STEP: f64 = 1.25;
const DRAWN_MARGIN: f64 = 80.0;
/// The room left for the toolbars and the badges.
const INSET: Point = Point::new(14.0, 58.0);

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    /// Where the picture's origin is on the screen.
    pub offset: Point,
    pub zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { offset: Point::default(), zoom: 1.0 }
    }
}

impl Camera {
    pub fn to_screen(self, point: Point) -> Point {
        point * self.zoom + self.offset
    }

    pub fn to_scene(self, point: Point) -> Point {
        (point - self.offset) * (1.0 / self.zoom)
    }

    pub fn transform(self) -> String {
        format!("translate({} {}) scale({})", self.offset.x, self.offset.y, self.zoom)
    }

    pub fn dots_position(self) -> String {
        format!("{}px {}px", self.offset.x, self.offset.y)
    }

    /// The dots thin out by halves as the view widens.
    pub fn dots_size(self) -> String {
        let spacing = 20.0 * self.zoom / self.zoom.log2().round().exp2();
        format!("{spacing}px {spacing}px")
    }
}

impl Canvas {
    /// The part of the screen that no toolbar covers.
    fn window(self) -> Rect {
        let size = self.size.get_untracked();
        Rect {
            min: INSET,
            max: Point::new((size.x - INSET.x).max(60.0), (size.y - INSET.y).max(100.0)),
        }
    }

    /// The part of the picture that is worth having in the DOM: the view and a margin around it.
    /// It changes only when the view leaves it, or has become much smaller.
    pub fn drawn_area(self) -> Memo<Rect> {
        Memo::new(move |before: Option<&Rect>| {
            let (camera, size) = (self.camera.get(), self.size.get());
            let view = Rect::between(camera.to_scene(Point::default()), camera.to_scene(size));
            let serves =
                |area: &&Rect| area.union(view) == **area && area.size().x < 3.0 * view.size().x;
            before.filter(serves).copied().unwrap_or_else(|| view.grown(DRAWN_MARGIN / camera.zoom))
        })
    }

    pub fn view_centre(self) -> Point {
        self.camera.get_untracked().to_scene(self.window().centre())
    }

    pub fn pan(self, by: Point) {
        self.is_following.set_value(false);
        self.camera.update(|camera| camera.offset = camera.offset + by);
    }

    /// Keeps whatever is at the screen point `about` in place.
    pub fn zoom_about(self, about: Point, factor: f64) {
        self.is_following.set_value(false);
        self.camera.update(|camera| {
            let fixed = camera.to_scene(about);
            camera.zoom = (camera.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
            camera.offset = about - fixed * camera.zoom;
        });
    }

    pub fn zoom(self, factor: f64) {
        self.zoom_about(self.window().centre(), factor);
    }

    /// Shows the whole machine, however small that makes it.
    pub fn fit(self) {
        self.fit_down_to(MIN_ZOOM);
        self.is_following.set_value(self.camera.get_untracked().zoom >= LEGIBLE_ZOOM);
    }

    fn fit_down_to(self, least_zoom: f64) {
        let (scene, window) = (self.settled.get_untracked(), self.window());
        let (room, size) = (window.size(), scene.bounds.size());
        let most_zoom = self.max_fitted_zoom.unwrap_or(MAX_FITTED_ZOOM);
        let zoom = (room.x / size.x).min(room.y / size.y).clamp(least_zoom, most_zoom);
        let zoom = if scene.states.is_empty() { 1.0 } else { zoom };
        let start = scene.states.iter().find(|state| state.is_initial).or(scene.states.first());
        // As near to the start as the view can be without showing space beyond the machine.
        let slack = size - room * (1.0 / zoom);
        let centres =
            Rect::around(scene.bounds.centre(), Point::new(slack.x.max(0.0), slack.y.max(0.0)));
        let centre = centres.nearest(start.map_or(Point::default(), |state| state.rect.centre()));
        self.camera.set(Camera { offset: (window.centre() - centre * zoom).round(), zoom });
    }

    fn refit(self) {
        let is_preview = self.mode.get_untracked() == Mode::View;
        self.fit_down_to(if is_preview { MIN_ZOOM } else { LEGIBLE_ZOOM });
    }

    /// How far the view must move to show `rect`.
    fn shortfall(self, rect: Rect) -> Point {
        let (camera, window) = (self.camera.get_untracked(), self.window());
        let [min, max] = [rect.min, rect.max].map(|corner| camera.to_screen(corner));
        let shift = window.nearest(max) - max;
        (shift + window.nearest(min + shift) - (min + shift)).round()
    }

    /// Pans as little as it takes to bring an element into view.
    pub fn reveal(self, element: Element) {
        let Some(rect) = self.settled.with_untracked(|scene| scene.box_of(element)) else { return };
        if self.size.get_untracked().x > 0.0 && self.shortfall(rect).length() > 1.0 {
            self.pan(self.shortfall(rect.grown(24.0)));
        }
    }

    pub fn watch_size(self, frame: NodeRef<html::Div>) {
        frame.on_load(move |frame| {
            let measured = frame.clone();
            let measure = Closure::<dyn Fn()>::new(move || {
                let size =
                    Point::new(measured.client_width().into(), measured.client_height().into());
                // A hidden pane has no size, and keeps its view for when it is shown again.
                if size.x > 0.0 && self.size.try_get_untracked().is_some_and(|old| old != size) {
                    self.size.set(size);
                }
            });
            if let Ok(observer) =
                web_sys::ResizeObserver::new(measure.into_js_value().unchecked_ref())
            {
                observer.observe(&frame);
            }
        });
    }

    pub fn follow(self, opened: Signal<String>) {
        let occasion = Memo::new(move |_| (opened.get(), self.mode.get() == Mode::View));
        Effect::new(move |before: Option<((String, bool), Point, Rect)>| {
            let (occasion, size, bounds) =
                (occasion.get(), self.size.get(), self.settled.with(|scene| scene.bounds));
            let is_new = before.as_ref().is_none_or(|before| before.0 != occasion);
            if is_new {
                self.is_following.set_value(true);
                self.cursor.set(None);
                self.renaming.set(Vec::new());
            }
            let is_resized = before.as_ref().is_some_and(|before| before.1 != size);
            let has_grown = before.as_ref().is_some_and(|before| before.2 != bounds)
                && (occasion.1 || self.shortfall(bounds).length() > 1.0);
            if self.is_following.get_value() && (is_new || is_resized || has_grown) {
                self.refit();
            }
            (occasion, size, bounds)
        });
        Effect::new(move || {
            let selection = self.selection.get();
            if self.own_selection.with_value(|own| *own != selection) {
                self.cursor.set(selection.last().copied());
                selection.last().inspect(|element| self.reveal(**element));
                self.own_selection.set_value(selection);
            }
        });
        let current = Memo::new(move |_| {
            self.marks.with(|marks| {
                marks
                    .iter()
                    .filter(|(_, mark)| **mark == Mark::Current)
                    .map(|(element, _)| *element)
                    .min()
            })
        });
        Effect::new(move || _ = current.get().inspect(|element| self.reveal(*element)));
    }
}
