//! When two tokens are numbers within a tolerance.

use super::decimal::Decimal;
use crate::model::{Comparison, Dialect};

/// How far an output may be from the number `wanted`.
#[inline(always)]
pub fn allowed_error(rules: &Comparison, wanted: f64) -> f64 {
    rules.abs_tolerance.unwrap_or(0.0).max(rules.rel_tolerance.unwrap_or(0.0) * wanted.abs())
}

/// `nan`, `inf` and what overflows are words, not numbers.
#[inline(always)]
pub fn value(dialect: Dialect, token: &[u8]) -> Option<f64> {
    let value = match fast_float2::parse(token) {
        Ok(value) => value,
        Err(_) if dialect == Dialect::Kattis => hexadecimal(token)?,
        Err(_) => return None,
    };
    value.is_finite().then_some(value)
}

#[inline(always)]
fn unsigned(token: &[u8]) -> &[u8] {
    match token {
        [b'+' | b'-', rest @ ..] => rest,
        _ => token,
    }
}

#[inline(always)]
pub fn is_integer(token: &[u8]) -> bool {
    let digits = unsigned(token);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// Whether two tokens that are not the same bytes are numbers within the tolerance.
#[inline]
pub fn is_close(rules: &Comparison, expected: &[u8], output: &[u8]) -> bool {
    if rules.dialect == Dialect::Native && is_integer(expected) && is_integer(output) {
        // What `%.0f` makes of a small negative number.
        return matches!((expected, output), (b"0", b"-0") | (b"-0", b"0"));
    }
    let (Some(wanted), Some(got)) = (value(rules.dialect, expected), value(rules.dialect, output)) else {
        return false;
    };
    let error = (wanted - got).abs();
    let allowed = allowed_error(rules, wanted);
    let noise = (wanted.abs() + got.abs() + allowed) * (4.0 * f64::EPSILON) + f64::MIN_POSITIVE;
    if rules.dialect == Dialect::Kattis || (error - allowed).abs() > noise {
        return error <= allowed;
    }
    is_exactly_close(rules, expected, output).unwrap_or(false)
}

/// Decides what binary floating point cannot: an error on the bound, or more digits than it holds.
#[cold]
fn is_exactly_close(rules: &Comparison, expected: &[u8], output: &[u8]) -> Option<bool> {
    let (wanted, got) = (Decimal::parse(expected)?, Decimal::parse(output)?);
    let decimal = |tolerance: Option<f64>| Decimal::parse(format!("{:e}", tolerance?).as_bytes());
    let within = |bound: Decimal| wanted.is_within(&bound, &got);
    Some(
        decimal(rules.abs_tolerance).is_some_and(within)
            || decimal(rules.rel_tolerance).is_some_and(|share| within(share.times_size_of(&wanted))),
    )
}

/// The least round tolerance, no tighter than the rules' own, that accepts what looks like rounding.
#[cold]
pub fn rounding_tolerance(rules: &Comparison, expected: &[u8], output: &[u8]) -> Option<f64> {
    let error = (value(rules.dialect, expected)? - value(rules.dialect, output)?).abs();
    if is_integer(expected) && is_integer(output) && error > 0.0 {
        return None;
    }
    let last_place = Decimal::parse(expected)?.last_place().max(Decimal::parse(output)?.last_place());
    let loosest = if error <= last_place * 1.001 { 1e-2 } else { 1e-5 };
    let own = allowed_error(rules, 1.0);
    [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2]
        .into_iter()
        .filter(|tolerance| (own..=loosest).contains(tolerance))
        .find(|tolerance| is_close(&rules.with_tolerance(*tolerance), expected, output))
}

/// `0x1.8p3`, which the Kattis validator reads because C does.
#[cold]
fn hexadecimal(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(unsigned(token)).ok()?;
    let text = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
    let (digits, power) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.len() + fraction.len() == 0 || !is_integer(power.as_bytes()) {
        return None;
    }
    let (mut mantissa, mut power) = (0u64, power.parse::<f64>().ok()? - 4.0 * fraction.len() as f64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            mantissa |= u64::from(digit != 0);
            power += 4.0;
        }
    }
    // In two steps, since the whole power of two may be out of range when the product is not.
    let power = power.clamp(-2000.0, 2000.0) as i32;
    let size = mantissa as f64 * 2f64.powi(power / 2) * 2f64.powi(power - power / 2);
    Some(if token[0] == b'-' { -size } else { size })
}
