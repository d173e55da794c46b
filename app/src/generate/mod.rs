//! Everything on the page that asks a model or the server.

mod banners;
mod change;
mod contract;
mod findings;
mod models;
mod options;
mod panel;
mod runner;
mod step;
mod timeline;
mod verdict;

use leptos::prelude::*;

use crate::workspace::Workspace;
pub use banners::Banners;
pub use contract::{ContractPane, Contracts, Origin, Report, ShownContract};
pub use findings::{Issue, issues};
pub use models::ModelPicker;
pub use options::{Choice, Options};
pub use panel::Panel;
pub use runner::{Live, Runner};
pub use step::cost;
pub use timeline::Activity;
pub use verdict::{CheckRow, Details, headline, tone};

/// Puts in context what this folder's components share.
pub fn start(workspace: Workspace) {
    let options = options::Options::remembered();
    let runner = runner::Runner::start(workspace, options);
    provide_context(options);
    provide_context(runner);
    provide_context(Contracts::start(runner));
    provide_context(change::Change::start(workspace, options));
}
