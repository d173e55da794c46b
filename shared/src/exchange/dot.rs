//! Writes a Graphviz digraph, which Graphviz lays out itself.

use super::graph::{Graph, Label, starts};
use super::tokens::is_plain;
use crate::fsm::Fsm;

pub fn export(fsm: &Fsm) -> String {
    let graph = Graph::new(fsm, is_plain);
    let mut lines = vec![
        "rankdir=LR".to_owned(),
        r#"node [shape=box, style=rounded, fontname="Helvetica"]"#.to_owned(),
        r#"edge [fontname="Helvetica", fontsize=11]"#.to_owned(),
    ];
    for node in &graph.nodes {
        let outline = if node.is_final { ", peripheries=2" } else { "" };
        lines.push(format!(r#""{}" [label="{}"{outline}]"#, node.id, escape(node.name)));
    }
    for (index, start) in starts(fsm).into_iter().enumerate() {
        // No state's identifier has a space in it.
        let point = format!("start {index}");
        lines.push(format!(r#""{point}" [shape=point, width=0.15, label=""]"#));
        lines.extend(
            graph.id(start.state).map(|to| edge(&point, &start.label.unwrap_or_default(), to)),
        );
    }
    lines
        .extend(graph.edges().map(|(from, transition, to)| edge(from, &Label::of(transition), to)));
    format!("digraph \"{}\" {{\n  {};\n}}\n", escape(&fsm.contract_name), lines.join(";\n  "))
}

fn edge(from: &str, Label { trigger, condition, action }: &Label, to: &str) -> String {
    let mut label = escape(action);
    if !condition.is_empty() {
        label += &format!("\\n[{}]", escape(condition));
    }
    format!(r#""{from}" -> "{to}" [label="{label}", tooltip="{}"]"#, escape(trigger))
}

/// Graphviz reads both backslash escapes and HTML entities inside a quoted string.
fn escape(text: &str) -> String {
    let quoted = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    quoted.replace('\n', "\\n").replace(char::is_control, " ")
}
