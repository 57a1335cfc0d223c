//! Feeds the grammar one sentence, giving each lexeme its role.
//!
//! A name can be an atom, an operator, a keyword or a section word. Which it is depends on the
//! operator table, on whether an operand has just ended, and now and then on what comes next.

mod leaves;

use rustc_hash::FxHashMap;

use super::declaration::{Keyword, Section};
use super::lexer::{Flaw, Kind, Lexeme, lex, rest_of_line};
use super::tree::Extent;
use super::{DoubleQuotes, ReadOptions, Variable};
use crate::term::operators::{CHANGE, CHANGES, Operator, Roles};
use crate::term::{Atom, Term};
pub(super) use leaves::Names;

/// The most tokens in one sentence. Its term takes some 150 bytes for each while it is built, so
/// without a bound a source of the largest size could need 10 GB.
pub(super) const MOST_TOKENS: usize = 8_000_000;

#[derive(Clone, Debug)]
pub(crate) enum Token {
    Keyword(Keyword),
    Section(Section),
    /// An atom, a number, a string or a variable.
    Leaf(Term),
    /// A name and its opening bracket.
    Functor(Atom),
    Prefix(NamedOperator),
    Infix(NamedOperator),
    Postfix(NamedOperator),
    Comma,
    Bar,
    Open(char),
    Close(char),
    FullStop,
    /// What is wrong is in [`Scanner::current`].
    Flaw,
}

#[derive(Clone, Debug)]
pub(crate) struct NamedOperator {
    pub name: Atom,
    pub operator: Operator,
}

/// What kind of text is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    File,
    /// One term, which is never a declaration and needs no full stop.
    Term,
}

/// The tokens of one sentence. After a syntax error, its fields tell what led there.
pub(super) struct Scanner<'a> {
    pub source: u32,
    pub text: &'a str,
    pub options: &'a ReadOptions<'a>,
    pub mode: Mode,
    names: &'a mut Names,
    /// Where the next lexeme is looked for.
    pub at: u32,
    /// Where the sentence starts.
    pub start: u32,
    pub current: Lexeme,
    pub previous: Option<Lexeme>,
    /// How many tokens it has given.
    pub count: usize,
    /// How many more they stand for, as text that is read as a list has one for each character.
    implied: usize,
    /// Whether an operand ends with the current token, so that an operator can follow.
    after_operand: bool,
    /// Whether one ended with the previous token.
    pub was_after_operand: bool,
    /// The offsets of the brackets that are open.
    pub brackets: Vec<u32>,
    pub keyword: Option<Keyword>,
    pub variables: Vec<Variable>,
    numbers: FxHashMap<Atom, u32>,
    /// The mark of the first comment that is written as in another language.
    pub foreign_comment: Option<Extent>,
    /// The last `//` that was taken for a division.
    pub division: Option<Extent>,
    /// The first quotation that runs over the end of a line.
    pub long_quotation: Option<Extent>,
    finished: bool,
}

impl Iterator for Scanner<'_> {
    type Item = (u32, Token, u32);

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let lexeme = self.lexeme();
        match self.count {
            0 => self.start = lexeme.extent.start,
            _ => self.previous = Some(self.current),
        }
        (self.current, self.at, self.was_after_operand) =
            (lexeme, lexeme.extent.end, self.after_operand);
        let token = self.token();
        self.count += 1;
        self.after_operand = matches!(token, Token::Leaf(_) | Token::Postfix(_) | Token::Close(_));
        Some((self.current.extent.start, token, self.at))
    }
}

