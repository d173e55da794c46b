//! Routes a transition around whatever is in its way, by a search over the obstacles' corners.

use super::{Ends, Space};
use crate::diagram::geometry::Step;
use crate::diagram::{Path, Point, Rect};

/// The most lines of sight that one search may try.
const MAX_SIGHTINGS: usize = 600;
const CORNER_RADIUS: f64 = 14.0;

/// The path and the label's centre. With no way round, as when states overlap, the line is straight.
pub(super) fn route(ends: Ends, label: Rect, space: &Space) -> (Path, Point) {
    let [source, target] = ends.rects;
    let around = |from, to| {
        search(from, to, ends, space, true).or_else(|| search(from, to, ends, space, false))
    };
    let straight =
        |from: Rect, to: Rect| vec![from.exit_towards(to.centre()), to.exit_towards(from.centre())];
    let points = around(source, target).unwrap_or_else(|| straight(source, target));
    if let Some(at) =
        space.afford(points.len()).then(|| space.label_along(&points, label)).flatten()
    {
        return (rounded(&points), at);
    }
    // There is no room on the way, so the line goes to where the label is.
    let at =
        space.label_near(source.centre().towards(target.centre(), 0.5).round(), label.grown(12.0));
    let stop = Rect::around(at, Point::new(2.0, 2.0));
    let [out, back] = [(source, stop), (stop, target)]
        .map(|(from, to)| around(from, to).unwrap_or_else(|| straight(from, to)));
    (rounded(&[&out[..out.len() - 1], &[at], &back[1..]].concat()), at)
}

struct Corner {
    at: Point,
    came_from: usize,
    travelled: f64,
    is_expanded: bool,
}

/// Best-first search. From each corner it looks at the goal, and at the corners of what hides it.
fn search(
    from: Rect,
    to: Rect,
    ends: Ends,
    space: &Space,
    avoids_labels: bool,
) -> Option<Vec<Point>> {
    let goal = to.centre();
    let mut corners =
        vec![Corner { at: from.centre(), came_from: 0, travelled: 0.0, is_expanded: false }];
    let mut sightings = 0;
    loop {
        let promise = |corner: &Corner| corner.travelled + 1.5 * (goal - corner.at).length();
        let open = corners.iter().enumerate().filter(|(_, corner)| !corner.is_expanded);
        let (current, _) = open.min_by(|a, b| promise(a.1).total_cmp(&promise(b.1)))?;
        corners[current].is_expanded = true;
        let Corner { at, travelled, .. } = corners[current];

        let (mut sights, mut obstacles) = (vec![goal], Vec::new());
        while let Some(sight) = sights.pop() {
            sightings += 1;
            // A long line of sight costs as much as several short ones.
            if sightings > MAX_SIGHTINGS || !space.afford(1 + (sight - at).length() as usize / 256)
            {
                return None;
            }
            let start = if current == 0 { from.exit_towards(sight) } else { at };
            let end = if sight == goal { to.exit_towards(at) } else { sight };
            let label = || avoids_labels.then(|| space.label_across(start, end)).flatten();
            match space.state_across(start, end, ends.states).or_else(label) {
                None if sight == goal => return Some(trace(&corners, current, from, end)),
                None => {
                    let travelled = travelled + (sight - at).length();
                    corners.push(Corner {
                        at: sight,
                        came_from: current,
                        travelled,
                        is_expanded: false,
                    });
                }
                Some(obstacle) if obstacles.len() < 6 && !obstacles.contains(&obstacle) => {
                    obstacles.push(obstacle);
                    let is_new = |point: &Point| corners.iter().all(|corner| corner.at != *point);
                    sights.extend(
                        obstacle.grown(clearance(ends)).corners().into_iter().filter(is_new),
                    );
                }
                Some(_) => {}
            }
        }
    }
}

/// Differs from one pair of states to the next, so that detours round one corner stay apart.
fn clearance(ends: Ends) -> f64 {
    12.0 + ((ends.states[0] + 2 * ends.states[1]) % 3) as f64 * 5.0
}

fn trace(corners: &[Corner], mut current: usize, from: Rect, end: Point) -> Vec<Point> {
    let mut points = vec![end];
    while current != 0 {
        points.push(corners[current].at);
        current = corners[current].came_from;
    }
    points.push(from.exit_towards(points[points.len() - 1]));
    points.reverse();
    points
}

fn rounded(points: &[Point]) -> Path {
    let mut path = Path::from(points[0]);
    for turn in points.windows(3) {
        let corner = turn[1];
        let near = |other: Point| {
            corner + (other - corner).unit() * CORNER_RADIUS.min((other - corner).length() / 2.0)
        };
        let (before, after) = (near(turn[0]), near(turn[2]));
        path.line_to(before);
        path.steps.push(Step::Curve(
            before.towards(corner, 0.7),
            after.towards(corner, 0.7),
            after,
        ));
    }
    path.line_to(points[points.len() - 1]);
    path
}
