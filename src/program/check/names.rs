//! A name that is written in one place only, and is one letter from an NPC's or a room's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Survey, predicate};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::key;
use crate::syntax::{Keyword, Section};
use crate::term::{Atom, CONS, Node, Term};

/// The arguments that name rooms and people, in `library(rooms)` or by custom.
const ROOMS: [(&str, usize, usize); 6] = [
    ("exit", 3, 0),
    ("exit", 3, 2),
    ("one_way", 3, 0),
    ("one_way", 3, 2),
    ("room", 1, 0),
    ("place", 1, 0),
];
const PEOPLE: [(&str, usize, usize); 2] = [("person", 1, 0), ("player", 1, 0)];
/// How many pairs of names are compared, and how many of those that are near are looked into.
const MOST_COMPARED: usize = 200_000;
const MOST_DOUBTED: usize = 20;

/// An argument of a predicate: its name, its arity and the position.
type Column = (Atom, usize, usize);

/// Where the author's text has each name that stands as an argument.
#[derive(Default)]
pub(in crate::program) struct Mentions(FxHashMap<Atom, Mention>);

struct Mention {
    first: Span,
    count: u32,
    /// The one argument in which it stands, unless there are several.
    column: Option<Column>,
}

impl Mentions {
    pub fn add(&mut self, node: &Node) {
        let mut holders: smallvec::SmallVec<[(&Term, usize); 8]> = Default::default();
        for (term, part) in node.term.subterms(|_| true).zip(0..) {
            while holders.last().is_some_and(|(holder, next)| *next == holder.args().len()) {
                holders.pop();
            }
            if let Some((holder, next)) = holders.last_mut() {
                if let (Term::Atom(name), Some((functor, arity))) = (term, holder.functor()) {
                    self.count(name, (functor, arity, *next), || node.span_of(part));
                }
                *next += 1;
            }
            holders.extend((!term.args().is_empty()).then_some((term, 0)));
        }
    }

    fn count(
        &mut self,
        name: &Atom,
        (functor, arity, at): (&Atom, usize, usize),
        span: impl FnOnce() -> Span,
    ) {
        if let Some(known) = self.0.get_mut(name) {
            known.count = known.count.saturating_add(1);
            known.column.take_if(|own| (&own.0, own.1, own.2) != (functor, arity, at));
        } else if !name.contains(|letter: char| letter.is_ascii_digit()) {
            self.0.insert(
                name.clone(),
                Mention { first: span(), count: 1, column: Some((functor.clone(), arity, at)) },
            );
        }
    }
}

pub(super) fn check(survey: &mut Survey, Mentions(mentions): &Mentions) {
    let columns = |all: &[(&str, usize, usize)], survey: &mut Survey| -> FxHashSet<Atom> {
        all.iter()
            .flat_map(|(name, arity, at)| values(survey, &((*name).into(), *arity, *at)))
            .collect()
    };
    let (rooms, mut people) = (columns(&ROOMS, survey), columns(&PEOPLE, survey));
    people.extend(npcs(survey));
    let mut known: Vec<&Atom> =
        rooms.iter().chain(&people).filter(|name| name.char_count() >= 3).collect();
    known.retain(|name| !name.contains(|letter: char| letter.is_ascii_digit()));
    known.sort_unstable();
    let mut rare: Vec<(&Atom, &Mention)> =
        mentions.iter().filter(|(_, own)| own.column.is_some()).collect();
    rare.sort_unstable_by_key(|(name, own)| (own.first, *name));
    let mut doubted = 0;
    for (name, mention) in rare.into_iter().take(MOST_COMPARED / known.len().max(1)) {
        // Two rooms may be alike, but then each has more to it than one exit, or a short name.
        let is_better_known =
            |own: &Mention| own.count > 1 || (own.first < mention.first && name.char_count() >= 6);
        let is_meant = |other: &&&Atom| {
            is_one_letter_from(name, other)
                && !people.contains(name)
                && (!rooms.contains(name)
                    || (mention.count == 1 && mentions.get(**other).is_some_and(is_better_known)))
        };
        let (Some(&meant), Some(column)) = (known.iter().find(is_meant), &mention.column) else {
            continue;
        };
        doubted += 1;
        if doubted > MOST_DOUBTED {
            return;
        }
        let (kind, kin) =
            if people.contains(meant) { ("character", &people) } else { ("room", &rooms) };
        if !survey.report.is_full()
            && !is_defined(survey, name)
            && is_out_of_place((name, meant), &values(survey, column), kin)
        {
            let [name, shown] = [name, meant].map(|own| Term::Atom(own.clone()).brief());
            survey.report.add(
                Diagnostic::warning("misspelt-name", format!("{name} is one letter from the {kind} {shown}"))
                    .label(mention.first, "nothing else has this name")
                    .help(format!("did you mean {shown}? If it is something else, say so in another fact, such as thing({name})")),
            );
        }
    }
}

