//! Links and files that leave this browser, and what arrives in one.

pub mod address;
mod claims;
mod dialog;
mod embed;
mod link_box;
mod mine;
mod visit;

pub use address::draft_url;
pub use dialog::{ShareButton, Sharing};
pub use embed::Embed;
pub use link_box::{CopyField, LinkBox, LocalWarning, QrCode};
pub use mine::link_row;
pub use visit::SharedNotices;

use leptos::prelude::*;

use crate::workspace::Workspace;

/// Puts in context what this folder's components share.
pub fn start(workspace: Workspace) {
    provide_context(Sharing::new());
    provide_context(mine::Mine::new());
    provide_context(visit::Visit::start(workspace));
}
