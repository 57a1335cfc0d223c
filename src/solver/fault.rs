//! Why a goal stopped without an answer: an exception, a limit, `halt` or an interruption.

use std::ops::{Deref, DerefMut};

use crate::diagnostic::Span;
use crate::limits::Limit;
use crate::term::Term;

#[derive(Clone, Debug)]
pub(crate) struct Fault(Box<Details>);

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub kind: FaultKind,
    /// The innermost goal in the script that it came through.
    pub span: Option<Span>,
    /// `Name/Arity` of the predicate that raised it.
    pub culprit: Option<Term>,
    /// The code, message and help of an error that came with its own words.
    pub wording: Option<(&'static str, String, String)>,
    /// Whether the solver is still to fill in the second argument of the `error/2` term.
    pub(super) wants_context: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum FaultKind {
    Thrown(Term),
    Limit(Limit),
    Halt(i32),
    Interrupted,
}

impl Deref for Fault {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl Fault {
    #[cold]
    pub fn new(kind: FaultKind) -> Fault {
        let details =
            Details { kind, span: None, culprit: None, wording: None, wants_context: false };
        Fault(Box::new(details))
    }

    pub fn thrown(ball: Term) -> Fault {
        Fault::new(FaultKind::Thrown(ball))
    }

    pub fn limit(limit: Limit) -> Fault {
        Fault::new(FaultKind::Limit(limit))
    }

    /// `error(Formal, Context)`, whose context the solver fills in.
    #[cold]
    pub fn error(formal: Term) -> Fault {
        let context = Term::Var(formal.variable_bound());
        let mut fault = Fault::thrown(Term::compound("error", [formal, context]));
        fault.wants_context = true;
        fault
    }

    pub fn instantiation() -> Fault {
        Fault::error(Term::atom("instantiation_error"))
    }

    pub fn type_error(wanted: &str, culprit: Term) -> Fault {
        Fault::error(Term::compound("type_error", [wanted.into(), culprit]))
    }

    pub fn domain_error(wanted: &str, culprit: Term) -> Fault {
        Fault::error(Term::compound("domain_error", [wanted.into(), culprit]))
    }

    pub fn existence_error(kind: &str, culprit: Term) -> Fault {
        Fault::error(Term::compound("existence_error", [kind.into(), culprit]))
    }

    pub fn permission_error(action: &str, kind: &str, culprit: Term) -> Fault {
        Fault::error(Term::compound("permission_error", [action.into(), kind.into(), culprit]))
    }

    pub fn representation_error(what: &str) -> Fault {
        Fault::error(Term::compound("representation_error", [what.into()]))
    }

    pub fn evaluation_error(what: &str) -> Fault {
        Fault::error(Term::compound("evaluation_error", [what.into()]))
    }

    /// An error with its own words. A script catches it as `error(npc_error(Code, Message), _)`.
    pub fn script(code: &'static str, message: String, help: String) -> Fault {
        let formal = Term::compound("npc_error", [code.into(), Term::string(message.as_str())]);
        let mut fault = Fault::error(formal);
        fault.wording = Some((code, message, help));
        fault
    }

    /// Places the fault at `span`, unless it has a place.
    pub fn at(mut self, span: Span) -> Fault {
        self.span = self.span.or(span.known());
        self
    }

    /// Names the predicate that raised the fault, unless one is named.
    pub(super) fn blame(&mut self, culprit: Option<Term>) {
        self.culprit = self.culprit.take().or(culprit);
        if std::mem::take(&mut self.wants_context)
            && let FaultKind::Thrown(ball) = &self.kind
            && let Some(("error", [formal, Term::Var(_)])) = ball.parts()
        {
            self.kind = FaultKind::Thrown(self.with_context(formal.clone()));
        }
    }

    fn with_context(&self, formal: Term) -> Term {
        let free = Term::Var(formal.variable_bound());
        let context = match &self.culprit {
            Some(culprit) => Term::compound("context", [culprit.clone(), free]),
            None => free,
        };
        Term::compound("error", [formal, context])
    }

    /// The term that `catch/3` sees. Running out of work, halting and interruption have none.
    pub(super) fn ball(&self) -> Option<Term> {
        match &self.kind {
            FaultKind::Thrown(ball) => Some(ball.clone()),
            FaultKind::Limit(Limit::TurnWork | Limit::DirectiveWork) => None,
            FaultKind::Limit(limit) => {
                Some(self.with_context(Term::compound("resource_error", [limit.name().into()])))
            }
            FaultKind::Halt(_) | FaultKind::Interrupted => None,
        }
    }
}
