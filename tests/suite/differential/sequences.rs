//! Questions about random automatic sequences. Their automata have hundreds of states and dense subsets, which
//! those of the generated programs seldom have.

/// A program with a few checks, of which most have a witness far from zero or none.
pub fn program(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let numerations = [("Msd[2]", 2), ("Lsd[2]", 2), ("Msd[3]", 3), ("Lsd[3]", 3), ("Fib", 2), ("LsdFib", 2)];
    let (numeration, digits) = numerations[random.usize(..numerations.len())];
    let count = random.usize(2..=6 - digits);
    let state = |state: usize| {
        // Every state ignores zeros at the far end if it keeps itself on them; from the top only the first must.
        let keeps_zeros = state == 0 || numeration.starts_with("Lsd");
        let next =
            (0..digits).map(|digit| if digit == 0 && keeps_zeros { state } else { random.usize(..count) });
        let next: Vec<String> = next.map(|next| format!("s{next}")).collect();
        format!("s{state} -> {} = {}", next.join(" "), random.u8(..2))
    };
    let states: Vec<String> = (0..count).map(state).collect();
    let (factor, least) = (random.u8(1..6), random.u8(..40));
    format!(
        "use numbers
        type N = {numeration}
        sequence S: N {{ {} }}
        check exists i, n: N. n >= {least} and forall t < n. S[i + t] = S[i + n + t]
        check forall n: N. n > {least} -> exists i: N. i <= {factor} * n and S[i] != S[i + n]
        check forall i, n: N. exists j: N. n <= j <= {factor} * n + {least} and S[j] = S[i] and S[j + 1] = S[i + 1]
        show {{ (i, n): (N, N) | forall t < n. S[i + t] = S[i + n - t] }}",
        states.join("; ")
    )
}
