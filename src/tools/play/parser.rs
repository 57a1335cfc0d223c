//! From the player's words to an action, with the world's help in choosing among readings.

use std::rc::Rc;

use super::all::expansions;
use super::hooks::Hooks;
use super::lexicon::Lexicon;
use super::names::{Fit, MOST_WORDS, Names};
use super::reading::{MOST_READINGS, Reading, readings};
use super::replies::{self, reply};
use super::words::{self, after};
use crate::diagnostic::Diagnostic;
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::text::{clip, nearest};
use crate::world::World;

/// The commands of the prompt itself.
pub const OWN_VERBS: [&str; 7] = ["wait", "again", "undo", "save", "restore", "help", "quit"];
/// Each stands for one of those, unless the script has a use for it.
const INITIALS: [(&str, &str); 2] = [("z", "wait"), ("g", "again")];

pub enum Meaning {
    /// An action that is possible now.
    Act(Term),
    /// One such action for each thing that "all" stands for.
    Each(Vec<Term>),
    /// A goal to call, which takes no time.
    Free(Term),
    /// One of [`OWN_VERBS`], and the words after it.
    Own(&'static str, Vec<String>),
    /// An action that is not possible, and why.
    Refused(Term, Why),
    /// An action whose `needs` raises an error.
    Broken(Term, Diagnostic),
    /// What to tell a player who was not understood.
    Unclear(String),
}

pub enum Why {
    /// The condition that failed, in the script's own terms.
    Source(String),
    /// A reply for the player.
    Reply(String),
}

impl Meaning {
    fn refused(action: Term, reason: &Explanation) -> Meaning {
        match &reason.error {
            Some(error) => Meaning::Broken(action, error.clone()),
            None => Meaning::Refused(action, Why::Source(reason.text.clone())),
        }
    }
}

/// A verb, its number of arguments, and the words for those.
type Use = (String, usize, Vec<String>);

/// It serves for one state of the world.
pub struct Parser<'a> {
    pub hooks: Hooks<'a>,
    pub lexicon: Lexicon,
    /// Who is to act: the player, or someone whom the player speaks to.
    pub actor: &'a Term,
    /// What "it" means.
    last_named: Option<&'a Term>,
    names: Option<Rc<Names>>,
}

impl<'a> Parser<'a> {
    pub fn new(world: &'a mut World, player: &'a Term, last_named: Option<&'a Term>) -> Self {
        let lexicon = Lexicon::new(world.language());
        Parser { hooks: Hooks { world, player }, lexicon, actor: player, last_named, names: None }
    }

    pub fn names(&mut self) -> Rc<Names> {
        let Parser { hooks, lexicon, last_named, names, .. } = self;
        let gather = || Names::gather(hooks.world, hooks.player, *last_named, lexicon).into();
        names.get_or_insert_with(gather).clone()
    }

    /// The things that some typed words name best.
    pub fn named(&mut self, typed: &[String]) -> Vec<Term> {
        self.names().named(&self.lexicon.with_small_words(typed))
    }

    /// What one command means.
    pub fn understand(&mut self, text: &str) -> Result<Meaning, Diagnostic> {
        let typed = self.lexicon.split(text);
        let rewordings = self.rewordings(&typed)?;
        let alone = |verb| rewordings.iter().any(|words| words == &[verb]);
        let mut meaning = self.scripted(&rewordings)?;
        if meaning.is_none() && !alone("wait") && !alone("quit") {
            meaning = self.written_out(text)?;
            if meaning.is_none() {
                meaning = self.action(&rewordings)?;
            }
        }
        // A script may have an action called `save`, but the bare word is not one that needs more.
        if matches!(meaning, Some(Meaning::Unclear(_))) && OWN_VERBS.into_iter().any(alone) {
            meaning = None;
        }
        match meaning.or_else(|| own_command(&rewordings)) {
            Some(meaning) => Ok(meaning),
            None => self.unknown_verb(&typed),
        }
    }

    /// Whether `text` is one command as it stands, whatever commas or "and"s it has.
    pub fn takes_whole(&mut self, text: &str) -> Result<bool, Diagnostic> {
        let rewordings = self.rewordings(&self.lexicon.split(text))?;
        if let Some(Meaning::Act(_) | Meaning::Refused(..)) = self.scripted(&rewordings)? {
            return Ok(true);
        }
        Ok(match self.understand(text)? {
            // The name of a file may have full stops in it.
            Meaning::Own(verb, _) => matches!(verb, "save" | "restore"),
            meaning @ Meaning::Act(_) => {
                self.knows_all_in(&meaning) || self.written_out(text)?.is_some()
            }
            _ => false,
        })
    }

