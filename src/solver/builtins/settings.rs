//! Operators and flags.

use super::{Outcome, Table};
use crate::solver::{Access, Cell, Fault, Kind, Machine};
use crate::syntax::DoubleQuotes;
use crate::term::operators::{CLAUSE_PRIORITY, Fixity, OperatorKind};
use crate::term::{Atom, Term};

pub(super) const BUILTINS: Table = &[
    ("op", 3, op),
    ("$operators", 4, operators),
    ("set_prolog_flag", 2, set_flag),
    ("$flags", 2, flags),
    ("$properties", 2, properties),
    ("$inferences", 1, |m| {
        m.note_volatile();
        m.unify_int(m.arg(0), if m.is_inspecting() { m.total_work() } else { m.work() } as i64)
    }),
];

/// Bounds the table, which outlives the goal that adds to it and counts towards no other limit.
const MAX_OPERATORS: usize = 10_000;
const MAX_OPERATOR_BYTES: usize = 1_000;

const DOUBLE_QUOTES: [(&str, DoubleQuotes); 4] = [
    ("codes", DoubleQuotes::Codes),
    ("chars", DoubleQuotes::Chars),
    ("atom", DoubleQuotes::Atom),
    ("string", DoubleQuotes::String),
];

const SETTABLE_FLAGS: [&str; 3] = ["double_quotes", "occurs_check", "unknown"];

/// Flags of other systems that change nothing here, and that programs often set.
const IGNORED_FLAGS: [&str; 9] = [
    "answer_write_options",
    "autoload",
    "debug",
    "encoding",
    "gc",
    "generate_debug_info",
    "optimise",
    "stack_limit",
    "verbose",
];

impl Machine {
    /// The name and the value of each flag that a script can set.
    pub fn settable_flags(&self) -> impl Iterator<Item = (String, String)> + use<> {
        let settable =
            flag_values(self).into_iter().filter(|(name, _)| SETTABLE_FLAGS.contains(name));
        settable.map(|(name, value)| (name.to_owned(), value.to_string()))
    }

    pub(super) fn operator_priority(&mut self, cell: Cell) -> Result<u16, Fault> {
        let priority = u16::try_from(self.integer(cell)?).ok().filter(|n| *n <= CLAUSE_PRIORITY);
        priority.ok_or_else(|| self.outside("operator_priority", cell))
    }

    fn operator_kind(&mut self, cell: Cell) -> Result<OperatorKind, Fault> {
        let kind = OperatorKind::named(&self.atom_text(cell)?);
        kind.ok_or_else(|| self.outside("operator_specifier", cell))
    }
}

fn op(m: &mut Machine) -> Outcome {
    let [priority, kind, names] = m.args();
    m.require(Access::Full)?;
    let (priority, kind) = (m.operator_priority(priority)?, m.operator_kind(kind)?);
    let is_list = m.is_nil(names) || m.as_cons(names).is_some();
    let names = if is_list { m.items(names)? } else { vec![names] };
    let names: Vec<Atom> = names.iter().map(|name| m.atom_text(*name)).collect::<Result<_, _>>()?;
    for name in &names {
        let refusal = |verb| Err(Fault::permission_error(verb, "operator", Term::atom(name)));
        match name.as_str() {
            "," => return refusal("modify"),
            "[]" | "{}" => return refusal("create"),
            "|" if kind.fixity() != Fixity::Infix || (1..=1000).contains(&priority) => {
                return refusal("create");
            }
            _ if name.len() > MAX_OPERATOR_BYTES => return refusal("create"),
            _ => {}
        }
    }
    let count = m.operators.iter().count();
    m.charge(count as u64)?;
    if priority > 0 && count + names.len() > MAX_OPERATORS {
        return Err(Fault::representation_error("max_operators"));
    }
    names.into_iter().for_each(|name| m.operators.define(priority, kind, name));
    Ok(true)
}

