//! Where each part of a machine stands in its text.

use std::borrow::Cow;

use crate::fsm::{Element, TransitionId};
use crate::text::Span;

/// A JSON value's place, and those of the values inside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub span: Span,
    pub children: Vec<Child>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Child {
    /// The key in its standard spelling. It is empty in a list.
    pub key: Cow<'static, str>,
    /// Where the key starts, or in a list the value.
    pub start: usize,
    pub node: Node,
}

impl Node {
    fn child(&self, step: &str) -> Option<&Node> {
        let child = match step.parse::<usize>() {
            Ok(index) => self.children.get(index),
            Err(_) => self.children.iter().find(|child| child.key == step),
        };
        child.map(|child| &child.node)
    }

    /// A caret just after a value counts as in it.
    fn child_at(&self, byte: usize) -> Option<(usize, &Child)> {
        let index = self.children.partition_point(|child| child.start <= byte).checked_sub(1)?;
        Some((index, &self.children[index])).filter(|(_, child)| byte <= child.node.span.end)
    }
}

/// The places in the text that a machine was read from. There are none if it could not be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Places {
    pub(super) root: Option<Node>,
}

impl Places {
    /// The whole of an element, from brace to brace.
    pub fn span(&self, element: Element) -> Option<Span> {
        let pointer = pointer_to(element);
        let node = pointer.split('/').skip(1).try_fold(self.root.as_ref()?, Node::child)?;
        Some(node.span)
    }

    /// The innermost element around a byte.
    pub fn element_at(&self, byte: usize) -> Option<Element> {
        let root = self.root.as_ref().filter(|it| (it.span.start..=it.span.end).contains(&byte))?;
        let in_section = || {
            let (_, section) = root.child_at(byte)?;
            let (index, entry) = section.node.child_at(byte)?;
            Some(match section.key.as_ref() {
                "states" => {
                    match entry.node.child("transitions").and_then(|it| it.child_at(byte)) {
                        Some((at, _)) => {
                            Element::Transition(TransitionId { state: index, index: at })
                        }
                        None => Element::State(index),
                    }
                }
                "variables" => Element::Variable(index),
                "functions" => Element::Function(index),
                "events" => Element::Event(index),
                "items" => Element::Item(index),
                _ => return None,
            })
        };
        Some(in_section().unwrap_or(Element::Contract))
    }

    /// The value at a JSON pointer such as `/states/0/name`, or the nearest one around it.
    pub fn nearest(&self, pointer: &str) -> Option<Span> {
        let root = self.root.as_ref()?;
        let steps = pointer.split('/').skip(1);
        let path = steps.scan(root, |node, step| node.child(step).inspect(|child| *node = child));
        // Marking the whole file would say nothing, so its opening brace stands for it.
        Some(path.last().map_or(Span::new(root.span.start, root.span.start + 1), |node| node.span))
    }
}

pub(crate) fn pointer_to(element: Element) -> String {
    match element {
        Element::Contract => String::new(),
        Element::State(index) => format!("/states/{index}"),
        Element::Transition(id) => format!("/states/{}/transitions/{}", id.state, id.index),
        Element::Variable(index) => format!("/variables/{index}"),
        Element::Function(index) => format!("/functions/{index}"),
        Element::Event(index) => format!("/events/{index}"),
        Element::Item(index) => format!("/items/{index}"),
    }
}
