//! Numbers and the functions that `is/2` knows.
//!
//! Integers have 64 bits and overflow is an error. Functions of floats come from `libm`, so that
//! every platform gives the same bits.

use std::cmp::Ordering;

use super::Fault;
use crate::term::{Term, compare_int_float};

use Number::{Float, Int};

/// The value of an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    /// The number that `term` is.
    #[inline]
    pub fn of(term: &Term) -> Option<Number> {
        match term {
            Term::Int(value) => Some(Int(*value)),
            Term::Float(value) => Some(Float(*value)),
            _ => None,
        }
    }

    /// The order of the two values, exact even between an integer and a float.
    /// `None` when either is not a number.
    #[inline]
    pub fn partial_compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Int(a), Int(b)) => Some(a.cmp(&b)),
            (Float(a), Float(b)) => a.partial_cmp(&b),
            (Int(a), Float(b)) => (!b.is_nan()).then(|| compare_int_float(a, b)),
            (Float(a), Int(b)) => (!a.is_nan()).then(|| compare_int_float(b, a).reverse()),
        }
    }

    /// As `partial_compare`, with NaN below every other value.
    #[inline]
    pub fn compare(self, other: Number) -> Ordering {
        self.partial_compare(other).unwrap_or_else(|| other.is_nan().cmp(&self.is_nan()))
    }

    fn is_nan(self) -> bool {
        self.to_float().is_nan()
    }

    #[inline]
    pub fn to_float(self) -> f64 {
        match self {
            Int(value) => value as f64,
            Float(value) => value,
        }
    }

    /// The value of an integer. A float is a type error.
    #[inline]
    pub fn to_int(self) -> Result<i64, Fault> {
        match self {
            Int(value) => Ok(value),
            Float(value) => Err(Fault::type_error("integer", Term::Float(value))),
        }
    }
}

impl From<Number> for Term {
    fn from(number: Number) -> Term {
        match number {
            Int(value) => Term::Int(value),
            Float(value) => Term::Float(value),
        }
    }
}

