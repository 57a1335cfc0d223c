//! Following a condition from the left, to learn which variables are bound where, and so which
//! facts each instance of it depends on.

use rustc_hash::FxHashSet;

use super::form::Form;
use super::reads::{ANY, Literal, Reading, Sense};
use super::{Places, mentions, places};
use crate::planner::prover::Prover;
use crate::solver::{Kind, PredId};
use crate::term::Term;

pub(super) type Variables = FxHashSet<u32>;

/// What a declaration or a goal depends on.
#[derive(Default)]
pub(in crate::planner) struct Uses {
    /// An argument is a variable only where that variable's final value says which fact is read.
    pub literals: Vec<Literal>,
    /// Any fact at all can matter.
    pub unknown: bool,
    /// Where the actor stands in each fact that is read or changed.
    pub places: Vec<(PredId, Places)>,
    /// Who the actor is matters in some way other than to pick out its own facts.
    pub is_personal: bool,
    /// Variables that are tested while they may be unbound, so binding them early is not safe.
    pub(super) tested: Variables,
}

pub(super) struct Follower<'a, 'b> {
    pub prover: &'a mut Prover<'b>,
    pub actor: Option<&'a Term>,
    pub uses: &'a mut Uses,
}

impl Follower<'_, '_> {
    /// Follows a part that is on the way to a solution, adding what it binds to `bound`.
    pub fn follow(&mut self, form: &Form, sense: Sense, bound: &mut Variables) {
        match form {
            Form::All(members) => {
                members.iter().for_each(|member| self.follow(member, sense, bound));
            }
            Form::Any(branches) => self.follow_any(branches.iter(), sense, bound),
            Form::Not(inner) => self.follow_test(inner, sense.negated(), bound),
            Form::First(parts) => {
                self.follow_test(&parts[0], Sense::BOTH, bound);
                self.follow_any(parts[1..].iter(), sense, bound);
            }
            Form::Fact(pattern, _) => {
                bound.extend(pattern.occurrences());
                self.follow_test(form, sense, bound);
            }
            Form::Fixed(goal, _) => {
                self.bind_plainly(&goal.term, bound);
                self.follow_test(form, sense, bound);
                if let Some(("between", [_, _, value])) = self.library_call(&goal.term) {
                    bound.extend(value.occurrences());
                }
            }
            Form::Open(..) => self.follow_test(form, sense, bound),
        }
    }

    fn follow_any<'f>(
        &mut self,
        branches: impl Iterator<Item = &'f Form>,
        sense: Sense,
        bound: &mut Variables,
    ) {
        let mut common: Option<Variables> = None;
        for branch in branches {
            let mut own = bound.clone();
            self.follow(branch, sense, &mut own);
            common = Some(common.map_or(own.clone(), |common| &common & &own));
        }
        bound.extend(common.into_iter().flatten());
    }

    /// Follows a part whose outcome depends on all its solutions, and not only on the one chosen.
    pub fn follow_test(&mut self, form: &Form, sense: Sense, bound: &Variables) {
        match form {
            Form::All(parts) | Form::Any(parts) => {
                parts.iter().for_each(|part| self.follow_test(part, sense, bound));
            }
            Form::Not(inner) => self.follow_test(inner, sense.negated(), bound),
            Form::First(parts) => {
                self.follow_test(&parts[0], Sense::BOTH, bound);
                parts[1..].iter().for_each(|part| self.follow_test(part, sense, bound));
            }
            Form::Fact(pattern, predicate) => {
                self.test(pattern, bound);
                self.read(&Literal { term: pattern.clone(), predicate: *predicate, sense }, bound);
            }
            Form::Fixed(goal, reading) => self.leave_to_solver(&goal.term, reading, bound),
            Form::Open(goal, reading) => {
                self.leave_to_solver(&goal.term, reading, bound);
                self.uses.unknown |= reading.unknown;
                for literal in &reading.literals {
                    let sense = match sense {
                        Sense::ADDING => literal.sense,
                        Sense::REMOVING => literal.sense.negated(),
                        _ => sense,
                    };
                    self.read(&Literal { sense, ..literal.clone() }, bound);
                }
            }
        }
    }

    fn leave_to_solver(&mut self, goal: &Term, reading: &Reading, bound: &Variables) {
        self.test(goal, bound);
        self.uses.is_personal |= reading.unknown;
        self.note_use(goal);
    }

    fn test(&mut self, term: &Term, bound: &Variables) {
        self.uses.tested.extend(term.occurrences().filter(|number| !bound.contains(number)));
    }

    fn read(&mut self, literal: &Literal, bound: &Variables) {
        self.note_fact(&literal.term, literal.predicate);
        let term = narrowed(&literal.term, bound);
        self.uses.literals.push(Literal { term, ..literal.clone() });
    }

    /// Notes a term whose value the solver sees.
    pub fn note_use(&mut self, term: &Term) {
        self.uses.is_personal |= self.actor.is_some_and(|actor| mentions(term, actor));
    }

    pub fn note_fact(&mut self, fact: &Term, predicate: PredId) {
        match self.actor.map_or(Some(0), |actor| places(fact, actor)) {
            Some(places) => self.uses.places.push((predicate, places)),
            None => self.uses.is_personal = true,
        }
    }

    /// Adds the variables that `goal` makes ground, and that it would accept bound beforehand.
    fn bind_plainly(&mut self, goal: &Term, bound: &mut Variables) {
        let is_bound = |term: &Term| term.occurrences().all(|number| bound.contains(&number));
        let output = match self.library_call(goal) {
            Some(("is", [output, _])) => output,
            Some(("=" | "member", [output, input])) if is_bound(input) => output,
            Some(("=", [input, output])) if is_bound(input) => output,
            Some(_) => return,
            None => {
                let Some((name, arity)) = goal.functor() else { return };
                let machine = &mut *self.prover.machine;
                let predicate = machine.predicate(name, arity);
                if !matches!(machine.kind(predicate), Kind::Facts)
                    || machine.has_open_facts(predicate)
                {
                    return;
                }
                goal
            }
        };
        bound.extend(output.occurrences());
    }

    fn library_call<'t>(&mut self, goal: &'t Term) -> Option<(&'t str, &'t [Term])> {
        let (name, arity) = goal.functor()?;
        let predicate = self.prover.machine.predicate(name, arity);
        matches!(self.prover.machine.kind(predicate), Kind::Library { .. }).then(|| goal.parts())?
    }
}

/// `pattern` with [`ANY`] for each argument that is neither ground nor a bound variable.
fn narrowed(pattern: &Term, bound: &Variables) -> Term {
    let Some((name, _)) = pattern.functor() else { return pattern.clone() };
    let is_known = |arg: &Term| match arg {
        Term::Var(number) => bound.contains(number),
        _ => arg.is_ground(),
    };
    Term::compound(
        name,
        pattern.args().iter().map(|arg| if is_known(arg) { arg.clone() } else { ANY }),
    )
}
