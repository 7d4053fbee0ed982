//! `foal lsp`: a language server on standard input and output.
//!
//! Requests are answered from an analysis that builds no automaton. Whatever has to be decided is left to a
//! review in the background, which the next edit calls off.

mod analysis;
mod places;
mod requests;
mod review;

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::Arc;

use analysis::{Analysis, Texts};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use review::Review;
use serde_json::{Value, json};

use crate::base::{Diagnostic, Limits, Result};

/// Serves one client until it says to exit.
pub fn serve(limits: Limits) -> Result<()> {
    if io::stdin().is_terminal() {
        return Err(broken("standard input is a terminal"));
    }
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start().map_err(broken)?;
    let about = json!({
        "serverInfo": { "name": "foal", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": {},
        },
    });
    connection.initialize_finish(id, about).map_err(broken)?;
    Server { connection: Arc::new(connection), documents: BTreeMap::new(), limits }.listen()?;
    threads.join().map_err(broken)
}

/// The protocol's number for sending all of a document at each change.
const WHOLE_TEXT: u8 = 1;

fn broken(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the conversation with the editor failed: {error}"))
        .hint("`foal lsp` is meant to be started by an editor")
}

struct Server {
    connection: Arc<Connection>,
    /// The open documents, by their addresses.
    documents: BTreeMap<String, Document>,
    limits: Limits,
}

struct Document {
    text: Arc<str>,
    version: Value,
    /// None if the text has changed since.
    findings: Option<(Analysis, Option<Review>)>,
}

impl Server {
    fn listen(mut self) -> Result<()> {
        loop {
            // Edits that have piled up are analysed together.
            if self.connection.receiver.is_empty() {
                self.analyse();
            }
            match self.connection.receiver.recv().map_err(|_| broken("it ended without `shutdown`"))? {
                Message::Request(request) if self.connection.handle_shutdown(&request).map_err(broken)? => {
                    return Ok(());
                }
                Message::Request(request) => {
                    self.analyse();
                    _ = self.connection.sender.send(self.answer(request).into());
                }
                Message::Notification(notification) => _ = self.note(&notification),
                Message::Response(_) => {}
            }
        }
    }

    /// Follows the documents. None if the notification lacks what it should have.
    fn note(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let about = &params["textDocument"];
        let uri = about["uri"].as_str()?;
        let text = match method.as_str() {
            "textDocument/didOpen" => &about["text"],
            "textDocument/didChange" => &params["contentChanges"].as_array()?.last()?["text"],
            "textDocument/didSave" => {
                // Other documents may use the one that was saved.
                self.documents.values_mut().for_each(|document| document.findings = None);
                return Some(());
            }
            "textDocument/didClose" => {
                self.documents.remove(uri);
                publish(&self.connection, uri, &Value::Null, &[]);
                return Some(());
            }
            _ => return None,
        };
        let document =
            Document { text: text.as_str()?.into(), version: about["version"].clone(), findings: None };
        self.documents.insert(uri.to_owned(), document);
        Some(())
    }

    /// Brings the findings of every document up to date.
    fn analyse(&mut self) {
        let texts = Texts::new(self.documents.iter().map(|(uri, document)| (uri.as_str(), &document.text)));
        for (uri, document) in self.documents.iter_mut().filter(|(_, document)| document.findings.is_none()) {
            let (analysis, errors) = Analysis::new(texts.clone(), uri, &document.text);
            publish(&self.connection, uri, &document.version, &errors);
            let (connection, address, version) =
                (self.connection.clone(), uri.clone(), document.version.clone());
            let deliver = move |found: &[Value]| publish(&connection, &address, &version, found);
            let review = errors
                .is_empty()
                .then(|| Review::start(texts.clone(), uri, &document.text, self.limits, deliver));
            document.findings = Some((analysis, review));
        }
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let handler = match method.as_str() {
            "textDocument/hover" => requests::hover,
            "textDocument/definition" => requests::definition,
            "textDocument/references" => requests::references,
            "textDocument/completion" => requests::completion,
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("no method `{method}`"),
                );
            }
        };
        let (Some(uri), Ok(position)) =
            (params["textDocument"]["uri"].as_str(), serde_json::from_value(params["position"].clone()))
        else {
            return Response::new_err(
                id,
                ErrorCode::InvalidParams as i32,
                "expected a document and a position".into(),
            );
        };
        let findings = self.documents.get(uri).and_then(|document| document.findings.as_ref());
        let result = findings
            .and_then(|(analysis, _)| handler(analysis, analysis.file.lines.offset(position), &params));
        Response::new_ok(id, result)
    }
}

/// A failure to send is ignored: the client is gone, as the next attempt to receive will show.
fn publish(connection: &Connection, uri: &str, version: &Value, diagnostics: &[Value]) {
    let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
    if !version.is_null() {
        params["version"] = version.clone();
    }
    _ = connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into());
}
