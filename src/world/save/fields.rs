//! How each type of field is written and read, and the objects that hold fields.
//!
//! Keys are written and read in sorted order, which is the order that the checksum covers.

use super::json::{Entry, Json, MOST_EXACT, write_exact, write_text};
use super::refusal::Refusal;
use super::terms::{Decoder, Encoder};
use crate::syntax::Keyword;
use crate::term::Term;

pub(super) trait Field: Sized {
    fn write(&self, out: &mut Writer);

    fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal>;

    /// The value of a field that is left out. Without one, the field is required.
    fn when_absent() -> Option<Self> {
        None
    }

    /// Whether this is the value that [`Field::when_absent`] gives.
    fn is_left_out(&self) -> bool {
        false
    }
}

#[derive(Default)]
pub(super) struct Writer {
    pub text: Vec<u8>,
    pub terms: Encoder,
}

impl Writer {
    pub fn put(&mut self, json: &str) {
        self.text.extend_from_slice(json.as_bytes());
    }

    /// Begins the next item of the open list or object.
    pub fn item(&mut self) {
        if !matches!(self.text.last(), Some(b'[' | b'{')) {
            self.text.push(b',');
        }
    }

    pub fn key(&mut self, key: &str) {
        self.item();
        ["\"", key, "\":"].into_iter().for_each(|part| self.put(part));
    }

    pub fn field(&mut self, key: &str, value: &impl Field) {
        if !value.is_left_out() {
            self.key(key);
            value.write(self);
        }
    }

    pub fn term(&mut self, term: &Term) {
        self.terms.write(term, &mut self.text);
    }

    /// Begins `{"tag":{`, and gives where it began.
    pub fn open_kind(&mut self, tag: &str) -> usize {
        let start = self.text.len();
        self.put("{");
        self.key(tag);
        self.put("{");
        start
    }

    /// Ends what [`Writer::open_kind`] began. With no fields it becomes the bare tag.
    pub fn close_kind(&mut self, tag: &str, start: usize) {
        if self.text.last() == Some(&b'{') {
            self.text.truncate(start);
            write_text(&mut self.text, tag);
        } else {
            self.put("}}");
        }
    }
}

/// The fields of an object that are still to be read.
pub(super) struct Fields<'a>(&'a [Entry<'a>]);

impl<'a> Fields<'a> {
    pub fn of(json: &'a Json) -> Result<Self, Refusal> {
        match json {
            Json::Object(entries) => Ok(Fields(entries)),
            _ => Err(Refusal::expected("an object")),
        }
    }

    /// The tag and the fields of `"tag"` or `{"tag": {...}}`.
    pub fn of_kind(json: &'a Json) -> Result<(&'a str, Self), Refusal> {
        match json {
            Json::Text(tag) => Ok((tag, Fields(&[]))),
            Json::Object(one) if one.len() == 1 => Ok((&one[0].0, Fields::of(&one[0].1)?)),
            _ => Err(Refusal::expected("the name of a kind")),
        }
    }

    pub fn json(&mut self, key: &str) -> Result<Option<&'a Json<'a>>, Refusal> {
        match self.0.split_first() {
            Some(((own, value), rest)) if own == key => {
                self.0 = rest;
                Ok(Some(value))
            }
            Some(((own, _), _)) if **own < *key => Err(Refusal::Unknown(own.to_string())),
            _ => Ok(None),
        }
    }

    pub fn list(&mut self, key: &str) -> Result<&'a [Json<'a>], Refusal> {
        self.json(key)?.map_or(Ok(&[]), Json::list)
    }

    pub fn take<T: Field>(&mut self, key: &str, terms: &mut Decoder) -> Result<T, Refusal> {
        match self.json(key)? {
            Some(json) => T::read(json, terms),
            None => T::when_absent().ok_or_else(|| Refusal::missing(key)),
        }
    }

    /// To pass over a field would silently lose part of a world, so one that is left is refused.
    pub fn finish(self) -> Result<(), Refusal> {
        self.0.first().map_or(Ok(()), |(key, _)| Err(Refusal::Unknown(key.to_string())))
    }
}

