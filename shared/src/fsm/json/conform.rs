//! Turns JSON as it was written into JSON as the model expects it, noting every place and fault.

use std::collections::HashSet;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::MAX_DEPTH;
use super::places::{Child, Node};
use super::shape::{Field, Record, Shape};
use crate::check::{Collector, Diagnostic, Speller};
use crate::text::Span;

#[derive(Default)]
pub struct Conformer {
    /// Where the parsed JSON starts in the whole text.
    offset: usize,
    depth: usize,
    speller: Speller,
    pub diagnostics: Collector,
}

impl Conformer {
    pub fn new(offset: usize) -> Self {
        Self { offset, ..Self::default() }
    }

    /// The value, which is `None` if it has a fault of its own, and its place.
    pub fn conform(&mut self, written: &ast::Value, shape: Shape) -> (Option<Value>, Node) {
        let mut node = Node { span: self.span(written), children: Vec::new() };
        let nests = matches!(written, ast::Value::Object(_) | ast::Value::Array(_));
        if nests && self.depth == MAX_DEPTH {
            let message = format!("this is nested more than {MAX_DEPTH} levels deep");
            self.report(Diagnostic::error("too-large", message, "flatten it"), node.span);
            return (None, node);
        }
        self.depth += 1;
        let value = self.value(written, shape, &mut node);
        self.depth -= 1;
        (value, node)
    }

    fn value(&mut self, written: &ast::Value, shape: Shape, node: &mut Node) -> Option<Value> {
        use ast::Value::{Array, BooleanLit, NullKeyword, NumberLit, Object, StringLit};
        Some(match (shape, written) {
            (Shape::Text | Shape::Expression | Shape::Lines | Shape::Any, StringLit(text)) => {
                text.value.as_ref().into()
            }
            (Shape::Expression, NumberLit(number)) => number.value.into(),
            (Shape::Expression, BooleanLit(flag)) => flag.value.to_string().into(),
            (Shape::Flag | Shape::Any, BooleanLit(flag)) => flag.value.into(),
            (Shape::Any, NullKeyword(_)) => Value::Null,
            (Shape::Any, NumberLit(number)) => exact_number(number.value),
            (Shape::Coordinate, NumberLit(number)) => match number.value.parse::<f64>() {
                Ok(number) if number.abs() <= f64::from(i32::MAX) => (number.round() as i32).into(),
                _ => return self.wrong_type(written, shape),
            },
            (Shape::Lines, Array(lines)) => {
                let lines = self.list(lines, Shape::Text, node);
                lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n").into()
            }
            (Shape::List(element), Array(list)) => self.list(list, *element, node).into(),
            (Shape::Any, Array(list)) => self.list(list, Shape::Any, node).into(),
            (Shape::List(_), StringLit(text)) if text.value.is_empty() => Value::Array(Vec::new()),
            (Shape::List(Shape::Text), StringLit(text)) => vec![text.value.as_ref()].into(),
            (Shape::Named(_), StringLit(name)) => Value::from_iter([("name", name.value.as_ref())]),
            (Shape::Object(record) | Shape::Named(record), Object(object)) => {
                return self.record(object, record, node);
            }
            (Shape::Any, Object(object)) => self.members(object, &[], node).into(),
            _ => return self.wrong_type(written, shape),
        })
    }

    fn list(&mut self, list: &ast::Array, shape: Shape, node: &mut Node) -> Vec<Value> {
        let mut values = Vec::with_capacity(list.elements.len());
        for element in &list.elements {
            let (value, place) = self.conform(element, shape);
            values.extend(value);
            node.children.push(Child { key: "".into(), start: place.span.start, node: place });
        }
        values
    }

    fn record(&mut self, object: &ast::Object, record: &Record, node: &mut Node) -> Option<Value> {
        let errors = self.diagnostics.error_count();
        let mut members = self.members(object, record.fields, node);
        let Some(strict) = &record.strict else {
            if record.fields[0].key == "name" {
                members.entry("name").or_insert("".into());
            }
            return Some(members.into());
        };
        let value = members.into();
        if (strict.accepts)(&value) {
            return Some(value);
        }
        if self.diagnostics.error_count() == errors {
            let message = format!("this is not {}", record.noun);
            self.report(Diagnostic::error("wrong-type", message, strict.help), node.span);
        }
        None
    }

