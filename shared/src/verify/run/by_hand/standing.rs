//! Where each machine and each item stands.

use std::collections::{BTreeMap, HashSet};

use super::super::judge::Spot;
use super::super::runner::Node;
use super::super::store::{Key, Seen};
use super::{Frame, Walk};
use crate::evm::{Address, B256, Bytes, Chain, U256};
use crate::fsm::Element;
use crate::session::{Instance, Standing};

impl Walk {
    /// Also gives the last node, with the items that the diagram follows in its focus.
    pub(super) fn standings(
        &self,
        past: &[Frame],
        picked: &BTreeMap<usize, (String, usize)>,
    ) -> (Vec<Standing>, Node) {
        let mut node = Node::clone(&past[past.len() - 1].node);
        let mut standings = Vec::new();
        for (machine, lifecycle) in self.runner.judge.lifecycles.iter().enumerate() {
            let mut seen = HashSet::new();
            let touched = past.iter().flat_map(|frame| &frame.touched);
            let keys = touched.filter(|it| it.0 == machine && seen.insert(&it.1)).map(|it| &it.1);
            let (keys, instances): (Vec<_>, Vec<_>) =
                keys.filter_map(|key| Some((key, self.instance(&node, machine, key)?))).unzip();
            let holds = |(_, since): &&(String, usize)| {
                let focus = |frame: &Frame| frame.node.beliefs.focus.get(&machine).cloned();
                past.windows(2).skip(*since).all(|pair| focus(&pair[0]) == focus(&pair[1]))
            };
            let key = picked.get(&machine).filter(holds).map(|(key, _)| key);
            let chosen = instances.iter().position(|it| Some(&it.key) == key);
            let latest = keys.iter().position(|key| Some(*key) == node.beliefs.focus.get(&machine));
            let picked = chosen.or(latest).or(instances.len().checked_sub(1));
            if let Some(at) = picked.filter(|at| !keys[*at].is_empty()) {
                node.beliefs.focus.insert(machine, keys[at].clone());
            }
            standings.push(Standing { is_keyed: lifecycle.is_keyed(), instances, picked });
        }
        (standings, node)
    }

    /// Such as `Order 1: Listed → Sold`, for each of the items that changed.
    pub(super) fn moves(&self, before: &Node, after: &Node, items: &[(usize, Key)]) -> Vec<String> {
        let moved = |(machine, key): &(usize, Key)| {
            let [from, to] = [before, after]
                .map(|node| self.instance(node, *machine, key).map(|it| it.state_name));
            let change = match (from, to) {
                (from, to) if from == to => return None,
                (Some(from), Some(to)) => format!("{from} → {to}"),
                (None, Some(to)) => format!("created in {to}"),
                _ => "removed".into(),
            };
            let name = &self.runner.judge.lifecycles[*machine].matched.name;
            Some(match key_text(&after.chain, key).as_str() {
                "" => change,
                key => format!("{name} {key}: {change}"),
            })
        };
        items.iter().filter_map(moved).collect()
    }

    /// `None` for an item that does not exist.
    fn instance(&self, node: &Node, machine: usize, key: &Key) -> Option<Instance> {
        let (judge, chain) = (&self.runner.judge, &node.chain);
        let lifecycle = &judge.lifecycles[machine];
        let seen = lifecycle.see(key, &|slot| chain.slot(slot));
        let remembered = node.beliefs.places.get(&(machine, key.clone()));
        if seen == Seen::Absent && remembered.is_none() {
            return None;
        }
        let (state, state_name) = match (lifecycle.recall(remembered, key, seen).first(), seen) {
            (Some(Spot::Absent), _) => return None,
            (Some(Spot::State(index)), _) => (Some(*index), judge.fsm.states[*index].name.clone()),
            (None, Seen::Value(number)) => {
                let mut values = lifecycle.matched.variable.iter().flat_map(|it| &it.values);
                let named = values.find(|value| value.number == number);
                (None, named.map_or_else(|| number.to_string(), |value| value.name.clone()))
            }
            (None, _) => (None, "Unknown".into()),
        };
        Some(Instance { key: key_text(chain, key), state, state_name })
    }
}

/// The transitions that were taken by the contract, and by the items in the focus of `now`.
pub(super) fn visited(past: &[Frame], now: &Node) -> Vec<Element> {
    let is_followed = |frame: &&Frame| {
        let mut focus = frame.node.beliefs.focus.iter();
        focus.all(|(machine, key)| now.beliefs.focus.get(machine) == Some(key))
    };
    past.iter().filter(is_followed).flat_map(|frame| frame.taken.iter().copied()).collect()
}

/// A key shows what it is by its size: a number, an address, a hash or text.
fn key_text(chain: &Chain, key: &Key) -> String {
    let part = |part: &Bytes| match B256::try_from(&part[..]) {
        Err(_) => String::from_utf8_lossy(part).into_owned(),
        Ok(word) => match U256::from_be_bytes(word.0) {
            number if number.bit_len() <= 128 => number.to_string(),
            number if number.bit_len() <= 160 => chain.format_address(Address::from_word(word)),
            _ => word.to_string(),
        },
    };
    key.iter().map(part).collect::<Vec<_>>().join(", ")
}
