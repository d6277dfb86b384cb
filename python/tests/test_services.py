import os
import pickle
import re
import resource
import threading
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
import pytest

import rsub

MODEL = "fit <- lm(mpg ~ wt, mtcars); score <- function(d) unname(predict(fit, d))"
ROWS = pd.DataFrame({"wt": np.linspace(2, 4, 40)})
SCORES = 37.28512617 - 5.34447157 * ROWS["wt"].to_numpy()


@pytest.mark.parametrize("isolated", [False, True])
def test_a_pool_is_an_executor(isolated: bool) -> None:
    with rsub.Pool(2, setup=MODEL, variables={"k": 3}, isolated=isolated) as pool:
        np.testing.assert_allclose(list(pool.map("score", (ROWS[i : i + 1] for i in range(40)))), SCORES)
        assert pool.submit("function(x, na.rm) k * sum(x, na.rm = na.rm)", [1, None], na_rm=True).result() == 3
        assert isinstance(pool.submit("stop", "no").exception(), rsub.RError)
        with pytest.warns(rsub.RWarning):
            pool.submit("log", -1).result()
        fit = pool.submit("function() fit").result()
    assert fit["rank"] == 2
    with pytest.raises(RuntimeError):
        pool.submit("sqrt", 4)


@pytest.mark.parametrize("isolated", [False, True])
def test_a_failed_setup_and_a_timeout_reach_the_caller(isolated: bool) -> None:
    with pytest.raises(rsub.RError, match="no model"):
        rsub.Pool(2, setup="stop('no model')", isolated=isolated)
    assert "rsub-pool" not in [thread.name for thread in threading.enumerate()]
    with rsub.Pool(1, timeout=0.5, isolated=isolated) as pool:
        assert isinstance(pool.submit("function() repeat {}").exception(), TimeoutError)
        assert pool.submit("sqrt", 4).result() == 2


def test_a_pool_calls_what_its_code_means_now() -> None:
    setup = "use <- function(n) { score <<- function() n; models <<- list(live = score); NULL }"
    with rsub.Pool(1, setup=setup, scalars=False) as pool:
        for version in (1, 2):
            pool.submit("use", version).result()
            for code in ("score", "models$live", "get('score')", "function() score()"):
                assert pool.submit(code).result().tolist() == [version]
        for code in ("models", "NULL"):
            assert isinstance(pool.submit(code).exception(), TypeError)


def test_only_copies_of_a_function_share_its_variables() -> None:
    counters = [rsub.Function("function() k <<- k + 1", variables={"k": 0}) for _ in range(12)]
    assert [count() for count in counters] == [1] * 12
    assert pickle.loads(pickle.dumps(counters[0]))() == 2


def test_pickles_of_the_first_release_open(r: rsub.Runtime) -> None:
    old = pickle.loads(Path(__file__).with_name("first-release.pickle").read_bytes())
    assert old["object"].classes == ("kept",) and old["object"]["a"] == 1 and old["environment"]["a"] == 2
    assert old["closure"](1) == 2 and old["function"](3) == 7 and old["array"]["b"] == 2
    assert r.eval("identical(x, list(1, 'a')) && f[[2]] == 'y'", x=old["list"], f=old["formula"])
    assert old["error"].classes[0] == "mine"


def test_an_isolated_worker_may_crash_or_hang() -> None:
    with rsub.Pool(1, isolated=True, timeout=0.5) as pool:
        folder = pool.submit("tempdir").result()
        crash = pool.submit("function() system(paste('kill -SEGV', Sys.getpid()))")
        assert isinstance(crash.exception(), rsub.WorkerDied) and not os.path.exists(folder)
        assert isinstance(pool.submit("function() suspendInterrupts(repeat {})").exception(), TimeoutError)
        assert pool.submit("sqrt", 4).result() == 2


def test_a_function_carries_its_model_to_joblib(r: rsub.Runtime) -> None:
    score = rsub.Function("function(d) unname(predict(fit, d))", variables={"fit": r.eval("lm(mpg ~ wt, mtcars)")})
    parts = joblib.Parallel(2)(joblib.delayed(score)(ROWS[i : i + 10]) for i in range(0, 40, 10))
    np.testing.assert_allclose(np.concatenate(parts), SCORES)


def test_a_function_runs_on_a_dask_cluster() -> None:
    import dask.dataframe
    from distributed import Client

    score = rsub.Function("score", setup=MODEL)
    with Client(n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"):
        parts = dask.dataframe.from_pandas(ROWS, npartitions=8)
        np.testing.assert_allclose(
            parts.map_partitions(lambda d: pd.Series(score(d), d.index), meta=(None, float)).compute(), SCORES
        )


def test_calls_and_failures_leave_memory_flat(r: rsub.Runtime) -> None:
    function = r.eval("function(x, f) if (x %% 4) new.env() else stop('no ', f(x))")

    def resident_after(count: int) -> int:
        for number in range(count):
            try:
                function(number, str)
            except rsub.RError:
                pass
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()

    # The heap takes that long to need its second arena.
    before = resident_after(30_000)
    assert resident_after(30_000) - before < 2 << 20


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    examples = [code for code in re.findall(r"```python\n(.*?)```", manual, re.DOTALL) if "spark" not in code]
    for code in examples:
        exec(code, names)  # noqa: S102
    assert len(examples) >= 4
