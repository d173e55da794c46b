//! Which panes and which tab are in view.

use leptos::prelude::*;

/// The tabs of the right pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Inspector,
    Json,
    Simulate,
    Properties,
    Contract,
    Run,
    Verify,
}

impl Tab {
    pub const ALL: [Self; 7] = [
        Self::Inspector,
        Self::Json,
        Self::Simulate,
        Self::Properties,
        Self::Contract,
        Self::Run,
        Self::Verify,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Inspector => "Inspector",
            Self::Json => "JSON",
            Self::Simulate => "Simulate",
            Self::Properties => "Properties",
            Self::Contract => "Contract",
            Self::Run => "Run",
            Self::Verify => "Verify",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pane {
    Generate,
    #[default]
    Diagram,
    Details,
}

#[derive(Clone, Copy, Default)]
pub struct Layout {
    pub tab: RwSignal<Tab>,
    /// The one pane that a narrow screen shows.
    pub pane: RwSignal<Pane>,
    pub generate_collapsed: RwSignal<bool>,
    pub details_collapsed: RwSignal<bool>,
}

impl Layout {
    /// Brings a tab into view at any width.
    pub fn show(self, tab: Tab) {
        self.tab.set(tab);
        self.show_pane(Pane::Details);
    }

    pub fn show_pane(self, pane: Pane) {
        self.pane.set(pane);
        match pane {
            Pane::Generate => self.generate_collapsed.set(false),
            Pane::Details => self.details_collapsed.set(false),
            Pane::Diagram => {}
        }
    }
}
