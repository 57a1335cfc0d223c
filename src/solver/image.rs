//! Copies and hashes of what a machine holds, quick enough to take between two frames.

use rand_xoshiro::rand_core::Rng;

use super::builtins::flag_values;
use super::convert::read_out;
use super::{Cell, Machine, PredId};
use crate::facts::{Tag, stable_hash};
use crate::term::{Atom, Term, hash_text, mix};

/// The Prolog flags that a script can set.
const FLAGS: [&str; 3] = ["double_quotes", "occurs_check", "unknown"];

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
    /// Whether a running world can change the predicate's clauses. Fixed rules belong to the scripts.
    pub fn is_changeable(&self, id: PredId) -> bool {
        self.is_dynamic(id) || self.table(id).rules == 0
    }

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

    pub(super) fn term_of(&self, key: Cell) -> Term {
        match (key.tag(), self.facts.values.term(key)) {
            (Tag::Int, _) => Term::Int(key.int()),
            (Tag::Atom, _) => Term::Atom(self.text(key.name()).clone()),
            (_, Some(term)) => term.clone(),
            _ => {
                let alone = [key];
                let cells = self.facts.values.get(key).unwrap_or(&alone);
                read_out(cells, cells[0], &self.facts.atoms, usize::MAX, |_| 0)
                    .expect("a value is read with no limit")
            }
        }
    }

    /// The name and the value of each flag that a script can set.
    pub fn settable_flags(&self) -> impl Iterator<Item = (String, String)> + use<> {
        let settable = flag_values(self).into_iter().filter(|(name, _)| FLAGS.contains(name));
        settable.map(|(name, value)| (name.to_owned(), value.to_string()))
    }

    /// A hash of the clock, the generator, every belief and every clause that can change. It does not depend on
    /// how atoms or predicates are numbered, and only the tables that have changed are read again.
    pub fn checksum(&mut self) -> u64 {
        let mut sum = self.beliefs_checksum();
        for id in self.predicates.ids() {
            if self.table(id).live > 0 && self.is_changeable(id) {
                sum = sum.wrapping_add(self.table_checksum(id));
            }
        }
        let mut generator = self.random.clone();
        [self.now as u64, generator.next_u64(), generator.next_u64()].into_iter().fold(sum, mix)
    }

    fn table_checksum(&mut self, id: PredId) -> u64 {
        let (stamp, predicate) = (self.stamp(id), &self.predicates[id]);
        if predicate.checksum.0 != stamp {
            let (table, facts) = (self.table(id), &self.facts);
            let add_cell = |hash, cell: &Cell| mix(hash, facts.values.hash(*cell, &facts.atoms));
            let add_row = |hash, row| match &table.row(row).clause {
                Some(clause) => mix(hash, stable_hash(&clause.cells, &facts.atoms)),
                None => table.cells(row).iter().fold(mix(hash, 1), add_cell),
            };
            let hash = table.live_rows().fold(hash_text(self.text(predicate.name)), add_row);
            self.predicates[id].checksum = (stamp, hash);
        }
        self.predicates[id].checksum.1
    }
}
