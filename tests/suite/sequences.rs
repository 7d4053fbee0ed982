//! The sequences library, against plain definitions.

use crate::walnut::check;

/// The first 200 letters of the fixed point that starts with `first`.
fn fixed_point(first: usize, images: &[&[usize]]) -> Vec<usize> {
    let mut word = vec![first];
    while word.len() < 200 {
        word = word.iter().flat_map(|&letter| images[letter]).copied().collect();
    }
    word[..200].to_vec()
}

fn tabulated(letter: impl Fn(usize) -> usize) -> Vec<usize> {
    (0..200).map(letter).collect()
}

fn zeckendorf_ones(number: usize) -> usize {
    let places = std::iter::successors(Some((1, 2)), |&(low, high)| Some((high, low + high)));
    let greatest = places.map(|pair| pair.0).take_while(|&place| place <= number).last();
    greatest.map_or(0, |place| 1 + zeckendorf_ones(number - place))
}

fn listed(members: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
}

#[test]
fn each_sequence_is_the_one_it_is_named_after() {
    let parity = |number: usize| number.count_ones() as usize % 2;
    let even_blocks = |n: usize| n == 0 || format!("{n:b}").split('1').all(|zeros| zeros.len() % 2 == 0);
    let (library, mut source) = (include_str!("../../stdlib/sequences.foal"), "use sequences\n".to_owned());
    for (name, word) in [
        ("ThueMorse", tabulated(parity)),
        ("TernaryThueMorse", fixed_point(2, &[&[1], &[2, 0], &[2, 1, 0]])),
        ("RudinShapiro", tabulated(|n| parity(n & n >> 1))),
        ("PeriodDoubling", fixed_point(1, &[&[1, 1], &[1, 0]])),
        ("Paperfolding", tabulated(|n| ((n + 1) >> (n + 1).trailing_zeros()) % 4 / 2)),
        ("BaumSweet", tabulated(|n| even_blocks(n).into())),
        ("MephistoWaltz", fixed_point(0, &[&[0, 0, 1], &[1, 1, 0]])),
        ("StewartChoral", fixed_point(0, &[&[0, 0, 1], &[0, 1, 1]])),
        ("Cantor", fixed_point(1, &[&[0, 0, 0], &[1, 0, 1]])),
        ("FibonacciWord", fixed_point(0, &[&[0, 1], &[0]])),
        ("FibonacciThueMorse", tabulated(|n| zeckendorf_ones(n) % 2)),
        ("TribonacciWord", fixed_point(0, &[&[0, 1], &[0, 2], &[0]])),
    ] {
        let start: String = word[..16].iter().map(usize::to_string).collect();
        assert!(library.contains(&format!("/// {start}...")), "{name} starts {start}");
        word.iter().enumerate().for_each(|(n, letter)| source += &format!("check {name}[{n}] = {letter}\n"));
    }
    check(&source);
}

#[test]
fn notions_on_factors_agree_with_slices() {
    let word = fixed_point(0, &[&[0, 1], &[1, 0]]);
    let factor = |i: usize, n: usize| &word[i..i + n];
    let is_factor = |part: Vec<usize>| word.windows(part.len()).any(|window| window == part);
    let period = |i, n: usize, p| 1 <= p && p <= n && factor(i, n - p) == factor(i + p, n - p);
    type Plain<'a> = &'a dyn Fn(usize, usize) -> bool;
    let notions: [(&str, Plain); 10] = [
        ("square[ThueMorse](i, n)", &|i, n| period(i, 2 * n, n)),
        ("palindrome[ThueMorse](i, n)", &|i, n| factor(i, n).iter().eq(factor(i, n).iter().rev())),
        ("unbordered[ThueMorse](i, n)", &|i, n| (1..n).all(|p| !period(i, n, p))),
        ("least_period[ThueMorse](i, n) = 3", &|i, n| (1..=n).find(|&p| period(i, n, p)) == Some(3)),
        ("first_occurrence[ThueMorse](i, n)", &|i, n| (0..i).all(|j| factor(j, n) != factor(i, n))),
        ("occurs[ThueMorse](1, 2, i, n)", &|i, n| factor(i, n).windows(2).any(|pair| pair == [1, 1])),
        ("right_special[ThueMorse](i, n)", &|i, n| (0..2).all(|a| is_factor([factor(i, n), &[a]].concat()))),
        ("left_special[ThueMorse](i, n)", &|i, n| (0..2).all(|a| is_factor([&[a], factor(i, n)].concat()))),
        ("cube[ThueMorse](i, n)", &|i, n| period(i, 3 * n, n)),
        ("appearance[ThueMorse](2) <= i + n", &|i, n| word[..i + n].windows(2).any(|pair| pair == [0, 0])),
    ];
    let mut source = "use sequences\n".to_owned();
    for (notion, holds) in notions {
        let pairs = (0..144).map(|pair| (pair / 12, pair % 12)).filter(|&(i, n)| holds(i, n));
        let pairs = listed(pairs.map(|pair| format!("{pair:?}")));
        source += &format!("check {{ (i, n): (Nat, Nat) | i < 12 and n < 12 and {notion} }} = {pairs}\n");
    }
    check(&source);
}

#[test]
fn notions_on_whole_sequences_give_the_known_answers() {
    check(
        "use sequences
        sequence Parity: Nat { 0 -> 0 1; 1 -> 0 1 }
        sequence Once: Nat { 1 -> 1 0; 0 -> 0 0 }
        check ultimately_periodic[Parity] and not ultimately_periodic[PeriodDoubling]
        check recurrent[Cantor] and not recurrent[Once]
        check uniformly_recurrent[FibonacciWord] and not uniformly_recurrent[Cantor]
        check closed_under_reversal[ThueMorse] and not closed_under_reversal[Paperfolding]
        check cube_free[ThueMorse] and not square_free[ThueMorse] and not overlap_free[PeriodDoubling]
        check exponent_at_most[ThueMorse, 2, 1] and not exponent_at_most[ThueMorse, 19, 10]
        check recurrence[ThueMorse](1) = 3 and recurrence[ThueMorse](2) = 9",
    );
}

#[test]
fn a_recurrence_without_an_adder_is_refused() {
    for recurrence in ["[1, 2], [2, -1]", "[1, 2], [0, 3]", "[1, 3], [1, 3]"] {
        let mut session = foal::driver::Session::default();
        let errors = session.run(&format!("type N = numbers(msd, {recurrence})")).unwrap_err();
        assert!(errors[0].message().contains("no automaton for addition"), "{errors:?}");
    }
    check(
        "type N = numbers(msd, [1, 2, 3, 4], [1, 0, 0, 1])  check forall n: N. exists m: N. m + 1 = n + n + 1",
    );
}
