//! Steps after one that never succeeds, and scripts that an earlier one always comes before.

use rustc_hash::FxHashMap;

use super::Survey;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Key, key, shown};
use crate::syntax::{Keyword, Section};
use crate::term::{NIL, Term};

pub(super) fn check(survey: &mut Survey) {
    let Survey { program, report, plans, .. } = survey;
    for plan in plans.iter() {
        let steps = plan.sequence();
        let dead_end = steps
            .iter()
            .enumerate()
            .find_map(|(index, step)| Some((index, never_succeeds(&step.term)?)));
        if let Some((index, (why, help))) = dead_end
            && let (Some(first), Some(last)) = (steps.get(index + 1), steps.last())
        {
            report.add(
                Diagnostic::warning("unreachable-step", "these steps can never run")
                    .label(Span { end: last.span().end, ..first.span() }, "never reached")
                    .label(steps[index].span(), why)
                    .help(help),
            );
        }
    }
    let mut catch_alls: FxHashMap<Key, Span> = FxHashMap::default();
    for script in program.declarations.iter().filter(|declared| declared.kind == Keyword::Script) {
        let (head, span) = (&script.head.term, script.head.span());
        let Some(name) = key(&script.head).filter(|_| !program.text.library.holds(span.source))
        else {
            continue;
        };
        let takes_anything = || {
            head.args().iter().all(|arg| matches!(arg, Term::Var(_)))
                && head.variables().len() == head.args().len()
        };
        if let Some(earlier) = catch_alls.get(&name) {
            report.add(
                Diagnostic::warning(
                    "unreachable-step",
                    format!("this script for {} can never run", shown(&name)),
                )
                .label(span, "never reached")
                .label(*earlier, "this one always matches first")
                .help(
                    "put the more particular script first, or give the earlier one a when section",
                ),
            );
        } else if script.section(Section::When).is_none() && takes_anything() {
            catch_alls.insert(name, span);
        }
    }
}

/// Why, and what to do about it.
fn never_succeeds(step: &Term) -> Option<(&'static str, &'static str)> {
    let is_false = |term: &Term| term.is("fail", 0) || term.is("false", 0);
    match step.parts()? {
        ("while", [test, _]) if test.is("true", 0) || test.is(NIL, 0) => Some((
            "this loop never ends",
            "move them inside or before the loop, or wrap it in until(Condition, ...)",
        )),
        ("wait", [test]) if is_false(test) => Some((
            "this waits for ever",
            "remove them, or wait for something that can come to hold",
        )),
        ("fail" | "false" | "halt", []) | ("throw" | "halt", [_]) => {
            Some(("the steps end here", "remove them, or put this step inside an if"))
        }
        _ => None,
    }
}
