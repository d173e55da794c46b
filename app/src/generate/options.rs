//! The settings for the next run, and the models that the server offers.

use leptos::prelude::*;
use shared::check::Rules;
use shared::generation::{MAX_FEEDBACK, Method, Settings};
use shared::text::count_of;
use shared::wire::{Failure, ModelChoice, Status};

use crate::ui::{Icon, Select, icons};
use crate::{api, shell::remembered};

#[derive(Clone, Copy)]
pub struct Options {
    pub method: RwSignal<Method>,
    pub feedback: RwSignal<u8>,
    pub approve: RwSignal<bool>,
    pub own_kind: RwSignal<bool>,
    pub fix_violations: RwSignal<bool>,
    pub model_id: RwSignal<String>,
    /// Absent until the server has answered.
    pub status: RwSignal<Option<Result<Status, Failure>>>,
    pub picking_model: RwSignal<bool>,
}

impl Options {
    pub fn remembered() -> Self {
        Self {
            method: remembered("method", Method::default()),
            feedback: remembered("feedback", Settings::default().feedback),
            approve: remembered("approve", true),
            own_kind: remembered("own-kind", true),
            fix_violations: remembered("fix-violations", false),
            model_id: remembered("model", String::new()),
            status: api::server().status,
            picking_model: RwSignal::default(),
        }
    }

    /// The chosen model while the server offers it, and otherwise the server's default.
    pub fn model(self) -> Option<ModelChoice> {
        let status = self.status.read();
        let models = &status.as_ref()?.as_ref().ok()?.models;
        models.iter().find(|model| model.id == *self.model_id.read()).or(models.first()).cloned()
    }

    pub fn settings(self, rules: Rules) -> Settings {
        untrack(|| Settings {
            method: self.method.get(),
            rules,
            feedback: self.feedback.get(),
            approve: self.approve.get(),
            other_kinds_only: !self.own_kind.get(),
            fix_violations: self.fix_violations.get(),
            model: self.model().map(|model| model.id),
            ..Settings::default()
        })
    }
}

#[component]
pub fn OptionsForm() -> impl IntoView {
    let Options { method, feedback, approve, own_kind, fix_violations, .. } = expect_context();
    let summary = move || match method.get() {
        chosen if !chosen.uses_machine() => chosen.to_string(),
        chosen => format!("{chosen}, {}", count_of(feedback.get().into(), "feedback round")),
    };
    let no_machine = move || !method.get().uses_machine();
    view! {
        <details class="options">
            <summary class="row">
                <Icon glyph=icons::CHEVRON_RIGHT />
                "Options"
                <span class="hint grow truncate">{summary}</span>
            </summary>
            <div class="stack">
                <div class="row">
                    <Choice label="Method" values=Method::ALL.to_vec() chosen=method disabled=false />
                    <Choice label="Feedback rounds" values={(0..=MAX_FEEDBACK).collect()} chosen=feedback disabled=Signal::derive(no_machine) />
                </div>
                <p class="hint">{move || method.get().summary()}</p>
                <label class="check">
                    <input type="checkbox" role="switch" bind:checked=approve disabled=no_machine />
                    "Pause so that I can approve the machine"
                </label>
                <label class="check">
                    <input type="checkbox" role="switch" bind:checked=own_kind disabled=move || method.get() != Method::Guided />
                    "Show the model examples of the same kind"
                </label>
                <Show when=move || method.get() == Method::FsmScg>
                    <label class="check">
                        <input type="checkbox" role="switch" bind:checked=fix_violations />
                        "Verify the contract and repair violations"
                    </label>
                </Show>
            </div>
        </details>
    }
}

#[component]
pub fn Choice<T: Copy + PartialEq + ToString + Send + Sync + 'static>(
    label: &'static str,
    values: Vec<T>,
    chosen: RwSignal<T>,
    #[prop(into)] disabled: Signal<bool>,
) -> impl IntoView {
    let options: Vec<_> = values.iter().map(T::to_string).collect();
    let values = StoredValue::new(values);
    let index = move || values.read_value().iter().position(|value| *value == chosen.get());
    let on_choose = Callback::new(move |index: usize| chosen.set(values.read_value()[index]));
    view! {
        <label class="field grow">
            <span class="field-label">{label}</span>
            <Select label options chosen=Signal::derive(index) disabled on_choose />
        </label>
    }
}
