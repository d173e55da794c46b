// Writes Foundry's invariant test for one contract: each successful call's state before, function
// and state after must be a move of the machine.
import assert from "node:assert/strict";

interface Variable {
  slot: string;
  offset: number;
  bytes: number;
  steps: ({ step: "field"; slot: number } | { step: "key" | "index"; typeName?: string })[];
}

interface MachineMatch {
  machine: { item: number | null };
  variable: Variable;
  states: { name: string; value: { number: number } }[];
}

/** What `fsm-scg verify --json` says of the contract before it was mutated. */
export interface Report {
  matching: { machines: MachineMatch[] };
  transitions: { from: string; action: string; to: string; witness: Witness }[];
}

interface Witness {
  deployment: { from: string; arguments?: string[]; value?: string };
  steps: unknown[];
}

export interface Machine {
  items?: { key: { name: string } }[];
  functions: { name: string; onlyIn?: string[] }[];
}

interface Entry {
  type: string;
  name?: string;
  stateMutability?: string;
  inputs?: { name: string; type: string }[];
}

export interface Artifacts {
  abi: Entry[];
  bytecode: string;
}

function reader({ variable }: MachineMatch, index: number): string {
  const slot = variable.steps.reduce((slot, step) => {
    if (step.step === "field") return `${slot} + ${step.slot}`;
    assert.equal(step.typeName, "uint256", "the handler picks items by number");
    return `uint256(keccak256(abi.encode(key, ${slot})))`;
  }, variable.slot);
  const key = variable.steps.some(({ step }) => step === "key") ? "uint256 key" : "uint256";
  return `function state${index}(${key}) internal view returns (uint256) {
        return load(${slot}, ${variable.offset}, ${variable.bytes});
    }`;
}

/** The statements before and after a call that hold one machine to the invariant. */
function watch(fsm: Machine, report: Report, index: number, entry: Entry): [string, string] {
  const { machine, states } = report.matching.machines[index];
  const name = entry.name ?? entry.type;
  // An item that does not exist has no name, and is stored as zero.
  const numbers = new Map([["", 0], ...states.map(({ name, value }) => [name, value.number] as const)]);
  const edges = report.transitions.filter(({ action, to }) => action === name && numbers.has(to));
  const onlyIn = fsm.functions.find((it) => it.name === name)?.onlyIn?.filter((it) => numbers.has(it)) ?? [];
  const pairs = edges.length > 0 ? edges : onlyIn.map((state) => ({ from: state, to: state }));
  const moves = pairs.map(({ from, to }) => `(a == ${numbers.get(from)} && b == ${numbers.get(to)})`);
  const keyName = machine.item === null ? undefined : fsm.items?.[machine.item].key.name;
  const keyAt = entry.inputs?.findIndex((input) => input.name === keyName) ?? -1;
  const isAbout = pairs.length === 0 ? "false" : !keyName ? "true" : keyAt >= 0 ? `key == p${keyAt}` : "false";
  const counts = keyAt < 0 && edges.some(({ from }) => from === "");
  const loop = `for (uint256 key; key < ${keyName ? "KEYS" : 1}; key++)`;
  return [
    `uint256[KEYS] memory was${index}; ${loop} was${index}[key] = state${index}(key);`,
    `${counts ? "bool moved;" : ""} ${loop} {
            (uint256 a, uint256 b) = (was${index}[key], state${index}(key));
            if ((a != b || ${isAbout}) && !(${moves.join(" || ") || "false"})) broken = true;
            ${counts ? "moved = moved || a != b;" : ""}
        } ${counts ? "if (++creations < KEYS && !moved) broken = true;" : ""}`,
  ];
}

function action(fsm: Machine, report: Report, entry: Entry, number: number): string {
  const inputs = entry.inputs ?? [];
  const keys = fsm.items?.map(({ key }) => key.name) ?? [];
  const parameters = inputs.map(({ type }, at) => `, ${type}${/string|bytes$|]/.test(type) ? " memory" : ""} p${at}`);
  const bounds = inputs.map(({ name, type }, at) => {
    if (keys.includes(name)) return `p${at} %= KEYS;`;
    if (type === "address") return `p${at} = account(uint160(p${at}));`;
    return type === "uint256" ? `p${at} = amount(p${at});` : "";
  });
  const signature = `"${entry.name}(${inputs.map(({ type }) => type).join(",")})"`;
  const data = entry.name ? `abi.encodeWithSignature(${[signature, ...inputs.map((_, at) => `p${at}`)]})` : '""';
  const isPayable = entry.stateMutability === "payable";
  const watches = report.matching.machines.map((_, index) => watch(fsm, report, index, entry));
  return `function call${number}(uint8 caller${isPayable ? ", uint256 value" : ""}${parameters.join("")}) external {
        ${bounds.join(" ")}
        ${watches.map(([before]) => before).join("\n        ")}
        if (!succeeds(caller, ${isPayable ? "amount(value)" : 0}, ${data})) return;
        ${watches.map(([, after]) => after).join("\n        ")}
    }`;
}

/** The fuzzer is given the deployment that our search had to find. `settings` are inline ones. */
export function invariantTest(name: string, fsm: Machine, report: Report, built: Artifacts, settings = ""): string {
  const witnesses = report.transitions.map(({ witness }) => witness).filter(Boolean);
  const { deployment } = witnesses.toSorted((a, b) => b.steps.length - a.steps.length)[0];
  const types = built.abi.find(({ type }) => type === "constructor")?.inputs ?? [];
  const literal = (text: string, at: number) => (types[at].type === "string" ? `unicode${JSON.stringify(text)}` : text);
  const writes = built.abi.filter(
    ({ type, stateMutability }) => ["function", "receive"].includes(type) && stateMutability?.endsWith("payable"),
  );
  return `// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Scenario} from "./support/Scenario.sol";
import {Watcher} from "./Watcher.sol";

contract Handler is Watcher {
    constructor(address target_, address[] memory accounts_) Watcher(target_, accounts_) {}

    ${report.matching.machines.map(reader).join("\n\n    ")}

    ${writes.map((entry, number) => action(fsm, report, entry, number)).join("\n\n    ")}
}

contract ${name} is Scenario {
    Handler handler;

    function setUp() public override {
        super.setUp();
        bytes memory code = abi.encodePacked(hex"${built.bytecode}", abi.encode(${(deployment.arguments ?? []).map(literal)}));
        uint256 value = ${deployment.value ?? 0};
        address deployed;
        vm.prank(${deployment.from});
        assembly { deployed := create(value, add(code, 32), mload(code)) }
        require(deployed != address(0), "it could not be deployed");
        handler = new Handler(deployed, accounts);
    }

    function targetContracts() external view returns (address[] memory targets) {
        targets = new address[](1);
        targets[0] = address(handler);
    }

    ${settings}
    function invariant_machine() external view {
        require(!handler.broken(), "not a move of the machine");
    }
}
`;
}
