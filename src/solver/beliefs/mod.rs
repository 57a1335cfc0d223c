//! Beliefs: what characters know of the facts that a `remember` covers.
//!
//! Each believer has a table of its own for each such predicate, with the same columns as the real
//! one. So indexes, watches, bookmarks and imagined removals serve beliefs as they serve facts. A
//! believer's look-up reads its own table, and then the real rows that are not covered for it.
//!
//! | File | Job |
//! |---|---|
//! | `store` | One believer's tables, and the note that each row has |
//! | `read` | Look-ups through beliefs, and `believes` |
//! | `look` | Bringing beliefs into line with the character's own effects and its sight |
//! | `sight` | Finding what is in sight |
//! | `news` | `tell` and `forget` |
//! | `records` | Beliefs as terms, for saves and explanations |

mod look;
mod news;
mod read;
mod records;
mod sight;
mod store;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use look::Lessons;
pub(super) use read::Believed;
pub(crate) use records::{Belief, Knowledge};
pub(super) use store::Doubt;
pub(crate) use store::Told;

use super::{Access, Bindings, Condition, Context, Fault, Machine, PredId};
use crate::facts::TableId;
use crate::term::{Matched, Term};
use store::Believer;

/// The hook of `tell/3` and `forget/2`. They reach NPCs, so the [`Context`] answers it.
pub(crate) const INFORM: u32 = 1 << 29;
/// The hook of `believes` and of [`HELPERS`].
pub(super) const HOOK: u32 = INFORM + 1;
/// In an imagined world, whether the hearer would take the news: `'$takes'(Speaker, Hearer, Fact)`.
pub(crate) const TAKES: &str = "$takes";
/// What the hearer would then stop believing: `'$displaces'(Hearer, Fact, Old)`.
pub(crate) const DISPLACES: &str = "$displaces";
/// Holds while an action's effects are only imagined.
pub(crate) const IMAGINING: &str = "$imagining";
pub(super) const HELPERS: [(&str, usize); 5] =
    [(TAKES, 3), (DISPLACES, 3), (IMAGINING, 0), ("$recall", 2), ("$covered", 1)];

/// One `remember` declaration. Its parts share one numbering of variables.
pub(crate) struct Remember {
    pub fact: Term,
    pub who: Term,
    pub when: Option<Condition>,
    pub only: Option<Condition>,
    /// A small term, with no variables but those of `fact` and `who`.
    pub key: Term,
    pub lasts: Option<i64>,
    pub variables: u32,
}

/// A [`Remember`], and what follows from its text.
struct Rule {
    written: Remember,
    predicate: PredId,
    /// Its `only` is about the fact, and not about the character alone.
    tests_fact: bool,
    /// For a character that it applies to, it covers every fact of the predicate.
    is_whole: bool,
    /// It applies to every character.
    is_for_all: bool,
}

/// The numbers of the rules of one predicate that apply to one character, in order.
type Covering = SmallVec<[u32; 4]>;

#[derive(Clone, Default)]
pub(super) struct Beliefs {
    rules: Vec<Arc<Rule>>,
    believers: Vec<Believer>,
    by_name: FxHashMap<Term, u32>,
    /// Places among `believers` that nobody has, and empty tables by their arity.
    vacant: Vec<u32>,
    spare_tables: FxHashMap<usize, Vec<TableId>>,
    /// The last [`store::Note::serial`].
    serial: u64,
    /// The script's `believes/2`, unless the author has one. Its own table holds only what is imagined.
    pub believes: Option<PredId>,
    /// The NPC that runs a test, which reads the real world.
    tester: Option<Term>,
    /// For each predicate, whether a reaction may be waiting for `noticed` of it, and for `missed`.
    awaited: FxHashMap<PredId, [bool; 2]>,
    /// When present, gets each pattern that the viewer looks up among its beliefs.
    consulted: Option<Vec<Term>>,
}

impl Rule {
    fn new(written: Remember, predicate: PredId) -> Rule {
        let Remember { fact, who, only, .. } = &written;
        let is_whos = |variable: &u32| who.occurrences().any(|own| own == *variable);
        let variables = fact.variables();
        let tests_fact = only.as_ref().is_some_and(|only| {
            only.variables.iter().any(|own| variables.contains(own) && !is_whos(own))
        });
        let is_general = variables.len() == fact.args().len()
            && fact.args().iter().all(|arg| matches!(arg, Term::Var(own) if !is_whos(own)));
        let is_for_all = matches!(who, Term::Var(_)) && only.is_none();
        Rule { written, predicate, tests_fact, is_whole: is_general && !tests_fact, is_for_all }
    }

    /// The values that make it about this character and the fact with these arguments.
    #[inline]
    fn values<'a>(&self, who: &'a Term, args: &'a [Term]) -> Option<Matched<'a>> {
        let mut values = Matched::from_elem(None, self.written.variables as usize);
        let mut pairs = self.written.fact.args().iter().zip(args).chain([(&self.written.who, who)]);
        pairs.all(|(pattern, value)| pattern.match_into(value, &mut values)).then_some(values)
    }

