//! The game's side of `colony.npc`. The tests use it too, so it imports only npc.

use std::collections::BTreeMap;

use npc::{Game, Term, Ticket, World};

pub const SCRIPT: &str = include_str!("../../workloads/colony.npc");
const COLONISTS: i64 = 300;
const PLACES: [&str; 9] =
    ["farm", "mine", "forest", "quarry", "bakery", "inn", "keep", "kennel", "pantry"];

/// All that it does follows from the tick and from what the world has asked of it.
#[derive(Clone, Default)]
pub struct Colony {
    now: i64,
    /// Where each walker has last come to, and the tick on which each walk ends.
    places: BTreeMap<Term, Term>,
    walks: BTreeMap<Ticket, (i64, Term)>,
    wolf: Option<Term>,
}

fn colonist(number: i64) -> Term {
    Term::compound("colonist", [number.into()])
}

fn position(place: &Term) -> (i64, i64) {
    let named = PLACES.iter().position(|name| place.name() == Some(name)).map(|at| 25 + at as i64);
    let number = named.or_else(|| place.args().first()?.as_int()).unwrap_or(0);
    (number * 7 % 19, number * 11 % 23)
}

fn distance(from: &Term, to: &Term) -> i64 {
    let (from, to) = (position(from), position(to));
    4 * ((from.0 - to.0).abs() + (from.1 - to.1).abs()).max(1)
}

impl Colony {
    /// Tells the world what has happened in the frame before its next tick.
    pub fn advance(&mut self, world: &mut World) -> Result<(), npc::Diagnostic> {
        self.now = world.now() + 1;
        let sees = |who: Term| Term::compound("sees", [who, Term::Var(1)]);
        for (ticket, (_, walk)) in self.walks.extract_if(.., |_, (due, _)| *due <= self.now) {
            world.finish(ticket, true);
            self.places.insert(walk.args()[0].clone(), walk.args()[1].clone());
            world.invalidate(&sees(walk.args()[0].clone()))?;
        }
        for (need, period) in [("hungry", 1_500), ("tired", 2_100)] {
            let number = (self.now * 7 % period) + 1;
            if number <= COLONISTS {
                world.add(&Term::compound(need, [colonist(number)]))?;
            }
        }
        if self.now % 900 == 0 {
            world.add(&Term::compound("stock", ["bakery".into(), "bread".into(), 40.into()]))?;
        }
        if matches!(self.now % 1_000, 500 | 600) {
            let prowls = self.wolf.is_none();
            self.wolf = prowls.then(|| PLACES[(self.now / 1_000 % 4) as usize].into());
            world.invalidate(&sees(Term::Var(0)))?;
        }
        Ok(())
    }
}

impl Game for Colony {
    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        match goal.parts() {
            Some(("distance", [from, to, _])) => {
                let steps = distance(from, to).into();
                vec![Term::compound("distance", [from.clone(), to.clone(), steps])]
            }
            Some(("sees", [who, _]))
                if self.wolf.is_some() && self.places.get(who) == self.wolf.as_ref() =>
            {
                vec![Term::compound("sees", [who.clone(), "wolf".into()])]
            }
            _ => Vec::new(),
        }
    }

    fn start(&mut self, ticket: Ticket, walk: &Term) {
        let (who, to) = (&walk.args()[0], &walk.args()[1]);
        let frames = distance(self.places.get(who).unwrap_or(who), to);
        self.walks.insert(ticket, (self.now + frames, walk.clone()));
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.walks.remove(&ticket);
    }
}
