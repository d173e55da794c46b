//! The steps of the run in view, and what can be done next.

use leptos::prelude::*;
use shared::generation::{Entry, Generation, Next, Revision, Step};
use shared::text::count_of;
use shared::wire::{ByteCount, FailureKind, Progress};

use super::options::Options;
use super::runner::{Live, Runner};
use super::step::{StepDialog, cost};
use super::verdict::{Details, tone};
use crate::shell::Tab;
use crate::ui::{Button, Dialog, Icon, IconButton, Notice, Select, icons};
use crate::{classroom, lessons::Lessons};

#[component]
pub fn Timeline() -> impl IntoView {
    let runner = expect_context::<Runner>();
    let opened = runner.opened_step;
    let entries =
        Memo::new(move |_| runner.run.get().map(|run| run.timeline()).unwrap_or_default());
    let row = move |step: usize| {
        let entry = Memo::new(move |_| entries.read().get(step).cloned());
        move || entry.get().map(|entry| view! { <StepRow entry opened /> })
    };
    let section = NodeRef::<leptos::html::Section>::new();
    // Each step that starts or ends brings the timeline's end into view, once it is drawn.
    let follow =
        move || _ = section.get_untracked().inspect(|it| it.scroll_into_view_with_bool(false));
    let live = runner.live;
    let stage =
        Memo::new(move |_| (live.busy.get(), live.purpose.get(), live.progress.read().is_some()));
    Effect::watch(move || stage.get(), move |_, _, _| request_animation_frame(follow), false);
    let lessons = expect_context::<Lessons>().open;
    let intro = move || {
        view! {
            <ol class="intro hint">
                <li><strong>"Generate"</strong>" has the model draft a state machine, which you check and correct."</li>
                <li><strong>"Code this machine"</strong>" skips that and starts from the diagram."</li>
                <li>"The Solidity is compiled, analysed with Slither and repaired. Each step appears here."</li>
                <li><button type="button" class="link" on:click=move |_| lessons.set(true)>"Watch a lesson"</button>" to see it all without a model."</li>
            </ol>
        }
    };
    view! {
        <section node_ref=section class="timeline stack padded" aria-label="Timeline">
            <Show when=move || runner.index.get().is_some() fallback=intro>
                <RunPicker runner />
                <ol class="steps">
                    <For each=move || 0..entries.read().len() key=|step| *step children=row />
                    <Show when=move || runner.live.busy.get()>
                        <LiveRow runner />
                    </Show>
                </ol>
                <Show when=move || !runner.live.busy.get()>{move || ending(runner)}</Show>
            </Show>
            <StepDialog opened />
        </section>
    }
}

#[component]
fn RunPicker(runner: Runner) -> impl IntoView {
    let names = Memo::new(move |_| runner.run_names());
    let presenter = expect_context();
    let deleting = RwSignal::new(false);
    let delete = move || {
        deleting.set(false);
        runner.delete_run();
    };
    let on_choose = Callback::new(move |index| runner.view_run(Some(index)));
    view! {
        <div class="row">
            <h2 class="grow">"Timeline"</h2>
            <Select label="Run" options=names chosen=runner.index disabled=runner.live.busy on_choose />
            <IconButton glyph=icons::PRESENTATION label="Present this run" class="small" on_press=move || classroom::present(presenter, runner) />
            <IconButton glyph=icons::TRASH label="Delete this run" class="small" disabled=runner.live.busy on_press=move || deleting.set(true) />
        </div>
        {move || runner.run.get()?.script_note().map(|note| view! { <p class="hint">{note}</p> })}
        <Dialog open=deleting title="Delete this run?">
            <p>"Its contracts, prompts and replies are removed for good. The draft's machine stays."</p>
            <div class="dialog-actions">
                <Button on_press=move || deleting.set(false)>"Keep it"</Button>
                <Button class="danger" glyph=icons::TRASH on_press=delete>"Delete"</Button>
            </div>
        </Dialog>
    }
}

#[component]
fn StepRow(entry: Entry, opened: RwSignal<Option<usize>>) -> impl IntoView {
    let runner = expect_context::<Runner>();
    let Entry { step, title, subject, outcome, revision, remarks, mends, .. } = entry;
    let run = runner.run.get_untracked();
    let record = run.as_ref().and_then(|run| run.steps.get(step));
    let cost = record.and_then(Step::exchange).map(|exchange| cost(&exchange.reply));
    let tone = tone(outcome.standing);
    view! {
        <li class=format!("step {}", tone.class())>
            <span class="step-mark toned"><Icon glyph=tone.glyph() /></span>
            <div class="step-body">
                <button
                    type="button"
                    class="step-title row"
                    aria-haspopup="dialog"
                    disabled=matches!(record, Some(Step::AnotherRound))
                    on:click=move |_| opened.set(Some(step))
                >
                    <strong>{title}</strong>
                    <span class="hint grow truncate">{subject.map(|it| it.replace('`', "") + ", ")}{revision.map(|number| format!("revision {number}"))}</span>
                    <Icon glyph=icons::CHEVRON_RIGHT />
                </button>
                <div class="mends"><Details lines=mends most=2 /></div>
                <p>{outcome.summary}</p>
                <Details lines=outcome.details most=2 />
                {remarks.into_iter().map(|remark| view! { <p class="remark">{remark}</p> }).collect_view()}
                {cost.map(|cost| view! { <p class="cost">{cost}</p> })}
            </div>
        </li>
    }
}

