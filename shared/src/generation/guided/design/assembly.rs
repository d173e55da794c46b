//! Makes a machine of a design. What the requirement gives stands, whatever the reply says.

use serde_json::Value;

use super::form::{entries, text, texts};
use super::types::{self, name_before_type};
use super::{callers, lifecycles};
use crate::fsm::code::is_identifier;
use crate::fsm::{Constant, Constructor, Event, Fsm, Function, Parameter, Variable};
use crate::generation::given::{Given, Named};
use crate::generation::guided::adoption::words_used;
use crate::generation::guided::library::usual_type;
use crate::generation::guided::spelling::is_alike;
use crate::mend::functions_in;
use crate::print::{HoleKind, print};

pub struct Assembly<'a> {
    pub requirement: &'a str,
    pub given: &'a Given,
    pub fsm: Fsm,
    /// A sentence for each thing in the design that was left out or changed.
    pub notes: Vec<String>,
    /// Each function that the design gives an event, and that event.
    pub emissions: Vec<(String, String)>,
}

/// The design may be unfinished. `None` if it comes to no function.
pub fn assemble(design: &Value, requirement: &str, given: &Given) -> Option<(Fsm, Vec<String>)> {
    let (notes, emissions) = (Vec::new(), Vec::new());
    let mut assembly = Assembly { requirement, given, fsm: Fsm::default(), notes, emissions };
    let name = given.contract.as_deref().unwrap_or(text(design, "contractName"));
    assembly.fsm.contract_name = if name.is_empty() { "Contract" } else { name }.into();
    let types = functions_in(&texts(design, "types").collect::<Vec<_>>().join("\n"));
    (assembly.fsm.structs, assembly.fsm.enums) = (types.structs, types.enums);
    assembly.add_functions(design);
    assembly.add_variables(design);
    assembly.add_constructor(text(design, "constructor"));
    texts(design, "inherits").for_each(|base| assembly.add_base(base));
    lifecycles::add(&mut assembly, design);
    types::settle(&mut assembly.fsm);
    types::store_under_common_key(&mut assembly);
    callers::check(&mut assembly);
    if given.is_bare_list {
        // A struct that nothing holds came from the example, and would lead the bodies astray.
        let designed = assembly.fsm.clone();
        let used = words_used(&designed);
        assembly.fsm.structs.retain(|it| used.contains(&*it.name));
    }
    let Assembly { fsm, notes, .. } = assembly;
    (!fsm.functions.is_empty() && fsm.within_limits().is_ok()).then_some((fsm, notes))
}

/// `name: type = value`, or the same in Solidity's order.
pub fn variable(entry: &str) -> Option<Variable> {
    let (head, value) = entry.trim_end_matches(';').split_once(" = ").unwrap_or((entry, ""));
    let (name, type_name) = head.split_once(':').or_else(|| {
        head.trim_end_matches(';').rsplit_once(' ').map(|(type_name, name)| (name, type_name))
    })?;
    let (name, type_name, value) = (name.trim(), type_name.trim(), value.trim());
    let initial_value =
        match value.strip_prefix(['\'', '"']).and_then(|it| it.strip_suffix(['\'', '"'])) {
            Some(text) if type_name == "string" => text.into(),
            _ if ["", "0", "false", "null", "NULL", "address(0)", "0x0"].contains(&value) => {
                Value::Null
            }
            _ if type_name.contains(['[', '(']) => Value::Null,
            _ => value.replace('\'', "\"").into(),
        };
    let variable =
        Variable { name: name.into(), type_name: type_name.into(), ..Variable::default() };
    is_identifier(name).then_some(Variable { initial_value, ..variable })
}

fn header(signature: &str) -> Option<Function> {
    let signature = signature.trim_start_matches("function ").trim_end_matches(';');
    let brackets = if signature.contains('(') { "" } else { "()" };
    let written = functions_in(&format!("function {signature}{brackets} {{}}")).functions.pop()?;
    Some(Function { body: None, ..written.function })
}

