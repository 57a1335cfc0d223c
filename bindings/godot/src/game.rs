//! The game, as the library sees it.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};

use godot::prelude::*;
use npc::{Game, Term, Ticket};

use crate::output::Problem;
use crate::term::NpcTerm;
use crate::variants::to_terms;

/// Only a predicate's method runs while the world is busy. All else waits in the mail, so the
/// game's code may call the world freely. No borrow here lasts over a call of that code.
pub struct Scene {
    /// Takes a goal, and gives a row for [`filled`] for each answer.
    pub answer: Callable,
    pub methods: RefCell<BTreeSet<String>>,
    pub mail: RefCell<VecDeque<VarDictionary>>,
    pub complaints: RefCell<BTreeSet<String>>,
}

impl Scene {
    pub fn post(&self, letter: VarDictionary) {
        self.mail.borrow_mut().push_back(letter);
    }

    pub fn report(&self, problem: &Problem) {
        self.post(problem.publish());
    }

    /// Reports a problem that would otherwise come on every tick.
    pub fn report_once(&self, problem: &Problem) {
        let is_new = self.complaints.borrow_mut().insert(problem.file.clone() + &problem.message);
        if is_new {
            self.report(problem);
        }
    }

    /// `goal`, with each argument replaced by the value at its place in `row`, unless that is null.
    pub fn filled(&self, goal: &Term, row: &AnyArray) -> Result<Term, String> {
        let name = goal.name().unwrap_or_default();
        let values = to_terms(row).map_err(|reason| format!("{name}() gave a bad value: {reason}"));
        let complain =
            |reason: &String| self.report_once(&Problem::error("bad-value", reason.into()));
        let args = goal.args().iter().zip(values.inspect_err(complain)?).map(|pair| match pair {
            (old, Term::Var(_)) => old.clone(),
            // A String stands for a string as well as for a name.
            (old @ Term::Str(text), Term::Atom(name)) if *text == name => old.clone(),
            (_, new) => new,
        });
        Ok(Term::compound(name, args))
    }
}

pub fn start(ticket: Ticket, action: &Term, is_resumed: bool) -> VarDictionary {
    vdict! {
        "kind" => "start",
        "ticket" => ticket.0 as i64,
        "action" => &NpcTerm::wrap(action),
        "is_resumed" => is_resumed,
    }
}

impl Game for &Scene {
    fn provides(&self, name: &str, _arity: usize) -> bool {
        self.methods.borrow().contains(name)
    }

    fn answer(&mut self, goal: &Term) -> Vec<Term> {
        let rows = self.answer.call(&[NpcTerm::wrap(goal).to_variant()]);
        let rows = rows.try_to::<VarArray>().unwrap_or_default();
        rows.iter_shared().filter_map(|row| self.filled(goal, &row.try_to().ok()?).ok()).collect()
    }

    fn start(&mut self, ticket: Ticket, action: &Term) {
        self.post(start(ticket, action, false));
    }

    fn cancel(&mut self, ticket: Ticket) {
        self.post(vdict! { "kind" => "cancel", "ticket" => ticket.0 as i64 });
    }
}
