//! The Share dialog: what becomes visible, then the link, the embed and the file.

use std::sync::Arc;

use leptos::{prelude::*, task::spawn_local};
use shared::{
    generation::Revision,
    link::{Bundle, Compiled, Design},
};

use super::{
    address,
    link_box::{CopyField, LinkBox, LocalWarning},
    mine::Mine,
};
use crate::{
    api::{self, server},
    generate::Runner,
    ui::{Button, Dialog, Notice, Select, Tone, download_text, icons, prose},
};

/// In context everywhere: `expect_context::<Sharing>()`.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// Whether the dialog is open.
    pub open: RwSignal<bool>,
    /// The last short link's id and content, so that the same is not stored twice.
    made: RwSignal<Option<(String, Arc<Bundle>)>>,
    is_busy: RwSignal<bool>,
    failure: RwSignal<Option<String>>,
}

impl Sharing {
    pub(super) fn new() -> Self {
        Self {
            open: RwSignal::default(),
            made: RwSignal::default(),
            is_busy: RwSignal::default(),
            failure: RwSignal::default(),
        }
    }

    /// Goes on when the dialog closes, so that a link is never stored without its token being kept.
    fn send(self, bundle: Arc<Bundle>, to_server: Option<Mine>) {
        let work = async move {
            let text = with_bytecode(Bundle::clone(&bundle)).await.write();
            let text = text.map_err(|error| format!("This cannot be shared: {error}."))?;
            let Some(mine) = to_server else {
                let name = format!("{}.{}", bundle.title(), Bundle::EXTENSION);
                download_text(&name, "application/json", &text);
                return Ok(());
            };
            let link = api::create_link(text).await.map_err(|failure| failure.message)?;
            self.made.set(Some((link.id.clone(), bundle.clone())));
            mine.add(link, bundle.title().into()).map_err(|error| {
                format!("The link works, but {error}, so you can delete it only from this tab.")
            })
        };
        self.failure.set(None);
        self.is_busy.set(true);
        spawn_local(async move {
            self.failure.set(work.await.err());
            self.is_busy.set(false);
        });
    }
}

/// With it, the result can be run where there is no compiler. Without, the rest is worth sending.
async fn with_bytecode(mut bundle: Bundle) -> Bundle {
    if let Some(run) = bundle.generation.as_mut().filter(|_| server().is_usable.get_untracked()) {
        let revisions = run.revisions();
        let result = Revision::best(&revisions).filter(|best| best.contract.is_some());
        if let Some((step, source)) = result.map(|best| (best.step, best.record.source.clone()))
            && let Ok(json) = api::artifacts(&source).await
            && let Ok(compiled) = Compiled::pack(&json)
        {
            run.attach_compiled(step, compiled);
        }
    }
    bundle
}

#[component]
pub fn ShareButton() -> impl IntoView {
    let sharing = expect_context::<Sharing>();
    view! {
        <Button class="share-button" glyph=icons::SHARE on_press=move || sharing.open.set(true)>
            <span>"Share"</span>
        </Button>
        <Dialog open=sharing.open title="Share">{form(sharing)}</Dialog>
    }
}

