//! Clauses laid out as source text: `portray_clause/1` and `listing/1`.

use super::output::letter_names;
use super::{Outcome, Table};
use crate::solver::{Cell, Fault, Machine, Vars};
use crate::term::operators::ARGUMENT_PRIORITY;
use crate::term::write::WriteOptions;
use crate::term::{Atom, Term};

pub(super) const BUILTINS: Table = &[
    ("portray_clause", 1, |m| {
        let clause = m.get_tree(m.arg(0), &mut Vars::new())?;
        portray(m, &clause)
    }),
    ("listing", 0, |m| list_matching(m, None, None)),
    ("listing", 1, listing),
];

const INDENT: usize = 4;

fn listing(m: &mut Machine) -> Outcome {
    let wanted = m.arg(0);
    let is_list = m.is_nil(wanted) || m.as_cons(wanted).is_some();
    for one in if is_list { m.items(wanted)? } else { vec![wanted] } {
        let (name, arity) = read_indicator(m, one)?;
        list_matching(m, Some(name), arity)?;
    }
    Ok(true)
}

/// `Name`, `Name/Arity` or `Name//Arity`.
fn read_indicator(m: &mut Machine, cell: Cell) -> Result<(Atom, Option<usize>), Fault> {
    for (operator, extra) in [("/", 0), ("//", 2)] {
        if let Some((name, arity)) = m.operands(cell, operator) {
            let arity = m.if_bound(arity, Machine::natural)?;
            return Ok((m.atom_text(name)?, arity.map(|arity| arity.saturating_add(extra))));
        }
    }
    m.atom_text(cell)
        .map(|name| (name, None))
        .map_err(|_| m.wrong_type("predicate_indicator", cell))
}

fn list_matching(m: &mut Machine, name: Option<Atom>, arity: Option<usize>) -> Outcome {
    let predicates = m.predicates();
    m.charge(predicates.len() as u64)?;
    for predicate in predicates {
        let (own_name, own_arity) = m.indicator(predicate);
        let is_named = name.as_ref().map_or(!own_name.starts_with('$'), |name| *name == own_name);
        if !is_named || arity.is_some_and(|arity| arity != own_arity) {
            continue;
        }
        if m.is_dynamic(predicate) {
            m.emit(&format!(":- dynamic {}.\n\n", Term::indicator(&own_name, own_arity)))?;
        }
        for (head, body) in m.clauses(predicate)? {
            let clause = Term::compound(":-", [head, body]);
            m.reserve((clause.size() as usize).saturating_mul(4))?;
            portray(m, &clause)?;
        }
        m.emit("\n")?;
    }
    Ok(true)
}

/// What is left to write of a clause.
enum Task<'a> {
    Text(&'static str),
    /// A new line, indented so far.
    Line(usize),
    Term(&'a Term, u16),
    /// Goals, one to a line at this indent.
    Body(&'a Term, usize),
    /// One goal, in brackets if it is a control construct.
    Goal(&'a Term, usize),
    /// The alternatives inside a bracket that stands at this indent.
    Branches(&'a Term, usize),
    Branch(&'a Term, usize),
}

fn portray(m: &mut Machine, clause: &Term) -> Outcome {
    use Task::{Body, Line, Text};
    let head = |term| Task::Term(term, ARGUMENT_PRIORITY);
    let mut pending = match clause.parts() {
        Some((":-", [fact, body])) if body.is("true", 0) => vec![head(fact)],
        Some((":-", [left, body])) => {
            vec![head(left), Text(" :-"), Line(INDENT), Body(body, INDENT)]
        }
        Some(("-->", [left, body])) => {
            vec![head(left), Text(" -->"), Line(INDENT), Body(body, INDENT)]
        }
        Some((":-", [body])) => vec![Text(":- "), Body(body, 3)],
        _ => vec![head(clause)],
    };
    pending.reverse();
    let (names, mut text) = (letter_names(clause), String::new());
    let options = WriteOptions { spacing: true, variable_names: &names, ..WriteOptions::quoted() };
    while let Some(task) = pending.pop() {
        match task {
            Text(piece) => m.append_text(&mut text, piece)?,
            Line(indent) => m.append_text(&mut text, &("\n".to_owned() + &" ".repeat(indent)))?,
            Task::Term(term, priority) => {
                m.append_term(&mut text, term, WriteOptions { priority, ..options })?;
            }
            _ => pending.extend(expand(task).into_iter().rev()),
        }
    }
    m.append_ending(&mut text, ".\n")?;
    m.emit(&text)
}

/// The smaller tasks that lay out a body, a goal or a branch.
fn expand(task: Task) -> Vec<Task> {
    use Task::{Body, Branch, Branches, Goal, Line, Text};
    match task {
        Body(term, indent) => match term.parts() {
            Some((",", [first, rest])) => {
                vec![Body(first, indent), Text(","), Line(indent), Body(rest, indent)]
            }
            _ => vec![Goal(term, indent)],
        },
        Goal(term, indent) => match term.parts() {
            Some((";" | "->" | "*->", [_, _])) => {
                vec![Text("(   "), Branches(term, indent), Line(indent), Text(")")]
            }
            Some((",", [_, _])) => {
                vec![Text("( "), Body(term, indent + 2), Line(indent), Text(")")]
            }
            Some(("\\+", [goal])) => vec![Text("\\+ "), Goal(goal, indent + 3)],
            _ => vec![Task::Term(term, ARGUMENT_PRIORITY)],
        },
        Branches(term, indent) => match term.parts() {
            Some((";", [first, rest])) => {
                vec![Branch(first, indent), Line(indent), Text(";   "), Branches(rest, indent)]
            }
            _ => vec![Branch(term, indent)],
        },
        Branch(term, indent) => match term.parts() {
            Some((arrow @ ("->" | "*->"), [condition, then])) => {
                let (arrow, inner) = (if arrow == "->" { "->  " } else { "*-> " }, indent + INDENT);
                vec![Body(condition, inner), Line(indent), Text(arrow), Body(then, inner)]
            }
            _ => vec![Body(term, indent + INDENT)],
        },
        Text(_) | Line(_) | Task::Term(..) => Vec::new(),
    }
}
