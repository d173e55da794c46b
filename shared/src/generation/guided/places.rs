//! The values that a function can name: its locals, the call's own, and storage under its keys.

use crate::fsm::{Element, Fsm};
use crate::mend::survey::Names;
use crate::mend::types::Type;
use crate::print::{NameKind, Printed};

/// Keys and fields multiply, and a question that offers more than this is no longer narrow.
const MAX_PLACES: usize = 120;
/// Of keys and fields in one place.
const MAX_STEPS: usize = 3;

#[derive(Clone, Debug)]
pub struct Place {
    pub code: String,
    /// The variable or the field that it ends in.
    pub name: String,
    pub of_type: Type,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Local,
    /// Such as `msg.sender`, a constant or a length.
    Fixed,
    /// With the variable or the item that it lies in.
    Stored(String),
}

impl Place {
    pub fn new(code: &str, of_type: Type, origin: Origin) -> Self {
        let name = code.rsplit('.').next().unwrap_or(code).into();
        Self { code: code.into(), name, of_type, origin }
    }

    /// It can be given where `wanted` is expected, as it stands.
    pub fn suits(&self, wanted: &Type) -> bool {
        let is_number = wanted.name() == "uint256" && self.of_type.name().starts_with("uint");
        self.of_type == *wanted
            || is_number
            || (wanted.name() == "address" && self.of_type.is_address())
    }
}

/// `function` is `Element::Contract` for the constructor.
pub fn places(fsm: &Fsm, printed: &Printed, function: Element, payable: bool) -> Vec<Place> {
    let names = Names::new(fsm, printed);
    let states: Vec<_> = printed.names.machines.iter().map(|it| it.enum_name.as_str()).collect();
    let (number, address) = (Type::named("uint256"), Type::named("address"));
    let mut found = vec![Place::new("msg.sender", address, Origin::Fixed)];
    found.extend(payable.then(|| Place::new("msg.value", number.clone(), Origin::Fixed)));
    found.push(Place::new("block.timestamp", number.clone(), Origin::Fixed));
    for named in printed.scope(function) {
        let is_declared = fsm.variables.iter().any(|it| it.name == named.name);
        let origin = match named.kind {
            NameKind::Local if !named.type_name.ends_with(" storage") => Origin::Local,
            NameKind::Local => Origin::Stored(named.name.clone()),
            NameKind::Variable if is_declared => Origin::Stored(named.name.clone()),
            NameKind::Constant => Origin::Fixed,
            _ => continue,
        };
        // A local hides a variable of its name.
        if found.iter().all(|it| it.code != named.name) {
            found.push(Place::new(&named.name, names.read(&named.type_name), origin));
        }
    }
    let plain = found.clone();
    let keys = |of_type: &Type| {
        let suitable = || plain.iter().filter(|it| it.suits(of_type));
        let has_local = suitable().any(|it| it.origin == Origin::Local);
        let is_key = move |it: &&Place| match it.origin {
            Origin::Local => true,
            Origin::Fixed => it.code == "msg.sender",
            Origin::Stored(_) => !has_local,
        };
        suitable().filter(is_key).map(|it| it.code.clone()).collect::<Vec<_>>()
    };
    let mut next = 0;
    while let Some(holder) = found.get(next).filter(|_| found.len() < MAX_PLACES).cloned() {
        next += 1;
        let under = |key: &Type, value: &Type| {
            let each = keys(key).into_iter().map(|key| format!("{}[{key}]", holder.code));
            each.map(|code| Place { code, of_type: value.clone(), ..holder.clone() })
                .collect::<Vec<_>>()
        };
        match &holder.of_type {
            _ if holder.code.replace("msg.", "").matches(['[', '.']).count() >= MAX_STEPS => {}
            Type::Mapping(key, value) => found.extend(under(key, value)),
            Type::Array(element, _) => {
                let length =
                    Place::new(&format!("{}.length", holder.code), number.clone(), Origin::Fixed);
                found.extend([length].into_iter().chain(under(&number, element)));
            }
            of_type => {
                let fields = names.structs.get(of_type.name()).into_iter().flatten();
                found.extend(fields.map(|(field, of_type)| {
                    Place::new(
                        &format!("{}.{field}", holder.code),
                        of_type.clone(),
                        holder.origin.clone(),
                    )
                }));
            }
        }
    }
    found.retain(|it| !states.contains(&it.of_type.name()));
    found
}
