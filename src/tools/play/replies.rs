//! All that the prompt says in its own words, as templates that a translation can replace.

use std::convert::Infallible;

use crate::diagnostic::Span;
use crate::term::Term;
use crate::words::Template;
use crate::world::World;

macro_rules! replies {
    ($($name:ident = $text:literal;)*) => {
        $(pub const $name: &str = $text;)*
        pub const ALL: &[&str] = &[$($name),*];
    };
}

replies! {
    UNKNOWN_VERB = "I don't understand \"{Word}\". Type \"help\" for the verbs.";
    MISSPELT_VERB = "I don't understand \"{Word}\". Did you mean \"{Other}\"?";
    UNKNOWN_NAME = "You know of no \"{Words}\" here.";
    MISSPELT_NAME = "You know of no \"{Words}\" here. Did you mean \"{Other}\"?";
    TOO_LONG = "That is too many words for one command.";
    USAGE = "Say it like this: {Command}.";
    THING = "THING";
    CHOICE = "\"{Words}\"";
    WHICH = "Do you mean {Choices} or {Last}?";
    WHICH_OF_MANY = "Do you mean {Choices} or {Count} {Count#other#others}?";
    NOTHING = "There is nothing to {Verb}.";
    CANNOT = "You can't do that.";
    STOPPED = "You had to stop.";
    STILL_BUSY = "You are still at it after 1,000 turns.";
    ABSENT = "{Other} is not here.";
    NO_ANSWER = "{Other} does not answer.";
    NO_REQUEST = "You can ask others only to do an action.";
    NO_REPEAT = "There is nothing to repeat.";
    NO_UNDO = "There is nothing to undo.";
    UNDONE = "Undone: it is tick {Tick} again.";
    SAVED = "Saved to {File}.";
    RESTORED = "Restored from {File}: it is tick {Tick}.";
    HELP = "Type a verb, and then the things that it acts on. The verbs are:";
    MORE_HELP = "Also: wait [TURNS], again, undo, save [FILE], restore [FILE], help, quit.";
}

/// A reply in the world's language. Its values may be the player's words, and stay as they are.
pub fn reply(world: &World, text: &str, values: &[Term]) -> String {
    let original = Template::parse(text, |_| Span::NOWHERE).expect("each reply is a template");
    let template = world.language().and_then(|own| own.template(&original)).unwrap_or(&original);
    let Ok(line) = template.fill::<Infallible>(values, true, |value, _, line| {
        line.push_str(&value.as_text().map_or_else(|| value.to_string(), str::to_owned));
        Ok(())
    });
    line
}

/// What `text/3` makes of a template about one thing, as `player` sees the world.
pub fn about(world: &mut World, player: &Term, text: &str, thing: &Term) -> Option<String> {
    let values = Term::list([thing.clone()]);
    let goal = Term::compound("$text", [Term::string(text), values, Term::Var(0)]);
    let answer = world.query(&goal).seen_by(player).next()?.ok()?;
    answer.term().args()[2].as_text().map(str::to_owned)
}

/// Asks which of some phrases is meant, and says how many of them it leaves out.
pub fn which(world: &World, choices: &[String]) -> String {
    const MOST_SHOWN: usize = 6;
    let quoted = |words: &String| reply(world, CHOICE, &[Term::string(&**words)]);
    let mut shown: Vec<String> = choices.iter().take(MOST_SHOWN).map(quoted).collect();
    let (question, last) = match choices.len() - shown.len() {
        0 => (WHICH, Term::string(shown.pop().unwrap_or_default())),
        left_out => (WHICH_OF_MANY, Term::Int(left_out as i64)),
    };
    reply(world, question, &[Term::string(shown.join(", ")), last])
}