/// The two methods of a [`Field`] that is left out when it has this value.
macro_rules! left_out {
    ($value:expr) => {
        fn when_absent() -> Option<Self> {
            Some($value)
        }

        fn is_left_out(&self) -> bool {
            *self == $value
        }
    };
}

/// A whole number is text when a double would round it.
macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn write(&self, out: &mut Writer) {
                if i128::from(*self).unsigned_abs() <= MOST_EXACT.into() {
                    write_exact(&mut out.text, *self as i64);
                } else {
                    write_text(&mut out.text, &self.to_string());
                }
            }

            fn read(json: &Json, _: &mut Decoder) -> Result<Self, Refusal> {
                let number = match json {
                    Json::Int(number) => Self::try_from(i128::from(*number)).ok(),
                    Json::Text(digits) => digits.parse().ok(),
                    _ => None,
                };
                number.ok_or_else(|| Refusal::expected("a whole number in range"))
            }

            left_out!(0);
        }
    )*};
}

whole_numbers!(u32, u64, i64);

/// A float is text, because JSON has no infinity and its tools respell numbers.
impl Field for f64 {
    fn write(&self, out: &mut Writer) {
        write_text(&mut out.text, &format!("{self:?}"));
    }

    fn read(json: &Json, _: &mut Decoder) -> Result<Self, Refusal> {
        json.text()?.parse().map_err(|_| Refusal::expected("a float"))
    }

    fn when_absent() -> Option<Self> {
        Some(0.0)
    }

    fn is_left_out(&self) -> bool {
        self.to_bits() == 0
    }
}

impl Field for bool {
    fn write(&self, out: &mut Writer) {
        out.put(if *self { "true" } else { "false" });
    }

    fn read(json: &Json, _: &mut Decoder) -> Result<Self, Refusal> {
        if let Json::Bool(value) = json {
            Ok(*value)
        } else {
            Err(Refusal::expected("true or false"))
        }
    }

    left_out!(bool::default());
}

impl Field for String {
    fn write(&self, out: &mut Writer) {
        write_text(&mut out.text, self);
    }

    fn read(json: &Json, _: &mut Decoder) -> Result<Self, Refusal> {
        json.text().map(str::to_owned)
    }
}

impl Field for Keyword {
    fn write(&self, out: &mut Writer) {
        write_text(&mut out.text, self.name());
    }

    fn read(json: &Json, _: &mut Decoder) -> Result<Self, Refusal> {
        let word = json.text()?;
        Keyword::named(word).ok_or_else(|| Refusal::Unknown(word.to_owned()))
    }
}

impl Field for Term {
    fn write(&self, out: &mut Writer) {
        out.term(self);
    }

    fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal> {
        terms.held(json)
    }
}

impl<T: Field> Field for Option<T> {
    fn write(&self, out: &mut Writer) {
        match self {
            Some(value) => value.write(out),
            None => out.put("null"),
        }
    }

    fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal> {
        if let Json::Null = json { Ok(None) } else { T::read(json, terms).map(Some) }
    }

    fn when_absent() -> Option<Self> {
        Some(None)
    }

    fn is_left_out(&self) -> bool {
        self.is_none()
    }
}

impl<T: Field> Field for Vec<T> {
    fn write(&self, out: &mut Writer) {
        out.put("[");
        for item in self {
            out.item();
            item.write(out);
        }
        out.put("]");
    }

    fn read(json: &Json, terms: &mut Decoder) -> Result<Self, Refusal> {
        let list = json.list()?;
        // The items may be much larger than their JSON, so room is made only as they prove valid.
        let mut items = Vec::with_capacity(list.len().min(64));
        for item in list {
            items.push(T::read(item, terms)?);
        }
        Ok(items)
    }

    fn when_absent() -> Option<Self> {
        Some(Vec::new())
    }

    fn is_left_out(&self) -> bool {
        self.is_empty()
    }
}
