//! Draws from the world's seeded generator.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Outcome, Table};
use crate::solver::{Access, Fault, Machine};

pub(super) const BUILTINS: Table = &[
    ("random", 1, random),
    ("random_between", 3, random_between),
    ("random_member", 2, random_member),
    ("random_permutation", 2, random_permutation),
    ("maybe", 0, |m| Ok(m.draw_float()? < 0.5)),
    ("maybe", 1, maybe),
    ("set_random", 1, set_random),
];

impl Machine {
    fn draw(&mut self) -> Result<u64, Fault> {
        self.require(Access::Draw)?;
        self.note_volatile();
        Ok(self.random.next_u64())
    }

    /// A number from 0 to `bound` - 1, each as likely as the others. A `bound` of 0 means 2^64.
    pub(in crate::solver) fn draw_below(&mut self, bound: u64) -> Result<u64, Fault> {
        // The draws below this one are those that would make the small numbers more likely.
        let Some(least) = bound.wrapping_neg().checked_rem(bound) else { return self.draw() };
        loop {
            let drawn = self.draw()?;
            if drawn >= least {
                return Ok(drawn % bound);
            }
        }
    }

    /// A float that is more than 0 and less than 1.
    pub(in crate::solver) fn draw_float(&mut self) -> Result<f64, Fault> {
        Ok(((self.draw()? >> 12) as f64 + 0.5) / (1u64 << 52) as f64)
    }
}

fn random(m: &mut Machine) -> Outcome {
    let drawn = m.draw_float()?;
    let drawn = m.new_float(drawn);
    m.unify(m.arg(0), drawn)
}

fn random_between(m: &mut Machine) -> Outcome {
    let (low, high) = (m.integer(m.arg(0))?, m.integer(m.arg(1))?);
    if high < low {
        return Ok(false);
    }
    let offset = m.draw_below(high.abs_diff(low).wrapping_add(1))?;
    m.unify_int(m.arg(2), low.wrapping_add_unsigned(offset))
}

fn random_member(m: &mut Machine) -> Outcome {
    let items = m.items(m.arg(1))?;
    if items.is_empty() {
        return Ok(false);
    }
    let index = m.draw_below(items.len() as u64)?;
    m.unify(m.arg(0), items[index as usize])
}

fn random_permutation(m: &mut Machine) -> Outcome {
    let [mut given, mut shuffled] = m.args();
    if m.is_unbound(given) {
        (given, shuffled) = (shuffled, given);
    }
    let mut items = m.items(given)?;
    for last in (1..items.len()).rev() {
        items.swap(last, m.draw_below(last as u64 + 1)? as usize);
    }
    m.unify_list(shuffled, &items)
}

fn maybe(m: &mut Machine) -> Outcome {
    let chance = m.evaluate(&mut crate::solver::NoHooks, m.arg(0))?.to_float();
    if !(0.0..=1.0).contains(&chance) {
        return Err(m.outside("probability", m.arg(0)));
    }
    Ok(m.draw_float()? < chance)
}

fn set_random(m: &mut Machine) -> Outcome {
    let option = m.arg(0);
    m.require(Access::Full)?;
    if m.shape(option) != Some(("seed", 1)) {
        return Err(m.wrong_type("random_option", option));
    }
    m.random = Xoshiro256PlusPlus::seed_from_u64(m.integer(m.child(option, 0))? as u64);
    Ok(true)
}
