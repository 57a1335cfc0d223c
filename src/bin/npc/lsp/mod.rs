//! `npc lsp`: a language server on standard input and output.
//!
//! It checks scripts as `npc check` does and runs none of them. Every answer comes from the
//! outline that the check gives.

mod client;
mod completion;
mod diagnostics;
mod disk;
mod hover;
mod navigation;
mod offers;
mod pieces;
mod places;
mod spellings;
mod words;
mod workspace;

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde_json::{Value, json};

use client::Client;
use spellings::Spellings;
use workspace::Workspace;

/// Checking waits for this long a pause, so that fast typing in a large file costs one check.
const PAUSE: Duration = Duration::from_millis(40);
/// While the editor says nothing, the disk is looked at this often.
const POLL: Duration = Duration::from_millis(500);

/// Serves until the client leaves.
pub fn run() -> ExitCode {
    let (connection, threads) = Connection::stdio();
    match serve(connection) {
        Ok(()) if threads.join().is_ok() => ExitCode::SUCCESS,
        Ok(()) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("npc lsp: {error}");
            ExitCode::FAILURE
        }
    }
}

fn serve(connection: Connection) -> Result<(), Box<dyn Error>> {
    let (id, params) = connection.initialize_start()?;
    let server = json!({ "name": "npc", "version": env!("CARGO_PKG_VERSION") });
    let answer = json!({ "capabilities": capabilities(), "serverInfo": server });
    connection.initialize_finish(id, answer)?;

    let client = Client::new(&params);
    let (mut workspace, mut spellings, mut wait) =
        (Workspace::default(), Spellings::default(), POLL);
    loop {
        let message = match connection.receiver.recv_timeout(wait) {
            Ok(message) => message,
            Err(error) if error.is_timeout() => {
                workspace.follow_disk();
                for report in workspace.take_reports(&client) {
                    let method = notification::PublishDiagnostics::METHOD.to_owned();
                    let mut news = Notification::new(method, report);
                    spellings.give_back(&mut news.params);
                    connection.sender.send(news.into())?;
                }
                wait = POLL;
                continue;
            }
            Err(_) => return Err("the client left without `shutdown`".into()),
        };
        wait = PAUSE;
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => return Ok(()),
            Message::Request(mut request) => {
                spellings.take_in(&mut request.params);
                let mut response = respond(&mut workspace, &client, request);
                response.response_result.iter_mut().for_each(|own| spellings.give_back(own));
                connection.sender.send(response.into())?;
            }
            Message::Notification(mut news) => {
                spellings.take_in(&mut news.params);
                if let Err(error) = notice(&mut workspace, news) {
                    eprintln!("npc lsp: a notification is malformed: {error}");
                }
            }
            Message::Response(_) => {}
        }
    }
}

fn capabilities() -> Value {
    let whole_text = lsp_types::TextDocumentSyncKind::FULL;
    json!({
        "textDocumentSync": { "openClose": true, "change": whole_text, "save": true },
        "definitionProvider": true,
        "referencesProvider": true,
        "hoverProvider": true,
        "completionProvider": {},
        "documentSymbolProvider": true,
    })
}

fn respond(workspace: &mut Workspace, client: &Client, request: Request) -> Response {
    fn answer<R: request::Request>(
        params: Value,
        handler: impl FnOnce(R::Params) -> R::Result,
    ) -> serde_json::Result<Value> {
        serde_json::to_value(handler(serde_json::from_value(params)?))
    }

    use request::{Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest, References};
    let Request { id, method, params } = request;
    workspace.follow_disk();
    workspace.check();
    let outcome = match method.as_str() {
        GotoDefinition::METHOD => answer::<GotoDefinition>(params, |params| {
            let word = workspace.word_at(&params.text_document_position_params)?;
            Some(navigation::definitions(workspace, &word).into())
        }),
        References::METHOD => answer::<References>(params, |params| {
            let word = workspace.word_at(&params.text_document_position)?;
            Some(navigation::references(workspace, &word, params.context.include_declaration))
        }),
        HoverRequest::METHOD => answer::<HoverRequest>(params, |params| {
            hover::hover(&workspace.word_at(&params.text_document_position_params)?, client)
        }),
        Completion::METHOD => answer::<Completion>(params, |params| {
            let word = workspace.word_at(&params.text_document_position)?;
            Some(completion::complete(&word, client).into())
        }),
        DocumentSymbolRequest::METHOD => answer::<DocumentSymbolRequest>(params, |params| {
            Some(navigation::outline(workspace.document(&params.text_document.uri)?, client))
        }),
        _ => {
            let message = format!("npc lsp does not offer {method}");
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
        }
    };
    match outcome {
        Ok(result) => Response::new_ok(id, result),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn notice(workspace: &mut Workspace, news: Notification) -> serde_json::Result<()> {
    use notification::{DidChangeTextDocument, DidCloseTextDocument};
    use notification::{DidOpenTextDocument, DidSaveTextDocument};
    match news.method.as_str() {
        DidOpenTextDocument::METHOD => {
            let params: lsp_types::DidOpenTextDocumentParams = serde_json::from_value(news.params)?;
            let document = params.text_document;
            workspace.set_text(document.uri, document.version, document.text);
        }
        DidChangeTextDocument::METHOD => {
            let mut params: lsp_types::DidChangeTextDocumentParams =
                serde_json::from_value(news.params)?;
            if let Some(change) = params.content_changes.pop() {
                let document = params.text_document;
                workspace.set_text(document.uri, document.version, change.text);
            }
        }
        DidSaveTextDocument::METHOD => workspace.forget_checks(),
        DidCloseTextDocument::METHOD => {
            let params: lsp_types::DidCloseTextDocumentParams =
                serde_json::from_value(news.params)?;
            workspace.close(params.text_document.uri);
        }
        _ => {}
    }
    Ok(())
}
