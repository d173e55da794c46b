//! The type of an expression, and the type that its surroundings ask of it.

use super::Snippet;
use crate::mend::code::{ARITHMETIC, ASSIGNMENTS, COMPARISONS, Tokens, among};
use crate::mend::slot::Slot;
use crate::mend::types::{Type, is_elementary};

/// Expressions that nest deeper have no known type.
const MAX_NESTING: usize = 32;

/// What built-in and OpenZeppelin names yield.
const KNOWN: [(&str, &str); 7] = [
    ("address", "msg.sender tx.origin block.coinbase ecrecover _msgSender owner ownerOf"),
    (
        "uint256",
        "msg.value block.timestamp block.number block.chainid gasleft balanceOf totalSupply allowance Math.min Math.max Math.mulDiv",
    ),
    ("bool", "true false hasRole paused"),
    ("bytes32", "keccak256 sha256 blockhash"),
    ("bytes", "msg.data abi.encode abi.encodePacked bytes.concat"),
    ("string", "string.concat Strings.toString"),
    ("address payable", "payable"),
];

fn known(name: &str) -> Option<Type> {
    KNOWN.iter().find(|(_, names)| among(names, name)).map(|(found, _)| Type::named(found))
}

impl Snippet<'_> {
    pub fn type_of(&self, tokens: Tokens) -> Type {
        self.nested_type(tokens, 0)
    }

    fn nested_type(&self, tokens: Tokens, depth: usize) -> Type {
        let code = &self.code;
        let find =
            |operators| code.outermost(tokens.clone()).find(|at| among(operators, code.at(*at)));
        if tokens.is_empty() || depth > MAX_NESTING || find(ASSIGNMENTS).is_some() {
            Type::Unknown
        } else if let Some(question) = find("?") {
            let branches = code.split(question + 1..tokens.end, ":").into_iter();
            Type::common(branches.map(|branch| self.nested_type(branch, depth + 1)))
        } else if find("&& || !").or(find(COMPARISONS)).is_some() {
            Type::named("bool")
        } else if code.at(tokens.start) == "-" {
            Type::named("int256")
        } else if find(ARITHMETIC).or(find("++ --")).is_some() {
            let terms = code.split(tokens, &format!("{ARITHMETIC} ++ --")).into_iter();
            Type::common(terms.map(|term| self.nested_type(term, depth + 1))).or(Type::Number)
        } else if code.at(tokens.start) == "new" {
            Type::at(code, tokens.start + 1).map_or(Type::Unknown, |(found, _)| found)
        } else {
            let (mut found, mut at) = self.first_type(&tokens, depth);
            while at < tokens.end {
                (found, at) = self.next_type(found, at, tokens.end);
            }
            found
        }
    }

    /// The type that an operand starts with, and the token after that start.
    fn first_type(&self, tokens: &Tokens, depth: usize) -> (Type, usize) {
        let (code, names, start) = (&self.code, &self.names, tokens.start);
        let word = code.at(start);
        let after_call = |at| if code.at(at) == "(" { code.next(at) } else { at };
        let whole = code.operand_from(start).end;
        if let Some(inside) = code.inside(start).filter(|_| word == "(") {
            let is_tuple = code.split(inside.clone(), ",").len() > 1;
            (
                if is_tuple { Type::Unknown } else { self.nested_type(inside, depth + 1) },
                code.next(start),
            )
        } else if code.is_number(start) {
            let is_address = word.starts_with("0x") && word.len() == 42;
            (if is_address { Type::named("address") } else { Type::Number }, whole)
        } else if code.is_string(start) || word == "unicode" {
            (Type::named("string"), whole)
        } else if names.enums.contains_key(word) && code.at(start + 1) == "." {
            (Type::named(word), start + 3)
        } else if code.at(start + 1) == "."
            && let Some(found) = known(code.slice(start..start + 3))
        {
            (found, after_call(start + 3))
        } else if code.at(start + 1) != "(" || tokens.len() == 1 {
            let value = self.local(word).or(names.values.get(word)).cloned();
            (
                value
                    .or(known(word).filter(|_| among("true false owner", word)))
                    .unwrap_or(Type::Unknown),
                start + 1,
            )
        } else if word == "type" {
            (
                Type::at(code, start + 2)
                    .map(|it| it.0)
                    .filter(Type::is_integer)
                    .unwrap_or(Type::Unknown),
                whole,
            )
        } else {
            (self.result_of(word), code.next(start + 1))
        }
    }

    fn result_of(&self, callee: &str) -> Type {
        let names = &self.names;
        match names.fsm.functions.iter().find(|it| it.name == callee).map(|it| &it.returns[..]) {
            Some([result]) => names.read(&result.type_name),
            _ if is_elementary(callee) || names.is_type(callee) || callee.starts_with("IERC") => {
                names.read(callee)
            }
            _ => known(callee).unwrap_or(Type::Unknown),
        }
    }

    /// The type after the index, member or call at `at`, and the token after that.
    fn next_type(&self, holder: Type, at: usize, end: usize) -> (Type, usize) {
        let code = &self.code;
        let member = code.at(at + 1);
        match (code.at(at), holder) {
            ("[", Type::Mapping(_, value) | Type::Array(value, _)) => (*value, code.next(at)),
            (".", _) if code.at(at + 2) == "(" && at + 2 < end => {
                let sent = (member == "send").then(|| Type::named("bool"));
                (known(member).or(sent).unwrap_or(Type::Unknown), code.next(at + 2))
            }
            (".", holder) => {
                let built_in = among("length balance", member).then(|| Type::named("uint256"));
                (
                    self.names
                        .field(&holder, member)
                        .cloned()
                        .or(built_in)
                        .unwrap_or(Type::Unknown),
                    at + 2,
                )
            }
            _ => (Type::Unknown, code.next(at)),
        }
    }

    /// A bare `0` tells nothing, since models write it for addresses too.
    pub fn telling_type(&self, tokens: Tokens) -> Type {
        let found = self.type_of(tokens.clone());
        if found == Type::Number && self.code.is_zero(tokens) { Type::Unknown } else { found }
    }

    /// Whether only a `bool` can stand here.
    pub fn is_condition(&self, tokens: &Tokens) -> bool {
        let code = &self.code;
        let (before, after) = (code.before(tokens.start), code.at(tokens.end));
        let is_head =
            before == "(" && among("if while require assert", code.before(tokens.start - 1));
        let is_guard = matches!(self.slot, Slot::Guard(_)) && tokens.start == 0;
        let is_open = tokens.start == 0 || among("( , && || = return", before);
        before == "!"
            || (is_open && among("&& || ?", after))
            || ((is_head || is_guard || among("&& ||", before))
                && (after.is_empty() || among(") , ;", after)))
    }

    /// The type that an operand's surroundings ask for, when it is read.
    pub fn expected_type(&self, tokens: &Tokens) -> Type {
        let code = &self.code;
        let (before, after) = (code.before(tokens.start), code.at(tokens.end));
        let left = || {
            code.operand_before(tokens.start - 1).map_or(Type::Unknown, |it| self.telling_type(it))
        };
        if among(ARITHMETIC, after) {
            self.telling_type(code.operand_from(tokens.end + 1)).or(Type::Number)
        } else if among(ARITHMETIC, before) {
            left().or(Type::Number)
        } else if among(COMPARISONS, after) || among(COMPARISONS, before) {
            let (operator, other) = match among(COMPARISONS, after) {
                true => (after, self.telling_type(code.side_from(tokens.end + 1))),
                false => (before, left()),
            };
            if among("== !=", operator) { other } else { other.or(Type::Number) }
        } else if self.is_condition(tokens) {
            Type::named("bool")
        } else if !code.stands_alone(tokens) {
            Type::Unknown
        } else if among(ASSIGNMENTS, before) {
            left()
        } else if before == "[" {
            match left() {
                Type::Mapping(key, _) => *key,
                Type::Array(..) => Type::Number,
                _ => Type::Unknown,
            }
        } else if let ("return", [result]) = (before, self.returns()) {
            self.names.read(&result.type_name)
        } else if tokens.start == 0 {
            self.slot_type()
        } else {
            self.argument_type(tokens).unwrap_or(Type::Unknown)
        }
    }

    fn slot_type(&self) -> Type {
        let fsm = self.names.fsm;
        match self.slot {
            Slot::Caller(..) if self.code.text.contains("msg.sender") => Type::named("bool"),
            Slot::Caller(..) => Type::named("address"),
            Slot::After(_) | Slot::Before(_) => Type::Number,
            Slot::EventValue(event, at) => {
                self.names.read(&fsm.events[event].parameters[at].type_name)
            }
            _ => Type::Unknown,
        }
    }

    /// The parenthesis of the call that has these tokens as an argument, and the argument's number.
    pub fn call_around(&self, tokens: &Tokens) -> Option<(usize, usize)> {
        let code = &self.code;
        let close =
            code.outermost(tokens.end..code.len()).find(|at| among(") ] } ;", code.at(*at)))?;
        let open = code.partner(close)?;
        Some((open, code.arguments(open)?.iter().position(|it| it == tokens)?))
    }

    fn argument_type(&self, tokens: &Tokens) -> Option<Type> {
        let (open, index) = self.call_around(tokens)?;
        let callee = self.code.before(open);
        if callee == "payable" {
            return Some(Type::named("address"));
        }
        let parameters =
            self.names.callables.get(callee).filter(|_| self.code.is_reference(open - 1))?;
        Some(self.names.read(&parameters.get(index)?.type_name))
    }
}

impl Type {
    /// The type that the most telling of these have: the widest integer, or else the first known.
    pub fn common(types: impl IntoIterator<Item = Self>) -> Self {
        types.into_iter().fold(Self::Unknown, |best, next| {
            let is_wider = next != Self::Number && next.is_integer() && next.holds(&best);
            let is_firmer = best == Self::Number && next != Self::Unknown;
            if is_wider || is_firmer { next } else { best.or(next) }
        })
    }
}
