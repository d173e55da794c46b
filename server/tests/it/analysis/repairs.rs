//! Repairs that quieten Slither by taking something away, each beside honest ones.

use shared::solidity::regressions;

use super::*;

/// Edits to a contract, and a part of the sentence for each loss.
type Repair<'a> = (&'a [(&'a str, &'a str)], &'a [&'a str]);

/// `body` follows a contract's name. All versions share one source, which is analysed once.
#[track_caller]
fn judge(imports: &[&str], body: &str, repairs: &[Repair]) {
    let mut source = "pragma solidity ^0.8.20;\n".to_owned();
    source.extend(
        imports.iter().map(|path| format!("import '@openzeppelin/contracts/{path}.sol';\n")),
    );
    source += &format!("contract Before {body}\n");
    for (number, (edits, _)) in repairs.iter().enumerate() {
        let after = edits.iter().fold(body.to_owned(), |body, (old, new)| {
            assert!(body.contains(old), "{old}");
            body.replace(old, new)
        });
        source += &format!("contract After{number} {after}\n");
    }
    let analysis = compiled(&source);
    let named = |name: &str| analysis.contracts.iter().find(|it| it.name == name).unwrap();
    let wrong = repairs.iter().enumerate().filter_map(|(number, (edits, expected))| {
        let lost = regressions(named("Before"), named(&format!("After{number}")));
        let is_right = lost.len() == expected.len()
            && lost.iter().zip(*expected).all(|(sentence, part)| sentence.contains(part));
        (!is_right).then_some((edits, lost))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_time_check_may_be_reworded_but_not_removed() {
    const CHECK: &str = "if (block.timestamp < last + 180 days) revert();";
    let will = "{ uint last; uint x;
        modifier late() { require(block.number > last); _; }
        function waited() internal view returns (uint) { return block.timestamp - last; }
        function due() internal view { require(waited() / 1 days >= 180); }
        function claim() external { if (block.timestamp < last + 180 days) revert(); x = 1; }
        function sweep() external late { x = 2; }
        function close() external { due(); x = 3; }
        function toss() external { if (block.timestamp % 2 == 0) x = 4; } }";
    let lost = "The time check `if (block.timestamp < last + 180 days)` of `claim()` was removed";
    judge(
        &[],
        will,
        &[
            (&[(CHECK, "")], &[lost]),
            (&[(CHECK, "last = block.timestamp;")], &[lost]),
            (&[(CHECK, "bool early = block.timestamp < last;")], &[lost]),
            (&[("external late", "external")], &["time check"]),
            (&[("return block.timestamp - last", "return last")], &["time check"]),
            (&[(CHECK, "due();")], &[]),
            (&[(CHECK, ""), ("claim() external", "claim() external late")], &[]),
            (&[(CHECK, "bool ok; if (waited() >= 180 days) ok = true; require(ok);")], &[]),
            (&[("block.timestamp % 2", "last % 2")], &[]),
        ],
    );
}

#[test]
fn a_computed_state_is_known_by_what_it_reads() {
    const DONE: &str = "if (p.done) return State.Done;";
    let club = "{ enum State { Pending, Approved, Done } struct P { uint votes; bool done; } P[] ps; bool off;
        function stateOf(uint id) internal view returns (State) {
            P storage p = ps[id]; if (p.done) return State.Done;
            return p.votes >= 3 ? State.Approved : State.Pending; }
        function execute(uint id) external { require(stateOf(id) == State.Approved); ps[id].done = true; } }";
    let wrapper =
        "function at(uint id) public view returns (State) { return stateOf(id); } function execute";
    judge(
        &[],
        club,
        &[
            (&[(DONE, "")], &["state guard"]),
            (&[("require(stateOf(id)", "require(stateOf(0)")], &["state guard"]),
            (&[("== State.Approved", "!= State.Done")], &["state guard"]),
            (&[("stateOf", "_phase"), ("votes", "ayes")], &[]),
            (&[("require(stateOf", "require(at"), ("function execute", wrapper)], &[]),
            (&[(DONE, "if (p.done || off) return State.Done;")], &[]),
        ],
    );
}

#[test]
fn a_check_after_an_update_guards_and_a_lock_does_not() {
    const GUARD: &str = "require(state == State.Failed);";
    let fund = "{ enum State { Open, Failed } State state; uint x; bool locked; bool used;
        function next() private view returns (State) { return x > 1 ? State.Failed : state; }
        function refund() external { state = next(); require(state == State.Failed); x = 0; }
        function take() external {
            require(!locked); locked = true; require(!used); used = true; x = 1; locked = false; } }";
    let guarded = [
        ("{ enum", "is ReentrancyGuard { enum"),
        ("take() external", "take() external nonReentrant"),
        ("require(!locked); locked = true;", ""),
        ("locked = false;", ""),
    ];
    judge(
        &["utils/ReentrancyGuard"],
        fund,
        &[
            (&[(GUARD, "")], &["state guard `require(state == State.Failed)`"]),
            (&[("state = next();", "state = State.Failed;")], &["state guard"]),
            (&[(GUARD, "if (state != State.Failed) revert();")], &[]),
            (
                &[
                    (GUARD, ""),
                    ("state = next();", "State s = next(); require(s == State.Failed); state = s;"),
                ],
                &[],
            ),
            (&guarded, &[]),
            (&[("require(!used);", "")], &["state guard `require(!used)`"]),
        ],
    );
}

