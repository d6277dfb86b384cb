import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rsub

FRAME = pd.DataFrame({"x": [1.0, 2.0, 3.0, 4.0], "y": [3.1, 4.9, 7.1, 8.9]})


def test_variables_are_local_and_assignments_global(r: rsub.Runtime) -> None:
    r.eval("twice <- 2 * n; add <- function(x) x + n", n=4)
    assert r["twice"] == 8 and r["add"](1) == 5 and "n" not in r
    r["twice"] = "again"
    assert r.eval("twice") == "again"
    del r["twice"]
    with pytest.raises(KeyError):
        r["twice"]


def test_a_package_is_a_module(r: rsub.Runtime) -> None:
    stats = r.package("stats")
    assert {"t_test", "routines", "weighted_mean"} <= set(dir(stats)) and "C_cov" in dir(stats.routines)
    assert stats["weighted.mean"]([1.0, None, 3.0], na_rm=True) == 2.0
    assert str(inspect.signature(stats.var)) == "(x, y=NULL, na_rm=FALSE, use=...)"
    assert stats.routines.C_cov([1.0, 2.0, 6.0], None, 4, False) == 7.0
    assert r.package("datasets").mtcars.loc["Fiat 128", "mpg"] == 32.4
    assert not hasattr(stats, "no_such_thing")
    with pytest.raises(rsub.RError, match="no package called"):
        r.package("no.such.package")


def test_keywords_find_their_spelling_through_dots(r: rsub.Runtime) -> None:
    base = r.package("base")
    assert base.mean([1.0, None], na_rm=True) == 1.0
    assert base.sapply(rsub.List([[1.0, None]]), base.mean, na_rm=True) == 1.0
    assert list(base.seq(from_=2, by=2, length_out=2)) == [2, 4]
    assert list(base.data_frame(my_column=[1, 2]).columns) == ["my_column"]
    assert base.sort(["b", None, "a"], na_last=False)[0] is None


def test_a_model_indexes_prints_and_pickles(r: rsub.Runtime) -> None:
    stats = r.package("stats")
    fit = stats.lm(rsub.formula("y ~ x"), data=FRAME)
    assert fit.classes == ("lm",) and "residuals" in fit and len(fit) == len(fit.to_python())
    assert fit["coefficients"].to_dict() == pytest.approx({"(Intercept)": 1.1, "x": 1.96})
    assert "lm(formula = y ~ x, data = py_data)" in str(fit)
    assert r.package("base").summary(fit)["coefficients"]["x", "Estimate"] == pytest.approx(1.96)
    copy = pickle.loads(pickle.dumps(fit))
    with rsub.Runtime() as other:
        assert other.package("stats").coef(fit)["x"] == copy[0]["x"]
    with pytest.raises(KeyError):
        fit["coef"]


def test_weights_reach_a_model_whoever_made_the_formula(r: rsub.Runtime) -> None:
    lm, frame, weights = r.package("stats").lm, pd.DataFrame({"y": np.arange(30.0)}), np.arange(30.0)
    for formula in (rsub.formula("y ~ 1"), r.eval("y ~ 1")):
        assert lm(formula, frame, weights=weights)["coefficients"][0] == pytest.approx(59 / 3)


