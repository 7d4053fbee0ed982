//! Every learner on generated targets, against plain algorithms and bounds on queries.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::*;
use crate::base::{Letter, MachineKind};

const KINDS: [MachineKind; 3] = [MachineKind::Dfa, MachineKind::Moore, MachineKind::Mealy];

fn machine(kind: MachineKind, width: u32, next: Vec<u32>, emitted: Vec<u32>) -> Machine {
    let inputs = (0..width).map(|letter| vec![Some(Letter::digit(letter))]).collect();
    let outputs =
        (0..if kind == MachineKind::Dfa { 2 } else { 3 }).map(|output| output.to_string()).collect();
    Machine { kind, inputs, outputs, next, emitted }
}

/// Uniform, or a chain with few outputs, whose states are hard to tell apart.
fn random_machine(kind: MachineKind, states: u32, width: u32, random: &mut Rng) -> Machine {
    let is_chain = random.bool();
    let target = |transition: u32| match (is_chain, transition % width, random.u8(..8)) {
        (true, 0, _) => (transition / width + 1) % states,
        (true, _, 1..5) => transition / width,
        (true, _, 5..) => 0,
        _ => random.u32(..states),
    };
    let next: Vec<u32> = (0..states * width).map(target).collect();
    let places = if kind == MachineKind::Mealy { next.len() } else { states as usize };
    let outputs = if kind == MachineKind::Dfa { 2 } else { 3 };
    let emitted = (0..places).map(|_| if is_chain && random.u8(..5) > 0 { 0 } else { random.u32(..outputs) });
    machine(kind, width, next, emitted.collect())
}

fn dfa(
    states: u32,
    width: u32,
    mut next: impl FnMut(u32, u32) -> u32,
    mut accepts: impl FnMut(u32) -> bool,
) -> Machine {
    let next = (0..states * width).map(|transition| next(transition / width, transition % width)).collect();
    machine(MachineKind::Dfa, width, next, (0..states).map(|state| accepts(state).into()).collect())
}

fn lock(length: u32) -> Machine {
    let opens = |state: u32, letter| state < length && letter == Rng::with_seed(state.into()).u32(..2);
    dfa(
        length + 2,
        2,
        |state, letter| if opens(state, letter) { state + 1 } else { length + 1 },
        |state| state == length,
    )
}

fn counter(modulus: u32) -> Machine {
    dfa(modulus, 2, |state, letter| (state + 1 - letter) % modulus, |state| state == 0)
}

fn uniform(states: u32, width: u32) -> Machine {
    let (mut edges, mut outputs) = (Rng::with_seed(1), Rng::with_seed(2));
    dfa(states, width, |_, _| edges.u32(..states), |_| outputs.bool())
}

/// Moore's refinement.
fn plain_minimal(machine: &Machine) -> Machine {
    let states = 0..machine.state_count() as u32;
    let own =
        |state: u32| if machine.kind == MachineKind::Mealy { 0 } else { machine.emitted[state as usize] };
    let mut classes: Vec<u32> = states.clone().map(own).collect();
    for _ in states.clone() {
        let row = |state| (0..machine.inputs.len() as u32).map(move |letter| machine.step(state, letter));
        let key =
            |state| (own(state), row(state).map(|(next, output)| (classes[next as usize], output)).collect());
        let keys: Vec<(u32, Vec<_>)> = states.clone().map(key).collect();
        classes = keys.iter().map(|key| keys.iter().position(|other| other == key).unwrap() as u32).collect();
    }
    separation::quotient(machine, &classes)
}

/// Breadth-first search of the whole product.
fn plain_difference(left: &Machine, right: &Machine) -> Option<Vec<u32>> {
    let (mut seen, mut queue) = (BTreeSet::new(), VecDeque::from([(0, 0, Vec::new())]));
    while let Some((p, q, word)) = queue.pop_front() {
        if left.output(&word) != right.output(&word) {
            return Some(word);
        }
        for letter in (0..left.inputs.len() as u32).filter({
            let new = seen.insert((p, q));
            move |_| new
        }) {
            queue.push_back((
                left.step(p, letter).0,
                right.step(q, letter).0,
                [&word[..], &[letter]].concat(),
            ));
        }
    }
    None
}

fn run(target: &Machine, judge: &mut dyn Judge, algorithm: Algorithm, every_step: bool) -> Learnt {
    let settings = Settings { algorithm, ..Settings::default() };
    learn(&mut Model::new(target, every_step), judge, &settings, &Meter::default()).unwrap()
}

fn exactly(target: &Machine, algorithm: Algorithm, every_step: bool) -> Learnt {
    run(target, &mut ExactJudge::new(target), algorithm, every_step)
}

fn tester(words: usize, extra_states: usize) -> Tester {
    Tester::new(Testing { words, extra_states, seed: 0, recheck: true })
}

#[test]
fn every_learner_finds_the_minimal_machine() {
    let mut random = Rng::with_seed(1);
    for round in 0..900 {
        let target = random_machine(KINDS[round % 3], random.u32(3..25), random.u32(1..4), &mut random);
        let minimal = plain_minimal(&target);
        let tests = distinguishing_set(&target, &Meter::default()).unwrap();
        assert!(tests.len() < target.state_count());
        for algorithm in [Algorithm::Tree, Algorithm::LStar, Algorithm::Tests(tests)] {
            let learnt = exactly(&target, algorithm, random.bool());
            assert_eq!(learnt.machine, minimal);
            assert!(learnt.equivalence_queries <= minimal.state_count() as u64);
        }
    }
}

