//! A Foundry project, with its tests in Solidity.

mod symbols;
mod tests;
mod values;

use serde_json::json;

use self::values::Writer;
use super::files::{File, Plan};
use super::language::indented;
use super::suite::involves_tokens;
use crate::generation::fill;
use crate::verify::chain_for;

const PACKAGES: [(&str, &str); 1] = [("@foundry-rs/forge", "1.7.1")];

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/foundry/", $name))
    };
}

pub fn files(plan: &Plan) -> Vec<File> {
    let scripts = json!({
        "test": "node tools/forge.js test",
        "deploy": "node tools/forge.js script script/Deploy.s.sol",
    });
    let settings =
        [("solc", &*plan.analysis.tools.solc), ("viaIr", &plan.needs_via_ir().to_string())];
    let mut files = vec![
        plan.package_json(scripts, &PACKAGES),
        File::new(".gitignore", "/broadcast/\n/cache/\n/node_modules/\n/out/\n"),
        File::new("foundry.toml", fill(template!("foundry.toml"), &settings)),
        File::new("tools/forge.js", template!("forge.js")),
        File::new("tools/solc.js", template!("solc.js")),
        File::new(format!("src/{}.sol", plan.name), &plan.source),
        File::new("script/Deploy.s.sol", deploy_script(plan)),
        File::new(format!("test/{}.t.sol", plan.name), tests::source(plan)),
        File::new("test/support/Scenario.sol", template!("Scenario.sol")),
    ];
    files.extend(plan.helpers("test/support"));
    files.extend(
        plan.suite
            .uses_tokens
            .then(|| File::new("test/support/WithTokens.sol", template!("WithTokens.sol"))),
    );
    files.extend(
        plan.suite
            .reenters()
            .then(|| File::new("test/support/WithReentry.sol", template!("WithReentry.sol"))),
    );
    files
}

fn deploy_script(plan: &Plan) -> String {
    let (mut writer, deployment) = (Writer::new(plan), &plan.suite.deployment);
    let (uses_tokens, mut lines) = (involves_tokens(deployment), Vec::new());
    writer.begin(chain_for(deployment.from));
    if !deployment.arguments.is_empty() || !deployment.value.is_zero() {
        lines.extend([
            "// The values below are the tests'. Put in your own, then remove this check.".into(),
            r#"require(block.chainid == 31337, "script/Deploy.s.sol still has test values");"#
                .into(),
            String::new(),
        ]);
    }
    lines.push("vm.startBroadcast();".into());
    if uses_tokens {
        lines.push("deployTokens();".into());
    }
    if plan.suite.deployment_takes_tokens() {
        lines.push("fundDeployment(msg.sender);".into());
    }
    let creation = writer.named_creation(deployment);
    lines.extend(writer.take_preparations());
    lines.extend(creation);
    lines.push("vm.stopBroadcast();".into());
    let (base, contract) =
        (if uses_tokens { "WithTokens" } else { "Scenario" }, writer.contract_type());
    let body = indented(&lines, 8);
    let values = [
        ("base", base),
        ("type", &contract),
        ("variable", &writer.names.contract),
        ("imports", &writer.symbols.imports()),
        ("body", body.trim_end()),
    ];
    fill(template!("Deploy.s.sol"), &values)
}
