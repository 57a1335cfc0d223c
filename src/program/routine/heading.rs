//! Knowing a script, goal, reaction or inquiry again in edited scripts.

use rustc_hash::FxHashMap;

use super::repertoire::{Repertoire, Routine};
use crate::program::Program;
use crate::syntax::{Keyword, Section};
use crate::term::Term;

/// The parts of a routine that say when it runs, and that give its variables their first values.
/// The variables have the same numbers as in its steps.
#[derive(Clone, PartialEq)]
pub(crate) struct Heading {
    pub kind: Keyword,
    pub head: Term,
    pub who: Option<Term>,
    pub on: Option<Term>,
    pub when: Option<Term>,
    /// How many routines before it have the same kind, name and arity.
    pub among_named: u32,
    /// How many after it do.
    pub later_named: u32,
}

impl Heading {
    /// A heading for each of the author's scripts, goals, reactions and inquiries, by its index
    /// among the declarations.
    pub(super) fn all(program: &Program) -> Vec<Option<Box<Heading>>> {
        use Keyword::{Goal, Inquiry, Reaction, Script};
        let (mut headings, mut counts) = (Vec::new(), FxHashMap::<_, u32>::default());
        for declared in &program.declarations {
            *counts.entry((declared.kind, declared.head.term.functor())).or_default() += 1;
        }
        let mut later = counts.clone();
        for declared in &program.declarations {
            let (kind, head) = (declared.kind, &declared.head.term);
            let later = later.entry((kind, head.functor())).or_default();
            *later -= 1;
            let section = |section| declared.section(section).map(|node| node.term.clone());
            let is_wanted = matches!(kind, Script | Goal | Reaction | Inquiry)
                && !program.is_in_library(declared.span);
            headings.push(is_wanted.then(|| {
                Box::new(Heading {
                    kind,
                    head: head.clone(),
                    who: section(Section::For),
                    on: section(Section::On),
                    when: section(Section::When),
                    among_named: counts[&(kind, head.functor())] - *later - 1,
                    later_named: *later,
                })
            }));
        }
        headings
    }

    /// The head, the `for`, the `on` and the `when`.
    pub fn parts(&self) -> [Option<&Term>; 4] {
        [Some(&self.head), self.who.as_ref(), self.on.as_ref(), self.when.as_ref()]
    }

    /// Its parts as one term, which does not depend on the numbers of their variables.
    fn shape(&self) -> Term {
        Term::list(self.parts().map(|part| Term::list(part.cloned()))).renumbered()
    }
}

impl Repertoire {
    /// The routines of this kind that have the name and arity of `head`, in order.
    pub fn named(&self, kind: Keyword, head: &Term) -> Vec<&Routine> {
        self.of_kind(kind).filter(|own| own.head.term.functor() == head.functor()).collect()
    }

    /// The author's routine that stands for the one that had this heading and these steps.
    pub fn successor(&self, old: &Heading, steps: &Term) -> Option<&Routine> {
        let (named, shape) = (self.named(old.kind, &old.head), old.shape());
        let in_place = named.get(old.among_named as usize);
        let is_as_many =
            named.len() as u64 == u64::from(old.among_named) + 1 + u64::from(old.later_named);
        let find = |fits: &dyn Fn(&Routine, &Heading) -> bool| {
            let fits = |own: &&Routine| own.body.heading.as_ref().is_some_and(|new| fits(own, new));
            in_place.into_iter().chain(&named).copied().find(fits)
        };
        let same_steps = |own: &Routine| own.body.source == *steps;
        let renamed = || {
            let mut scripts = self.of_kind(Keyword::Script).filter(|_| old.kind == Keyword::Script);
            scripts.find(|own| named.is_empty() && own.is_renamed(&old.head, steps))
        };
        find(&|own, new| same_steps(own) && new.shape() == shape)
            .or_else(|| find(&|_, new| new.shape() == shape))
            .or_else(|| find(&|own, _| same_steps(own)))
            .or_else(|| find(&|_, new| is_as_many && new.among_named == old.among_named))
            .or_else(renamed)
    }
}

impl Routine {
    /// Whether it is an author's routine with these steps, once it has its name in place of the
    /// name of `head`.
    fn is_renamed(&self, head: &Term, steps: &Term) -> bool {
        let is_same = |(old, new): (&Term, &Term)| match old.functor() {
            None => old == new,
            name if name == head.functor() && new.functor() == self.head.term.functor() => true,
            name => name == new.functor(),
        };
        self.body.heading.is_some()
            && steps.size() == self.body.source.size()
            && steps.subterms(|_| true).zip(self.body.source.subterms(|_| true)).all(is_same)
    }
}
