//! The list of the canvas's gestures and keys.

use leptos::prelude::*;

use crate::ui::Dialog;

/// What to do, how to do it with a pointer, and its keys.
const SHORTCUTS: [(&str, &str, &[&str]); 16] = [
    ("Add a state", "Double-click empty space", &["N"]),
    ("Add a transition", "Drag a state's handle", &["T"]),
    ("Rename", "Double-click it", &["Enter"]),
    ("Change a target", "Drag the arrow's tip", &["R"]),
    ("Change a source", "Drag the arrow's tail", &["Shift R"]),
    ("Move states", "Drag them", &["Shift ↑↓←→"]),
    ("Make initial, final", "", &["I", "F"]),
    ("Delete", "", &["Delete"]),
    ("Select", "Click", &["↑↓←→"]),
    ("Select in order", "", &["[", "]", "Home", "End"]),
    ("Select several", "Shift-click, Shift-drag", &["Ctrl ↑↓←→", "Space"]),
    ("Select all, none", "", &["Ctrl A", "Esc"]),
    ("Take a transition", "Click it while simulating", &["Enter"]),
    ("Zoom, fit", "Scroll or pinch", &["+", "-", "0"]),
    ("Pan", "Drag empty space", &[]),
    ("Arrange", "", &["L"]),
];

#[component]
pub fn Help(open: RwSignal<bool>) -> impl IntoView {
    let row = |(what, gesture, keys): (&'static str, &'static str, &'static [&'static str])| {
        view! {
            <tr>
                <th scope="row">{what}</th>
                <td class="muted">{gesture}</td>
                <td>{keys.iter().map(|key| view! { <kbd>{*key}</kbd> }).collect_view()}</td>
            </tr>
        }
    };
    view! {
        <Dialog open title="Diagram shortcuts">
            <table class="diagram-help" tabindex="0">
                <tbody>{SHORTCUTS.into_iter().map(row).collect_view()}</tbody>
            </table>
        </Dialog>
    }
}
