//! Copies a contract's declarations into its machine.

use std::collections::HashSet;

use serde_json::Value;

use super::Code;
use super::machine::Drawing;
use crate::fsm::{
    Constant, Constructor, CustomError, Enum, Event, Function, Parameter, Struct, Variable,
};
use crate::solidity::ast::Node;
use crate::solidity::on_one_line;

pub fn declare(drawing: &mut Drawing) {
    drawing.fsm.functions = functions(drawing);
    let Drawing { code, fsm, drawn, triggers, .. } = drawing;
    let text = |node: Node| on_one_line(code.program.text(node));
    let own = |kind| code.members(kind).filter(|node| code.is_own(*node));
    let is_drawn = |node: &Node| {
        let mut holders = drawn.iter().map(|lifecycle| lifecycle.holder);
        holders.any(|it| {
            let is_item = fsm.items.iter().any(|item| item.collection == it.root.name());
            let record = it.record.filter(|_| is_item);
            let root = Some(it.root).filter(|_| is_item || it.record.is_none() && !it.is_keyed());
            let enumeration = root.map(|_| it.enumeration);
            [root, record, enumeration].into_iter().flatten().any(|part| part.id() == node.id())
        })
    };
    let rest = |kind| own(kind).filter(|node| !is_drawn(node));

    let (constants, variables): (Vec<_>, Vec<_>) =
        rest("VariableDeclaration").partition(|it| it.flag("constant"));
    let structs = rest("StructDefinition").map(|it| Struct {
        name: it.name().into(),
        fields: fields(code, it, -1),
        ..Struct::default()
    });
    let members = |node: Node| node.list("members").map(|member| member.name().into()).collect();
    let enums = rest("EnumDefinition").map(|it| Enum {
        name: it.name().into(),
        members: members(it),
        ..Enum::default()
    });
    (fsm.structs, fsm.enums) = (structs.collect(), enums.collect());

    let contract = code.lineage[0];
    (fsm.contract_name, fsm.description) = (contract.name().into(), description(contract));
    let own_bases =
        code.lineage.iter().filter(|it| code.is_own(**it)).flat_map(|it| it.list("baseContracts"));
    let bases = own_bases.filter_map(|base| code.program.referenced(base.get("baseName")));
    fsm.inherited_contracts =
        distinct(bases.filter(|base| !code.is_own(*base))).map(|it| it.name().into()).collect();
    let constant = |node: Node| Constant {
        name: node.name().into(),
        type_name: text(node.get("typeName")),
        value: text(node.get("value")),
        ..Constant::default()
    };
    fsm.constants = distinct(constants.into_iter()).map(constant).collect();
    let variable = |node: Node| Variable {
        name: node.name().into(),
        type_name: text(node.get("typeName")),
        initial_value: node.get("value").present().map_or(Value::Null, |value| text(value).into()),
        private: node.string("visibility") != "public",
        ..Variable::default()
    };
    fsm.variables = distinct(variables.into_iter()).map(variable).collect();
    let event = |it: Node| Event {
        name: it.name().into(),
        parameters: parameters(code, it.parameters()),
        ..Event::default()
    };
    fsm.events =
        distinct(own("EventDefinition").chain(triggers.iter().copied())).map(event).collect();
    let error = |it: Node| CustomError {
        name: it.name().into(),
        parameters: parameters(code, it.parameters()),
        ..CustomError::default()
    };
    fsm.errors = distinct(own("ErrorDefinition")).map(error).collect();
    let constructor = contract
        .list("nodes")
        .find(|it| it.kind() == "FunctionDefinition" && it.function_name() == "constructor");
    fsm.constructor = constructor.map(|node| Constructor {
        parameters: parameters(code, node.parameters()),
        payable: is_payable(node),
        base_calls: node
            .list("modifiers")
            .filter(|it| it.string("kind") == "baseConstructorSpecifier")
            .map(text)
            .collect(),
        body: statements(code, node),
        ..Constructor::default()
    });
}

/// The contract's own, and the inherited ones that the machine says something about.
fn functions(Drawing { code, fsm, drawn, only_in, .. }: &Drawing) -> Vec<Function> {
    let actions: HashSet<_> = fsm.actions().collect();
    let behaviours = &drawn[0].behaviours;
    let mut seen = HashSet::new();
    let listed = behaviours.iter().filter(|it| {
        let name = it.name();
        (code.is_own(it.function) || actions.contains(name) || only_in.contains_key(name))
            && seen.insert(name)
    });
    let function = |behaviour: &super::lifecycle::Behaviour| {
        let (node, name) = (behaviour.function, behaviour.name());
        // A machine has one function of a name, so what it says must hold of every overload.
        let is_alone = behaviours.iter().filter(|it| it.name() == name).count() == 1;
        Function {
            name: name.into(),
            description: description(node),
            parameters: parameters(code, node.parameters()),
            returns: parameters(code, node.results()),
            payable: is_payable(node),
            view: node.is_read_only(),
            callers: behaviour
                .caller_check()
                .filter(|_| is_alone)
                .map(|it| it.1)
                .unwrap_or_default(),
            only_in: only_in.get(name).filter(|_| is_alone).cloned().unwrap_or_default(),
            ..Function::default()
        }
    };
    listed.map(function).collect()
}

/// A struct's fields, but for the one with this id.
pub fn fields(code: &Code, record: Node, except: i64) -> Vec<Parameter> {
    parameters(code, record.list("members").filter(|field| field.id() != except))
}

fn parameters<'a>(code: &Code, nodes: impl Iterator<Item = Node<'a>>) -> Vec<Parameter> {
    let parameter = |node: Node| Parameter {
        name: node.name().into(),
        type_name: on_one_line(code.program.text(node.get("typeName"))),
        indexed: node.flag("indexed"),
        ..Parameter::default()
    };
    nodes.map(parameter).collect()
}

fn statements(code: &Code, function: Node) -> String {
    let all = function.get("body").list("statements").map(|it| code.program.text(it).to_owned());
    all.map(|it| if it.ends_with(['}', ';']) { it } else { it + ";" })
        .collect::<Vec<_>>()
        .join("\n")
}

fn is_payable(function: Node) -> bool {
    function.string("stateMutability") == "payable"
}

fn distinct<'a>(nodes: impl Iterator<Item = Node<'a>>) -> impl Iterator<Item = Node<'a>> {
    let mut seen = HashSet::new();
    nodes.filter(move |node| seen.insert(node.name()))
}

/// Its NatSpec notice. Compilers before 0.6.3 give the comment bare.
fn description(node: Node) -> String {
    let comment = [node.string("documentation"), node.get("documentation").string("text")].concat();
    let notice = comment.split_once("@notice").map_or(&*comment, |(_, rest)| rest);
    on_one_line(notice.split('@').next().unwrap_or_default())
}
