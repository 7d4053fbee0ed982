//! The lines that `foal feed` reads, for a domain of words and for one of every other shape.

#![no_main]

use std::cell::RefCell;

use foal::driver::Session;

const LEARNERS: &str = r#"
    use numbers
    enum Item { Nothing, Both(re"[01]*", Bool), Count(Len), Number(Fib), Few(Set[Nat, 2]), Pair((Nat, Bool)) }
    family Whole[T: type](a: Bool) = { x: T | a }
    learner Echo[T: type] for Whole[T] { on datum x { always => guess len(x) > 2 } }
    type Word = re"[01ε<SYN>\<\\\"]*"
"#;

thread_local!(static SESSION: RefCell<Session> = {
    let mut session = Session::default();
    session.run(LEARNERS).unwrap();
    RefCell::new(session)
});

libfuzzer_sys::fuzz_target!(|text: &str| SESSION.with_borrow_mut(|session| {
    for learner in ["Echo[Word]", "Echo[Item]"] {
        let mut feed = session.feed(learner).unwrap();
        text.lines().for_each(|line| _ = feed.line(line));
    }
}));
