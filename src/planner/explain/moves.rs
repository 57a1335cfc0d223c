//! Where the way to a place is barred.
//!
//! When a place is out of reach, so are those around it, and each could be entered from the next.
//! Such moves tell an author nothing. What matters is the edge of what the actor can reach.

use rustc_hash::FxHashSet;

use super::MOST_ALTERNATIVES;
use super::trials::Trials;
use super::ways::{Way, ways_to_cause};
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::term::{Node, Term};

/// How many places out of reach are looked at.
const MOST_PLACES: usize = 256;

/// Places that are out of reach, and that lead to one another. Each is a fact such as `at(ann,hall)`.
pub(super) struct Region {
    pub places: FxHashSet<Term>,
    /// Those that some action enters from outside, nearest first.
    pub entrances: Vec<Term>,
    /// Whether all of it has been looked at.
    pub is_whole: bool,
}

/// The fact that `way` exchanges for `place`, if it is a move.
pub(super) fn start_of_move(way: &Way, place: &Term) -> Option<Node> {
    let is_start = |need: &Node| {
        let pairs = need.term.args().iter().zip(place.args());
        need.term.is_ground()
            && need.term.functor() == place.functor()
            && pairs.filter(|(from, to)| from != to).count() == 1
            && way.uses_up(&need.term)
    };
    let fill = |need: &Node| Node::at(bindings::fill(&need.term, &way.known), need.span());
    way.needs().iter().map(fill).find(is_start)
}

/// The region around `goal`, if moves lead both to it and from it. Without a way back it is more
/// like a chain of recipes, of which every link is worth showing.
pub(super) fn region(trials: &mut Trials, prover: &mut Prover, goal: &Term) -> Option<Region> {
    let (mut order, mut entrances) = (vec![goal.clone()], Vec::new());
    let mut places: FxHashSet<Term> = order.iter().cloned().collect();
    let (mut next, mut leads_back, mut other_actions) = (0, false, FxHashSet::default());
    while next < order.len().min(MOST_PLACES) && !trials.is_spent() {
        let (place, mut is_entrance) = (order[next].clone(), false);
        next += 1;
        for way in ways_to_cause(prover, Some(&trials.request.actor), &place, &[]) {
            let (instances, is_viable) = trials.instances(prover, &way.needs(), way.known.clone());
            for known in instances.into_iter().filter(|_| is_viable) {
                match start_of_move(&Way { known, ..way }, &place) {
                    Some(start) if places.contains(&start.term) => {
                        leads_back |= start.term == *goal
                    }
                    Some(start) if trials.is_impossible(prover, std::slice::from_ref(&start)) => {
                        places.insert(start.term.clone());
                        order.push(start.term);
                    }
                    Some(_) => is_entrance = true,
                    // A spell that leads anywhere is worth naming once.
                    None => is_entrance |= other_actions.insert(way.action.span),
                }
            }
        }
        if is_entrance && place != *goal && entrances.len() < MOST_ALTERNATIVES {
            entrances.push(place);
        }
    }
    leads_back.then_some(Region { places, entrances, is_whole: next == order.len() })
}
