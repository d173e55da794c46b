//! Gives a place to every state that has none, without moving those that have one.

mod align;
mod layers;
mod order;
mod rank;

pub use layers::MAX_LANE_STEPS;

use petgraph::unionfind::UnionFind;

use super::figures::Figures;
use super::grid::{Grid, nearest_free};
use super::routing::footprint;
use super::{Point, Rect};

/// The space between groups of states that were laid out apart.
const GROUP_GAP: f64 = 40.0;
/// A row of groups that is this wide can still be read on a phone.
const MIN_ROW_WIDTH: f64 = 560.0;

/// Unplaced states that are connected, and the links among them.
#[derive(Default)]
struct Group {
    nodes: Vec<usize>,
    links: Vec<usize>,
}

pub fn place(figures: &mut Figures) {
    let is_fixed: Vec<bool> = figures.nodes.iter().map(|node| node.centre.is_some()).collect();
    let groups = groups(figures, &is_fixed);
    if groups.is_empty() {
        return;
    }
    let mut lane_steps = MAX_LANE_STEPS;
    let bounds: Vec<Rect> =
        groups.iter().map(|group| layers::lay_out(figures, group, &mut lane_steps)).collect();
    let shifts = if is_fixed.contains(&true) {
        fit_among_fixed(figures, &is_fixed, &groups, &bounds)
    } else {
        pack(&bounds)
    };
    for (group, shift) in groups.iter().zip(shifts) {
        for &node in &group.nodes {
            let centre = &mut figures.nodes[node].centre;
            // By way of a position, which is all that pinning can store.
            *centre = centre.map(|centre| crate::fsm::Position::from(centre + shift).into());
        }
        for &link in &group.links {
            figures.links[link].route.iter_mut().for_each(|route| route.shift(shift));
        }
    }
}

fn groups(figures: &Figures, is_fixed: &[bool]) -> Vec<Group> {
    let links = figures.links.iter().enumerate();
    let inner = links.filter(|(_, link)| !is_fixed[link.id.state] && !is_fixed[link.target]);
    let mut sets = UnionFind::<usize>::new(is_fixed.len());
    for (_, link) in inner.clone() {
        sets.union(link.id.state, link.target);
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut group_of_set = vec![usize::MAX; is_fixed.len()];
    for node in (0..is_fixed.len()).filter(|&node| !is_fixed[node]) {
        let group = &mut group_of_set[sets.find_mut(node)];
        if *group == usize::MAX {
            *group = groups.len();
            groups.push(Group::default());
        }
        groups[*group].nodes.push(node);
    }
    for (index, link) in inner {
        groups[group_of_set[sets.find_mut(link.target)]].links.push(index);
    }
    groups
}

/// Sets the groups side by side, in rows that keep the whole about square.
fn pack(bounds: &[Rect]) -> Vec<Point> {
    let sizes = bounds.iter().map(|rect| rect.grown(GROUP_GAP / 2.0).size());
    let area: f64 = sizes.clone().map(|size| size.x * size.y).sum();
    let row_width = area.sqrt().max(MIN_ROW_WIDTH);
    let (mut corner, mut row_height) = (Point::default(), 0.0);
    let shifts = bounds.iter().zip(sizes).map(|(rect, size)| {
        if corner.x > 0.0 && corner.x + size.x > row_width {
            corner = Point::new(0.0, corner.y + std::mem::take(&mut row_height));
        }
        let shift = (corner - rect.min).round();
        corner.x += size.x;
        row_height = size.y.max(row_height);
        shift
    });
    shifts.collect()
}

/// Puts each group as near as there is room to a fixed state that it is linked with.
fn fit_among_fixed(
    figures: &Figures,
    is_fixed: &[bool],
    groups: &[Group],
    bounds: &[Rect],
) -> Vec<Point> {
    let Figures { nodes, links } = figures;
    let mut taken = Grid::for_about(nodes.len() + links.len());
    let mut whole: Option<Rect> = None;
    for (node, _) in nodes.iter().zip(is_fixed).filter(|(_, is_fixed)| **is_fixed) {
        let rect = footprint(node).moved(node.rect().centre());
        taken.insert(rect, ());
        whole = Some(whole.map_or(rect, |whole| whole.union(rect)));
    }
    let mut wanted = vec![None; nodes.len()];
    for link in links {
        let (source, target) = (nodes[link.id.state].rect(), nodes[link.target].rect());
        let drop = (source.size().y + target.size().y) / 2.0 + link.label.rect.size().y + 64.0;
        let shift = source.centre() + Point::DOWN * drop - target.centre();
        match (is_fixed[link.id.state], is_fixed[link.target]) {
            (true, false) => wanted[link.target] = Some(shift),
            (false, true) => _ = wanted[link.id.state].get_or_insert(shift * -1.0),
            (true, true) => {
                let middle = source.centre().towards(target.centre(), 0.5);
                taken.insert(
                    link.label.rect.moved(link.route.as_ref().map_or(middle, |route| route.label)),
                    (),
                );
            }
            (false, false) => {}
        }
    }
    let whole = whole.unwrap_or_default();
    let mut beside = Point::new(whole.max.x + GROUP_GAP, whole.min.y);
    let shifts = groups.iter().zip(bounds).map(|(group, rect)| {
        let wanted = group.nodes.iter().find_map(|&node| wanted[node]).unwrap_or_else(|| {
            let shift = beside - rect.min;
            beside.y += rect.size().y + GROUP_GAP;
            shift
        });
        let shift = nearest_free(wanted.round(), |shift| {
            taken.is_clear(rect.moved(shift).grown(GROUP_GAP))
        });
        taken.insert(rect.moved(shift), ());
        shift
    });
    shifts.collect()
}
