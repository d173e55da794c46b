//! A project's README.

use super::Framework;
use super::files::Plan;
use super::suite::Group;
use crate::generation::fill;
use crate::print::text::prose::is_treacherous;
use crate::text::count_of;

pub fn text(plan: &Plan, framework: Framework) -> String {
    let usage = match framework {
        Framework::Foundry => include_str!("../../templates/foundry/usage.md"),
        Framework::Hardhat => include_str!("../../templates/hardhat/usage.md"),
    };
    let groups = Group::ALL.map(|group| (group, plan.suite.of(group).count()));
    let groups = groups.iter().filter(|(_, count)| *count > 0).map(|(group, count)| {
        format!("| {} | {} | {} |\n", group.title(), count_of(*count, "test"), group.meaning())
    });
    let unchecked = plan.report.unchecked.iter().map(|it| &it.message);
    let stranded = plan.report.stranded.iter().map(|it| &it.message);
    let sections = [
        section("Not tested", plan.suite.left_out.iter().chain(unchecked)),
        section("Stranded ether", stranded),
        section("Changes to the contract", plan.changes.iter()),
    ];
    let description = match plain(&plan.fsm.description) {
        text if text.is_empty() => text,
        text => text + "\n\n",
    };
    let values = [
        ("title", &*plain(plan.name)),
        ("description", &description),
        ("usage", &fill(usage, &[("name", plan.name), ("solc", &plan.analysis.tools.solc)])),
        ("summary", &plan.report.summary()),
        ("groups", &groups.collect::<String>()),
        ("sections", &sections.concat()),
    ];
    fill(include_str!("../../templates/readme.md"), &values)
}

fn section<'a>(title: &str, sentences: impl Iterator<Item = &'a String>) -> String {
    let list: String = sentences.map(|sentence| format!("- {}\n", plain(sentence))).collect();
    if list.is_empty() { list } else { format!("\n## {title}\n\n{list}") }
}

/// On one line, and with nothing that Markdown takes for markup.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.replace(is_treacherous, " ").replace('`', "").trim().chars() {
        escaped.extend("\\*_[]<>&#|~$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}
