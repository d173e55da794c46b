//! The exports that are made from the contract in view: projects, ABI, bytecode and Remix.

use leptos::prelude::*;
use shared::{
    project::{Artifact, Download, Framework, Product, remix_url},
    session::{Inputs, Request},
    wire::AnalysisRequest,
};

use crate::{
    api,
    chain::errand,
    generate::Contracts,
    task::spawn_until_cleanup,
    ui::{
        Button, CodeEditor, CopyButton, EmptyState, Icon, Language, Notice, Tone, download_bytes,
        icons, prose,
    },
    workspace::Workspace,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Made(Product),
    Remix,
}

#[derive(Clone, PartialEq)]
enum Ready {
    File(Download),
    Link { source: String, url: String },
}

/// The chosen export. It is absent while it is being made.
#[derive(Clone, Copy)]
pub struct Prepared(RwSignal<Option<Result<Ready, String>>>);

impl Choice {
    pub const ALL: [Self; 5] = [
        Self::Made(Product::Project(Framework::Foundry)),
        Self::Made(Product::Project(Framework::Hardhat)),
        Self::Remix,
        Self::Made(Product::Artifact(Artifact::Abi)),
        Self::Made(Product::Artifact(Artifact::Bytecode)),
    ];

    pub fn label_and_hint(self) -> (&'static str, &'static str) {
        match self {
            Self::Made(Product::Project(Framework::Foundry)) => ("Foundry project", ".zip"),
            Self::Made(Product::Project(Framework::Hardhat)) => ("Hardhat project", ".zip"),
            Self::Made(Product::Artifact(Artifact::Abi)) => ("ABI", ".json"),
            Self::Made(Product::Artifact(Artifact::Bytecode)) => ("Bytecode", ".bin"),
            Self::Remix => ("Remix", "link"),
        }
    }
}

impl Prepared {
    /// Work on one choice ends when another is made, or the dialog closes.
    pub fn start(choice: Memo<Option<Choice>>) -> Self {
        let (workspace, shown) =
            (expect_context::<Workspace>(), expect_context::<Contracts>().shown);
        let outcome = RwSignal::new(None);
        Effect::new(move || {
            outcome.set(None);
            let Some(choice) = choice.get() else { return };
            let Some(shown) = shown.get() else {
                return outcome.set(Some(Err("Draw a machine or generate one first.".into())));
            };
            let (hints, source) = (workspace.hints.get_untracked(), shown.source.clone());
            let work = async move {
                let made = match choice {
                    Choice::Remix => Ok(link(source).await),
                    Choice::Made(product) => {
                        let inputs = Inputs {
                            fsm: (*shown.fsm).clone(),
                            source,
                            corrections: hints.corrections,
                        };
                        errand(inputs, Request::Make { product, seeds: hints.sequences })
                            .await
                            .map(Ready::File)
                    }
                };
                outcome.try_set(Some(made));
            };
            spawn_until_cleanup(Box::pin(work));
        });
        Self(outcome)
    }

    pub fn preview(self) -> AnyView {
        let text = |text: String, language| {
            view! { <CodeEditor label="The exported text" language text read_only=true /> }
                .into_any()
        };
        match self.0.get() {
            None => view! {
                <p class="export-waiting row muted" role="status">
                    <Icon glyph=icons::LOADER_CIRCLE attr:class="icon spin" />
                    "Compiling and running the contract…"
                </p>
            }
            .into_any(),
            Some(Err(cause)) => view! {
                <EmptyState glyph=icons::TRIANGLE_ALERT title="This cannot be exported">
                    <p role="alert">{prose(&cause)}</p>
                </EmptyState>
            }
            .into_any(),
            Some(Ok(Ready::Link { source, .. })) => text(source, Language::Solidity),
            Some(Ok(Ready::File(Download { name, preview, .. }))) => {
                let is_json = name.ends_with(".json");
                let is_code = preview.starts_with("// SPDX") || preview.starts_with("const ");
                text(
                    preview,
                    if is_json {
                        Language::Json
                    } else if is_code {
                        Language::Solidity
                    } else {
                        Language::Plain
                    },
                )
            }
        }
    }

    pub fn actions(self) -> AnyView {
        match self.0.get().and_then(Result::ok) {
            None => view! {
                <div class="dialog-actions">
                    <Button class="primary" glyph=icons::DOWNLOAD disabled=true on_press=|| ()>"Download"</Button>
                </div>
            }
            .into_any(),
            Some(Ready::Link { url, .. }) => view! {
                <div class="dialog-actions">
                    <p class="hint grow">"The link holds the whole source."</p>
                    <CopyButton text=url.clone() />
                    <a class="button primary" href=url target="_blank" rel="noopener noreferrer">
                        <Icon glyph=icons::ARROW_RIGHT />
                        "Open in Remix"
                    </a>
                </div>
            }
            .into_any(),
            Some(Ready::File(Download { name, bytes, preview, summary, warning })) => {
                let copy = (!name.ends_with(".zip")).then(|| view! { <CopyButton text=preview /> });
                let download = move || download_bytes(&name, "application/octet-stream", &bytes);
                view! {
                    {warning.map(|text| view! { <Notice tone=Tone::Warning>{text}</Notice> })}
                    <div class="dialog-actions">
                        <p class="hint grow">{prose(&summary)}</p>
                        {copy}
                        <Button class="primary" glyph=icons::DOWNLOAD on_press=download>"Download"</Button>
                    </div>
                }
                .into_any()
            }
        }
    }
}

/// Only the compiler knows which OpenZeppelin a source is for. Without it, the link names the newest.
async fn link(source: String) -> Ready {
    let request = AnalysisRequest { source: source.clone(), ..AnalysisRequest::default() };
    let analysis = match source.contains("@openzeppelin") {
        true => api::analyze(&request).await.ok(),
        false => None,
    };
    let url = remix_url(&source, analysis.and_then(|it| it.tools.openzeppelin).as_deref());
    Ready::Link { source, url }
}
