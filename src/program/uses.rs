//! Finding every place where a clause or a declaration names a predicate, an action or a step.
//! The checks, the outline and the renaming inside the standard library all work from this.

use super::binding::compares_numbers;
use super::load::{Clause, Text, is_change, is_inform};
use super::vocabulary::{self, Argument};
use super::{Declared, Key, key};
use crate::syntax::{Keyword, Section};
use crate::term::{CONS, NIL, Node, Term};

/// One mention of a name.
pub(super) struct Use {
    /// With a closure, the arity is greater than that of `node`.
    pub key: Key,
    pub node: Node,
    pub role: Role,
    pub setting: Setting,
    /// Whether it is inside a `catch`, whose author may expect it to be missing.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The head of a clause.
    Head,
    /// A call of a predicate.
    Goal,
    /// One of the language's steps.
    Step,
    Script,
    Action,
    /// A fact that an effect adds or removes.
    Effect,
    Asserted,
    /// A fact in `retract` or `clause`.
    Inspected,
    /// The fact of a `hide`, a `remember` or a `veto`.
    Pattern,
}

/// What surrounds a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Rule,
    Condition {
        may_draw: bool,
    },
    /// It is a whole step of a plan.
    Step,
    /// It is inside a Prolog construct that is a step.
    Construct,
}

/// The uses in one clause or declaration, from the left.
pub(super) struct Uses<'a> {
    text: &'a Text,
    in_library: bool,
    pending: Vec<Pending>,
    /// Every plan met, nested ones too.
    pub plans: Vec<Node>,
    /// Every condition that the planner is asked to bring about.
    pub wanted: Vec<Node>,
    /// In a script that has quantities, each part of an expression that is no quantity.
    pub sums: Vec<Node>,
    /// The first argument of each `notify`, be that a call or an effect.
    pub hearers: Vec<Node>,
    pub found: Vec<Use>,
}

#[derive(Clone)]
struct Pending {
    node: Node,
    shape: Shape,
    setting: Setting,
    is_guarded: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Argument(Argument),
    Step,
    Effects,
    /// An arithmetic expression.
    Sum,
    Mention(Role),
}

impl<'a> Uses<'a> {
    pub fn in_clause(text: &'a Text, clause: &Clause) -> Self {
        let (node, goal) = (&clause.node, Shape::Argument(Argument::Goal(0)));
        let head = Shape::Mention(Role::Head);
        let roots = match node.term.parts() {
            _ if clause.is_directive => vec![(node.clone(), goal)],
            Some((":-", [_, _])) => vec![(node.arg(0), head), (node.arg(1), goal)],
            _ => {
                let steps = classic_steps(node).filter(|_| text.defines(&("plans".into(), 2)));
                let steps = steps.map(|steps| (steps, Shape::Argument(Argument::Plan)));
                std::iter::once((node.clone(), head)).chain(steps).collect()
            }
        };
        Uses::walk(text, clause.span.source, roots)
    }

    pub fn in_declaration(text: &'a Text, declared: &Declared) -> Self {
        use Keyword::*;
        let head = &declared.head;
        let mut roots = match (declared.kind, head.term.parts()) {
            (Recipe | Inquiry, _) => vec![(head.clone(), Shape::Argument(Argument::Condition))],
            (Veto, Some(("not" | r"\+", [_]))) => {
                vec![(head.arg(0), Shape::Mention(Role::Pattern))]
            }
            (Veto, _) if key(head).is_some_and(|key| text.action_keys.contains(&key)) => {
                vec![(head.clone(), Shape::Mention(Role::Action))]
            }
            (Veto | Hide | Remember, _) => vec![(head.clone(), Shape::Mention(Role::Pattern))],
            _ => Vec::new(),
        };
        roots.extend(declared.sections.iter().filter_map(|(section, _, node)| {
            let shape = match section {
                Section::When if matches!(declared.kind, Npc | Script | Reaction) => Argument::Test,
                Section::When
                | Section::Needs
                | Section::Keeps
                | Section::Protects
                | Section::Only => Argument::Condition,
                Section::Wants => Argument::Wanted,
                Section::Steps => Argument::Plan,
                Section::Causes => return Some((node.clone(), Shape::Effects)),
                Section::Costs
                | Section::Takes
                | Section::Priority
                | Section::Retry
                | Section::Score
                | Section::Cooldown
                | Section::Min
                | Section::Max
                | Section::Floor
                | Section::Ceiling => return Some((node.clone(), Shape::Sum)),
                _ => return None,
            };
            Some((node.clone(), Shape::Argument(shape)))
        }));
        Uses::walk(text, declared.span.source, roots)
    }

