//! Shows a machine to the model as Solidity: its declarations, and what is wanted of it.

use super::Blank;
use super::events::{emitted_by, with_statement};
use super::library::stems;
use super::patch::split;
use super::spelling::{indented, initial_value, list, traits};
use crate::fsm::code::references;
use crate::fsm::{Fsm, Function, Parameter};
use crate::mend::code::{Code, Tokens, among};
use crate::mend::survey::Names;
use crate::print::{NameKind, Named, Printed, print};

/// Beyond this, the functions that are written already are shown without their bodies.
const MAX_WRITTEN_CHARACTERS: usize = 6000;

pub struct Outline<'a> {
    pub fsm: &'a Fsm,
    pub printed: Printed,
    /// It is an example for a machine with no lifecycle, whose bodies must do everything.
    pub is_plain: bool,
    /// Words for machinery that the other machine lacks. A statement with one is not shown.
    pub foreign: Vec<String>,
}

impl<'a> Outline<'a> {
    pub fn new(fsm: &'a Fsm) -> Self {
        Self { fsm, printed: print(fsm), is_plain: false, foreign: Vec::new() }
    }

    /// The declarations, or with `used_by` those that some code needs, and then `more`.
    pub fn contract(&self, used_by: Option<&str>, more: &str) -> String {
        let fsm = self.fsm;
        let mentions = |code: &str, named: &Named| !references(code, &named.name).is_empty();
        let members = &self.printed.members;
        let is_used = |named: &Named| used_by.is_none_or(|code| mentions(code, named));
        let is_needed = |named: &&Named| {
            is_used(named)
                || members.iter().any(|user| is_used(user) && mentions(&user.type_name, named))
        };
        let lines = members.iter().filter(is_needed).filter_map(|named| match named.kind {
            NameKind::Struct | NameKind::Enum => Some(named.to_string()),
            NameKind::Variable => {
                let value =
                    fsm.variables.iter().find(|it| it.name == named.name).map(initial_value);
                Some(format!(
                    "{} public {}{};",
                    named.type_name,
                    named.name,
                    value.unwrap_or_default()
                ))
            }
            NameKind::Constant => {
                let constant = fsm.constants.iter().find(|it| it.name == named.name)?;
                Some(format!("{named} = {};", constant.value))
            }
            NameKind::Error if fsm.errors.iter().all(|it| it.name != named.name) => None,
            NameKind::Event | NameKind::Error => Some(format!("{named};")),
            NameKind::Function | NameKind::Local => None,
        });
        let body = format!("{}\n\n{more}", lines.collect::<Vec<_>>().join("\n"));
        let bases = fsm.inherited_contracts.join(", ");
        let is = if bases.is_empty() { bases } else { format!(" is {bases}") };
        let body = indented(body.trim()).replace("    \n", "\n");
        format!("contract {}{is} {{\n{body}}}", self.printed.names.contract)
    }

    /// The constructor and the functions that have bodies, but for those that are asked for.
    pub fn written(&self, asked: &[Blank]) -> String {
        let functions = self.fsm.functions.iter().map(|it| Blank::Body(it.name.clone()));
        let blanks =
            [Blank::Constructor].into_iter().chain(functions).filter(|it| !asked.contains(it));
        let mut room = MAX_WRITTEN_CHARACTERS;
        let shown = blanks.filter_map(|blank| {
            let (element, header) = (blank.element(self.fsm), self.header(&blank));
            let Some(code) = blank.code(self.fsm) else {
                let is_hole = self.printed.holes.iter().any(|hole| hole.element == element);
                return (blank != Blank::Constructor && !is_hole)
                    .then(|| format!("{header}; // A base provides it."));
            };
            room = room.saturating_sub(code.len());
            Some(if room == 0 {
                format!("{header};")
            } else {
                format!("{header} {{\n{}}}", indented(&code))
            })
        });
        shown.collect::<Vec<_>>().join("\n\n")
    }

