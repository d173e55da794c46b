//! A contract that is imported: its machine is read out of it, by a model if need be.

use futures::future::{AbortHandle, Abortable};
use leptos::prelude::*;
use shared::{
    draft::{Draft, OwnContract},
    fsm,
    generation::{recovered_machine, recovery_request},
    recover::{RecoverError, Recovered},
    session::{Inputs, Request},
};

use crate::{
    api,
    chain::errand,
    generate::{Activity, Live, Options},
    ui::{Button, Icon, icons},
    workspace::Workspace,
};

#[derive(Clone, Copy)]
pub struct Recovery {
    /// The work under way, and whether it has come to asking the model.
    task: RwSignal<Option<(AbortHandle, bool)>>,
    live: Live,
    options: Options,
    workspace: Workspace,
}

impl Recovery {
    pub fn new(workspace: Workspace) -> Self {
        Self {
            task: RwSignal::default(),
            live: Live::start(workspace),
            options: expect_context(),
            workspace,
        }
    }

    pub fn is_busy(self) -> bool {
        self.task.read().is_some()
    }

    pub fn stop(self) {
        if let Some((task, _)) = self.task.write().take() {
            task.abort();
        }
    }

    /// Opens a new draft with the machine and the source, and returns the notes. `None` if it was stopped.
    pub async fn open(self, source: String) -> Option<Result<Vec<String>, String>> {
        self.stop();
        let (task, registration) = AbortHandle::new_pair();
        self.task.set(Some((task, false)));
        let read = Abortable::new(self.read(&source), registration).await.ok()?;
        self.task.set(None);
        Some(read.map(|Recovered { fsm, notes }| {
            let contract = OwnContract { edited: Some(source), ..OwnContract::default() };
            let (name, text) = (fsm.contract_name.clone(), fsm::write(&fsm));
            self.workspace.add_draft(Draft { name, text, contract, ..Draft::default() });
            notes
        }))
    }

    async fn read(self, source: &str) -> Result<Recovered, String> {
        let inputs = Inputs { source: source.into(), ..Inputs::default() };
        let name = match errand(inputs, Request::Recover).await? {
            Ok(recovered) => return Ok(recovered),
            Err(RecoverError::NoEnumState(name)) => name,
            Err(error) => return Err(error.to_string()),
        };
        self.live.begin(None);
        self.task.write().iter_mut().for_each(|(_, asks)| *asks = true);
        let settings = self.options.settings(self.workspace.rules.get_untracked());
        let why = RecoverError::NoEnumState(name.clone());
        let reply =
            api::chat(&recovery_request(source, &settings), |event| self.live.receive(event)).await;
        let fsm = reply
            .map_err(|failure| failure.message)
            .and_then(|reply| recovered_machine(&name, &reply));
        let fsm = fsm.map_err(|cause| format!("{why}, so a model was asked. {cause}"))?;
        let note = format!(
            "{why}, so a model read its machine. The Verify tab shows whether it is right."
        );
        Ok(Recovered { fsm, notes: vec![note] })
    }
}

#[component]
pub fn Reading(recovery: Recovery, open: RwSignal<bool>) -> impl IntoView {
    let asks = move || recovery.task.read().as_ref().is_some_and(|(_, asks)| *asks);
    view! {
        <div class="row" role="status">
            <Icon glyph=icons::LOADER_CIRCLE attr:class="icon spin" />
            <div class="grow">
                <Show when=asks fallback=|| "Reading the machine out of the contract…">
                    <p>"It keeps no state in an enum, so the model is reading it."</p>
                    <Activity live=recovery.live />
                </Show>
            </div>
            <Button class="small" glyph=icons::SQUARE on_press=move || open.set(false)>"Stop"</Button>
        </div>
    }
}
