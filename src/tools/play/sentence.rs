//! Taking a line apart: "otto, take the ball and the bat, then go north".

use std::ops::Range;

use super::lexicon::Lexicon;
use super::parser::{Meaning, Parser};
use super::words;
use crate::diagnostic::Diagnostic;
use crate::term::Term;

/// A longer line is one command.
const LONGEST_LINE: usize = 2_000;
const FULL_STOPS: [char; 4] = ['.', ';', '!', '?'];

/// What a line has for one verb.
pub struct Sentence<'a> {
    pub text: &'a str,
    /// Whom the name before a comma could mean. It is empty if the player is to act.
    pub hearers: Vec<Term>,
    /// One for each thing in a list.
    pub commands: Vec<String>,
    /// The rest of the line.
    pub rest: &'a str,
}

/// The words between two commas, full stops, "and"s or "then"s.
struct Piece {
    range: Range<usize>,
    words: Vec<String>,
    /// Whether a full stop or a "then" follows.
    is_closed: bool,
}

/// The first sentence of `line`. A line that makes sense as one command is never taken apart.
pub fn first<'a>(parser: &mut Parser, line: &'a str) -> Result<Sentence<'a>, Diagnostic> {
    let all = if line.len() > LONGEST_LINE { Vec::new() } else { pieces(line, &parser.lexicon) };
    if all.len() < 2 || parser.takes_whole(line)? {
        return Ok(Sentence { text: line, hearers: vec![], commands: vec![line.into()], rest: "" });
    }
    let is_call = line[all[0].range.end..].trim_start().starts_with(',')
        || line[all[0].range.clone()].ends_with(',');
    let hearers = match is_call && !parser.starts_command(&all[0].words, true)? {
        true => parser.named(&all[0].words),
        false => Vec::new(),
    };
    let pieces = &all[usize::from(!hearers.is_empty())..];
    let text = |count: usize| &line[pieces[0].range.start..pieces[count - 1].range.end];

    let mut count = 1;
    while count < pieces.len() && goes_on(parser, &pieces[count - 1], &pieces[count])? {
        count += 1;
    }
    // A full stop before a misspelt verb ends the sentence too.
    if let Some(closed) = pieces[..count - 1].iter().position(|piece| piece.is_closed) {
        let meaning = parser.understand(text(count))?;
        if !matches!(meaning, Meaning::Free(_)) && !parser.knows_all_in(&meaning) {
            count = closed + 1;
        }
    }
    let is_list = count > 1 && !parser.takes_whole(text(count))?;
    let commands = is_list.then(|| one_for_each(parser, &pieces[..count])).flatten();
    Ok(Sentence {
        text: &line[..pieces[count - 1].range.end],
        hearers,
        commands: commands.unwrap_or_else(|| vec![text(count).into()]),
        rest: pieces.get(count).map_or("", |next| &line[next.range.start..]),
    })
}

/// Whether `next` is more of the same sentence. The full stop in "Mrs. Lock" ends nothing.
fn goes_on(parser: &mut Parser, last: &Piece, next: &Piece) -> Result<bool, Diagnostic> {
    let across: Vec<_> = last.words.last().into_iter().chain(next.words.first()).cloned().collect();
    let is_name = !parser.lexicon.with_small_words(&across).iter().any(|own| words::is_filler(own))
        && !parser.named(&across).is_empty();
    Ok(is_name || !parser.starts_command(&next.words, last.is_closed)?)
}

fn pieces(line: &str, lexicon: &Lexicon) -> Vec<Piece> {
    let (mut pieces, mut is_open, mut end) = (Vec::<Piece>::new(), false, 0);
    let parts = |mark: char| mark.is_whitespace() || mark == ',' || FULL_STOPS.contains(&mark);
    for token in line.split_inclusive(parts) {
        let range = end..end + token.len();
        end = range.end;
        let words = lexicon.with_small_words(&words::split(token));
        let (is_and, is_then) = (words == ["and"], words == ["then"]);
        match pieces.last_mut() {
            _ if words.is_empty() || is_and || is_then => {}
            Some(last) if is_open => last.range.end = end,
            _ => {
                pieces.push(Piece { range, words: Vec::new(), is_closed: false });
                is_open = true;
            }
        }
        let is_decimal = line[end..].starts_with(|next: char| next.is_ascii_digit());
        let closes = is_then || token.ends_with(FULL_STOPS) && !is_decimal;
        is_open &= !(closes || is_and || token.ends_with(','));
        pieces.last_mut().into_iter().for_each(|last| last.is_closed |= closes);
    }
    pieces.iter_mut().for_each(|piece| piece.words = lexicon.split(&line[piece.range.clone()]));
    pieces
}

/// "put ball and bat in box" is "put ball in box" and "put bat in box", if the first is a thing.
fn one_for_each(parser: &mut Parser, pieces: &[Piece]) -> Option<Vec<String>> {
    let names = parser.names();
    let plain = |piece: &Piece| parser.lexicon.with_small_words(&piece.words);
    let [first, middle @ .., last] = pieces else { return None };
    let opening = plain(first);
    if opening.iter().any(|word| words::is_except(word)) {
        return None;
    }
    let start = (1..opening.len()).find(|start| {
        !words::is_preposition(&opening[*start])
            && names.length_at(&opening[*start..]) == Some(opening.len() - start)
    })?;
    let (verb, thing) = first.words.split_at(start);
    // A name that is not known reaches as far as a preposition, and will be refused by itself.
    let closing = plain(last);
    let unknown = closing.iter().take_while(|word| !words::is_preposition(word)).count();
    let (last, ending) = last.words.split_at(names.length_at(&closing).unwrap_or(unknown));
    let things = [thing].into_iter().chain(middle.iter().map(|own| &*own.words)).chain([last]);
    Some(things.map(|thing| [verb, thing, ending].concat().join(" ")).collect())
}
