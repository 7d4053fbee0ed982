//! Round trips of random tables, other tools' dialects, and refusals.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::machine::{columns, letter_of};
use super::*;
use crate::base::{
    Column, Constructor, Direction, Edge, EnumShape, Letter, MachineKind, Numeration, Sort, State, Symbols,
};

const AWKWARD: [&str; 34] = [
    "a",
    "b",
    "c",
    "d",
    "e",
    "f",
    ",",
    "\"",
    "\\",
    "<",
    ">",
    "|",
    "_",
    "/",
    " ",
    "\n",
    "\u{a0}",
    "ε",
    "&",
    "(",
    ")",
    ".",
    "é",
    "SYN",
    "a..z",
    "&amp;",
    "f(x",
    "g)",
    "two words",
    " edge ",
    "\\n",
    "\\u{41}",
    "in/out",
    "<b>",
];

fn random_word_shape(random: &mut fastrand::Rng) -> Shape {
    let letters = AWKWARD
        .iter()
        .enumerate()
        .filter(|(index, _)| *index == 0 || random.u8(..4) < if *index < 6 { 3 } else { 1 });
    Shape::Word(letters.map(|(_, name)| Letter::named(name)).collect())
}

fn random_table(shape: Shape, random: &mut fastrand::Rng) -> Table {
    let sorts = shape.tracks();
    let count = random.u32(0..5);
    let symbols = |sort: &Sort, first: u32, random: &mut fastrand::Rng| -> Symbols {
        let sure = random.u32(first..sort.symbol_count());
        (first..sort.symbol_count()).filter(|&symbol| symbol == sure || random.u8(..3) > 0).collect()
    };
    let mut states = Vec::new();
    for _ in 0..count {
        let edges = (0..random.usize(0..4)).map(|_| Edge {
            label: sorts
                .iter()
                .enumerate()
                .map(|(track, sort)| symbols(sort, u32::from(track == 0), random))
                .collect(),
            target: random.u32(..count),
        });
        states.push(State { edges: edges.collect(), output: random.i64(0..2) });
    }
    Table { names: machine::track_names(sorts.len()), direction: shape.direction(), shape, states }
}

/// Every output and transition, whatever the alphabets and however the edges are grouped.
fn contents(table: &Table) -> Vec<(i64, BTreeSet<(Column, u32)>)> {
    let sorts = table.shape.tracks();
    let transitions = |edge: &Edge| {
        let letters = |column: &[u32]| sorts.iter().zip(column).map(|(s, &c)| letter_of(s, c)).collect();
        columns(&edge.label).map(|column| (letters(&column), edge.target)).collect::<Vec<_>>()
    };
    table
        .states
        .iter()
        .map(|state| (state.output, state.edges.iter().flat_map(transitions).collect()))
        .collect()
}

fn load(name: &str, text: &str) -> Result<Table> {
    read(name.as_ref(), text, &Meter::default())
}

fn model(text: &str) -> Machine {
    read_machine("m.dot".as_ref(), text, &Meter::default()).unwrap()
}

fn saved(table: &Table, format: Format) -> String {
    write(table, format, &Meter::default()).unwrap()
}

fn number(direction: Direction, first: &[i64], coefficients: &[i64]) -> Shape {
    Shape::Number(Numeration::new(direction, first.into(), coefficients.into()).unwrap())
}

#[test]
fn dot_keeps_any_letter() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..400 {
        let shape = Shape::tuple((0..random.usize(1..3)).map(|_| random_word_shape(&mut random)).collect());
        let table = random_table(shape, &mut random);
        let dot = saved(&table, Format::Dot);
        let back = load("t.dot", &dot).unwrap();
        assert_eq!((contents(&back), back.names.len()), (contents(&table), table.names.len()), "{dot}");
    }
}

#[test]
fn dot_keeps_machines_of_every_kind() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut inputs: Vec<Column> = AWKWARD.iter().map(|name| vec![Some(Letter::named(name))]).collect();
    inputs.sort();
    for kind in [MachineKind::Dfa, MachineKind::Moore, MachineKind::Mealy] {
        let outputs =
            if kind == MachineKind::Dfa { Machine::verdicts() } else { AWKWARD.map(String::from).into() };
        let next: Vec<u32> = (0..40 * inputs.len()).map(|_| random.u32(..40)).collect();
        let places = if kind == MachineKind::Mealy { next.len() } else { 40 };
        let emitted = (0..places).map(|place| (place % outputs.len()) as u32).collect();
        let machine = Machine { kind, inputs: inputs.clone(), outputs, next, emitted };
        let dot = write_machine(&machine, Format::Dot, &Meter::default()).unwrap();
        assert_eq!(model(&dot), machine);
        let table = table_of(&machine, &Meter::default()).unwrap();
        assert_eq!(contents(&load("m.dot", &dot).unwrap()), contents(&table));
    }
}

