#!/usr/bin/env python3
"""Times a faceted ggplot to PNG under GNU R and rsub: from a cold start, warm, and on two threads.

usage: R_LIBS=LIBRARY pictures.py RSUB [RSCRIPT]     where the library has ggplot2
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

SCRIPT = str(Path(__file__).with_name("picture.R"))
WARM_PICTURES = 40
ROUNDS = 3


def run(command: list[str], pictures: int) -> tuple[float, str]:
    """The elapsed seconds of a whole process, and what it printed."""
    settings = {**os.environ, "PICTURES": str(pictures), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    printed = subprocess.run(command, env=settings, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, printed


def best_of_rounds(measure: Callable[[], list[float]]) -> list[float]:
    """The sides take turns, so that a slow spell of the machine does not fall on only one."""
    return [min(times) for times in zip(*(measure() for _ in range(ROUNDS)), strict=True)]


def main(rsub: str, rscript: str = "Rscript") -> None:
    commands = [[rscript, SCRIPT], [rsub, "run", SCRIPT]]
    cold = best_of_rounds(lambda: [run(command, 1)[0] for command in commands])
    warm = best_of_rounds(lambda: [float(run(command, WARM_PICTURES)[1]) for command in commands])
    for name, (theirs, ours) in [("cold", cold), ("warm", warm)]:
        print(f"{name}: {ours:.3f} s against GNU R's {theirs:.3f} s, {theirs / ours:.2f} times as fast")
    batches = [[rsub, "batch", "--jobs", str(jobs), *[SCRIPT] * jobs] for jobs in (1, 2)]
    one, two = best_of_rounds(lambda: [run(batch, WARM_PICTURES)[0] for batch in batches])
    print(f"two threads draw {2 * one / two:.2f} times as many as one")


if __name__ == "__main__":
    main(*sys.argv[1:])
