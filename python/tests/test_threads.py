import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.linalg

import rsub


def test_any_thread_may_call(r: rsub.Runtime) -> None:
    r.eval("count <- 0")
    with ThreadPoolExecutor(4) as threads:
        counts = list(threads.map(lambda _: r.eval("count <- count + 1"), range(200)))
    assert sorted(counts) == list(range(1, 201))


def test_a_deadline_cannot_be_caught_and_lets_r_clean_up(r: rsub.Runtime) -> None:
    r.eval("f <- function() { on.exit(cleaned <<- TRUE); repeat tryCatch(repeat {}, interrupt = identity) }")
    with r.deadline(0.1):
        for code in ("f()", "1"):
            with pytest.raises(TimeoutError):
                r.eval(code)
    assert r["cleaned"]


def test_python_runs_meanwhile_and_waits_no_longer_than_its_deadline(r: rsub.Runtime) -> None:
    started = threading.Event()
    with ThreadPoolExecutor(1) as threads:
        endless = threads.submit(r.eval, "start(); repeat {}", start=started.set)
        started.wait()
        with pytest.raises(TimeoutError), r.deadline(0.05):
            r.eval("1")
        r.interrupt()
        assert isinstance(endless.exception(), InterruptedError)
    r.interrupt()
    assert r.eval("1") == 1


def test_ctrl_c_is_pythons_to_handle(r: rsub.Runtime) -> None:
    def press() -> None:
        threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            r.eval("press(); repeat {}", press=press)
        heard: list[int] = []
        signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
        assert (
            r.eval("press(); while (!was_heard()) Sys.sleep(0.2); 1", press=press, was_heard=lambda: bool(heard)) == 1
        )
    finally:
        signal.signal(signal.SIGINT, before)


def test_linear_algebra_is_shared_in_peace(r: rsub.Runtime) -> None:
    with pytest.raises(rsub.RError):
        r.eval(".lapack('dpotrf', 'Q', 1L, 1, 1L, 0L)")
    np.testing.assert_allclose(r.eval("solve(m)", m=np.diag([2.0, 4.0])), scipy.linalg.inv(np.diag([2.0, 4.0])))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_uses_an_idle_runtime_and_is_told_of_a_busy_one(r: rsub.Runtime) -> None:
    r.eval("writeLines('kept', kept <- tempfile()); reg.finalizer(globalenv(), function(e) unlink(kept), TRUE)")
    started = threading.Event()

    def child() -> None:
        assert r.eval("readLines(kept)") == "kept"
        r.close()
        with pytest.raises(RuntimeError, match="forked"):
            busy.eval("1")

    with rsub.Runtime() as busy, ThreadPoolExecutor(1) as threads:
        threads.submit(busy.eval, "start(); Sys.sleep(60)", start=started.set)
        started.wait()
        time.sleep(0.05)
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        busy.interrupt()
    assert process.exitcode == 0 and r.eval("readLines(kept)") == "kept"


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("before", "is_seeded"),
    [
        ("NULL", False),
        ("runif(1)", False),
        ("set.seed(1); set.seed(NULL)", False),
        ("runif(1); kept <- .Random.seed; set.seed(1); runif(1); .Random.seed <- kept", False),
        ("runif(1); set.seed(1); runif(1)", True),
    ],
)
def test_forked_children_share_only_a_seeded_stream(r: rsub.Runtime, before: str, is_seeded: bool) -> None:
    r.eval(before)
    context = multiprocessing.get_context("fork")
    draws = context.SimpleQueue()
    for _ in range(2):
        child = context.Process(target=lambda: draws.put(r.eval("runif(1)")))
        child.start()
        child.join()
        assert child.exitcode == 0
    assert len({draws.get(), draws.get(), r.eval("runif(1)")}) == (1 if is_seeded else 3)


def test_python_may_exit_with_everything_open() -> None:
    code = """import rsub
r, pool = rsub.Runtime(), rsub.Pool(1)
print(r.eval('tempdir()'), flush=True)
pool.submit('function() { Sys.sleep(0.1); cat("finished") }')"""
    folder, last = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).split()
    assert last == "finished" and not os.path.exists(folder)
