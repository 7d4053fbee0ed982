//! What `compile` writes, the language reads back as the same set.

use std::collections::HashMap;
use std::fmt::Write;

use fastrand::Rng;
use foal::base::{Meter, Severity};
use foal::driver::{Options, Session};
use foal::formats::{self, Format};

const LETTERS: [&str; 22] = [
    "a", "b", "c", "d", "e", "\\-", "\\]", "\\^", "\\.", "\\*", "\\(", "\\\\", "\\\"", "\\<", "\\,", "\\_",
    " ", "é", "\\>", "<SYN>", "<a b>", "<x\\>y>",
];

fn session(file: &str, contents: &str, declarations: &str) -> Session {
    let mut session = Session::new(Options::default(), HashMap::from([(file.into(), contents.to_owned())]));
    session.run(declarations).unwrap();
    session
}

fn written(session: &mut Session, expression: &str, format: Format) -> foal::base::Result<String> {
    formats::write(&session.compile(expression).unwrap(), format, &Meter::default())
}

/// Asserts that the regular expression of `set`, whose members are in `domain`, denotes it.
fn assert_round_trip(session: &mut Session, domain: &str, set: &str) {
    let regex = written(session, set, Format::Regex).unwrap();
    let sentence = format!("forall v: {domain}. v in {set} <-> v in {regex}");
    assert!(
        session.decide(&sentence, None).unwrap_or_else(|error| panic!("{sentence}: {error}")).holds,
        "{sentence}"
    );
}

fn random_regex(random: &mut Rng, letters: &[&str], depth: u32) -> String {
    let kind = if depth == 0 { 0 } else { random.u8(..8) };
    let mut inner = || random_regex(random, letters, depth - 1);
    match kind {
        0 => {
            format!("[{}{}]", letters[random.usize(..letters.len())], letters[random.usize(..letters.len())])
        }
        1..4 => format!("{}{}", inner(), inner()),
        4..6 => format!("({}|{})", inner(), inner()),
        _ => format!("({}){}", inner(), ["*", "+", "?", "{2,4}", "{5}"][random.usize(..5)]),
    }
}

#[test]
fn the_regex_of_a_random_dfa_denotes_it() {
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let (states, mut dot) = (random.u32(1..7), String::from("digraph { __start0 -> 0\n"));
        for state in 0..states {
            writeln!(dot, "{state} [peripheries={}]", random.u8(1..3)).unwrap();
            for letter in ["a", "b", "c"] {
                writeln!(dot, "{state} -> {} [label={letter}]", random.u32(..=states)).unwrap();
            }
        }
        assert_round_trip(
            &mut session("m.dot", &(dot + "}"), "type S = load(\"m.dot\")"),
            "re\"[abc]*\"",
            "S",
        );
    }
}

#[test]
fn regexes_keep_any_letter_in_words_and_in_columns() {
    let mut random = Rng::with_seed(2);
    let all = format!("re\"[{}]*\"", LETTERS.concat());
    for round in 0..200 {
        let letters = random.choose_multiple(LETTERS, 1 + round % 6);
        let [long, short] =
            [3, 1].map(|depth| format!("re\"{}\"", random_regex(&mut random, &letters, depth)));
        let mut session = Session::default();
        assert_round_trip(&mut session, &all, &long);
        assert_round_trip(&mut session, &format!("({all}, {all})"), &format!("({short}, {short})"));
    }
}

#[test]
fn regexes_of_numbers_and_of_next_to_nothing() {
    let mut session = session("", "", "use numbers  type W = re\"[ab]*\"");
    for (domain, set) in [
        ("Nat", "{ n: Nat | n % 3 = 1 }"),
        ("Lsd[12]", "{ n: Lsd[12] | n % 5 = 1 }"),
        ("(Fib, Fib)", "{ (m, n): (Fib, Fib) | m + 1 = n }"),
        ("Nat", "{ n: Nat | n = 0 }"),
        ("W", "{ x: W | false }"),
        ("W", "{ x: W | x = \"\" }"),
        ("(W, W)", "{ p: (W, W) | false }"),
        ("(W, W)", "{ p: (W, W) | len(p) = 0 }"),
    ] {
        assert_round_trip(&mut session, domain, set);
    }
    assert!(written(&mut session, "Bool", Format::Regex).unwrap_err().message().contains("neither"));
    let tangled = written(&mut session, "{ n: Nat | n % 101 = 0 }", Format::Regex);
    assert_eq!(tangled.unwrap_err().severity(), Severity::Limit);
}

#[test]
fn regexes_are_simple() {
    for regex in
        ["[ab]*abb", "[ab]*a[ab]{9}", "(ab)+", "a{3,7}", "[a-z]+", "(ab){20}", "a*b*", "<0,1>*<_,0>?"]
    {
        let literal = format!("re\"{regex}\"");
        assert_eq!(written(&mut Session::default(), &literal, Format::Regex).unwrap().trim_end(), literal);
    }
}

#[test]
fn json_of_version_1_keeps_its_meaning() {
    let declarations = include_str!("../fixtures/automaton-1.foal");
    let mut session = session("saved.json", include_str!("../fixtures/automaton-1.json"), declarations);
    assert!(session.decide("load(\"saved.json\") = Saved", None).unwrap().holds);
}

#[test]
fn every_readable_format_round_trips() {
    let declarations = "use numbers  pred p(x: re\"[ab,]*\", y: re\"a*\") = lex_lt(x, y)  pred q(m: Fib, n: Msd[3]) = m > 4 and n % 2 = 0";
    for (name, file) in [("p", "s.dot"), ("p", "s.json"), ("q", "s.json"), ("q", "s.txt")] {
        let text = written(&mut session("", "", declarations), name, Format::of_path(file.as_ref()).unwrap());
        let sentence = format!("load(\"{file}\") = {name}");
        assert!(
            session(file, &text.unwrap(), declarations).decide(&sentence, None).unwrap().holds,
            "{sentence}"
        );
    }
}