    fn walk(text: &'a Text, source: u32, roots: Vec<(Node, Shape)>) -> Self {
        let root =
            |(node, shape)| Pending { node, shape, setting: Setting::Rule, is_guarded: false };
        let mut uses = Uses {
            text,
            in_library: text.library.holds(source),
            pending: roots.into_iter().rev().map(root).collect(),
            plans: Vec::new(),
            wanted: Vec::new(),
            sums: Vec::new(),
            hearers: Vec::new(),
            found: Vec::new(),
        };
        while let Some(next) = uses.pending.pop() {
            let first = uses.pending.len();
            uses.visit(next);
            uses.pending[first..].reverse();
        }
        uses
    }

    fn visit(&mut self, at: Pending) {
        let condition =
            |may_draw| Pending { setting: Setting::Condition { may_draw }, ..at.clone() };
        match at.shape {
            Shape::Argument(Argument::Data) => {}
            Shape::Argument(Argument::Goal(extra)) => self.goal(&at, extra),
            Shape::Argument(Argument::Condition) => self.goal(&condition(false), 0),
            Shape::Argument(Argument::Test) => self.goal(&condition(true), 0),
            Shape::Argument(Argument::Wanted) => {
                self.wanted.push(at.node.clone());
                self.goal(&condition(false), 0);
            }
            Shape::Argument(Argument::Plan) => {
                self.plans.push(at.node.clone());
                at.node.sequence().into_iter().for_each(|step| self.push(&at, step, Shape::Step));
            }
            Shape::Argument(Argument::Branches) => {
                let plans = at.node.list_items().unwrap_or_default();
                plans
                    .into_iter()
                    .for_each(|plan| self.push(&at, plan, Shape::Argument(Argument::Plan)));
            }
            Shape::Argument(Argument::Action) => self.note(&at, 0, Role::Action),
            Shape::Argument(Argument::Asserted) => self.stored(&at, Role::Asserted),
            Shape::Argument(Argument::Inspected) => self.stored(&at, Role::Inspected),
            Shape::Argument(Argument::Grammar) => self.grammar(&at),
            Shape::Step => self.step(Pending { setting: Setting::Step, ..at }),
            Shape::Effects => at
                .node
                .sequence()
                .into_iter()
                .for_each(|node| self.effect(&Pending { node, ..at.clone() })),
            Shape::Sum => self.sum(&at),
            Shape::Mention(role) => self.note(&at, 0, role),
        }
    }

    fn push(&mut self, parent: &Pending, node: Node, shape: Shape) {
        self.pending.push(Pending {
            node,
            shape,
            setting: parent.setting,
            is_guarded: parent.is_guarded,
        });
    }

    fn push_arguments(&mut self, parent: &Pending, arguments: &[Argument]) {
        for (node, argument) in parent.node.args().zip(arguments) {
            self.push(parent, node, Shape::Argument(*argument));
        }
    }

    fn note(&mut self, at: &Pending, extra: usize, role: Role) {
        if let Some((name, arity)) = key(&at.node) {
            let Pending { node, setting, is_guarded, .. } = at.clone();
            self.found.push(Use { key: (name, arity + extra), node, role, setting, is_guarded });
        }
    }

    /// Whether a script's definition stands in the place of the built-in, as seen from here.
    fn is_replaced(&self, key: &Key) -> bool {
        let is_authors = self.text.defined.contains_key(key) || self.text.implied.contains(key);
        self.text.library.defines(key) || (!self.in_library && is_authors)
    }

    fn goal(&mut self, at: &Pending, extra: usize) {
        let goal = |extra| Shape::Argument(Argument::Goal(extra));
        let in_condition = matches!(at.setting, Setting::Condition { .. });
        let Some((name, arity)) = key(&at.node) else { return };
        match at.node.term.parts() {
            Some((NIL, [])) if in_condition => return,
            Some((CONS, [_, _])) if in_condition => {
                return at.node.args().for_each(|node| self.push(at, node, goal(0)));
            }
            Some((":", [_, _])) => return self.push(at, at.node.arg(1), goal(extra)),
            Some((">>", [parameters, _])) => {
                let parameters = match parameters.parts() {
                    Some(("/", [_, parameters])) => parameters,
                    _ => parameters,
                };
                let left = extra.saturating_sub(parameters.list_parts().0.len());
                return self.push(at, at.node.arg(1), goal(left));
            }
            _ => self.note(at, extra, Role::Goal),
        }
        match at.node.term.parts() {
            Some(("notify", [_, _])) => self.hearers.push(at.node.arg(0)),
            Some(("is", [_, _])) => self.push(at, at.node.arg(1), Shape::Sum),
            Some((word, [_, _])) if compares_numbers(word) => {
                at.node.args().for_each(|side| self.push(at, side, Shape::Sum))
            }
            _ => _ = self.note_change(at, Role::Asserted),
        }
        let key = (name, arity + extra);
        let mut inner = at.clone();
        if at.setting == Setting::Step {
            inner.setting = Setting::Construct;
        }
        if let Some(declared) = self.text.meta_predicates.get(&key) {
            self.push_arguments(&inner, declared);
        } else if !self.is_replaced(&key) {
            inner.is_guarded |= key.0.as_str() == "catch";
            if key.0.as_str() == "with_output_to" && in_condition {
                inner.setting = Setting::Rule;
            }
            self.push_arguments(&inner, &vocabulary::meta_arguments(&key.0, key.1));
        }
    }

