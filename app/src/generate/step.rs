//! One step in full: what it changed, its prompt and its reply.

use leptos::prelude::*;
use shared::generation::{Generation, Step};
use shared::wire::{Message, Reply};

use super::{
    runner::Runner,
    verdict::{CheckRow, Details},
};
use crate::shell::Tab;
use crate::ui::{Button, CodeEditor, CopyButton, Dialog, Language, Tabs, icons};

const MENDS_IN_VIEW: usize = 100;

#[derive(Clone)]
struct Page {
    name: &'static str,
    language: Language,
    text: String,
    original: Option<String>,
}

#[component]
pub fn StepDialog(opened: RwSignal<Option<usize>>) -> impl IntoView {
    let runner = expect_context::<Runner>();
    let open = RwSignal::new(false);
    Effect::new(move || open.set(opened.get().is_some()));
    let entry = Memo::new(move |_| runner.run.get()?.timeline().into_iter().nth(opened.get()?));
    let title = Signal::derive(move || entry.get().map(|entry| entry.title).unwrap_or_default());
    let body = move || {
        let (entry, run) = (entry.get()?, runner.run.get_untracked()?);
        let step = entry.step;
        let reply = run.steps[step].exchange().map(|exchange| &exchange.reply);
        let about = reply.map(|reply| match reply.is_scripted() {
            true => cost(reply),
            false => format!("{} · {}", reply.model, cost(reply)),
        });
        let redo = move || {
            opened.set(None);
            runner.redo_from(step);
        };
        let show = move || {
            opened.set(None);
            runner.chosen_step.set(Some(step));
            runner.workspace.show(Tab::Contract);
        };
        Some(view! {
            <CheckRow check=entry.outcome.with(entry.remarks) />
            <div class="mends"><Details lines=entry.mends most=MENDS_IN_VIEW /></div>
            <Pages pages=pages(&run, step) />
            <div class="row wrap">
                <span class="hint grow">{about}</span>
                {entry.revision.map(|_| view! { <Button glyph=icons::FILE_CODE on_press=show>"Show this revision"</Button> })}
                {reply.map(|_| view! { <Button glyph=icons::ROTATE_CCW disabled=runner.live.busy on_press=redo>"Retry from here"</Button> })}
            </div>
        })
    };
    view! { <Dialog open title wide=true>{body}</Dialog> }
}

#[component]
fn Pages(pages: Vec<Page>) -> impl IntoView {
    let selected = RwSignal::new(0);
    let tabs: Vec<_> = pages.iter().map(|page| page.name).enumerate().collect();
    let has_pages = !pages.is_empty();
    let page = move || {
        let Page { name, language, text, original } = pages.get(selected.get())?.clone();
        Some(view! {
            <div class="step-page" role="tabpanel" aria-label=name>
                <CodeEditor label=name language text=text.clone() original=Signal::stored(original) read_only=true />
                <CopyButton text class="small" />
            </div>
        })
    };
    has_pages.then(|| view! { <div class="card step-pages"><Tabs label="Parts of the step" tabs selected />{page}</div> })
}

fn pages(run: &Generation, step: usize) -> Vec<Page> {
    let record = &run.steps[step];
    let plain = |name, text| Page { name, language: Language::Plain, text, original: None };
    let (original, text) = run.versions(step);
    let (name, language) = match record {
        Step::Machine(_) => ("Machine", Language::Json),
        _ => ("Source", Language::Solidity),
    };
    let original = original.filter(|original| Some(original) != text.as_ref());
    let name = if original.is_some() { "Changes" } else { name };
    let mut pages = vec![Page { name, language, text: text.unwrap_or_default(), original }];
    if let Some(exchange) = record.exchange() {
        let turn = |message: &Message| format!("──── {:?} ────\n{}", message.role, message.content);
        let prompt = exchange.prompt.iter().map(turn).collect::<Vec<_>>().join("\n\n");
        pages.push(plain("Prompt", prompt));
        pages.push(plain("Reply", exchange.reply.text.clone()));
        pages.push(plain("Reasoning", exchange.reply.reasoning.clone()));
    }
    if let Step::Failure(failure) = record {
        pages.push(plain("Reply so far", failure.partial.clone()));
    }
    pages.retain(|page| !page.text.is_empty());
    pages
}

pub fn cost(reply: &Reply) -> String {
    if reply.is_scripted() {
        return "Scripted reply; no model ran".into();
    }
    let tenths = reply.millis.div_ceil(100);
    let tokens = reply
        .usage
        .map(|usage| format!(" · {} tokens in, {} out", usage.prompt_tokens, usage.reply_tokens));
    format!("{}.{} s{}", tenths / 10, tenths % 10, tokens.unwrap_or_default())
}
