//! A translation: the checked entries of a `.po` file.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gettext::{self, Message};
use super::plurals::Plurals;
use super::template::{Template, form_named};
use crate::diagnostic::{Diagnostic, Sources, Span, clip};
use crate::syntax::decode;

/// The `msgctxt` of the words that a player types.
pub(crate) const COMMAND: &str = "command";
/// The entry whose forms serve every name that lacks its own.
pub(crate) const ANY_NAME: &str = "{Name}";

/// A translation of a world's words, read from one of gettext's `.po` files.
///
/// It belongs to no world, and a clone shares it. So a game can read it on another thread, and
/// [`World::set_language`](crate::World::set_language) then takes no time.
///
/// ```
/// let file = r#"
///     msgid ""
///     msgstr "Language: fr\n"
///
///     msgid "{Dog} barks."
///     msgstr "{Dog} aboie."
/// "#;
/// let french = npc::Language::parse("fr.po", file.as_bytes())?;
/// let script = "action bark(Dog) says \"{Dog} barks.\".  npc rex steps do(bark(rex)).";
/// let mut world = npc::World::from_source("dog.npc", script)?;
/// world.set_language(Some(french));
/// let events = world.tick(&mut (), None);
/// assert_eq!(events.iter().find_map(npc::Event::output), Some("Rex aboie.\n"));
/// # Ok::<(), npc::Diagnostics>(())
/// ```
#[derive(Clone)]
pub struct Language(Arc<Entries>);

#[derive(Default)]
struct Entries {
    texts: FxHashMap<String, Entry>,
    /// The words of a command, and what a player may type for them, with commas between.
    commands: Vec<(String, String)>,
    warnings: Vec<Diagnostic>,
}

struct Entry {
    text: String,
    /// The other forms of a name.
    forms: Vec<(String, String)>,
    /// Absent if the original is no template.
    template: Option<Template>,
    /// Whether `format/2` can take it in place of the original.
    has_same_directives: bool,
}

impl Language {
    /// Reads a `.po` file, which diagnostics call `name`. An entry with a mistake is left out, and
    /// is among the [warnings](Language::warnings).
    ///
    /// # Errors
    ///
    /// The file is not in gettext's syntax, is neither UTF-8 nor UTF-16, or names no language.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Language, Diagnostic> {
        let mut sources = Sources::default();
        let source = sources.add(name, decode(name, bytes)?);
        let mut entries = read(sources.text(source)).map_err(|error| error.located(&sources))?;
        entries.warnings.sort_by_key(Diagnostic::span);
        entries.warnings = entries.warnings.into_iter().map(|own| own.located(&sources)).collect();
        Ok(Language(Arc::new(entries)))
    }

    /// What is wrong with some of its entries.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// An atom's entry has spaces for its underscores.
    fn entry(&self, original: &str) -> Option<&Entry> {
        self.0.texts.get(original).or_else(|| self.0.texts.get(&original.replace('_', " ")))
    }

    /// The translation of a name or of plain text.
    pub(crate) fn text(&self, original: &str) -> Option<&str> {
        self.entry(original).map(|entry| &*entry.text)
    }

    /// The translation of the first argument of `format/2`.
    pub(crate) fn format(&self, original: &str) -> Option<&str> {
        self.entry(original).filter(|entry| entry.has_same_directives).map(|entry| &*entry.text)
    }

    /// The translation of a template, which takes the same values.
    pub(crate) fn template(&self, original: &Template) -> Option<&Template> {
        self.0.texts.get(&original.text)?.template.as_ref()
    }

    /// The form that the entry of a name gives it.
    pub(crate) fn form(&self, original: &str, form: &str) -> Option<&str> {
        self.entry(original)?.forms.iter().find(|(own, _)| own == form).map(|(_, text)| &**text)
    }

    /// The form of a translated name whose entry does not give it.
    pub(crate) fn default_form(&self, name: &str, form: &str) -> Option<String> {
        Some(self.form(ANY_NAME, form)?.replacen(ANY_NAME, name, 1))
    }

    /// Each command's words, with one thing that a player may type for them.
    #[cfg(feature = "tools")]
    pub(crate) fn commands(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.commands.iter().flat_map(|(original, all)| {
            all.split([',', '，', '、', '،']).map(move |typed| (&**original, typed.trim()))
        })
    }
}

impl std::fmt::Debug for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Language").finish_non_exhaustive()
    }
}

