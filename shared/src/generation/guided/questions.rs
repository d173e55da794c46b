//! Words the method's questions. Each starts with the text that the one before it started with.

use super::design::{in_form, schema};
use super::flaws::can_receive;
use super::library::{Model, closest_function, models};
use super::menu::menu;
use super::outline::Outline;
use super::{Blank, Brief, Fault};
use crate::check::Rules;
use crate::fsm::Fsm;
use crate::generation::prompts::{fill, follow_up, list, template};
use crate::generation::{Generation, MachineStep, Purpose, Question, Step};
use crate::print::NameKind;
use crate::wire::{Message, Role};

/// A first answer should be the model's likeliest. Only a retry needs the full temperature.
const FIRST_TEMPERATURE_SHARE: f64 = 1.0 / 3.0;
const MAX_EXAMPLE_FUNCTIONS: usize = 4;
/// Room for a long function, and for as much again in new declarations.
const TOKENS_FOR_A_FUNCTION: u32 = 400;
const END_OF_BLOCK: &str = "\n```\n";

/// What one narrow question is about.
pub struct Retry {
    pub purpose: Purpose,
    pub blank: Blank,
    pub faults: Vec<Fault>,
    /// How often it has been asked for alone.
    pub tries: usize,
    pub from_menu: bool,
    pub others_are_written: bool,
}

fn message(role: Role, content: impl Into<String>) -> Message {
    Message { role, content: content.into() }
}

pub fn fenced(code: &str) -> String {
    format!("```solidity\n{code}\n```")
}

pub fn design(generation: &Generation, brief: &Brief, failed: Option<&MachineStep>) -> Question {
    let shape = match generation.settings.rules {
        Rules::Default => String::new(),
        Rules::Paper => format!("\n- {}", template!("shape-paper")),
    };
    let mut messages =
        vec![message(Role::System, fill(template!("guided/design"), &[("shape", &shape)]))];
    let model = models(generation).into_iter().next();
    if let Some(Model { example, fsm, .. }) = model {
        messages.push(message(Role::User, example.requirement));
        messages.push(message(Role::Assistant, spaced(&in_form(fsm, &brief.given))));
    }
    messages.push(message(Role::User, &generation.requirement));
    let mut purpose = Purpose::DraftMachine;
    if let Some(step) = failed {
        let problems = list(step.errors().map(|error| error.message.clone()));
        let feedback = fill(template!("guided/design-again"), &[("problems", &problems)]);
        let answer = step.exchange.as_ref().map(|it| it.reply.text.clone()).unwrap_or_default();
        messages = follow_up(messages, answer, step.exchange.as_ref(), feedback);
        purpose = Purpose::RepairMachine;
    }
    let mut question = question(generation, purpose, messages, generation.machines().count());
    question.chat.schema = generation.settings.schema.then(|| schema(&brief.given));
    question.examples.extend(model.map(|it| it.example.id));
    question
}

/// JSON on one line, spaced as models are used to.
pub fn spaced(value: &serde_json::Value) -> String {
    let pretty = format!("{value:#}");
    let lines = pretty.lines().map(str::trim);
    lines.map(|line| if line.ends_with(',') { format!("{line} ") } else { line.into() }).collect()
}

pub fn bodies(generation: &Generation, fsm: &Fsm, blanks: Vec<Blank>, tries: usize) -> Question {
    let outline = Outline::new(fsm);
    let (mut messages, model) = opening(generation, fsm);
    messages.push(request(&generation.requirement, &outline, &blanks, ""));
    let mut question = question(generation, Purpose::WriteBodies, messages, tries);
    question.examples.extend(model.map(|it| it.example.id));
    lead(&mut question, generation, &outline, &blanks);
    Question { blanks, ..question }
}

