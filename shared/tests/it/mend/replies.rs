//! Reading replies that are written as Solidity.

use shared::fsm::Parameter;
use shared::mend::{Reply, functions_in};

const CONTRACT: &str = r#"pragma solidity ^0.8.20;
import "@openzeppelin/contracts/access/Ownable.sol";
interface IFeed { function price() external view returns (uint256); }
contract Shop is Ownable, Pausable {
    enum Size { Small, Large }
    struct Line { address payable buyer; uint[] counts; }
    uint256 public constant FEE = 1 ether;
    string public label = "Café";
    mapping(address => mapping(uint => Line)) private lines;
    IFeed feed;
    event Sold(address indexed buyer, uint256);
    error Short(uint256 by);
    modifier costs(uint256 price) { require(msg.value >= price * 2, "Short"); _; }
    constructor(address first) payable Ownable(first) { feed = IFeed(first); }
    function buy(string calldata note) external payable costs(FEE + 1) onlyOwner strange returns (bool ok) {
        // A brace: }
        if (true) {
            ok = true;
        }
    }
    function twice(Line storage line) internal pure returns (uint) { assembly { function f() {} } }
    receive() external payable {}
}
"#;

fn listed(parameters: &[Parameter]) -> Vec<String> {
    parameters.iter().map(|it| format!("{} {}", it.type_name, it.name).trim().into()).collect()
}

fn bodies(reply: &Reply) -> Vec<(&str, Option<&str>)> {
    let functions = reply.functions.iter().map(|it| &it.function);
    functions.map(|it| (it.name.as_str(), it.body.as_deref())).collect()
}

#[test]
fn a_contract_is_read_into_its_parts() {
    let reply = functions_in(CONTRACT);
    assert_eq!((&*reply.contract_name, reply.bases.join(" ")), ("Shop", "Ownable Pausable".into()));
    assert_eq!(reply.enums[0].members, ["Small", "Large"]);
    assert_eq!(listed(&reply.structs[0].fields), ["address payable buyer", "uint256[] counts"]);
    assert_eq!(reply.constants[0].value, "1 ether");
    let variables: Vec<_> = reply.variables.iter().map(|it| (&*it.name, it.private)).collect();
    assert_eq!(variables, [("label", false), ("lines", true), ("feed", false)]);
    assert_eq!(reply.variables[0].initial_value, "Café");
    assert_eq!(reply.variables[1].type_name, "mapping(address => mapping(uint256 => Line))");
    assert_eq!(listed(&reply.events[0].parameters), ["address buyer", "uint256"]);
    assert!(reply.events[0].parameters[0].indexed);
    assert_eq!(listed(&reply.errors[0].parameters), ["uint256 by"]);
    let constructor = reply.constructor.as_ref().unwrap();
    assert!(constructor.payable && constructor.base_calls == ["Ownable(first)"]);
    let buy = "// A brace: }\nif (true) {\n    ok = true;\n}";
    let twice = "assembly { function f() {} }";
    assert_eq!(bodies(&reply), [("buy", Some(buy)), ("twice", Some(twice)), ("receive", Some(""))]);
    let [buy, twice] = [0, 1].map(|index| &reply.functions[index].function);
    assert!(buy.payable && twice.view && twice.internal);
    assert_eq!([listed(&buy.parameters), listed(&buy.returns)], [["string note"], ["bool ok"]]);
    assert_eq!(listed(&twice.parameters), ["Line storage line"]);
}

#[test]
fn modifiers_are_folded_in_or_named() {
    let reply = functions_in(CONTRACT);
    let (buy, unknown) = reply.with_modifiers(reply.function("buy").unwrap());
    assert!(buy.body.unwrap().starts_with("require(msg.value >= (FEE + 1) * 2, \"Short\");\n// A"));
    assert_eq!([buy.callers, unknown], [["owner"], ["strange"]]);
}

#[test]
fn prose_fences_and_windows_line_ends_change_nothing() {
    let wrapped = format!(
        "\u{feff}Here's the function buy(note), as asked.\nUse it;\n```solidity\n{CONTRACT}```\nIt's done {{."
    );
    assert_eq!(functions_in(&wrapped.replace('\n', "\r\n")), functions_in(CONTRACT));
}

#[test]
fn a_fault_stays_in_its_function_and_half_a_body_is_none() {
    let reply = functions_in(
        "function a() public { f((1; }\nfunction b() public { x = 1;\n\
         function c() public { if (x) { y = 1; }\nfunction d(to: address): uint { return 1; }\n\
         function e() public { uint256 local = 1;",
    );
    let expected = [
        ("a", Some("f((1;")),
        ("b", Some("x = 1;")),
        ("c", None),
        ("d", Some("return 1;")),
        ("e", None),
    ];
    assert_eq!(bodies(&reply), expected);
    let d = &reply.function("d").unwrap().function;
    assert_eq!([listed(&d.parameters), listed(&d.returns)], [["address to"], ["uint256"]]);
    assert!(reply.variables.is_empty());
}

#[test]
fn a_reply_cut_anywhere_yields_only_whole_bodies() {
    let whole = functions_in(CONTRACT);
    for (end, _) in CONTRACT.char_indices() {
        let cut = functions_in(&CONTRACT[..end]);
        for body in bodies(&cut).iter().filter(|(_, body)| body.is_some()) {
            assert!(bodies(&whole).contains(body), "{body:?}");
        }
    }
}
