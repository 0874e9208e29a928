"""Runs slosh-sim and the programs that it is measured against, turn about."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Summary = dict[str, Any]  # as slosh-sim prints it; another program's has only "wall_s"
Contender = Callable[[], Summary]


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    try:
        done = subprocess.run(
            command, env=os.environ | (environment or {}), capture_output=True, text=True
        )
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    if done.returncode != 0:
        last_line = done.stderr.strip().rpartition("\n")[2]
        sys.exit(f"{shlex.join(command)} ended with status {done.returncode}: {last_line}")
    return done.stdout


def slosh(program: Path, flags: str, **environment: str) -> Contender:
    command = [str(program), *flags.split(), "--summary"]
    return lambda: json.loads(output_of(command, environment))


def other(command: str, spacing: float, seconds: float) -> Contender:
    """Its time is what it prints as "wall 1.23 s", or else that of the whole process."""
    filled = command.replace("{spacing}", str(spacing)).replace("{seconds}", str(seconds))

    def run() -> Summary:
        began = time.perf_counter()
        stated = re.search(r"\bwall ([0-9.]+) s", output_of(shlex.split(filled)))
        return {"wall_s": float(stated[1]) if stated else time.perf_counter() - began}

    return run


def race(contenders: dict[str, Contender], repeats: int) -> dict[str, Summary]:
    """Each contender's median run. They alternate, so that a drifting machine slows all alike."""
    runs: dict[str, list[Summary]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, contender in contenders.items():
            runs[name].append(contender())
    return {
        name: sorted(summaries, key=lambda summary: summary["wall_s"])[repeats // 2]
        for name, summaries in runs.items()
    }
