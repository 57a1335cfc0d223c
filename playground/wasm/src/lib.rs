//! npc for the playground's workers. Requests and answers are JSON, as `src/messages.d.ts` describes.
//!
//! A worker writes a request at [`reserve`], calls [`answer`], and reads [`length`] bytes from there.

mod console;
mod editing;
mod history;
#[path = "../../../src/bin/npc/lsp/offers.rs"]
mod offers;
#[path = "../../../src/bin/npc/lsp/pieces.rs"]
mod pieces;
mod project;
mod session;

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value, json};

use editing::Editing;
use project::Project;
use session::Session;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
enum Request {
    Colour { text: String },
    Check { project: Project },
    Complete { text: String, at: usize },
    Start { project: Project },
    Edit { project: Project },
    Step,
    Seek { tick: i64 },
    Enter { line: String },
    Inspect { request: Value },
}

#[derive(Default)]
struct State {
    buffer: Vec<u8>,
    editing: Editing,
    session: Option<Session>,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Makes room for a request of `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        state.buffer = vec![0; length];
        state.buffer.as_mut_ptr()
    })
}

/// Carries out the request, and gives the address of its answer.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> *const u8 {
    STATE.with_borrow_mut(|state| {
        let answer = match serde_json::from_slice(&state.buffer) {
            Ok(request) => state.carry_out(request),
            Err(error) => json!({ "error": error.to_string() }).to_string(),
        };
        state.buffer = answer.into_bytes();
        state.buffer.as_ptr()
    })
}

/// The length of the last answer, in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    STATE.with_borrow(|state| state.buffer.len())
}

impl State {
    fn carry_out(&mut self, request: Request) -> String {
        let answer = match (request, &mut self.session) {
            (Request::Colour { text }, _) => editing::colour(&text),
            (Request::Check { project }, _) => self.editing.check(&project),
            (Request::Complete { text, at }, _) => self.editing.complete(&text, at),
            (Request::Edit { project }, Some(session)) if session.is_under_way() => {
                session.edit(project)
            }
            (Request::Start { project } | Request::Edit { project }, session) => {
                let (started, outcome) = Session::start(project);
                *session = started.or(session.take());
                outcome
            }
            (_, None) => json!({ "error": "No world is running." }),
            (Request::Step, Some(session)) => session.step(),
            (Request::Seek { tick }, Some(session)) => session.seek(tick),
            (Request::Enter { line }, Some(session)) => session.enter(&line),
            (Request::Inspect { request }, Some(session)) => {
                return session.inspect(&request.to_string());
            }
        };
        answer.to_string()
    }
}
