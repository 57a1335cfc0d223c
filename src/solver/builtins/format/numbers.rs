//! The directives of `format` that write numbers.

use super::complaint;
use crate::solver::Fault;
use crate::solver::arithmetic::Number;
use crate::term::Term;

/// No float has a digit other than 0 this far from its point.
const SIGNIFICANT_PLACES: usize = 1100;

/// What `~`, `count` and `letter` write for `number`.
pub(super) fn format(letter: char, count: Option<usize>, number: Number) -> Result<String, Fault> {
    let places = count.unwrap_or(6);
    let (negative, digits) = match (letter, number) {
        ('f', Number::Int(value)) => {
            let point = if places > 0 { "." } else { "" };
            (value < 0, format!("{}{point}{}", value.unsigned_abs(), "0".repeat(places)))
        }
        ('f' | 'e' | 'g', _) => {
            let value = number.to_float();
            let digits = match letter {
                _ if value.is_nan() => "nan".to_owned(),
                _ if value.is_infinite() => "inf".to_owned(),
                'f' => fixed(value.abs(), places),
                'e' => scientific(value.abs(), places, |digits| digits),
                _ => general(value.abs(), places.max(1)),
            };
            (value.is_sign_negative() && !value.is_nan(), digits)
        }
        (_, Number::Float(value)) => {
            let parts = [Term::atom(letter.to_string()), Term::Float(value)];
            return Err(Fault::error(Term::compound("format_argument_type", parts)));
        }
        (_, Number::Int(value)) => (value < 0, integer(letter, count, value.unsigned_abs())?),
    };
    Ok(if negative { format!("-{digits}") } else { digits })
}

fn integer(letter: char, count: Option<usize>, value: u64) -> Result<String, Fault> {
    match (letter, count) {
        ('r' | 'R', None) => Err(complaint("~r needs a radix, as in ~16r")),
        ('r', Some(radix @ 2..=36)) => Ok(in_radix(value, radix as u64)),
        ('R', Some(radix @ 2..=36)) => Ok(in_radix(value, radix as u64).to_uppercase()),
        ('r' | 'R', Some(radix)) => Err(Fault::domain_error("radix", Term::Int(radix as i64))),
        ('I', _) => Ok(grouped(&value.to_string(), count.unwrap_or(3).max(1), '_')),
        _ => {
            let (digits, places) = (value.to_string(), count.unwrap_or(0));
            let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
            let (whole, fraction) = digits.split_at(digits.len() - places);
            let whole = if letter == 'D' { grouped(whole, 3, ',') } else { whole.to_owned() };
            Ok(if places == 0 { whole } else { format!("{whole}.{fraction}") })
        }
    }
}

fn in_radix(value: u64, radix: u64) -> String {
    let shrinking =
        std::iter::successors(Some(value), |rest| Some(rest / radix).filter(|n| *n > 0));
    let digits = shrinking.filter_map(|rest| char::from_digit((rest % radix) as u32, radix as u32));
    digits.collect::<Vec<_>>().into_iter().rev().collect()
}

fn grouped(digits: &str, size: usize, separator: char) -> String {
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(size) {
            text.push(separator);
        }
        text.push(digit);
    }
    text
}

fn fixed(value: f64, places: usize) -> String {
    let exact = places.min(SIGNIFICANT_PLACES);
    format!("{value:.exact$}") + &"0".repeat(places - exact)
}

/// The digits of `value` with one before the point, and the power of ten.
fn split_scientific(value: f64, places: usize) -> (String, i32) {
    let exact = places.min(SIGNIFICANT_PLACES);
    let text = format!("{value:.exact$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.to_owned() + &"0".repeat(places - exact), exponent.parse().unwrap_or(0))
}

fn scientific(value: f64, places: usize, tidy: fn(&str) -> &str) -> String {
    let (digits, exponent) = split_scientific(value, places);
    format!("{}e{exponent:+03}", tidy(&digits))
}

/// The shorter of the fixed and the scientific form, to so many significant digits.
fn general(value: f64, significant: usize) -> String {
    let significant = significant.min(SIGNIFICANT_PLACES) as i32;
    match split_scientific(value, significant as usize - 1).1 {
        exponent if (-4..significant).contains(&exponent) => {
            without_zeros(&fixed(value, (significant - 1 - exponent) as usize)).to_owned()
        }
        _ => scientific(value, significant as usize - 1, without_zeros),
    }
}

fn without_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
