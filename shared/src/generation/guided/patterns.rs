//! Patterns for the Solidity statements that the types in a function's scope allow.

use super::events::emitted_by;
use super::grammar::{choice, escaped};
use super::outline::Outline;
use super::places::{Origin, Place};
use crate::fsm::Function;
use crate::mend::survey::Names;
use crate::mend::types::Type;

pub const MESSAGE: &str = "'[A-Z][A-Za-z ]{3,40}'";

pub struct Scope<'a> {
    pub names: Names<'a>,
    pub places: Vec<Place>,
    /// Variables that nothing sets, so that reading one is pointless.
    pub unset: Vec<String>,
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

    pub fn values(&self, of_type: &Type) -> Option<String> {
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

    /// The variables and items that places lie in.
    pub fn roots(&self) -> Vec<&str> {
        let roots = self.places.iter().filter(|it| it.origin == Origin::Stored(it.code.clone()));
        roots.map(|it| it.code.as_str()).collect()
    }

    /// With `of_arguments`, it tests what the caller gives: a test of storage that was picked at
    /// random would most likely block every call.
    pub fn condition(&self, of_arguments: bool) -> String {
        let given = |of_type: &Type| {
            let is_given = |it: &&Place| it.origin == Origin::Local || it.code.starts_with("msg.");
            any_of(self.places.iter().filter(is_given).filter(|it| it.suits(of_type)))
        };
        let tested =
            |of_type: &Type| if of_arguments { given(of_type) } else { self.readable(of_type) };
        let [number, address, truth, text] =
            ["uint256", "address", "bool", "string"].map(Type::named);
        let compared = |of_type, operators: &str| {
            Some(format!("{} ({operators}) {}", tested(of_type)?, self.values(of_type)?))
        };
        let flags = || self.places.iter().filter(|it| it.suits(&truth));
        let forms = [
            compared(&number, ">|>=|<|<=|=="),
            compared(&address, "==|!="),
            tested(&truth),
            any_of(flags()).map(|it| format!("!{it}")),
            tested(&text).map(|it| format!(r"bytes\({it}\)\.length (>|==) 0")),
        ];
        choice(forms.into_iter().flatten())
    }

    /// Of any variable, or of `only` one.
    pub fn update(&self, only: Option<&str>) -> Option<String> {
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
    pub fn emit(&self, outline: &Outline, function: &Function) -> Option<String> {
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

    pub fn payment(&self) -> Option<String> {
        let (payee, amount) =
            (self.readable(&Type::named("address"))?, self.readable(&Type::named("uint256"))?);
        Some(format!(r"payable\({payee}\)\.transfer\(({amount}|address\(this\)\.balance)\);"))
    }

    pub fn result(&self, function: &Function) -> Option<String> {
        let each = function.returns.iter().map(|it| {
            let of_type = self.names.read(&it.type_name);
            match of_type.name() {
                "bool" if function.view => Some(self.condition(false)),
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