#[test]
fn json_keeps_every_shape() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let word = random_word_shape(&mut random);
        let constructors = vec![
            Constructor { name: "All".into(), parts: vec![] },
            Constructor { name: "Pair".into(), parts: vec![word.clone(), Shape::Len] },
        ];
        let parts = vec![
            Shape::Enum(Arc::new(EnumShape { name: "Index".into(), constructors })),
            Shape::Set(word.into(), 2),
            Shape::Bool,
            number(Direction::Msd, &[1, 2], &[1, 1]),
        ];
        let table = random_table(Shape::tuple(parts), &mut random);
        assert_eq!(load("t.JSON", &saved(&table, Format::Json)).unwrap(), table);
    }
}

#[test]
fn walnut_keeps_numerations_and_sentences() {
    let mut random = fastrand::Rng::with_seed(4);
    for direction in [Direction::Msd, Direction::Lsd] {
        let systems: [(&[i64], &[i64]); 4] =
            [(&[1], &[17]), (&[1, 2], &[1, 1]), (&[1, 2, 4], &[1, 1, 1]), (&[1, 2], &[2, 1])];
        let shape =
            Shape::tuple(systems.map(|(first, coefficients)| number(direction, first, coefficients)).into());
        let tables = std::iter::repeat_with(|| random_table(shape.clone(), &mut random));
        for table in tables.filter(|table| !table.states.is_empty()).take(10) {
            let back = load("t.txt", &saved(&table, Format::Walnut)).unwrap();
            assert_eq!((contents(&back), &back.shape), (contents(&table), &shape));
        }
    }
    for sentence in ["true\n", "false\n"] {
        assert_eq!(saved(&load("t.txt", sentence).unwrap(), Format::Walnut), sentence);
    }
}