    /// Bindings in which only the character's name has a value.
    fn bindings(&self, who: &Term) -> Option<Bindings> {
        self.values(who, &[]).map(|values| bindings_of(&values))
    }
}

fn bindings_of(values: &Matched) -> Bindings {
    Bindings::with(values.iter().map(|value| value.cloned()), Vec::new())
}

impl Machine {
    /// Adds `believes`, `tell` and `forget` to the library. A script with no `remember` has none of them.
    pub fn allow_beliefs(&mut self) {
        let hooks = [
            ("believes", 2, HOOK),
            ("believes", 4, HOOK),
            ("tell", 3, INFORM),
            ("forget", 2, INFORM),
        ];
        for (name, arity, hook) in hooks {
            self.define_hook(name, arity, hook);
            let own = self.predicate(&name.into(), arity);
            self.predicates.unlink(own);
        }
    }

    /// Makes `believes/2` a predicate that a search can imagine changing, unless the script defines it.
    pub fn let_plans_change_beliefs(&mut self) -> Result<(), Fault> {
        let id = self.predicate(&"believes".into(), 2);
        if !self.predicates[id].defined {
            (self.beliefs.believes, self.predicates[id].hidden) = (Some(id), true);
            self.declare(id, false)?;
        }
        Ok(())
    }

    /// The predicate of [`Machine::let_plans_change_beliefs`].
    pub fn believes(&self) -> Option<PredId> {
        self.beliefs.believes
    }

    pub fn add_remember(&mut self, id: PredId, remember: Remember) {
        self.predicates[id].remembers.push(self.beliefs.rules.len() as u32);
        self.beliefs.rules.push(Arc::new(Rule::new(remember, id)));
        for believer in &mut self.beliefs.believers {
            believer.unsettle();
            believer.views = None;
        }
        self.predicates[id].hidden = true;
        self.predicates.rules_generation += 1;
        self.predicates.unlink(id);
        self.facts.changes.change_everything();
    }

    /// Says which of `noticed` and `missed` are worth sending for each remembered predicate.
    pub fn await_sights(&mut self, is_awaited: impl Fn(&Term) -> [bool; 2]) {
        let Beliefs { rules, awaited, .. } = &mut self.beliefs;
        for rule in rules {
            let (all, own) =
                (awaited.entry(rule.predicate).or_default(), is_awaited(&rule.written.fact));
            *all = [all[0] | own[0], all[1] | own[1]];
        }
    }

    /// Whether the scripts have a `remember`.
    #[inline(always)]
    pub fn has_beliefs(&self) -> bool {
        !self.beliefs.rules.is_empty()
    }

    #[inline(always)]
    pub fn is_remembered(&self, id: PredId) -> bool {
        !self.predicates[id].remembers.is_empty()
    }

    /// Names the one NPC that no `remember` applies to.
    pub fn set_tester(&mut self, name: Option<Term>) {
        self.beliefs.tester = name;
    }

    fn covering(
        &mut self,
        cx: &mut dyn Context,
        who: &Term,
        id: PredId,
    ) -> Result<Covering, Fault> {
        let mut covering = Covering::new();
        if self.beliefs.tester.as_ref() == Some(who) {
            return Ok(covering);
        }
        for index in 0..self.predicates[id].remembers.len() {
            let number = self.predicates[id].remembers[index];
            if self.beliefs.rules[number as usize].is_for_all || self.applies(cx, number, who)? {
                covering.push(number);
            }
        }
        Ok(covering)
    }

    #[inline(never)]
    fn applies(&mut self, cx: &mut dyn Context, number: u32, who: &Term) -> Result<bool, Fault> {
        let rule = self.beliefs.rules[number as usize].clone();
        match rule.values(who, &[]) {
            Some(values) if !rule.tests_fact => self.passes_only(cx, &rule, &values),
            values => Ok(values.is_some()),
        }
    }

    fn passes_only(
        &mut self,
        cx: &mut dyn Context,
        rule: &Rule,
        values: &Matched,
    ) -> Result<bool, Fault> {
        let Some(only) = &rule.written.only else { return Ok(true) };
        self.through(0, |m| m.prove(cx, only, &mut bindings_of(values), Access::Read))
    }

    fn is_whole(&self, covering: &Covering) -> bool {
        covering.iter().any(|number| self.beliefs.rules[*number as usize].is_whole)
    }

    /// The first of `covering` that covers the fact with these arguments, and the hash of the fact's key.
    fn cover(
        &mut self,
        cx: &mut dyn Context,
        (who, covering): (&Term, &[u32]),
        args: &[Term],
    ) -> Result<Option<(u32, u64)>, Fault> {
        for &number in covering {
            let rule = &self.beliefs.rules[number as usize];
            let Some(values) = rule.values(who, args) else { continue };
            let key = rule.written.key.fingerprint_with(&values);
            if !rule.tests_fact || self.passes_only(cx, &rule.clone(), &values)? {
                return Ok(Some((number, key)));
            }
        }
        Ok(None)
    }
}
