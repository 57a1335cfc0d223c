//! Short searches that tell what is within an actor's reach, and what forbids the rest.

use rustc_hash::FxHashMap;

use super::{kind, line, shown, vetoed};
use crate::planner::Explanation;
use crate::planner::analysis::Stretch;
use crate::planner::bindings::{self, Bindings};
use crate::planner::kept::Kept;
use crate::planner::prover::Prover;
use crate::planner::rehearsal::{Flaw, first_flaw};
use crate::planner::request::{NoPlan, Plan, Request, Target};
use crate::planner::search::Course;
use crate::solver::{Kind, Looks};
use crate::term::{Node, Term};

/// The work of all the searches together. They are less likely to end if the first did not.
const WORK_IF_IMPOSSIBLE: u64 = 8_000_000;
const WORK_IF_UNDECIDED: u64 = 48_000;
/// No one search takes more than one part in this many.
const SHARES: u64 = 8;
/// What a search counts for at least, as preparing it is work too.
const LEAST_WORK: u64 = 2_000;
/// How many instances of an action are looked at.
pub(super) const MOST_INSTANCES: usize = 6;
/// How many are found, from which those are chosen.
const MOST_FOUND: usize = 32;

pub(super) struct Trials<'a> {
    pub request: &'a Request,
    /// The host has asked, so the answer may say who could help just now. In a turn it does not, or
    /// a goal that keeps failing would be explained afresh each time that anyone moved.
    pub is_asked: bool,
    /// Apart from the planner's own, so that an explanation never depends on earlier searches.
    kept: Kept,
    course: Course,
    /// What came of each condition that has been tried.
    reached: FxHashMap<Term, Option<NoPlan>>,
    work: u64,
    most_work: u64,
}

impl<'a> Trials<'a> {
    pub fn new(prover: &Prover, request: &'a Request, failure: NoPlan) -> Trials<'a> {
        let mut kept = Kept::default();
        kept.review(prover.machine, true);

        let most_work =
            if failure == NoPlan::Impossible { WORK_IF_IMPOSSIBLE } else { WORK_IF_UNDECIDED };
        let mut course = Course::default();
        (course.is_trial, course.is_quick) = (true, true);
        Trials {
            request,
            is_asked: false,
            kept,
            course,
            reached: FxHashMap::default(),
            work: 0,
            most_work,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.work >= self.most_work
    }

    fn search(&mut self, prover: &mut Prover, request: &Request) -> Option<Result<Plan, NoPlan>> {
        if self.is_spent() {
            return None;
        }
        prover.allow_a_turn();
        let (Trials { kept, course, most_work, .. }, start) = (&mut *self, prover.machine.work());
        let answer = kept.begin(prover, request).and_then(|mut stage| {
            kept.prepare(prover, (&mut stage, course), request, u64::MAX)?;
            let deadline = prover.machine.work() + *most_work / SHARES;
            kept.advance(prover, (&mut stage, course), request, deadline)
        });
        self.work += LEAST_WORK.max(prover.machine.work() - start);
        Some(answer.ok()?.unwrap_or(Err(NoPlan::Limit([None; 3]))))
    }

    /// `Impossible` if `goals` are out of reach, and `Limit` if they may be.
    pub fn reach(&mut self, prover: &mut Prover, goals: &[Node]) -> Option<NoPlan> {
        let goal = Stretch::join(goals).term.renumbered();
        if let Some(known) = self.reached.get(&goal) {
            return *known;
        }
        let request = Request { target: Target::Goals(goal.clone()), ..self.request.clone() };
        let failure = self.search(prover, &request)?.err();
        self.reached.insert(goal, failure);
        failure
    }

    pub fn is_impossible(&mut self, prover: &mut Prover, goals: &[Node]) -> bool {
        self.reach(prover, goals) == Some(NoPlan::Impossible)
    }

    /// The fewest of `goals`, from the left and at least two, that are out of reach together.
    pub fn impossible_prefix<'g>(
        &mut self,
        prover: &mut Prover,
        goals: &'g [Node],
    ) -> Option<&'g [Node]> {
        for count in 2..=goals.len() {
            if self.is_impossible(prover, &goals[..count]) {
                return Some(&goals[..count]);
            } else if self.is_spent() {
                break;
            }
        }
        None
    }

