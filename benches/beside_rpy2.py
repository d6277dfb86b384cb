#!/usr/bin/env python3
"""Times the Python package beside rpy2, each in processes of its own, and then looks for growth in memory.

Calls are timed by the processor time that they take, and the first result and threads by the clock.
It needs the wheel, pandas, rpy2, and GNU R with randomForest and survival.
usage: beside_rpy2.py [JOB...]
"""

import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

FIT = """set.seed(1)
saveRDS(glm(am ~ wt + factor(cyl), binomial, mtcars), "glm.rds")
saveRDS(randomForest::randomForest(mpg ~ wt + cyl, mtcars, ntree = 100), "randomForest.rds")
saveRDS(survival::coxph(survival::Surv(mpg, am) ~ wt + cyl, mtcars), "coxph.rds")"""
PACKAGES = {"glm": "stats", "randomForest": "randomForest", "coxph": "survival"}
FIRST_RESULT = {
    "rsub": "import rsub; assert rsub.Runtime().package('stats').var([1.0, 2.0, 6.0]) == 7",
    "rpy2": "import rpy2.robjects as ro; from rpy2.robjects.packages import importr; "
    "assert importr('stats').var(ro.FloatVector([1.0, 2.0, 6.0]))[0] == 7",
}


def function_in(library: str, code: str) -> Callable[[Any], Any]:
    """An R function whose argument and result are converted, as each library's manual says."""
    if library == "rsub":
        return importlib.import_module("rsub").Runtime().eval(code)  # type: ignore[no-any-return]
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri, pandas2ri

    function = robjects.r(code)
    robjects.conversion.set_conversion(robjects.default_converter + numpy2ri.converter + pandas2ri.converter)
    return function  # type: ignore[no-any-return]


def best(
    action: Callable[[], object], repeats: int = 1, rounds: int = 5, clock: Callable[[], float] = time.perf_counter
) -> float:
    def once() -> float:
        start = clock()
        for _ in range(repeats):
            action()
        return (clock() - start) / repeats

    action()
    return min(once() for _ in range(rounds))


def scorer(library: str, model: str) -> Callable[[], object]:
    import pandas as pd

    setup = f"loadNamespace('{PACKAGES[model]}'); fit <- readRDS('{model}.rds'); function(d) unname(predict(fit, d))"
    score, row = function_in(library, setup), pd.DataFrame({"wt": [3.0], "cyl": [6.0]})
    return lambda: score(row)


def measure(library: str, job: str) -> float:
    if job == "first result":
        return best(
            lambda: subprocess.run([sys.executable, "-c", FIRST_RESULT[library]], check=True, capture_output=True),
            rounds=3,
        )
    if job in PACKAGES:
        return best(scorer(library, job), 100, clock=time.process_time)
    import numpy as np
    import pandas as pd

    numbers = np.arange(10**6)
    data: Any = np.ones(10**7 if job == "1e7 doubles" else 10**5)
    if job == "frame":
        groups = pd.Categorical.from_codes(numbers % 3, pd.Index(["a", "b", "c"]))
        data = pd.DataFrame(
            {"x": numbers / 7, "n": numbers, "group": groups, "text": [f"k{n % 1000}" for n in numbers]}
        )
    identity = function_in(library, "function(x) x")
    return best(lambda: identity(data), rounds=2 if job == "frame" else 5, clock=time.process_time)


def threads() -> None:
    scorers = [scorer("rsub", "randomForest") for _ in range(2)]

    def work(score: Callable[[], object]) -> None:
        for _ in range(500):
            score()

    with ThreadPoolExecutor(2) as pool:
        apart, together = best(lambda: list(map(work, scorers))), best(lambda: list(pool.map(work, scorers)))
    print(f"two threads score {apart / together:.2f} times as fast as one")


def memory() -> None:
    import rsub

    function = rsub.Runtime().eval("function(x) if (x < 0) stop('no: ', x) else list(x = x, text = paste(x))")
    for label, count, sign in (("warm-up", 50_000, 1), ("calls", 10**6, 1), ("failures", 10**5, -1)):
        for number in range(1, count + 1):
            try:
                function(sign * number)
            except rsub.RError:
                pass
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        print(f"{pages * os.sysconf('SC_PAGESIZE') / 2**20:.1f} MB resident after {count:,} {label}")


def main(wanted: list[str]) -> None:
    jobs = [*PACKAGES, "first result", "frame", "1e5 doubles", "1e7 doubles"]
    command = [sys.executable, os.path.abspath(__file__), "--measure"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run(["Rscript", "-e", FIT], check=True)
        print(f"{'job':14}{'rpy2 ms':>10}{'rsub ms':>10}{'ratio':>8}")
        for job in (job for job in jobs if job in wanted or not wanted):
            theirs, ours = (float(subprocess.check_output([*command, library, job])) for library in ("rpy2", "rsub"))
            print(f"{job:14}{theirs * 1e3:10.3f}{ours * 1e3:10.3f}{theirs / ours:8.1f}", flush=True)
        for check in (threads, memory):
            if check.__name__ in wanted or not wanted:
                check()


if sys.argv[1:2] == ["--measure"]:
    print(measure(*sys.argv[2:4]))
else:
    main(sys.argv[1:])
