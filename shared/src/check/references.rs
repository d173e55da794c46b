//! Every name that is used is declared.

use super::{Checker, Diagnostic, Severity};
use crate::fsm::{Edit, Element, Event, Function, Item, Kind, Occurrence, Transition};

/// A way in which a name is used.
#[derive(Clone, Copy)]
struct Role {
    code: &'static str,
    severity: Severity,
    /// What the name is there, as in "the target".
    noun: &'static str,
    kind: Kind,
}

const fn role(code: &'static str, severity: Severity, noun: &'static str, kind: Kind) -> Role {
    Role { code, severity, noun, kind }
}

const INITIAL: Role =
    role("undefined-initial-state", Severity::Error, "initial state", Kind::State);
const TARGET: Role = role("undefined-target", Severity::Error, "target", Kind::State);
const TRIGGER: Role = role("undefined-trigger", Severity::Error, "trigger", Kind::Event);
const ACTION: Role = role("undefined-action", Severity::Warning, "action", Kind::Function);
const ONLY_IN: Role = role("undefined-state", Severity::Error, "state", Kind::State);

/// A use of a name.
struct Reference<'a> {
    role: Role,
    name: &'a str,
    element: Element,
    path: &'a str,
    /// What to offer when no declared name is close.
    stand_in: Option<String>,
}

impl Role {
    fn of<'a>(self, element: Element, path: &'a str, name: &'a str) -> Reference<'a> {
        Reference { role: self, name, element, path, stand_in: None }
    }
}

