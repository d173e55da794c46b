//! Finds the declarations that stand for something which is printed or inherited anyway.

use std::collections::{HashMap, HashSet};

use super::lifecycle::Lifecycle;
use super::{Plan, constructor_function, values};
use crate::fsm::{Enum, Function, Item, Parameter, Variable};
use crate::print::text::identifier::{among, lower_first, spelled, upper_first};
use crate::print::text::tokens::Tokens;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It is printed under a name of its own.
    Own,
    /// A base, or the language, fixes its name. Such a variable is not printed.
    Given,
    /// A variable that is the state of the contract-wide machine.
    State,
    /// A variable that is the collection of this item.
    Collection(usize),
    /// A function that is a variable's getter, or the constructor, and so is not printed.
    Implied,
}

/// The names that are printed for an item, if nothing else has them.
pub struct Wishes {
    pub name: String,
    pub enum_name: String,
    pub reference: String,
    pub collection: String,
    pub counter: String,
}

impl Wishes {
    pub fn of(item: &Item) -> Self {
        let name = spelled(&item.name, "Item");
        let reference = lower_first(&name);
        let given = Some(item.collection.trim().to_owned()).filter(|it| !it.is_empty());
        Self {
            enum_name: format!("{}State", upper_first(&name)),
            collection: given.unwrap_or_else(|| format!("{reference}s")),
            counter: format!("{reference}Count"),
            name,
            reference,
        }
    }
}

impl Plan<'_> {
    pub(super) fn find_origins(&mut self) {
        let fsm = self.fsm;
        let collections =
            fsm.items.iter().enumerate().map(|(at, it)| (Wishes::of(it).collection, at));
        let mut collections: HashMap<_, _> = collections.collect();
        let state = fsm.variables.iter().position(|it| self.is_state_variable(it));
        let mut origin = |(index, variable): (usize, &Variable)| {
            let name = variable.name.as_str();
            let holds = |item: &usize| {
                Tokens::new(&variable.type_name).names().any(|it| it == fsm.items[*item].name)
            };
            let is_inherited = self.bases.functions().any(|it| it.view && it.name == name);
            match collections.remove(name).filter(holds) {
                _ if state == Some(index) => Origin::State,
                Some(item) => Origin::Collection(item),
                None if is_inherited && !self.usage.is_written(name) => Origin::Given,
                None => Origin::Own,
            }
        };
        self.variables = fsm.variables.iter().enumerate().map(&mut origin).collect();

        let public = fsm.variables.iter().zip(&self.variables);
        let public = public.filter(|(it, origin)| !it.private && **origin != Origin::Given);
        let getters: HashSet<_> = public.map(|(it, _)| it.name.as_str()).collect();
        let (constructor, mut seen) = (constructor_function(fsm), HashSet::new());
        let origin = |(index, function): (usize, &Function)| {
            let name = function.name.as_str();
            let is_free = self.steps[index].0.is_empty() && function.callers.is_empty();
            let overrides = !function.overrides.is_empty() && !self.bases.definers(name).is_empty();
            let needs_key = |at: &usize| {
                self.lifecycles[*at]
                    .item
                    .is_some_and(|it| fsm.items[it].key.value.trim().is_empty())
            };
            let is_given = (is_special(function) && !self.steps[index].0.keys().any(needs_key))
                || overrides
                || self.bases.overridable().any(|it| it.name == name);
            if constructor == Some(index)
                || (getters.contains(name) && is_free && only_reads(function))
            {
                Origin::Implied
            } else if is_given && seen.insert(name.to_owned()) {
                Origin::Given
            } else {
                Origin::Own
            }
        };
        self.functions = fsm.functions.iter().enumerate().map(origin).collect();
        let mut functions = fsm.functions.iter().zip(&self.functions);
        self.awaits_bodies =
            functions.any(|(it, origin)| *origin == Origin::Own && it.body.is_none());
    }

    /// Machines with only the paper's keys often keep their state in an `enum` or a `string`.
    fn is_state_variable(&self, variable: &Variable) -> bool {
        let Some(lifecycle) = self.lifecycles.first().filter(|it| it.item.is_none()) else {
            return false;
        };
        let type_name = variable.type_name.trim().trim_start_matches("enum ");
        if let Some(declared) = self.fsm.enums.iter().find(|it| it.name == type_name) {
            return type_name == "State" && self.repeats_states(declared, lifecycle);
        }
        let initial = values::text_of(&variable.initial_value);
        let starts_alike = initial.rsplit('.').next() == Some(&self.fsm.initial_state);
        let is_named_so = among("state currentState", &variable.name);
        type_name == "State"
            || (type_name == "enum" && (starts_alike || is_named_so))
            || (starts_alike && is_named_so)
    }

    /// Whether a declared enum only lists states of the machine.
    pub(super) fn repeats_states(&self, declared: &Enum, lifecycle: &Lifecycle) -> bool {
        let states: HashSet<_> =
            lifecycle.states.iter().map(|&at| &self.fsm.states[at].name).collect();
        declared.members.iter().all(|member| states.contains(member) || member == "None")
    }

    /// Whether an item's field is its state, which is printed anyway.
    pub fn is_state_field(&self, item: &Item, field: &Parameter) -> bool {
        field.type_name == Wishes::of(item).enum_name
            || (field.name == "state" && among("enum State ", &field.type_name))
    }
}

pub fn is_special(function: &Function) -> bool {
    among("receive fallback", &function.name)
        && function.parameters.is_empty()
        && function.returns.is_empty()
}

/// Whether the function does what the getter of a variable of its name would.
fn only_reads(function: &Function) -> bool {
    let keys: String = function.parameters.iter().map(|it| format!("[{}]", it.name)).collect();
    match function.body.as_deref().map(|body| body.replace(char::is_whitespace, "")) {
        Some(body) if !body.is_empty() => body == format!("return{}{keys};", function.name),
        _ => function.view || !function.returns.is_empty(),
    }
}
