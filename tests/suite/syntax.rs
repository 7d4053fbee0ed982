//! The parser and the printer.

use std::fmt::{Debug, Write};
use std::path::{Path, PathBuf};

use foal::base::{FileId, Severity, Value};
use foal::syntax::ast::{ExprKind, Item, ItemKind};
use foal::syntax::{
    self, MAX_DEPTH, RESERVED, Role, parse_expression, parse_file, print_expression, print_item,
};

const FILE: FileId = FileId(0);

/// A tree's `Debug` form without its spans.
fn outline(tree: &impl Debug) -> String {
    let text = format!("{tree:?}");
    let mut parts = text.split("Span { ");
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + part.split_once('}').unwrap().1)
}

fn print(items: &[Item]) -> String {
    items.iter().map(|item| print_item(item) + "\n").collect()
}

fn parse(text: &str) -> Vec<Item> {
    let (items, errors) = parse_file(text, FILE);
    assert_eq!(errors, [], "{text}");
    items
}

fn programs(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found = paths.flat_map(|path| if path.is_dir() { programs(&path) } else { vec![path] });
    let mut found: Vec<_> = found.filter(|path| path.extension().is_some_and(|end| end == "foal")).collect();
    found.sort();
    found
}

fn corpus() -> impl Iterator<Item = (PathBuf, String)> {
    let paths = ["tests/cases", "stdlib"].into_iter().flat_map(|folder| programs(Path::new(folder)));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
}

#[test]
fn every_program_prints_and_parses_to_the_same_tree() {
    for (path, text) in corpus() {
        let (items, errors) = parse_file(&text, FILE);
        assert!(errors.is_empty() || text.starts_with("// error"), "{}: {errors:?}", path.display());
        assert_eq!(outline(&parse(&print(&items))), outline(&items), "{}", path.display());
    }
}

#[test]
fn damaged_programs_give_errors_within_the_text_or_trees_that_print() {
    let mut random = fastrand::Rng::with_seed(1);
    let junk: Vec<char> = "(){}[]<>\"\\|,.:=-_?*#∀ε“ \n0x".chars().collect();
    for (_, text) in corpus() {
        for _ in 0..4 {
            let mut characters: Vec<char> = text.chars().collect();
            for _ in 0..characters.len() / 60 {
                let place = random.usize(..characters.len());
                characters[place] = junk[random.usize(..junk.len())];
            }
            let damaged = String::from_iter(characters);
            let (items, errors) = parse_file(&damaged, FILE);
            assert!(errors.iter().all(|error| damaged.get(error.span().unwrap().range()).is_some()));
            assert_eq!(outline(&parse(&print(&items))), outline(&items), "{damaged}");
        }
    }
}

#[test]
fn operators_bind_as_documented() {
    for (plain, bracketed) in [
        ("a <-> b -> c or d and not e = f", "a <-> (b -> (c or (d and (not (e = f)))))"),
        (
            "a in b ?? c union d inter e ++ f * -g(x)[1]",
            "a in (b ?? (c union (d inter (e ++ (f * (-((g(x))[1])))))))",
        ),
        ("a and forall x: T. b or c", "a and (forall x: T. (b or c))"),
        ("not exists x < n + 1. a and b", "not (exists x < (n + 1). (a and b))"),
        ("1 + if a then b else c + d", "1 + (if a then b else (c + d))"),
        ("let x = a ?? b in x in S", "let x = (a ?? b) in (x in S)"),
        ("a not in S and not b", "(a ∉ S) ∧ (¬b)"),
        ("(forall x: T. a) -> x != \"\"", "(∀x:T.a)→x≠ε"),
        ("a - (b - c) < -1", "(a-(b-c))<-1"),
        ("(a -> b) -> c", "((a → b)) → c"),
        ("index or internal or marks_ or re", "index∨internal∨marks_∨re"),
    ] {
        let tree = parse_expression(bracketed, FILE).unwrap();
        assert_eq!(outline(&parse_expression(plain, FILE).unwrap()), outline(&tree));
        assert_eq!(print_expression(&tree), plain);
    }
}

