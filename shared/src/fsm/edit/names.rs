//! Declaring and renaming, with every reference following.

use std::collections::HashSet;

use super::{Created, EditError, at};
use crate::fsm::{
    Element, Event, Fsm, Function, Item, Occurrence, Property, State, Variable, code,
};
use crate::print::Wishes;

/// The kinds of thing that are declared by name. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    State,
    Variable,
    Function,
    Event,
    Item,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::State, Self::Variable, Self::Function, Self::Event, Self::Item];

    pub fn noun(self) -> &'static str {
        ["state", "variable", "function", "event", "item"][self as usize]
    }

    /// What a fresh name starts with.
    pub fn stem(self) -> &'static str {
        ["State", "variable", "action", "Event", "Item"][self as usize]
    }

    pub fn element(self, index: usize) -> Element {
        match self {
            Self::State => Element::State(index),
            Self::Variable => Element::Variable(index),
            Self::Function => Element::Function(index),
            Self::Event => Element::Event(index),
            Self::Item => Element::Item(index),
        }
    }
}

pub(super) trait Declaration: Default {
    const KIND: Kind;
    fn name(&mut self) -> &mut String;
    fn list(fsm: &mut Fsm) -> &mut Vec<Self>;
}

macro_rules! declarations {
    ($($kind:ident in $list:ident),*) => {
        $(impl Declaration for $kind {
            const KIND: Kind = Kind::$kind;
            fn name(&mut self) -> &mut String {
                &mut self.name
            }
            fn list(fsm: &mut Fsm) -> &mut Vec<Self> {
                &mut fsm.$list
            }
        })*

        impl Fsm {
            /// The declared names of one kind, in order.
            pub(crate) fn names(&self, kind: Kind) -> Vec<&str> {
                match kind {
                    $(Kind::$kind => self.$list.iter().map(|it| it.name.as_str()).collect(),)*
                }
            }

            fn name_mut(&mut self, kind: Kind, index: usize) -> Result<&mut String, EditError> {
                match kind {
                    $(Kind::$kind => Ok(&mut at(&mut self.$list, index)?.name),)*
                }
            }

            /// Declares a name, unless it is empty or declared already.
            pub(super) fn declare(&mut self, kind: Kind, name: &str) {
                if name.is_empty() || self.names(kind).contains(&name) {
                    return;
                }
                match kind {
                    $(Kind::$kind => self.$list.push($kind { name: name.into(), ..$kind::default() }),)*
                }
            }
        }
    };
}

declarations!(State in states, Variable in variables, Function in functions, Event in events, Item in items);

/// The first of `stem1`, `stem2` and so on, from `first`, that is not taken.
fn numbered(stem: &str, first: usize, taken: &HashSet<&str>) -> String {
    let mut names = (first..).map(|number| format!("{stem}{number}"));
    names.find(|name| !taken.contains(name.as_str())).unwrap_or_default()
}

impl Fsm {
    pub(crate) fn fresh_name(&self, kind: Kind) -> String {
        numbered(kind.stem(), 1, &self.names(kind).into_iter().collect())
    }

    /// `wish` itself if it is free, or else with a number.
    pub(crate) fn unused_name(&self, kind: Kind, wish: &str) -> String {
        let taken: HashSet<_> = self.names(kind).into_iter().collect();
        if taken.contains(wish) { numbered(wish, 2, &taken) } else { wish.into() }
    }

    fn ensure_free(&self, kind: Kind, name: &str) -> Result<(), EditError> {
        if self.names(kind).contains(&name) {
            return Err(EditError::NameTaken { noun: kind.noun(), name: name.into() });
        }
        Ok(())
    }

    pub(super) fn add<T: Declaration>(&mut self, mut new: T) -> Created {
        if new.name().trim().is_empty() {
            *new.name() = self.fresh_name(T::KIND);
        }
        self.ensure_free(T::KIND, new.name())?;
        let list = T::list(self);
        list.push(new);
        Ok(Some(T::KIND.element(list.len() - 1)))
    }

    pub(super) fn replace<T: Declaration>(
        &mut self,
        at: usize,
        mut new: T,
    ) -> Result<(), EditError> {
        let old_name = self.name_mut(T::KIND, at)?.clone();
        let new_name = std::mem::replace(new.name(), old_name.clone());
        T::list(self)[at] = new;
        if new_name == old_name { Ok(()) } else { self.rename(T::KIND, at, &new_name) }
    }

    pub(super) fn rename_element(&mut self, element: Element, name: &str) -> Result<(), EditError> {
        let name = Some(name.trim()).filter(|it| !it.is_empty()).ok_or(EditError::EmptyName)?;
        match element {
            Element::Contract => {
                self.contract_name = name.into();
                Ok(())
            }
            Element::Transition(id) => self.label(id, Kind::Function, name),
            Element::State(index) => self.rename(Kind::State, index, name),
            Element::Variable(index) => self.rename(Kind::Variable, index, name),
            Element::Function(index) => self.rename(Kind::Function, index, name),
            Element::Event(index) => self.rename(Kind::Event, index, name),
            Element::Item(index) => self.rename(Kind::Item, index, name),
        }
    }