impl Checker<'_> {
    pub(super) fn check_initial_states(&mut self) {
        let fsm = self.fsm;
        let Some(first) = fsm.states.first() else {
            let help = "add one to `states`; a single state is enough";
            let add = Edit::AddState { name: fsm.initial_state.clone(), position: None };
            let diagnostic = Diagnostic::error("no-states", "the machine has no states", help)
                .repaired_by("Add a state", add);
            return self.report(Element::Contract, "/states", diagnostic);
        };
        let reference = INITIAL.of(Element::Contract, "/initialState", &fsm.initial_state);
        let reference = Reference { stand_in: Some(first.name.clone()), ..reference };
        self.check_reference(reference, Edit::SetContractStart);
        for (index, item) in fsm.items.iter().enumerate() {
            let reference = INITIAL.of(Element::Item(index), "/initialState", &item.initial_state);
            self.check_reference(reference, |initial_state| {
                Edit::ReplaceItem(index, Item { initial_state, ..item.clone() })
            });
        }
    }

    pub(super) fn check_targets(&mut self) {
        for (id, transition) in self.fsm.transitions() {
            let reference = TARGET.of(Element::Transition(id), "/target", &transition.target);
            self.check_reference(reference, |target| {
                Edit::ReplaceTransition(id, Transition { target, ..transition.clone() })
            });
        }
    }

    /// The trigger and the action of each transition, and of each item's creation.
    pub(super) fn check_labels(&mut self) {
        for (transition, it) in self.fsm.transitions() {
            let [trigger, action] =
                labels(Element::Transition(transition), &it.trigger, &it.action);
            self.check_reference(trigger, |name| Edit::SetTrigger { transition, name });
            self.check_reference(action, |name| Edit::SetAction { transition, name });
        }
        for (index, item) in self.fsm.items.iter().enumerate() {
            let [trigger, action] = labels(Element::Item(index), &item.trigger, &item.action);
            let replace = |item| Edit::ReplaceItem(index, item);
            self.check_reference(trigger, |trigger| replace(Item { trigger, ..item.clone() }));
            self.check_reference(action, |action| replace(Item { action, ..item.clone() }));
        }
    }

    pub(super) fn check_only_in(&mut self) {
        for (index, function) in self.fsm.functions.iter().enumerate() {
            for (position, name) in function.only_in.iter().enumerate() {
                let path = format!("/onlyIn/{position}");
                self.check_reference(ONLY_IN.of(Element::Function(index), &path, name), |meant| {
                    let mut function = function.clone();
                    function.only_in[position] = meant;
                    Edit::ReplaceFunction(index, function)
                });
            }
        }
    }

    pub(super) fn check_properties(&mut self) {
        for (index, property) in self.fsm.properties.iter().enumerate() {
            for (slot, occurrence) in property.occurrences().into_iter().enumerate() {
                let (kind, key, name) = match occurrence {
                    Occurrence::Action(name) => (Kind::Function, "action", name),
                    Occurrence::Enter(name) => (Kind::State, "enter", name),
                };
                let path = format!("/properties/{index}/{}/{key}", ["a", "b", "c"][slot]);
                self.check_claim("undefined-in-property", kind, name, &path, |meant| {
                    let mut property = property.clone();
                    let (Occurrence::Action(name) | Occurrence::Enter(name)) =
                        property.occurrences_mut().swap_remove(slot);
                    *name = meant;
                    Edit::ReplaceProperty(index, property)
                });
            }
        }
    }

    pub(super) fn check_traces(&mut self) {
        for (index, trace) in self.fsm.traces.iter().enumerate() {
            for (position, name) in trace.actions.iter().enumerate() {
                let path = format!("/traces/{index}/actions/{position}");
                self.check_claim("undefined-in-trace", Kind::Function, name, &path, |meant| {
                    let mut trace = trace.clone();
                    trace.actions[position] = meant;
                    Edit::ReplaceTrace(index, trace)
                });
            }
        }
    }

    /// A warning, because a property or a trace is no part of the design that a model must repair.
    fn check_claim(
        &mut self,
        code: &'static str,
        kind: Kind,
        name: &str,
        path: &str,
        set: impl Fn(String) -> Edit,
    ) {
        if kind == Kind::State || !self.actions.contains(name) {
            let noun = if kind == Kind::State { "state" } else { "action" };
            let role = role(code, Severity::Warning, noun, kind);
            self.check_reference(role.of(Element::Contract, path, name), set);
        }
    }

    /// `set` makes the edit that puts another name in the reference's place.
    fn check_reference(&mut self, reference: Reference, set: impl Fn(String) -> Edit) {
        let Reference { role, name, element, path, stand_in } = reference;
        let Role { code, severity, noun, kind } = role;
        if !name.is_empty() && self.is_declared(kind, name) {
            return;
        }
        let list = format!("`{}s`", kind.noun());
        let is_blank = name.trim().is_empty();
        let (message, help) = if is_blank {
            (format!("the {noun} is missing"), format!("name one of the {list}"))
        } else {
            let help = format!("add it to {list}, or name one that is there");
            (format!("the {noun} `{name}` is not in {list}"), help)
        };
        let mut diagnostic = Diagnostic { severity, ..Diagnostic::error(code, message, help) };
        let meant = self.closest(kind, name);
        if let Some(meant) = meant {
            diagnostic.help = format!("did you mean `{meant}`? If not, add `{name}` to {list}");
        }
        let is_in_lifecycle = matches!(element, Element::Transition(_) | Element::Item(_));
        if let Some(other) = meant.or(stand_in.as_deref()).filter(|other| !other.trim().is_empty())
        {
            diagnostic = diagnostic.repaired_by(format!("Use `{other}`"), set(other.into()));
        } else if is_in_lifecycle && !is_blank {
            let label = format!("Add the {} `{name}`", kind.noun());
            diagnostic = diagnostic.repaired_by(label, declaration(kind, name.into()));
        }
        self.report(element, path, diagnostic);
    }
}

/// A missing trigger can be named after the action, and a missing action after the trigger.
fn labels<'a>(element: Element, trigger: &'a str, action: &'a str) -> [Reference<'a>; 2] {
    let event = trigger.is_empty().then(|| with_first(action, str::to_uppercase));
    let function = action.is_empty().then(|| with_first(trigger, str::to_lowercase));
    [
        Reference { stand_in: event, ..TRIGGER.of(element, "/trigger", trigger) },
        Reference { stand_in: function, ..ACTION.of(element, "/action", action) },
    ]
}

fn declaration(kind: Kind, name: String) -> Edit {
    match kind {
        Kind::Function => Edit::AddFunction(Function { name, ..Function::default() }),
        Kind::Event => Edit::AddEvent(Event { name, ..Event::default() }),
        _ => Edit::AddState { name, position: None },
    }
}

fn with_first(name: &str, change: fn(&str) -> String) -> String {
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    change(first) + rest
}