fn random_expression(random: &mut fastrand::Rng, depth: usize) -> String {
    const FORMS: &[&str] = &[
        "@ <-> @ xor @",
        "@ -> @",
        "@ or @",
        "@ and @",
        "not @",
        "@ = @",
        "@ < @ <= @",
        "@ not in @",
        "@ ?? @",
        "@ minus @",
        "@ inter @",
        "@ - @",
        "@ % @",
        "-@",
        "@(@)",
        "@[@]",
        "forall x: @, (y, _) <= @. @",
        "if @ then @ else @",
        "let x = @ in @",
        "match @ { A(x, _) => @, _ => @ }",
        "{ x: @ | @ }",
        "{@, @}",
    ];
    if depth == 0 || random.u8(..6) == 0 {
        return ["x", "12", "\"a<bc>\"", "true"][random.usize(..4)].to_owned();
    }
    let mut parts = FORMS[random.usize(..FORMS.len())].split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| format!("{text}({}){part}", random_expression(random, depth - 1)))
}

#[test]
fn random_expressions_survive_printing() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1000 {
        let tree = parse_expression(&random_expression(&mut random, 4), FILE).unwrap();
        let printed = print_expression(&tree);
        assert_eq!(outline(&parse_expression(&printed, FILE).unwrap()), outline(&tree), "{printed}");
    }
}

#[test]
fn regular_expressions_are_read_as_documented() {
    for (written, printed) in [
        ("(a|)((b))*", "(a|())b*"),
        ("[*.|a-e-]{2,}", r"[*\-.a-e|]{2,}"),
        ("<a><SYN>[^<ACK>x].{0,1}", "a<SYN>[^x<ACK>].?"),
        ("<0, _>< ,\\_><SYN,[01]><.,<b>>", r"<0,_>< ,\_><<SYN>,[01]><.,b>"),
        ("[8-<11>] <_>", "[89<10><11>] _"),
        (r#"\"\\\<\(>"#, r#"\"\\\<\(>"#),
    ] {
        let tree = parse_expression(&format!("re\"{written}\""), FILE).unwrap();
        assert_eq!(print_expression(&tree), format!("re\"{printed}\""));
    }
}

#[test]
fn long_chains_are_flat() {
    for (operand, operator) in
        [("not p(x)", " and "), ("-x", " + "), ("a", " -> "), ("(if a then b else c)", " or ")]
    {
        let tree = parse_expression(&vec![operand; 5000].join(operator), FILE).unwrap();
        let operands = match &tree.kind {
            ExprKind::And(list) | ExprKind::Or(list) | ExprKind::Implies(list) => list.len(),
            ExprKind::Chain(_, links) => links.len() + 1,
            _ => 1,
        };
        assert_eq!(operands, 5000);
        assert!(print_expression(&tree).lines().all(|line| line.len() <= 100));
    }
    let lets = "let y = x ".repeat(5000);
    assert_eq!(parse(&format!("learner M for L {{ on datum x {{ {lets} }} }}")).len(), 1);
}

#[test]
fn nesting_is_limited() {
    let forms = [
        ("(", ")"),
        ("{", "}"),
        ("f(", ")"),
        ("not ", ""),
        ("-", ""),
        ("", "[0]"),
        ("a = not ", ""),
        ("forall x: T. ", ""),
        ("if ", " then a else b"),
        ("if a then b else ", ""),
        ("let x = ", " in a"),
        ("match ", " { _ => a }"),
    ];
    let check = move || {
        for (before, after) in forms {
            let nested = |depth| parse_expression(&(before.repeat(depth) + "x" + &after.repeat(depth)), FILE);
            assert!(print_expression(&nested(MAX_DEPTH / 2 - 1).unwrap()).contains('x'));
            assert_eq!(nested(50_000).unwrap_err().severity(), Severity::Limit, "{before}x{after}");
        }
        assert!(
            parse_expression(&("(".repeat(MAX_DEPTH - 1) + "x" + &")".repeat(MAX_DEPTH - 1)), FILE).is_ok()
        );
    };
    std::thread::Builder::new().stack_size(4 << 20).spawn(check).unwrap().join().unwrap();
    let deep = "(a".repeat(5000) + &")".repeat(5000);
    for regex in
        ["(a{2000}){2000}", "a{99999999999}", "[ -\u{10ffff}]", &format!("a{}", "*".repeat(5000)), &deep]
    {
        assert_eq!(
            parse_expression(&format!("re\"{regex}\""), FILE).unwrap_err().severity(),
            Severity::Limit
        );
    }
}

#[test]
fn no_reserved_word_is_a_name() {
    for word in RESERVED {
        let (_, errors) = parse_file(&format!("const {word} = 1"), FILE);
        assert_eq!(errors[0].message(), format!("`{word}` is a reserved word, so it cannot be a name"));
        assert_eq!(parse(&format!("const {word}_ = 1")).len(), 1);
    }
    assert_eq!(
        parse("pred for(guessing, datum, input, text, repeat, with, upto, seen, load, numbers: T) = load")
            .len(),
        1
    );
}

#[test]
fn files_as_people_save_them_give_the_same_tree() {
    let clean = "/// One.\n///\n// plain\n/// Two.\nconst a = 1 // note\nshow a + 1\n";
    assert!(
        matches!(&parse(clean)[0].kind, ItemKind::Declaration(a) if a.doc.as_deref() == Some("One.\n\nTwo."))
    );
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace(" = ", "\u{a0}=\t").trim_end().to_owned(),
    ] {
        assert_eq!(outline(&parse(&saved)), outline(&parse(clean)));
    }
}

