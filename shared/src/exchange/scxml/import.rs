//! Reads an SCXML document.

use std::collections::HashMap;

use roxmltree::Node as Element;
use serde_json::Value;

use super::{OUR_NAMESPACE, SCXML_NAMESPACE, document};
use crate::exchange::chart::{Arrow, Chart, ROOT};
use crate::exchange::graph::Label;
use crate::exchange::tokens::name_behind;
use crate::exchange::{ImportError, design};
use crate::text::Span;

pub fn import(text: &str) -> Result<Chart, ImportError> {
    // XML allows nothing before its declaration, but pasted text often opens with a blank line.
    let skipped = text.len() - text.trim_start().len();
    read(text.trim_start()).map_err(|error| error.shifted(skipped))
}

fn read(text: &str) -> Result<Chart, ImportError> {
    let document = document::parse(text)?;
    let root = document.root_element();
    if tag(root) != Some("scxml") {
        return Err(ImportError::new("the root element is not SCXML's `scxml`").or_at(span(root)));
    }
    let mut reader = Reader { chart: Chart::new(), elements: Vec::new(), by_id: HashMap::new() };
    reader.chart.nodes[ROOT].name = root.attribute("name").unwrap_or_default().to_owned();
    reader.declare(ROOT, root)?;
    for node in 0..reader.elements.len() {
        reader.connect(node)?;
    }
    Ok(reader.chart)
}

struct Reader<'a> {
    chart: Chart,
    /// Each node's element, by its index in the chart.
    elements: Vec<Element<'a, 'a>>,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn declare(&mut self, node: usize, element: Element<'a, 'a>) -> Result<(), ImportError> {
        self.elements.push(element);
        for child in children(element) {
            self.declare_child(node, child).map_err(|error| error.or_at(span(child)))?;
        }
        Ok(())
    }

    fn declare_child(&mut self, parent: usize, child: Element<'a, 'a>) -> Result<(), ImportError> {
        let id = child.attribute("id");
        match tag(child) {
            Some(kind @ ("state" | "final")) => {
                let name = match id {
                    Some(id) => name_behind(id, ours(child, "name")),
                    None => format!("State{}", self.chart.nodes.len()),
                };
                let node = self.chart.add_node(name, parent)?;
                if let Some(id) = id
                    && self.by_id.insert(id, node).is_some()
                {
                    return Err(ImportError::new(format!("two states have the id `{id}`")));
                }
                self.chart.nodes[node].is_final =
                    kind == "final" || ours(child, "final") == Some("true");
                self.chart.nodes[parent].initial.get_or_insert(node);
                self.declare(node, child)?;
            }
            Some(kind @ ("parallel" | "history")) => {
                return Err(ImportError::unsupported(
                    &format!("a {kind} state"),
                    id.unwrap_or(kind),
                ));
            }
            Some("datamodel") => {
                for data in children(child) {
                    let value = data.attribute("expr").or(data.text()).map_or(Value::Null, literal);
                    self.chart.add_variable(data.attribute("id").unwrap_or_default(), value);
                }
            }
            Some("transition" | "initial") => {}
            None if child.has_tag_name((OUR_NAMESPACE, "design")) => {
                self.chart.design = Some(design::parse(child.text().unwrap_or_default())?);
            }
            _ => self.leave_out(child, parent),
        }
        Ok(())
    }

    fn connect(&mut self, node: usize) -> Result<(), ImportError> {
        let element = self.elements[node];
        let mut initial = element.attribute("initial").or(element.attribute("initialstate"));
        for child in children(element) {
            if tag(child) == Some("transition") {
                self.transition(node, child).map_err(|error| error.or_at(span(child)))?;
            } else if tag(child) == Some("initial") {
                for transition in children(child) {
                    initial = transition.attribute("target");
                    children(transition).for_each(|content| self.leave_out(content, node));
                }
            }
        }
        if let Some(initial) =
            self.target(node, initial).map_err(|error| error.or_at(span(element)))?
        {
            self.chart.nodes[node].initial = Some(initial);
        }
        Ok(())
    }

    fn transition(&mut self, node: usize, element: Element) -> Result<(), ImportError> {
        let target = self.target(node, element.attribute("target"))?;
        children(element).for_each(|content| self.leave_out(content, node));
        let condition = element.attribute("cond").unwrap_or_default();
        let mut events: Vec<_> =
            element.attribute("event").unwrap_or_default().split_whitespace().collect();
        if events.is_empty() {
            events.push("");
        }
        for event in events {
            if event == "*" {
                self.chart.leave_out("the wildcard transition `*`", node);
                continue;
            }
            let event = event.trim_end_matches(".*");
            let finished = event.strip_prefix("done.state.").and_then(|id| self.by_id.get(id));
            let (trigger, action) = match ours(element, "trigger") {
                Some(trigger) => (trigger, name_behind(event, ours(element, "action"))),
                None => (if finished.is_some() { "" } else { event }, String::new()),
            };
            let label =
                Label { trigger: trigger.to_owned(), condition: condition.to_owned(), action };
            let arrow = Arrow { target, label, on_done: finished.is_some() };
            self.chart.add_arrow(finished.copied().unwrap_or(node), arrow)?;
        }
        Ok(())
    }

    fn target(&self, node: usize, ids: Option<&str>) -> Result<Option<usize>, ImportError> {
        let ids = ids.unwrap_or_default().trim();
        match self.by_id.get(ids) {
            Some(&target) => Ok(Some(target)),
            None if ids.is_empty() => Ok(None),
            None if ids.contains(' ') => {
                Err(ImportError::unsupported("a fork into parallel states", ids))
            }
            None => Err(self.chart.unknown_target(node, ids)),
        }
    }

    fn leave_out(&mut self, element: Element, node: usize) {
        self.chart.leave_out(&format!("`<{}>`", element.tag_name().name()), node);
    }
}

/// An SCXML element's name. Files written by hand often leave the namespace out.
fn tag<'a>(element: Element<'a, 'a>) -> Option<&'a str> {
    let name = element.tag_name();
    name.namespace().is_none_or(|namespace| namespace == SCXML_NAMESPACE).then(|| name.name())
}

fn ours<'a>(element: Element<'a, 'a>, attribute: &str) -> Option<&'a str> {
    element.attribute((OUR_NAMESPACE, attribute))
}

fn children<'a>(element: Element<'a, 'a>) -> impl Iterator<Item = Element<'a, 'a>> {
    element.children().filter(Element::is_element)
}

/// The `<` and the name of an element, since the whole of it may be most of the file.
fn span(element: Element) -> Span {
    let start = element.range().start;
    Span::new(start, start + 1 + element.tag_name().name().len())
}

fn literal(expression: &str) -> Value {
    let quoted = expression.trim().strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    quoted.map_or_else(|| serde_json::from_str(expression).unwrap_or_default(), Value::from)
}
