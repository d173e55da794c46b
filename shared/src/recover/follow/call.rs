//! Follows calls, and the modifiers of what is called.

use super::expression::Values;
use super::path::{Flow, joined};
use super::{Follower, Path, Wrote};
use crate::recover::holder::without_indices;
use crate::recover::term::Term;
use crate::solidity::ast::Node;
use crate::solidity::dispatch::{call_kind, most_derived, resolve};

impl<'a> Follower<'a> {
    /// Runs a function from one of its modifiers on.
    pub(super) fn run(&mut self, function: Node<'a>, first: usize, paths: Vec<Path>) -> Vec<Path> {
        let mut invocations = function.list("modifiers").enumerate().skip(first);
        let next = invocations.find_map(|(at, invocation)| {
            let declared = self.code.program.referenced(invocation.get("modifierName"))?;
            // A lock against re-entry says nothing about the machine.
            let is_lock = declared.name().to_lowercase().contains("reentra");
            let modifier = most_derived(declared, &self.code.lineage);
            (declared.kind() == "ModifierDefinition" && !is_lock)
                .then_some((at, invocation, modifier))
        });
        self.calls.push((function, next.map_or(0, |(at, ..)| at + 1)));
        let mut paths = match next {
            None => self.statement(function.get("body"), paths),
            Some((_, invocation, modifier)) => {
                let arguments: Vec<_> = invocation.list("arguments").collect();
                let ways = paths.into_iter().flat_map(|path| self.evaluate_all(&arguments, path));
                let bound = ways.map(|(path, terms)| bind(modifier, path, terms)).collect();
                self.statement(modifier.get("body"), bound)
            }
        };
        self.calls.pop();
        paths.iter_mut().for_each(|path| path.flow = Flow::Running);
        paths
    }

    pub(super) fn call(&mut self, node: Node<'a>, path: Path) -> Values {
        let callee = node.get("expression");
        let caller = self.calls.last().map(|(function, _)| *function);
        let declared = resolve(&self.code.program, &self.code.lineage, caller, callee);
        let is_struct = node.string("kind") == "structConstructorCall";
        let mut arguments =
            in_order(node, declared.filter(|_| is_struct || call_kind(callee) == "internal"));
        if declared.is_some_and(|it| it.parameters().count() > arguments.len()) {
            arguments.insert(0, callee.get("expression"));
        }
        let mut values = Vec::new();
        for (path, terms) in self.evaluate_all(&arguments, path) {
            values.extend(self.apply(node, declared, path, terms));
        }
        values
    }

    fn apply(
        &mut self,
        node: Node<'a>,
        declared: Option<Node<'a>>,
        mut path: Path,
        terms: Vec<Term>,
    ) -> Values {
        let (callee, holder) = (node.get("expression"), self.holder);
        let listed = terms.iter().map(Term::to_string).collect::<Vec<_>>().join(", ");
        let text = format!("{}({listed})", self.code.program.text(callee));
        let (exact, unknown) = (Term::from_parts(&text, &terms), Term::new(&text, false));
        let kind = match node.string("kind") {
            "functionCall" => call_kind(callee),
            other => other,
        };
        match (kind, declared) {
            ("typeConversion", _) => match &terms[..] {
                [only] if callee.type_id().contains("address_payable") => {
                    vec![(path, only.clone())]
                }
                _ => vec![(path, exact.valued(terms.first().and_then(|it| it.known)))],
            },
            ("structConstructorCall", _) => {
                let fields = declared.into_iter().flat_map(stored_fields);
                let state = fields.zip(&terms).find(|(field, _)| field.id() == holder.leaf.id());
                vec![(path, unknown.valued(state.and_then(|(_, term)| term.known)))]
            }
            ("require" | "assert", _) => {
                let path = terms.first().and_then(|test| path.assuming(test));
                path.map(|path| (path, unknown)).into_iter().collect()
            }
            ("revert", _) => Vec::new(),
            ("event", Some(event)) => {
                path.events.push((event.id(), path.wrote > Wrote::Nothing));
                vec![(path, unknown)]
            }
            ("arraypush", _)
                if without_indices(callee.get("expression")).name() == holder.root.name() =>
            {
                let blank = Term::new("0", false).valued(Some(0));
                path.names.insert(holder.root.name().into());
                let paths = self.set_state(path, terms.first().unwrap_or(&blank), Wrote::Element);
                paths.into_iter().map(|path| (path, unknown.clone())).collect()
            }
            ("internal" | "delegatecall", Some(function)) if self.can_enter(function, &terms) => {
                self.inline(function, path, terms, &exact)
            }
            ("keccak256", _) => vec![(path, exact)],
            _ => {
                let reads = ["_view", "_pure"].iter().any(|it| {
                    callee.type_id().split('$').next().is_some_and(|head| head.ends_with(it))
                });
                if matches!(kind, "baredelegatecall" | "barecallcode") {
                    self.doubts.insert("delegates to other code, which was not read");
                }
                path.called_out |= !reads;
                vec![(path, unknown)]
            }
        }
    }

    /// A pure function of unknown values tells nothing.
    fn can_enter(&self, function: Node, terms: &[Term]) -> bool {
        let is_opaque = function.string("stateMutability") == "pure"
            && !terms.is_empty()
            && terms.iter().all(|term| term.known.is_none());
        function.get("body").present().is_some()
            && !is_opaque
            && self.calls.iter().all(|(caller, _)| caller.id() != function.id())
    }

    /// `called` is the call as it is written, which says more than a public function's insides.
    fn inline(
        &mut self,
        function: Node<'a>,
        path: Path,
        terms: Vec<Term>,
        called: &Term,
    ) -> Values {
        let (locals, result) = (path.locals.clone(), path.result.clone());
        let is_public = function.string("visibility") == "public" && function.is_read_only();
        let entry = bind(function, Path { result: None, ..path }, terms);
        let mut ends = self.run(function, 0, vec![entry]);
        for path in &mut ends {
            let named = function.results().next().and_then(|it| path.locals.get(&it.id()));
            let returned =
                path.result.take().filter(|term| !term.text.is_empty()).or(named.cloned());
            path.result = returned.filter(|_| function.results().count() == 1);
            path.locals = locals.clone();
        }
        let finish = |mut path: Path| {
            let term = match std::mem::replace(&mut path.result, result.clone()) {
                Some(term) if term.known.is_some() || term.is_exact && !is_public => term,
                _ => Term::new(&called.text, called.is_exact && is_public),
            };
            (path, term)
        };
        joined(ends).into_iter().map(finish).collect()
    }
}

fn bind(function: Node, mut path: Path, terms: Vec<Term>) -> Path {
    path.locals.extend(function.parameters().map(Node::id).zip(terms));
    path
}

/// Old compilers let a struct with a mapping be built, without it.
fn stored_fields(record: Node) -> impl Iterator<Item = Node> {
    record.list("members").filter(|field| field.get("typeName").kind() != "Mapping")
}

/// A call's arguments, with named ones in the order of their declarations.
fn in_order<'a>(call: Node<'a>, declared: Option<Node<'a>>) -> Vec<Node<'a>> {
    let names = call.list("names").filter_map(|name| name.0.as_str());
    let mut named: Vec<_> = names.zip(call.list("arguments")).collect();
    let Some(declared) = declared.filter(|_| !named.is_empty()) else {
        return call.list("arguments").collect();
    };
    named.sort_by_key(|(name, _)| {
        declared.parameters().chain(declared.list("members")).position(|it| it.name() == *name)
    });
    named.into_iter().map(|(_, argument)| argument).collect()
}
