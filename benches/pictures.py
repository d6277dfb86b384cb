#!/usr/bin/env python3
"""Times a faceted ggplot to PNG under GNU R and rsub: from a cold start, warm, and on two threads.

usage: R_LIBS=LIBRARY pictures.py RSUB [RSCRIPT]     where the library has ggplot2
"""

import os
import subprocess
import sys
import time
from pathlib import Path

SCRIPT = str(Path(__file__).with_name("picture.R"))
WARM_PICTURES = 40


def run(command: list[str], pictures: int) -> tuple[float, str]:
    """The elapsed seconds of a whole process, and what it printed."""
    settings = {**os.environ, "PICTURES": str(pictures), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    printed = subprocess.run(command, env=settings, check=True, stdout=subprocess.PIPE, text=True).stdout
    return time.perf_counter() - start, printed


def main(rsub: str, rscript: str = "Rscript") -> None:
    commands = [[rscript, SCRIPT], [rsub, "run", SCRIPT]]
    cold = [min(run(command, 1)[0] for _ in range(3)) for command in commands]
    warm = [float(run(command, WARM_PICTURES)[1]) for command in commands]
    for name, (theirs, ours) in [("cold", cold), ("warm", warm)]:
        print(f"{name}: {ours:.3f} s against GNU R's {theirs:.3f} s, {theirs / ours:.2f} times as fast")
    one, two = (run([rsub, "batch", "--jobs", str(jobs), *[SCRIPT] * jobs], WARM_PICTURES)[0] for jobs in (1, 2))
    print(f"two threads draw {2 * one / two:.2f} times as many as one")


if __name__ == "__main__":
    main(*sys.argv[1:])
