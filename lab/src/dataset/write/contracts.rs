//! The sets that rearrange a requirement, a machine and a contract. The methods word each prompt.

use std::collections::BTreeMap;

use anyhow::Context;
use serde::Serialize;
use serde_json::json;
use shared::fsm::{self, Fsm};
use shared::generation::{Generation, Method, Next, Purpose, Question, Settings, recovery_request};
use shared::wire::{Message, Reply};

use super::{NO_LICENCE, Row, Rows, fenced};
use crate::dataset::Set;
use crate::dataset::dropped::{Dropped, Reason};
use crate::dataset::folder::{Folder, ITEMS, TASKS};
use crate::dataset::label::Triple;
use crate::dataset::lines::Lines;
use crate::dataset::plain::plain_text;

/// Where the kept contracts' labels came from, and what was found of them.
#[derive(Default, Serialize)]
pub struct Labels {
    pub contracts: usize,
    pub examples: usize,
    pub given: usize,
    pub by_model: BTreeMap<String, usize>,
    pub obeying: usize,
    pub not_verified: usize,
    pub accepted: usize,
    pub tasks: usize,
    pub examples_among_tasks: usize,
}

pub struct Contracts {
    items: Lines,
    tasks: Lines,
    keeps_old_code: bool,
    labels: Labels,
}

impl Contracts {
    pub fn create(folder: &Folder, keeps_old_code: bool) -> anyhow::Result<Self> {
        let (items, tasks) = (folder.lines(ITEMS)?, folder.lines(TASKS)?);
        Ok(Self { items, tasks, keeps_old_code, labels: Labels::default() })
    }

    pub fn add(
        &mut self,
        entry: usize,
        triple: &Triple,
        is_accepted: bool,
        rows: &mut Rows,
        dropped: &mut Dropped,
    ) -> anyhow::Result<()> {
        let (id, licence) = (&rows.corpus.entries[entry].id, triple.licence.as_deref());
        let mut lost = Vec::new();
        if !(triple.is_current || self.keeps_old_code) {
            lost.push(Reason::OLD_SOLIDITY);
        }
        let (machine, code) = (plain_text(&triple.machine), fenced(&triple.code));
        let course = course(triple, &machine)?;
        let approved = match course {
            Some(_) => machine.clone(),
            None => {
                lost.push(Reason::SEVERAL_LIFECYCLES);
                fsm::write(&without_bodies(&triple.machine))
            }
        };
        lost.iter().try_for_each(|reason| dropped.add(id, *reason, ""))?;
        let mut add = |set, step, prompt, reply: &String| {
            let is_lost = lost.iter().any(|reason| reason.sets.contains(&set));
            let row = Row { set, entry, id, licence, step, prompt, reply: reply.clone() };
            if is_lost { Ok(()) } else { rows.add(row) }
        };
        if let Some([design, contract]) = course {
            add(Set::R2f, None, design.clone(), &machine)?;
            add(Set::R2f2c, Some(Purpose::DraftMachine), design, &machine)?;
            add(Set::R2f2c, Some(Purpose::WriteContract), contract, &code)?;
        }
        add(Set::F2c, None, prompt(&start(Method::Fsm, "", Some(&approved))?)?, &code)?;
        add(Set::R2c, None, prompt(&start(Method::Direct, &triple.requirement, None)?)?, &code)?;
        add(
            Set::C2f,
            None,
            recovery_request(&triple.code, &Settings::default()).messages,
            &machine,
        )?;
        self.list(entry, triple, is_accepted, rows)
    }

    /// In the authors' form of a row, which this command reads again.
    fn list(
        &mut self,
        entry: usize,
        triple: &Triple,
        is_accepted: bool,
        rows: &Rows,
    ) -> anyhow::Result<()> {
        let (is_test, group) = (rows.test.contains(&entry), rows.corpus.group(entry));
        let Triple { name, requirement, code, labeller, verification, example, .. } = triple;
        self.items.add(&json!({
            "id": rows.corpus.entries[entry].id,
            "group": group,
            "split": if is_test { "test" } else { "train" },
            "user_requirement": requirement,
            "FSM": fsm::write(&triple.machine.design()),
            "code": code,
            "license": triple.licence.as_deref().unwrap_or(NO_LICENCE),
            "labelled_by": labeller,
            "scores": triple.scores,
            "verification": verification,
            "accepted": is_accepted,
        }))?;
        if is_test {
            let id = format!("{name}-{group}");
            self.tasks.add(
                &json!({ "task_id": id, "user_requirement": requirement, "reference": code }),
            )?;
        }
        let labels = &mut self.labels;
        *match (labeller, example) {
            (Some(model), _) => labels.by_model.entry(model.clone()).or_default(),
            (None, Some(_)) => &mut labels.examples,
            (None, None) => &mut labels.given,
        } += 1;
        match verification.as_ref().map(|it| it.obeys()) {
            Some(None) => labels.not_verified += 1,
            Some(Some(_)) => labels.obeying += 1,
            None => {}
        }
        labels.accepted += usize::from(is_accepted);
        labels.examples_among_tasks += usize::from(is_test && example.is_some());
        Ok(())
    }

    pub fn finish(self) -> anyhow::Result<Labels> {
        Ok(Labels { contracts: self.items.finish()?, tasks: self.tasks.finish()?, ..self.labels })
    }
}

fn start(method: Method, requirement: &str, machine: Option<&str>) -> anyhow::Result<Generation> {
    Ok(Generation::start(requirement, machine, Settings { method, ..Settings::default() })?)
}

fn question(run: &Generation) -> anyhow::Result<Question> {
    let question = if let Next::Ask(question) = run.next() { Some(question) } else { None };
    question.context("the method has no question where one is due")
}

fn prompt(run: &Generation) -> anyhow::Result<Vec<Message>> {
    Ok(question(run)?.chat.messages)
}

/// The two prompts of `fsm-scg`, unless it would send `machine` back for repair.
fn course(triple: &Triple, machine: &str) -> anyhow::Result<Option<[Vec<Message>; 2]>> {
    let mut run = start(Method::FsmScg, &triple.requirement, None)?;
    let design = question(&run)?;
    run.record_reply(design.clone(), Reply { text: machine.into(), ..Reply::default() });
    let contract = Some(question(&run)?).filter(|it| it.purpose == Purpose::WriteContract);
    Ok(contract.map(|contract| [design, contract].map(|it| it.chat.messages)))
}

/// Or the prompt would hold the answer.
fn without_bodies(machine: &Fsm) -> Fsm {
    let mut machine = machine.clone();
    machine.functions.iter_mut().for_each(|function| function.body = None);
    machine.constructor.iter_mut().for_each(|constructor| constructor.body.clear());
    machine
}
