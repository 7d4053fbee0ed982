"""Solves each problem with foal and with its peers, and checks the answers."""

import csv
import json
import math
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from measure import Answers, Command, Foal, Timing

FOLDER = Path(__file__).resolve().parent / "problems"
START_UP_SECONDS = 0.02  # A peer this quick measures start-up, and is not in the means.
START_UP_ALLOWANCE = 0.005
LARGEST_RATIO = 100  # A peer this far behind is stopped before its cap.
THREADS_FROM_SECONDS = 1


@dataclass(frozen=True)
class Problem:
    name: str
    first_peer: str

    def file(self, extension: str) -> Path:
        return FOLDER / f"{self.name}.{extension.lower()}"

    def answers(self) -> Answers:
        lines = self.file("jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]


def problems(prefixes: Sequence[str]) -> list[Problem]:
    with (FOLDER / "index.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    chosen = (row for row in rows if row["name"].startswith(tuple(prefixes)))
    return [Problem(row["name"], row["first_peer"]) for row in chosen]


@dataclass(frozen=True)
class Peer:
    name: str
    command: Callable[[Path], Command]
    # Matches each verdict in the output, and captures something if it is "true".
    verdict: str

    @staticmethod
    def mona() -> "Peer":
        def command(source: Path) -> Command:
            return Command(["mona", *settings(source), source])

        return Peer("MONA", command, r"^Formula is (?:(valid)|unsatisfiable)")

    @staticmethod
    def peanut(binary: Path) -> "Peer":
        def command(source: Path) -> Command:
            environment = dict(word.split("=") for word in settings(source))
            environment["AM_MEM_MB"] = "9000"
            environment["AM_NUMSYS_DIR"] = str(binary.parent / "../../numeration")
            return Command([binary], source, environment)

        return Peer("Peanut", command, r"^(?:(TRUE)|FALSE) ")

    def contradicts(self, run: Timing, answers: Answers) -> bool:
        wanted = [answer["holds"] for answer in answers if "holds" in answer]
        given = re.findall(self.verdict, run.output, re.MULTILINE)
        return len(given) == len(wanted) and list(map(bool, given)) != wanted


def settings(source: Path) -> list[str]:
    """The words after `# flags:` or `# env:` on the first line of a peer's file."""
    return source.read_text().partition("\n")[0].split()[2:]


def finished(run: Timing) -> bool:
    return run.status == 0 and "ERR" not in run.output


@dataclass
class Comparison:
    name: str
    foal: Timing
    two_threads: Timing | None = None
    peers: dict[str, Timing] = field(default_factory=dict)
    fault: str | None = None

    def finishing_times(self) -> list[float]:
        return [run.seconds for run in self.peers.values() if finished(run)]

    def is_bound(self) -> bool:
        return not self.finishing_times()

    def peer_seconds(self) -> float:
        """The fastest peer's time, or one within which no peer finished."""
        return min(self.finishing_times() or [r.seconds for r in self.peers.values()])

    def ratio(self) -> float:
        return self.peer_seconds() / self.foal.seconds

    def is_start_up(self) -> bool:
        return not self.is_bound() and self.peer_seconds() < START_UP_SECONDS


def compare(problem: Problem, foal: Foal, peers: list[Peer], cap: int) -> Comparison:
    words = ("run", problem.file("foal"), "--json")
    answers = problem.answers()
    result = Comparison(problem.name, foal.timed(*words))
    if not result.foal.gave(answers):
        what = "wrong" if result.foal.status in (0, 1) else "unfinished"
        result.fault = f"{problem.name}: {what}, with status {result.foal.status}"
        return result
    if result.foal.seconds > THREADS_FROM_SECONDS:
        result.two_threads = foal.timed(*words, threads=2)
        if result.two_threads.output != result.foal.output:
            result.fault = f"{problem.name}: another output on two threads"
    cap = min(cap, math.ceil(LARGEST_RATIO * result.foal.seconds))
    # Only the fastest peer counts, so the likely winner goes first and caps the rest.
    for peer in sorted(peers, key=lambda peer: peer.name != problem.first_peer):
        source = problem.file(peer.name)
        if not source.exists():
            continue
        run = result.peers[peer.name] = peer.command(source).timed(cap)
        if finished(run):
            cap = min(cap, math.ceil(run.seconds))
            if peer.contradicts(run, answers):
                result.fault = f"{problem.name}: {peer.name} gives another verdict"
    return result


def groups(comparisons: list[Comparison]) -> dict[str, list[Comparison]]:
    """The comparisons that count towards the means, by their name's first word."""
    grouped: dict[str, list[Comparison]] = {}
    for item in comparisons:
        if not item.fault and not item.is_start_up():
            grouped.setdefault(item.name.partition("-")[0], []).append(item)
    return grouped


def mean(comparisons: list[Comparison]) -> float:
    return statistics.geometric_mean(item.ratio() for item in comparisons)


def shortfalls(comparisons: list[Comparison]) -> list[str]:
    found = [
        f"{name}: the geometric mean is under 2x"
        for name, group in groups(comparisons).items()
        if mean(group) < 2
    ]
    for item in comparisons:
        if item.fault or item.is_bound():
            continue
        allowance = START_UP_ALLOWANCE if item.is_start_up() else 0
        if item.foal.seconds > item.peer_seconds() + allowance:
            found.append(f"{item.name}: slower than a peer")
    return found
