//! The reference page and the predicates that exist agree.

use npc::{Reference, Term};

use crate::common::{load, term};

#[test]
fn every_predicate_in_the_manual_exists() {
    let mut world = load("remember seen(_).");
    for entry in Reference::all().iter().filter(|entry| entry.topic != "Steps") {
        let head = Term::compound(entry.name, (0..entry.arity as u32).map(Term::Var));
        let goal = Term::compound("predicate_property", [head, "built_in".into()]);
        // A search can imagine this one changed, so it is not built in as the others are.
        let goal = if (entry.name, entry.arity) == ("believes", 2) {
            term("not(believes(_, _))")
        } else {
            goal
        };
        assert!(world.holds(&goal).unwrap(), "{}/{}", entry.name, entry.arity);
        assert!(entry.summary.ends_with('.'), "{}", entry.usage);
    }
}
