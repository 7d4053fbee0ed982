//! `foal import`: its source is run, and compared with what Walnut's rules give.

mod random;

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

/// Thue-Morse; the Fibonacci word; signs; one that stops at 3; and one with two indices.
const SEQUENCES: [(&str, &str); 5] = [
    ("T", "# parity\nmsd_2\n0 0\n0 -> 0\n1 -> 1\n1 1\n0 -> 1\n1 -> 0\n"),
    ("F", "msd_fib\n5 0\n0 -> 5\n1 -> 7\n7 1\n0 -> 5\n"),
    ("S", "{0, 1}\n0 2\n0 -> 0\n1 -> 1\n1 -1\n0 -> 1\n1 -> 0\n"),
    ("P", "msd_2\n0 0\n0 -> 0\n1 -> 1\n1 1\n* -> 2\n2 2\n"),
    ("AND", "msd_2 msd_2\n0 0\n0 * -> 0\n1 0 -> 0\n1 1 -> 1\n1 1\n* * -> 1\n"),
];

/// A Walnut home folder.
struct Home(TempDir);

impl Home {
    fn new() -> Home {
        let home = Home(TempDir::new().unwrap());
        for (name, text) in SEQUENCES {
            home.write(&format!("Word Automata Library/{name}.txt"), text);
        }
        home
    }

    fn write(&self, path: &str, text: &str) -> &Home {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    fn try_import(&self, script: &str) -> Output {
        self.write("Command Files/script.txt", script);
        foal(self.0.path(), &["import", "Command Files/script.txt"])
    }

    fn import(&self, script: &str) -> String {
        succeeded(self.try_import(script), script)
    }

    /// Imports the script, and in another folder checks each sentence of `claims` against it.
    fn assert(&self, script: &str, claims: &[impl AsRef<str>]) {
        let source = claims
            .iter()
            .fold(self.import(script), |source, claim| source + "check " + claim.as_ref() + "\n");
        check(&source);
    }
}

fn foal(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_foal")).current_dir(folder).args(arguments).output().unwrap()
}

fn succeeded(output: Output, source: &str) -> String {
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{source}\n{printed}\n{errors}");
    printed
}

/// Every `check` of the source must hold.
pub fn check(source: &str) {
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("main.foal"), source).unwrap();
    succeeded(foal(folder.path(), &["check", "main.foal"]), source);
}

#[test]
fn the_source_is_readable() {
    let script = r#"
        # Comments stay.
        def same "Ak (k<n) =>
        # also within a command
            (T[i+k]=T[j+k])";
        def mirror n "Ak k<n => T[i+k]!=T[i+n-1-k]"::
        eval levels "?msd_fib (a=1 | a=2 & ~b=1) => b<3 => Ec Ed,e c+d=e+a ^ (?lsd_3 z=1)":
        eval guards "x-1+1<y & x-y!=2 & P[x]!=@1 & S[y]+x<3";
        eval many "Ix,y x<y & $same(x, y<5, 1)";
        reg shift {0,1} {0,1} "([0,0] | [0,1][1,1]*[1,0])*";
        def next "?msd_fib $shift(n-1,s)";
        morphism h "0->001 1->[12]10 [12]->0[12]0"; promote W h;
        morphism g "0->01 1->22 [12]->[-3]0"; image V g W;
        def low "n<2"; def low "n<3"; def check "in=low & $low(low)";
        combine C low=4;
    "#;
    insta::assert_snapshot!(Home::new().import(script));
}

#[test]
fn parameters_come_in_ascii_order_and_numerations_end_with_their_bracket() {
    Home::new().assert(
        r#"def p "a2=1 & (?msd_3 a10=2) & Z=3 & ?fib b=4"; def q "Ex $p(1+2, ?3 y, x, ?msd_fib z+1)";"#,
        &["p = { t: (Nat, Msd[3], Nat, Fib) | t = (3, 2, 1, 4) }", "q = { t: (Msd[3], Fib) | t = (2, 3) }"],
    );
}