    fn step(&mut self, at: Pending) {
        let Some(key) = key(&at.node) else { return };
        let is_script = self.text.script_keys.contains(&key);
        match vocabulary::step(&key.0, key.1).map(|step| step.arguments) {
            Some(arguments)
                if vocabulary::is_reserved(&key.0, key.1)
                    || !(is_script || self.is_replaced(&key)) =>
            {
                self.note(&at, 0, Role::Step);
                if matches!(key.0.as_str(), "sleep" | "within") {
                    self.push(&at, at.node.arg(0), Shape::Sum);
                }
                self.push_arguments(&at, arguments);
            }
            _ if at.node.term.is(":", 2) => {
                self.push_arguments(&at, &[Argument::Data, Argument::Plan])
            }
            _ if is_script => self.note(&at, 0, Role::Script),
            _ => self.goal(&at, 0),
        }
    }

    fn effect(&mut self, at: &Pending) {
        match at.node.term.parts() {
            Some(("true", [])) => {}
            Some(("notify", [_, _])) => self.hearers.push(at.node.arg(0)),
            Some(("not" | r"\+", [_])) => {
                self.push(at, at.node.arg(0), Shape::Mention(Role::Effect))
            }
            Some(("if", [_, _] | [_, _, _]) | ("each", [_, _])) => {
                self.push(at, at.node.arg(0), Shape::Argument(Argument::Condition));
                at.node.args().skip(1).for_each(|inner| self.push(at, inner, Shape::Effects));
            }
            _ if self.text.has_beliefs
                && key(&at.node).is_some_and(|own| is_inform(&own) && !self.is_replaced(&own)) =>
            {
                self.note(at, 0, Role::Goal)
            }
            _ if self.note_change(at, Role::Effect) => {}
            _ => self.push(at, at.node.clone(), Shape::Mention(Role::Effect)),
        }
    }

    /// Notes the quantities in a change to one, and says whether `at` is such a change.
    fn note_change(&mut self, at: &Pending, role: Role) -> bool {
        let is_quantity =
            |name: &Node| key(name).is_some_and(|key| self.text.quantities.contains(&key));
        let is_change =
            key(&at.node).is_some_and(|key| is_change(&key)) && is_quantity(&at.node.arg(0));
        if is_change {
            self.note(&Pending { node: at.node.arg(0), ..at.clone() }, 1, role);
            self.push(at, at.node.arg(1), Shape::Sum);
        }
        is_change
    }

    fn sum(&mut self, at: &Pending) {
        if key(&at.node).is_some_and(|key| self.text.quantities.contains(&key)) {
            self.note(at, 1, Role::Goal);
        } else if !self.text.quantities.is_empty() {
            self.sums.push(at.node.clone());
            at.node.args().for_each(|part| self.push(at, part, Shape::Sum));
        }
    }

    fn stored(&mut self, at: &Pending, role: Role) {
        if at.node.term.is(":-", 2) {
            self.push(at, at.node.arg(0), Shape::Mention(role));
        } else {
            self.note(at, 0, role);
        }
    }

    fn grammar(&mut self, at: &Pending) {
        match at.node.term.parts() {
            None | Some((NIL | "!", []) | (CONS, [_, _])) => {}
            Some(("," | ";" | "|" | "->" | "*->", [_, _]) | (r"\+", [_])) => {
                self.push_arguments(at, &[Argument::Grammar; 2]);
            }
            Some(("{}", [_])) => self.push_arguments(at, &[Argument::Goal(0)]),
            _ => self.goal(at, 2),
        }
    }
}

/// The steps of the classic `queue(Number, [Number, Goal | Steps])`.
pub(crate) fn classic_steps(fact: &Node) -> Option<Node> {
    let tail = |list: Node| list.term.is(CONS, 2).then(|| list.arg(1));
    tail(tail(fact.term.is("queue", 2).then(|| fact.arg(1))?)?)
}

/// The predicates that `term` asserts or empties anywhere inside it, in a plan held as data too.
pub(super) fn stored_predicates(text: &Text, term: &Term) -> Vec<Key> {
    let stored = |term: &Term| {
        let Some(("assert" | "asserta" | "assertz" | "retractall", [clause])) = term.parts() else {
            return None;
        };
        let head = if clause.is(":-", 2) { &clause.args()[0] } else { clause };
        let is_authors_own =
            term.is("assert", 1) && text.defined.contains_key(&("assert".into(), 1));
        let (name, arity) = head.functor().filter(|_| !is_authors_own && !head.is(":", 2))?;
        Some((name.clone(), arity))
    };
    term.subterms(|_| true).filter_map(stored).collect()
}
