//! Points, boxes and curves, in pixels with y growing downwards.

use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Sub};

use crate::fsm::Position;

/// How many straight pieces stand for a curve when it is tested against other shapes.
const PIECES_PER_CURVE: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const DOWN: Self = Self::new(0.0, 1.0);
    pub const RIGHT: Self = Self::new(1.0, 0.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length 1. No direction at all counts as down.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-9 { self * (1.0 / length) } else { Self::DOWN }
    }

    /// A quarter turn.
    pub fn across(self) -> Self {
        Self::new(self.y, -self.x)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn round(self) -> Self {
        Self::new(self.x.round(), self.y.round())
    }

    pub fn distance_to_line(self, from: Self, to: Self) -> f64 {
        let along = to - from;
        let share = ((self - from).dot(along) / along.dot(along).max(1e-9)).clamp(0.0, 1.0);
        (self - from.towards(to, share)).length()
    }
}

impl Hash for Point {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        [self.x.to_bits(), self.y.to_bits()].hash(hasher);
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl From<Position> for Point {
    fn from(Position { x, y }: Position) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl From<Point> for Position {
    fn from(point: Point) -> Self {
        Self { x: point.x.round() as i32, y: point.y.round() as i32 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn around(centre: Point, size: Point) -> Self {
        Self { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    /// The box with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self {
            min: Point::new(a.x.min(b.x), a.y.min(b.y)),
            max: Point::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn grown(self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn moved(self, by: Point) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Self::between(self.min, other.min).min,
            max: Self::between(self.max, other.max).max,
        }
    }

    pub fn corners(self) -> [Point; 4] {
        [self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }

    /// Boxes that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }

    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// The point of the box that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        Point::new(point.x.max(self.min.x).min(self.max.x), point.y.max(self.min.y).min(self.max.y))
    }

    /// How far the box reaches from its centre along a unit `direction`.
    pub fn reach(self, direction: Point) -> f64 {
        let size = self.size();
        (size.x * direction.x.abs() + size.y * direction.y.abs()) / 2.0
    }

    /// Where the ray from the centre towards `point` leaves the box.
    pub fn exit_towards(self, point: Point) -> Point {
        let (ray, half) = ((point - self.centre()).unit(), self.size() * 0.5);
        self.centre() + ray * (half.x / ray.x.abs()).min(half.y / ray.y.abs())
    }

    pub fn is_cut_by(self, from: Point, to: Point) -> bool {
        let normal = (to - from).across();
        self.overlaps(Self::between(from, to))
            && (self.centre() - from).dot(normal).abs() <= self.reach(normal)
    }
}

/// One step of a path, from where the last one ended.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Step {
    Line(Point),
    Curve(Point, Point, Point),
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Path {
    pub start: Point,
    pub steps: Vec<Step>,
}

impl Path {
    pub fn from(start: Point) -> Self {
        Self { start, steps: Vec::new() }
    }

    pub fn end(&self) -> Point {
        self.steps.last().map_or(self.start, |(Step::Line(end) | Step::Curve(_, _, end))| *end)
    }

    pub fn line_to(&mut self, end: Point) {
        if end != self.end() {
            self.steps.push(Step::Line(end));
        }
    }

    /// An S-curve that leaves and arrives along the unit vector `flow`. All such curves between
    /// two parallel lines ease alike, so they cross only where their order changes.
    pub fn sway_to(&mut self, flow: Point, end: Point) {
        let (start, span) = (self.end(), end - self.end());
        if span.dot(flow.across()) == 0.0 {
            return self.line_to(end);
        }
        let pull = flow * (span.dot(flow).abs() * 0.55);
        self.steps.push(Step::Curve(start + pull, end - pull, end));
    }

    /// Curves to `end`, leaving along the unit vector `leaving` and arriving along `arriving`.
    pub fn bend_to(&mut self, leaving: Point, arriving: Point, end: Point) {
        let (start, span) = (self.end(), end - self.end());
        let pull = |direction: Point| {
            direction * (span.dot(direction).abs() * 0.55).min(span.length() * 0.4)
        };
        self.steps.push(Step::Curve(start + pull(leaving), end - pull(arriving), end));
    }

    /// The direction in which the path arrives.
    pub fn heading(&self) -> Point {
        let points = self.points();
        (self.end() - points[points.len().saturating_sub(2)]).unit()
    }

    /// The path as a chain of straight pieces.
    pub fn points(&self) -> Vec<Point> {
        let mut points = vec![self.start];
        for step in &self.steps {
            let start = points[points.len() - 1];
            match *step {
                Step::Line(end) => points.push(end),
                Step::Curve(a, b, end) => points.extend((1..=PIECES_PER_CURVE).map(|piece| {
                    let t = piece as f64 / PIECES_PER_CURVE as f64;
                    let middle = a.towards(b, t);
                    let (early, late) = (start.towards(a, t), b.towards(end, t));
                    early.towards(middle, t).towards(middle.towards(late, t), t)
                })),
            }
        }
        points
    }

    pub fn bounds(&self) -> Rect {
        let boxes = self.points().into_iter().map(|point| Rect::between(point, point));
        boxes.reduce(Rect::union).unwrap_or_default()
    }
}
