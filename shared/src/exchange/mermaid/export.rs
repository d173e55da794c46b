//! Writes a Mermaid state diagram.

use super::DESIGN_COMMENT;
use super::text::{escape, write_label};
use crate::exchange::design::inert_json;
use crate::exchange::graph::{Graph, Label, starts};
use crate::exchange::tokens::is_plain;
use crate::fsm::Fsm;

/// Words that Mermaid may read as syntax, or use as identifiers of its own.
const RESERVED: &str = "accdescr acctitle as class classdef click constructor default end hide href \
    note root root_end root_start scale state statediagram style title tostring valueof";

pub fn export(fsm: &Fsm) -> String {
    let graph = Graph::new(fsm, is_id);
    let mut body = Vec::new();
    for node in &graph.nodes {
        body.push(match node.name {
            name if name == node.id => node.id.clone(),
            "" => format!("state \" \" as {}", node.id),
            name => format!("state \"{}\" as {}", escape(name), node.id),
        });
    }
    for start in starts(fsm) {
        let label = start.label.as_ref().map(write_label).unwrap_or_default();
        body.extend(graph.id(start.state).map(|id| format!("[*] --> {id}{label}")));
    }
    for (from, transition, to) in graph.edges() {
        body.push(format!("{from} --> {to}{}", write_label(&Label::of(transition))));
    }
    let finals = graph.nodes.iter().filter(|node| node.is_final);
    body.extend(finals.map(|node| format!("{} --> [*]", node.id)));
    body.push(format!("{DESIGN_COMMENT}{}", inert_json(fsm)));
    let title = inert_json(&fsm.contract_name);
    format!("---\ntitle: {title}\n---\nstateDiagram-v2\n    {}\n", body.join("\n    "))
}

fn is_id(name: &str) -> bool {
    let lowercase = name.to_lowercase();
    let is_reserved = RESERVED.split(' ').any(|word| word == lowercase);
    is_plain(name) && !is_reserved && !lowercase.ends_with("direction")
}
