//! Random formulas, terms and sets. Each choice of meaning is made before, and apart from, its spelling.

use super::generator::{Generator, Type};

impl Generator {
    pub(super) fn formula(&mut self, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.atom(0) };
        let choice = self.below(12);
        if choice >= 5 {
            return if choice < 9 { self.quantified(inner) } else { self.atom(depth.min(2)) };
        }
        let (a, b) = (self.formula(inner), self.formula(inner));
        self.spell(match choice {
            0 | 1 => [format!("{a} and {b}"), format!("{b} and {a}"), format!("not (not {a} or not {b})")],
            2 => [format!("{a} or {b}"), format!("not {b} -> {a}"), format!("not (not {b} and not {a})")],
            3 => [format!("{a} -> {b}"), format!("{b} or not {a}"), format!("if {a} then {b} else true")],
            _ => {
                [format!("{a} <-> {b}"), format!("not {b} xor {a}"), format!("if {a} then {b} else not {b}")]
            }
        })
    }

    fn quantified(&mut self, depth: usize) -> String {
        let own = self.favoured();
        let range = self.range(&own, depth);
        let (x, body) = (self.enter(&own), self.formula(depth));
        self.scope.pop();
        let ways = if self.meaning.bool() {
            [
                format!("exists {x}: {range}. {body}"),
                format!("not forall {x}: {range}. not {body}"),
                format!("not empty({{ {x}: {range} | {body} }})"),
            ]
        } else {
            [
                format!("forall {x}: {range}. {body}"),
                format!("not exists {x}: {range}. not {body}"),
                format!("size({{ {x}: {range} | not {body} }}) = 0"),
            ]
        };
        self.spell(ways)
    }

    fn atom(&mut self, depth: usize) -> String {
        let own = if self.scope.is_empty() || self.below(5) == 0 {
            self.favoured()
        } else {
            let index = self.below(self.scope.len()).max(self.below(self.scope.len()));
            self.scope[index].1.clone()
        };
        let (inner, k) = (depth.saturating_sub(1), self.below(4));
        let a = self.term(&own, depth);
        match (self.below(if depth == 0 { 13 } else { 19 }), &own) {
            (0 | 1, _) => {
                let set = self.set(&own, inner);
                self.spell([format!("{a} in {set}"), format!("not ({a} not in {set})")])
            }
            (2, Type::Word(_)) => {
                format!("{}({a}, {})", self.pick(&["prefix", "lex_lt", "lex_le"]), self.word(inner))
            }
            (3, Type::Word(index)) => {
                format!("({a} in re\"{}\")", self.regex(self.letters[*index], true, false))
            }
            (4, Type::Word(index)) => {
                let (other, letters) = (self.term(&own, 0), [self.letters[*index], &["_"]].concat());
                let columns: Vec<String> = (0..4)
                    .map(|_| format!("<{},{}>", self.pick(self.letters[*index]), self.pick(&letters)))
                    .collect();
                let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
                format!("(({a}, {other}) in re\"{}\")", self.regex(&columns, false, false))
            }
            (2 | 3, Type::Number(index)) => {
                let value = format!("S{index}[{a}]");
                let other = if self.meaning.bool() {
                    self.integer(inner)
                } else {
                    format!("S{index}[{}]", self.term(&own, 1))
                };
                self.comparison(&value, &other)
            }
            (4, Type::Number(_)) => {
                let (other, columns) = (self.term(&own, 0), ["<0,0>", "<0,1>", "<1,0>", "<1,1>", "<.,0>"]);
                format!("(({a}, {other}) in re\"{}\")", self.regex(&columns, false, self.is_mirrored))
            }
            (2..=4, Type::Bool) => format!("(true and {a})"),
            (5, _) => {
                let other = self.term(&Type::Len, 1);
                self.comparison(&format!("len({a})"), &other)
            }
            (6, _) if self.signatures.len() > 1 => {
                let (first, second) = self.signatures[1].clone();
                format!("p({}, {})", self.term(&first, inner), self.term(&second, inner))
            }
            (7, Type::Number(_) | Type::Len) => {
                self.comparison(&format!("{a} % {}", k + 2), &(k / 2).to_string())
            }
            (13, _) => format!("defined({a})"),
            (14, _) => {
                let (a, b) = (self.set(&own, depth), self.set(&own, inner));
                match self.meaning.bool() {
                    true => self.spell([format!("{a} subset {b}"), format!("empty({a} minus {b})")]),
                    false => self.spell([format!("{a} = {b}"), format!("{b} subset {a} and {a} subset {b}")]),
                }
            }
            (15, _) => {
                let set = self.set(&own, depth);
                self.spell([format!("finite({set})"), format!("empty({set}) or defined(max({set}))")])
            }
            (16, _) => {
                let size = format!("size({})", self.set(&own, depth));
                self.comparison(&size, &k.to_string())
            }
            (17, _) => format!("(size({}) % {} = {})", self.set(&own, depth), 2 + k / 2, k % 2),
            (18, Type::Word(_) | Type::Len | Type::Number(_)) => {
                let (x, y, name, body) =
                    (self.enter(&own), self.enter(&own), own.name(), self.formula(inner));
                self.scope.truncate(self.scope.len() - 2);
                format!("clique({{ ({x}, {y}): ({name}, {name}) | {body} }})")
            }
            _ => {
                let b = self.term(&own, depth.max(k / 3));
                self.comparison(&a, &b)
            }
        }
    }

    fn comparison(&mut self, a: &str, b: &str) -> String {
        let ways = match self.below(6) {
            0 => [format!("{a} = {b}"), format!("not ({b} != {a})")],
            1 => [format!("{a} != {b}"), format!("not ({b} = {a})")],
            2 => [format!("{a} < {b}"), format!("{b} > {a}")],
            3 => [format!("{a} <= {b}"), format!("{b} >= {a}")],
            4 => [format!("{a} > {b}"), format!("{a} >= {b} and {a} != {b}")],
            _ => [format!("{a} >= {b}"), format!("{b} < {a} or {b} = {a}")],
        };
        self.spell(ways)
    }

    pub(super) fn term(&mut self, own: &Type, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else { return self.leaf(own) };
        let name = own.name();
        match self.below(20) {
            0..=2 => self.leaf(own),
            3 => {
                let (condition, a, b) = (self.formula(inner), self.term(own, inner), self.term(own, inner));
                self.spell([
                    format!("if {condition} then {a} else {b}"),
                    format!("if not {condition} then {b} else {a}"),
                ])
            }
            4 => format!("({} ?? {})", self.term(own, depth), self.term(own, inner)),
            5 | 6 => format!("{}({})", self.pick(&["min", "max", "min", "the"]), self.set(own, depth)),
            7 => format!("{}[{name}]({})", self.pick(&["succ", "prev"]), self.term(own, inner)),
            8 if self.signatures.first().is_some_and(|(_, result)| result == own) => {
                let parameter = self.signatures[0].0.clone();
                format!("f({})", self.term(&parameter, inner))
            }
            9 => self.taken_apart(own, inner),
            _ => self.built(own, inner),
        }
    }

    /// A `let` or a `match`.
    fn taken_apart(&mut self, own: &Type, depth: usize) -> String {
        let (whole, outer) = (self.favoured(), self.scope.len());
        let value = self.term(&whole, depth);
        let text = match &whole {
            Type::Pair(a, b) => {
                format!("(let ({}, {}) = {value} in {})", self.enter(a), self.enter(b), self.term(own, depth))
            }
            Type::Phase => {
                format!(
                    "(match {value} {{ Amber => {}, _ => {} }})",
                    self.term(own, depth),
                    self.term(own, depth)
                )
            }
            Type::Item => {
                let (word, truth, both) =
                    (self.enter(&Type::Word(0)), self.enter(&Type::Bool), self.term(own, depth));
                self.scope.truncate(outer);
                let nothing = self.term(own, depth);
                let (part, only) = (self.enter(&self.palette[0].clone()), self.term(own, depth));
                format!(
                    "(match {value} {{ Both({word}, {truth}) => {both}, Nothing => {nothing}, Only({part}) => {only} }})"
                )
            }
            _ => format!("(let {} = {value} in {})", self.enter(&whole), self.term(own, depth)),
        };
        self.scope.truncate(outer);
        text
    }

    /// A term made by one of its own type's operations.
    fn built(&mut self, own: &Type, depth: usize) -> String {
        let k = 1 + self.below(3);
        match (own, self.below(7)) {
            (Type::Word(index), 0 | 1) => format!("({} ++ {})", self.word(depth), self.literal_word(*index)),
            (Type::Word(index), 2 | 3) => {
                format!("({} ++ {})", self.literal_word(*index), self.term(own, depth))
            }
            (Type::Word(_), 4) => format!("({})[{}]", self.term(own, depth), self.term(&Type::Len, depth)),
            (Type::Word(_), 5) => {
                format!("take({}, {})", self.term(own, depth), self.term(&Type::Len, depth))
            }
            (Type::Word(_), _) => {
                format!("{}({}, {})", self.pick(&["min", "max"]), self.word(depth), self.word(depth))
            }
            (Type::Len, 0..=2) => {
                let other = self.favoured();
                format!("len({})", self.term(&other, depth))
            }
            (Type::Len, _) => format!("({} {} {k})", self.term(own, depth), self.pick(&["+", "-", "%"])),
            (Type::Number(_), 0 | 1) => {
                let (a, b) = (self.term(own, depth), self.term(own, depth));
                self.spell([format!("{a} + {b}"), format!("{b} + {a}"), format!("{a} - -{b}")])
            }
            (Type::Number(_), 2) => format!("({} - {})", self.term(own, depth), self.term(own, depth)),
            (Type::Number(_), 3 | 4) => {
                format!(
                    "({} {} {})",
                    self.term(own, depth),
                    self.pick(&["+", "-", "*", "/"]),
                    self.integer(depth)
                )
            }
            (Type::Number(_), _) => {
                format!("({} {} {k})", self.term(own, depth), self.pick(&["+", "*", "/", "%"]))
            }
            (Type::Bool, _) => self.formula(depth),
            (Type::Pair(a, b), _) => format!("({}, {})", self.term(a, depth), self.term(b, depth)),
            (Type::Phase, _) => self.pick(&["Red", "Amber", "Green"]).into(),
            (Type::Item, 0) => "Nothing".into(),
            (Type::Item, 1..=3) => format!("Both({}, {})", self.word(depth), self.leaf(&Type::Bool)),
            (Type::Item, _) => format!("Only({})", self.term(&self.palette[0].clone(), depth)),
            (Type::Set(member, _), _) => format!("same[{}]({})", own.name(), self.set(member, depth)),
        }
    }

    /// A positive constant, or a sequence's value.
    fn integer(&mut self, depth: usize) -> String {
        let index = self.below(2);
        if self.below(3) == 0 && self.palette.contains(&Type::Number(index)) {
            return format!("S{index}[{}]", self.term(&Type::Number(index), depth));
        }
        (1 + self.below(3)).to_string()
    }

    /// A word of either alphabet.
    fn word(&mut self, depth: usize) -> String {
        let index = self.below(2);
        let is_favoured = self.palette.contains(&Type::Word(index));
        self.term(&Type::Word(if is_favoured { index } else { 1 - index }), depth)
    }

    fn leaf(&mut self, own: &Type) -> String {
        let names: Vec<String> =
            self.scope.iter().filter(|(_, other)| other == own).map(|v| v.0.clone()).collect();
        if !names.is_empty() && self.below(8) > 0 {
            return names[self.below(names.len())].clone();
        }
        match own {
            _ if self.below(30) == 0 => format!("same[{}](undefined)", own.name()),
            Type::Word(index) => self.literal_word(*index),
            Type::Len => format!("same[Len]({})", self.below(4)),
            Type::Number(index) => format!("n{index}({})", self.below(12)),
            Type::Bool => self.pick(&["true", "false"]).into(),
            Type::Set(member, _) => format!("same[{}]({{{}}})", own.name(), self.leaf(member)),
            _ => self.built(own, 0),
        }
    }

    fn literal_word(&mut self, index: usize) -> String {
        format!("\"{}\"", (0..self.below(3)).map(|_| self.pick(self.letters[index])).collect::<String>())
    }

    /// What a variable ranges over: mostly a set that the plain evaluator can list.
    pub(super) fn range(&mut self, own: &Type, depth: usize) -> String {
        match self.below(8) {
            0 | 1 => own.name(),
            2 => self.set(own, depth.min(1)),
            3 => {
                let bound = self.term(own, 0);
                let x = self.enter(own);
                self.scope.pop();
                format!("{{ {x}: {} | {x} {} {bound} }}", own.name(), self.pick(&["<", "<="]))
            }
            _ => self.short(own),
        }
    }

    fn short(&mut self, own: &Type) -> String {
        let most = match own {
            Type::Word(index) if self.letters[*index].len() <= 2 => 3,
            Type::Number(index) if self.digits[*index] == 2 => 4,
            Type::Len => 5,
            Type::Pair(..) | Type::Set(..) => 1,
            _ => 2,
        };
        format!("Short[{}, {}]", own.name(), most - self.below(2).min(most - 1))
    }

    /// A set that is no `Set` value, so that it is never undefined.
    fn set(&mut self, own: &Type, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        let holder =
            self.scope.iter().find(|(_, other)| matches!(other, Type::Set(member, _) if **member == *own));
        let holder = holder.map(|(name, _)| name.clone());
        match (self.below(if depth == 0 { 6 } else { 14 }), own) {
            (0, _) => {
                format!("({{{}}} union {{{}, {}}})", self.leaf(own), self.term(own, inner), self.leaf(own))
            }
            (1, _) if self.signatures.get(2).is_some_and(|(_, member)| member == own) => {
                let index = self.signatures[2].0.clone();
                format!("L({})", self.term(&index, inner))
            }
            (2 | 3, _) if holder.is_some() => format!("({} union {{}})", holder.unwrap_or_default()),
            (2 | 3, Type::Word(index)) => format!("re\"{}\"", self.regex(self.letters[*index], false, false)),
            (2 | 3, Type::Number(index)) => {
                let digits = &["0", "1", "2"][..self.digits[*index].min(3)];
                format!("(N{index} inter re\"{}\")", self.regex(digits, true, self.is_mirrored))
            }
            (2 | 3, Type::Pair(a, b)) => format!("({}, {})", self.set(a, 0), self.set(b, 0)),
            (4, _) => self.short(own),
            (6, _) => {
                let (a, b) = (self.set(own, inner), self.set(own, inner));
                let ways = match self.below(3) {
                    0 => [format!("{a} union {b}"), format!("{b} union {a}")],
                    1 => [format!("{a} inter {b}"), format!("{b} minus ({b} minus {a})")],
                    _ => [format!("{a} minus {b}"), format!("{a} minus ({b} inter {a})")],
                };
                self.spell(ways)
            }
            (7, _) => format!(
                "(if {} then {} else {})",
                self.formula(inner),
                self.set(own, inner),
                self.set(own, inner)
            ),
            (8, Type::Word(index)) => {
                let stem = if self.meaning.bool() { self.term(own, inner) } else { self.set(own, inner) };
                format!("({stem} ++ re\"{}\")", self.regex(self.letters[*index], false, false))
            }
            _ => {
                let range = if self.below(3) == 0 { own.name() } else { self.short(own) };
                let (x, body) = (
                    self.enter(own),
                    if depth == 0 { self.plain_comparison(own) } else { self.formula(inner) },
                );
                self.scope.pop();
                format!("{{ {x}: {range} | {body} }}")
            }
        }
    }

    /// The latest variable against a leaf.
    fn plain_comparison(&mut self, own: &Type) -> String {
        let latest = self.scope.pop().expect("a variable is in scope");
        let other = self.leaf(own);
        let text = self.comparison(&latest.0, &other);
        self.scope.push(latest);
        text
    }

    fn regex(&mut self, letters: &[&str], has_wildcards: bool, is_mirrored: bool) -> String {
        let wildcards = [".".to_owned(), format!("[^{}]", letters[0])];
        let letters = letters.iter().map(|&letter| letter.to_owned());
        let atoms: Vec<String> = letters.chain(wildcards.into_iter().filter(|_| has_wildcards)).collect();
        self.expression(&atoms, 3, is_mirrored)
    }

    fn expression(&mut self, atoms: &[String], depth: usize, is_mirrored: bool) -> String {
        if depth == 0 {
            return atoms[self.below(atoms.len())].clone();
        }
        let (a, b) =
            (self.expression(atoms, depth - 1, is_mirrored), self.expression(atoms, depth - 1, is_mirrored));
        match self.below(7) {
            0 | 1 if is_mirrored => format!("{b}{a}"),
            0 | 1 => format!("{a}{b}"),
            2 | 3 => self.spell([format!("{a}|{b}"), format!("{b}|{a}")]),
            4 => format!("({a}|{b})*"),
            _ => format!("({a}){}", self.pick(&["*", "+", "?", "{2}", "{0,2}", "{2,}"])),
        }
    }
}
