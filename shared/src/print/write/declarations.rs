//! Enums, structs, events and errors.

use std::collections::HashSet;

use super::Writer;
use crate::fsm::{Element, Function, Parameter};
use crate::print::plan::types::{Class, Type};
use crate::print::text::code::{Code, code};
use crate::print::text::identifier::Namespace;
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, NameKind, Role};

/// The EVM's limit for one event.
const MAX_INDEXED: usize = 3;
/// Solidity's limit for one enum.
const MAX_MEMBERS: usize = 256;

impl Writer<'_> {
    pub(super) fn types(&mut self) -> Code {
        let (plan, mut types) = (self.plan, Vec::new());
        for machine in &plan.names.machines {
            types.push(self.enumeration(&machine.enum_name, &machine.members));
            if let Some(names) = &machine.item {
                let (item, element) = (&plan.fsm.items[names.index], Element::Item(names.index));
                let state = Parameter {
                    name: machine.variable.clone(),
                    type_name: machine.enum_name.clone(),
                    ..Parameter::default()
                };
                let fields =
                    item.fields.iter().filter(|it| !plan.is_state_field(item, it)).cloned();
                let fields: Vec<_> = [state].into_iter().chain(fields).collect();
                types.push(
                    self.record(element, &names.struct_name, &fields)
                        .part(element, Role::Declaration),
                );
            }
        }
        for (index, name) in plan.names.enums.iter().enumerate() {
            if !plan.is_printed_anyway(index) {
                let mut members: Vec<_> =
                    plan.enum_members[name].iter().map(|(_, it)| (None, it.clone())).collect();
                if members.is_empty() {
                    self.hole(
                        Element::Contract,
                        HoleKind::Type,
                        format!("The enum `{name}` has no members."),
                    );
                    members.push((None, "None".into()));
                }
                types.push(
                    self.enumeration(name, &members).part(Element::Contract, Role::Enum(index)),
                );
            }
        }
        for (index, (written, name)) in plan.fsm.structs.iter().zip(&plan.names.structs).enumerate()
        {
            if plan.fsm.items.iter().all(|item| item.name != written.name) {
                let record = self.record(Element::Contract, name, &written.fields);
                types.push(record.part(Element::Contract, Role::Struct(index)));
            }
        }
        Code::join(types, "\n\n")
    }

    /// A member may stand for a state.
    fn enumeration(&mut self, name: &str, members: &[(Option<usize>, String)]) -> Code {
        let names: Vec<_> = members.iter().map(|(_, name)| name.as_str()).collect();
        if members.len() > MAX_MEMBERS {
            let message =
                format!("`{name}` has more than the {MAX_MEMBERS} members that Solidity allows.");
            self.hole(Element::Contract, HoleKind::Type, message);
        }
        self.list(name, NameKind::Enum, format!("{{ {} }}", names.join(", ")));
        let members = members.iter().map(|(state, name)| match state {
            Some(state) => Code::from(name).part(Element::State(*state), Role::Declaration),
            None => name.into(),
        });
        self.marked(code!["enum ", name, " ", Code::join(members, ",\n").block()])
    }

    fn record(&mut self, element: Element, name: &str, fields: &[Parameter]) -> Code {
        let mut fields: Vec<_> =
            self.fields(element, fields, |_| true, 0).into_iter().map(|it| it + ";").collect();
        if fields.is_empty() {
            self.hole(element, HoleKind::Type, format!("The struct `{name}` has no fields."));
            fields.push("bool unfinished;".into());
        }
        self.list(name, NameKind::Struct, format!("{{ {} }}", fields.join(" ")));
        self.marked(code!["struct ", name, " ", Code::lines(fields).block()])
    }

    fn fields(
        &mut self,
        element: Element,
        list: &[Parameter],
        suits: fn(&Type) -> bool,
        mut indexes: usize,
    ) -> Vec<String> {
        let wishes: Vec<_> = list.iter().map(|it| (it.name.as_str(), "value")).collect();
        let mut namespace = Namespace::default();
        // A field must not hide a type that its neighbours have.
        for name in
            list.iter().flat_map(|it| Tokens::new(&it.type_name).names().collect::<Vec<_>>())
        {
            namespace.take(name);
        }
        let names = namespace.claim_all(&wishes);
        let declare = |(field, name): (&Parameter, String)| {
            let type_name = self.type_of(element, &field.name, &field.type_name, suits).text;
            let is_indexed =
                (field.indexed || field.type_name.ends_with(" indexed")) && indexes > 0;
            indexes -= usize::from(is_indexed);
            format!("{type_name} {}{name}", if is_indexed { "indexed " } else { "" })
        };
        list.iter().zip(names).map(declare).collect()
    }

    fn message(
        &mut self,
        element: Element,
        kind: NameKind,
        name: &str,
        list: &[Parameter],
    ) -> Code {
        let (keyword, indexes) =
            if kind == NameKind::Event { ("event ", MAX_INDEXED) } else { ("error ", 0) };
        let fields = self.fields(element, list, |it| it.class != Class::Stored, indexes);
        self.list(name, kind, format!("({})", fields.join(", ")));
        let fields = Code::list(fields.into_iter().map(Code::from).collect(), name.len() + 12);
        self.marked(code![keyword, name, "(", fields, ");"])
    }

    pub(super) fn events(&mut self) -> Code {
        let (plan, mut events) = (self.plan, Vec::new());
        for (index, (event, name)) in plan.fsm.events.iter().zip(&plan.names.events).enumerate() {
            if !plan.bases.has_event(&event.name) {
                let element = self.declared(Element::Event(index));
                let declaration = self.message(element, NameKind::Event, name, &event.parameters);
                events.push(declaration.part(element, Role::Declaration));
            }
        }
        Code::lines(events)
    }

    pub(super) fn errors(&mut self) -> Code {
        let errors = self.plan.fsm.errors.iter().zip(&self.plan.names.errors).enumerate();
        Code::lines(errors.map(|(index, (error, name))| {
            let declaration =
                self.message(Element::Contract, NameKind::Error, name, &error.parameters);
            declaration.part(Element::Contract, Role::Error(index))
        }))
    }

    /// The element, or the contract for one that only the printer declared.
    pub(super) fn declared(&self, element: Element) -> Element {
        if self.plan.written.contains(element) { element } else { Element::Contract }
    }

    pub(super) fn list_inherited(&mut self, function: &Function) {
        let functions = self.members.iter().filter(|it| it.kind == NameKind::Function);
        let listed: HashSet<_> = functions.map(|it| &it.name).collect();
        if !listed.contains(&function.name) {
            let list = |list: &[Parameter]| {
                let declare =
                    |it: &Parameter| format!("{} {}", it.type_name, it.name).trim().to_owned();
                list.iter().map(declare).collect::<Vec<_>>()
            };
            let signature = signature(&list(&function.parameters), &list(&function.returns));
            self.list(&function.name, NameKind::Function, signature);
        }
    }
}

pub fn signature(parameters: &[String], returns: &[String]) -> String {
    let results = if returns.is_empty() {
        String::new()
    } else {
        format!(" returns ({})", returns.join(", "))
    };
    format!("({}){results}", parameters.join(", "))
}
