//! Brings a text up to date with a machine, and leaves the rest as its author wrote it.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::places::Node;
use super::write::{Printer, to_value};
use super::{Document, read, write};
use crate::fsm::Fsm;
use crate::fsm::code::comment_length;

/// `old_text` with only the values that differ changed. A text that holds no machine is replaced.
pub fn rewrite(old_text: &str, fsm: &Fsm) -> String {
    rewrite_read(old_text, &read(old_text), fsm)
}

/// As `rewrite`, for a text that has already been read as `document`.
pub fn rewrite_read(old_text: &str, document: &Document, fsm: &Fsm) -> String {
    let (Some(old), Some(root)) = (&document.fsm, &document.places.root) else {
        return write(fsm);
    };
    if root.children.is_empty() && old != fsm && old_text.trim() == "{}" {
        return write(fsm);
    }
    let first_key = root.children.first().map_or(root.span.end - 1, |child| child.start);
    let step = indent_after(&old_text[root.span.start..first_key]).unwrap_or("  ");
    let newline = if old_text.contains("\r\n") { "\r\n" } else { "\n" };
    let printer = Printer { text: old_text[..root.span.start].into(), newline, step };
    let mut rewriter = Rewriter { source: old_text, printer };
    rewriter.value(root, &to_value(old), &to_value(fsm), "", Some(""));
    rewriter.printer.text + &old_text[root.span.end..]
}

/// One entry of an object or a list, in the new text.
enum Entry<'a> {
    /// The written child at this index, with its value before and after if that may have changed.
    Written(usize, Option<(&'a Value, &'a Value)>),
    New(Option<&'a str>, &'a Value),
}

struct Rewriter<'a> {
    source: &'a str,
    printer: Printer<'a>,
}

impl Rewriter<'_> {
    fn value(&mut self, node: &Node, old: &Value, new: &Value, key: &str, indent: Option<&str>) {
        let written = &self.source[node.span.start..node.span.end];
        if old == new {
            return self.printer.text.push_str(written);
        }
        let entries = match (written.as_bytes()[0], old, new) {
            (b'{', Value::Object(old), Value::Object(new)) => members(node, old, new),
            (b'[', Value::Array(old), Value::Array(new)) => elements(old, new),
            _ => return self.printer.value(new, key, indent),
        };
        if (entries.is_empty() || node.children.is_empty()) && !written.contains('/') {
            return self.printer.value(new, key, indent);
        }
        self.container(node, &entries, key, indent);
    }

    fn container(&mut self, node: &Node, entries: &[Entry], key: &str, indent: Option<&str>) {
        let source = self.source;
        let count = node.children.len();
        let ends = node.children.iter().map(|child| child.node.span.end);
        let starts = node.children.iter().map(|child| child.start).chain([node.span.end - 1]);
        // Gap `i` stands before child `i`, and the last one before the closing bracket.
        let gaps = [node.span.start + 1].into_iter().chain(ends).zip(starts);
        let gaps: Vec<_> = gaps.map(|(from, to)| Gap::new(&source[from..to])).collect();
        let deeper = indent.map(|indent| format!("{indent}{}", self.printer.step));
        let inner = match count {
            0 => deeper.as_deref(),
            _ => gaps[..count].iter().find_map(|gap| indent_after(gap.written)),
        };

        self.push(&source[node.span.start..=node.span.start]);
        // The gap that follows what was printed last, if that was in the old text.
        let mut behind = Some(0);
        for (position, entry) in entries.iter().enumerate() {
            let ahead = if let Entry::Written(index, _) = entry { Some(*index) } else { None };
            self.gap(&gaps, behind, ahead, position > 0, inner);
            match *entry {
                Entry::New(name, value) => self.printer.entry(name, value, key, inner),
                Entry::Written(index, change) => {
                    let child = &node.children[index];
                    self.push(&source[child.start..child.node.span.start]);
                    let key = if child.key.is_empty() { key } else { &child.key };
                    let (old, new) = change.unwrap_or((&Value::Null, &Value::Null));
                    self.value(&child.node, old, new, key, inner);
                }
            }
            behind = ahead.map(|index| index + 1);
        }
        let trailing_comma = gaps[count].has_comma && !entries.is_empty();
        self.gap(&gaps, behind, Some(count), trailing_comma, inner.or(indent));
        self.push(&source[node.span.end - 1..node.span.end]);
    }

    /// Prints what stands between two entries. A comment stays with the entry that it is about.
    fn gap(
        &mut self,
        gaps: &[Gap],
        behind: Option<usize>,
        ahead: Option<usize>,
        comma: bool,
        indent: Option<&str>,
    ) {
        if let Some(index) = behind.filter(|_| behind == ahead) {
            return self.push(gaps[index].written);
        }
        let trailing = behind.map_or("", |index| &gaps[index].trailing);
        let is_last = ahead == Some(gaps.len() - 1);
        let leading = ahead.map(|index| gaps[index].leading.as_str());
        let leading = leading.filter(|it| is_last || it.contains(['\n', '/']));
        self.push(if comma { "," } else { "" });
        self.push(trailing);
        if trailing.contains("//") && !leading.is_some_and(|it| it.starts_with(['\r', '\n'])) {
            self.printer.gap(indent.or(Some("")), false);
            return self.push(leading.unwrap_or("").trim_start());
        }
        match leading {
            Some(leading) => self.push(leading),
            None => self.printer.gap(indent, comma || gaps[0].written == " "),
        }
    }

    fn push(&mut self, text: &str) {
        self.printer.text.push_str(text);
    }
}

