//! Guards and deadlines, the choice among transitions, and the writing of the state.

use std::collections::HashMap;

use super::Writer;
use super::access::Subject;
use super::frame::{COMPARING, Frame, operand};
use super::helpers::{TOO_EARLY, TOO_LATE};
use crate::fsm::{Element, Transition};
use crate::print::plan::lifecycle::{Case, Move, Step, Steps};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::among;
use crate::print::text::snippet::inequality;
use crate::print::{HoleKind, Role};

/// Conditions that ask for nothing, in lower case and without spaces.
const TRIVIAL: &str = " - true none null n/a always any anytime nocondition unconditional";
/// Up to this many states, "in none of the others" is short enough to read.
const MAX_EXCLUDED: usize = 16;

/// The statement that emits each trigger.
pub type Emits<'a> = HashMap<&'a str, Code>;

#[derive(Default)]
pub struct Moves {
    pub checks: Vec<Code>,
    /// What waits until every machine's guards have seen the old values.
    pub writes: Vec<Code>,
    /// What goes among the body's statements.
    pub emits: Vec<Code>,
}

/// Where a function puts what it does once it has chosen a transition.
struct Outcome<'a> {
    subject: Option<Subject<'a>>,
    /// The state, or a local that holds the next one.
    destination: String,
    /// For each trigger: its emit, or the note to emit it later.
    signals: Emits<'a>,
}

/// A transition's requirements, as they are printed.
#[derive(Default)]
struct Requirements {
    after: Option<String>,
    before: Option<String>,
    guard: Option<String>,
    /// Something else is required, and is a hole.
    is_open: bool,
}

impl<'a> Writer<'a> {
    /// `emits_at_once` says that no statement of the body comes before the emits.
    pub(super) fn moves(
        &mut self,
        frame: &mut Frame,
        steps: &Steps<'a>,
        emits: &Emits<'a>,
        emits_at_once: bool,
    ) -> Moves {
        let moving: Vec<_> =
            steps.iter().filter(|(_, step)| step.moves().next().is_some()).collect();
        let (mut moves, mut emitted) = (Moves::default(), Vec::new());
        for &(&lifecycle, step) in &moving {
            let subject = self.subject(frame, lifecycle);
            let destination = subject.as_ref().map(|it| it.state.clone()).unwrap_or_default();
            let mut outcome = Outcome { subject, destination, signals: Emits::new() };
            let mut triggers: Vec<&str> = step.moves().map(|it| it.trigger).collect();
            let mut seen = std::collections::HashSet::new();
            triggers.retain(|it| seen.insert(*it));
            match triggers.as_slice() {
                [only] if emitted.contains(only) => {}
                [only] => {
                    emitted.push(only);
                    moves.emits.extend(emits.get(only).cloned());
                }
                _ if emits_at_once && moving.len() == 1 => outcome.signals.clone_from(emits),
                _ => remember_trigger(frame, &triggers, emits, &mut outcome, &mut moves),
            }
            if let [Case { moves: only, .. }] = step.cases.as_slice()
                && let [only] = only.as_slice()
            {
                moves.checks.push(
                    self.requirements_of(frame, only).shared_part(&only.elements, Role::Move),
                );
                moves.writes.push(outcome.of(only).shared_part(&only.elements, Role::Move));
                continue;
            }
            if let Some(subject) = outcome.subject.as_ref().filter(|_| moving.len() > 1) {
                outcome.destination = frame.fresh(&format!("next{}", subject.names.enum_name));
                moves.checks.push(
                    format!(
                        "{} {} = {};",
                        subject.names.enum_name, outcome.destination, subject.state
                    )
                    .into(),
                );
                moves.writes.push(format!("{} = {};", subject.state, outcome.destination).into());
            }
            moves.checks.push(self.dispatch(frame, step, &outcome));
        }
        moves
    }

    /// Goes by the state, which the checks have shown to be among the step's.
    fn dispatch(&mut self, frame: &Frame, step: &Step, outcome: &Outcome) -> Code {
        let mut branches = Vec::new();
        for (index, case) in step.cases.iter().enumerate() {
            let later = step.cases[index + 1..].iter().flat_map(|it| it.sources.iter().copied());
            let test =
                outcome.subject.as_ref().filter(|_| index + 1 < step.cases.len()).map(|subject| {
                    // Slither takes `==` on any field of a struct that holds a time for a risk.
                    let is_suspect = subject.names.item.is_some()
                        && self
                            .plan
                            .usage
                            .members
                            .iter()
                            .any(|it| among("timestamp number balance balanceOf", it));
                    if is_suspect && subject.names.members.len() <= MAX_EXCLUDED {
                        subject.is_none_of(later)
                    } else {
                        subject.is_one_of(case.sources.iter().copied())
                    }
                });
            let statements = match case.moves.as_slice() {
                [only] => {
                    or_remark(Code::lines([self.requirements_of(frame, only), outcome.of(only)]))
                        .shared_part(&only.elements, Role::Move)
                }
                _ => self.choice(frame, case, outcome),
            };
            branches.push((test, statements));
        }
        chain(branches)
    }

