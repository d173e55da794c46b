//! What has been drawn so far, and so where there is still room.

use std::cell::Cell;

use crate::diagram::grid::{Grid, nearest_free};
use crate::diagram::{Path, Point, Rect};

/// The most collision tests that the search for good routes may make in one picture. After that,
/// an edge without a stored route runs straight, and only its label is still kept clear.
pub const MAX_ROUTING_WORK: usize = 400_000;

/// The least space between a label and any other box.
const LABEL_MARGIN: f64 = 4.0;

pub struct Space {
    states: Grid<usize>,
    labels: Grid<()>,
    lines: Grid<(Point, Point)>,
    work: Cell<usize>,
    /// The right edge of everything so far.
    right: f64,
}

impl Space {
    pub fn new(rects: &[Rect], links: usize) -> Self {
        let mut states = Grid::for_about(rects.len());
        rects.iter().enumerate().for_each(|(index, rect)| states.insert(*rect, index));
        let size = links + rects.len();
        let right = rects.iter().map(|rect| rect.max.x).fold(f64::MIN, f64::max);
        Self {
            states,
            labels: Grid::for_about(size),
            lines: Grid::for_about(4 * size),
            work: Cell::new(0),
            right,
        }
    }

    pub fn claim_label(&mut self, rect: Rect) {
        self.labels.insert(rect, ());
        self.right = self.right.max(rect.max.x);
    }

    pub fn claim_line(&mut self, path: &Path) {
        for ends in path.points().windows(2) {
            self.lines.insert(Rect::between(ends[0], ends[1]), (ends[0], ends[1]));
        }
    }

    /// Counts `tests` against the limit, and says whether the search may go on.
    pub fn afford(&self, tests: usize) -> bool {
        self.work.set(self.work.get().saturating_add(tests));
        self.work.get() <= MAX_ROUTING_WORK
    }

    pub fn fits_label(&self, rect: Rect) -> bool {
        let rect = rect.grown(LABEL_MARGIN);
        self.states.is_clear(rect) && self.labels.is_clear(rect)
    }

    pub fn has_line_in(&self, rect: Rect) -> bool {
        self.lines.find(rect, |_, &(from, to)| rect.is_cut_by(from, to)).is_some()
    }

    /// A state on the line, or just beside it. The states in `own` may be touched, but not entered.
    pub fn state_across(&self, from: Point, to: Point, own: [usize; 2]) -> Option<Rect> {
        self.states.find(Rect::between(from, to).grown(3.0), |rect, state| {
            rect.grown(if own.contains(state) { -1.0 } else { 3.0 }).is_cut_by(from, to)
        })
    }

    pub fn label_across(&self, from: Point, to: Point) -> Option<Rect> {
        self.labels.find(Rect::between(from, to).grown(2.0), |rect, ()| {
            rect.grown(2.0).is_cut_by(from, to)
        })
    }

    pub fn cuts_state(&self, points: &[Point], own: [usize; 2]) -> bool {
        points.windows(2).any(|ends| self.state_across(ends[0], ends[1], own).is_some())
    }

    pub fn cuts_label(&self, points: &[Point]) -> bool {
        points.windows(2).any(|ends| self.label_across(ends[0], ends[1]).is_some())
    }

    /// How many pieces of the chain cross a line that is already there.
    pub fn crossings(&self, points: &[Point]) -> usize {
        let parts = |(from, to): (Point, Point), (a, b): (Point, Point)| {
            let normal = (to - from).across();
            ((a - from).dot(normal) > 0.0) != ((b - from).dot(normal) > 0.0)
        };
        let crosses = |ours: &(Point, Point)| {
            let area = Rect::between(ours.0, ours.1);
            self.lines
                .find(area, |_, &theirs| parts(*ours, theirs) && parts(theirs, *ours))
                .is_some()
        };
        points.windows(2).map(|ends| (ends[0], ends[1])).filter(crosses).count()
    }

    /// A place on the line for `label`, near its middle, and off other lines if that can be.
    pub fn label_along(&self, points: &[Point], label: Rect) -> Option<Point> {
        const SAMPLES: usize = 24;
        let length: f64 = points.windows(2).map(|ends| (ends[1] - ends[0]).length()).sum();
        let from_middle = (0..SAMPLES).map(|sample| {
            let side = if sample % 2 == 0 { 1.0 } else { -1.0 };
            point_along(
                points,
                length * (0.5 + side * sample.div_ceil(2) as f64 / (SAMPLES + 2) as f64),
            )
        });
        let free: Vec<Point> =
            from_middle.filter(|&at| self.fits_label(label.moved(at).grown(3.0))).collect();
        free.iter().find(|&&at| !self.has_line_in(label.moved(at))).or(free.first()).copied()
    }

    /// A place for `label` whatever the crowd: near `wanted`, or else past everything drawn.
    pub fn label_near(&self, wanted: Point, label: Rect) -> Point {
        let mut has_room = true;
        let near = nearest_free(wanted, |at| {
            has_room = self.afford(1);
            !has_room || self.fits_label(label.moved(at))
        });
        if has_room || self.fits_label(label.moved(near)) {
            near
        } else {
            Point::new(self.right + 2.0 * LABEL_MARGIN - label.min.x, wanted.y)
        }
    }
}

fn point_along(points: &[Point], mut distance: f64) -> Point {
    for ends in points.windows(2) {
        let length = (ends[1] - ends[0]).length();
        if distance < length {
            return ends[0].towards(ends[1], distance / length).round();
        }
        distance -= length;
    }
    points[0]
}
