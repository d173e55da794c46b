//! The enums in storage, each of which may be a machine's state.

use std::collections::HashSet;

use super::Code;
use crate::solidity::ast::Node;

/// How many structs, mappings and arrays deep an enum is looked for. A struct may contain itself.
const MAX_NESTING: usize = 4;

pub struct Holder<'a> {
    /// The state variable that it is, or is in.
    pub root: Node<'a>,
    /// That variable, or the field of `record`.
    pub leaf: Node<'a>,
    pub record: Option<Node<'a>>,
    /// The type of each key and index on the way to it. With none it is contract-wide.
    pub keys: Vec<String>,
    pub enumeration: Node<'a>,
    pub members: Vec<&'a str>,
}

impl<'a> Holder<'a> {
    pub fn all(code: &Code<'a>) -> Vec<Self> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let is_stored = |it: &Node| !it.flag("constant") && it.string("mutability") != "immutable";
        for root in code.members("VariableDeclaration").filter(is_stored) {
            let mut pending = vec![(root.get("typeName"), root, None, Vec::new(), 0)];
            while let Some((kind, leaf, record, keys, depth)) = pending.pop() {
                let keyed = |inner, key| {
                    (kind.get(inner), leaf, record, [&keys[..], &[key]].concat(), depth + 1)
                };
                match (kind.kind(), code.program.referenced(kind)) {
                    _ if depth > MAX_NESTING => {}
                    ("Mapping", _) => {
                        pending.push(keyed("valueType", kind.get("keyType").type_name()))
                    }
                    ("ArrayTypeName", _) => pending.push(keyed("baseType", "uint256".into())),
                    (_, Some(named)) if named.kind() == "EnumDefinition" => {
                        let members = named.list("members").map(Node::name).collect();
                        found.push(Self { root, leaf, record, keys, enumeration: named, members });
                    }
                    (_, Some(named))
                        if named.kind() == "StructDefinition" && seen.insert(named.id()) =>
                    {
                        let field = |it: Node<'a>| {
                            (it.get("typeName"), it, Some(named), keys.clone(), depth + 1)
                        };
                        pending.extend(named.list("members").rev().map(field));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    pub fn is_keyed(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Such as `stage` or `orders[].state`.
    pub fn path(&self) -> String {
        let field = self.record.map(|_| format!(".{}", self.leaf.name())).unwrap_or_default();
        format!("{}{}{field}", self.root.name(), "[]".repeat(self.keys.len()))
    }

    pub fn is_of_its_type(&self, node: Node) -> bool {
        is_of_type(node, "t_enum$", self.enumeration)
    }

    pub fn is_its_record(&self, node: Node) -> bool {
        self.record.is_some_and(|record| is_of_type(node, "t_struct$", record))
    }

    /// Whether an expression names it, in storage or in a copy of its struct.
    pub fn is_named_by(&self, node: Node) -> bool {
        self.is_of_its_type(node)
            && without_indices(node).0["referencedDeclaration"] == self.leaf.id()
    }

    /// The first key in a place such as `orders[id].price`, if that place is in its variable.
    pub fn key_in<'t>(&self, place: &'t str) -> Option<&'t str> {
        let rest = place.strip_prefix(self.root.name())?.strip_prefix('[')?;
        let mut depth = 0;
        let closes = |character| {
            depth += i32::from(character == '[') - i32::from(character == ']');
            depth < 0
        };
        rest.find(closes).map(|end| &rest[..end])
    }
}

/// The `a.b` of `a.b[i][j]`.
pub fn without_indices(mut node: Node) -> Node {
    while node.kind() == "IndexAccess" {
        node = node.get("baseExpression");
    }
    node
}

/// The id of such a type goes on with its name and the id of its definition.
fn is_of_type(node: Node, kind: &str, definition: Node) -> bool {
    let id = node.type_id().strip_prefix(kind).and_then(|rest| rest.rsplit_once('$'));
    id.is_some_and(|(_, id)| id.split('_').next() == Some(&definition.id().to_string()))
}
