//! Conditions only read: they may not write, change the world or, mostly, draw random numbers.

use super::{Survey, kind};
use crate::diagnostic::Diagnostic;
use crate::program::shown;
use crate::program::uses::{Role, Setting};
use crate::solver::Kind;

pub(super) fn check(survey: &mut Survey) {
    let Survey { machine, report, uses, .. } = survey;
    for found in uses.iter().filter(|found| found.role == Role::Goal && !found.is_guarded) {
        let Setting::Condition { may_draw } = found.setting else { continue };
        let (what, help) = match (found.key.0.as_str(), found.key.1) {
            ("write" | "print" | "writeln" | "writeq" | "format" | "tab", 1)
            | ("format", 2)
            | ("ansi_format", 3)
            | ("nl", 0) => ("writes output", "print in a step, or narrate with says"),
            ("assert" | "asserta" | "assertz" | "retract" | "retractall" | "despawn", 1)
            | ("notify" | "spawn", 2) => {
                ("changes the world", "move it to a step, or to the causes of an action")
            }
            ("random" | "maybe", 1) | ("random_member", 2) | ("random_between", 3) if !may_draw => {
                (
                    "draws a random number",
                    "this condition may be tested any number of times: draw in a step, or in the test of if, while or each",
                )
            }
            _ => continue,
        };
        if matches!(kind(machine, &found.key), Kind::Library { .. }) {
            let message = format!("{} {what}, which this condition may not do", shown(&found.key));
            let warning = Diagnostic::warning("impure-condition", message);
            report.add(
                warning.label(found.node.span(), "this is an error when it is reached").help(help),
            );
        }
    }
}