#[test]
fn a_redefined_name_changes_only_what_follows() {
    Home::new().assert(
        r#"def p "x=1"; def q "$p(x)"; def p_1 "x=7"; def p "$p(x) | x=2"; def r "$p(x)";"#,
        &["q = {1}", "p = {1, 2}", "r = p", "p_1 = {7}"],
    );
}

#[test]
fn names_never_collide() {
    Home::new().assert(
        r#"def Nat "T[T]=@1 & T<3"; def T "$Nat(Nat) & on=Nat+1"; def n "?fib Fib=1"; combine x n;
           def finite "Ix x>0"; def x "?fib x[x]=@1 & Ex,x x=x";"#,
        &["Nat = {1, 2}", "T(2, 3) and size(T) = 2", "finite_", "x = {1}"],
    );
}

#[test]
fn a_digit_set_reads_whatever_is_passed() {
    let home = Home::new();
    home.write(
        "Automata Library/twice.txt",
        "{0,1} {0,1}\n0 1\n0 0 -> 0\n0 1 -> 1\n1 0\n1 1 -> 1\n1 0 -> 0\n",
    );
    home.assert(
        r#"reg shift {0,1} {0,1} "([0,0]|[0,1][1,1]*[1,0])*"; def four "Ey $shift(x,y) & $twice(y,z)";
           def fib "?msd_fib $four(3,n) & n>0"; def file "?msd_fib $twice(4,n) & n>0"; def sign "?fib S[n+0]=@-1 & n<6";
           reg same {0,1} {0,1} "([0,0]|[1,1])*"; def back "?lsd_2 Ey $same(x+0,y) & $same(y,z)";"#,
        &["shift(3, 6) and four(3, 12)", "fib = {8}", "file = {7}", "sign = {1, 2, 3, 5}", "forall n: Lsd[2]. back(n, n)"],
    );
}

