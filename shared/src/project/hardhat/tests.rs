//! Writes a suite as Mocha tests.

use super::values::{Writer, string};
use crate::evm::Mutability;
use crate::project::files::Plan;
use crate::project::language::{indented, place};
use crate::project::suite::{
    ABSENT, Access, Approval, Demand, Expectation, Group, Logged, Position, Reader, Reason, Test,
};
use crate::verify::{Callee, Input, abi_type};

pub fn source(plan: &Plan) -> String {
    let (mut writer, suite) = (Writer::new(plan), &plan.suite);
    let accounts = "deployer, alice, bob, carol, dave";
    let mut start = vec![format!("[{accounts}] = await {}();", writer.uses("newChain"))];
    let mut lines = vec![format!("let {}, {accounts};", writer.names.contract)];
    if suite.uses_tokens {
        lines.push("let token, nft;".into());
        start.push(format!("({{ token, nft }} = await {}());", writer.uses("issueTokens")));
    }
    lines.extend(block("beforeEach(async () =>", start, "});"));
    for group in Group::ALL.into_iter().filter(|group| suite.of(*group).next().is_some()) {
        let mut tests = vec![format!("// {}", group.meaning())];
        suite.of(group).for_each(|test| tests.extend(writer.test(test)));
        lines.extend(block(&format!("describe({}, () =>", string(group.title())), tests, "});"));
    }
    for (at, reader) in suite.readers.iter().enumerate() {
        lines.extend(writer.reader(at, reader));
    }
    format!(
        "const {{ expect }} = require(\"chai\");\nconst {{ ethers }} = require(\"hardhat\");\n{}\ndescribe({}, () => {{\n{}}});\n",
        writer.requirement("./support/scenario"),
        string(plan.name),
        indented(&lines, 2)
    )
}

/// A blank line, `opening {`, the lines indented, and `closing`.
fn block(opening: &str, lines: Vec<String>, closing: &str) -> Vec<String> {
    let (head, body) = ([String::new(), format!("{opening} {{")], indented(&lines, 2));
    head.into_iter().chain(body.lines().map(Into::into)).chain([closing.into()]).collect()
}

