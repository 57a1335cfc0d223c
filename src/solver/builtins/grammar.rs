//! Grammar rules, translated to clauses with two more arguments for the list before and after.

use super::{Outcome, Table};
use crate::diagnostic::Span;
use crate::solver::{Fault, Machine, Vars};
use crate::term::{CONS, NIL, Node, Term, assemble};

pub(super) const BUILTINS: Table = &[
    ("dcg_translate_rule", 2, translate_rule),
    ("expand_term", 2, |m| match m.operands(m.arg(0), "-->") {
        Some(_) => translate_rule(m),
        None => m.unify(m.arg(0), m.arg(1)),
    }),
    ("$phrase_goal", 4, phrase_goal),
];

/// The clause for `Head --> Body`. Its goals keep their places, and its new variables are
/// numbered after those of the rule.
pub(crate) fn translate_grammar_rule(rule: &Node) -> Result<Node, Fault> {
    let (mut translation, start, end) = Translation::after(&rule.term);
    let (head, body, span) = (rule.arg(0), rule.arg(1), rule.span());
    translation.open(":-", 2, span);
    if head.term.is(",", 2) {
        let rest = translation.variable();
        translation.nonterminal(&head.arg(0), start, end)?;
        translation.open(",", 2, span);
        translation.body(body, start, rest)?;
        translation.terminals(&head.arg(1), end, rest)?;
    } else {
        translation.nonterminal(&head, start, end)?;
        translation.body(body, start, end)?;
    }
    Ok(translation.finish())
}

fn translate_rule(m: &mut Machine) -> Outcome {
    let [rule, clause] = m.args();
    if m.operands(rule, "-->").is_none() {
        return Ok(false);
    }
    let mut vars = Vars::new();
    let rule = Node::at(m.get_tree(rule, &mut vars)?, Span::NOWHERE);
    let translated = m.put(&translate_grammar_rule(&rule)?.term, &mut vars)?;
    m.unify(clause, translated)
}

/// `'$phrase_goal'(+Body, ?List, ?Rest, -Goal)`.
fn phrase_goal(m: &mut Machine) -> Outcome {
    let [body, list, rest, goal] = m.args();
    for cell in [list, rest] {
        if !m.is_unbound(cell) && !m.is_nil(cell) && m.as_cons(cell).is_none() {
            return Err(m.wrong_type("list", cell));
        }
    }
    let translated = match m.shape(body) {
        None if m.is_unbound(body) => return Err(Fault::instantiation()),
        // A nonterminal needs no translation, so its arguments, which may be large, are not read.
        Some(shape) if !is_construct(shape) => m.structure("call", &[body, list, rest])?,
        _ => {
            let mut vars = Vars::new();
            let body = m.get_tree(body, &mut vars)?;
            let (mut translation, start, end) = Translation::after(&body);
            vars.set(start, list);
            vars.set(end, rest);
            translation.body(Node::at(body, Span::NOWHERE), start, end)?;
            m.put(&translation.finish().term, &mut vars)?
        }
    };
    m.unify(goal, translated)
}

fn is_construct(shape: (&str, usize)) -> bool {
    matches!(
        shape,
        ("," | ";" | "|" | "->" | "*->" | CONS, 2) | ("\\+" | "{}", 1) | ("!" | "{}" | NIL, 0)
    )
}

/// A clause in the making, as the pieces and places that [`assemble`] takes.
struct Translation {
    pieces: Vec<(Term, usize)>,
    spans: Vec<Span>,
    variables: u32,
}

enum Task {
    /// A part of a body, between two lists.
    Part(Node, u32, u32),
    /// The goal that says that two lists are the same.
    Same(Span, u32, u32),
}

impl Translation {
    /// A translation whose variables follow those of `term`, and its first two.
    fn after(term: &Term) -> (Translation, u32, u32) {
        let first = term.variable_bound();
        let translation = Translation { pieces: vec![], spans: vec![], variables: first + 2 };
        (translation, first, first + 1)
    }

    fn variable(&mut self) -> u32 {
        self.variables += 1;
        self.variables - 1
    }

    fn open(&mut self, name: &str, arity: usize, span: Span) {
        self.pieces.push((name.into(), arity));
        self.spans.push(span);
    }

