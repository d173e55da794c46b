//! Every change that the diagram, the inspector or a repair makes to a machine.

mod delete;
mod names;
mod transitions;

use serde::{Deserialize, Serialize};

pub(crate) use self::names::Kind;
use super::{
    Constant, Constructor, CustomError, Element, Enum, Event, Fsm, Function, Item, Position,
    Property, State, Struct, TooLarge, Trace, Transition, TransitionId, Variable,
};

/// Whatever is added with an empty name gets a fresh one. Whatever is replaced under another name
/// is renamed too, so references follow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Edit {
    /// The first state becomes the initial one.
    AddState {
        name: String,
        position: Option<Position>,
    },
    MoveStates(Vec<(usize, Position)>),
    /// Leaves every state to the automatic layout.
    ClearPositions,
    /// A state of an item's machine becomes that machine's start; any other, the contract's.
    SetInitial(usize),
    /// Sets the top-level `initialState`, and no item's.
    SetContractStart(String),
    SetFinal {
        state: usize,
        is_final: bool,
    },
    /// Declares a fresh action and a fresh trigger for it.
    AddTransition {
        from: usize,
        to: usize,
    },
    /// Declares the name if it is new. A declaration that is only a name, and that nothing else
    /// uses, is renamed or removed rather than left behind.
    SetAction {
        transition: TransitionId,
        name: String,
    },
    /// As `SetAction`, for the event.
    SetTrigger {
        transition: TransitionId,
        name: String,
    },
    SetSource {
        transition: TransitionId,
        state: usize,
    },
    SetTarget {
        transition: TransitionId,
        state: usize,
    },
    /// A changed action or trigger is treated as by `SetAction` and `SetTrigger`.
    ReplaceTransition(TransitionId, Transition),
    /// References follow, in Solidity snippets too. A transition's name is its action's.
    Rename {
        element: Element,
        name: String,
    },
    /// A state takes its transitions with it. Properties and traces stay, and the checks say so.
    Delete(Vec<Element>),
    AddVariable(Variable),
    ReplaceVariable(usize, Variable),
    AddFunction(Function),
    ReplaceFunction(usize, Function),
    AddEvent(Event),
    ReplaceEvent(usize, Event),
    /// Its initial state, action and trigger are declared if they are new.
    AddItem(Item),
    ReplaceItem(usize, Item),
    SetDescription(String),
    SetInheritedContracts(Vec<String>),
    SetStructs(Vec<Struct>),
    SetEnums(Vec<Enum>),
    SetErrors(Vec<CustomError>),
    SetConstants(Vec<Constant>),
    SetConstructor(Option<Constructor>),
    AddProperty(Property),
    ReplaceProperty(usize, Property),
    RemoveProperty(usize),
    AddTrace(Trace),
    ReplaceTrace(usize, Trace),
    RemoveTrace(usize),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("a name cannot be empty")]
    EmptyName,
    #[error("another {noun} is already called `{name}`")]
    NameTaken { noun: &'static str, name: String },
    #[error("Solidity code uses this name, and `{0}` is not a Solidity identifier")]
    NotAnIdentifier(String),
    #[error("`{0}` already means something else in the Solidity code that uses this name")]
    Captured(String),
    #[error("that part of the machine no longer exists")]
    Missing,
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// The element that an edit created, or whose place it changed.
type Created = Result<Option<Element>, EditError>;

impl Fsm {
    /// Makes the whole change or none of it. Returns the element that it created or relocated.
    pub fn apply(&mut self, edit: &Edit) -> Created {
        self.apply_all(std::slice::from_ref(edit))
    }

    /// Makes all the changes or none. Returns the last element that one created or relocated.
    pub fn apply_all(&mut self, edits: &[Edit]) -> Created {
        let mut changed = self.clone();
        let mut created = None;
        for edit in edits {
            created = changed.change(edit.clone())?.or(created);
        }
        changed.within_limits()?;
        *self = changed;
        Ok(created)
    }

    fn change(&mut self, edit: Edit) -> Created {
        match edit {
            Edit::AddState { name, position } => return self.add_state(&name, position),
            Edit::MoveStates(moves) => {
                for (state, position) in moves {
                    at(&mut self.states, state)?.position = Some(position);
                }
            }
            Edit::ClearPositions => self.clear_drawing(),
            Edit::SetInitial(state) => self.set_initial(state)?,
            Edit::SetContractStart(name) => self.initial_state = name,
            Edit::SetFinal { state, is_final } => at(&mut self.states, state)?.is_final = is_final,
            Edit::AddTransition { from, to } => return self.add_transition(from, to),
            Edit::SetAction { transition, name } => {
                self.label(transition, Kind::Function, &name)?
            }
            Edit::SetTrigger { transition, name } => self.label(transition, Kind::Event, &name)?,
            Edit::SetSource { transition, state } => return self.set_source(transition, state),
            Edit::SetTarget { transition, state } => {
                self.transition_mut(transition)?.target = at(&mut self.states, state)?.name.clone();
            }
            Edit::ReplaceTransition(id, transition) => self.replace_transition(id, transition)?,
            Edit::Rename { element, name } => self.rename_element(element, &name)?,
            Edit::Delete(elements) => self.delete(&elements)?,
            Edit::AddVariable(new) => return self.add(new),
            Edit::ReplaceVariable(index, new) => self.replace(index, new)?,
            Edit::AddFunction(new) => return self.add(new),
            Edit::ReplaceFunction(index, new) => self.replace(index, new)?,
            Edit::AddEvent(new) => return self.add(new),
            Edit::ReplaceEvent(index, new) => self.replace(index, new)?,
            Edit::AddItem(new) => return self.add_item(new),
            Edit::ReplaceItem(index, new) => self.replace_item(index, new)?,
            Edit::SetDescription(description) => self.description = description,
            Edit::SetInheritedContracts(names) => self.inherited_contracts = names,
            Edit::SetStructs(structs) => self.structs = structs,
            Edit::SetEnums(enums) => self.enums = enums,
            Edit::SetErrors(errors) => self.errors = errors,
            Edit::SetConstants(constants) => self.constants = constants,
            Edit::SetConstructor(constructor) => self.constructor = constructor,
            Edit::AddProperty(new) => self.properties.push(new),
            Edit::ReplaceProperty(index, new) => *at(&mut self.properties, index)? = new,
            Edit::RemoveProperty(index) => drop(take(&mut self.properties, index)?),
            Edit::AddTrace(new) => self.traces.push(new),
            Edit::ReplaceTrace(index, new) => *at(&mut self.traces, index)? = new,
            Edit::RemoveTrace(index) => drop(take(&mut self.traces, index)?),
        }
        Ok(None)
    }

    fn add_state(&mut self, name: &str, position: Option<Position>) -> Created {
        let created = self.add(State { name: name.into(), position, ..State::default() })?;
        if let [only] = self.states.as_slice() {
            self.initial_state = only.name.clone();
        }
        Ok(created)
    }

    fn set_initial(&mut self, state: usize) -> Result<(), EditError> {
        let name = at(&mut self.states, state)?.name.clone();
        let machines = self.machines();
        let owner = machines.iter().find(|it| self.states_of(**it).contains(&state));
        let has_contract_wide = machines.iter().any(|machine| machine.item.is_none());
        match owner.and_then(|machine| machine.item) {
            Some(item) => {
                if !has_contract_wide {
                    self.initial_state.clone_from(&name);
                }
                self.items[item].initial_state = name;
            }
            None => self.initial_state = name,
        }
        Ok(())
    }

    fn add_item(&mut self, mut item: Item) -> Created {
        for (kind, name, stem) in [
            (Kind::State, &mut item.initial_state, "Created"),
            (Kind::Function, &mut item.action, "create"),
            (Kind::Event, &mut item.trigger, "ItemCreated"),
        ] {
            if name.is_empty() {
                *name = self.unused_name(kind, stem);
            }
            self.declare(kind, name);
        }
        if self.initial_state.is_empty() {
            self.initial_state.clone_from(&item.initial_state);
        }
        self.add(item)
    }

    fn replace_item(&mut self, index: usize, item: Item) -> Result<(), EditError> {
        let old = at(&mut self.items, index)?.clone();
        if old.initial_state == self.initial_state {
            self.initial_state.clone_from(&item.initial_state);
        }
        self.replace(index, item.clone())?;
        if old.initial_state != item.initial_state {
            self.declare(Kind::State, &item.initial_state);
        }
        self.hand_over(Kind::Function, &old.action, &item.action);
        self.hand_over(Kind::Event, &old.trigger, &item.trigger);
        Ok(())
    }
}

fn at<T>(list: &mut [T], index: usize) -> Result<&mut T, EditError> {
    list.get_mut(index).ok_or(EditError::Missing)
}

fn take<T>(list: &mut Vec<T>, index: usize) -> Result<T, EditError> {
    at(list, index)?;
    Ok(list.remove(index))
}
