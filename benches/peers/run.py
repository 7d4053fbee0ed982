#!/usr/bin/env python3
"""Times foal beside MONA and Peanut, and times its other interfaces. See docs/speed.md.

The exit status is 1 if an answer is wrong or missing, a group's geometric mean is under 2x,
a problem is under 1x, or foal takes 5 ms longer than a peer that does little but start.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

import compare
import interfaces
import tables
from measure import ROOT, Foal

PAGE = ROOT / "docs/speed.md"


def main() -> int:
    options = arguments()
    foal = Foal(options.foal.resolve() if options.foal else build(), options.seconds)
    peers = [compare.Peer.mona()]
    if options.peanut:
        peers.append(compare.Peer.peanut(options.peanut.resolve()))

    comparisons = []
    for problem in compare.problems(options.prefixes):
        comparisons.append(compare.compare(problem, foal, peers, options.cap))
        print(*tables.comparison_row(comparisons[-1]), sep="  ", file=sys.stderr)
    jobs = []
    if any("interfaces".startswith(prefix) for prefix in options.prefixes):
        for job in interfaces.jobs(foal):
            jobs.append(job)
            print(*tables.job_row(job), sep="  ", file=sys.stderr)

    conditions = (
        f"This run had {' and '.join(peer.name for peer in peers)}, with at most "
        f"{options.cap} s for a peer and {options.seconds} s for foal."
    )
    sections = tables.sections(comparisons, jobs, conditions)
    shown = sections.values() if options.markdown else [sections["summary"]]
    print(*shown, sep="\n\n")
    wrong = [item.fault for item in comparisons if item.fault]
    wrong += [f"{job.name}: wrong or unfinished" for job in jobs if not job.right]
    faults = wrong + compare.shortfalls(comparisons)
    for fault in faults:
        print(fault, file=sys.stderr)
    if options.update_docs:
        PAGE.write_text(tables.rewritten(PAGE.read_text(), sections))
    return 1 if faults else 0


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prefixes", metavar="PREFIX", nargs="*", help="seq-, family-cone, interfaces")
    add("--foal", type=Path, metavar="BINARY", help="default: build the release one")
    add("--peanut", type=Path, metavar="BINARY", help="as built in Peanut's checkout")
    add("--cap", type=int, default=10, help="a peer's CPU seconds (default 10)")
    add("--seconds", type=int, default=60, help="foal's CPU seconds (default 60)")
    add("--markdown", action="store_true", help="print every table as Markdown")
    add("--update-docs", action="store_true", help="rewrite docs/speed.md's tables")
    options = parser.parse_intermixed_args()
    if options.update_docs and options.prefixes:
        parser.error("--update-docs needs a whole run, so it takes no PREFIX")
    if min(options.cap, options.seconds) < 1:
        parser.error("--cap and --seconds must be at least 1")
    for prefix in options.prefixes:
        if not compare.problems([prefix]) and not "interfaces".startswith(prefix):
            parser.error(f"no problem's name starts with {prefix}")
    for binary in (options.foal, options.peanut):
        if binary and not shutil.which(binary.resolve()):
            parser.error(f"{binary} is not an executable file")
    if not shutil.which("mona"):
        parser.error("needs `mona` on PATH (Debian's package of that name)")
    options.prefixes = options.prefixes or [""]
    return options


def build() -> Path:
    command = ["cargo", "build", "--release", "--locked", "--bin", "foal"]
    command.append("--message-format=json-render-diagnostics")
    cargo = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if cargo.returncode:
        sys.exit("the release build failed")
    built = (json.loads(line).get("executable") for line in cargo.stdout.splitlines())
    return Path(next(path for path in built if path))


if __name__ == "__main__":
    sys.exit(main())
