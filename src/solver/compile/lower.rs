//! From a clause's body to a list of goals, with the control constructs made into branches.

use super::{MOST_DEPTH, Scope, TooLarge};
use crate::diagnostic::Span;
use crate::facts::Tag;
use crate::solver::code::{FLOAT_TYPE, MOST_ARGUMENTS, Outcomes, Types};
use crate::solver::predicates::Definition;
use crate::solver::{Kind, Machine, PredId};
use crate::term::{NIL, Node, Term};

pub(super) struct Body {
    pub goals: Vec<Goal>,
    /// How many variables there are, with those that hold levels for cuts.
    pub variables: u32,
    /// The variable that holds the level of the clause's own cuts.
    pub level: u32,
}

pub(super) enum Goal {
    /// With `false`, the clause's frame stays during the call even in last place.
    Call(PredId, Node, bool),
    Builtin(PredId, Node),
    /// `=/2`.
    Unify(Node),
    /// `is/2`.
    Is(Node),
    Test(Test, Node),
    /// Puts the number of choice points in a variable.
    SaveLevel(u32),
    Cut(u32),
    SoftCut(u32),
    Fail,
    Branch(Box<Branch>),
}

/// A goal that binds nothing, so that when it fails there is nothing to undo.
#[derive(Clone, Copy)]
pub(in crate::solver) enum Test {
    Compare(Outcomes),
    Order(Outcomes),
    Identical(bool),
    Type(Types),
}

pub(super) struct Branch {
    pub kind: BranchKind,
    pub guard: Vec<Goal>,
    pub then: Vec<Goal>,
    pub otherwise: Vec<Goal>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BranchKind {
    /// The guard has only tests, which jump to the other branch.
    Tested,
    /// A choice point leads to the other branch, and the guard ends by cutting it.
    Committed,
    /// A choice point leads to the other branch, and stays.
    Open,
}

struct Lowering<'a> {
    m: &'a mut Machine,
    scope: Scope,
    variables: u32,
    /// The level variables that some cut uses.
    cut: Vec<u32>,
    depth: usize,
}

pub(super) fn lower(
    m: &mut Machine,
    body: &Node,
    variables: u32,
    scope: Scope,
) -> Result<Body, TooLarge> {
    let mut lowering = Lowering { m, scope, variables, cut: Vec::new(), depth: 0 };
    let level = lowering.fresh();
    let goals = lowering.sequence(body, level)?;
    Ok(Body { goals, variables: lowering.variables, level })
}

pub(in crate::solver) fn test_named(name: &str, arity: usize) -> Option<Test> {
    let tags = |tags: &[Tag]| tags.iter().map(|tag| 1 << *tag as u8).sum::<Types>();
    let (integer, compound) = (tags(&[Tag::Int, Tag::Boxed]), tags(&[Tag::Struct, Tag::List]));
    Some(match (name, arity) {
        ("<", 2) => Test::Compare(0b001),
        ("=:=", 2) => Test::Compare(0b010),
        ("=<", 2) => Test::Compare(0b011),
        (">", 2) => Test::Compare(0b100),
        ("=\\=", 2) => Test::Compare(0b101),
        (">=", 2) => Test::Compare(0b110),
        ("@<", 2) => Test::Order(0b001),
        ("@=<", 2) => Test::Order(0b011),
        ("@>", 2) => Test::Order(0b100),
        ("@>=", 2) => Test::Order(0b110),
        ("==", 2) => Test::Identical(true),
        ("\\==", 2) => Test::Identical(false),
        ("var", 1) => Test::Type(tags(&[Tag::Ref])),
        ("nonvar", 1) => Test::Type(!tags(&[Tag::Ref])),
        ("atom", 1) => Test::Type(tags(&[Tag::Atom])),
        ("string", 1) => Test::Type(tags(&[Tag::Str])),
        ("integer", 1) => Test::Type(integer),
        ("float", 1) => Test::Type(FLOAT_TYPE),
        ("number", 1) => Test::Type(integer | FLOAT_TYPE),
        ("atomic", 1) => Test::Type(!(compound | tags(&[Tag::Ref]))),
        ("compound", 1) => Test::Type(compound),
        ("callable", 1) => Test::Type(compound | tags(&[Tag::Atom])),
        _ => return None,
    })
}

