//! Every name that is used is declared.

use super::{Checker, Diagnostic, Severity};
use crate::fsm::{Edit, Element, Event, Function, Item, Kind, Occurrence, Transition};

/// A use of a name.
struct Reference<'a> {
    code: &'static str,
    severity: Severity,
    /// What the name is there, as in "the target".
    role: &'static str,
    kind: Kind,
    name: &'a str,
    element: Element,
    path: &'a str,
}

impl Checker<'_> {
    pub(super) fn check_initial_states(&mut self) {
        let fsm = self.fsm;
        if fsm.states.is_empty() {
            let help = "add one to `states`; a single state is enough";
            let add = Edit::AddState { name: fsm.initial_state.clone(), position: None };
            let diagnostic = Diagnostic::error("no-states", "the machine has no states", help);
            return self.report(
                Element::Contract,
                "/states",
                diagnostic.repaired_by("Add a state", add),
            );
        }
        let initial = |name, element| Reference {
            code: "undefined-initial-state",
            severity: Severity::Error,
            role: "initial state",
            kind: Kind::State,
            name,
            element,
            path: "/initialState",
        };
        let first = fsm.states[0].name.as_str();
        let reference = initial(&fsm.initial_state, Element::Contract);
        self.check_reference(reference, Some(first), |name| Edit::SetContractStart(name.into()));
        for (index, item) in fsm.items.iter().enumerate() {
            self.check_reference(
                initial(&item.initial_state, Element::Item(index)),
                None,
                |name| {
                    Edit::ReplaceItem(index, Item { initial_state: name.into(), ..item.clone() })
                },
            );
        }
    }

    pub(super) fn check_targets(&mut self) {
        for (id, transition) in self.fsm.transitions() {
            let reference = Reference {
                code: "undefined-target",
                severity: Severity::Error,
                role: "target",
                kind: Kind::State,
                name: &transition.target,
                element: Element::Transition(id),
                path: "/target",
            };
            self.check_reference(reference, None, |name| {
                Edit::ReplaceTransition(
                    id,
                    Transition { target: name.into(), ..transition.clone() },
                )
            });
        }
    }

    /// The trigger and the action of each transition, and of each item's creation.
    pub(super) fn check_labels(&mut self) {
        for (transition, it) in self.fsm.transitions() {
            let element = Element::Transition(transition);
            self.check_trigger(element, &it.trigger, &it.action, |name| Edit::SetTrigger {
                transition,
                name: name.into(),
            });
            self.check_action(element, &it.action, &it.trigger, |name| Edit::SetAction {
                transition,
                name: name.into(),
            });
        }
        for (index, item) in self.fsm.items.iter().enumerate() {
            self.check_trigger(Element::Item(index), &item.trigger, &item.action, |name| {
                Edit::ReplaceItem(index, Item { trigger: name.into(), ..item.clone() })
            });
            self.check_action(Element::Item(index), &item.action, &item.trigger, |name| {
                Edit::ReplaceItem(index, Item { action: name.into(), ..item.clone() })
            });
        }
    }

    fn check_trigger(
        &mut self,
        element: Element,
        name: &str,
        action: &str,
        set: impl Fn(&str) -> Edit,
    ) {
        let reference = Reference {
            code: "undefined-trigger",
            severity: Severity::Error,
            role: "trigger",
            kind: Kind::Event,
            name,
            element,
            path: "/trigger",
        };
        let stand_in = name.is_empty().then(|| with_first(action, str::to_uppercase));
        self.check_reference(reference, stand_in.as_deref(), set);
    }

    fn check_action(
        &mut self,
        element: Element,
        name: &str,
        trigger: &str,
        set: impl Fn(&str) -> Edit,
    ) {
        let reference = Reference {
            code: "undefined-action",
            severity: Severity::Warning,
            role: "action",
            kind: Kind::Function,
            name,
            element,
            path: "/action",
        };
        let stand_in = name.is_empty().then(|| with_first(trigger, str::to_lowercase));
        self.check_reference(reference, stand_in.as_deref(), set);
    }

    pub(super) fn check_only_in(&mut self) {
        for (index, function) in self.fsm.functions.iter().enumerate() {
            for (position, name) in function.only_in.iter().enumerate() {
                let reference = Reference {
                    code: "undefined-state",
                    severity: Severity::Error,
                    role: "state",
                    kind: Kind::State,
                    name,
                    element: Element::Function(index),
                    path: &format!("/onlyIn/{position}"),
                };
                self.check_reference(reference, None, |name| {
                    let mut function = function.clone();
                    function.only_in[position] = name.into();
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
                    *name = meant.into();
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
                    trace.actions[position] = meant.into();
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
        set: impl Fn(&str) -> Edit,
    ) {
        if kind == Kind::State || !self.actions.contains(name) {
            let role = if kind == Kind::State { "state" } else { "action" };
            let (severity, element) = (Severity::Warning, Element::Contract);
            let reference = Reference { code, severity, role, kind, name, element, path };
            self.check_reference(reference, None, set);
        }
    }

    /// `set` makes the edit that changes the reference. `stand_in` is for when no name is close.
    fn check_reference(
        &mut self,
        reference: Reference,
        stand_in: Option<&str>,
        set: impl Fn(&str) -> Edit,
    ) {
        let Reference { code, severity, role, kind, name, element, path } = reference;
        if !name.is_empty() && self.is_declared(kind, name) {
            return;
        }
        let list = format!("`{}s`", kind.noun());
        let is_blank = name.trim().is_empty();
        let (message, help) = if is_blank {
            (format!("the {role} is missing"), format!("name one of the {list}"))
        } else {
            let help = format!("add it to {list}, or name one that is there");
            (format!("the {role} `{name}` is not in {list}"), help)
        };
        let mut diagnostic = Diagnostic { severity, ..Diagnostic::error(code, message, help) };
        let meant = self.closest(kind, name);
        if let Some(meant) = meant {
            diagnostic.help = format!("did you mean `{meant}`? If not, add `{name}` to {list}");
        }
        let is_in_lifecycle = matches!(element, Element::Transition(_) | Element::Item(_));
        if let Some(other) = meant.or(stand_in).filter(|other| !other.trim().is_empty()) {
            diagnostic = diagnostic.repaired_by(format!("Use `{other}`"), set(other));
        } else if is_in_lifecycle && !is_blank {
            let label = format!("Add the {} `{name}`", kind.noun());
            diagnostic = diagnostic.repaired_by(label, declaration(kind, name.into()));
        }
        self.report(element, path, diagnostic);
    }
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
