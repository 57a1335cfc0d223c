//! A term that no Variant stands for.

use godot::prelude::*;
use npc::Term;

use crate::variants::{self, text};

/// A name with arguments, such as `at(ash, gate)`.
#[derive(GodotClass)]
#[class(no_init)]
pub struct NpcTerm {
    /// One that could not be made keeps the reason, and fails each call that it is given to. If it
    /// were `null` instead, it would match anything.
    pub term: Result<Term, String>,
    #[var(get, no_set)]
    name: PhantomVar<GString>,
    #[var(get, no_set)]
    args: PhantomVar<VarArray>,
}

impl NpcTerm {
    pub fn new(term: Result<Term, String>) -> Gd<Self> {
        Gd::from_object(NpcTerm { term, name: PhantomVar::default(), args: PhantomVar::default() })
    }

    pub fn wrap(term: &Term) -> Gd<Self> {
        Self::new(Ok(term.clone()))
    }

    pub fn wrap_all<'a>(terms: impl IntoIterator<Item = &'a Term>) -> Array<Gd<Self>> {
        terms.into_iter().map(Self::wrap).collect()
    }
}

#[godot_api]
impl NpcTerm {
    #[func]
    fn of(name: String, args: AnyArray) -> Gd<Self> {
        Self::new(variants::to_terms(&args).map(|args| Term::compound(name, args)))
    }

    #[func]
    fn string(text: String) -> Gd<Self> {
        Self::wrap(&Term::string(text))
    }

    #[func]
    fn get_name(&self) -> GString {
        text(self.term.as_ref().ok().and_then(Term::name).unwrap_or_default())
    }

    #[func]
    fn get_args(&self) -> VarArray {
        variants::from_terms(self.term.iter().flat_map(Term::args))
    }

    #[func]
    fn equals(&self, other: Variant) -> bool {
        self.term.is_ok() && self.term == variants::to_term(&other)
    }
}

#[godot_api]
impl IRefCounted for NpcTerm {
    fn to_string(&self) -> GString {
        match &self.term {
            Ok(term) => text(&term.to_string()),
            Err(reason) => text(&format!("<{reason}>")),
        }
    }
}
