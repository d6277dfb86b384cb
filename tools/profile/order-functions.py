#!/usr/bin/env python3
"""Lists the functions that short runs of the command use, so that the linker can put them side by side.

The kernel maps code 64 kB at a time, so scattered functions cost a short run both memory and time. A stale list only
loses some of that gain. It needs valgrind, and a stats package that the command can find.

usage: list-start-up.py RSUB > start-up.txt
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = """
x <- c(a = 9.34, b = 8.5, c = 7.62)
cat(format(stats::var(x), digits = 7), paste("of", length(x)), sep = "\\n")
print(sapply(x, function(value) value * 2))
"""


def functions_run(command: list[str], folder: Path) -> set[str]:
    profile = folder / "profile"
    callgrind = ["valgrind", "-q", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={profile}"]
    subprocess.run([*callgrind, *command], check=True, stdout=subprocess.DEVNULL)
    return set(re.findall(r"^c?fn=\(\d+\) ([\w.$]+)", profile.read_text(), re.MULTILINE))


def main(rsub: str) -> None:
    symbols = subprocess.run(["nm", "--defined-only", "-j", rsub], check=True, capture_output=True, text=True).stdout
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "short.R").write_text(SCRIPT)
        runs = [["run", str(folder / "short.R")], ["call", "stats::var", "c(9.34, 8.5)"], ["eval", "1:3 / 2"]]
        used = set[str]().union(*(functions_run([rsub, *run], folder) for run in runs))
    print("\n".join(sorted(used & set(symbols.split()))))


if __name__ == "__main__":
    main(sys.argv[1])
