//! The jobs that run and wait, each of which the teacher can cancel.

use leptos::prelude::*;
use shared::wire::{Job, Lane};

use super::page::{Desk, part};
use crate::{api, ui::Button};

pub fn queue(desk: Desk) -> AnyView {
    let jobs = move || desk.overview.read().jobs.clone();
    let summary = Signal::derive(move || {
        let jobs = jobs();
        let running = jobs.iter().filter(|job| job.place.position == 0).count();
        format!("{running} running, {} waiting", jobs.len() - running)
    });
    // A row stays as its job moves up, so that a press never lands on another student's button.
    let row = move |Job { id, student, .. }| {
        let standing = move || desk.overview.read().jobs.iter().find(|it| it.id == id).map(words);
        let label = format!("Cancel the job of {student}");
        let cancel = move || desk.command(Box::pin(api::cancel_job(id)));
        view! {
            <li class="row">
                <div class="grow"><strong class="truncate">{student}</strong><p class="hint">{standing}</p></div>
                <Button class="small danger" on_press=cancel attr:aria-label=label>"Cancel"</Button>
            </li>
        }
        .into_any()
    };
    let content = view! {
        <p class="muted" hidden=move || !jobs().is_empty()>"Nothing runs or waits just now."</p>
        <ul class="rows"><For each=jobs key=|job| job.id children=row /></ul>
    };
    part("Queue", summary, content.into_any())
}

fn words(Job { address, place, seconds, .. }: &Job) -> String {
    let lane = match place.lane {
        Lane::Model => "Model",
        Lane::Tools => "Compiler",
        Lane::Proofs => "Prover",
    };
    let standing = match place.position {
        0 => format!("running for {seconds} s"),
        position => format!("number {position}, waiting for {seconds} s"),
    };
    let left = place.wait_seconds.filter(|_| place.position > 0);
    let left = left.map(|seconds| format!(", about {seconds} s more")).unwrap_or_default();
    format!("{lane} · {standing}{left} · {address}")
}
