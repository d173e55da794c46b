//! Evaluates expressions. One may give several values, each on its own way.

use super::{Follower, Path, Wrote};
use crate::recover::holder::without_indices;
use crate::recover::term::Term;
use crate::solidity::ast::Node;
use crate::solidity::on_one_line;

pub type Values = Vec<(Path, Term)>;

impl<'a> Follower<'a> {
    pub(super) fn evaluate_on(&mut self, node: Node<'a>, paths: Vec<Path>) -> Values {
        paths.into_iter().flat_map(|path| self.evaluate(node, path)).collect()
    }

    pub(super) fn evaluate(&mut self, node: Node<'a>, path: Path) -> Values {
        if !self.spend(1) {
            return Vec::new();
        }
        self.depth += 1;
        let mut values = self.value_of(node, path);
        self.depth -= 1;
        if matches!(node.kind(), "MemberAccess" | "IndexAccess") {
            let state = values.first().filter(|_| self.holder.is_named_by(node));
            self.state_keys
                .extend(state.and_then(|it| self.holder.key_in(&it.1.text)).map(Into::into));
            let others = values.iter_mut().filter(|(_, term)| self.is_another_item(&term.text));
            others.for_each(|(_, term)| term.known = None);
        }
        values
    }

    /// Several expressions in turn.
    pub(super) fn evaluate_all(
        &mut self,
        nodes: &[Node<'a>],
        path: Path,
    ) -> Vec<(Path, Vec<Term>)> {
        let mut ways = vec![(path, Vec::new())];
        for node in nodes {
            let mut next = Vec::new();
            for (path, terms) in ways {
                let longer = |(path, term)| (path, [&terms[..], &[term]].concat());
                next.extend(self.evaluate(*node, path).into_iter().map(longer));
            }
            ways = next;
        }
        ways
    }

    fn combine(
        &mut self,
        nodes: &[Node<'a>],
        path: Path,
        make: impl Fn(&Path, &[Term]) -> Term,
    ) -> Values {
        let made = |(path, terms): (Path, Vec<Term>)| {
            let term = make(&path, &terms);
            (path, term)
        };
        self.evaluate_all(nodes, path).into_iter().map(made).collect()
    }

    fn source(&self, node: Node, is_exact: bool) -> Term {
        let text = self.code.program.text(node);
        Term::new(&on_one_line(&text[..text.floor_char_boundary(1024)]), is_exact)
    }

    fn value_of(&mut self, node: Node<'a>, path: Path) -> Values {
        let (holder, operator) = (self.holder, node.string("operator"));
        let state_if_named = |path: &Path| holder.is_named_by(node).then_some(path.state);
        match node.kind() {
            "Identifier" => self.identifier(node, path),
            "Literal" | "ElementaryTypeNameExpression" => {
                let number = node
                    .type_id()
                    .strip_prefix("t_rational_")
                    .and_then(|it| it.strip_suffix("_by_1"));
                let flag = (node.string("kind") == "bool")
                    .then(|| (node.string("value") == "true").into());
                let known = number.and_then(|it| it.parse().ok()).or(flag);
                vec![(path, self.source(node, true).valued(known))]
            }
            "MemberAccess" => {
                let (base, name) = (node.get("expression"), node.string("memberName"));
                let is_member = base.type_id().starts_with("t_type") && holder.is_of_its_type(node);
                let member = holder.members.iter().position(|it| is_member && *it == name);
                self.combine(&[base], path, |path, terms| {
                    let term = Term::from_parts(&format!("{}.{name}", terms[0].operand()), terms);
                    // A copy of the struct keeps the state that it was made with.
                    let state = state_if_named(path)
                        .map(|state| terms[0].known.filter(|_| !is_stored(base)).unwrap_or(state));
                    term.valued(member.map(|at| at as u64).or(state))
                })
            }
            "IndexAccess" => {
                let parts = [node.get("baseExpression"), node.get("indexExpression")];
                let values = self.combine(&parts, path, |path, terms| {
                    let term =
                        Term::from_parts(&format!("{}[{}]", terms[0].operand(), terms[1]), terms);
                    term.valued(
                        state_if_named(path).or(holder.is_its_record(node).then_some(path.state)),
                    )
                });
                self.keys.extend(
                    values.first().and_then(|(_, it)| holder.key_in(&it.text)).map(Into::into),
                );
                values
            }
            "BinaryOperation" if matches!(operator, "&&" | "||") => self.short_circuit(node, path),
            "BinaryOperation" => {
                let parts = [node.get("leftExpression"), node.get("rightExpression")];
                self.combine(&parts, path, |_, terms| {
                    Term::binary(operator, terms[0].clone(), terms[1].clone())
                })
            }
            "UnaryOperation" => self.unary(node, path),
            "Conditional" => {
                let [yes, no] = self.branch(node.get("condition"), vec![path]);
                let chosen = [("trueExpression", yes), ("falseExpression", no)].into_iter();
                chosen.flat_map(|(part, paths)| self.evaluate_on(node.get(part), paths)).collect()
            }
            "Assignment" => {
                let values = self.evaluate(node.get("rightHandSide"), path).into_iter();
                let assign = |(path, term): (Path, Term)| {
                    let term = if operator == "=" { term } else { Term::new("…", false) };
                    self.assign(node.get("leftHandSide"), path, &term)
                };
                values.flat_map(assign).collect()
            }
            "TupleExpression" => match node.list("components").collect::<Vec<_>>()[..] {
                [only] if !node.flag("isInlineArray") => self.evaluate(only, path),
                ref all => self.combine(all, path, |_, _| Term::new("…", false)),
            },
            "FunctionCall" => self.call(node, path),
            _ => vec![(path, self.source(node, false))],
        }
    }

    fn identifier(&mut self, node: Node<'a>, path: Path) -> Values {
        let id = node.0["referencedDeclaration"].as_i64().unwrap_or(-1);
        let declared = self.code.program.declaration(id);
        let name = if node.name() == "now" { "block.timestamp" } else { node.name() };
        let is_built_in =
            node.type_id().starts_with("t_magic") || ["now", "this"].contains(&node.name());
        let term = match (path.locals.get(&id), declared) {
            (Some(term), _) => term.clone(),
            (_, Some(constant)) if constant.flag("constant") => {
                let value = self.evaluate(constant.get("value"), Path::default()).pop();
                Term::new(name, true).valued(value.and_then(|(_, term)| term.known))
            }
            _ => {
                let is_state = self.holder.is_named_by(node)
                    || declared.is_some() && self.holder.is_its_record(node);
                Term::new(name, declared.is_some() || is_built_in)
                    .valued(is_state.then_some(path.state))
            }
        };
        vec![(path, term)]
    }

    /// The right side may revert, so it is left alone where the left one decides.
    fn short_circuit(&mut self, node: Node<'a>, path: Path) -> Values {
        let (operator, mut values) = (node.string("operator"), Vec::new());
        for (path, left) in self.evaluate(node.get("leftExpression"), path) {
            if left.known == Some((operator == "||").into()) {
                values.push((path, left));
                continue;
            }
            let right = self.evaluate(node.get("rightExpression"), path.clone());
            if right.is_empty() && left.known.is_none() {
                values.push((path, left.clone()));
            }
            values.extend(
                right
                    .into_iter()
                    .map(|(path, it)| (path, Term::binary(operator, left.clone(), it))),
            );
        }
        values
    }

    fn unary(&mut self, node: Node<'a>, path: Path) -> Values {
        let operand = node.get("subExpression");
        match node.string("operator") {
            "!" => self.combine(&[operand], path, |_, terms| terms[0].negated()),
            "delete" => self.assign(operand, path, &Term::new("0", false).valued(Some(0))),
            "++" | "--" => self.assign(operand, path, &Term::new("…", false)),
            sign => self.combine(&[operand], path, |_, it| {
                Term::from_parts(&format!("{sign}{}", it[0].operand()), it)
            }),
        }
    }

    /// Its value is the place that was written.
    fn assign(&mut self, target: Node<'a>, mut path: Path, value: &Term) -> Values {
        let local = |node: Node| {
            let id =
                node.0["referencedDeclaration"].as_i64().filter(|_| node.kind() == "Identifier");
            id.filter(|id| self.code.program.declaration(*id).is_none())
        };
        let (holder, base) = (self.holder, target.get("expression"));
        if target.kind() == "TupleExpression" {
            let mut paths = vec![path];
            for part in target.list("components").filter_map(Node::present) {
                let unknown = Term::new("…", false);
                paths = paths
                    .into_iter()
                    .flat_map(|it| self.assign(part, it, &unknown))
                    .map(|it| it.0)
                    .collect();
            }
            return paths.into_iter().map(|path| (path, value.clone())).collect();
        } else if let Some(id) = local(target) {
            let named = Term::new(target.name(), false).valued(value.known);
            let term = if value.is_exact { value.clone() } else { named };
            path.locals.insert(id, term.clone());
            return vec![(path, term)];
        } else if let Some(id) = local(base).filter(|_| !is_stored(base)) {
            let known = if holder.is_named_by(target) {
                value.known
            } else {
                path.locals.get(&id).and_then(|it| it.known)
            };
            path.locals.insert(id, Term::new(base.name(), false).valued(known));
            return vec![(path, value.clone())];
        }
        let mut values = Vec::new();
        for (mut path, place) in self.evaluate(target, path) {
            let named = without_indices(target);
            path.names.insert([named.string("memberName"), named.name()].concat().into());
            path.places.insert(place.text.clone());
            let is_whole =
                holder.is_its_record(target) && target.root().name() == holder.root.name();
            let moves =
                (is_whole || holder.is_named_by(target)) && !self.is_another_item(&place.text);
            let paths = if moves {
                self.state_keys.extend(holder.key_in(&place.text).map(Into::into));
                self.set_state(path, value, if is_whole { Wrote::Record } else { Wrote::State })
            } else {
                vec![path]
            };
            values.extend(paths.into_iter().map(|path| (path, Term::new(&place.text, false))));
        }
        values
    }
}

fn is_stored(node: Node) -> bool {
    node.type_id().trim_end_matches("_ptr").ends_with("_storage")
}