#[test]
fn counterexamples_are_the_least() {
    let mut random = Rng::with_seed(2);
    for round in 0..2000 {
        let left = random_machine(KINDS[round % 3], 9, 2, &mut random);
        let mut right = plain_minimal(&left);
        let transition = random.usize(..right.next.len());
        right.next[transition] = random.u32(..right.state_count() as u32);
        assert_eq!(
            least_difference(&left, &right, &Meter::default()).unwrap(),
            plain_difference(&left, &right)
        );
    }
}

/// Counts what it is asked, and fails if it is asked a word twice.
struct Strict<'a>(Model<'a>, BTreeSet<Vec<u32>>);

impl Teacher for Strict<'_> {
    fn signature(&self) -> &Machine {
        self.0.signature()
    }

    fn answers_every_step(&self) -> bool {
        self.0.answers_every_step()
    }

    fn answer(&mut self, word: &[u32], outputs: &mut Vec<u32>, meter: &Meter) -> Result<()> {
        assert!(self.1.insert(word.to_vec()));
        self.0.answer(word, outputs, meter)
    }
}

#[test]
fn the_counts_are_what_the_teacher_was_asked_and_tracing_asks_nothing() {
    let mut random = Rng::with_seed(3);
    for round in 0..120 {
        let target = random_machine(KINDS[round % 3], 12, 2, &mut random);
        let (algorithm, every_step) =
            (if random.bool() { Algorithm::Tree } else { Algorithm::LStar }, random.bool());
        let mut teacher = Strict(Model::new(&target, every_step), BTreeSet::new());
        let settings = Settings { algorithm: algorithm.clone(), trace: true, max_states: None };
        let learnt =
            learn(&mut teacher, &mut ExactJudge::new(&target), &settings, &Meter::default()).unwrap();
        assert_eq!(learnt.membership_queries, teacher.1.len() as u64);
        assert_eq!(learnt.symbols, teacher.1.iter().map(|word| word.len() as u64).sum::<u64>());
        assert_eq!(learnt.membership_queries, exactly(&target, algorithm, every_step).membership_queries);
    }
}

#[test]
fn locks_and_counters_cost_far_less_than_a_query_for_each_pair_of_states() {
    for (target, most) in [(lock(64), 64 * 64 / 2), (counter(100), 500)] {
        let learnt = exactly(&target, Algorithm::Tree, false);
        assert_eq!(learnt.machine, plain_minimal(&target));
        assert!(learnt.membership_queries < most, "{}", learnt.membership_queries);
    }
}

#[test]
fn answers_at_every_step_bring_a_transition_down_to_about_one_query() {
    let learnt = exactly(&uniform(300, 5), Algorithm::Tree, true);
    assert!(learnt.membership_queries < 2 * 300 * 5, "{}", learnt.membership_queries);
}

#[test]
fn membership_queries_alone_cannot_open_a_lock() {
    let learnt = exactly(&lock(16), Algorithm::Tests(vec![vec![], vec![0], vec![1]]), false);
    assert_eq!((learnt.machine.size(), learnt.equivalence_queries), (0, 0));
}

/// Gives counterexamples of a thousand letters.
struct LongWinded<'a>(&'a Machine, Rng);

impl Judge for LongWinded<'_> {
    fn is_exact(&self) -> bool {
        false
    }

    fn counterexample(&mut self, hypothesis: &Machine, _: &mut Oracle) -> Result<Option<Vec<u32>>> {
        let mut words = (0..200).map(|_| (0..1000).map(|_| self.1.u32(..3)).collect::<Vec<u32>>());
        let long = words.find(|word| self.0.output(word) != hypothesis.output(word));
        Ok(long.or_else(|| plain_difference(self.0, hypothesis)))
    }
}

#[test]
fn long_counterexamples_do_not_make_queries_long() {
    let target = uniform(100, 3);
    let learnt = run(&target, &mut LongWinded(&target, Rng::with_seed(4)), Algorithm::Tree, false);
    assert_eq!(learnt.machine, plain_minimal(&target));
    // A counterexample costs a few queries for each halving of its length.
    let with_least = exactly(&target, Algorithm::Tree, false).membership_queries;
    assert!(learnt.membership_queries < with_least + 4 * 10 * learnt.equivalence_queries);
    // The letters go into the few queries that shorten each counterexample, and not into all later ones.
    assert!(learnt.symbols < 5 * 1000 * learnt.equivalence_queries, "{}", learnt.symbols);
}

#[test]
fn the_wp_method_is_complete_up_to_the_size_that_it_claims() {
    let mut random = Rng::with_seed(5);
    for round in 0..600 {
        let target = plain_minimal(&random_machine(KINDS[round % 3], random.u32(3..9), 2, &mut random));
        let mut judge = tester(0, random.usize(0..3));
        let learnt = run(&target, &mut judge, Algorithm::Tree, random.bool());
        assert!(learnt.machine == target || target.state_count() > judge.complete_up_to());
    }
}

#[test]
fn testing_finds_counters_and_short_locks() {
    for target in [counter(50), lock(10), uniform(40, 4)] {
        let learnt = run(&target, &mut tester(20_000, 1), Algorithm::Tree, false);
        assert_eq!(learnt.machine, plain_minimal(&target));
    }
}
