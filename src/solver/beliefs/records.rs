//! Beliefs as terms: for saves, for the host, and for explanations.

use std::sync::Arc;

use super::read::{Rows, pattern_of};
use super::store::{Note, Place, Sighting, Told, source, unsigned};
use crate::facts::{Row, Sight};
use crate::solver::{Access, Context, Fault, Looks, Machine, Viewpoint, with_value, without_value};
use crate::term::{Matched, Term, hash_text, mix};

/// All that one character believes, oldest first.
#[derive(Clone)]
pub(crate) struct Knowledge {
    pub name: Term,
    pub beliefs: Vec<Belief>,
}

#[derive(Clone)]
pub(crate) struct Belief {
    /// The fact, or for a denial `not(Fact)`.
    pub fact: Term,
    pub date: i64,
    pub told: Option<Told>,
    pub is_in_sight: bool,
}

impl Belief {
    pub fn source(&self) -> Term {
        source(self.told.as_ref())
    }

    /// Where it came from, as in "told by hobbs on tick 40, who saw it on tick 12".
    pub fn history(&self) -> String {
        let Some(Told { speaker, tick, origin, is_lie }) = &self.told else {
            return if self.is_in_sight {
                "in sight".into()
            } else {
                format!("seen on tick {}", self.date)
            };
        };
        let first = if origin == speaker {
            "who".into()
        } else {
            format!("and first by {}, who", origin.brief())
        };
        let how = if *is_lie { "made it up" } else { "saw it" };
        format!("told by {} on tick {tick}, {first} {how} on tick {}", speaker.brief(), self.date)
    }
}

impl Machine {
    fn belief_at(&self, number: u32, place: Place) -> Belief {
        let note = self.believer(number).note(place);
        let (fact, told) = (self.said_at(number, place), note.told.as_deref().cloned());
        Belief { fact, date: note.date(self.now), told, is_in_sight: note.sightings > 0 }
    }

    pub fn knowledge_of(&self, who: &Term) -> Knowledge {
        let all = |number| {
            self.believer(number)
                .places()
                .into_iter()
                .map(move |place| self.belief_at(number, place))
        };
        Knowledge {
            name: who.clone(),
            beliefs: self.find_believer(who).into_iter().flat_map(all).collect(),
        }
    }

    /// That of each character that has any, by name.
    pub fn all_knowledge(&self) -> Vec<Knowledge> {
        let mut names: Vec<&Term> = self.beliefs.by_name.keys().collect();
        names.sort_unstable();
        names
            .into_iter()
            .map(|name| self.knowledge_of(name))
            .filter(|own| !own.beliefs.is_empty())
            .collect()
    }

    /// Drops every belief of every character.
    pub fn dismiss_believers(&mut self) {
        let mut names: Vec<Term> = self.beliefs.by_name.keys().cloned().collect();
        names.sort_unstable();
        names.iter().for_each(|name| self.dismiss_believer(name));
    }

    /// Gives a character these beliefs in place of its own, and returns those that no `remember` covers.
    pub fn adopt_knowledge(
        &mut self,
        cx: &mut dyn Context,
        Knowledge { name, beliefs }: &Knowledge,
    ) -> Result<Vec<Term>, Fault> {
        self.dismiss_believer(name);
        let (number, mut dropped) = (self.make_believer(name), Vec::new());
        self.believer_mut(number).last_look = self.now;
        for belief in beliefs {
            if !self.adopt_belief(cx, (name, number), belief)? {
                dropped.push(belief.fact.clone());
            }
        }
        self.announce_beliefs(number);
        Ok(dropped)
    }

    fn adopt_belief(
        &mut self,
        cx: &mut dyn Context,
        (who, number): (&Term, u32),
        belief: &Belief,
    ) -> Result<bool, Fault> {
        let (fact, is_denial) = unsigned(&belief.fact);
        let Ok(id) = self.check_news(who, who, fact) else { return Ok(false) };
        // An `only` that has stopped holding, or cannot be proved with no game, takes no belief away.
        let covered =
            self.covering(cx, who, id).and_then(|own| self.cover(cx, (who, &own), fact.args()));
        let matching = self.predicates[id].remembers.iter().find_map(|number| {
            let rule = &self.beliefs.rules[*number as usize];
            Some((*number, rule.written.key.fingerprint_with(&rule.values(who, fact.args())?)))
        });
        let Some((rule, key)) = covered.ok().flatten().or(matching) else { return Ok(false) };
        let (told, sightings) =
            (belief.told.clone().map(Arc::new), u32::from(belief.is_in_sight && !is_denial));
        let note = Note { key, rule, date: belief.date, told, sightings, serial: 0 };
        self.check_room(1)?;
        self.with_keys(fact, |m, keys| {
            if m.find_belief(number, (id, is_denial), keys, key).is_none() {
                let place = m.shelve(number, (id, is_denial), keys, note);
                let sighting = Sighting { row: 0, real: 0, serial: m.beliefs.serial, place };
                m.believer_mut(number).loose.extend((sightings > 0).then_some(sighting));
            }
            Ok(true)
        })
    }

    /// A hash of all beliefs. Only the believers that have changed are read again.
    pub(in crate::solver) fn beliefs_checksum(&mut self) -> u64 {
        let mut sum = 0u64;
        for number in 0..self.beliefs.believers.len() as u32 {
            let believer = self.believer(number);
            let hash = believer.checksum.unwrap_or_else(|| {
                let places = believer.places().into_iter();
                let hash = places.map(|place| self.belief_hash(number, place)).reduce(mix);
                hash.map_or(0, |hash| mix(hash, believer.name.fingerprint()))
            });
            self.believer_mut(number).checksum = Some(hash);
            sum = sum.wrapping_add(hash);
        }
        sum
    }

