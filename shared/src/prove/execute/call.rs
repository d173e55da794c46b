//! Evaluates calls: conversions, built-in functions, and calls to other contracts.

use super::storage::Place;
use super::value::{Kind, Value, bits_of, is_namespace, kind_of, literal_number};
use super::variable::Target;
use super::{Executor, Outcome};
use crate::prove::checker::term::{FALSE, Sort};
use crate::solidity::ast::Node;

/// solc's names for functions that write no storage and let no other code do so. The 2,300 gas of
/// `send` and `transfer` pay for no write.
const HARMLESS: &str = "event error send transfer barestaticcall keccak256 sha3 sha256 ripemd160 \
    ecrecover addmod mulmod gasleft blockhash blobhash objectcreation stringconcat bytesconcat wrap \
    unwrap metatype setgas setvalue abidecode abiencode abiencodepacked abiencodecall \
    abiencodewithselector abiencodewithsignature erc7201";

impl<'a> Executor<'a, '_> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Outcome<Value> {
        let callee = node.get("expression");
        let (kind, mutability) = kind_and_mutability(callee);
        match (node.string("kind"), kind) {
            ("typeConversion", _) => return self.conversion(node),
            ("structConstructorCall", _) => return self.literal_struct(node),
            (_, "internal") => return self.internal_call(node),
            (_, "arraypush" | "bytearraypush") => {
                let target = self.pushed(node)?;
                return Ok(self.load(&target, node));
            }
            (_, "arraypop") => return self.pop(callee).map(|()| Value::Unknown),
            _ => {}
        }
        let values = self.operands([callee].into_iter().chain(node.list("arguments")))?;
        match kind {
            "require" | "assert" => {
                let holds = self.word(values.get(1).unwrap_or(&Value::Unknown), Sort::Truth);
                self.require(holds);
            }
            "revert" => self.path = FALSE,
            "external" if matches!(mutability, "view" | "pure") => {}
            "external" | "barecall" | "creation" => self.call_outside()?,
            "delegatecall" => return Err("calls a linked library, which may write any storage"),
            "baredelegatecall" => return Err("uses delegatecall, which may write any storage"),
            "selfdestruct" => return Err("uses selfdestruct"),
            _ if HARMLESS.split(' ').any(|harmless| harmless == kind) => {}
            _ => return Err("calls a built-in function that is not followed"),
        }
        Ok(Value::Unknown)
    }

    fn conversion(&mut self, node: Node<'a>) -> Outcome<Value> {
        let operand = node.list("arguments").next().unwrap_or(node.get(""));
        let value = self.expression(operand)?;
        let width = literal_number(operand).map(|number| number.bit_len()).or(bits_of(operand));
        let is_kept = match kind_of(node) {
            Kind::Word(Sort::Number) => width.is_some() && width <= bits_of(node),
            kind => kind == kind_of(operand),
        };
        Ok(if is_kept { value } else { Value::Unknown })
    }

    fn literal_struct(&mut self, node: Node<'a>) -> Outcome<Value> {
        let values =
            self.operands([node.get("expression")].into_iter().chain(node.list("arguments")))?;
        let definition = self.code.program.referenced(node.get("expression"));
        let members = definition.into_iter().flat_map(|it| it.list("members"));
        let members: Vec<_> = members.filter(|it| !it.type_id().starts_with("t_mapping")).collect();
        let Some(values) = in_declared_order(node, &members, values[1..].to_vec()) else {
            return Ok(Value::Unknown);
        };
        let field = |(member, value): (&Node, Value)| match value {
            Value::Pointer(_) => (member.name().to_owned(), Value::Unknown),
            value => (member.name().to_owned(), value),
        };
        Ok(Value::Struct(members.iter().zip(values).map(field).collect()))
    }

    fn internal_call(&mut self, node: Node<'a>) -> Outcome<Value> {
        const BY_POINTER: &str = "calls a function through a pointer";
        let (callee, base) = (node.get("expression"), node.get("expression").get("expression"));
        let declared = self.code.program.referenced(callee);
        let declared = declared.filter(|it| it.kind() == "FunctionDefinition").ok_or(BY_POINTER)?;
        let mut values = self.operands([base].into_iter().chain(node.list("arguments")))?;
        let receiver = values.remove(0);
        let is_attached = base.present().is_some() && !is_namespace(base);
        let parameters: Vec<_> = declared.parameters().skip(usize::from(is_attached)).collect();
        let values = in_declared_order(node, &parameters, values).ok_or(BY_POINTER)?;
        let function = match base.present() {
            None => self.overriding(declared, 0),
            Some(base) if base.type_id().contains("t_super$") && !is_attached => {
                self.inherited(declared)
            }
            Some(_) => Some(declared),
        };
        let values = is_attached.then_some(receiver).into_iter().chain(values);
        self.invoke(function.ok_or("calls a function that is not found")?, values.collect())
    }

    /// Appends to an array, and gives the new element.
    pub(super) fn pushed(&mut self, node: Node<'a>) -> Outcome<Target> {
        let callee = node.get("expression");
        if !kind_and_mutability(callee).0.ends_with("arraypush") {
            return Err("assigns to the result of a call");
        }
        let (array, values) = self.array_and_arguments(callee, node.list("arguments"))?;
        let (length, one) = (self.read(&array.length(), Sort::Number), self.terms.small(1));
        let longer = self.terms.compute(length, "+", one);
        // No array can be pushed to 2^256 times.
        let grows = self.terms.less(length, longer);
        self.require(grows);
        self.store(Target::Storage(array.length()), Value::Word(longer))?;
        let Some(value) = values.into_iter().next() else {
            return Ok(Target::Storage(array.at(length)));
        };
        self.store(Target::Storage(array.at(length)), value)?;
        Ok(Target::Elsewhere(Value::Unknown))
    }

    fn pop(&mut self, callee: Node<'a>) -> Outcome {
        let (array, _) = self.array_and_arguments(callee, std::iter::empty())?;
        let (length, one) = (self.read(&array.length(), Sort::Number), self.terms.small(1));
        let (last, has_any) =
            (self.terms.compute(length, "-", one), self.terms.at_most(one, length));
        self.require(has_any);
        self.store(Target::Storage(array.at(last)), Value::Zero)?;
        self.store(Target::Storage(array.length()), Value::Word(last))
    }

    fn array_and_arguments(
        &mut self,
        callee: Node<'a>,
        arguments: impl Iterator<Item = Node<'a>>,
    ) -> Outcome<(Place, Vec<Value>)> {
        let mut values = self.operands([callee.get("expression")].into_iter().chain(arguments))?;
        match (callee.kind(), values.remove(0)) {
            ("MemberAccess", Value::Pointer(array)) => Ok((array, values)),
            _ => Err("changes an array that is not known"),
        }
    }
}

/// From a type such as `t_function_external_view$__$returns$__$`.
fn kind_and_mutability(callee: Node<'_>) -> (&str, &str) {
    let rest = callee.type_id().strip_prefix("t_function_").unwrap_or_default();
    rest.split('$').next().and_then(|head| head.split_once('_')).unwrap_or_default()
}

/// Sorts the values of a call that names its arguments.
fn in_declared_order(call: Node, declared: &[Node], values: Vec<Value>) -> Option<Vec<Value>> {
    let names: Vec<_> = call.list("names").filter_map(|name| name.0.as_str()).collect();
    if names.is_empty() {
        return (values.len() == declared.len()).then_some(values);
    }
    let value = |it: &Node| values.get(names.iter().position(|name| *name == it.name())?).cloned();
    declared.iter().map(value).collect()
}
