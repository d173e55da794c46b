//! No text makes the repairs panic, loop, or touch what a person wrote.

use proptest::prelude::*;
use serde_json::json;
use shared::fsm::Fsm;
use shared::mend::{MAX_ERRORS, functions_in, mend, tidy};
use shared::print::{Role, print};
use shared::text::Span;
use shared::wire::{Analysis, CompilerMessage};

use crate::machine::random::seeded;

const WORDS: &str = "( ) ( ) [ ] { } ; ; ; . . , = = == != + += ++ ! && ? : => \n \n x x xs p P y 0 1 0.5 \"é\" ' ` ``` \
    // /* 合 if else for return emit revert require function constructor modifier struct enum event contract \
    mapping uint address bool string memory storage var now throw this add call value push length transfer \
    msg.sender owner and null years assembly delete _ new (x) [x] x.add(1) p.y xs[0] x.call{value:1}()";
const CODES: &str = "6651 4061 2333 9574 8961 5887 8863 6359 6777 6160 9553 7407 2271 7366 4907 9322 9429 4323 \
    9862 9582 2614 5704 5540 9755 7567 6378 6520 7576";
const MESSAGES: [&str; 3] = [
    "Type uint256 is not implicitly convertible to expected type bool.",
    "Built-in binary operator == cannot be applied to types address and int_const 0.",
    "Wrong argument count (is function",
];

fn soup() -> impl Strategy<Value = String> {
    let word = prop::sample::select(WORDS.split(' ').collect::<Vec<_>>());
    prop_oneof![9 => prop::collection::vec(word, 0..14).prop_map(|words| words.join(" ")), 1 => any::<String>()]
}

fn machine() -> impl Strategy<Value = Fsm> {
    prop::collection::vec(soup(), 6).prop_map(|texts| {
        let transition = json!({"action": "f", "trigger": "E", "target": "A", "guard": texts[0]});
        let fsm = json!({
            "initialState": "A",
            "states": [{"name": "A", "transitions": [transition]}],
            "variables": [
                {"name": "x", "type": "uint256", "initialValue": texts[1]},
                {"name": "xs", "type": texts[2]},
                {"name": "p", "type": "P"}
            ],
            "structs": [{"name": "P", "fields": [{"name": "y", "type": "address"}]}],
            "functions": [{"name": "f", "body": texts[3]}, {"name": "g", "body": texts[4]}],
            "constructor": {"body": texts[5]}
        });
        serde_json::from_value(fsm).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_text_is_read_and_its_names_come_from_it(texts in prop::collection::vec(soup(), 8)) {
        let text = format!("{} function f({}) {{ {}", texts[0], texts[1], texts[2..].join("\n"));
        for written in functions_in(&text).functions {
            prop_assert!(text.contains(&written.function.name));
        }
    }

    #[test]
    fn tidying_ends_and_spares_what_is_kept(written in machine()) {
        let mut fsm = written.clone();
        prop_assert_eq!(tidy(&mut fsm, Some(&written)).len(), usize::from(fsm != written));
        prop_assert_eq!((&fsm.functions, &fsm.states), (&written.functions, &written.states));
        tidy(&mut fsm, None);
        prop_assert_eq!(tidy(&mut fsm, None), []);
    }

    #[test]
    fn errors_at_any_place_are_repaired_or_passed_over(mut fsm in machine(), start in 0..40_usize, length in 0..16_usize) {
        tidy(&mut fsm, None);
        let printed = print(&fsm);
        let bodies = printed.parts.iter().filter(|part| matches!(part.role, Role::Body | Role::Guard));
        let starts = bodies.flat_map(|it| [it.span.start, it.span.start + start]);
        for span in starts.map(|start| Span::new(start, start + length)) {
            let error = |(code, message): (&str, &str)| {
                let (code, message) = (Some(code.into()), message.into());
                CompilerMessage { error: true, code, message, span: Some(span), ..CompilerMessage::default() }
            };
            let errors = CODES.split(' ').flat_map(|code| MESSAGES.map(|message| (code, message)));
            let analysis = Analysis { messages: errors.map(error).collect(), ..Analysis::default() };
            prop_assert!(mend(&fsm, &printed, &analysis, None).is_none_or(|(mended, _)| mended != fsm));
        }
    }
}

#[test]
fn deep_nests_are_passed_over() {
    let nest = |open: &str, close: &str| format!("{}x{}", open.repeat(600), close.repeat(600));
    let type_name = nest("mapping(uint => ", ")");
    let body = format!("var a = {};\ny{} = 1;", nest("(", ")"), "[1]".repeat(600));
    assert_eq!(functions_in(&format!("function f() {{ {body} }}")).functions.len(), 1);
    let variables = json!([{"name": "x", "type": "bool"}, {"name": "y", "type": type_name}]);
    let fsm = json!({"variables": variables, "functions": [{"name": "f", "body": body}]});
    assert_eq!(tidy(&mut serde_json::from_value(fsm).unwrap(), None), []);
}

#[test]
fn a_round_looks_at_so_many_errors() {
    let fsm = json!({"functions": [{"name": "f", "view": true, "body": "x = 1;"}]});
    let fsm: Fsm = serde_json::from_value(fsm).unwrap();
    let printed = print(&fsm);
    let span = printed.parts.iter().find(|part| part.role == Role::Body).map(|part| part.span);
    let other = CompilerMessage { error: true, span, ..CompilerMessage::default() };
    for (earlier, is_seen) in [(MAX_ERRORS - 1, true), (MAX_ERRORS, false)] {
        let mut messages = vec![other.clone(); earlier];
        messages.push(CompilerMessage { code: Some("8961".into()), ..other.clone() });
        let analysis = Analysis { messages, ..Analysis::default() };
        assert_eq!(mend(&fsm, &printed, &analysis, None).is_some(), is_seen);
    }
}
