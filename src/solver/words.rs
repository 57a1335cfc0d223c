//! Filling templates with the names that a world gives things, in its language.

use super::{Access, Cell, Context, Fault, INFORM, Kind, Looks, Machine, View};
use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::term::Term;
use crate::term::write::{WriteOptions, write};
use crate::words::{Language, Template, YOU, capitalise};

/// The hook of `'$text'/3`, which is the body of `text/3`.
pub(super) const HOOK: u32 = INFORM + 2;

impl Machine {
    /// The narration that `template` gives for `values`, one for each of its variables.
    pub fn narrate(
        &mut self,
        cx: &mut dyn Context,
        (template, span): (&Template, Span),
        actor: &Term,
        values: &[Term],
    ) -> Result<String, Fault> {
        let mut teller = Teller { m: self, cx, span, is_narration: true };
        teller.tell(template, Some(actor), values).map(|mut line| {
            capitalise(&mut line);
            line
        })
    }

    /// The answer to a call of `'$text'/3`.
    pub(super) fn text_answer(&mut self, cx: &mut dyn Context, goal: &Term) -> Result<Term, Fault> {
        let (written, given) = (&goal.args()[0], &goal.args()[1]);
        let wrong = |wanted, term: &Term| match term {
            Term::Var(_) => Fault::instantiation(),
            _ => Fault::type_error(wanted, term.clone()),
        };
        let text = written.quoted_text().ok_or_else(|| wrong("text", written))?;
        let values = given.as_list().ok_or_else(|| wrong("list", given))?;
        let values: Vec<Term> = values.into_iter().cloned().collect();
        self.charge(1 + text.len() as u64 / 4)?;
        let template = Template::parse(&text, |_| Span::NOWHERE)
            .and_then(|template| template.takes(values.len()).map(|()| template))
            .map_err(|error| {
                let help = error.help_text().unwrap_or_default().into();
                Fault::script(error.code(), error.message().into(), help)
            })?;
        let mut line = self.allowing(Access::Read, |m| {
            let mut teller = Teller { m, cx, span: Span::NOWHERE, is_narration: false };
            teller.tell(&template, values.first(), &values)
        })?;
        if template.is_sentence() {
            capitalise(&mut line);
        }
        self.check_text(line.len())?;
        self.charge(line.len() as u64 / 16)?;
        Ok(Term::compound("$text", [written.clone(), given.clone(), Term::string(line)]))
    }

    /// The language of what is printed now. What `with_output_to/2` gathers is the script's own.
    pub(super) fn printing_language(&self) -> Option<&Language> {
        self.language.as_ref().filter(|_| self.gathered.captures.is_empty())
    }

    /// What to print in place of an atom or a string.
    pub(super) fn translation(&self, cell: Cell) -> Option<String> {
        let language = self.printing_language()?;
        let (View::Atom(name) | View::Str(name)) = self.view(cell) else { return None };
        language.text(self.text(name)).map(str::to_owned)
    }

    /// The first answer to `goal`, if the script defines its predicate.
    pub fn first_answer(
        &mut self,
        cx: &mut dyn Context,
        goal: &Term,
        span: Span,
    ) -> Result<Option<Term>, Fault> {
        let predicate = goal.functor().map(|(name, arity)| self.predicate(name, arity));
        if predicate.is_none_or(|predicate| matches!(self.kind(predicate), Kind::Undefined)) {
            return Ok(None);
        }
        let mark = self.mark();
        let answer = self
            .put_fresh(goal)
            .and_then(|goal| self.call(cx, goal, span)?.then(|| self.get_fresh(goal)).transpose());
        self.release(mark);
        answer
    }
}

struct Teller<'a> {
    m: &'a mut Machine,
    cx: &'a mut dyn Context,
    span: Span,
    /// In narration even a string can be `called` something. To `text/3` it is finished text.
    is_narration: bool,
}

impl Teller<'_> {
    fn tell(
        &mut self,
        original: &Template,
        actor: Option<&Term>,
        values: &[Term],
    ) -> Result<String, Fault> {
        for slot in original.slots().filter(|slot| !slot.words.is_empty()) {
            let (name, count) = (&original.variables[slot.variable], &values[slot.variable]);
            if count.as_float().is_none() {
                let message = format!("a plural needs a number, and {name} is {}", count.brief());
                let help = "work a sum or a quantity out first, as in Count is coins(Who)";
                return Err(Fault::script("bad-template", message, help.into()).at(slot.span));
            }
        }
        let by_player = actor.map_or(Ok(false), |actor| self.is_player(actor))?;
        let language = self.m.language.clone();
        let template = language.as_ref().and_then(|own| own.template(original)).unwrap_or(original);
        template.fill(values, by_player, |value, form, line| {
            let start = line.len();
            self.name(value, line)?;
            self.m.charge((line.len() - start) as u64 / 64)?;
            if form.is_some() || language.is_some() {
                let name = line.split_off(start);
                line.push_str(&self.in_form(value, &name, form, language.as_ref())?);
                self.m.charge((line.len() - start) as u64 / 64)?;
            }
            match line.len() as u64 > self.m.limits.output_bytes {
                true => Err(Fault::limit(Limit::OutputBytes)),
                false => Ok(()),
            }
        })
    }

    /// Adds the name that the scripts give `value`.
    fn name(&mut self, value: &Term, line: &mut String) -> Result<(), Fault> {
        if self.is_player(value)? {
            line.push_str(YOU);
            return Ok(());
        }
        match (self.called(value, None)?, value) {
            (Some(name), _) => self.write(&name, line),
            (None, Term::Atom(name)) => line.push_str(&name.replace('_', " ")),
            (None, _) => self.write(value, line),
        }
        Ok(())
    }

    /// The form comes from the name's entry, from `called/3`, or from the entry for any name.
    fn in_form(
        &mut self,
        value: &Term,
        name: &str,
        form: Option<&str>,
        language: Option<&Language>,
    ) -> Result<String, Fault> {
        let translated =
            |text: &str| language.and_then(|own| own.text(text)).unwrap_or(text).into();
        let plain: String = translated(name);
        let Some(form) = form else { return Ok(plain) };
        if let Some(text) = language.and_then(|own| own.form(name, form)) {
            return Ok(text.into());
        }
        if let Some(called) = self.called(value, Some(form))? {
            let mut text = String::new();
            self.write(&called, &mut text);
            return Ok(translated(&text));
        }
        Ok(language.and_then(|own| own.default_form(&plain, form)).unwrap_or(plain))
    }

    fn called(&mut self, value: &Term, form: Option<&str>) -> Result<Option<Term>, Fault> {
        if !value.is_ground() || matches!(value, Term::Str(_)) && !self.is_narration {
            return Ok(None);
        }
        let goal = match form {
            None => Term::compound("called", [value.clone(), Term::Var(0)]),
            Some(form) => Term::compound("called", [value.clone(), Term::atom(form), Term::Var(0)]),
        };
        let answer = self.m.first_answer(self.cx, &goal, self.span)?;
        Ok(answer.and_then(|answer| answer.args().last().cloned()))
    }

    fn is_player(&mut self, value: &Term) -> Result<bool, Fault> {
        let goal = Term::compound("player", [value.clone()]);
        Ok(value.is_ground() && self.m.first_answer(self.cx, &goal, self.span)?.is_some())
    }

    fn write(&self, value: &Term, line: &mut String) {
        let max_bytes = usize::try_from(self.m.limits.output_bytes).unwrap_or(usize::MAX);
        let options =
            WriteOptions { operators: &self.m.operators, max_bytes, ..WriteOptions::default() };
        write(line, value, &options);
    }
}
