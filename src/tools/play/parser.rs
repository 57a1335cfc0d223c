//! From the player's words to an action, with the world's help in choosing among readings.

use std::collections::BTreeMap;

use super::names::{Fit, Names};
use super::reading::{MOST_READINGS, MOST_WORDS, Reading, after, readings};
use super::words;
use crate::diagnostic::Diagnostic;
use crate::planner::Explanation;
use crate::term::Term;
use crate::tools::text::{clip, either, nearest};
use crate::world::World;

pub enum Meaning {
    /// An action that is possible now.
    Act(Term),
    /// A goal to call, which takes no time.
    Free(Term),
    /// An action that is not possible, and why.
    Refused(Term, String),
    /// An action whose `needs` raises an error.
    Broken(Term, Diagnostic),
    /// What to tell a player who was not understood.
    Unclear(String),
}

impl Meaning {
    fn refused(action: Term, reason: &Explanation) -> Meaning {
        match &reason.error {
            Some(error) => Meaning::Broken(action, error.clone()),
            None => Meaning::Refused(action, cannot(&reason.text)),
        }
    }
}

pub fn cannot(reason: &str) -> String {
    format!("You can't do that: {reason}.")
}

pub struct Parser<'a> {
    world: &'a mut World,
    player: &'a Term,
}

impl<'a> Parser<'a> {
    pub fn new(world: &'a mut World, player: &'a Term) -> Self {
        Parser { world, player }
    }

    /// `words` as typed, and then with each synonym at its start replaced.
    pub fn rewordings(&mut self, words: &[String]) -> Result<Vec<Vec<String>>, Diagnostic> {
        let mut all = vec![words.to_vec()];
        for [synonym, verb] in self.synonyms()? {
            all.extend(after(&synonym, words).map(|rest| [verb, rest].concat()));
        }
        Ok(all)
    }

    fn synonyms(&mut self) -> Result<Vec<[Vec<String>; 2]>, Diagnostic> {
        let phrase = |term: &Term| match term.as_list() {
            Some(items) => items.into_iter().map(words::of_term).collect(),
            None => words::of_term(term).map(|words| vec![words]),
        };
        let pairs = self.ask("verb", Term::Var(1))?.into_iter();
        Ok(pairs.filter_map(|(a, b)| Some([phrase(&a)?.concat(), phrase(&b)?.concat()])).collect())
    }

    /// What the script's own `command/2` or `free_command/2` makes of the words, if anything.
    pub fn scripted(&mut self, rewordings: &[Vec<String>]) -> Result<Option<Meaning>, Diagnostic> {
        let skips: [fn(&str) -> bool; 3] = [|_| false, words::is_article, words::is_filler];
        let mut asked = Vec::new();
        for (words, skip) in rewordings.iter().flat_map(|words| skips.map(|skip| (words, skip))) {
            let kept = words.iter().filter(|word| !skip(word));
            let list = Term::list(kept.map(|word| words::to_term(std::slice::from_ref(word))));
            if asked.contains(&list) {
                continue;
            }
            let mut refusal = None;
            for (_, action) in self.ask("command", list.clone())? {
                match self.world.is_possible(&mut (), &action) {
                    Ok(()) => return Ok(Some(Meaning::Act(action))),
                    Err(reason) => refusal = refusal.or(Some(Meaning::refused(action, &reason))),
                }
            }
            if refusal.is_some() {
                return Ok(refusal);
            }
            if let Some(goal) = self.first("free_command", std::slice::from_ref(&list))? {
                return Ok(Some(Meaning::Free(goal)));
            }
            asked.push(list);
        }
        Ok(None)
    }

    /// The solutions of `name(first, _)` as the player sees them, if the script defines it.
    fn ask(&mut self, name: &str, first: Term) -> Result<Vec<(Term, Term)>, Diagnostic> {
        if !self.defines(name, 2) {
            return Ok(Vec::new());
        }
        let goal = Term::compound(name, [first, Term::Var(0)]);
        let answers = self.world.query(&goal).seen_by(self.player).take(MOST_READINGS);
        let pair = |term: &Term| (term.args()[0].clone(), term.args()[1].clone());
        answers.map(|answer| Ok(pair(answer?.term()))).collect()
    }

