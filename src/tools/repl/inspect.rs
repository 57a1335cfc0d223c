//! The commands that look at the world and change nothing.

use super::scan;
use super::session::{Done, Session};
use crate::agent::Queue;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::term::Term;
use crate::tools::plan::{self, Request};
use crate::tools::text::{Colour, clip, nearest};
use crate::tools::trace::{brief, briefs};

impl Session<'_> {
    /// Reads the name of an NPC that exists, or of the player.
    pub fn npc(&mut self, text: &str) -> Result<Term, Diagnostics> {
        let npc = plan::name(self.world, text)?;
        let npcs = self.world.npcs();
        if npcs.contains(&npc) || self.world.player().as_ref() == Some(&npc) {
            return Ok(npc);
        }
        let names = npcs.iter().map(|npc| self.world.write(npc));
        let help =
            match nearest(text, names.clone()).or(names.clone().find(|n| n.starts_with(text))) {
                Some(name) => format!("did you mean {name}?"),
                None if npcs.is_empty() => "declare one, as in: npc jim steps sleep(5).".to_owned(),
                None => ":npcs lists them".to_owned(),
            };
        Err(Diagnostic::error("unknown-npc", format!("there is no NPC {}", clip(text, 60)))
            .help(help)
            .into())
    }

    /// Reads the name that `text` starts with. It need not be an NPC's, but a near miss gets a note.
    pub fn actor_and_rest<'t>(&mut self, text: &'t str) -> Result<(Term, &'t str), Diagnostics> {
        let (name, rest) = scan::split_first(text);
        let actor = plan::name(self.world, name)?;
        if let Err([error]) = self.npc(name).as_ref().map_err(|errors| &errors[..])
            && let Some(help) = error.help_text().filter(|help| help.ends_with('?'))
        {
            self.screen.note(&format!("{error}; {help}"));
        }
        Ok((actor, rest))
    }

    pub fn npcs(&mut self) -> Done {
        let npcs = self.world.npcs();
        let names: Vec<_> = npcs.iter().map(|npc| brief(self.world, npc)).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        for (npc, name) in npcs.iter().zip(&names) {
            let doing = match &self.world.queues_as_written(npc)[..] {
                [] => "idle".to_owned(),
                [top, rest @ ..] => {
                    let next = top.action.as_ref().or(top.plan.first()).or(top.steps.first());
                    let next = next.map(|next| format!(": {}", clip(&brief(self.world, next), 60)));
                    let beside = rest.iter().filter(|own| own.has_turn);
                    let beside: String = beside
                        .map(|own| format!(", and {}", brief(self.world, &own.goal)))
                        .collect();
                    let waiting = rest.iter().filter(|own| !own.has_turn).count();
                    let aside = (waiting > 0).then(|| format!(" ({waiting} suspended)"));
                    [Some(brief(self.world, &top.goal)), next, Some(beside), aside]
                        .into_iter()
                        .flatten()
                        .collect()
                }
            };
            self.screen.line(&format!("{name:width$}  {doing}"));
        }
        if npcs.is_empty() {
            self.screen.note("there are no NPCs");
        }
        Ok(())
    }

    pub fn queue(&mut self, text: &str) -> Done {
        let npc = self.npc(text)?;
        let queues = self.world.queues_as_written(&npc);
        for queue in &queues {
            let goal = self.screen.out_paint.apply(Colour::Bold, &brief(self.world, &queue.goal));
            let track =
                queue.track.as_ref().map(|own| format!(", track {}", brief(self.world, own)));
            let (track, state) =
                (track.unwrap_or_default(), if queue.has_turn { "" } else { ", suspended" });
            self.screen.line(&format!("{goal} (priority {}{track}{state})", queue.priority));
            self.strand(queue, "  ");
        }
        if queues.is_empty() {
            self.screen.line(&format!("{} has no queues", brief(self.world, &npc)));
        }
        Ok(())
    }

    fn strand(&mut self, Queue { action, plan, steps, branches, .. }: &Queue, indent: &str) {
        for branch in branches {
            self.screen.line(&format!("{indent}branch"));
            self.strand(branch, &format!("{indent}  "));
        }
        let parts = [("doing", action.as_slice()), ("plan", plan), ("steps", steps)];
        for (heading, terms) in parts.into_iter().skip(if branches.is_empty() { 0 } else { 2 }) {
            for (row, term) in briefs(self.world, "", terms).iter().enumerate() {
                self.screen
                    .line(&format!("{indent}{:5}  {term}", if row == 0 { heading } else { "" }));
            }
        }
    }

    pub fn why(&mut self, text: &str) -> Done {
        let npc = self.npc(text)?;
        let explanation = self.world.why(&npc)?;
        self.screen.explanation(&explanation);
        Ok(())
    }

    pub fn why_not(&mut self, text: &str) -> Done {
        let (npc, thing) = self.actor_and_rest(text)?;
        let thing = self.world.parse(thing)?;
        let explanation = self.world.why_not(&mut (), &npc, &thing)?;
        self.screen.explanation(&explanation);
        Ok(())
    }

    pub fn beliefs(&mut self, text: &str) -> Done {
        let (who, text) = self.actor_and_rest(text)?;
        let pattern = if text.is_empty() { Term::Var(0) } else { self.world.parse(text)? };
        let Some(mut rows) = self.world.beliefs_and_truth(&who)? else {
            self.screen.note(
                "the scripts have no remember, so nobody has beliefs; :as shows what an NPC sees",
            );
            return Ok(());
        };
        rows.retain(|(said, ..)| {
            let fact =
                if said.is("not", 1) && !pattern.is("not", 1) { &said.args()[0] } else { said };
            fact.subterms(|_| true).any(|part| pattern.matches(part))
                || fact.name() == pattern.as_text()
        });
        let facts: Vec<String> = rows.iter().map(|(fact, ..)| brief(self.world, fact)).collect();
        let width = facts.iter().map(|fact| fact.chars().count()).max().unwrap_or(0);
        for (fact, (_, history, truth)) in facts.iter().zip(&rows) {
            let verdict = if truth.is_some() {
                self.screen.out_paint.apply(Colour::Bold, "false")
            } else {
                "true ".into()
            };
            let truth = truth.as_ref().map(|truth| format!("; {truth}")).unwrap_or_default();
            self.screen.line(&format!("{fact:width$}  {verdict}  {history}{truth}"));
        }
        if rows.is_empty() {
            self.screen.note(&format!(
                "{} has no {}beliefs",
                brief(self.world, &who),
                if text.is_empty() { "" } else { "such " }
            ));
        }
        Ok(())
    }

    pub fn plan(&mut self, text: &str) -> Done {
        let (npc, text) = self.actor_and_rest(text)?;
        let word = scan::outside_brackets(text, |token| {
            &text[token.range.clone()] == "protects" && text[token.range.end..].starts_with(' ')
        });
        let goals = word.as_ref().map_or(text, |word| &text[..word.range.start]);
        let protect = word.map(|word| &text[word.range.end..]);
        let (goal, protected) = plan::conditions(self.world, goals, protect)?;
        let request = Request { npc, goal, protected, trace: self.repl.transcript.options.trace };
        request.answer(self.world, &mut self.screen)?;
        Ok(())
    }

    pub fn facts(&mut self, text: &str) -> Done {
        let pattern = if text.is_empty() { Term::Var(0) } else { self.world.parse(text)? };
        let pattern = self.world.as_facts(pattern);
        let facts = self.matching_facts(&pattern)?;
        let facts = match pattern.parts() {
            Some(("/", [name, Term::Int(arity)])) => {
                let is_its =
                    |fact: &Term| (fact.name(), fact.args().len() as i64) == (name.name(), *arity);
                self.world.facts()?.into_iter().filter(is_its).collect()
            }
            _ if pattern.is_ground() && (facts.is_empty() || pattern.args().is_empty()) => {
                let mentions = |fact: &Term| {
                    pattern.args().is_empty() && fact.name() == pattern.name()
                        || fact.args().contains(&pattern)
                };
                self.world.facts()?.into_iter().filter(mentions).collect()
            }
            _ => facts,
        };
        for fact in &facts {
            if self.screen.host.is_interrupted() {
                break;
            }
            self.screen.line(&format!("{}.", self.world.write(fact)));
        }
        if facts.is_empty() {
            self.screen.note("no facts match");
        }
        Ok(())
    }

    /// The stored facts that unify with `pattern`. Rules are not run.
    pub fn matching_facts(&mut self, pattern: &Term) -> Result<Vec<Term>, Diagnostics> {
        if matches!(pattern, Term::Var(_)) {
            return Ok(self.world.facts()?);
        }
        let mut facts = self.world.facts_named(|name| pattern.name() == Some(name))?;
        facts.retain(|fact| {
            if fact.is_ground() {
                return pattern.matches(fact);
            }
            // Both number their variables from 0, and must not share them.
            let apart = fact.substitute(|own| Term::Var(own + pattern.variable_bound()));
            self.world.holds(&Term::compound("=", [apart, pattern.clone()])).unwrap_or(false)
        });
        Ok(facts)
    }
}
