//! A small model of the language, with a brute-force search that shares nothing with the planner.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Write};

/// Every argument is one of these. The first two can act.
pub const THINGS: [&str; 3] = ["me", "you", "box"];
/// Names and arities. No action changes the last.
pub const PREDICATES: [(&str, usize); 7] =
    [("p", 0), ("q", 0), ("r", 0), ("hot", 1), ("wet", 1), ("has", 2), ("link", 2)];
/// The first is the actor in an action, and the argument in a rule.
pub const VARIABLES: [&str; 4] = ["W", "X", "Y", "Z"];

/// One bit for each ground fact.
pub type State = u64;
pub type Values = [Option<usize>; 4];

#[derive(Clone, Copy)]
pub enum Arg {
    Thing(usize),
    Variable(usize),
}

#[derive(Clone)]
pub struct Fact(pub usize, pub Vec<Arg>);

#[derive(Clone)]
pub enum Condition {
    Fact(Fact),
    All(Vec<Condition>),
    Or(Box<[Condition; 2]>),
    Not(Box<Condition>),
    /// The test binds nothing, so the order of facts does not matter.
    IfElse(Box<[Condition; 3]>),
    Differ(Arg, Arg),
    Rule(usize, Arg),
    /// At least this many facts match.
    Count(Fact, usize),
    /// A chain of `has` facts leads from the first to the second, found by a recursive rule.
    Chain(Arg, Arg),
}

pub enum Effect {
    Add(Fact),
    Remove(Fact),
    Each(Condition, Vec<Effect>),
}

pub struct Action {
    /// The variables that `needs` binds, which the head lists after the actor.
    pub arguments: Vec<usize>,
    pub needs: Condition,
    pub effects: Vec<Effect>,
    /// In halves.
    pub cost: u32,
}

pub enum Veto {
    Action(usize),
    Change(Fact, bool),
}

pub struct Domain {
    /// The clauses of each rule.
    pub rules: Vec<Vec<Condition>>,
    pub actions: Vec<Action>,
    pub vetoes: Vec<Veto>,
}

pub enum Target {
    Goal(Condition),
    Action(usize),
}

pub struct Problem {
    pub start: State,
    pub actor: usize,
    pub target: Target,
    pub protected: Vec<Condition>,
}

/// Every ground fact of a predicate, with its bit.
pub fn ground(predicate: usize) -> impl Iterator<Item = (State, Vec<usize>)> {
    let arity = PREDICATES[predicate].1;
    let args = move |index: usize| [index % 3, index / 3][..arity].to_vec();
    (0..3usize.pow(arity as u32)).map(move |index| (1 << (predicate * 9 + index), args(index)))
}

impl Arg {
    fn value(self, values: &Values) -> Option<usize> {
        match self {
            Arg::Thing(thing) => Some(thing),
            Arg::Variable(variable) => values[variable],
        }
    }

    fn bind(self, thing: usize, values: &mut Values) -> bool {
        match self {
            Arg::Thing(own) => own == thing,
            Arg::Variable(variable) => *values[variable].get_or_insert(thing) == thing,
        }
    }
}

impl Fact {
    fn matches(&self, state: State, values: Values) -> impl Iterator<Item = (State, Values)> {
        let present = (0..9).filter(move |index| state >> (self.0 * 9 + index) & 1 != 0);
        present.take(3usize.pow(self.1.len() as u32)).filter_map(move |index| {
            let (mut values, mut pairs) = (values, self.1.iter().zip([index % 3, index / 3]));
            pairs
                .all(|(arg, thing)| arg.bind(thing, &mut values))
                .then_some((1 << (self.0 * 9 + index), values))
        })
    }

    fn bits(&self, values: Values) -> State {
        self.matches(State::MAX, values).map(|(bit, _)| bit).sum()
    }
}

