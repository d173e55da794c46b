//! Finds things in solc's JSON syntax trees, and hides how its versions differ.

use std::collections::HashMap;

use serde_json::Value;

use crate::text::Span;

#[derive(Clone, Copy)]
pub struct SourceUnit<'a> {
    pub ast: &'a Value,
    pub text: &'a str,
}

/// A node of a tree. What is missing reads as empty.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub fn get(self, key: &str) -> Self {
        Self(&self.0[key])
    }

    pub fn present(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    pub fn string(self, key: &str) -> &'a str {
        self.0[key].as_str().unwrap_or_default()
    }

    pub fn flag(self, key: &str) -> bool {
        self.0[key] == true
    }

    pub fn list(self, key: &str) -> impl DoubleEndedIterator<Item = Self> + Clone + use<'a> {
        self.0[key].as_array().map_or(&[][..], Vec::as_slice).iter().map(Self)
    }

    pub fn kind(self) -> &'a str {
        self.string("nodeType")
    }

    pub fn name(self) -> &'a str {
        self.string("name")
    }

    pub fn id(self) -> i64 {
        self.0["id"].as_i64().unwrap_or(-1)
    }

    pub fn type_id(self) -> &'a str {
        self.get("typeDescriptions").string("typeIdentifier")
    }

    /// As Solidity writes it, without `struct`, `contract` and the like, or a data location.
    pub fn type_name(self) -> String {
        const NOISE: [&str; 9] = [
            "struct", "enum", "contract", "memory", "calldata", "storage", "pointer", "ref",
            "payable",
        ];
        let written = self.get("typeDescriptions").string("typeString").replace('[', " [");
        written.split(' ').filter(|word| !NOISE.contains(word)).collect()
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        self.get("parameters").list("parameters")
    }

    pub fn results(self) -> impl Iterator<Item = Self> + use<'a> {
        self.get("returnParameters").list("parameters")
    }

    pub fn is_read_only(self) -> bool {
        matches!(self.string("stateMutability"), "view" | "pure")
    }

    /// The `a` of `a[i].b`.
    pub fn root(self) -> Self {
        match self.kind() {
            "IndexAccess" => self.get("baseExpression").root(),
            "MemberAccess" => self.get("expression").root(),
            _ => self,
        }
    }

    pub fn parameter_types(self) -> Vec<String> {
        self.parameters().map(Self::type_name).collect()
    }

    /// Constructors, `receive` and `fallback` go by those words.
    pub fn function_name(self) -> &'a str {
        match (self.flag("isConstructor"), self.name(), self.string("kind")) {
            (true, ..) => "constructor",
            (_, "", "") => "fallback",
            (_, "", kind) => kind,
            (_, name, _) => name,
        }
    }

    /// The nodes directly inside this one.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let fields = self.0.as_object().into_iter().flat_map(|object| object.values());
        let values = fields.flat_map(|field| match field {
            Value::Array(items) => items.as_slice(),
            single => std::slice::from_ref(single),
        });
        values.map(Self).filter(|child| !child.kind().is_empty())
    }

    /// Its bytes and the number of its file.
    pub fn place(self) -> Option<(Span, usize)> {
        let mut numbers = self.string("src").split(':').map(|number| number.parse().ok());
        let (start, length, file): (usize, _, _) =
            (numbers.next()??, numbers.next()??, numbers.next()??);
        Some((Span::new(start, start.saturating_add(length)), file))
    }
}

/// A source and its imports.
pub(crate) struct Program<'a> {
    /// Everything declared in a file or a contract, with what it is declared in.
    declarations: HashMap<i64, (Node<'a>, Node<'a>)>,
    texts: HashMap<usize, &'a str>,
    own_file: Option<usize>,
}

impl<'a> Program<'a> {
    pub fn new(own: SourceUnit<'a>, imports: &[SourceUnit<'a>]) -> Self {
        let file = |unit: &SourceUnit| Node(unit.ast).place().map(|(_, file)| file);
        let units = || imports.iter().chain([&own]);
        let mut declarations = HashMap::new();
        let mut scopes: Vec<_> = units().map(|unit| Node(unit.ast)).collect();
        while let Some(scope) = scopes.pop() {
            declarations.extend(scope.list("nodes").map(|node| (node.id(), (node, scope))));
            scopes.extend(scope.list("nodes"));
        }
        let texts = units().filter_map(|unit| Some((file(unit)?, unit.text))).collect();
        Self { declarations, texts, own_file: file(&own) }
    }

    /// What a name refers to, unless that is local or built in.
    pub fn referenced(&self, name: Node) -> Option<Node<'a>> {
        self.declaration(name.0["referencedDeclaration"].as_i64()?)
    }

    pub fn scope(&self, declaration: Node) -> Option<Node<'a>> {
        self.declarations.get(&declaration.id()).map(|(_, scope)| *scope)
    }

    /// The contract itself, then its bases from the most derived.
    pub fn lineage(&self, contract: Node) -> Vec<Node<'a>> {
        let ids = contract.list("linearizedBaseContracts");
        ids.filter_map(|id| self.declaration(id.0.as_i64()?)).collect()
    }

    /// The members of the expression's type, if that is an enum.
    pub fn enum_members(&self, expression: Node) -> Option<Vec<&'a str>> {
        let (_, id) = expression.type_id().strip_prefix("t_enum$")?.rsplit_once('$')?;
        Some(self.declaration(id.parse().ok()?)?.list("members").map(Node::name).collect())
    }

    pub fn text(&self, node: Node) -> &'a str {
        let slice = |(span, file): (Span, usize)| self.texts.get(&file)?.get(span.start..span.end);
        node.place().and_then(slice).unwrap_or_default()
    }

    pub fn own_span(&self, node: Node) -> Option<Span> {
        node.place().filter(|(_, file)| Some(*file) == self.own_file).map(|(span, _)| span)
    }

    pub fn declaration(&self, id: i64) -> Option<Node<'a>> {
        self.declarations.get(&id).map(|(node, _)| *node)
    }
}
