//! What the contract stores, and what each account holds.

use leptos::prelude::*;
use shared::{
    evm::Target,
    session::{Balance, Variable},
};

use super::Run;
use crate::{inspector::Section, ui::Button};

fn change_mark(changed: bool) -> Option<impl IntoView> {
    changed.then(|| view! { <span class="chain-changed" role="img" aria-label="changed" title="Changed by this step"></span> })
}

#[component]
pub fn Variables(run: Run) -> impl IntoView {
    let row = |Variable { reading, changed }| {
        view! { <tr><th scope="row">{reading.name}{change_mark(changed)}</th><td>{reading.value}</td></tr> }
    };
    let rows =
        move || Some(run.shown.get()?.snapshot.variables.iter().cloned().map(row).collect_view());
    let note = move || match &run.shown.get()?.snapshot {
        snapshot if snapshot.is_cut => Some("There are more. Call a getter to read one."),
        snapshot if snapshot.variables.is_empty() => Some("The contract stores nothing yet."),
        _ => None,
    };
    view! {
        <Section title="Variables">
            <table class="chain-table mono" aria-label="Variables"><tbody>{rows}</tbody></table>
            {move || note().map(|note| view! { <p class="hint">{note}</p> })}
        </Section>
    }
}

#[component]
pub fn Balances(run: Run) -> impl IntoView {
    let row = |Balance { holder, ether, tokens, nfts, changed }| {
        view! { <tr><th scope="row">{holder}{change_mark(changed)}</th><td>{ether}</td><td>{tokens}</td><td>{nfts}</td></tr> }
    };
    let rows =
        move || Some(run.shown.get()?.snapshot.balances.iter().cloned().map(row).collect_view());
    let tools = move || {
        view! {
            <Button class="ghost small" on_press=move || run.open_function(Target::Token, "mint")>"Mint tokens"</Button>
            <Button class="ghost small" on_press=move || run.open_function(Target::Token, "approve")>"Approve"</Button>
        }
    };
    view! {
        <Section title="Balances" action=tools().into_any()>
            <table class="chain-table mono" aria-label="Balances">
                <thead>
                    <tr>{["Account", "Ether", "Test tokens", "NFTs"].map(|name| view! { <th scope="col">{name}</th> })}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </Section>
    }
}