    /// Whether it is an action on things that the player knows of.
    pub fn knows_all_in(&mut self, meaning: &Meaning) -> bool {
        let (Meaning::Act(action) | Meaning::Refused(action, _)) = meaning else { return false };
        let names = self.names();
        let things = names.things();
        action.args().iter().all(|own| own.as_float().is_some() || things.contains(own))
    }

    /// Words that are both a verb and a name, as "lock" may be, are the verb only if it `is_due`.
    pub fn starts_command(&mut self, typed: &[String], is_due: bool) -> Result<bool, Diagnostic> {
        let rewordings = self.rewordings(typed)?;
        Ok(own_command(&rewordings).is_some()
            || self.scripted(&rewordings)?.is_some()
            || !self.uses(&rewordings)?.is_empty() && (is_due || self.named(typed).is_empty()))
    }

    /// `typed` in the scripts' words and as it is, and then with each synonym at its start replaced.
    fn rewordings(&mut self, typed: &[String]) -> Result<Vec<Vec<String>>, Diagnostic> {
        let mut all = Vec::new();
        if self.hooks.world.language().is_some() && typed.len() <= 2 * MOST_WORDS {
            let names = self.names();
            all = self.lexicon.reword(typed, &|words| names.in_own_words(words));
        }
        all.push(typed.to_vec());
        let direct = all.clone();
        for [synonym, verb] in self.hooks.synonyms()? {
            let rests = direct.iter().filter_map(|words| after(&synonym, words));
            all.extend(rests.map(|rest| [verb.clone(), rest].concat()));
        }
        Ok(all)
    }

    /// What the script's own `command/2` or `free_command/2` makes of the words, if anything.
    fn scripted(&mut self, rewordings: &[Vec<String>]) -> Result<Option<Meaning>, Diagnostic> {
        let skips: [fn(&str) -> bool; 3] = [|_| false, words::is_article, words::is_filler];
        let mut asked = Vec::new();
        for (words, skip) in rewordings.iter().flat_map(|words| skips.map(|skip| (words, skip))) {
            let kept = words.iter().filter(|word| !skip(word));
            let list = [Term::list(kept.map(|word| words::to_term(std::slice::from_ref(word))))];
            if asked.contains(&list) {
                continue;
            }
            let mut refusal = None;
            for action in self.hooks.all("command", &list)? {
                let action = match action.parts() {
                    Some((verb, [who, rest @ ..])) if who == self.hooks.player => {
                        self.term(verb, rest.to_vec())
                    }
                    _ => action,
                };
                match self.hooks.world.is_possible(&mut (), &action) {
                    Ok(()) => return Ok(Some(Meaning::Act(action))),
                    Err(reason) => refusal = refusal.or(Some(Meaning::refused(action, &reason))),
                }
            }
            if refusal.is_some() {
                return Ok(refusal);
            }
            if let Some(goal) = self.hooks.first("free_command", &list)? {
                return Ok(Some(Meaning::Free(goal)));
            }
            asked.push(list);
        }
        Ok(None)
    }

    /// The verbs that the words may start with, the longest first.
    fn uses(&mut self, rewordings: &[Vec<String>]) -> Result<Vec<Use>, Diagnostic> {
        let mut uses = Vec::new();
        for (name, arities) in self.hooks.verbs(self.actor)? {
            let verb = words::split(&name);
            for rest in rewordings.iter().filter_map(|words| after(&verb, words)) {
                uses.extend(arities.iter().map(|&arity| (name.clone(), arity, rest.clone())));
            }
        }
        uses.sort_by_key(|(_, _, rest)| rest.len());
        Ok(uses)
    }

    /// Reads the words as a verb and its arguments. `None` if they start with no verb.
    fn action(&mut self, rewordings: &[Vec<String>]) -> Result<Option<Meaning>, Diagnostic> {
        let mut uses = self.uses(rewordings)?;
        if uses.first().is_some_and(|(.., rest)| rest.len() > MOST_WORDS) {
            return Ok(Some(self.unclear(replies::TOO_LONG, &[])));
        }
        uses.retain(|(.., rest)| rest.len() <= 2 * MOST_WORDS);
        Ok(uses.first().map(|first| self.each(&uses).unwrap_or_else(|| self.one(&uses, first))))
    }

