//! Solidity's operators and conversions. `None` is an overflow, or something not supported.

use std::cmp::Ordering;

use super::super::input::word;
use crate::evm::{Address, DynSolType, DynSolValue, I256, U256};

pub fn binary(operator: &str, left: &DynSolValue, right: &DynSolValue) -> Option<DynSolValue> {
    let (a, b) = (word(left)?, word(right)?);
    let is_signed = left.as_int().is_some() || right.as_int().is_some();
    let (x, y) = (I256::from_raw(a), I256::from_raw(b));
    // A hexadecimal literal stands for bytes where it meets them.
    let (a, b) = match (left.as_fixed_bytes(), right.as_fixed_bytes()) {
        (Some((_, size)), None) => (a >> (256 - 8 * size), b),
        (None, Some((_, size))) => (a, b >> (256 - 8 * size)),
        _ => (a, b),
    };
    let order = if is_signed { x.cmp(&y) } else { a.cmp(&b) };
    let holds = |test: fn(Ordering) -> bool| Some(DynSolValue::Bool(test(order)));
    match operator {
        "==" => holds(Ordering::is_eq),
        "!=" => holds(Ordering::is_ne),
        "<" => holds(Ordering::is_lt),
        ">" => holds(Ordering::is_gt),
        "<=" => holds(Ordering::is_le),
        ">=" => holds(Ordering::is_ge),
        _ if is_signed => Some(DynSolValue::from(match operator {
            "+" => x.checked_add(y),
            "-" => x.checked_sub(y),
            "*" => x.checked_mul(y),
            "/" => x.checked_div(y),
            "%" => x.checked_rem(y),
            _ => None,
        }?)),
        _ => left.as_uint().and(unsigned(operator, a, b)).map(DynSolValue::from),
    }
}

fn unsigned(operator: &str, a: U256, b: U256) -> Option<U256> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "**" => a.checked_pow(b),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" => a.checked_shl(b.saturating_to()),
        ">>" => Some(a >> b.saturating_to::<usize>()),
        _ => None,
    }
}

/// As `kind(value)` converts.
pub fn convert(kind: &DynSolType, value: DynSolValue) -> Option<DynSolValue> {
    if value.as_str().is_some() || value.as_bytes().is_some() {
        let bytes = value.abi_encode_packed();
        return match kind {
            DynSolType::Bytes => Some(DynSolValue::Bytes(bytes)),
            DynSolType::String => String::from_utf8(bytes).ok().map(DynSolValue::String),
            _ => None,
        };
    }
    let raw = word(&value)?;
    let number = value.as_fixed_bytes().map_or(raw, |(_, size)| raw >> (256 - 8 * size));
    let low = |bits: usize| number << (256 - bits);
    Some(match *kind {
        DynSolType::Bool => DynSolValue::Bool(!number.is_zero()),
        DynSolType::Address => Address::from_word(number.into()).into(),
        DynSolType::Uint(bits) => DynSolValue::Uint(low(bits) >> (256 - bits), bits),
        DynSolType::Int(bits) => DynSolValue::Int(I256::from_raw(low(bits)).asr(256 - bits), bits),
        DynSolType::FixedBytes(size) => {
            let aligned = if value.as_fixed_bytes().is_some() { raw } else { low(8 * size) };
            DynSolValue::FixedBytes((aligned & (U256::MAX << (256 - 8 * size))).into(), size)
        }
        _ => return None,
    })
}
