//! What stands in the way of a plan.
//!
//! This works back from the goal. At each point a few short searches tell which of the conditions
//! is the one out of reach, and the actions that could bring it about are looked at in turn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::amounts;
use super::beliefs::{ignorance, mistakes_against};
use super::library::drive_fact;
use super::moves::{region, start_of_move};
use super::others::{helpers, rival};
use super::present::describe;
use super::reasons::{Obstacle, Reason, Weight, lines, most_telling, telling, winnow};
use super::trials::{MOST_INSTANCES, Trials};
use super::ways::{Way, ways_to_cause};
use super::{branches, filled, is_hidden, kind, line, negated, shown};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::planner::Explanation;
use crate::planner::analysis::{Stretch, conjuncts};
use crate::planner::bindings;
use crate::planner::prover::Prover;
use crate::planner::question::{declarations, with_actor};
use crate::planner::request::{NoPlan, Request, Target, as_goal};
use crate::planner::vetoes::always_forbids;
use crate::program::{Program, cooldown_fact};
use crate::solver::{Context, Kind, Machine, NoHooks};
use crate::term::{Node, Term};

const DEEPEST: usize = 20;
const MOST_LINES: usize = 30;
const NO_WAY: &str = "no sequence of actions leads to it";

/// Why `request` has no plan, as a tree whose leaves name what stood in the way.
pub(in crate::planner) fn explain(
    machine: &mut Machine,
    context: &mut dyn Context,
    program: &Program,
    request: &Request,
    failure: NoPlan,
    (is_quick, is_asked): (bool, bool),
) -> Explanation {
    Prover::new(machine, context, program).searching(&request.actor, |prover| {
        let mut trials = Trials::new(prover, request, failure);
        trials.is_asked = is_asked;
        let (seen, path, far_off) = Default::default();
        let mut inquest = Inquest { trials, failure, seen, path, far_off };
        let reasons = match &request.target {
            Target::Goals(goals) => inquest.goals(prover, &as_goal(goals)),
            Target::Action(action) => inquest.order(prover, &with_actor(action, &request.actor)),
        };
        let mut causes = lines(reasons, &mut { MOST_LINES });
        if causes.is_empty() {
            causes.extend(inquest.trials.forbidden(prover, request.target.clone(), true));
        }
        if causes.is_empty() {
            causes = inquest.trials.valueless(prover);
        }
        if failure == NoPlan::Impossible
            && prover.machine.is_hiding()
            && let Some(plan) = inquest.trials.if_all_were_known(prover, failure)
            && !plan.steps.is_empty()
        {
            let mut unknown = ignorance(prover, &request.actor, &plan);
            unknown.children.retain(|gap| !says(&causes, &gap.text));
            causes.insert(0, unknown);
        }
        if let NoPlan::Limit(busiest) = failure {
            causes.insert(0, gave_up(prover, busiest, is_quick));
        } else if causes.is_empty() {
            causes.push(Explanation::new(NO_WAY));
        }
        first_line(prover, request).because(causes)
    })
}

fn says(lines: &[Explanation], text: &str) -> bool {
    lines.iter().any(|line| line.text == text || says(&line.children, text))
}

/// What [`explain`] can say without searching again.
pub(in crate::planner) fn headline(
    machine: &mut Machine,
    program: &Program,
    request: Request,
    failure: NoPlan,
    is_quick: bool,
) -> Explanation {
    let context = &mut NoHooks;
    let prover = &Prover::new(machine, context, program);
    let cause = match failure {
        NoPlan::Limit(busiest) => gave_up(prover, busiest, is_quick),
        NoPlan::Impossible if prover.machine.has_beliefs() => {
            Explanation::new(format!("{NO_WAY}, as far as {} knows", request.actor.brief()))
        }
        NoPlan::Impossible => Explanation::new(NO_WAY),
    };
    let line = first_line(prover, &request).because([cause]);
    Explanation { unexplained: Some(Box::new((request, failure))), ..line }
}