    fn choice(&mut self, frame: &Frame, case: &Case, outcome: &Outcome) -> Code {
        let mut branches = Vec::new();
        for choice in &case.moves {
            let Requirements { after, before, guard, is_open } = self.requirements(frame, choice);
            let elements = &choice.elements;
            let looser = if after.is_some() || before.is_some() { "? ||" } else { "" };
            let tests = [
                after.map(|it| {
                    code!["block.timestamp >= ", operand(&it, COMPARING, elements, Role::After)]
                }),
                before.map(|it| {
                    code!["block.timestamp < ", operand(&it, COMPARING, elements, Role::Before)]
                }),
                guard.map(|it| operand(&it, looser, elements, Role::Guard)),
                is_open.then(|| "false".into()),
            ];
            let test =
                Some(Code::join(tests.into_iter().flatten(), " && ")).filter(|it| !it.is_empty());
            let is_last = test.is_none();
            branches.push((test, or_remark(outcome.of(choice)).shared_part(elements, Role::Move)));
            if is_last {
                return chain(branches);
            }
        }
        let transitions: Vec<_> = case.moves.iter().filter_map(|it| it.transition).collect();
        let reason = self.refusal(&transitions);
        branches.push((None, reason.revert()));
        chain(branches)
    }

    /// The statements that refuse a call for which the only transition is not allowed.
    fn requirements_of(&mut self, frame: &Frame, only: &Move) -> Code {
        let Requirements { after, before, guard, .. } = self.requirements(frame, only);
        let (message, elements) = (only.transition.map_or("", |it| &it.message), &only.elements);
        let mut deadline = |time: Option<String>, test: &str, role, error| {
            let test = code!["block.timestamp ", test, operand(&time?, COMPARING, elements, role)];
            Some(self.reason(message, error).when(test))
        };
        let deadlines = [
            deadline(after, "< ", Role::After, TOO_EARLY),
            deadline(before, ">= ", Role::Before, TOO_LATE),
        ];
        let guard = guard.map(|guard| {
            let reason = self.refusal(only.transition.as_slice());
            // The same test, and one that Slither does not take for a dangerous strict equality.
            match inequality(&guard) {
                Some(unequal) => {
                    reason.when(Code::from(unequal).shared_part(elements, Role::NegatedGuard))
                }
                None => reason.unless(Code::from(guard).shared_part(elements, Role::Guard)),
            }
        });
        Code::lines(deadlines.into_iter().chain([guard]).flatten())
    }

    fn requirements(&mut self, frame: &Frame, choice: &Move) -> Requirements {
        let Some(Transition { guard, after, before, .. }) = choice.transition else {
            return Requirements::default();
        };
        let (fsm, known_holes) = (self.plan.fsm, self.holes.len());
        let is_untyped = [guard, after, before].iter().all(|it| it.trim().is_empty());
        for &element in choice.elements.iter().filter(|_| is_untyped) {
            if let Element::Transition(id) = element
                && let Some(Transition { condition, .. }) = fsm.transition(id)
                && !is_trivial(condition)
            {
                self.hole(
                    element,
                    HoleKind::Guard,
                    format!("The condition \"{condition}\" has no guard."),
                );
            }
        }
        let mut read = |code: &String, what| {
            let code = Some(code.trim()).filter(|it| !it.is_empty())?;
            self.expression(frame, code, choice.elements[0], HoleKind::Guard, what)
        };
        let (after, before) = (read(after, "The time"), read(before, "The time"));
        let guard = read(guard, "The guard").filter(|guard| guard != "true");
        Requirements { after, before, guard, is_open: self.holes.len() > known_holes }
    }
}

impl Outcome<'_> {
    fn of(&self, choice: &Move) -> Code {
        let write = self.subject.as_ref().filter(|_| choice.target.is_some()).map(|subject| {
            let counter = subject.names.item.as_ref().and_then(|it| it.counter.as_ref());
            let count =
                counter.filter(|_| choice.transition.is_none()).map(|it| format!("{it}++;"));
            Code::lines(count.into_iter().chain([format!(
                "{} = {};",
                self.destination,
                subject.member(choice.target)
            )]))
        });
        Code::lines(write.into_iter().chain(self.signals.get(choice.trigger).cloned()))
    }
}

/// The body comes between the choice and its event, so a local carries the one to the other.
fn remember_trigger<'a>(
    frame: &mut Frame,
    triggers: &[&'a str],
    emits: &Emits<'a>,
    outcome: &mut Outcome<'a>,
    moves: &mut Moves,
) {
    let printed: Vec<_> = triggers.iter().filter_map(|it| Some((*it, emits.get(it)?))).collect();
    if printed.is_empty() {
        return;
    }
    let (taken, mut branches) = (frame.fresh("taken"), Vec::new());
    moves.checks.push(format!("uint256 {taken} = 0;").into());
    for (number, (trigger, emit)) in (1..).zip(printed) {
        outcome.signals.insert(trigger, format!("{taken} = {number};").into());
        branches.push(code![format!("if ({taken} == {number}) "), emit.clone()]);
    }
    moves.emits.push(Code::lines(branches));
}

fn is_trivial(condition: &str) -> bool {
    among(
        TRIVIAL,
        &condition.to_lowercase().replace(|it: char| it.is_whitespace() || it == '.', ""),
    )
}

/// An empty branch would look like a mistake.
fn or_remark(statements: Code) -> Code {
    if statements.is_empty() {
        "// Allowed, and the state stays as it is.".into()
    } else {
        statements
    }
}

/// `if`, `else if` and `else`. A branch with no test is the last.
fn chain(mut branches: Vec<(Option<Code>, Code)>) -> Code {
    if let [(None, only)] = branches.as_mut_slice() {
        return std::mem::take(only);
    }
    let branch = |(test, statements): (Option<Code>, Code)| match test {
        Some(test) => code!["if (", test, ") ", statements.block()],
        None => statements.block(),
    };
    Code::join(branches.into_iter().map(branch), " else ")
}
