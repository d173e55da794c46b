//! The JSON Schema of a design: a slot for each name that is given, and a bound on every list.

use serde_json::Value;

use crate::fsm::Parameter;
use crate::generation::given::{Given, Named};
use crate::generation::guided::grammar::{choice, escaped, list_of, matching, object, tuple};

const MAX_MEMBERS: usize = 24;
const MAX_TRANSITIONS: usize = 40;
const MAX_LIFECYCLES: usize = 4;
/// Of bases, types, callers and states in one list.
const MAX_FEW: usize = 6;

const NAME: &str = "[A-Za-z_][A-Za-z0-9_]{0,40}";
const TYPE: &str = r"[A-Za-z][A-Za-z0-9]{2,30}( payable)?(\[[0-9]{0,3}\]){0,2}";
/// What stands between the brackets of a signature.
const PARAMETERS: &str = r"[A-Za-z0-9_, \[\]]{0,240}";
/// JSON would need an escape for any other character.
const CHARACTER: &str = r#"[^"\\\n]"#;

pub fn schema(given: &Given) -> Value {
    let constructor = given.constructor.as_deref().map_or(PARAMETERS.into(), parameters);
    let mut fields = vec![
        ("contractName", matching(given.contract.as_deref().unwrap_or(NAME))),
        ("inherits", list_of(line(120), 0, MAX_FEW)),
    ];
    let mut add = |keys: [&'static str; 2], slots: Vec<Value>, any: Value, least| {
        if slots.is_empty() {
            fields.push((keys[0], list_of(any, least, MAX_MEMBERS)));
        } else {
            let room = MAX_MEMBERS.saturating_sub(2 * slots.len()).max(MAX_FEW);
            fields.extend([(keys[0], tuple(slots)), (keys[1], list_of(any, 0, room))]);
        }
    };
    let slots = given.variables.iter().map(|it| variable(&it.name, &it.type_name)).collect();
    add(["variables", "moreVariables"], slots, variable(NAME, ""), 0);
    let slots = given
        .functions
        .iter()
        .map(|it| function(&signature(it, it.is_getter(given)), given))
        .collect();
    let any = format!(r"{NAME}\({PARAMETERS}\){}", traits(&Named::default(), false));
    add(["functions", "moreFunctions"], slots, function(&any, given), 1);
    let functions = fields.iter().position(|(key, _)| *key == "functions").unwrap_or_default();
    let constructor = matching(&format!(r"constructor\({constructor}\)( payable)?"));
    // Types follow the variables, or a small model would make a struct of every noun.
    let types = list_of(matching(&format!("(struct|enum) {CHARACTER}{{4,300}}")), 0, MAX_FEW);
    fields.splice(functions..functions, [("types", types), ("constructor", constructor)]);
    fields.push(("lifecycles", list_of(lifecycle(), 0, MAX_LIFECYCLES)));
    object(fields, [])
}

fn line(most: usize) -> Value {
    matching(&format!("{CHARACTER}{{0,{most}}}"))
}

fn variable(name: &str, given_type: &str) -> Value {
    let mapping = format!(r"(mapping\([a-z0-9]{{4,8}} => ){{1,3}}{TYPE}\){{1,3}}");
    let value = r#"( = [^"\\\n:]{1,80})?"#;
    let type_name = match given_type {
        "" => format!("({mapping}|{TYPE}{value})"),
        "mapping" => mapping,
        whole => escaped(whole) + if whole.contains(['[', '(']) { "" } else { value },
    };
    matching(&format!("{name}: {type_name}"))
}

fn parameters(given: &[Parameter]) -> String {
    let or_any = |text: &str, any: &str| if text.is_empty() { any.into() } else { escaped(text) };
    let each = given
        .iter()
        .map(|it| format!("{} {}", or_any(&it.type_name, TYPE), or_any(&it.name, NAME)));
    each.collect::<Vec<_>>().join(", ")
}

fn traits(given: &Named, is_getter: bool) -> String {
    let mutability = match (given.payable, given.view) {
        (true, _) => " payable",
        (_, true) => " view",
        _ if is_getter => return format!(r" view returns \({TYPE}{PARAMETERS}\)"),
        _ => "( payable| view)?",
    };
    format!(r"{mutability}( returns \({PARAMETERS}\))?")
}

fn signature(given: &Named, is_getter: bool) -> String {
    let list = given.parameters.as_deref().map_or(PARAMETERS.into(), parameters);
    format!(r"{}\({list}\){}", given.name, traits(given, is_getter))
}

/// An event that is given in full goes by its name alone, which saves writing it out again.
fn event(given: &Given) -> Value {
    let is_whole = |event: &Named| {
        event.parameters.as_ref().is_some_and(|all| all.iter().all(|it| !it.type_name.is_empty()))
    };
    if given.events.len() > 1 && given.events.iter().all(is_whole) {
        let names = given.events.iter().map(|event| event.name.clone());
        return matching(&format!("{}?", choice(names)));
    }
    matching(&format!(r"({NAME}\({PARAMETERS}\))?"))
}

fn function(signature: &str, given: &Given) -> Value {
    let required = [
        ("signature", matching(signature)),
        ("does", line(240)),
        ("callers", list_of(line(100), 0, MAX_FEW)),
        ("emits", event(given)),
    ];
    object(required, [("onlyIn", list_of(matching(NAME), 0, MAX_FEW))])
}

fn lifecycle() -> Value {
    let ends = [
        ("from", matching(&format!("({NAME})?"))),
        ("action", matching(NAME)),
        ("to", matching(NAME)),
    ];
    let optional = [
        ("guard", line(200)),
        ("after", line(100)),
        ("before", line(100)),
        ("emits", event(&Given::default())),
    ];
    let fields = [
        ("item", matching(&format!(r"({NAME}\({TYPE} {NAME}( = msg\.sender)?\))?"))),
        ("fields", list_of(variable(NAME, ""), 0, MAX_MEMBERS)),
        ("transitions", list_of(object(ends, optional), 1, MAX_TRANSITIONS)),
    ];
    object(fields, [])
}
