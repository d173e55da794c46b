//! Reads a machine's state from storage, and tells which items a call touched.

use crate::evm::{Bytes, DynSolType, DynSolValue, Trace, U256, keccak256};
use crate::verify::{Existence, StateVariable, Step};

/// An item's key in each mapping, or index in each array, on the way to its state.
pub type Key = Vec<Bytes>;

/// No array is longer, so a slot that is further from its start is not in it.
const MAX_ARRAY_SLOTS: u64 = 1 << 32;

/// What storage says of one machine or item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    /// There is no state variable.
    Nothing,
    Absent,
    Value(u64),
}

pub struct Store {
    pub variable: StateVariable,
    slot: U256,
}

impl Store {
    pub fn new(variable: StateVariable) -> Self {
        Self { slot: variable.slot.parse().unwrap_or_default(), variable }
    }

    pub fn read(&self, key: &[Bytes], load: &dyn Fn(U256) -> U256) -> Seen {
        let variable = &self.variable;
        let (mut slot, mut offset, mut holder) = (self.slot, variable.offset, self.slot);
        let (mut parts, mut is_counted) = (key.iter(), false);
        for step in &variable.steps {
            match step {
                Step::Field { slot: field, .. } => {
                    (holder, slot) = (slot, slot + U256::from(*field));
                }
                Step::Key { .. } => {
                    let Some(part) = parts.next() else { return Seen::Absent };
                    (slot, is_counted) = (entry(slot, part), false);
                }
                Step::Index { element_bytes, fixed_length } => {
                    let index = parts.next().and_then(|part| U256::try_from_be_slice(part));
                    let length = fixed_length.map_or_else(|| load(slot), U256::from);
                    let Some(index) = index.filter(|index| *index < length) else {
                        return Seen::Absent;
                    };
                    let place = element(start(slot, *fixed_length), index, *element_bytes);
                    (slot, offset) = (place.0, offset + place.1);
                    is_counted = fixed_length.is_none();
                }
            }
        }
        let value = field(load(slot), offset, variable.bytes);
        let exists = match &variable.existence {
            Existence::Always => is_counted || key.is_empty() || !value.is_zero(),
            Existence::NotZero => !value.is_zero(),
            Existence::Flag { slot, offset, .. } => {
                !value.is_zero() || !field(load(holder + U256::from(*slot)), *offset, 1).is_zero()
            }
            Existence::NotBlank { slots } => {
                let is_set = |at| !load(holder + U256::from(at)).is_zero();
                !value.is_zero() || (0..(*slots).min(MAX_STRUCT_SLOTS)).any(is_set)
            }
        };
        if exists { Seen::Value(value.saturating_to()) } else { Seen::Absent }
    }

    /// Whether an item whose state is zero may look as if it did not exist.
    pub fn hides_zero(&self) -> bool {
        let variable = &self.variable;
        let last = variable.steps.iter().rfind(|step| !matches!(step, Step::Field { .. }));
        matches!(variable.existence, Existence::Always | Existence::NotBlank { .. })
            && !matches!(last, Some(Step::Index { fixed_length: None, .. }))
    }

    /// The items that a call read or wrote. A contract-wide variable has the one empty key.
    pub fn touched(&self, trace: &Trace) -> Vec<Key> {
        let mut places = vec![(Key::new(), self.slot)];
        for step in &self.variable.steps {
            let mut next = Vec::new();
            for (key, slot) in places {
                let longer = |part: &[u8]| [&key[..], &[Bytes::copy_from_slice(part)]].concat();
                match step {
                    Step::Field { slot: field, .. } => {
                        next.push((key, slot + U256::from(*field)));
                    }
                    Step::Key { type_name } => {
                        let tail = slot.to_be_bytes::<32>();
                        let is_text = matches!(type_name.as_str(), "string" | "bytes");
                        let parts = trace.preimages.iter().filter_map(|it| it.strip_suffix(&tail));
                        let parts = parts.filter(|part| is_text || part.len() == 32);
                        next.extend(parts.map(|part| (longer(part), entry(slot, part))));
                    }
                    Step::Index { element_bytes, fixed_length } => {
                        let first = start(slot, *fixed_length);
                        for index in indices(trace, first, *element_bytes, *fixed_length) {
                            let (index, bytes) = (U256::from(index), *element_bytes);
                            let key = longer(&index.to_be_bytes::<32>());
                            next.push((key, element(first, index, bytes).0));
                        }
                    }
                }
            }
            places = next;
        }
        places.into_iter().map(|(key, _)| key).collect()
    }

    /// The type of the key, if one key names an item.
    pub fn key_type(&self) -> Option<DynSolType> {
        let mut types = self.variable.steps.iter().filter_map(|step| match step {
            Step::Field { .. } => None,
            Step::Key { type_name } => Some(abi_type(type_name, 32)),
            Step::Index { .. } => Some(DynSolType::Uint(256)),
        });
        types.next().filter(|_| types.next().is_none())
    }
}

/// A struct with a huge array inside is told from a blank one by its first slots.
const MAX_STRUCT_SLOTS: u64 = 64;

fn indices(trace: &Trace, first: U256, element_bytes: usize, length: Option<u64>) -> Vec<u64> {
    let (size, end) = (element_bytes.max(1) as u64, first + U256::from(MAX_ARRAY_SLOTS));
    let slots = trace.slots.range(first..end.max(first)).map(|slot| (slot - first).to::<u64>());
    let mut indices: Vec<_> = slots
        .flat_map(|slot| match 32 / size {
            0 => slot * 32 / size..slot * 32 / size + 1,
            packed => slot * packed..(slot + 1) * packed,
        })
        .filter(|index| length.is_none_or(|length| *index < length))
        .collect();
    indices.dedup();
    indices
}

/// The slot of a mapping's entry.
pub fn entry(slot: U256, key: &[u8]) -> U256 {
    keccak256([key, &slot.to_be_bytes::<32>()].concat()).into()
}

/// The slot of an array's first element.
pub fn start(slot: U256, fixed_length: Option<u64>) -> U256 {
    if fixed_length.is_some() { slot } else { entry(slot, &[]) }
}

/// The slot and offset of an array's element.
pub fn element(first: U256, index: U256, bytes: usize) -> (U256, usize) {
    match 32 / bytes.max(1) {
        0 => (first + index * U256::from(bytes / 32), 0),
        packed => {
            let (slot, place) = index.div_rem(U256::from(packed));
            (first + slot, place.to::<usize>() * bytes)
        }
    }
}

/// One of the values that are packed into a word.
pub fn field(word: U256, offset: usize, bytes: usize) -> U256 {
    (word >> (offset * 8)) & (U256::MAX >> (256 - bytes.min(32) * 8))
}

/// A value as a mapping hashes it.
pub fn key_part(value: &DynSolValue) -> Bytes {
    value.as_word().map_or_else(|| value.abi_encode_packed().into(), Bytes::from)
}

/// The value that [`key_part`] made this from.
pub fn key_value(kind: &DynSolType, part: &[u8]) -> Option<DynSolValue> {
    match kind {
        DynSolType::String => String::from_utf8(part.into()).ok().map(DynSolValue::String),
        DynSolType::Bytes => Some(DynSolValue::Bytes(part.into())),
        _ => kind.abi_decode(part).ok(),
    }
}

/// The ABI's type for a label in the storage layout.
pub fn abi_type(label: &str, bytes: usize) -> DynSolType {
    if label.starts_with("address") || label.starts_with("contract ") {
        return DynSolType::Address;
    }
    DynSolType::parse(label).unwrap_or(DynSolType::Uint(bytes.min(32) * 8))
}
