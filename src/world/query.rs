//! The host's questions, answered one solution at a time.

use std::sync::Arc;

use super::World;
use super::answer::{Answer, Notation};
use crate::agent::Game;
use crate::diagnostic::{Diagnostic, Diagnostics, Sources, Span};
use crate::limits::Limit;
use crate::solver::{
    Access, Cell, Fault, FaultKind, Inspection, Looks, Machine, Mark, Vars, Viewpoint, meaning,
};
use crate::syntax::{ReadOptions, Variable, read_term};
use crate::term::write::{WriteOptions, write};
use crate::term::{Node, Term};

/// A goal being proved: an iterator that finds each answer only when it is asked for.
///
/// The goal may print and may change the world. An error ends the iteration, and so does `halt`.
/// A goal that changes no fact and draws no random number leaves the run as it would have been.
/// All the answers together may take [`Limits::turn_work`](crate::Limits::turn_work) inferences.
///
/// ```
/// use npc::{Term, World};
///
/// let mut world = World::from_source("map.npc", "at(jim, hall). at(key, hall). at(cat, roof).")?;
/// let mut found = Vec::new();
/// for answer in world.query(&Term::compound("at", [Term::Var(0), "hall".into()])) {
///     found.push(answer?.term().args()[0].to_string());
/// }
/// assert_eq!(found, ["jim", "key"]);
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[must_use = "a query does nothing until it is iterated"]
pub struct Query<'a> {
    world: &'a mut World,
    game: Option<&'a mut dyn Game>,
    goal: Node,
    text: Option<(Sources, Arc<Notation>)>,
    viewer: Option<Term>,
    unlimited: bool,
    access: Access,
    stage: Stage,
}

enum Stage {
    Unstarted,
    Answering(Box<OpenGoal>),
    Ended,
}

struct OpenGoal {
    inspection: Inspection,
    mark: Mark,
    goal: Cell,
    vars: Vars,
}

impl World {
    /// Asks for the solutions of `goal`, which is any goal or a list of goals.
    pub fn query(&mut self, goal: &Term) -> Query<'_> {
        Query::new(self, Node::at(goal.clone(), Span::NOWHERE), None)
    }

    /// Asks for the solutions of a goal written in the language. Text from a player belongs in a
    /// [`Term`], and never in here.
    pub fn query_text(&mut self, text: &str) -> Result<Query<'_>, Diagnostics> {
        let (sources, goal, variables) = self.read("query", text)?;
        let names = variables.into_iter().map(|variable| variable.name).collect();
        let notation = Notation { names, operators: self.machine.operators.clone() };
        Ok(Query::new(self, goal, Some((sources, Arc::new(notation)))))
    }

    /// Whether `goal` has a solution.
    pub fn holds(&mut self, goal: &Term) -> Result<bool, Diagnostic> {
        Ok(self.query(goal).next().transpose()?.is_some())
    }

    /// Reads one term, with the operators that the scripts have defined. The full stop is optional.
    ///
    /// ```
    /// let world = npc::World::from_source("ops.npc", ":- op(700, xfx, likes).")?;
    /// let term = world.parse("jim likes tea")?;
    /// assert_eq!(term.name(), Some("likes"));
    /// assert_eq!(world.write(&term), "jim likes tea");
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn parse(&self, text: &str) -> Result<Term, Diagnostics> {
        Ok(self.read("term", text)?.1.term)
    }

    /// Writes a term as `writeq/1` does, with the operators that the scripts have defined.
    pub fn write(&self, term: &Term) -> String {
        let own = &self.machine.operators;
        let is_change = |part: &Term| part.is("+=", 2) || part.is("-=", 2);
        let has_change = self.machine.has_quantities()
            && term.size() < 4096
            && term.subterms(|_| true).any(is_change);
        let with_changes = has_change.then(|| own.with_changes());
        let options = WriteOptions {
            operators: with_changes.as_ref().unwrap_or(own),
            ..WriteOptions::quoted()
        };
        let mut text = String::new();
        write(&mut text, term, &options);
        text
    }

    /// The text joins a copy of the sources, so that the world does not grow with each question.
    fn read(&self, name: &str, text: &str) -> Result<(Sources, Node, Vec<Variable>), Diagnostics> {
        let mut sources = self.program.sources.clone();
        let source = sources.add(name, text);
        let options = ReadOptions {
            operators: &self.machine.operators,
            double_quotes: self.machine.flags.double_quotes,
            nesting: self.machine.limits.nesting,
        };
        match read_term(source, text, &options) {
            Ok((node, variables)) => Ok((sources, node, variables)),
            Err(errors) => Err(errors.into_iter().map(|error| error.located(&sources)).collect()),
        }
    }
}

