//! Numbers as spreadsheets write them.

use crate::term::Term;

/// How a sheet marks the fraction of a number.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    separator: char,
    /// Whether some cell has a decimal point that cannot be a thousands mark.
    has_point: bool,
    /// The same for a comma.
    has_comma: bool,
}

/// What is wrong with a cell that looks like a number: a message, and its cure.
pub(super) type Flaw = (&'static str, String);

const MARKS: [char; 8] = ['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Notation {
    pub fn new(separator: char) -> Notation {
        Notation { separator, has_point: false, has_comma: false }
    }

    /// Takes a cell as evidence for the others.
    pub fn learn(&mut self, cell: &str) {
        let (_, digits) = &signed(cell);
        if is_decimal(digits) && !is_grouped(digits) {
            self.has_point |= digits.contains('.');
            self.has_comma |= digits.contains(',') && self.separator != ',';
        }
    }

    /// The number in `cell`, or nothing if it does not look like one.
    pub fn read(self, cell: &str) -> Result<Option<Term>, Flaw> {
        let (sign, digits) = &signed(cell);
        let whole = || format!("{sign}{}", digits.replace(MARKS, ""));
        let thousands = "has a thousands mark";
        match (is_decimal(digits), is_grouped(digits)) {
            (false, false) => return Ok(None),
            (false, true) => {
                return Err((thousands, "format the column with no thousands marks".into()));
            }
            (true, true) if !self.is_fraction(digits) => {
                let fraction = format!("{sign}{}0", digits.replace(',', "."));
                let cure = format!("write {} for thousands, or {fraction} for a fraction", whole());
                return Err(("may have a thousands mark", cure));
            }
            _ if digits.contains(',') && self.separator == ',' => {
                let cure = format!("write {sign}{}", digits.replace(',', "."));
                return Err(("has a decimal comma, in a file with commas between cells", cure));
            }
            _ => {}
        }
        let number = match digits.contains(['.', ',', 'e', 'E']) {
            false => whole().parse().ok().map(Term::Int),
            true => {
                let value = format!("{sign}{}", digits.replace(',', ".")).parse::<f64>().ok();
                value.filter(|value| value.is_finite()).map(simplest)
            }
        };
        let cure = "if it is not meant as a number, read its column with text(...)";
        number.map(Some).ok_or_else(|| ("is too large a number", cure.into()))
    }

    /// Whether the mark in a number such as 1.250 or 1,250 starts a fraction. Spreadsheets put
    /// semicolons between cells where the comma is the decimal mark, and tabs anywhere.
    fn is_fraction(self, digits: &str) -> bool {
        match (digits.contains(','), self.has_comma, self.has_point) {
            (_, true, true) => false,
            (is_comma, false, false) => is_comma == (self.separator == ';'),
            (is_comma, has_comma, _) => is_comma == has_comma,
        }
    }
}

/// A spreadsheet has one kind of number, and writes 12 as 12.00 or 1.2E+01 if the column is so formatted.
fn simplest(value: f64) -> Term {
    const EXACT: f64 = (1u64 << 53) as f64;
    if value.fract() == 0.0 && value.abs() <= EXACT {
        Term::Int(value as i64)
    } else {
        Term::Float(value)
    }
}

/// The sign and the rest, with the wide digits and marks of East Asian keyboards made narrow.
fn signed(cell: &str) -> (&'static str, String) {
    let narrow = |letter: char| match letter {
        '！'..='～' => char::from((u32::from(letter) - 0xFEE0) as u8),
        _ => letter,
    };
    let cell: String = cell.chars().map(narrow).collect();
    match cell.strip_prefix(['-', '−']) {
        Some(digits) => ("-", digits.into()),
        None => ("", cell.strip_prefix('+').unwrap_or(&cell).into()),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Digits with at most one point or comma, and perhaps an exponent.
fn is_decimal(text: &str) -> bool {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, "0"));
    (whole.is_empty() && !digits.is_empty() || is_digits(whole))
        && is_digits(fraction)
        && is_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
}

/// Digits that could be in thousands, as in 1,250 or 12 500,75 or 1,25,000.
fn is_grouped(text: &str) -> bool {
    let Some(mark) = text.chars().find(|letter| MARKS.contains(letter)) else { return false };
    let is_decimal_mark = |letter| letter != mark && matches!(letter, '.' | ',');
    let (whole, fraction) = text.split_once(is_decimal_mark).unwrap_or((text, "0"));
    let groups: Vec<&str> = whole.split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    is_digits(fraction)
        && groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && first.len() <= 3
        && middle.iter().all(|group| matches!(group.len(), 2 | 3))
        && last.len() == 3
}
