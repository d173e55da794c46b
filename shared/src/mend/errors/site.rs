//! Finds the tokens of the snippet that a span of the printed source came from.

use crate::fsm::Element;
use crate::mend::MendKind;
use crate::mend::code::{Code, Tokens};
use crate::mend::repair::Repair;
use crate::mend::slot::Slot;
use crate::mend::survey::{Snippet, Survey};
use crate::print::{Part, Role};
use crate::text::Span;

pub struct Site<'a> {
    pub survey: &'a Survey<'a>,
    pub snippet: &'a Snippet<'a>,
    pub code: &'a Code<'a>,
    pub tokens: Tokens,
    /// The function that it is printed in. An event's value may be printed in several.
    pub function: Option<usize>,
    pub message: &'a str,
}

impl<'a> Site<'a> {
    /// `None` if the span is the printer's own code.
    pub fn find(survey: &'a Survey<'a>, span: Span, message: &'a str) -> Option<Self> {
        let printed = survey.names.printed;
        let parts = printed.parts_at(span.start);
        let function = parts.iter().find_map(|part| match part.element {
            Element::Function(index) if index < survey.fsm.functions.len() => Some(index),
            _ => None,
        });
        let (part, slot) = parts.iter().find_map(|part| Some((part, slot_of(part)?)))?;
        let snippet = survey.snippet(slot)?;
        let (whole, wanted) = (part.span.within(&printed.source), span.within(&printed.source));
        let shown = Code::new(&printed.source[whole.clone()]);
        let token = |byte: usize| {
            shown.all().take_while(|at| whole.start + shown.start_of(*at) < byte).count()
        };
        let is_inserted = |at: usize| {
            let holds = |it: &Part| {
                (it.span.start..it.span.end).contains(&(whole.start + shown.start_of(at)))
            };
            slot.is_body() && printed.parts.iter().any(|it| it.role == Role::Emit && holds(it))
        };
        let run = token(wanted.start)..token(wanted.end);
        let tokens =
            aligned(&shown, run, is_inserted, &snippet.code).filter(|_| wanted.end <= whole.end)?;
        Some(Self { survey, snippet, code: &snippet.code, tokens, function, message })
    }

    pub fn text(&self) -> &'a str {
        self.code.slice(self.tokens.clone())
    }

    pub fn replace(&self, kind: MendKind, new: impl Into<String>) -> Repair {
        self.snippet.replace(kind, self.tokens.clone(), new)
    }

    /// What the message says between two of its phrases, or after the first.
    pub fn between(&self, before: &str, after: &str) -> Option<&'a str> {
        let (_, rest) = self.message.split_once(before)?;
        Some(rest.split_once(after).map_or(rest.trim_end_matches('.'), |(found, _)| found))
    }
}

fn slot_of(part: &Part) -> Option<Slot> {
    Some(match (part.role, part.element) {
        (Role::Body, Element::Function(index)) => Slot::Body(index),
        (Role::Caller(at), Element::Function(index)) => Slot::Caller(index, at),
        (Role::Key, Element::Item(index)) => Slot::Key(index),
        (Role::Guard | Role::NegatedGuard, Element::Transition(id)) => Slot::Guard(id),
        (Role::After, Element::Transition(id)) => Slot::After(id),
        (Role::Before, Element::Transition(id)) => Slot::Before(id),
        (Role::EventValue(at), Element::Event(index)) => Slot::EventValue(index, at),
        (Role::InitialValue, Element::Variable(index)) => Slot::InitialValue(index),
        (Role::ConstructorBody, _) => Slot::Constructor,
        (Role::BaseCall(at), _) => Slot::BaseCall(at),
        (Role::ConstantValue(index), _) => Slot::Constant(index),
        _ => return None,
    })
}

/// The printer keeps a snippet's tokens in their order, but may rename some, negate a comparison
/// and add others, such as the `()` after an inherited `owner`.
fn aligned(
    shown: &Code,
    run: Tokens,
    is_inserted: impl Fn(usize) -> bool,
    written: &Code,
) -> Option<Tokens> {
    let (mut next, mut found) = (0, None::<Tokens>);
    for at in (0..run.end).filter(|at| !is_inserted(*at)) {
        let (token, own) = (shown.at(at), written.at(next));
        let is_renamed = shown.is_name(at) && written.is_name(next);
        if token == own || is_renamed || (token, own) == ("!=", "==") {
            next += 1;
            if at >= run.start {
                found.get_or_insert(next - 1..next).end = next;
            }
        }
    }
    found
}
