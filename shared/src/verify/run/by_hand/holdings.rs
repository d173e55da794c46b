//! Variables and balances, and which of them the last step changed.

use super::storage::{Reader, keys};
use super::{Frame, Walk};
use crate::evm::{
    ACCOUNTS, Address, Chain, DynSolValue, Function, Mutability, Reading, Target, U256,
    format_amount,
};
use crate::session::{Balance, Variable};

/// Enough for any getter, and too little for a view that loops to hold up the page.
const GETTER_GAS: u64 = 200_000;

impl Walk {
    /// Storage, then what the views without parameters add: constants and immutables among them.
    /// Also says whether some were left out.
    pub(super) fn variables(&self, past: &[Frame]) -> (Vec<Variable>, bool) {
        let keys = keys(past.iter().flat_map(|frame| &frame.preimages));
        let is_stored = |name: &str| {
            let mut stored = self.layout.iter().flat_map(|layout| &layout.storage);
            stored.any(|variable| variable.label.trim_matches('_') == name)
        };
        let is_getter = |it: &&Function| {
            it.signature.mutability == Mutability::Reads
                && it.inputs.is_empty()
                && !is_stored(&it.signature.name)
        };
        let [(before, _), (now, is_cut)] = last_two(past).map(|chain| {
            let reader = self.layout.as_ref().map(|it| Reader::read(it, &self.enums, &keys, chain));
            let (mut readings, is_cut) =
                reader.map(|it| (it.readings, it.is_cut)).unwrap_or_default();
            for getter in self.runner.judge.program.functions.iter().filter(is_getter) {
                let value =
                    match chain.read_at(Target::Contract, GETTER_GAS, getter, &[]).as_deref() {
                        None | Some([]) => continue,
                        Some([only]) => chain.format_quoted(only),
                        Some(values) => chain.format_quoted(&DynSolValue::Tuple(values.into())),
                    };
                readings.push(Reading { name: getter.signature.name.clone(), value });
            }
            (readings, is_cut)
        });
        let variable = |reading| Variable { changed: !before.contains(&reading), reading };
        (now.into_iter().map(variable).collect(), is_cut)
    }

    pub(super) fn balances(&self, past: &[Frame]) -> Vec<Balance> {
        let chains = last_two(past);
        let held = |chain: &Chain, target, holder: Address| {
            let function = self.runner.judge.program.at(target).function("balanceOf").ok()?;
            Some(
                chain
                    .read_at(target, GETTER_GAS, function, &[holder.into()])?
                    .first()?
                    .as_uint()?
                    .0,
            )
        };
        let balance = |holder: Address| {
            let [before, now] = chains.map(|chain| {
                let [tokens, nfts] = [Target::Token, Target::Nft]
                    .map(|it| held(chain, it, holder).unwrap_or_default());
                (chain.world.balance(holder), tokens, nfts)
            });
            Balance {
                holder: chains[1].format_address(holder),
                ether: in_units(now.0),
                tokens: in_units(now.1),
                nfts: now.2.to_string(),
                changed: before != now,
            }
        };
        [chains[1].contract].into_iter().chain(ACCOUNTS).map(balance).collect()
    }
}

/// The chain before and after the last step. The deployment has only itself to compare with.
fn last_two(past: &[Frame]) -> [&Chain; 2] {
    [past.len().saturating_sub(2), past.len() - 1].map(|index| &past[index].node.chain)
}

/// Ether and the test token both have 18 decimals.
fn in_units(amount: U256) -> String {
    match format_amount(amount).strip_suffix(" ether") {
        Some(whole) => whole.into(),
        None if amount.is_zero() => "0".into(),
        None => format!("{amount} wei"),
    }
}
