//! The inspector: a form for the selected element, or for the whole machine.

mod binding;
mod fields;
mod graph;
mod lists;
mod members;
mod overview;

use leptos::{html, prelude::*};
use shared::fsm::{Edit, Element, Fsm};
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

use crate::{
    ui::{Button, Icon, icons},
    workspace::Workspace,
};
use binding::Binding;
use graph::{StateForm, TransitionForm};
pub use lists::Section;
use lists::{ElementList, kind_of};
use members::{EventForm, FunctionForm, ItemForm, VariableForm};
use overview::Overview;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    One(Element),
    Several,
}

#[component]
pub fn Inspector() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let subject = Memo::new(move |_| {
        let subject = match workspace.selection.read().len() {
            0 | 1 => Subject::One(workspace.selected().unwrap_or(Element::Contract)),
            _ => Subject::Several,
        };
        (workspace.id.get(), subject)
    });
    let leaving = window_event_listener_untyped("beforeunload", |_| commit_typed_name());
    on_cleanup(move || leaving.remove());
    let frame = NodeRef::<html::Fieldset>::new();
    // A row that is pressed gives way to its form, so the keyboard needs a new place to go on from.
    let keep_focus = move || {
        request_animation_frame(move || {
            if document().active_element() == document().body().map(Into::into) {
                frame.try_get_untracked().flatten().map(|frame| frame.focus());
            }
        });
    };
    let form = move || {
        // Scrolling lays the page out, so it waits until every view has changed.
        request_animation_frame(move || {
            let panel = frame.try_get_untracked().flatten().and_then(|it| it.parent_element());
            panel.inspect(|panel| panel.set_scroll_top(0));
        });
        form_for(workspace, subject.get().1)
    };
    view! {
        <fieldset
            node_ref=frame
            class="inspector"
            tabindex="-1"
            disabled=move || workspace.broken.get()
            on:click=move |_| keep_focus()
            on:change=move |_| keep_focus()
        >
            {form}
        </fieldset>
    }
}

/// A name is committed when its field loses the focus, which it may not if its form just vanishes.
pub fn commit_typed_name() {
    find_input(".inspector input:focus").map(|field| field.blur());
}

/// Readies the name of a new element, the first field of its form, to be typed over.
fn offer_name() {
    request_animation_frame(|| {
        if let Some(field) = find_input(".inspector input") {
            _ = field.focus();
            field.select();
        }
    });
}

fn find_input(selector: &str) -> Option<HtmlInputElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

fn form_for(workspace: Workspace, subject: Subject) -> AnyView {
    let Subject::One(element) = subject else {
        let list = view! { <ElementList title="Selected" elements=move |_| workspace.selection.get() empty="" /> };
        return (heading(workspace, icons::LAYOUT_GRID, "Selection"), list).into_any();
    };
    let form = match element {
        Element::Contract => return view! { <Overview /> }.into_any(),
        Element::State(state) => view! { <StateForm workspace state /> }.into_any(),
        Element::Transition(id) => view! { <TransitionForm workspace id /> }.into_any(),
        Element::Variable(index) => view! { <VariableForm index /> }.into_any(),
        Element::Function(index) => view! { <FunctionForm index /> }.into_any(),
        Element::Event(index) => view! { <EventForm index /> }.into_any(),
        Element::Item(index) => view! { <ItemForm index /> }.into_any(),
    };
    let (glyph, kind) = kind_of(element);
    view! { <div>{heading(workspace, glyph, kind)} {form}</div> }.into_any()
}

fn heading(workspace: Workspace, glyph: icons::Glyph, kind: &'static str) -> impl IntoView {
    let delete = move || {
        let edit = Edit::Delete(workspace.selection.get_untracked());
        workspace.edit(&format!("Delete the {}", kind.to_lowercase()), vec![edit]);
    };
    view! {
        <div class="inspector-heading row">
            <Button class="ghost small" glyph=icons::ARROW_LEFT on_press=move || workspace.select(None)>
                "Overview"
            </Button>
            <h2 class="row"><Icon glyph />{kind}</h2>
            <Button class="ghost small danger" glyph=icons::TRASH on_press=delete>"Delete"</Button>
        </div>
    }
}

/// An element's name, which references follow when it changes.
fn name_of(
    element: Element,
    read: impl Fn(&Fsm) -> Option<&String> + Send + Sync + 'static,
) -> Binding<String> {
    Binding::new(move |fsm| read(fsm).cloned(), move |name| Edit::Rename { element, name })
}
