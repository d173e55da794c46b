//! A drop-down over a list that may change, or may lack the current value.

use leptos::prelude::*;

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
    let options = move || {
        let (options, chosen) = shown.get();
        let option = |(index, text): (usize, String)| {
            view! { <option value=index prop:selected=Some(index) == chosen>{text}</option> }
        };
        let none =
            || view! { <option value="" disabled prop:selected=true>{placeholder.get()}</option> };
        (chosen.is_none().then(none), options.into_iter().enumerate().map(option).collect_view())
    };
    let choose = move |event| {
        let select = event_target::<web_sys::HtmlSelectElement>(&event);
        _ = select.value().parse().map(|index| on_choose.run(index));
        // The choice may have been refused.
        if let Some(chosen) = chosen.try_get_untracked() {
            select.set_value(&chosen.map(|index| index.to_string()).unwrap_or_default());
        }
    };
    view! { <select class="input" aria-label=label disabled=move || disabled.get() on:change=choose>{options}</select> }
}
