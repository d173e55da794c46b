//! A link as it is handed to others: to copy, or to scan.

use std::fmt::Write;

use leptos::{html, prelude::*};
use qrcodegen::QrCodeEcc;

use super::address::is_local;
use crate::ui::{Button, CopyButton, Notice, Tone, icons, prose};

/// The white border that a scanner needs, in squares.
const QUIET_ZONE: i32 = 4;
/// With more squares a side, a code needs the dialog's whole width.
const DENSE_FROM: i32 = 70;

#[component]
pub fn LinkBox(#[prop(into)] url: Signal<String>) -> impl IntoView {
    let shows_code = RwSignal::new(false);
    let toggle = move || shows_code.update(|shows| *shows = !*shows);
    view! {
        <LocalWarning url />
        <div class="row wrap">
            <CopyField label="Link" text=url />
            <Button glyph=icons::QR_CODE on_press=toggle attr:aria-pressed=move || shows_code.get().to_string()>"QR code"</Button>
        </div>
        {move || shows_code.get().then(|| view! { <QrCode text=url.get() /> }.into_any())}
    }
}

#[component]
pub fn LocalWarning(#[prop(into)] url: Signal<String>) -> impl IntoView {
    const WORDS: &str =
        " To reach others, serve with `--host 0.0.0.0` or `--public-url`, or send a file.";
    move || {
        is_local(&url.read()).then(|| {
            view! { <Notice tone=Tone::Warning><strong>"This address works only on this computer."</strong>{prose(WORDS)}</Notice> }
                .into_any()
        })
    }
}

/// Where copying is blocked, the text is left selected.
#[component]
pub fn CopyField(label: &'static str, text: Signal<String>) -> impl IntoView {
    let field = NodeRef::<html::Input>::new();
    let select = move |_| {
        if let Some(field) = field.get_untracked() {
            _ = field.focus();
            field.select();
        }
    };
    view! {
        <div class="copy-field row" role="group" aria-label=label on:click=select>
            <input node_ref=field class="input mono" readonly aria-label=label prop:value=text />
            <CopyButton text />
        </div>
    }
}

#[component]
pub fn QrCode(text: String) -> AnyView {
    let Ok(code) = qrcodegen::QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Low) else {
        return view! { <p class="hint">"This link is too long for a QR code. A short link fits in one."</p> }.into_any();
    };
    let (size, mut squares) = (code.size(), String::new());
    for (x, y) in (0..size * size).map(|at| (at % size, at / size)) {
        if code.get_module(x, y) {
            _ = write!(squares, "M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE);
        }
    }
    let class = if size < DENSE_FROM { "qr-code" } else { "qr-code dense" };
    let frame = format!("0 0 {0} {0}", size + 2 * QUIET_ZONE);
    view! { <svg class=class role="img" aria-label="QR code of the link" viewBox=frame><path d=squares /></svg> }.into_any()
}
