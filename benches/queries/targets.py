"""The benchmark's generated targets: Tomita's grammars, locks, counters and random DFAs."""

from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase

MASK = (1 << 64) - 1
TOMITA = {
    1: ([[1, 0], [1, 1]], {0}),
    2: ([[2, 1], [0, 2], [2, 2]], {0}),
    3: ([[0, 1], [2, 0], [4, 3], [3, 3], [2, 4]], {0, 1, 4}),
    4: ([[1, 0], [2, 0], [3, 0], [3, 3]], {0, 1, 2}),
    5: ([[1, 2], [0, 3], [3, 0], [2, 1]], {0}),
    6: ([[1, 2], [2, 0], [0, 1]], {0}),
    7: ([[0, 1], [2, 1], [2, 3], [4, 3], [4, 4]], {0, 1, 2, 3}),
}


@dataclass
class Dfa:
    """A complete DFA that starts in state 0."""

    rows: list[list[int]]
    accepts: list[bool]

    def dot(self, letters: str) -> str:
        lines = ["digraph target {"]
        for state, accepts in enumerate(self.accepts):
            lines.append(f"s{state} [shape={'doublecircle' if accepts else 'circle'}];")
        for state, row in enumerate(self.rows):
            lines += [
                f's{state} -> s{to} [label="{letters[a]}"];' for a, to in enumerate(row)
            ]
        return "\n".join(
            [*lines, '__start0 [label="", shape=none];', "__start0 -> s0;", "}\n"]
        )


class SplitMix64:
    """Spelt out, so that the targets are the same in any language and version."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def below(self, bound: int) -> int:
        self.state = z = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
        return (z ^ z >> 31) % bound


def target(name: str) -> str | None:
    """The DOT of a name such as `lock_64` or `random_1000_10`; None if it is not generated."""
    match name.split("_"):
        case ["tomita", number]:
            rows, accepting = TOMITA[int(number)]
            return Dfa(rows, [state in accepting for state in range(len(rows))]).dot(
                "01"
            )
        case ["lock", length]:
            return lock(int(length)).dot("ab")
        case ["count", "mod", n]:
            return binary(int(n), lambda q, a: q + 1 - a, lambda q: q == 0).dot("ab")
        case ["binary", "mod", n]:
            return binary(int(n), lambda q, a: 2 * q + a, lambda q: q == 0).dot("01")
        case ["nth", "last", n]:
            size = 1 << int(n)
            return binary(
                size, lambda q, a: 2 * q + 1 - a, lambda q: 2 * q >= size
            ).dot("ab")
        case ["random", states, letters]:
            return uniform(int(states), int(letters)).dot(ascii_lowercase)
    return None


def binary(
    size: int, step: Callable[[int, int], int], accepts: Callable[[int], bool]
) -> Dfa:
    states = range(size)
    return Dfa(
        [[step(q, a) % size for a in (0, 1)] for q in states],
        list(map(accepts, states)),
    )


def lock(length: int) -> Dfa:
    """Accepts one random word."""
    random = SplitMix64(length)
    key = [random.below(2) for _ in range(length)]
    return binary(
        length + 2,
        lambda q, a: q + 1 if q < length and key[q] == a else length + 1,
        lambda q: q == length,
    )


def uniform(size: int, letters: int) -> Dfa:
    """A random spanning tree, other edges and acceptance uniform; drawn again until minimal."""
    random = SplitMix64(size * 100 + letters)
    while True:
        rows = [[random.below(size) for _ in range(letters)] for _ in range(size)]
        free = [(0, letter) for letter in range(letters)]
        for state in range(1, size):
            index = random.below(len(free))
            free[index], free[-1] = free[-1], free[index]
            parent, letter = free.pop()
            rows[parent][letter] = state
            free += [(state, letter) for letter in range(letters)]
        dfa = Dfa(rows, [random.below(2) == 1 for _ in range(size)])
        if is_minimal(dfa):
            return dfa


def is_minimal(dfa: Dfa) -> bool:
    classes = [int(accepts) for accepts in dfa.accepts]
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        keys = [
            (own, *(classes[to] for to in row)) for own, row in zip(classes, dfa.rows)
        ]
        finer = [numbers.setdefault(key, len(numbers)) for key in keys]
        if len(numbers) == len(set(classes)):
            return len(numbers) == len(classes)
        classes = finer
