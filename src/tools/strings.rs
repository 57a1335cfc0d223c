//! The `.pot` file: all that a world says or understands, for a translator.

use std::collections::{BTreeMap, BTreeSet};

use ferrocat_po::{Header, PoFile, PoItem, SerializeOptions, stringify_po};

use super::play::{OWN_VERBS, REPLIES, SMALL_WORDS};
use super::text::printable;
use crate::diagnostic::{Diagnostics, Label, Span};
use crate::program::{Phrase, PhraseKind};
use crate::term::Term;
use crate::words::{ANY_NAME, COMMAND, Template, YOU};
use crate::world::{Builder, World};

/// An entry keeps no more places than this, and no more notes.
const MOST_SHOWN: usize = 5;

const GUIDE: &str = "\
Set Language, below, to the code of your language.

{Who} is a name. Keep it as it is, and put it where you like.
{opens|open} is the first word for others, and the second if the player acts.
{Count#loaf#loaves} has one word for each plural form of your language.
{Room:de} is a name in a form of your own. Give a name its forms like this:
    le salon | de: du salon | à: au salon
~w and the like must stay, in their order.
For a command, list all that a player may type, with commas between.";

const HEADERS: [(&str, &str); 8] = [
    ("Project-Id-Version", ""),
    ("PO-Revision-Date", ""),
    ("Last-Translator", ""),
    ("Language-Team", ""),
    ("Language", ""),
    ("MIME-Version", "1.0"),
    ("Content-Type", "text/plain; charset=UTF-8"),
    ("Content-Transfer-Encoding", "8bit"),
];

/// Loads the scripts, and gives the text of a `.pot` file for them. A translator fills it in, and
/// [`Language::parse`](crate::Language::parse) reads the result.
///
/// ```
/// let script = "action bark(Dog) says \"{Dog} barks.\".";
/// let file = npc::tools::strings(npc::World::builder().source("dog.npc", script))?;
/// assert!(file.contains("#: dog.npc:1\nmsgid \"{Dog} barks.\"\nmsgstr \"\"\n"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
pub fn strings(scripts: Builder<'_>) -> Result<String, Diagnostics> {
    let (mut world, phrases) = scripts.language(None).survey()?;
    let (mut file, player) = (Entries::default(), world.player());
    file.add(
        None,
        ANY_NAME,
        "The forms for any name that lacks its own, as in: {Name} | de: de {Name}",
    );
    // library(knowledge) tells of what it saw done by the name of the action.
    let tells_deeds = phrases.iter().any(|own| own.place.file() == "library(knowledge)");
    let mut names = BTreeMap::new();
    for Phrase { kind, term, place } in &phrases {
        let (text, around) = (term.as_text().unwrap_or_default(), place.message());
        match kind {
            PhraseKind::Line(id) => {
                file.add(None, text, &format!("Line {id}, for {around}.")).at(place)
            }
            PhraseKind::Text if has_words(text) => {
                file.add(None, text, &format!("In {around}.")).at(place)
            }
            PhraseKind::Thing if Some(term) != player.as_ref() => {
                if let Some(name) = names.entry(term).or_insert_with(|| name(&mut world, term)) {
                    file.add(None, name, &format!("The name of {}.", term.brief())).at(place);
                }
            }
            PhraseKind::Verb if tells_deeds => {
                let note = format!("The verb in: I saw someone {text}.");
                file.add(None, &text.replace('_', " "), &note).at(place);
            }
            _ => {}
        }
    }
    if player.is_some() {
        file.add(None, YOU, "The name of the player.");
        REPLIES.iter().for_each(|reply| _ = file.add(None, reply, "The prompt says this."));
        SMALL_WORDS.iter().for_each(|(word, note)| _ = file.add(Some(COMMAND), word, note));
        OWN_VERBS
            .iter()
            .for_each(|verb| _ = file.add(Some(COMMAND), verb, "A command of the prompt."));
        commands(&mut world, &phrases, &mut file);
    }
    let file = PoFile {
        comments: GUIDE.lines().map(str::to_owned).collect(),
        headers: HEADERS.map(|(key, value)| Header { key: key.into(), value: value.into() }).into(),
        items: file.items.into_iter().map(|own| own.0).filter(is_writable).collect(),
        ..PoFile::default()
    };
    Ok(stringify_po(&file, &SerializeOptions::default().with_fold_length(0)))
}

/// Adds the words that the scripts let a player type.
fn commands(world: &mut World, phrases: &[Phrase], file: &mut Entries) {
    let mut asked = BTreeSet::new();
    for Phrase { kind, term, place } in phrases {
        let Some(word) = term.as_text() else { continue };
        let alone = Term::compound("command", [Term::list([term.clone()]), Term::Var(0)]);
        let kept = Term::compound("npc_only", [term.clone()]);
        let note = match kind {
            PhraseKind::Verb if !world.holds(&kept).unwrap_or(false) => {
                format!("The verb of {}.", place.message())
            }
            PhraseKind::Word => format!("A word in {}.", place.message()),
            PhraseKind::Thing if asked.insert(word) && world.holds(&alone).unwrap_or(false) => {
                "A command by itself.".into()
            }
            _ => continue,
        };
        file.add(Some(COMMAND), &word.replace('_', " "), &note).at(place);
    }
}

/// What a template would call it. A compound term that is `called` nothing is most likely no thing.
fn name(world: &mut World, thing: &Term) -> Option<String> {
    let goal = Term::compound("called", [thing.clone(), Term::Var(0)]);
    let called = world.query(&goal).next().and_then(Result::ok);
    match called.as_ref().map(|answer| &answer.term().args()[1]) {
        Some(name) => name.as_text().map(str::to_owned),
        None => thing.as_text().map(|text| text.replace('_', " ")).filter(|own| has_words(own)),
    }
}

/// False for what is only `~` directives, or one variable in braces.
fn has_words(text: &str) -> bool {
    let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let mut pieces = text.split('~').enumerate();
    !inside.is_some_and(|name| name.chars().all(char::is_alphanumeric))
        && pieces.any(|(index, own)| own.chars().skip(index.min(1)).any(char::is_alphabetic))
}

/// gettext keeps the empty text for the header, and these two characters for itself.
fn is_writable(item: &PoItem) -> bool {
    !item.msgid.is_empty() && !item.msgid.contains(['\0', '\u{4}'])
}

/// In the order in which they first came.
#[derive(Default)]
struct Entries {
    items: Vec<Entry>,
    indices: BTreeMap<(Option<&'static str>, String), usize>,
}

struct Entry(PoItem);

impl Entries {
    fn add(&mut self, context: Option<&'static str>, text: &str, note: &str) -> &mut Entry {
        let index = *self.indices.entry((context, text.into())).or_insert(self.items.len());
        if index == self.items.len() {
            let mut item = PoItem { msgid: text.into(), ..PoItem::new(1) };
            item.msgctxt = context.map(str::to_owned);
            let variables = Template::parse(text, |_| Span::NOWHERE).map(|own| own.variables);
            if let Some(all) = variables.ok().filter(|all| !all.is_empty()) {
                item.extracted_comments.push(one_line(&format!("Variables: {}.", all.join(", "))));
            }
            self.items.push(Entry(item));
        }
        let (notes, note) = (&mut self.items[index].0.extracted_comments, one_line(note));
        // Every id is given, for whoever records the lines.
        if !notes.contains(&note) && (notes.len() < MOST_SHOWN || note.starts_with("Line ")) {
            notes.push(note);
        }
        &mut self.items[index]
    }
}

impl Entry {
    fn at(&mut self, place: &Label) {
        let (all, place) = (&mut self.0.references, format!("{}:{}", place.file(), place.line()));
        let place = one_line(&place);
        if all.len() < MOST_SHOWN && !all.contains(&place) {
            all.push(place);
        }
    }
}

/// A comment must not reach the next line, where it would be read as an entry.
fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}
