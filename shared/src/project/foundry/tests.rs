//! Writes a suite as a Solidity test contract.

use super::values::{Declared, Writer, seconds, type_name};
use crate::evm::DynSolType;
use crate::print::text::identifier::spelled;
use crate::print::text::prose::string_literal;
use crate::project::files::Plan;
use crate::project::language::{indented, place};
use crate::project::suite::{
    ABSENT, Access, Approval, Demand, Expectation, Group, Logged, Position, Reader, Reason, Test,
};
use crate::verify::{Callee, Input};

pub fn source(plan: &Plan) -> String {
    let (mut writer, suite) = (Writer::new(plan), &plan.suite);
    let contract = writer.contract_type();
    let name = writer.names.all.claim(&format!("{}Test", plan.name), "Test");
    let mut members = vec![format!("{contract} {};", writer.names.contract)];
    for group in Group::ALL.into_iter().filter(|group| suite.of(*group).next().is_some()) {
        members.extend([String::new(), format!("// {}. {}", group.title(), group.meaning())]);
        suite.of(group).for_each(|test| members.extend(writer.test(test)));
    }
    for (at, reader) in suite.readers.iter().enumerate() {
        members.extend(writer.reader(at, reader));
    }
    let bases =
        [(true, "Scenario"), (suite.uses_tokens, "WithTokens"), (suite.reenters(), "WithReentry")];
    let bases: Vec<_> = bases.iter().filter(|(is_used, _)| *is_used).map(|it| it.1).collect();
    let support: String =
        bases.iter().map(|it| format!("import {{{it}}} from \"./support/{it}.sol\";\n")).collect();
    format!(
        "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n\n{}\n{support}\ncontract {name} is {} {{\n{}}}\n",
        writer.symbols.imports(),
        bases.join(", "),
        indented(&members, 4)
    )
}

/// `opening {`, the lines indented, and `closing`.
fn block(opening: &str, lines: Vec<String>, closing: &str) -> Vec<String> {
    let body = indented(&lines, 4);
    let opening = format!("{opening} {{").trim_start().to_owned();
    [opening].into_iter().chain(body.lines().map(Into::into)).chain([closing.into()]).collect()
}

