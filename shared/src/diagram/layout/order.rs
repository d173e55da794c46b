//! Orders each row to reduce edge crossings: barycentre sweeps and swaps, from several starts.

use super::layers::Layers;

/// About how many slot visits the search may spend. A large graph gets fewer starts.
const EFFORT: usize = 60_000;
const MAX_STARTS: usize = 8;
const MAX_SWEEPS: usize = 12;
/// A start is given up after this many sweeps without a gain.
const PATIENCE: usize = 3;

pub fn reduce_crossings(layers: &mut Layers) {
    let starts = (EFFORT / (layers.slots.len() * MAX_SWEEPS)).clamp(1, MAX_STARTS);
    let mut best = (usize::MAX, Vec::new());
    for start in 0..starts {
        order_by_search(layers, start);
        let mut places = layers.places();
        let (mut fewest, mut stale) = (usize::MAX, 0);
        for sweep in 0..MAX_SWEEPS {
            let count = crossings(layers, &places);
            if count < best.0 {
                best = (count, layers.rows.clone());
            }
            stale = if count < fewest { 0 } else { stale + 1 };
            fewest = fewest.min(count);
            if count == 0 || stale == PATIENCE {
                break;
            }
            sort_by_barycentre(layers, &mut places, (sweep + start) % 2 == 1);
            swap_neighbours(layers, &mut places, sweep % 4 >= 2);
        }
        if best.0 == 0 {
            break;
        }
    }
    layers.rows = best.1;
}

/// Depth-first order, which draws a tree without crossings. The first start follows the machine's
/// own order; later ones shuffle it, and every other one searches from the bottom.
fn order_by_search(layers: &mut Layers, start: usize) {
    let Layers { rows, slots } = layers;
    let from_bottom = start % 2 == 1;
    let mut roots: Vec<usize> = (0..slots.len()).filter(|&slot| slots[slot].is_state).collect();
    roots.sort_by_key(
        |&slot| if from_bottom { rows.len() - slots[slot].row } else { slots[slot].row },
    );
    rows.iter_mut().for_each(Vec::clear);
    let mut seen = vec![false; slots.len()];
    let mut stack: Vec<usize> = roots.into_iter().rev().collect();
    let mut random = start as u32;
    while let Some(slot) = stack.pop() {
        if std::mem::replace(&mut seen[slot], true) {
            continue;
        }
        rows[slots[slot].row].push(slot);
        let next = if from_bottom { &slots[slot].above } else { &slots[slot].below };
        let first = stack.len();
        stack.extend(next.iter().rev());
        if start >= 2 {
            for at in 1..next.len() {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                stack.swap(first + at, first + (random >> 16) as usize % (at + 1));
            }
        }
    }
}

fn sort_by_barycentre(layers: &mut Layers, places: &mut [usize], upwards: bool) {
    let Layers { rows, slots } = layers;
    let mut keyed = Vec::new();
    for step in 1..rows.len() {
        let index = if upwards { rows.len() - 1 - step } else { step };
        let fixed = |slot: usize| if upwards { &slots[slot].below } else { &slots[slot].above };
        keyed.extend(rows[index].iter().filter(|&&slot| !fixed(slot).is_empty()).map(|&slot| {
            let sum: usize = fixed(slot).iter().map(|&other| places[other]).sum();
            (slot, sum as f64 / fixed(slot).len() as f64)
        }));
        keyed.sort_by(|a, b| a.1.total_cmp(&b.1));
        // A slot with no edge on that side keeps its place.
        let movable =
            rows[index].iter_mut().enumerate().filter(|(_, slot)| !fixed(**slot).is_empty());
        for ((place, slot), (sorted, _)) in movable.zip(keyed.drain(..)) {
            *slot = sorted;
            places[sorted] = place;
        }
    }
}

/// Swaps slots that stand side by side where that helps. Swapping on ties too lets a crossing
/// travel along two edges until it reaches a place where it can be undone.
fn swap_neighbours(layers: &mut Layers, places: &mut [usize], on_ties: bool) {
    let Layers { rows, slots } = layers;
    for row in rows {
        for at in (1..row.len()).chain((1..row.len()).rev()) {
            let (left, right) = (&slots[row[at - 1]], &slots[row[at]]);
            let (mut now, mut swapped) = (0, 0);
            for (ours, theirs) in [(&left.above, &right.above), (&left.below, &right.below)] {
                for &a in ours {
                    for &b in theirs {
                        now += usize::from(places[a] > places[b]);
                        swapped += usize::from(places[a] < places[b]);
                    }
                }
            }
            if swapped < now || (on_ties && swapped == now && now > 0) {
                row.swap(at - 1, at);
                places.swap(row[at - 1], row[at]);
            }
        }
    }
}

/// Counts inversions between each pair of rows with a Fenwick tree.
fn crossings(layers: &Layers, places: &[usize]) -> usize {
    let (mut total, mut tree) = (0, Vec::new());
    for pair in layers.rows.windows(2) {
        tree.clear();
        tree.resize(pair[1].len() + 1, 0);
        for &slot in &pair[0] {
            let from_right =
                layers.slots[slot].below.iter().map(|&lower| pair[1].len() - places[lower]);
            for mut at in from_right.clone().map(|at| at - 1) {
                while at > 0 {
                    total += tree[at];
                    at &= at - 1;
                }
            }
            for mut at in from_right {
                while at < tree.len() {
                    tree[at] += 1;
                    at += at & at.wrapping_neg();
                }
            }
        }
    }
    total
}
