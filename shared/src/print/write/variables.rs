//! Constants and storage: the state, the items, and the machine's variables.

use serde_json::Value;

use super::Writer;
use super::frame::Frame;
use crate::fsm::{Element, Variable};
use crate::print::plan::Origin;
use crate::print::plan::lifecycle::Lifecycle;
use crate::print::plan::types::{Class, Type};
use crate::print::plan::values::{Initial, text_of};
use crate::print::text::code::{Code, code};
use crate::print::text::tokens::Tokens;
use crate::print::{HoleKind, MachineNames, NameKind, Role};

/// An initial value that has to wait for the constructor, since it reads a parameter or a variable.
pub struct Deferred {
    pub variable: usize,
    pub value: String,
}

impl Writer<'_> {
    pub(super) fn constants(&mut self) -> Code {
        let (plan, mut constants) = (self.plan, Vec::new());
        let frame = Frame::new(plan, Element::Contract, "");
        for (index, (constant, name)) in
            plan.fsm.constants.iter().zip(&plan.names.constants).enumerate()
        {
            let type_ =
                self.type_of(Element::Contract, &constant.name, &constant.type_name, |it| {
                    it.class != Class::Stored
                });
            let value = match plan.initial(&constant.value.as_str().into(), &type_, &|_| false) {
                Initial::Code(code) => frame.resolve(&code),
                Initial::Zero if !constant.value.is_empty() => {
                    type_.zero().unwrap_or_default().into()
                }
                _ => {
                    let message =
                        format!("The constant `{name}` has no value that Solidity can read.");
                    self.hole(Element::Contract, HoleKind::Value, message);
                    String::new()
                }
            };
            let kind = match type_.class {
                _ if plan.is_constant(constant) => " constant",
                Class::Value if !value.is_empty() => " immutable",
                _ => "",
            };
            let value =
                assigned(Code::from(value).part(Element::Contract, Role::ConstantValue(index)));
            self.list(name, NameKind::Constant, &type_.text);
            let declaration =
                self.marked(code![type_.text, " public", kind, " ", name, value, ";"]);
            constants.push(declaration.part(Element::Contract, Role::Constant(index)));
        }
        Code::lines(constants)
    }

    pub(super) fn variables(&mut self) -> (Code, Vec<Deferred>) {
        let (plan, mut lines, mut deferred) = (self.plan, Vec::new(), Vec::new());
        for (lifecycle, machine) in plan.stored_lifecycles().zip(&plan.names.machines) {
            lines.push(self.storage_of(lifecycle, machine));
        }
        for (index, (variable, origin)) in
            plan.fsm.variables.iter().zip(&plan.variables).enumerate()
        {
            match origin {
                Origin::Own => lines.push(self.variable(index, variable, &mut deferred)),
                Origin::Given => {
                    self.notes.push(format!(
                        "The variable `{}` is not printed, since a base provides it.",
                        variable.name
                    ));
                }
                _ => {}
            }
        }
        (Code::lines(lines), deferred)
    }

    fn storage_of(&mut self, lifecycle: &Lifecycle, machine: &MachineNames) -> Code {
        let plan = self.plan;
        let element = lifecycle.item.map_or(Element::Contract, Element::Item);
        if lifecycle.initial.is_none() && lifecycle.item.is_none() {
            let message = format!("The initial state `{}` is not defined.", plan.fsm.initial_state);
            self.hole(element, HoleKind::Reference, message);
        }
        let origin = lifecycle.item.map_or(Origin::State, Origin::Collection);
        let declared = plan.variables.iter().position(|it| *it == origin);
        let is_private = declared.is_some_and(|at| plan.fsm.variables[at].private);
        let visibility = if is_private { "private" } else { "public" };
        let elements: Vec<_> = declared
            .map(Element::Variable)
            .into_iter()
            .chain(lifecycle.item.map(Element::Item))
            .collect();
        let Some(names) = &machine.item else {
            let start = machine.members.iter().find(|(state, _)| *state == lifecycle.initial);
            let start =
                start.map(|(_, member)| code![&machine.enum_name, ".", member]).unwrap_or_default();
            self.list(&machine.variable, NameKind::Variable, &machine.enum_name);
            let declaration = code![
                format!("{} {visibility} {}", machine.enum_name, machine.variable),
                assigned(start),
                ";"
            ];
            return self.marked(declaration).shared_part(&elements, Role::Declaration);
        };
        let key = &plan.fsm.items[names.index].key;
        let key_type = self.type_of(element, &key.name, &key.type_name, Type::is_key).text;
        let type_name =
            format!("mapping({} => {})", key_type.trim_end_matches(" payable"), names.struct_name);
        let visibility = if self.has_getter(&type_name) { visibility } else { "internal" };
        self.list(&names.collection, NameKind::Variable, &type_name);
        let mut lines = vec![format!("{type_name} {visibility} {};", names.collection)];
        if let Some(counter) =
            names.counter.as_ref().filter(|it| !plan.names.variables.contains(it))
        {
            self.list(counter, NameKind::Variable, &key_type);
            lines.push(format!("{key_type} public {counter};"));
        }
        self.marked(Code::lines(lines)).shared_part(&elements, Role::Declaration)
    }

    fn variable(
        &mut self,
        index: usize,
        variable: &Variable,
        deferred: &mut Vec<Deferred>,
    ) -> Code {
        let (plan, element) = (self.plan, Element::Variable(index));
        let name = &plan.names.variables[index];
        let type_ = self.type_of(element, &variable.name, &variable.type_name, |_| true);
        let mut value = self.initial_value(element, variable, &type_);
        let is_late = |name| plan.is_parameter(name) || plan.variable_names.contains(name);
        if Tokens::new(&value).names().any(is_late) {
            deferred.push(Deferred { variable: index, value: std::mem::take(&mut value) });
        }
        let value = Frame::new(plan, element, "").resolve(&value);
        let visibility = match self.has_getter(&type_.text) {
            _ if variable.private => " private",
            true => " public",
            false => " internal",
        };
        let fixed = if plan.is_immutable(index) { " immutable " } else { " " };
        self.list(name, NameKind::Variable, &type_.text);
        let value = assigned(Code::from(value).part(element, Role::InitialValue));
        self.marked(code![type_.text, visibility, fixed, name, value, ";"])
            .part(element, Role::Declaration)
    }

    fn initial_value(&mut self, element: Element, variable: &Variable, type_: &Type) -> String {
        let (usage, Variable { name, initial_value, .. }) = (&self.plan.usage, variable);
        match self.plan.initial(initial_value, type_, &|name| self.plan.is_parameter(name)) {
            Initial::Code(code) => return code,
            // Slither takes a variable that nothing ever sets for a mistake.
            Initial::Zero if *initial_value != Value::Null && !usage.is_written(name) => {
                return type_.zero().unwrap_or_default().into();
            }
            Initial::Unreadable if !usage.written_in_constructor.contains(name.as_str()) => {
                let (value, type_name) = (text_of(initial_value), &type_.text);
                let message = format!(
                    "The initial value of `{name}`, `{value}`, is no Solidity `{type_name}`."
                );
                self.hole(element, HoleKind::Value, message);
            }
            Initial::Zero | Initial::Unreadable => {}
        }
        String::new()
    }

    /// A getter leaves out a struct's lists and mappings, and must have something left to return.
    fn has_getter(&self, type_name: &str) -> bool {
        let (plan, fsm) = (self.plan, self.plan.fsm);
        let last =
            Tokens::new(type_name).names().filter(|it| !plan.types.constants.contains(*it)).last();
        let structs =
            plan.names.structs.iter().zip(&fsm.structs).map(|(name, it)| (name, &it.fields, false));
        let items = plan.names.machines.iter().filter_map(|it| it.item.as_ref());
        let items = items.map(|it| (&it.struct_name, &fsm.items[it.index].fields, true));
        let Some((_, fields, has_state)) =
            items.chain(structs).find(|(name, ..)| Some(name.as_str()) == last)
        else {
            return true;
        };
        let types = fields.iter().map(|it| {
            plan.types.read(&it.type_name).unwrap_or_else(|| Type::stand_in(&it.type_name))
        });
        let returned: Vec<_> = types.filter(|it| !it.text.ends_with([']', ')'])).collect();
        (has_state || !returned.is_empty()) && returned.iter().all(|it| it.class != Class::Stored)
    }
}

fn assigned(value: Code) -> Code {
    if value.is_empty() { value } else { code![" = ", value] }
}
