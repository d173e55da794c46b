//! The page's frame: the top bar and the three panes.

mod file_commands;
mod layout;
mod preference;
mod shortcuts;
mod splitter;
mod theme;
mod top_bar;

use leptos::prelude::*;

use crate::{
    api, chain, classroom,
    drafts::StorageNotices,
    explore::{Player, PropertiesView, Simulator},
    generate,
    inspector::Inspector,
    share::{self, Embed, SharedNotices},
    teacher,
    ui::{Glyph, Icon, Tabs, ToastList, Toasts, icons},
    views::{BrokenNotice, JsonView, Problems, Stage},
    workspace::Workspace,
};
pub use layout::{Layout, Pane, Tab};
pub use preference::{Kept, remembered};
pub use shortcuts::is_typing;
use splitter::Splitter;
use top_bar::TopBar;

const FORMS_WIDTH: i32 = 440;
const CODE_WIDTH: i32 = 560;

#[component]
pub fn Page() -> impl IntoView {
    api::server();
    match share::address::is_embed() {
        true => view! { <Embed /> }.into_any(),
        false => view! { <App /> }.into_any(),
    }
}

#[component]
fn App() -> impl IntoView {
    let layout = Layout::default();
    let toasts = Toasts::default();
    let workspace = Workspace::start(layout, toasts);
    provide_context(toasts);
    provide_context(workspace);
    provide_context(Player::new(workspace));
    generate::start(workspace);
    chain::start(workspace);
    share::start(workspace);
    classroom::start(workspace);
    shortcuts::listen(workspace);
    Effect::new(move || document().set_title(&format!("{} · FSM-SCG", workspace.name.get())));
    view! {
        <div class="shell">
            <TopBar />
            <StorageNotices />
            <SharedNotices />
            <main class="panes">
                <GeneratePane layout />
                <DiagramPane layout />
                <DetailsPane layout />
            </main>
            <BottomBar layout />
            <teacher::Classroom />
            <ToastList />
        </div>
    }
}

#[component]
fn GeneratePane(layout: Layout) -> impl IntoView {
    view! {
        <section
            class="pane pane-left"
            class:current=move || layout.pane.get() == Pane::Generate
            class:collapsed=move || layout.generate_collapsed.get()
            aria-label="Generate"
        >
            <generate::Panel />
        </section>
    }
}

#[component]
fn DiagramPane(layout: Layout) -> impl IntoView {
    view! {
        <section
            class="pane pane-centre"
            class:current=move || layout.pane.get() == Pane::Diagram
            aria-label="Machine"
        >
            <div class="banners">
                <generate::Banners />
            </div>
            <Stage />
            <Problems />
        </section>
    }
}

#[component]
fn DetailsPane(layout: Layout) -> impl IntoView {
    let tab = Memo::new(move |_| layout.tab.get());
    // Solidity needs more room than forms do.
    let forms = (remembered("details-width", FORMS_WIDTH), FORMS_WIDTH);
    let code = (remembered("contract-width", CODE_WIDTH), CODE_WIDTH);
    // These views are of the draft, which is not what the canvas shows during a preview.
    let preview = expect_context::<Workspace>().preview;
    let is_behind = move || preview.read().is_some() && tab.get() != Tab::Contract;
    let sizing = Memo::new(move |_| if tab.get() == Tab::Contract { code } else { forms });
    view! {
        <section
            class="pane pane-right"
            class:current=move || layout.pane.get() == Pane::Details
            class:collapsed=move || layout.details_collapsed.get()
            style=("--details-width", move || format!("{}px", sizing.get().0.get()))
            aria-label="Details"
        >
            {move || view! { <Splitter width=sizing.get().0 usual=sizing.get().1 /> }}
            <Tabs label="Views" tabs=Tab::ALL.map(|tab| (tab, tab.name())).to_vec() selected=layout.tab />
            <div class="tab-panel" role="tabpanel" aria-label=move || tab.get().name() inert=is_behind>
                {move || tab_view(tab.get())}
            </div>
        </section>
    }
}

fn tab_view(tab: Tab) -> AnyView {
    let frozen = || view! { <BrokenNotice>"Fix or undo it to edit here."</BrokenNotice> };
    match tab {
        Tab::Inspector => view! { {frozen()} <Inspector /> }.into_any(),
        Tab::Json => view! { <JsonView /> }.into_any(),
        Tab::Simulate => view! { <Simulator /> }.into_any(),
        Tab::Properties => view! { {frozen()} <PropertiesView /> }.into_any(),
        Tab::Contract => view! { <generate::ContractPane /> }.into_any(),
        Tab::Run => view! { <chain::RunView /> }.into_any(),
        Tab::Verify => view! { <chain::VerifyView /> }.into_any(),
    }
}

#[component]
fn BottomBar(layout: Layout) -> impl IntoView {
    let button = move |pane: Pane, glyph: Glyph, name: &'static str| {
        view! {
            <button
                type="button"
                aria-current=move || (layout.pane.get() == pane).to_string()
                on:click=move |_| layout.show_pane(pane)
            >
                <Icon glyph />
                {name}
            </button>
        }
    };
    view! {
        <nav class="bottom-bar narrow-only" aria-label="Panes">
            {button(Pane::Generate, icons::SPARKLES, "Generate")}
            {button(Pane::Diagram, icons::WORKFLOW, "Diagram")}
            {button(Pane::Details, icons::SLIDERS_HORIZONTAL, "Details")}
        </nav>
    }
}