    fn rename(&mut self, kind: Kind, index: usize, name: &str) -> Result<(), EditError> {
        let name = Some(name.trim()).filter(|it| !it.is_empty()).ok_or(EditError::EmptyName)?;
        if self.name_mut(kind, index)? == name {
            return Ok(());
        }
        self.ensure_free(kind, name)?;
        let old = std::mem::replace(self.name_mut(kind, index)?, name.into());
        // While a namesake remains, the references are its own.
        if old.is_empty() || self.names(kind).contains(&old.as_str()) {
            return Ok(());
        }
        self.redirect(kind, &old, name);
        match kind {
            Kind::Item => return self.rename_item_in_code(index, &old),
            // An event's parameter that took the variable by its name now has to say so.
            Kind::Variable => {
                let emitted = self.events.iter_mut().flat_map(|event| &mut event.parameters);
                let implied = emitted.filter(|it| it.name == old && it.value.is_empty());
                let is_local = |it: &Function| it.parameters.iter().any(|it| it.name == old);
                if !self.functions.iter().any(is_local) {
                    implied.for_each(|parameter| parameter.value.clone_from(&old));
                }
            }
            _ => {}
        }
        self.rename_in_code(kind, &old, name)
    }

    /// The names that are printed for an item come from its own.
    fn rename_item_in_code(&mut self, index: usize, old: &str) -> Result<(), EditError> {
        let item = &self.items[index];
        let [old, new] = [&Item { name: old.into(), ..item.clone() }, item].map(|item| {
            let Wishes { name, enum_name, reference, collection, counter } = Wishes::of(item);
            [name, enum_name, reference, collection, counter]
        });
        let declared: HashSet<_> = self.variables.iter().map(|it| it.name.clone()).collect();
        for (old, new) in old.iter().zip(&new).filter(|(old, new)| old != new) {
            if !declared.contains(old) {
                self.rename_in_code(Kind::Item, old, new)?;
            }
        }
        let lists =
            (self.functions.iter_mut().flat_map(|it| [&mut it.parameters, &mut it.returns]))
                .chain(self.events.iter_mut().map(|it| &mut it.parameters))
                .chain(self.errors.iter_mut().map(|it| &mut it.parameters))
                .chain(self.structs.iter_mut().map(|it| &mut it.fields))
                .chain(self.items.iter_mut().map(|it| &mut it.fields));
        let types = lists.flatten().map(|it| &mut it.type_name);
        for type_name in types.chain(self.variables.iter_mut().map(|it| &mut it.type_name)) {
            for (old, new) in old.iter().zip(&new).take(2) {
                let places = code::references(type_name, old).into_iter().rev();
                places.for_each(|place| type_name.replace_range(place, new));
            }
        }
        Ok(())
    }

    /// Points every reference by name, outside Solidity code, at `new`.
    pub(super) fn redirect(&mut self, kind: Kind, old: &str, new: &str) {
        let follow = |name: &mut String| {
            if name == old {
                *name = new.into();
            }
        };
        self.uses_mut(kind).into_iter().for_each(follow);
        for occurrence in self.properties.iter_mut().flat_map(Property::occurrences_mut) {
            match (kind, occurrence) {
                (Kind::State, Occurrence::Enter(name)) => follow(name),
                (Kind::Function, Occurrence::Action(name)) => follow(name),
                _ => {}
            }
        }
        if kind == Kind::Function {
            self.traces.iter_mut().flat_map(|trace| &mut trace.actions).for_each(follow);
        }
    }

    /// The references that the machine itself makes, as against its properties and traces.
    pub(super) fn uses_mut(&mut self, kind: Kind) -> Vec<&mut String> {
        let transitions = self.states.iter_mut().flat_map(|state| &mut state.transitions);
        let items = self.items.iter_mut();
        match kind {
            Kind::State => (transitions.map(|it| &mut it.target))
                .chain(items.map(|it| &mut it.initial_state))
                .chain(self.functions.iter_mut().flat_map(|it| &mut it.only_in))
                .chain([&mut self.initial_state])
                .collect(),
            Kind::Function => {
                transitions.map(|it| &mut it.action).chain(items.map(|it| &mut it.action)).collect()
            }
            Kind::Event => (transitions.map(|it| &mut it.trigger))
                .chain(items.map(|it| &mut it.trigger))
                .collect(),
            Kind::Variable | Kind::Item => Vec::new(),
        }
    }

    fn rename_in_code(&mut self, kind: Kind, old: &str, new: &str) -> Result<(), EditError> {
        let find = if kind == Kind::State { code::state_references } else { code::references };
        let mut outcome = Ok(());
        self.visit_code(|snippet, parameters| {
            let hides = |name| kind != Kind::State && parameters.contains(&name);
            let places = find(snippet, old);
            if places.is_empty() || hides(old) {
                return;
            }
            if !code::is_identifier(new) {
                outcome = Err(EditError::NotAnIdentifier(new.into()));
            } else if hides(new) || !find(snippet, new).is_empty() {
                outcome = Err(EditError::Captured(new.into()));
            }
            let mut renamed = String::new();
            let mut copied = 0;
            for place in places {
                renamed.extend([&snippet[copied..place.start], new]);
                copied = place.end;
            }
            *snippet = renamed + &snippet[copied..];
        });
        outcome
    }
}
