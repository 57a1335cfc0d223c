//! Directives: those that the loader answers itself, and running the rest.

use super::{Clause, Loading, Mode};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::Limit;
use crate::program::vocabulary::Argument;
use crate::program::{Key, Program, key, shown};
use crate::solver::{Access, Context, Fault, FaultKind, Kind, Looks, Machine, Vars};
use crate::term::{CONS, Node, Term};

/// The most arguments that a declaration can give a predicate.
const MOST_ARGUMENTS: i64 = u16::MAX as i64;

/// How a directive ended.
pub(crate) enum Outcome {
    Done,
    /// An error, or a warning that it failed.
    Reported(Diagnostic),
    Halted(i32),
}

impl Program {
    /// Proves `goal` once, under the work limit of a directive. The diagnostic is located.
    pub fn run_directive(
        &self,
        machine: &mut Machine,
        context: &mut dyn Context,
        goal: &Node,
    ) -> Outcome {
        match prove(machine, context, goal, Access::Full) {
            Ok(true) => Outcome::Done,
            Ok(false) => Outcome::Reported(failed(goal).located(&self.sources)),
            Err(fault) => match fault.kind {
                FaultKind::Halt(status) => Outcome::Halted(status),
                _ => Outcome::Reported(machine.explain(&fault).located(&self.sources)),
            },
        }
    }
}

pub(super) fn prove(
    machine: &mut Machine,
    context: &mut dyn Context,
    goal: &Node,
    access: Access,
) -> Result<bool, Fault> {
    machine.allow(machine.limits.directive_work, Limit::DirectiveWork);

    let proved = machine.prepare(goal).and_then(|query| {
        let mark = machine.mark();
        let proved = machine.allowing(access, |m| m.solve(context, &query, &mut Vars::new()));
        machine.release(mark);
        proved
    });

    proved.map_err(|fault| fault.at(goal.span()))
}

fn failed(goal: &Node) -> Diagnostic {
    Diagnostic::warning("directive-failed", "this directive failed")
        .label(goal.span(), "has no solution")
        .help("a directive sees only the clauses above it; write ignore(...) if it may fail")
}

impl Loading<'_> {
    pub(super) fn directive(&mut self, clause: Clause) {
        let (goal, whole) = (clause.node.clone(), clause.span);
        let members = if goal.term.is(",", 2) { goal.sequence() } else { vec![goal.clone()] };
        if members.iter().all(|member| self.is_declarative(&member.term)) {
            return members.iter().for_each(|member| self.declarative(member, whole));
        }
        if goal.term.is("planning", 1) && !self.machine.is_defined(&goal.term) {
            return self.choose_planning(&goal.arg(0));
        }
        if let Some(name) = key(&goal) {
            let predicate = self.machine.predicate(&name.0, name.1);
            if matches!(self.machine.kind(predicate), Kind::Undefined) {
                return self
                    .report
                    .add(crate::program::check::unknown_directive(&name, goal.span()));
            }
        }
        self.program.text.clauses.push(clause);
        // After an error the world will be thrown away, and its directives would only add noise.
        if self.mode != Mode::Check && !self.report.has_errors() {
            self.run(&goal);
        } else {
            for member in &members {
                if self.is_declarative(&member.term) && member.term.is_ground() {
                    self.declarative(member, whole);
                }
            }
        }
    }

    /// A script may have a `sheet/2` of its own.
    fn is_declarative(&mut self, goal: &Term) -> bool {
        DECLARATIVE.iter().any(|(name, arity)| goal.is(name, *arity))
            && !(goal.is("sheet", 2) && self.machine.is_defined(goal))
    }

    fn choose_planning(&mut self, choice: &Node) {
        match choice.term.parts() {
            Some((word @ ("quick" | "cheapest"), [])) => {
                self.program.plans_quickly = word == "quick"
            }
            _ => self.report.add(
                Diagnostic::warning("bad-directive", "planning is either quick or cheapest")
                    .label(choice.span(), "this is neither, and changes nothing")
                    .help(
                        "write :- planning(quick). for good plans that are not proven the cheapest",
                    ),
            ),
        }
    }

    fn run(&mut self, goal: &Node) {
        match prove(self.machine, self.context, goal, Access::Full) {
            Ok(true) => {}
            Ok(false) => self.report.add(failed(goal)),
            Err(fault) => match fault.kind {
                FaultKind::Halt(status) => self.program.halted = Some(status),
                _ => self.fault(fault),
            },
        }
    }

    fn declarative(&mut self, goal: &Node, whole: Span) {
        let Some((word, args)) = goal.term.parts() else { return };
        match word {
            CONS => goal.sequence().iter().for_each(|file| self.load_file(file, true)),
            "include" => self.load_file(&goal.arg(0), false),
            "ensure_loaded" | "consult" | "use_module" => {
                goal.arg(0).sequence().iter().for_each(|file| self.load_file(file, true));
            }
            "dynamic" | "discontiguous" | "multifile" | "host_predicate" | "host_action" => {
                for indicator in goal.arg(0).sequence() {
                    match parse_indicator(&indicator.term) {
                        Some(name) => {
                            if args.len() == 2 && word == "host_predicate" {
                                self.set_host_options(&name, &goal.arg(1));
                            }
                            self.announce(word, name, indicator.span(), whole)
                        }
                        None => self.report.add(bad_indicator(word, &indicator)),
                    }
                }
            }
            "meta_predicate" => {
                let heads = goal.arg(0).sequence();
                let signature = |head: &Node| {
                    Some((key(head)?, head.term.args().iter().map(meta_argument).collect()))
                };
                self.program.text.meta_predicates.extend(heads.iter().filter_map(signature));
            }
            "initialization" => {
                let text = &mut self.program.text;
                text.clauses.push(Clause { node: goal.arg(0), is_directive: true, span: whole });
                text.initializations.push(goal.arg(0));
            }
            "style_check" => match args[0].parts() {
                Some((sign, [what])) if what.is("singleton", 0) => {
                    self.warns_of_singletons = sign != "-"
                }
                _ => {}
            },
            "sheet" => self.sheet(&goal.arg(0), &goal.arg(1)),
            "encoding" => {}
            _ => self.run(goal),
        }
    }

    fn load_file(&mut self, file: &Node, only_once: bool) {
        match (file.term.parts(), path_of(&file.term)) {
            (Some(("library", [_])), _) => self.use_library(&file.arg(0)),
            (_, Some(path)) => self.include(path, only_once, file.span()),
            _ => self.report.add(not_a_file(file, "include('other.npc')")),
        }
    }

    /// Reads the list of `:- host_predicate(Name/Arity, [cost(50), stable]).` Options add to those
    /// of earlier directives, so a mod cannot make a predicate cheaper than the game said.
    fn set_host_options(&mut self, name: &Key, list: &Node) {
        for option in list.sequence() {
            let options = self.program.host_options.entry(name.clone()).or_default();
            match option.term.parts() {
                Some(("cost", [Term::Int(cost @ 0..)])) => {
                    options.cost = options.cost.max(cost.unsigned_abs())
                }
                Some(("stable", [])) => {
                    options.is_stable = true;
                    let predicate = self.machine.predicate(&name.0, name.1);
                    self.machine.declare_stable(predicate);
                }
                _ => self.report.add(
                    Diagnostic::error("bad-directive", "this is not an option of a host predicate")
                        .label(option.span(), "expected stable, or cost with a whole number")
                        .help(format!(
                            "write it as :- host_predicate({}, [cost(50), stable]).",
                            shown(name)
                        )),
                ),
            }
        }
    }

    pub(super) fn announce(&mut self, word: &str, name: Key, span: Span, whole: Span) {
        if word == "host_action" {
            self.program.text.host_actions.insert(name, span);
            return;
        }
        self.define(&name, span);
        let predicate = self.machine.predicate(&name.0, name.1);
        let is_dynamic = word == "dynamic" || self.machine.is_dynamic(predicate);
        let declared = self.machine.declare(predicate, is_dynamic);
        if self.attempt(declared, span).is_some() {
            self.program.host_predicates.extend((word == "host_predicate").then_some(predicate));
            self.program.text.announced.push((name, span, whole));
        }
    }
}

