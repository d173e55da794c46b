//! Getting text out of the page: the clipboard and downloads.

use std::time::Duration;

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, HtmlAnchorElement, HtmlDocument, HtmlElement, HtmlTextAreaElement, Url,
};

use super::{Icon, icons};

/// Whether the text reached the clipboard.
async fn copy_text(text: &str) -> bool {
    let clipboard = window().navigator().clipboard();
    let written =
        !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok();
    written || copy_by_selection(text).unwrap_or(false)
}

/// Plain HTTP has no clipboard API.
fn copy_by_selection(text: &str) -> Result<bool, JsValue> {
    let focused = document().active_element();
    let area: HtmlTextAreaElement = document().create_element("textarea")?.unchecked_into();
    area.set_class_name("visually-hidden");
    area.set_value(text);
    // Nothing outside an open dialog can be selected.
    let parent = document().query_selector("dialog[open]")?.or(document().body().map(Into::into));
    parent.ok_or(JsValue::NULL)?.append_child(&area)?;
    area.select();
    let copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    area.remove();
    focused.map(|focused| focused.unchecked_into::<HtmlElement>().focus());
    copied
}

#[component]
pub fn CopyButton(
    #[prop(into)] text: Signal<String>,
    #[prop(optional)] class: &'static str,
) -> impl IntoView {
    const READY: (super::Glyph, &str) = (icons::COPY, "Copy");
    let state = RwSignal::new(READY);
    let copy = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            let copied = copy_text(&text).await;
            state.try_set(if copied {
                (icons::CHECK, "Copied")
            } else {
                (icons::X, "Copying is blocked")
            });
            set_timeout(move || _ = state.try_set(READY), Duration::from_secs(2));
        });
    };
    view! {
        <button type="button" class=format!("button {class}") aria-live="polite" on:click=copy>
            <Icon glyph=Signal::derive(move || state.get().0) />
            {move || state.get().1}
        </button>
    }
}

pub fn download_text(file_name: &str, media_type: &str, text: &str) {
    download_bytes(file_name, media_type, text.as_bytes());
}

pub fn download_bytes(file_name: &str, media_type: &str, bytes: &[u8]) {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
    let url = Blob::new_with_u8_array_sequence_and_options(&parts, &options)
        .and_then(|blob| Url::create_object_url_with_blob(&blob));
    if let Ok(url) = url {
        download_url(file_name, &url);
        // Some browsers read the address only after the person has chosen a folder.
        set_timeout(move || _ = Url::revoke_object_url(&url), Duration::from_secs(120));
    }
}

pub fn download_url(file_name: &str, url: &str) {
    if let Ok(link) = document().create_element("a") {
        let link: HtmlAnchorElement = link.unchecked_into();
        link.set_href(url);
        link.set_download(file_name);
        link.click();
    }
}
