//! A reaction whose name lacks a variable of its event, and so drops events that differ in it.
//!
//! One that only stores what it hears is warned of here. For the others it may be meant, so they
//! get a note when it happens.

use rustc_hash::FxHashSet;

use super::{Survey, is_excused, variable_name};
use crate::diagnostic::{Diagnostic, Severity};
use crate::program::uses::{Role, Use, Uses};
use crate::program::{Declared, Program};
use crate::syntax::{Keyword, Section};
use crate::term::Node;

pub(super) fn check(survey: &mut Survey) {
    for reaction in survey.authors(Keyword::Reaction) {
        let uses = Uses::in_declaration(&survey.program.text, reaction).found;
        let may_take_time = |found: &Use| match found.role {
            Role::Step => !matches!(found.key.0.as_str(), "if" | "each"),
            role => role == Role::Script,
        };
        let only_stores = uses.iter().any(|found| found.role == Role::Asserted)
            && !uses.iter().any(may_take_time);
        if only_stores && !reaction.unnamed_variables().is_empty() {
            let message = format!(
                "the reaction {} drops all but the first event of a turn",
                survey.program.written(reaction.head.span())
            );
            survey.report.add(survey.program.dropped_events(reaction, Severity::Warning, message));
        }
    }
}

impl Declared {
    /// The variables of a reaction's event on which its steps depend, and which its name lacks. One
    /// with a cooldown has none, as that asks for events to be passed over.
    pub fn unnamed_variables(&self) -> Vec<u32> {
        let on = self.section(Section::On).filter(|_| self.section(Section::Cooldown).is_none());
        let (mut variables, needed) =
            (on.map(|on| on.term.variables()).unwrap_or_default(), needed(self));
        variables.retain(|number| needed.contains(number) && !is_excused(self, *number));
        variables
    }

    /// Whether its steps add to a quantity or take from one, so that even an event like the last matters.
    pub fn counts_events(&self) -> bool {
        let steps =
            self.section(Section::Steps).filter(|_| self.section(Section::Cooldown).is_none());
        let is_count = |step: &Node| step.term.is("+=", 2) || step.term.is("-=", 2);
        steps.is_some_and(|steps| steps.sequence().iter().any(is_count))
    }
}

impl Program {
    /// What to say of a reaction that has [`Declared::unnamed_variables`], or that counts events.
    pub fn dropped_events(
        &self,
        reaction: &Declared,
        severity: Severity,
        message: String,
    ) -> Diagnostic {
        let diagnostic = Diagnostic::new(severity, "dropped-events", message);
        if reaction.counts_events() {
            return diagnostic
                .label(reaction.head.span(), "it cannot start while one of this name is under way")
                .help("put the += or -= in a reaction that has causes in place of steps: that runs for every event");
        }
        let variables = reaction.unnamed_variables();
        let lacking: Vec<&str> =
            variables.iter().map(|number| variable_name(reaction, *number)).collect();
        let arguments =
            reaction.head.args().map(|own| self.written(own.span())).chain(lacking.iter().copied());
        let (name, arguments) = (
            reaction.head.term.name().unwrap_or_default(),
            arguments.collect::<Vec<_>>().join(", "),
        );
        let excused: Vec<String> = lacking.iter().map(|name| format!("_{name}")).collect();
        diagnostic
            .label(reaction.head.span(), format!("it cannot start while one of this name is under way, whatever {} is", lacking.join(" or ")))
            .help(format!(
                "call it {name}({arguments}) to answer each event that differs; to answer only the first on purpose, write {}",
                excused.join(" and ")
            ))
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