fn first_line(prover: &Prover, request: &Request) -> Explanation {
    let wanted = match &request.target {
        Target::Goals(goals) => {
            shown(&conjuncts(&as_goal(goals)).into_iter().map(|own| own.term).collect::<Vec<_>>())
        }
        Target::Action(action) => with_actor(action, &request.actor).brief(),
    };
    line(prover, format!("no plan for {}: {wanted}", request.actor.brief()), request.span)
}

/// What to say of a search that reached its limit. `busiest` made most of its states.
fn gave_up(prover: &Prover, busiest: [Option<u32>; 3], is_quick: bool) -> Explanation {
    let limit = Limit::SearchStates.describe(&prover.machine.limits);
    let text = format!("the search gave up at {limit}; {}", Limit::SearchStates.help());
    let culprit = |declaration: u32| {
        let head = &prover.program.actions[declaration as usize].head;
        let name = head.term.functor().map(|(name, arity)| Term::indicator(name, arity).brief());
        line(prover, format!("{} made many of the states", name.unwrap_or_default()), head.span())
    };
    let cure = Explanation::new(match is_quick {
        true => "the goal may be impossible; if it is not, split it into smaller achieve steps",
        false => "if a good plan will do in place of the cheapest, add :- planning(quick).",
    });
    let veto = Explanation::new("if no plan should use such an action, give it a veto");
    let cures = busiest[0].map(|_| veto).into_iter().chain([cure]);
    Explanation::new(text).because(busiest.into_iter().flatten().map(culprit).chain(cures))
}

struct Inquest<'a> {
    trials: Trials<'a>,
    failure: NoPlan,
    /// Conditions that have been accounted for, and the weight of naming them again.
    seen: FxHashMap<Term, Weight>,
    /// The conditions whose causes are being looked for, outermost first.
    path: Vec<Term>,
    /// Places from which a move is not worth naming, as they are out of reach themselves.
    far_off: FxHashSet<Term>,
}

