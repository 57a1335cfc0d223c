//! Finding, among many patterns, the few that may match a term.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Term, mix};

/// Numbered patterns, filed by their name and by the first of their arguments that is no variable.
#[derive(Clone, Default)]
pub(crate) struct PatternIndex {
    all: Vec<u32>,
    /// The patterns that are a bare variable.
    variables: Vec<u32>,
    families: FxHashMap<u64, Family>,
}

/// The patterns that have one name and arity.
#[derive(Clone, Default)]
struct Family {
    all: Vec<u32>,
    /// Those whose arguments are all variables.
    general: Vec<u32>,
    /// The positions of the arguments by which the others are filed.
    positions: Vec<usize>,
    by_argument: FxHashMap<u64, Vec<u32>>,
}

/// A hash of a compound term's name and arity, or of the whole of any other term.
fn top(term: &Term) -> u64 {
    match term {
        Term::Compound(compound) => mix(compound.name().fingerprint(), term.args().len() as u64),
        _ => term.fingerprint(),
    }
}

impl PatternIndex {
    /// Files a pattern. Numbers must be given in rising order.
    pub fn add(&mut self, pattern: &Term, number: u32) {
        self.all.push(number);
        if matches!(pattern, Term::Var(_)) {
            return self.variables.push(number);
        }
        let family = self.families.entry(top(pattern)).or_default();
        family.all.push(number);
        let mut args = pattern.args().iter().enumerate();
        let Some((position, arg)) = args.find(|(_, arg)| !matches!(arg, Term::Var(_))) else {
            return family.general.push(number);
        };
        if !family.positions.contains(&position) {
            family.positions.push(position);
        }
        let hash = if arg.is_ground() { arg.fingerprint() } else { top(arg) };
        family.by_argument.entry(mix(position as u64, hash)).or_default().push(number);
    }

    /// In rising order, the numbers of all the patterns that unify with `term`, and a few more.
    pub fn candidates(&self, term: &Term) -> SmallVec<[u32; 8]> {
        if matches!(term, Term::Var(_)) {
            return SmallVec::from_slice(&self.all);
        }
        let mut found = SmallVec::from_slice(&self.variables);
        match self.families.get(&top(term)) {
            None => return found,
            Some(family) if !term.is_ground() => found.extend_from_slice(&family.all),
            Some(family) => {
                found.extend_from_slice(&family.general);
                for &position in &family.positions {
                    let Some(arg) = term.args().get(position) else { continue };
                    let shape = matches!(arg, Term::Compound(_)).then(|| top(arg));
                    for hash in shape.into_iter().chain([arg.fingerprint()]) {
                        let filed = family.by_argument.get(&mix(position as u64, hash));
                        found.extend_from_slice(filed.map_or(&[], Vec::as_slice));
                    }
                }
            }
        }
        if found.len() > 1 {
            found.sort_unstable();
            found.dedup();
        }
        found
    }
}