    pub fn header(&self, blank: &Blank) -> String {
        let (names, mut function) =
            (Names::new(self.fsm, &self.printed), blank.as_function(self.fsm, &self.printed));
        let needs_location = |it: &&mut Parameter| {
            names.is_reference(&names.read(&it.type_name)) && !it.type_name.contains(' ')
        };
        for parameter in
            function.parameters.iter_mut().chain(&mut function.returns).filter(needs_location)
        {
            parameter.type_name += " memory";
        }
        let (name, parameters, traits) =
            (&function.name, list(&function.parameters), traits(&function));
        match name.as_str() {
            "constructor" => format!("{name}({parameters}){traits}"),
            "receive" | "fallback" => format!("{name}({parameters}) external{traits}"),
            _ if function.internal => format!("function {name}({parameters}) internal{traits}"),
            _ => format!("function {name}({parameters}) public{traits}"),
        }
    }

    /// A comment and a header for each.
    pub fn wanted(&self, blanks: &[Blank]) -> String {
        let each = blanks.iter().map(|blank| {
            let lines = self.comment(blank).into_iter().filter(|line| !line.trim().is_empty());
            let comment: String =
                lines.map(|line| format!("// {}\n", line.replace('\n', " "))).collect();
            format!("{comment}{};", self.header(blank))
        });
        each.collect::<Vec<_>>().join("\n\n")
    }

    fn comment(&self, blank: &Blank) -> Vec<String> {
        let Some((_, function)) = blank.function(self.fsm) else {
            let calls = self.fsm.constructor.iter().map(|it| it.base_calls.join("; "));
            let done = calls.filter(|it| !it.is_empty()).map(|it| format!("Done for you: {it}."));
            return ["Checks and stores its parameters, and sets the contract up.".into()]
                .into_iter()
                .chain(done)
                .collect();
        };
        let (name, scope) = (&function.name, self.item_names(blank).join("; "));
        let single = "Its body is one `return`, and it sees the names that";
        match blank {
            Blank::Guard(id) => {
                let (from, it) = (
                    &self.fsm.states[id.state].name,
                    &self.fsm.states[id.state].transitions[id.index],
                );
                let condition = blank.code(self.fsm).unwrap_or(it.condition.clone());
                vec![
                    format!("Whether `{name}` may go from {from} to {}: {condition}.", it.target),
                    format!("{single} `{name}` does, before that has changed them. {scope}"),
                ]
            }
            Blank::Callers(_) => vec![
                format!("Whether msg.sender may call `{name}`: {}.", function.callers.join(" or ")),
                format!("{single} `{name}` does. {scope}"),
            ],
            _ => {
                let mut done = self.checks(function);
                done.extend(Some(scope).filter(|it| !it.is_empty() && !self.is_plain));
                let done = if done.is_empty() {
                    String::new()
                } else {
                    format!("Done for you: {}.", done.join("; "))
                };
                let events = emitted_by(self.fsm, function).into_iter().map(|it| it.name.as_str());
                let events: Vec<_> = events
                    .filter(|it| !function.description.contains(&format!("Emits {it}.")))
                    .collect();
                let joint = if self.fsm.triggers_of(name).len() > 1 { " or " } else { " and " };
                let emits = if events.is_empty() {
                    String::new()
                } else {
                    format!("Emits {}.", events.join(joint))
                };
                let said = [function.description.clone(), self.uses(function), emits];
                vec![
                    said.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "),
                    done,
                ]
            }
        }
    }

    /// Without a lifecycle to go by, a small model forgets the variables that it is not pointed to:
    /// those that share a word with the function or its event, or that an example's body has.
    fn uses(&self, function: &Function) -> String {
        let events = emitted_by(self.fsm, function).into_iter().map(|it| &it.name);
        let names =
            function.parameters.iter().map(|it| &it.name).chain([&function.name]).chain(events);
        let said: Vec<_> =
            names.flat_map(|it| stems(it)).filter(|it| !among("id addres is", it)).collect();
        let shown =
            function.body.as_ref().filter(|_| self.is_plain).map(|it| without(it, &self.foreign));
        let is_used = |name: &&str| match &shown {
            Some(body) => !references(body, name).is_empty(),
            None => self.fsm.states.len() < 2 && stems(name).iter().any(|it| said.contains(it)),
        };
        let used: Vec<_> =
            self.fsm.variables.iter().map(|it| it.name.as_str()).filter(is_used).collect();
        if used.is_empty() { String::new() } else { format!("Uses {}.", used.join(", ")) }
    }

