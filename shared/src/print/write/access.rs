//! The checks of who may call a function, and of the states in which they may.

use std::collections::HashSet;

use super::Writer;
use super::frame::{COMPARING, Frame, operand};
use super::helpers::{Reason, UNAUTHORIZED};
use crate::fsm::{Element, Function};
use crate::print::plan::lifecycle::{Source, Step, Steps};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::{Namespace, upper_first};
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, MachineNames, Role};

/// A function's checks. The modifiers run first, so none may follow a statement.
#[derive(Default)]
pub struct Checks {
    pub modifiers: Vec<Code>,
    pub statements: Vec<Code>,
}

/// A stored machine, as one function sees it.
pub struct Subject<'a> {
    pub names: &'a MachineNames,
    /// The expression for its state.
    pub state: String,
}

impl Subject<'_> {
    pub fn member(&self, source: Source) -> String {
        let members = &self.names.members;
        let found = members.binary_search_by_key(&source, |(state, _)| *state);
        format!("{}.{}", self.names.enum_name, found.map_or("", |at| &members[at].1))
    }

    fn tested(&self, source: Source) -> Code {
        let member = Code::from(self.member(source));
        match source {
            Some(state) => member.part(Element::State(state), Role::StateCheck),
            None => member,
        }
    }

    pub fn is_none_of(&self, sources: impl Iterator<Item = Source>) -> Code {
        Code::join(sources.map(|it| code![&self.state, " != ", self.tested(it)]), " && ")
    }

    pub fn is_one_of(&self, sources: impl Iterator<Item = Source>) -> Code {
        Code::join(sources.map(|it| code![&self.state, " == ", self.tested(it)]), " || ")
    }
}

