"""Turns measurements into the Markdown tables of docs/speed.md."""

import re
from collections.abc import Sequence

from compare import Comparison, finished, groups, mean
from interfaces import Job
from measure import Timing

PEERS = ("MONA", "Peanut")


def sections(
    items: list[Comparison], jobs: list[Job], conditions: str
) -> dict[str, str]:
    """Each table, under the name of its markers on the page."""
    problems = ["problem", "foal, s", "MB", *(f"{name}, s" for name in PEERS), "ratio"]
    interfaces = ["job", "states", "CPU, s", "MB"]
    return {
        "summary": summary(items, conditions),
        "problems": table(problems, [comparison_row(item) for item in items]),
        "threads": threads(items),
        "interfaces": table(interfaces, [job_row(job) for job in jobs]),
    }


def rewritten(page: str, tables: dict[str, str]) -> str:
    for name, text in tables.items():
        start, end = f"<!-- {name} -->", f"<!-- end of {name} -->"
        parts = re.split(f"{start}.*{end}", page, flags=re.DOTALL)
        if len(parts) != 2:
            raise SystemExit(f"the page lacks {start} and {end}")
        page = f"{start}\n\n{text}\n\n{end}".join(parts)
    return page


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def times(ratio: float, is_bound: bool) -> str:
    return f"{'> ' if is_bound else ''}{ratio:.{0 if ratio >= 10 else 1}f}x"


def summary(items: list[Comparison], conditions: str) -> str:
    grouped = groups(items)
    if len(grouped) > 1:
        grouped["all"] = [item for group in grouped.values() for item in group]
    rows = []
    for name, group in grouped.items():
        worst = min(group, key=Comparison.ratio)
        average = times(mean(group), any(item.is_bound() for item in group))
        least = times(worst.ratio(), worst.is_bound())
        under = sum(item.ratio() < 2 for item in group)
        rows.append([name, str(len(group)), average, least, str(under)])
    header = ["group", "problems", "geometric mean", "least", "not shown to be 2x"]
    faults = sum(item.fault is not None for item in items)
    start_ups = sum(not item.fault and item.is_start_up() for item in items)
    return (
        f"{table(header, rows)}\n\n"
        f"{conditions}\nLeft out of the means: {start_ups} "
        f"that measure only start-up, and {faults} wrong or unfinished."
    )


def comparison_row(item: Comparison) -> list[str]:
    if item.fault:
        verdict = "wrong" if item.foal.status in (0, 1) else "unfinished"
    elif item.is_start_up():
        verdict = "start-up"
    else:
        verdict = times(item.ratio(), item.is_bound())
    peers = [peer_cell(item.peers.get(name)) for name in PEERS]
    return [item.name, *cost(item.foal), *peers, verdict]


def cost(run: Timing) -> list[str]:
    return [f"{run.seconds:.3f}", str(run.megabytes)]


def peer_cell(run: Timing | None) -> str:
    if run is None:
        return "-"
    return f"{run.seconds:.3f}" if finished(run) else f"> {run.seconds:.1f}"


def threads(items: list[Comparison]) -> str:
    rows = []
    for item in items:
        if item.two_threads:
            one, two = item.foal.wall_seconds, item.two_threads.wall_seconds
            rows.append([item.name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}x"])
    header = ["problem", "one thread, s", "two threads, s", "speed-up"]
    return table(header, rows) if rows else "No problem took over a second."


def job_row(job: Job) -> list[str]:
    states = f"{job.states:,}" if job.states else "-"
    return [job.name, states, *(cost(job.run) if job.right else ["failed", "-"])]