/// The directives that run when only checking too.
pub(in crate::program) const DECLARATIVE: &[(&str, usize)] = &[
    (CONS, 2),
    ("consult", 1),
    ("discontiguous", 1),
    ("dynamic", 1),
    ("encoding", 1),
    ("ensure_loaded", 1),
    ("host_action", 1),
    ("host_predicate", 1),
    ("host_predicate", 2),
    ("include", 1),
    ("initialization", 1),
    ("initialization", 2),
    ("meta_predicate", 1),
    ("multifile", 1),
    ("op", 3),
    ("set_prolog_flag", 2),
    ("sheet", 2),
    ("style_check", 1),
    ("use_module", 1),
    ("use_module", 2),
];

/// `name/arity`, or `name//arity` for a grammar rule.
pub(super) fn parse_indicator(term: &Term) -> Option<Key> {
    let (sign @ ("/" | "//"), [Term::Atom(name), Term::Int(arity @ 0..=MOST_ARGUMENTS)]) =
        term.parts()?
    else {
        return None;
    };
    Some((name.clone(), *arity as usize + if sign == "//" { 2 } else { 0 }))
}

fn bad_indicator(word: &str, indicator: &Node) -> Diagnostic {
    let meant = key(indicator).filter(|(name, _)| name.starts_with(char::is_alphabetic));
    let example = meant.as_ref().map_or("at/2".into(), shown);
    Diagnostic::error("bad-directive", format!("{word} takes a name and its number of arguments"))
        .label(indicator.span(), "expected Name/Arity")
        .help(format!("write it as :- {word}({example})."))
}

pub(super) fn not_a_file(file: &Node, example: &str) -> Diagnostic {
    Diagnostic::error("bad-directive", "this is not the name of a file")
        .label(file.span(), "expected a name in quotes")
        .help(format!("write it as :- {example}."))
}

fn meta_argument(specifier: &Term) -> Argument {
    match specifier {
        Term::Int(extra @ 0..=9) => Argument::Goal(*extra as usize),
        _ if specifier.is("^", 0) => Argument::Goal(0),
        _ if specifier.is("//", 0) => Argument::Grammar,
        _ => Argument::Data,
    }
}

/// The text of `'a/b.npc'`, `"a/b.npc"` or `a/b`.
pub(super) fn path_of(term: &Term) -> Option<String> {
    let parts = term.subterms(|term| term.is("/", 2)).filter(|term| !term.is("/", 2));
    let parts: Option<Vec<String>> = parts.map(Term::quoted_text).collect();
    Some(parts?.join("/"))
}
