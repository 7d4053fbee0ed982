"""Times what surrounds the decision procedure: start-up, files and learners."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Answers, Foal, Timing

FORMATS = {"json": "json", "dot": "dot", "walnut": "txt"}


@dataclass(frozen=True)
class Job:
    name: str
    run: Timing
    right: bool
    states: int | None = None


def jobs(foal: Foal) -> Iterator[Job]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from start_up(foal, folder)
        yield from pictures_and_expressions(foal, folder)
        # Two sizes of each, to show whether the time grows faster than the job.
        for form in FORMATS:
            for digits in (14, 17):
                yield from compile_and_load(foal, folder, form, digits)
    for letters in (17, 20):
        run = foal.statements(f'show re"[01]*1[01]{{{letters - 1}}}"')
        yield sized("`show`", run, 2**letters)
    yield from learners(foal)


def checked(name: str, run: Timing, expected: Answers) -> Job:
    return Job(name, run, run.gave(expected))


def sized(name: str, run: Timing, states: int) -> Job:
    return Job(name, run, run.gave([{"states": states}]), states)


def start_up(foal: Foal, folder: Path) -> Iterator[Job]:
    source = folder / "small.foal"
    for name, text in (
        ("one sentence on words", 'check forall x: re"[01]*". prefix(x, x ++ "0")'),
        ("the library of sequences", "use sequences check ThueMorse[3] = 0"),
    ):
        source.write_text(text)
        run = foal.timed("run", source, "--json")
        yield checked(f"start-up: {name}", run, [{"holds": True}])


def flagged(digits: int) -> str:
    """Declares the numbers with one binary digit set, which take 2^digits states."""
    return f'use numbers type Flagged = {{ n: Nat | n in re".*1.{{{digits - 1}}}" }}'


def compiled(foal: Foal, declarations: str, form: str, target: Path) -> Timing:
    source = target.with_name("source.foal")
    source.write_text(declarations)
    return foal.timed("compile", source, "Flagged", "--format", form, "-o", target)


def pictures_and_expressions(foal: Foal, folder: Path) -> Iterator[Job]:
    target = folder / "output"
    for digits in (5, 8):
        run = compiled(foal, flagged(digits), "svg", target)
        right = run.status == 0 and target.read_text().rstrip().endswith("</svg>")
        yield Job("`compile` to svg", run, right, 2**digits)
    for digits in (7, 10):
        run = compiled(foal, flagged(digits), "regex", target)
        right = run.status == 0 and foal.statements(
            flagged(digits),
            f"check forall n: Nat. n in Flagged <-> n in {target.read_text()}",
        ).gave([{"holds": True}])
        yield Job("`compile` to regex", run, right, 2**digits)


def compile_and_load(foal: Foal, folder: Path, form: str, digits: int) -> list[Job]:
    target = folder / f"automaton.{FORMATS[form]}"
    run = compiled(foal, flagged(digits), form, target)
    loading = foal.statements(f'show load("{target}")')
    load = sized(f"`load` from {form}, and `show`", loading, 2**digits)
    right = run.status == 0 and load.right
    return [Job(f"`compile` to {form}", run, right, load.states), load]


def learners(foal: Foal) -> Iterator[Job]:
    learns = {"verdict": "learns"}
    cases: list[tuple[str, str, dict[str, object]]] = [
        ("example08", "analyze Closed", {"learnable": True}),
        ("example08", "analyze Widen", {"learner": "Widen"}),
        ("theorem16", "analyze Marking[Closed]", {"learner": "Marking[Closed]"}),
        ("theorem15", "analyze Mixed[2, 1]", {"feedback_queries": 1}),
        ("theorem15", "verify Mixed[2, 2] upto 6", {**learns}),
        ("theorem15", "verify Mixed[2, 0] upto 60", {**learns}),
        ("theorem17", 'verify Unary[Anchored] on Anchored("1011")', {**learns}),
    ]
    for example, statement, answer in cases:
        run = foal.statements(f'use "examples/paper/{example}.foal"', statement)
        yield checked(f"`{statement}` ({example})", run, [answer])
