//! The kinds of declaration, and which sections each has.

use crate::diagnostic::{Diagnostic, Span};
use crate::term::{Node, Term};

/// A keyword, a head and some sections.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub kind: Keyword,
    pub head: Node,
    /// In the order written, each with the place of its word.
    pub sections: Vec<(Section, Span, Node)>,
}

/// Defines an enum of words, each with its spelling.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($variant),* }

        impl $name {
            pub fn name(self) -> &'static str {
                match self { $($name::$variant => $text),* }
            }

            pub fn named(word: &str) -> Option<$name> {
                match word { $($text => Some($name::$variant),)* _ => None }
            }
        }
    };
}

words! {
    /// The word that opens a declaration.
    Keyword {
        Action "action" Npc "npc" Script "script" Goal "goal" Reaction "reaction"
        Recipe "recipe" Inquiry "inquiry" Veto "veto" Hide "hide" Test "test" Quantity "quantity"
        Remember "remember"
    }
}

words! {
    /// The word that opens a part of a declaration.
    Section {
        Needs "needs" Causes "causes" Costs "costs" Takes "takes" Keeps "keeps" Claims "claims"
        Says "says" When "when" Steps "steps" For "for" Priority "priority" Retry "retry"
        Wants "wants" Protects "protects" On "on" From "from"
        Starts "starts" Min "min" Max "max" Floor "floor" Ceiling "ceiling"
        Only "only" About "about" Lasts "lasts" Score "score" Cooldown "cooldown"
        Track "track" With "with"
    }
}

/// Each keyword that opens a declaration, with its section words. Editors and other tools colour
/// and complete them.
///
/// ```
/// assert!(npc::declarations().contains(&("recipe", vec!["for", "steps"])));
/// ```
pub fn declarations() -> Vec<(&'static str, Vec<&'static str>)> {
    Keyword::ALL.iter().map(|keyword| (keyword.name(), keyword.section_names())).collect()
}

impl Keyword {
    pub const ALL: &[Keyword] = {
        use Keyword::*;
        &[
            Action, Npc, Script, Goal, Reaction, Recipe, Inquiry, Veto, Hide, Test, Quantity,
            Remember,
        ]
    };

    /// The sections that it may have.
    pub fn sections(self) -> &'static [Section] {
        use Section::*;
        match self {
            Self::Action => &[Needs, Causes, Costs, Takes, Keeps, Claims, Says, Cooldown],
            Self::Npc | Self::Script => &[When, Steps],
            Self::Goal => &[
                For, When, Priority, Score, Keeps, Retry, Cooldown, Track, With, Wants, Protects,
                Steps,
            ],
            Self::Reaction => &[
                On, For, When, Priority, Keeps, Cooldown, Track, With, Wants, Protects, Steps,
                Causes,
            ],
            Self::Recipe => &[For, Steps],
            Self::Inquiry => &[For, When, Steps],
            Self::Veto => &[For, When],
            Self::Hide => &[From, When],
            Self::Test => &[Steps],
            Self::Remember => &[For, When, Only, About, Lasts],
            Self::Quantity => &[Starts, Min, Max, Floor, Ceiling],
        }
    }

    pub(super) fn section_names(self) -> Vec<&'static str> {
        self.sections().iter().map(|section| section.name()).collect()
    }

    /// Its section that is spelt `word`.
    pub(super) fn section(self, word: &str) -> Option<Section> {
        Section::named(word).filter(|section| self.sections().contains(section))
    }

    /// It must have one section from each of these groups.
    fn required(self) -> &'static [&'static [Section]] {
        use Section::*;
        match self {
            Self::Action
            | Self::Npc
            | Self::Veto
            | Self::Hide
            | Self::Quantity
            | Self::Remember => &[],
            Self::Script | Self::Recipe | Self::Inquiry | Self::Test => &[&[Steps]],
            Self::Goal => &[&[Wants, Steps]],
            Self::Reaction => &[&[On], &[Wants, Steps, Causes]],
        }
    }
}

impl Section {
    /// Whether an operator or an atom of this spelling keeps its meaning, as released scripts may have one.
    pub(super) fn yields(self, keyword: Keyword) -> bool {
        matches!(
            (self, keyword),
            (Section::Score | Section::Cooldown | Section::Track | Section::With, _)
                | (Section::Causes, Keyword::Reaction)
        )
    }
}

