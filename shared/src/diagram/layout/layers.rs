//! Lays out one connected group in layers. Rows of states alternate with rows of labels, and an
//! edge holds a slot in every row that it passes, so nothing can overlap.

use super::{Group, align, order, rank};
use crate::diagram::figures::Figures;
use crate::diagram::routing::{ARROW, Route, footprint};
use crate::diagram::{Point, Rect};

/// The most slots that edges may hold in one picture. Their number can grow with the square of the
/// machine's size, so beyond this the longest edges are routed around the finished layout instead.
pub const MAX_LANE_STEPS: usize = 60_000;

/// The space between rows. It grows where edges have far to go sideways.
const CHANNEL: std::ops::Range<f64> = 17.0..64.0;
const PORT_PITCH: f64 = 16.0;

/// Slots in rows, each joined only to slots of the rows next to its own.
#[derive(Default)]
pub struct Layers {
    pub rows: Vec<Vec<usize>>,
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub row: usize,
    pub is_state: bool,
    /// The room it needs, around its anchor, with a margin at the sides.
    pub extent: Rect,
    pub above: Vec<usize>,
    pub below: Vec<usize>,
}

impl Layers {
    fn add(&mut self, row: usize, is_state: bool, mut extent: Rect, margin: f64) -> usize {
        extent.min.x -= margin;
        extent.max.x += margin;
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        self.rows[row].push(self.slots.len());
        self.slots.push(Slot { row, is_state, extent, above: Vec::new(), below: Vec::new() });
        self.slots.len() - 1
    }

    fn join(&mut self, upper: usize, lower: usize) {
        self.slots[upper].below.push(lower);
        self.slots[lower].above.push(upper);
    }

    /// Each slot's place within its row.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.slots.len()];
        for row in &self.rows {
            row.iter().enumerate().for_each(|(place, &slot)| places[slot] = place);
        }
        places
    }
}

/// The slots of one link, from its upper state to its lower one.
struct Lane {
    link: usize,
    slots: Vec<usize>,
    label: usize,
    points_up: bool,
}

/// A row's top, the line on which its anchors sit, and its bottom.
#[derive(Clone, Copy, Default)]
struct Band {
    top: f64,
    middle: f64,
    bottom: f64,
}

/// Sets the group's centres and routes, and returns its bounds.
pub fn lay_out(figures: &mut Figures, group: &Group, lane_steps: &mut usize) -> Rect {
    let (mut layers, lanes) = build(figures, group, lane_steps);
    order::reduce_crossings(&mut layers);
    let xs = align::centres(&layers);
    let bands = bands(&layers, &lanes, &xs);
    let anchor = |slot: usize| Point::new(xs[slot], bands[layers.slots[slot].row].middle);

    for (slot, &node) in group.nodes.iter().enumerate() {
        figures.nodes[node].centre = Some(anchor(slot));
    }
    // For the slot next to a state: where its edge meets the state above, and the state below.
    let mut ports = vec![[0.0; 2]; layers.slots.len()];
    for (slot, &node) in group.nodes.iter().enumerate() {
        let sides = [&layers.slots[slot].below, &layers.slots[slot].above];
        for (side, neighbours) in sides.into_iter().enumerate() {
            for (neighbour, x) in spread_ports(figures.nodes[node].rect(), neighbours, &xs) {
                ports[neighbour][side] = x;
            }
        }
    }
    for lane in &lanes {
        let last = lane.slots.len() - 1;
        let mut points = Vec::new();
        for (at, &slot) in lane.slots.iter().enumerate() {
            let band = bands[layers.slots[slot].row];
            match at {
                0 => points.push(Point::new(ports[lane.slots[1]][0], band.bottom)),
                _ if at == last => {
                    points.push(Point::new(ports[lane.slots[last - 1]][1], band.top))
                }
                _ => points.extend([band.top, band.bottom].map(|y| Point::new(xs[slot], y))),
            }
        }
        let mut ends = [anchor(lane.slots[0]), anchor(lane.slots[last])];
        if lane.points_up {
            points.reverse();
            ends.reverse();
        }
        figures.links[lane.link].route = Some(Route::new(ends, anchor(lane.label), &points));
    }
    let extents =
        layers.slots.iter().enumerate().map(|(index, slot)| slot.extent.moved(anchor(index)));
    extents.reduce(Rect::union).unwrap_or_default()
}