impl Writer<'_> {
    fn test(&mut self, test: &Test) -> Vec<String> {
        self.begin(test.chain());
        let mut lines = Vec::new();
        if self.plan.suite.uses_tokens {
            lines.push("issueTokens();".into());
        }
        for (at, input) in test.inputs.iter().enumerate() {
            let is_last = at + 1 == test.inputs.len();
            if is_last && at > 0 {
                lines.push(String::new());
            }
            if at == 0 && test.approval == Approval::BeforeDeployment {
                let deployer = self.address(input.from);
                lines.push(format!("approveTokens(vm.computeCreateAddress({deployer}, 0));"));
            }
            lines.extend((input.wait > 0).then(|| format!("skip({});", seconds(input.wait))));
            let step = self.step(input, is_last.then_some(&test.expectation));
            // A block frees the arrays' places on the stack.
            match self.take_preparations() {
                arrays if arrays.is_empty() => lines.extend(step),
                arrays => lines.extend(block("", [arrays, step].concat(), "}")),
            }
            if at == 0 && test.approval == Approval::AfterDeployment {
                lines.push(format!("approveTokens(address({}));", self.names.contract));
            }
        }
        let name = self.names.all.claim(&format!("test_{}", spelled(&test.title, "")), "test");
        [vec![String::new()], block(&format!("function {name}() public"), lines, "}")].concat()
    }

    fn step(&mut self, input: &Input, expectation: Option<&Expectation>) -> Vec<String> {
        let mut lines = Vec::new();
        let reenterer = input.reenter.as_ref().map(|inner| self.address(inner.from));
        if let Some((inner, account)) = input.reenter.as_ref().zip(reenterer.as_ref()) {
            lines.push(format!("reenter({account}, {});", self.raw_call(inner)));
        }
        let from = self.address(input.from);
        let prank = match self.plan.source.contains("tx.origin") {
            true => format!("vm.prank({from}, {from});"),
            false => format!("vm.prank({from});"),
        };
        let mut closing =
            Vec::from_iter(reenterer.iter().map(|it| format!("stopReentering({it});")));
        match expectation {
            None => {}
            Some(Expectation::Succeeds { before, events, after }) => {
                lines.extend(before.iter().map(|it| self.assertion(it, "")));
                events.iter().for_each(|event| lines.extend(self.emission(event)));
                closing.extend(after.iter().map(|it| self.assertion(it, "")));
            }
            Some(Expectation::Reverts { before, reason }) => {
                lines.extend(before.iter().map(|it| self.assertion(it, "")));
                lines.push(self.reversion(reason));
            }
            Some(Expectation::Amends { demand, message }) => {
                let check = self.demand(demand, message, &reenterer.unwrap_or_default());
                lines.extend(
                    matches!(demand, Demand::Emit { .. }).then(|| "vm.recordLogs();".into()),
                );
                return [lines, vec![prank], self.attempt(input, check)].concat();
            }
        }
        let call = match (input.callee, self.call(input)) {
            (Callee::Constructor { .. }, Some(call)) => {
                format!("{} = {call};", self.names.contract)
            }
            (_, Some(call)) => call + ";",
            (_, None) => format!("send({});", self.raw_call(input)),
        };
        [lines, vec![prank, call], closing].concat()
    }

    /// Makes the call, and the check unless it reverts.
    fn attempt(&mut self, input: &Input, check: String) -> Vec<String> {
        match (input.callee, self.call(input)) {
            (Callee::Constructor { .. }, Some(call)) => {
                vec![format!("{} = {call};", self.names.contract), check]
            }
            (_, Some(call)) => block(&format!("try {call}"), vec![check], "} catch {}"),
            (_, None) => {
                block(&format!("if (attempt({}))", self.raw_call(input)), vec![check], "}")
            }
        }
    }

    fn demand(&self, demand: &Demand, message: &str, reenterer: &str) -> String {
        let text = string_literal(message);
        match demand {
            Demand::Refusal => format!("fail({text});"),
            Demand::Reach(position) => self.assertion(position, &format!(", {text}")),
            Demand::NoReentry => format!("if (stopReentering({reenterer})) fail({text});"),
            Demand::Emit { selector, wrong } => {
                format!("if (!logged({selector}, {wrong})) fail({text});")
            }
        }
    }

    fn assertion(&self, Position { reader, key, state }: &Position, more: &str) -> String {
        let key: Vec<_> = key.iter().map(|part| self.literal(part)).collect();
        let (reader, state) = (&self.names.readers[*reader], string_literal(state));
        format!("assertState({reader}({}), {state}{more});", key.join(", "))
    }

    fn emission(&mut self, Logged { event, values, is_exact }: &Logged) -> Vec<String> {
        let Some(name) = self.symbols.event(event.selector(), &mut self.names.all) else {
            return Vec::new();
        };
        let write = |(input, value): (&alloy_json_abi::EventParam, _)| {
            let name = type_name(&input.ty, input.internal_type.as_ref());
            self.value(value, Declared { name: &name, fields: &input.components })
        };
        let values: Vec<_> = event.inputs.iter().zip(values).map(write).collect();
        let checks = if *is_exact { "" } else { "false, false, false, false, " };
        vec![
            format!("vm.expectEmit({checks}address({}));", self.names.contract),
            format!("emit {name}({});", values.join(", ")),
        ]
    }

    fn reversion(&mut self, reason: &Reason) -> String {
        let known = match reason {
            Reason::Text(text) if !text.is_empty() => {
                Some(format!("vm.expectRevert(bytes({}));", string_literal(text)))
            }
            Reason::Custom(error) => {
                let name = self.symbols.error(error, &mut self.names.all);
                name.map(|name| format!("vm.expectPartialRevert({name}.selector);"))
            }
            _ => None,
        };
        known.unwrap_or("vm.expectRevert();".into())
    }

    /// The function that gives the name of a machine's state.
    fn reader(&self, at: usize, reader: &Reader) -> Vec<String> {
        let keys: Vec<_> = (0..reader.keys.len()).map(|at| format!("key{at}")).collect();
        let parameter = |(kind, key): (&DynSolType, _)| {
            format!("{kind}{} {key}", if kind.is_dynamic() { " memory" } else { "" })
        };
        let parameters: Vec<_> = reader.keys.iter().zip(&keys).map(parameter).collect();
        let (contract, variable) = (&self.names.contract, &reader.store.variable);
        let mut lines = match &reader.access {
            Access::Getter { function, output } => {
                let call = [vec![string_literal(&function.canonical())], keys].concat().join(", ");
                let data = format!("abi.encodeWithSignature({call})");
                vec![format!("uint256 value = returned(address({contract}), {data}, {output});")]
            }
            Access::Storage => {
                let (slot, offset) = place(variable, "", |kind, key| match kind {
                    "string" | "bytes" => format!("bytes({key})"),
                    _ => format!("abi.encode({key})"),
                });
                vec![
                    format!(
                        "// `{}` has no getter. Its slot moves when a variable is added above it.",
                        variable.path
                    ),
                    format!(
                        "uint256 value = stored(address({contract}), {slot}, {offset}, {});",
                        variable.bytes
                    ),
                ]
            }
        };
        let states = reader.states.iter();
        lines.extend(states.map(|(number, name, _)| {
            format!("if (value == {number}) return {};", string_literal(name))
        }));
        lines.push(format!("return {};", string_literal(ABSENT)));
        let (name, parameters) = (&self.names.readers[at], parameters.join(", "));
        let opening =
            format!("function {name}({parameters}) internal view returns (string memory)");
        [vec![String::new()], block(&opening, lines, "}")].concat()
    }
}
