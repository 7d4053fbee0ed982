"""Runs a program under limits, and measures its time and memory."""

import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY_BYTES = 10 << 30
REPEAT_BELOW_SECONDS = 0.25

Answers = Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class Timing:
    seconds: float
    wall_seconds: float
    megabytes: int
    status: int
    output: str

    def gave(self, expected: Answers) -> bool:
        """Whether foal printed a JSON line for each answer, with all of its fields."""
        if self.status not in (0, 1):
            return False
        printed = [json.loads(line) for line in self.output.splitlines()]
        return len(printed) == len(expected) and all(
            got | dict(want) == got for got, want in zip(printed, expected, strict=True)
        )


@dataclass(frozen=True)
class Command:
    words: Sequence[str | Path]
    stdin: Path = Path(os.devnull)
    environment: Mapping[str, str] = field(default_factory=dict)

    def timed(self, cap: int) -> Timing:
        """The median of five runs by CPU time, or the only run of a slow command."""
        runs = [self.once(cap)]
        if runs[0].seconds < REPEAT_BELOW_SECONDS:
            runs += [self.once(cap) for _ in range(4)]
        return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]

    def once(self, cap: int) -> Timing:
        with tempfile.TemporaryFile() as output, self.stdin.open("rb") as source:
            start = time.perf_counter()
            child = subprocess.Popen(
                self.words,
                stdin=source,
                stdout=output,
                stderr=subprocess.DEVNULL,
                cwd=ROOT,
                env={**os.environ, **self.environment},
            )
            # Set from outside: a hook in the child needs a fork of Python, whose
            # milliseconds would count as the program's.
            for limit, most in (
                (resource.RLIMIT_CPU, cap),
                (resource.RLIMIT_AS, MEMORY_BYTES),
                (resource.RLIMIT_CORE, 0),
            ):
                resource.prlimit(child.pid, limit, (most, most))
            _, status, usage = os.wait4(child.pid, 0)
            wall_seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read().decode(errors="replace")
        seconds = max(usage.ru_utime + usage.ru_stime, 1e-4)
        megabytes = usage.ru_maxrss >> 10
        return Timing(seconds, wall_seconds, megabytes, child.returncode, text)


@dataclass(frozen=True)
class Foal:
    binary: Path
    cap: int

    def timed(self, *words: str | Path, threads: int = 1) -> Timing:
        command = Command([self.binary, *words, "--threads", str(threads)])
        return command.timed(self.cap)

    def statements(self, *lines: str) -> Timing:
        words = (word for line in lines for word in ("-e", line))
        return self.timed("run", "--json", *words)