pub fn again(generation: &Generation, parent: usize, fsm: &Fsm, retry: Retry) -> Question {
    let (outline, blanks) = (Outline::new(fsm), vec![retry.blank.clone()]);
    let wanted = retry.blank.as_function(fsm, &outline.printed);
    let menu = retry.from_menu.then(|| menu(&outline, &retry)).flatten();
    let (mut messages, model) = opening(generation, generation.designed_for(parent).unwrap_or(fsm));
    let mut remarks = Vec::new();
    let is_missing = matches!(retry.blank, Blank::Body(_)) && !retry.purpose.refines();
    let similar =
        closest_function(&models(generation), &wanted).filter(|_| is_missing && menu.is_none());
    if let Some((model, function)) = similar {
        let function = shown(generation, model, fsm).answer(function);
        remarks.push(fill(template!("guided/similar"), &[("function", &function)]));
    }
    if let Some(first) = retry.faults.first().filter(|_| menu.is_none()) {
        let problems = list(retry.faults.iter().map(|it| it.message.clone()));
        remarks.push(fill(
            template!("guided/faults"),
            &[("name", &wanted.name), ("problems", &problems)],
        ));
        // A model that has failed twice would only copy its mistake again.
        if retry.tries == 0 && !first.code.is_empty() {
            remarks.push(fill(template!("guided/attempt"), &[("code", &first.code)]));
        }
        let scope = outline.printed.scope(retry.blank.element(fsm));
        let values = scope.filter(|it| {
            matches!(it.kind, NameKind::Local | NameKind::Variable | NameKind::Constant)
        });
        let names = values.map(|it| it.name.as_str()).collect::<Vec<_>>().join(", ");
        remarks.push(fill(template!("guided/scope"), &[("names", &names)]));
    }
    let remarks: String = remarks.iter().map(|remark| format!("\n{remark}\n")).collect();
    let mut asking = request(&generation.requirement, &outline, &blanks, &remarks);
    if let Some(menu) = &menu {
        let missing = match (&menu.lost[..], retry.faults.last()) {
            ([], Some(fault)) if menu.patch.dropped.is_empty() => fault.message.clone(),
            ([], _) => "Something may be missing from it.".into(),
            (lost, _) => format!("It must also update `{}`.", lost.join("` and `")),
        };
        let values =
            [("code", &*menu.patch.rest), ("missing", &missing), ("form", &spaced(&menu.sample))];
        let is_new = menu.patch.rest.is_empty();
        let template = if is_new { template!("guided/menu") } else { template!("guided/addition") };
        asking.content += &format!("\n\n{}", fill(template, &values));
    }
    messages.push(asking);
    let mut question = question(generation, retry.purpose, messages, retry.tries.saturating_sub(1));
    question
        .examples
        .extend(model.into_iter().chain(similar.map(|it| it.0)).map(|it| it.example.id));
    match menu {
        Some(menu) => {
            (question.chat.schema, question.patch) = (Some(menu.schema), Some(menu.patch))
        }
        None => lead(&mut question, generation, &outline, &blanks),
    }
    Question { parent: Some(parent), blanks, ..question }
}

/// An example is shown with no more machinery than our contract has, since all of it gets copied.
fn shown(generation: &Generation, model: Model, ours: &Fsm) -> Outline<'static> {
    let helpers = model.fsm.functions.iter().filter(|it| it.internal).map(|it| &it.name);
    let tokens =
        model.fsm.variables.iter().filter(|it| it.type_name.starts_with("IERC")).map(|it| &it.name);
    let has_token = ours.variables.iter().any(|it| it.type_name.starts_with("IERC"));
    let mut foreign: Vec<_> = helpers.chain(tokens.filter(|_| !has_token)).cloned().collect();
    if !can_receive(ours) {
        foreign.extend(["msg . value", "sendValue", ". balance"].map(String::from));
    }
    // A requirement in prose may call for payments that its design does not show.
    foreign.retain(|_| generation.brief().given.is_bare_list);
    let is_plain = ours.states.len() < 2 && ours.items.is_empty();
    Outline { is_plain, foreign, ..Outline::new(model.fsm) }
}

