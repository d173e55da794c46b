//! The places in a machine that hold Solidity.

use serde_json::Value;

use super::types::Type;
use crate::fsm::{Element, Fsm, TransitionId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Body(usize),
    Caller(usize, usize),
    Guard(TransitionId),
    After(TransitionId),
    Before(TransitionId),
    EventValue(usize, usize),
    InitialValue(usize),
    Constant(usize),
    Key(usize),
    Constructor,
    BaseCall(usize),
}

impl Slot {
    /// Every place that has text.
    pub fn all(fsm: &Fsm) -> Vec<(Self, &str)> {
        let mut slots = Vec::new();
        for (index, function) in fsm.functions.iter().enumerate() {
            slots.extend(function.body.iter().map(|body| (Self::Body(index), body)));
            let callers = function.callers.iter().enumerate();
            slots.extend(callers.map(|(caller, text)| (Self::Caller(index, caller), text)));
        }
        for (id, it) in fsm.transitions() {
            slots.extend([
                (Self::Guard(id), &it.guard),
                (Self::After(id), &it.after),
                (Self::Before(id), &it.before),
            ]);
        }
        for (index, event) in fsm.events.iter().enumerate() {
            let parameters = event.parameters.iter().enumerate();
            slots.extend(parameters.map(|(at, it)| (Self::EventValue(index, at), &it.value)));
        }
        for (index, variable) in fsm.variables.iter().enumerate() {
            match &variable.initial_value {
                Value::String(text) if !is_text(&variable.type_name) => {
                    slots.push((Self::InitialValue(index), text))
                }
                _ => {}
            }
        }
        let constants = fsm.constants.iter().enumerate().filter(|(_, it)| !is_text(&it.type_name));
        slots.extend(constants.map(|(at, it)| (Self::Constant(at), &it.value)));
        slots.extend(fsm.items.iter().enumerate().map(|(at, it)| (Self::Key(at), &it.key.value)));
        if let Some(constructor) = &fsm.constructor {
            slots.push((Self::Constructor, &constructor.body));
            let calls = constructor.base_calls.iter().enumerate();
            slots.extend(calls.map(|(at, call)| (Self::BaseCall(at), call)));
        }
        slots
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(slot, text)| (slot, &**text))
            .collect()
    }

    pub fn text_mut(self, fsm: &mut Fsm) -> Option<&mut String> {
        Some(match self {
            Self::Body(index) => fsm.functions.get_mut(index)?.body.as_mut()?,
            Self::Caller(index, at) => fsm.functions.get_mut(index)?.callers.get_mut(at)?,
            Self::Guard(id) | Self::After(id) | Self::Before(id) => {
                let transition = fsm.states.get_mut(id.state)?.transitions.get_mut(id.index)?;
                match self {
                    Self::Guard(_) => &mut transition.guard,
                    Self::After(_) => &mut transition.after,
                    _ => &mut transition.before,
                }
            }
            Self::EventValue(index, at) => {
                &mut fsm.events.get_mut(index)?.parameters.get_mut(at)?.value
            }
            Self::InitialValue(index) => match &mut fsm.variables.get_mut(index)?.initial_value {
                Value::String(text) => text,
                _ => return None,
            },
            Self::Constant(index) => &mut fsm.constants.get_mut(index)?.value,
            Self::Key(index) => &mut fsm.items.get_mut(index)?.key.value,
            Self::Constructor => &mut fsm.constructor.as_mut()?.body,
            Self::BaseCall(at) => fsm.constructor.as_mut()?.base_calls.get_mut(at)?,
        })
    }

    pub fn element(self) -> Element {
        match self {
            Self::Body(index) | Self::Caller(index, _) => Element::Function(index),
            Self::Guard(id) | Self::After(id) | Self::Before(id) => Element::Transition(id),
            Self::EventValue(index, _) => Element::Event(index),
            Self::InitialValue(index) => Element::Variable(index),
            Self::Key(index) => Element::Item(index),
            Self::Constant(_) | Self::Constructor | Self::BaseCall(_) => Element::Contract,
        }
    }

    /// It holds statements, not an expression.
    pub fn is_body(self) -> bool {
        matches!(self, Self::Body(_) | Self::Constructor)
    }

    /// The function whose parameters it sees. For an event's value, that of its first emitter.
    pub fn function(self, fsm: &Fsm) -> Option<usize> {
        let action = match self {
            Self::Body(index) | Self::Caller(index, _) => return Some(index),
            Self::Guard(id) | Self::After(id) | Self::Before(id) => &fsm.transition(id)?.action,
            Self::EventValue(index, _) => emitters(fsm, &fsm.events[index].name).next()?,
            _ => return None,
        };
        fsm.functions.iter().position(|function| function.name == *action)
    }

    /// Where it is, for a sentence.
    pub fn describe(self, fsm: &Fsm) -> String {
        let action = |id| fsm.transition(id).map_or("", |transition| &transition.action);
        match self {
            Self::Body(index) => format!("`{}`", fsm.functions[index].name),
            Self::Caller(index, _) => format!("the callers of `{}`", fsm.functions[index].name),
            Self::Guard(id) => format!("the guard of `{}`", action(id)),
            Self::After(id) | Self::Before(id) => format!("the deadline of `{}`", action(id)),
            Self::EventValue(index, _) => format!("the event `{}`", fsm.events[index].name),
            Self::InitialValue(index) => format!("the value of `{}`", fsm.variables[index].name),
            Self::Constant(index) => format!("the value of `{}`", fsm.constants[index].name),
            Self::Key(index) => format!("the key of `{}`", fsm.items[index].name),
            Self::Constructor | Self::BaseCall(_) => "the constructor".into(),
        }
    }
}

/// The value of a string may be plain text.
fn is_text(type_name: &str) -> bool {
    Type::read(type_name, &|_| false).name() == "string"
}

/// The functions that have an event as their trigger.
pub fn emitters<'a>(fsm: &'a Fsm, event: &'a str) -> impl Iterator<Item = &'a String> {
    let moves = fsm.transitions().map(|(_, it)| (&it.trigger, &it.action));
    let all = moves.chain(fsm.items.iter().map(|it| (&it.trigger, &it.action)));
    all.filter(move |(trigger, _)| *trigger == event).map(|(_, action)| action)
}
