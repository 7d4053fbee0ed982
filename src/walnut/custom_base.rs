//! Finds the recurrence behind a numeration that Walnut is given as automata.
//!
//! In a greedy numeration the place value `U(n)` is the number of valid strings of `n` digits, so counting
//! them suggests a recurrence. It is then proved to give the same strings and the same addition.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::library::{Folder, Library};
use crate::base::{Diagnostic, Direction, Meter, Numeration, Result, Shape, Sort, Table};
use crate::formats;

/// A prime so large that small coefficients can be read off their residues.
const PRIME: i128 = (1 << 61) - 1;

/// The numeration of `Custom Bases/msd_NAME.txt` and `msd_NAME_addition.txt`, or of their `lsd` twins.
pub fn find(direction: Direction, name: &str, library: &mut Library) -> Result<Numeration> {
    let has_own = library.find(Folder::Bases, &format!("{direction}_{name}_addition.txt"))?.is_some();
    let has_twin =
        library.find(Folder::Bases, &format!("{}_{name}_addition.txt", direction.opposite()))?.is_some();
    let written = if has_twin && !has_own { direction.opposite() } else { direction };
    let adder = library.require(Folder::Bases, &format!("{written}_{name}_addition.txt"))?;
    let adder = formats::read(&adder.path, &adder.text, library.host.meter())?;
    let refusal = |why: &str| {
        Diagnostic::error(format!("the numeration `{name}` has no foal form"))
            .note(why)
            .hint("foal's numerations are greedy, with place values that follow a linear recurrence")
    };
    let sorts = adder.shape.tracks();
    let [digits @ Sort::Number(base), _, _] = &sorts[..] else {
        return Err(refusal("its addition does not have three tracks"));
    };
    let valid = match library.find(Folder::Bases, &format!("{written}_{name}.txt"))? {
        Some(file) => Some(formats::read_sequence(
            &file.path,
            &file.text,
            &Shape::Number(base.clone()),
            library.host.meter(),
        )?),
        None => None,
    };
    let (first, coefficients) = match &valid {
        Some(valid) => recurrence(&counts(valid, library.host.meter())?)
            .ok_or_else(|| refusal("the numbers of its valid strings follow no short recurrence"))?,
        None => (vec![1], vec![digits.symbol_count().into()]),
    };
    let numeration = Numeration::new(written, first.clone(), coefficients.clone())
        .map_err(|error| refusal(error.message()))?;
    let number = Shape::Number(numeration.clone());
    let retyped = |table: Table, shape| Table { shape, direction: written, ..table };
    // There are as many valid strings of each length as greedy ones, so one inclusion is enough.
    let same_digits = sorts.iter().all(|sort| sort.symbol_count() == numeration.digit_count());
    if !same_digits
        || !valid.map_or(Ok(true), |valid| library.host.accepts_all(&retyped(valid, number.clone())))?
    {
        return Err(refusal(&format!("its valid strings are not those of `{numeration}`")));
    }
    if !library.host.is_addition(&retyped(adder, Shape::tuple(vec![number; 3])))? {
        return Err(refusal(&format!("its addition is not that of `{numeration}`")));
    }
    Numeration::new(direction, first, coefficients)
}

/// How many strings of each length a DFA accepts. They follow a recurrence of at most as many terms as it
/// has states, so a short recurrence that fits this many fits all.
fn counts(table: &Table, meter: &Meter) -> Result<Vec<BigInt>> {
    let mut paths = vec![BigInt::zero(); table.states.len()];
    paths[0] = BigInt::one();
    let mut counts = Vec::new();
    for length in 0..table.states.len() + 2 * Numeration::MAX_ORDER + 1 {
        let accepted = table.states.iter().zip(&paths).filter(|(state, _)| state.output != 0);
        counts.push(accepted.map(|(_, count)| count).sum());
        let mut next = vec![BigInt::zero(); paths.len()];
        for (state, count) in table.states.iter().zip(&paths) {
            meter.tick(state.edges.len() * (50 + length))?;
            for edge in &state.edges {
                next[edge.target as usize] += count * edge.label[0].len();
            }
        }
        paths = next;
    }
    Ok(counts)
}

/// The first terms and the coefficients of the shortest recurrence, if it is short and exact.
fn recurrence(terms: &[BigInt]) -> Option<(Vec<i64>, Vec<i64>)> {
    let residues: Option<Vec<i128>> =
        terms[..2 * Numeration::MAX_ORDER].iter().map(|term| (term % PRIME).try_into().ok()).collect();
    let lift =
        |residue: i128| i64::try_from(if residue > PRIME / 2 { residue - PRIME } else { residue }).ok();
    let coefficients: Vec<i64> = berlekamp_massey(&residues?).into_iter().map(lift).collect::<Option<_>>()?;
    let order = coefficients.len();
    let follows = |window: &[BigInt]| {
        window[order]
            == window[..order].iter().rev().zip(&coefficients).map(|(term, &factor)| term * factor).sum()
    };
    let first = terms[..order].iter().map(|term| term.try_into().ok()).collect::<Option<_>>()?;
    (order <= Numeration::MAX_ORDER && terms.windows(order + 1).all(follows)).then_some((first, coefficients))
}

/// The shortest recurrence modulo [`PRIME`], the latest term's coefficient first, in quadratic time.
fn berlekamp_massey(terms: &[i128]) -> Vec<i128> {
    // Connection polynomials: the present one, and the one before the order last grew.
    let (mut present, mut earlier) = (vec![1], vec![1]);
    let (mut order, mut gap, mut earlier_error) = (0, 1, 1);
    for known in 0..terms.len() {
        let products = present.iter().zip(terms[..=known].iter().rev()).map(|(factor, term)| factor * term);
        let error = products.fold(0, |sum, product| (sum + product) % PRIME);
        if error != 0 {
            let before = present.clone();
            let scale = error * inverse(earlier_error) % PRIME;
            present.resize(present.len().max(earlier.len() + gap), 0);
            for (target, factor) in present[gap..].iter_mut().zip(&earlier) {
                *target = (*target - scale * factor).rem_euclid(PRIME);
            }
            if 2 * order <= known {
                (order, earlier, earlier_error, gap) = (known + 1 - order, before, error, 0);
            }
        }
        gap += 1;
    }
    present.resize(order + 1, 0);
    present[1..].iter().map(|factor| (PRIME - factor) % PRIME).collect()
}

fn inverse(residue: i128) -> i128 {
    let inverse = BigInt::from(residue).modinv(&PRIME.into());
    inverse.and_then(|inverse| inverse.try_into().ok()).expect("a residue that is not 0 has an inverse")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recurrences_are_recovered_from_their_terms() {
        for (first, coefficients) in [
            (vec![1], vec![3]),
            (vec![1, 2, 3], vec![1, 0, 1]),
            (vec![1, 3], vec![3, -1]),
            (vec![1, 2, 5, 7], vec![0, 4, 0, -1]),
            (vec![1, 3], vec![2, 0]),
        ] {
            let numeration = Numeration::new(Direction::Msd, first.clone(), coefficients.clone()).unwrap();
            assert_eq!(
                recurrence(&numeration.places().take(40).collect::<Vec<_>>()),
                Some((first, coefficients))
            );
        }
        let factorials = (1..40).scan(BigInt::one(), |product, factor| {
            *product *= factor;
            Some(product.clone())
        });
        assert_eq!(recurrence(&factorials.collect::<Vec<_>>()), None);
    }
}
