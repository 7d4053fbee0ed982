//! The checker through the library: its messages, its limits, large programs, modules and the editor's index.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use foal::base::{Diagnostic, Severity};
use foal::cli::render;
use foal::driver::{Options, Purpose, Session, with_large_stack};

/// A session whose files are these.
fn session_with(files: &[(&str, &str)]) -> Session {
    let files: HashMap<PathBuf, String> =
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Session::new(Options::default(), files)
}

fn rendered(errors: &[Diagnostic], session: &Session) -> String {
    errors.iter().map(|error| render(error, &session.sources, false)).collect()
}

fn assert_holds(session: &mut Session, text: &str) {
    let outcomes = session.run(text).unwrap_or_else(|errors| panic!("{}", rendered(&errors, session)));
    assert!(!outcomes.is_empty() && outcomes.iter().all(|outcome| !outcome.is_failure()));
}

/// The errors of a text, as they are printed. Those in the standard library are cut to their first lines,
/// so that the snapshots do not change with its layout.
fn refusal(session: &mut Session, name: &str, text: &str) -> String {
    let source = session.sources.add(name, text);
    let errors = match session.load(&source, Purpose::Run) {
        Ok(program) => {
            program.statements.iter().filter_map(|statement| session.execute(statement).err()).collect()
        }
        Err(errors) => errors,
    };
    assert!(!errors.is_empty(), "{text} was not refused");
    let show = |error: &Diagnostic| match error
        .span()
        .is_some_and(|span| session.sources.source(span.file).is_standard)
    {
        true => format!("error in the library: {error}\n  {:?}\n\n", error.notes()),
        false => render(error, &session.sources, false),
    };
    errors.iter().map(show).collect()
}

