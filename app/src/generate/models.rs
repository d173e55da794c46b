//! Which model is in use, the choice among the server's models, and how to connect a better one.

use leptos::prelude::*;
use shared::wire::{Access, ModelChoice};

use super::options::Options;
use crate::api::server;
use crate::ui::{Dialog, Icon, Notice, Tone, icons, prose};

const WITH_FLAGS: &str = "export FSM_SCG_API_KEY=...
./task run --llm-url https://api.example.com/v1 --model NAME";
const WITH_HUB: &str = "./task run --model Qwen/Qwen2.5-Coder-7B-Instruct";

#[component]
pub fn ModelPicker() -> impl IntoView {
    let options = expect_context::<Options>();
    let name = move || match (&*options.status.read(), options.model()) {
        (_, Some(model)) => model.name,
        (None, _) => "Connecting…".into(),
        (Some(Ok(status)), _) if status.access == Access::Visitor => "Needs the access code".into(),
        (Some(Ok(_)), _) => "No model".into(),
        (Some(Err(_)), _) => "No server".into(),
    };
    let open = move |_| {
        server().refresh();
        options.picking_model.set(true);
    };
    view! {
        <button type="button" class="model-chip row" aria-haspopup="dialog" on:click=open>
            <span class="muted">"Model"</span>
            <span class="grow truncate" title=name>{name}</span>
            <Icon glyph=icons::CHEVRON_DOWN />
        </button>
        <Dialog open=options.picking_model title="Model">
            {move || offer(options)}
            <h3>"Connect a better one"</h3>
            <p>
                "A small model that runs on a CPU often fails to write a contract that compiles. "
                "Any OpenAI-compatible server will do, hosted or your own:"
            </p>
            <pre class="command">{WITH_FLAGS}</pre>
            <p>"Or run a larger open model on this machine, from Hugging Face or a folder:"</p>
            <pre class="command">{WITH_HUB}</pre>
            <p class="hint">
                {prose("To offer several, list them in `~/.config/fsm-scg/config.toml`, as `docs/models.md` describes. Keys stay on the server.")}
            </p>
        </Dialog>
    }
}

fn offer(options: Options) -> AnyView {
    match options.status.get() {
        None => view! { <p class="muted">"Asking the server…"</p> }.into_any(),
        Some(Err(failure)) => {
            let text =
                format!("Generating needs the server; the editor works without it. {failure}");
            view! { <Notice tone=Tone::Warning>{prose(&text)}</Notice> }.into_any()
        }
        Some(Ok(status)) => {
            let note = |text: String| view! { <Notice tone=Tone::Info>{prose(&text)}</Notice> };
            view! {
                {status.notes.into_iter().map(note).collect_view()}
                <div class="model-list card" role="radiogroup" aria-label="Models">
                    {status.models.into_iter().map(|model| row(options, model)).collect_view()}
                </div>
            }
            .into_any()
        }
    }
}

fn row(options: Options, ModelChoice { id, name, endpoint, local }: ModelChoice) -> impl IntoView {
    let id = StoredValue::new(id);
    view! {
        <label class="row">
            <input
                type="radio"
                name="model"
                prop:checked=move || options.model().is_some_and(|model| model.id == *id.read_value())
                on:change=move |_| options.model_id.set(id.get_value())
            />
            <span class="grow truncate">{name}</span>
            <span class="hint">{if local { "runs on the server".into() } else { endpoint }}</span>
        </label>
    }
}
