//! The built-in predicates that are written in Rust, a file for each topic.
//!
//! Each is deterministic. One that can have several answers is a rule of the library over the
//! helpers here, whose names start with `$`. Each charges for its work, asks before it allocates
//! by the size of its input, and never recurses on the depth of a term.

mod arguments;
mod assoc;
mod characters;
mod format;
mod grammar;
mod higher_order;
mod listing;
mod lists;
mod numbers;
mod output;
mod random;
mod reading;
mod settings;
mod sorting;
mod splitting;
mod terms;
mod text;
mod types;

pub(crate) use grammar::translate_grammar_rule;

use super::{Builtin, Fault};

/// Whether a built-in succeeded.
type Outcome = Result<bool, Fault>;

/// The name, arity and code of each built-in of a topic.
type Table = &'static [(&'static str, usize, Builtin)];

pub(super) fn all() -> impl Iterator<Item = (&'static str, usize, Builtin)> {
    let topics = [
        assoc::BUILTINS,
        characters::BUILTINS,
        format::BUILTINS,
        grammar::BUILTINS,
        higher_order::BUILTINS,
        listing::BUILTINS,
        lists::BUILTINS,
        numbers::BUILTINS,
        output::BUILTINS,
        random::BUILTINS,
        reading::BUILTINS,
        settings::BUILTINS,
        sorting::BUILTINS,
        splitting::BUILTINS,
        terms::BUILTINS,
        text::BUILTINS,
        types::BUILTINS,
    ];
    topics.into_iter().flatten().copied()
}

/// Whether this is a control construct or an ISO built-in, which no script may redefine.
#[rustfmt::skip]
pub(super) fn is_protected(name: &str, arity: usize) -> bool {
    match (name, arity) {
        ("call", 1..) | ("halt", 0 | 1) => true,
        (_, 0) => matches!(name, "true" | "fail" | "false" | "!" | "repeat" | "nl"),
        (_, 1) => matches!(
            name,
            "\\+" | "not" | "once" | "throw" | "var" | "nonvar" | "atom" | "number" | "integer"
                | "float" | "atomic" | "compound" | "callable" | "ground" | "acyclic_term"
                | "asserta" | "assertz" | "retract" | "retractall" | "abolish" | "dynamic"
                | "current_predicate" | "write" | "writeq" | "write_canonical" | "put_char"
        ),
        (_, 2) => matches!(
            name,
            "," | ";" | "->" | "*->" | "=" | "\\=" | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>="
                | "is" | "=:=" | "=\\=" | "<" | ">" | "=<" | ">=" | "=.." | "copy_term"
                | "unify_with_occurs_check" | "subsumes_term" | "term_variables" | "sort"
                | "keysort" | "clause" | "atom_length" | "atom_chars" | "atom_codes" | "char_code"
                | "number_chars" | "number_codes" | "set_prolog_flag" | "current_prolog_flag"
                | "write_term"
        ),
        (_, 3) => matches!(
            name,
            "catch" | "compare" | "functor" | "arg" | "findall" | "bagof" | "setof"
                | "atom_concat" | "op" | "current_op"
        ),
        _ => (name, arity) == ("sub_atom", 5),
    }
}
