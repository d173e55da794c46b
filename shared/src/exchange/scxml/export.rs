//! Writes an SCXML document.

use super::{OUR_NAMESPACE, SCXML_NAMESPACE};
use crate::diagram::svg::Escaped;
use crate::exchange::design::inert_json;
use crate::exchange::graph::{Graph, Label};
use crate::exchange::tokens::{Tokens, is_plain, plain};
use crate::fsm::Fsm;

pub fn export(fsm: &Fsm) -> String {
    let graph = Graph::new(fsm, is_plain);
    let mut events = Tokens::new(is_plain);
    let root = attributes(&[
        ("xmlns", Some(SCXML_NAMESPACE)),
        ("xmlns:fsm", Some(OUR_NAMESPACE)),
        ("version", Some("1.0")),
        ("name", Some(&plain(&fsm.contract_name))),
        ("initial", graph.id(&fsm.initial_state)),
    ]);
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<scxml{root}>\n");
    for node in &graph.nodes {
        let tag = if node.halts() { "final" } else { "state" };
        let state = attributes(&[
            ("id", Some(&node.id)),
            ("fsm:name", (node.id != node.name).then_some(node.name)),
            ("fsm:final", (node.is_final && !node.halts()).then_some("true")),
        ]);
        if node.transitions.is_empty() {
            xml += &format!("  <{tag}{state}/>\n");
            continue;
        }
        xml += &format!("  <{tag}{state}>\n");
        for (transition, target) in graph.edges_from(node) {
            let Label { trigger, condition, action } = Label::of(transition);
            let event = events.shared(&action);
            let transition = attributes(&[
                ("event", Some(&event)),
                ("cond", (!condition.is_empty()).then_some(&condition)),
                ("target", Some(target)),
                ("fsm:trigger", Some(&trigger)),
                ("fsm:action", (event != action).then_some(&action)),
            ]);
            xml += &format!("    <transition{transition}/>\n");
        }
        xml += &format!("  </{tag}>\n");
    }
    xml + &format!("  <fsm:design>{}</fsm:design>\n</scxml>\n", inert_json(fsm))
}

fn attributes(pairs: &[(&str, Option<&str>)]) -> String {
    let written =
        |&(name, value): &(&str, Option<&str>)| Some(format!(" {name}=\"{}\"", escape(value?)));
    pairs.iter().filter_map(written).collect()
}

/// Tabs and line breaks survive in an attribute only as character references.
fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '\t' | '\n' | '\r' => format!("&#{};", c as u32),
        _ => Escaped(c.encode_utf8(&mut [0; 4])).to_string(),
    });
    escaped.collect()
}
