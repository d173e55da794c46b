//! Plants one fault at a time in a contract that obeys its machine, to measure what finds them.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Matching, StateVariable, Step, Subject, ValueKind};
use crate::fsm::Fsm;
use crate::solidity::ast::Node;
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    DroppedGuard,
    WrongTarget,
    MissingMove,
    DroppedRole,
    HiddenFunction,
}

impl Fault {
    pub const ALL: [Self; 5] = [
        Self::DroppedGuard,
        Self::WrongTarget,
        Self::MissingMove,
        Self::DroppedRole,
        Self::HiddenFunction,
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mutant {
    pub fault: Fault,
    /// The function that is changed or added.
    pub function: String,
    pub source: String,
}

/// What a hidden function asks before it moves the state: its parameter, and its check.
const OBSTACLES: [(&str, &str); 3] = [
    ("", ""),
    ("uint256 pin_", "require(pin_ == 7_340_033); "),
    ("", "require(block.timestamp >= 1_900_000_000); "),
];

pub fn mutants(fsm: &Fsm, subject: &Subject, matching: &Matching, source: &str) -> Vec<Mutant> {
    let mut variables: Vec<_> =
        matching.machines.iter().filter_map(|it| it.variable.clone()).collect();
    // A machine with no state variable is spread over the contract's flags.
    if matching.machines.iter().any(|it| it.variable.is_none() && it.states.len() > 1) {
        let all = super::matching::candidates(subject).into_iter();
        variables.extend(all.filter(|it| it.kind == ValueKind::Bool && !it.is_keyed()));
    }
    let mut planter = Planter { subject, source, variables, mutants: Vec::new() };
    let own = subject.members().filter(|it| subject.program.own_span(*it).is_some());
    for function in own.filter(|it| it.kind() == "FunctionDefinition") {
        let mut declared = fsm.functions.iter();
        let declared =
            declared.find(|it| matching.function(&it.name) == Some(function.function_name()));
        let Some(declared) = declared.filter(|it| !it.internal) else { continue };
        let is_restricted =
            !declared.only_in.is_empty() || fsm.actions().any(|it| it == declared.name);
        planter.plant_in(function, is_restricted, !declared.callers.is_empty());
    }
    planter.hide_functions();
    planter.mutants
}

struct Planter<'a> {
    subject: &'a Subject<'a>,
    source: &'a str,
    variables: Vec<StateVariable>,
    mutants: Vec<Mutant>,
}

impl<'a> Planter<'a> {
    fn plant_in(&mut self, function: Node<'a>, is_restricted: bool, has_callers: bool) {
        let (name, mut has_role) = (function.function_name(), has_callers);
        for (check, condition) in self.checks(function) {
            let blank = if check.kind() == "ModifierInvocation" { "" } else { "{}" };
            if self.reach(condition).any(|node| self.variable_of(node).is_some()) {
                if is_restricted {
                    self.replace(Fault::DroppedGuard, name, check, blank);
                }
            } else if has_role
                && self.reach(condition).any(|it| it.string("memberName") == "sender")
            {
                // The callers are checked first; a later check belongs to the body.
                has_role = false;
                self.replace(Fault::DroppedRole, name, check, blank);
            }
        }
        for statement in descendants(function).filter(|it| it.kind() == "ExpressionStatement") {
            let expression = statement.get("expression");
            let Some(variable) = self.reach(expression).find_map(|it| self.written(it)) else {
                continue;
            };
            let value =
                expression.list("arguments").next().unwrap_or(expression.get("rightHandSide"));
            let other = self.other_value(variable, self.subject.program.text(value));
            self.replace(Fault::MissingMove, name, statement, "{}");
            if let Some(other) = other {
                self.replace(Fault::WrongTarget, name, value, &other);
            }
        }
    }

    /// Each thing that can stop a function, with the code that decides, in the source's order.
    fn checks(&self, function: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
        let mut checks: Vec<_> = function.list("modifiers").map(|it| (it, it)).collect();
        for node in descendants(function.get("body")) {
            let call = node.get("expression");
            if node.kind() == "IfStatement" {
                let branches = [node.get("trueBody"), node.get("falseBody")];
                let reverts = branches.into_iter().filter_map(only_revert);
                checks.extend(reverts.map(|it| (it, node.get("condition"))));
            } else if node.kind() == "ExpressionStatement" && call.kind() == "FunctionCall" {
                let helper = self.subject.program.referenced(call.get("expression"));
                if call.get("expression").name() == "require" {
                    checks.extend(call.list("arguments").next().map(|it| (node, it)));
                } else if helper.is_some_and(Node::is_read_only) {
                    checks.push((node, call));
                }
            }
        }
        checks.sort_by_key(|(check, _)| self.subject.program.own_span(*check));
        checks
    }

