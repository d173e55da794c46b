//! The page's address: what it asks for, and the links that are built on it.

use leptos::prelude::*;
use shared::{
    draft::Draft,
    link::{Bundle, Design, LinkError, parameter},
};
use wasm_bindgen::prelude::*;
use web_sys::Url;

use crate::api::{self, server};

#[wasm_bindgen(js_namespace = history)]
extern "C" {
    #[wasm_bindgen(js_name = replaceState, catch)]
    fn replace_state(state: JsValue, title: &str, url: &str) -> Result<(), JsValue>;
}

const SHORT_KEY: &str = "g";
const STEP_KEY: &str = "step";
const EMBED_KEY: &str = "embed";

/// A link that the page was opened with.
#[derive(Clone, PartialEq)]
pub(super) enum Link {
    /// The fragment.
    Draft(String),
    /// The id.
    Short(String),
}

impl Link {
    pub fn in_address() -> Option<Self> {
        let fragment = fragment();
        match Design::in_link(&fragment) {
            Some(_) => Some(Self::Draft(fragment)),
            None => parameter(&query(), SHORT_KEY).map(|id| Self::Short(id.into())),
        }
    }

    /// The error is a sentence.
    pub async fn open(&self) -> Result<Draft, String> {
        let bundle = match self {
            Self::Draft(fragment) => Bundle::find(fragment).unwrap_or(Err(LinkError::CutOff)),
            Self::Short(id) => Bundle::read(&api::link(id).await.map_err(|it| it.message)?),
        };
        bundle.map(Bundle::into_draft).map_err(|error| format!("{error}."))
    }
}

/// With its `#`, unless it is empty.
pub fn fragment() -> String {
    location().hash().unwrap_or_default()
}

fn query() -> String {
    location().search().unwrap_or_default()
}

pub fn is_embed() -> bool {
    parameter(&query(), EMBED_KEY).is_some()
}

/// The step that the address points at. There it counts from 1.
pub(super) fn step() -> Option<usize> {
    parameter(&fragment(), STEP_KEY)?.parse::<usize>().ok()?.checked_sub(1)
}

/// Calls `follow` now, and whenever a person changes the address within the page.
pub fn watch(follow: impl Fn() + 'static) {
    follow();
    window_event_listener_untyped("popstate", move |_| follow());
}

/// Makes the address the page's own with `fragment`, which has no `#`. It adds nothing to the history.
pub fn replace(fragment: &str) {
    set("", fragment);
}

/// As `replace`, but a short link stays in the address.
pub fn replace_fragment(fragment: &str) {
    set(&query(), fragment);
}

fn set(query: &str, fragment: &str) {
    if let Ok(url) = Url::new(&location().href().unwrap_or_default()) {
        url.set_search(query);
        url.set_hash(fragment);
        _ = replace_state(JsValue::NULL, "", &url.href());
    }
}

/// The folder that the page is served from. It ends in a slash.
pub fn base() -> String {
    let folder = Url::new_with_base(".", &location().href().unwrap_or_default());
    folder.map(|url| url.href()).unwrap_or_default()
}

/// A server knows better than the browser on its own machine how others reach it.
fn base_for_others() -> String {
    let status = server().status.read();
    status.as_ref().and_then(|it| it.as_ref().ok()?.share_url.clone()).unwrap_or_else(base)
}

pub fn draft_url(draft: &Draft) -> Result<String, LinkError> {
    design_url(&Design::of(draft))
}

pub(super) fn design_url(design: &Design) -> Result<String, LinkError> {
    Ok(format!("{}#{}", base_for_others(), design.to_fragment()?))
}

pub(super) fn short_url(id: &str, step: Option<usize>) -> String {
    let step = step.map(|step| format!("#{STEP_KEY}={}", step + 1)).unwrap_or_default();
    format!("{}?{SHORT_KEY}={id}{step}", base_for_others())
}

/// The same link, to the read-only view.
pub(super) fn embedded(url: &str) -> String {
    let (page, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    format!("{page}{}{EMBED_KEY}{fragment}", if page.contains('?') { '&' } else { '?' })
}

/// The embed's own link, to the whole page.
pub(super) fn unembedded() -> String {
    let short = parameter(&query(), SHORT_KEY).map(|id| format!("?{SHORT_KEY}={id}"));
    format!("./{}{}", short.unwrap_or_default(), fragment())
}

/// Whether a link leads nowhere on any other machine.
pub(super) fn is_local(url: &str) -> bool {
    let host = Url::new(url).map(|url| url.hostname()).unwrap_or_default();
    let is_loopback = host.parse().is_ok_and(|it: std::net::Ipv4Addr| it.is_loopback());
    is_loopback
        || host.ends_with(".localhost")
        || ["", "localhost", "[::1]", "0.0.0.0"].contains(&host.as_str())
}
