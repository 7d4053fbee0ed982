//! Random sentences with unbounded quantifiers, each written both in foal and for MONA.
//!
//! MONA's text is made from the same choices and not from the typed program, so the checker is tested too.

use std::io::Write;
use std::process::Command;

use fastrand::Rng;
use foal::base::{Direction, Numeration, Value};
use foal::plain::{Answer, Unsettled};

use super::Tally;
use super::opinions::{Finding, findings, load, solver};

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Bin,
    Ternary,
    Len,
    Nat,
    Fib,
}

#[derive(Clone)]
struct Variable {
    name: String,
    of: Type,
}

/// One formula in both languages.
struct Both {
    foal: String,
    mona: String,
}

struct Generator {
    random: Rng,
    palette: Vec<Type>,
    scope: Vec<Variable>,
    names: usize,
}

pub fn is_installed() -> bool {
    Command::new("mona").output().is_ok()
}

/// Asks MONA whether foal's witness is the least, or whether there is indeed none.
pub fn opinion(seed: u64, tally: &mut Tally) {
    let mut random = Rng::with_seed(seed);
    let palette = random.choose_multiple([Type::Bin, Type::Ternary, Type::Len, Type::Nat, Type::Fib], 2);
    let direction = if random.bool() { "msd" } else { "lsd" };
    let mut generator = Generator { random, palette, scope: Vec::new(), names: 0 };
    let (x, y, body) = (generator.enter(None), generator.enter(None), generator.formula(4));
    let text = format!(
        "type Bin = re\"[01]*\"\ntype Ternary = re\"[012]*\"\n\
         type Nat = numbers({direction}, [1], [2])\ntype Fib = numbers({direction}, [1, 2], [1, 1])\n\
         sequence T: Nat {{ 0 -> 0 1; 1 -> 1 0 }}\ncheck exists {}, {}. true and {}\n",
        x.binder(),
        y.binder(),
        body.foal
    );
    let Some(Finding::Witness(witness)) = findings(&load(&text), solver(seed)).remove(0) else {
        tally.too_large += 1;
        return;
    };
    let some = |condition: String| x.exists(&y.exists(&format!("{condition} & {}", body.mona)));
    let claim = match witness.as_deref() {
        Some([first, second]) => {
            let (a, b) = (Variable { name: "a".into(), ..x }, Variable { name: "b".into(), ..y });
            let within =
                |n: &str, x: &Variable, y: &Variable| format!("({} & {})", x.is_within(n), y.is_within(n));
            let shorter = format!("(ex1 n: {} & ~{})", within("n", &x, &y), within("n", &a, &b));
            let as_short = format!("(all1 n: {} => {})", within("n", &a, &b), within("n", &x, &y));
            let smaller = format!(
                "({shorter} | ({as_short} & ({} | ({} & {}))))",
                x.less(&a),
                x.equals(&a),
                y.less(&b)
            );
            let smaller = a.exists(&b.exists(&format!("{} & {} & {smaller}", a.is(first), b.is(second))));
            format!("{} & ~{}", some(format!("{} & {}", x.is(first), y.is(second))), some(smaller))
        }
        _ => format!("~{}", some("true".into())),
    };
    tally.expect(&true, is_valid(&claim), || format!("MONA's verdict on {witness:?} in\n{text}{claim}"));
}

fn is_valid(sentence: &str) -> Answer<bool> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    writeln!(file, "{}{sentence};", include_str!("numbers_and_words.mona")).unwrap();
    let output = Command::new("mona").arg("-q").arg(file.path()).output().unwrap();
    // Now and then MONA crashes, even on a file that it decides when it is run again.
    if output.status.code().is_none() {
        return Err(Unsettled);
    }
    let answer = String::from_utf8_lossy(&output.stdout);
    assert!(answer.contains("Formula is"), "MONA says {answer} to {sentence}");
    Ok(answer.contains("Formula is valid"))
}

impl Generator {
    fn enter(&mut self, of: Option<Type>) -> Variable {
        self.names += 1;
        let of = of.unwrap_or_else(|| self.palette[self.random.usize(..2)]);
        self.scope.push(Variable { name: format!("v{}", self.names), of });
        self.scope[self.scope.len() - 1].clone()
    }

    /// A variable in scope that passes the test, more likely a late one.
    fn variable(&mut self, test: impl Fn(Type) -> bool) -> Option<Variable> {
        let fitting: Vec<&Variable> = self.scope.iter().filter(|variable| test(variable.of)).collect();
        let index = self.random.usize(..fitting.len().max(1)).max(self.random.usize(..fitting.len().max(1)));
        fitting.get(index).map(|&variable| variable.clone())
    }

