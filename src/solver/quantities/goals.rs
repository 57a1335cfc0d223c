//! The goals that are about quantities. The solver answers them as it does hooks, since reading a
//! hidden one can ask the game.

use super::{Breach, How, Shift, with_value, without_value};
use crate::diagnostic::{Span, nearest};
use crate::solver::{Access, Context, Fault, Machine, Number, PredId};
use crate::term::Term;

/// `'$fits'(Effects)` ends the `needs` of an action whose changes a bound can forbid.
pub(crate) const FITS: &str = "$fits";

/// The hook of a quantity's own predicate. Those of [`HOOKS`] follow it.
pub(in crate::solver) const FIRST_HOOK: u32 = 1 << 30;
pub(in crate::solver) const HOOKS: [(&str, usize); 4] =
    [(":=", 2), ("+=", 2), ("-=", 2), ("$within_bounds", 1)];

/// A change as it is written.
pub(crate) fn change_term(how: How, name: Term, amount: Term) -> Term {
    Term::compound(how.word(), [name, amount])
}

impl Machine {
    /// The answers to a call of `id`, which is a quantity's predicate or one of [`HOOKS`].
    pub(in crate::solver) fn quantity_answers(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        goal: &Term,
    ) -> Result<Vec<Term>, Fault> {
        let holds = match goal.args() {
            _ if self.is_quantity(id) => return self.look_up_amounts(cx, id, goal),
            [changes] => self.breach_among(cx, changes)?.is_none(),
            _ => {
                self.require(Access::Full)?;
                let shift = self.shift_for(cx, goal)?;
                self.make_shift(shift)?
            }
        };
        Ok(if holds { vec![goal.clone()] } else { Vec::new() })
    }

    fn look_up_amounts(
        &mut self,
        cx: &mut dyn Context,
        id: PredId,
        goal: &Term,
    ) -> Result<Vec<Term>, Fault> {
        if let Some((name, _)) = without_value(goal).filter(|(name, _)| name.is_ground()) {
            return Ok(vec![with_value(&name, self.amount(cx, id, &name)?.into())]);
        }
        self.predicates[id].reads += 1;
        let mut facts = Vec::new();
        if !self.find_known(cx, (id, goal), &mut facts)? {
            self.find_visible(cx, (id, goal), false, &mut facts)?;
        }
        Ok(facts)
    }

    /// The change that a term such as `coins(abe) += 2 * 3` stands for.
    pub(in crate::solver) fn shift_for(
        &mut self,
        cx: &mut dyn Context,
        change: &Term,
    ) -> Result<Shift, Fault> {
        let (Some(how), [name, amount]) = (How::of(change), change.args()) else {
            return Err(Fault::type_error("change", change.clone()));
        };
        let predicate = self.quantity_named(name).ok_or_else(|| self.not_a_quantity(name))?;
        let amount = if how == How::Reset { Number::Int(0) } else { self.value_of(cx, amount)? };
        Ok(Shift { predicate, name: name.clone(), how, amount })
    }

    /// `changes` is a list of changes, and of `unknown(Name)` for each that is left to chance.
    fn breach_among(
        &mut self,
        cx: &mut dyn Context,
        changes: &Term,
    ) -> Result<Option<Breach>, Fault> {
        let (unknown, known): (Vec<&Term>, _) =
            changes.list_parts().0.into_iter().partition(|own| own.is("unknown", 1));
        self.charge((unknown.len() * known.len()) as u64 / 8)?;
        let is_known =
            |change: &&Term| unknown.iter().all(|own| own.args().first() != change.args().first());
        let shifts = known.into_iter().filter(is_known).map(|own| self.shift_for(cx, own));
        let shifts = shifts.collect::<Result<Vec<Shift>, Fault>>()?;
        self.breach(cx, &shifts)
    }

    /// The bounds that make `goal` fail, if it is a change or the test of an action's changes.
    pub fn breaches_in(&mut self, cx: &mut dyn Context, goal: &Term) -> Result<Vec<Breach>, Fault> {
        let effects = match goal.parts() {
            Some((FITS, [effects])) => effects.clone(),
            Some((_, [name, _]))
                if How::of(goal).is_some() && self.quantity_named(name).is_some() =>
            {
                Term::list([goal.clone()])
            }
            _ => return Ok(Vec::new()),
        };
        let query = Term::compound("$changes", [effects, Term::Var(goal.variable_bound())]);
        let mark = self.mark();
        let changes = self.put_fresh(&query).and_then(|query| {
            self.call(cx, query, Span::NOWHERE)?;
            self.get_fresh(self.child(query, 1))
        });
        self.release(mark);
        let (changes, mut breaches) = (changes?, Vec::new());
        let mut rest: Vec<Term> = changes.list_parts().0.into_iter().cloned().collect();
        while let Some(breach) = self.breach_among(cx, &Term::list(rest.iter().cloned()))? {
            self.charge(rest.len() as u64)?;
            rest.retain(|change| change.args().first() != Some(&breach.name));
            breaches.push(breach);
        }
        Ok(breaches)
    }

    /// The error for changing `name`.
    #[cold]
    pub fn not_a_quantity(&self, name: &Term) -> Fault {
        let Some((functor, arity)) = name.functor() else {
            let message = format!("{} is not the name of a quantity", name.brief());
            let help = "change a declared quantity, as in coins(Who) += 1; a variable keeps its \
                        value, so give a new one a name, as in M is N + 1";
            return Fault::script("unknown-quantity", message, help.into());
        };
        let known: Vec<_> = self.quantities().into_iter().map(|id| self.indicator(id)).collect();
        let near = nearest(functor, known.iter().map(|(own, _)| own.as_str()));
        let mut meant =
            known.iter().filter(|(own, _)| own == functor || Some(own.as_str()) == near);
        let help = match meant.next() {
            Some((own, arity)) => format!("did you mean {}?", Term::indicator(own, arity - 1)),
            None => {
                let head = Term::compound(functor, (0..arity as u32).map(Term::Var));
                format!("declare it: quantity {}.", head.brief())
            }
        };
        let message = format!("no quantity declares {}", Term::indicator(functor, arity).brief());
        Fault::script("unknown-quantity", message, help)
    }
}
