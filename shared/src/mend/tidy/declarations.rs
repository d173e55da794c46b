//! Spells the declared types properly, completes them from their uses, and renames old bases.

use crate::fsm::{Element, Fsm, Parameter};
use crate::mend::MendKind;
use crate::mend::code::{Code, among};
use crate::mend::repair::{Repair, quoted};
use crate::mend::survey::{Inferred, Survey};
use crate::mend::types::{LOCATIONS, Type};

/// Bases that OpenZeppelin 5 no longer has, and those that took over their functions.
const RENAMED_BASES: [(&str, &str); 8] = [
    ("ERC20Detailed", "ERC20"),
    ("ERC20Mintable", "ERC20"),
    ("StandardToken", "ERC20"),
    ("ERC721Full", "ERC721Enumerable"),
    ("ERC721Metadata", "ERC721"),
    ("ERC721Mintable", "ERC721"),
    ("ERC721Token", "ERC721Enumerable"),
    ("Claimable", "Ownable2Step"),
];

/// A list of typed names: its element, whether they may have a data location, and the way to it.
type List = (Element, bool, Box<dyn Fn(&mut Fsm) -> &mut [Parameter]>);

pub fn repairs(survey: &Survey) -> Vec<Repair> {
    let fsm = survey.fsm;
    let mut repairs: Vec<_> =
        (0..fsm.variables.len()).filter_map(|at| variable(survey, at)).collect();
    for (index, constant) in fsm.constants.iter().enumerate() {
        if let Some(new) = respelt(survey, &constant.type_name, false) {
            let sentence = sentence(&constant.name, &constant.type_name, &new);
            let change = move |fsm: &mut Fsm| fsm.constants[index].type_name = new;
            repairs.push(Repair::change(MendKind::Type, Element::Contract, sentence, change));
        }
    }
    repairs.extend(lists(fsm).into_iter().filter_map(|list| parameters(survey, list)));
    repairs.extend(bases(fsm));
    repairs
}

fn sentence(name: &str, old: &str, new: &str) -> String {
    match old.trim() {
        "" => format!("`{name}` was given the type `{new}`."),
        _ => format!("The type of `{name}`, {}, became `{new}`.", quoted(old)),
    }
}

/// The proper spelling of a type, if it has another. A mapping keeps the names of its keys.
fn respelt(survey: &Survey, written: &str, may_have_location: bool) -> Option<String> {
    let (code, found) = (Code::new(written), survey.names.read(written));
    let is_proper = Type::at(&code, 0).is_some_and(|(spelt, end)| {
        let has_place = may_have_location
            && survey.names.is_reference(&found)
            && among(LOCATIONS, code.at(end));
        spelt == found
            && end + usize::from(has_place) == code.len()
            && code.all().all(|at| code.at(at) != "uint")
    });
    let is_stored = may_have_location
        && survey.names.is_reference(&found)
        && code.all().any(|at| code.at(at) == "storage");
    (!is_proper && found.is_known())
        .then(|| format!("{found}{}", if is_stored { " storage" } else { "" }))
}

fn variable(survey: &Survey, index: usize) -> Option<Repair> {
    let variable = &survey.fsm.variables[index];
    let found = survey.names.read(&variable.type_name);
    if !found.is_known() {
        let inferred = survey.names.infer(&variable.name, found, &survey.uses(&variable.name))?;
        return Some(retyped(survey, index, inferred));
    }
    let new = respelt(survey, &variable.type_name, false)?;
    let is_private =
        variable.type_name.split_whitespace().any(|word| among("private internal", word));
    let sentence = sentence(&variable.name, &variable.type_name, &new);
    Some(Repair::change(MendKind::Type, Element::Variable(index), sentence, move |fsm| {
        fsm.variables[index].type_name = new;
        fsm.variables[index].private |= is_private;
    }))
}

pub fn retyped(survey: &Survey, index: usize, inferred: Inferred) -> Repair {
    let variable = &survey.fsm.variables[index];
    let sentence = sentence(&variable.name, &variable.type_name, &inferred.of_type.to_string());
    let sentence = format!("{}, as its uses show.", sentence.trim_end_matches('.'));
    Repair::change(MendKind::Type, Element::Variable(index), sentence, move |fsm| {
        inferred.declare_structs(fsm);
        fsm.variables[index].type_name = inferred.of_type.to_string();
    })
}

