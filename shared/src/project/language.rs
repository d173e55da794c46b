//! What the tests in Solidity and in JavaScript have in common: names, times and storage slots.

use super::suite::Suite;
use crate::evm::{ACCOUNT_NAMES, START_TIME, U256};
use crate::print::text::identifier::{Namespace, lower_first};
use crate::verify::{StateVariable, Step};

/// A number this soon after the deployment is taken for a time.
const FIFTY_YEARS: u64 = 50 * 365 * 86_400;
const UNITS: [(u64, &str); 3] = [(86_400, "days"), (3_600, "hours"), (60, "minutes")];

/// The names that a file of tests declares.
pub struct Names {
    pub all: Namespace,
    /// The variable that holds the contract.
    pub contract: String,
    /// For each reader, its function.
    pub readers: Vec<String>,
}

impl Names {
    /// `reserved` are the words of the language and of the supporting code.
    pub fn new(contract: &str, suite: &Suite, reserved: &str) -> Self {
        let mut all = Namespace::default();
        for word in
            reserved.split_whitespace().chain(ACCOUNT_NAMES).chain(["token", "nft", "START"])
        {
            all.take(word);
        }
        let readers = suite.readers.iter().map(|reader| all.claim(&reader.name, "state")).collect();
        let variable = all.claim_unless(&lower_first(contract), "subject", |it| it == contract);
        Self { all, contract: variable, readers }
    }
}

/// As a count of the largest unit that fits.
pub fn duration(seconds: u64) -> (u64, Option<&'static str>) {
    let unit = UNITS.iter().find(|(length, _)| seconds > 0 && seconds.is_multiple_of(*length));
    unit.map_or((seconds, None), |(length, name)| (seconds / length, Some(name)))
}

/// How long after the deployment it is, if it looks like a time. A deploy script then works on any day.
pub fn since_start(number: U256) -> Option<u64> {
    u64::try_from(number).ok()?.checked_sub(START_TIME).filter(|it| *it < FIFTY_YEARS)
}

/// The slot and the offset of a state, as expressions over `key0`, `key1` and the supporting code's
/// `entry` and `elements`. `suffix` ends each number, and `encoded` gives the bytes of a key.
pub fn place(
    variable: &StateVariable,
    suffix: &str,
    encoded: impl Fn(&str, &str) -> String,
) -> (String, String) {
    let mut slot = format!("{}{suffix}", variable.slot);
    let (mut offset, mut keys) =
        (format!("{}{suffix}", variable.offset), (0..).map(|at| format!("key{at}")));
    for step in &variable.steps {
        match step {
            Step::Field { slot: 0, .. } => {}
            Step::Field { slot: field, .. } => slot += &format!(" + {field}{suffix}"),
            Step::Key { type_name } => {
                slot = format!(
                    "entry({slot}, {})",
                    encoded(type_name, &keys.next().unwrap_or_default())
                );
            }
            Step::Index { element_bytes, fixed_length } => {
                let key = keys.next().unwrap_or_default();
                if fixed_length.is_none() {
                    slot = format!("elements({slot})");
                }
                match 32 / element_bytes.max(&1) {
                    0 | 1 => slot += &format!(" + {key} * {}{suffix}", element_bytes.div_ceil(32)),
                    packed => {
                        slot += &format!(" + {key} / {packed}{suffix}");
                        offset = format!("({key} % {packed}{suffix}) * {element_bytes}{suffix}");
                    }
                }
            }
        }
    }
    (slot, offset)
}

/// Each line indented, with blank ones left blank.
pub fn indented(lines: &[String], spaces: usize) -> String {
    let line =
        |it: &String| if it.is_empty() { "\n".into() } else { format!("{:spaces$}{it}\n", "") };
    lines.iter().map(line).collect()
}