impl Domain {
    fn solve(&self, condition: &Condition, state: State, values: Values) -> Vec<Values> {
        let solve = |condition, values| self.solve(condition, state, values);
        let only_if = |holds: bool| if holds { vec![values] } else { Vec::new() };
        match condition {
            Condition::Fact(fact) => {
                fact.matches(state, values).map(|(_, values)| values).collect()
            }
            Condition::All(members) => members.iter().fold(vec![values], |ways, member| {
                ways.into_iter().flat_map(|values| solve(member, values)).collect()
            }),
            Condition::Or(both) => both.iter().flat_map(|either| solve(either, values)).collect(),
            Condition::Not(inner) => only_if(solve(inner, values).is_empty()),
            Condition::IfElse(parts) => {
                solve(&parts[if solve(&parts[0], values).is_empty() { 2 } else { 1 }], values)
            }
            Condition::Differ(a, b) => only_if(a.value(&values) != b.value(&values)),
            Condition::Rule(rule, arg) => {
                let inner = [arg.value(&values), None, None, None];
                only_if(self.rules[*rule].iter().any(|body| !solve(body, inner).is_empty()))
            }
            Condition::Count(fact, least) => only_if(fact.matches(state, values).count() >= *least),
            Condition::Chain(from, to) => {
                let has = |a, b| state & Fact(5, vec![a, b]).bits(values) != 0;
                let mut ways = (0..3).map(Arg::Thing);
                only_if(has(*from, *to) || ways.any(|way| has(*from, way) && has(way, *to)))
            }
        }
    }

    fn holds(&self, condition: &Condition, state: State) -> bool {
        !self.solve(condition, state, [None; 4]).is_empty()
    }

    /// The facts that are removed and those that are added.
    fn changes(&self, effects: &[Effect], state: State, values: Values) -> (State, State) {
        let each = effects.iter().flat_map(|effect| match effect {
            Effect::Add(fact) => vec![(0, fact.bits(values))],
            Effect::Remove(fact) => vec![(fact.bits(values), 0)],
            Effect::Each(test, inner) => {
                let ways = self.solve(test, state, values).into_iter();
                ways.map(|values| self.changes(inner, state, values)).collect()
            }
        });
        each.fold((0, 0), |all, one| (all.0 | one.0, all.1 | one.1))
    }

    /// Each way to do an action that keeps what is protected: its name, and the state after it.
    fn moves(
        &self,
        problem: &Problem,
        index: usize,
        state: State,
        is_order: bool,
    ) -> Vec<(String, State)> {
        let (action, actor) = (&self.actions[index], [Some(problem.actor), None, None, None]);
        let each = self.solve(&action.needs, state, actor).into_iter().filter_map(|values| {
            let (removed, added) = self.changes(&action.effects, state, values);
            let after = state & !removed | added;
            let is_vetoed = self.vetoes.iter().any(|veto| match veto {
                Veto::Action(own) => *own == index,
                Veto::Change(fact, adds) => {
                    fact.bits(actor) & (state ^ after) & if *adds { after } else { state } != 0
                }
            });
            let breaks = problem
                .protected
                .iter()
                .any(|own| self.holds(own, state) && !self.holds(own, after));
            let args = [0]
                .iter()
                .chain(&action.arguments)
                .map(|variable| THINGS[values[*variable].unwrap()]);
            let name = || format!("a{index}({})", args.collect::<Vec<_>>().join(","));
            (!breaks && (is_order || !is_vetoed)).then(|| (name(), after))
        });
        each.collect()
    }

    /// The cost of the cheapest plan.
    pub fn cheapest(&self, problem: &Problem) -> Option<f64> {
        let (mut open, mut closed) = (BTreeSet::from([(0, problem.start)]), BTreeSet::new());
        while let Some((cost, state)) = open.pop_first() {
            if !closed.insert(state) {
                continue;
            }
            let last = match &problem.target {
                Target::Goal(goal) => self.holds(goal, state).then_some(0),
                Target::Action(index) => self
                    .moves(problem, *index, state, true)
                    .first()
                    .map(|_| self.actions[*index].cost),
            };
            if let Some(last) = last {
                return Some(f64::from(cost + last) / 2.0);
            }
            for (index, action) in self.actions.iter().enumerate() {
                open.extend(
                    self.moves(problem, index, state, false)
                        .iter()
                        .map(|(_, after)| (cost + action.cost, *after)),
                );
            }
        }
        None
    }

