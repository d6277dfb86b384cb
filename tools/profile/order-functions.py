#!/usr/bin/env python3
"""Lists the functions that runs of the command use, so that the linker can put them side by side.

The kernel maps code 64 kB at a time, so scattered functions cost a run both memory and time. A stale list only loses
some of that gain. It needs valgrind, and the packages that the examples load.

usage: order-functions.py RSUB EXAMPLES     (writes start-up.txt and usual.txt beside itself)
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent

SHORT_SCRIPT = """
x <- c(a = 9.34, b = 8.5, c = 7.62)
cat(format(stats::var(x), digits = 7), paste("of", length(x)), sep = "\\n")
print(sapply(x, function(value) value * 2))
"""

# Few examples run long enough to get machine code.
HOT_CODE = [
    "walk <- function(x) { for (i in 2:length(x)) if (x[i] < 0.5) x[i] <- x[i - 1] * 2; x }; sum(walk(runif(9000)))",
    "paths <- function(a, b) if (a == 0 || b == 0) 1 else paths(a - 1, b) + paths(a, b - 1); paths(9, 9)",
]


def functions_run(command: list[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        callgrind = ["valgrind", "-q", "--tool=callgrind", "--demangle=no", "--callgrind-out-file=profile"]
        subprocess.run([*callgrind, *command], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return set(re.findall(r"^c?fn=\(\d+\) ([\w.$]+)", Path(folder, "profile").read_text(), re.MULTILINE))


def start_up_functions(rsub: str) -> set[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".R") as script:
        print(SHORT_SCRIPT, file=script, flush=True)
        runs = [["run", script.name], ["call", "stats::var", "c(9.34, 8.5)"], ["eval", "1:3 / 2"]]
        return set[str]().union(*(functions_run([rsub, *run]) for run in runs))


def by_use(commands: list[list[str]]) -> list[str]:
    """What most runs use comes first, and what the same runs use comes together."""
    users: dict[str, list[int]] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for run, names in enumerate(pool.map(functions_run, commands)):
            for name in names:
                users.setdefault(name, []).append(run)
    return sorted(users, key=lambda name: (-len(users[name]), users[name], name))


def main(rsub: str, examples: Path) -> None:
    symbols = set(subprocess.check_output(["nm", "--defined-only", "-j", rsub], text=True).split())
    start_up = start_up_functions(rsub) & symbols
    commands = [[rsub, "run", str(example)] for example in sorted(examples.iterdir())]
    commands += [[rsub, "eval", code] for code in HOT_CODE]
    usual = [name for name in by_use(commands) if name in symbols and name not in start_up]
    (HERE / "start-up.txt").write_text("\n".join(sorted(start_up)) + "\n")
    (HERE / "usual.txt").write_text("\n".join(usual) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
