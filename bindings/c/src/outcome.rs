//! How a call ends: its status, and the thread's last message. No panic gets past here.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use npc::{Diagnostic, Diagnostics, Explanation, Label, Term};

use crate::raw::NpcString;
use crate::reasons::tree;
use crate::term::{NpcTerm, boxed};

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum NpcStatus {
    /// It failed, and `npc_last_message` says why.
    Error = -1,
    /// The answer is no: there is no such NPC, no plan, and so on.
    No = 0,
    /// It is done, or the answer is yes.
    Ok = 1,
}

pub(crate) enum Failure {
    Script(Diagnostics),
    Refusal(Box<Explanation>),
    Other(String),
}

pub(crate) type Outcome<T> = Result<T, Failure>;

thread_local! {
    static LAST: RefCell<Failure> = const { RefCell::new(Failure::Other(String::new())) };
}

impl Failure {
    pub(crate) fn misuse(message: impl Into<String>) -> Failure {
        Failure::Other(message.into())
    }

    /// Keeps it as the thread's last message.
    pub(crate) fn record(self) {
        // It is gone only while the thread ends, when nobody is left to ask.
        let _ = LAST.try_with(|last| last.replace(self));
    }
}

impl From<Diagnostics> for Failure {
    fn from(all: Diagnostics) -> Failure {
        Failure::Script(all)
    }
}

impl From<Diagnostic> for Failure {
    fn from(one: Diagnostic) -> Failure {
        Failure::Script(one.into())
    }
}

/// Keeps the warnings or notes of a call that succeeded.
pub(crate) fn record_remarks(remarks: Vec<Diagnostic>) {
    Failure::Script(remarks.into()).record();
}

/// Keeps the reason for an answer of no.
pub(crate) fn refuse(reason: Option<Explanation>) -> bool {
    reason.map_or(Failure::Other(String::new()), |why| Failure::Refusal(Box::new(why))).record();
    false
}

pub(crate) fn required<T>(value: Option<T>, name: &str) -> Outcome<T> {
    value.ok_or_else(|| Failure::misuse(format!("`{name}` is NULL")))
}

/// Runs the body of an exported function. A failure or a panic is recorded, and gives `None`.
pub(crate) fn guard<T>(body: impl FnOnce() -> Outcome<T>) -> Option<T> {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Failure::Other(format!("a bug in the npc library stopped this call: {text}")))
    });
    outcome.map_err(Failure::record).ok()
}

/// [`guard`] for a function whose answer is yes or no.
pub(crate) fn verdict(body: impl FnOnce() -> Outcome<bool>) -> NpcStatus {
    match guard(body) {
        Some(true) => NpcStatus::Ok,
        Some(false) => NpcStatus::No,
        None => NpcStatus::Error,
    }
}

/// [`guard`] for a function with no answer.
pub(crate) fn status(body: impl FnOnce() -> Outcome<()>) -> NpcStatus {
    verdict(|| body().map(|()| true))
}

/// Why this thread's last call failed, with places and help. A call whose comment says so leaves
/// its warnings or its reason here instead. Other calls that succeed leave it as it was.
#[unsafe(no_mangle)]
pub extern "C" fn npc_last_message() -> NpcString {
    NpcString::new(guard(|| {
        Ok(LAST.with_borrow(|last| match last {
            Failure::Script(diagnostics) => diagnostics.to_string(),
            Failure::Refusal(reason) => reason.to_string(),
            Failure::Other(message) => message.clone(),
        }))
    }))
}

/// The diagnostics in `npc_last_message`, as a list of
/// `diagnostic(Severity, Code, Message, Help, File, Line, Column)`. With no place, the line is 0.
#[unsafe(no_mangle)]
pub extern "C" fn npc_last_diagnostics() -> Option<Box<NpcTerm>> {
    boxed(|| {
        Ok(LAST.with_borrow(|last| match last {
            Failure::Script(diagnostics) => Term::list(diagnostics.iter().map(describe)),
            Failure::Refusal(_) | Failure::Other(_) => Term::list([]),
        }))
    })
}

/// The reason that `npc_world_plan` or `npc_world_perform` left as the last message, as a tree like
/// that of `npc_world_explain`. NULL if the last message is anything else.
#[unsafe(no_mangle)]
pub extern "C" fn npc_last_explanation() -> Option<Box<NpcTerm>> {
    guard(|| {
        Ok(LAST.with_borrow(|last| match last {
            Failure::Refusal(reason) => Some(Box::new(NpcTerm(tree(reason)))),
            Failure::Script(_) | Failure::Other(_) => None,
        }))
    })?
}

pub(crate) fn describe(diagnostic: &Diagnostic) -> Term {
    let parts = [
        Term::atom(diagnostic.severity().to_string()),
        Term::atom(diagnostic.code()),
        Term::string(diagnostic.message()),
        Term::string(diagnostic.help_text().unwrap_or_default()),
    ];
    Term::compound("diagnostic", parts.into_iter().chain(place(diagnostic.labels().first())))
}

/// The file, the line and the column.
pub(crate) fn place(label: Option<&Label>) -> [Term; 3] {
    let (file, line, column) = label.map_or(("", 0, 0), |at| (at.file(), at.line(), at.column()));
    [Term::string(file), Term::Int(line as i64), Term::Int(column as i64)]
}
