//! Evaluates a machine's typed expressions on any contract, from its storage and its getters.
//!
//! `None` means that it cannot be told, and is never taken for false.

mod calls;
mod names;
mod operators;
mod parse;

use std::cell::Cell;

pub use self::names::Names;
pub use self::parse::{Expression, MAX_NESTING, MAX_TOKENS, parse};
use super::input::{Input, word};
use super::store::{abi_type, element, entry, field, key_part, start};
use crate::evm::{Address, CHAIN_ID, Chain, DynSolType, DynSolValue, Program, START_TIME, U256};
use crate::verify::layout::{Member, Shape};
use crate::verify::matching::plain;

/// Functions and constants may refer to one another without end.
const MAX_DEPTH: usize = 96;
const MAX_OPERATIONS: usize = 4_000;
const MAX_STRING_BYTES: usize = 1_024;

#[derive(Clone, Debug)]
pub enum Value<'a> {
    Plain(DynSolValue),
    Stored { slot: U256, offset: usize, type_id: &'a str },
}

#[derive(Clone)]
pub struct Scope<'a> {
    pub names: &'a Names,
    pub program: &'a Program,
    pub chain: &'a Chain,
    pub deployment: &'a Input,
    pub sender: Address,
    pub value: U256,
    /// The first of a name wins.
    pub locals: Vec<(&'a str, Value<'a>)>,
    /// An immutable's value is being worked out, so today's storage says nothing.
    pub is_deploying: bool,
}

/// What is left of the limits.
#[derive(Clone, Copy)]
struct Fuel<'a> {
    depth: usize,
    operations: &'a Cell<usize>,
}

impl<'a> Scope<'a> {
    pub fn evaluate(&self, expression: &Expression) -> Option<DynSolValue> {
        self.load(self.locate(expression)?)
    }