impl Declaration {
    pub fn section(&self, section: Section) -> Option<&Node> {
        self.sections.iter().find(|(own, ..)| *own == section).map(|(.., body)| body)
    }

    fn word(&self, section: Section) -> Option<Span> {
        self.sections.iter().find(|(own, ..)| *own == section).map(|(_, word, _)| *word)
    }

    /// The sections that are repeated, missing, or at odds with one another.
    pub(super) fn mistakes(&self) -> Vec<Diagnostic> {
        let missing = self.kind.required().iter().filter_map(|group| self.missing(group));
        let repeated = self.kind.sections().iter().filter_map(|section| self.repeated(*section));
        missing
            .chain(repeated)
            .chain(self.planning_beside_steps())
            .chain(self.excluded_section())
            .chain(self.unnamed_track())
            .collect()
    }

    fn missing(&self, group: &[Section]) -> Option<Diagnostic> {
        if group.iter().any(|section| self.section(*section).is_some()) {
            return None;
        }
        let words: Vec<_> = group.iter().map(|section| format!("`{}`", section.name())).collect();
        let (kind, words) = (self.kind.name(), words.join(" or "));
        let help = match group {
            [Section::On] => "name the event that starts it, as in `on noise(Room)`",
            [Section::Steps] => "say what to do, as in `steps do(wave(jim)), sleep(2)`",
            _ => "say what should hold, as in `wants fed(Who)`, or what to do, with `steps`",
        };
        let error = Diagnostic::error("missing-section", format!("this {kind} has no {words}"));
        Some(error.label(self.head.span(), "a section is missing here").help(help))
    }

    fn repeated(&self, section: Section) -> Option<Diagnostic> {
        let mut words = self.sections.iter().filter(|(own, ..)| *own == section);
        let (first, second) = (words.next()?.1, words.next()?.1);
        let (kind, name) = (self.kind.name(), section.name());
        let help = match section {
            Section::Needs | Section::Causes | Section::Keeps | Section::Claims => None,
            Section::When | Section::Steps | Section::Wants | Section::Protects => None,
            _ => Some("keep one of them"),
        };
        Some(
            Diagnostic::error("repeated-section", format!("this {kind} has `{name}` twice"))
                .label(second, "again here")
                .label(first, "first here")
                .help(help.unwrap_or("join the two into one, with a comma between them")),
        )
    }

    /// A goal with a `score` has no `priority`. A reaction with `causes` starts no queue, so it has
    /// none of the sections that describe one.
    fn excluded_section(&self) -> Option<Diagnostic> {
        use Section::*;
        let (section, rivals, help): (_, &[Section], _) = match self.kind {
            Keyword::Goal => (
                Score,
                &[Priority],
                "keep one: a score is a priority that is worked out on each turn",
            ),
            Keyword::Reaction => (
                Causes,
                &[Steps, Wants, Protects, Keeps, Priority, Track, With],
                "causes land at once and start no queue; write a second reaction for the rest",
            ),
            _ => return None,
        };
        let word = self.word(section)?;
        let (rival, other) = rivals.iter().find_map(|rival| Some((rival, self.word(*rival)?)))?;
        let message = format!(
            "this {} has both `{}` and `{}`",
            self.kind.name(),
            section.name(),
            rival.name()
        );
        Some(
            Diagnostic::error("conflicting-sections", message)
                .label(word, "this")
                .label(other, "and this")
                .help(help),
        )
    }

    fn unnamed_track(&self) -> Option<Diagnostic> {
        let name = self.section(Section::Track).filter(|own| !matches!(own.term, Term::Atom(_)))?;
        let error = Diagnostic::error("bad-declaration", "a track is named by one plain word");
        Some(error.label(name.span(), "this is not one").help("write it as track voice"))
    }

    fn planning_beside_steps(&self) -> Option<Diagnostic> {
        let steps = self.word(Section::Steps)?;
        let (section, help) = if self.word(Section::Wants).is_some() {
            (Section::Wants, "keep one; among steps, `wants Goal` is written `achieve(Goal)`")
        } else {
            (Section::Protects, "among steps, write `achieve(Goal, Protected)`")
        };
        let (kind, name, word) = (self.kind.name(), section.name(), self.word(section)?);
        let message = format!("this {kind} has both `{name}` and `steps`");
        Some(
            Diagnostic::error("conflicting-sections", message)
                .label(word, "this is for the planner")
                .label(steps, "and these take the planner's place")
                .help(help),
        )
    }
}