/// Defines an enum of functions, with the names that each goes by.
macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $($name:literal)|+,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $kind { $($variant),* }

        impl $kind {
            pub const NAMES: &[&str] = &[$($($name,)+)*];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

functions! {
    /// A function of no arguments.
    Constant {
        Pi = "pi", E = "e", Infinity = "inf" | "infinite", NotANumber = "nan", Epsilon = "epsilon",
        MaxInteger = "max_integer" | "max_tagged_integer",
        MinInteger = "min_integer" | "min_tagged_integer",
    }
}

functions! {
    /// A function of one argument.
    Unary {
        Negate = "-", Same = "+" | "eval", Abs = "abs", Sign = "sign", Complement = "\\",
        Successor = "succ", HighestBit = "msb", LowestBit = "lsb", CountBits = "popcount",
        ToFloat = "float", Round = "round" | "integer", Truncate = "truncate" | "trunc",
        Floor = "floor", Ceiling = "ceiling" | "ceil",
        IntegerPart = "float_integer_part", FractionalPart = "float_fractional_part",
        Sqrt = "sqrt", Exp = "exp", Log = "log", Log2 = "log2", Log10 = "log10",
        Sin = "sin", Cos = "cos", Tan = "tan", Cot = "cot",
        Asin = "asin", Acos = "acos", Atan = "atan", Acot = "acot",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Asinh = "asinh", Acosh = "acosh",
        Atanh = "atanh", Erf = "erf", Erfc = "erfc", LogGamma = "lgamma",
    }
}

functions! {
    /// A function of two arguments.
    Binary {
        Add = "+" | "plus", Subtract = "-", Multiply = "*", Divide = "/",
        IntDivide = "//", FloorDivide = "div", Mod = "mod", Rem = "rem", Gcd = "gcd", Lcm = "lcm",
        Min = "min", Max = "max", Power = "**" | "^",
        ShiftLeft = "<<", ShiftRight = ">>", And = "/\\", Or = "\\/", Xor = "xor", GetBit = "getbit",
        Atan2 = "atan2" | "atan", Log = "log", CopySign = "copysign", NextToward = "nexttoward",
    }
}

/// Whether arithmetic gives `name/arity` a meaning.
pub(crate) fn is_function(name: &str, arity: usize) -> bool {
    match arity {
        0 => name == "random_float" || Constant::named(name).is_some(),
        1 => name == "random" || Unary::named(name).is_some(),
        2 => name == crate::term::CONS || Binary::named(name).is_some(),
        _ => false,
    }
}

impl Constant {
    pub fn value(self) -> Number {
        match self {
            Self::Pi => Float(std::f64::consts::PI),
            Self::E => Float(std::f64::consts::E),
            Self::Infinity => Float(f64::INFINITY),
            Self::NotANumber => Float(f64::NAN),
            Self::Epsilon => Float(f64::EPSILON),
            Self::MaxInteger => Int(i64::MAX),
            Self::MinInteger => Int(i64::MIN),
        }
    }
}

impl Unary {
    pub fn apply(self, x: Number) -> Result<Number, Fault> {
        let real = |function: fn(f64) -> f64| {
            let x = x.to_float();
            checked_float(function(x), x, 0.0)
        };
        match (self, x) {
            (Self::Same, _) => Ok(x),
            (Self::Negate, Int(x)) => checked_int(x.checked_neg()),
            (Self::Negate, Float(x)) => Ok(Float(-x)),
            (Self::Abs, Int(x)) => checked_int(x.checked_abs()),
            (Self::Abs, Float(x)) => Ok(Float(x.abs())),
            (Self::Sign, Int(x)) => Ok(Int(x.signum())),
            (Self::Sign, Float(x)) => Ok(Float(if x == 0.0 { 0.0 } else { x.signum() })),
            (Self::Complement, _) => Ok(Int(!x.to_int()?)),
            (Self::Successor, _) => checked_int(x.to_int()?.checked_add(1)),
            (Self::HighestBit, _) => Ok(Int(at_least(1, x)?.ilog2().into())),
            (Self::LowestBit, _) => Ok(Int(at_least(1, x)?.trailing_zeros().into())),
            (Self::CountBits, _) => Ok(Int(at_least(0, x)?.count_ones().into())),
            (Self::ToFloat, _) => Ok(Float(x.to_float())),
            (Self::Round, _) => whole(x, libm::round),
            (Self::Truncate, _) => whole(x, libm::trunc),
            (Self::Floor, _) => whole(x, libm::floor),
            (Self::Ceiling, _) => whole(x, libm::ceil),
            (Self::IntegerPart, Int(_)) => Ok(x),
            (Self::IntegerPart, _) => real(libm::trunc),
            (Self::FractionalPart, Int(_)) => Ok(Int(0)),
            (Self::FractionalPart, _) => real(|x| libm::modf(x).0),
            (Self::Sqrt, _) => real(libm::sqrt),
            (Self::Exp, _) => real(libm::exp),
            (Self::Log | Self::Log2 | Self::Log10 | Self::Cot, _) if x.to_float() == 0.0 => {
                Err(undefined())
            }
            (Self::Log, _) => real(libm::log),
            (Self::Log2, _) => real(libm::log2),
            (Self::Log10, _) => real(libm::log10),
            (Self::Sin, _) => real(libm::sin),
            (Self::Cos, _) => real(libm::cos),
            (Self::Tan, _) => real(libm::tan),
            (Self::Cot, _) => real(|x| 1.0 / libm::tan(x)),
            (Self::Asin, _) => real(libm::asin),
            (Self::Acos, _) => real(libm::acos),
            (Self::Atan, _) => real(libm::atan),
            (Self::Acot, _) => real(|x| libm::atan(1.0 / x)),
            (Self::Sinh, _) => real(libm::sinh),
            (Self::Cosh, _) => real(libm::cosh),
            (Self::Tanh, _) => real(libm::tanh),
            (Self::Asinh, _) => real(libm::asinh),
            (Self::Acosh, _) => real(libm::acosh),
            (Self::Atanh, _) => real(libm::atanh),
            (Self::Erf, _) => real(libm::erf),
            (Self::Erfc, _) => real(libm::erfc),
            (Self::LogGamma, _) => real(libm::lgamma),
        }
    }
}

impl Binary {
    /// As [`Binary::apply`], with nothing for an error, and quicker for sums of integers.
    #[inline]
    pub fn quickly(self, a: Number, b: Number) -> Option<Number> {
        match (self, a, b) {
            (Self::Add, Int(a), Int(b)) => a.checked_add(b).map(Int),
            (Self::Subtract, Int(a), Int(b)) => a.checked_sub(b).map(Int),
            _ => self.apply(a, b).ok(),
        }
    }

    pub fn apply(self, a: Number, b: Number) -> Result<Number, Fault> {
        let real = |function: fn(f64, f64) -> f64| {
            let (a, b) = (a.to_float(), b.to_float());
            checked_float(function(a, b), a, b)
        };
        match (self, a, b) {
            (Self::Add, Int(a), Int(b)) => checked_int(a.checked_add(b)),
            (Self::Add, ..) => real(|a, b| a + b),
            (Self::Subtract, Int(a), Int(b)) => checked_int(a.checked_sub(b)),
            (Self::Subtract, ..) => real(|a, b| a - b),
            (Self::Multiply, Int(a), Int(b)) => checked_int(a.checked_mul(b)),
            (Self::Multiply, ..) => real(|a, b| a * b),
            (Self::Divide, Int(x), Int(y)) if x.wrapping_rem(divisor(b)?) == 0 => {
                checked_int(x.checked_div(y))
            }
            (Self::Divide, ..) if b.to_float() == 0.0 && a.to_float() != 0.0 => Err(zero_divisor()),
            (Self::Divide, ..) => real(|a, b| a / b),
            (Self::IntDivide, ..) => checked_int(a.to_int()?.checked_div(divisor(b)?)),
            (Self::FloorDivide, ..) => {
                let (a, b) = (a.to_int()?, divisor(b)?);
                let rounded_up = a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
                checked_int(a.checked_div(b).map(|quotient| quotient - i64::from(rounded_up)))
            }
            (Self::Mod, ..) => {
                let (a, b) = (a.to_int()?, divisor(b)?);
                let rest = a.wrapping_rem(b);
                Ok(Int(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }))
            }
            (Self::Rem, ..) => Ok(Int(a.to_int()?.wrapping_rem(divisor(b)?))),
            (Self::Gcd, ..) => checked_int(gcd(a.to_int()?, b.to_int()?).try_into().ok()),
            (Self::Lcm, ..) => checked_int(lcm(a.to_int()?, b.to_int()?)),
            (Self::Min, ..) => Ok(extreme(a, b, Ordering::Less)),
            (Self::Max, ..) => Ok(extreme(a, b, Ordering::Greater)),
            (Self::Power, ..) if a.to_float() == 0.0 && b.to_float() < 0.0 => Err(zero_divisor()),
            (Self::Power, Int(a @ -1..=1), Int(b)) if b != 0 => {
                Ok(Int(if b % 2 == 0 { a * a } else { a }))
            }
            (Self::Power, Int(a), Int(b @ 0..)) => {
                checked_int(u32::try_from(b).ok().and_then(|b| a.checked_pow(b)))
            }
            (Self::Power, ..) => real(libm::pow),
            (Self::ShiftLeft, ..) => checked_int(shift(a.to_int()?, b.to_int()?)),
            (Self::ShiftRight, ..) => checked_int(shift(a.to_int()?, b.to_int()?.saturating_neg())),
            (Self::And, ..) => Ok(Int(a.to_int()? & b.to_int()?)),
            (Self::Or, ..) => Ok(Int(a.to_int()? | b.to_int()?)),
            (Self::Xor, ..) => Ok(Int(a.to_int()? ^ b.to_int()?)),
            (Self::GetBit, ..) => Ok(Int(at_least(0, a)? >> at_least(0, b)?.min(63) & 1)),
            (Self::Atan2, ..) => real(libm::atan2),
            (Self::Log, ..) => Self::Divide.apply(Unary::Log.apply(b)?, Unary::Log.apply(a)?),
            (Self::CopySign, ..) => real(libm::copysign),
            (Self::NextToward, ..) => real(libm::nextafter),
        }
    }
}