    /// What the plan costs, if it is allowed and reaches its target.
    pub fn replay(&self, problem: &Problem, plan: &[String]) -> Option<f64> {
        // A name leaves out variables that only some solutions bind, so it can lead to several
        // states.
        let mut states = BTreeMap::from([(problem.start, 0)]);
        for (position, name) in plan.iter().enumerate() {
            let index: usize = name[1..name.find('(')?].parse().ok()?;
            let is_order =
                position + 1 == plan.len() && matches!(problem.target, Target::Action(_));
            let moves = states.iter().flat_map(|(state, cost)| {
                let moves = self.moves(problem, index, *state, is_order).into_iter();
                moves
                    .filter(|(own, _)| own == name)
                    .map(move |(_, after)| (after, cost + self.actions[index].cost))
            });
            states = moves.collect();
        }
        let is_end = |state: &State| match &problem.target {
            Target::Goal(goal) => self.holds(goal, *state),
            Target::Action(index) => {
                plan.last().is_some_and(|last| last.starts_with(&format!("a{index}(")))
            }
        };
        states.into_iter().find(|(state, _)| is_end(state)).map(|(_, cost)| f64::from(cost) / 2.0)
    }

    /// The declarations, with those of actions in this order.
    pub fn script(&self, order: &[usize]) -> String {
        let mut script =
            String::from("chain(A, B) :- chain(A, B, 1).\nchain(A, B, _) :- has(A, B).\n");
        script += "chain(A, B, N) :- N > 0, M is N - 1, has(A, C), chain(C, B, M).\n";
        for (name, arity) in PREDICATES {
            writeln!(script, ":- dynamic({name}/{arity}).").unwrap();
        }
        for (index, bodies) in self.rules.iter().enumerate() {
            bodies.iter().for_each(|body| writeln!(script, "rule{index}(W) :- {body}.").unwrap());
        }
        for &index in order {
            let Action { arguments, needs, effects, cost } = &self.actions[index];
            let head: String =
                arguments.iter().map(|variable| format!(", {}", VARIABLES[*variable])).collect();
            let (effects, cost) = (listed(effects), f64::from(*cost) / 2.0);
            writeln!(
                script,
                "action a{index}(W{head}) needs {needs} causes {effects} costs {cost}."
            )
            .unwrap();
        }
        for veto in &self.vetoes {
            let pattern = match veto {
                Veto::Action(index) => self.any_call(*index, "_"),
                Veto::Change(fact, true) => fact.to_string(),
                Veto::Change(fact, false) => format!("not({fact})"),
            };
            writeln!(script, "veto {pattern} for W.").unwrap();
        }
        script
    }

    /// The action, done by `actor` with any arguments.
    pub fn any_call(&self, index: usize, actor: &str) -> String {
        format!("a{index}({actor}{})", ", _".repeat(self.actions[index].arguments.len()))
    }
}

pub fn listed(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

impl Display for Arg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Arg::Thing(thing) => f.write_str(THINGS[*thing]),
            Arg::Variable(variable) => f.write_str(VARIABLES[*variable]),
        }
    }
}

impl Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(PREDICATES[self.0].0)?;
        if self.1.is_empty() { Ok(()) } else { write!(f, "({})", listed(&self.1)) }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Condition::Fact(fact) => fact.fmt(f),
            Condition::All(members) if members.is_empty() => f.write_str("true"),
            Condition::All(members) => write!(f, "({})", listed(members)),
            Condition::Or(both) => write!(f, "({} ; {})", both[0], both[1]),
            Condition::Not(inner) => write!(f, "not({inner})"),
            Condition::IfElse(parts) => {
                write!(f, "(not(not({})) -> {} ; {})", parts[0], parts[1], parts[2])
            }
            Condition::Differ(a, b) => write!(f, "{a} \\== {b}"),
            Condition::Rule(rule, arg) => write!(f, "rule{rule}({arg})"),
            Condition::Count(fact, least) => {
                write!(f, "not((aggregate_all(count, {fact}, N), N < {least}))")
            }
            Condition::Chain(from, to) => write!(f, "chain({from}, {to})"),
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Effect::Add(fact) => fact.fmt(f),
            Effect::Remove(fact) => write!(f, "not({fact})"),
            Effect::Each(test @ Condition::Not(_), inner) => {
                write!(f, "if({test}, [{}])", listed(inner))
            }
            Effect::Each(test, inner) => write!(f, "each({test}, [{}])", listed(inner)),
        }
    }
}