    pub fn locate(&self, expression: &Expression) -> Option<Value<'a>> {
        self.value(expression, Fuel { depth: MAX_DEPTH, operations: &Cell::new(MAX_OPERATIONS) })
    }

    fn plain(&self, expression: &Expression, fuel: Fuel) -> Option<DynSolValue> {
        self.load(self.value(expression, fuel)?)
    }

    fn value(&self, expression: &Expression, mut fuel: Fuel) -> Option<Value<'a>> {
        fuel.depth = fuel.depth.checked_sub(1)?;
        fuel.operations.set(fuel.operations.get().checked_sub(1)?);
        let truth = |expression| self.plain(expression, fuel)?.as_bool();
        Some(Value::Plain(match expression {
            Expression::Number(text) => self.chain.parse(&DynSolType::Uint(256), text).ok()?,
            Expression::Text(text) => DynSolValue::String(text.clone()),
            Expression::Name(name) => return self.name(name, fuel),
            Expression::Member(owner, name) => return self.member(owner, name, fuel),
            Expression::Index(parts) => {
                return self.index(self.value(&parts[0], fuel)?, &self.plain(&parts[1], fuel)?);
            }
            Expression::Call(callee, arguments) => return self.call(callee, arguments, fuel),
            Expression::Not(inner) => (!truth(inner)?).into(),
            Expression::Conditional(parts) => {
                return self.value(&parts[if truth(&parts[0])? { 1 } else { 2 }], fuel);
            }
            Expression::Binary(operator @ ("&&" | "||"), parts) => {
                let (decisive, left) = (Some(*operator == "||"), truth(&parts[0]));
                let right = if left == decisive { left } else { truth(&parts[1]) };
                if right == decisive { right } else { left.and(right) }?.into()
            }
            Expression::Binary(operator, parts) => {
                let (left, right) = (self.plain(&parts[0], fuel)?, self.plain(&parts[1], fuel)?);
                operators::binary(operator, &left, &right)?
            }
        }))
    }

    fn name(&self, name: &str, fuel: Fuel) -> Option<Value<'a>> {
        if let Some((_, value)) = self.locals.iter().find(|(local, _)| *local == name) {
            return Some(value.clone());
        }
        let stored = |is_it: &dyn Fn(&str) -> bool| {
            let storage = &self.names.layout.as_ref().filter(|_| !self.is_deploying)?.storage;
            place(U256::ZERO, storage.iter().rfind(|it| is_it(&it.label))?)
        };
        match name {
            "true" | "false" => Some(Value::Plain((name == "true").into())),
            "this" => Some(Value::Plain(self.chain.contract.into())),
            _ => stored(&|label| label == name)
                .or_else(|| self.view(name, &[]).map(Value::Plain))
                .or_else(|| self.fixed(name, fuel))
                .or_else(|| stored(&|label| plain(label) == plain(name))),
        }
    }

    /// A constant, or an immutable as the deployment set it.
    fn fixed(&self, name: &str, fuel: Fuel) -> Option<Value<'a>> {
        let Input { from, value, arguments, .. } = self.deployment;
        let parameters =
            self.program.constructor.signature.inputs.iter().map(|it| it.name.as_str());
        let locals = parameters.zip(arguments.iter().cloned().map(Value::Plain)).collect();
        let scope = Self { sender: *from, value: *value, locals, is_deploying: true, ..*self };
        scope.value(self.names.fixed.get(name)?, fuel)
    }

    fn member(&self, owner: &Expression, name: &str, fuel: Fuel) -> Option<Value<'a>> {
        if let Some(value) = self.built_in(owner, name) {
            return Some(Value::Plain(value));
        }
        let owner = self.value(owner, fuel)?;
        if let Value::Stored { slot, type_id, .. } = owner {
            match (self.names.layout.as_ref()?.type_of(type_id)?.shape(), name) {
                (Shape::Struct(fields), _) => {
                    return place(slot, fields.iter().find(|it| it.label == name)?);
                }
                (Shape::Array { fixed_length, .. }, "length") => {
                    let length = fixed_length.map_or_else(|| self.chain.slot(slot), U256::from);
                    return Some(Value::Plain(length.into()));
                }
                _ => {}
            }
        }
        let number = match (self.load(owner)?, name) {
            (DynSolValue::Address(it), "balance") if !self.is_deploying => {
                self.chain.world.balance(it)
            }
            (DynSolValue::Bytes(bytes), "length") => U256::from(bytes.len()),
            (DynSolValue::Array(items) | DynSolValue::FixedArray(items), "length") => {
                U256::from(items.len())
            }
            _ => return None,
        };
        Some(Value::Plain(number.into()))
    }

    fn built_in(&self, owner: &Expression, name: &str) -> Option<DynSolValue> {
        let world = &self.chain.world;
        let owner = match owner {
            Expression::Name(owner) => owner.as_str(),
            Expression::Call(callee, kind) if **callee == Expression::Name("type".into()) => {
                let [Expression::Name(kind)] = &kind[..] else { return None };
                let Ok(DynSolType::Uint(bits)) = DynSolType::parse(kind) else { return None };
                return (name == "max").then(|| DynSolValue::Uint(U256::MAX >> (256 - bits), bits));
            }
            _ => return None,
        };
        Some(match (owner, name) {
            ("msg", "sender") | ("tx", "origin") => self.sender.into(),
            ("msg", "value") => self.value.into(),
            ("block", "timestamp") if self.is_deploying => U256::from(START_TIME).into(),
            ("block", "timestamp") => U256::from(world.time).into(),
            ("block", "number") if !self.is_deploying => U256::from(world.block).into(),
            ("block", "chainid") => U256::from(CHAIN_ID).into(),
            _ => {
                let member = self.names.enums.get(owner)?.iter().position(|it| it == name)?;
                DynSolValue::Uint(U256::from(member), 8)
            }
        })
    }

    pub fn index(&self, owner: Value<'a>, index: &DynSolValue) -> Option<Value<'a>> {
        let (slot, type_id) = match owner {
            Value::Stored { slot, type_id, .. } => (slot, type_id),
            Value::Plain(list) => {
                let items = list.as_array().or(list.as_fixed_array())?;
                return items.get(word(index)?.saturating_to::<usize>()).cloned().map(Value::Plain);
            }
        };
        let layout = self.names.layout.as_ref()?;
        match layout.type_of(type_id)?.shape() {
            Shape::Mapping { value, .. } => Some(Value::Stored {
                slot: entry(slot, &key_part(index)),
                offset: 0,
                type_id: value,
            }),
            Shape::Array { element: type_id, fixed_length } => {
                let length = fixed_length.map_or_else(|| self.chain.slot(slot), U256::from);
                let index = word(index).filter(|index| *index < length)?;
                let bytes = layout.type_of(type_id)?.bytes();
                let (slot, offset) = element(start(slot, fixed_length), index, bytes);
                Some(Value::Stored { slot, offset, type_id })
            }
            _ => None,
        }
    }

    fn load(&self, value: Value) -> Option<DynSolValue> {
        let (slot, offset, type_id) = match value {
            Value::Plain(value) => return Some(value),
            Value::Stored { slot, offset, type_id } => (slot, offset, type_id),
        };
        let (stored, head) = (self.names.layout.as_ref()?.type_of(type_id)?, self.chain.slot(slot));
        let content = match stored.shape() {
            Shape::Word => field(head, offset, stored.bytes()).into(),
            // A short string shares its slot with twice its length; a long one's length is odd.
            Shape::Bytes if !head.bit(0) => {
                let length = usize::from(head.byte(0) / 2);
                DynSolValue::Bytes(head.to_be_bytes::<32>().get(..length)?.into())
            }
            Shape::Bytes => {
                let length =
                    usize::try_from(head >> 1_usize).ok().filter(|it| *it <= MAX_STRING_BYTES)?;
                let words =
                    (0..).map(|at: u64| self.chain.slot(start(slot, None) + U256::from(at)));
                DynSolValue::Bytes(
                    words.flat_map(|it| it.to_be_bytes::<32>()).take(length).collect(),
                )
            }
            _ => return None,
        };
        operators::convert(&abi_type(&stored.label, stored.bytes()), content)
    }
}

fn place(base: U256, member: &Member) -> Option<Value<'_>> {
    let slot = base + member.slot.parse::<U256>().ok()?;
    Some(Value::Stored { slot, offset: member.offset, type_id: &member.type_id })
}
