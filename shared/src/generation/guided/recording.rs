//! Turns replies and analyses into steps, and takes the steps that need no model.

use super::blank::holes;
use super::outline::Outline;
use super::plan::open_blanks;
use super::{Blank, Brief, Printing, adoption, design, flaws, menu, upkeep};
use crate::fsm::{self, Fsm};
use crate::generation::{ContractStep, Exchange, Generation, MachineStep, Purpose, Question, Step};
use crate::mend::{self, functions_in};
use crate::print::print;
use crate::solidity::on_one_line;
use crate::text::normalize;
use crate::wire::Reply;

/// Of repairs without the model after one reply. Each is compiled.
const MAX_MENDING_ROUNDS: u8 = 6;
/// With those that set aside what does not compile. solc stops at its first syntax error, so each
/// function may take one.
const MAX_ROUNDS: u8 = 60;

impl Generation {
    /// The machine that a design comes to, be it whole or still arriving.
    pub(in crate::generation) fn designed(&self, reply: &str) -> Option<(Fsm, Vec<String>)> {
        let design = fsm::value_in_reply(reply)?;
        if design.get("states").is_some() {
            return Some((fsm::read_partial(reply)?, Vec::new()));
        }
        design::assemble(&design, &self.requirement, &self.brief().given)
    }

    pub(in crate::generation) fn record_guided(&mut self, question: Question, reply: Reply) {
        let text = normalize(&reply.text);
        for id in &question.examples {
            if !self.examples.iter().any(|it| it == id) {
                self.examples.push((*id).into());
            }
        }
        let exchange =
            Exchange { purpose: question.purpose, prompt: question.chat.messages.clone(), reply };
        if question.purpose.makes_machine() {
            let (text, notes) = match self.designed(&text) {
                Some((fsm, notes)) => (fsm::write(&fsm), notes),
                None => (text, Vec::new()),
            };
            let step = MachineStep::checked(Some(exchange), &text, self.settings.rules);
            return self.steps.push(Step::Machine(MachineStep { notes, ..step }));
        }
        if question.purpose == Purpose::DesignAgain {
            let (fsm, mends) = self.redesigned(&text);
            let step = printed(Printing { fsm, mends, ..Printing::default() }, None, &self.brief());
            let step = ContractStep { exchange: Some(exchange), ..step };
            return self.steps.push(Step::Contract(Box::new(step)));
        }
        let parent = question.parent.and_then(|step| self.contract(step)?.printing.as_ref());
        let mut fsm =
            parent.map(|it| it.fsm.clone()).or_else(|| self.skeleton()).unwrap_or_default();
        let (brief, written) = (self.brief(), functions_in(&solidity(&question, &text, &fsm)));
        let mut mends = adoption::adopt(&mut fsm, &written, &question.blanks, &brief);
        // Only once, since the check itself may be what a rewrite has to put right.
        if question.purpose == Purpose::WriteBodies {
            mends.extend(adoption::add_required_checks(&mut fsm, &question.blanks));
        }
        let pinned = brief.pinned(&fsm, &fsm);
        mends.extend(mend::tidy(&mut fsm, Some(&pinned)).into_iter().map(|it| it.sentence));
        let mut losses = parent.map(|it| it.losses.clone()).unwrap_or_default();
        if let Some((patch, blank)) = question.patch.as_ref().zip(question.blanks.first()) {
            let said = |it: &String| {
                format!("In {}, left out `{}`.", blank.describe(&fsm), on_one_line(it))
            };
            mends.splice(..0, patch.dropped.iter().map(said));
            losses.extend(patch.losses().map(said));
        }
        let printing =
            Printing { fsm, mends, losses, asked: question.blanks, ..Printing::default() };
        let step = printed(printing, question.parent, &brief);
        self.steps
            .push(Step::Contract(Box::new(ContractStep { exchange: Some(exchange), ..step })));
    }

    /// Takes the step that needs no model, if one is due.
    pub(in crate::generation) fn take_own_step(&mut self) {
        if !self.is_guided() || self.second_design().is_some() {
            return;
        }
        let Some((last, _)) = self.contracts().next_back() else {
            let brief = self.brief();
            let is_approved = self.next_design_step().is_none();
            let whole =
                self.skeleton().filter(|fsm| is_approved && open_blanks(fsm, &brief).is_empty());
            let step =
                whole.map(|fsm| printed(Printing { fsm, ..Printing::default() }, None, &brief));
            return self.steps.extend(step.map(|step| Step::Contract(Box::new(step))));
        };
        self.note_errors(last);
        let Some(mut step) = self.repaired(last) else { return };
        // One entry sums up a run of such rounds, which would otherwise crowd the timeline.
        if let (Some(Step::Contract(earlier)), Some(printing)) =
            (self.steps.get(last), &mut step.printing)
            && let Some(summed) = earlier.printing.as_ref().filter(|it| it.rounds > 0)
            && last + 1 == self.steps.len()
            && earlier.analysis.as_ref().is_some_and(|it| !it.compiles)
        {
            printing.mends.splice(..0, summed.mends.iter().cloned());
            let open = open_blanks(&printing.fsm, &self.brief());
            printing.errors =
                summed.errors.iter().filter(|it| open.contains(&it.blank)).cloned().collect();
            step.parent = earlier.parent;
            self.steps.pop();
        }
        self.steps.push(Step::Contract(Box::new(step)));
    }

