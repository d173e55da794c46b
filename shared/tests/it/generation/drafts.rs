//! Repairs of a draft that never compiled.

use shared::generation::Purpose::*;
use shared::generation::Standing;
use shared::solidity::missing_since_draft;

use super::*;

const LATE: &str = "if (block.timestamp < end) { revert Early(); }";
const BUYER: &str = "require(msg.sender == buyer, \"né (\");";

fn draft() -> String {
    format!(
        "contract Escrow {{
            modifier at(State wanted) {{ require(state == wanted); _; }}
            function pay() external payable at(State.Open) returns (bool ok) {{ emit Paid()
            function refund() external {{ {BUYER} {LATE} }}
        }}"
    )
}

#[test]
fn what_a_draft_lost_is_named() {
    let edits = [
        ("at(State.Open)", "", "`pay` no longer has `at(State.Open)`."),
        ("State.Open", "State.Done", "`pay` no longer has `at(State.Open)`."),
        (
            LATE,
            &format!("/* {LATE} */"),
            "`refund` no longer has `if (block.timestamp < end) revert`.",
        ),
        (BUYER, "", "`refund` no longer has `require(msg.sender == buyer)`."),
        ("require(state == wanted);", "", "`at` no longer has `require(state == wanted)`."),
        ("function refund", "function other", "The function `refund` is gone."),
    ];
    for (old, new, sentence) in edits {
        assert_eq!(missing_since_draft(&draft(), &draft().replace(old, new)), [sentence]);
    }
}

#[test]
fn a_reworded_or_moved_check_is_not_missed() {
    let moved = format!("due(); }} function due() private view {{ {LATE}");
    let edits = [
        ("emit Paid()", "emit Paid(); }"),
        ("external payable", "public"),
        (BUYER, "if (msg.sender != address(buyer)) revert No();"),
        (LATE, &moved),
    ];
    for (old, new) in edits {
        assert_eq!(missing_since_draft(&draft(), &draft().replace(old, new)), [""; 0], "{new}");
    }
}

#[test]
fn a_draft_may_be_cut_off_anywhere() {
    let whole = draft();
    for (end, _) in whole.char_indices() {
        let lacks_refund = !whole[..end].contains("refund() external {");
        let missing = missing_since_draft(&whole, &whole[..end]);
        assert_eq!(missing.contains(&"The function `refund` is gone.".into()), lacks_refund);
    }
}

#[test]
fn a_stripped_draft_is_a_caution_through_later_repairs() {
    let (whole, stripped) = (draft(), draft().replace(BUYER, ""));
    for (built, repaired, standing) in [
        (&stripped, &stripped, Standing::Caution),
        (&stripped, &whole, Standing::Pass),
        // What goes after a build is for the outlines to judge, and these two are the same.
        (&whole, &stripped, Standing::Pass),
    ] {
        let mut generation = from_escrow(2);
        let steps = [
            (WriteContract, draft(), broken()),
            (FixErrors, format!("{built}\n// compiles"), escrow(&[Level::High])),
            (FixFindings, format!("{repaired}\n// quiet"), escrow(&[])),
        ];
        for (purpose, source, analysis) in steps {
            revise_to(&mut generation, purpose, &source, analysis);
        }
        let verdict = verdict(&generation);
        assert_eq!((verdict.revision, verdict.standing), (3, standing));
        let mut details = verdict.checks.iter().flat_map(|check| &check.details);
        assert_eq!(details.any(|it| it.contains("`refund`")), standing == Standing::Caution);
    }
}

#[test]
fn a_caution_about_the_draft_does_not_change_the_rank() {
    let mut generation = from_escrow(2);
    revise_to(&mut generation, WriteContract, &draft(), broken());
    revise_to(&mut generation, FixErrors, &draft().replace(BUYER, ""), escrow(&[Level::Medium]));
    revise_to(&mut generation, FixFindings, &format!("{}\n//", draft()), escrow(&[Level::High]));
    assert_eq!(best(&generation), 2);
}
