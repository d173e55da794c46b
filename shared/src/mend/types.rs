//! Solidity types, read from their proper spelling or from the loose ones that models use.

use std::fmt;

use super::code::{Code, Tokens, among};
pub use crate::print::text::identifier::is_elementary_type as is_elementary;

/// No real type is longer, and the bound keeps the recursion shallow.
pub const MAX_TYPE_TOKENS: usize = 64;
pub const LOCATIONS: &str = "memory calldata storage";
pub const ATTRIBUTES: &str = "public private internal external constant immutable indexed override";
const FILLERS: &str = "( ) < > >> , : { } of from a an struct enum contract static";
const ARROWS: &str = "=> -> to";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// An elementary type, a struct, an enum or a contract.
    Named(String),
    /// With its length, if that is fixed.
    Array(Box<Type>, String),
    Mapping(Box<Type>, Box<Type>),
    /// Some integer, as a literal or arithmetic shows. It is declared as `uint256`.
    Number,
    Unknown,
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self::Named(name.into())
    }

    pub fn array(element: Self) -> Self {
        Self::Array(element.into(), String::new())
    }

    pub fn mapping(key: Self, value: Self) -> Self {
        Self::Mapping(key.into(), value.into())
    }

    /// The type that `code` properly spells at `start`, and the token after it.
    pub fn at(code: &Code, start: usize) -> Option<(Self, usize)> {
        let word = code.at(start);
        let (mut found, mut end) = if word == "mapping" {
            let inside = code.inside(start + 1).filter(|it| it.len() <= MAX_TYPE_TOKENS)?;
            let [key, value] = <[Tokens; 2]>::try_from(code.split(inside, "=>")).ok()?;
            let side = |side: Tokens| {
                let (found, end) = Self::at(code, side.start)?;
                (end + usize::from(code.is_name(end)) == side.end).then_some(found)
            };
            (Self::mapping(side(key)?, side(value)?), code.next(start + 1))
        } else if code.reads(start, "address payable") {
            (Self::named("address payable"), start + 2)
        } else if code.is_name(start) {
            (Self::named(if word == "uint" { "uint256" } else { word }), start + 1)
        } else {
            return None;
        };
        while code.at(end) == "[" && end - start <= MAX_TYPE_TOKENS {
            found = Self::Array(found.into(), code.slice(code.inside(end)?).into());
            end = code.next(end);
        }
        Some((found, end))
    }

    /// What a text means, however it is worded. `is_declared` tells the machine's own type names.
    pub fn read(text: &str, is_declared: &dyn Fn(&str) -> bool) -> Self {
        let code = Code::new(text);
        if code.len() > MAX_TYPE_TOKENS {
            return Self::Unknown;
        }
        if code.reads(0, "Counters . Counter") {
            return Self::named("uint256");
        }
        if let Some((found, end)) = Self::at(&code, 0)
            && (end..code.len()).all(|at| among(LOCATIONS, code.at(at)))
        {
            return found.respelt(is_declared);
        }
        let is_noise = |word| [FILLERS, LOCATIONS, ATTRIBUTES].iter().any(|it| among(it, word));
        let words = code.all().map(|at| code.at(at)).filter(|word| !is_noise(word));
        let words: Vec<_> = words.filter(|word| *word != ";").collect();
        match loose(&words, is_declared) {
            // A declaration's name may follow its type.
            (found, []) => found,
            (found, [name]) if !is_elementary(name) && found.is_built_in() => found,
            _ => Self::Unknown,
        }
    }

    fn respelt(self, is_declared: &dyn Fn(&str) -> bool) -> Self {
        match self {
            Self::Named(name) if name == "address payable" => Self::Named(name),
            Self::Named(name) => loose(&[&name], is_declared).0,
            Self::Array(element, length) => {
                Self::Array(element.respelt(is_declared).into(), length)
            }
            Self::Mapping(key, value) => {
                Self::mapping(key.respelt(is_declared), value.respelt(is_declared))
            }
            Self::Number | Self::Unknown => self,
        }
    }

    /// Empty unless it is a named type.
    pub fn name(&self) -> &str {
        if let Self::Named(name) = self { name } else { "" }
    }

    pub fn is_address(&self) -> bool {
        matches!(self.name(), "address" | "address payable")
    }

    pub fn is_integer(&self) -> bool {
        *self == Self::Number || self.integer_bits().is_some()
    }

    /// Whether it is signed, and its width.
    fn integer_bits(&self) -> Option<(bool, u16)> {
        let unsigned = self.name().strip_prefix('u');
        let digits = unsigned.unwrap_or(self.name()).strip_prefix("int")?;
        Some((unsigned.is_none(), if digits.is_empty() { 256 } else { digits.parse().ok()? }))
    }

    /// Whether a value of the other type can be stored in this one, as far as both are known.
    pub fn holds(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Number, other) | (other, Self::Number) => other.is_integer(),
            (Self::Array(own, _), Self::Array(other, _)) => own.holds(other),
            _ => match (self.integer_bits(), other.integer_bits()) {
                (Some(own), Some(other)) => own.0 == other.0 && own.1 >= other.1,
                _ => self == other || (self.is_address() && other.is_address()),
            },
        }
    }

    /// This type, with its unknown parts taken from the other.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unknown, other) => other,
            (Self::Array(own, length), Self::Array(other, _)) => {
                Self::Array(own.or(*other).into(), length)
            }
            (Self::Mapping(key, value), Self::Mapping(other_key, other_value)) => {
                Self::mapping(key.or(*other_key), value.or(*other_value))
            }
            (own, _) => own,
        }
    }

    /// The value that it starts with, if one expression spells that.
    pub fn zero(&self) -> Option<String> {
        Some(match self.name() {
            _ if self.is_integer() => "0".into(),
            "bool" => "false".into(),
            "string" | "bytes" => "\"\"".into(),
            "address payable" => "payable(address(0))".into(),
            name if is_elementary(name) => format!("{name}(0)"),
            _ => return None,
        })
    }

    /// It is an array, a mapping or elementary.
    pub fn is_built_in(&self) -> bool {
        match self {
            Self::Named(name) => is_elementary(name) || self.is_address(),
            other => *other != Self::Unknown,
        }
    }

    pub fn is_known(&self) -> bool {
        match self {
            Self::Named(_) | Self::Number => true,
            Self::Array(element, _) => element.is_known(),
            Self::Mapping(key, value) => key.is_known() && value.is_known(),
            Self::Unknown => false,
        }
    }
}