impl Inquest<'_> {
    fn goals(&mut self, prover: &mut Prover, goal: &Node) -> Vec<Reason> {
        let members = conjuncts(goal);
        let terms: Vec<_> = members.iter().map(|member| member.term.clone()).collect();
        match self.obstacle(prover, &members, 1) {
            Some(whole) if whole.goals == terms && whole.remark.is_empty() => whole.causes,
            obstacle => obstacle.map(|obstacle| obstacle.of(prover, "it")).into_iter().collect(),
        }
    }

    fn order(&mut self, prover: &mut Prover, wanted: &Term) -> Vec<Reason> {
        let (mut reasons, mut is_declared) = (Vec::new(), false);
        for &declaration in declarations(prover, wanted) {
            let action = &prover.program.actions[declaration as usize];
            let known = prover.unify(&action.head.term, action.variables.len(), wanted);
            if let Ok(Some(known)) = known {
                is_declared = true;
                reasons.extend(self.action(prover, Way { action, known }, 0));
            }
        }
        if !is_declared {
            reasons.push(telling(Explanation::new("no action is declared that matches it")));
        }
        reasons
    }

    /// One of `members` that is out of reach by itself, or else a few that are together.
    fn obstacle(
        &mut self,
        prover: &mut Prover,
        members: &[Node],
        depth: usize,
    ) -> Option<Obstacle> {
        let (mut earlier, mut alone) = (FxHashSet::default(), Vec::new());
        for member in members {
            // A test means something else without the values that earlier goals give it.
            let kind = kind(prover, &member.term);
            let variables = member.term.variables();
            if kind == Some(Kind::Facts)
                || (kind == Some(Kind::Rules) && self.trials.is_fixed(prover, &member.term))
                || !variables.iter().any(|number| earlier.contains(number))
            {
                alone.push(member);
            }
            earlier.extend(variables);
        }
        alone.sort_by_cached_key(|member| !self.trials.is_fixed(prover, &member.term));
        let mut doubtful = None;
        for member in alone {
            match self.trials.reach(prover, std::slice::from_ref(member)) {
                Some(NoPlan::Impossible) => return Some(self.account(prover, member, depth)),
                Some(NoPlan::Limit(_)) => doubtful = doubtful.or(Some(member)),
                None => {}
            }
        }
        match self.trials.impossible_prefix(prover, members) {
            Some(prefix) => Some(self.together(prover, prefix, depth)),
            None if self.failure != NoPlan::Impossible => None,
            None => Some(self.account(prover, doubtful?, depth)),
        }
    }

    /// Says why `members` are out of reach together, though all but the last are not.
    fn together(&mut self, prover: &mut Prover, members: &[Node], depth: usize) -> Obstacle {
        let mut members = members.to_vec();
        for index in (0..members.len() - 1).rev() {
            let fewer = [&members[..index], &members[index + 1..]].concat();
            let variables = members[index].term.variables();
            let is_linked =
                |other: &Node| other.term.occurrences().any(|own| variables.contains(&own));
            if !fewer.iter().any(is_linked) && self.trials.is_impossible(prover, &fewer) {
                members = fewer;
            }
        }
        let whole = Stretch::join(&members);
        let cause = self.trials.forbidden(prover, Target::Goals(whole.term.clone()), true);
        // With the values that one of them has now, such as where a thing lies, the rest can be
        // followed further.
        let width = whole.term.variable_bound();
        for member in members.iter().rev().filter(|_| cause.is_none() && depth < DEEPEST) {
            let solutions = prover.solutions(&member.term, Span::NOWHERE, width, 1);
            if let Ok(Some(values)) = solutions.map(|mut all| all.pop())
                && values.iter().any(|(_, value)| value.is_ground())
            {
                let fill = |own: &Node| Node::at(bindings::apply(&own.term, &values), own.span());
                let narrowed: Vec<_> = members.iter().map(fill).collect();
                match self.obstacle(prover, &narrowed, depth + 1) {
                    Some(obstacle) if !obstacle.is_idle() => return obstacle,
                    _ => break,
                }
            }
        }
        let remark =
            if cause.is_none() { ", which no plan makes true together" } else { " together" };
        Obstacle {
            goals: members.into_iter().map(|member| member.term).collect(),
            span: whole.span(),
            remark: remark.into(),
            details: Vec::new(),
            weight: Weight::Telling,
            causes: cause.into_iter().map(telling).collect(),
        }
    }

    /// Says why `member`, which is out of reach, is so.
    fn account(&mut self, prover: &mut Prover, member: &Node, depth: usize) -> Obstacle {
        let (goal, span) = (&member.term, member.span());
        let end = |remark: &str, weight| Obstacle::new(member, remark, weight);
        let is_fixed = self.trials.is_fixed(prover, goal);
        let mistakes = mistakes_against(prover, goal);
        if !mistakes.is_empty() {
            let remark = format!(
                ", which holds, but not as far as {} knows",
                self.trials.request.actor.brief()
            );
            return Obstacle {
                causes: mistakes.into_iter().map(telling).collect(),
                ..end(&remark, Weight::Telling)
            };
        } else if cooldown_fact(goal).is_some() {
            return end(", which no plan waits for", Weight::Telling);
        } else if negated(goal).is_none() && is_hidden(prover, goal) {
            let actor = self.trials.request.actor.brief();
            return end(&format!(", which is hidden from {actor}"), Weight::Telling);
        }
        let drive = drive_fact(prover, goal);
        let branches =
            if is_fixed || drive.is_some() { Vec::new() } else { branches(prover, goal) };
        let wants = amounts::wants(prover, goal);
        let actor = Some(&self.trials.request.actor);
        let mut ways = ways_to_cause(prover, actor, drive.as_ref().unwrap_or(goal), &wants);
        ways.retain(|way| !(way.is_reflexive() && always_forbids(prover, &way.head())));
        if ways.is_empty() && (branches.is_empty() || !wants.is_empty()) {
            return self.dead_end(prover, member, is_fixed);
        } else if let Some(weight) = self.seen.get(&goal.renumbered()) {
            return end(", as above", *weight);
        } else if depth >= DEEPEST || self.trials.is_spent() {
            return end("", Weight::Telling);
        }

        self.seen.insert(goal.renumbered(), Weight::Repeated);
        let mut inner = Vec::new();
        for branch in &branches {
            let members = conjuncts(&Node::at(branch.renumbered(), span));
            let unbound = bindings::unbound(branch.variables().len());
            let known = self.trials.instances(prover, &members, unbound).0.swap_remove(0);
            inner.extend(self.obstacle(prover, &filled(&members, &known), depth + 1));
        }
        if !inner.iter().all(Obstacle::is_idle) {
            inner.retain(|obstacle| !obstacle.is_idle());
        }
        if inner.len() == 1 && ways.is_empty() {
            return inner.remove(0);
        }
        let mut causes: Vec<_> =
            inner.into_iter().map(|inner| inner.of(prover, "one way")).collect();
        let is_place = wants.is_empty() && goal.is_ground() && negated(goal).is_none();
        match is_place && !ways.is_empty() {
            true => causes.extend(self.place(prover, member, ways, depth)),
            false => causes.extend(self.ways(prover, goal, ways, depth)),
        }
        let is_hopeless = causes.iter().all(|cause| cause.weight <= Weight::Fixed);
        let is_repeated = causes.iter().any(|cause| cause.weight == Weight::Repeated);
        if is_hopeless && !is_repeated && !causes.is_empty() {
            let details = helpers(&mut self.trials, prover, (goal, &wants), false);
            if !details.is_empty() {
                return self.for_others(prover, member, details, causes);
            }
        }
        if is_hopeless && causes.iter().any(Reason::leads_nowhere) {
            causes.extend(rival(prover, &self.trials.request.actor, goal).map(telling));
        }
        if !wants.is_empty() {
            let text = amounts::standing(prover, &wants, "no sequence of actions");
            let weight = if causes.is_empty() { Weight::Telling } else { Weight::Fixed };
            causes.insert(0, Reason { weight, ..telling(Explanation::new(text + " far enough")) });
        }
        let weight = winnow(&mut causes);
        if weight <= Weight::Fixed {
            self.seen.insert(goal.renumbered(), Weight::Moot);
        }
        Obstacle { causes, ..end("", weight) }
    }

    /// Says of `member` that none of the actor's actions has any effect on it.
    fn dead_end(&mut self, prover: &mut Prover, member: &Node, is_fixed: bool) -> Obstacle {
        let (goal, wants) = (&member.term, amounts::wants(prover, &member.term));
        let details = helpers(&mut self.trials, prover, (goal, &wants), true);
        if !details.is_empty() {
            return self.for_others(prover, member, details, Vec::new());
        }
        let mover = match ways_to_cause(prover, None, goal, &wants).is_empty() {
            true => "no action".to_owned(),
            false => format!("no action of {}'s", self.trials.request.actor.brief()),
        };
        if !wants.is_empty() {
            let remark = format!(", but {}", amounts::standing(prover, &wants, &mover));
            return Obstacle::new(member, &remark, Weight::Telling);
        }
        let weight = if is_fixed { Weight::Fixed } else { Weight::Telling };
        let obstacle = Obstacle::new(member, &format!(", which {mover} causes"), weight);
        let fact = negated(goal).unwrap_or(goal);
        let predicate = fact.functor().map(|(name, arity)| prover.machine.predicate(name, arity));
        match kind(prover, fact) {
            _ if predicate.is_some_and(|own| prover.program.host_predicates.contains(&own)) => {
                Obstacle::new(member, ", which depends on what the game answers", weight)
            }
            Some(Kind::Facts) => obstacle,
            Some(Kind::Rules) => {
                let unbound = bindings::unbound(goal.variable_bound() as usize);
                let falsehood = describe(prover, member, &unbound, 0);
                Obstacle { goals: vec![falsehood.goal], details: falsehood.causes, ..obstacle }
            }
            _ => Obstacle::new(member, ", which never holds", weight),
        }
    }

    /// Says that it takes another's action to bring `member` about, and why the actor's own will not do.
    fn for_others(
        &mut self,
        prover: &mut Prover,
        member: &Node,
        details: Vec<Explanation>,
        mut causes: Vec<Reason>,
    ) -> Obstacle {
        const MOVER: &str = "only another's action";
        let remark = match &amounts::wants(prover, &member.term)[..] {
            [] => format!(", which {MOVER} causes"),
            wants => format!(", but {}", amounts::standing(prover, wants, MOVER)),
        };
        // That the actor cannot carry the other there, by a library's actions, is no news.
        let is_news = |cause: &Reason| cause.causes.is_empty() || cause.line.place.is_some();
        causes.retain(|cause| cause.weight == Weight::Fixed && is_news(cause));
        Obstacle { details, causes, ..Obstacle::new(member, &remark, Weight::Telling) }
    }

    /// As [`Inquest::ways`]. If `member` is a place on a map, it goes straight to where the way is barred.
    fn place(
        &mut self,
        prover: &mut Prover,
        member: &Node,
        ways: Vec<Way>,
        depth: usize,
    ) -> Vec<Reason> {
        let (goal, actor) = (&member.term, &self.trials.request.actor);
        let Some(region) = region(&mut self.trials, prover, goal) else {
            return self.ways(prover, goal, ways, depth);
        };
        let count = region.places.len();
        self.far_off.extend(region.places);
        let mut reasons = self.ways(prover, goal, ways, depth);
        reasons.retain(|reason| !reason.is_reflexive);
        for place in region.entrances {
            let entrance = Node::at(place.clone(), Span::NOWHERE);
            let obstacle = if let Some(weight) = self.seen.get(&place) {
                Obstacle::new(&entrance, ", as above", *weight)
            } else {
                self.seen.insert(place.clone(), Weight::Repeated);
                let ways = ways_to_cause(prover, Some(actor), &place, &[]);
                let mut causes = self.ways(prover, &place, ways, depth + 1);
                let weight = winnow(&mut causes);
                Obstacle { causes, ..Obstacle::new(&entrance, "", weight) }
            };
            reasons.push(obstacle.of(prover, "the way there"));
        }
        if reasons.is_empty() {
            let actor = actor.brief();
            reasons.push(telling(Explanation::new(match region.is_whole {
                true => format!("no move leads there from anywhere that {actor} can reach"),
                false => format!("the {count} places nearest to it are out of {actor}'s reach too"),
            })));
        }
        reasons
    }

    /// Why each of `ways` fails to bring `goal` about.
    fn ways(
        &mut self,
        prover: &mut Prover,
        goal: &Term,
        ways: Vec<Way>,
        depth: usize,
    ) -> Vec<Reason> {
        self.path.push(goal.clone());
        let mut reasons = Vec::new();
        for way in ways {
            let is_reflexive = way.is_reflexive();
            let found = self.action(prover, way, depth + 1).into_iter();
            reasons.extend(found.map(|reason| Reason { is_reflexive, ..reason }));
        }
        self.path.pop();
        if !reasons.iter().all(|reason| reason.is_reflexive) {
            reasons.retain(|reason| !reason.is_reflexive || reason.weight == Weight::Telling);
        }
        reasons
    }

    /// Why an action cannot be done. At depth 0 it is an order, which no veto forbids.
    fn action(&mut self, prover: &mut Prover, way: Way, depth: usize) -> Vec<Reason> {
        let (action, members, mut reasons) = (way.action, way.needs(), Vec::new());
        if self.trials.is_spent() {
            return reasons;
        }
        let instances = self.trials.instances(prover, &members, way.known).0;
        let mut ways: Vec<_> = instances.into_iter().map(|known| Way { action, known }).collect();
        if let Some(goal) = self.path.last() {
            let is_far_off = |start: Node| self.far_off.contains(&start.term);
            ways.retain(|way| !start_of_move(way, goal).is_some_and(is_far_off));
        }
        for way in ways.into_iter().take(MOST_INSTANCES) {
            let (head, mut needs) = (way.head(), filled(&members, &way.known));
            needs.extend(amounts::room_needed(prover, action, &way.known));
            reasons.extend(match self.obstacle(prover, &needs, depth) {
                Some(mut obstacle) => {
                    // To drop a thing is no step towards picking it up.
                    let wanted = self.path.iter().rev().nth(1);
                    if wanted.is_some_and(|own| way.uses_up(own)) {
                        obstacle.weight = Weight::Moot;
                    }
                    Some(obstacle.of(prover, &head.brief()))
                }
                None => {
                    self.trials.forbidden(prover, Target::Action(head), depth == 0).map(telling)
                }
            });
        }
        most_telling(reasons)
    }
}
