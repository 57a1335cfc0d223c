//! A host predicate that nothing answers.

use crate::agent::session::Session;
use crate::diagnostic::Diagnostic;
use crate::solver::Machine;
use crate::term::Term;

impl Session<'_> {
    #[cold]
    pub(in crate::agent) fn note_missing_stand_ins(&mut self, m: &mut Machine) {
        let (program, routes) = (self.program, self.s.hooks.routes.clone());
        for (&predicate, is_answered) in program.host_predicates.iter().zip(&routes) {
            let (name, arity) = m.indicator(predicate);
            let is_silent = !is_answered && m.clause_count(predicate) == 0;
            let Some(span) = program.left_to_the_game(&name, arity).filter(|_| is_silent) else {
                continue;
            };
            let shown = format!("{}/{arity}", Term::Atom(name).brief());
            let note = Diagnostic::note("no-stand-in", format!("no game answers {shown}, so it is always false"))
                .label(span, "this has no fact or rule to stand in")
                .help(format!(
                    "to run without a game, give {shown} facts or rules of its own; in a game, provide it"
                ));
            self.note_once(m, None, note);
        }
        self.s.symptoms.routes = routes;
    }
}