#[cold]
fn undefined() -> Fault {
    Fault::evaluation_error("undefined")
}

#[cold]
fn zero_divisor() -> Fault {
    Fault::evaluation_error("zero_divisor")
}

#[inline]
fn checked_int(value: Option<i64>) -> Result<Number, Fault> {
    value.map(Int).ok_or_else(|| Fault::evaluation_error("int_overflow"))
}

/// An infinite result is an overflow only when the arguments `a` and `b` were finite, so that
/// `inf` can stand for "no route" in sums of costs.
#[inline]
fn checked_float(result: f64, a: f64, b: f64) -> Result<Number, Fault> {
    if result.is_nan() {
        Err(undefined())
    } else if result.is_infinite() && a.is_finite() && b.is_finite() {
        Err(Fault::evaluation_error("float_overflow"))
    } else {
        Ok(Float(result))
    }
}

#[inline]
fn divisor(number: Number) -> Result<i64, Fault> {
    match number.to_int()? {
        0 => Err(zero_divisor()),
        value => Ok(value),
    }
}

/// An integer that is at least `least`, which is 0 or 1.
fn at_least(least: i64, number: Number) -> Result<i64, Fault> {
    let domain = if least == 0 { "not_less_than_zero" } else { "not_less_than_one" };
    match number.to_int()? {
        value if value < least => Err(Fault::domain_error(domain, Term::Int(value))),
        value => Ok(value),
    }
}

fn whole(number: Number, round: fn(f64) -> f64) -> Result<Number, Fault> {
    match number {
        Int(_) => Ok(number),
        Float(value) if !value.is_finite() => Err(undefined()),
        Float(value) => checked_int(i64::try_from(round(value) as i128).ok()),
    }
}

/// The one of the two that lies further in `direction`. Of equals, a float wins over an integer.
fn extreme(a: Number, b: Number, direction: Ordering) -> Number {
    match a.partial_compare(b) {
        None if a.is_nan() => a,
        Some(Ordering::Equal) if matches!(a, Float(_)) => a,
        Some(order) if order == direction => a,
        _ => b,
    }
}

fn gcd(a: i64, b: i64) -> u64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn lcm(a: i64, b: i64) -> Option<i64> {
    let part = a.unsigned_abs().checked_div(gcd(a, b)).unwrap_or(0);
    part.checked_mul(b.unsigned_abs())?.try_into().ok()
}

/// `value` times two to the power of `places`, rounded down.
fn shift(value: i64, places: i64) -> Option<i64> {
    if places < 0 {
        return Some(value >> places.unsigned_abs().min(63));
    }
    i64::try_from(i128::from(value) << places.min(64)).ok()
}