/// Reads one type from words without punctuation, and returns the words after it.
fn loose<'a>(words: &'a [&'a str], is_declared: &dyn Fn(&str) -> bool) -> (Type, &'a [&'a str]) {
    let (key, rest) = loose_operand(words, is_declared);
    match rest {
        [arrow, rest @ ..] if among(ARROWS, arrow) => {
            let (value, rest) = loose(rest, is_declared);
            (Type::mapping(key, value), rest)
        }
        _ => (key, rest),
    }
}

fn loose_operand<'a>(
    words: &'a [&'a str],
    is_declared: &dyn Fn(&str) -> bool,
) -> (Type, &'a [&'a str]) {
    let [word, rest @ ..] = words else { return (Type::Unknown, words) };
    let lower = word.to_lowercase();
    let (mut found, mut rest) = match (lower.as_str(), rest) {
        _ if is_declared(word) => (Type::named(word), rest),
        ("mapping" | "map" | "dict" | "dictionary", _) => {
            let (key, rest) = loose_operand(rest, is_declared);
            let arrow = rest.first().is_some_and(|word| among(ARROWS, word));
            let (value, rest) = loose(&rest[usize::from(arrow)..], is_declared);
            (Type::mapping(key, value), rest)
        }
        ("array" | "list", _) => {
            let (element, rest) = loose_operand(rest, is_declared);
            (Type::array(element), rest)
        }
        ("address", ["payable", rest @ ..]) | ("payable", ["address", rest @ ..]) => {
            (Type::named("address payable"), rest)
        }
        _ => (loose_name(word, &lower, is_declared), rest),
    };
    loop {
        (found, rest) = match rest {
            ["[", "]", rest @ ..] | ["array" | "list", rest @ ..] => (Type::array(found), rest),
            ["[", length, "]", rest @ ..] => (Type::Array(found.into(), (*length).into()), rest),
            _ => return (found, rest),
        };
    }
}

fn loose_name(word: &str, lower: &str, is_declared: &dyn Fn(&str) -> bool) -> Type {
    let singular = word.strip_suffix('s').filter(|it| is_declared(it) || is_elementary(it));
    Type::named(match lower {
        "uint" | "number" | "numbers" | "integer" | "integers" | "timestamp" | "datetime" => {
            "uint256"
        }
        "boolean" | "booleans" => "bool",
        "str" | "text" => "string",
        "byte" => "bytes1",
        "addresses" => "address",
        "struct" | "enum" | "object" => return Type::Unknown,
        _ if is_elementary(lower) => lower,
        _ if crate::fsm::code::is_identifier(word) => singular.unwrap_or(word),
        _ => return Type::Unknown,
    })
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => formatter.write_str(name),
            Self::Array(element, length) => write!(formatter, "{element}[{length}]"),
            Self::Mapping(key, value) => write!(formatter, "mapping({key} => {value})"),
            Self::Number => formatter.write_str("uint256"),
            Self::Unknown => formatter.write_str("?"),
        }
    }
}
