//! The words that a translation lets a player type, and the scripts' own words that they stand for.

use super::words::{self, after};
use crate::words::Language;

/// The words that only hold a command together, each with what a translator needs to know.
pub const SMALL_WORDS: [(&str, &str); 8] = [
    ("the", "Every article. One that ends in an apostrophe, as l' does, parts from the next word."),
    ("at", "Every preposition."),
    ("it", "Every pronoun for the thing that was last named."),
    ("me", "The player."),
    ("all", "As in: take all."),
    ("except", "As in: take all except the bat."),
    ("and", "As in: take the ball and the bat."),
    ("then", "As in: take the ball then go north."),
];

/// The most words that are tried as one name.
const LONGEST_NAME: usize = 8;

/// It is empty, and changes nothing, in a world with no translation.
#[derive(Default)]
pub struct Lexicon {
    phrases: Vec<Phrase>,
    /// Each word that may be typed, with the one of [`SMALL_WORDS`] that it stands for.
    small: Vec<(String, &'static str)>,
    /// The words that an apostrophe joins to the next.
    elided: Vec<String>,
}

struct Phrase {
    typed: Vec<String>,
    meant: Vec<String>,
    written: String,
}

impl Lexicon {
    pub fn new(language: Option<&Language>) -> Lexicon {
        let mut lexicon = Lexicon::default();
        let commands = || language.into_iter().flat_map(Language::commands);
        let elided = commands().filter(|(_, written)| written.ends_with(words::APOSTROPHES));
        lexicon.elided = elided.flat_map(|(_, written)| words::split(written).pop()).collect();
        for (original, written) in commands() {
            let (typed, meant) = (lexicon.split(written), words::split(original));
            match (SMALL_WORDS.iter().find(|(word, _)| *word == original), &typed[..]) {
                (Some((small, _)), [word]) => lexicon.small.push((word.clone(), small)),
                _ if typed.is_empty() || meant.is_empty() => {}
                _ => lexicon.phrases.push(Phrase { typed, meant, written: written.into() }),
            }
        }
        lexicon
    }

    /// As [`words::split`], but "l'épée" is two words.
    pub fn split(&self, text: &str) -> Vec<String> {
        let mut parted = String::new();
        for piece in text.split_inclusive(words::APOSTROPHES) {
            parted.push_str(piece);
            let is_elided =
                || words::split(piece).last().is_some_and(|own| self.elided.contains(own));
            parted.extend((!self.elided.is_empty() && is_elided()).then_some(' '));
        }
        words::split(&parted)
    }

    /// As many words, with the small ones replaced. One that is both an article and a pronoun, as
    /// "le" is, is the pronoun where no name can follow.
    pub fn with_small_words(&self, typed: &[String]) -> Vec<String> {
        let replaced = |(index, word): (usize, &String)| {
            let ends = typed.get(index + 1).is_none_or(|next| self.meanings(next).contains(&"at"));
            let meanings = self.meanings(word);
            let best = meanings.iter().find(|own| (**own == "it") == ends).or(meanings.first());
            best.map_or_else(|| word.clone(), |own| own.to_string())
        };
        typed.iter().enumerate().map(replaced).collect()
    }

    fn meanings(&self, word: &str) -> Vec<&'static str> {
        self.small.iter().filter(|(own, _)| is_typed(own, word)).map(|(_, meant)| *meant).collect()
    }

    /// The command in the scripts' words, once for each verb that its start may mean. `name` gives
    /// the scripts' words for some that name a thing.
    pub fn reword(
        &self,
        typed: &[String],
        name: &dyn Fn(&[String]) -> Option<Vec<String>>,
    ) -> Vec<Vec<String>> {
        let with_rest = |own: &Phrase| Some((own.meant.clone(), after(&own.typed, typed)?));
        let mut verbs: Vec<_> = self.phrases.iter().filter_map(with_rest).collect();
        let shortest = verbs.iter().map(|(_, rest)| rest.len()).min();
        verbs.retain(|(_, rest)| Some(rest.len()) == shortest);
        verbs.extend(shortest.is_none().then(|| (Vec::new(), typed.to_vec())));
        verbs
            .into_iter()
            .map(|(verb, rest)| [verb, self.word_for_word(&rest, name)].concat())
            .collect()
    }

    /// At each place it takes the longest name or phrase, and the name if they are as long.
    fn word_for_word(
        &self,
        typed: &[String],
        name: &dyn Fn(&[String]) -> Option<Vec<String>>,
    ) -> Vec<String> {
        let (plain, mut meant, mut at) = (self.with_small_words(typed), Vec::new(), 0);
        while at < typed.len() {
            let fits = |own: &&Phrase| {
                let here = typed.get(at..at + own.typed.len());
                here.is_some_and(|here| own.typed.iter().zip(here).all(|(a, b)| is_typed(a, b)))
            };
            let phrases = self.phrases.iter().rev().filter(fits);
            let phrases = phrases.map(|own| (own.typed.len(), own.meant.clone()));
            let lengths = 1..=LONGEST_NAME.min(typed.len() - at);
            let names = lengths.filter_map(|length| Some((length, name(&plain[at..at + length])?)));
            let best = phrases.chain(names).max_by_key(|(length, _)| *length);
            let (length, words) = best.unwrap_or_else(|| (1, vec![plain[at].clone()]));
            meant.extend(words);
            at += length;
        }
        meant
    }

    /// All that a player may type for a verb of the scripts, the usual way first.
    pub fn spellings(&self, verb: &str) -> Vec<String> {
        let meant = words::split(verb);
        let own = self.phrases.iter().filter(|own| own.meant == meant);
        let all: Vec<String> = own.map(|own| own.written.clone()).collect();
        if all.is_empty() { vec![verb.replace('_', " ")] } else { all }
    }

    pub fn spelling(&self, verb: &str) -> String {
        self.spellings(verb).swap_remove(0)
    }
}

/// A player may leave accents out, but "dé" is not "de".
fn is_typed(word: &str, typed: &str) -> bool {
    word == typed || words::unaccented(word) == typed
}
