#!/usr/bin/env python3
"""Times the whole jobs of jobs.R under rsub, and under GNU R where that is installed.

usage: jobs.py RSUB
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SETTINGS = {"LC_ALL": "C.UTF-8", "TZ": "UTC", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def run(runner: list[str], *job: str) -> list[str]:
    command = [*runner, str(HERE / "time-job.R"), str(HERE / "jobs.R"), *job]
    return subprocess.check_output(command, env=os.environ | SETTINGS, text=True).split()


def main() -> None:
    ours = [sys.argv[1], "run"]
    ratios = []
    for job in run(ours):
        seconds, checksum = map(float, run(ours, job))
        line = f"{job:16} rsub {seconds * 1e3:8.3f} ms"
        if shutil.which("Rscript"):
            their_seconds, their_checksum = map(float, run(["Rscript"], job))
            if not math.isclose(checksum, their_checksum, rel_tol=1e-6):
                sys.exit(f"{job}: the checksum is {checksum}, and {their_checksum} under GNU R")
            ratios.append(their_seconds / seconds)
            line += f"   GNU R {their_seconds * 1e3:8.3f} ms   {ratios[-1]:6.2f}x"
        print(line, flush=True)
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x GNU R")


main()