impl<'a> Query<'a> {
    fn new(world: &'a mut World, goal: Node, text: Option<(Sources, Arc<Notation>)>) -> Self {
        // What was printed before is not this query's to take.
        if !world.machine.output.is_empty() {
            world.held_events = world.take_events();
        }
        let stage = Stage::Unstarted;
        Query {
            world,
            game: None,
            goal,
            text,
            viewer: None,
            unlimited: false,
            access: Access::Full,
            stage,
        }
    }

    /// Proves the goal as this NPC would: without the facts that are hidden from it.
    pub fn seen_by(mut self, npc: &Term) -> Self {
        self.viewer = Some(npc.clone());
        self
    }

    /// Lifts the limit on work, for a goal that the host trusts or can interrupt.
    pub fn unlimited(mut self) -> Self {
        self.unlimited = true;
        self
    }

    /// Lets `game` answer the host predicates. Without this, it is an error to reach one that a game
    /// has been answering; for the others the script's own clauses stand in.
    pub fn game(mut self, game: &'a mut dyn Game) -> Self {
        self.game = Some(game);
        self
    }

    /// What the goal has printed so far. What is not taken here becomes an event.
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.world.machine.output)
    }

    /// False once it is certain that there is no further answer.
    pub fn may_have_more(&self) -> bool {
        match &self.stage {
            Stage::Unstarted => true,
            Stage::Answering(open) => self.world.machine.has_choices(&open.mark),
            Stage::Ended => false,
        }
    }

    /// Makes it an error for the goal to print, draw a random number or change anything.
    #[cfg(feature = "tools")]
    pub(crate) fn read_only(mut self) -> Self {
        self.access = Access::Read;
        self
    }

    fn advance(&mut self) -> Result<Option<Answer>, Fault> {
        let World { machine, program, scheduler, .. } = &mut *self.world;
        let is_first = matches!(self.stage, Stage::Unstarted);
        if is_first {
            let inspection = scheduler.begin_inspection(machine, program, self.game.as_deref());
            let (mark, goal, vars) = (machine.mark(), Cell::NIL, Vars::new());
            self.stage = Stage::Answering(Box::new(OpenGoal { inspection, mark, goal, vars }));
        }
        let Stage::Answering(open) = &mut self.stage else { return Ok(None) };
        let mut session = scheduler.inspecting(program, self.game.as_deref_mut());
        let viewpoint =
            self.viewer.clone().map_or(Viewpoint::WORLD, |npc| Viewpoint::of(npc, Access::Full));
        let found = if is_first {
            let work = if self.unlimited { u64::MAX } else { machine.limits.turn_work };
            machine.allow(work, Limit::TurnWork);
            machine.output_total = 0;
            open.goal = machine.put(&self.goal.term, &mut open.vars)?;
            let goal = match self.goal.term.as_list() {
                Some(_) => machine.put(&meaning(&self.goal).term, &mut open.vars)?,
                None => open.goal,
            };
            let call = |m: &mut Machine| m.call(&mut session, goal, self.goal.span());
            machine.looking(viewpoint, |m| m.allowing(self.access, call))?
        } else {
            let next = |m: &mut Machine| m.next(&mut session, &open.mark);
            machine.looking(viewpoint, |m| m.allowing(self.access, next))?
        };
        if !found {
            return Ok(None);
        }
        let mut vars = open.vars.clone();
        let term = machine.get(open.goal, &mut vars)?;
        let notation = self.text.as_ref().map(|(_, notation)| notation.clone());
        let named = notation.as_ref().map_or(0, |notation| notation.names.len() as u32);
        let values = (0..named).map(|number| {
            let cell = machine.var(&mut vars, number);
            machine.get(cell, &mut vars)
        });
        Ok(Some(Answer { term, values: values.collect::<Result<_, _>>()?, notation }))
    }

    fn end(&mut self) {
        if let Stage::Answering(open) = std::mem::replace(&mut self.stage, Stage::Ended) {
            let machine = &mut self.world.machine;
            machine.release(open.mark);
            machine.tidy();
            self.world.scheduler.end_inspection(machine, open.inspection);
        }
    }
}

impl Iterator for Query<'_> {
    type Item = Result<Answer, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let result = self.advance();
        if !matches!(result, Ok(Some(_))) {
            self.end();
        }
        match result {
            Ok(answer) => answer.map(Ok),
            Err(fault) => {
                let error = self.world.diagnose(&fault, self.text.as_ref().map(|text| &text.0));
                (!matches!(fault.kind, FaultKind::Halt(_))).then_some(Err(error))
            }
        }
    }
}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        self.end();
    }
}
