//! Reads the Solidity expressions of a typed machine.

/// Longer and deeper expressions are reported as not checked.
pub const MAX_TOKENS: usize = 400;
pub const MAX_NESTING: usize = 32;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 11] = [
    &["||"],
    &["&&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &["**"],
];
const UNITS: [&str; 8] = ["wei", "gwei", "ether", "seconds", "minutes", "hours", "days", "weeks"];

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// With its unit.
    Number(String),
    Text(String),
    Name(String),
    Member(Box<Expression>, String),
    Index(Box<[Expression; 2]>),
    Call(Box<Expression>, Vec<Expression>),
    Not(Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Conditional(Box<[Expression; 3]>),
}

pub fn parse(text: &str) -> Option<Expression> {
    let mut tokens = tokens(text.trim().trim_end_matches(';'))?;
    tokens.reverse();
    let mut parser = Parser { tokens, depth: 0 };
    parser.expression().filter(|_| parser.tokens.is_empty())
}

fn tokens(mut text: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let comment = crate::fsm::code::comment_length(text);
        let is_number = first.is_ascii_digit();
        let continues = |it: char| it.is_ascii_alphanumeric() || "_$".contains(it);
        let length = match first {
            _ if continues(first) => {
                text.find(|it| !(continues(it) || is_number && it == '.')).unwrap_or(text.len())
            }
            '"' | '\'' => text[1..].find(first)? + 2,
            _ => {
                let operators = OPERATORS.iter().copied().flatten();
                let operator = operators.filter(|it| text.starts_with(**it)).map(|it| it.len());
                comment.or(operator.max()).unwrap_or(first.len_utf8())
            }
        };
        if comment.is_none() && !first.is_whitespace() {
            tokens.push(&text[..length]);
        }
        text = &text[length..];
    }
    (tokens.len() <= MAX_TOKENS).then_some(tokens)
}

struct Parser<'a> {
    /// The next is the last.
    tokens: Vec<&'a str>,
    depth: usize,
}

impl Parser<'_> {
    fn take(&mut self, token: &str) -> Option<()> {
        self.tokens.pop_if(|next| *next == token).map(drop)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<Expression>) -> Option<Expression> {
        self.depth += 1;
        let expression = if self.depth > MAX_NESTING { None } else { read(self) };
        self.depth -= 1;
        expression
    }

    fn expression(&mut self) -> Option<Expression> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if parser.take("?").is_none() {
                return Some(condition);
            }
            let then = parser.expression()?;
            parser.take(":")?;
            Some(Expression::Conditional([condition, then, parser.expression()?].into()))
        })
    }

    fn binary(&mut self, loosest: usize) -> Option<Expression> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator(loosest) {
            let tighter = level + usize::from(operator != "**");
            let right = self.nested(|parser| parser.binary(tighter))?;
            left = Expression::Binary(operator, [left, right].into());
        }
        Some(left)
    }

    fn operator(&mut self, loosest: usize) -> Option<(usize, &'static str)> {
        let next = *self.tokens.last()?;
        let mut levels = OPERATORS.iter().enumerate().skip(loosest);
        let found =
            levels.find_map(|(level, all)| Some((level, *all.iter().find(|it| **it == next)?)));
        found.inspect(|_| _ = self.tokens.pop())
    }

    fn unary(&mut self) -> Option<Expression> {
        if self.take("!").is_some() {
            return Some(Expression::Not(self.nested(Self::unary)?.into()));
        }
        if self.take("-").is_some() {
            let zero = Expression::Call(
                Expression::Name("int256".into()).into(),
                vec![Expression::Number("0".into())],
            );
            return Some(Expression::Binary("-", [zero, self.nested(Self::unary)?].into()));
        }
        let mut value = self.atom()?;
        loop {
            value = if self.take(".").is_some() {
                Expression::Member(value.into(), self.tokens.pop()?.into())
            } else if self.take("[").is_some() {
                let index = self.expression()?;
                self.take("]").map(|()| Expression::Index([value, index].into()))?
            } else if self.take("(").is_some() {
                let mut arguments = Vec::new();
                while self.take(")").is_none() {
                    arguments.push(self.expression()?);
                    self.take(",");
                }
                Expression::Call(value.into(), arguments)
            } else {
                return Some(value);
            };
        }
    }

    fn atom(&mut self) -> Option<Expression> {
        let token = self.tokens.pop()?;
        match token.chars().next()? {
            '(' => self.expression().filter(|_| self.take(")").is_some()),
            '"' | '\'' if !token.contains('\\') => {
                Some(Expression::Text(token[1..token.len() - 1].into()))
            }
            '0'..='9' => {
                Some(Expression::Number(match self.tokens.pop_if(|it| UNITS.contains(it)) {
                    Some(unit) => format!("{token} {unit}"),
                    None => token.into(),
                }))
            }
            _ => crate::fsm::code::is_identifier(token).then(|| Expression::Name(token.into())),
        }
    }
}
