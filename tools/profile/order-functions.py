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
from bisect import bisect
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent

CALLGRIND = [
    "valgrind",
    "--quiet",
    "--tool=callgrind",
    "--callgrind-out-file=profile",
    "--dump-instr=yes",
    "--compress-pos=no",
    "--compress-strings=no",
]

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


def addresses_in(profile: str, file: str) -> set[int]:
    parts = "".join(part for part in profile.split("\nob=") if part.startswith(file + "\n"))
    return {int(address, 16) for address in re.findall(r"^0x(\w+)", parts, re.MULTILINE)}


class Command:
    """The command's file, and its functions in the order of their addresses."""

    def __init__(self, path: str) -> None:
        listing = subprocess.check_output(["nm", "--defined-only", "--numeric-sort", path], text=True)
        functions = re.findall(r"^(\w+) [tTW] ([\w.$]+)$", listing, re.MULTILINE)
        self.path = path
        self.starts = [int(address, 16) for address, _ in functions]
        self.names = [name for _, name in functions]
        self.main, self.end = self.starts[self.names.index("main")], self.starts[-1]

    def functions_run(self, arguments: list[str]) -> set[str]:
        """By address, since Callgrind's names count the cold part of a function as the function."""
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([*CALLGRIND, self.path, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)
            profile = Path(folder, "profile").read_text()
        # What an earlier list has moved out of `.text` is in no file to Callgrind, and has its address in memory.
        base = int(re.findall(r"^cfn=main\ncalls=1 0x(\w+)", profile, re.MULTILINE)[0], 16) - self.main
        moved = {address - base for address in addresses_in(profile, "???")}
        own = (address for address in moved | addresses_in(profile, self.path) if self.starts[0] <= address < self.end)
        return {self.names[bisect(self.starts, address) - 1] for address in own}


def start_up_functions(rsub: Command) -> set[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".R") as script:
        print(SHORT_SCRIPT, file=script, flush=True)
        runs = [["run", script.name], ["call", "stats::var", "c(9.34, 8.5)"], ["eval", "1:3 / 2"]]
        return set[str]().union(*map(rsub.functions_run, runs))


def by_use(rsub: Command, runs: list[list[str]]) -> list[str]:
    """What most runs use comes first, and what the same runs use comes together."""
    users: dict[str, list[int]] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for run, names in enumerate(pool.map(rsub.functions_run, runs)):
            for name in names:
                users.setdefault(name, []).append(run)
    return sorted(users, key=lambda name: (-len(users[name]), users[name], name))


def main(rsub: Command, examples: Path) -> None:
    start_up = start_up_functions(rsub)
    runs = [["run", str(example)] for example in sorted(examples.iterdir())] + [["eval", code] for code in HOT_CODE]
    usual = [name for name in by_use(rsub, runs) if name not in start_up]
    (HERE / "start-up.txt").write_text("\n".join(sorted(start_up)) + "\n")
    (HERE / "usual.txt").write_text("\n".join(usual) + "\n")


if __name__ == "__main__":
    main(Command(os.path.realpath(sys.argv[1])), Path(sys.argv[2]))
