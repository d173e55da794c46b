//! The narrowest question: a body chosen from the statements that the types in scope allow.
//!
//! A model that cannot write a function that compiles can often still pick what it should do.

use serde_json::{Map, Value, json};

use super::Blank;
use super::design::texts;
use super::events::{emitted_by, with_statement};
use super::flaws::{can_receive, is_never_set};
use super::grammar::{choice, escaped, list_of, matching, object};
use super::outline::Outline;
use super::places::{Origin, Place, places};
use super::questions::Retry;
use crate::fsm::Function;
use crate::mend::survey::{Names, Survey};
use crate::mend::types::Type;

const MAX_CHECKS: usize = 2;
const MAX_UPDATES: usize = 6;
const MESSAGE: &str = "'[A-Z][A-Za-z ]{3,40}'";

pub struct Menu {
    pub schema: Value,
    /// An answer of the same form, about another contract.
    pub sample: Value,
}

struct Scope<'a> {
    names: Names<'a>,
    places: Vec<Place>,
    /// Variables that nothing sets, so that reading one is pointless.
    unset: Vec<String>,
}

/// `None` if the types in scope allow nothing that would do.
pub fn menu(outline: &Outline, retry: &Retry) -> Option<Menu> {
    let Retry { blank, others_are_written, faults, .. } = retry;
    let lacking = faults.iter().find_map(|fault| fault.unset.as_deref());
    let (fsm, function) = (outline.fsm, blank.as_function(outline.fsm, &outline.printed));
    let payable = blank.function(fsm).map_or(function.payable, |(_, it)| it.payable);
    let survey = Survey::new(fsm, &outline.printed);
    let unset = fsm.variables.iter().filter(|it| *others_are_written && is_never_set(&survey, it));
    let scope = Scope {
        names: Names::new(fsm, &outline.printed),
        places: places(fsm, &outline.printed, blank.element(fsm), payable),
        unset: unset.map(|it| it.name.clone()).collect(),
    };
    let (mut fields, mut sample) = (Vec::new(), Map::new());
    let mut offer = |key: &'static str, schema: Value, shown: Value| {
        fields.push((key, schema));
        sample.insert(key.into(), shown);
    };
    match blank {
        Blank::Guard(_) => {
            offer(
                "return",
                matching(&format!("return {};", scope.condition())),
                json!("return total >= limit;"),
            );
        }
        Blank::Callers(_) => {
            let pattern =
                format!(r"return msg\.sender == {};", scope.values(&Type::named("address"))?);
            offer("return", matching(&pattern), json!("return msg.sender == keeper;"));
        }
        Blank::Body(_) if lacking.is_some() => {
            offer("add", matching(&scope.update(lacking)?), json!("seatsSold += count;"));
        }
        Blank::Body(_) | Blank::Constructor => {
            if !function.view {
                let check = matching(&format!(r"require\({}, {MESSAGE}\);", scope.condition()));
                offer(
                    "checks",
                    list_of(check, 0, MAX_CHECKS),
                    json!(["require(count > 0, 'No count');"]),
                );
                let least =
                    usize::from(fsm.triggers_of(&function.name).is_empty() || fsm.states.len() < 2);
                let updates = list_of(matching(&scope.update(None)?), least, MAX_UPDATES);
                offer(
                    "updates",
                    updates,
                    json!(["seats[msg.sender] += count;", "seatsLeft -= count;"]),
                );
            }
            if let Some(pattern) = scope.emit(outline, &function) {
                offer("emit", matching(&pattern), json!("emit Booked(msg.sender, count);"));
            }
            if let Some(pattern) =
                scope.payment().filter(|_| can_receive(fsm) && !function.view && !payable)
            {
                offer("payments", list_of(matching(&pattern), 0, 1), json!([]));
            }
            if !function.returns.is_empty() {
                offer(
                    "return",
                    matching(&scope.result(&function)?),
                    json!("return seats[msg.sender];"),
                );
            }
        }
    }
    (!fields.is_empty()).then(|| Menu { schema: object(fields, []), sample: sample.into() })
}

/// The body that an answer makes. An amount is worked out before the updates, and paid after them.
pub fn body_in(answer: &Value, before: Option<&str>) -> String {
    if let Some((addition, before)) = texts(answer, "add").next().zip(before) {
        return with_statement(before, &addition.replace('\'', "\""));
    }
    let payment =
        texts(answer, "payments").find_map(|it| it.strip_suffix(");")?.split_once(".transfer("));
    let mut lines: Vec<String> = Vec::new();
    for key in ["checks", "updates", "emit", "return"] {
        let line = payment.and_then(|(payee, amount)| match key {
            "updates" => {
                Some(format!("address payable payee_ = {payee};\nuint256 payment_ = {amount};"))
            }
            "return" => Some("Address.sendValue(payee_, payment_);".into()),
            _ => None,
        });
        for line in line.into_iter().chain(texts(answer, key).map(|it| it.replace('\'', "\""))) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    lines.join("\n")
}

fn any_of<'a>(places: impl Iterator<Item = &'a Place>) -> Option<String> {
    let patterns: Vec<_> = places.map(|it| escaped(&it.code)).collect();
    (!patterns.is_empty()).then(|| choice(patterns))
}

