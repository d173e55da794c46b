//! One slide: the words on a step, beside its machine and its code.

use std::{collections::HashMap, sync::Arc};

use leptos::prelude::*;
use shared::check::check;
use shared::fsm::{self, Element, Fsm};
use shared::generation::{Generation, Revision, Step, Verdict};
use shared::text::Span;

use super::{Picture, Presenter, Talk};
use crate::diagram::Mark;
use crate::generate::{CheckRow, Details, Issue, Report, cost, issues};
use crate::ui::{CodeEditor, Language, Notice, Tone, prose};

impl Talk {
    pub(super) fn heading(&self, slide: usize) -> &'static str {
        let Some(step) = slide.checked_sub(1) else { return "The requirement" };
        self.run.timeline().get(step).map_or("The result", |entry| entry.title)
    }

    /// The step whose work a slide shows. For the result, that is the best revision.
    pub(super) fn step_at(&self, slide: usize) -> Option<usize> {
        match slide == self.last_slide() {
            true => Revision::best(&self.run.revisions()).map(|best| best.step),
            false => slide.checked_sub(1),
        }
    }
}

#[component]
pub fn Slide(presenter: Presenter, talk: Arc<Talk>, slide: usize) -> impl IntoView {
    let (run, step) = (talk.run.clone(), talk.step_at(slide));
    let record = step.and_then(|step| run.steps.get(step));
    let is_result = slide == talk.last_slide();
    let is_machine = matches!(record, Some(Step::Machine(_)));
    let replaying = presenter.is_replaying;
    let reply = talk.reply_at(slide).unwrap_or_default().to_owned();
    let so_far = Memo::new(move |_| {
        Some(reply[..reply.floor_char_boundary(presenter.arrived.get()?)].to_owned())
    });
    let picture = step.and_then(|step| drawing(&run, step)).map(|(whole, marks)| {
        let (run, whole) = (run.clone(), Arc::new(whole));
        let fsm = Memo::new(move |before: Option<&Arc<Fsm>>| match &*so_far.read() {
            Some(text) if is_machine => {
                let earlier = before.filter(|it| !Arc::ptr_eq(it, &whole)).cloned();
                run.arriving_machine(text).map(Arc::new).or(earlier).unwrap_or_default()
            }
            _ => whole.clone(),
        });
        let marks =
            Signal::derive(move || if replaying.get() { HashMap::new() } else { marks.clone() });
        view! { <Picture fsm=fsm.into() marks /> }
    });
    let code = step.and_then(|step| listing(run.clone(), step, !is_result, so_far));
    let reply = record.and_then(Step::exchange).filter(|_| !is_result).map(|it| &it.reply);
    let about = match slide {
        0 => Some(format!("{}: {}", run.settings.method, run.settings.method.summary())),
        _ => reply.map(cost),
    };
    let note = talk.notes.get(slide).map(|note| view! { <p class="slide-note">{prose(note)}</p> });
    let doubts =
        (slide == 0 || is_result).then(|| run.discrepancies.clone()).filter(|it| !it.is_empty());
    // The elements of the slide before are used again, and would keep their scrolling.
    let frame = NodeRef::<leptos::html::Div>::new();
    frame.on_load(|frame| {
        frame.set_scroll_top(0);
        frame.first_element_child().inspect(|words| words.set_scroll_top(0));
    });
    view! {
        <div node_ref=frame class="slide" class:of-machine=is_machine class:replaying=move || replaying.get()>
            <section class="slide-words stack" tabindex="0" aria-label="Explanation">
                <div><h3>{talk.heading(slide)}</h3><p class="hint">{about}</p></div>
                <div class="slide-outcome stack">
                    {doubts.map(|lines| view! { <Notice tone=Tone::Danger><Details lines most=3 /></Notice> })}
                    {note}
                    {outcome(&run, slide, step)}
                    {is_result.then(|| view! { <p class="hint">{Verdict::CAVEAT}</p> })}
                </div>
            </section>
            {picture}
            {code}
        </div>
    }
    .into_any()
}

