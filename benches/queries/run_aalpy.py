"""Learns a complete DFA with AALpy, and prints its costs as JSON: run_aalpy.py TARGET.dot kv|lstar

The teacher is foal's: a cache, one bit for each word, and the least counterexample. The time is
that of learning alone, without starting Python or reading the file.
"""

# mypy: allow-subclassing-any, disable-error-code="import-not-found, import-untyped"

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

from aalpy.base import SUL, Oracle
from aalpy.base.SUL import CacheSUL
from aalpy.learning_algs import run_KV, run_Lstar

Word = tuple[str, ...]


class Target(SUL):
    """A DFA from DOT with one statement a line."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.rows: dict[str, dict[str, str]] = {}
        for source, to, letter in re.findall(
            r'(s\d+) -> (\w+)\s*\[label="([^"]+)"', text
        ):
            self.rows.setdefault(source, {})[letter] = to
        self.accepting = set(re.findall(r"(s\d+) \[.*doublecircle", text))
        self.start: str = re.findall(r"__start0 -> (\w+)", text)[0]
        self.state = self.start
        self.letters = sorted(self.rows[self.start], key=lambda name: (len(name), name))

    def pre(self) -> None:
        self.state = self.start

    def post(self) -> None:
        pass

    def step(self, letter: str | None) -> bool:
        if letter is not None:
            self.state = self.rows[self.state][letter]
        return self.state in self.accepting


class Judge(Oracle):
    """Hopcroft and Karp's test, breadth first."""

    def __init__(self, target: Target) -> None:
        super().__init__(target.letters, target)
        self.target = target
        self.asked = 0

    def find_cex(self, hypothesis: Any) -> Word | None:
        self.asked += 1
        target, first = self.target, hypothesis.initial_state
        if bool(first.is_accepting) != (target.start in target.accepting):
            return ()
        leaders: dict[object, object] = {first: target.start}

        def leader(state: object) -> object:
            while state in leaders:
                leaders[state] = leaders.get(leaders[state], leaders[state])
                state = leaders[state]
            return state

        queue: list[tuple[str, Any, Word]] = [(target.start, first, ())]
        for state, guess, word in queue:
            for letter in target.letters:
                real, guessed = target.rows[state][letter], guess.transitions[letter]
                left, right = leader(real), leader(guessed)
                if left != right:
                    if bool(guessed.is_accepting) != (real in target.accepting):
                        return (*word, letter)
                    leaders[right] = left
                    queue.append((real, guessed, (*word, letter)))
        return None


def main(path: str, algorithm: str) -> None:
    target = Target(Path(path).read_text(encoding="utf-8"))
    judge = Judge(target)
    words: set[Word] = set()
    cached_query = CacheSUL.query

    def counted_query(cache: Any, word: Word) -> Any:
        words.add(tuple(word))
        return cached_query(cache, word)

    CacheSUL.query = counted_query
    sys.setrecursionlimit(10_000)
    learn, options = run_KV, {}
    if algorithm == "lstar":
        learn, options = run_Lstar, {"all_prefixes_in_obs_table": False}
    started = time.process_time()
    learnt = learn(
        target.letters, target, judge, automaton_type="dfa", print_level=0, **options
    )
    seconds = time.process_time() - started
    if len(learnt.states) != len(target.rows):
        sys.exit("AALpy found another number of states")
    print(
        json.dumps({"queries": len(words), "rounds": judge.asked, "seconds": seconds})
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