impl Scope<'_> {
    fn readable(&self, of_type: &Type) -> Option<String> {
        let is_unset =
            |it: &Place| matches!(&it.origin, Origin::Stored(root) if self.unset.contains(root));
        any_of(self.places.iter().filter(|it| it.suits(of_type) && !is_unset(it)))
    }

    fn values(&self, of_type: &Type) -> Option<String> {
        let name = of_type.name();
        let others = match name {
            "bool" => Some("true|false".into()),
            "address" => Some(r"address\(0\)".into()),
            "address payable" => {
                self.readable(&Type::named("address")).map(|it| format!(r"payable\({it}\)"))
            }
            "string" => Some(format!("{MESSAGE}|''")),
            "bytes32" => Some(r"bytes32\(0\)".into()),
            "uint256" => Some("0|[1-9][0-9]{0,3}".into()),
            _ if name.starts_with("uint") || name.starts_with("int") => {
                Some("0|[1-9][0-9]?".into())
            }
            _ => self.names.enums.get(name).map(|members| {
                format!(r"{name}\.{}", choice(members.iter().map(|it| escaped(it))))
            }),
        };
        let patterns: Vec<_> = self.readable(of_type).into_iter().chain(others).collect();
        (!patterns.is_empty()).then(|| choice(patterns))
    }

    fn expression(&self, of_type: &Type) -> Option<String> {
        let Some(fields) = self.names.structs.get(of_type.name()) else {
            let value = self.values(of_type)?;
            return Some(if of_type.name() == "uint256" {
                format!("{value}( [-+*/] {value})?")
            } else {
                value
            });
        };
        let values: Option<Vec<_>> = fields.iter().map(|(_, it)| self.values(it)).collect();
        let values = values.filter(|_| !self.names.holds_mapping(of_type))?;
        Some(format!(r"{}\({}\)", of_type.name(), values.join(", ")))
    }

    fn condition(&self) -> String {
        let [number, address, truth, text] =
            ["uint256", "address", "bool", "string"].map(Type::named);
        let compared = |of_type, operators: &str| {
            Some(format!("{} ({operators}) {}", self.readable(of_type)?, self.values(of_type)?))
        };
        let flags = || self.places.iter().filter(|it| it.suits(&truth));
        let forms = [
            compared(&number, ">|>=|<|<=|=="),
            compared(&address, "==|!="),
            self.readable(&truth),
            any_of(flags()).map(|it| format!("!{it}")),
            self.readable(&text).map(|it| format!(r"bytes\({it}\)\.length (>|==) 0")),
        ];
        choice(forms.into_iter().flatten())
    }

    /// Of any variable, or of `only` one.
    fn update(&self, only: Option<&str>) -> Option<String> {
        let is_open = |it: &&Place| matches!(&it.origin, Origin::Stored(root) if only.is_none_or(|it| it == root));
        let stored = || self.places.iter().filter(is_open);
        let mut types: Vec<&Type> = Vec::new();
        for place in stored().filter(|it| !matches!(it.of_type, Type::Mapping(..))) {
            if !types.contains(&&place.of_type) {
                types.push(&place.of_type);
            }
        }
        let forms = types.into_iter().filter_map(|of_type| {
            let is_reference = |it: &&Place| {
                self.names.structs.contains_key(of_type.name()) && !it.code.contains(['[', '.'])
            };
            let place = any_of(stored().filter(|it| it.of_type == *of_type && !is_reference(it)))?;
            Some(match of_type {
                Type::Array(element, length) if length.is_empty() => {
                    format!(r"{place}\.push\({}\);", self.expression(element)?)
                }
                _ if of_type.name() == "uint256" => {
                    format!(r"{place}(\+\+| [-+]?= {});", self.expression(of_type)?)
                }
                _ => format!("{place} = {};", self.expression(of_type)?),
            })
        });
        let forms: Vec<_> = forms.collect();
        (!forms.is_empty()).then(|| choice(forms))
    }

    /// Of the one event that it always emits.
    fn emit(&self, outline: &Outline, function: &Function) -> Option<String> {
        let is_sure = outline.fsm.triggers_of(&function.name).len() < 2 && !function.view;
        let event = *emitted_by(outline.fsm, function).first().filter(|_| is_sure)?;
        let values = event.parameters.iter().map(|it| {
            let of_type = self.names.read(&it.type_name);
            any_of(self.places.iter().filter(|it| it.suits(&of_type)))
                .or_else(|| self.values(&of_type))
        });
        Some(format!(
            r"emit {}\({}\);",
            escaped(&event.name),
            values.collect::<Option<Vec<_>>>()?.join(", ")
        ))
    }

    fn payment(&self) -> Option<String> {
        let (payee, amount) =
            (self.readable(&Type::named("address"))?, self.readable(&Type::named("uint256"))?);
        Some(format!(r"payable\({payee}\)\.transfer\(({amount}|address\(this\)\.balance)\);"))
    }

    fn result(&self, function: &Function) -> Option<String> {
        let each = function.returns.iter().map(|it| {
            let of_type = self.names.read(&it.type_name);
            match of_type.name() {
                "bool" if function.view => Some(self.condition()),
                _ if function.view => self.readable(&of_type).or_else(|| self.values(&of_type)),
                _ => self.values(&of_type),
            }
        });
        Some(match &each.collect::<Option<Vec<_>>>()?[..] {
            [one] => format!("return {one};"),
            several => format!(r"return \({}\);", several.join(", ")),
        })
    }
}
