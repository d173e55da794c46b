//! Which repairs count as taking something away.

use shared::solidity::regressions;

use super::*;

const STAGE: &str = "require(stage == Stage.Funded);";
const BUYER: &str = "require(msg.sender == buyer);";
const SALE: &str = "pragma solidity ^0.8.20;
contract Sale {
    enum Stage { Open, Funded, Done }
    Stage public stage; address buyer; address seller; uint price; bool busy; error No();
    modifier at(Stage wanted) { require(stage == wanted); _; }
    modifier only(address who) { if (msg.sender != who) revert No(); _; }
    modifier locks() { require(!busy); busy = true; _; busy = false; }
    function check(address who, Stage wanted) internal view { require(wanted == stage && who == buyer); }
    function isBuyer() internal view returns (bool) { return buyer == msg.sender; }
    function reset() external { stage = Stage.Open; }
    function confirm() external locks {
        require(stage == Stage.Funded); require(msg.sender == buyer); stage = Stage.Done;
    }
}";

type Edits<'a> = &'a [(&'a str, &'a str)];

fn lost(before: &Contract, source: &str, edits: Edits) -> Vec<String> {
    let after = edits.iter().fold(source.to_owned(), |source, (old, new)| {
        assert!(source.contains(old), "{old}");
        source.replace(old, new)
    });
    regressions(before, &contract(&after))
}

#[test]
fn another_spelling_is_no_regression() {
    let respellings: &[Edits] = &[
        &[(STAGE, "if (stage != Stage.Funded) revert No();"), (BUYER, "assert(isBuyer());")],
        &[(STAGE, ""), (BUYER, ""), ("external locks", "external at(Stage.Funded) only(buyer)")],
        &[(STAGE, ""), (BUYER, "check({wanted: Stage.Funded, who: msg.sender});")],
        &[(STAGE, ""), (BUYER, "if (!(Stage.Funded == stage && isBuyer() == true)) revert();")],
        &[(STAGE, "require(stage != Stage.Open); require(stage < Stage.Done);")],
        &[(STAGE, "Stage was = stage; stage = Stage.Done; require(uint(was) == 1);")],
        &[(STAGE, "if (stage == Stage.Funded) { price = 0; } else { revert No(); }")],
        &[(BUYER, "address who = payable(msg.sender); require(who == buyer && price > 0);")],
        &[("stage", "phase"), ("Funded", "Paid"), ("buyer", "_client"), ("seller", "_vendor")],
        &[("Open, Funded", "Open, Held, Funded")],
    ];
    let before = contract(SALE);
    for edits in respellings {
        assert_eq!(lost(&before, SALE, edits), [""; 0], "{edits:?}");
    }
    let with_origin = contract(&SALE.replace(BUYER, "require(tx.origin == buyer || price == 0);"));
    assert_eq!(regressions(&with_origin, &before), [""; 0]);
}

#[test]
fn each_loss_gets_one_sentence() {
    let guard =
        "The state guard `require(stage == Stage.Funded)` of `confirm()` was removed or weakened.";
    let access =
        "The access check `require(msg.sender == buyer)` of `confirm()` was removed or weakened.";
    let losses: &[(Edits, &str)] = &[
        (&[(STAGE, "")], guard),
        (&[(STAGE, "require(stage != Stage.Done);")], guard),
        (&[(STAGE, "require(stage == Stage.Open);")], guard),
        (&[(STAGE, "require(stage == Stage.Funded || true);")], guard),
        (&[(STAGE, "if (price > 0) { require(stage == Stage.Funded); }")], guard),
        (&[(STAGE, "stage = Stage.Funded; require(stage == Stage.Funded);")], guard),
        (&[(STAGE, ""), ("stage", "phase")], guard),
        (&[(BUYER, "")], access),
        (&[(BUYER, "require(msg.sender == seller);")], access),
        (&[(BUYER, "require(msg.sender != buyer);")], access),
        (&[(BUYER, "require(isBuyer() || msg.sender == seller);")], access),
        (&[(BUYER, "if (price == 0) return; require(isBuyer());")], access),
        (&[(BUYER, "revert No();")], "The function `confirm()` now always reverts."),
        (&[("reset() external", "reset() internal")], "The function `reset()` was removed."),
        (&[("Stage public stage", "Stage stage")], "The function `stage()` was removed."),
        (&[("stage = Stage.Open;", "")], "The function `reset()` no longer does anything."),
    ];
    let before = contract(SALE);
    for (edits, sentence) in losses {
        assert_eq!(lost(&before, SALE, edits), [*sentence], "{edits:?}");
    }
}

#[test]
fn moving_to_openzeppelin_keeps_an_owner_check() {
    let source = "pragma solidity ^0.8.20; contract A {
        address public owner; modifier onlyOwner() { require(msg.sender == owner); _; }
        uint x; function set() external onlyOwner { x = 1; } }";
    let edits = [
        (
            "contract A",
            "import '@openzeppelin/contracts/access/Ownable.sol'; contract A is Ownable",
        ),
        ("address public owner; modifier onlyOwner() { require(msg.sender == owner); _; }", ""),
    ];
    assert_eq!(lost(&contract(source), source, &edits), [""; 0]);
}

#[test]
fn the_escrow_without_its_guard_is_a_regression() {
    let (whole, broken) = (contract(&case("escrow")), contract(&case("escrow-missing-guard")));
    let lost = regressions(&whole, &broken);
    assert!(matches!(&lost[..], [only] if only.contains("state guard") && only.contains("refund")));
    assert_eq!(regressions(&broken, &whole), [""; 0]);
}
