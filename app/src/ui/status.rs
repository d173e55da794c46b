//! Ways to show a status. Each pairs its colour with an icon and words.

use leptos::prelude::*;

use super::{Glyph, Icon, icons};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// Not known, not run or out of date.
    Neutral,
    Info,
    Success,
    Warning,
    Danger,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Info => "info",
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }

    pub fn glyph(self) -> Glyph {
        match self {
            Self::Neutral => icons::CIRCLE_DASHED,
            Self::Info => icons::INFO,
            Self::Success => icons::CIRCLE_CHECK,
            Self::Warning => icons::TRIANGLE_ALERT,
            Self::Danger => icons::CIRCLE_X,
        }
    }
}

#[component]
pub fn Badge(tone: Tone, children: Children) -> impl IntoView {
    view! {
        <span class=format!("badge {}", tone.class())>
            <Icon glyph=tone.glyph() />
            {children()}
        </span>
    }
}

#[component]
pub fn Notice(tone: Tone, children: Children) -> impl IntoView {
    let role = if tone == Tone::Danger { "alert" } else { "status" };
    view! {
        <div class=format!("notice {}", tone.class()) role=role>
            <Icon glyph=tone.glyph() />
            <div class="grow">{children()}</div>
        </div>
    }
}

/// Fills a view that has nothing to show. The children say what to do next.
#[component]
pub fn EmptyState(glyph: Glyph, title: &'static str, children: Children) -> impl IntoView {
    view! {
        <div class="empty">
            <Icon glyph />
            <strong>{title}</strong>
            {children()}
        </div>
    }
}

/// A message from `shared`, with the names between its backticks set as code.
pub fn prose(message: &str) -> impl IntoView + use<> {
    let part = |(index, part): (usize, &str)| match (index % 2, part.to_owned()) {
        (0, words) => words.into_any(),
        (_, name) => view! { <code class="name">{name}</code> }.into_any(),
    };
    let mut message = message.to_owned();
    message.get_mut(..1).map(str::make_ascii_uppercase);
    message.split('`').enumerate().map(part).collect_view()
}