fn form(sharing: Sharing) -> AnyView {
    let (runner, mine) = (expect_context::<Runner>(), expect_context::<Mine>());
    let workspace = runner.workspace;
    mine.reload();
    server().refresh();
    sharing.failure.set(None);
    let with_run = RwSignal::new(true);
    let bundle = Memo::new(move |_| {
        workspace.id.track();
        workspace.text.track();
        let generation = runner.run.get().filter(|_| with_run.get()).map(Arc::unwrap_or_clone);
        Arc::new(Bundle { draft: Design::of(&workspace.draft()), generation })
    });
    let step = RwSignal::new(None::<usize>);
    let short = Memo::new(move |_| {
        let (id, _) = sharing.made.get().filter(|(_, made)| *made == *bundle.read())?;
        let is_kept = mine.links.read().iter().any(|mine| mine.link.id == id);
        is_kept.then(|| address::short_url(&id, step.get()))
    });
    let url = Memo::new(move |_| {
        let bundle = bundle.get();
        let long = || address::design_url(&bundle.draft).ok();
        short.get().or_else(|| bundle.generation.is_none().then(long)?)
    });
    let has_url = Memo::new(move |_| url.read().is_some());
    let is_short = Memo::new(move |_| short.read().is_some());
    let shown = Signal::derive(move || url.get().unwrap_or_default());

    let choice = move || {
        let run = format!("Run {}, with the draft", runner.index.get()? + 1);
        let chosen = Signal::derive(move || Some(usize::from(!with_run.get())));
        let choose = move |index| {
            step.set(None);
            with_run.set(index == 0);
        };
        Some(field(
            "What to share",
            vec![run, "The draft alone".into()],
            chosen,
            Callback::new(choose),
        ))
    };
    let steps = move || {
        let entries = bundle.read().generation.as_ref().filter(|_| is_short.get())?.timeline();
        let titles = entries.iter().map(|it| format!("Step {}: {}", it.step + 1, it.title));
        let options = std::iter::once("The whole run".into()).chain(titles).collect();
        let chosen = Signal::derive(move || Some(step.get().map_or(0, |step| step + 1)));
        let choose = move |index: usize| step.set(index.checked_sub(1));
        Some(field("Opens at", options, chosen, Callback::new(choose)))
    };
    let link = move || match has_url.get() {
        true => view! { <LinkBox url=shown /> {embedding(shown)} }.into_any(),
        false => view! { <LocalWarning url=Signal::derive(|| address::short_url("", None)) /> }
            .into_any(),
    };
    let failure = move || {
        let text = sharing.failure.get()?;
        Some(view! { <Notice tone=Tone::Danger>{prose(&text)}</Notice> }.into_any())
    };
    let staleness = move || {
        const WORDS: &str = "The machine has changed since this run, so its reader is told that the \
                             two do not match. “Restore its machine”, under Contract, mends that.";
        let is_stale = with_run.get() && runner.stale.get();
        is_stale.then(|| view! { <Notice tone=Tone::Warning>{WORDS}</Notice> }.into_any())
    };
    let is_offline = move || matches!(*server().status.read(), Some(Err(_)));
    let advice = move || match (is_short.get(), has_url.get()) {
        _ if sharing.is_busy.get() => {
            server().waits.read().first().cloned().unwrap_or("Working…".into())
        }
        (true, _) => {
            "It is stored on this server until it is deleted. Later changes are not in it.".into()
        }
        (false, true) if is_offline() => {
            "The link holds the draft itself. A short link needs a server.".into()
        }
        (false, true) => {
            "The link holds the draft itself, so nothing is stored and it cannot be withdrawn."
                .into()
        }
        (false, false) if is_offline() => "A link to this needs a server. A file does not.".into(),
        (false, false) => "A short link stores it on this server, until you delete it.".into(),
    };
    let cannot_store =
        Signal::derive(move || sharing.is_busy.get() || is_short.get() || is_offline());
    view! {
        {choice}
        <p class="share-scope">{move || visible(&bundle.read())}</p>
        {staleness}
        {steps}
        {link}
        {failure}
        <p class="hint" role="status">{advice}</p>
        <div class="dialog-actions">
            <Button glyph=icons::DOWNLOAD disabled=sharing.is_busy on_press=move || sharing.send(bundle.get_untracked(), None)>
                "Save as a file"
            </Button>
            <Button class="primary" glyph=icons::LINK disabled=cannot_store on_press=move || sharing.send(bundle.get_untracked(), Some(mine))>
                "Create a short link"
            </Button>
        </div>
        {move || mine.list()}
    }
    .into_any()
}

fn visible(Bundle { draft, generation }: &Bundle) -> String {
    let parts =
        [(draft.source.is_some(), ", own source"), (draft.exercise.is_some(), ", exercise")];
    let own: String = parts.into_iter().filter_map(|(has, words)| has.then_some(words)).collect();
    let run = match generation {
        Some(_) => {
            ", and all of this run: the model's name, each prompt and reply with its reasoning, \
             and each contract with its findings"
        }
        None => "",
    };
    format!(
        "Anyone who has the link or the file can read this draft's name, requirement{own} and \
         machine{run}. Your other drafts and runs, and the draft's history, stay here."
    )
}

fn field(
    label: &'static str,
    options: Vec<String>,
    chosen: Signal<Option<usize>>,
    on_choose: Callback<usize>,
) -> AnyView {
    view! { <div class="field"><span class="field-label">{label}</span><Select label options chosen on_choose /></div> }
        .into_any()
}

fn embedding(url: Signal<String>) -> AnyView {
    let url = Signal::derive(move || address::embedded(&url.read()));
    let snippet = Signal::derive(move || {
        let source = url.read().replace('&', "&amp;").replace('"', "&quot;");
        format!(
            r#"<iframe src="{source}" title="FSM-SCG" width="100%" height="480" loading="lazy"></iframe>"#
        )
    });
    view! {
        <div class="field">
            <span class="field-label">
                "Embed, for slides and course pages · "
                <a href=url target="_blank" rel="noopener">"Preview"</a>
            </span>
            <CopyField label="Embed" text=snippet />
        </div>
    }
    .into_any()
}
