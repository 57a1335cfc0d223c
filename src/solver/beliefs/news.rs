//! `tell` and `forget`.

use std::sync::Arc;

use super::read::is_like;
use super::store::{Note, Place, Told, signal, unsigned};
use crate::facts::Sight;
use crate::solver::{Access, Context, Fault, Looks, Machine, PredId, Viewpoint};
use crate::term::Term;

/// The work of weighing a piece of news, besides that of proving what is in sight.
const WORK_FOR_NEWS: u64 = 16;

/// A fact or a denial, as one character would keep it.
struct Topic<'a> {
    predicate: PredId,
    fact: &'a Term,
    is_denial: bool,
    rule: u32,
    key: u64,
}

impl Machine {
    /// Checks that `tell` can be given these arguments.
    pub fn check_news(
        &mut self,
        speaker: &Term,
        hearer: &Term,
        said: &Term,
    ) -> Result<PredId, Fault> {
        if let Some(open) = [speaker, hearer, said].into_iter().find(|own| !own.is_ground()) {
            let message =
                format!("tell needs a value for each variable, and {} has none", open.brief());
            let help = "bind it first, as in believes(Who, at(key, Room)), tell(Who, Other, at(key, Room))";
            return Err(Fault::script("unbound-news", message, help.into()));
        }
        let fact = unsigned(said).0;
        let id = self.remembered(fact).filter(|id| {
            let mut rules = self.predicates[*id].remembers.iter();
            rules.any(|rule| self.beliefs.rules[*rule as usize].written.fact.matches(fact))
        });
        let id = id.ok_or_else(|| {
            let message = format!("no remember covers {}, so it cannot be told", fact.brief());
            let help =
                "everyone knows the truth of such a fact; a remember declaration makes it a belief";
            Fault::script("not-remembered", message, help.into())
        })?;
        if self.is_quantity(id) {
            crate::solver::name_and_value(fact)?;
        }
        Ok(id)
    }

