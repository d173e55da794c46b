//! The list of diagnostics under the diagram.

use leptos::prelude::*;
use shared::{
    check::{Diagnostic, Rules},
    text::count_of,
};

use super::tone_of;
use crate::{
    shell::{Tab, remembered},
    ui::{Badge, Button, Icon, Notice, Tone, icons, prose},
    workspace::Workspace,
};

/// Errors come first, and the rest move up as these are fixed.
pub const MAX_LISTED: usize = 50;

#[component]
pub fn Problems() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let open = remembered("problems-open", true);
    // Without their spans, which shift on every keystroke, the rows seldom need drawing again.
    let listed = Memo::new(move |_| {
        let document = workspace.document.read();
        let listed = document.diagnostics.iter().take(MAX_LISTED);
        listed.map(|it| Diagnostic { span: None, ..it.clone() }).collect::<Vec<_>>()
    });
    let counts = Memo::new(move |_| {
        let diagnostics = &workspace.document.read().diagnostics;
        let errors = diagnostics.iter().filter(|it| it.is_error()).count();
        (errors, diagnostics.len() - errors)
    });
    let badges = move || {
        let (errors, warnings) = counts.get();
        let badge =
            |tone, shown: bool, words: String| shown.then(|| view! { <Badge tone>{words}</Badge> });
        (
            badge(Tone::Danger, errors > 0, count_of(errors, "error")),
            badge(Tone::Warning, warnings > 0, count_of(warnings, "warning")),
            badge(Tone::Success, errors + warnings == 0, "None".into()),
        )
    };
    let rows = move || {
        let row = |(index, diagnostic)| view! { <Problem workspace index diagnostic /> };
        listed.get().into_iter().enumerate().map(row).collect_view()
    };
    let unlisted = move || {
        let more = (counts.get().0 + counts.get().1).saturating_sub(MAX_LISTED);
        (more > 0).then(|| view! { <li class="hint padded">{format!("{more} more will show as these are fixed.")}</li> })
    };
    // Problems come and go with each keystroke in the JSON, and must not shake the diagram.
    let is_steady = move || workspace.layout.tab.get() == Tab::Json;
    let set_rules = move |event| {
        workspace.rules.set(if event_target_checked(&event) {
            Rules::Paper
        } else {
            Rules::Default
        });
    };
    view! {
        <section class="problems" class:steady=is_steady hidden=move || workspace.preview.read().is_some() aria-label="Problems">
            <div class="problems-heading row">
                <h2>
                    <button
                        type="button"
                        class="disclosure"
                        aria-expanded=move || open.get().to_string()
                        on:click=move |_| open.update(|open| *open = !*open)
                    >
                        <Icon glyph=icons::CHEVRON_RIGHT />
                        "Problems"
                    </button>
                </h2>
                <span class="row grow" role="status">{badges}</span>
                <label class="check hint" title="Also demand a cycle and forbid self-loops, as the FSM-SCG paper does">
                    <input
                        type="checkbox"
                        role="switch"
                        prop:checked=move || workspace.rules.get() == Rules::Paper
                        on:change=set_rules
                    />
                    "Paper's rules"
                </label>
            </div>
            <Show when=move || open.get()>
                <ul>
                    {rows} {unlisted}
                    <li class="problems-none hint" hidden=move || !listed.read().is_empty()>
                        "The checks run as you type."
                    </li>
                </ul>
            </Show>
        </section>
    }
}

#[component]
fn Problem(workspace: Workspace, index: usize, diagnostic: Diagnostic) -> impl IntoView {
    let (tone, element) = (tone_of(&diagnostic), diagnostic.element);
    let go_there = move |_| match element {
        Some(element) if !workspace.broken.get_untracked() => workspace.select(Some(element)),
        _ => workspace.show(Tab::Json),
    };
    let is_selected = move || element.is_some_and(|it| workspace.selection.read().contains(&it));
    let severity = if diagnostic.is_error() { "Error: " } else { "Warning: " };
    let repair = diagnostic.repair.map(|repair| {
        view! {
            <Button class="small" glyph=icons::WRENCH on_press=move || workspace.repair(index)>
                <span class="truncate">{prose(&repair.label.replace('`', ""))}</span>
            </Button>
        }
    });
    view! {
        <li class="problem" class:selected=is_selected>
            <button type="button" aria-current=move || is_selected().to_string() on:click=go_there>
                <span class=format!("toned {}", tone.class())><Icon glyph=tone.glyph() /></span>
                <span class="visually-hidden">{severity}</span>
                <span>{prose(&diagnostic.message)}</span>
                <span class="hint">{prose(&diagnostic.help)}</span>
            </button>
            {repair}
        </li>
    }
}

/// Says why the other views are frozen while the JSON cannot be read.
#[component]
pub fn BrokenNotice(children: ChildrenFn) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let layout = workspace.layout;
    let is_in_view = move || layout.tab.get() == Tab::Json && !layout.details_collapsed.get();
    let notice = move || {
        let words = children();
        view! {
            <Notice tone=Tone::Warning attr:data-broken=true>
                <div class="notice-row">
                    <p><strong>"The JSON has an error. "</strong>{words}</p>
                    <span class="row" class:narrow-only=is_in_view>
                        <Button class="small" on_press=move || workspace.show(Tab::Json)>"Show the error"</Button>
                    </span>
                </div>
            </Notice>
        }
    };
    move || workspace.broken.get().then(&notice)
}