impl<'a> Scanner<'a> {
    pub fn new(
        (source, text): (u32, &'a str),
        at: u32,
        options: &'a ReadOptions<'a>,
        mode: Mode,
        names: &'a mut Names,
    ) -> Self {
        Scanner {
            source,
            text,
            options,
            mode,
            names,
            at,
            start: at,
            current: Lexeme { kind: Kind::EndOfText, extent: Extent::default(), opens: false },
            previous: None,
            count: 0,
            implied: 0,
            after_operand: false,
            was_after_operand: false,
            brackets: Vec::new(),
            keyword: None,
            variables: Vec::new(),
            numbers: FxHashMap::default(),
            foreign_comment: None,
            division: None,
            long_quotation: None,
            finished: false,
        }
    }

    /// The next lexeme. Foreign comments are noted and skipped, as their words would only cause
    /// more errors.
    fn lexeme(&mut self) -> Lexeme {
        loop {
            let lexeme = lex(self.text, self.at);
            if lexeme.kind != Kind::Name || !self.starts_foreign_comment(lexeme) {
                return lexeme;
            }
            self.foreign_comment.get_or_insert(lexeme.extent);
            self.at = lexeme.extent.end + rest_of_line(self.text, lexeme.extent.end).len() as u32;
        }
    }

    /// Whether `mark` starts with `//` or `#` in a place where that cannot be Prolog.
    fn starts_foreign_comment(&mut self, mark: Lexeme) -> bool {
        let spelling = mark.extent.of(self.text);
        if mark.opens || !(spelling.starts_with("//") || spelling.starts_with('#')) {
            return false;
        }
        let roles = self.roles(mark);
        if self.after_operand {
            if roles.any() && spelling == "//" {
                self.division = Some(mark.extent);
            }
            // `X #= Y` is more likely an operator that nothing has declared.
            return !roles.any() && !spelling.contains(['=', '<', '>', '\\']);
        }
        // Looking further could take quadratic time, as the text may then be skipped unread.
        let near = &self.text[..self.text.floor_char_boundary(mark.extent.end as usize + 80)];
        let line_end = mark.extent.end as usize + rest_of_line(near, mark.extent.end).len();
        let next = lex(&near[..line_end], mark.extent.end);
        let next_spelling = next.extent.of(self.text);
        if roles.prefix.is_some() || next.kind == Kind::FullStop {
            false
        } else if self.count == 0 && self.mode == Mode::File {
            !matches!(next_spelling, ":-" | "-->")
        } else {
            let is_word = next_spelling.starts_with(char::is_alphanumeric);
            is_word && self.roles(next).infix.is_none() && self.section(next).is_none()
        }
    }

    fn token(&mut self) -> Token {
        let Lexeme { kind, extent, .. } = self.current;
        let quotes_list =
            matches!(self.options.double_quotes, DoubleQuotes::Codes | DoubleQuotes::Chars);
        if kind == Kind::BackQuoted || (kind == Kind::DoubleQuoted && quotes_list) {
            self.implied += extent.of(self.text).len();
        }
        match kind {
            _ if self.count + self.implied >= MOST_TOKENS && starts_term(self.current) => {
                self.flaw(Flaw::TooLong)
            }
            Kind::Name | Kind::QuotedName => self.name(),
            Kind::Variable => Token::Leaf(self.variable(extent)),
            Kind::Integer(_) | Kind::Float(_) => self.number(kind, false),
            Kind::DoubleQuoted => Token::Leaf(self.string(self.options.double_quotes)),
            Kind::BackQuoted => Token::Leaf(self.string(DoubleQuotes::Codes)),
            Kind::Open(bracket) => self.open(Token::Open(bracket)),
            Kind::Close(bracket) => self.close(bracket),
            Kind::Comma => Token::Comma,
            Kind::Bar => Token::Bar,
            Kind::FullStop | Kind::EndOfText => {
                self.finished = true;
                let ends = kind == Kind::FullStop || self.mode == Mode::Term;
                if ends { Token::FullStop } else { Token::Flaw }
            }
            Kind::Flaw(Flaw::UnclosedQuote | Flaw::BadEscape(_)) => {
                self.note_quotation();
                Token::Flaw
            }
            Kind::Flaw(_) => Token::Flaw,
        }
    }

    fn flaw(&mut self, flaw: Flaw) -> Token {
        self.current.kind = Kind::Flaw(flaw);
        Token::Flaw
    }

    /// Gives `token`, which ends in an opening bracket.
    fn open(&mut self, token: Token) -> Token {
        self.brackets.push(self.at - 1);
        if self.brackets.len() as u64 > self.options.nesting {
            self.flaw(Flaw::TooDeep)
        } else {
            token
        }
    }

    fn close(&mut self, bracket: char) -> Token {
        let opening = self.brackets.last().map(|at| self.text.as_bytes()[*at as usize]);
        if !matches!((opening, bracket), (Some(b'('), ')') | (Some(b'['), ']') | (Some(b'{'), '}'))
        {
            return self.flaw(Flaw::WrongBracket);
        }
        self.brackets.pop();
        Token::Close(bracket)
    }

    pub fn roles(&mut self, lexeme: Lexeme) -> Roles {
        match lexeme.kind {
            Kind::Name | Kind::QuotedName => self.atom(lexeme).1,
            _ => Roles::default(),
        }
    }

    fn name(&mut self) -> Token {
        let lexeme = self.current;
        if lexeme.kind == Kind::QuotedName {
            self.note_quotation();
        }
        let (name, roles) = self.atom(lexeme);
        if self.after_operand {
            // A bracket right after either of these opens the operand, as in `a-(b)`.
            let is_operator = roles.infix.is_some() || roles.postfix.is_some();
            if let Some(section) =
                self.section(lexeme).filter(|own| !(is_operator && self.yields(*own)))
            {
                return Token::Section(section);
            }
            match (roles.infix, roles.postfix) {
                (Some(operator), None) => return Token::Infix(NamedOperator { name, operator }),
                (Some(operator), _) if self.operand_follows(operator) => {
                    return Token::Infix(NamedOperator { name, operator });
                }
                (_, Some(operator)) => return Token::Postfix(NamedOperator { name, operator }),
                (None, None) if CHANGES.contains(&name.as_str()) => {
                    return Token::Infix(NamedOperator { name, operator: CHANGE });
                }
                (None, None) => {}
            }
        }
        if lexeme.opens {
            self.at += 1;
            return self.open(Token::Functor(name));
        }
        if let [b'-', b'0'..=b'9', ..] = self.text.as_bytes()[lexeme.extent.start as usize..]
            && let number @ Lexeme { kind: Kind::Integer(_) | Kind::Float(_), .. } =
                lex(self.text, self.at)
        {
            self.current = Lexeme { extent: lexeme.extent.to(number.extent), ..number };
            self.at = number.extent.end;
            return self.number(number.kind, true);
        }
        match roles.prefix {
            Some(operator) if self.operand_follows(operator) => {
                Token::Prefix(NamedOperator { name, operator })
            }
            _ => self.keyword().map_or(Token::Leaf(Term::Atom(name)), Token::Keyword),
        }
    }

    /// Whether what comes next is the right operand of `operator`, the current token.
    fn operand_follows(&mut self, operator: Operator) -> bool {
        let next = lex(self.text, self.at);
        let is_word = self.current.extent.of(self.text).starts_with(char::is_alphabetic);
        // `npc table steps ...` has a section, but `when \+ on` a condition.
        if !starts_term(next)
            || (is_word && self.section(next).is_some_and(|own| !self.yields(own)))
        {
            return false;
        }
        let roles = self.roles(next);
        let (Some(infix), None, false) = (roles.infix, roles.prefix, next.opens) else {
            return true;
        };
        // `- = x` and `table == X` compare an atom; `dynamic div/2` and `f(- =)` have an operand.
        let third = lex(self.text, next.extent.end);
        !starts_term(third)
            || (operator.priority > infix.left() && self.roles(third).infix.is_some())
    }

    /// The section that `lexeme` would start, if it stood where an operator could.
    pub fn section(&self, lexeme: Lexeme) -> Option<Section> {
        self.keyword.filter(|_| self.brackets.is_empty())?.section(lexeme.extent.of(self.text))
    }

    fn yields(&self, section: Section) -> bool {
        self.keyword.is_some_and(|keyword| section.yields(keyword))
    }

    /// The current word as a keyword, if it opens a declaration: if the start cannot be Prolog.
    fn keyword(&mut self) -> Option<Keyword> {
        if self.count > 0 || self.mode == Mode::Term {
            return None;
        }
        let keyword = Keyword::named(self.current.extent.of(self.text))?;
        let next = lex(self.text, self.at);
        let roles = self.roles(next);
        let is_head = starts_term(next)
            && next.extent.start > self.at
            && !matches!(next.kind, Kind::Open(_))
            && (roles.infix, roles.postfix) == (None, None);
        self.keyword = is_head.then_some(keyword);
        self.keyword
    }
}

fn starts_term(lexeme: Lexeme) -> bool {
    !matches!(
        lexeme.kind,
        Kind::Close(_) | Kind::Comma | Kind::Bar | Kind::FullStop | Kind::EndOfText
    )
}
