//! An NPC that has brought something about and cannot see that it has, and so tries again.

use crate::agent::session::Session;
use crate::agent::state::Cause;
use crate::diagnostic::{Diagnostic, Span};
use crate::solver::{Access, Bindings, Condition, Looks, Machine};
use crate::term::{Node, Term};

const CODE: &str = "unseen-result";
/// A goal is looked at after this many of its successes, and then after ever fewer.
const FIRST_SUCCESSES: u32 = 8;
const HELP: &str = "a hide or a remember keeps it from seeing that: let it see the fact, or have the \
                    action cause another that it can see, and ask for that one";
const BOXED: &str =
    "library(rooms) hides what is in a closed container: add knows_inside(Who, Box)";

impl Session<'_> {
    /// A plan has come to its end or is stuck, and the NPC does not see its `goals` hold.
    #[cold]
    pub(in crate::agent) fn look_for_unseen_goals(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        goals: Term,
        span: Span,
    ) {
        if m.has_hides()
            && self.may_note(CODE, span)
            && self.holds_aside(m, &goals, true) == Some(true)
        {
            let message =
                format!("{} now holds, but {} cannot see that it does", goals.brief(), npc.brief());
            let note = Diagnostic::note(CODE, message).label(span, "so this plans again, or fails");
            let is_boxed = self.program.is_librarys(&"knows_inside".into(), 2)
                && goals.subterms(|_| true).any(|part| part.is("inside", 2));
            self.note_once(m, Some(npc), note.help(if is_boxed { BOXED } else { HELP }));
        }
    }

    /// A goal has succeeded. Its `when` may now be false, and still seem true.
    #[inline(never)]
    pub(in crate::agent) fn look_for_unseen_change(
        &mut self,
        m: &mut Machine,
        npc: &Term,
        goal: &Term,
        cause: &Cause,
    ) {
        let count = self.s.symptoms.successes.entry(cause.span).or_default();
        *count = count.saturating_add(1);
        if (*count > FIRST_SUCCESSES && !count.is_power_of_two())
            || !self.may_note(CODE, cause.span)
        {
            return;
        }
        let declared = self.repertoire().routines.iter().find(|own| own.span == cause.span);
        let Some(declared) = declared.filter(|own| own.wants.is_none()) else { return };
        if self.holds_aside(m, &cause.trigger, true) == Some(false)
            && self.holds_aside(m, &cause.trigger, false) == Some(true)
        {
            let (when, npc_name) = (cause.trigger.brief(), npc.brief());
            let message = format!(
                "{} is done and {when} is false, but to {npc_name} it still seems true",
                goal.brief()
            );
            let note =
                Diagnostic::note(CODE, message).label(declared.head.span(), "so this starts again");
            self.s.symptoms.noted.insert((CODE, cause.span));
            self.emit_note(m, Some(npc.clone()), note.help(HELP));
        }
    }

    /// Whether a condition holds, `in_reality` or else for the present NPC, if that can be found out.
    fn holds_aside(&mut self, m: &mut Machine, condition: &Term, in_reality: bool) -> Option<bool> {
        let term = condition.renumbered();
        let mut bindings = Bindings::new(term.variable_bound());
        let condition = Condition::called(&Node::at(term, Span::NOWHERE));
        self.find_cause(m, |cx, m| {
            let mut prove =
                |m: &mut Machine| m.prove(cx, &condition, &mut bindings, Access::Read).ok();
            if in_reality { m.really(prove) } else { prove(m) }
        })
    }
}