/// Whether a column that has these `values` is one in which `meant`, or others of its `kin`, would stand.
fn is_out_of_place((name, meant): (&Atom, &Atom), values: &[Atom], kin: &FxHashSet<Atom>) -> bool {
    let others = || values.iter().filter(|other| *other != name);
    if others().next().is_none() {
        // Such as `called(ada, 'Ada')` and `plural(guard, guards)`.
        let is_form = name.eq_ignore_ascii_case(meant) || name.strip_suffix('s') == Some(meant);
        // With nothing else to go by, a word as short as `duck` beside `dock` is likely meant.
        return !values.is_empty() && !is_form && name.char_count() > 4;
    }
    // Beside `at(carl, yard)` and `at(hay, barn)`, `at(cart, barn)` is no slip.
    let is_akin =
        |other: &Atom| kin.contains(other) || kin.iter().any(|own| is_one_letter_from(other, own));
    others().any(|other| kin.contains(other)) && (!values.contains(meant) || others().all(is_akin))
}

/// Whether it names a predicate, an action, a script or a quantity.
fn is_defined(survey: &Survey, name: &Atom) -> bool {
    let text = &survey.program.text;
    let keys =
        text.defined.keys().chain(&text.implied).chain(&text.action_keys).chain(&text.script_keys);
    keys.chain(&text.quantities).any(|key| key.0 == *name)
}

/// The names that facts have in a column.
fn values(survey: &mut Survey, (name, arity, at): &Column) -> Vec<Atom> {
    if !survey.program.text.stated.contains(&(name.clone(), *arity)) {
        return Vec::new();
    }
    let id = predicate(survey.machine, &(name.clone(), *arity));
    let clauses = survey.machine.clauses(id).unwrap_or_default();
    clauses.iter().filter_map(|(head, _)| atom(&head.args()[*at])).collect()
}

fn atom(term: &Term) -> Option<Atom> {
    if let Term::Atom(name) = term { Some(name.clone()) } else { None }
}

/// The names of `npc` declarations, and those that a `when` takes from facts or from a list.
fn npcs(survey: &mut Survey) -> Vec<Atom> {
    let mut names = Vec::new();
    for declared in survey.authors(Keyword::Npc) {
        let (head, when) =
            (&declared.head.term, declared.section(Section::When).map(Node::sequence));
        names.extend(atom(head));
        let position = |goal: &Node| goal.term.args().iter().position(|own| own == head);
        let Some((at, goal)) = when.iter().flatten().find_map(|goal| Some((position(goal)?, goal)))
        else {
            continue;
        };
        match (goal.term.args(), key(goal)) {
            ([_, list], _) if list.is(CONS, 2) => {
                names.extend(list.list_parts().0.into_iter().filter_map(atom))
            }
            (_, Some((name, arity))) => names.extend(values(survey, &(name, arity, at))),
            _ => {}
        }
    }
    names
}

/// Short words that differ in their first letter are mostly other words, as `hall` and `wall` are.
/// So are `cell_a` and `cell_b`.
fn is_one_letter_from(name: &Atom, other: &Atom) -> bool {
    let (length, others) = (name.char_count(), other.char_count());
    if length.abs_diff(others) > 1 || name == other || length.max(others) > 64 {
        return false;
    }
    let is_lettered = |name: &str| name.split('_').any(|word| word.chars().count() == 1);
    let starts_alike = name.chars().next() == other.chars().next();
    name.eq_ignore_ascii_case(other)
        || (length.max(others) >= if starts_alike { 4 } else { 6 }
            && !is_lettered(name)
            && strsim::osa_distance(name, other) == 1)
}