    /// What is wrong with the plan for `target` that would be made if nothing were forbidden.
    /// Unless `is_order`, vetoes apply to a last action too.
    pub fn forbidden(
        &mut self,
        prover: &mut Prover,
        target: Target,
        is_order: bool,
    ) -> Option<Explanation> {
        let Request { actor, span, .. } = self.request;
        let unfettered = Request::new(actor.clone(), target.clone(), Term::list([]), *span);
        prover.heeds_vetoes = false;
        let answer = self.search(prover, &unfettered);
        prover.heeds_vetoes = true;
        let steps = answer?.ok()?.steps;
        let target = if is_order { target } else { Target::Goals(Term::atom("true")) };
        let flaw = first_flaw(prover, &Request { target, ..self.request.clone() }, &steps);
        let (index, text) = match flaw.ok()?? {
            Flaw::Fails => return None,
            Flaw::Vetoed(index, veto) => return Some(vetoed(prover, &steps[index].action, veto)),
            Flaw::Excluded(index) => (index, "has failed before, and is left out".to_owned()),
            Flaw::Breaks(index, condition) => {
                (index, format!("would break the protected {}", shown(&[condition])))
            }
        };
        let span = prover.program.actions[steps[index].declaration as usize].head.span();
        Some(line(prover, format!("{} {text}", steps[index].action.brief()), span))
    }

    /// The plan that the actor would make if it knew all and nothing were hidden from it.
    pub fn if_all_were_known(&self, prover: &mut Prover, failure: NoPlan) -> Option<Plan> {
        // What has been prepared so far rests on what the actor sees.
        prover.really(|prover| {
            Trials::new(prover, self.request, failure).search(prover, self.request)?.ok()
        })
    }

    /// A line for each free argument of a relevant action that has no value to take.
    pub fn valueless(&mut self, prover: &mut Prover) -> Vec<Explanation> {
        prover.allow_a_turn();
        let Ok(mut stage) = self.kept.begin(prover, self.request) else { return Vec::new() };
        let search = (&mut stage, &mut self.course);
        let Ok(Some(setting)) = self.kept.prepare(prover, search, self.request, u64::MAX) else {
            return Vec::new();
        };
        let is_empty =
            |domain| setting.domains.iter().any(|own| own.0 == domain && own.1.is_empty());
        let mut lines = Vec::new();
        for (code, _) in &setting.question.relevance.roots {
            let action = &prover.program.actions[code.declaration.unwrap_or_default() as usize];
            for (variable, _) in code.free.iter().filter(|(_, domain)| is_empty(*domain)) {
                let (name, variable) = (
                    action.head.term.name().unwrap_or_default(),
                    &action.variables[*variable as usize],
                );
                let text = format!(
                    "{name} has no value for {}: its needs do not bind it, and neither the facts nor the goal give one",
                    variable.name
                );
                lines.push(line(prover, text, variable.span));
            }
        }
        lines.dedup_by(|a, b| a.text == b.text);
        lines.truncate(MOST_INSTANCES);
        lines
    }

    /// Whether no action can change the answers to `goal`.
    pub fn is_fixed(&mut self, prover: &mut Prover, goal: &Term) -> bool {
        prover.allow_a_turn();
        let reading = self.kept.analysis().rules.reading(prover.machine, goal);
        reading.is_ok_and(|reading| !reading.is_changeable(prover))
    }

    /// `known`, narrowed by those of `needs` that no action changes. They go no further than the
    /// first that has no solution, and the flag says that there was none such.
    pub fn instances(
        &mut self,
        prover: &mut Prover,
        needs: &[Node],
        known: Bindings,
    ) -> (Vec<Bindings>, bool) {
        let is_open =
            |need: &&Node| !bindings::fill(&need.term, &known).args().iter().any(Term::is_ground);
        let mut needs: Vec<_> =
            needs.iter().filter(|need| self.is_fixed(prover, &need.term)).collect();
        needs.sort_by_key(is_open);
        let (mut instances, mut is_viable) = (vec![known.clone()], true);
        for need in needs {
            let is_test = !matches!(kind(prover, &need.term), Some(Kind::Facts | Kind::Rules));
            if is_test && !has_its_inputs(&bindings::fill(&need.term, &instances[0])) {
                continue;
            }
            let solve = |known| prover.extensions(need, known, MOST_FOUND).ok();
            let narrowed = instances.iter().filter_map(solve).flatten().take(MOST_FOUND);
            let narrowed: Vec<_> = narrowed.collect();
            if narrowed.is_empty() {
                is_viable = false;
                break;
            }
            instances = narrowed;
        }
        instances.dedup();
        (instances, is_viable)
    }
}

/// Whether a built-in can be run with the values that it has, and so may give others.
fn has_its_inputs(goal: &Term) -> bool {
    match goal.parts() {
        Some(("is" | "member", [_, input])) => input.is_ground(),
        Some(("=", sides @ [_, _])) => sides.iter().any(Term::is_ground),
        Some(("between", [low, high, _])) => low.is_ground() && high.is_ground(),
        _ => goal.is_ground(),
    }
}
