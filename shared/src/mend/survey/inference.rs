//! Finds the one type that agrees with every use of a name.

use super::{Fields, Names, Step, Use, capitalised, singular};
use crate::fsm::{Fsm, Parameter, Struct};
use crate::mend::types::Type;

/// A type, and the structs that must be declared for it.
pub struct Inferred {
    pub of_type: Type,
    structs: Vec<(String, Fields)>,
}

impl Inferred {
    pub fn declare_structs(&self, fsm: &mut Fsm) {
        for (name, fields) in &self.structs {
            if fsm.structs.iter().all(|it| it.name != *name) {
                let fields = fields.iter().map(|(name, of_type)| of_type.parameter(name)).collect();
                fsm.structs.push(Struct { name: name.clone(), fields, ..Struct::default() });
            }
        }
    }
}

impl Type {
    pub fn parameter(&self, name: &str) -> Parameter {
        Parameter { name: name.into(), type_name: self.to_string(), ..Parameter::default() }
    }
}

/// The uses that take a step of some kind, from that step on.
fn after(uses: &[Use], is_wanted: impl Fn(&Step) -> bool) -> Vec<Use> {
    let taking = uses.iter().filter(|it| it.steps.first().is_some_and(&is_wanted));
    taking.map(|it| Use { steps: it.steps[1..].into(), ..it.clone() }).collect()
}

impl Names<'_> {
    /// `known` is what the declaration says, which may be nothing.
    pub fn infer(&self, name: &str, known: Type, uses: &[Use]) -> Option<Inferred> {
        let mut structs = Vec::new();
        let of_type = known.or(self.shape(name, uses, &mut structs));
        let is_whole =
            of_type.is_known() && structs.iter().flat_map(|it| &it.1).all(|it| it.1.is_known());
        let agrees = uses.iter().all(|it| self.fits_with(&structs, &of_type, it));
        (is_whole && agrees).then_some(Inferred { of_type, structs })
    }

    /// The struct `name`, from the uses of its fields.
    pub fn infer_struct(&self, name: &str, uses: &[Use]) -> Option<Inferred> {
        let (mut structs, mut fields) = (Vec::new(), Fields::new());
        for member in members(uses) {
            let inferred = self.infer_field(member, uses)?;
            structs.extend(inferred.structs);
            fields.push((member.into(), inferred.of_type));
        }
        (!fields.is_empty()).then_some(())?;
        structs.push((name.into(), fields));
        Some(Inferred { of_type: Type::named(name), structs })
    }

    /// A field's type, if something stores in it.
    pub fn infer_field(&self, field: &str, uses: &[Use]) -> Option<Inferred> {
        let own = after(uses, |step| matches!(step, Step::Member(it) if it == field));
        self.infer(field, Type::Unknown, &own).filter(|_| own.iter().any(|it| it.fills))
    }

    fn shape(&self, name: &str, uses: &[Use], structs: &mut Vec<(String, Fields)>) -> Type {
        let whole =
            Type::common(uses.iter().filter(|it| it.steps.is_empty()).map(|it| it.value.clone()));
        let steps = || uses.iter().filter_map(|it| it.steps.first());
        let keys = steps()
            .filter_map(|step| if let Step::Index(key) = step { Some(key.clone()) } else { None });
        let elements = after(uses, |step| matches!(step, Step::Index(_) | Step::Push));
        let members = members(uses);
        if self.is_reference(&whole) && whole.is_known() {
            whole
        } else if steps().any(|step| matches!(step, Step::Push | Step::Length)) {
            Type::array(self.shape(name, &elements, structs))
        } else if !elements.is_empty() {
            let key = Type::common(keys);
            let key = if key.is_address() { Type::named("address") } else { key };
            Type::mapping(key, self.shape(name, &elements, structs))
        } else if members.is_empty() {
            whole
        } else {
            let has_all = |fields: &Fields| {
                members.iter().all(|it| fields.iter().any(|field| field.0 == *it))
            };
            if let Some((declared, _)) = self.structs.iter().find(|(_, fields)| has_all(fields)) {
                return Type::named(declared);
            }
            let wish = capitalised(&singular(name));
            let is_taken =
                self.is_declared(&wish) || wish == name || wish == self.fsm.contract_name;
            let name = if is_taken { wish + "Record" } else { wish };
            let Some(inferred) = self.infer_struct(&name, uses) else { return Type::Unknown };
            structs.extend(inferred.structs);
            inferred.of_type
        }
    }

    pub fn fits(&self, of_type: &Type, used: &Use) -> bool {
        self.fits_with(&[], of_type, used)
    }

    fn fits_with(&self, structs: &[(String, Fields)], of_type: &Type, used: &Use) -> bool {
        let mut reached = of_type;
        for step in &used.steps {
            let new = structs.iter().find(|it| it.0 == reached.name()).map(|it| &it.1);
            reached = match (step, reached) {
                (Step::Index(index), Type::Mapping(key, value)) if key.holds(index) => value,
                (Step::Index(index), Type::Array(element, _)) if Type::Number.holds(index) => {
                    element
                }
                (Step::Push, Type::Array(element, _)) => element,
                (Step::Length, Type::Array(..)) | (_, Type::Unknown) => return true,
                (Step::Length | Step::Index(_), _) => {
                    return matches!(reached.name(), "string" | "bytes");
                }
                (Step::Member(member), _) => {
                    let Some(fields) = new.or(self.structs.get(reached.name())) else {
                        return false;
                    };
                    // A field that is missing is the struct's fault.
                    fields.iter().find(|it| it.0 == *member).map_or(&Type::Unknown, |it| &it.1)
                }
                _ => return false,
            };
        }
        reached.holds(&used.value) || (!used.writes && used.value.holds(reached))
    }
}

/// The members that are taken first, in the order of their first use.
fn members(uses: &[Use]) -> Vec<&str> {
    let mut members = Vec::new();
    for step in uses.iter().filter_map(|it| it.steps.first()) {
        match step {
            Step::Member(member) if !members.contains(&&**member) => members.push(member),
            _ => {}
        }
    }
    members
}