    /// Everything in a node, and in the functions and modifiers that it uses.
    fn reach(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let (mut pending, mut entered) = (vec![node], HashSet::new());
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let used = self
                .subject
                .program
                .referenced(node)
                .filter(|it| it.get("body").present().is_some());
            pending.extend(node.children().chain(used.filter(|it| entered.insert(it.id()))));
            Some(node)
        })
    }

    fn variable_of(&self, node: Node) -> Option<&StateVariable> {
        self.variables.iter().find(|it| node.0["referencedDeclaration"] == it.ast_id)
    }

    fn written(&self, node: Node) -> Option<&StateVariable> {
        let target = match node.string("operator") {
            "=" => node.get("leftHandSide"),
            "delete" => node.get("subExpression"),
            _ => return None,
        };
        self.variable_of(target).or(self.variable_of(target.root()))
    }

    /// The next value of an enum or an integer, as the code would write it.
    fn other_value(&self, variable: &StateVariable, written: &str) -> Option<String> {
        let name = written.rsplit('.').next()?;
        let live: Vec<_> =
            variable.values.iter().filter(|it| !["None", "0"].contains(&&*it.name)).collect();
        let next = live[(live.iter().position(|it| it.name == name)? + 1) % live.len()];
        let is_other = variable.kind != ValueKind::Bool && next.name != name;
        is_other.then(|| format!("{}{}", &written[..written.len() - name.len()], next.name))
    }

    /// Adds a function that sets each variable, to the contract that declares it.
    fn hide_functions(&mut self) {
        for variable in self.variables.clone() {
            let program = &self.subject.program;
            let owner = program.declaration(variable.root_ast_id).and_then(|it| program.scope(it));
            let end = owner.and_then(|it| program.own_span(it)).map(|span| span.end - 1);
            let (Some(end), Some(last)) = (end, variable.values.last()) else { continue };
            let value = match variable.kind {
                ValueKind::Enum => format!("{}.{}", variable.type_name, last.name),
                _ => last.name.clone(),
            };
            let keys = variable.steps.iter().filter_map(|step| match step {
                Step::Field { .. } => None,
                Step::Index { .. } => Some("uint256".into()),
                Step::Key { type_name } => Some(type_name.replace("string", "string memory")),
            });
            let names = ["a_", "b_", "c_", "d_"];
            let keys: Vec<_> =
                keys.zip(names).map(|(kind, name)| format!("{kind} {name}")).collect();
            for (parameter, check) in OBSTACLES {
                let all = keys.iter().map(String::as_str).chain([parameter]);
                let parameters = all.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(", ");
                let place = variable.expression(&names);
                let code = format!(
                    "\n    function tidy({parameters}) external {{ {check}{place} = {value}; }}\n"
                );
                self.splice(Fault::HiddenFunction, "tidy", Span::new(end, end), &code);
            }
        }
    }

    fn replace(&mut self, fault: Fault, function: &str, node: Node, code: &str) {
        let Some(mut span) = self.subject.program.own_span(node) else { return };
        // A statement's span stops before its semicolon.
        if code == "{}" && self.source.get(span.end..).is_some_and(|rest| rest.starts_with(';')) {
            span.end += 1;
        }
        self.splice(fault, function, span, code);
    }

    fn splice(&mut self, fault: Fault, function: &str, span: Span, code: &str) {
        let mut source = self.source.to_owned();
        source.replace_range(span.within(self.source), code);
        self.mutants.push(Mutant { fault, function: function.into(), source });
    }
}

fn descendants(node: Node) -> impl Iterator<Item = Node> {
    let mut pending = vec![node];
    std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children())))
}

/// The statement, if a branch does nothing but revert.
fn only_revert(branch: Node) -> Option<Node> {
    let statements: Vec<_> = branch.list("statements").collect();
    let only = if let [only] = statements[..] { only } else { branch };
    let callee = only.get("expression").get("expression").name();
    (only.kind() == "RevertStatement" || callee == "revert").then_some(only)
}
