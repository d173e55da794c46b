//! Breadth-first search that remembers how it reached each node.

use std::collections::HashSet;
use std::hash::Hash;

use crate::fsm::TransitionId;

pub struct Visit<N> {
    pub node: N,
    pub depth: usize,
    /// The index of the visit before, and the transition from there.
    from: Option<(usize, TransitionId)>,
}

pub struct Search<N> {
    /// Nearest first.
    pub visits: Vec<Visit<N>>,
}

impl<N: Copy + Eq + Hash> Search<N> {
    /// Visits every node that is at most `max_depth` transitions from `start`.
    pub fn run<I>(start: N, max_depth: usize, next: impl Fn(N) -> I) -> Self
    where
        I: Iterator<Item = (TransitionId, N)>,
    {
        let mut visits = vec![Visit { node: start, depth: 0, from: None }];
        let mut seen = HashSet::from([start]);
        let mut index = 0;
        while let Some(&Visit { node, depth, .. }) = visits.get(index)
            && depth < max_depth
        {
            let unseen = next(node).filter(|(_, node)| seen.insert(*node));
            let visit = |(id, node)| Visit { node, depth: depth + 1, from: Some((index, id)) };
            visits.extend(unseen.map(visit));
            index += 1;
        }
        Self { visits }
    }

    pub fn path_to(&self, visit: &Visit<N>) -> Vec<TransitionId> {
        let back = std::iter::successors(visit.from, |&(index, _)| self.visits[index].from);
        let mut path: Vec<_> = back.map(|(_, id)| id).collect();
        path.reverse();
        path
    }

    pub fn shortest_path(&self, is_goal: impl Fn(N) -> bool) -> Option<Vec<TransitionId>> {
        self.visits.iter().find(|visit| is_goal(visit.node)).map(|visit| self.path_to(visit))
    }
}
