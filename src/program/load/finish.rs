//! Compiling the declarations, once every file has been read.

use rustc_hash::FxHashSet;

use super::{Loading, drives, is_change};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::binding::Modes;
use crate::program::uses::{Role, Use, Uses};
use crate::program::vocabulary::is_reserved;
use crate::program::{Action, Declared, Effect, Program, Veto, effect, key};
use crate::solver::{Condition, Fault, meaning};
use crate::syntax::{Keyword, Section};
use crate::term::{Atom, Node, Term};

impl Loading<'_> {
    pub(super) fn finish(&mut self) -> Modes {
        self.put_authors_first();
        if self.program.text.has_beliefs {
            let declared = self.machine.let_plans_change_beliefs();
            self.attempt(declared, Span::NOWHERE);
        }
        let mut declarations = std::mem::take(&mut self.declarations);
        declarations.sort_by_key(|declared| self.program.text.library.defers(declared));
        for mut declared in declarations {
            drives::expand_effects(&self.program.text.library, &mut declared);
            if let Some(mistake) = bad_head(&declared) {
                self.report.add(mistake);
            } else if declared.kind == Keyword::Action {
                self.program.text.actions.push(declared);
            } else {
                let installed = self.install(&declared);
                self.attempt(installed, declared.head.span());
                if let Err(error) = self.install_mind(&declared) {
                    self.report.add(error);
                }
                self.program.declarations.push(declared);
            }
        }
        self.program.host_predicates.sort_unstable();
        self.program.host_predicates.dedup();
        self.refuse_hosted_quantities();
        self.keep_changes_as_facts();
        self.await_sights();
        let mut actions = self.program.text.actions.iter();
        self.program.has_cooldowns = actions.any(|own| own.section(Section::Cooldown).is_some());
        let modes = self.compile_actions();
        let mut narrations = self.program.actions.iter().flat_map(|action| &action.says);
        self.program.has_variants = narrations.any(|says| says.order.is_some());
        modes
    }

    /// In a script with no quantity, `causes a := b` adds a fact like any other.
    fn keep_changes_as_facts(&mut self) {
        let text = &self.program.text;
        let actions = text.actions.iter().filter(|_| text.quantities.is_empty());
        let uses = actions.flat_map(|declared| Uses::in_declaration(text, declared).found);
        let is_fact = |found: &Use| {
            let is_named = |word: &str| {
                self.program.written(found.node.span()).trim_start_matches('\'').starts_with(word)
            };
            let is_operator = |word: &Atom| self.machine.operators.roles(word).infix.is_some();
            found.role == Role::Effect
                && is_change(&found.key)
                && (is_named(&found.key.0) || is_operator(&found.key.0))
        };
        for found in uses.filter(is_fact).collect::<Vec<_>>() {
            self.bring_into_being(&found.key, found.node.span());
        }
    }

    fn install(&mut self, declared: &Declared) -> Result<(), Fault> {
        let (head, when) = (&declared.head, declared.section(Section::When));
        match declared.kind {
            Keyword::Hide => {
                let anyone = Node::at(Term::Var(declared.variables.len() as u32), head.span());
                let always = Node::at(Term::atom("true"), head.span());
                let who = declared.section(Section::From).unwrap_or(&anyone);
                self.machine.add_hide(head, who, &when.map_or(always, meaning))?;
            }
            Keyword::Veto => self.program.vetoes.push(Veto {
                pattern: head.clone(),
                who: declared.section(Section::For).cloned(),
                when: when.map(|when| Condition::compile(self.machine, when)).transpose()?,
                variables: declared.variables.len() as u32,
                span: declared.span,
            }),
            _ => {}
        }
        Ok(())
    }

    /// Installs a `remember`, or the `causes` of a reaction.
    fn install_mind(&mut self, declared: &Declared) -> Result<(), Diagnostic> {
        if declared.kind == Keyword::Remember {
            return self.install_remember(declared);
        }
        if let Some(causes) = declared.section(Section::Causes) {
            let effects = effect::compile(self.machine, causes, 0)?;
            self.program.reaction_effects.insert(self.program.declarations.len(), effects.into());
        }
        Ok(())
    }

    /// Compiles those of earlier loads again too, as a new rule can change what their `needs` bind.
    fn compile_actions(&mut self) -> Modes {
        let Program { actions, by_name, by_effect, text, sources, .. } = &mut *self.program;
        let rules = text
            .clauses
            .iter()
            .filter(|_| !text.actions.is_empty())
            .filter_map(|clause| clause.rule());
        let modes = Modes::of(&rules.collect::<Vec<_>>());
        (*actions, *by_name, *by_effect) = Default::default();
        for declared in &text.actions {
            let among_named =
                key(&declared.head).and_then(|name| by_name.get(&name)).map_or(0, Vec::len);
            let find_free = |head: &Term, needs: &Term| free_variables(&modes, head, needs);
            let (mut action, name) = match (
                Action::compile(self.machine, (declared, among_named), sources, find_free),
                key(&declared.head),
            ) {
                (Ok(action), Some(name)) => (action, name),
                (failed, _) => {
                    failed.err().into_iter().for_each(|error| self.report.add(error));
                    continue;
                }
            };
            action.is_host = text.host_actions.contains_key(&name);
            let index = actions.len() as u32;
            by_name.entry(name).or_default().push(index);
            Effect::each_pattern(&action.effects, &mut |pattern, _| {
                self.machine.keep_in_rows(pattern.predicate);
                let affecting = by_effect.entry(pattern.predicate).or_default();
                affecting.extend((affecting.last() != Some(&index)).then_some(index));
            });
            actions.push(action);
        }
        modes
    }
}

/// The error for a head of the wrong sort.
fn bad_head(declared: &Declared) -> Option<Diagnostic> {
    let head = &declared.head.term;
    let (message, help) = match (declared.kind, head) {
        (
            Keyword::Action
            | Keyword::Script
            | Keyword::Hide
            | Keyword::Quantity
            | Keyword::Remember,
            _,
        ) if head.functor().is_none() => (
            "this declaration needs a name",
            "start it with a small letter: a capital makes a variable",
        ),
        (Keyword::Action, Term::Atom(_)) => (
            "an action needs an actor",
            "give it a first argument that says who acts, as in action wave(Who)",
        ),
        (Keyword::Npc, _) if !head.is_ground() && declared.section(Section::When).is_none() => (
            "an NPC's name cannot hold a variable that nothing binds",
            "start the name with a small letter, or add a when section that gives the variable its values",
        ),
        (Keyword::Script, _)
            if head.functor().is_some_and(|(name, arity)| is_reserved(name, arity)) =>
        {
            (
                "this step is built in, and a script cannot replace it",
                "give the script another name",
            )
        }
        _ => return None,
    };
    Some(
        Diagnostic::error("bad-declaration", message)
            .label(declared.head.span(), "here")
            .help(help),
    )
}

/// The variables of an action's head that its `needs` do not bind.
fn free_variables(modes: &Modes, head: &Term, needs: &Term) -> Vec<u32> {
    let of_actor: FxHashSet<u32> = head.args()[0].occurrences().collect();
    let (unaided, aided) =
        (modes.bound_by(needs, Default::default()), modes.bound_by(needs, of_actor.clone()));
    let mut free = head.variables();
    free.retain(|number| {
        !if of_actor.contains(number) { &unaided } else { &aided }.contains(number)
    });
    free
}