    /// The actions that are possible, if the words have an "all".
    fn each(&mut self, uses: &[Use]) -> Option<Meaning> {
        let (names, mut tried) = (self.names(), None);
        for (verb, arity, rest) in uses {
            for way in expansions(&names, rest, *arity) {
                let mut actions: Vec<_> = way.into_iter().map(|own| self.term(verb, own)).collect();
                actions.retain(|action| {
                    !action.args()[1..].contains(self.actor)
                        && self.hooks.world.is_possible(&mut (), action).is_ok()
                });
                if !actions.is_empty() {
                    return Some(Meaning::Each(actions));
                }
                tried = tried.or(Some(verb));
            }
        }
        Some(self.unclear(replies::NOTHING, &[&self.lexicon.spelling(tried?)]))
    }

    /// The one action that the words mean. The longest verb speaks for all when nothing fits.
    fn one(&mut self, uses: &[Use], (verb, arity, rest): &Use) -> Meaning {
        let names = self.names();
        let mut candidates = Vec::new();
        for (name, arity, rest) in uses {
            for Reading { mut doubt, arguments } in readings(&names, rest, *arity) {
                // A request need not be possible, so in "give me the bat" only this tells the order.
                if let [first, second] = &arguments[..]
                    && self.actor != self.hooks.player
                    && self.is_character(first) != self.is_character(second)
                {
                    doubt.1 = self.is_character(first);
                }
                candidates.push((doubt, self.term(name, arguments)));
            }
        }
        candidates.sort_by_key(|(doubt, _)| *doubt);
        let meaning = match self.choose(&candidates) {
            Some(meaning @ (Meaning::Act(_) | Meaning::Unclear(_))) => return meaning,
            meaning => meaning,
        };
        let is_spelt = candidates.iter().all(|((fit, ..), _)| *fit == Fit::Spelling);
        // In "lock the cell door" the cell and the door are one thing, and the key is left out.
        if let Some(meaning) = self.complete(&names, uses) {
            return meaning;
        }
        let (action, why) = match meaning {
            Some(Meaning::Refused(action, why)) => (action, why),
            // A word that the player made up is no fault of the script's.
            Some(Meaning::Broken(action, error)) if is_spelt => {
                (action, Why::Source(error.message().into()))
            }
            Some(meaning) => return meaning,
            None => {
                let thing = format!(" {}", reply(self.hooks.world, replies::THING, &[]));
                let usage = self.lexicon.spelling(verb) + &thing.repeat(*arity);
                return self.unclear(replies::USAGE, &[&usage]);
            }
        };
        let is_strange = |word: &&String| {
            !words::is_filler(word) && !names.knows(word) && word.parse::<f64>().is_err()
        };
        let Some(word) = rest.iter().find(is_strange).filter(|_| is_spelt) else {
            return Meaning::Refused(action, why);
        };
        let phrase =
            action.args().iter().filter_map(words::of_term).find(|name| name.contains(word));
        let phrase = phrase.map_or(word.clone(), |name| name.join(" "));
        let phrase = clip(&phrase, 40);
        match names.nearest(word) {
            Some(near) => self.unclear(replies::MISSPELT_NAME, &[&phrase, &near]),
            None => {
                let text =
                    reply(self.hooks.world, replies::UNKNOWN_NAME, &[Term::string(&*phrase)]);
                Meaning::Refused(action, Why::Reply(text))
            }
        }
    }

    /// One of the player's actions written as a script would write it: `take(me, key)`.
    fn written_out(&mut self, line: &str) -> Result<Option<Meaning>, Diagnostic> {
        let action = self.hooks.world.parse(line).ok().filter(Term::is_ground);
        let Some((name, [actor, rest @ ..])) = action.as_ref().and_then(Term::parts) else {
            return Ok(None);
        };
        let verbs = self.hooks.verbs(self.actor)?;
        let is_theirs =
            actor == self.actor && verbs.get(name).is_some_and(|own| own.contains(&rest.len()));
        Ok(action.filter(|_| is_theirs).and_then(|action| self.choose(&[((), action)])))
    }

    fn term(&self, verb: &str, arguments: Vec<Term>) -> Term {
        Term::compound(verb, std::iter::once(self.actor.clone()).chain(arguments))
    }

    fn is_character(&self, thing: &Term) -> bool {
        thing == self.hooks.player || self.hooks.world.npcs().contains(thing)
    }

    fn unclear(&self, text: &str, values: &[&str]) -> Meaning {
        let values: Vec<Term> = values.iter().map(|value| Term::string(*value)).collect();
        Meaning::Unclear(reply(self.hooks.world, text, &values))
    }

