//! Enters functions, their modifiers and the constructors, as inheritance resolves them.

use std::collections::{HashMap, HashSet};

use super::storage::Place;
use super::value::Value;
use super::variable::Target;
use super::{Code, Executor, Frame, Outcome, Run};
use crate::prove::checker::term::{FALSE, Term};
use crate::solidity::ast::Node;

/// Every function that can be called from outside, with `receive` and `fallback`. Getters are not
/// among them, as they run no code of the contract's.
pub fn entry_points(code: Code<'_>) -> Vec<Node<'_>> {
    let mut seen = HashSet::new();
    let members = code.lineage.iter().flat_map(|contract| contract.list("nodes"));
    let selector = |member: &Node| member.0["functionSelector"].as_str().map(str::to_owned);
    let variables = members.clone().filter(|it| it.kind() == "VariableDeclaration");
    let getters: HashSet<_> = variables.filter_map(|it| selector(&it)).collect();
    let callable = members.filter(|it| {
        it.kind() == "FunctionDefinition"
            && selector(it).is_none_or(|selector| !getters.contains(&selector))
            && !is_constructor(it)
            && matches!(it.string("visibility"), "public" | "external")
            && it.get("body").present().is_some()
    });
    callable.filter(|function| seen.insert(signature(*function))).collect()
}

/// What an override has in common with what it overrides.
fn signature(definition: Node<'_>) -> (&str, &str, &str, Vec<String>) {
    let types = definition.parameters().map(|it| it.type_id().replace("_calldata", "_memory"));
    (definition.kind(), definition.string("kind"), definition.name(), types.collect())
}

fn is_constructor(member: &Node) -> bool {
    member.string("kind") == "constructor"
}

fn constructor_of(contract: Node<'_>) -> Option<Node<'_>> {
    contract.list("nodes").find(is_constructor)
}

impl<'a> Executor<'a, '_> {
    /// Calls a function from outside, with any arguments.
    pub fn enter(mut self, function: Node<'a>) -> Outcome<Run<'a>> {
        let frame = self.open(function, Vec::new())?;
        let arguments = self.take_message(frame);
        self.run_from(frame, 0)?;
        Ok(self.finish(arguments))
    }

    /// A call that is not looked into, where there is no state to follow.
    pub fn skip(self) -> Run<'a> {
        self.finish(Vec::new())
    }

    /// Runs the initial values and the constructors, in the order of the IR pipeline. The other
    /// pipeline takes all initial values first, so the order must not matter.
    pub fn deploy(mut self) -> Outcome<Run<'a>> {
        let lineage = self.code.lineage;
        let (mut frames, mut arguments) = (Vec::new(), Vec::new());
        for (index, &contract) in lineage.iter().enumerate() {
            let start = self.accesses.len();
            let values = self.base_arguments(contract, &frames)?;
            self.current = 0;
            self.check_order(0..start, start)?;
            frames.push(self.open(constructor_of(contract).unwrap_or(contract), values)?);
            if index == 0 {
                arguments = self.take_message(frames[0]);
            }
        }
        let mut unordered = vec![(0, self.accesses.len())];
        for (contract, frame) in lineage.iter().zip(frames).rev() {
            let start = self.accesses.len();
            self.current = frame;
            let variables = contract.list("nodes").filter(|it| it.kind() == "VariableDeclaration");
            for variable in variables.filter(|it| !it.flag("constant")) {
                if let Some(value) = variable.get("value").present() {
                    let value = self.expression(value)?;
                    self.store(Target::Storage(Place::variable(variable.id())), value)?;
                }
            }
            unordered.iter().try_for_each(|&(from, to)| self.check_order(from..to, start))?;
            let start = self.accesses.len();
            self.run_from(frame, 0)?;
            unordered.push((start, self.accesses.len()));
        }
        Ok(self.finish(arguments))
    }

    /// What a derived contract gives to a base's constructor. `frames` are theirs, in order.
    fn base_arguments(&mut self, base: Node, frames: &[usize]) -> Outcome<Vec<Value>> {
        for (&derived, &frame) in self.code.lineage.iter().zip(frames) {
            let listed = derived.list("baseContracts").map(|it| (it, it.get("baseName")));
            let invoked = constructor_of(derived).into_iter().flat_map(|it| it.list("modifiers"));
            let mut uses = listed.chain(invoked.map(|it| (it, it.get("modifierName"))));
            let gives = |(it, name): &(Node, Node)| {
                name.0["referencedDeclaration"] == base.id() && it.list("arguments").count() > 0
            };
            if let Some((given, _)) = uses.find(gives) {
                self.current = frame;
                return self.operands(given.list("arguments"));
            }
        }
        Ok(Vec::new())
    }

    /// The inputs of a frame that is entered from outside.
    fn take_message(&mut self, frame: usize) -> Vec<(Node<'a>, Option<Term>)> {
        let Frame { definition, locals, .. } = &self.frames[frame];
        let input = |parameter: Node<'a>| match locals[&parameter.id()].value {
            Value::Word(term) | Value::Text(term) => (parameter, Some(term)),
            _ => (parameter, None),
        };
        let arguments = definition.parameters().map(input).collect();
        if !matches!(definition.string("stateMutability"), "payable" | "") {
            let is_unpaid = self.terms.is(self.message.value, 0);
            self.require(is_unpaid);
        }
        arguments
    }

    fn finish(self, arguments: Vec<(Node<'a>, Option<Term>)>) -> Run<'a> {
        let Self { message, path, reads, strays, .. } = self;
        Run { message, arguments, succeeds: path, reads, strays }
    }

    /// Makes a new frame the current one. A parameter with no value is arbitrary.
    fn open(&mut self, definition: Node<'a>, values: Vec<Value>) -> Outcome<usize> {
        let locals = HashMap::new();
        self.current = self.frames.len();
        self.frames.push(Frame {
            definition,
            locals,
            returned: FALSE,
            is_unchecked: false,
            rest: None,
        });
        let values = values.into_iter().chain(std::iter::repeat(Value::Unknown));
        definition
            .parameters()
            .zip(values)
            .try_for_each(|(it, value)| self.declare(it, Some(value)))?;
        definition.results().try_for_each(|result| self.declare(result, None))?;
        Ok(self.current)
    }

    pub(super) fn invoke(&mut self, function: Node<'a>, values: Vec<Value>) -> Outcome<Value> {
        function.get("body").present().ok_or("calls a function that has no body")?;
        let caller = self.current;
        let frame = self.open(function, values)?;
        self.run_from(frame, 0)?;
        let mut results: Vec<_> = function.results().map(|it| self.local(it.id())).collect();
        self.current = caller;
        Ok(if results.len() == 1 { results.remove(0) } else { Value::Tuple(results) })
    }

    /// Runs a function's modifiers from the one given, then its body, and ends in its frame.
    fn run_from(&mut self, frame: usize, first_modifier: usize) -> Outcome {
        self.current = frame;
        let (function, program) = (self.frame().definition, self.code.program);
        let invocations = function.list("modifiers").enumerate().skip(first_modifier);
        let mut invocations =
            invocations.map(|(at, it)| (at, it, program.referenced(it.get("modifierName"))));
        // A constructor lists its bases among its modifiers.
        let next =
            invocations.find(|(.., it)| it.is_none_or(|it| it.kind() != "ContractDefinition"));
        if let Some((index, invocation, declared)) = next {
            let is_qualified = invocation.get("modifierName").name().contains('.');
            let resolve = |it| if is_qualified { Some(it) } else { self.overriding(it, 0) };
            let modifier = declared.and_then(resolve).ok_or("has a modifier that is not found")?;
            let values = self.operands(invocation.list("arguments"))?;
            self.open(modifier, values)?;
            self.frame().rest = Some((frame, index + 1));
        }
        let body = self.frame().definition.get("body");
        self.statement(body)?;
        let returned = std::mem::replace(&mut self.frame().returned, FALSE);
        self.path = self.terms.or(self.path, returned);
        self.current = frame;
        Ok(())
    }

    /// Runs what a modifier's `_` stands for. The pipelines differ on what a second run sees.
    pub(super) fn run_rest(&mut self) -> Outcome {
        let modifier = self.current;
        let (frame, next) =
            self.frame().rest.take().ok_or("has a modifier with more than one `_`")?;
        self.run_from(frame, next)?;
        self.current = modifier;
        Ok(())
    }

    /// What a virtual function or modifier resolves to, leaving out the most derived contracts.
    pub(super) fn overriding(&mut self, declared: Node<'a>, skipped: usize) -> Option<Node<'a>> {
        if declared.string("visibility") == "private" || self.rank(declared).is_none() {
            return Some(declared);
        }
        let wanted = signature(declared);
        let members = self.code.lineage[skipped..].iter().flat_map(|it| it.list("nodes"));
        let mut named =
            members.inspect(|_| self.terms.work += 1).filter(|it| it.name() == declared.name());
        named.find(|it| signature(*it) == wanted && it.get("body").present().is_some())
    }

    /// What `super` resolves to from the current function.
    pub(super) fn inherited(&mut self, declared: Node<'a>) -> Option<Node<'a>> {
        let definition = self.frames[self.current].definition;
        let own = self.code.lineage.iter().position(|it| it.id() == definition.id());
        self.overriding(declared, own.or(self.rank(definition))? + 1)
    }

    /// The position in the lineage of the contract that declares it.
    fn rank(&self, member: Node) -> Option<usize> {
        let scope = self.code.program.scope(member)?;
        self.code.lineage.iter().position(|contract| contract.id() == scope.id())
    }
}
