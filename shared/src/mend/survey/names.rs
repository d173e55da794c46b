//! The names that the printed contract will declare, with their types.

use std::collections::{BTreeMap, HashSet};

use crate::fsm::{Fsm, Parameter};
use crate::mend::types::Type;
use crate::print::{NameKind, Printed};

pub type Fields = Vec<(String, Type)>;

pub struct Names<'a> {
    pub fsm: &'a Fsm,
    pub printed: &'a Printed,
    /// Variables and constants, the printer's own among them.
    pub values: BTreeMap<String, Type>,
    pub structs: BTreeMap<String, Fields>,
    pub enums: BTreeMap<String, Vec<&'a str>>,
    /// Functions, events and errors.
    pub callables: BTreeMap<&'a str, &'a [Parameter]>,
}

impl<'a> Names<'a> {
    pub fn new(fsm: &'a Fsm, printed: &'a Printed) -> Self {
        let functions = fsm.functions.iter().map(|it| (&*it.name, &*it.parameters));
        let events = fsm.events.iter().map(|it| (&*it.name, &*it.parameters));
        let errors = fsm.errors.iter().map(|it| (&*it.name, &*it.parameters));
        let members = |it: &'a crate::fsm::Enum| it.members.iter().map(String::as_str).collect();
        let types =
            fsm.structs.iter().map(|it| &it.name).chain(fsm.items.iter().map(|it| &it.name));
        let mut names = Self {
            fsm,
            printed,
            values: BTreeMap::new(),
            structs: types.map(|name| (name.clone(), Fields::new())).collect(),
            enums: fsm.enums.iter().map(|it| (it.name.clone(), members(it))).collect(),
            callables: errors.chain(events).chain(functions).collect(),
        };
        for declared in &fsm.structs {
            names.structs.insert(declared.name.clone(), names.fields(&declared.fields));
        }
        let variables = fsm.variables.iter().map(|it| (&it.name, &it.type_name));
        let constants = fsm.constants.iter().map(|it| (&it.name, &it.type_name));
        for (name, type_name) in variables.chain(constants).rev() {
            names.values.insert(name.clone(), names.read(type_name));
        }
        names.add_printed(printed);
        names
    }

    /// What the printer declares for the machines, and what the bases provide.
    fn add_printed(&mut self, printed: &'a Printed) {
        for machine in &printed.names.machines {
            let members = machine.members.iter().map(|(_, name)| name.as_str()).collect();
            self.enums.insert(machine.enum_name.clone(), members);
            if let Some(item) = &machine.item {
                let state = (machine.variable.clone(), Type::named(&machine.enum_name));
                let fields = self.fields(&self.fsm.items[item.index].fields);
                self.structs
                    .entry(item.struct_name.clone())
                    .or_default()
                    .extend(fields.into_iter().chain([state]));
            }
        }
        for member in &printed.members {
            if matches!(member.kind, NameKind::Variable | NameKind::Constant) {
                let of_type = self.read(&member.type_name);
                self.values.entry(member.name.clone()).or_insert(of_type);
            } else if matches!(member.kind, NameKind::Function | NameKind::Event | NameKind::Error)
            {
                self.callables.entry(&member.name).or_default();
            }
        }
    }

    pub fn is_type(&self, name: &str) -> bool {
        self.structs.contains_key(name) || self.enums.contains_key(name)
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.is_type(name) || self.values.contains_key(name) || self.callables.contains_key(name)
    }

    pub fn read(&self, type_name: &str) -> Type {
        Type::read(type_name, &|name| self.is_type(name))
    }

    pub fn fields<'p>(&self, declared: impl IntoIterator<Item = &'p Parameter>) -> Fields {
        declared.into_iter().map(|it| (it.name.clone(), self.read(&it.type_name))).collect()
    }

    pub fn field(&self, holder: &Type, name: &str) -> Option<&Type> {
        self.structs.get(holder.name())?.iter().find(|(it, _)| it == name).map(|(_, found)| found)
    }

    /// It needs a data location.
    pub fn is_reference(&self, of_type: &Type) -> bool {
        matches!(of_type, Type::Array(..) | Type::Mapping(..))
            || matches!(of_type.name(), "string" | "bytes")
            || self.structs.contains_key(of_type.name())
    }

    /// It is or holds a mapping, and so cannot leave storage.
    pub fn holds_mapping(&self, of_type: &Type) -> bool {
        let (mut open, mut seen) = (vec![of_type], HashSet::new());
        while let Some(next) = open.pop() {
            match next {
                Type::Mapping(..) => return true,
                Type::Array(element, _) => open.push(element),
                Type::Named(name) if seen.insert(name) => {
                    open.extend(self.structs.get(name).into_iter().flatten().map(|(_, it)| it));
                }
                _ => {}
            }
        }
        false
    }
}

/// An English plural's singular, roughly.
pub fn singular(name: &str) -> String {
    match name.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if name.ends_with("sses") => name[..name.len() - 2].into(),
        None if name.ends_with("ss") || name.ends_with("us") => name.into(),
        None => name.strip_suffix('s').unwrap_or(name).into(),
    }
}

pub fn capitalised(name: &str) -> String {
    crate::print::text::identifier::upper_first(name.trim_start_matches('_'))
}
