//! What a contract declares, in the form that expressions are evaluated with.

use std::collections::HashMap;

use super::parse::{Expression, parse};
use crate::solidity::ast::Node;
use crate::verify::Subject;
use crate::verify::layout::Layout;

#[derive(Default)]
pub struct Names {
    pub layout: Option<Layout>,
    /// Constants, and immutables that are set in one place: what they are set to.
    pub fixed: HashMap<String, Expression>,
    pub enums: HashMap<String, Vec<String>>,
    /// The parameters and result of each function that only returns an expression.
    pub formulas: HashMap<String, (Vec<String>, Expression)>,
}

impl Names {
    pub fn read(subject: &Subject) -> Self {
        let expression = |node: Node| parse(subject.program.text(node));
        let mut names = Self { layout: subject.layout.clone(), ..Self::default() };
        let (mut immutables, mut functions) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let declared: Vec<_> = subject.members().chain(subject.unit.list("nodes")).collect();
        for &node in declared.iter().rev() {
            let name = node.name().to_owned();
            match node.kind() {
                "EnumDefinition" => {
                    let members = node.list("members").map(|member| member.name().into());
                    names.enums.insert(name, members.collect());
                }
                "FunctionDefinition" => functions.entry(name).or_default().push(node),
                _ if node.flag("constant") || node.string("mutability") == "immutable" => {
                    immutables
                        .insert(node.id(), (name, Vec::from_iter(node.get("value").present())));
                }
                _ => {}
            }
        }
        for (name, definitions) in functions {
            let [only] = definitions[..] else { continue };
            let statements: Vec<_> = only.get("body").list("statements").collect();
            let [statement] = statements[..] else { continue };
            if let ("Return", Some(result)) =
                (statement.kind(), expression(statement.get("expression")))
            {
                let parameters = only.parameters().map(|it| it.name().into()).collect();
                names.formulas.insert(name, (parameters, result));
            }
        }
        // A base's constructor has parameters of its own, which a deployment does not give.
        let own = subject.lineage.iter().take(1).flat_map(|contract| contract.list("nodes"));
        let constructor = own.filter(|node| node.function_name() == "constructor");
        for statement in constructor.flat_map(|node| node.get("body").list("statements")) {
            let assignment = statement.get("expression");
            let target = assignment.get("leftHandSide").0["referencedDeclaration"].as_i64();
            if let Some((_, values)) = target.and_then(|id| immutables.get_mut(&id)) {
                values.push(assignment.get("rightHandSide"));
            }
        }
        for (name, values) in immutables.into_values() {
            if let [only] = values[..] {
                names.fixed.extend(expression(only).map(|value| (name, value)));
            }
        }
        names
    }
}
