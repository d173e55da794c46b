//! Reads, empties and finds the places that the model writes.

use super::Blank;
use super::spelling::condition;
use crate::fsm::code::references;
use crate::fsm::{Element, Fsm, Function, Parameter};
use crate::mend::survey::capitalised;
use crate::print::{HoleKind, Printed, Role};

/// A constructor has no way to be absent, so this marks its hole.
const UNWRITTEN: &str = "require(false, \"Unfinished: constructor\");";

impl Blank {
    /// The function whose names it sees.
    pub(super) fn function<'a>(&self, fsm: &'a Fsm) -> Option<(usize, &'a Function)> {
        let name = match self {
            Self::Constructor => return None,
            Self::Body(name) | Self::Callers(name) => name,
            Self::Guard(id) => &fsm.transition(*id)?.action,
        };
        fsm.functions.iter().enumerate().find(|(_, function)| function.name == *name)
    }

    pub(super) fn element(&self, fsm: &Fsm) -> Element {
        self.function(fsm).map_or(Element::Contract, |(index, _)| Element::Function(index))
    }

    /// For a sentence.
    pub(crate) fn describe(&self, fsm: &Fsm) -> String {
        let name = self.function(fsm).map_or("", |(_, function)| &function.name);
        match self {
            Self::Constructor => "the constructor".into(),
            Self::Body(name) => format!("`{name}`"),
            Self::Callers(_) => format!("the callers of `{name}`"),
            Self::Guard(_) => format!("a guard of `{name}`"),
        }
    }

    /// The function that the model is asked for. A condition is one that returns it.
    pub(super) fn as_function(&self, fsm: &Fsm, printed: &Printed) -> Function {
        let Some((index, function)) = self.function(fsm) else {
            let constructor = fsm.constructor.clone().unwrap_or_default();
            let (parameters, payable) = (constructor.parameters, constructor.payable);
            return Function {
                name: "constructor".into(),
                parameters,
                payable,
                ..Function::default()
            };
        };
        let name = printed.names.functions.get(index).unwrap_or(&function.name);
        let name = match self {
            Self::Guard(id) => format!("can{}{}_{}", capitalised(name), id.state, id.index),
            Self::Callers(_) => format!("mayCall{}", capitalised(name)),
            _ => return Function { name: name.clone(), ..function.clone() },
        };
        let returns = vec![Parameter { type_name: "bool".into(), ..Parameter::default() }];
        let parameters = function.parameters.clone();
        Function { name, parameters, returns, internal: true, view: true, ..Function::default() }
    }

    /// `None` if nothing is written there.
    pub(super) fn code(&self, fsm: &Fsm) -> Option<String> {
        let code = match self {
            Self::Body(_) => return self.function(fsm)?.1.body.clone(),
            Self::Constructor => fsm.constructor.as_ref()?.body.replace(UNWRITTEN, ""),
            Self::Callers(_) => self.function(fsm)?.1.callers.join(" or "),
            Self::Guard(id) => condition(fsm.transition(*id)?)?,
        };
        Some(code).filter(|code| !code.is_empty())
    }

    /// Makes a hole of it. A check is kept in words, so that it is never lost without a trace.
    pub(super) fn empty(&self, fsm: &mut Fsm) {
        let (code, index) = (self.code(fsm).unwrap_or_default(), self.function(fsm).map(|it| it.0));
        match (self, index) {
            (Self::Constructor, _) => {
                let constructor = fsm.constructor.get_or_insert_default();
                let is_needed = !constructor.parameters.is_empty();
                constructor.body = if is_needed { UNWRITTEN } else { "" }.into();
            }
            (Self::Body(_), Some(index)) => fsm.functions[index].body = None,
            (Self::Callers(_), Some(index)) => {
                fsm.functions[index].callers = vec![format!("only by {code}")]
            }
            (Self::Guard(id), Some(_)) => {
                let it = &mut fsm.states[id.state].transitions[id.index];
                (it.guard, it.after, it.before) = Default::default();
                if it.condition.is_empty() {
                    it.condition = code;
                }
            }
            (_, None) => {}
        }
    }

    /// The blanks at a place in the source. There are none in a declaration.
    pub(super) fn at(fsm: &Fsm, printed: &Printed, offset: usize) -> Vec<Self> {
        let parts = printed.parts_at(offset);
        let name = |index: usize| fsm.functions.get(index).map(|it| it.name.clone());
        let conditions = parts.iter().filter_map(|part| match (part.element, part.role) {
            (
                Element::Transition(id),
                Role::Guard | Role::NegatedGuard | Role::After | Role::Before,
            ) => Some(Self::Guard(id)),
            (Element::Function(index), Role::Caller(_)) => name(index).map(Self::Callers),
            _ => None,
        });
        let conditions: Vec<_> = conditions.collect();
        if !conditions.is_empty() {
            return conditions;
        }
        let holder = parts.iter().find_map(|part| match (part.element, part.role) {
            (_, Role::BaseCall(_) | Role::InitialValue) => Some(None),
            (_, Role::Constructor | Role::ConstructorBody) => Some(Some(Self::Constructor)),
            (Element::Function(index), _) => Some(name(index).map(Self::Body)),
            _ => None,
        });
        holder.flatten().into_iter().collect()
    }
}

/// Each hole, with the blank that would fill it if there is one.
pub fn holes(fsm: &Fsm, printed: &Printed) -> Vec<(Option<Blank>, String)> {
    let name = |index: usize| fsm.functions.get(index).map(|it| it.name.clone());
    let marked = printed.holes.iter().map(|hole| {
        let blank = match (hole.kind, hole.element) {
            (HoleKind::Body, Element::Function(index)) => name(index).map(Blank::Body),
            (HoleKind::Caller, Element::Function(index)) => name(index).map(Blank::Callers),
            (HoleKind::Guard, Element::Transition(id)) => Some(Blank::Guard(id)),
            (HoleKind::Body | HoleKind::EventValue, _) => {
                Blank::at(fsm, printed, hole.span.start).pop()
            }
            _ => None,
        };
        (blank, hole.message.clone())
    });
    let unwritten = fsm.constructor.as_ref().filter(|it| {
        let is_passed_on =
            |name: &str| it.base_calls.iter().any(|call| !references(call, name).is_empty());
        let has_work = it.parameters.iter().any(|parameter| !is_passed_on(&parameter.name));
        it.body == UNWRITTEN || (has_work && it.body.trim().is_empty())
    });
    let unwritten =
        unwritten.map(|_| (Some(Blank::Constructor), "The constructor has no body.".into()));
    unwritten.into_iter().chain(marked).collect()
}
