//! Horizontal coordinates after Brandes and Köpf: long edges run straight, and a state sits
//! centred among its neighbours. Four extreme alignments are made, then balanced.

use super::layers::Layers;

pub fn centres(layers: &Layers) -> Vec<f64> {
    let mut layouts = [(false, false), (false, true), (true, false), (true, true)]
        .map(|(upwards, mirrored)| (mirrored, extreme(layers, upwards, mirrored)));
    let span = |xs: &[f64]| {
        let sides = xs
            .iter()
            .zip(&layers.slots)
            .map(|(x, slot)| (x + slot.extent.min.x, x + slot.extent.max.x));
        sides.fold((f64::MAX, f64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)))
    };
    let spans = layouts.each_ref().map(|(_, xs)| span(xs));
    let narrowest =
        spans.into_iter().min_by(|a, b| (a.1 - a.0).total_cmp(&(b.1 - b.0))).unwrap_or_default();
    for ((mirrored, xs), span) in layouts.iter_mut().zip(spans) {
        let shift = if *mirrored { narrowest.1 - span.1 } else { narrowest.0 - span.0 };
        xs.iter_mut().for_each(|x| *x += shift);
    }
    let balanced = (0..layers.slots.len()).map(|slot| {
        let [a, b, c, d] = layouts.each_ref().map(|(_, xs)| xs[slot]);
        let outliers = a.min(b).min(c).min(d) + a.max(b).max(c).max(d);
        ((a + b + c + d - outliers) / 2.0).round()
    });
    balanced.collect()
}

fn extreme(layers: &Layers, upwards: bool, mirrored: bool) -> Vec<f64> {
    let mut rows = layers.rows.clone();
    if upwards {
        rows.reverse();
    }
    let mut places = vec![0; layers.slots.len()];
    for row in &mut rows {
        if mirrored {
            row.reverse();
        }
        row.iter().enumerate().for_each(|(place, &slot)| places[slot] = place);
    }
    let blocks = blocks(layers, &rows, &places, upwards);
    let xs = compact(layers, &rows, &blocks, mirrored);
    blocks.iter().map(|&block| if mirrored { -xs[block] } else { xs[block] }).collect()
}

/// Joins each slot to a median neighbour in the row before, where no earlier join is crossed.
/// Returns each slot's block, named by its first slot.
fn blocks(layers: &Layers, rows: &[Vec<usize>], places: &[usize], upwards: bool) -> Vec<usize> {
    let slots = &layers.slots;
    let before = |slot: usize| if upwards { &slots[slot].below } else { &slots[slot].above };
    // The middle of a long edge has the right of way.
    let lane_before = |slot: usize| {
        before(slot).first().filter(|&&other| !slots[slot].is_state && !slots[other].is_state)
    };
    let mut blocks: Vec<usize> = (0..slots.len()).collect();
    let (mut neighbours, mut limits) = (Vec::new(), Vec::new());
    for row in rows {
        limits.clear();
        limits.resize(row.len() + 1, usize::MAX);
        for (at, &slot) in row.iter().enumerate().rev() {
            limits[at] = lane_before(slot).map_or(limits[at + 1], |&other| places[other]);
        }
        let mut first_free = 0;
        for (at, &slot) in row.iter().enumerate() {
            neighbours.clone_from(before(slot));
            neighbours.sort_by_key(|&other| places[other]);
            let Some(last) = neighbours.len().checked_sub(1) else { continue };
            let limit = if lane_before(slot).is_some() { usize::MAX } else { limits[at] };
            let medians = &neighbours[last / 2..=last.div_ceil(2)];
            // Of the edges at one state, only a middle one may claim it.
            let may_claim = |other: usize| {
                let siblings = if upwards { &slots[other].above } else { &slots[other].below };
                let is_eligible = |sibling: &usize| places[*sibling] <= at;
                siblings.len() > 16
                    || 2 * siblings.iter().copied().filter(is_eligible).count() >= siblings.len()
            };
            let free = |other: &&usize| {
                (first_free..limit).contains(&places[**other]) && may_claim(**other)
            };
            if let Some(&other) = medians.iter().find(free) {
                blocks[slot] = blocks[other];
                first_free = places[other] + 1;
            }
        }
    }
    blocks
}

/// Pushes every block as far to one side as it goes, then closes the gaps that this leaves.
fn compact(layers: &Layers, rows: &[Vec<usize>], blocks: &[usize], mirrored: bool) -> Vec<f64> {
    let mut followers = vec![Vec::new(); blocks.len()];
    let mut waiting = vec![0; blocks.len()];
    for pair in rows.iter().flat_map(|row| row.windows(2)) {
        let (left, right) = if mirrored { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
        let distance = layers.slots[left].extent.max.x - layers.slots[right].extent.min.x;
        followers[blocks[pair[0]]].push((blocks[pair[1]], distance));
        waiting[blocks[pair[1]]] += 1;
    }
    let mut xs = vec![0.0_f64; blocks.len()];
    let mut order: Vec<usize> = (0..blocks.len()).filter(|&block| waiting[block] == 0).collect();
    let mut next = 0;
    while let Some(&block) = order.get(next) {
        next += 1;
        for &(follower, distance) in &followers[block] {
            xs[follower] = xs[follower].max(xs[block] + distance);
            waiting[follower] -= 1;
            if waiting[follower] == 0 {
                order.push(follower);
            }
        }
    }
    for &block in order.iter().rev() {
        let room = followers[block].iter().map(|&(follower, distance)| xs[follower] - distance);
        xs[block] = room.reduce(f64::min).unwrap_or(xs[block]);
    }
    xs
}