/// The rules, then the closest example's counterparts of our functions, asked for and answered.
fn opening(generation: &Generation, ours: &Fsm) -> (Vec<Message>, Option<Model>) {
    let mut messages = vec![message(Role::System, template!("guided/bodies-system"))];
    let Some(model) = models(generation).into_iter().next() else { return (messages, None) };
    let outline = shown(generation, model, ours);
    let mut functions = Vec::new();
    for (function, _) in ours.functions.iter().filter_map(|it| model.counterpart(it)) {
        if functions.len() < MAX_EXAMPLE_FUNCTIONS && !functions.contains(&function) {
            functions.push(function);
        }
    }
    let answer = functions.iter().map(|it| outline.answer(it)).collect::<Vec<_>>().join("\n\n");
    let blanks: Vec<_> = functions.iter().map(|it| Blank::Body(it.name.clone())).collect();
    let wanted = outline.wanted(&blanks);
    let contract = outline.contract(Some(&format!("{answer}\n{}", wanted.replace("//", ""))), "");
    let values = [
        ("requirement", model.example.summary),
        ("contract", &contract),
        ("remarks", ""),
        ("wanted", &wanted),
    ];
    messages.push(message(Role::User, fill(template!("guided/bodies"), &values)));
    messages.push(message(Role::Assistant, fenced(&answer)));
    (messages, Some(model))
}

fn request(requirement: &str, outline: &Outline, blanks: &[Blank], remarks: &str) -> Message {
    let requirement = if requirement.is_empty() { &outline.fsm.description } else { requirement };
    let (contract, wanted) =
        (outline.contract(None, &outline.written(blanks)), outline.wanted(blanks));
    let hints = [
        (outline.fsm.states.len() > 1, template!("guided/states")),
        (contract.contains("IERC20"), template!("guided/tokens")),
    ];
    let hints = hints.iter().filter(|(applies, _)| *applies).map(|(_, hint)| format!("\n{hint}\n"));
    let remarks = hints.collect::<String>() + remarks;
    let values = [
        ("requirement", requirement),
        ("contract", &contract),
        ("remarks", &remarks),
        ("wanted", &wanted),
    ];
    message(Role::User, fill(template!("guided/bodies"), &values).trim_start())
}

/// A seed goes by the tries at this very question, so that other questions' replies do not move it.
fn question(
    generation: &Generation,
    purpose: Purpose,
    messages: Vec<Message>,
    tries: usize,
) -> Question {
    let mut chat = generation.settings.chat(messages);
    let rounds = generation.steps.iter().filter(|step| **step == Step::AnotherRound).count();
    chat.seed = chat.seed.map(|seed| seed.wrapping_add((tries + rounds) as u32));
    if tries + rounds == 0 {
        chat.temperature = chat.temperature.map(|it| it * FIRST_TEMPERATURE_SHARE);
    }
    Question::new(purpose, None, chat)
}

/// Starts the reply and bounds it, once the model has shown that it does not reason first: either
/// would cut reasoning short.
fn lead(question: &mut Question, generation: &Generation, outline: &Outline, blanks: &[Blank]) {
    let reply = generation.steps.iter().rev().find_map(Step::exchange).map(|it| &it.reply);
    let answers_at_once = reply.is_some_and(|reply| {
        let visible = reply.text.len() as u64 / 2;
        reply.reasoning.is_empty() && reply.usage.is_some_and(|it| it.reply_tokens <= visible)
    });
    let Some(first) = blanks.first().filter(|_| answers_at_once) else { return };
    let chat = &mut question.chat;
    chat.max_tokens = Some(TOKENS_FOR_A_FUNCTION * (blanks.len() as u32 + 1));
    chat.stop = vec![END_OF_BLOCK.into()];
    // Where the header is still the model's to complete, only the block is opened.
    let header = if generation.steps.first().is_some_and(|it| it.exchange().is_none()) {
        String::new()
    } else {
        format!("\n{} {{", outline.header(first))
    };
    chat.messages.push(message(Role::Assistant, format!("```solidity{header}")));
}