/// The first slots are the group's states, in its order.
fn build(figures: &mut Figures, group: &Group, lane_steps: &mut usize) -> (Layers, Vec<Lane>) {
    let slot_of = |node: usize| group.nodes.partition_point(|&other| other < node);
    let links = group.links.iter().map(|&link| &figures.links[link]);
    let edges: Vec<_> = links.map(|link| (slot_of(link.id.state), slot_of(link.target))).collect();
    let nodes = group.nodes.iter().map(|&node| &figures.nodes[node]);
    let is_entry: Vec<bool> = nodes.clone().map(|node| !node.entries.is_empty()).collect();
    let ranks = rank::ranks(&is_entry, &edges);

    let mut layers = Layers::default();
    for (node, rank) in nodes.zip(&ranks) {
        layers.add(2 * rank, true, footprint(node), 14.0);
    }
    let steps = |&(source, target): &(usize, usize)| 2 * ranks[source].abs_diff(ranks[target]) - 2;
    let mut lengths: Vec<usize> = edges.iter().map(steps).collect();
    lengths.sort_unstable();
    let mut total = 0;
    let too_long = lengths.into_iter().find(|length| {
        total += length;
        total > *lane_steps
    });

    let mut lanes = Vec::new();
    for (&link, edge @ &(source, target)) in group.links.iter().zip(&edges) {
        figures.links[link].route = None;
        if too_long.is_some_and(|too_long| steps(edge) >= too_long) {
            continue;
        }
        *lane_steps -= steps(edge);
        let points_up = ranks[source] > ranks[target];
        let (upper, lower) = if points_up { (target, source) } else { (source, target) };
        // Beside its source, a label reads as one of that state's choices.
        let label_row = if points_up { 2 * ranks[source] - 1 } else { 2 * ranks[source] + 1 };
        let mut slots = vec![upper];
        for row in 2 * ranks[upper] + 1..2 * ranks[lower] {
            let extent =
                if row == label_row { figures.links[link].label.rect } else { Rect::default() };
            slots.push(layers.add(row, false, extent, 8.0));
        }
        slots.push(lower);
        slots.windows(2).for_each(|pair| layers.join(pair[0], pair[1]));
        lanes.push(Lane { link, label: slots[label_row - 2 * ranks[upper]], slots, points_up });
    }
    (layers, lanes)
}

fn bands(layers: &Layers, lanes: &[Lane], xs: &[f64]) -> Vec<Band> {
    let mut receives_from_below = vec![false; layers.rows.len()];
    for lane in lanes.iter().filter(|lane| lane.points_up) {
        receives_from_below[layers.slots[lane.slots[0]].row] = true;
    }
    let mut top = 0.0;
    let bands = layers.rows.iter().enumerate().map(|(index, row)| {
        let extents = row.iter().map(|&slot| layers.slots[slot].extent);
        let extent = extents.fold(Rect::default(), Rect::union);
        let arrow_room = |needed: bool| if needed { ARROW } else { 0.0 };
        let middle = (top + arrow_room(index % 2 == 0) - extent.min.y).ceil();
        let bottom = (middle + extent.max.y + arrow_room(receives_from_below[index])).ceil();
        let sideways = row.iter().flat_map(|&slot| {
            layers.slots[slot].below.iter().map(move |&lower| (xs[slot] - xs[lower]).abs())
        });
        let channel = (CHANNEL.start + sideways.fold(0.0, f64::max) * 0.2).min(CHANNEL.end);
        let band = Band { top, middle, bottom };
        top = bottom + channel.round();
        band
    });
    bands.collect()
}

/// Ports along one side of a state, in their edges' order, each as near to its edge as it can be.
fn spread_ports(state: Rect, neighbours: &[usize], xs: &[f64]) -> Vec<(usize, f64)> {
    let mut ports: Vec<(usize, f64)> = neighbours.iter().map(|&slot| (slot, xs[slot])).collect();
    ports.sort_by(|a, b| a.1.total_cmp(&b.1));
    let gaps = ports.len().saturating_sub(1) as f64;
    let (centre, half) = (state.centre().x, state.size().x / 2.0 - 14.0);
    let pitch = PORT_PITCH.min(2.0 * half / gaps.max(1.0));
    let mut least = centre - half;
    for (index, (_, x)) in ports.iter_mut().enumerate() {
        // An edge that must curve anyway looks better a little way in from the corner.
        let wanted = if (*x - centre).abs() <= half {
            *x
        } else {
            centre + (*x - centre).signum() * half * 0.6
        };
        let place = wanted.max(least).min(centre + half - (gaps - index as f64) * pitch);
        least = place + pitch;
        *x = place.round();
    }
    ports
}
