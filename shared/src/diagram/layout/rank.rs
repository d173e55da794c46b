//! Assigns each state of a connected group to a row, so that most transitions point down.

/// How often rows are adjusted to shorten edges. Most graphs settle in two or three rounds.
const TIGHTENING_ROUNDS: usize = 8;

/// `edges` are pairs of source and target. The ends of an edge never share a row.
pub fn ranks(is_entry: &[bool], edges: &[(usize, usize)]) -> Vec<usize> {
    let count = is_entry.len();
    let order = flow_order(is_entry, edges);
    let mut place = vec![0; count];
    order.iter().enumerate().for_each(|(at, &node)| place[node] = at);
    let (mut above, mut below) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &(a, b) in edges {
        let (upper, lower) = if place[a] < place[b] { (a, b) } else { (b, a) };
        below[upper].push(lower);
        above[lower].push(upper);
    }

    let mut rank = vec![0; count];
    for &node in &order {
        rank[node] = above[node].iter().map(|&upper| rank[upper] + 1).max().unwrap_or(0);
    }
    // A state with more edges below than above shortens the drawing's lines by sinking.
    for _ in 0..TIGHTENING_ROUNDS {
        for &node in order.iter().rev() {
            if below[node].len() > above[node].len() {
                rank[node] = below[node].iter().map(|&lower| rank[lower] - 1).min().unwrap_or(0);
            }
        }
    }
    let top = rank.iter().copied().min().unwrap_or(0);
    rank.iter().map(|rank| rank - top).collect()
}

/// Reverse postorder from the entries: only edges that close a cycle point backwards in it.
fn flow_order(is_entry: &[bool], edges: &[(usize, usize)]) -> Vec<usize> {
    let count = is_entry.len();
    let (mut successors, mut has_source) = (vec![Vec::new(); count], vec![false; count]);
    for &(source, target) in edges {
        successors[source].push(target);
        has_source[target] = true;
    }
    let entries = (0..count).filter(|&node| is_entry[node]);
    let roots = entries.clone().chain((0..count).filter(|&node| !has_source[node])).chain(0..count);
    let (mut seen, mut finished) = (vec![false; count], Vec::with_capacity(count));
    for root in roots {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        let mut stack = vec![(root, successors[root].iter())];
        while let Some((node, rest)) = stack.last_mut() {
            if let Some(&next) = rest.find(|&&next| !seen[next]) {
                seen[next] = true;
                stack.push((next, successors[next].iter()));
            } else {
                finished.push(*node);
                stack.pop();
            }
        }
    }
    // Entries come first whatever leads to them, which keeps the space above them for their markers.
    entries.chain(finished.into_iter().rev().filter(|&node| !is_entry[node])).collect()
}
