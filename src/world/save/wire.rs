//! A save as JSON has it. These types are the format: a change to them needs a new version.

use std::{fmt, io};

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) const FORMAT: &str = "npc-save";
pub(super) const VERSION: u64 = 1;

/// What every version has, so that a later one is told apart from a damaged one.
#[derive(Deserialize)]
pub(super) struct Header {
    #[serde(default)]
    pub format: serde_json::Value,
    #[serde(default)]
    pub version: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub format: String,
    pub version: u64,
    /// Of `world`, written without spaces. A tool that edits a save leaves it out.
    #[serde(default)]
    pub checksum: Option<String>,
    pub world: Body,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Body {
    /// A digest of the scripts' text.
    pub scripts: String,
    pub tick: i64,
    /// 32 bytes, in hexadecimal.
    pub generator: String,
    pub operators: Vec<(u16, String, String)>,
    pub flags: Vec<(String, String)>,
    /// Every compound term, as its name and then its arguments, each after those that it holds.
    pub terms: Vec<Vec<Value>>,
    pub predicates: Vec<Predicate>,
    pub characters: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Predicate {
    pub name: String,
    pub arity: u32,
    pub dynamic: bool,
    /// The arguments of each fact. A rule has its body after them.
    pub clauses: Vec<Vec<Value>>,
    /// The positions in `clauses` of those that the scripts did not have.
    pub added: Vec<u32>,
    /// The scripts' clauses that are gone.
    pub removed: Vec<Vec<Value>>,
}

/// A term, one level deep.
pub(super) enum Value {
    /// `"hall"`
    Atom(Box<str>),
    /// `3`
    Int(i64),
    /// `{"float": "0.5"}`, as text, because JSON has no infinity and its tools turn 1.0 into 1.
    Float(f64),
    /// `{"string": "Good day"}`
    Str(Box<str>),
    /// `{"var": 0}`
    Var(u32),
    /// `[7]`, a position in [`Body::terms`].
    Compound(u32),
}

impl Body {
    pub fn checksum(&self) -> String {
        let mut digest = Digest::default();
        // Neither these types nor a digest can fail to write.
        serde_json::to_writer(&mut digest, self).map_or_else(|_| String::new(), |()| digest.text())
    }
}

/// The 64-bit FNV-1a hash. It is part of the format, so it is not the hash that terms use.
pub(super) struct Digest(u64);

impl Default for Digest {
    fn default() -> Digest {
        Digest(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }

    pub fn text(&self) -> String {
        format!("{:016x}", self.0)
    }
}

impl io::Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn tagged<S: Serializer>(
            serializer: S,
            tag: &str,
            value: impl Serialize,
        ) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(Some(1))?;
            map.serialize_entry(tag, &value)?;
            map.end()
        }
        match self {
            Value::Atom(name) => serializer.serialize_str(name),
            Value::Int(value) => serializer.serialize_i64(*value),
            Value::Float(value) => tagged(serializer, "float", format!("{value:?}")),
            Value::Str(text) => tagged(serializer, "string", text),
            Value::Var(number) => tagged(serializer, "var", number),
            Value::Compound(position) => [position].serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a term")
    }

    fn visit_str<E>(self, name: &str) -> Result<Value, E> {
        Ok(Value::Atom(name.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Value, E> {
        i64::try_from(value)
            .map(Value::Int)
            .map_err(|_| E::custom("a number has more than 64 bits"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        items
            .next_element()?
            .map(Value::Compound)
            .ok_or_else(|| de::Error::invalid_length(0, &self))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        match entries.next_key::<String>()?.as_deref() {
            Some("float") => {
                entries.next_value::<String>()?.parse().map(Value::Float).map_err(de::Error::custom)
            }
            Some("string") => entries.next_value().map(Value::Str),
            Some("var") => entries.next_value().map(Value::Var),
            _ => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}
