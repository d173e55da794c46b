//! Checks a sender's results again, by itself, and says how far that has come.

use leptos::prelude::*;
use shared::{
    generation::{Claim, Generation, Recheck, Verification},
    session::Request,
    text::count_of,
    wire::{Access, AnalysisRequest, Failure},
};

use crate::{
    api::{self, server},
    chain::errand_on,
    task::spawn_until_cleanup,
    ui::{Button, Notice, Tone, prose},
};

/// A claim, after the draft that it is in and the place of its run there.
pub type Due = (String, usize, Claim);

#[derive(Clone, Copy)]
pub struct Checker {
    failure: RwSignal<Option<String>>,
    retry: Trigger,
}

impl Checker {
    /// Works on whichever claim is `due`, whenever the server can be used.
    pub fn start(due: Memo<Option<Due>>, settle: UnsyncCallback<(Due, Recheck)>) -> Self {
        let checker = Self { failure: RwSignal::default(), retry: Trigger::new() };
        Effect::new(move || {
            checker.retry.track();
            checker.failure.set(None);
            let Some(due) = due.get().filter(|_| server().is_usable.get()) else { return };
            spawn_until_cleanup(Box::pin(async move {
                match recheck(&due.2).await {
                    Ok(found) => settle.run((due, found)),
                    Err(failure) => checker.failure.set(Some(failure.message)),
                }
            }));
        });
        checker
    }

    /// `None` when no result is a claim.
    pub fn progress(self, run: &Generation) -> Option<AnyView> {
        let left = Some(run.claims_left()).filter(|left| *left > 0)?;
        let again = move || {
            server().refresh();
            self.retry.notify();
        };
        let again =
            || view! { <Button class="small" on_press=again>"Try again"</Button> }.into_any();
        let (words, action) = match (server().access.get(), self.failure.get()) {
            (None, _) if server().status.read().is_some() => {
                ("Checking them needs a server.".into(), again())
            }
            (Some(Access::Visitor), _) => {
                ("Checking them needs this server's access code.".into(), join_button())
            }
            (_, Some(cause)) => (format!("They could not be checked. {cause}"), again()),
            _ => (
                format!("Checking them here: {} to go…", count_of(left, "revision")),
                ().into_any(),
            ),
        };
        let lead = "The recorded results are the sender's claim.";
        Some(notice(Tone::Neutral, lead, &words, action))
    }
}

fn join_button() -> AnyView {
    if super::address::is_embed() {
        return ().into_any();
    }
    let join = || server().joining.set(true);
    view! { <Button class="small" on_press=join>"Enter the code"</Button> }.into_any()
}

/// Nothing of the sender's is used but the source and the machine.
async fn recheck(claim: &Claim) -> Result<Recheck, Failure> {
    let request = AnalysisRequest { source: claim.source.clone(), ..AnalysisRequest::default() };
    let mut found = Recheck { analysis: api::analyze(&request).await?, ..Recheck::default() };
    let search = claim.search.clone().filter(|_| found.analysis.main_contract(None).is_some());
    if search.is_some() || claim.has_code {
        let compiled = api::artifacts(&claim.source).await?;
        if let Some(inputs) = search {
            let searched = errand_on(inputs, &compiled, Request::Verify { seeds: Vec::new() });
            found.verification = Some(Verification::of(searched.await));
        }
        found.compiled = Some(compiled);
    }
    Ok(found)
}

/// `None` when everything was as recorded.
pub fn discrepancies(run: &Generation, action: AnyView) -> Option<AnyView> {
    let line = |line: &String| view! { <li>{prose(line)}</li> };
    let lines = run.discrepancies.iter().map(line).collect_view();
    (!run.discrepancies.is_empty()).then(|| {
        view! {
            <Notice tone=Tone::Danger>
                <div class="notice-row">
                    <p><strong>"Checked here, this run is not as it was sent."</strong></p>
                    {action}
                </div>
                <ul class="discrepancies" tabindex="0" aria-label="Differences">{lines}</ul>
            </Notice>
        }
        .into_any()
    })
}

/// A line across the page, with buttons after it.
pub fn notice(tone: Tone, lead: &'static str, words: &str, actions: AnyView) -> AnyView {
    let words = prose(words);
    view! {
        <Notice tone>
            <div class="notice-row"><p><strong>{lead}</strong>" "{words}</p>{actions}</div>
        </Notice>
    }
    .into_any()
}