    fn formula(&mut self, depth: usize) -> Both {
        let choice = self.random.usize(..12);
        if depth == 0 {
            let Both { foal, mona } = self.atom();
            return if choice < 4 {
                both(format!("not ({foal})"), format!("~({mona})"))
            } else {
                both(foal, mona)
            };
        }
        if choice < 6 {
            let (a, b) = (self.formula(depth - 1), self.formula(depth / 2));
            let (foal, mona) = [("and", "&"), ("or", "|"), ("->", "=>"), ("<->", "<=>")][choice % 4];
            return both(format!("{} {foal} {}", a.foal, b.foal), format!("{} {mona} {}", a.mona, b.mona));
        }
        let outer = self.variable(|_| true).expect("two variables are always in scope");
        let (x, Both { foal, mona }) =
            (self.enter((choice > 9).then_some(outer.of)), self.formula(depth - 1));
        self.scope.pop();
        let (binder, name) = (x.binder(), &outer.name);
        let extreme = |beaten: String| {
            format!(
                "{} & ~{}",
                x.exists(&format!("{} & {mona}", x.equals(&outer))),
                x.exists(&format!("{beaten} & {mona}"))
            )
        };
        match choice {
            6 | 7 => both(format!("exists {binder}. {foal}"), x.exists(&mona)),
            8 if self.random.bool() => {
                let bound = format!("{}bound", x.name);
                let longer = x.exists(&format!("{mona} & ~{}", x.is_within(&bound)));
                both(format!("finite({{ {binder} | {foal} }})"), format!("ex1 {bound}: ~{longer}"))
            }
            8 | 9 => both(format!("forall {binder}. {foal}"), format!("~{}", x.exists(&format!("~{mona}")))),
            10 => both(format!("{name} = min({{ {binder} | {foal} }})"), extreme(x.less(&outer))),
            _ => both(format!("{name} = max({{ {binder} | {foal} }})"), extreme(outer.less(&x))),
        }
    }

    fn atom(&mut self) -> Both {
        let first = self.variable(|_| true).expect("two variables are always in scope");
        let [second, third] = [(); 2]
            .map(|()| self.variable(|of| of == first.of || of.is_word() && first.of.is_word()).unwrap());
        let (any, length) = (self.variable(|_| true).unwrap(), self.variable(|of| of == Type::Len));
        let (x, y, z, k) = (&first.name, &second.name, &third.name, self.random.usize(..3));
        let letter = |word: &str, at: &str| {
            format!(
                "({at} {} {word}A & {at} {} {word}B)",
                ["notin", "in", "notin"][k],
                ["notin", "notin", "in"][k]
            )
        };
        let (foal, mona) = match (self.random.usize(..9), first.of, length.as_ref().map(|n| &n.name)) {
            (0, ..) => (format!("{x} < {y}"), first.less(&second)),
            (1, ..) => (
                format!("len({x}) + {k} <= len({})", any.name),
                format!("ex1 m, n: {} & {} & m + {k} <= n", first.has_length("m"), any.has_length("n")),
            ),
            (2, ..) => (format!("len({x}) % 2 = 0"), format!("ex1 n: {} & even(n)", first.has_length("n"))),
            (3, of, _) if of.is_word() => {
                (format!("prefix({x}, {y})"), format!("prefixof({}, {})", first.parts(), second.parts()))
            }
            (4, of, _) if of.is_word() => {
                (format!("lex_lt({x}, {y})"), format!("lex({}, {})", first.parts(), second.parts()))
            }
            (5, of, _) if of.is_word() => (
                format!("{x} ++ \"{k}\" = {y}"),
                format!("{y} = {x} + 1 & begins({x}, {x}A, {x}B, {y}A, {y}B) & {}", letter(y, x)),
            ),
            (6, of, _) if of.is_word() => (
                format!("\"{k}\" ++ {x} = {y}"),
                format!(
                    "{y} = {x} + 1 & {} & all1 p: agree(p, {x}A, {x}B, p + 1, {y}A, {y}B)",
                    letter(y, "0")
                ),
            ),
            (7, of, Some(n)) if of.is_word() => {
                (format!("{x}[{n}] = \"{k}\""), format!("{n} < {x} & {}", letter(x, n)))
            }
            (8, of, Some(n)) if of.is_word() => (
                format!("take({x}, {n}) = {y}"),
                format!(
                    "prefixof({}, {}) & {y} <= {n} & ({y} = {n} | {y} = {x})",
                    second.parts(),
                    first.parts()
                ),
            ),
            (7, of, _) if of.is_word() => (
                format!("{x} in re\".*{k}.?{k}\""),
                format!(
                    "ex1 p, q: q + 1 = {x} & (q = p + 1 | q = p + 2) & {} & {}",
                    letter(x, "p"),
                    letter(x, "q")
                ),
            ),
            (3..=5, Type::Len, _) => (format!("{x} + {k} = {y}"), format!("{x} + {k} = {y}")),
            (3 | 4, Type::Nat, _) => (format!("{x} + {y} = {z}"), format!("plus({x}, {y}, {z})")),
            (5, Type::Nat, _) => (
                format!("T[{x} + {y}] = T[{z}]"),
                format!("ex2 S: plus({x}, {y}, S) & (odd(S) <=> odd({z}))"),
            ),
            (6, Type::Nat, _) => {
                (format!("{x} % 3 = 0"), format!("ex2 R, S: plus(R, R, S) & plus(R, S, {x})"))
            }
            (3 | 4, Type::Fib, _) => (
                format!("{x} + 1 = {y}"),
                format!("less({x}, {y}) & ~(ex2 S: zeckendorf(S) & less({x}, S) & less(S, {y}))"),
            ),
            (7, Type::Nat | Type::Fib, _) => (format!("{x} in re\"0*10*\""), format!("ex1 p: {x} = {{p}}")),
            (6, ..) => (format!("{x} = {}", 3 * k + 1), first.is(&Value::int(3 * k + 1))),
            _ => (format!("{x} = {y}"), first.equals(&second)),
        };
        Both { foal, mona }
    }
}

