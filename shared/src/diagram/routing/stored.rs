//! The route that the layout chose for a transition, as the machine stores it.

use std::fmt;

use super::{ARROW, Ends, Space};
use crate::diagram::{Path, Point, Rect};

/// A route still serves after its ends have moved this far against each other.
const MAX_STRETCH: f64 = 32.0;

/// Written as `x,y` pairs: the source's centre, the target's, the label's, then the waypoints.
/// Since it records the states that it was made for, no edit has to keep it up to date.
pub struct Route {
    ends: [Point; 2],
    pub label: Point,
    /// The line passes each of these upright.
    waypoints: Vec<Point>,
}

impl Route {
    pub fn new(ends: [Point; 2], label: Point, points: &[Point]) -> Self {
        let is_needed = |at: usize| {
            at == 0
                || points
                    .get(at + 1)
                    .is_none_or(|next| next.x != points[at].x || points[at - 1].x != next.x)
        };
        let waypoints =
            (0..points.len()).filter(|&at| is_needed(at)).map(|at| points[at]).collect();
        Self { ends, label, waypoints }
    }

    /// Anything unreadable counts as no route, and the transition is routed afresh.
    pub fn parse(text: &str) -> Option<Self> {
        let points = text.split_whitespace().map(|pair| {
            let (x, y) = pair.split_once(',')?;
            let number = |text: &str| {
                text.parse::<i64>().ok().filter(|number| number.unsigned_abs() < 1 << 40)
            };
            Some(Point::new(number(x)? as f64, number(y)? as f64))
        });
        match points.collect::<Option<Vec<_>>>()?.as_slice() {
            [source, target, label, waypoints @ ..] if waypoints.len() >= 2 => Some(Self {
                ends: [*source, *target],
                label: *label,
                waypoints: waypoints.to_vec(),
            }),
            _ => None,
        }
    }

    pub fn shift(&mut self, by: Point) {
        let points = self.ends.iter_mut().chain([&mut self.label]).chain(&mut self.waypoints);
        points.for_each(|point| *point = *point + by);
    }

    /// The path and the label's centre, unless the picture has changed too much for this route.
    pub(super) fn follow(&self, ends: Ends, label: Rect, space: &Space) -> Option<(Path, Point)> {
        let [source, target] = ends.rects;
        let moves = [source.centre() - self.ends[0], target.centre() - self.ends[1]];
        if (moves[0] - moves[1]).length() > MAX_STRETCH {
            return None;
        }
        // The middle of the route stays with the end that moved less.
        let shift = if moves[0].length() < moves[1].length() { moves[0] } else { moves[1] };
        let flow = Point::DOWN * (self.ends[1].y - self.ends[0].y).signum();
        let port = |state: Rect, waypoint: Point, side: f64| {
            let x = state.grown(-12.0).nearest(waypoint).x;
            Point::new(x, state.centre().y + side * flow.y * state.size().y / 2.0)
        };
        let last = self.waypoints.len() - 1;
        let (first_point, last_point) =
            (self.waypoints[0] + moves[0], self.waypoints[last] + moves[1]);
        let (start, tip) = (port(source, first_point, 1.0), port(target, last_point, -1.0));
        let inner = self.waypoints[1..last].iter().map(|&point| point + shift);

        let mut path = Path::from(start);
        let outer = [Point::new(start.x, first_point.y), Point::new(tip.x, last_point.y)];
        for point in [outer[0]].into_iter().chain(inner).chain([outer[1], tip]) {
            let advance = (point - path.end()).dot(flow);
            if advance < 0.0 || (advance < ARROW && point.x != path.end().x) {
                return None;
            }
            path.sway_to(flow, point);
        }
        let points = path.points();
        if space.cuts_state(&points, ends.states) {
            return None;
        }
        let at = self.label + shift;
        let is_on_line = points.windows(2).any(|ends| at.distance_to_line(ends[0], ends[1]) < 4.0);
        let kept = (is_on_line && space.fits_label(label.moved(at))).then_some(at);
        Some((path, kept.or_else(|| space.label_along(&points, label))?))
    }
}

impl fmt::Display for Route {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let points = self.ends.iter().chain([&self.label]).chain(&self.waypoints);
        let pairs: Vec<String> =
            points.map(|point| format!("{},{}", point.x as i64, point.y as i64)).collect();
        formatter.write_str(&pairs.join(" "))
    }
}
