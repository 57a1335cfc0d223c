//! The predicates by which a script shapes the game, asked as the player sees the world.

use std::collections::BTreeMap;

use super::reading::MOST_READINGS;
use super::words;
use crate::diagnostic::Diagnostic;
use crate::term::Term;
use crate::world::World;

pub struct Hooks<'a> {
    pub world: &'a mut World,
    pub player: &'a Term,
}

impl Hooks<'_> {
    pub fn defines(&mut self, name: &str, arity: usize) -> bool {
        self.world.defines(name, arity)
    }

    /// The arguments in each solution of `name(arguments...)`, if the script defines it.
    fn solutions(
        &mut self,
        name: &str,
        arguments: Vec<Term>,
        most: usize,
    ) -> Result<Vec<Vec<Term>>, Diagnostic> {
        if !self.defines(name, arguments.len()) {
            return Ok(Vec::new());
        }
        let answers = self.world.query(&Term::compound(name, arguments)).seen_by(self.player);
        answers.take(most).map(|answer| Ok(answer?.term().args().to_vec())).collect()
    }

    /// The last argument in each solution of `name(inputs..., _)`.
    pub fn all(&mut self, name: &str, inputs: &[Term]) -> Result<Vec<Term>, Diagnostic> {
        let found = self.solutions(name, [inputs, &[Term::Var(0)]].concat(), MOST_READINGS)?;
        Ok(found.into_iter().filter_map(|mut arguments| arguments.pop()).collect())
    }

    /// The last argument in the first of them.
    pub fn first(&mut self, name: &str, inputs: &[Term]) -> Result<Option<Term>, Diagnostic> {
        let found = self.solutions(name, [inputs, &[Term::Var(0)]].concat(), 1)?;
        Ok(found.concat().pop())
    }

    /// Everyone can be spoken to, unless the script defines `in_earshot/1`.
    pub fn is_in_earshot(&mut self, other: &Term) -> Result<bool, Diagnostic> {
        Ok(!self.defines("in_earshot", 1)
            || !self.solutions("in_earshot", vec![other.clone()], 1)?.is_empty())
    }

    /// Each synonym, and the verb that it stands for.
    pub fn synonyms(&mut self) -> Result<Vec<[Vec<String>; 2]>, Diagnostic> {
        let phrase = |term: &Term| match term.as_list() {
            Some(items) => items.into_iter().map(words::of_term).collect(),
            None => words::of_term(term).map(|words| vec![words]),
        };
        let pairs = self.solutions("verb", vec![Term::Var(1), Term::Var(0)], MOST_READINGS)?;
        let pair = |own: &Vec<Term>| Some([phrase(&own[0])?.concat(), phrase(&own[1])?.concat()]);
        Ok(pairs.iter().filter_map(pair).collect())
    }

    /// The actions of `actor` that the player may type: each name with its numbers of arguments
    /// after the actor.
    pub fn verbs(&mut self, actor: &Term) -> Result<BTreeMap<String, Vec<usize>>, Diagnostic> {
        let mut verbs = BTreeMap::<_, Vec<_>>::new();
        for head in self.world.actions() {
            if let Some((name, [own, rest @ ..])) = head.parts()
                && (!own.is_ground() || own == actor)
            {
                let arities = verbs.entry(name.to_owned()).or_default();
                arities.extend((!arities.contains(&rest.len())).then_some(rest.len()));
            }
        }
        let kept = self.all("npc_only", &[])?;
        for own in kept.iter().flat_map(|own| own.as_list().unwrap_or_else(|| vec![own])) {
            let name = if own.is("/", 2) { own.args()[0].name() } else { own.name() };
            name.into_iter().for_each(|name| _ = verbs.remove(name));
        }
        Ok(verbs)
    }

    /// The first words of the script's `free_command/2`, leaving out abbreviations.
    pub fn free_verbs(&mut self) -> Vec<String> {
        let head = Term::compound("free_command", [Term::Var(0), Term::Var(1)]);
        let goal = Term::compound("clause", [head, Term::Var(2)]);
        let first_word = |clause: &Term| {
            let words = clause.args().first()?.args().first()?;
            Some(words.args().first()?.as_text()?.to_owned()).filter(|word| word.len() > 2)
        };
        let mut verbs: Vec<_> =
            self.world.query(&goal).flatten().filter_map(|one| first_word(one.term())).collect();
        verbs.sort();
        verbs.dedup();
        verbs
    }
}
