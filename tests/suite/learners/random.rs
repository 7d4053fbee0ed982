//! Random learners: whatever is claimed as proved must hold on many random texts.

use fastrand::Rng;
use foal::base::Value;
use foal::driver::Session;
use foal::ir::Sequel;
use foal::learning::limit::{Datum, Order, Verdict};

use super::{data, letters, run, session, traced, verify};

/// Index "000" is all words; any other is the words up to it.
const FAMILY: &str = r#"
    type Zeros = re"0*"
    type Small = re"0{0,3}"
    family Upto(a: Small) = { x: Zeros | x <= a or a = "000" }
    fn cut(x: Zeros): Small = min(x, "000")"#;

fn learner(random: &mut Rng) -> String {
    let on_datum = random.bool();
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let (trigger, x) = if on_datum { ("datum x", "") } else { ("input xs", r#"let x = the(xs) ?? """#) };
    let terms = ["cut(x)", "m", "max(m, cut(x))", "max(m, cut(x))", r#"cut(m ++ "0")"#, r#""""#];
    let guards =
        ["yes", "not yes", "x > m", "x > m", "x = m", "flag", "not flag and x >= m", "len(x) = 5", "true"];
    let record = pick(&["seen", "seen", "guessed", "marked"]);
    let question = pick(&["cut(x)", "m", r#"m ++ "0""#, r#""00""#]);
    let marks = pick(&["{cut(x)}", "{m}", "{ y: Small | y < x }", "{ y: Small | y > m and flag }"]);
    let mut rules = String::new();
    for _ in 0..3 {
        let (guard, term) = (pick(&guards), pick(&terms));
        let guess = pick(&["?", "m", term, term, term, term]);
        rules += &format!(
            "when {guard} => m := {term}, guess {guess}{}\n",
            pick(&["", "", ", flag := not flag", ", flag := true"])
        );
    }
    format!(
        r#"learner M for Upto {{
            memory m: Small = "", flag: Bool = false
            marks Small
            {}
            on {trigger} {{ {x}
                ask yes = {record}({question})
                always => mark {marks}
                {rules}
            }}
        }}"#,
        pick(&["", r#"initially guess """#])
    )
}

fn zeros(count: usize) -> Datum {
    Some(Value::word(&"0".repeat(count)))
}

/// Up to `most` data, each a pause or one of the first `words` words.
fn random_data(random: &mut Rng, words: usize, most: usize) -> Vec<Datum> {
    (0..random.usize(..=most))
        .map(|_| Some(random.usize(..=words)).filter(|&n| n < words).and_then(zeros))
        .collect()
}

/// The last hypothesis after each datum.
fn simulate(session: &mut Session, text: &[Datum]) -> Vec<Option<String>> {
    let mut feed = session.feed("M").unwrap();
    let step = |datum: &Datum| {
        feed.datum(datum.clone()).unwrap();
        feed.progress().hypothesis.as_ref().map(letters)
    };
    text.iter().map(step).collect()
}

/// These learners have so few configurations that forty laps reach their cycle.
fn converges(session: &mut Session, prefix: &[Datum], cycle: &[Datum], target: &str) -> bool {
    let text: Vec<Datum> =
        prefix.iter().chain(cycle.iter().cycle().take(60 * cycle.len())).cloned().collect();
    simulate(session, &text)[prefix.len() + 40 * cycle.len()..]
        .iter()
        .all(|last| last.as_deref() == Some(target))
}

#[test]
fn locks_and_verdicts_hold_in_simulation() {
    let mut session = session(&[], FAMILY);
    let (mut locks, mut learns, mut failures) = (0, [0, 0], 0);
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let source = learner(&mut random);
        session.run(&source).unwrap_or_else(|errors| panic!("{source}\n{errors:?}"));
        for (target, words) in [("", 1), ("00", 3), ("000", 8)] {
            let context = format!("{source}\non {target:?}");
            let statement = format!("run M on Upto({target:?})");
            let run = run(&mut session, &statement, traced(Order::Shuffled, seed, random.u64(..12)));
            locks += usize::from(run.locked);
            for _ in 0..if run.locked { 20 } else { 0 } {
                let (read, last) = (data(&run), run.progress.hypothesis.as_ref().map(letters));
                let text = [read.clone(), random_data(&mut random, words, 20)].concat();
                assert!(
                    simulate(&mut session, &text)[read.len()..].iter().all(|later| *later == last),
                    "{context}"
                );
            }
            if target == "000" && seed % 3 > 0 {
                continue;
            }
            match verify(&mut session, &format!("verify M on Upto({target:?})")).verdict {
                Verdict::Learns => {
                    learns[usize::from(target == "000")] += 1;
                    for _ in 0..30 {
                        let mut prefix =
                            [(0..words).map(zeros).collect(), random_data(&mut random, words, 6)].concat();
                        random.shuffle(&mut prefix);
                        let cycle = [
                            random_data(&mut random, words, 3),
                            random_data(&mut random, words, 1),
                            vec![None],
                        ];
                        let cycle = cycle.concat();
                        let mut cycle = cycle[..random.usize(1..=cycle.len())].to_vec();
                        // An infinite target has long words for ever, and these learners treat them all alike.
                        cycle.extend((target == "000").then(|| zeros(9)));
                        assert!(
                            converges(&mut session, &prefix, &cycle, target),
                            "{context}: {prefix:?} {cycle:?}"
                        );
                    }
                }
                Verdict::Fails(failure) => {
                    failures += 1;
                    let unlisted = (0..words).map(zeros).filter(|word| !failure.prefix.contains(word));
                    let (rest, cycle) = match failure.sequel {
                        Sequel::Repeat(cycle) => {
                            assert!(unlisted.count() == 0, "{context}");
                            (Vec::new(), cycle)
                        }
                        Sequel::Rest => (unlisted.collect(), vec![None]),
                        Sequel::All => ((0..words).map(zeros).collect(), vec![zeros(1)]),
                    };
                    assert!(
                        !converges(&mut session, &[failure.prefix, rest].concat(), &cycle, target),
                        "{context}"
                    );
                }
                Verdict::Unknown(_) => assert_eq!(target, "000", "{context}"),
            }
        }
    }
    assert!(locks > 30 && learns[0] > 20 && learns[1] > 1 && failures > 30, "{locks} {learns:?} {failures}");
}
