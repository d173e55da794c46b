//! The questions of `guided`, with replies that are shown to be right by running the method on them.

use serde::{Deserialize, Serialize};
use shared::fsm::Fsm;
use shared::generation::{Blank, Generation, Next, Purpose, Question, Revision, Settings};
use shared::print::print;
use shared::wire::{Message, Reply};

use super::{Desk, Setback, Triple, require};
use crate::dataset::dropped::Reason;
use crate::judge::no_model;

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub purpose: Purpose,
    pub prompt: Vec<Message>,
    pub reply: String,
}

fn no_steps(detail: impl ToString) -> Setback {
    Setback::Dropped(Reason::NO_STEPS, detail.to_string())
}

/// The design, all the bodies, and one body asked for again. No prompt shows a withheld example.
pub async fn steps(
    desk: &Desk<'_>,
    triple: Triple,
    withheld: &[String],
) -> Result<Vec<Step>, Setback> {
    let start = |settings| Generation::start(&triple.requirement, None, settings).map_err(no_steps);
    let finished = match triple.machine.functions.iter().any(|it| it.body.is_some()) {
        true => triple.machine.clone(),
        false => {
            let seed = Some(desk.options.seed);
            designed_by_model(desk, start(Settings { seed, ..Settings::default() })?).await?
        }
    };
    let withheld_examples = withheld.iter().chain(&triple.example).cloned().collect();
    let run = start(Settings { withheld_examples, ..Settings::default() })?;
    let mut steps = replay(desk, run.clone(), &finished, false).await?;
    match replay(desk, run, &finished, true).await {
        Ok(longer) => steps.extend(longer.into_iter().skip(steps.len())),
        Err(Setback::Dropped(..)) => {}
        Err(failed) => return Err(failed),
    }
    Ok(steps)
}

/// A machine with only the paper's keys has no types or bodies to learn, so the model makes one.
async fn designed_by_model(desk: &Desk<'_>, mut run: Generation) -> Result<Fsm, Setback> {
    let respondent = desk
        .respondent()
        .map_err(|_| no_steps("Its machine has no bodies, and no model was to write them"))?;
    while desk.judge.advance(&mut run, async |chat| respondent.ask(chat).await).await {}
    outcome(&run).cloned()
}

/// With `forgets`, the first bodies lack one, so that the method asks for it alone.
async fn replay(
    desk: &Desk<'_>,
    mut run: Generation,
    finished: &Fsm,
    forgets: bool,
) -> Result<Vec<Step>, Setback> {
    let mut steps = Vec::new();
    loop {
        while !matches!(run.next(), Next::Ask(_)) && desk.judge.advance(&mut run, no_model).await {}
        let Next::Ask(question) = run.next() else { break };
        let (purpose, mut answered) = (question.purpose, question.clone());
        if forgets && purpose == Purpose::WriteBodies {
            forget_longest(&mut answered, finished);
        }
        let is_expected = steps.len() < 2 + usize::from(forgets);
        let reply = run.answer_from(finished, &answered).filter(|_| is_expected);
        let reply = reply.ok_or_else(|| no_steps(objection(&run, &question)))?;
        steps.push(Step { purpose, prompt: question.chat.messages.clone(), reply: reply.clone() });
        run.record_reply(question, Reply { text: reply, ..Reply::default() });
    }
    match first_loss(finished, outcome(&run)?) {
        Some(loss) => Err(no_steps(format!("The form of a design cannot hold {loss}"))),
        None => Ok(steps),
    }
}

fn forget_longest(question: &mut Question, finished: &Fsm) {
    let length = |blank: &&Blank| {
        let function = finished.functions.iter().find(|it| **blank == Blank::Body(it.name.clone()));
        function.and_then(|it| it.body.as_ref()).map(String::len)
    };
    let longest = question.blanks.iter().max_by_key(length).cloned();
    question.blanks.retain(|blank| Some(blank) != longest.as_ref());
}

fn objection(run: &Generation, question: &Question) -> String {
    let verdict = run.result().into_iter().flat_map(|verdict| verdict.checks);
    let details: Vec<_> = verdict.flat_map(|check| check.details).collect();
    format!("The method asked for more ({:?}). {}", question.purpose, details.join(" "))
}

/// The machine that a finished run came to, if its contract is complete and does not break it.
fn outcome(run: &Generation) -> Result<&Fsm, Setback> {
    if let Next::Failed(failure) = run.next() {
        return Err(match failure.into() {
            Setback::Dropped(_, detail) => no_steps(detail),
            failed => failed,
        });
    }
    let revisions = run.revisions();
    let is_sound = Revision::best(&revisions)
        .is_some_and(|best| best.is_complete() && best.record.obeys() != Some(false));
    require(is_sound, Reason::NO_STEPS, || run.result().map(|it| it.headline).unwrap_or_default())?;
    run.final_fsm().ok_or_else(|| no_steps(""))
}

/// A contract can be complete for a design that left something of `finished` out.
fn first_loss(finished: &Fsm, reached: &Fsm) -> Option<String> {
    let source = print(reached).source;
    let functions = finished.functions.iter().filter(|wanted| {
        let found = reached.functions.iter().find(|it| it.name == wanted.name);
        found.is_none_or(|it| it.callers.len() < wanted.callers.len())
    });
    let has_phases = finished.states.len() > 1;
    let states = finished.states.iter().filter(|wanted| {
        let found = reached.states.iter().find(|it| it.name == wanted.name);
        has_phases && found.is_none_or(|it| it.transitions.len() < wanted.transitions.len())
    });
    let is_lost = |code: &&String| {
        let mut kept = reached.transitions().flat_map(|(_, it)| [&it.guard, &it.after, &it.before]);
        *code != "true" && !source.contains(*code) && kept.all(|it| it != *code)
    };
    let conditions = finished.transitions().flat_map(|(_, it)| [&it.guard, &it.after, &it.before]);
    let lost = functions.map(|it| &it.name).chain(states.map(|it| &it.name));
    lost.chain(conditions.filter(is_lost)).next().map(|lost| format!("`{lost}`"))
}