#[test]
fn messages() {
    let mut all = String::new();
    for text in include_str!("check_errors.txt").split("---\n") {
        let mut session = session_with(&[]);
        session.run(r#"type Bin = re"[01]*" family Co(a: Bin) = { x: Bin | x != a }"#).unwrap();
        all += &refusal(&mut session, "test.foal", text);
    }
    insta::assert_snapshot!(all);
}

#[test]
fn messages_of_the_cases() {
    let mut all = String::new();
    for folder in ["errors", "learner-errors", "number-errors"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(folder);
        let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        for path in paths {
            let (name, text) =
                (path.file_name().unwrap().to_string_lossy(), std::fs::read_to_string(&path).unwrap());
            all += &refusal(&mut session_with(&[]), &name, &text);
        }
    }
    insta::assert_snapshot!(all);
}

/// `first`, then `line` for each `N` from 1 to `count` with `M` one less, then `last` with `N` the count.
fn chain(first: &str, line: &str, count: usize, last: &str) -> String {
    let mut text = format!("{first}\n");
    for n in 1..=count {
        writeln!(text, "{}", line.replace("$N", &n.to_string()).replace("$M", &(n - 1).to_string())).unwrap();
    }
    text + &last.replace("$N", &count.to_string())
}

#[test]
fn long_programs_are_ordinary() {
    const COUNT: usize = 5000;
    let programs = [
        chain("check forall b: Bool. (b or not b)", "and (b or $N > $M)", COUNT, ""),
        chain("check forall b: Bool. true", "xor b", COUNT, ""),
        chain("check exists n: Len. n", "+ 1 - 1", COUNT, "= 2"),
        chain("check len(\"\"", "++ \"0\"", COUNT, ") = $N"),
        chain("check (undefined", "?? undefined", COUNT, "?? 1) = 1"),
        chain("check size({\"\"}", "union {\"0\"}", COUNT, ") = 2"),
        chain("const c0 = 0", "const c$N = c$M + 1", COUNT, "check c$N = $N"),
        chain("pred p0(n: Len) = n > 1", "pred p$N(n: Len) = p$M(n) and p$M(n)", COUNT, "check p$N(2)"),
        chain("fn f0(b: Bool): Bool = b", "fn f$N(b: Bool): Bool = not f$M(b)", COUNT, "check f$N(true)"),
        chain("type T0 = re\"0*\"", "type T$N = { x: T$M | true }", COUNT, "check \"0\" in T$N"),
        chain(
            "const g0[k: const] = k",
            "const g$N[k: const] = g$M[k] + g$M[k] - k",
            COUNT,
            "check g$N[7] = 7",
        ),
        chain("check let s0 = {1} in", "let s$N = s$M union s$M in", 100, "1 in s$N"),
    ];
    with_large_stack(|| programs.iter().for_each(|program| assert_holds(&mut session_with(&[]), program)));
}

#[test]
fn explosions_are_refused_as_limits() {
    let programs = [
        chain("const c0 = 3", "const c$N = c$M * c$M", 64, ""),
        chain("type T0 = Bool", "type T$N = (T$M, T$M)", 64, ""),
        chain("type T0 = Bool", "type T$N = Set[T$M, 2]", 64, ""),
        chain("enum E0 { C0 }", "enum E$N { C$N(E$M, E$M) }", 64, ""),
        chain("show let t0 = 0 in", "let t$N = (t$M, t$M) in", 64, "t$N"),
        chain(
            "const g0[k: const] = k",
            "const g$N[k: const] = g$M[2 * k] + g$M[2 * k + 1]",
            64,
            "show g$N[1]",
        ),
        chain("show", "(", 100_000, "0") + &")".repeat(100_000),
        "show Set[Bool, 1000000000000000000000]".to_owned(),
        "check forall s: Set[Bool, 256]. size((s, s, s)) + 1 > 0".to_owned(),
        "check forall s: Set[Bool, 256]. size((s, s, s)) <= size(Len)".to_owned(),
    ];
    for program in programs {
        let errors = with_large_stack(|| session_with(&[]).run(&program)).unwrap_err();
        assert_eq!(errors[0].severity(), Severity::Limit, "{}", errors[0]);
    }
}

#[test]
fn whatever_is_undefined_has_undefined_parts() {
    for whole in ["undefined", "undefined ?? undefined", "(if true then undefined else undefined)"] {
        assert_holds(&mut session_with(&[]), &format!("check let (a, _) = {whole} in not defined(a)"));
    }
}

#[test]
fn used_files_are_relative_and_read_once() {
    let mut session = session_with(&[
        ("lib/base.foal", "use numbers enum Side { Left, Right } const width = 1 check false"),
        ("lib/a.foal", "use \"base.foal\" fn left: Side = Left const width = 2"),
        ("b.foal", "use \"lib/../lib/base.foal\" pred is_left(s: Side) = s = Left"),
    ]);
    assert_holds(
        &mut session,
        "use \"lib/a.foal\" use \"b.foal\" check is_left(left) and width = 2 and 0 in Nat",
    );
    assert_holds(&mut session, "const height = 1 const width = 3 use \"lib/a.foal\" check width = 3");
}

#[test]
fn a_file_that_two_others_use_keeps_its_error() {
    let uses = "use \"bad.foal\"";
    let mut session = session_with(&[("bad.foal", "const k = oops"), ("a.foal", uses), ("b.foal", uses)]);
    for _ in 0..2 {
        let errors = session.run("use \"a.foal\" use \"b.foal\" check k = 7").unwrap_err();
        assert_eq!(errors.iter().map(Diagnostic::message).collect::<Vec<_>>(), ["unknown name `oops`"]);
    }
    assert!(session.run("use \"b.foal\" check k = 7").is_err());
}

#[test]
fn a_live_session_sees_changes_in_files_that_are_used_indirectly() {
    let folder = crate::cli::folder("use \"b.foal\"");
    let mut session = Session::default();
    for value in [1, 2] {
        std::fs::write(folder.path().join("b.foal"), format!("const k = {value}")).unwrap();
        assert_holds(&mut session, &format!("use {:?} check k = {value}", folder.path().join("a.foal")));
    }
}

#[test]
fn cycles_of_use_are_refused() {
    let mut session = session_with(&[("a.foal", "use \"b.foal\""), ("b.foal", "use \"./a.foal\"")]);
    let source = session.sources.open(Path::new("a.foal")).unwrap();
    let errors = session.load(&source, Purpose::Run).unwrap_err();
    assert_eq!(errors[0].message(), "files use each other in a cycle");
    assert_eq!(session.sources.name(errors[0].span().unwrap().file), "b.foal");
}

#[test]
fn a_live_session_redefines_and_survives_errors() {
    let mut session = session_with(&[]);
    assert_holds(&mut session, "const k = 1 pred is_k(n: Len) = n = k check is_k(1)");
    assert_holds(&mut session, "const k = k + 1 check k = 2 and is_k(1)");
    assert!(session.run("const k = 5 const other = nothing").is_err());
    assert_holds(&mut session, "check k = 2");
}

#[test]
fn checking_a_file_proves_the_learners_that_nothing_uses() {
    for round in ["on input xs { always => guess the(xs) }", "require false on datum x { always => guess x }"]
    {
        let mut session = session_with(&[]);
        let text = format!("family F(a: Len) = {{ n: Len | n = a }} learner M for F {{ {round} }}");
        let source = session.sources.add("unused.foal", &text);
        assert!(session.load(&source, Purpose::Run).is_ok());
        assert!(session.load(&source, Purpose::Check).is_err());
    }
}

#[test]
fn the_index_knows_declarations_types_and_scopes() {
    let text = "/// Bits.\ntype Bin = re\"[01]*\"\npred p(x: Bin) = let y = succ(x) in y in Bin\nshow oops";
    let mut session = session_with(&[]);
    let source = session.sources.add("main.foal", text);
    let (index, errors) = session.inspect(&source);
    assert_eq!(errors.len(), 1);
    let offset = |needle: &str| text.rfind(needle).unwrap() as u32;
    let definition = |needle: &str| &index.at(offset(needle)).unwrap().1;

    assert_eq!(
        (definition("Bin").span.unwrap().start, definition("Bin").doc.as_deref()),
        (15, Some("Bits."))
    );
    assert_eq!(definition("y in").signature, "y: Bin");
    assert_eq!(definition("succ").signature, "fn succ[T: type](x: T): T");
    let is_in_scope =
        |name: &str, at: &str| index.in_scope(offset(at)).iter().any(|found| found.name == name);
    assert!(["x", "y", "Bin", "len", "prev"].iter().all(|name| is_in_scope(name, "y in")));
    assert!(is_in_scope("p", "oops") && !is_in_scope("y", "oops") && !is_in_scope("p", "type"));
}
