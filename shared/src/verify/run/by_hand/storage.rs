//! Reads every variable from storage by the compiler's layout, private ones too.

use std::collections::{HashMap, HashSet};

use super::super::store::{abi_type, element, entry, field, key_value, start};
use crate::evm::{B256, Bytes, Chain, DynSolType, DynSolValue, I256, Reading, U256};
use crate::verify::layout::{Layout, Shape, Type};

/// How many values are shown, and how many elements of one array.
pub const MAX_VARIABLES: usize = 200;
pub const MAX_ELEMENTS: usize = 32;
/// Blank entries and nested arrays show nothing, yet take time.
const MAX_VISITS: usize = 20_000;
/// A struct may hold a mapping or an array of itself.
const MAX_DEPTH: usize = 12;
const MAX_TEXT_BYTES: usize = 256;

/// The keys that were looked up in each mapping, by its slot.
pub type Keys<'a> = HashMap<U256, Vec<&'a [u8]>>;

pub fn keys<'a>(preimages: impl Iterator<Item = &'a Bytes>) -> Keys<'a> {
    let (mut keys, mut seen) = (Keys::new(), HashSet::new());
    for (key, slot) in
        preimages.filter(|it| seen.insert(*it)).filter_map(|it| it.split_last_chunk::<32>())
    {
        keys.entry(U256::from_be_bytes(*slot)).or_default().push(key);
    }
    keys
}

pub struct Reader<'a> {
    layout: &'a Layout,
    enums: &'a HashMap<String, Vec<String>>,
    keys: &'a Keys<'a>,
    chain: &'a Chain,
    pub readings: Vec<Reading>,
    pub is_cut: bool,
    visits: usize,
}

#[derive(Clone, Copy)]
struct Place {
    slot: U256,
    offset: usize,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn read(
        layout: &'a Layout,
        enums: &'a HashMap<String, Vec<String>>,
        keys: &'a Keys<'a>,
        chain: &'a Chain,
    ) -> Self {
        let readings = Vec::new();
        let mut reader = Self { layout, enums, keys, chain, readings, is_cut: false, visits: 0 };
        for variable in &layout.storage {
            let slot = variable.slot.parse().unwrap_or_default();
            let place = Place { slot, offset: variable.offset, depth: 0 };
            reader.visit(variable.label.clone(), &variable.type_id, place);
        }
        reader
    }

    /// Says whether anything there is not zero.
    fn visit(&mut self, name: String, type_id: &str, place: Place) -> bool {
        let Some(found) = self.layout.type_of(type_id) else { return false };
        self.visits += 1;
        if self.readings.len() >= MAX_VARIABLES
            || self.visits > MAX_VISITS
            || place.depth > MAX_DEPTH
        {
            self.is_cut = true;
            return false;
        }
        let (slot, word) = (place.slot, self.chain.slot(place.slot));
        let inside = |slot, offset| Place { slot, offset, depth: place.depth + 1 };
        let (count, mut is_set) = (self.readings.len(), false);
        match found.shape() {
            Shape::Word => {
                let number = field(word, place.offset, found.bytes());
                return self.push(name, self.word(found, number), !number.is_zero());
            }
            Shape::Bytes => return self.push(name, self.bytes(found, slot, word), !word.is_zero()),
            Shape::Struct(fields) => {
                for it in fields {
                    let place =
                        inside(slot + it.slot.parse::<U256>().unwrap_or_default(), it.offset);
                    is_set |= self.visit(format!("{name}.{}", it.label), &it.type_id, place);
                }
            }
            Shape::Mapping { key, value } => {
                let Some(key) = self.layout.type_of(key) else { return false };
                let kind = abi_type(&key.label, key.bytes());
                for part in self.keys.get(&slot).into_iter().flatten() {
                    let Some(key) = key_value(&kind, part) else { continue };
                    let name = format!("{name}[{}]", self.chain.format_quoted(&key));
                    let before = self.readings.len();
                    if self.visit(name, value, inside(entry(slot, part), 0)) {
                        is_set = true;
                    } else {
                        self.readings.truncate(before);
                    }
                }
            }
            Shape::Array { element: element_id, fixed_length } => {
                let length = fixed_length.map_or(word, U256::from).saturating_to::<usize>();
                let bytes = self.layout.type_of(element_id).map_or(32, Type::bytes);
                self.is_cut |= length > MAX_ELEMENTS;
                is_set = fixed_length.is_none() && length > 0;
                for index in 0..length.min(MAX_ELEMENTS) {
                    let (slot, offset) =
                        element(start(slot, fixed_length), U256::from(index), bytes);
                    is_set |=
                        self.visit(format!("{name}[{index}]"), element_id, inside(slot, offset));
                }
            }
        }
        if self.readings.len() == count && !self.is_cut {
            self.push(name, "empty".into(), false);
        }
        is_set
    }

    fn push(&mut self, name: String, value: String, is_set: bool) -> bool {
        self.readings.push(Reading { name, value });
        is_set
    }

    fn word(&self, found: &Type, number: U256) -> String {
        let members = self.enums.get(&found.label);
        if let Some(member) = members.and_then(|it| it.get(number.saturating_to::<usize>())) {
            return member.clone();
        }
        let spare = 256 - found.bytes().clamp(1, 32) * 8;
        let kind = abi_type(&found.label, found.bytes());
        let padded = match kind {
            DynSolType::FixedBytes(_) => number << spare,
            DynSolType::Int(_) => I256::from_raw(number << spare).asr(spare).into_raw(),
            _ => number,
        };
        let value = kind.abi_decode(B256::from(padded).as_slice());
        value.map_or_else(|_| number.to_string(), |value| self.chain.format_quoted(&value))
    }

    /// Up to 31 bytes share the slot with twice their length. More start at the slot's hash.
    fn bytes(&self, found: &Type, slot: U256, word: U256) -> String {
        let (length, mut bytes) = if word.bit(0) {
            let slots = (0..MAX_TEXT_BYTES / 32).map(|at| start(slot, None) + U256::from(at));
            let words = slots.flat_map(|slot| self.chain.slot(slot).to_be_bytes::<32>());
            ((word >> 1_usize).saturating_to(), words.collect())
        } else {
            (usize::from(word.byte(0) / 2), word.to_be_bytes::<32>().to_vec())
        };
        bytes.truncate(length);
        let more = if length > bytes.len() { "…" } else { "" };
        let value = match found.label.as_str() {
            "string" => DynSolValue::String(String::from_utf8_lossy(&bytes).into_owned()),
            _ => DynSolValue::Bytes(bytes),
        };
        self.chain.format_quoted(&value) + more
    }
}
