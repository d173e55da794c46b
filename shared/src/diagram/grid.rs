//! A spatial hash, so that asking what lies near a place does not cost the whole picture.

use super::{Point, Rect};

const CELL: f64 = 128.0;
/// A box that covers more cells than this is cheaper to compare directly.
const MAX_CELLS: i64 = 256;

pub struct Grid<T> {
    items: Vec<(Rect, T)>,
    buckets: Vec<Vec<u32>>,
    oversized: Vec<u32>,
}

impl<T> Grid<T> {
    pub fn for_about(items: usize) -> Self {
        let buckets = vec![Vec::new(); (2 * items + 16).next_power_of_two()];
        Self { items: Vec::new(), buckets, oversized: Vec::new() }
    }

    pub fn insert(&mut self, rect: Rect, item: T) {
        let index = self.items.len() as u32;
        self.items.push((rect, item));
        match buckets_under(rect, self.buckets.len()) {
            Some(buckets) => buckets.for_each(|bucket| self.buckets[bucket].push(index)),
            None => self.oversized.push(index),
        }
    }

    /// An item that overlaps `area` and passes `test`.
    pub fn find(&self, area: Rect, test: impl Fn(Rect, &T) -> bool) -> Option<Rect> {
        let check =
            |(rect, item): &(Rect, T)| (rect.overlaps(area) && test(*rect, item)).then_some(*rect);
        match buckets_under(area, self.buckets.len()) {
            Some(buckets) => (buckets.flat_map(|bucket| &self.buckets[bucket]))
                .chain(&self.oversized)
                .find_map(|&index| check(&self.items[index as usize])),
            None => self.items.iter().find_map(check),
        }
    }

    pub fn is_clear(&self, area: Rect) -> bool {
        self.find(area, |_, _| true).is_none()
    }
}

fn buckets_under(rect: Rect, count: usize) -> Option<impl Iterator<Item = usize>> {
    let cell = |point: Point| ((point.x / CELL).floor() as i64, (point.y / CELL).floor() as i64);
    let ((left, top), (right, bottom)) = (cell(rect.min), cell(rect.max));
    let bucket = move |x: i64, y: i64| x.wrapping_mul(7919).wrapping_add(y) as usize & (count - 1);
    ((right - left + 1).saturating_mul(bottom - top + 1) <= MAX_CELLS)
        .then(|| (left..=right).flat_map(move |x| (top..=bottom).map(move |y| bucket(x, y))))
}

/// The first place that `is_free`, on ever wider rings around `wanted`.
/// The rings grow by a factor, so even a huge crowd is soon left behind.
pub fn nearest_free(wanted: Point, mut is_free: impl FnMut(Point) -> bool) -> Point {
    const COMPASS: [(f64, f64); 12] = [
        (1.0, 0.0),
        (-1.0, 0.0),
        (0.0, 1.0),
        (0.0, -1.0),
        (0.9, 0.5),
        (-0.9, 0.5),
        (0.5, 0.9),
        (-0.5, 0.9),
        (0.9, -0.5),
        (-0.9, -0.5),
        (0.5, -0.9),
        (-0.5, -0.9),
    ];
    if is_free(wanted) {
        return wanted;
    }
    let mut radius = 12.0;
    loop {
        let mut ring = COMPASS.iter().map(|&(x, y)| (wanted + Point::new(x, y) * radius).round());
        if let Some(place) = ring.find(|&place| is_free(place)) {
            return place;
        }
        radius += (radius * 0.02).max(12.0);
    }
}
