//! Edits of the printed text.

use shared::fsm::{Element, Fsm};
use shared::print::{Printed, print};

use super::market;
use crate::machine::escrow;

/// Makes the replacements one after another, as typing does. `None` if one detaches the source.
fn typed(mut fsm: Fsm, replacements: &[(&str, &str)]) -> Option<(Fsm, Printed)> {
    let mut printed = print(&fsm);
    for (old, new) in replacements {
        assert!(printed.source.contains(old), "{old}");
        let retyped = printed.retype(&fsm, &printed.source.replacen(old, new, 1))?;
        fsm.apply(&retyped.edit).unwrap();
        printed = retyped.printed;
    }
    Some((fsm, printed))
}

fn body(fsm: Fsm, function: usize, replacements: &[(&str, &str)]) -> Option<String> {
    typed(fsm, replacements).unwrap().0.functions[function].body.clone()
}

#[test]
fn an_edit_inside_a_body_goes_back_without_the_printed_lines() {
    let settled = body(market(), 5, &[("order.price = 0;", "delete order.price;")]).unwrap();
    let original = market().functions[5].body.clone().unwrap();
    assert_eq!(settled, original.replace("order.price = 0;", "delete order.price;"));
    let added = body(market(), 0, &[("emit Stopped();", "emit Stopped();\n        start = 1;")]);
    assert_eq!(added.as_deref(), Some("start = 1;"));
    let (fsm, _) = typed(market(), &[("token = token_;", "token = token_; // é")]).unwrap();
    assert_eq!(fsm.constructor.unwrap().body, "start = block.timestamp;\ntoken = token_; // é");
}

#[test]
fn typing_goes_on_through_a_body_that_is_broken_for_a_moment_and_into_another() {
    let steps = [
        ("x * fee;", "x * (fee;"),
        ("(fee;", "(fee + 1);"),
        ("= goods;", "= \"\";"),
        ("+ 1)", "+ 2)"),
    ];
    let (fsm, printed) = typed(market(), &steps).unwrap();
    assert_eq!(fsm.functions[6].body.as_deref(), Some("return x * (fee + 2);"));
    assert!(fsm.functions[2].body.as_ref().unwrap().contains("order.goods = \"\";"));
    let part = printed.part_at(printed.source.find("fee + 2").unwrap());
    assert_eq!(part.unwrap().element, Element::Function(6));
}

#[test]
fn a_hole_stays_one_until_it_gets_a_statement_or_loses_its_revert() {
    let revert = "revert(\"Unfinished: pay\");";
    let after = |text: &str| body(escrow(), 0, &[(revert, &format!("{revert}\n        {text}"))]);
    assert_eq!(after(""), None);
    assert_eq!(after("// soon"), None);
    assert_eq!(after("price = 1;").as_deref(), Some("price = 1;"));
    assert_eq!(body(escrow(), 0, &[(revert, "")]).as_deref(), Some(""));
}

#[test]
fn any_other_edit_is_not_taken_back() {
    for replacement in [
        ("state = State.Paused;", ""),
        ("emit Stopped();", ""),
        ("emit Opened(id,", "emit Opened(0,"),
        ("function buy", "function purchase"),
        ("fee > 0", "fee > 1"),
        ("x * fee;\n    }", "x * fee;\n    }\n    uint256 more;"),
    ] {
        assert!(typed(market(), &[replacement]).is_none(), "{replacement:?}");
    }
}
