//! A reaction whose name lacks a variable of its event, and so drops events that differ in it.

use rustc_hash::FxHashSet;

use super::{Survey, is_excused, occurrences, variable_name};
use crate::diagnostic::Diagnostic;
use crate::program::Declared;
use crate::syntax::{Keyword, Section};
use crate::term::Node;

pub(super) fn check(survey: &mut Survey) {
    // A cooldown asks for events to be passed over, and `causes` starts no queue.
    let is_exempt =
        |own: &Declared| own.section(Section::Cooldown).or(own.section(Section::Causes)).is_some();
    for reaction in survey.authors(Keyword::Reaction).filter(|own| !is_exempt(own)) {
        let Some(on) = reaction.section(Section::On) else { continue };
        let mut wanted = needed(reaction);
        let missing: Vec<_> = occurrences(on)
            .filter(|(number, _)| wanted.remove(number) && !is_excused(reaction, *number))
            .collect();
        let (Some(&(first, span)), Some(name)) = (missing.first(), reaction.head.term.name())
        else {
            continue;
        };
        let (first, written) =
            (variable_name(reaction, first), |arg: Node| survey.program.written(arg.span()));
        let lacking = missing.iter().map(|(number, _)| variable_name(reaction, *number));
        let arguments: Vec<&str> = reaction.head.args().map(written).chain(lacking).collect();
        survey.report.add(
            Diagnostic::warning("dropped-events", format!("the reaction {name} drops each event that comes before it has ended"))
                .label(reaction.head.span(), "only one queue can have this name")
                .label(span, format!("so an event with another {first} is lost"))
                .help(format!(
                    "call it {name}({}) to answer each; to answer one at a time on purpose, write _{first} for {first}",
                    arguments.join(", ")
                )),
        );
    }
}

/// The variables on which the reaction's steps depend, other than those that its name and its NPC fix.
fn needed(reaction: &Declared) -> FxHashSet<u32> {
    let variables =
        |section| reaction.section(section).into_iter().flat_map(|node| node.term.occurrences());
    let fixed: FxHashSet<u32> =
        reaction.head.term.occurrences().chain(variables(Section::For)).collect();
    let is_open = |number: &u32| !fixed.contains(number);
    let mut needed: FxHashSet<u32> =
        variables(Section::Steps).chain(variables(Section::Wants)).filter(is_open).collect();
    // A goal of `when` passes on what it is given to what it finds.
    let given: FxHashSet<u32> = variables(Section::On).collect();
    for goal in reaction.section(Section::When).map(Node::sequence).iter().flatten().rev() {
        if goal
            .term
            .occurrences()
            .any(|number| needed.contains(&number) && !given.contains(&number))
        {
            needed.extend(goal.term.occurrences().filter(is_open));
        }
    }
    needed
}
