//! The named types of `must_be/2` and `is_of_type/2`.

use super::Table;
use super::text::only;
use crate::solver::{Cell, Fault, Machine, View};
use crate::term::Term;

pub(super) const BUILTINS: Table = &[
    ("must_be", 2, |m| objection(m, m.arg(0), m.arg(1), 0)?.map_or(Ok(true), |o| Err(o.fault(m)))),
    ("is_of_type", 2, |m| Ok(objection(m, m.arg(0), m.arg(1), 0)?.is_none())),
];

/// How often `list(Type)` may nest.
const MAX_DEPTH: usize = 16;

/// Why a value is not of a type.
enum Objection {
    Unbound,
    Bound(Cell),
    NoList(Cell),
    /// The type as it was written, and a value that is not of it.
    Mismatch(Cell, Cell),
}

impl Objection {
    fn fault(self, m: &mut Machine) -> Fault {
        let (name, parts) = match self {
            Objection::Unbound => return Fault::instantiation(),
            Objection::NoList(value) => return m.wrong_type("list", value),
            Objection::Bound(value) => ("uninstantiation_error", vec![value]),
            Objection::Mismatch(kind, value) => ("type_error", vec![kind, value]),
        };
        m.structure(name, &parts).map_or_else(|fault| fault, |formal| m.blame(formal, Fault::error))
    }
}

fn objection(
    m: &mut Machine,
    kind: Cell,
    value: Cell,
    depth: usize,
) -> Result<Option<Objection>, Fault> {
    let Some((functor, _)) = m.callable(kind).filter(|_| depth < MAX_DEPTH) else {
        return Err(m.wrong_type("type", kind));
    };
    let (name, arity, view) = (m.text(functor.name()).clone(), functor.arity(), m.view(value));
    let is_integer = matches!(view, View::Int(_));
    let is_number = is_integer || matches!(view, View::Float(_));
    let unless = |holds: bool, objection| Ok((!holds).then_some(objection));
    let holds = match (name.as_str(), arity) {
        ("any", 0) => true,
        ("var", 0) => return unless(m.is_unbound(value), Objection::Bound(value)),
        ("ground", 0) => return unless(m.is_ground(value)?, Objection::Unbound),
        ("acyclic", 0) => !m.is_cyclic(value)?,
        ("list_or_partial_list", 0) => {
            let (_, tail) = m.skip_links(value, usize::MAX)?;
            m.is_nil(tail) || m.is_unbound(tail)
        }
        _ if m.is_unbound(value) => return Ok(Some(Objection::Unbound)),
        ("nonvar", 0) => true,
        ("atom" | "symbol", 0) => matches!(view, View::Atom(_)),
        ("atomic" | "constant", 0) => !matches!(view, View::Compound { .. }),
        ("callable", 0) => m.shape(value).is_some(),
        ("compound", 0) => matches!(view, View::Compound { .. }),
        ("string", 0) => matches!(view, View::Str(_)),
        ("text", 0) => !is_number && m.list_or_text(value).is_ok(),
        ("integer", 0) => is_integer,
        ("float", 0) => is_number && !is_integer,
        ("number", 0) => is_number,
        ("nonneg", 0) => matches!(view, View::Int(0..)),
        ("positive_integer", 0) => matches!(view, View::Int(1..)),
        ("negative_integer", 0) => matches!(view, View::Int(..0)),
        ("boolean" | "bool", 0) => matches!(m.shape(value), Some(("true" | "false", 0))),
        ("pair", 0) => m.operands(value, "-").is_some(),
        ("char", 0) => matches!(view, View::Atom(text) if only(m.text(text).chars()).is_some()),
        ("code", 0) => m.character_code(value).is_ok(),
        ("between", 2) => {
            let (low, high) = (m.child(kind, 0), m.child(kind, 1));
            let allows_floats =
                [low, high].iter().any(|end| matches!(m.view(*end), View::Float(_)));
            (is_integer || is_number && allows_floats) && {
                let number = m.evaluate(&mut crate::solver::NoHooks, value)?;
                m.evaluate(&mut crate::solver::NoHooks, low)?.compare(number).is_le()
                    && number.compare(m.evaluate(&mut crate::solver::NoHooks, high)?).is_le()
            }
        }
        ("oneof", 1) => {
            for choice in m.items(m.child(kind, 0))? {
                if m.compare(choice, value)?.is_eq() {
                    return Ok(None);
                }
            }
            false
        }
        ("list" | "proper_list", 0) => return list_objection(m, None, value, depth),
        ("list", 1) => return list_objection(m, Some(m.child(kind, 0)), value, depth),
        ("chars" | "codes", 0) => {
            let item = m.new_atom(name.trim_end_matches('s'))?;
            return list_objection(m, Some(item), value, depth);
        }
        _ => return Err(m.blame(kind, |kind: Term| Fault::existence_error("type", kind))),
    };
    unless(holds, Objection::Mismatch(kind, value))
}

fn list_objection(
    m: &mut Machine,
    item_kind: Option<Cell>,
    list: Cell,
    depth: usize,
) -> Result<Option<Objection>, Fault> {
    let (_, tail) = m.skip_links(list, usize::MAX)?;
    if !m.is_nil(tail) {
        let is_partial = m.is_unbound(tail);
        return Ok(Some(if is_partial { Objection::Unbound } else { Objection::NoList(list) }));
    }
    let Some(kind) = item_kind else { return Ok(None) };
    for item in m.items(list)? {
        if let Some(objection) = objection(m, kind, item, depth + 1)? {
            return Ok(Some(objection));
        }
    }
    Ok(None)
}
