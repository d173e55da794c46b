//! Reads a Mermaid state diagram, a statement a line.

use std::collections::HashMap;

use super::lines::{Line, is_header, lines};
use super::text::{read_label, unescape};
use crate::exchange::chart::{Arrow, Chart, ROOT};
use crate::exchange::graph::Label;
use crate::exchange::{ImportError, MAX_NESTING, design};
use crate::text::Span;

const TERMINAL: &str = "[*]";

pub fn import(text: &str) -> Result<Chart, ImportError> {
    let mut reader = Reader {
        chart: Chart::new(),
        by_id: HashMap::new(),
        open: Vec::new(),
        block: None,
        last_declared: None,
        span: Span::default(),
    };
    for (line, span) in lines(text) {
        reader.span = span;
        reader.line(line).map_err(|error| error.or_at(span))?;
    }
    if let Some(Block { end, span, .. }) = reader.block {
        return Err(ImportError::new(format!("this is never closed with `{end}`")).or_at(span));
    }
    match reader.open.last() {
        Some(&(_, span)) => Err(ImportError::new("this `{` is never closed").or_at(span)),
        None => Ok(reader.chart),
    }
}

struct Reader<'a> {
    chart: Chart,
    by_id: HashMap<&'a str, usize>,
    /// The nested states whose `{` is still open.
    open: Vec<(usize, Span)>,
    block: Option<Block>,
    last_declared: Option<usize>,
    span: Span,
}

/// Lines of prose that describe a node.
#[derive(Clone, Copy)]
struct Block {
    node: usize,
    end: &'static str,
    span: Span,
}

impl<'a> Reader<'a> {
    fn line(&mut self, line: Line<'a>) -> Result<(), ImportError> {
        match (line, self.block) {
            (Line::Title(title), _) => {
                let unquoted = |_| title.trim_matches(['\'', '"']).to_owned();
                self.chart.nodes[ROOT].name = serde_json::from_str(title).unwrap_or_else(unquoted);
            }
            (Line::Design(json), _) => self.chart.design = Some(design::parse(json)?),
            (Line::Statement(prose), Some(block)) => self.prose(prose, block),
            (Line::Statement(statement), None) => self.statement(statement)?,
        }
        Ok(())
    }

    fn prose(&mut self, line: &str, block: Block) {
        let last = line.strip_suffix(block.end);
        self.block = last.is_none().then_some(block);
        self.describe(block.node, last.unwrap_or(line));
    }

    fn statement(&mut self, line: &'a str) -> Result<(), ImportError> {
        if let Some((source, rest)) = line.split_once("-->")
            && let Some((source, "")) = reference(source)
        {
            return self.arrow(source, rest);
        }
        let (word, rest) = line.split_at(
            line.find(|c: char| c.is_whitespace() || c == ':' || c == '{').unwrap_or(line.len()),
        );
        let rest = rest.trim();
        let after_colon = rest.trim_start_matches(':');
        let is_keyword = !rest.is_empty() && !rest.starts_with(':');
        match word.to_lowercase().as_str() {
            _ if is_header(word) && rest.is_empty() => {}
            "state" if is_keyword => self.declaration(rest)?,
            "note" if is_keyword => self.note(rest)?,
            "direction" | "hide" | "scale" if is_keyword => {}
            "classdef" | "class" | "style" | "click" if is_keyword => self.leave_out_styles(),
            "title" if is_keyword => self.chart.nodes[ROOT].name = unescape(rest),
            "acctitle" => self.describe(ROOT, after_colon),
            "accdescr" => match rest.strip_prefix('{') {
                Some(first) => self.prose(first, Block { node: ROOT, end: "}", span: self.span }),
                None => self.describe(ROOT, after_colon),
            },
            "" if rest == "{" => self.enter(self.last_declared.ok_or_else(unreadable)?)?,
            "}" if rest.is_empty() => {
                self.open.pop().ok_or_else(|| ImportError::new("this `}` closes nothing"))?;
            }
            "--" => {
                let name = &self.chart.nodes[self.scope()].name;
                return Err(ImportError::unsupported("a parallel state", name));
            }
            _ => self.described_state(line)?,
        }
        Ok(())
    }

    fn arrow(&mut self, source: &'a str, rest: &'a str) -> Result<(), ImportError> {
        let (target, rest) = reference(rest).ok_or_else(unreadable)?;
        let text =
            if rest.is_empty() { "" } else { rest.strip_prefix(':').ok_or_else(unreadable)? };
        if text.contains("-->") {
            return Err(ImportError::new("write each transition on a line of its own"));
        }
        let (label, arguments) = read_label(text);
        for arguments in arguments {
            self.chart
                .notes
                .add(format!("Left out the arguments `{arguments}`: they have no types."));
        }
        let is_bare = label == Label::default();
        let scope = self.scope();
        match (source, target) {
            (TERMINAL, TERMINAL) => self.chart.leave_out("the arrow from start to end", scope),
            (TERMINAL, target) => {
                let target = self.node(target)?;
                let is_first = self.chart.nodes[scope].initial.is_none();
                if scope == ROOT && !(is_first && is_bare) {
                    self.chart.starts.push((target, label));
                    return Ok(());
                }
                self.chart.nodes[scope].initial.get_or_insert(target);
                if !(is_first && is_bare) {
                    self.chart.leave_out("the further starts and start labels", scope);
                }
            }
            (source, target) => {
                let source = self.node(source)?;
                let target = match target {
                    TERMINAL if is_bare && !self.chart.nodes[source].is_choice => {
                        self.chart.nodes[source].is_final = true;
                        return Ok(());
                    }
                    TERMINAL => self.end_state()?,
                    target => self.node(target)?,
                };
                self.chart
                    .add_arrow(source, Arrow { target: Some(target), label, on_done: is_bare })?;
            }
        }
        Ok(())
    }

