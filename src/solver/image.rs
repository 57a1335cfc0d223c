//! Copies of predicates, quick enough to take between two frames.

use super::{Machine, PredId};
use crate::term::{Atom, Term};

/// The clauses of a predicate, apart from any machine. Its facts are not yet terms, as making
/// those takes several times as long as copying their arguments.
#[derive(Clone)]
pub(crate) struct Image {
    name: Atom,
    arity: usize,
    count: usize,
    /// The arguments of each ground fact, one after another.
    arguments: Vec<Term>,
    /// The head and the body of each other clause, with its place among them all.
    others: Vec<(usize, Term, Option<Term>)>,
}

impl Image {
    /// The head of each clause in order, and its body if it is a rule.
    pub fn clauses(&self) -> impl Iterator<Item = (Term, Option<Term>)> {
        let (mut arguments, mut others) = (self.arguments.iter(), self.others.iter().peekable());
        (0..self.count).map(move |place| match others.next_if(|other| other.0 == place) {
            Some((_, head, body)) => (head.clone(), body.clone()),
            None => {
                (Term::compound(&self.name, arguments.by_ref().take(self.arity).cloned()), None)
            }
        })
    }

    /// About how many subterms it holds.
    #[cfg(feature = "tools")]
    pub fn weight(&self) -> u64 {
        let others = self.others.iter().flat_map(|(_, head, body)| [head].into_iter().chain(body));
        self.arguments.iter().chain(others).map(|term| u64::from(term.size())).sum()
    }
}

impl Machine {
    /// Whether the predicate has not changed since `earlier` was cloned from this machine.
    pub fn is_as_in(&self, earlier: &Machine, id: PredId) -> bool {
        id.index() < earlier.predicates.ids().len()
            && earlier.indicator(id) == self.indicator(id)
            && earlier.stamp(id) == self.stamp(id)
    }

    pub fn image(&self, id: PredId) -> Image {
        let ((name, arity), table) = (self.indicator(id), self.table(id));
        let count = table.live as usize;
        let (mut arguments, mut others) = (Vec::with_capacity(count * arity), Vec::new());
        for (place, row) in table.live_rows().enumerate() {
            if table.row(row).clause.is_none() {
                arguments.extend(table.cells(row).iter().map(|key| self.term_of(*key)));
            } else {
                let (head, body) = self.row_terms(id, row).expect("a row is read with no limit");
                others.push((place, head, body));
            }
        }
        Image { name, arity, count, arguments, others }
    }
}