impl Assembly<'_> {
    fn add_functions(&mut self, design: &Value) {
        let given = self.given;
        for event in &given.events {
            let parameters = self.typed(event.parameters.as_deref().unwrap_or_default(), &[]);
            self.fsm.events.push(Event {
                name: event.name.clone(),
                parameters,
                ..Event::default()
            });
        }
        for entry in entries(design, "functions").chain(entries(design, "moreFunctions")) {
            let Some(mut function) = header(entry.as_str().unwrap_or(text(entry, "signature")))
            else {
                continue;
            };
            if self.fsm.functions.iter().any(|it| is_alike(&it.name, &function.name)) {
                continue;
            }
            function.description = text(entry, "does").into();
            function.callers = texts(entry, "callers").map(String::from).collect();
            function.only_in = texts(entry, "onlyIn").map(String::from).collect();
            if let Some(named) =
                given.functions.iter().find(|it| is_alike(&it.name, &function.name))
            {
                self.impose(named, &mut function);
            }
            if let Some(event) = self.declare_event(text(entry, "emits")) {
                self.emissions.push((function.name.clone(), event));
            }
            self.fsm.functions.push(function);
        }
        for named in &given.functions {
            if self.fsm.functions.iter().all(|it| it.name != named.name) {
                let mut function = Function::default();
                self.impose(named, &mut function);
                self.fsm.functions.push(function);
            }
        }
    }

    fn impose(&self, named: &Named, function: &mut Function) {
        function.name.clone_from(&named.name);
        if let Some(parameters) = &named.parameters {
            function.parameters = self.typed(parameters, &function.parameters);
        }
        if !named.returns.is_empty() {
            function.returns.clone_from(&named.returns);
        }
        function.view |= named.is_getter(self.given) && !function.payable;
        if named.payable || named.view {
            (function.payable, function.view) = (named.payable, named.view);
        }
    }

    /// What the requirement leaves open comes from another place where it gives that name a type,
    /// or else from the design.
    fn typed(&self, given: &[Parameter], designed: &[Parameter]) -> Vec<Parameter> {
        let signatures = self.given.functions.iter().chain(&self.given.events);
        let others: Vec<_> = signatures.flat_map(|it| it.parameters.iter().flatten()).collect();
        let complete = |(index, parameter): (usize, &Parameter)| {
            let designed = designed.get(index).filter(|it| !it.name.is_empty());
            let mut parameter = parameter.clone();
            if parameter.name.is_empty() {
                parameter.name =
                    designed.map_or(format!("value{}", index + 1), |it| it.name.clone());
            }
            if parameter.type_name.is_empty() {
                let alike = others.iter().copied().filter(|it| is_alike(&it.name, &parameter.name));
                let found = alike.chain(designed).find(|it| !it.type_name.is_empty());
                parameter.type_name =
                    found.map_or_else(|| usual_type(&parameter.name), |it| it.type_name.clone());
            }
            if parameter.type_name == "uint" {
                parameter.type_name = "uint256".into();
            }
            parameter
        };
        given.iter().enumerate().map(complete).collect()
    }

    /// Returns the name under which it is declared.
    pub fn declare_event(&mut self, signature: &str) -> Option<String> {
        let Function { name, mut parameters, .. } = header(signature.trim_start_matches("event "))?;
        parameters.iter_mut().for_each(name_before_type);
        let Some(at) = self.fsm.events.iter().position(|it| is_alike(&it.name, &name)) else {
            self.fsm.events.push(Event { name: name.clone(), parameters, ..Event::default() });
            return Some(name);
        };
        let known = &self.fsm.events[at];
        match self.given.events.get(at).and_then(|it| it.parameters.as_ref()) {
            Some(given) if !parameters.is_empty() => {
                self.fsm.events[at].parameters = self.typed(given, &parameters);
            }
            None if known.parameters.is_empty() => self.fsm.events[at].parameters = parameters,
            _ => {}
        }
        Some(self.fsm.events[at].name.clone())
    }

    fn add_variables(&mut self, design: &Value) {
        let written = texts(design, "variables").chain(texts(design, "moreVariables"));
        let mut written: Vec<_> = written.filter_map(variable).collect();
        for (index, named) in self.given.variables.iter().enumerate() {
            let found = written.iter().position(|it| is_alike(&it.name, &named.name));
            let mut variable = found.map(|at| written.remove(at)).unwrap_or_default();
            variable.name.clone_from(&named.name);
            match named.type_name.as_str() {
                "mapping" if !variable.type_name.starts_with("mapping") => {
                    variable.type_name = "mapping(address => uint256)".into();
                    variable.initial_value = Value::Null;
                }
                "" | "mapping" => {}
                whole => variable.type_name = whole.into(),
            }
            written.insert(index.min(written.len()), variable);
        }
        for variable in written {
            let fsm = &mut self.fsm;
            let mut names = fsm
                .variables
                .iter()
                .map(|it| &it.name)
                .chain(fsm.constants.iter().map(|it| &it.name));
            if names.any(|name| *name == variable.name) {
                continue;
            }
            // A public variable is its own getter.
            fsm.functions.retain(|it| it.name != variable.name || it.returns.is_empty());
            let is_constant =
                !variable.name.contains(char::is_lowercase) && variable.type_name != "string";
            match variable.initial_value.as_str().filter(|it| is_constant && !it.contains('.')) {
                Some(value) => fsm.constants.push(Constant {
                    value: value.into(),
                    name: variable.name,
                    type_name: variable.type_name,
                    ..Constant::default()
                }),
                None => fsm.variables.push(variable),
            }
        }
    }

    fn add_constructor(&mut self, signature: &str) {
        let designed = header(&signature.replacen("constructor", "f", 1)).unwrap_or_default();
        let parameters = match &self.given.constructor {
            Some(given) => self.typed(given, &designed.parameters),
            None => designed.parameters,
        };
        if designed.payable || !parameters.is_empty() {
            let payable = designed.payable;
            self.fsm.constructor =
                Some(Constructor { parameters, payable, ..Constructor::default() });
        }
    }

    fn add_base(&mut self, entry: &str) {
        let name = entry.split('(').next().unwrap_or(entry).trim();
        let alone = print(&Fsm { inherited_contracts: vec![name.into()], ..Fsm::default() });
        let is_asked = self.requirement.to_lowercase().replace(' ', "").contains("openzeppelin");
        let kept_here = self.given.variables.iter().find(|variable| {
            !is_asked && alone.members.iter().any(|member| member.name == variable.name)
        });
        if alone.holes.iter().any(|hole| hole.kind == HoleKind::Base) {
            self.notes
                .push(format!("Left out the base `{name}`, which is not one of OpenZeppelin's."));
        } else if let Some(Named { name: variable, .. }) = kept_here {
            self.notes.push(format!(
                "Left out the base `{name}`: the contract keeps `{variable}` itself."
            ));
        } else if !self.fsm.inherited_contracts.iter().any(|it| it == name) {
            self.fsm.inherited_contracts.push(name.into());
            if entry.contains('(') {
                self.fsm
                    .constructor
                    .get_or_insert_default()
                    .base_calls
                    .push(entry.replace('\'', "\""));
            }
        }
    }
}