    /// The least doubtful action that is possible, or else why the least doubtful one is not.
    fn choose<D: PartialEq>(&mut self, candidates: &[(D, Term)]) -> Option<Meaning> {
        let mut refusal = None;
        for equals in candidates.chunk_by(|one, other| one.0 == other.0) {
            let mut possible: Vec<&Term> = Vec::new();
            for (_, action) in equals {
                match self.hooks.world.is_possible(&mut (), action) {
                    Ok(()) => possible.extend((!possible.contains(&action)).then_some(action)),
                    Err(reason) => {
                        _ = refusal.get_or_insert(Meaning::refused(action.clone(), &reason))
                    }
                }
            }
            match possible[..] {
                [] => {}
                [only] => return Some(Meaning::Act(only.clone())),
                _ => return Some(self.ask_which(&possible)),
            }
        }
        refusal
    }

    fn ask_which(&mut self, actions: &[&Term]) -> Meaning {
        let names = self.names();
        let phrase = |action: &&Term| {
            let verb = self.lexicon.spelling(action.name().unwrap_or_default());
            let things = action.args()[1..].iter().filter_map(|thing| names.spelling(thing));
            things.fold(verb, |text, name| text + " " + &name)
        };
        let phrases: Vec<String> = actions.iter().map(phrase).collect();
        Meaning::Unclear(replies::which(self.hooks.world, &phrases))
    }

    /// Supplies a last argument that was left out, such as the key in "unlock the door".
    fn complete(&mut self, names: &Names, uses: &[Use]) -> Option<Meaning> {
        let (mut candidates, mut open) = (Vec::new(), None);
        for (verb, arity, rest) in uses.iter().filter(|(_, arity, _)| *arity > 1) {
            for Reading { doubt, arguments } in readings(names, rest, arity - 1) {
                let with = |last: &Term| [&arguments[..], std::slice::from_ref(last)].concat();
                let all = names.things().into_iter().filter(|_| doubt.0 <= Fit::Ending);
                candidates.extend(all.map(|last| (doubt, self.term(verb, with(last)))));
                if doubt.0 <= Fit::Ending && open.is_none() {
                    open = Some(self.term(verb, with(&Term::Var(0))));
                }
            }
        }
        candidates.sort_by_key(|(doubt, _)| *doubt);
        candidates.truncate(MOST_READINGS);
        match self.choose(&candidates)? {
            // The reason for one arbitrary thing would mislead.
            Meaning::Refused(..) | Meaning::Broken(..) => {
                let action = open?;
                let reason = self.hooks.world.is_possible(&mut (), &action).err()?;
                reason.error.is_none().then(|| Meaning::refused(action, &reason))
            }
            meaning => Some(meaning),
        }
    }

    /// "pip, take rope", if the words are the name of an NPC and then an action.
    fn as_request(&mut self, typed: &[String]) -> Result<Option<String>, Diagnostic> {
        if self.actor != self.hooks.player || typed.len() > MOST_WORDS {
            return Ok(None);
        }
        let npcs = self.hooks.world.npcs();
        for (name, command) in (1..typed.len()).map(|length| typed.split_at(length)) {
            if self.named(name).iter().any(|thing| npcs.contains(thing))
                && self.starts_command(command, true)?
            {
                return Ok(Some(format!("{}, {}", name.join(" "), command.join(" "))));
            }
        }
        Ok(None)
    }

    /// What to say about a first word that is no verb.
    fn unknown_verb(&mut self, typed: &[String]) -> Result<Meaning, Diagnostic> {
        let word = typed.first().map_or("", |word| word);
        if let Some(request) = self.as_request(typed)? {
            return Ok(self.unclear(replies::MISSPELT_VERB, &[&clip(word, 40), &request]));
        }
        let mut verbs: Vec<String> = self.hooks.verbs(self.actor)?.into_keys().collect();
        if self.hooks.world.language().is_none() {
            verbs.extend(self.hooks.synonyms()?.into_iter().map(|[synonym, _]| synonym.join(" ")));
        }
        verbs.extend(self.hooks.free_verbs());
        verbs.extend(OWN_VERBS.map(str::to_owned));
        let known = verbs.iter().flat_map(|verb| self.lexicon.spellings(verb));
        Ok(match nearest(word, known).filter(|verb| verb != word) {
            Some(verb) => self.unclear(replies::MISSPELT_VERB, &[&clip(word, 40), &verb]),
            None => self.unclear(replies::UNKNOWN_VERB, &[&clip(word, 40)]),
        })
    }
}

fn own_command(rewordings: &[Vec<String>]) -> Option<Meaning> {
    rewordings.iter().find_map(|words| {
        let (first, rest) = words.split_first()?;
        let mut spellings = OWN_VERBS.into_iter().map(|verb| (verb, verb)).chain(INITIALS);
        Some(Meaning::Own(spellings.find(|(typed, _)| typed == first)?.1, rest.to_vec()))
    })
}