    fn members(
        &mut self,
        object: &ast::Object,
        fields: &'static [Field],
        node: &mut Node,
    ) -> Map<String, Value> {
        let written: HashSet<&str> = object.properties.iter().map(|it| it.name.as_str()).collect();
        let absent = || fields.iter().filter(|field| !written.contains(field.key));
        let mut seen = HashSet::new();
        let mut members = Map::new();
        for property in &object.properties {
            let (name, name_span) = (property.name.as_str(), self.span(&property.name));
            let exact = fields.iter().find(|field| field.key == name);
            let field = exact.or_else(|| absent().find(|field| field.answers_to(name)));
            let key = field.map_or(name, |field| field.key);
            if !seen.insert(key) {
                let message = format!("the key `{key}` is given twice");
                let help = "merge the two, or remove one";
                self.report(Diagnostic::error("duplicate-key", message, help), name_span);
                continue;
            }
            if field.is_none() {
                self.check_spelling(name, name_span, absent());
            }
            // A null under a known key means that the key is left out.
            let is_null = property.value.as_null_keyword().is_some();
            let shape = field.filter(|_| !is_null).map_or(Shape::Any, |field| field.shape);
            let (value, place) = self.conform(&property.value, shape);
            if let Some(value) = value.filter(|_| !is_null || field.is_none()) {
                members.insert(key.into(), value);
            }
            let key = field.map_or_else(|| name.to_owned().into(), |field| field.key.into());
            node.children.push(Child { key, start: name_span.start, node: place });
        }
        members
    }

    fn check_spelling<'a>(&mut self, key: &str, at: Span, absent: impl Iterator<Item = &'a Field>) {
        if let Some(meant) = self.speller.closest(key, absent.map(|field| field.key)) {
            let message = format!("the key `{key}` has no meaning here");
            let help = format!("did you mean `{meant}`?");
            self.report(Diagnostic::warning("misspelt-key", message, help), at);
        }
    }

    fn wrong_type(&mut self, written: &ast::Value, shape: Shape) -> Option<Value> {
        let found = match written {
            ast::Value::StringLit(_) => "text",
            ast::Value::NumberLit(_) => "a number",
            ast::Value::BooleanLit(_) => "a boolean",
            ast::Value::Object(_) => "an object",
            ast::Value::Array(_) => "a list",
            ast::Value::NullKeyword(_) => "null",
        };
        let (expected, help) = match shape {
            Shape::Flag => ("a boolean", "write `true` or `false`, without quotes".into()),
            Shape::Coordinate => ("a coordinate", "write a number of pixels, such as 120".into()),
            Shape::List(_) => ("a list", "write it in square brackets: [ ... ]".into()),
            Shape::Object(record) | Shape::Named(record) => {
                let keys: Vec<_> = record.fields.iter().map(|it| format!("`{}`", it.key)).collect();
                (record.noun, format!("write an object; its keys can be {}", keys.join(", ")))
            }
            _ => ("text", "write one string, in double quotes".into()),
        };
        let message = format!("expected {expected}, found {found}");
        self.report(Diagnostic::error("wrong-type", message, help), self.span(written));
        None
    }

    fn span(&self, written: &impl Ranged) -> Span {
        Span::new(self.offset + written.start(), self.offset + written.end())
    }

    fn report(&mut self, diagnostic: Diagnostic, span: Span) {
        self.diagnostics.push(diagnostic.at(span));
    }
}

/// Amounts of wei and addresses overflow JSON's numbers, so those are kept as text, digit for digit.
fn exact_number(written: &str) -> Value {
    let whole = written.parse::<u64>().map(Value::from);
    whole.or_else(|_| written.parse::<i64>().map(Value::from)).unwrap_or_else(|_| {
        let digits = written.bytes().filter(u8::is_ascii_digit).count();
        let fraction = written.parse::<f64>().ok().filter(|number| number.is_finite());
        fraction.filter(|_| digits <= f64::DIGITS as usize).map_or(written.into(), Value::from)
    })
}
