//! Shows a verdict and its checks.

use leptos::prelude::*;
use shared::generation::{Check, Standing, Verdict};

use crate::ui::{Icon, Tone, prose};

pub fn tone(standing: Standing) -> Tone {
    match standing {
        Standing::Pass => Tone::Success,
        Standing::Caution => Tone::Warning,
        Standing::Unknown => Tone::Neutral,
        Standing::Fail => Tone::Danger,
    }
}

/// A stale verdict was about another machine, so it loses its colour along with its claim.
pub fn headline(verdict: &Verdict, stale: bool) -> (Tone, String) {
    if stale {
        (Tone::Neutral, "Stale: the machine has changed since this contract was written".into())
    } else {
        (tone(verdict.standing), verdict.headline.clone())
    }
}

#[component]
pub fn CheckRow(check: Check) -> impl IntoView {
    let tone = tone(check.standing);
    view! {
        <div class=format!("check-row {}", tone.class())>
            <span class="toned"><Icon glyph=tone.glyph() /></span>
            <div class="grow">
                <p>{check.summary}</p>
                <Details lines=check.details most=6 />
            </div>
        </div>
    }
}

#[component]
pub fn Details(mut lines: Vec<String>, most: usize) -> impl IntoView {
    lines.dedup();
    // "And 1 more" would take the room of the line that it hides.
    let shown = if lines.len() > most + 1 { most } else { lines.len() };
    let more = (lines.len() > shown).then(|| format!("and {} more", lines.len() - shown));
    let line = |text: String| view! { <li>{prose(&text)}</li> };
    (shown > 0).then(|| {
        view! { <ul class="details hint">{lines.into_iter().take(shown).chain(more).map(line).collect_view()}</ul> }
    })
}
