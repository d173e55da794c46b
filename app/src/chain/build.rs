//! The shown contract, compiled and described, for as long as the Run or the Verify tab is open.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;
use shared::{
    session::{Description, Inputs, Request},
    wire::{Failure, FailureKind},
};

use super::{
    source::SourceLine,
    thread::{Setup, Worker},
};
use crate::{
    api,
    shell::Tab,
    task::{sleep, spawn_until_cleanup},
    ui::{Button, EmptyState, Icon, Notice, Tone, icons, prose},
    workspace::Workspace,
};

/// Edits that follow one another this closely are compiled once.
const SETTLING_TIME: Duration = Duration::from_millis(150);

pub struct Built {
    pub setup: Arc<Setup>,
    pub description: Description,
    /// The bytecode came with a run, and nothing here shows that it is this source's.
    pub is_recorded: bool,
}

#[derive(Clone, Copy)]
pub struct Build {
    pub workspace: Workspace,
    pub inputs: Memo<Option<Arc<Inputs>>>,
    /// After a correction it lags behind `inputs` for a moment, so that its form stays in place.
    pub built: RwSignal<Option<Arc<Built>>>,
    /// It runs contracts by hand. A search has another, so that it can be stopped alone.
    pub worker: Worker,
    failure: RwSignal<Option<String>>,
    retry: Trigger,
}

impl Build {
    pub fn start(workspace: Workspace, source: Signal<Option<String>>) -> Self {
        let corrections = Memo::new(move |_| workspace.hints.read().corrections.clone());
        let inputs = Memo::new(move |_| {
            let mut fsm = (**workspace.fsm.read()).clone();
            fsm.clear_drawing();
            Some(Arc::new(Inputs { fsm, source: source.get()?, corrections: corrections.get() }))
        });
        let build = Self {
            workspace,
            inputs,
            built: RwSignal::default(),
            worker: Worker::new(),
            failure: RwSignal::default(),
            retry: Trigger::new(),
        };
        let is_wanted =
            Memo::new(move |_| matches!(workspace.layout.tab.get(), Tab::Run | Tab::Verify));
        Effect::new(move || {
            build.retry.track();
            api::server().is_usable.track();
            if is_wanted.get() {
                build.renew(inputs.get());
            }
        });
        build
    }

    /// What was built, if it is of the machine and the source as they are now.
    pub fn current(self) -> Option<Arc<Built>> {
        let (built, inputs) = self.built.get().zip(self.inputs.get())?;
        let old = &built.setup.inputs;
        (old.source == inputs.source && old.fsm == inputs.fsm).then_some(built)
    }

    fn renew(self, inputs: Option<Arc<Inputs>>) {
        self.failure.set(None);
        let before = self.built.get_untracked().filter(|old| !old.is_recorded);
        let is_new = |it: &Arc<Inputs>| before.as_ref().is_none_or(|old| old.setup.inputs != *it);
        let Some(inputs) = inputs.filter(is_new) else { return };
        let known = before.filter(|old| old.setup.inputs.source == inputs.source);
        let work = async move {
            sleep(SETTLING_TIME).await;
            match self.load(inputs, known.map(|old| old.setup.analysis.clone())).await {
                Ok(built) => self.built.set(Some(Arc::new(built))),
                Err(message) => self.failure.set(Some(message)),
            }
        };
        spawn_until_cleanup(Box::pin(work));
    }

    async fn load(self, inputs: Arc<Inputs>, known: Option<Arc<str>>) -> Result<Built, String> {
        let compiled = match known {
            Some(analysis) => Ok(analysis),
            None => api::artifacts(&inputs.source).await.map(Arc::from),
        };
        let is_recorded = compiled.is_err();
        let analysis = compiled.or_else(|failure| {
            self.recorded(&inputs.source, &failure).ok_or(not_compiled(failure))
        })?;
        let setup = Arc::new(Setup { inputs, analysis });
        let description = self.worker.ask(&setup, &Request::Describe, drop).await?;
        Ok(Built { setup, description, is_recorded })
    }

    /// What a run in the draft carries for this source. It stands in only where there is no compiler.
    fn recorded(self, source: &str, failure: &Failure) -> Option<Arc<str>> {
        matches!(failure.kind, FailureKind::Network | FailureKind::Locked).then_some(())?;
        let runs = self.workspace.generations.read_untracked();
        let steps = runs.iter().flat_map(|run| run.contracts()).map(|(_, step)| step);
        let compiled =
            steps.filter(|step| step.source == source).find_map(|it| it.compiled.as_ref());
        Some(compiled?.json().ok()?.into())
    }
}

fn not_compiled(failure: Failure) -> String {
    match failure.kind {
        FailureKind::Network => format!(
            "Compiling needs the server, though the chain itself runs in this page. {}",
            failure.message
        ),
        _ => failure.message,
    }
}

/// Shows its children once the contract is ready, and until then why it is not.
#[component]
pub fn WhenBuilt(children: ChildrenFn) -> impl IntoView {
    let build = expect_context::<Build>();
    let to_contract = move || {
        view! { <Button on_press=move || build.workspace.show(Tab::Contract)>"Show the contract"</Button> }
    };
    let waiting = move || {
        match (build.inputs.read().is_some(), build.failure.get()) {
        (false, _) => view! {
            <EmptyState glyph=icons::FILE_CODE title="No contract yet">
                <p>"Draw a machine or generate one, and its contract can be run here."</p>
                {to_contract()}
            </EmptyState>
        }
        .into_any(),
        (true, Some(message)) => view! {
            <EmptyState glyph=icons::TRIANGLE_ALERT title="The contract cannot be run">
                <p role="alert">{prose(&message)}</p>
                <div class="row">
                    <Button glyph=icons::ROTATE_CCW on_press=move || build.retry.notify()>"Try again"</Button>
                    {to_contract()}
                </div>
                <SourceLine />
            </EmptyState>
        }
        .into_any(),
        (true, None) => view! {
            <p class="chain-waiting row muted" role="status">
                <Icon glyph=icons::LOADER_CIRCLE attr:class="icon spin" />
                "Compiling the contract…"
            </p>
        }
        .into_any(),
    }
    };
    let is_ready = move || build.current().is_some() && build.failure.read().is_none();
    let is_recorded = Memo::new(move |_| build.current().is_some_and(|built| built.is_recorded));
    let caveat = move || {
        const WORDS: &str = "With no compiler at hand, this runs the bytecode that was recorded with \
                             the run. Nothing here shows that it is this source's.";
        let notice = || view! { <div class="page-notices"><Notice tone=Tone::Neutral>{WORDS}</Notice></div> };
        is_recorded.get().then(|| notice().into_any())
    };
    view! { <Show when=is_ready fallback=waiting>{caveat}{children()}</Show> }
}
