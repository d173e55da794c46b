//! Text as values of a given type.

use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_primitives::{Address, B256, I256, Sign, U256, hex, keccak256};

use super::number;
use crate::evm::{Chain, Error, Function};

/// How deep brackets may nest in one value.
pub const MAX_NESTING: usize = 16;

impl Chain {
    pub fn parse_arguments(
        &self,
        function: &Function,
        arguments: &[String],
    ) -> Result<Vec<DynSolValue>, Error> {
        let (wanted, given) = (function.inputs.len(), arguments.len());
        if wanted != given {
            let name = function.canonical();
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(Error(format!("`{name}` takes {wanted} argument{plural}, not {given}.")));
        }
        let parse = |(index, text): (usize, &String)| {
            self.parse(&function.inputs[index], text).map_err(|why| {
                Error(match function.signature.inputs[index].name.as_str() {
                    "" => format!("Argument {}: {why}", index + 1),
                    name => format!("{name}: {why}"),
                })
            })
        };
        arguments.iter().enumerate().map(parse).collect()
    }

    /// A string is taken as it stands; inside a list it may be quoted.
    pub fn parse(&self, kind: &DynSolType, text: &str) -> Result<DynSolValue, Error> {
        if *kind == DynSolType::String {
            return Ok(DynSolValue::String(text.into()));
        }
        self.parse_item(kind, text.trim())
    }

    pub fn parse_address(&self, text: &str) -> Result<Address, Error> {
        let text = text.trim();
        if matches!(text, "0" | "0x0" | "address(0)") {
            return Ok(Address::ZERO);
        }
        let named = self.names().find(|(name, _)| name.eq_ignore_ascii_case(text));
        named.map(|(_, address)| address).or_else(|| text.parse().ok()).ok_or_else(|| {
            let names: Vec<_> = self.names().map(|(name, _)| name).collect();
            Error(format!("`{text}` is not 0x and 40 hex digits, or one of {}.", names.join(", ")))
        })
    }

    fn parse_item(&self, kind: &DynSolType, written: &str) -> Result<DynSolValue, Error> {
        let quoted = serde_json::from_str::<String>(written).ok();
        let text = quoted.as_deref().unwrap_or(written);
        let not = |what: &str| Error(format!("`{written}` is not {what}."));
        if written.is_empty() && *kind != DynSolType::Bytes {
            return Err(Error(format!("Give a value of type {kind}.")));
        }
        Ok(match kind {
            DynSolType::String => DynSolValue::String(text.into()),
            DynSolType::Address => self.parse_address(text)?.into(),
            DynSolType::Bool => match text.to_ascii_lowercase().as_str() {
                "true" | "1" => true.into(),
                "false" | "0" => false.into(),
                _ => return Err(not("true or false")),
            },
            DynSolType::Uint(bits) => {
                let max = U256::MAX >> (256 - bits);
                match number::parse(text, self.world.time, max)? {
                    (false, number) if number <= max => DynSolValue::Uint(number, *bits),
                    _ => return Err(not(&format!("within the range of {kind}"))),
                }
            }
            DynSolType::Int(bits) => {
                let max = U256::MAX >> (257 - bits);
                let (negative, size) = number::parse(text, self.world.time, max)?;
                let sign = if negative { Sign::Negative } else { Sign::Positive };
                let number = I256::checked_from_sign_and_abs(sign, size)
                    .filter(|_| size <= max + U256::from(negative))
                    .ok_or_else(|| not(&format!("within the range of {kind}")))?;
                DynSolValue::Int(number, *bits)
            }
            DynSolType::Bytes => DynSolValue::Bytes(self.parse_bytes(text, quoted.is_some())?),
            DynSolType::FixedBytes(size) => {
                let bytes = self.parse_bytes(text, quoted.is_some())?;
                if bytes.len() > *size {
                    return Err(not(&format!("{size} bytes or fewer")));
                }
                DynSolValue::FixedBytes(B256::right_padding_from(&bytes), *size)
            }
            DynSolType::Function => DynSolValue::Function(
                text.parse().map_err(|_| not("an address and a selector, as 48 hex digits"))?,
            ),
            DynSolType::Array(item) => DynSolValue::Array(self.parse_list(text, None, |_| item)?),
            DynSolType::FixedArray(item, length) => {
                DynSolValue::FixedArray(self.parse_list(text, Some(*length), |_| item)?)
            }
            DynSolType::Tuple(fields) => {
                DynSolValue::Tuple(self.parse_list(text, Some(fields.len()), |at| &fields[at])?)
            }
        })
    }