fn lists(fsm: &Fsm) -> Vec<(&[Parameter], List)> {
    let mut lists: Vec<(&[Parameter], List)> = Vec::new();
    for (at, it) in fsm.functions.iter().enumerate() {
        let element = Element::Function(at);
        lists.push((
            &it.parameters,
            (element, true, Box::new(move |fsm| &mut fsm.functions[at].parameters)),
        ));
        lists.push((
            &it.returns,
            (element, true, Box::new(move |fsm| &mut fsm.functions[at].returns)),
        ));
    }
    for (at, it) in fsm.events.iter().enumerate() {
        lists.push((
            &it.parameters,
            (Element::Event(at), false, Box::new(move |fsm| &mut fsm.events[at].parameters)),
        ));
    }
    for (at, it) in fsm.items.iter().enumerate() {
        let element = Element::Item(at);
        lists.push((&it.fields, (element, false, Box::new(move |fsm| &mut fsm.items[at].fields))));
        lists.push((
            std::slice::from_ref(&it.key),
            (element, false, Box::new(move |fsm| std::slice::from_mut(&mut fsm.items[at].key))),
        ));
    }
    let contract = Element::Contract;
    for (at, it) in fsm.structs.iter().enumerate() {
        lists.push((
            &it.fields,
            (contract, false, Box::new(move |fsm| &mut fsm.structs[at].fields)),
        ));
    }
    for (at, it) in fsm.errors.iter().enumerate() {
        lists.push((
            &it.parameters,
            (contract, false, Box::new(move |fsm| &mut fsm.errors[at].parameters)),
        ));
    }
    if let Some(it) = &fsm.constructor {
        lists.push((
            &it.parameters,
            (
                contract,
                true,
                Box::new(|fsm| &mut fsm.constructor.get_or_insert_default().parameters),
            ),
        ));
    }
    lists
}

fn parameters(survey: &Survey, (declared, list): (&[Parameter], List)) -> Option<Repair> {
    let (element, may_have_location, reach) = list;
    let new: Vec<_> =
        declared.iter().map(|it| respelt(survey, &it.type_name, may_have_location)).collect();
    let changes = declared.iter().zip(&new).filter_map(|(old, new)| {
        Some(format!("{} became `{}`", quoted(&old.type_name), new.as_ref()?))
    });
    let mut changes: Vec<_> = changes.collect();
    changes.dedup();
    let owner = match element {
        Element::Function(at) => &survey.fsm.functions[at].name,
        Element::Event(at) => &survey.fsm.events[at].name,
        Element::Item(at) => &survey.fsm.items[at].name,
        _ => &survey.fsm.contract_name,
    };
    let sentence = format!("In the declaration of `{owner}`, {}.", changes.join(" and "));
    (!changes.is_empty()).then(|| {
        Repair::change(MendKind::Type, element, sentence, move |fsm| {
            for (parameter, new) in reach(fsm).iter_mut().zip(new) {
                let Some(new) = new else { continue };
                parameter.indexed |=
                    parameter.type_name.contains("indexed") && matches!(element, Element::Event(_));
                parameter.type_name = new;
            }
        })
    })
}

fn bases(fsm: &Fsm) -> impl Iterator<Item = Repair> {
    let is_named = |(old, _): &(&str, &str)| fsm.inherited_contracts.iter().any(|it| it == old);
    RENAMED_BASES.into_iter().filter(is_named).map(|(old, new)| {
        let sentence = format!("The base `{old}` became OpenZeppelin 5's `{new}`.");
        Repair::change(MendKind::Base, Element::Contract, sentence, move |fsm| {
            fsm.inherited_contracts
                .iter_mut()
                .filter(|it| *it == old)
                .for_each(|it| *it = new.into());
            // Its constructor's name and symbol now go to the token itself.
            let token = new.trim_end_matches("Enumerable");
            for call in fsm.constructor.iter_mut().flat_map(|it| &mut it.base_calls) {
                let code = Code::new(call);
                if let (true, Some([name, symbol])) =
                    (code.at(0) == old, code.arguments(1).as_deref())
                {
                    *call = format!(
                        "{token}({}, {})",
                        code.slice(name.clone()),
                        code.slice(symbol.clone())
                    );
                }
            }
        })
    })
}
