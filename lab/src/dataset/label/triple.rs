//! Gives a contract its machine and its requirement. The cheap tests come before each question.

use serde::{Deserialize, Serialize};
use server::analysis::Project;
use server::cli::project::ProjectFlags;
use shared::check::{Rules, check};
use shared::fsm::{self, Fsm};
use shared::generation::{
    Generation, MAX_REQUIREMENT_CHARACTERS, Settings, Verification, recovered_machine,
    recovery_request,
};
use shared::solidity::imported_paths;
use shared::wire::{Analysis, ChatRequest, FailureKind, Reply};

use super::scores::Scores;
use super::{Desk, Setback, require};
use crate::dataset::dropped::Reason;
use crate::dataset::exclusion::Exclusions;
use crate::dataset::prompts;
use crate::dataset::similar::{Code, Signature};
use crate::dataset::source::{Flat, Form, Item};

/// The prompt asks for 60 to 150. Only a reply that is far from that is no requirement.
const REQUIREMENT_WORDS: std::ops::RangeInclusive<usize> = 20..=400;

#[derive(Serialize, Deserialize)]
pub struct Triple {
    /// The contract's.
    pub name: String,
    pub requirement: String,
    pub machine: Fsm,
    /// One file.
    pub code: String,
    /// It has the pragma that the product's prompts ask for.
    pub is_current: bool,
    pub licence: Option<String>,
    /// The fingerprints of the files that the code is made of.
    pub parts: Vec<u64>,
    /// The id of the built-in example that it is.
    pub example: Option<String>,
    /// Absent for an example, which the project's own tests verify.
    pub verification: Option<Verification>,
    /// The model that wrote a label. Absent if the source gave both.
    pub labeller: Option<String>,
    pub scores: Option<Scores>,
}

pub async fn label(
    desk: &Desk<'_>,
    item: Item,
    exclusions: &Exclusions,
) -> Result<Triple, Setback> {
    let flat = flatten(&item)?;
    let mut triple = Triple {
        name: String::new(),
        requirement: item.requirement.clone().unwrap_or_default(),
        machine: Fsm::default(),
        code: flat.with_current_pragma(),
        is_current: true,
        licence: flat.licence(),
        parts: flat.parts.clone(),
        example: None,
        verification: None,
        labeller: None,
        scores: None,
    };
    if let (Form::Example(id), Some(text)) = (&item.form, &item.machine) {
        let machine = checked(desk, given_machine(text))?;
        let (name, example) = (machine.contract_name.clone(), Some(id.clone()));
        return Ok(Triple { name, machine, example, ..triple });
    }
    let (length, most) = (triple.code.len(), desk.options.max_bytes);
    require(length <= most, Reason::TOO_LONG, || format!("{length} bytes; --max-bytes is {most}"))?;
    let code = Code::of(&triple.code);
    unless_close(exclusions.close_to_code(&code, &Signature::of_code(&code.hashes())))?;
    let analysis = compile(desk, &flat, &mut triple).await?;
    let given = item.machine.as_deref().map(given_machine);
    let wanted = given.as_ref().and_then(|it| Some(it.as_ref().ok()?.contract_name.as_str()));
    let contract = analysis.main_contract(wanted);
    triple.name =
        contract.ok_or(Setback::Dropped(Reason::NO_CONTRACT, String::new()))?.name.clone();

    let settings = Settings { seed: Some(desk.options.seed), ..Settings::default() };
    let machine = match given {
        Some(given) => given,
        None => {
            recovered_machine(&triple.name.clone(), &describe(desk, &settings, &mut triple).await?)
        }
    };
    triple.machine = checked(desk, machine)?;
    triple.verification = Some(verify(desk, &triple, &analysis).await?);

    if item.requirement.is_none() {
        let reply = ask(desk, prompts::requirement(&triple.code, &settings), &mut triple).await?;
        triple.requirement = requirement_in(&reply)?;
        unless_close(exclusions.close_to_requirement(&triple.requirement))?;
    }
    let fits = triple.requirement.chars().count() <= MAX_REQUIREMENT_CHARACTERS;
    require(fits, Reason::BAD_REQUIREMENT, || "It is longer than the product takes".into())?;
    if triple.labeller.is_some() && desk.options.min_score > 0 {
        let chat =
            ChatRequest { schema: Some(Scores::schema()), ..prompts::score(&triple, &settings) };
        triple.scores = Scores::in_reply(&desk.ask(chat).await?.text);
    }
    Ok(triple)
}

async fn ask(desk: &Desk<'_>, chat: ChatRequest, triple: &mut Triple) -> Result<Reply, Setback> {
    triple.labeller = Some(desk.respondent()?.identity.name.clone());
    desk.ask(chat).await
}

