//! Follows a function through its modifiers and internal calls, noting what it requires and does.

use std::collections::{HashMap, HashSet};
use std::mem;
use std::rc::Rc;

use super::ast::{Node, Program};
use super::condition::Condition;
use super::dispatch::most_derived;
use super::term::{CLOCK, Origin, Reads, Term};
use crate::wire::{Guard, GuardKind, Payments};

/// Calls are followed this deep, and until this many nodes have been seen for one function.
const MAX_CALL_DEPTH: usize = 12;
const MAX_STEPS: usize = 5_000;

pub(super) struct Walker<'a> {
    pub program: &'a Program<'a>,
    /// The deployed contract and its bases, in which virtual calls are looked up.
    pub lineage: &'a [Node<'a>],
    /// The function or modifier being walked, and the ones that called it.
    pub stack: Vec<Node<'a>>,
    pub frame: Frame,
    /// Each variable written so far, and `?` for each other effect.
    pub effects: Vec<Rc<str>>,
    /// Variables given a fixed value on every path: a check of one no longer guards the entry.
    pub overwritten: HashSet<Rc<str>>,
    /// Each bool that was set on every path, with its value, in order.
    pub flags: Vec<(Rc<str>, Rc<str>)>,
    /// What the expression being evaluated has read so far.
    pub reads: Reads,
    /// What the tests of the enclosing branches read.
    pub deciding: Rc<Reads>,
    /// The first check or branch that depends on the clock.
    pub time_check: Option<Guard>,
    pub payments: Payments,
    pub branch_depth: usize,
    pub steps: usize,
}

/// What is known within one call.
pub(super) struct Frame {
    pub locals: HashMap<i64, Term>,
    /// What must hold for the code so far not to revert.
    pub required: Condition,
    /// What holds if it has returned by now.
    returned: Condition,
    pub results: Vec<Term>,
    /// In a modifier, how many effects came before its `_`.
    placeholder: Option<usize>,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            locals: HashMap::new(),
            required: Condition::default(),
            returned: Condition::never(),
            results: Vec::new(),
            placeholder: None,
        }
    }
}

