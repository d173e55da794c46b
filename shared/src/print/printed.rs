//! A printed contract, and the way from its text back to the machine.

use std::collections::BTreeMap;

use super::retype::BodyPlace;
use crate::fsm::Element;
use crate::text::Span;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Printed {
    pub source: String,
    /// In the order of their starts. They nest, and transitions that act alike share their spans.
    pub parts: Vec<Part>,
    pub holes: Vec<Hole>,
    pub names: Names,
    /// A sentence for each thing that is not printed as it was written, such as an awkward name.
    pub notes: Vec<String>,
    /// What every snippet can use.
    pub members: Vec<Named>,
    /// What the snippets of a function, or with `Element::Contract` the constructor, can use too.
    pub locals: BTreeMap<Element, Vec<Named>>,
    pub(super) bodies: Vec<BodyPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub span: Span,
    /// Constants, structs, enums, errors and the constructor belong to `Element::Contract`.
    pub element: Element,
    pub role: Role,
}

/// An index is one into the list that the machine has the thing in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// All of a function, variable, event, item or state, with its comment.
    Declaration,
    /// A function's statements. The printed `Emit` may lie among them.
    Body,
    Caller(usize),
    /// An item's `key.value`.
    Key,
    /// A state's name, where a function tests for it.
    StateCheck,
    /// The statements that check and make a transition, or that create an item.
    Move,
    Guard,
    /// A guard `a == b`, printed as `a != b` before a revert.
    NegatedGuard,
    After,
    Before,
    /// The statements that emit a function's triggers.
    Emit,
    EventValue(usize),
    InitialValue,
    Constructor,
    ConstructorBody,
    BaseCall(usize),
    Constant(usize),
    ConstantValue(usize),
    Struct(usize),
    Enum(usize),
    Error(usize),
}

/// Something that the machine leaves open. The function that holds it always reverts; for one
/// outside any function, the constructor does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hole {
    pub element: Element,
    pub kind: HoleKind,
    /// A sentence, with names between backticks.
    pub message: String,
    /// The comment that marks it.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HoleKind {
    /// It is absent, or is not a whole run of statements.
    Body,
    /// A condition only in words, or a guard or deadline that is not one expression.
    Guard,
    Caller,
    /// It is not known which item a function means.
    Key,
    EventValue,
    /// An initial value or a constant's value.
    Value,
    Type,
    Base,
    /// A state that is not defined, or a transition with no action.
    Reference,
}

/// The identifiers in the source. Each list runs parallel to the machine's; `functions` and
/// `events` go on with those that transitions name and the machine does not declare.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Names {
    pub contract: String,
    /// The machines whose state is stored. A contract-wide machine of one state is not.
    pub machines: Vec<MachineNames>,
    pub variables: Vec<String>,
    pub functions: Vec<String>,
    pub events: Vec<String>,
    pub constants: Vec<String>,
    pub structs: Vec<String>,
    pub enums: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MachineNames {
    pub enum_name: String,
    /// In the enum's order: a state's index, or `None` for an item that does not exist yet.
    pub members: Vec<(Option<usize>, String)>,
    /// The state variable, or for an item the struct's field.
    pub variable: String,
    pub item: Option<ItemNames>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ItemNames {
    /// Its place in `Fsm::items`.
    pub index: usize,
    pub struct_name: String,
    pub collection: String,
    pub key: String,
    /// The storage reference that functions declare.
    pub reference: String,
    /// The variable that numbers new items, if one does.
    pub counter: Option<String>,
}

/// A name that a snippet can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub name: String,
    pub kind: NameKind,
    /// A value's type. For anything else, what follows its name: `(uint256 id)` or `{ A, B }`.
    pub type_name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NameKind {
    /// A parameter, a named result, or an item's key or storage reference.
    Local,
    Variable,
    Constant,
    Function,
    Event,
    Error,
    Struct,
    Enum,
}

impl std::fmt::Display for Named {
    /// As it would be declared, less its attributes.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { name, kind, type_name } = self;
        match kind {
            NameKind::Local | NameKind::Variable => write!(formatter, "{type_name} {name}"),
            NameKind::Constant => write!(formatter, "{type_name} constant {name}"),
            NameKind::Function => write!(formatter, "function {name}{type_name}"),
            NameKind::Event => write!(formatter, "event {name}{type_name}"),
            NameKind::Error => write!(formatter, "error {name}{type_name}"),
            NameKind::Struct => write!(formatter, "struct {name} {type_name}"),
            NameKind::Enum => write!(formatter, "enum {name} {type_name}"),
        }
    }
}

impl Printed {
    /// The parts that hold a byte, or that end just before it, from the innermost outwards.
    pub fn parts_at(&self, offset: usize) -> Vec<&Part> {
        let holds = |part: &&Part| (part.span.start..=part.span.end).contains(&offset);
        let mut parts: Vec<_> = self.parts.iter().filter(holds).collect();
        parts.sort_by_key(|part| part.span.end - part.span.start);
        parts
    }

    pub fn part_at(&self, offset: usize) -> Option<&Part> {
        self.parts_at(offset).first().copied()
    }

    pub fn part(&self, element: Element, role: Role) -> Option<&Part> {
        self.parts.iter().find(|part| part.element == element && part.role == role)
    }

    /// An element's outermost spans, in order.
    pub fn spans_of(&self, element: Element) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for part in self.parts.iter().filter(|part| part.element == element) {
            if spans.last().is_none_or(|last| last.end <= part.span.start) {
                spans.push(part.span);
            }
        }
        spans
    }

    /// The names in scope in a function, or with `Element::Contract` in the constructor.
    pub fn scope(&self, function: Element) -> impl Iterator<Item = &Named> {
        self.locals.get(&function).into_iter().flatten().chain(&self.members)
    }
}
