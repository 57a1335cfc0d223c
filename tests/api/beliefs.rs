//! Beliefs as hosts, edits and explanations meet them.

use npc::{Detail, EventKind, Game, Term, World};

use crate::common::{self, load, run_ticks, term};

const INN: &str = "
    at(ann, inn).  at(key, inn).  at(bob, lane).
    remember at(Thing, Place) for Who when at(Who, Place) about Thing.
    action go(Who, To) causes not(at(Who, _)), at(Who, To) takes 2.
    action take(Who, Thing) needs at(Who, Place), at(Thing, Place) causes not(at(Thing, Place)).
    npc ann.  npc bob.
";

fn beliefs(world: &World, who: &str) -> Vec<String> {
    let shown =
        |own: &Term| own.args()[1..].iter().map(Term::to_string).collect::<Vec<_>>().join(" ");
    world.beliefs(&term(who)).iter().map(shown).collect()
}

fn pass(world: &mut World, ticks: u32) {
    (0..ticks).for_each(|_| drop(world.tick(&mut (), None)));
}

fn tell(world: &mut World, speaker: &str, hearer: &str, fact: &str) -> bool {
    world.tell(&mut (), &term(speaker), &term(hearer), &term(fact)).unwrap()
}

#[test]
fn planted_news_wakes_a_character_and_a_dropped_belief_stops_it() {
    let mut world =
        load(&format!("{INN} goal fetch for bob when at(key, Place) wants at(bob, Place)."));
    assert!(common::actions(&run_ticks(&mut world, 5)).is_empty());
    assert!(tell(&mut world, "bob", "bob", "at(key, well)"));
    world.forget(&term("_"), &term("at(key, well)")).unwrap();
    assert!(common::actions(&run_ticks(&mut world, 5)).is_empty());
    assert!(tell(&mut world, "ann", "bob", "at(key, inn)"));
    pass(&mut world, 2);
    assert!(world.holds(&term("at(bob, inn)")).unwrap());
}

#[test]
fn bad_news_from_the_host_is_an_error_that_changes_nothing() {
    let mut world = load(INN);
    for (fact, code) in
        [("rich(ann)", "not-remembered"), ("at(key, _)", "unbound-news"), ("3", "not-remembered")]
    {
        let error = world.tell(&mut (), &term("ann"), &term("bob"), &term(fact)).unwrap_err();
        assert_eq!(error.code(), code);
    }
    assert_eq!(beliefs(&world, "bob"), ["at(bob,lane) seen 0"]);
    let mut plain = load("at(key, inn).");
    assert!(plain.tell(&mut (), &term("ann"), &term("bob"), &term("at(key, inn)")).is_err());
}

#[test]
fn why_follows_a_belief_through_two_mouths() {
    let mut world =
        load(&format!("{INN} npc cy.  goal fetch for cy when at(key, Place) wants at(cy, Place)."));
    world.order(&term("ann"), &term("do(go(ann, yard))")).unwrap();
    pass(&mut world, 4);
    tell(&mut world, "ann", "bob", "at(key, inn)");
    pass(&mut world, 1);
    tell(&mut world, "bob", "cy", "at(key, inn)");
    pass(&mut world, 1);
    let why = world.why(&term("cy")).unwrap().to_string();
    let line = "because cy believes at(key,inn), told by bob on tick 5, and first by ann, who saw it on tick 2";
    assert!(why.contains(line), "{why}");
}

#[test]
fn why_not_says_where_a_belief_and_the_world_differ() {
    let mut world = load(INN);
    let why_not = |world: &mut World| {
        world.why_not(&mut (), &term("bob"), &term("at(key, inn)")).unwrap().to_string()
    };
    let unknown = why_not(&mut world);
    assert!(
        unknown.contains("at(key,inn) is so, but bob has not seen it or been told"),
        "{unknown}"
    );
    tell(&mut world, "ann", "bob", "at(key, well)");
    let deceived = why_not(&mut world);
    assert!(deceived.contains("who made it up on tick 0; really at(key,inn)"), "{deceived}");
}

#[test]
fn the_game_can_say_what_is_in_sight() {
    struct Eyes(bool, u32);
    impl Game for Eyes {
        fn answer(&mut self, _goal: &Term) -> Vec<Term> {
            self.1 += 1;
            self.0.then(|| term("sees(ann, wolf)")).into_iter().collect()
        }
    }
    let mut world = load(
        ":- host_predicate(sees/2, [stable]).  at(wolf, wood).  npc ann.
         remember at(Thing, _) for Who when sees(Who, Thing) about Thing.",
    );
    let mut eyes = Eyes(true, 0);
    (0..3).for_each(|_| drop(world.tick(&mut eyes, None)));
    eyes.0 = false;
    world.invalidate(&term("sees(ann, _)")).unwrap();
    world.replace(&term("at(wolf, _)"), &term("at(wolf, den)")).unwrap();
    (0..30).for_each(|_| drop(world.tick(&mut eyes, None)));
    assert_eq!((beliefs(&world, "ann"), eyes.1), (vec!["at(wolf,wood) seen 3".into()], 2));
}

#[test]
fn an_edit_keeps_the_beliefs_that_are_still_covered() {
    let mut world = load(INN);
    tell(&mut world, "ann", "bob", "at(key, inn)");
    assert!(
        world.reload(load(&INN.replace("about Thing", "about Thing lasts 3"))).unwrap().is_empty()
    );
    assert!(beliefs(&world, "bob").contains(&"at(key,inn) told(ann) 0".into()));
    pass(&mut world, 3);
    assert_eq!(beliefs(&world, "bob"), ["at(bob,lane) seen 3"]);

    let notes = world.reload(load(&INN.replace("remember", "%"))).unwrap();
    assert_eq!(notes.iter().map(|note| note.code()).collect::<Vec<_>>(), ["beliefs-not-kept"]);
    assert!(beliefs(&world, "bob").is_empty());
}

#[test]
fn an_npc_that_moves_takes_its_beliefs_at_the_same_age() {
    let (mut town, mut cave) = (load(INN), load(&INN.replace("npc ann.  npc bob.", "")));
    tell(&mut town, "ann", "bob", "at(key, inn)");
    pass(&mut town, 2);
    pass(&mut cave, 10);
    assert!(town.move_npc(&term("bob"), &mut cave).unwrap().is_empty());
    assert!(beliefs(&town, "bob").is_empty());
    assert!(beliefs(&cave, "bob").contains(&"at(key,inn) told(ann) 8".into()));
}

#[test]
fn the_trace_shows_a_change_of_belief() {
    let builder = World::builder().source("test.npc", INN).detail(Detail::Trace);
    let mut world = builder.build().unwrap();
    world.take_events();
    world.order(&term("bob"), &term("do(go(bob, inn))")).unwrap();
    let is_learned = |event: &npc::Event| match &event.kind {
        EventKind::FactsChanged { added, .. } => {
            added.contains(&term("believes(bob, at(key, inn))"))
        }
        _ => false,
    };
    assert_eq!(run_ticks(&mut world, 4).iter().filter(|event| is_learned(event)).count(), 1);
}
