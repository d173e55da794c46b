//! The constants in a contract's code.

use std::collections::BTreeSet;

use crate::evm::{U256, keccak256};
use crate::verify::Subject;

#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<U256>,
    /// Short strings that are not revert messages, and their hashes, as roles are made.
    pub texts: Vec<String>,
    pub hashes: Vec<U256>,
}

impl Dictionary {
    pub fn read(subject: &Subject) -> Self {
        let (mut numbers, mut texts) = (BTreeSet::new(), BTreeSet::new());
        let mut pending: Vec<_> = subject.members().collect();
        while let Some(node) = pending.pop() {
            let whole =
                node.type_id().strip_prefix("t_rational_").and_then(|it| it.strip_suffix("_by_1"));
            numbers.extend(whole.and_then(|digits| digits.parse::<U256>().ok()));
            if node.string("kind") == "string" && node.string("value").len() <= 32 {
                texts.insert(node.string("value").to_owned());
            }
            let reverts = matches!(node.get("expression").name(), "require" | "revert");
            pending.extend(node.children().filter(|it| !(reverts && it.kind() == "Literal")));
        }
        Self {
            numbers: numbers.into_iter().collect(),
            hashes: texts.iter().map(|text| keccak256(text).into()).collect(),
            texts: texts.into_iter().collect(),
        }
    }
}
