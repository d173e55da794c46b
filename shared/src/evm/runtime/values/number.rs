//! Whole numbers with units: `1.5 ether`, `now + 7 days`, `1e6`, `0xff`.

use alloy_primitives::U256;

use crate::evm::Error;

const ETHER: u64 = 1_000_000_000_000_000_000;
const UNITS: [(&str, u64); 10] = [
    ("wei", 1),
    ("gwei", 1_000_000_000),
    ("ether", ETHER),
    ("eth", ETHER),
    ("second", 1),
    ("minute", 60),
    ("hour", 3_600),
    ("day", 86_400),
    ("week", 604_800),
    ("year", 31_536_000),
];

/// In ether from a thousandth of one, since few other numbers are that large.
pub fn format_amount(number: U256) -> String {
    if number == U256::MAX {
        return "max".into();
    }
    if number < U256::from(ETHER / 1_000) || number > U256::from(u128::MAX) {
        return number.to_string();
    }
    let (whole, fraction) = number.div_rem(U256::from(ETHER));
    let digits = format!("{whole}.{:018}", fraction.to::<u64>());
    format!("{} ether", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// A sum of terms, as whether it is negative and its size.
pub(super) fn parse(text: &str, now: u64, max: U256) -> Result<(bool, U256), Error> {
    let (mut added, mut subtracted) = (U256::ZERO, U256::ZERO);
    let (mut negative, mut rest) = text.strip_prefix('-').map_or((false, text), |r| (true, r));
    loop {
        let end = rest.find(['+', '-']).unwrap_or(rest.len());
        let amount = match rest[..end].trim().to_ascii_lowercase().as_str() {
            "now" => U256::from(now),
            "max" => max,
            written => term(written).map_err(|why| Error(format!("`{text}` {why}.")))?,
        };
        let total = if negative { &mut subtracted } else { &mut added };
        *total =
            total.checked_add(amount).ok_or_else(|| Error(format!("`{text}` {TOO_LARGE}.")))?;
        if end == rest.len() {
            return Ok((subtracted > added, added.abs_diff(subtracted)));
        }
        (negative, rest) = (rest[end..].starts_with('-'), &rest[end + 1..]);
    }
}

const NOT_A_NUMBER: &str = "is not a number such as 42, 1.5 ether or now + 7 days";
const TOO_LARGE: &str = "is too large";

fn term(text: &str) -> Result<U256, &'static str> {
    let text = text.replace('_', "");
    if let Some(digits) = text.strip_prefix("0x") {
        return whole(digits, 16);
    }
    let number = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = match &text[number.len()..] {
        "" => 1,
        word => {
            let singular = word.strip_suffix('s').unwrap_or(word);
            UNITS.iter().find(|(name, _)| *name == singular).ok_or(NOT_A_NUMBER)?.1
        }
    };
    let (mantissa, exponent) = number.trim().split_once('e').unwrap_or((number.trim(), "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (exponent, decimals) = (whole(exponent, 10)?, U256::from(fraction.len()));
    let digits = whole(&format!("{integer}{fraction}"), 10)?;
    let power = U256::from(10).checked_pow(exponent.abs_diff(decimals)).ok_or(TOO_LARGE)?;
    let scaled = digits.checked_mul(U256::from(unit)).ok_or(TOO_LARGE)?;
    if exponent >= decimals {
        return scaled.checked_mul(power).ok_or(TOO_LARGE);
    }
    match scaled.div_rem(power) {
        (quotient, U256::ZERO) => Ok(quotient),
        _ if unit == 1 => Err("is not a whole number. Add a unit, as in 1.5 ether"),
        _ => Err("is not a whole number of wei or seconds"),
    }
}

fn whole(digits: &str, radix: u32) -> Result<U256, &'static str> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(NOT_A_NUMBER);
    }
    U256::from_str_radix(digits, radix.into()).map_err(|_| TOO_LARGE)
}