/// A machine that fails the checks is sent back once, in the words of `fsm-scg`.
async fn describe(
    desk: &Desk<'_>,
    settings: &Settings,
    triple: &mut Triple,
) -> Result<Reply, Setback> {
    let mut chat = recovery_request(&triple.code, settings);
    let reply = ask(desk, chat.clone(), triple).await?;
    let Some(feedback) = prompts::machine_feedback(&reply).filter(|_| !reply.cut_off) else {
        return Ok(reply);
    };
    chat.messages.extend(feedback);
    desk.ask(chat).await
}

fn flatten(item: &Item) -> Result<Flat, Setback> {
    let flat = match &item.form {
        Form::Main(flat) => flat.clone(),
        Form::OnDisk(path) if !imported_paths(&item.text).is_empty() => {
            let project = ProjectFlags::default().read(path);
            Flat::of(
                &project
                    .map_err(|it| Setback::Dropped(Reason::DOES_NOT_COMPILE, format!("{it:#}")))?,
            )
        }
        _ => Flat::of(&Project::of_source(&item.text)),
    };
    Ok(flat.or_licensed(item.licence.as_deref()))
}

fn unless_close(why: Option<String>) -> Result<(), Setback> {
    why.map_or(Ok(()), |why| Err(Setback::Dropped(Reason::EXCLUDED, why)))
}

/// As Solidity 0.8 if it can be, else as what it was written for.
async fn compile(desk: &Desk<'_>, flat: &Flat, triple: &mut Triple) -> Result<Analysis, Setback> {
    let analyze = async |code: &str| {
        desk.judge.analyze(code.into()).await.map_err(|failure| match failure.kind {
            FailureKind::Refused => Setback::Dropped(Reason::DOES_NOT_COMPILE, failure.message),
            _ => failure.into(),
        })
    };
    let mut analysis = analyze(&triple.code).await?;
    if !analysis.compiles {
        (triple.code, triple.is_current) = (flat.with_own_pragmas(), false);
        analysis = analyze(&triple.code).await?;
    }
    let error = || analysis.messages.iter().find(|it| it.error).map(|it| it.message.clone());
    require(analysis.compiles, Reason::DOES_NOT_COMPILE, || error().unwrap_or_default())?;
    Ok(analysis)
}

fn given_machine(text: &str) -> Result<Fsm, String> {
    let document = fsm::read(fsm::json_in_reply(text));
    match document.diagnostics.iter().find(|it| it.is_error()) {
        Some(error) => Err(error.message.clone()),
        None => document.fsm.ok_or_else(String::new),
    }
}

fn checked(desk: &Desk, machine: Result<Fsm, String>) -> Result<Fsm, Setback> {
    let machine = machine.map_err(|why| Setback::Dropped(Reason::BAD_MACHINE, why))?;
    if let Some(error) = check(&machine, Rules::Default).into_iter().find(|it| it.is_error()) {
        return Err(Setback::Dropped(Reason::BAD_MACHINE, error.message));
    }
    let (states, least) = (machine.states.len(), desk.options.min_states);
    require(states >= least, Reason::FEW_STATES, || {
        format!("It has {states}; --min-states is {least}")
    })?;
    Ok(machine)
}

/// What the search cannot judge is kept.
async fn verify(
    desk: &Desk<'_>,
    triple: &Triple,
    analysis: &Analysis,
) -> Result<Verification, Setback> {
    let machine = fsm::write(&triple.machine);
    let mut run = Generation::of_source("", &machine, Rules::Default, &triple.code);
    run.record_analysis(&triple.code, analysis);
    let gaps: Vec<_> = run.revisions().into_iter().flat_map(|revision| revision.gaps).collect();
    require(gaps.is_empty(), Reason::INCOMPLETE, || gaps.join(" "))?;
    let inputs =
        run.unverified_result().ok_or(Setback::Dropped(Reason::NO_CONTRACT, String::new()))?;
    match desk.judge.verify(inputs).await {
        Verification::Violates { breaches } => {
            let each =
                breaches.iter().map(|it| format!("{} Calls: {}.", it.message, it.calls.join("; ")));
            Err(Setback::Dropped(Reason::CONTRADICTED, each.collect::<Vec<_>>().join(" ")))
        }
        verification => Ok(verification),
    }
}

fn requirement_in(reply: &Reply) -> Result<String, Setback> {
    let text = shared::text::normalize(&reply.text).trim().to_owned();
    let words = text.split_whitespace().count();
    let is_code = text.contains("```") || text.starts_with('{') || text.contains("pragma solidity");
    require(!reply.cut_off, Reason::BAD_REQUIREMENT, || "The reply was cut off".into())?;
    require(!is_code, Reason::BAD_REQUIREMENT, || "It holds code".into())?;
    require(REQUIREMENT_WORDS.contains(&words), Reason::BAD_REQUIREMENT, || {
        format!("It has {words} words")
    })?;
    Ok(text)
}
