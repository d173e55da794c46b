//! A drop-down over a list that may change, or may lack the current value.

use leptos::prelude::*;

/// A longer list is filled when it is first reached for, so that showing a form stays quick.
const FILLED_UP_TO: usize = 50;

#[component]
pub fn Select(
    /// Its name, for screen readers.
    #[prop(into)]
    label: String,
    #[prop(into)] options: Signal<Vec<String>>,
    #[prop(into)] chosen: Signal<Option<usize>>,
    /// Shown while no option is chosen.
    #[prop(into, default = "Choose…".into())]
    placeholder: Signal<String>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] on_choose: Callback<usize>,
) -> impl IntoView {
    let shown = Memo::new(move |_| (options.get(), chosen.get()));
    let is_wanted = RwSignal::new(false);
    let want = move || is_wanted.maybe_update(|is_wanted| !std::mem::replace(is_wanted, true));
    let options = move || {
        let (options, chosen) = shown.get();
        let option = |(index, text): (usize, String)| {
            view! { <option value=index prop:selected=Some(index) == chosen>{text}</option> }
        };
        let none =
            || view! { <option value="" disabled prop:selected=true>{placeholder.get()}</option> };
        let is_filled = options.len() <= FILLED_UP_TO || is_wanted.get();
        let listed = options.into_iter().enumerate().filter(|it| is_filled || Some(it.0) == chosen);
        (chosen.is_none().then(none), listed.map(option).collect_view())
    };
    let choose = move |event| {
        let select = event_target::<web_sys::HtmlSelectElement>(&event);
        _ = select.value().parse().map(|index| on_choose.run(index));
        // The choice may have been refused.
        if let Some(chosen) = chosen.try_get_untracked() {
            select.set_value(&chosen.map(|index| index.to_string()).unwrap_or_default());
        }
    };
    view! {
        <select
            class="input"
            aria-label=label
            disabled=move || disabled.get()
            on:pointerdown=move |_| want()
            on:focus=move |_| want()
            on:change=choose
        >
            {options}
        </select>
    }
}
