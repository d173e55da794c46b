//! Machines inside model replies, whole and in part.

use proptest::prelude::*;
use shared::fsm::{self, json_in_reply, read, read_partial};

use super::{ESCROW, escrow, parsed, random};

const CHATTY: &str = include_str!("../../../../cases/chatty-reply.txt");

#[test]
fn the_machine_is_found_among_everything_else() {
    let draft = ESCROW.replace("Funded", "Draft");
    for reply in [
        CHATTY.to_owned(),
        format!("<think>{draft}</think>{ESCROW}"),
        format!("{ESCROW:.90} hmm.\n</think>\n{ESCROW}"),
        format!("It's a set {{a, b}} or {{ or so: {ESCROW} Isn't it {{fine}}?")
            .replace("or so:", "so"),
        format!("First:\n```json\n{draft}\n```\nCorrected:\n```json\n{ESCROW}\n```"),
        format!(
            "```json\n{ESCROW}\n```\nSuch as `{{\"states\": []}}`.\n```solidity\ncontract E {{ uint x; }}\n```"
        ),
        format!("```StateMachine/json\n{ESCROW}"),
        format!("```json\n{{ \"states\": [\n```\nAgain:\n```json\n{ESCROW}```"),
        format!("[{ESCROW}]"),
    ] {
        assert_eq!(parsed(json_in_reply(&reply)), escrow(), "{reply}");
    }
}

#[test]
fn a_broken_machine_is_reported_rather_than_cut_down() {
    let early_brace = ESCROW.replace("],\n  \"variables\"", "]},\n  \"variables\"");
    for (reply, code) in [
        (format!("Here:\n```json\n{ESCROW:.600}"), "syntax"),
        (format!("Here:\n```json\n{early_brace}\n```"), "syntax"),
        (format!("<think>{ESCROW}"), "no-machine"),
        ("Sorry, no.".into(), "no-machine"),
    ] {
        assert_eq!(read(json_in_reply(&reply)).diagnostics[0].code, code, "{reply}");
    }
}

#[test]
fn a_streamed_machine_only_grows_and_has_no_half_names() {
    let whole = escrow();
    let mut sizes = vec![];
    for end in 0..=CHATTY.len() {
        let Some(part) = read_partial(&CHATTY[..end]) else {
            assert!(sizes.is_empty(), "the drawing vanished at byte {end}");
            continue;
        };
        assert!(part.states.iter().all(|it| whole.state_indices().contains_key(&*it.name)));
        for (_, it) in part.transitions() {
            assert!(part.state_indices().contains_key(&*it.target));
            assert!(["", "pay", "confirm", "refund"].contains(&&*it.action));
        }
        sizes.push(part.states.len() + part.transitions().count());
    }
    assert!(sizes.is_sorted());
    sizes.dedup();
    assert_eq!(sizes, [0, 1, 3, 5, 7]);
    assert_eq!(read_partial(CHATTY), Some(whole));
}

proptest! {
    #![proptest_config(random::seeded(12))]

    #[test]
    fn every_prefix_of_a_reply_is_safe(whole in random::document()) {
        let reply = format!("Here {{it}} is:\n```json\n{}\n```", serde_json::json!(whole));
        let is_known = |name: &str| {
            whole.state_indices().contains_key(name) || whole.transitions().any(|(_, it)| it.target == name)
        };
        for (end, _) in reply.char_indices() {
            let states = read_partial(&reply[..end]).unwrap_or_default().states;
            prop_assert!(states.iter().all(|state| is_known(&state.name)));
        }
        prop_assert_eq!(read_partial(&reply), Some(whole));
    }
}

proptest! {
    #![proptest_config(random::seeded(200))]

    #[test]
    fn fences_and_tags_inside_strings_do_not_confuse(whole in random::document()) {
        let reply = format!("Here:\n```json\n{}```\nDone.", fsm::write(&whole));
        prop_assert_eq!(parsed(json_in_reply(&reply)), whole);
    }
}