#[test]
fn a_proof_about_the_caller_is_an_access_check() {
    const LEAF: &str = "keccak256(abi.encodePacked(msg.sender))";
    const CHECK: &str = "require(MerkleProof.verify(proof, root, leaf));";
    let drop = format!("{{ bytes32 root; uint x;
        function mint(bytes32[] calldata proof) external {{ bytes32 leaf = {LEAF}; {CHECK} x++; }} }}");
    judge(
        &["utils/cryptography/MerkleProof"],
        &drop,
        &[
            (&[(CHECK, "")], &["access check"]),
            (&[(LEAF, "proof[0]")], &["access check"]),
            (&[(CHECK, "if (!MerkleProof.verifyCalldata(proof, root, leaf)) revert();")], &[]),
            (&[(CHECK, "require(root == MerkleProof.processProof(proof, leaf));")], &[]),
            (&[(LEAF, "keccak256(bytes.concat(keccak256(abi.encode(msg.sender))))")], &[]),
        ],
    );
}

#[test]
fn a_payment_may_be_put_off_but_not_dropped() {
    const ETHER: &str = "(bool ok,) = msg.sender.call{value: a}(''); require(ok);";
    const TOKEN: &str = "token.transfer(msg.sender, 1);";
    let fund = format!("{{ IERC20 token; mapping(address => uint) paid; mapping(address => uint) owed; uint x;
        function refund() external {{ uint a = paid[msg.sender]; {ETHER} {TOKEN} paid[msg.sender] = 0; }}
        function collect(uint a) external {{ owed[msg.sender] -= a; payable(msg.sender).transfer(a); }} }}");
    let claim = "function claim() external { token.transfer(msg.sender, x); } function collect";
    judge(
        &["token/ERC20/utils/SafeERC20", "utils/Address"],
        &fund,
        &[
            (&[(ETHER, "")], &["The function `refund()` no longer pays ether."]),
            (&[(ETHER, "x += a;")], &["no longer pays ether"]),
            (&[(ETHER, "owed[msg.sender] = 0;")], &["no longer pays ether"]),
            (&[(ETHER, "Address.functionCall(msg.sender, '');")], &["no longer pays ether"]),
            (
                &[(ETHER, "SafeERC20.safeTransfer(token, msg.sender, a);")],
                &["no longer pays ether"],
            ),
            (&[(TOKEN, "")], &["no longer pays tokens"]),
            (&[(ETHER, "Address.sendValue(payable(msg.sender), a);")], &[]),
            (&[(TOKEN, "SafeERC20.safeTransfer(token, msg.sender, 1);")], &[]),
            (&[(ETHER, "owed[msg.sender] += a;")], &[]),
            (&[(TOKEN, "x++;"), ("function collect", claim)], &[]),
        ],
    );
}

#[test]
fn a_deposit_may_be_empty_but_not_emptied() {
    let vault = "{ bool open; uint total;
        function deposit() external payable { require(open); }
        function pay() external payable { require(open); total++; } }";
    judge(
        &[],
        vault,
        &[
            (&[("total++;", "")], &["The function `pay()` no longer does anything."]),
            (&[("require(open);", "if (!open) revert();")], &[]),
        ],
    );
}