    /// The key and the storage reference that the printer declares.
    fn item_names(&self, blank: &Blank) -> Vec<String> {
        let function = blank.as_function(self.fsm, &self.printed);
        let locals = self.printed.locals.get(&blank.element(self.fsm)).into_iter().flatten();
        let locals: Vec<_> =
            locals.filter(|it| function.parameters.iter().all(|own| own.name != it.name)).collect();
        let items = self.printed.names.machines.iter().filter_map(|machine| machine.item.as_ref());
        let items = items.filter(|item| locals.iter().any(|it| it.name == item.reference));
        let each = items.flat_map(|names| {
            let (key, reference) = (&self.fsm.items[names.index].key, &names.reference);
            let value = names.counter.as_ref().filter(|_| key.value.is_empty());
            let value = value.map_or(key.value.clone(), |it| format!("{}++", it.trim_matches('+')));
            let is_result = function.returns.iter().any(|it| it.name == names.key);
            let declared = if is_result {
                names.key.clone()
            } else {
                format!("{} {}", key.type_name, names.key)
            };
            let key = locals
                .iter()
                .any(|it| it.name == names.key)
                .then(|| format!("{declared} = {value}"));
            let reference = format!(
                "{} storage {reference} = {}[{}]",
                names.struct_name, names.collection, names.key
            );
            key.into_iter().chain([reference])
        });
        each.collect()
    }

    fn checks(&self, function: &Function) -> Vec<String> {
        let (fsm, mut checks) = (self.fsm, Vec::new());
        if !function.callers.is_empty() {
            checks.push(format!("only {} may call", function.callers.join(" or ")));
        }
        if self.is_plain {
            return checks;
        }
        if !function.only_in.is_empty() {
            checks.push(format!("only in {}", function.only_in.join(" or ")));
        }
        let created = fsm.items.iter().filter(|item| item.action == function.name);
        checks.extend(
            created.map(|item| format!("a new {} becomes {}", item.name, item.initial_state)),
        );
        for (id, it) in fsm.transitions().filter(|(_, it)| it.action == function.name) {
            let test = Blank::Guard(id).code(fsm).filter(|it| it != "true");
            let test = test
                .or(Some(it.condition.clone()).filter(|_| it.guard.is_empty()))
                .filter(|it| !it.is_empty());
            checks.extend(match (fsm.states.len() > 1, test) {
                (false, test) => test.map(|test| format!("requires {test}")),
                (true, test) => {
                    let test = test.map(|test| format!(" if {test}")).unwrap_or_default();
                    Some(format!("{} -> {}{test}", fsm.states[id.state].name, it.target))
                }
            });
        }
        checks
    }

    /// An example's function, as the model should answer.
    pub fn answer(&self, function: &Function) -> String {
        let (fsm, blank) = (self.fsm, Blank::Body(function.name.clone()));
        let mut body = function.body.clone().unwrap_or_default();
        let trigger = fsm.triggers_of(&function.name).into_iter().next();
        let trigger = fsm.events.iter().find(|it| Some(&*it.name) == trigger);
        if let Some(event) = trigger.filter(|it| !body.contains(&format!("emit {}(", it.name))) {
            let values = event
                .parameters
                .iter()
                .map(|it| if it.value.is_empty() { &*it.name } else { &it.value });
            body = with_statement(
                &body,
                &format!("emit {}({});", event.name, values.collect::<Vec<_>>().join(", ")),
            );
        }
        if self.is_plain {
            let mut lines: Vec<_> =
                self.item_names(&blank).into_iter().map(|line| line + ";").collect();
            let moves: Vec<_> =
                fsm.transitions().filter(|(_, it)| it.action == function.name).collect();
            if let [(id, _)] = moves[..] {
                let test = Blank::Guard(id).code(fsm).filter(|it| it != "true");
                lines.extend(test.map(|test| format!("require({test}, \"Not allowed\");")));
            }
            body = lines.into_iter().chain([body]).collect::<Vec<_>>().join("\n");
        }
        let body = without(&body, &self.foreign);
        format!("{} {{\n{}}}", self.header(&blank), indented(&body))
    }
}

/// The statements that have none of these words. An emit stays.
fn without(body: &str, words: &[String]) -> String {
    let has_one = |code: &Code, statement: &Tokens| {
        let mut tokens = statement.clone().filter(|_| code.at(statement.start) != "emit");
        tokens.any(|at| words.iter().any(|word| code.reads(at, word)))
    };
    split(body, has_one).0
}
