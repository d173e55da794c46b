//! New, Examples, Import and Export: buttons on a wide screen, a menu on a narrow one.

use leptos::prelude::*;

use super::{Pane, theme::Theme};
use crate::{
    classroom::{ClassroomItems, ClassroomMenu},
    exchange::{ExampleGallery, Export, Import, ImportForm},
    ui::{Button, Dialog, Icon, Menu, MenuItem, icons},
    workspace::Workspace,
};

#[component]
pub fn FileCommands(workspace: Workspace, theme: Theme) -> impl IntoView {
    let import = Import::listen(workspace);
    let (examples, export) = (RwSignal::new(false), RwSignal::new(false));
    let opens = |dialog: RwSignal<bool>| UnsyncCallback::new(move |()| dialog.set(true));
    let new = UnsyncCallback::new(move |()| {
        workspace.new_draft("", "");
        workspace.layout.show_pane(Pane::Diagram);
    });
    let commands = [
        (icons::PLUS, "New", new),
        (icons::LAYOUT_GRID, "Examples", opens(examples)),
        (icons::UPLOAD, "Import", opens(import.open)),
        (icons::DOWNLOAD, "Export", opens(export)),
    ];
    let button = |(glyph, name, on_press)| view! { <Button class="ghost wide-only" glyph on_press>{name}</Button> };
    let item = |(glyph, name, on_press)| view! { <MenuItem glyph on_press>{name}</MenuItem> };
    view! {
        {commands.map(button)}
        <ClassroomMenu />
        <div class="narrow-only more">
            <Menu label="More" class="ghost icon-only" end=true button=|| view! { <Icon glyph=icons::ELLIPSIS /> }>
                {commands.map(item)}
                <hr />
                <ClassroomItems />
                <hr />
                <MenuItem glyph=untrack(|| theme.offer()).0 on_press=move || theme.toggle()>
                    {untrack(|| theme.offer()).1}
                </MenuItem>
            </Menu>
        </div>
        <Dialog open=examples title="Examples" wide=true>
            <ExampleGallery open=examples />
        </Dialog>
        <Dialog open=import.open title="Import">
            <ImportForm import />
        </Dialog>
        <Dialog open=export title="Export" wide=true>
            <Export />
        </Dialog>
    }
}