impl<'a> Writer<'a> {
    pub(super) fn subject(&self, frame: &Frame, lifecycle: usize) -> Option<Subject<'a>> {
        let names = &self.plan.names.machines[self.plan.stored[lifecycle]?];
        let state = match frame.items.get(&lifecycle) {
            Some(item) => format!("{item}.{}", names.variable),
            None => names.variable.clone(),
        };
        Some(Subject { names, state })
    }

    /// The contract's own addresses that a function's callers name, or its guards test the caller for.
    pub(super) fn roles_of(&self, function: &Function, steps: &Steps) -> HashSet<String> {
        let transitions = steps.values().flat_map(|it| it.moves()).filter_map(|it| it.transition);
        let tested = transitions.flat_map(|transition| {
            let tokens = Tokens::new(&transition.guard);
            let compared = tokens.all().filter(|&at| tokens.is_compared_with_caller(at));
            compared.map(|at| tokens.at(at)).collect::<Vec<_>>()
        });
        let named = function.callers.iter().map(String::as_str).chain(tested);
        named.flat_map(|it| self.roles_in(it)).collect()
    }

    /// The contract's own addresses that a caller names, if it names nothing else.
    fn roles_in(&self, caller: &str) -> Vec<String> {
        let plan = self.plan;
        let is_role = |name: &str| {
            let variables = plan.fsm.variables.iter().map(|it| (&it.name, &it.type_name));
            let constants = plan.fsm.constants.iter().map(|it| (&it.name, &it.type_name));
            let found = variables.chain(constants).find(|it| it.0.as_str() == name);
            found.is_some_and(|it| self.is_address(it.1))
                || (name == "owner" && plan.bases.has("Ownable"))
        };
        let tokens = Tokens::new(caller);
        let names: Vec<_> = tokens.names().filter(|it| *it != "msg").map(String::from).collect();
        if names.iter().all(|it| is_role(it.as_str())) { names } else { Vec::new() }
    }

    fn is_address(&self, type_name: &str) -> bool {
        let read = self.plan.types.read(type_name);
        read.is_some_and(|it| it.text.starts_with("address") && it.is_key())
    }

    pub(super) fn check_callers(
        &mut self,
        frame: &Frame,
        function: &Function,
        checks: &mut Checks,
    ) {
        let (element, message) = (frame.element, &function.caller_message);
        let callers = function.callers.iter().enumerate().filter(|(_, it)| !it.trim().is_empty());
        let outside = Frame::new(self.plan, element, "");
        let mut read = |(at, caller): (usize, &String)| {
            let scope = if self.roles_in(caller).is_empty() { frame } else { &outside };
            Some((at, self.expression(scope, caller, element, HoleKind::Caller, "The caller")?))
        };
        let callers: Vec<_> = callers.filter_map(&mut read).collect();
        if callers.is_empty() || callers.iter().any(|(_, caller)| caller == "msg.sender") {
            return;
        }
        if let [(at, caller)] = callers.as_slice()
            && message.is_empty()
            && let Some(modifier) = self.role_modifier(frame, caller)
        {
            return checks.modifiers.push(Code::from(modifier).part(element, Role::Caller(*at)));
        }
        let is_condition =
            |caller: &str| caller.contains("msg.sender") || caller.contains("_msgSender");
        let has_condition = callers.iter().any(|(_, caller)| is_condition(caller));
        let tests = callers.iter().map(|(at, caller)| {
            let operand = |looser| operand(caller, looser, &[element], Role::Caller(*at));
            match has_condition {
                true if is_condition(caller) => operand("?"),
                true => code!["msg.sender == ", operand(COMPARING)],
                false => code!["msg.sender != ", operand(COMPARING)],
            }
        });
        let reason = self.reason(message, UNAUTHORIZED);
        checks.statements.push(match has_condition {
            true => reason.unless(Code::join(tests, " || ")),
            false => reason.when(Code::join(tests, " && ")),
        });
    }

    /// A caller that is one of the contract's variables reads best as `onlyBuyer`.
    fn role_modifier(&mut self, frame: &Frame, caller: &str) -> Option<String> {
        let plan = self.plan;
        if caller == "owner()" && plan.bases.has("Ownable") {
            return Some("onlyOwner".into());
        }
        let is_address = |at: usize| self.is_address(&plan.fsm.variables[at].type_name);
        let is_variable =
            plan.names.variables.iter().position(|it| it == caller).is_some_and(is_address);
        if !is_variable
            || frame.has(caller)
            || !plan.hideable.contains(caller)
            || Tokens::new(caller).len() != 1
        {
            return None;
        }
        let check = self.reason("", UNAUTHORIZED).when(code!["msg.sender != ", caller]);
        let wish = format!("only{}", upper_first(caller.trim_start_matches('_')));
        Some(self.modifier(&format!("only {caller}"), &wish, "", check))
    }

    pub(super) fn check_state(
        &mut self,
        subject: &Subject,
        step: &Step,
        message: &str,
        checks: &mut Checks,
    ) {
        let (names, sources) = (subject.names, step.sources().collect::<Vec<_>>());
        // A counter gives an unused key, unless a body writes it too.
        let counter = names.item.as_ref().and_then(|it| it.counter.as_deref());
        let is_counted =
            step.creates() && counter.is_some_and(|it| !self.plan.usage.written_later.contains(it));
        if sources.len() == names.members.len() || is_counted {
            return;
        }
        let reason = if message.is_empty() {
            let error = self.error(
                &format!("Wrong{}", names.enum_name),
                &format!("{} actual", names.enum_name),
            );
            Reason::Error(code![error, "(", &subject.state, ")"])
        } else {
            self.reason(message, "")
        };
        match sources.as_slice() {
            [only]
                if names.item.is_none() && message.is_empty() && checks.statements.is_empty() =>
            {
                let expected =
                    Namespace::default().claim_unless("expected", "", |it| self.helpers.has(it));
                let check = reason.when(code![&subject.state, " != ", &expected]);
                let modifier = self.modifier(
                    "in state",
                    "inState",
                    &format!("{} {expected}", names.enum_name),
                    check,
                );
                checks.modifiers.push(code![modifier, "(", subject.tested(*only), ")"]);
            }
            _ => checks.statements.push(reason.when(subject.is_none_of(sources.into_iter()))),
        }
    }
}