def test_python_functions_are_r_functions(r: rsub.Runtime) -> None:
    assert r.eval("f(1:3, na.rm = TRUE)", f=lambda x, na_rm: [int(x.sum()), int(na_rm)]).tolist() == [6, 1]
    assert r.eval("f(2)", f=lambda x: r.eval("x + g()", x=x, g=lambda: 1.0)) == 3.0
    assert r.eval("f(y ~ x)", f=lambda formula: formula).classes == ("formula",)
    with pytest.raises(ZeroDivisionError):
        r.eval("sapply(1, f)", f=lambda x: 1 // 0)
    assert r.eval("tryCatch(f(), pythonError = conditionMessage)", f=lambda: int("x")).startswith("ValueError")


def test_an_error_has_its_classes_call_and_traceback(r: rsub.Runtime) -> None:
    r.eval("inner <- function(x) stop(errorCondition('no', class = 'mine', call = sys.call()))")
    with pytest.raises(rsub.RError) as caught:
        r.eval("outer <- function(x) inner(1); do.call('outer', list(1:1e6))")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (str(error), error.classes, error.call) == ("no", ("mine", "error", "condition"), "inner(1)")
        assert error.traceback[1:3] == ("outer(`<integer of 1000000>`)", "inner(1)")


def test_errors_of_rlang_and_vctrs_have_their_message_and_class(r: rsub.Runtime) -> None:
    with pytest.raises(rsub.RError, match="no such column") as caught:
        r.eval("pick <- function() rlang::abort('no such column', class = 'absent'); pick()")
    assert caught.value.classes == ("absent", "rlang_error", "error", "condition") and caught.value.call == "pick()"
    with pytest.raises(rsub.RError, match="Can't combine") as caught:
        r.eval("vctrs::vec_c(1, 'a')")
    assert "vctrs_error_incompatible_type" in caught.value.classes


def test_a_file_is_sourced(r: rsub.Runtime, tmp_path: Path) -> None:
    (tmp_path / "it's.R").write_text("word <- 'é'\nnew.env()\n")
    r.source(tmp_path / "it's.R")
    assert r["word"] == "é"
    with pytest.raises(FileNotFoundError, match="absent.R"):
        r.source(tmp_path / "absent.R")


@pytest.mark.parametrize(
    "code",
    [
        "local({ total <- 0; add.all <- function(x) total <<- total + sum(x); environment() })",
        "R6::R6Class('Sum', list(total = 0, add_all = function(x) self$total <- self$total + sum(x)))$new()",
        (
            "setRefClass('Sum', list(total = 'numeric'),"
            " methods = list(add_all = function(x) total <<- total + sum(x)))(total = 0)"
        ),
    ],
)
def test_members_are_attributes(r: rsub.Runtime, code: str) -> None:
    counter = r.eval(f"counter <- {code}")
    counter.total = 10.0
    counter.add_all([1, 2])
    assert counter.total == r.eval("counter$total") == 13 and "total" in dir(counter) and not hasattr(counter, "absent")
    with pytest.raises(AttributeError, match="own attribute"):
        counter.type = "other"


def test_an_unpickled_environment_keeps_its_changes(r: rsub.Runtime) -> None:
    copy = pickle.loads(pickle.dumps(r.eval("new.env()")))
    copy.n, copy["keys"] = 1, 2
    assert r.eval("e$n + e$keys", e=copy) == 3
    with pytest.raises(rsub.RError, match="locked"):
        r.eval("R6::R6Class()$new()").extra = 1


def test_warnings_and_output_are_pythons(r: rsub.Runtime, capsys: pytest.CaptureFixture[str]) -> None:
    with pytest.warns(rsub.RWarning, match="NaNs produced") as caught:
        r.eval("cat('out'); message('err'); log(-1)")
    assert caught[0].filename == __file__ and capsys.readouterr() == ("out", "err\n")


def test_limits_and_closing(r: rsub.Runtime) -> None:
    with rsub.Runtime(memory_limit=50 << 20) as small, pytest.raises(rsub.RError, match="cannot allocate"):
        small.eval("numeric(1e8)")
    with pytest.raises(rsub.RError, match="quit with status 3"):
        r.eval("quit(status = 3)")
    with pytest.raises(RuntimeError, match="own callback"):
        r.eval("f()", f=r.close)
    environment, folder = r.eval("new.env()"), Path(r.eval("tempdir()"))
    r.close()
    assert r.closed and not folder.exists()
    with pytest.raises(RuntimeError, match="closed"):
        environment.keys()


def test_the_command_comes_with_the_package() -> None:
    assert subprocess.check_output([sys.executable, "-m", "rsub", "eval", "cat(1 + 1)"]) == b"2"


def test_get_says_why_it_failed(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for platform in ("noarch", "linux-64"):
        (tmp_path / platform).mkdir()
        (tmp_path / platform / "repodata.json").write_text("{}")
    with pytest.raises(RuntimeError, match="absent"):
        rsub.get("absent", library=tmp_path / "library", channel=str(tmp_path))
