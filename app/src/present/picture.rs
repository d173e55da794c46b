//! A machine to look at, apart from the open draft.

use std::{collections::HashMap, sync::Arc};

use leptos::prelude::*;
use shared::fsm::{Element, Fsm};

use crate::diagram::{Diagram, Mark, Mode};

/// Large enough for the back of a room.
const MAX_FITTED_ZOOM: f64 = 1.9;

#[component]
pub fn Picture(
    fsm: Signal<Arc<Fsm>>,
    #[prop(optional)] marks: Signal<HashMap<Element, Mark>>,
) -> impl IntoView {
    view! {
        <div class="exhibit exhibit-machine card">
            <Diagram
                fsm
                selection=RwSignal::default()
                marks
                mode=Mode::View
                on_edit=Callback::new(|_| Ok(None))
                on_fire=Callback::new(drop)
                max_fitted_zoom=MAX_FITTED_ZOOM
            />
        </div>
    }
    .into_any()
}
