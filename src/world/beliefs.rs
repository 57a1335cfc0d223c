//! The host's dealings with what characters believe.

use super::World;
use crate::agent::Game;
use crate::diagnostic::Diagnostic;
use crate::solver::Belief;
use crate::term::Term;

/// A belief, where it came from, and what is so in its place if it is false.
#[cfg(feature = "tools")]
type Row = (Term, String, Option<String>);

impl World {
    /// What a character believes, oldest first, each as `believes(Who, Fact, Source, Date)`.
    ///
    /// `Fact` is `not(F)` for a fact that it knows to be false. `Source` is `seen` or `told(Speaker)`, and
    /// `Date` is the tick on which the fact was last seen, or was made up.
    ///
    /// ```
    /// use npc::{Term, World};
    ///
    /// let script = ":- dynamic(at/2).  remember at(Thing, _) about Thing.  npc ann.";
    /// let mut world = World::from_source("inn.npc", script)?;
    /// let (ann, news) = (Term::atom("ann"), world.parse("at(wolf, wood)")?);
    /// assert!(world.tell(&mut (), &"bob".into(), &ann, &news)?);
    /// assert_eq!(world.beliefs(&ann), [world.parse("believes(ann, at(wolf, wood), told(bob), 0)")?]);
    ///
    /// world.forget(&ann, &world.parse("at(wolf, _)")?)?;
    /// assert!(world.beliefs(&ann).is_empty());
    /// # Ok::<(), npc::Diagnostics>(())
    /// ```
    pub fn beliefs(&self, who: &Term) -> Vec<Term> {
        let term = |belief: Belief| {
            let (source, date) = (belief.source(), belief.date.into());
            Term::compound("believes", [who.clone(), belief.fact, source, date])
        };
        self.machine.knowledge_of(who).beliefs.into_iter().map(term).collect()
    }

    /// Does what `tell(Speaker, Hearer, Fact)` does in a script, and says whether the hearer has taken the
    /// news. `game` answers the host predicates that say what is in the hearer's sight.
    ///
    /// With one name for the speaker and the hearer it plants a belief, as if that character had seen the fact.
    pub fn tell(
        &mut self,
        game: &mut dyn Game,
        speaker: &Term,
        hearer: &Term,
        fact: &Term,
    ) -> Result<bool, Diagnostic> {
        let goal = Term::compound("tell", [speaker.clone(), hearer.clone(), fact.clone()]);
        self.serve(Some(game), |machine, session| session.inform(machine, &goal))
    }

    /// Drops the beliefs and the denials that match `pattern`, of each character that matches `who`. What is
    /// in a character's sight comes back at its next look.
    pub fn forget(&mut self, who: &Term, pattern: &Term) -> Result<(), Diagnostic> {
        self.check_facts(Some(pattern).filter(|pattern| !pattern.is("not", 1)))?;
        let goal = Term::compound("forget", [who.clone(), pattern.clone()]);
        self.serve(None, |machine, session| session.inform(machine, &goal)).map(drop)
    }

    /// A row for each of a character's beliefs and denials. `None` if the scripts have no `remember`.
    #[cfg(feature = "tools")]
    pub(crate) fn beliefs_and_truth(&mut self, who: &Term) -> Result<Option<Vec<Row>>, Diagnostic> {
        self.inspect(None, |machine, _| {
            machine.allow(u64::MAX, crate::limits::Limit::TurnWork);
            let beliefs = machine.has_beliefs().then(|| machine.knowledge_of(who).beliefs);
            let row = |belief: Belief| {
                let (history, truth) = (belief.history(), machine.correction(who, &belief.fact)?);
                Ok((belief.fact, history, truth))
            };
            beliefs.map(|all| all.into_iter().map(row).collect::<Result<_, _>>()).transpose()
        })
    }
}
