//! Rounds a second of the paper's learners and the library's: `cargo bench --bench learners`.
//!
//! Each learner reads random words of its target, of up to 16 letters. Times are CPU times.
//! The exit status is 1 if a target is missed.

use std::process::ExitCode;

use cpu_time::ProcessTime;
use fastrand::Rng;
use foal::base::Value;
use foal::driver::Session;

const ROUNDS: usize = 400_000;
/// The targets, in rounds a second.
const SIMPLE: f64 = 1e6;
const GENERIC: f64 = 2e5;

/// Random words of a target.
type Source = fn(&mut Rng) -> String;

const CASES: [(&str, &str, Source, f64); 16] = [
    ("example07", "Patient", co_singleton, SIMPLE),
    ("example07", "FirstUnseen", co_singleton, SIMPLE),
    ("example07", "Bitmap", |random| "0".repeat(random.usize(..16)), SIMPLE),
    ("example08", "Ends", interval, SIMPLE),
    ("example08", "Widen", interval, SIMPLE),
    ("example09", "Memoryless", co_singleton, SIMPLE),
    ("theorem11", "AskStem", |random| bits(random, 12) + &"2".repeat(random.usize(1..5)), SIMPLE),
    ("theorem12", "OneExample", coded, SIMPLE),
    ("theorem12", "Parity", coded, SIMPLE),
    (
        "theorem13",
        "Store[2]",
        |random| ["0110100110010110", "111000111000", "10"][random.usize(..3)].into(),
        SIMPLE,
    ),
    ("theorem14", "AskShort", |random| bits(random, 12) + "2" + &"0".repeat(random.usize(..4)), SIMPLE),
    ("theorem15", "Mixed[2, 1]", |random| "0".repeat(random.usize(12..15)), SIMPLE),
    ("example07", "Marking[CoSingleton]", co_singleton, GENERIC),
    ("example07", "Quick[CoSingleton]", co_singleton, GENERIC),
    ("example08", "Marking[Closed]", interval, GENERIC),
    ("example08", "Quick[Closed]", interval, GENERIC),
];

fn main() -> ExitCode {
    let mut is_met = true;
    println!("{:22} {:>10} {:>12} {:>12}", "learner", "compile ms", "rounds/s", "late / early");
    for (file, learner, source, target) in CASES {
        let mut random = Rng::with_seed(1);
        let words: Vec<Value> = (0..ROUNDS).map(|_| Value::word(&source(&mut random))).collect();
        let (compile, tenths) = time(file, learner, &words, 10);
        let rate = ROUNDS as f64 / tenths.iter().sum::<f64>();
        let verdict = if rate >= target { "" } else { "  below the target" };
        println!("{learner:22} {:10.1} {rate:12.0} {:12.2}{verdict}", 1e3 * compile, tenths[9] / tenths[1]);
        is_met &= rate >= target;
    }
    println!("\n{:22} {:>26}", "one datum", "ns a letter at 10^4..10^6");
    for (file, learner) in
        [("example08", "Widen"), ("example09", "Memoryless"), ("example08", "Quick[Closed]")]
    {
        let costs = [10_000, 100_000, 1_000_000].map(|length| {
            let word = Value::word(&bits(&mut Rng::with_seed(1), length));
            format!("{:8.1}", 1e9 * time(file, learner, &[word], 1).1[0] / length as f64)
        });
        println!("{learner:22} {}", costs.join(" "));
    }
    ExitCode::from(u8::from(!is_met))
}

/// The seconds to prove and compile a learner, and those for each of so many parts of the text.
fn time(file: &str, learner: &str, words: &[Value], parts: usize) -> (f64, Vec<f64>) {
    let (started, mut session) = (ProcessTime::now(), Session::default());
    session.run(&format!("use learners use \"examples/paper/{file}.foal\"")).expect("the example is valid");
    let mut feed = session.feed(learner).expect("the learner is total");
    let compile = started.elapsed().as_secs_f64();
    let read = |part: &[Value]| {
        let started = ProcessTime::now();
        for word in part {
            feed.datum(Some(word.clone())).expect("the word is in the domain");
        }
        started.elapsed().as_secs_f64()
    };
    (compile, words.chunks(words.len() / parts).map(read).collect())
}

fn bits(random: &mut Rng, length: usize) -> String {
    (0..length).map(|_| if random.bool() { '1' } else { '0' }).collect()
}

/// All words but 1111111111111111.
fn co_singleton(random: &mut Rng) -> String {
    format!("{:b}", random.u32(1..(1 << 17) - 1))[1..].into()
}

/// The words from 0110100110 to 1011001110.
fn interval(random: &mut Rng) -> String {
    let mut words = std::iter::repeat_with(|| co_singleton(random));
    words.find(|word| ("0110100110"..="1011001110").contains(&word.as_str())).unwrap_or_default()
}

fn coded(random: &mut Rng) -> String {
    ["000000000101", "0000000000", "000000000000", "0000000000000000"][random.usize(..4)].into()
}
