//! Random well-typed programs over every shape: their declarations and statements.
//!
//! One seed gives a program its meaning and another its spelling. Two spellings of one meaning differ in names, in
//! the order of operands, by the laws of logic, and perhaps in the direction of their numerations.

use fastrand::Rng;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `W0` or `W1`.
    Word(usize),
    Len,
    /// `N0` or `N1`.
    Number(usize),
    Bool,
    Pair(Box<Type>, Box<Type>),
    Phase,
    /// An enum with parts.
    Item,
    Set(Box<Type>, usize),
}

/// Regular expressions for types of words, each with its letters.
const WORDS: [(&str, &[&str]); 8] = [
    ("[01]*", &["0", "1"]),
    ("[01]*", &["0", "1"]),
    ("0*", &["0"]),
    ("(0|10)*1?", &["0", "1"]),
    ("[012]*", &["0", "1", "2"]),
    ("1*(2|<ACK>)*", &["1", "2", "<ACK>"]),
    ("[0-5]*", &["0", "1", "2", "3", "4", "5"]),
    ("[01a-e<SYN>]*", &["0", "1", "a", "b", "c", "d", "e", "<SYN>"]),
];

/// Recurrences, each with its number of digits.
const NUMERATIONS: [(&str, usize); 9] = [
    ("[1], [2]", 2),
    ("[1], [2]", 2),
    ("[1], [2]", 2),
    ("[1], [3]", 3),
    ("[1], [7]", 7),
    ("[1, 2], [1, 1]", 2),
    ("[1, 2], [1, 1]", 2),
    ("[1, 2], [2, 1]", 3),
    ("[1, 2, 4], [1, 1, 1]", 2),
];

pub struct Generator {
    pub(super) meaning: Rng,
    pub(super) spelling: Rng,
    pub(super) letters: [&'static [&'static str]; 2],
    pub(super) digits: [usize; 2],
    /// Whether every numeration is read from its other end.
    pub(super) is_mirrored: bool,
    /// The types that this program favours, so that its variables meet.
    pub(super) palette: Vec<Type>,
    pub(super) scope: Vec<(String, Type)>,
    /// The parameter's and the result's or member's type of `f`, `p` and `L`, once they are declared.
    pub(super) signatures: Vec<(Type, Type)>,
    names: usize,
}

/// The last statement shows a comprehension.
pub fn program(seed: u64, spelling: u64, is_mirrored: bool) -> String {
    let mut generator = Generator {
        meaning: Rng::with_seed(seed),
        spelling: Rng::with_seed(
            seed ^ spelling.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(17) ^ 1 << 63,
        ),
        letters: [&[]; 2],
        digits: [0; 2],
        is_mirrored,
        palette: Vec::new(),
        scope: Vec::new(),
        signatures: Vec::new(),
        names: 0,
    };
    let lines = [generator.types(), generator.definitions(), generator.statements()];
    lines.concat().join("\n") + "\n"
}

impl Generator {
    fn types(&mut self) -> Vec<String> {
        let mut lines = vec![
            "fn same[T: type](x: T): T = x".to_owned(),
            "type Short[T: type, k: const] = { x: T | len(x) <= k }".to_owned(),
        ];
        for index in 0..2 {
            let (regex, letters) = WORDS[self.below(WORDS.len())];
            let (recurrence, digits) = NUMERATIONS[self.below(NUMERATIONS.len())];
            let direction = if self.meaning.bool() != self.is_mirrored { "msd" } else { "lsd" };
            (self.letters[index], self.digits[index]) = (letters, digits);
            lines.push(format!("type W{index} = re\"{regex}\""));
            lines.push(format!("type N{index} = numbers({direction}, {recurrence})"));
            lines.push(format!("fn n{index}(n: N{index}): N{index} = n"));
            lines.push(format!("sequence S{index}: N{index} {{ {} }}", self.sequence(digits)));
        }
        let simple = self.simple_type();
        lines.push("enum Phase { Red, Amber, Green }".into());
        lines.push(format!("enum Item {{ Both(W0, Bool), Nothing, Only({}) }}", simple.name()));
        self.palette = vec![simple];
        for _ in 0..1 + self.below(2) {
            let next = self.any_type();
            self.palette.push(next);
        }
        lines
    }

