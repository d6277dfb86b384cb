#!/usr/bin/env python3
"""Times the workloads under rsub, and the same binary under GNU R where that is installed.

usage: run.py RSUB [--scaling]     --scaling also runs each workload at ten times its size
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    checksum: str


def run(command: list[str], code: str, library: Path) -> tuple[list[str], float]:
    """The words that a script prints, and its peak memory in megabytes."""
    script = library.with_suffix(".R")
    script.write_text(f"dyn.load(commandArgs(TRUE))\ninvisible({code})\n")
    with subprocess.Popen([*command, str(script), str(library)], stdout=subprocess.PIPE, text=True) as process:
        words = process.stdout.read().split() if process.stdout else []
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on: {code}")
    return words, usage.ru_maxrss / 1024


def measure(command: list[str], library: Path, name: str, scale: int) -> Measure:
    (seconds, checksum), megabytes = run(command, f'.Call("run_workload", "{name}", {scale})', library)
    return Measure(float(seconds), megabytes, checksum)


def build(rsub: str, folder: Path, name: str, *flags: str) -> Path:
    """A library that calls every accessor, as one built for GNU R does, so that both runtimes load it."""
    library = folder / f"{name}.so"
    headers = subprocess.check_output([rsub, "config", "--cflags"], text=True).split()
    compiler = ["cc", "-shared", "-fpic", "-DRSUB_NO_INLINE", *flags, *headers]
    subprocess.run([*compiler, str(HERE / f"{name}.c"), "-o", str(library)], check=True)
    return library


def compare(ours: list[str], library: Path, with_scaling: bool) -> None:
    theirs = ["Rscript", "--default-packages=NULL"] if shutil.which("Rscript") else None
    ratios = []
    for name in run(ours, '.Call("run_workload", NULL, 1)', library)[0]:
        own = measure(ours, library, name, 1)
        line = f"{name:16} rsub {own.seconds * 1e3:7.1f} ms {own.megabytes:5.0f} MB"
        if theirs:
            other = measure(theirs, library, name, 1)
            if other.checksum != own.checksum:
                sys.exit(f"{name}: the checksum is {own.checksum}, and {other.checksum} under GNU R")
            ratios.append(other.seconds / own.seconds)
            line += f"   GNU R {other.seconds * 1e3:7.1f} ms {other.megabytes:5.0f} MB   {ratios[-1]:6.2f}x"
        if with_scaling:
            large = measure(ours, library, name, 10)
            line += f"   tenfold: {large.seconds / own.seconds:4.1f}x time, {large.megabytes / own.megabytes:4.1f}x memory"
        print(line, flush=True)
    if ratios:
        print(f"median {statistics.median(ratios):.2f}x, geometric mean {statistics.geometric_mean(ratios):.2f}x GNU R")


def main() -> None:
    rsub = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        compare([rsub, "run"], build(rsub, Path(folder), "workloads", "-O2"), "--scaling" in sys.argv)
        addition = build(rsub, Path(folder), "addition", "-O3", "-march=native")
        for length in (10_000, 10_000_000):
            code = f'cat(.Call("time_addition", seq_len({length}) / 4, seq_len({length}) / 8))'
            evaluated, in_c = map(float, run([rsub, "run"], code, addition)[0])
            print(f"x + y, {length:>10,} doubles: {evaluated / in_c:.2f} times the C loop's time")


main()