#[test]
fn a_sequence_is_read_without_leading_zeros() {
    let home = Home::new();
    home.write("Word Automata Library/W.txt", "msd_2\n0 0\n* -> 1\n1 1\n* -> 0\n");
    home.assert(r#"def odd_length "W[n]=@1 & n<9";"#, &["odd_length = {1, 4, 5, 6, 7}"]);
}

#[test]
fn regular_expressions_keep_their_meaning() {
    Home::new().assert(
        r#"reg a msd_12 "0*[11] . {2}"; reg b lsd "1(01)?0*"; reg c fib 3 "[0,0]*[1,2]+|()";"#,
        &["size(a) = 144 and min(a) = 1584", "b = {1, 5}", "size(c) = 2 and c(1, 2)"],
    );
}

#[test]
fn morphisms_and_combinations_give_sequences() {
    Home::new().assert(
        r#"morphism h "0->01 1->[10]1 [10]->00"; promote W h; def w "W[n]=@10 & n<8";
           morphism g "0->[-1]2 1->33"; image V g F; def v "?fib V[n]=@-1 & n<9"; def sum "?fib V[n]+x=5 & n<3";
           def even "Ek n=2*k"; def small "n<3"; combine C even small=7; def c "?msd_3 C[n]=x & (?msd_2 n<5)";
           image U g P; def u "U[n]!=@3"; def pair ".AND[x][x+1]=@0 & x<9";"#,
        &[
            "w = {2, 6}",
            "v = {0, 4, 6}",
            "sum = {(0, 6), (1, 3), (2, 2)}",
            "c = {(0, 7), (1, 7), (2, 7), (3, 0), (4, 1)}",
            "u = {0, 1}",
            "pair = {0, 1, 3, 7}",
        ],
    );
}

#[test]
fn macros_and_loaded_files_are_expanded() {
    let home = Home::new();
    home.write("Macro Library/at.txt", "?%0 %1[%2]=@1")
        .write("Command Files/first.txt", "\u{feff}def one \"x=1\";\r\nexit;\r\nnonsense");
    home.write("Automata Library/odd.txt", "msd_2\n0 0\n* -> 0\n1 -> 1\n1 1\n")
        .write("Automata Library/yes.txt", "true");
    home.assert(
        "load first.txt;\nmacro both \"$%0(%1) & #at(msd_2, T, (%1))\";\neval p \"#both(one, y+1)\"; eval q \"$odd(n) & $yes() & n<4\";",
        &["p = {0}", "q = {1, 3}"],
    );
}

/// Writes the automata of Narayana's numeration as Walnut keeps them, with digit sets for tracks.
fn custom_base(home: &Home, name: &str, addition: &str) {
    let valid = "{0,1}\n0 1\n0 -> 0\n1 -> 1\n1 1\n0 -> 2\n2 1\n0 -> 0\n";
    home.write(&format!("Custom Bases/msd_{name}.txt"), valid);
    let mut session = foal::driver::Session::default();
    session.run(&format!("pred sum(x, y, z: numbers(msd, [1, 2, 3], [1, 0, 1])) = {addition}")).unwrap();
    let mut text = "{0,1} {0,1} {0,1}\n".to_owned();
    for (number, state) in session.compile("sum").unwrap().states.iter().enumerate() {
        writeln!(text, "{number} {}", state.output).unwrap();
        for edge in &state.edges {
            let digit = |track: usize| {
                if edge.label[track].len() == 2 { "*".to_owned() } else { edge.label[track][0].to_string() }
            };
            writeln!(text, "{} {} {} -> {}", digit(0), digit(1), digit(2), edge.target).unwrap();
        }
    }
    home.write(&format!("Custom Bases/msd_{name}_addition.txt"), &text);
}

#[test]
fn a_custom_base_is_recognised_only_if_it_is_the_same() {
    let home = Home::new();
    custom_base(&home, "nara", "x + y = z");
    home.write("Word Automata Library/N.txt", "msd_nara\n0 0\n0 -> 0\n1 -> 1\n1 1\n0 -> 0\n");
    home.assert(
        r#"reg p msd_nara "0*10001"; def q "?lsd_nara x<2"; def r "?nara N[n+1]=@1 & n<8";"#,
        &["p = {7}", "q subset LsdNara", "r = {0, 4, 6}"],
    );
    custom_base(&home, "odd", "x + y = z and z != 50");
    let refusal = String::from_utf8(home.try_import(r#"def p "?msd_odd x=1";"#).stderr).unwrap();
    assert!(refusal.contains("its addition is not that of"), "{refusal}");
}

#[test]
fn long_formulas_are_ordinary_and_deep_ones_are_limited() {
    let home = Home::new();
    let conjuncts: Vec<String> = (0..5000).map(|bound| format!("x-1!={bound}")).collect();
    assert_eq!(home.import(&format!("def p \"{}\";", conjuncts.join(" & "))).matches(">=").count(), 1);
    for deep in ["(".repeat(9000), "~".repeat(9000), "x=1=>".repeat(9000), "2*".repeat(9000)] {
        assert_eq!(home.try_import(&format!("def p \"{deep}x=1\";")).status.code(), Some(3));
    }
    assert_eq!(home.try_import(r##"macro m "#m(%0%0)"; def p "#m(x)";"##).status.code(), Some(3));
}

#[test]
fn what_has_no_foal_form_is_refused_with_its_line() {
    let mut report = String::new();
    let home = Home::new();
    for script in
        [include_str!("refused.txt"), "eval p \"x=1\"\neval q \"x=1\";", "eval p \"x=1;", "load script.txt;"]
    {
        let output = home.try_import(script);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        let home = home.0.path().canonicalize().unwrap();
        write!(
            report,
            "{}",
            String::from_utf8(output.stderr).unwrap().replace(home.to_str().unwrap(), "HOME")
        )
        .unwrap();
    }
    insta::assert_snapshot!(report);
}
