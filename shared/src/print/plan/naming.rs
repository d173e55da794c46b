//! Gives everything in the contract an identifier of its own.

use std::collections::HashSet;

use super::libraries::LIBRARIES;
use super::lifecycle::Lifecycle;
use super::origins::Wishes;
use super::{Origin, Plan};
use crate::fsm::Variable;
use crate::print::text::identifier::{Namespace, among};
use crate::print::{ItemNames, MachineNames};

/// A name that is to be claimed, with the stem for one without letters; or one that is settled.
enum Wish {
    Claim(String, &'static str),
    Settled(String),
}

fn wish(name: &str, stem: &'static str, is_own: bool) -> Wish {
    if is_own { Wish::Claim(name.into(), stem) } else { Wish::Settled(name.into()) }
}

impl Plan<'_> {
    pub(super) fn name_everything(&mut self) {
        let fsm = self.fsm;
        self.reserve_imports();
        let imports = self.namespace.clone();
        let is_stored = |it: &Lifecycle| {
            let is_mentioned = self.variables.contains(&Origin::State)
                || (self.usage.names.contains("State")
                    && fsm.enums.iter().all(|it| it.name != "State"));
            it.item.is_some() || it.states.len() > 1 || (is_mentioned && !it.states.is_empty())
        };
        let mut count = 0..;
        self.stored = self
            .lifecycles
            .iter()
            .map(|it| is_stored(it).then(|| count.next()).flatten())
            .collect();

        // What can be called from outside comes first, and so keeps its name in a clash.
        let functions = fsm.functions.iter().zip(&self.functions).map(|(it, origin)| {
            let name = it.name.split('(').next().filter(|it| !it.is_empty()).unwrap_or(&it.name);
            wish(name, "action", *origin == Origin::Own)
        });
        let variables = fsm.variables.iter().zip(&self.variables);
        let is_item = |name: &String| fsm.items.iter().any(|item| item.name == *name);
        let wishes: Vec<_> = functions
            .chain(variables.map(|(it, origin)| wish(&it.name, "variable", *origin == Origin::Own)))
            .chain(fsm.constants.iter().map(|it| wish(&it.name, "CONSTANT", true)))
            .chain(fsm.structs.iter().map(|it| wish(&it.name, "Struct", !is_item(&it.name))))
            .chain(
                (0..fsm.enums.len())
                    .map(|at| wish(&fsm.enums[at].name, "Enum", !self.is_printed_anyway(at))),
            )
            .chain(self.stored_lifecycles().flat_map(|lifecycle| self.machine_wishes(lifecycle)))
            .chain(
                fsm.events
                    .iter()
                    .map(|it| wish(&it.name, "Event", !self.bases.has_event(&it.name))),
            )
            .chain(fsm.errors.iter().map(|it| {
                // These two are the language's own.
                let suffix = if among("Error Panic", &it.name) { "_" } else { "" };
                wish(&format!("{}{suffix}", it.name), "Failure", true)
            }))
            .collect();
        let mut names = self.claim(&wishes).into_iter();
        self.names.functions = names.by_ref().take(fsm.functions.len()).collect();
        self.names.variables = names.by_ref().take(fsm.variables.len()).collect();
        self.names.constants = names.by_ref().take(fsm.constants.len()).collect();
        self.names.structs = names.by_ref().take(fsm.structs.len()).collect();
        self.names.enums = names.by_ref().take(fsm.enums.len()).collect();
        let machines =
            self.stored_lifecycles().map(|it| self.machine_names(it, &mut names)).collect();
        self.names.machines = machines;
        self.names.events = names.by_ref().take(fsm.events.len()).collect();
        self.names.errors = names.collect();

        // Only a function may not share the contract's name.
        let is_taken =
            |name: &str| imports.has(name) || self.names.functions.iter().any(|it| it == name);
        self.names.contract =
            Namespace::default().claim_unless(&fsm.contract_name, "Contract", is_taken);
        self.namespace.take(&self.names.contract);
        self.note_renaming("contract", &fsm.contract_name, &self.names.contract.clone());
        self.settle_variables();
        self.follow_renamings();
        self.declare_types();
    }

    fn reserve_imports(&mut self) {
        let fsm = self.fsm;
        let own = fsm.structs.iter().map(|it| &it.name).chain(fsm.enums.iter().map(|it| &it.name));
        let own = own.chain(fsm.items.iter().map(|it| &it.name));
        let own: HashSet<_> = own.map(String::as_str).collect();
        let (names, members) = (&self.usage.names, &self.usage.members);
        let libraries = LIBRARIES.iter().filter(|library| {
            let is_used = names.contains(library.name()) || library.using(names, members).is_some();
            is_used && !own.contains(library.name())
        });
        let imported: Vec<_> = libraries.map(|library| library.name()).collect();
        let guard = ["nonReentrant"]
            .into_iter()
            .chain(self.bases.direct.first().map(|_| "ReentrancyGuard"));
        for name in self.bases.names().chain(guard).chain(imported.iter().copied()) {
            self.namespace.take(name);
        }
        self.libraries = LIBRARIES.iter().filter(|it| imported.contains(&it.name())).collect();
    }

