//! The language server, spoken to as an editor would; and the grammar for editors.

use std::fs;
use std::io::BufReader;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only keeps a fault from stalling the suite.
const PATIENCE: Duration = Duration::from_secs(120);
/// Its automaton has 2^61 states, in either direction.
const ENDLESS: &str = r#"size(re"[01]{60}1[01]*|[01]*1[01]{60}") % 7 = 0"#;

struct Editor {
    server: Child,
    messages: Receiver<Message>,
    home: TempDir,
    uri: String,
    text: String,
    version: i32,
}

impl Editor {
    fn open(text: &str, timeout: &str) -> Editor {
        let home = TempDir::new().unwrap();
        fs::create_dir(home.path().join("my é")).unwrap();
        fs::write(home.path().join("my é/good.foal"), "\n/// Three.\nconst width = 3").unwrap();
        fs::write(home.path().join("my é/bad.foal"), "const depth = nothing").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_foal"));
        command.args(["lsp", "--timeout", timeout]).env("XDG_CACHE_HOME", home.path());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let uri = format!("file://{}/my%20%C3%A9/main.foal", home.path().display());
        let mut editor =
            Editor { server, messages, home, uri: uri.clone(), text: text.to_owned(), version: 0 };
        let about = editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        assert_eq!(about["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "version": 0, "text": text } }),
        );
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let message = Message::from(Request::new(1.into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.messages.recv_timeout(PATIENCE).unwrap() {
                return response.response_result;
            }
        }
    }

    fn change(&mut self, text: &str) {
        (self.text, self.version) = (text.to_owned(), self.version + 1);
        let document = json!({ "uri": self.uri, "version": self.version });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
    }

    /// Waits until the current text has so many diagnostics.
    fn diagnostics(&mut self, count: usize) -> Vec<Value> {
        loop {
            if let Message::Notification(Notification { params, .. }) =
                self.messages.recv_timeout(PATIENCE).unwrap()
                && params["version"] == self.version
                && let Some(found) = params["diagnostics"].as_array().filter(|found| found.len() == count)
            {
                return found.clone();
            }
        }
    }

    /// Asks about the place where the last occurrence of `after` ends.
    fn ask(&mut self, what: &str, after: &str) -> Value {
        let before = &self.text[..self.text.rfind(after).unwrap() + after.len()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": position });
        self.request(&format!("textDocument/{what}"), params).unwrap()
    }

    fn completions(&mut self, after: &str) -> Vec<String> {
        let items = self.ask("completion", after);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn start(found: &Value) -> (u64, u64) {
    let start = &found["range"]["start"];
    (start["line"].as_u64().unwrap(), start["character"].as_u64().unwrap())
}

fn message(diagnostic: &Value) -> &str {
    diagnostic["message"].as_str().unwrap()
}

#[test]
fn diagnostics_follow_the_text() {
    let mut editor = Editor::open("type Bin = re\"[01]*\"\r\ncheck ∀ x: Bin. lenn(x) ≥ 0", "100");
    let found = editor.diagnostics(1);
    assert_eq!((start(&found[0]), &found[0]["severity"]), ((1, 16), &json!(1)));
    assert!(message(&found[0]).ends_with("hint: did you mean `len`?"));

    editor.change("type Bin = re\"[01]*\"\ncheck forall x: Bin. len(x) > 0");
    assert_eq!(message(&editor.diagnostics(1)[0]), "this is false; counterexample: x = \"\"");

    editor.change("use \"good.foal\"\nuse \"bad.foal\"");
    let found = editor.diagnostics(1);
    assert_eq!(start(&found[0]), (1, 0));
    assert!(
        found[0]["relatedInformation"][0]["location"]["uri"]
            .as_str()
            .unwrap()
            .ends_with("/my%20%C3%A9/bad.foal")
    );

    editor.change(
        "family L(a: Len) = { x: Len | x < a }\nlearner M for L {\n on datum x { always => guess x - 1 } }",
    );
    assert_eq!(start(&editor.diagnostics(1)[0]).0, 2);
    editor.change("show 1");
    editor.diagnostics(0);

    assert_eq!(editor.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn names_lead_to_their_declarations() {
    let text = "use \"good.foal\"\ntype Bin = re\"[01]*\"\n/// Not too long.\npred short(word: Bin) =\n  len(succ(word)) < width\nshow short";
    let mut editor = Editor::open(text, "100");
    assert_eq!(
        editor.ask("hover", "short")["contents"]["value"],
        "```foal\npred short(word: Bin)\n```\nNot too long."
    );
    assert_eq!(editor.ask("hover", "word")["contents"]["value"], "```foal\nword: Bin\n```");
    assert_eq!(editor.ask("hover", "re\""), Value::Null);
    assert_eq!(start(&editor.ask("definition", "word")), (3, 11));
    assert_eq!(
        editor.ask("references", "Bin").as_array().unwrap().iter().map(start).collect::<Vec<_>>(),
        [(1, 5), (3, 17)]
    );

    let used = editor.ask("definition", "width");
    assert!(used["uri"].as_str().unwrap().ends_with("/good.foal") && start(&used) == (2, 6));
    let standard = editor.ask("definition", "succ");
    let path = standard["uri"].as_str().unwrap().strip_prefix("file://").unwrap();
    assert!(path.starts_with(editor.home.path().to_str().unwrap()));
    let prelude = fs::read_to_string(path).unwrap();
    assert!(prelude.lines().nth(start(&standard).0 as usize).unwrap().starts_with("fn succ["));

    assert_eq!(editor.completions("show sho"), ["short", "show"]);
    editor.change("use seq\n// sho\ncheck forall amount: Len. amo");
    assert_eq!(editor.completions("seq"), ["sequences"]);
    assert_eq!(editor.completions("sho"), [""; 0]);
    assert_eq!(editor.completions(" amo"), ["amount"]);
}

#[test]
fn a_hard_formula_delays_nothing() {
    let mut editor = Editor::open(&format!("const c = search k. {ENDLESS}\ncheck succ[Len](1) = 2"), "1000");
    assert!(editor.ask("hover", "succ")["contents"]["value"].as_str().unwrap().contains("fn succ"));
    editor.change(&format!("check {ENDLESS}\ncheck"));
    assert_eq!(start(&editor.diagnostics(1)[0]).0, 1);

    let mut editor = Editor::open(&format!("check {ENDLESS}\ncheck 1 = 2"), "1");
    let found = editor.diagnostics(2);
    assert!(message(&found[0]).starts_with("not decided here") && found[0]["severity"] == 3);
    assert_eq!(message(&found[1]), "this is false");
}

#[test]
fn the_grammar_for_editors_has_exactly_the_reserved_words() {
    let grammar: Value = serde_json::from_str(include_str!("../../editors/foal.tmLanguage.json")).unwrap();
    let rules = grammar["repository"]["reserved"]["patterns"].as_array().unwrap();
    let lists = rules.iter().map(|rule| rule["match"].as_str().unwrap().split(['(', ')']).nth(1).unwrap());
    let (mut listed, mut reserved): (Vec<&str>, _) =
        (lists.flat_map(|list| list.split('|')).collect(), foal::syntax::RESERVED.to_vec());
    listed.sort_unstable();
    reserved.sort_unstable();
    assert_eq!(listed, reserved);
}
