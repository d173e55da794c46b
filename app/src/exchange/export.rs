//! The export dialog: every format with a preview, to download or copy.

use leptos::{prelude::*, task::spawn_local};
use shared::exchange::{Format, export};

use super::contract::{Choice, Prepared};
use super::picture::{png_url, svg_url};
use crate::{
    ui::{
        Button, CodeEditor, CopyButton, Language, Notice, Tone, download_text, download_url, icons,
    },
    workspace::Workspace,
};

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Text(Format),
    /// Drawn from the SVG by the browser.
    Png,
}

impl Target {
    fn label_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Text(format) => (format.label(), format.extension()),
            Self::Png => ("PNG", "png"),
        }
    }

    fn source(self) -> Format {
        if let Self::Text(format) = self { format } else { Format::Svg }
    }
}

#[component]
pub fn Export() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let target = RwSignal::new(Target::Text(Format::Json));
    let of_contract = RwSignal::new(None::<Choice>);
    let prepared = Prepared::start(Memo::new(move |_| of_contract.get()));
    let failed = RwSignal::new(false);
    let text = Memo::new(move |_| match target.get().source() {
        Format::Json if workspace.broken.get() => workspace.text.get(),
        format @ (Format::Svg | Format::Tikz) => export(&workspace.drawn.read(), format),
        format => export(&workspace.fsm.read(), format),
    });
    let choice = move |choice: Target| {
        let (label, extension) = choice.label_and_extension();
        let is_current = move || of_contract.read().is_none() && target.get() == choice;
        let choose = move || {
            of_contract.set(None);
            target.set(choice);
        };
        row(
            label,
            format!(".{extension}"),
            Signal::derive(is_current),
            Callback::new(move |()| choose()),
        )
    };
    let contract_choice = move |choice: Choice| {
        let ((label, hint), chosen) = (choice.label_and_hint(), Some(choice));
        let is_current = Signal::derive(move || of_contract.get() == chosen);
        row(label, hint.into(), is_current, Callback::new(move |()| of_contract.set(chosen)))
    };
    let preview = move || match target.get().source() {
        _ if of_contract.read().is_some() => prepared.preview(),
        Format::Svg => {
            view! { <div class="picture"><img src=svg_url(&text.read()) alt="The diagram" /></div> }
                .into_any()
        }
        format => {
            let language = match format {
                Format::Json | Format::XState => Language::Json,
                Format::Solidity => Language::Solidity,
                _ => Language::Plain,
            };
            view! { <CodeEditor label="The exported text" language text=text.get() read_only=true /> }.into_any()
        }
    };
    let download = move || {
        let (target, text) = (target.get_untracked(), text.get_untracked());
        let name = format!("{}.{}", workspace.name.get_untracked(), target.label_and_extension().1);
        match target {
            Target::Text(format) => download_text(&name, format.mime_type(), &text),
            Target::Png => spawn_local(async move {
                failed.try_set(png_url(&text).await.map(|url| download_url(&name, &url)).is_err());
            }),
        }
    };
    let targets = Format::ALL.into_iter().map(Target::Text).chain([Target::Png]);
    view! {
        <Show when=move || workspace.broken.get()>
            <Notice tone=Tone::Warning>
                "The JSON has an error. SmartFSM gives your text as it is; the other formats give the last valid machine."
            </Notice>
        </Show>
        <div class="chooser">
            <ul class="formats" aria-label="Formats">
                {targets.map(choice).collect_view()}
                {Choice::ALL.map(contract_choice)}
            </ul>
            <div class="card chooser-preview">{preview}</div>
        </div>
        <Show when=move || failed.get()>
            <Notice tone=Tone::Danger>"This browser could not draw the PNG. The SVG holds the same picture."</Notice>
        </Show>
        <Show when=move || of_contract.read().is_none() fallback=move || move || prepared.actions()>
            <div class="dialog-actions">
                <Show when=move || target.get() != Target::Png>
                    <CopyButton text />
                </Show>
                <Button class="primary" glyph=icons::DOWNLOAD on_press=download>"Download"</Button>
            </div>
        </Show>
    }
}

fn row(
    label: &'static str,
    hint: String,
    is_current: Signal<bool>,
    choose: Callback<()>,
) -> impl IntoView {
    view! {
        <li>
            <button
                type="button"
                class="list-row"
                aria-current=move || is_current.get().to_string()
                on:click=move |_| choose.run(())
            >
                <span class="grow">{label}</span>
                <span class="hint">{hint}</span>
            </button>
        </li>
    }
}