#[component]
fn LiveRow(runner: Runner) -> impl IntoView {
    let live = runner.live;
    let title = move || match (live.purpose.get(), &*runner.next.read()) {
        (Some(purpose), _) => purpose.title(),
        (None, Some(Next::Verify(_))) => Generation::VERIFICATION_TITLE,
        (None, _) => Generation::ANALYSIS_TITLE,
    };
    view! {
        <li class="step info">
            <span class="step-mark toned spin"><Icon glyph=icons::LOADER_CIRCLE /></span>
            <div class="step-body">
                <div class="row">
                    <strong class="grow" role="status">
                        {title}
                    </strong>
                    <Button class="small" glyph=icons::SQUARE on_press=move || runner.stop()>"Stop"</Button>
                </div>
                <Show when=move || live.purpose.get().is_some()>
                    <Activity live />
                </Show>
            </div>
        </li>
    }
}

/// What the model is doing: a download, a wait, thinking or writing.
#[component]
pub fn Activity(live: Live) -> impl IntoView {
    let words = move || match (live.progress.get(), live.text.read().chars().count()) {
        (Some(Progress { message, .. }), _) => message,
        _ if live.thinking.get() => "The model is thinking…".into(),
        (None, 0) => "Waiting for the model…".into(),
        (None, count) => format!("{} so far", count_of(count, "character")),
    };
    let bar = |ByteCount { done, total }| {
        view! {
            <progress aria-label="Download" value=done max=total></progress>
            <p class="cost">{format!("{} of {} MB", done / 1_000_000, total / 1_000_000)}</p>
        }
    };
    view! {
        <p class="muted">{words}</p>
        {move || live.progress.get().and_then(|progress| progress.bytes).map(bar)}
    }
}

fn ending(runner: Runner) -> Option<AnyView> {
    let resume = |label: &'static str| {
        view! { <Button class="primary" glyph=icons::ROTATE_CCW on_press=move || runner.resume()>{label}</Button> }.into_any()
    };
    // First, or a change in it is missed when `next`, which derives from it, stays the same.
    runner.run.with(|_| ());
    Some(match runner.next.get()? {
        Next::Failed(failure) if failure.kind != FailureKind::Stopped => resume("Retry this step"),
        Next::Failed(_) | Next::Ask(_) | Next::Analyze(_) | Next::Verify(_) => resume("Resume"),
        Next::AwaitApproval => view! { <div class="narrow-only"><super::banners::Approval runner /></div> <p class="hint wide-only">"Waiting for you to approve the machine."</p> }.into_any(),
        Next::Done => result(runner)?,
    })
}

fn result(runner: Runner) -> Option<AnyView> {
    let options = expect_context::<Options>();
    let run = runner.run.get()?;
    let revisions = run.revisions();
    let best = Revision::best(&revisions)?;
    let verdict = run.verdict(best);
    let (tone, headline) = super::verdict::headline(&verdict, runner.is_stale_at(best.step));
    let show = move || {
        runner.chosen_step.set(None);
        runner.workspace.show(Tab::Contract);
    };
    let repair = run.can_be_repaired().then(|| {
        view! { <Button class="small" glyph=icons::WRENCH on_press=move || runner.another_round()>"Repair again"</Button> }
    });
    let is_local = options.model().is_some_and(|model| model.local);
    let advice = (is_local && !verdict.is_fine()).then(|| {
        view! {
            <p class="hint">
                "A small local model often fails here. "
                <button type="button" class="link" on:click=move |_| options.picking_model.set(true)>"Connect a better one"</button>
            </p>
        }
    });
    let text = format!("Result: revision {}", verdict.revision);
    Some(
        view! {
            <div class="result stack">
                <Notice tone><strong>{text}</strong><p>{headline}</p></Notice>
                <div class="row wrap">
                    <Button class="small" glyph=icons::FILE_CODE on_press=show>"Show the contract"</Button>
                    {repair}
                </div>
                {run.credit().map(|credit| view! { <p class="hint">{credit}</p> })}
                {advice}
            </div>
        }
        .into_any(),
    )
}
