//! What each function is found to do and to check.

use server::analysis::COMPILERS;
use shared::wire::Body::{self, *};
use shared::wire::{Asset, FunctionOutline};

use super::*;

fn function<'a>(contract: &'a Contract, name: &str) -> &'a FunctionOutline {
    contract.functions.iter().find(|function| function.name == name).unwrap()
}

fn guards(contract: &Contract, name: &str) -> Vec<String> {
    let guards = function(contract, name).guards.iter();
    guards.map(|guard| format!("{:?}: {}", guard.kind, guard.key)).collect()
}

#[test]
fn every_compiler_gives_the_same_outline() {
    for compiler in COMPILERS {
        let is_old = compiler.minor < 6;
        let receive = if is_old { "function()" } else { "receive()" };
        let (virtual_, override_) = if is_old { ("", "") } else { ("virtual", "override") };
        let (now, value) =
            if is_old { ("now", ".value(1)") } else { ("block.timestamp", "{value: 1}") };
        let shop = contract(&format!(
            "pragma solidity {compiler};
            contract Base {{
                address owner;
                modifier onlyOwner() {{ if (msg.sender == owner) _; }}
                function hook() internal {virtual_} {{ }}
                function act() public {{ hook(); }}
            }}
            contract Shop is Base {{
                enum Stage {{ None, Paid, Sent }}
                struct Order {{ Stage stage; address buyer; }}
                mapping(uint => Order) public orders;
                bool closed;
                event Pinged();
                constructor() public {{ }}
                modifier at(uint id, Stage stage) {{ require(orders[id].stage == stage); _; }}
                function hook() internal {override_} {{ assert(!closed); closed = true; }}
                function ship(uint id) public onlyOwner at(id, Stage.Paid) {{ orders[id].stage = Stage.Sent; }}
                function cancel(uint id, bytes memory) public {{
                    Order storage order = orders[id];
                    if (order.buyer != msg.sender || order.stage >= Stage.Sent) revert();
                    order.stage = Stage.None;
                }}
                function drain() public {{ require({now} > 1); msg.sender.call{value}(\"\"); }}
                function ping() public {{ emit Pinged(); }}
                function later() public onlyOwner {{ }}
                function never() public {{ revert(\"no\"); }}
                {receive} external payable {{ }}
            }}"
        ));
        assert_eq!((&*shop.name, &shop.bases[..]), ("Shop", &["Base".to_owned()][..]));
        assert_eq!(shop.modifiers, ["at", "onlyOwner"]);
        assert_eq!(guards(&shop, "drain"), ["Time: @clock"], "{compiler}");
        assert!(function(&shop, "drain").payments.pays.iter().eq([&Asset::Ether]), "{compiler}");
        let ship = ["Access: @caller == owner", "State: orders[#0].stage is Paid"];
        assert_eq!(guards(&shop, "ship"), ship, "{compiler}");
        assert_eq!(function(&shop, "ship").guards[1].text, "at(id, Stage.Paid)");
        let cancel = [
            "Access: @caller == orders[#0].buyer",
            "State: orders[#0].stage is None or orders[#0].stage is Paid",
        ];
        assert_eq!(guards(&shop, "cancel"), cancel, "{compiler}");
        assert_eq!(guards(&shop, "act"), ["State: closed is false"], "{compiler}");
        assert_eq!(function(&shop, "cancel").parameters, ["uint256", "bytes"]);
        assert_eq!(function(&shop, "orders").parameters, ["uint256"]);
        assert!(!function(&shop, "hook").callable && !function(&shop, "constructor").callable);
        let unfinished = shop.functions.iter().filter(|function| function.body != Implemented);
        let unfinished: Vec<_> = unfinished.map(|f| (f.name.as_str(), f.body)).collect();
        assert_eq!(unfinished, [("later", Placeholder), ("never", AlwaysReverts)], "{compiler}");
        assert!(function(&shop, if is_old { "fallback" } else { "receive" }).callable);
    }
}

#[test]
fn stubs_are_told_from_work() {
    let bodies: &[(&str, Body)] = &[
        ("{ }", Placeholder),
        ("{ /* TODO */ }", Placeholder),
        ("payable { }", Placeholder),
        ("payable { require(!busy); /* TODO */ }", Placeholder),
        ("payable locks { }", Placeholder),
        ("{ require(!busy); busy = true; busy = false; }", Placeholder),
        ("payable open { }", Implemented),
        ("nonReentrant { }", Placeholder),
        ("locks { }", Placeholder),
        ("{ require(x > 0); }", Placeholder),
        ("{ uint y = x; y++; }", Placeholder),
        ("{ uint[2] memory y; y[0] = 1; }", Placeholder),
        ("{ nothing(); }", Placeholder),
        ("returns (bool) { return true; }", Placeholder),
        ("view returns (uint) { }", Placeholder),
        ("view returns (address) { return address(0); }", Placeholder),
        ("view returns (uint) { return 7; // TODO\n }", Placeholder),
        ("{ x = 1; }", Implemented),
        ("{ delete x; }", Implemented),
        ("{ list.push(1); }", Implemented),
        ("{ uint[] storage y = list; y[0] = 1; }", Implemented),
        ("{ (x, list[0]) = (1, 2); }", Implemented),
        ("{ emit Done(); }", Implemented),
        ("advances { }", Implemented),
        ("{ new Other(); }", Implemented),
        ("{ payable(msg.sender).transfer(1); }", Implemented),
        ("{ (bool ok,) = msg.sender.call{value: 1}(''); require(ok); }", Implemented),
        ("{ for (uint i; i < 2; i++) { x += i; } }", Implemented),
        ("{ assembly { sstore(0, 1) } }", Implemented),
        ("payable { require(msg.value == 1 ether); }", Implemented),
        ("view { require(x > 0); }", Implemented),
        ("pure returns (uint8) { return 18; }", Implemented),
        ("view returns (uint y) { y = x; }", Implemented),
        ("view returns (uint, uint) { return (x, 1); }", Implemented),
        ("view returns (bool) { if (x > 0) return true; return false; }", Implemented),
        ("view returns (bool found) { if (x > 0) found = true; }", Implemented),
        ("view returns (uint[] memory y) { y = new uint[](x); }", Implemented),
        ("view returns (uint[2] memory y) { y[0] = x; }", Implemented),
        ("view returns (uint) { if (x > 0) return x; revert(); }", Implemented),
        ("{ bool ok = false; if (x > 0) ok = true; require(ok); x = 0; }", Implemented),
        (
            "{ bool ok = false; while (x > 0) { if (ok) x--; ok = true; } require(ok); }",
            Implemented,
        ),
        ("{ bool[1] memory ok = [false]; ok[0] = true; require(ok[0]); x = 0; }", Implemented),
        ("{ revert('later'); }", AlwaysReverts),
        ("{ revert No(); }", AlwaysReverts),
        ("{ x = 1; require(false, 'later'); }", AlwaysReverts),
        ("{ assert(false); }", AlwaysReverts),
        ("{ refuse(); }", AlwaysReverts),
        ("{ if (x > 0) revert No(); else revert(); }", AlwaysReverts),
    ];
    let numbered = bodies.iter().enumerate();
    let functions: String =
        numbered.map(|(n, (body, _))| format!("function f{n}() public {body}\n")).collect();
    let outline = contract(&format!(
        "import '@openzeppelin/contracts/utils/ReentrancyGuard.sol';
        contract Other {{ }}
        contract A is ReentrancyGuard {{
            uint x; uint[] list; bool busy; event Done(); error No();
            modifier open() {{ require(!busy); _; }}
            modifier advances() {{ _; x++; }}
            modifier locks() {{ require(!busy); busy = true; _; busy = false; }}
            function nothing() internal {{ }}
            function refuse() internal pure {{ revert No(); }}
            {functions}
        }}"
    ));
    let judged =
        bodies.iter().enumerate().map(|(n, row)| (row, function(&outline, &format!("f{n}")).body));
    let wrong: Vec<_> = judged.filter(|((_, expected), body)| expected != body).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn guards_are_found_in_both_openzeppelin_releases() {
    for (release, pausable, member) in [(4, "security", "members"), (5, "utils", "hasRole")] {
        let gate = contract(&format!(
            "import '@openzeppelin/contracts@{release}/access/AccessControl.sol';
            import '@openzeppelin/contracts@{release}/{pausable}/Pausable.sol';
            contract Gate is AccessControl, Pausable {{
                bytes32 constant KEEPER = keccak256('KEEPER');
                function shut() public onlyRole(KEEPER) {{ _pause(); }}
            }}"
        ));
        let role = format!("Access: _roles[KEEPER].{member}[@caller]");
        assert_eq!(guards(&gate, "shut"), [&role, "State: _paused is false"]);
        assert_eq!(function(&gate, "grantRole").span, None);
        let mut callable = gate.functions.iter().filter(|function| function.callable);
        assert_eq!(callable.find(|function| function.body != Implemented), None);
    }
}

#[test]
fn the_main_contract_is_no_base_or_mock() {
    let analysis = compiled(
        "interface I { function f() external; }
        contract Base { uint x; function long() public { x = x + x + x + x + x + x; } }
        contract Testament is Base { }
        contract TestamentMock is Testament { function set() public { x = 1; } }",
    );
    let main = |name| analysis.main_contract(name).unwrap().name.as_str();
    assert_eq!([None, Some("Base"), Some("I")].map(main), ["Testament", "Base", "Testament"]);
}