impl<'a> Walker<'a> {
    pub fn new(program: &'a Program<'a>, lineage: &'a [Node<'a>]) -> Self {
        Self {
            program,
            lineage,
            stack: Vec::new(),
            frame: Frame::default(),
            effects: Vec::new(),
            overwritten: HashSet::new(),
            flags: Vec::new(),
            reads: Reads::new(),
            deciding: Rc::default(),
            time_check: None,
            payments: Payments::default(),
            branch_depth: 0,
            steps: 0,
        }
    }

    pub fn can_enter(&self, function: Node) -> bool {
        self.stack.len() < MAX_CALL_DEPTH
            && self.steps < MAX_STEPS
            && function.get("body").present().is_some()
            && self.stack.iter().all(|caller| caller.id() != function.id())
    }

    /// Walks a function or modifier, and returns how it ended.
    pub fn enter(&mut self, function: Node<'a>, arguments: Vec<Term>) -> Frame {
        let locals = function.parameters().map(Node::id).zip(arguments).collect();
        let outer = mem::replace(&mut self.frame, Frame { locals, ..Frame::default() });
        self.stack.push(function);
        function.list("modifiers").for_each(|invocation| self.modifier(invocation));
        self.statement(function.get("body"));
        if self.frame.returned.is_never() {
            let named = function.results();
            let assigned = named.filter_map(|result| self.frame.locals.get(&result.id()).cloned());
            self.frame.results.extend(assigned.collect::<Vec<_>>());
        }
        self.stack.pop();
        mem::replace(&mut self.frame, outer)
    }

    pub fn require(&mut self, condition: &Condition) {
        let unless_returned = self.frame.returned.or(condition).into_check("");
        self.frame.required = mem::take(&mut self.frame.required).and(&unless_returned);
    }

    /// All time checks have one key: a deadline can be worded in too many ways to compare them.
    pub fn note_time_check(&mut self, test: &Term, text: &str) {
        if self.time_check.is_none() && test.reads.contains(CLOCK) {
            self.time_check = Some(Guard::new(GuardKind::Time, CLOCK.into(), text));
        }
    }

    /// A bool that the function sets and then resets is a reentrancy lock: no effect, and no state.
    pub fn forget_locks(&mut self, frame: &mut Frame) {
        let mut first_values = HashMap::new();
        for (flag, value) in &self.flags {
            if *first_values.entry(flag).or_insert(value) != value {
                frame.required = mem::take(&mut frame.required).without_subject(flag);
                self.effects.retain(|effect| effect != flag);
            }
        }
    }

    /// Walks two paths of which `test` picks one. A path that reverts makes `text` a check.
    pub fn branch(&mut self, test: &Term, text: &str, mut path: impl FnMut(&mut Self, bool)) {
        let required = mem::take(&mut self.frame.required);
        let returned = mem::replace(&mut self.frame.returned, Condition::never());
        self.note_time_check(test, text);
        let deciding = Rc::new(&*self.deciding | &*test.reads);
        let deciding = mem::replace(&mut self.deciding, deciding);
        self.branch_depth += 1;
        let [yes, no] = [true, false].map(|taken| {
            path(self, taken);
            let returned = mem::replace(&mut self.frame.returned, Condition::never());
            (mem::take(&mut self.frame.required), returned.and(&test.when(taken)))
        });
        self.branch_depth -= 1;
        self.deciding = deciding;
        (self.frame.required, self.frame.returned) = (required, returned);
        if yes.0.is_never() && no.0.is_never() {
            self.require(&Condition::never());
        }
        self.require(&test.when(false).or(&yes.0).and(&test.when(true).or(&no.0)).into_check(text));
        self.frame.returned = self.frame.returned.or(&yes.1.or(&no.1));
    }

    fn modifier(&mut self, invocation: Node<'a>) {
        let declared = self.program.referenced(invocation.get("modifierName"));
        let Some(declared) = declared.filter(|node| node.kind() == "ModifierDefinition") else {
            return;
        };
        let modifier = most_derived(declared, self.lineage);
        let arguments = invocation.list("arguments").map(|node| self.evaluate(node)).collect();
        let flags = self.flags.len();
        let (start, overwritten) = (self.effects.len(), self.overwritten.clone());
        let Frame { mut required, placeholder, .. } = self.enter(modifier, arguments);
        // What a modifier writes after its `_` comes after every check of the function.
        self.overwritten = overwritten;
        let (before, after) = self.effects[start..].split_at(placeholder.unwrap_or(start) - start);
        // A reentrancy lock is undone on the way out: it is neither an effect nor a state.
        if !after.is_empty() && before == after {
            required = after.iter().fold(required, |rest, lock| rest.without_subject(lock));
            self.effects.truncate(start);
            self.flags.truncate(flags);
        }
        self.require(&required.named(self.program.text(invocation)));
    }

    fn statement(&mut self, node: Node<'a>) {
        self.steps += 1;
        match node.kind() {
            "Block" | "UncheckedBlock" => node.list("statements").for_each(|s| self.statement(s)),
            "IfStatement" => self.if_statement(node),
            "ForStatement" | "WhileStatement" | "DoWhileStatement" | "TryStatement" => {
                for part in node.children() {
                    self.perhaps(|walker| walker.statement(part));
                }
            }
            "TryCatchClause" => self.statement(node.get("block")),
            "ExpressionStatement" => self.statement(node.get("expression")),
            "VariableDeclarationStatement" => self.declare(node),
            "Return" => {
                let result = node.get("expression").present().map(|value| self.evaluate(value));
                self.frame.results.extend(result);
                self.frame.returned = Condition::default();
            }
            "RevertStatement" | "Throw" => self.require(&Condition::never()),
            "EmitStatement" => self.statement(node.get("eventCall")),
            "InlineAssembly" => self.assembly(node),
            "PlaceholderStatement" => self.frame.placeholder = Some(self.effects.len()),
            _ => drop(self.evaluate(node)),
        }
    }

    fn if_statement(&mut self, node: Node<'a>) {
        let test = self.evaluate(node.get("condition"));
        let text = format!("if ({})", self.program.text(node.get("condition")));
        let had_placeholder = self.frame.placeholder.is_some();
        self.branch(&test, &text, |walker, taken| {
            walker.statement(node.get(if taken { "trueBody" } else { "falseBody" }));
        });
        // The old way to write a modifier: `if (allowed) _;`.
        if !had_placeholder
            && self.frame.placeholder.is_some()
            && node.get("falseBody").present().is_none()
        {
            self.require(&test.when(true).into_check(&text));
        }
    }

    fn perhaps(&mut self, walk: impl Fn(&mut Self)) {
        self.branch(&Term::unknown(), "", |walker, taken| {
            if taken {
                walk(walker);
            }
        });
    }

    fn declare(&mut self, node: Node<'a>) {
        let value = node.get("initialValue").present().map(|value| self.evaluate(value));
        let Some(value) = value else { return };
        let variables = node.list("declarations");
        let value = if variables.clone().count() == 1 { value } else { value.blurred() };
        let declared = variables.filter_map(Node::present);
        self.frame.locals.extend(declared.map(|variable| (variable.id(), value.clone())));
    }

    /// Assembly is read only for payments: it may do anything, including to end the call.
    fn assembly(&mut self, node: Node<'a>) {
        let Some(function) = self.stack.last().copied() else { return };
        if !function.is_read_only() {
            self.effects.push(Term::unknown().text);
        }
        self.note_assembly_payments(node);
        self.frame.locals.retain(|_, term| term.origin != Origin::Constant);
        self.frame.locals.extend(function.results().map(|result| (result.id(), Term::unknown())));
        if self.program.text(node).contains("return(") {
            self.perhaps(|walker| walker.frame.returned = Condition::default());
        }
    }
}