impl Lowering<'_> {
    fn fresh(&mut self) -> u32 {
        self.variables += 1;
        self.variables - 1
    }

    /// The goals of a conjunction whose cuts go back to the level in the variable `level`.
    fn sequence(&mut self, body: &Node, level: u32) -> Result<Vec<Goal>, TooLarge> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(TooLarge);
        }
        let (mut goals, mut pending) = (Vec::new(), vec![body.clone()]);
        while let Some(goal) = pending.pop() {
            if goal.term.is(",", 2) {
                pending.extend([goal.arg(1), goal.arg(0)]);
            } else if !self.control(&goal, level, &mut goals)? {
                goals.push(self.simple(goal)?);
            }
        }
        self.depth -= 1;
        Ok(goals)
    }

    /// The goals of a body whose cuts reach no further than itself.
    fn opaque(&mut self, body: &Node) -> Result<Vec<Goal>, TooLarge> {
        let level = self.fresh();
        let mut goals = self.sequence(body, level)?;
        if self.cut.contains(&level) {
            goals.insert(0, Goal::SaveLevel(level));
        }
        Ok(goals)
    }

    /// The library predicate that a goal means here, if it means one.
    fn library_meaning(&mut self, goal: &Term) -> Option<PredId> {
        let (name, arity) = goal.functor()?;
        let functor = self.m.pinned_functor(name, arity);
        let own = self.m.predicates.find_in_script(functor).filter(|_| self.scope == Scope::Script);
        let replaced = own.is_some_and(|id| self.m.predicates[id].defined || self.m.is_hidden(id));
        self.m.predicates.in_library(functor).filter(|_| !replaced)
    }

    /// Adds the goals of a control construct, if this is one.
    fn control(&mut self, goal: &Node, level: u32, out: &mut Vec<Goal>) -> Result<bool, TooLarge> {
        let Some((name, args)) = goal.term.parts() else { return Ok(false) };
        if self.library_meaning(&goal.term).is_none() {
            return Ok(false);
        }
        let is_conditional = |term: &Term| term.is("->", 2) || term.is("*->", 2);
        match (name, args) {
            ("true" | "otherwise", []) => {}
            ("fail" | "false", []) => out.push(Goal::Fail),
            ("!", []) => {
                if !self.cut.contains(&level) {
                    self.cut.push(level);
                }
                out.push(Goal::Cut(level));
            }
            (";", [first, _]) if is_conditional(first) => {
                let otherwise = self.sequence(&goal.arg(1), level)?;
                self.conditional(&goal.arg(0), otherwise, level, out)?;
            }
            ("->" | "*->", [_, _]) => self.conditional(goal, vec![Goal::Fail], level, out)?,
            (";", [_, _]) => {
                let then = self.sequence(&goal.arg(0), level)?;
                out.push(open(then, self.sequence(&goal.arg(1), level)?));
            }
            ("\\+" | "not" | "once" | "ignore", [_]) => {
                let guard = self.opaque(&goal.arg(0))?;
                let fail_if = |fails: bool| if fails { vec![Goal::Fail] } else { Vec::new() };
                let negated = matches!(name, "\\+" | "not");
                self.commit(guard, fail_if(negated), fail_if(name == "once"), out);
            }
            ("\\=", [_, _]) => self.negate(vec![Goal::Unify(goal.clone())], out),
            ("forall", [_, _]) => {
                let mut counterexample = self.opaque(&goal.arg(0))?;
                let action = self.opaque(&goal.arg(1))?;
                self.negate(action, &mut counterexample);
                self.negate(counterexample, out);
            }
            ("findall", [template, _, list, tail @ ..]) => {
                let span = goal.span();
                let mut each = self.opaque(&goal.arg(1))?;
                each.extend([self.helper("$bag_add", &[template], span)?, Goal::Fail]);
                let nil = Term::atom(NIL);
                let close =
                    self.helper("$bag_close", &[list, tail.first().unwrap_or(&nil)], span)?;
                out.extend([self.helper("$bag_open", &[], span)?, open(each, Vec::new()), close]);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `If -> Then` or `If *-> Then`, with what to do otherwise.
    fn conditional(
        &mut self,
        arrow: &Node,
        otherwise: Vec<Goal>,
        level: u32,
        out: &mut Vec<Goal>,
    ) -> Result<(), TooLarge> {
        let (mut guard, then) = (self.opaque(&arrow.arg(0))?, self.sequence(&arrow.arg(1), level)?);
        if arrow.term.is("->", 2) {
            self.commit(guard, then, otherwise, out);
        } else {
            let own = self.fresh();
            guard.push(Goal::SoftCut(own));
            guard.extend(then);
            out.extend([Goal::SaveLevel(own), open(guard, otherwise)]);
        }
        Ok(())
    }

    fn negate(&mut self, goals: Vec<Goal>, out: &mut Vec<Goal>) {
        self.commit(goals, vec![Goal::Fail], Vec::new(), out);
    }

    fn commit(
        &mut self,
        mut guard: Vec<Goal>,
        then: Vec<Goal>,
        otherwise: Vec<Goal>,
        out: &mut Vec<Goal>,
    ) {
        let mut kind = BranchKind::Tested;
        if !guard.iter().all(|goal| matches!(goal, Goal::Test(..))) {
            let own = self.fresh();
            out.push(Goal::SaveLevel(own));
            guard.push(Goal::Cut(own));
            kind = BranchKind::Committed;
        }
        out.push(Goal::Branch(Box::new(Branch { kind, guard, then, otherwise })));
    }

    /// A goal for one of the library's helpers.
    fn helper(&mut self, name: &str, args: &[&Term], span: Span) -> Result<Goal, TooLarge> {
        self.simple(Node::at(Term::compound(name, args.iter().map(|arg| (*arg).clone())), span))
    }

    /// A goal that is not a control construct.
    fn simple(&mut self, goal: Node) -> Result<Goal, TooLarge> {
        let Some((name, arity)) = goal.term.functor() else {
            return self.helper("call", &[&goal.term], goal.span());
        };
        if arity > MOST_ARGUMENTS {
            return Err(TooLarge);
        }
        if let Some(library) = self.library_meaning(&goal.term) {
            let is_fixed = self.scope == Scope::Library
                || name.starts_with('$')
                || self.m.is_protected(library);
            let is_builtin =
                matches!(self.m.predicates[library].definition, Definition::Builtin(_));
            match (name.as_str(), arity, test_named(name, arity)) {
                (.., Some(test)) => return Ok(Goal::Test(test, goal)),
                ("=", 2, _) => return Ok(Goal::Unify(goal)),
                ("is", 2, _) => return Ok(Goal::Is(goal)),
                ("throw", 1, _) if self.scope == Scope::Library => {
                    return self.helper("$raise", &[&goal.term.args()[0]], goal.span());
                }
                _ if is_fixed && is_builtin => return Ok(Goal::Builtin(library, goal)),
                _ if self.scope == Scope::Library => return Ok(Goal::Call(library, goal, true)),
                _ => {}
            }
        }
        // An error inside the library is placed by the frame of the script's clause.
        let id = self.m.predicate(name, arity);
        let is_own = matches!(self.m.kind(id), Kind::Rules | Kind::Facts | Kind::Undefined);
        Ok(Goal::Call(id, goal, is_own || self.m.predicates.is_transparent(id)))
    }
}

fn open(then: Vec<Goal>, otherwise: Vec<Goal>) -> Goal {
    Goal::Branch(Box::new(Branch { kind: BranchKind::Open, guard: Vec::new(), then, otherwise }))
}
