"""Runs `foal learn` beside AALpy, and against the figures recorded in peers.tsv.

peers.tsv has the best of LearnLib 0.18 and AALpy 2.0 on each target, with a cache and least
counterexamples. The exit status is 1 if foal asks over 2% (plus 5) more membership queries than
the best peer, asks more equivalence queries than there are states, or is not 10 times faster,
as a geometric mean over the targets that take the fastest peer over a second.
"""

import argparse
import csv
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from targets import target

HERE = Path(__file__).parent
HEADINGS = [
    "target",
    "states",
    "queries",
    "best peer",
    "AALpy",
    "equivalence",
    "runs",
    "best peer",
    "seconds",
    "best peer",
    "AALpy",
]


def measure(
    command: list[str], timeout: float | None = None
) -> tuple[dict[str, Any], float]:
    """The JSON that a command prints, and the CPU time of its whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=timeout, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(done.stdout), seconds


def aalpy(path: Path, patience: float) -> tuple[int, float] | None:
    """The fewest queries and the least time of AALpy's learners, if one finishes."""
    results = []
    for algorithm in ("kv", "lstar") if patience > 0 else ():
        command = [sys.executable, str(HERE / "run_aalpy.py"), str(path), algorithm]
        try:
            results.append(measure(command, patience)[0])
        except subprocess.TimeoutExpired:
            continue
    if not results:
        return None
    return min(r["queries"] for r in results), min(r["seconds"] for r in results)


def print_row(cells: list[Any]) -> None:
    print(f"{cells[0]:22}" + "".join(f"{cell:>12}" for cell in cells[1:]), flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("foal", help="the binary")
    parser.add_argument(
        "--models", type=Path, help="a folder with the targets that are not generated"
    )
    parser.add_argument(
        "--patience", type=float, default=20, help="seconds for AALpy; 0 skips it"
    )
    parser.add_argument("--only", default="", help="a part of the targets' names")
    args = parser.parse_args()
    misses: list[str] = []
    speedups: dict[str, list[float]] = {"the fastest peer": [], "AALpy in this run": []}
    print_row(HEADINGS)
    with (HERE / "peers.tsv").open() as table, tempfile.TemporaryDirectory() as folder:
        for peer in csv.DictReader(table, delimiter="\t"):
            name = peer["target"]
            if args.only not in name:
                continue
            dot = target(name)
            path = Path(
                args.models if dot is None and args.models else folder, f"{name}.dot"
            )
            if dot is not None:
                path.write_text(dot)
            elif not path.exists():
                continue
            command = [args.foal, "learn", str(path), "--json"]
            ours, seconds = min(
                (measure(command) for _ in range(3)), key=lambda run: run[1]
            )
            runs = measure([*command, "--every-step"])[0]["membership_queries"]
            theirs = aalpy(path, args.patience)
            fewest, fastest = (
                int(peer["fewest_membership_queries"]),
                float(peer["least_cpu_s"]),
            )
            queries, rounds = ours["membership_queries"], ours["equivalence_queries"]
            print_row(
                [
                    name,
                    peer["states"],
                    queries,
                    fewest,
                    theirs[0] if theirs else "-",
                    rounds,
                ]
                + [runs, peer["fewest_runs_when_every_step_is_answered"]]
                + [f"{seconds:.3f}", fastest, f"{theirs[1]:.3f}" if theirs else "-"]
            )
            if theirs:
                fewest, fastest = min(fewest, theirs[0]), min(fastest, theirs[1])
            if (
                not ours["correct"]
                or queries > 1.02 * fewest + 5
                or rounds > int(peer["states"])
            ):
                misses.append(name)
            if fastest > 1:
                speedups["the fastest peer"].append(fastest / seconds)
            if theirs and theirs[1] > 1:
                speedups["AALpy in this run"].append(theirs[1] / seconds)
    for rival, ratios in speedups.items():
        if ratios:
            print(
                f"{geometric_mean(ratios):.1f} times faster than {rival}, on {len(ratios)} targets"
            )
            if geometric_mean(ratios) < 10:
                misses.append(f"speed against {rival}")
    print(f"missed: {', '.join(misses)}" if misses else "every bound is met")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
