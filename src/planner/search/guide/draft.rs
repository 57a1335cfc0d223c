//! Making a guide piece by piece, so that a search can pause between the pieces.

use super::Guide;
use super::counting::Counting;
use super::graph::{Graph, Reading};
use super::landmarks::Landmarks;
use super::pruning::prune;
use super::rounding::Rounding;
use crate::planner::ground::Walker;
use crate::planner::search::pausable::Pausable;
use crate::planner::search::relax::Problem;
use crate::solver::Fault;

pub(in crate::planner::search) struct Draft(Pieces);

/// What has been made so far.
enum Pieces {
    Problem(Box<Problem>),
    Pruning(Pausable<Graph>),
    Graph(Box<Graph>),
    Rounding(Box<Graph>, Box<Rounding>),
    Finishing(Pausable<(Graph, Counting)>),
    Counted(Box<Graph>, Option<Box<Counting>>),
}

pub(in crate::planner::search) enum Drafted {
    More(Draft),
    Done(Box<Guide>),
}

impl Draft {
    pub fn new(problem: Box<Problem>) -> Draft {
        Draft(Pieces::Problem(problem))
    }

    /// Makes the next piece. The walker is in the real world.
    pub fn advance(self, walker: &mut Walker) -> Result<Drafted, Fault> {
        let pieces = match self.0 {
            Pieces::Problem(problem) => Pieces::Pruning(prune(*problem, walker)?),
            Pieces::Pruning(mut pruning) => match pruning.advance(walker) {
                Some(graph) => Pieces::Graph(Box::new(graph)),
                None => Pieces::Pruning(pruning),
            },
            Pieces::Graph(graph) => match Rounding::new(&graph, walker)? {
                Some(rounding) => Pieces::Rounding(graph, Box::new(rounding)),
                None => Pieces::Counted(graph, None),
            },
            Pieces::Rounding(graph, mut rounding) => match rounding.advance(&graph, walker)? {
                true => Pieces::Rounding(graph, rounding),
                false => Pieces::Finishing(rounding.finish(*graph)),
            },
            Pieces::Finishing(mut finishing) => match finishing.advance(walker) {
                Some((graph, counting)) => Pieces::Counted(graph.into(), Some(counting.into())),
                None => Pieces::Finishing(finishing),
            },
            Pieces::Counted(graph, counting) => {
                walker.effort += 4 * graph.costs.len() as u64;
                return Ok(Drafted::Done(Box::new(Guide {
                    landmarks: Landmarks::new(&graph, counting.is_some()),
                    graph: *graph,
                    reading: Reading::default(),
                    counting: counting.map(|counting| *counting),
                    sketch: None,
                    counted: 0.0,
                })));
            }
        };
        Ok(Drafted::More(Draft(pieces)))
    }
}
