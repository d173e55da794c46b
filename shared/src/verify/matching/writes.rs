//! What each function assigns, by itself or through the functions and modifiers that it uses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{StateValue, StateVariable};
use crate::solidity::ast::{Node, Program};
use crate::verify::Subject;

/// From the id of a variable or field to the values that it is plainly given.
type Assigned = BTreeMap<i64, BTreeSet<(String, Option<u64>)>>;
/// By name, what a call of a virtual function or modifier may run in its place.
type Overrides<'a> = HashMap<&'a str, Vec<Node<'a>>>;

pub struct Writes {
    by_function: HashMap<String, Assigned>,
    /// Functions that may write a variable without naming it.
    indirect: HashSet<String>,
    /// The values in declarations.
    declared: Assigned,
    constants: Vec<StateValue>,
}

impl Writes {
    pub fn read(subject: &Subject) -> Self {
        let program = &subject.program;
        let (mut by_function, mut declared) = (HashMap::<_, Assigned>::new(), Assigned::new());
        let (mut constants, mut overrides) = (Vec::new(), Overrides::new());
        let mut indirect = HashSet::new();
        for member in subject.members().filter(|it| it.get("overrides").present().is_some()) {
            overrides.entry(member.name()).or_default().push(member);
        }
        for member in subject.members() {
            if member.kind() == "FunctionDefinition" {
                let assigned = by_function.entry(member.function_name().to_owned()).or_default();
                if collect(program, &overrides, member, assigned) {
                    indirect.insert(member.function_name().to_owned());
                }
            } else if member.flag("constant") {
                let name = member.name().into();
                constants
                    .extend(number(member.get("value")).map(|number| StateValue { name, number }));
            } else if let Some(value) = member.get("value").present() {
                declared.insert(member.id(), values(program, value).collect());
            }
        }
        Self { by_function, indirect, declared, constants }
    }

    /// Whether its code has a write to the variable. `None` if that code is in an import, or
    /// writes storage that it does not name.
    pub fn can_write(&self, function: &str, variable: &StateVariable) -> Option<bool> {
        let assigned = self.by_function.get(function)?;
        let names_it =
            [variable.ast_id, variable.root_ast_id].iter().any(|it| assigned.contains_key(it));
        (names_it || !self.indirect.contains(function)).then_some(names_it)
    }

    /// The names of the values that a function gives to the variable.
    pub(super) fn given(&self, function: &str, variable: &StateVariable) -> BTreeSet<&str> {
        let values = self.by_function.get(function).and_then(|it| it.get(&variable.ast_id));
        values.into_iter().flatten().map(|(name, _)| name.as_str()).collect()
    }

    /// The name of the value that the variable starts with, if the code gives it one.
    pub(super) fn first(&self, variable: &StateVariable) -> Option<&str> {
        let declared = self.declared.get(&variable.ast_id).and_then(|it| it.first());
        let constructed = self.given("constructor", variable).pop_first();
        constructed.or(declared.map(|(name, _)| name.as_str()))
    }

    /// The constants and numbers that an integer is given anywhere.
    pub(super) fn numbers(&self, variable: &StateVariable) -> Vec<StateValue> {
        let all = self.by_function.values().chain([&self.declared]);
        let given = all.filter_map(|assigned| assigned.get(&variable.ast_id)).flatten();
        let given: BTreeSet<_> = given.filter_map(|(name, it)| Some(((*it)?, name))).collect();
        given.into_iter().map(|(number, name)| StateValue { name: name.clone(), number }).collect()
    }

    pub(super) fn constants(&self) -> &[StateValue] {
        &self.constants
    }
}

/// True if it also writes through a storage pointer, a whole struct or assembly.
fn collect<'a>(
    program: &Program<'a>,
    overrides: &Overrides<'a>,
    function: Node<'a>,
    assigned: &mut Assigned,
) -> bool {
    let mut is_indirect = false;
    let (mut pending, mut entered) = (vec![function], HashSet::from([function.id()]));
    while let Some(node) = pending.pop() {
        pending.extend(node.children());
        let is_code = |it: &Node| matches!(it.kind(), "FunctionDefinition" | "ModifierDefinition");
        let called = program.referenced(node).filter(is_code);
        let others = called.filter(|it| it.flag("virtual")).and_then(|it| overrides.get(it.name()));
        let called = called.into_iter().chain(others.into_iter().flatten().copied());
        pending.extend(called.filter(|it| entered.insert(it.id())));
        is_indirect |= node.kind() == "InlineAssembly";
        let target = match (node.kind(), node.string("operator")) {
            ("Assignment", _) => node.get("leftHandSide"),
            ("UnaryOperation", "delete" | "++" | "--") => node.get("subExpression"),
            ("MemberAccess", _) if node.string("memberName") == "push" => node.get("expression"),
            _ => continue,
        };
        is_indirect |=
            target.type_id().contains("t_struct") && target.type_id().ends_with("_storage");
        for id in declarations(target) {
            is_indirect |=
                program.declaration(id).is_some_and(|it| it.string("storageLocation") == "storage");
            let given = assigned.entry(id).or_default();
            if node.string("operator") == "=" {
                given.extend(values(program, node.get("rightHandSide")));
            }
        }
    }
    is_indirect
}

/// The ids of the variables and fields that an assignment to this writes.
fn declarations(target: Node) -> Vec<i64> {
    let (mut pending, mut ids) = (vec![target], Vec::new());
    while let Some(target) = pending.pop() {
        match target.kind() {
            "IndexAccess" => pending.push(target.get("baseExpression")),
            "TupleExpression" => pending.extend(target.list("components")),
            _ => ids.extend(target.0["referencedDeclaration"].as_i64()),
        }
    }
    ids
}

/// The enum members, constants and literals that an expression chooses among.
fn values<'a>(
    program: &Program<'a>,
    expression: Node<'a>,
) -> impl Iterator<Item = (String, Option<u64>)> {
    let mut pending = vec![expression];
    std::iter::from_fn(move || {
        loop {
            let node = pending.pop()?;
            let constant = program.referenced(node).filter(|it| it.flag("constant"));
            match (node.kind(), constant) {
                (_, Some(it)) => return Some((it.name().into(), number(it.get("value")))),
                ("Literal", _) => return Some((node.string("value").into(), number(node))),
                ("MemberAccess", _) => return Some((node.string("memberName").into(), None)),
                ("Conditional", _) => {
                    pending.extend([node.get("trueExpression"), node.get("falseExpression")]);
                }
                _ => {}
            }
        }
    })
}

/// The compiler works out an expression of literals, and puts the result in its type.
fn number(expression: Node) -> Option<u64> {
    expression.type_id().strip_prefix("t_rational_")?.strip_suffix("_by_1")?.parse().ok()
}
