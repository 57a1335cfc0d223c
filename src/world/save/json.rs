//! The JSON of a save, as a tree that borrows its text, and the checksum of such a tree.

use std::borrow::Cow;
use std::{fmt, io};

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::refusal::Refusal;

/// The greatest whole number that a double holds along with its neighbours.
pub(super) const MOST_EXACT: u64 = (1 << 53) - 1;

pub(super) type Entry<'a> = (Cow<'a, str>, Json<'a>);

pub(super) enum Json<'a> {
    Null,
    Bool(bool),
    /// A whole number, however it was spelt: `1000`, `1000.0` or `1e3`.
    Int(i64),
    /// Any other number, which no field takes.
    Inexact(f64),
    Text(Cow<'a, str>),
    List(Box<[Json<'a>]>),
    /// Sorted by key.
    Object(Box<[Entry<'a>]>),
}

impl<'a> Json<'a> {
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        let Json::Object(entries) = self else { return None };
        entries.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn text(&self) -> Result<&str, Refusal> {
        if let Json::Text(text) = self { Ok(text) } else { Err(Refusal::expected("text")) }
    }

    pub fn list(&self) -> Result<&[Json<'a>], Refusal> {
        if let Json::List(items) = self { Ok(items) } else { Err(Refusal::expected("a list")) }
    }
}

/// The 64-bit FNV-1a hash. It is part of the format, so it is not the hash that terms use.
pub(super) struct Checksum(u64);

impl Default for Checksum {
    fn default() -> Checksum {
        Checksum(0xcbf2_9ce4_8422_2325)
    }
}

impl Checksum {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }

    /// Adds the text of `json`, with sorted keys and no white space.
    pub fn add_json(&mut self, json: &Json) {
        serde_json::to_writer(self, json).expect("a checksum takes all bytes");
    }

    pub fn text(&self) -> String {
        format!("{:016x}", self.0)
    }
}

impl io::Write for Checksum {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null => out.serialize_unit(),
            Json::Bool(value) => out.serialize_bool(*value),
            Json::Int(value) => out.serialize_i64(*value),
            Json::Inexact(value) => out.serialize_f64(*value),
            Json::Text(text) => out.serialize_str(text),
            Json::List(items) => out.collect_seq(items),
            Json::Object(entries) => out.collect_map(entries.iter().map(|(key, own)| (key, own))),
        }
    }
}

impl<'a> Deserialize<'a> for Json<'a> {
    fn deserialize<D: Deserializer<'a>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'a> Visitor<'a> for JsonVisitor {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json<'a>, E> {
        Ok(Json::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json<'a>, E> {
        Ok(i64::try_from(value).map_or(Json::Inexact(value as f64), Json::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json<'a>, E> {
        let is_whole = value.fract() == 0.0 && value.abs() <= MOST_EXACT as f64;
        Ok(if is_whole { Json::Int(value as i64) } else { Json::Inexact(value) })
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(text.to_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut source: A) -> Result<Json<'a>, A::Error> {
        // Most lists are short, and this gives those one allocation of the right size.
        let mut items = smallvec::SmallVec::<[Json; 4]>::new();
        while let Some(item) = source.next_element()? {
            items.push(item);
        }
        Ok(Json::List(if items.spilled() {
            items.into_boxed_slice()
        } else {
            items.drain(..).collect()
        }))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut source: A) -> Result<Json<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some((Json::Text(key), value)) = source.next_entry()? {
            entries.push((key, value));
        }
        entries.sort_by(|one: &Entry, other| one.0.cmp(&other.0));
        Ok(Json::Object(entries.into()))
    }
}

/// Appends `text` as a JSON string.
pub(super) fn write_text(out: &mut Vec<u8>, text: &str) {
    serde_json::to_writer(out, text).expect("a vector takes all bytes");
}

/// Appends `number` as it is, so it must be no further from 0 than [`MOST_EXACT`].
pub(super) fn write_exact(out: &mut Vec<u8>, number: i64) {
    serde_json::to_writer(out, &number).expect("a vector takes all bytes");
}
