//! Random formulas, evaluated directly by Walnut's rules and through the importer.

use std::rc::Rc;

use fastrand::Rng;

use super::Home;

/// The values of `x`, `y` and `k`.
type Point = [i64; 3];

/// Walnut text with its meaning.
struct Phrase<T> {
    text: String,
    meaning: Rc<dyn Fn(Point) -> T>,
    has_variable: bool,
}

fn phrase<T>(text: String, has_variable: bool, meaning: impl Fn(Point) -> T + 'static) -> Phrase<T> {
    Phrase { text, meaning: Rc::new(meaning), has_variable }
}

fn sequence(name: &str, index: i64) -> Option<i64> {
    let parity = i64::from(u64::try_from(index).ok()?.count_ones() % 2);
    match name {
        "T" => Some(parity),
        "S" => Some(2 - 3 * parity),
        _ => [0, 1, 2, 2].get(index as usize).copied(),
    }
}

/// `variables` is how many of the three may occur.
fn term(random: &mut Rng, depth: usize, variables: usize) -> Phrase<Option<i64>> {
    let choice = if depth == 0 { random.usize(..3) } else { random.usize(..11) };
    if choice < 2 && variables > 0 {
        let variable = random.usize(..variables);
        return phrase(["x", "y", "k"][variable].to_owned(), true, move |point| Some(point[variable]));
    }
    if choice < 3 {
        let value = random.i64(-1..4);
        return phrase(
            if value < 0 { format!("_{}", -value) } else { value.to_string() },
            false,
            move |_| Some(value),
        );
    }
    let left = term(random, depth - 1, variables);
    if choice < 5 {
        let name = ["T", "S", "P"][random.usize(..3)];
        return phrase(format!("{name}[{}]", left.text), false, move |point| {
            sequence(name, (left.meaning)(point)?)
        });
    }
    let operator = ["+", "-", "-", "-", "*", "/"][choice - 5];
    let right = match operator {
        "/" if random.bool() => phrase("T[y]".to_owned(), false, |point| sequence("T", point[1])),
        "/" => phrase("2".to_owned(), false, |_| Some(2)),
        _ => term(random, depth - 1, if operator == "*" { 0 } else { variables }),
    };
    let has_variable = left.has_variable || right.has_variable;
    phrase(format!("({}{operator}{})", left.text, right.text), has_variable, move |point| {
        let (left, right) = ((left.meaning)(point)?, (right.meaning)(point)?);
        let value = match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            _ => left.checked_div_euclid(right)?,
        };
        Some(value).filter(|&value| value >= 0 || !has_variable)
    })
}

fn formula(random: &mut Rng, depth: usize, variables: usize) -> Phrase<bool> {
    let choice = if depth == 0 { 0 } else { random.usize(..9) };
    if choice == 0 {
        let (left, right) = (term(random, 2, variables), term(random, 2, variables));
        let (symbol, holds) = [
            ("=", i64::eq as fn(&i64, &i64) -> bool),
            ("!=", i64::ne),
            ("!=", i64::ne),
            ("<", i64::lt),
            (">=", i64::ge),
        ][random.usize(..5)];
        return phrase(format!("{}{symbol}{}", left.text, right.text), true, move |point| {
            (left.meaning)(point)
                .zip((right.meaning)(point))
                .is_some_and(|(left, right)| holds(&left, &right))
        });
    }
    if choice == 1 {
        let (body, all) = (formula(random, depth - 1, 3), random.bool());
        let text =
            if all { format!("(Ak k<x => ({}))", body.text) } else { format!("(Ek k<x & ({}))", body.text) };
        return phrase(text, true, move |[x, y, _]| (0..x).any(|k| (body.meaning)([x, y, k]) != all) != all);
    }
    let left = formula(random, depth - 1, variables);
    if choice == 2 {
        return phrase(format!("~({})", left.text), true, move |point| !(left.meaning)(point));
    }
    let (right, symbol) =
        (formula(random, depth - 1, variables), ["&", "&", "|", "^", "=>", "<=>"][choice - 3]);
    phrase(format!("({}) {symbol} ({})", left.text, right.text), true, move |point| {
        let (left, right) = ((left.meaning)(point), (right.meaning)(point));
        match symbol {
            "&" => left && right,
            "|" => left || right,
            "^" => left != right,
            "=>" => !left || right,
            _ => left == right,
        }
    })
}

#[test]
fn guards_give_walnuts_meaning() {
    let (home, mut random) = (Home::new(), Rng::with_seed(4));
    for _ in 0..30 {
        let (mut script, mut claims) = (String::new(), Vec::new());
        for number in 0..10 {
            let Phrase { text, meaning, .. } = formula(&mut random, number % 3, 2);
            script += &format!("def p{number} \"({text}) & x<5 & y<5\";\n");
            let points = (0..25).map(|point| [point / 5, point % 5, 0]).filter(|&point| meaning(point));
            let members: Vec<String> = points.map(|[x, y, _]| format!("({x}, {y})")).collect();
            claims.push(format!("p{number} = {{{}}}", members.join(", ")));
        }
        home.assert(&script, &claims);
    }
}

#[test]
fn connectives_group_as_in_walnut() {
    Home::new().assert(
        r#"def a "x=1 | x=2 & x>1"; def b "x<3 => x=1 => x=5"; def c "x<4 & ~x=1 ^ x=7 | x=9";
           def d "x<3 & ~Ey y=x & y>0 | x=2"; def e "x<2 <=> x=0 => x=9 | x>0";"#,
        &["a = {2}", "b = {0, 2, 5}", "c = {0, 2, 3, 7, 9}", "d = {0}", "e = {1}"],
    );
}
