//! Routes a transition as one smooth curve through its label, bowed aside as far as it must be.

use super::{ARROW, Ends, Space};
use crate::diagram::{Path, Point, Rect};

const BOW_STEP: f64 = 20.0;
const BOW_STEPS: usize = 14;
/// What each flaw costs, as the pixels of bow that it is worth to avoid it.
const COST_OF_A_LABEL_ON_A_LINE: f64 = 400.0;
const COST_OF_A_CROSSING: f64 = 50.0;
const COST_OF_THE_SHORT_AXIS: f64 = 90.0;

/// The path and the label's centre, if some such curve is clear of the other states.
pub(super) fn route(ends: Ends, label: Rect, space: &Space) -> Option<(Path, Point)> {
    let mut best: Option<(f64, Path, Point)> = None;
    for (cost, flow, at) in candidates(ends.rects, label) {
        if best.as_ref().is_some_and(|(least, ..)| *least <= cost) || !space.afford(1) {
            break;
        }
        let rect = label.moved(at);
        if !space.fits_label(rect.grown(4.0)) {
            continue;
        }
        let Some(path) = curve(ends.rects, rect, flow, space) else { continue };
        let points = path.points();
        if !space.afford(points.len()) || space.cuts_state(&points, ends.states) {
            continue;
        }
        let cost = cost
            + space.crossings(&points) as f64 * COST_OF_A_CROSSING
            + f64::from(space.cuts_label(&points)) * COST_OF_A_LABEL_ON_A_LINE
            + f64::from(space.has_line_in(rect.grown(4.0))) * COST_OF_A_LABEL_ON_A_LINE;
        if best.as_ref().is_none_or(|(least, ..)| cost < *least) {
            best = Some((cost, path, at));
        }
    }
    best.map(|(_, path, at)| (path, at))
}

/// Places for the label, cheapest first, each with the direction in which the line passes it.
fn candidates([source, target]: [Rect; 2], label: Rect) -> Vec<(f64, Point, Point)> {
    let offset = target.centre() - source.centre();
    let flows = [Point::DOWN * offset.y.signum(), Point::RIGHT * offset.x.signum()];
    let room = |flow: Point| {
        offset.dot(flow) - source.reach(flow) - target.reach(flow) - 2.0 * label.reach(flow)
    };
    // Machines read downwards, so sideways has to be clearly the better way.
    let prefers_upright = room(flows[0]) > 24.0 && room(flows[0]) * 3.0 > room(flows[1])
        || room(flows[0]) > room(flows[1]);
    let mut candidates = Vec::new();
    for (flow, is_preferred) in flows.into_iter().zip([prefers_upright, !prefers_upright]) {
        let from = source.centre() + flow * source.reach(flow);
        let to = target.centre() - flow * (target.reach(flow) + ARROW);
        for (share, cost) in [(0.5, 0.0), (0.3, 45.0), (0.7, 50.0)] {
            for step in 0..=2 * BOW_STEPS {
                let bow = step.div_ceil(2) as f64 * BOW_STEP;
                let aside = flow.across() * if step % 2 == 0 { -bow } else { bow };
                let cost = cost + bow + f64::from(!is_preferred) * COST_OF_THE_SHORT_AXIS;
                candidates.push((cost, flow, (from.towards(to, share) + aside).round()));
            }
        }
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates
}

fn curve([source, target]: [Rect; 2], label: Rect, flow: Point, space: &Space) -> Option<Path> {
    let at = label.centre();
    let (start, leaving) = port(source, at, flow, space)?;
    let (tip, facing) = port(target, at, flow * -1.0, space)?;
    let neck = tip + facing * ARROW;
    let mut path = Path::from(start);
    if leaving == flow && facing == flow * -1.0 && at.distance_to_line(start, neck) < 8.0 {
        path.sway_to(flow, neck);
    } else {
        // Along the line between its ends, a curve needs no kink at the label.
        let is_slanting = (at - start).dot(flow.across()) * (neck - at).dot(flow.across()) > 0.0;
        let through = if is_slanting { (neck - start).unit() } else { flow };
        path.bend_to(leaving, through, at);
        path.bend_to(through, facing * -1.0, neck);
    }
    path.line_to(tip);
    Some(path)
}

/// A free point on the side of `state` that faces the label at `at`, and that side's direction.
fn port(state: Rect, at: Point, flow: Point, space: &Space) -> Option<(Point, Point)> {
    let offset = at - state.centre();
    let aside = flow.across() * offset.dot(flow.across()).signum();
    let clearance = |side: Point| offset.dot(side) - state.reach(side);
    let leaves_sideways = clearance(aside) > 28.0 && clearance(aside) > clearance(flow);
    let side = if leaves_sideways { aside } else { flow };
    if clearance(side) < 2.0 * ARROW {
        return None;
    }
    let (along, middle) = (side.across(), state.centre() + side * state.reach(side));
    let limit = state.reach(along) - 12.0;
    let lean = offset.dot(along);
    let wanted = if lean.abs() <= limit { lean } else { (limit * 0.5 * lean.signum()).round() };
    let shifts =
        [0.0, 12.0, -12.0, 24.0, -24.0, 36.0, -36.0].map(|shift| wanted + shift * lean.signum());
    let mut places =
        shifts.into_iter().filter(|shift| shift.abs() <= limit).map(|shift| middle + along * shift);
    let is_free = |place: &Point| {
        !space.has_line_in(Rect::around(*place + side * 3.0, Point::new(16.0, 16.0)))
    };
    Some((places.find(is_free).unwrap_or(middle + along * wanted), side))
}