#[test]
fn pieces_know_their_names_without_parsing() {
    let text = "use numbers enum E { A(T, U), B } pred p[T: type] = = 1 show p";
    let pieces = syntax::cut(text, FILE);
    let names: Vec<Vec<&str>> =
        pieces.iter().map(|piece| piece.names.iter().map(|name| &*name.text).collect()).collect();
    assert_eq!(names, [&[][..], &["E", "A", "B"], &["p"], &[]]);
    let roles: Vec<Role> = pieces.iter().map(|piece| piece.role()).collect();
    assert_eq!(roles, [Role::Use, Role::Declaration, Role::Declaration, Role::Statement]);
    assert_eq!(
        pieces.iter().map(|piece| piece.parse(text).is_ok()).collect::<Vec<_>>(),
        [true, true, false, true]
    );
}

#[test]
fn a_prompt_waits_only_for_what_more_text_can_finish() {
    for text in ["show (a", "pred p =", "check forall x: T.", "show if a then b", "learner M for L {"] {
        assert!(syntax::is_incomplete(text), "{text}");
    }
    for text in ["", "show a // (", "show (a]", "show (\"a", "show 1;"] {
        assert!(!syntax::is_incomplete(text), "{text}");
    }
}

#[test]
fn data_are_literals_or_bare_words() {
    assert!(syntax::parse_literal(" (P({\"0\"}), -1, true)\r").is_ok());
    assert_eq!(syntax::parse_literal("1 + 1").unwrap_err().message(), "expected a literal");
    let word = |text: &str| Value::Word(syntax::parse_bare_word(text).unwrap()).to_string();
    assert_eq!([word("0<SYN>\r"), word("ε"), word("\"a b\" // note")], ["\"0<SYN>\"", "\"\"", "\"a b\""]);
}

#[test]
fn odd_names_of_letters_are_written_so_that_they_are_read_back() {
    let word = r#""<x\>y><a\\b><p\"q>""#;
    assert_eq!(Value::Word(syntax::parse_bare_word(word).unwrap()).to_string(), word);
    let regex = r#"re"<c\,d>[<x\>y>]""#;
    let printed = syntax::print_expression(&syntax::parse_expression(regex, FILE).unwrap());
    assert_eq!(printed, r#"re"<c\,d><x\>y>""#);
}

#[test]
fn each_bad_item_gets_one_message() {
    let text = include_str!("syntax_errors.txt");
    let (items, errors) = parse_file(text, FILE);
    assert_eq!(print(&items), "const fine = 1\n");
    let mut report = String::new();
    for error in errors {
        let range = error.span().unwrap().range();
        let line = text.lines().nth(text[..range.start].matches('\n').count()).unwrap();
        writeln!(report, "{line}\n  at `{}`: {error}", &text[range]).unwrap();
        error.hints().iter().for_each(|hint| writeln!(report, "  hint: {hint}").unwrap());
    }
    insta::assert_snapshot!(report);
}