    fn belief_hash(&self, number: u32, place: Place) -> u64 {
        let believer = self.believer(number);
        let (note, shelf) = (believer.note(place), &believer.shelves[place.shelf as usize]);
        let name = hash_text(self.text(self.predicates[shelf.predicate].name));
        let args = self
            .keys_at(number, place)
            .iter()
            .map(|key| self.facts.values.hash(*key, &self.facts.atoms));
        let told = note.told.iter().flat_map(|told| {
            [
                told.speaker.fingerprint(),
                told.origin.fingerprint(),
                told.tick as u64,
                told.is_lie.into(),
            ]
        });
        args.chain(told)
            .chain([note.date(i64::MIN) as u64, believer.is_denial(place).into()])
            .fold(name, mix)
    }

    /// The real facts of a remembered predicate that match.
    pub fn real_facts(&mut self, pattern: &Term) -> Result<Vec<Term>, Fault> {
        let (Some(id), mut rows) = (self.remembered(pattern), Rows::new()) else {
            return Ok(Vec::new());
        };
        let table = self.predicates[id].table;
        self.rows_like(table, &mut pattern_of(pattern), Row::is_live, &mut rows)?;
        Ok(rows.into_iter().map(|row| self.fact_in(id, table, row)).collect())
    }

    /// Whether a fact of a remembered predicate, or `not(Fact)`, holds in the real world.
    pub(super) fn is_real(&mut self, said: &Term) -> Result<bool, Fault> {
        let (fact, is_denial) = unsigned(said);
        let is_start = self.remembered(fact).is_some_and(|id| self.is_at_start(id, fact));
        let holds = match without_value(fact).filter(|_| is_start) {
            Some((name, _)) => self.real_facts(&with_value(&name, Term::Var(0)))?.is_empty(),
            None => !self.real_facts(fact)?.is_empty(),
        };
        Ok(holds != is_denial)
    }

    /// The character's beliefs that match, or for `not(Pattern)` its denials.
    pub fn beliefs_matching(&mut self, who: &Term, pattern: &Term) -> Result<Vec<Belief>, Fault> {
        let places = self.beliefs_like(
            who,
            pattern,
            Sight { generation: self.generation(), imagining: false },
        )?;
        Ok(places.into_iter().map(|(number, place)| self.belief_at(number, place)).collect())
    }

    /// What the character believes in place of a real fact, as it has the same key. `None` if the fact is
    /// not covered for it.
    pub fn beliefs_beside(
        &mut self,
        cx: &mut dyn Context,
        who: &Term,
        fact: &Term,
    ) -> Result<Option<Vec<Belief>>, Fault> {
        let Some(id) = self.remembered(fact) else { return Ok(None) };
        let cover = self.looking(Viewpoint::of(who.clone(), Access::Read), |m| {
            m.covering(cx, who, id).and_then(|own| m.cover(cx, (who, &own), fact.args()))
        })?;
        Ok(cover.map(|(_, key)| {
            let keyed = |number| {
                self.believer(number).keyed(key).into_iter().map(move |place| (number, place))
            };
            self.find_believer(who)
                .into_iter()
                .flat_map(keyed)
                .map(|(number, place)| self.belief_at(number, place))
                .collect()
        }))
    }

    /// What is so in place of a belief or a denial of this character's, in words, if it is false.
    pub fn correction(&mut self, who: &Term, said: &Term) -> Result<Option<String>, Fault> {
        const MOST_NAMED: usize = 3;
        if self.is_real(said)? {
            return Ok(None);
        }
        let (fact, mut truths) = (unsigned(said).0, self.truths_beside(who, unsigned(said).0)?);
        if truths.is_empty() {
            truths.extend(self.remembered(fact).and_then(|id| self.at_start(id, fact)));
        }
        let named: Vec<String> = truths.iter().take(MOST_NAMED).map(Term::brief).collect();
        Ok(Some(if named.is_empty() {
            "it is not so".into()
        } else {
            format!("really {}", named.join(", "))
        }))
    }

    /// The real facts that have the key that `fact` has for this character.
    fn truths_beside(&mut self, who: &Term, fact: &Term) -> Result<Vec<Term>, Fault> {
        let Some(id) = self.remembered(fact) else { return Ok(Vec::new()) };
        let rules = self.beliefs.rules.clone();
        let own =
            self.predicates[id].remembers.iter().map(|number| &rules[*number as usize].written);
        let fill = |term: &Term, values: &Matched| {
            term.substitute(|own| {
                values.get(own as usize).copied().flatten().cloned().unwrap_or(Term::Var(own))
            })
        };
        let key = { own }.find_map(|rule| {
            let mut values = Matched::new();
            (rule.who.match_into(who, &mut values) && rule.fact.match_into(fact, &mut values))
                .then(|| fill(&rule.key, &values))
        });
        let mut truths = Vec::new();
        for (key, rule) in
            key.iter().flat_map(|key| rules.iter().map(move |rule| (key, &rule.written)))
        {
            let mut values = Matched::new();
            if rule.who.match_into(who, &mut values) && rule.key.match_into(key, &mut values) {
                let more = self.real_facts(&fill(&rule.fact, &values))?;
                truths.extend(
                    more.into_iter().filter(|own| !truths.contains(own)).collect::<Vec<_>>(),
                );
            }
        }
        Ok(truths)
    }
}