    fn parse_list<'a>(
        &self,
        text: &str,
        length: Option<usize>,
        kind_at: impl Fn(usize) -> &'a DynSolType,
    ) -> Result<Vec<DynSolValue>, Error> {
        let inside = between(text, "[", "]").or_else(|| between(text, "(", ")"));
        let items = split(inside.unwrap_or(text))?;
        if let Some(length) = length.filter(|length| *length != items.len()) {
            return Err(Error(format!("`{text}` must hold {length} values, not {}.", items.len())));
        }
        items.iter().enumerate().map(|(at, item)| self.parse_item(kind_at(at), item)).collect()
    }

    /// Hex, text in quotes, or a hash or encoding of further values.
    fn parse_bytes(&self, text: &str, quoted: bool) -> Result<Vec<u8>, Error> {
        let untyped = |list| -> Result<DynSolValue, Error> {
            let items = split(list)?.into_iter().map(|item| self.parse_untyped(item));
            Ok(DynSolValue::Tuple(items.collect::<Result<_, _>>()?))
        };
        if let Some(list) = between(text, "keccak256(", ")") {
            Ok(keccak256(untyped(list)?.abi_encode_packed()).to_vec())
        } else if let Some(list) = between(text, "abi.encodePacked(", ")") {
            Ok(untyped(list)?.abi_encode_packed())
        } else if let Some(list) = between(text, "abi.encode(", ")") {
            Ok(untyped(list)?.abi_encode_params())
        } else if text.is_empty() || text.starts_with("0x") {
            hex::decode(text).map_err(|_| Error(format!("`{text}` is not pairs of hex digits.")))
        } else if quoted {
            Ok(text.into())
        } else {
            Err(Error(format!("`{text}` is not 0x and hex, \"text\" or keccak256(…).")))
        }
    }

    /// A value inside a hash, whose type shows in how it is written or in a cast: `uint8(1)`.
    fn parse_untyped(&self, text: &str) -> Result<DynSolValue, Error> {
        let cast = text.strip_suffix(')').and_then(|call| call.split_once('('));
        let cast = cast.filter(|(name, _)| !name.starts_with("abi."));
        let cast = cast.and_then(|(name, inner)| Some((DynSolType::parse(name).ok()?, inner)));
        if let Some((kind, inner)) = cast.filter(|(kind, _)| kind.nesting_depth() == 0) {
            return self.parse_item(&kind, inner.trim());
        }
        let kind = match text {
            "true" | "false" => DynSolType::Bool,
            _ if text.starts_with('"') => DynSolType::String,
            _ if text.starts_with("abi.") => DynSolType::Bytes,
            _ if text.starts_with("keccak256(") => DynSolType::FixedBytes(32),
            _ if text.starts_with("0x") && text.len() == 66 => DynSolType::FixedBytes(32),
            _ if text != "0" && self.parse_address(text).is_ok() => DynSolType::Address,
            _ => DynSolType::Uint(256),
        };
        self.parse_item(&kind, text)
    }
}

fn between<'a>(text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
    text.strip_prefix(opening)?.strip_suffix(closing)
}

/// Splits at the commas that are outside brackets and quotes.
fn split(list: &str) -> Result<Vec<&str>, Error> {
    let unbalanced = || Error(format!("The brackets or quotes in `{list}` do not match."));
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let (mut in_quotes, mut escaped) = (false, false);
    for (at, character) in list.char_indices() {
        match character {
            _ if escaped => escaped = false,
            '\\' if in_quotes => escaped = true,
            '"' => in_quotes = !in_quotes,
            _ if in_quotes => {}
            '[' | '(' if depth + 1 == MAX_NESTING => {
                return Err(Error(format!("Brackets may nest {MAX_NESTING} deep at most.")));
            }
            '[' | '(' => depth += 1,
            ']' | ')' => depth = depth.checked_sub(1).ok_or_else(unbalanced)?,
            ',' if depth == 0 => {
                items.push(list[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if in_quotes || depth > 0 {
        return Err(unbalanced());
    }
    items.extend(Some(list[start..].trim()).filter(|last| !last.is_empty()));
    Ok(items)
}