    /// The last argument in the first solution of `name(inputs..., _)`, likewise.
    pub fn first(&mut self, name: &str, inputs: &[Term]) -> Result<Option<Term>, Diagnostic> {
        if !self.defines(name, inputs.len() + 1) {
            return Ok(None);
        }
        let goal = Term::compound(name, inputs.iter().cloned().chain([Term::Var(0)]));
        let answer = self.world.query(&goal).seen_by(self.player).next().transpose()?;
        Ok(answer.and_then(|answer| answer.term().args().last().cloned()))
    }

    pub fn defines(&self, name: &str, arity: usize) -> bool {
        self.world.predicates().iter().any(|own| (own.0.as_str(), own.1) == (name, arity))
    }

    /// The player's actions: each name with its numbers of arguments after the actor.
    pub fn verbs(&self) -> BTreeMap<String, Vec<usize>> {
        let mut verbs = BTreeMap::<_, Vec<_>>::new();
        for head in self.world.actions() {
            if let Some((name, [actor, rest @ ..])) = head.parts()
                && (!actor.is_ground() || actor == self.player)
            {
                let arities = verbs.entry(name.to_owned()).or_default();
                arities.extend((!arities.contains(&rest.len())).then_some(rest.len()));
            }
        }
        verbs
    }

    /// The first words of the script's `free_command/2`, leaving out abbreviations.
    pub fn free_verbs(&mut self) -> Vec<String> {
        let head = Term::compound("free_command", [Term::Var(0), Term::Var(1)]);
        let goal = Term::compound("clause", [head, Term::Var(2)]);
        let first_word = |clause: &Term| {
            let words = clause.args().first()?.args().first()?;
            Some(words.args().first()?.as_text()?.to_owned()).filter(|word| word.len() > 3)
        };
        let mut verbs: Vec<_> =
            self.world.query(&goal).flatten().filter_map(|one| first_word(one.term())).collect();
        verbs.sort();
        verbs.dedup();
        verbs
    }

    /// Reads the words as a verb and its arguments. `None` if they start with no verb.
    pub fn action(&mut self, rewordings: &[Vec<String>], it: Option<&Term>) -> Option<Meaning> {
        let mut uses = Vec::new();
        for (name, arities) in self.verbs() {
            let verb = words::split(&name);
            for rest in rewordings.iter().filter_map(|words| after(&verb, words)) {
                uses.extend(arities.iter().map(|&arity| (name.clone(), arity, rest.clone())));
            }
        }
        // The longest verb speaks for all when nothing fits.
        uses.sort_by_key(|(_, _, rest)| rest.len());
        let (verb, arity, rest) = uses.first()?.clone();
        if rest.len() > MOST_WORDS {
            return Some(Meaning::Unclear("That is too many words for one command.".into()));
        }
        let names = Names::gather(self.world, self.player, it);
        let mut candidates = Vec::new();
        for (name, arity, rest) in &uses {
            for Reading { doubt, arguments } in readings(&names, rest, *arity) {
                candidates.push((doubt, self.term(name, arguments)));
            }
        }
        candidates.sort_by_key(|(doubt, _)| *doubt);
        let meaning = self.choose(&candidates);
        if let Some(Meaning::Act(_) | Meaning::Unclear(_)) = meaning {
            return meaning;
        }
        let is_spelt = candidates.iter().all(|((fit, ..), _)| *fit == Fit::Spelling);
        if is_spelt && let Some(meaning) = self.complete(&names, &uses) {
            return Some(meaning);
        }
        let is_strange = |word: &&String| {
            !words::is_filler(word) && !names.knows(word) && word.parse::<f64>().is_err()
        };
        let (action, reason) = match meaning {
            Some(Meaning::Refused(action, reason)) => (action, reason),
            // A word that the player made up is no fault of the script's.
            Some(Meaning::Broken(action, error)) if is_spelt => (action, cannot(error.message())),
            Some(_) => return meaning,
            None => {
                return Some(Meaning::Unclear(format!(
                    "Say it like this: {}.",
                    usage(&verb, arity)
                )));
            }
        };
        let Some(word) = rest.iter().find(is_strange).filter(|_| is_spelt) else {
            return Some(Meaning::Refused(action, reason));
        };
        let phrase =
            action.args().iter().filter_map(words::of_term).find(|name| name.contains(word));
        let phrase = phrase.map_or(word.clone(), |name| name.join(" "));
        let unknown = format!("You know of no \"{}\" here.", clip(&phrase, 40));
        Some(match names.nearest(word) {
            Some(near) => Meaning::Unclear(format!("{unknown} Did you mean \"{near}\"?")),
            None => Meaning::Refused(action, unknown),
        })
    }

