//! A function's body, and the events that are emitted among its statements.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::Writer;
use super::frame::Frame;
use super::moves::Emits;
use crate::fsm::{Element, Parameter};
use crate::print::plan::lifecycle::Steps;
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::among;
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, Role};

/// A body, cut where its function's triggers are emitted.
pub struct Halves {
    pub before: String,
    pub after: String,
}

impl<'a> Writer<'a> {
    /// The emits that the body does not make itself, and the names that their values use.
    pub(super) fn emits(
        &mut self,
        frame: &Frame,
        steps: &Steps<'a>,
        body: &str,
    ) -> (Emits<'a>, HashSet<String>) {
        let (plan, tokens) = (self.plan, Tokens::new(body));
        let emitted: HashSet<_> = tokens
            .all()
            .filter(|&at| tokens.before(at) == "emit")
            .map(|at| tokens.at(at))
            .collect();
        let locals: HashSet<_> =
            tokens.statements().into_iter().flat_map(|it| declared_by(&tokens, it)).collect();
        let (mut emits, mut used) = (Emits::new(), HashSet::new());
        let mut makers: BTreeMap<&str, Vec<Element>> = BTreeMap::new();
        for choice in steps.values().flat_map(|step| step.moves()) {
            makers.entry(choice.trigger).or_default().extend(&choice.elements);
        }
        for (trigger, makers) in makers {
            let Some(&index) = self.events.get(trigger) else { continue };
            let (event, name) = (&plan.fsm.events[index], &plan.names.events[index]);
            // A base emits its own events.
            if emitted.contains(name.as_str()) || plan.bases.has_event(name) {
                continue;
            }
            let (element, mut values) = (self.declared(Element::Event(index)), Vec::new());
            for (at, parameter) in event.parameters.iter().enumerate() {
                if let Some(value) = self.event_value(frame, element, parameter, &locals) {
                    used.extend(Tokens::new(&value).names().map(String::from));
                    values.push(Code::from(value).part(element, Role::EventValue(at)));
                }
            }
            let emit = code!["emit ", name, "(", Code::list(values.clone(), name.len() + 14), ");"];
            let emit = if values.len() == event.parameters.len() { emit } else { Code::default() };
            let elements = [vec![element], makers].concat();
            emits.insert(trigger, emit.shared_part(&elements, Role::Emit));
        }
        emits.retain(|_, emit| !emit.is_empty());
        (emits, used)
    }

    fn event_value(
        &mut self,
        frame: &Frame,
        event: Element,
        parameter: &Parameter,
        locals: &HashSet<&str>,
    ) -> Option<String> {
        if !parameter.value.trim().is_empty() {
            return self.expression(
                frame,
                &parameter.value,
                event,
                HoleKind::EventValue,
                "The event's value",
            );
        }
        let (plan, name) = (self.plan, &parameter.name);
        let local = |name: &str| {
            frame.printed.get(name).cloned().or_else(|| locals.contains(name).then(|| name.into()))
        };
        let field = || {
            let has_it = |at: usize| {
                plan.lifecycles[at]
                    .item
                    .is_some_and(|it| plan.fsm.items[it].fields.iter().any(|it| it.name == *name))
            };
            let (_, item) = frame.items.iter().filter(|(at, _)| has_it(**at)).min()?;
            Some(format!("{item}.{name}"))
        };
        let stored = || {
            let is_value =
                plan.variable_names.contains(name.as_str()) || plan.types.constants.contains(name);
            is_value.then(|| frame.resolve(name))
        };
        let alike = || local(&format!("_{name}")).or_else(|| local(&format!("{name}_")));
        let value = local(name).or_else(stored).or_else(field).or_else(alike);
        if value.is_none() {
            let message = format!(
                "The event's parameter `{name}` has no `value`, and nothing here has its name."
            );
            self.hole(event, HoleKind::EventValue, message);
        }
        value
    }

    /// Cuts before the first statement that calls out or ends the call, but after the declarations
    /// of the names in `used`.
    pub(super) fn halves(&self, body: &str, used: &HashSet<String>) -> Halves {
        let tokens = Tokens::new(body);
        let statements = tokens.statements();
        let leaves = |statement: &Range<usize>| {
            let leaves =
                |at| among("return super", tokens.at(at)) || self.plan.calls_out(&tokens, at);
            tokens.at(statement.start) == "revert" || statement.clone().any(leaves)
        };
        let is_needed =
            |it: &Range<usize>| declared_by(&tokens, it.clone()).any(|name| used.contains(name));
        let earliest = statements.iter().rposition(is_needed).map_or(0, |at| at + 1);
        let first_leaving = statements.iter().position(leaves).unwrap_or(statements.len());
        let cut = match statements.get(first_leaving.max(earliest)) {
            None if statements.is_empty() => 0,
            None => body.len(),
            Some(statement) if statement.start == 0 => 0,
            Some(statement) => {
                // A comment at the end of a line stays with that line.
                let gap =
                    tokens.place(statement.start - 1).end..tokens.place(statement.start).start;
                let rest =
                    body[gap.clone()].split_once('\n').filter(|(rest, _)| !rest.contains("/*"));
                gap.start + rest.map_or(0, |(rest, _)| rest.len())
            }
        };
        let (before, after) = body.split_at(cut);
        Halves { before: before.into(), after: after.strip_prefix('\n').unwrap_or(after).into() }
    }
}

/// The locals that a top-level statement leaves in scope.
fn declared_by<'a>(tokens: &Tokens<'a>, statement: Range<usize>) -> impl Iterator<Item = &'a str> {
    let is_compound = among("if for while do try unchecked assembly {", tokens.at(statement.start));
    statement.filter(move |&at| !is_compound && tokens.is_declared(at)).map(|at| tokens.at(at))
}
