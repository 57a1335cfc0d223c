//! A small client that talks to a real `npc lsp`.

use std::io::BufReader;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    root: TempDir,
    /// Diagnostics that came while an answer was awaited.
    reports: Vec<Value>,
    count: i32,
}

impl Client {
    /// Starts a server beside these files. Their folder has a name that URIs must escape.
    pub fn start(files: &[(&str, &str)]) -> Client {
        let all_kinds = json!({ "valueSet": (1..=26).collect::<Vec<_>>() });
        let capabilities = json!({
            "hover": { "contentFormat": ["markdown", "plaintext"] },
            "completion": {
                "completionItem": { "documentationFormat": ["markdown"] },
                "completionItemKind": all_kinds,
            },
            "documentSymbol": { "hierarchicalDocumentSymbolSupport": true, "symbolKind": all_kinds },
            "publishDiagnostics": { "relatedInformation": true, "versionSupport": true },
        });
        Client::capable_of(json!({ "textDocument": capabilities }), files)
    }

    pub fn capable_of(capabilities: Value, files: &[(&str, &str)]) -> Client {
        let root = TempDir::new().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_npc"));
        let command = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.stderr(Stdio::null()).env("TMPDIR", root.path()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Client { server, output, root, reports: Vec::new(), count: 0 };
        files.iter().for_each(|(name, text)| client.write(name, text));
        client.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("my café").join(name)
    }

    /// Writes a file behind the editor's back.
    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}/my%20caf%C3%A9/{name}", self.root.path().display())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params).into());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        self.send(Request::new(self.count.into(), method.to_owned(), params).into());
        loop {
            match self.receive() {
                Message::Response(response) => return response.response_result,
                Message::Notification(report) => self.reports.push(report.params),
                Message::Request(request) => panic!("the server asked {request:?}"),
            }
        }
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.output).unwrap().expect("the server ended")
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "npc", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "version": 1 });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// The next report on the file `name`.
    pub fn report(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        loop {
            if let Some(index) = self.reports.iter().position(|report| report["uri"] == uri) {
                break self.reports.remove(index);
            }
            let Message::Notification(report) = self.receive() else { panic!("not a report") };
            self.reports.push(report.params);
        }
    }

    /// The same, with each diagnostic as `LINE:START-END CODE`.
    pub fn diagnostics(&mut self, name: &str) -> Vec<String> {
        let report = self.report(name);
        let brief =
            |it: &Value| format!("{} {}", range(&it["range"]), it["code"].as_str().unwrap());
        report["diagnostics"].as_array().unwrap().iter().map(brief).collect()
    }

    /// Asks about a line and a column, both from 0.
    pub fn ask(&mut self, question: &str, name: &str, (line, character): (u32, u32)) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": true, "triggerKind": 1 },
        });
        self.request(&format!("textDocument/{question}"), params).unwrap()
    }

    /// The places that a question gives, each as `FILE LINE:START-END`.
    pub fn places(&mut self, question: &str, name: &str, position: (u32, u32)) -> Vec<String> {
        let folder = self.uri("");
        let brief = |place: &Value| {
            let file = place["uri"].as_str().unwrap().trim_start_matches(&folder);
            format!("{file} {}", range(&place["range"]))
        };
        self.ask(question, name, position).as_array().unwrap().iter().map(brief).collect()
    }

    /// Closes the server's input and waits for it to end.
    pub fn finish(&mut self) -> ExitStatus {
        drop(self.server.stdin.take());
        self.server.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.finish();
    }
}

pub fn range(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!("{}:{}-{}", start["line"], start["character"], end["character"])
}