    /// How `who` would keep `said`, unless it is not covered for that character.
    fn topic<'a>(
        &mut self,
        cx: &mut dyn Context,
        who: &Term,
        said: &'a Term,
    ) -> Result<Option<Topic<'a>>, Fault> {
        let (fact, is_denial) = unsigned(said);
        let Some(predicate) = self.remembered(fact).filter(|_| fact.is_ground()) else {
            return Ok(None);
        };
        self.note_signal(signal(who));
        let covering = self.covering(cx, who, predicate)?;
        let cover = self.cover(cx, (who, &covering), fact.args())?;
        Ok(cover.map(|(rule, key)| Topic { predicate, fact, is_denial, rule, key }))
    }

    /// The character's belief in the fact, or with `is_denial` its denial of it.
    fn place_of(
        &mut self,
        who: &Term,
        topic: &Topic,
        is_denial: bool,
    ) -> Result<Option<(u32, Place)>, Fault> {
        let Some(number) = self.find_believer(who) else { return Ok(None) };
        let kind = (topic.predicate, is_denial);
        self.with_keys(topic.fact, |m, keys| {
            Ok(m.find_belief(number, kind, keys, topic.key).map(|place| (number, place)))
        })
    }

    /// The date and the source that `said` has when `speaker` says it.
    fn provenance(
        &mut self,
        cx: &mut dyn Context,
        speaker: &Term,
        said: &Term,
    ) -> Result<(i64, Told), Fault> {
        let told = Told {
            speaker: speaker.clone(),
            tick: self.now,
            origin: speaker.clone(),
            is_lie: false,
        };
        let Some(topic) = self.topic(cx, speaker, said)? else {
            // One who has no beliefs about it knows the truth.
            let (fact, is_denial) = unsigned(said);
            return Ok((self.now, Told { is_lie: self.is_real(fact)? == is_denial, ..told }));
        };
        // What is at its start is in no view, as it is no fact.
        if self.is_at_start(topic.predicate, said)
            && self.is_real(said)?
            && self.is_in_sight(cx, speaker, &topic)?
        {
            return Ok((self.now, told));
        }
        let Some((number, place)) = self.place_of(speaker, &topic, topic.is_denial)? else {
            return Ok((self.now, Told { is_lie: true, ..told }));
        };
        let note = self.believer(number).note(place);
        Ok((
            note.date(self.now),
            match note.told.as_deref() {
                Some(Told { origin, is_lie, .. }) => {
                    Told { origin: origin.clone(), is_lie: *is_lie, ..told }
                }
                None => told,
            },
        ))
    }

    /// Whether the fact, true or not, is in the character's sight.
    fn is_in_sight(
        &mut self,
        cx: &mut dyn Context,
        who: &Term,
        Topic { predicate, fact, .. }: &Topic,
    ) -> Result<bool, Fault> {
        self.looking(Viewpoint::of(who.clone(), Access::Read), |m| {
            for number in m.covering(cx, who, *predicate)? {
                let rule = m.beliefs.rules[number as usize].clone();
                if m.patterns_in_sight(cx, &rule, who)?.iter().any(|own| is_like(own, fact.args()))
                    && m.cover(cx, (who, &[number]), fact.args())?.is_some()
                {
                    return Ok(!(m.has_hide_for(*predicate, who) && m.is_hidden_fact(cx, fact)?));
                }
            }
            Ok(false)
        })
    }

    /// The news as the hearer would keep it, unless the hearer would not take it.
    fn weigh_news<'a>(
        &mut self,
        cx: &mut dyn Context,
        speaker: &Term,
        hearer: &Term,
        said: &'a Term,
    ) -> Result<Option<(Topic<'a>, Note)>, Fault> {
        self.check_news(speaker, hearer, said)?;
        self.charge(WORK_FOR_NEWS)?;
        let Some(topic) = self.topic(cx, hearer, said)? else { return Ok(None) };
        let note = Note { key: topic.key, rule: topic.rule, date: self.now, ..Note::default() };
        if speaker == hearer {
            return Ok(Some((topic, note)));
        }
        // Which is the newer depends on the tick.
        self.facts.changes.note_expiry(self.now.saturating_add(1));
        let (date, told) = self.provenance(cx, speaker, said)?;
        let denial = self.place_of(hearer, &topic, true)?.map(|(_, place)| place);
        let knows_better =
            self.find_believer(hearer).map(|number| self.believer(number)).is_some_and(|own| {
                let rivals =
                    own.keyed(topic.key).into_iter().filter(|place| !own.is_denial(*place));
                rivals.chain(denial).any(|place| own.note(place).date(self.now) >= date)
            });
        let is_refused = knows_better
            || (told.is_lie && told.origin == *hearer)
            || (topic.is_denial && self.place_of(hearer, &topic, false)?.is_none())
            || self.is_in_sight(cx, hearer, &topic)?;
        Ok((!is_refused).then(|| (topic, Note { date, told: Some(Arc::new(told)), ..note })))
    }

    pub(super) fn would_take(
        &mut self,
        cx: &mut dyn Context,
        speaker: &Term,
        hearer: &Term,
        said: &Term,
    ) -> Result<bool, Fault> {
        self.through(0, |m| Ok(m.weigh_news(cx, speaker, hearer, said)?.is_some()))
    }

    /// What a believer would drop on taking news of this date: what says the same, and what it rules out.
    fn outdated(
        &mut self,
        who: &Term,
        topic: &Topic,
        date: i64,
    ) -> Result<Vec<(u32, Place)>, Fault> {
        let mut places = vec![self.place_of(who, topic, false)?, self.place_of(who, topic, true)?];
        if let Some(number) = self.find_believer(who).filter(|_| !topic.is_denial) {
            let believer = self.believer(number);
            let is_outdated =
                |place: &Place| !believer.is_denial(*place) || believer.note(*place).date <= date;
            places.extend(
                believer
                    .keyed(topic.key)
                    .into_iter()
                    .filter(is_outdated)
                    .map(|place| Some((number, place))),
            );
        }
        let mut places: Vec<_> = places.into_iter().flatten().collect();
        places.sort_unstable_by_key(|(number, place)| self.believer(*number).note(*place).serial);
        places.dedup();
        Ok(places)
    }

    /// What the hearer would stop believing if it took `said` as today's news.
    pub(super) fn displaced(
        &mut self,
        cx: &mut dyn Context,
        hearer: &Term,
        said: &Term,
    ) -> Result<Vec<Term>, Fault> {
        let Some(topic) = self.through(0, |m| m.topic(cx, hearer, said))? else {
            return Ok(Vec::new());
        };
        let old = self
            .outdated(hearer, &topic, self.now)?
            .into_iter()
            .map(|(number, place)| self.said_at(number, place));
        Ok(old.filter(|old| old != said).collect())
    }

    /// Passes news on, and says whether the hearer has taken it.
    pub fn tell(
        &mut self,
        cx: &mut dyn Context,
        speaker: &Term,
        hearer: &Term,
        said: &Term,
    ) -> Result<bool, Fault> {
        let Some((topic, note)) = self.through(0, |m| m.weigh_news(cx, speaker, hearer, said))?
        else {
            return Ok(false);
        };
        self.check_room(1)?;
        let outdated = self.outdated(hearer, &topic, note.date)?;
        let number = self.make_believer(hearer);
        self.with_keys(topic.fact, |m, keys| {
            let same = m.find_belief(number, (topic.predicate, topic.is_denial), keys, topic.key);
            // To be given what one can see anyway changes nothing.
            if same.is_none_or(|same| m.believer(number).note(same).sightings == 0)
                || note.told.is_some()
            {
                m.look_again_for(number, topic.predicate, topic.fact);
                for (_, place) in outdated {
                    if m.unshelve(number, place).sightings > 0 {
                        m.believer_mut(number).unsettle();
                    }
                }
                m.shelve(number, (topic.predicate, topic.is_denial), keys, note);
                m.announce_beliefs(number);
            }
            Ok(true)
        })
    }

    /// Drops the beliefs that match `pattern` and their denials, or for `not(Pattern)` the denials alone. It
    /// gives the characters that have lost any.
    pub fn forget(&mut self, who: &Term, pattern: &Term) -> Result<Vec<Term>, Fault> {
        let sight = Sight { generation: self.generation(), imagining: false };
        let mut places = self.beliefs_like(who, pattern, sight)?;
        if !unsigned(pattern).1 {
            places.extend(self.beliefs_like(
                who,
                &Term::compound("not", [pattern.clone()]),
                sight,
            )?);
        }
        let mut believers = Vec::new();
        for (number, place) in places {
            self.unshelve(number, place);
            believers.push(number);
        }
        believers.sort_unstable();
        believers.dedup();
        for &number in &believers {
            self.believer_mut(number).unsettle();
            self.announce_beliefs(number);
        }
        Ok(believers.into_iter().map(|number| self.believer(number).name.clone()).collect())
    }
}