fn read(text: &str) -> Result<Entries, Diagnostic> {
    let file = gettext::read(text)?;
    let code = file.language.unwrap_or_default();
    let plurals = Plurals::of(&code).map(Arc::new).ok_or_else(|| {
        let message = match code.as_str() {
            "" => "the header does not say what language this is".into(),
            _ => format!("there are no plural rules for the language {}", clip(&code, 40)),
        };
        Diagnostic::error("bad-language", message).label(file.header, "in this header").help(
            r#"give its code in a line such as "Language: fr\n", or that of one with the same plurals"#,
        )
    })?;
    let (mut entries, mut seen) = (Entries::default(), FxHashSet::default());
    for message in &file.messages {
        let Message { context, original, translation, span } = message;
        match context.as_deref() {
            _ if !seen.insert((context, original)) => entries.warnings.push(
                mistake("this text is translated twice", *span).help("remove one of the entries"),
            ),
            Some(COMMAND) => entries.commands.push((original.clone(), translation.clone())),
            Some(_) => {}
            None => match entry(message, &plurals) {
                Ok(entry) => _ = entries.texts.insert(original.clone(), entry),
                Err(warning) => entries.warnings.push(warning),
            },
        }
    }
    entries.warnings.extend(unknown_forms(&entries));
    Ok(entries)
}

fn mistake(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::warning("bad-translation", message).label(span, "so this entry is not used")
}

fn entry(message: &Message, plurals: &Arc<Plurals>) -> Result<Entry, Diagnostic> {
    let Message { original, translation, span, .. } = message;
    let (text, forms) = with_forms(translation).unwrap_or((translation, Vec::new()));
    if text.contains('|') && !text.contains('{') && !original.contains('|') {
        return Err(mistake("what follows this | is not a form", *span)
            .help("write a name and its forms as: le salon | de: du salon | à: au salon"));
    }
    let (wanted, given) = (directives(original), directives(text));
    let is_format = wanted.iter().any(|own| own.ends_with(|last: char| last.is_ascii_alphabetic()));
    if is_format && wanted != given {
        return Err(mistake("the ~ directives are not those of the original", *span)
            .help(format!("keep them, in their order: ~{}", wanted.join(" ~"))));
    }
    let template = Template::parse(original, |_| *span).ok();
    let template = template.map(|own| translated(&own, text, plurals, *span)).transpose()?;
    Ok(Entry { text: text.into(), forms, template, has_same_directives: wanted == given })
}

fn translated(
    original: &Template,
    text: &str,
    plurals: &Arc<Plurals>,
    span: Span,
) -> Result<Template, Diagnostic> {
    let template = original.translation(text, plurals, span).map_err(|error| {
        mistake(error.message(), span).help(error.help_text().unwrap_or_default())
    })?;
    let Some(unknown) = template.variables.get(original.variables.len()) else {
        return Ok(template);
    };
    let help = match &original.variables[..] {
        [] => "it has none; for plain braces write {{ and }}".into(),
        all => format!("leave the names as they are: {{{}}}", all.join("}, {")),
    };
    Err(mistake(format!("{{{unknown}}} is not a variable of the original"), span).help(help))
}

/// Takes `le salon | de: du salon | à: au salon` apart.
fn with_forms(text: &str) -> Option<(&str, Vec<(String, String)>)> {
    let (plain, forms) = text.split_once('|')?;
    let form = |piece: &str| {
        let (form, text) = piece.split_once(':')?;
        Some((form_named(form)?, text.trim().to_owned()))
    };
    let is_in_braces = plain.rfind('{') > plain.rfind('}');
    (!is_in_braces).then_some((plain.trim(), forms.split('|').map(form).collect::<Option<_>>()?))
}

/// What follows each `~`, up to its letter.
fn directives(text: &str) -> Vec<&str> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some((_, after)) = rest.split_once('~') {
        let mut letters = after.chars();
        if after.starts_with('`') {
            letters.nth(1);
        }
        letters.find(|letter| !letter.is_ascii_digit() && !"*:".contains(*letter));
        rest = letters.as_str();
        found.push(&after[..after.len() - rest.len()]);
    }
    found
}

/// A form that neither a name nor the original has is most likely misspelt.
fn unknown_forms(entries: &Entries) -> Vec<Diagnostic> {
    let given = entries.texts.values().flat_map(|entry| &entry.forms);
    let given: FxHashSet<&str> = given.map(|(form, _)| &**form).collect();
    let warning = |(original, entry): (&String, &Entry)| {
        let mut forms =
            entry.template.as_ref()?.slots().filter_map(|own| Some((own.form.as_ref()?, own.span)));
        let is_known =
            |form: &str| given.contains(form) || original.contains(&format!(":{form}}}"));
        let (form, span) = forms.find(|(form, _)| !is_known(form))?;
        let warning =
            Diagnostic::warning("bad-translation", format!("no name has the form {form}"))
                .label(span, "so this gives the plain name");
        Some(
            warning.help(format!("add | {form}: ... to names, or to the entry {ANY_NAME} for all")),
        )
    };
    entries.texts.iter().filter_map(warning).collect()
}
