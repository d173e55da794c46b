//! A Hardhat project, with its tests in JavaScript.

mod tests;
mod values;

use serde_json::json;

use self::values::{Writer, string};
use super::files::{File, Plan};
use super::language::indented;
use super::suite::involves_tokens;
use crate::generation::fill;

const PACKAGES: [(&str, &str); 5] = [
    ("@nomicfoundation/hardhat-chai-matchers", "2.1.2"),
    ("@nomicfoundation/hardhat-ethers", "3.1.3"),
    ("chai", "4.5.0"),
    ("ethers", "6.17.0"),
    ("hardhat", "2.29.0"),
];

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/hardhat/", $name))
    };
}

pub fn files(plan: &Plan) -> Vec<File> {
    let scripts = json!({ "test": "hardhat test", "deploy": "hardhat run scripts/deploy.js" });
    let settings =
        [("solc", &*plan.analysis.tools.solc), ("viaIr", &plan.needs_via_ir().to_string())];
    let mut files = vec![
        plan.package_json(scripts, &PACKAGES),
        File::new(".gitignore", "/artifacts/\n/cache/\n/node_modules/\n"),
        File::new("hardhat.config.js", fill(template!("hardhat.config.js.txt"), &settings)),
        File::new(format!("contracts/{}.sol", plan.name), &plan.source),
        File::new("scripts/deploy.js", deploy_script(plan)),
        File::new(format!("test/{}.test.js", plan.name), tests::source(plan)),
        File::new("test/support/scenario.js", template!("scenario.js")),
    ];
    files.extend(plan.helpers("contracts/test"));
    files
}

/// The contract's name with its file, as another file may have one of the same name.
fn artifact(plan: &Plan) -> String {
    string(&format!("contracts/{0}.sol:{0}", plan.name))
}

fn deploy_script(plan: &Plan) -> String {
    let (mut writer, deployment) = (Writer::new(plan), &plan.suite.deployment);
    writer.begin(crate::verify::chain_for(deployment.from));
    let arguments: Vec<_> = deployment.arguments.iter().map(|it| writer.value(it)).collect();
    let mut lines = Vec::new();
    if !arguments.is_empty() || !deployment.value.is_zero() {
        lines.extend([
            "// The values below are the tests'. Put in your own, then remove this check.".into(),
            "const { chainId } = await ethers.provider.getNetwork();".into(),
            r#"if (chainId !== 31337n) throw new Error("scripts/deploy.js still has test values");"#.into(),
            String::new(),
        ]);
    }
    if !writer.accounts.is_empty() {
        lines.push("const [deployer, alice, bob, carol, dave] = await ethers.getSigners();".into());
    }
    if writer.support.contains("START") {
        lines.push(
            r#"const START = BigInt((await ethers.provider.getBlock("latest")).timestamp);"#.into(),
        );
    }
    if involves_tokens(deployment) {
        writer.support.insert("deployTokens");
        lines.push("const { token, nft } = await deployTokens(await ethers.getSigners());".into());
    }
    if plan.suite.deployment_takes_tokens() {
        writer.support.insert("approveNext");
        lines.push("await approveNext((await ethers.getSigners())[0]);".into());
    }
    lines.push("const args = [".into());
    let parameters = arguments.iter().zip(&plan.suite.program.constructor.signature.inputs);
    lines.extend(
        parameters
            .map(|(value, it)| format!("  {value}, // {} {}", it.kind, it.name).trim_end().into()),
    );
    lines.push("];".into());
    let payment = writer.payment(deployment).map(|it| format!(", {it}")).unwrap_or_default();
    writer.support.remove("START");
    let body = indented(&lines, 2);
    let values = [
        ("support", &*writer.requirement("../test/support/scenario")),
        ("body", body.trim_end()),
        ("artifact", &artifact(plan)),
        ("payment", &payment),
        ("name", &string(plan.name)),
    ];
    fill(template!("deploy.js.txt"), &values)
}