/// `'$operators'(?Priority, ?Kind, ?Name, -Definitions)` lists the `op/3` terms that match.
fn operators(m: &mut Machine) -> Outcome {
    let [priority, kind, name, definitions] = m.args();
    let priority = m.if_bound(priority, Machine::operator_priority)?;
    let kind = m.if_bound(kind, Machine::operator_kind)?;
    let name = m.if_bound(name, Machine::atom_text)?;
    let (mut matching, mut count) = (Vec::new(), 0);
    for (own_priority, own_kind, own_name) in m.operators.iter() {
        count += 1;
        if priority.is_none_or(|priority| priority == own_priority)
            && kind.is_none_or(|kind| kind == own_kind)
            && name.as_ref().is_none_or(|name| name == own_name)
        {
            let parts = [own_priority.into(), own_kind.name().into(), Term::atom(own_name)];
            matching.push(Term::compound("op", parts));
        }
    }
    m.charge(count)?;
    m.note_volatile();
    m.unify_term(definitions, &Term::list(matching))
}

fn flag_values(m: &Machine) -> [(&'static str, Term); 11] {
    let quotes = DOUBLE_QUOTES.iter().find(|(_, quotes)| *quotes == m.flags.double_quotes);
    [
        ("bounded", "true".into()),
        ("max_integer", i64::MAX.into()),
        ("min_integer", i64::MIN.into()),
        ("integer_rounding_function", "toward_zero".into()),
        ("max_arity", "unbounded".into()),
        ("char_conversion", "false".into()),
        ("debug", "false".into()),
        ("dialect", "npc".into()),
        ("double_quotes", quotes.map_or("string", |(name, _)| name).into()),
        ("occurs_check", "false".into()),
        ("unknown", if m.flags.unknown_fails { "fail" } else { "error" }.into()),
    ]
}

/// `'$flags'(?Name, -Pairs)` lists `Name-Value` for the flags that match.
fn flags(m: &mut Machine) -> Outcome {
    let wanted = m.if_bound(m.arg(0), Machine::atom_text)?;
    let matches =
        |(name, _): &(&str, Term)| wanted.as_ref().is_none_or(|wanted| **wanted == **name);
    let pair = |(name, value): (&str, Term)| Term::compound("-", [name.into(), value]);
    let values = flag_values(m);
    m.charge(values.len() as u64)?;
    let pairs = Term::list(values.into_iter().filter(matches).map(pair));
    m.unify_term(m.arg(1), &pairs)
}

fn set_flag(m: &mut Machine) -> Outcome {
    let [flag, value] = m.args();
    m.require(Access::Full)?;
    let name = m.atom_text(flag)?;
    if m.is_unbound(value) {
        return Err(Fault::instantiation());
    }
    let word = m.atomic_text(value).unwrap_or_else(|| "".into());
    let quotes = DOUBLE_QUOTES.iter().find(|(name, _)| **name == *word);
    match (name.as_str(), word.as_str(), quotes) {
        ("double_quotes", _, Some((_, quotes))) => m.flags.double_quotes = *quotes,
        ("unknown", "error" | "fail" | "warning", _) => m.flags.unknown_fails = *word != *"error",
        ("occurs_check", "false", _) => {}
        ("double_quotes" | "unknown" | "occurs_check", ..) => {
            let setting = m.structure("+", &[flag, value])?;
            return Err(m.outside("flag_value", setting));
        }
        (name, ..) if IGNORED_FLAGS.contains(&name) => {}
        (name, ..) if flag_values(m).iter().any(|(known, _)| *known == name) => {
            return Err(Fault::permission_error("modify", "flag", name.into()));
        }
        _ => return Err(m.outside("prolog_flag", flag)),
    }
    Ok(true)
}

/// `'$properties'(+Head, -Properties)` lists what `predicate_property/2` says of a predicate.
fn properties(m: &mut Machine) -> Outcome {
    let [head, properties] = m.args();
    let Some((functor, _)) = m.callable(head) else { return Ok(false) };
    let predicate = m.resolve(functor)?;
    let can_change = m.is_dynamic(predicate) || m.kind(predicate) == Kind::Facts;
    let mutability = if can_change { "dynamic" } else { "static" };
    let mut found: Vec<Term> = vec!["defined".into(), "visible".into(), mutability.into()];
    match m.kind(predicate) {
        Kind::Undefined => return Ok(false),
        Kind::Library { .. } => found.push("built_in".into()),
        Kind::Host => found.push("foreign".into()),
        Kind::Facts | Kind::Rules => {
            let count = Term::Int(m.clause_count(predicate) as i64);
            found.push(Term::compound("number_of_clauses", [count]));
        }
    }
    m.note_volatile();
    m.unify_term(properties, &Term::list(found))
}
