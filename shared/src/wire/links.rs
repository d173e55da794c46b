//! `api/links`: generations stored under short links.

use serde::{Deserialize, Serialize};

/// It is on disk by the time this is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CreatedLink {
    /// The link is the page's address with `?g=` and this.
    pub id: String,
    /// Told only once: the server keeps a hash of it.
    pub delete_token: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LinkSummary {
    pub id: String,
    pub title: String,
    /// The name that its author gave, if any.
    pub author: Option<String>,
    /// Seconds since 1970.
    pub created: u64,
    pub bytes: u64,
}

/// One page of the stored links, the newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LinkList {
    pub links: Vec<LinkSummary>,
    /// Give it as `before` to get the next page. The last page has none.
    pub next: Option<u64>,
}