    /// A labelled arrow to `[*]` is a real step, so it needs a state to arrive in.
    fn end_state(&mut self) -> Result<usize, ImportError> {
        let scope = self.scope();
        let nodes = &self.chart.nodes;
        if let Some(end) =
            nodes.iter().position(|node| node.parent == scope && node.name == "Ended")
        {
            return Ok(end);
        }
        let end = self.chart.add_node("Ended".to_owned(), scope)?;
        self.chart.nodes[end].is_final = true;
        self.chart.notes.add("Labelled arrows to `[*]` now lead to the final state `Ended`.");
        Ok(end)
    }

    /// What follows the word `state`.
    fn declaration(&mut self, text: &'a str) -> Result<(), ImportError> {
        let (text, opens) = text.strip_suffix('{').map_or((text, false), |text| (text, true));
        let aliased = text.strip_prefix('"').and_then(|text| {
            let (name, rest) = text.split_once('"')?;
            Some((Some(name), rest.trim_start().strip_prefix("as")?))
        });
        let (name, text) = aliased.unwrap_or((None, text));
        let (id, rest) = reference(text).ok_or_else(unreadable)?;
        let node = self.node(id)?;
        let second_name = rest.strip_prefix("as ").map(|name| name.trim().trim_matches('"'));
        if let Some(name) = name.or(second_name) {
            self.chart.nodes[node].name = unescape(name);
        }
        match rest.trim_matches(['<', '>', '[', ']']) {
            "choice" => self.chart.nodes[node].is_choice = true,
            "fork" | "join" => return Err(ImportError::unsupported("a fork or join", id)),
            "history" | "deepHistory" => {
                return Err(ImportError::unsupported("a history state", id));
            }
            _ if rest.is_empty() || second_name.is_some() => {}
            _ => self.describe(node, rest.strip_prefix(':').ok_or_else(unreadable)?),
        }
        self.last_declared = Some(node);
        if opens { self.enter(node) } else { Ok(()) }
    }

    fn described_state(&mut self, line: &'a str) -> Result<(), ImportError> {
        let (id, rest) = reference(line).ok_or_else(unreadable)?;
        if !rest.is_empty() && !rest.starts_with(':') {
            return Err(unreadable());
        }
        let node = self.node(id)?;
        self.describe(node, rest.trim_start_matches(':'));
        Ok(())
    }

    fn note(&mut self, text: &'a str) -> Result<(), ImportError> {
        if let Some((floating, _)) = text.strip_prefix('"').and_then(|text| text.split_once('"')) {
            self.describe(ROOT, floating);
            return Ok(());
        }
        let about = text.split_once(" of ").and_then(|(_, rest)| reference(rest));
        let (id, rest) = about.ok_or_else(unreadable)?;
        let node = self.node(id)?;
        match rest.strip_prefix(':') {
            Some(note) => self.describe(node, note),
            None => self.prose(rest, Block { node, end: "end note", span: self.span }),
        }
        Ok(())
    }

    fn describe(&mut self, node: usize, text: &str) {
        let description = &mut self.chart.nodes[node].description;
        if !description.is_empty() && !text.trim().is_empty() {
            description.push('\n');
        }
        description.push_str(&unescape(text));
    }

    fn leave_out_styles(&mut self) {
        self.chart.leave_out("the styles and links", ROOT);
    }

    fn enter(&mut self, node: usize) -> Result<(), ImportError> {
        self.open.push((node, self.span));
        if self.open.len() > MAX_NESTING { Err(ImportError::too_deep()) } else { Ok(()) }
    }

    fn scope(&self) -> usize {
        self.open.last().map_or(ROOT, |&(node, _)| node)
    }

    /// As in Mermaid, a state exists once it is mentioned, and moves into a block that mentions it.
    fn node(&mut self, id: &'a str) -> Result<usize, ImportError> {
        if id.ends_with("[H]") || id.ends_with("[H*]") {
            return Err(ImportError::unsupported("a history state", id));
        }
        let scope = self.scope();
        let Some(&node) = self.by_id.get(id) else {
            let node = self.chart.add_node(id.to_owned(), scope)?;
            self.by_id.insert(id, node);
            return Ok(node);
        };
        if self.chart.nodes[node].parent == ROOT && self.open.iter().all(|&(open, _)| open != node)
        {
            self.chart.nodes[node].parent = scope;
        }
        Ok(node)
    }
}

/// A state's identifier and what follows it, with any `:::class` between them skipped.
fn reference(text: &str) -> Option<(&str, &str)> {
    fn first_word(text: &str) -> (&str, &str) {
        let ends_word = |c: char| c.is_whitespace() || ":<{}\"".contains(c);
        let (word, rest) = text.split_at(text.find(ends_word).unwrap_or(text.len()));
        (word, rest.trim())
    }
    let (id, rest) = first_word(text.trim());
    let rest = rest.strip_prefix(":::").map_or(rest, |class| first_word(class.trim_start()).1);
    (!id.is_empty() && !id.contains("->")).then_some((id, rest))
}

fn unreadable() -> ImportError {
    ImportError::new("cannot read this line of Mermaid; a transition is written `A --> B : label`")
}