    fn note_errors(&mut self, step: usize) {
        if let Some(Step::Contract(step)) = self.steps.get_mut(step)
            && let (Some(printing), Some(analysis)) = (&mut step.printing, &step.analysis)
        {
            let mut errors = upkeep::errors(&printing.fsm, &print(&printing.fsm), analysis);
            errors.retain(|error| !printing.errors.contains(error));
            printing.errors.extend(errors);
        }
    }

    /// Mends what can be mended. Until something has compiled, what cannot is set aside, so that
    /// there is a contract to put each function back into.
    fn repaired(&self, last: usize) -> Option<ContractStep> {
        let step = self.contract(last)?;
        let (before, analysis, brief) =
            (step.printing.as_ref()?, step.analysis.as_ref()?, self.brief());
        let source = Some(print(&before.fsm))
            .filter(|it| it.source == step.source && before.rounds < MAX_ROUNDS)?;
        // Slither's findings on a contract with holes are mostly about those holes.
        let is_mendable =
            before.rounds < MAX_MENDING_ROUNDS && (!analysis.compiles || before.holes.is_empty());
        let mended = is_mendable
            .then(|| {
                let mend = |tried: &Fsm| {
                    mend::mend(
                        &before.fsm,
                        &source,
                        analysis,
                        Some(&brief.pinned(&before.fsm, tried)),
                    )
                };
                // The first try shows which variables would lose the type that they were given.
                mend(&mend(&before.fsm)?.0)
            })
            .flatten();
        let (fsm, mends) = match mended {
            Some((fsm, mends)) => (fsm, mends.into_iter().map(|it| it.sentence).collect()),
            None if self
                .contracts()
                .filter(|(at, _)| *at >= self.attempt_start())
                .any(|(_, it)| it.analysis.as_ref().is_some_and(|it| it.compiles)) =>
            {
                return None;
            }
            None => {
                let mut fsm = before.fsm.clone();
                let mends = upkeep::retreat(&mut fsm, &source, analysis, &brief);
                (fsm, mends)
            }
        };
        let printing = Printing {
            fsm,
            mends,
            losses: before.losses.clone(),
            rounds: before.rounds + 1,
            ..Printing::default()
        };
        Some(printed(printing, Some(last), &brief)).filter(|it| it.source != step.source)
    }
}

/// The reply as Solidity, whether it went on from our start, started afresh or chose from a menu.
fn solidity(question: &Question, text: &str, fsm: &Fsm) -> String {
    if let (Some(patch), [blank]) = (&question.patch, &question.blanks[..]) {
        let answer = serde_json::from_str(
            text.find('{').zip(text.rfind('}')).and_then(|(a, z)| text.get(a..=z)).unwrap_or(""),
        );
        return match answer {
            Ok(answer) => {
                format!(
                    "{} {{\n{}\n}}",
                    Outline::new(fsm).header(blank),
                    menu::body_in(&answer, &patch.rest)
                )
            }
            Err(_) => text.into(),
        };
    }
    let start = question.chat.turns_and_start().1.unwrap_or_default();
    let opening = text.trim_start();
    let is_afresh = text.contains("```solidity")
        || ["function ", "constructor", "```"].iter().any(|it| opening.starts_with(it));
    if is_afresh { text.into() } else { format!("{start}{text}") }
}

fn printed(mut printing: Printing, parent: Option<usize>, brief: &Brief) -> ContractStep {
    let is_whole = !open_blanks(&printing.fsm, brief)
        .iter()
        .any(|it| matches!(it, Blank::Body(_) | Blank::Constructor));
    if is_whole {
        printing.mends.extend(upkeep::settle(&mut printing.fsm, brief));
    }
    let printed = print(&printing.fsm);
    printing.holes =
        holes(&printing.fsm, &printed).into_iter().map(|(_, message)| message).collect();
    printing.flaws = flaws::flaws(&printing.fsm, &printed, &brief.given, is_whole);
    printing.flaws.retain(|flaw| !brief.is_kept(&flaw.blank));
    ContractStep { printing: Some(printing), ..ContractStep::written(None, parent, printed.source) }
}
