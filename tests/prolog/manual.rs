//! The reference page and the predicates that exist agree.

use npc::{Reference, Term};

use crate::common::load;

#[test]
fn every_predicate_in_the_manual_exists() {
    let mut world = load("");
    for entry in Reference::all().iter().filter(|entry| entry.topic != "Steps") {
        let head = Term::compound(entry.name, (0..entry.arity as u32).map(Term::Var));
        let goal = Term::compound("predicate_property", [head, "built_in".into()]);
        assert!(world.holds(&goal).unwrap(), "{}/{}", entry.name, entry.arity);
        assert!(entry.summary.ends_with('.'), "{}", entry.usage);
    }
}