    fn claim(&mut self, wishes: &[Wish]) -> Vec<String> {
        let claims = wishes.iter().filter_map(|wish| match wish {
            Wish::Claim(name, stem) => Some((name.as_str(), *stem)),
            Wish::Settled(_) => None,
        });
        let mut claimed = self.namespace.claim_all(&claims.collect::<Vec<_>>()).into_iter();
        let name = |wish: &Wish| match wish {
            Wish::Claim(..) => claimed.next().unwrap_or_default(),
            Wish::Settled(name) => name.clone(),
        };
        wishes.iter().map(name).collect()
    }

    pub fn stored_lifecycles(&self) -> impl Iterator<Item = &Lifecycle> {
        self.lifecycles.iter().zip(&self.stored).filter_map(|(it, place)| place.map(|_| it))
    }

    /// Whether a declared enum is a machine's own.
    pub fn is_printed_anyway(&self, index: usize) -> bool {
        let declared = &self.fsm.enums[index];
        self.stored_lifecycles().any(|lifecycle| {
            let name = lifecycle
                .item
                .map_or("State".into(), |at| Wishes::of(&self.fsm.items[at]).enum_name);
            name == declared.name && self.repeats_states(declared, lifecycle)
        })
    }

    /// In the order in which `machine_names` takes them.
    fn machine_wishes(&self, lifecycle: &Lifecycle) -> Vec<Wish> {
        let Some(index) = lifecycle.item else {
            let declared = self.variables.iter().position(|it| *it == Origin::State);
            let variable = declared.map_or("state", |at| &self.fsm.variables[at].name);
            return vec![wish("State", "", true), wish(variable, "state", true)];
        };
        let item = &self.fsm.items[index];
        let wishes = Wishes::of(item);
        let (fsm, key) = (self.fsm, &item.key);
        let creator = fsm.functions.iter().find(|it| it.name == item.action);
        let is_keyed = creator.is_none_or(|it| it.parameters.iter().any(|it| it.name == key.name));
        // An action that also moves an item has to be told which.
        let mut moves = lifecycle.states.iter().flat_map(|&at| &fsm.states[at].transitions);
        let is_counted = !is_keyed
            && key.value.trim().is_empty()
            && key.type_name.starts_with("uint")
            && moves.all(|it| it.action != item.action);
        let text = |written: &str| self.types.read(written).map(|it| it.text);
        let is_it = |it: &Variable| {
            it.name == wishes.counter && text(&it.type_name) == text(&key.type_name)
        };
        let is_declared = fsm.variables.iter().any(is_it)
            && fsm
                .functions
                .iter()
                .zip(&self.functions)
                .all(|(it, origin)| it.name != wishes.counter || *origin == Origin::Implied);
        let counter = if is_counted { wishes.counter.as_str() } else { "" };
        vec![
            wish(&wishes.enum_name, "", true),
            wish(&wishes.name, "", true),
            wish(&wishes.collection, "items", true),
            wish(counter, "", is_counted && !is_declared),
        ]
    }

    fn machine_names(
        &self,
        lifecycle: &Lifecycle,
        names: &mut impl Iterator<Item = String>,
    ) -> MachineNames {
        let mut next = || names.next().unwrap_or_default();
        let (enum_name, mut inner) = (next(), Namespace::default());
        let states =
            lifecycle.states.iter().map(|&at| (self.fsm.states[at].name.as_str(), "State"));
        let members = inner.claim_all(&states.collect::<Vec<_>>());
        let mut members: Vec<_> = lifecycle.states.iter().copied().map(Some).zip(members).collect();
        let Some(index) = lifecycle.item else {
            return MachineNames { enum_name, members, variable: next(), item: None };
        };
        members.insert(0, (None, inner.claim("None", "")));
        let item = &self.fsm.items[index];
        let own_field = item.fields.iter().find(|it| self.is_state_field(item, it));
        let is_field = |name: &str| {
            item.fields.iter().any(|it| it.name == name && !self.is_state_field(item, it))
        };
        let variable = Namespace::default().claim_unless(
            own_field.map_or("state", |it| &it.name),
            "state",
            is_field,
        );
        let (mut locals, is_taken) = (Namespace::default(), |name: &str| self.namespace.has(name));
        let item = ItemNames {
            index,
            struct_name: next(),
            collection: next(),
            counter: Some(next()).filter(|it| !it.is_empty()),
            key: locals.claim_unless(&item.key.name, "id", is_taken),
            reference: locals.claim_unless(&Wishes::of(item).reference, "", is_taken),
        };
        MachineNames { enum_name, members, variable, item: Some(item) }
    }

    fn settle_variables(&mut self) {
        for (name, origin) in self.names.variables.iter_mut().zip(&self.variables) {
            let settled =
                self.names.machines.iter().find_map(|machine| match (origin, &machine.item) {
                    (Origin::State, None) => Some(&machine.variable),
                    (Origin::Collection(at), Some(item)) if item.index == *at => {
                        Some(&item.collection)
                    }
                    _ => None,
                });
            settled.into_iter().for_each(|settled| name.clone_from(settled));
        }
        let own = |names: &[String], origins: &[Origin]| {
            let own = names.iter().zip(origins).filter(|(_, origin)| **origin == Origin::Own);
            own.map(|(name, _)| name.clone()).collect::<Vec<_>>()
        };
        self.hideable.extend(own(&self.names.variables, &self.variables));
        self.hideable.extend(own(&self.names.functions, &self.functions));
        self.hideable.extend(self.names.constants.iter().cloned());
        for counter in
            self.names.machines.iter().filter_map(|it| it.item.as_ref()?.counter.as_ref())
        {
            self.hideable.remove(counter);
        }
    }
}
