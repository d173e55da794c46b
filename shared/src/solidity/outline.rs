//! Lists a source's contracts, with what each function does and checks.

use std::collections::HashSet;

use super::ast::{Node, Program, SourceUnit};
use super::body::judge;
use super::term::{Origin, Term};
use super::walk::Walker;
use crate::wire::{Contract, FunctionOutline};

/// The contracts that `own` defines. Sizes and artifacts are not in the tree, and are left empty.
pub fn outline(own: SourceUnit, imports: &[SourceUnit]) -> Vec<Contract> {
    let program = Program::new(own, imports);
    let file = Node(own.ast);
    let contracts = file.list("nodes").filter(|node| node.kind() == "ContractDefinition");
    contracts.map(|definition| contract(&program, file, definition)).collect()
}

fn contract<'a>(program: &'a Program<'a>, file: Node<'a>, definition: Node<'a>) -> Contract {
    let lineage = program.lineage(definition);
    let members = || lineage.iter().flat_map(|contract| contract.list("nodes"));
    let mut signatures = HashSet::new();
    let functions = members().filter_map(|member| {
        let (name, parameters) = signature(member)?;
        let is_base_constructor = name == "constructor" && member.0["scope"] != definition.id();
        let is_new = !is_base_constructor && signatures.insert((name, parameters.clone()));
        is_new.then(|| function(program, &lineage, member, name, parameters))
    });
    let modifiers = members().filter(|member| member.kind() == "ModifierDefinition");
    Contract {
        modifiers: modifiers.map(|modifier| modifier.name().to_owned()).collect(),
        name: definition.name().to_owned(),
        concrete: definition.string("contractKind") == "contract" && !definition.flag("abstract"),
        functions: functions.collect(),
        bases: lineage.iter().skip(1).map(|base| base.name().to_owned()).collect(),
        names: members().chain(file.list("nodes")).flat_map(data_names).collect(),
        ..Contract::default()
    }
}

fn signature(member: Node<'_>) -> Option<(&str, Vec<String>)> {
    match member.kind() {
        "FunctionDefinition" => Some((member.function_name(), member.parameter_types())),
        "VariableDeclaration" if member.string("visibility") == "public" => {
            Some((member.name(), getter_parameters(member.get("typeName"))))
        }
        _ => None,
    }
}

fn getter_parameters(mut type_name: Node) -> Vec<String> {
    let mut parameters = Vec::new();
    loop {
        let (parameter, inner) = match type_name.kind() {
            "Mapping" => (type_name.get("keyType").type_name(), "valueType"),
            "ArrayTypeName" => ("uint256".to_owned(), "baseType"),
            _ => return parameters,
        };
        parameters.push(parameter);
        type_name = type_name.get(inner);
    }
}

fn function<'a>(
    program: &'a Program<'a>,
    lineage: &'a [Node<'a>],
    member: Node<'a>,
    name: &str,
    parameters: Vec<String>,
) -> FunctionOutline {
    let mut outline = FunctionOutline {
        name: name.to_owned(),
        parameters,
        callable: name != "constructor"
            && matches!(member.string("visibility"), "public" | "external"),
        span: program.own_span(member),
        ..FunctionOutline::default()
    };
    if member.kind() == "FunctionDefinition" {
        let numbers = 0..outline.parameters.len();
        let arguments = numbers.map(|number| Term::input(&format!("#{number}"), Origin::Computed));
        let mut walker = Walker::new(program, lineage);
        let mut frame = walker.enter(member, arguments.collect());
        walker.forget_locks(&mut frame);
        outline.guards = frame.required.guards();
        outline.guards.extend(walker.time_check.take());
        outline.body = judge(member, &walker, &frame, !outline.guards.is_empty());
        outline.payments = walker.payments;
        outline.payments.only_receives =
            member.string("stateMutability") == "payable" && walker.effects.is_empty();
    }
    outline
}

fn data_names(declaration: Node) -> Vec<String> {
    let variable = Some(declaration).filter(|node| node.kind() == "VariableDeclaration");
    let named = variable.into_iter().chain(declaration.list("members"));
    named.map(|node| node.name().to_owned()).collect()
}
