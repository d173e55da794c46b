use super::{Given, MAX_GIVEN_NAMES, Named};

fn spelled(names: &[Named]) -> Vec<String> {
    let spell = |named: &Named| {
        let list = named.parameters.as_ref().map(|list| {
            let each = list.iter().map(|it| format!("{} {}", it.type_name, it.name).trim().into());
            format!("({})", each.collect::<Vec<String>>().join(", "))
        });
        format!("{} {}{}", named.type_name, named.name, list.unwrap_or_default()).trim().into()
    };
    names.iter().map(spell).collect()
}

#[track_caller]
fn check(text: &str, functions: &[&str], events: &[&str], variables: &[&str]) {
    let given = Given::in_requirement(text);
    assert_eq!(spelled(&given.functions), functions, "functions of {text}");
    assert_eq!(spelled(&given.events), events, "events of {text}");
    assert_eq!(spelled(&given.variables), variables, "variables of {text}");
}

#[test]
fn signatures_are_found_however_they_are_typed() {
    check(
        "Has `pause()`, withdraw(amount) and\nsend(address[] memory to, IERC20 coin). 调用claim（）",
        &["pause()", "withdraw(amount)", "send(address[] to, IERC20 coin)", "claim()"],
        &[],
        &[],
    );
    check(
        "Use lend (address to, uint days) or tip(who: address); see tip(who) too (or rate(uint8)).",
        &["lend(address to, uint days)", "tip(address who)", "rate(uint8)"],
        &[],
        &[],
    );
    let given = Given::in_requirement("function fee() external view returns (uint256);");
    assert!(given.functions[0].view && given.functions[0].returns[0].type_name == "uint256");
}

#[test]
fn names_without_brackets_are_found_by_the_noun_beside_them() {
    check(
        "Add a function called sweep that empties it, a `topUp` function, and a 'Swept' event. \
         It emits ToppedUp. Keep a variable named keeper.",
        &["sweep", "topUp"],
        &["Swept", "ToppedUp"],
        &["keeper"],
    );
}

#[test]
fn lists_are_read_in_a_sentence_and_down_a_page() {
    check(
        "The variables are keeper, loans (a mapping)，shelf(string[]) and uint8 public limit. \
         Events: lent(uint id), back(uint id). The methods include lend, renew and recall.",
        &["lend", "renew", "recall"],
        &["lent(uint id)", "back(uint id)"],
        &["keeper", "mapping loans", "string[] shelf", "uint8 limit"],
    );
    check(
        "State variables:\n- `mapping(address => uint) credit` - what each has\n- rate: uint\n\n\
         Functions:\n1. charge(): adds credit, and more\n2. spend - takes it. See above.\n\
         Events:\n* Charged(address who)\n\nThanks, all",
        &["charge()", "spend"],
        &["Charged(address who)"],
        &["mapping(address => uint) credit", "uint rate"],
    );
    check("It emits Paid(who), and leave() ends it.", &["leave()"], &["Paid(who)"], &[]);
}

#[test]
fn prose_and_other_solidity_name_nothing() {
    for text in [
        "the owner(s) pay a fee(about 2%) or a deposit (refundable)",
        "a price(in ether), el dueño(x), an unclosed(bracket",
        "Transfer(from, to), the modifier `onlyOwner()`; it reverts with Late(uint at)",
        "a mapping(address => uint256), keccak256(secret), address(this), token.transfer(to)",
        "The functions are simple and safe. All variables are public. The event is sold out.",
        "In the event of a dispute, this function takes time. Its functionalities are a, b and c.",
        "Pay in a stablecoin (USD Coin), emit events for everything, and don't ask the user's name",
    ] {
        check(text, &[], &[], &[]);
    }
}

#[test]
fn the_contracts_name_is_found_where_one_is_given() {
    for (text, name) in [
        ("I need a contract called Gate for a station.", Some("Gate")),
        ("keep score, call it `Tally`.", Some("Tally")),
        ("Name this smart contract \"Jar\"", Some("Jar")),
        ("We want a BikeShop contract on OpenZeppelin", Some("BikeShop")),
        ("PeerReview handles papers.", Some("PeerReview")),
        ("An OpenZeppelin contract for a token named Gold. A referee names Bob.", None),
    ] {
        assert_eq!(Given::in_requirement(text).contract.as_deref(), name, "{text}");
    }
}

#[test]
fn the_constructor_is_fixed_only_where_it_is_described_exactly() {
    for (text, count) in [
        ("There are no constructor arguments.", Some(0)),
        ("I deploy it without any parameters", Some(0)),
        ("The constructor takes nothing", Some(0)),
        ("constructor(address judge, uint fee) sets it up", Some(2)),
        (
            "The constructor takes the fee. The deployer pays no fee, and stop has no arguments",
            None,
        ),
    ] {
        assert_eq!(Given::in_requirement(text).constructor.map(|it| it.len()), count, "{text}");
    }
}

#[test]
fn the_number_of_names_is_limited() {
    let text: String = (0..2 * MAX_GIVEN_NAMES).map(|number| format!("f{number}() ")).collect();
    assert_eq!(Given::in_requirement(&text).functions.len(), MAX_GIVEN_NAMES);
}

proptest::proptest! {
    #[test]
    fn any_text_is_read_without_a_panic(text in "([()\\[\\]`:,.\n é（]|events? |no |call it |uint |Ab|f){0,40}") {
        Given::in_requirement(&text);
    }
}