impl Writer<'_> {
    fn test(&mut self, test: &Test) -> Vec<String> {
        self.begin(test.chain());
        let mut lines = Vec::new();
        for (at, input) in test.inputs.iter().enumerate() {
            let is_last = at + 1 == test.inputs.len();
            if is_last && at > 0 {
                lines.push(String::new());
            }
            if at == 0 && test.approval == Approval::BeforeDeployment {
                lines.push(format!(
                    "await {}({});",
                    self.uses("approveNext"),
                    self.signer(input.from)
                ));
            }
            if input.wait > 0 {
                lines.push(format!("await {}({});", self.uses("skip"), self.seconds(input.wait)));
            }
            lines.extend(self.step(input, is_last.then_some(&test.expectation)));
            if at == 0 && test.approval == Approval::AfterDeployment {
                lines.push(format!(
                    "await {}({});",
                    self.uses("approveTokens"),
                    self.names.contract
                ));
            }
        }
        block(&format!("it({}, async () =>", string(&test.title)), lines, "});")
    }

    fn step(&mut self, input: &Input, expectation: Option<&Expectation>) -> Vec<String> {
        let (mut lines, mut stop) = (Vec::new(), None);
        if let Some(inner) = &input.reenter {
            let (account, call) = (self.signer(inner.from), self.raw_call(inner));
            lines.push(format!("await {}({account}, {call});", self.uses("reenter")));
            stop = Some(format!("await {}({account})", self.uses("stopReentering")));
        }
        let (call, contract) = (self.call(input), self.names.contract.clone());
        let is_deployment = matches!(input.callee, Callee::Constructor { .. });
        let plain = if is_deployment {
            format!("{contract} = await {call};")
        } else {
            format!("await {call};")
        };
        match expectation {
            None => lines.push(plain),
            Some(Expectation::Succeeds { before, events, after }) => {
                lines.extend(before.iter().map(|it| self.assertion(it, "")));
                lines.push(if events.is_empty() {
                    plain
                } else {
                    format!("const tx = await {call};")
                });
                lines.extend(events.iter().map(|event| self.emission(event)));
                lines.extend(after.iter().map(|it| self.assertion(it, "")));
            }
            Some(Expectation::Reverts { before, reason }) => {
                lines.extend(before.iter().map(|it| self.assertion(it, "")));
                let matcher = match reason {
                    Reason::Text(text) => format!("revertedWith({})", string(text)),
                    Reason::Custom(error) => {
                        format!("revertedWithCustomError({contract}, {})", string(&error.name))
                    }
                    Reason::Other => "reverted".into(),
                };
                lines.push(format!("await expect({call}).to.be.{matcher};"));
            }
            Some(Expectation::Amends { demand, message }) => {
                let check = self.demand(demand, message, &stop.take().unwrap_or_default());
                let reads = input.callee.function(&self.plan.suite.program).signature.mutability;
                let call =
                    if reads == Mutability::Reads { call + ".then(() => true)" } else { call };
                lines.extend(match is_deployment {
                    true => [plain, check],
                    false => [
                        format!("const tx = await {}({call});", self.uses("attempt")),
                        format!("if (tx) {check}"),
                    ],
                });
            }
        }
        lines.extend(stop.map(|stop| stop + ";"));
        lines
    }

    fn demand(&mut self, demand: &Demand, message: &str, stop: &str) -> String {
        let text = string(message);
        match demand {
            Demand::Refusal => format!("expect.fail({text});"),
            Demand::Reach(position) => self.assertion(position, &format!(", {text}")),
            Demand::NoReentry => format!("expect({stop}, {text}).to.equal(false);"),
            Demand::Emit { selector, wrong } => {
                let logged = self.uses("logged");
                format!(
                    "expect(await {logged}(tx, \"{selector}\", \"{wrong}\"), {text}).to.equal(true);"
                )
            }
        }
    }

    fn assertion(&mut self, Position { reader, key, state }: &Position, more: &str) -> String {
        let (key, reader) = (self.list(key), &self.names.readers[*reader]);
        format!("expect(await {reader}({key}){more}).to.equal({});", string(state))
    }

    fn emission(&mut self, Logged { event, values, is_exact }: &Logged) -> String {
        let is_overloaded =
            self.plan.suite.program.abi.event(&event.name).is_some_and(|it| it.len() > 1);
        let name = string(&if is_overloaded { event.signature() } else { event.name.clone() });
        let arguments = match *is_exact && !values.is_empty() {
            true => format!(".withArgs({})", self.list(values)),
            false => String::new(),
        };
        format!("await expect(tx).to.emit({}, {name}){arguments};", self.names.contract)
    }

    /// The function that gives the name of a machine's state.
    fn reader(&mut self, at: usize, reader: &Reader) -> Vec<String> {
        let keys =
            (0..reader.keys.len()).map(|at| format!("key{at}")).collect::<Vec<_>>().join(", ");
        let (contract, variable) = (self.names.contract.clone(), &reader.store.variable);
        let names =
            reader.states.iter().map(|(number, name, _)| format!("{number}: {}", string(name)));
        let mut lines =
            vec![format!("const names = {{ {} }};", names.collect::<Vec<_>>().join(", "))];
        let value = match &reader.access {
            Access::Getter { function, output } => {
                let call =
                    format!("await {contract}{}({keys})", Self::member(&function.signature.key));
                if function.outputs.len() == 1 { call } else { format!("({call})[{output}]") }
            }
            Access::Storage => {
                let encoded =
                    |kind: &str, key: &str| format!("encode(\"{}\", {key})", abi_type(kind, 32));
                let (slot, offset) = place(variable, "n", encoded);
                let helpers = ["entry", "elements", "encode"].into_iter();
                self.support.extend(helpers.filter(|helper| slot.contains(helper)));
                lines.push(format!(
                    "// `{}` has no getter. Its slot moves when a variable is added above it.",
                    variable.path
                ));
                format!(
                    "await {}({contract}, {slot}, {offset}, {}n)",
                    self.uses("stored"),
                    variable.bytes
                )
            }
        };
        lines.push(format!("return names[Number({value})] ?? {};", string(ABSENT)));
        block(&format!("async function {}({keys})", self.names.readers[at]), lines, "}")
    }
}