    /// One of the player's actions written as a script would write it: `take(me, key)`.
    pub fn written_out(&mut self, line: &str) -> Option<Meaning> {
        let action = self.world.parse(line).ok().filter(Term::is_ground)?;
        let (name, [actor, rest @ ..]) = action.parts()? else { return None };
        let is_theirs = actor == self.player && self.verbs().get(name)?.contains(&rest.len());
        self.choose(&[((), is_theirs.then_some(action)?)])
    }

    fn term(&self, verb: &str, arguments: Vec<Term>) -> Term {
        Term::compound(verb, std::iter::once(self.player.clone()).chain(arguments))
    }

    /// The least doubtful action that is possible, or else why the least doubtful one is not.
    fn choose<D: PartialEq>(&mut self, candidates: &[(D, Term)]) -> Option<Meaning> {
        let mut refusal = None;
        for equals in candidates.chunk_by(|one, other| one.0 == other.0) {
            let mut possible: Vec<&Term> = Vec::new();
            for (_, action) in equals {
                match self.world.is_possible(&mut (), action) {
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
        let mut phrases = Vec::new();
        for action in actions.iter().take(6) {
            let verb = action.name().unwrap_or_default().replace('_', " ");
            let things = action.args()[1..].iter().filter_map(words::of_term).flatten();
            phrases.push(format!("\"{}\"", things.fold(verb, |text, word| text + " " + &word)));
        }
        Meaning::Unclear(format!("Do you mean {}?", either(&phrases)))
    }

    /// Supplies a last argument that was left out, such as the key in "unlock the door".
    fn complete(
        &mut self,
        names: &Names,
        uses: &[(String, usize, Vec<String>)],
    ) -> Option<Meaning> {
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
                let reason = self.world.is_possible(&mut (), &action).err()?;
                reason.error.is_none().then(|| Meaning::refused(action, &reason))
            }
            meaning => Some(meaning),
        }
    }

    /// What to say about a first word that is no verb. `others` are those of `play` itself.
    pub fn unknown_verb(&mut self, word: &str, others: &[&str]) -> String {
        let mut known: Vec<_> = self.verbs().keys().map(|verb| verb.replace('_', " ")).collect();
        known.extend(self.synonyms().into_iter().flatten().map(|[synonym, _]| synonym.join(" ")));
        known.extend(self.free_verbs());
        known.extend(others.iter().map(|verb| verb.to_string()));
        let hint = match nearest(word, known).filter(|verb| verb != word) {
            Some(verb) => format!("Did you mean \"{verb}\"?"),
            None => "Type \"help\" for the verbs.".to_owned(),
        };
        format!("I don't understand \"{}\". {hint}", clip(word, 40))
    }
}

/// "unlock THING THING".
pub fn usage(verb: &str, arity: usize) -> String {
    verb.replace('_', " ") + &" THING".repeat(arity)
}
