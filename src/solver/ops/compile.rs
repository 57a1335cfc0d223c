//! From the goals of a condition to operations. Fixed rules are compiled in place of their calls,
//! and a goal that operations cannot do goes to the solver alone.

use super::code::{Op, Operand, Probe, Register, Rows, Shape, Solve, Type};
use super::meaning::meaning;
use super::symbols::{Compiler, Fit, Symbol, Unfit, shifted};

use crate::facts::Columns;
use crate::solver::compile::{Test, has_cut, split_clause, test_named};
use crate::solver::{FITS, Kind, PredId};
use crate::term::{Node, Term};

/// A rule with more clauses than this, or a list with more members, is left to the solver.
const MOST_ALTERNATIVES: usize = 16;

/// Where a goal was written: what to add to the numbers of its variables, and the register that
/// holds the level to which its cuts go back.
#[derive(Clone, Copy)]
struct Place {
    offset: u32,
    level: Option<Register>,
}

impl Compiler<'_> {
    pub fn solves(&self, from: usize) -> usize {
        self.ops[from..].iter().filter(|op| matches!(op, Op::Solve(_))).count()
    }

    /// Only operations can tell for how long the clock leaves their result as it is.
    pub fn reads_clock(&self, from: usize) -> bool {
        self.ops[from..].iter().any(|op| matches!(op, Op::Now(_)))
    }

    /// The predicate that `goal` calls, on whose present definition the code now depends.
    pub fn callee(&mut self, goal: &Term) -> Option<(PredId, Kind)> {
        let (name, arity) = goal.functor()?;
        let id = self.m.predicate(name, arity);
        self.m.predicates[id].is_compiled_in = true;
        Some((id, self.m.kind(id)))
    }

    /// The predicate of `goal`, if probes can look it up.
    pub fn facts(&mut self, goal: &Term) -> Option<PredId> {
        let (id, kind) = self.callee(goal)?;
        let is_plain =
            kind == Kind::Facts && !self.m.is_quantity(id) && Some(id) != self.m.believes();
        (is_plain && goal.args().len() <= Columns::BITS as usize).then_some(id)
    }

    /// Compiles goals whose cuts reach no further than themselves.
    pub fn opaque(&mut self, goals: &Node, offset: u32) -> Fit {
        let level = has_cut(&goals.term).then(|| self.level()).transpose()?;
        self.conjunction(goals, Place { offset, level })
    }

    fn level(&mut self) -> Fit<Register> {
        let register = self.key_register()?;
        self.emit(Op::Level(register));
        Ok(register)
    }

    fn conjunction(&mut self, goals: &Node, place: Place) -> Fit {
        let mut pending = vec![goals.clone()];
        while let Some(goal) = pending.pop().filter(|_| !self.known.is_unreachable) {
            if goal.term.is(",", 2) {
                pending.extend([goal.arg(1), goal.arg(0)]);
                continue;
            }
            let (start, known) = (self.ops.len(), self.known.clone());
            if self.deeper(|c| c.goal(&goal, place)).is_err() {
                self.ops.truncate(start);
                self.known = known;
                self.deeper(|c| c.solve(&goal, place.offset))?;
            }
        }
        Ok(())
    }

    fn goal(&mut self, goal: &Node, place: Place) -> Fit {
        let (id, kind) = self.callee(&goal.term).ok_or(Unfit)?;
        if self.facts(&goal.term).is_some() {
            return self.probe(id, &shifted(&goal.term, place.offset), self.rows_of(id)).map(drop);
        }
        match kind {
            _ if self.m.is_quantity(id) && goal.term.args().len() <= Columns::BITS as usize => {
                self.quantity_goal(id, &shifted(&goal.term, place.offset))
            }
            _ if self.m.is_hidden(id) => Err(Unfit),
            Kind::Rules => self.rule(id, &shifted(&goal.term, place.offset)),
            Kind::Library { .. } => self.control(goal, place),
            _ => Err(Unfit),
        }
    }

    pub fn rows_of(&self, id: PredId) -> Rows {
        if self.m.is_hidden(id) && !self.is_real { Rows::Visible } else { Rows::All }
    }

    /// Compiles a look-up, and gives the register for the number of its row.
    pub fn probe(&mut self, id: PredId, fact: &Term, rows: Rows) -> Fit<Register> {
        let (mut probe, mut outputs) = (self.aim(id, fact, rows)?, Vec::new());
        for column in (0..fact.args().len() as u8).filter(|column| probe.known >> column & 1 == 0) {
            outputs.push((column, self.key_register()?));
        }
        let mut columns = probe.inputs.to_vec();
        columns.extend(outputs.iter().map(|(column, own)| (*column, Operand::register(*own))));
        columns.sort_unstable_by_key(|(column, _)| *column);
        let row = probe.row;
        // A belief's row is not the real one.
        if !self.m.is_remembered(id) {
            self.known.found.push((id, columns.into_iter().map(|(_, key)| key).collect(), row));
        }
        probe.outputs = outputs.as_slice().into();
        self.emit(Op::Probe(probe));
        for (column, register) in outputs {
            let value = self.key_variable(register)?;
            self.unify(&fact.args()[usize::from(column)], &value)?;
        }
        Ok(row)
    }

    /// A probe of the arguments of `fact` that are ground, with no outputs.
    pub fn aim(&mut self, id: PredId, fact: &Term, rows: Rows) -> Fit<Probe> {
        let (mut known, mut inputs) = (0, Vec::new());
        for (column, arg) in (0..).zip(fact.args()) {
            if self.is_ground(arg)? {
                known |= 1 << column;
                inputs.push((column, self.operand(arg)?));
            }
        }
        let (table, row) = (self.m.predicates[id].table, self.key_register()?);
        Ok(Probe {
            address: self.here()?,
            id,
            table,
            known,
            inputs: inputs.into(),
            outputs: Box::default(),
            row,
            rows,
        })
    }

    fn rule(&mut self, id: PredId, call: &Term) -> Fit {
        if self.m.is_dynamic(id)
            || self.m.clause_count(id) > MOST_ALTERNATIVES
            || self.open_rules.contains(&id)
        {
            return Err(Unfit);
        }
        let terms = self.m.clauses(id).or(Err(Unfit))?.into_iter();
        let clause = |((head, _), source): ((Term, Term), Option<Node>)| {
            split_clause(
                &source.unwrap_or_else(|| Node::at(head, crate::diagnostic::Span::NOWHERE)),
            )
        };
        let clauses: Vec<_> = terms.zip(self.m.clause_sources(id)).map(clause).collect();
        let start = self.ops.len();
        if self.m.is_profiling() {
            self.emit(Op::Count(id));
        }
        let cuts = clauses.iter().any(|(_, body)| has_cut(&body.term));
        let level = cuts.then(|| self.level()).transpose()?;
        self.open_rules.push(id);
        let compiled = self.alternatives(clauses.len(), |c, index| {
            let (head, body) = &clauses[index];
            let offset =
                c.new_variables(head.term.variable_bound().max(body.term.variable_bound()))?;
            c.unify_all(call.args(), shifted(&head.term, offset).args())?;
            c.conjunction(body, Place { offset, level })
        });
        self.open_rules.pop();
        // One call of the solver for the whole rule is cheaper than several for its parts.
        if self.solves(start) > 1 && !self.reads_clock(start) { Err(Unfit) } else { compiled }
    }

    /// Compiles a control construct, or else a built-in.
    fn control(&mut self, goal: &Node, place: Place) -> Fit {
        let offset = place.offset;
        let first = |c: &mut Self| c.opaque(&goal.arg(0), offset);
        let branch = |index| move |c: &mut Self| c.conjunction(&goal.arg(index), place);
        let (succeed, fail) = (|_: &mut Self| Ok(()), |c: &mut Self| c.failure());
        match goal.term.parts().ok_or(Unfit)? {
            ("true" | "otherwise", []) => Ok(()),
            ("fail" | "false", []) => self.failure(),
            ("!", []) => place.level.map(|level| _ = self.emit(Op::Cut(level))).ok_or(Unfit),
            (";", [arrow, _]) if arrow.is("->", 2) => {
                let arrow = goal.arg(0);
                let then = |c: &mut Self| c.conjunction(&arrow.arg(1), place);
                self.choose(|c| c.opaque(&arrow.arg(0), offset), then, branch(1))
            }
            (";", [arrow, _]) if arrow.is("*->", 2) => Err(Unfit),
            (";", [_, _]) => self.alternatives(2, |c, index| branch(index)(c)),
            ("->", [_, _]) => self.once(first).and_then(|()| branch(1)(self)),
            ("once", [_]) => self.once(first),
            ("ignore", [_]) => self.choose(first, succeed, succeed),
            ("not" | r"\+", [_]) => self.negation(&goal.arg(0), offset),
            ("forall", [_, _]) => {
                let exception = |c: &mut Self| {
                    first(c)?;
                    if c.known.is_unreachable { Ok(()) } else { c.negation(&goal.arg(1), offset) }
                };
                self.choose(exception, fail, succeed)
            }
            ("really", [inner]) if !has_cut(inner) => {
                let outer = std::mem::replace(&mut self.is_real, true);
                let compiled = self.opaque(&meaning(&goal.arg(0)), offset);
                self.is_real = outer;
                compiled
            }
            _ => self.built_in(&shifted(&goal.term, offset)),
        }
    }

    fn failure(&mut self) -> Fit {
        self.fail();
        Ok(())
    }

    pub fn once(&mut self, goal: impl Fn(&mut Self) -> Fit) -> Fit {
        let level = self.level()?;
        goal(self)?;
        self.emit(Op::Cut(level));
        Ok(())
    }

    /// `(Test -> Then ; Otherwise)`.
    pub fn choose(
        &mut self,
        test: impl Fn(&mut Self) -> Fit,
        then: impl Fn(&mut Self) -> Fit,
        otherwise: impl Fn(&mut Self) -> Fit,
    ) -> Fit {
        let level = self.level()?;
        self.alternatives(2, |c, index| {
            if index == 1 {
                return otherwise(c);
            }
            test(c)?;
            if c.known.is_unreachable {
                return Ok(());
            }
            c.emit(Op::Cut(level));
            then(c)
        })
    }

    fn negation(&mut self, goal: &Node, offset: u32) -> Fit {
        let fact = shifted(&goal.term, offset);
        if let Some(id) = self.facts(&fact)
            && self.is_matched_by_key(&fact)?
        {
            let probe = self.aim(id, &fact, self.rows_of(id))?;
            self.emit(Op::Absent(probe));
            return Ok(());
        }
        self.choose(|c| c.opaque(goal, offset), Self::failure, |_| Ok(()))
    }

    /// Whether each argument is ground, or is a variable that no other argument is.
    pub fn is_matched_by_key(&mut self, fact: &Term) -> Fit<bool> {
        let mut variables = Vec::new();
        for arg in fact.args() {
            match self.follow(arg) {
                Symbol::Unbound(variable) if !variables.contains(&variable) => {
                    variables.push(variable);
                }
                _ if self.is_ground(arg)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }

    fn built_in(&mut self, goal: &Term) -> Fit {
        let (name, args) = goal.parts().ok_or(Unfit)?;
        let op = match (name, args, test_named(name, args.len())) {
            (_, [a, b], Some(Test::Compare(outcomes))) => {
                Op::Compare(outcomes, self.formula(a)?, self.formula(b)?)
            }
            (_, [a, b], Some(Test::Identical(wanted))) => {
                Op::Same(wanted, self.operand(a)?, self.operand(b)?)
            }
            ("=", [a, b], _) => return self.unify(a, b),
            (r"\=", [a, b], _) => return self.choose(|c| c.unify(a, b), Self::failure, |_| Ok(())),
            ("is", [result, expression], _) => {
                let (formula, register) = (self.formula(expression)?, self.number_register()?);
                self.emit(Op::Evaluate(formula, register));
                return self.number_variable(register).and_then(|value| self.unify(result, &value));
            }
            ("now", [tick], _) => {
                let register = self.number_register()?;
                self.emit(Op::Now(register));
                return self.number_variable(register).and_then(|value| self.unify(tick, &value));
            }
            (FITS, [effects], _) => return self.fits(effects),
            ("myself", [npc], _) => return self.produce(npc, Op::Myself),
            ("between", [low, high, n], _) if matches!(self.follow(n), Symbol::Unbound(_)) => {
                let (low, high) = (self.operand(low)?, self.operand(high)?);
                return self.produce(n, |register| Op::Between(low, high, register));
            }
            ("member", [item, list], _) => return self.member(item, list),
            ("memberchk", [item, list], _) => return self.once(|c| c.member(item, list)),
            ("var" | "nonvar", [term], _) => {
                let is_unbound = matches!(self.settle(term), Symbol::Unbound(_));
                return if is_unbound == (name == "var") { Ok(()) } else { self.failure() };
            }
            ("atom", [term], _) => Op::Is(Type::Atom, self.operand(term)?),
            ("integer", [term], _) => Op::Is(Type::Integer, self.operand(term)?),
            ("number", [term], _) => Op::Is(Type::Number, self.operand(term)?),
            _ => return Err(Unfit),
        };
        self.emit(op);
        Ok(())
    }

    /// Emits an operation that gives a key, and unifies `term` with that.
    fn produce(&mut self, term: &Term, op: impl FnOnce(Register) -> Op) -> Fit {
        let register = self.key_register()?;
        self.emit(op(register));
        self.key_variable(register).and_then(|value| self.unify(term, &value))
    }

    /// `member/2` of a short list that is written out.
    fn member(&mut self, item: &Term, list: &Term) -> Fit {
        let Symbol::Term(list) = self.follow(list) else { return Err(Unfit) };
        let members = list.as_list().filter(|all| all.len() <= MOST_ALTERNATIVES).ok_or(Unfit)?;
        self.alternatives(members.len(), |c, index| c.unify(item, members[index]))
    }

    fn solve(&mut self, goal: &Node, offset: u32) -> Fit {
        if has_cut(&goal.term) {
            return Err(Unfit);
        }
        let (mut arguments, mut unbound) = (Vec::new(), Vec::new());
        for variable in goal.term.variables() {
            arguments.push((variable, self.shape(&Term::Var(variable + offset), &mut unbound)?));
        }
        let mut open = Vec::new();
        for (variable, earlier) in unbound {
            let register = self.key_register()?;
            self.bind_perhaps(variable, register);
            open.push((earlier, register));
        }
        let query = self.m.shared_query(goal).or(Err(Unfit))?;
        let (arguments, open, is_real) = (arguments.into(), open.into(), self.is_real);
        self.emit(Op::Solve(Box::new(Solve { query, arguments, open, is_real })));
        Ok(())
    }

    /// How to put `term` on the heap. Its variables that may be unbound join `open`.
    fn shape(&mut self, term: &Term, open: &mut Vec<(u32, Option<Register>)>) -> Fit<Shape> {
        let entry = match self.follow(term) {
            Symbol::Unbound(variable) => (variable, None),
            Symbol::Perhaps(variable, register) => (variable, Some(register)),
            Symbol::Term(term @ Term::Compound(_)) if !term.is_ground() => {
                let name = self.m.facts.atoms.pinned(term.functor().ok_or(Unfit)?.0);
                let parts =
                    |c: &mut Self| term.args().iter().map(|arg| c.shape(arg, open)).collect();
                return Ok(Shape::Compound(name, self.deeper(parts)?));
            }
            _ => return self.operand(term).map(Shape::Key),
        };
        if !open.contains(&entry) {
            open.push(entry);
        }
        open.iter().position(|own| *own == entry).map(Shape::Open).ok_or(Unfit)
    }
}