/// The space, comments and comma between two entries.
struct Gap<'a> {
    written: &'a str,
    has_comma: bool,
    /// What is on the line of the entry before, less the comma.
    trailing: String,
    /// The rest, less the comma.
    leading: String,
}

impl<'a> Gap<'a> {
    fn new(written: &'a str) -> Self {
        let (mut kept, mut line_end, mut has_comma) = (String::new(), None, false);
        let mut rest = written;
        while let Some(next) = rest.chars().next() {
            let length = comment_length(rest).unwrap_or(next.len_utf8());
            match next {
                ',' => has_comma = true,
                '\r' | '\n' if line_end.is_none() => line_end = Some(kept.len()),
                _ => {}
            }
            kept.push_str(if next == ',' { "" } else { &rest[..length] });
            rest = &rest[length..];
        }
        let leading = kept.split_off(line_end.unwrap_or(0));
        Self { written, has_comma, trailing: kept, leading }
    }
}

/// The indentation of the line that `gap` ends on, if it starts one.
fn indent_after(gap: &str) -> Option<&str> {
    let (_, line) = gap.rsplit_once('\n')?;
    Some(&line[..line.len() - line.trim_start().len()])
}

fn members<'a>(
    node: &Node,
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> Vec<Entry<'a>> {
    let children = node.children.iter().enumerate();
    let written: HashMap<&str, usize> = children.map(|(index, it)| (&*it.key, index)).collect();
    // Each entry is sorted by the written child that it is or that it follows.
    let mut entries = Vec::new();
    for (index, child) in node.children.iter().enumerate() {
        let change = match (old.get(&*child.key), new.get(&*child.key)) {
            (Some(_), None) => continue,
            (None, None) => None,
            (old, Some(new)) => Some((old.unwrap_or(&Value::Null), new)),
        };
        entries.push((Some(index), Entry::Written(index, change)));
    }
    let mut previous = None;
    for (key, value) in new {
        match written.get(key.as_str()) {
            Some(&index) => previous = Some(index),
            None if old.get(key) == Some(value) => {}
            None => entries.push((previous, Entry::New(Some(key), value))),
        }
    }
    entries.sort_by_key(|(anchor, _)| *anchor);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// Pairs elements by name or by value, and then each that is left with the old one in its place.
fn elements<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<Entry<'a>> {
    let identity = |value: &'a Value| value.get("name").unwrap_or(value);
    let mut unpaired: HashMap<&Value, Vec<usize>> = HashMap::new();
    for (index, value) in old.iter().enumerate().rev() {
        unpaired.entry(identity(value)).or_default().push(index);
    }
    let pairs: Vec<_> = new.iter().map(|value| unpaired.get_mut(identity(value))?.pop()).collect();
    let mut free = vec![true; old.len()];
    pairs.iter().flatten().for_each(|&index| free[index] = false);

    let mut next = 0;
    let entries = new.iter().zip(pairs).map(|(value, pair)| {
        let in_place = || free.get_mut(next).is_some_and(std::mem::take).then_some(next);
        let Some(index) = pair.or_else(in_place) else { return Entry::New(None, value) };
        next = index + 1;
        Entry::Written(index, Some((&old[index], value)))
    });
    entries.collect()
}