fn outcome(run: &Arc<Generation>, slide: usize, step: Option<usize>) -> AnyView {
    let words =
        |text: &str| view! { <p class="slide-requirement">{text.to_owned()}</p> }.into_any();
    let Some(entry) = step.and_then(|step| run.timeline().into_iter().nth(step)) else {
        return words(match slide {
            0 if run.requirement.is_empty() => "This run starts from a machine.",
            0 => &run.requirement,
            _ => "This run has written no contract.",
        });
    };
    let outcome = match entry.revision {
        Some(_) => view! { <Report run=run.clone() step=entry.step /> }.into_any(),
        None => view! { <CheckRow check=entry.outcome /> }.into_any(),
    };
    view! { {outcome} <Details lines=[entry.remarks, entry.mends].concat() most=3 /> }.into_any()
}

/// The machine as it stood at a step, marked with what that step added and what is wrong.
fn drawing(run: &Generation, step: usize) -> Option<(Fsm, HashMap<Element, Mark>)> {
    let before = run.rewound(step);
    if let Step::Machine(machine) = &run.steps[step] {
        let now = machine.salvage();
        let (fsm, changes) = match before.fsm().map(|earlier| fsm::diff(earlier, &now)) {
            Some(diff) => (diff.merged, diff.marks),
            None => (now.clone(), Default::default()),
        };
        let errors = check(&now, run.settings.rules).into_iter().filter(|it| it.is_error());
        let errors = errors.filter_map(|error| Some((error.element?, Mark::Error)));
        return Some((
            fsm,
            changes.into_iter().map(|(at, it)| (at, it.into())).chain(errors).collect(),
        ));
    }
    let contract = run.contract(step);
    let fsm = run.fsm_at(step).or(before.fsm())?;
    let breaches = contract.filter(|it| !it.claimed).map(|it| it.breaches()).unwrap_or_default();
    let broken =
        fsm.transitions().filter(|(_, line)| breaches.iter().any(|it| it.function == line.action));
    Some((fsm.clone(), broken.map(|(id, _)| (Element::Transition(id), Mark::Broken)).collect()))
}

/// A step's text: as it arrives, and then with its faults in place or as a change to its parent.
fn listing(
    run: Arc<Generation>,
    step: usize,
    shows_change: bool,
    so_far: Memo<Option<String>>,
) -> Option<AnyView> {
    let (language, whole) = match &run.steps[step] {
        Step::Contract(contract) => (Language::Solidity, contract.source.clone()),
        Step::Machine(machine) => (Language::Json, machine.text.clone()),
        Step::Sketch(sketch) => (Language::Plain, sketch.text.clone()),
        Step::Failure(_) | Step::AnotherRound => return None,
    };
    let issues = issues(&run, step);
    let faults: Vec<_> = issues.iter().filter_map(Issue::fault).collect();
    let faults =
        faulty_functions(&run, step, &faults).filter(|it| !it.is_empty()).unwrap_or(faults);
    // A change folds the rest away, and a fault with it.
    let original = run.versions(step).0.filter(|it| {
        shows_change && faults.is_empty() && language == Language::Solidity && *it != whole
    });
    let marks: Vec<_> = issues.iter().filter_map(Issue::mark).collect();
    let is_whole = Memo::new(move |_| so_far.read().is_none());
    let text = Signal::derive(move || match so_far.get() {
        Some(text) if language == Language::Solidity => run.arriving_source(&text),
        text => text.unwrap_or_else(|| whole.clone()),
    });
    let view = view! {
        <div class="exhibit exhibit-code card">
            <CodeEditor
                label="The step's text"
                language
                text
                read_only=true
                follow_end=Signal::derive(move || !is_whole.get())
                marks=Signal::derive(move || if is_whole.get() { marks.clone() } else { Vec::new() })
                highlight=Signal::derive(move || if is_whole.get() { faults.clone() } else { Vec::new() })
                original=Signal::derive(move || original.clone().filter(|_| is_whole.get()))
            />
        </div>
    };
    Some(view.into_any())
}

/// The functions that break the machine or hold one of `faults`.
fn faulty_functions(run: &Generation, step: usize, faults: &[Span]) -> Option<Vec<Span>> {
    let revisions = run.revisions();
    let revision = revisions.iter().find(|it| it.step == step)?;
    let spans = revision.contract?.functions.iter().filter_map(|function| {
        let breaks = revision.record.breaches().iter().any(|it| it.function == function.name);
        let holds =
            |span: &Span| faults.iter().any(|it| (span.start..span.end).contains(&it.start));
        function.span.filter(|span| breaks || holds(span))
    });
    Some(spans.collect())
}