    /// A weighted sum of the digits, which is the same from both ends. Perhaps the greatest digit is forbidden.
    fn sequence(&mut self, digits: usize) -> String {
        let (count, is_partial) = (2 + self.below(2), digits > 2 && self.meaning.bool());
        let weights: Vec<usize> = (0..digits - usize::from(is_partial))
            .map(|digit| digit.min(1) * (1 + self.below(count)))
            .collect();
        let states = (0..count).map(|state| {
            let targets: Vec<String> =
                weights.iter().map(|weight| format!("s{}", (state + weight) % count)).collect();
            format!("s{state} -> {} = {}", targets.join(" "), self.meaning.i32(-1..3))
        });
        states.collect::<Vec<_>>().join("; ")
    }

    fn definitions(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for kind in 0..3 {
            let (from, to) = (self.favoured(), self.favoured());
            let (a, from_name, to_name) = (self.enter(&from), from.name(), to.name());
            lines.push(match kind {
                0 => format!("fn f({a}: {from_name}): {to_name} = {}", self.term(&to, 1)),
                1 => {
                    format!("pred p({a}: {from_name}, {}: {to_name}) = {}", self.enter(&to), self.formula(1))
                }
                _ => {
                    let condition = if self.below(3) == 0 { self.formula(0) } else { "true".into() };
                    let (x, body) = (self.enter(&to), self.formula(1));
                    format!("family L({a}: {from_name}) = {{ {x}: {to_name} | {body} }} where {condition}")
                }
            });
            self.scope.clear();
            self.signatures.push((from, to));
        }
        lines
    }

    fn statements(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        for _ in 0..2 {
            let (quantifier, count) = (self.pick(&["forall", "exists"]), 1 + self.below(2));
            let binders: Vec<String> = (0..count).map(|_| self.binder()).collect();
            // The brackets and `true` keep the witness to these binders, however the body is spelt.
            let depth = 1 + self.below(3);
            lines.push(format!(
                "check {quantifier} {}. true and {}",
                binders.join(", "),
                self.formula(depth)
            ));
            self.scope.clear();
        }
        let shown = self.favoured();
        lines.push(format!("show {}", self.term(&shown, 2)));
        let count = 1 + self.below(2);
        let types: Vec<Type> = (0..count).map(|_| self.favoured()).collect();
        let ranges: Vec<String> = types.iter().map(|own| self.range(own, 0)).collect();
        let names: Vec<String> = types.iter().map(|own| self.enter(own)).collect();
        lines.push(format!(
            "show {{ ({}): ({}) | {} }}",
            names.join(", "),
            ranges.join(", "),
            self.formula(2)
        ));
        self.scope.clear();
        lines
    }

    fn binder(&mut self) -> String {
        let own = self.favoured();
        let range = self.range(&own, 0);
        format!("{}: {range}", self.enter(&own))
    }

    fn simple_type(&mut self) -> Type {
        match self.below(9) {
            0..=3 => Type::Word(self.below(2)),
            4 => Type::Len,
            _ => Type::Number(self.below(2)),
        }
    }

    fn any_type(&mut self) -> Type {
        let known = Box::new(self.favoured());
        let is_simple =
            matches!(*known, Type::Word(_) | Type::Len | Type::Number(_) | Type::Bool | Type::Phase);
        match self.below(12) {
            0 => Type::Bool,
            1 => Type::Phase,
            2 => Type::Item,
            3 | 4 if is_simple => Type::Pair(known, Box::new(self.simple_type())),
            5 | 6 if is_simple => Type::Set(known, 1 + self.below(2)),
            _ => self.simple_type(),
        }
    }

    pub(super) fn favoured(&mut self) -> Type {
        let index = self.below(self.palette.len());
        self.palette[index].clone()
    }

    /// A new variable, which stays in scope until it is popped.
    pub(super) fn enter(&mut self, own: &Type) -> String {
        self.names += 1;
        let name = format!("{}_{}", self.spelling.lowercase(), self.names);
        self.scope.push((name.clone(), own.clone()));
        name
    }

    pub(super) fn below(&mut self, end: usize) -> usize {
        self.meaning.usize(..end)
    }

    pub(super) fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    /// One of several ways to write the same thing, in brackets.
    pub(super) fn spell<const N: usize>(&mut self, ways: [String; N]) -> String {
        format!("({})", ways[self.spelling.usize(..N)])
    }
}

impl Type {
    pub fn name(&self) -> String {
        match self {
            Type::Word(index) => format!("W{index}"),
            Type::Number(index) => format!("N{index}"),
            Type::Pair(a, b) => format!("({}, {})", a.name(), b.name()),
            Type::Set(member, most) => format!("Set[{}, {most}]", member.name()),
            other => format!("{other:?}"),
        }
    }
}
