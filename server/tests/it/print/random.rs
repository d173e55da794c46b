//! Seeded random machines: typed ones with awkward names, and sloppy ones with the paper's keys.

use serde_json::{Value, json};
use shared::fsm::{Element, Fsm};
use shared::print::{NameKind, print};

use super::machine;

/// Keywords, built-ins, names that are printed or inherited, pairs that clash once they are made
/// legal, other scripts, and markup.
const NAMES: &str = "open|close|Paid|amount|Ticket|Voter|function|contract|event|Event|address|\
    uint8|string|mapping|after|final|days|this|_|msg|require|revert|block|now|error|from|receive|\
    State|state|None|inState|expected|taken|nextState|nonReentrant|_entered|Unauthorized|TooLate|\
    WrongState|onlyKeeper|ticket|tickets|ticketCount|TicketState|id|open poll|open-poll|openPoll|\
    Café|Cafe|cafe\u{301}|已结束|開始|🎉|🚀|1st|<b>x</b>|a */ b|\"; }|two\nlines|$|a\u{202e}b|\
    ERC20|IERC20|Ownable|Math|Transfer|Paused|onlyOwner|_mint";
const PROSE: [&str; 7] = [
    "",
    "Plain words.",
    "*/ contract X { /*",
    "@param nothing, me@example.org @inheritdoc",
    "line\nbreak\r\u{2028}\u{85}\u{b} and \u{202e}reversed",
    "SPDX-License-Identifier: GPL-3.0 \\ \" '",
    "已结束 🎉 \\u0041",
];
const VALUES: [(&str, &str); 8] = [
    ("uint", "7 days"),
    ("uint8", "200"),
    ("int64", "-3"),
    ("bool", "true"),
    ("address", "0x00000000000000000000000000000000deadbeef"),
    ("address payable", "0x0"),
    ("bytes32", "keccak256(\"x\")"),
    ("string", "Café \"x\" \u{202e}"),
];
const BASES: [&[&str]; 9] = [
    &["Ownable"],
    &["Pausable", "Ownable2Step"],
    &["ReentrancyGuard", "AccessControl"],
    &["ERC20"],
    &["ERC20Burnable", "ERC20Pausable", "ERC20", "ERC20Permit"],
    &["ERC721URIStorage", "AccessControl", "ERC721Enumerable"],
    &["ERC721Royalty", "ERC721Pausable", "ERC721Burnable"],
    &["ERC1155Supply", "ERC1155Pausable", "ERC1155Burnable"],
    &["ERC1155Holder", "ERC721Holder", "EIP712", "Nonces"],
];

