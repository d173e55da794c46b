//! Light or dark. The page follows the system until the person picks one.

use leptos::prelude::*;

use super::remembered;
use crate::ui::{Glyph, icons};

#[derive(Clone, Copy)]
pub struct Theme(RwSignal<String>);

impl Theme {
    pub fn apply() -> Self {
        let chosen = remembered("theme", String::new());
        Effect::new(move || {
            document()
                .document_element()
                .map(|page| page.set_attribute("data-theme", &chosen.get()));
        });
        Self(chosen)
    }

    /// The icon and the words of the control that calls `toggle`.
    pub fn offer(self) -> (Glyph, &'static str) {
        if self.is_dark() {
            (icons::SUN, "Use the light theme")
        } else {
            (icons::MOON, "Use the dark theme")
        }
    }

    pub fn toggle(self) {
        self.0.set(if untrack(|| self.is_dark()) { "light" } else { "dark" }.into());
    }

    fn is_dark(self) -> bool {
        match self.0.read().as_str() {
            "" => {
                let system = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
                system.is_some_and(|query| query.matches())
            }
            chosen => chosen == "dark",
        }
    }
}
