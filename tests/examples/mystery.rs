//! `examples/mystery.npc`, played by a detective who can only type commands and read the replies.

use std::collections::{BTreeMap, BTreeSet};

use npc::World;
use npc::tools::{Options, Play};

/// A round of the house from the hall, past every container. The house is the same under every seed.
const HIDING_PLACES: [(&str, &str); 3] =
    [("n", "chest"), ("n e", "urn"), ("s s s w w", "flour bin")];
const NEWS: &str = "Sir Edmund is dead";
const SOLVED: &str = "You have solved the case.";

/// A game, of which nothing but its text comes out.
struct Game {
    world: World,
    play: Play,
    transcript: String,
}

impl Game {
    fn new(seed: u64) -> Game {
        let script = std::fs::read("examples/mystery.npc").unwrap();
        let mut world = World::builder().source("mystery.npc", script).seed(seed).build().unwrap();
        let (mut play, mut transcript) = (Play::new(&Options::default()), format!("Seed {seed}\n"));
        play.begin(&mut world, &mut transcript).unwrap();
        Game { world, play, transcript }
    }

    fn enter(&mut self, line: &str) -> String {
        let mut reply = String::new();
        self.play.enter(&mut self.world, line, &mut reply);
        self.transcript += &format!(">{line}\n{reply}");
        reply
    }

    /// Waits for some words, and gives all that was said meanwhile.
    fn wait_for(&mut self, words: &str) -> String {
        let mut heard = String::new();
        for _ in 0..20 {
            heard += &self.enter("wait 5");
            if heard.contains(words) {
                return heard;
            }
        }
        panic!("nobody says {words:?} in:\n{}", self.transcript);
    }

    /// The text in the reply to `line` that lies between `before` and the next full stop.
    fn learn(&mut self, line: &str, before: &str) -> Option<String> {
        let reply = self.enter(line);
        Some(reply.split_once(before)?.1.split_once('.')?.0.to_owned())
    }
}

/// Where someone claims to have been, and the words for their company.
struct Alibi {
    name: String,
    room: String,
    company: String,
}

impl Alibi {
    /// Two who were in one room must have seen each other.
    fn clashes_with(&self, other: &Alibi) -> bool {
        self.room == other.room
            && !(self.company.contains(&other.name) && other.company.contains(&self.name))
    }
}

/// Waits for the news, calls the household together, and questions them until two stories clash.
/// It gives those who could be lying.
fn question_the_household(game: &mut Game) -> Vec<String> {
    let notes = game.enter("notes");
    game.wait_for(NEWS);
    game.enter("ring the gong");
    let mut waiting: Vec<_> = notes.lines().map(|line| line.split_once(',').unwrap().0).collect();
    let mut alibis = Vec::<Alibi>::new();
    for _ in 0..20 {
        let here = game.enter("look");
        let Some(name) = waiting.extract_if(.., |name| here.contains(*name)).next() else {
            game.enter("wait");
            continue;
        };
        let words = game.learn(&format!("ask {name} about the cry"), "I was ").unwrap();
        let place = words.split_once("in the ").unwrap().1;
        let (room, company) = place.split_once(" with ").unwrap_or((place, ""));
        let alibi = Alibi { name: name.into(), room: room.into(), company: company.into() };
        if let Some(other) = alibis.iter().find(|other| other.clashes_with(&alibi)) {
            return vec![other.name.clone(), alibi.name];
        }
        alibis.push(alibi);
    }
    panic!("every story fits, in:\n{}", game.transcript);
}

fn scent_of_the_weapon(game: &mut Game) -> String {
    for (way, place) in HIDING_PLACES {
        way.split(' ').for_each(|direction| _ = game.enter(direction));
        if let Some(weapon) = game.learn(&format!("open the {place}"), " you see ") {
            return game.learn(&format!("examine {weapon}"), "smells of ").unwrap();
        }
    }
    panic!("the weapon is not hidden, in:\n{}", game.transcript);
}

/// One of two who contradict each other is lying, and the weapon tells which.
fn deduce(game: &mut Game) -> String {
    let mut suspects = question_the_household(game);
    let mut scent_of = |name| game.learn(&format!("examine {name}"), "smells of ").unwrap();
    let scents: BTreeMap<_, _> =
        suspects.iter().map(|name| (name.clone(), scent_of(name))).collect();
    let clue = scent_of_the_weapon(game);
    suspects.retain(|name| scents[name] == clue);
    assert_eq!(suspects.len(), 1, "the clues leave {suspects:?} in:\n{}", game.transcript);
    suspects.remove(0)
}

#[test]
fn a_detective_solves_the_case_under_a_hundred_seeds() {
    let mut murderers = BTreeSet::new();
    for seed in 0..100 {
        let mut game = Game::new(seed);
        let murderer = deduce(&mut game);
        game.enter(&format!("accuse {murderer}"));
        let text = &game.transcript;
        assert!(text.contains(SOLVED) && !text.contains("error"), "{text}");
        murderers.insert(murderer);
    }
    assert_eq!(murderers.len(), 7, "{murderers:?}");
}

#[test]
fn a_wrong_accusation_loses_and_ends_the_game() {
    let mut game = Game::new(0);
    let murderer = deduce(&mut game);
    let innocent = if murderer == "Hobbs" { "Ivy" } else { "Hobbs" };
    let reply = game.enter(&format!("accuse {innocent}"));
    assert!(reply.contains("You have failed.") && reply.contains(&murderer), "{reply}");
    assert!(!game.enter(&format!("accuse {murderer}")).contains(SOLVED));
}

#[test]
fn the_dance_can_be_broken_up() {
    let dances = |text: &str| ["waltz.", "bucket.", "hear."].iter().any(|end| text.contains(end));
    let in_the_ballroom = || {
        // Under this seed neither dancer has a murder to see to.
        let mut game = Game::new(2);
        game.enter("go to the ballroom");
        game.wait_for("go by in a waltz");
        game
    };
    assert!(dances(&in_the_ballroom().enter("wait 4")));
    for interruption in ["stop the gramophone", "dance with Ivy"] {
        let mut game = in_the_ballroom();
        let reply = game.enter(interruption) + &game.enter("wait 4");
        assert!(reply.contains("Rupert says, \"Oh, I say.") && !dances(&reply), "{reply}");
        game.enter("start the gramophone");
        game.wait_for("round the bucket");
    }
}

#[test]
fn the_murderer_does_not_strike_while_watched() {
    let mut game = Game::new(0);
    for line in ["go to the study", "wait 45", "go to the library", "wait 39", "go to the study"] {
        game.enter(line);
    }
    let ending = game.enter("wait 40");
    assert!(ending.contains("You have prevented a murder."), "{}", game.transcript);
}

#[test]
fn the_readme_quotes_a_real_game() {
    let mut game = Game::new(0);
    let commands = "wait 29; ring the gong; wait 3; ask Ivy about the cry; ask Rupert about the cry; \
                    ask Maud about Ivy; go to the conservatory; open the urn; examine the poker";
    commands.split("; ").for_each(|command| drop(game.enter(command)));
    let readme = std::fs::read_to_string("README.md").unwrap();
    let quoted = readme.lines().skip_while(|line| !line.starts_with(">ask"));
    let mut rest = game.transcript.as_str();
    for line in quoted.take_while(|line| *line != "```") {
        rest = rest.split_once(line).unwrap_or_else(|| panic!("the game lacks {line:?}")).1;
    }
    assert!(rest.len() < 2, "the quotation stops before {rest:?}");
}