pub struct Dice(pub u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Different names, between `least` and `most` of them.
    fn names(&mut self, least: usize, most: usize) -> Vec<&'static str> {
        let mut pool: Vec<_> = NAMES.split('|').collect();
        let count = least + self.below(most - least + 1);
        (0..count).map(|_| pool.swap_remove(self.below(pool.len()))).collect()
    }

    fn fields(&mut self, least: usize, most: usize) -> Vec<Value> {
        let types = ["uint", "address", "bool", "string", "bytes", "uint16[]", "bytes32"];
        let names = self.names(least, most).into_iter();
        names.map(|name| json!({ "name": name, "type": self.pick(&types) })).collect()
    }

    /// Every state can be reached from the first.
    fn states(
        &mut self,
        names: &[&str],
        actions: &[&str],
        events: &[&str],
        is_typed: bool,
    ) -> Vec<Value> {
        let state = |(at, name): (usize, &&str)| {
            let others: Vec<_> = (0..self.below(3)).map(|_| self.pick(names)).collect();
            let transition = |target: &str| {
                let (action, trigger) = (self.pick(actions), self.pick(events));
                let mut transition = json!({ "target": target, "action": action, "trigger": trigger, "condition": self.pick(&PROSE) });
                if is_typed {
                    let guards = [
                        "true",
                        "total > 1 || total == 0",
                        "total == 2 // why",
                        "total < 9 ? true : false;",
                    ];
                    transition["guard"] = self.pick(&guards).into();
                    transition["after"] = self.pick(&["", "", "ends + 1 days"]).into();
                    transition["before"] = self.pick(&["", "", "total > 1 ? ends : 0"]).into();
                    transition["message"] = self.pick(&["", "", PROSE[4], PROSE[6]]).into();
                }
                transition
            };
            let targets = names.get(at + 1).copied().into_iter().chain(others);
            json!({ "name": name, "transitions": targets.map(transition).collect::<Vec<_>>() })
        };
        names.iter().enumerate().map(state).collect()
    }

    pub fn typed_machine(&mut self, number: usize) -> Fsm {
        let (states, actions, events) = (self.names(1, 6), self.names(1, 4), self.names(1, 3));
        let item_names = self.names(0, 2.min(states.len() - 1));
        let groups: Vec<_> = states.chunks(states.len() / (item_names.len() + 1)).collect();
        let mut json = json!({
            "contractName": format!("{} {number}", self.names(1, 1)[0]),
            "description": self.pick(&PROSE),
            "inherited contracts": if self.one_in(8) { self.pick(&BASES) } else { &[] },
            "initialState": groups[usize::from(!item_names.is_empty() && self.one_in(3))][0],
            "states": groups.iter().flat_map(|it| self.states(it, &actions, &events, true)).collect::<Vec<_>>(),
            "constructor": { "parameters": [{ "name": "span", "type": "uint256" }], "body": "ends = block.timestamp + span" },
        });
        let item = |(at, name): (usize, &&str)| {
            let key = self.pick(&[(["uint256", "uint32"][at], ""), ("address", "msg.sender")]);
            json!({
                "name": name, "key": { "name": format!("key{at}"), "type": key.0, "value": key.1 },
                "initialState": groups[at + 1][0], "action": self.pick(&actions), "trigger": self.pick(&events),
                "collection": if self.one_in(3) { self.names(1, 1)[0] } else { "" }, "fields": self.fields(0, 2),
            })
        };
        json["items"] = item_names.iter().enumerate().map(item).collect();
        json["structs"] = self
            .names(0, 1)
            .iter()
            .map(|it| json!({ "name": it, "fields": self.fields(1, 3) }))
            .collect();
        json["enums"] = self
            .names(0, 1)
            .iter()
            .map(|it| json!({ "name": it, "members": self.names(1, 3) }))
            .collect();
        json["errors"] = self
            .names(0, 1)
            .iter()
            .map(|it| json!({ "name": it, "parameters": self.fields(0, 2) }))
            .collect();
        let [mut variables, constants] = ["initialValue", "value"].map(|key| {
            let declare = |name| {
                let (type_name, value) = self.pick(&VALUES);
                json!({ "name": name, "type": type_name, key: value })
            };
            Dice(number as u64 + key.len() as u64)
                .names(0, 2)
                .into_iter()
                .map(declare)
                .collect::<Vec<_>>()
        });
        variables.extend([
            json!({ "name": "keeper", "type": "address", "initialValue": "msg.sender" }),
            json!({ "name": "total", "type": "uint256", "private": self.one_in(2) }),
            json!({ "name": "ends", "type": "uint256" }),
            json!({ "name": "allowed", "type": "mapping(address => bool)" }),
        ]);
        (json["variables"], json["constants"]) = (variables.into(), constants.into());
        let emitted = [
            json!({ "name": "total", "type": "uint" }),
            json!({ "name": "who", "type": "address", "indexed": true, "value": "msg.sender" }),
        ];
        json["events"] = events
            .iter()
            .map(|it| json!({ "name": it, "parameters": emitted[..self.below(3)] }))
            .collect();
        let function = |name: &&str| {
            let callers: [&[&str]; 4] = [
                &[],
                &["keeper"],
                &["keeper", "address(this)"],
                &["allowed[msg.sender]", "keeper"],
            ];
            let keys = (0..item_names.len()).filter(|_| self.one_in(2));
            let keys: Vec<_> = keys.map(|at| json["items"][at]["key"].clone()).collect();
            let others = self.names(0, 2).into_iter().map(
                |it| json!({ "name": it, "type": self.pick(&["string", "bool", "bytes32[]"]) }),
            );
            json!({
                "name": name, "parameters": keys.into_iter().chain(others).collect::<Vec<_>>(),
                "function": self.pick(&PROSE), "payable": self.one_in(4), "callers": self.pick(&callers),
                "onlyIn": if self.one_in(3) { vec![self.pick(&states)] } else { vec![] },
                "callerMessage": self.pick(&["", "", PROSE[5]]), "stateMessage": self.pick(&["", "", PROSE[2]]), "body": "",
            })
        };
        json["functions"] = actions.iter().map(function).collect();
        self.with_bodies(machine(&json))
    }

    /// Each body uses every name that the printer says is in its scope.
    fn with_bodies(&mut self, mut fsm: Fsm) -> Fsm {
        // A parameter that hides a member is its author's affair, and draws a warning.
        let names = print(&fsm).names;
        let members = [names.functions, names.variables, names.constants].concat();
        for function in &mut fsm.functions {
            function.parameters.retain(|it| !members.contains(&it.name));
        }
        let printed = print(&fsm);
        for (index, function) in fsm.functions.iter_mut().enumerate() {
            let locals =
                printed.scope(Element::Function(index)).filter(|it| it.kind == NameKind::Local);
            let uses = locals.filter(|it| !it.type_name.ends_with("storage"));
            let uses: String =
                uses.map(|it| format!("total += abi.encode({}).length;\n", it.name)).collect();
            let end = self.pick(&[
                "",
                "if (total > 5) { return; } else total = 0;",
                "(bool sent, ) = keeper.call{value: 0}(\"\"); // pays\nassert(sent)",
                "do total--; while (total > 3); /* } */",
            ]);
            function.body = Some(format!("total++; {uses}{end}"));
        }
        fsm
    }

    pub fn sloppy_machine(&mut self, number: usize) -> Fsm {
        let types = [
            "uint",
            "mapping",
            "enum",
            "string[]",
            "",
            "Boolean",
            "address[]",
            "struct",
            "Bid[]",
            "State",
            "String",
            "mapping(address => uint)",
            "mapping(uint => Bid)",
            "uint8",
            "address",
            "array",
            "bytes32",
            "IERC20",
        ];
        let values = json!([
            null, 0, -1, 1.5, 300, true, "", "0x0", "the deployer's address", "deployer", "msg.sender", "N/A", {},
            [], { "a": 1 }, "1 ether", "100 * 10 ** 18", "'x'", "0x12", "}", "block.timestamp",
        ]);
        let (states, actions, events) = (self.names(1, 4), self.names(1, 4), self.names(1, 3));
        let variable = |name| json!({ "name": name, "type": self.pick(&types), "initialValue": self.pick(values.as_array().unwrap()) });
        let variables: Vec<_> = Dice(number as u64).names(0, 6).into_iter().map(variable).collect();
        machine(&json!({
            "contractName": format!("Sloppy {number}"),
            "inherited contracts": self.pick(&["", "", "", "None", "SafeMath", "MyBase", "OpenZeppelin Ownable"]),
            "initialState": self.pick(&[states[0], states[0], "Nowhere"]),
            "states": self.states(&states, &actions, &events, false),
            "variables": variables,
            "functions": actions[self.below(2)..].iter().map(|it| json!({ "name": it, "function": self.pick(&PROSE) })).collect::<Vec<_>>(),
            "events": events[self.below(2)..],
        }))
    }
}