#[test]
fn walnut_refuses_what_it_cannot_hold() {
    let mut random = fastrand::Rng::with_seed(5);
    let mixed = Shape::tuple(vec![number(Direction::Msd, &[1], &[2]), number(Direction::Lsd, &[1], &[2])]);
    for (shape, cause) in [
        (mixed, "mix directions"),
        (Shape::Len, "only numbers"),
        (number(Direction::Msd, &[1, 3], &[3, 1]), "no name"),
    ] {
        let error = write(&random_table(shape, &mut random), Format::Walnut, &Meter::default()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_digit_set_takes_the_sequence_s_numeration() {
    let text = "{0, 1}\n7 -1\n* -> 3\n3 5\n0 -> 7\n";
    let fibonacci = number(Direction::Lsd, &[1, 2], &[1, 1]);
    let sequence = |text, index| read_sequence("s.txt".as_ref(), text, index, &Meter::default());
    let table = sequence(text, &fibonacci).unwrap();
    assert_eq!((&table.shape, table.direction, table.states[0].output), (&fibonacci, Direction::Lsd, -1));
    assert_eq!(load("s.txt", text).unwrap().shape, number(Direction::Msd, &[1], &[2]));
    assert!(sequence("msd_2\n0 1\n", &fibonacci).unwrap_err().message().contains("indexed by Msd[2]"));
    let twice = sequence("lsd_fib\n0 1\n* -> 0\n1 -> 1\n1 0\n", &fibonacci).unwrap_err();
    assert!(twice.message().starts_with("s.txt, line 4: "), "{twice}");
}

#[test]
fn dialects_of_one_dfa_agree() {
    let expected =
        model("digraph{__start0->p; q[shape=doublecircle]; p->q[label=a]; p->q[label=b]; q->p[label=a]}");
    assert_eq!((expected.size(), expected.state_count()), (2, 3));
    for text in [
        "/* c */ strict DiGraph \"g\" { label=\"\"\n q [shape=\"doublecircle\" label=\"1\"]\n p\n p -> q [label=\"a,b\"]\n\
         q -> p[label=<a>]\n __start0 [label=\"\" shape=\"none\"]; __start0 -> p [label=\"x/y\"]; }",
        "digraph { rankdir=LR; node [shape=doublecircle]; q; node [shape=circle]; \"\" [shape=point]\n\
         \"\" -> p; { rank=same; p q } p:e -> q:w [label=\"a\\nb\"]; edge [label=a]; q -> {p}; p -> p [style=invis] }",
        "\u{feff}# c\r\ndigraph\u{a0}{\r\n\tp [initial=true]; q [peripheries=2] // c\r\n p -> q -> p [label=a]\r\n\
         p -> q [color=red][label=\"\u{a0}b\"]}",
    ] {
        assert_eq!(model(text), expected, "{text}");
    }
}

#[test]
fn mealy_and_moore_dialects() {
    let plain = model(
        "digraph { __start0 -> p; p -> p [label=\"GET(1,2)/ok / go\"]; p -> p [label=\"PUT / ok / go\"] }",
    );
    let html = model("digraph { __start0 -> p; p -> p [label=<GET(1,2) | PUT<br />ok / go>] }");
    assert_eq!((&plain, &plain.outputs[..]), (&html, &["ok / go".to_string()][..]));
    let moore = model(
        "digraph { p [label=\"p|x\", shape=record]; q [label=\"{q|y}\", shape=record]; __start0 -> q; q -> p -> p [label=a] }",
    );
    assert_eq!((moore.kind, &moore.outputs[moore.output(&[]) as usize][..]), (MachineKind::Moore, "y"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let json = saved(&load("t.txt", "msd_2\n0 1\n0 -> 0\n").unwrap(), Format::Json);
    let dot = |line: &str| format!("digraph {{\n__start0 -> p; p -> p [label=a]\n{line}\n}}");
    let cases = [
        ("t.dot", "graph {}".into(), 1, "expected `digraph`"),
        ("t.dot", dot("p -> q"), 3, "no label"),
        ("t.dot", dot("p -- q"), 3, "not `--`"),
        ("t.dot", dot("p -> q [label=\"b]"), 3, "never closed"),
        ("t.dot", dot("p -> q [label=“b”]"), 3, "curly"),
        ("t.dot", dot("p -> q [label=\"<a,b>\"]"), 3, "2 tracks"),
        ("t.dot", dot("p -> q [label=\"ε\"]"), 3, "empty word"),
        ("t.dot", dot("p -> q [label=\"b/c\"]"), 2, "input / output"),
        ("t.dot", dot("p -> q [label=a]"), 3, "second transition"),
        ("t.dot", dot("__start1 -> q"), 3, "second state"),
        ("t.dot", dot(&"{".repeat(9999)), 3, "nest"),
        ("t.dot", "digraph {\np -> p [label=a] }".into(), 2, "start"),
        ("t.txt", "# c\nmsd_2 lsd_2\n0 1".into(), 2, "one direction"),
        ("t.txt", "msd_neg_2\n0 1".into(), 1, "numeration"),
        ("t.txt", "msd_2\n0 1\n2 -> 0".into(), 3, "not a digit"),
        ("t.txt", "msd_2\n0 1\n\n1 -> 4".into(), 4, "never listed"),
        ("t.txt", "msd_2\n0 1\n0 0".into(), 3, "twice"),
        ("t.json", "{}".into(), 1, "not a foal automaton"),
        ("t.json", json.replace("\"version\": 1", "\"version\": 2, \"new\": 0"), 3, "version 2"),
        ("t.json", json.replace("\"encoding\":1", "\"encoding\":2"), 7, "encoding 2"),
        ("t.json", json.replace("\"direction\": \"msd\"", "\"direction\": \"lsd\""), 5, "msd first"),
        ("t.json", json.replace("\"to\":0", "\"to\":1"), 10, "state 1"),
        ("t.json", json.replace("[[0]]", "[[2]]"), 10, "below 2"),
        ("t.json", json.replace("\"output\"", "\"outptu\""), 10, "unknown field"),
    ];
    for (name, text, line, cause) in cases {
        let error = read_machine(name.as_ref(), &text, &Meter::default()).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("{name}, line {line}: ")) && error.contains(cause),
            "{error}\n{text}"
        );
    }
}

#[test]
fn files_as_people_save_them() {
    let table = load("t.txt", "msd_2 {0,1}\n0 1\n0 * -> 0\n").unwrap();
    for (name, format) in [("T.DOT", Format::Dot), ("T.Json", Format::Json), ("é t.TXT", Format::Walnut)] {
        let clean = saved(&table, format);
        let messy =
            format!("\u{feff}{}", clean.trim_end().replace(' ', "\u{a0}").replace('\n', "\t\r\n\r\n"));
        assert_eq!(load(name, &messy).unwrap(), load(name, &clean).unwrap());
        assert_eq!(load(name, &clean.replace('\n', "\r")).unwrap(), load(name, &clean).unwrap());
    }
}
