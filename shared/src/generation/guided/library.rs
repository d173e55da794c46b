//! Finds the verified example, and the verified function, that a question is shown.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::spelling::is_alike;
use crate::examples::{EXAMPLES, Example, ranked, stem, words};
use crate::fsm::{self, Fsm, Function};
use crate::generation::Generation;
use crate::generation::given::is_elementary_type;

/// How much of a function's likeness comes from the closeness of its contract.
const CONTRACT_WEIGHT: f32 = 6.0;
/// Its first word is the same verb.
const VERB_WEIGHT: f32 = 2.0;

static MACHINES: LazyLock<Vec<Fsm>> = LazyLock::new(|| {
    EXAMPLES.iter().map(|example| fsm::read(example.machine).fsm.unwrap_or_default()).collect()
});

#[derive(Clone, Copy)]
pub struct Model {
    pub example: &'static Example,
    pub fsm: &'static Fsm,
    closeness: f32,
}

/// The examples that a run may use, the closest first.
pub fn models(generation: &Generation) -> Vec<Model> {
    let drawn = generation.machines().next().and_then(|(_, step)| step.fsm.as_deref());
    let words = match drawn.filter(|_| generation.requirement.is_empty()) {
        Some(fsm) => {
            fsm.functions.iter().fold(fsm.contract_name.clone(), |all, it| all + " " + &it.name)
        }
        None => generation.requirement.clone(),
    };
    let is_withheld = |id: &str| generation.settings.withheld_examples.iter().any(|it| it == id);
    let mut matches = ranked(&words).filter(|it| !is_withheld(it.example.id)).peekable();
    let left_out =
        matches.peek().filter(|it| generation.settings.other_kinds_only && it.is_close());
    let left_out = left_out.map(|it| it.example.kind);
    let models = matches.filter(|it| Some(it.example.kind) != left_out).filter_map(|it| {
        let index = EXAMPLES.iter().position(|example| example.id == it.example.id)?;
        Some(Model { example: it.example, fsm: &MACHINES[index], closeness: it.score })
    });
    models.collect()
}

pub fn stems(name: &str) -> Vec<String> {
    words(name).iter().map(|word| stem(word).into()).collect()
}

/// By the words of their names and descriptions, their parameters, and what they may do.
fn likeness(a: &Function, b: &Function) -> f32 {
    let shared = |a: &[String], b: &[String]| {
        a.iter().filter(|it| b.contains(it)).count() as f32 / a.len().max(b.len()).max(1) as f32
    };
    let types =
        |it: &Function| it.parameters.iter().map(|it| it.type_name.clone()).collect::<Vec<_>>();
    let (ours, theirs) = (stems(&a.name), stems(&b.name));
    VERB_WEIGHT * f32::from(ours.first() == theirs.first())
        + 2.0 * shared(&ours, &theirs)
        + shared(&stems(&a.description), &stems(&b.description))
        + shared(&types(a), &types(b))
        + f32::from(a.payable == b.payable)
        + 2.0 * f32::from(a.view == b.view)
}

impl Model {
    /// Its function that is most like `wanted`, of those that have statements.
    pub fn counterpart(&self, wanted: &Function) -> Option<(&'static Function, f32)> {
        let written = self
            .fsm
            .functions
            .iter()
            .filter(|it| it.body.as_ref().is_some_and(|it| !it.is_empty()));
        let scored =
            written.map(|it| (it, likeness(wanted, it) + CONTRACT_WEIGHT * self.closeness));
        scored.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

pub fn closest_function(models: &[Model], wanted: &Function) -> Option<(Model, &'static Function)> {
    let found = models.iter().filter_map(|model| Some((*model, model.counterpart(wanted)?)));
    let (model, (function, _)) = found.rev().max_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
    Some((model, function))
}

/// The plain type that the examples most often give to that name, or to its last word.
pub fn usual_type(name: &str) -> String {
    let declared = MACHINES.iter().flat_map(|fsm| {
        let parameters = fsm.functions.iter().flat_map(|it| &it.parameters);
        let parameters = parameters.chain(fsm.items.iter().flat_map(|it| &it.fields));
        let variables = fsm.variables.iter().map(|it| (&it.name, &it.type_name));
        parameters.map(|it| (&it.name, &it.type_name)).chain(variables)
    });
    let last = words(name).pop();
    let alike = declared
        .filter(|(other, type_name)| is_elementary_type(type_name) && words(other).pop() == last);
    let alike: Vec<_> = alike.collect();
    let count = |type_name: &str| alike.iter().filter(|(_, it)| *it == type_name).count();
    let best = alike.iter().min_by_key(|(other, it)| (!is_alike(other, name), Reverse(count(it))));
    match (best, last.as_deref()) {
        (_, Some("address")) => "address".into(),
        (Some((_, type_name)), _) => (*type_name).clone(),
        (None, _) => "uint256".into(),
    }
}
