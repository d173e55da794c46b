//! Reads types as people and models write them.

use std::collections::{HashMap, HashSet};

use super::Plan;
use super::libraries::is_interface;
use super::usage::with_dependents;
use crate::print::text::identifier::{Namespace, among, is_elementary_type};
use crate::print::text::tokens::Tokens;

/// Mappings inside one another.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Value,
    /// It needs a data location.
    Reference,
    /// It holds a mapping, and so exists only in storage.
    Stored,
}

#[derive(Clone)]
pub struct Type {
    pub text: String,
    pub class: Class,
    /// The data location that was written after it.
    pub location: Option<&'static str>,
}

impl Type {
    pub fn new(text: &str, class: Class) -> Self {
        Self { text: text.into(), class, location: None }
    }

    /// What stands in for a type that cannot be read, so that the rest still compiles.
    pub fn stand_in(written: &str) -> Self {
        match written.trim().to_lowercase() {
            it if it.starts_with("map") => Self::new("mapping(address => uint256)", Class::Stored),
            it if it.ends_with(']') || it == "array" => Self::new("uint256[]", Class::Reference),
            _ => Self::new("uint256", Class::Value),
        }
    }

    /// Whether a mapping can have it as its key.
    pub fn is_key(&self) -> bool {
        self.class == Class::Value || among("string bytes", &self.text)
    }

    pub fn is_integer(&self) -> bool {
        is_elementary_type(&self.text) && self.text.trim_start_matches('u').starts_with("int")
    }
}

#[derive(Default)]
pub struct Types {
    /// The contract's structs and enums, under their written and their printed names.
    pub declared: HashMap<String, Type>,
    /// The names that may give an array's length.
    pub constants: HashSet<String>,
}

impl Types {
    pub fn read(&self, written: &str) -> Option<Type> {
        if let Some(declared) = self.declared.get(written.trim()) {
            return Some(declared.clone());
        }
        let tokens = Tokens::new(written);
        let mut at = 0;
        let mut read = self.next(&tokens, &mut at, 0)?;
        for word in (at..tokens.len()).map(|index| tokens.at(index)) {
            match ["memory", "calldata", "storage"].into_iter().find(|it| *it == word) {
                Some(location) => read.location = Some(location),
                None if among("public private internal constant immutable indexed", word) => {}
                None => return None,
            }
        }
        Some(read)
    }

    fn next(&self, tokens: &Tokens, at: &mut usize, depth: usize) -> Option<Type> {
        let skip = |at: &mut usize, token: &str| (tokens.at(*at) == token).then(|| *at += 1);
        let _ = skip(at, "enum").or_else(|| skip(at, "struct"));
        if skip(at, "mapping").is_some() {
            skip(at, "(").filter(|()| depth < MAX_DEPTH)?;
            let mut side = |end: &str| {
                let side = self.next(tokens, at, depth + 1)?;
                *at += usize::from(tokens.is_word(*at));
                skip(at, end).map(|()| side)
            };
            let (key, value) = (side("=>")?, side(")")?);
            let key_text = key.text.trim_end_matches(" payable");
            let text = format!("mapping({key_text} => {})", value.text);
            return key.is_key().then(|| Type::new(&text, Class::Stored));
        }
        let mut read = self.named(tokens.at(*at))?;
        *at += 1;
        if read.text == "address" && skip(at, "payable").is_some() {
            read.text.push_str(" payable");
        }
        while skip(at, "[").is_some() {
            let is_length = tokens.is_number(*at) || self.constants.contains(tokens.at(*at));
            let length = if is_length { tokens.at(*at) } else { "" };
            *at += usize::from(is_length);
            skip(at, "]")?;
            read.text.extend(["[", length, "]"]);
            read.class = read.class.max(Class::Reference);
        }
        Some(read)
    }

    fn named(&self, word: &str) -> Option<Type> {
        if let Some(declared) = self.declared.get(word) {
            return Some(declared.clone());
        }
        let lower = word.to_lowercase();
        let name = match lower.as_str() {
            "uint" | "number" | "integer" | "timestamp" => "uint256",
            "int" => "int256",
            "boolean" => "bool",
            "byte" => "bytes1",
            "text" => "string",
            "erc20" => "IERC20",
            "erc721" => "IERC721",
            name if is_elementary_type(name) => name,
            _ if is_interface(word) => word,
            _ => return None,
        };
        Some(Type::new(
            name,
            if among("string bytes", name) { Class::Reference } else { Class::Value },
        ))
    }
}

impl Plan<'_> {
    pub(super) fn declare_types(&mut self) {
        let (fsm, names) = (self.fsm, &self.names);
        let mut declared = Vec::new();
        for (index, (written, printed)) in fsm.enums.iter().zip(&names.enums).enumerate() {
            if !self.is_printed_anyway(index) {
                let wishes: Vec<_> =
                    written.members.iter().map(|it| (it.as_str(), "Member")).collect();
                let members =
                    written.members.iter().cloned().zip(Namespace::default().claim_all(&wishes));
                self.enum_members.insert(printed.clone(), members.collect());
                declared.push((written.name.as_str(), printed, Class::Value));
            }
        }
        let mut records: Vec<_> = fsm
            .structs
            .iter()
            .zip(&names.structs)
            .filter(|(it, _)| fsm.items.iter().all(|item| item.name != it.name))
            .map(|(it, name)| (it.name.as_str(), name, &it.fields))
            .collect();
        for machine in &names.machines {
            let written =
                |state: Option<usize>| state.map_or("None", |at| &fsm.states[at].name).to_owned();
            let members = machine.members.iter().map(|(state, it)| (written(*state), it.clone()));
            self.enum_members.insert(machine.enum_name.clone(), members.collect());
            declared.push((&machine.enum_name, &machine.enum_name, Class::Value));
            if let Some(names) = &machine.item {
                let item = &fsm.items[names.index];
                records.insert(0, (&item.name, &names.struct_name, &item.fields));
            }
        }
        let mut holds = Vec::new();
        for (name, _, fields) in &records {
            for field in *fields {
                holds.extend(Tokens::new(&field.type_name).names().map(|held| (*name, held)));
            }
        }
        let stored = with_dependents(["mapping"], &holds);
        let class = |name| if stored.contains(name) { Class::Stored } else { Class::Reference };
        declared.extend(
            records.iter().map(|&(written, printed, _)| (written, printed, class(written))),
        );
        for (written, printed, class) in declared {
            for name in [written, printed].into_iter().filter(|it| !it.is_empty()) {
                // An item called `string` must not take the place of the type.
                if name == printed || self.types.read(name).is_none() {
                    self.types.declared.entry(name.into()).or_insert(Type::new(printed, class));
                }
            }
        }
        self.types.constants = names.constants.iter().cloned().collect();
    }
}
