//! What a search can know of the way ahead, from the relaxed problem: a bound that no plan is
//! cheaper than, a guess at what one costs, and which actions cannot help or look useful.

mod counting;
mod draft;
mod graph;
mod landmarks;
mod pruning;
mod rounding;
mod rows;
mod simplex;
mod sketch;

use crate::planner::ground::{OperatorId, Walker};
use crate::planner::scrap::Scrap;
use crate::solver::Fault;
use counting::Counting;
pub(super) use draft::{Draft, Drafted};
use graph::{Graph, Reading};
use landmarks::Landmarks;
use sketch::Sketch;

pub(super) struct Guide {
    graph: Graph,
    reading: Reading,
    counting: Option<Counting>,
    landmarks: Landmarks,
    /// For guesses, and made for the first.
    sketch: Option<(Sketch, Option<Counting>)>,

    /// What the amounts ask for in the state whose bound is being worked out.
    counted: f64,
}

impl Guide {
    pub fn scrap(self, scrap: &mut Scrap) {
        self.landmarks.scrap(scrap);
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes()
            + self.landmarks.bytes()
            + self.counting.as_ref().map_or(0, Counting::bytes)
    }

    /// Whether it shows that a good part of the actions cannot help.
    pub fn is_narrow(&self) -> bool {
        self.graph.is_narrow
    }

    #[inline]
    pub fn can_help(&self, operator: OperatorId) -> bool {
        !self.graph.is_complete || !self.graph.rules_of.of(operator).is_empty()
    }

    /// What the amounts ask for at least, or `None` if they cannot add up.
    fn read(&mut self, walker: &mut Walker) -> Result<Option<f64>, Fault> {
        self.graph.read(walker, &mut self.reading)?;
        self.counting.as_mut().map_or(Ok(Some(0.0)), |own| own.solve(walker, &mut self.reading))
    }

    /// No plan from `state`, the walker's imagined world, costs less. Infinite if there is none.
    /// `origin` is a state and an action that lead to it. It gives `None` if the walker's deadline
    /// comes first, and must then be asked again about the same state.
    pub fn bound(
        &mut self,
        walker: &mut Walker,
        state: u32,
        origin: Option<(u32, OperatorId)>,
    ) -> Result<Option<f64>, Fault> {
        let cut = if self.landmarks.is_under_way() {
            self.landmarks.cut_all(&self.graph, walker)
        } else {
            // Landmarks that are kept for the state itself need no reading, unless their prices vary.
            if self.counting.is_some() || !self.landmarks.knows(state) {
                let Some(counted) = self.read(walker)? else { return Ok(Some(f64::INFINITY)) };
                self.counted = (counted * (1.0 - 1e-9) - 1e-7).max(0.0);
            }
            self.landmarks.start();
            // The landmarks get what is left of each cost, so that nothing is counted twice.
            if let Some(counting) = &self.counting {
                let spent = counting.rules.iter().map(|rule| (*rule, 0.0));
                spent
                    .chain(counting.surpluses())
                    .for_each(|(rule, left)| self.landmarks.reprice(rule, left));
            }
            self.landmarks.estimate((&self.graph, walker), &self.reading.holding, state, origin)
        };
        Ok(cut.map(|cut| self.counted + cut))
    }

    /// The least that a plan can cost if none costs less than `bound`.
    #[inline]
    pub fn rounded(&self, bound: f64) -> f64 {
        if self.graph.is_whole { bound.ceil() } else { bound }
    }

    /// How much of the cost of `operator` the last bound did not count, and which doing it must
    /// therefore add.
    #[inline]
    pub fn surplus(&self, operator: OperatorId) -> f64 {
        self.landmarks.surplus(self.graph.rules_of.of(operator))
    }

    /// Two guesses at what a plan from the walker's imagined world costs, or `None` if there is none.
    /// The first is the closer one, and the second often tells states apart that the first does not.
    pub fn guess(&mut self, walker: &mut Walker) -> Result<Option<[f64; 2]>, Fault> {
        if self.read(walker)?.is_none() {
            return Ok(None);
        }
        let Guide { graph, reading, counting, sketch, .. } = self;
        let (sketch, usual) =
            sketch.get_or_insert_with(|| (Sketch::new(graph), Counting::usual(graph, walker)));
        let is_usual =
            usual.as_mut().map_or(Ok(None), |usual| usual.solve(walker, reading))?.is_some();
        let counted = if is_usual { usual } else { counting }.iter().flat_map(Counting::counts);
        let guesses =
            sketch.explore(graph, reading).map(|sum| [sketch.plan(graph, reading, counted), sum]);
        walker.effort += std::mem::take(&mut sketch.effort);
        Ok(guesses)
    }

    /// Whether the plan behind the last guess has `operator`.
    pub fn prefers(&self, operator: OperatorId) -> bool {
        let mut rules = self.graph.rules_of.of(operator).iter();
        self.sketch.as_ref().is_some_and(|(sketch, _)| rules.any(|rule| sketch.uses(*rule)))
    }
}
