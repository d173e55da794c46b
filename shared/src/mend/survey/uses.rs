//! How the snippets use a name: what they index it with, take from it and put into it.

use serde_json::Value;

use super::{Snippet, Survey};
use crate::mend::code::{ASSIGNMENTS, among};
use crate::mend::slot::Slot;
use crate::mend::types::{MAX_TYPE_TOKENS, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Index(Type),
    Member(String),
    Push,
    /// `length` or `pop`.
    Length,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub steps: Vec<Step>,
    /// The type of what the steps lead to.
    pub value: Type,
    /// It stores a value there.
    pub writes: bool,
    /// What it stores may be other than zero, even if all was zero before.
    pub fills: bool,
    pub slot: Slot,
}

impl Survey<'_> {
    /// The uses of a contract-wide name. An initial value is one.
    pub fn uses(&self, name: &str) -> Vec<Use> {
        let is_value = |(it, at): &(&Snippet, usize)| it.code.at(at + 1) != "(";
        let references = self.references(name).into_iter().filter(is_value);
        let mut uses: Vec<_> = references.map(|(snippet, at)| snippet.use_at(at, at + 1)).collect();
        if let Some(index) = self.fsm.variables.iter().position(|it| it.name == name) {
            let slot = Slot::InitialValue(index);
            let value = match (self.snippet(slot), &self.fsm.variables[index].initial_value) {
                (Some(it), _) if it.code.is_zero(it.code.all()) => return uses,
                (Some(it), _) => it.type_of(it.code.all()),
                (_, Value::Bool(true)) => Type::named("bool"),
                (_, Value::Number(number)) if number.as_u64() != Some(0) => Type::Number,
                (_, Value::String(text)) if !text.is_empty() => Type::named("string"),
                _ => return uses,
            };
            uses.push(Use { steps: Vec::new(), value, writes: true, fills: true, slot });
        }
        uses
    }

    /// The uses of the fields of a struct, each with the field as its first step.
    pub fn field_uses(&self, name: &str) -> Vec<Use> {
        let mut uses = Vec::new();
        for (snippet, dot) in self.places(|it, at| it.code.at(at) == ".") {
            let holder = snippet.code.operand_before(dot);
            let holder = holder.filter(|it| snippet.type_of(it.clone()).name() == name);
            uses.extend(holder.map(|holder| snippet.use_at(holder.start, dot)));
        }
        for (snippet, at) in self.references(name) {
            let code = &snippet.code;
            let named = code.inside(at + 2).filter(|_| code.reads(at + 1, "( {"));
            for field in named.map_or(Vec::new(), |inside| code.split(inside, ",")) {
                let steps = vec![Step::Member(code.at(field.start).into())];
                let value = snippet.type_of(field.start + 2..field.end);
                uses.push(Use { steps, value, writes: true, fills: true, slot: snippet.slot });
            }
        }
        uses
    }
}

impl Snippet<'_> {
    /// The use of the operand that starts at `start`, with its steps from `at` on.
    pub fn use_at(&self, start: usize, mut at: usize) -> Use {
        let code = &self.code;
        let mut found = Use {
            steps: Vec::new(),
            value: Type::Unknown,
            writes: false,
            fills: false,
            slot: self.slot,
        };
        // Past so many steps the value stays unknown, so no type is inferred.
        while found.steps.len() < MAX_TYPE_TOKENS {
            let (member, arguments) = (code.at(at + 1), code.arguments(at + 2));
            match (code.at(at), member, arguments.as_deref()) {
                ("[", ..) => {
                    let key = code.inside(at).map_or(Type::Unknown, |key| self.type_of(key));
                    found.steps.push(Step::Index(key));
                    at = code.next(at);
                    continue;
                }
                (".", "push", Some(pushed)) => {
                    found.steps.push(Step::Push);
                    found.value =
                        pushed.first().map_or(Type::Unknown, |it| self.type_of(it.clone()));
                    (found.writes, found.fills) = (true, true);
                }
                (".", "length", _) | (".", "pop", Some(_)) => {
                    found.steps.push(Step::Length);
                    found.writes = member == "pop";
                }
                (".", "call", _) | (".", "transfer" | "send", Some([_])) => {
                    found.value = Type::named("address")
                }
                (".", _, Some(_)) => {}
                (".", "balance", _) if self.type_of(start..at).is_address() => {
                    found.value = Type::named("address")
                }
                (".", ..) => {
                    found.steps.push(Step::Member(member.into()));
                    at += 2;
                    continue;
                }
                _ => self.note_value(start..at, &mut found),
            }
            break;
        }
        found
    }

    fn note_value(&self, tokens: std::ops::Range<usize>, found: &mut Use) {
        let code = &self.code;
        let (before, after) = (code.before(tokens.start), code.at(tokens.end));
        found.writes = true;
        if among(ASSIGNMENTS, after) {
            let stored = code.expression_from(tokens.end + 1);
            found.fills = among("= += |=", after) && !code.is_zero(stored.clone());
            found.value = self.telling_type(stored).or(if after == "=" {
                Type::Unknown
            } else {
                Type::Number
            });
        } else if among("++ --", before) || among("++ --", after) {
            (found.value, found.fills) = (Type::Number, before == "++" || after == "++");
        } else if before != "delete" {
            (found.value, found.writes) = (self.expected_type(&tokens), false);
        }
    }
}
