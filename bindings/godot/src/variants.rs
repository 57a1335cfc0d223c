//! Variants to terms, and back.

use godot::global::{type_convert, type_string};
use godot::prelude::*;
use npc::Term;

use crate::term::NpcTerm;

/// An array can hold itself, and a list can share its parts, so a conversion needs both bounds.
const MOST_DEPTH: usize = 100;
const MOST_PARTS: usize = 1_000_000;
/// The metadata that npc_character.gd puts on its node and on the parent.
const NAME_KEY: &str = "_npc_name";

/// Godot's strings cannot hold the character 0, which a script's can.
pub fn text(text: &str) -> GString {
    GString::from(&text.replace('\0', "\u{fffd}"))
}

pub fn to_term(value: &Variant) -> Result<Term, String> {
    Conversion::default().term(value, 0)
}

/// The terms have no variable in common.
pub fn to_terms(values: &AnyArray) -> Result<Vec<Term>, String> {
    Conversion::default().terms(values, 0)
}

/// As [`to_term`], for a fact, a goal, an event or a step, where text with a bracket is a slip.
pub fn to_goal(value: &Variant) -> Result<Term, String> {
    let term = to_term(value)?;
    let items = term.as_list().unwrap_or_else(|| vec![&term]);
    match items.iter().filter_map(|item| item.as_text()).find(|name| name.contains('(')) {
        Some(code) if value.get_type() != VariantType::OBJECT => {
            Err(format!("the text \"{code}\" is not read as code: use NpcTerm.of() or parse()"))
        }
        _ => Ok(term),
    }
}

pub fn from_term(term: &Term) -> Variant {
    Conversion::default().variant(term, 0)
}

pub fn from_terms<'a>(terms: impl IntoIterator<Item = &'a Term>) -> VarArray {
    let mut conversion = Conversion::default();
    terms.into_iter().map(|term| conversion.variant(term, 0)).collect()
}

#[derive(Default)]
struct Conversion {
    parts: usize,
    variables: u32,
}

impl Conversion {
    fn count(&mut self, depth: usize) -> Result<(), String> {
        self.parts += 1;
        if depth > MOST_DEPTH || self.parts > MOST_PARTS {
            return Err(format!(
                "a value is over {MOST_DEPTH} deep or has over {MOST_PARTS} parts"
            ));
        }
        Ok(())
    }

    fn terms(&mut self, values: &AnyArray, depth: usize) -> Result<Vec<Term>, String> {
        values.iter_shared().map(|value| self.term(&value, depth)).collect()
    }

    fn term(&mut self, value: &Variant, depth: usize) -> Result<Term, String> {
        use VariantType as Type;
        self.count(depth)?;
        let whole = |axes: &[i32]| Term::compound("vec", axes.iter().map(|&axis| axis.into()));
        Ok(match value.get_type() {
            Type::NIL => {
                self.variables += 1;
                Term::Var(self.variables - 1)
            }
            Type::BOOL | Type::STRING | Type::STRING_NAME => Term::atom(value.to_string()),
            Type::INT => Term::Int(value.to()),
            Type::FLOAT => Term::Float(value.to()),
            Type::VECTOR2 => vector(&value.to::<Vector2>().to_array()),
            Type::VECTOR3 => vector(&value.to::<Vector3>().to_array()),
            Type::VECTOR2I => whole(&value.to::<Vector2i>().to_array()),
            Type::VECTOR3I => whole(&value.to::<Vector3i>().to_array()),
            Type::OBJECT => self.object(value, depth)?,
            // The packed arrays are the types that follow Array.
            kind if kind.ord() >= Type::ARRAY.ord() => {
                let items = type_convert(value, Type::ARRAY.ord().into());
                Term::list(self.terms(&items.to(), depth + 1)?)
            }
            kind => return Err(format!("a {} cannot be a term", type_string(kind.ord().into()))),
        })
    }

    fn object(&mut self, value: &Variant, depth: usize) -> Result<Term, String> {
        let object: Gd<Object> = value.try_to().map_err(|_| "a freed object cannot be a term")?;
        match object.try_cast::<NpcTerm>() {
            Ok(wrapped) => self.shifted(&wrapped.bind().term.clone()?, self.variables, depth),
            Err(node) if node.has_meta(NAME_KEY) => {
                Ok(Term::atom(node.get_meta(NAME_KEY).to_string()))
            }
            Err(other) => Err(format!(
                "a {} cannot be a term, unless it is an NpcCharacter in the tree or the parent of one",
                other.get_class()
            )),
        }
    }

    /// Moves the variables of a term past those that are in use.
    fn shifted(&mut self, term: &Term, by: u32, depth: usize) -> Result<Term, String> {
        if term.is_ground() {
            return Ok(term.clone());
        }
        self.count(depth)?;
        if let Term::Var(number) = term {
            self.variables = self.variables.max(number + by + 1);
            return Ok(Term::Var(number + by));
        }
        let mut shift = |part| self.shifted(part, by, depth + 1);
        Ok(match term.as_list() {
            Some(items) => Term::list(items.into_iter().map(shift).collect::<Result<Vec<_>, _>>()?),
            None => {
                let args = term.args().iter().map(&mut shift).collect::<Result<Vec<_>, _>>()?;
                Term::compound(term.name().unwrap_or_default(), args)
            }
        })
    }

    fn variant(&mut self, term: &Term, depth: usize) -> Variant {
        if let Some(items) = self.count(depth).ok().and_then(|()| term.as_list()) {
            let items = items.into_iter().map(|item| self.variant(item, depth + 1));
            return items.collect::<VarArray>().to_variant();
        }
        match term {
            Term::Var(_) => Variant::nil(),
            Term::Int(number) => number.to_variant(),
            Term::Float(number) => number.to_variant(),
            Term::Atom(name) if matches!(&**name, "true" | "false") => {
                (&**name == "true").to_variant()
            }
            Term::Atom(name) | Term::Str(name) => text(name).to_variant(),
            _ => as_vector(term).unwrap_or_else(|| NpcTerm::wrap(term).to_variant()),
        }
    }
}

/// Goes by way of the digits, so that the 0.3 of a vector equals the 0.3 of a script.
fn vector(axes: &[f32]) -> Term {
    let widen = |axis: &f32| axis.to_string().parse().unwrap_or(f64::from(*axis));
    Term::compound("vec", axes.iter().map(widen).map(Term::Float))
}

fn as_vector(term: &Term) -> Option<Variant> {
    let ("vec", axes) = term.parts()? else { return None };
    let whole = axes.iter().map(|axis| i32::try_from(axis.as_int()?).ok());
    let real = axes.iter().map(|axis| Some(axis.as_float()? as f32));
    let (whole, real): (Option<Vec<_>>, Option<Vec<_>>) = (whole.collect(), real.collect());
    Some(match (whole.as_deref(), real?.as_slice()) {
        (Some(&[x, y]), _) => Vector2i::new(x, y).to_variant(),
        (Some(&[x, y, z]), _) => Vector3i::new(x, y, z).to_variant(),
        (_, &[x, y]) => Vector2::new(x, y).to_variant(),
        (_, &[x, y, z]) => Vector3::new(x, y, z).to_variant(),
        _ => return None,
    })
}