fn both(foal: String, mona: String) -> Both {
    Both { foal: format!("({foal})"), mona: format!("({mona})") }
}

impl Type {
    fn is_word(self) -> bool {
        matches!(self, Type::Bin | Type::Ternary)
    }
}

/// But for `binder`, these give MONA's text.
impl Variable {
    fn binder(&self) -> String {
        format!("{}: {}", self.name, ["Bin", "Ternary", "Len", "Nat", "Fib"][self.of as usize])
    }

    fn parts(&self) -> String {
        format!("{0}, {0}A, {0}B", self.name)
    }

    fn exists(&self, body: &str) -> String {
        let x = &self.name;
        match self.of {
            Type::Bin => format!("(ex1 {x}: ex2 {x}A, {x}B: word({}) & empty({x}B) & {body})", self.parts()),
            Type::Ternary => format!("(ex1 {x}: ex2 {x}A, {x}B: word({}) & {body})", self.parts()),
            Type::Len => format!("(ex1 {x}: {body})"),
            Type::Nat => format!("(ex2 {x}: {body})"),
            Type::Fib => format!("(ex2 {x}: zeckendorf({x}) & {body})"),
        }
    }

    fn equals(&self, other: &Variable) -> String {
        let (x, y) = (&self.name, &other.name);
        if self.of.is_word() {
            format!("({x} = {y} & {x}A = {y}A & {x}B = {y}B)")
        } else {
            format!("({x} = {y})")
        }
    }

    fn less(&self, other: &Variable) -> String {
        match self.of {
            Type::Bin | Type::Ternary => format!("wordless({}, {})", self.parts(), other.parts()),
            Type::Len => format!("({} < {})", self.name, other.name),
            Type::Nat | Type::Fib => format!("less({}, {})", self.name, other.name),
        }
    }

    fn has_length(&self, length: &str) -> String {
        match self.of {
            Type::Nat | Type::Fib => format!("digits({}, {length})", self.name),
            _ => format!("({} = {length})", self.name),
        }
    }

    fn is_within(&self, length: &str) -> String {
        format!("(ex1 own: {} & own <= {length})", self.has_length("own"))
    }

    fn is(&self, value: &Value) -> String {
        let x = &self.name;
        let places = |symbols: &[u32], wanted: u32| {
            let places = (0..symbols.len()).filter(|&place| symbols[place] == wanted);
            format!("{{{}}}", places.map(|place| place.to_string()).collect::<Vec<_>>().join(","))
        };
        match (value, self.of) {
            (Value::Word(word), _) => {
                let symbols: Vec<u32> = word.iter().map(|letter| letter.name().parse().unwrap()).collect();
                format!(
                    "({x} = {} & {x}A = {} & {x}B = {})",
                    word.len(),
                    places(&symbols, 1),
                    places(&symbols, 2)
                )
            }
            (Value::Int(number), Type::Nat | Type::Fib) => {
                let (first, factors) =
                    if self.of == Type::Nat { (vec![1], vec![2]) } else { (vec![1, 2], vec![1, 1]) };
                let digits =
                    Numeration::new(Direction::Lsd, first, factors).unwrap().digits(number.magnitude());
                format!("({x} = {})", places(&digits, 1))
            }
            _ => format!("({x} = {value})"),
        }
    }
}