    fn copy(&mut self, node: &Node) {
        self.pieces.push((node.term.clone(), 0));
        self.spans.extend((0..node.term.size()).map(|part| node.span_of(part)));
    }

    fn lists(&mut self, numbers: &[u32], span: Span) {
        numbers.iter().for_each(|number| self.copy(&Node::at(Term::Var(*number), span)));
    }

    fn body(&mut self, body: Node, start: u32, end: u32) -> Result<(), Fault> {
        let mut pending = vec![Task::Part(body, start, end)];
        while let Some(task) = pending.pop() {
            match task {
                Task::Part(node, start, end) => self.part(&node, start, end, &mut pending)?,
                Task::Same(span, start, end) => {
                    self.open("=", 2, span);
                    self.lists(&[end, start], span);
                }
            }
        }
        Ok(())
    }

    /// Translates the top of `node`, and leaves what is under it to `pending`, last first.
    fn part(
        &mut self,
        node: &Node,
        start: u32,
        end: u32,
        pending: &mut Vec<Task>,
    ) -> Result<(), Fault> {
        let span = node.span();
        let part = |index, start, end| Task::Part(node.arg(index), start, end);
        match (&node.term, node.term.parts()) {
            (Term::Var(_), _) => {
                self.open("phrase", 3, span);
                self.copy(node);
                self.lists(&[start, end], span);
            }
            (Term::Str(_), _) | (_, Some((CONS, [_, _]) | (NIL, []))) => {
                self.terminals(node, start, end)?;
            }
            (_, Some((name @ ("," | "->" | "*->"), [_, _]))) => {
                let middle = self.variable();
                self.open(name, 2, span);
                pending.extend([part(1, middle, end), part(0, start, middle)]);
            }
            (_, Some((";" | "|", [_, _]))) => {
                self.open(";", 2, span);
                pending.extend([part(1, start, end), part(0, start, end)]);
            }
            (_, Some(("\\+", [_]))) => {
                self.open(",", 2, span);
                self.open("\\+", 1, span);
                pending.extend([Task::Same(span, start, end), part(0, start, self.variable())]);
            }
            (_, Some(("{}", []))) => pending.push(Task::Same(span, start, end)),
            (_, Some(("{}", [_]) | ("!", []))) => {
                self.open(",", 2, span);
                self.copy(&node.args().next().unwrap_or_else(|| node.clone()));
                pending.push(Task::Same(span, start, end));
            }
            _ => self.nonterminal(node, start, end)?,
        }
        Ok(())
    }

    fn nonterminal(&mut self, node: &Node, start: u32, end: u32) -> Result<(), Fault> {
        let (name, args) =
            node.term.parts().ok_or_else(|| misplaced(node, &node.term, "callable"))?;
        if is_construct((name, args.len())) {
            let fault = Fault::permission_error("define", "dcg_nonterminal", node.term.clone());
            return Err(fault.at(node.span()));
        }
        self.open(name, args.len() + 2, node.span());
        node.args().for_each(|arg| self.copy(&arg));
        self.lists(&[start, end], node.span());
        Ok(())
    }

    /// `Start = [Terminals... | End]`.
    fn terminals(&mut self, node: &Node, start: u32, end: u32) -> Result<(), Fault> {
        let span = node.span();
        self.open("=", 2, span);
        self.lists(&[start], span);
        let mut rest = match &node.term {
            Term::Str(text) => {
                Node::at(Term::list(text.chars().map(|c| u32::from(c).into())), span)
            }
            _ => node.clone(),
        };
        while rest.term.is(CONS, 2) {
            self.open(CONS, 2, rest.span());
            self.copy(&rest.arg(0));
            rest = rest.arg(1);
        }
        self.lists(&[end], span);
        if rest.term.is(NIL, 0) { Ok(()) } else { Err(misplaced(node, &rest.term, "list")) }
    }

    fn finish(self) -> Node {
        assemble(self.pieces, self.spans)
    }
}

/// The error for a `node` that is no `kind` because of its `part`.
fn misplaced(node: &Node, part: &Term, kind: &str) -> Fault {
    let fault = match part {
        Term::Var(_) => Fault::instantiation(),
        _ => Fault::type_error(kind, node.term.clone()),
    };
    fault.at(node.span())
}
