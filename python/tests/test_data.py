import datetime as dt
import pickle
import subprocess
import sys
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

import rsub

LARGE = 200_000
PARIS = dt.datetime(2024, 3, 31, 3, 30, 0, 123456, ZoneInfo("Europe/Paris"))
INDIA = dt.datetime(2024, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=5, minutes=30)))


@pytest.mark.parametrize(
    ("value", "r_class"),
    [
        (None, "NULL"),
        (True, "logical"),
        (7, "integer"),
        (-(2**31), "numeric"),
        (0.1, "numeric"),
        (1 + 2j, "complex"),
        ("é", "character"),
        (b"\0\1", "raw"),
        (dt.date(1969, 7, 20), "Date"),
        (PARIS, "POSIXct"),
        (INDIA, "POSIXct"),
        (dt.datetime(1900, 1, 1, 12), "POSIXct"),
        (dt.timedelta(days=1, microseconds=1), "difftime"),
        ({"a": 1, "b": {"c": None}}, "list"),
        ([1, "a"], "list"),
        (rsub.List([1, 2]), "list"),
    ],
)
def test_a_value_comes_back_as_it_went(r: rsub.Runtime, value: Any, r_class: str) -> None:
    assert r.eval("class(x)[1]", x=value) == r_class
    back = r.eval("x", x=value)
    assert back == value and getattr(back, "tzinfo", None) == getattr(value, "tzinfo", None)


def test_r_reads_the_same_clock(r: rsub.Runtime) -> None:
    assert r.eval("format(x, '%H:%M')", x=PARIS) == "03:30" and r.eval("format(x, '%H:%M')", x=INDIA) == "00:00"


@pytest.mark.parametrize(
    "value",
    [
        2**53 + 1,
        [0.5, 2**53 + 1],
        np.array([2**64 - 1], np.uint64),
        Decimal("0.12345678901234567890"),
        np.array(["2024-01-01T00:00:00.000000001"], "M8[ns]"),
        pd.Timestamp("2024-01-01T00:00:00.000000001"),
        dt.datetime(9999, 1, 1, 0, 0, 0, 1),
    ],
)
def test_nothing_is_rounded(r: rsub.Runtime, value: Any) -> None:
    with pytest.raises(OverflowError):
        r.eval("x", x=value)


def test_what_r_cannot_hold_is_refused(r: rsub.Runtime) -> None:
    for value in ({1, 2}, {1: 2}, object()):
        with pytest.raises(TypeError):
            r.eval("x", x=value)
    with pytest.raises(rsub.RError, match="NUL"):
        r.eval("x", x="a\0b")


def test_arrays_of_any_shape_order_and_type(r: rsub.Runtime) -> None:
    cube = np.arange(24.0).reshape(2, 3, 4)
    for array in (cube, cube.T, cube[:, ::2, ::-1], cube.astype(">f4"), cube.astype("u1"), cube > 5, cube.astype(str)):
        assert r.eval("x[2, 1, 2]", x=array) == array[1, 0, 1]
        np.testing.assert_array_equal(r.eval("x", x=array), array)
    assert r.eval("x", x=np.empty((0, 3))).shape == (0, 3)


def test_missing_values_and_names_survive(r: rsub.Runtime) -> None:
    for code in ("c(1L, NA)", "c(TRUE, NA)", "c('a', NA)", "c(NA, NaN, 1)", "c(a = 1L, b = NA)", "c(1i, NA)",
                 "matrix(1:2, 1, dimnames = list(r = 'a', c = NULL))", "scale(matrix(c(1, 2, 4)))", "character()",
                 ".Date(c(0, NA))", "factor(c(a = 'u', b = NA))", "list(a = 1, 2)", "table(c(1, 1))"):  # fmt: skip
        value = pickle.loads(pickle.dumps(r.eval(code)))
        assert r.eval(f"identical(x, {code})", x=value), code
    assert r.eval("c(1L, NA)").mask.tolist() == [False, True] and r.eval("NA") is None
    assert r.eval("c(a = 1, b = 2)")[::-1].tolist() == [2.0, 1.0]


def test_a_frame_comes_back_as_it_went(r: rsub.Runtime) -> None:
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int32"),
            "x": [0.5, np.nan],
            "ok": pd.array([True, None], "boolean"),
            "s": pd.array(["é", None], "string"),
            "f": pd.Categorical(["b", None], ["b", "a"], ordered=True),
            "t": pd.DatetimeIndex([PARIS, None]).as_unit("us"),
            "naive": pd.DatetimeIndex(["2024-01-01 12:00", None]).as_unit("us"),
            "d": [dt.date(2024, 2, 29), None],
            "lag": pd.TimedeltaIndex(["1h", None]).as_unit("us"),
        }
    )
    assert r.eval("all(vapply(d, function(x) is.na(x[2]) && !is.nan(unclass(x)[2]), NA))", d=frame)
    for variant in (frame, frame.set_axis(["p", "q"]), frame.set_axis([7, 3]), frame[["x", "s", "f"]][:0]):
        pd.testing.assert_frame_equal(r.eval("d", d=variant), variant)
    assert r.eval("d[2, ]", d=frame).index.tolist() == [1]
    assert isinstance(r.eval("data.frame(m = I(diag(2)))"), rsub.Object)


def test_a_large_array_is_lent_and_never_changed(r: rsub.Runtime) -> None:
    x = np.zeros(LARGE)
    back = r.eval("x", x=x)
    assert np.shares_memory(back, x) and not back.flags.writeable
    assert r.eval("{ x[1] <- 5; x[1] }", x=x) == 5.0
    assert r.package("stats").fft(x + 1)[0] == LARGE and not x.any()


def test_what_r_keeps_is_its_own(r: rsub.Runtime) -> None:
    x, references = np.zeros(LARGE), sys.getrefcount(np.zeros(1)) + 1
    r.eval("sum(x)", x=x)
    assert sys.getrefcount(x) == references
    r["kept"] = x
    r.eval("from_callback <- f(); NULL", f=lambda: x)
    x[:] = 1
    assert r.eval("sum(kept) + sum(from_callback)") == 0
    frame = pd.DataFrame({"x": x})
    back = r.eval("d", d=frame)
    back.iloc[0, 0] = 9.0
    assert frame.iloc[0, 0] == 1


def test_a_large_result_is_pythons_own_and_outlives_its_runtime(r: rsub.Runtime) -> None:
    fresh, held = r.eval("rep(2, n)", n=LARGE), r.eval("held <- rep(3, n)", n=LARGE)
    assert fresh.flags.writeable and held.flags.writeable and not np.shares_memory(held, r["held"])
    r.eval("held[1] <- 0; for (i in 1:20) rep(4, n); gc(); NULL", n=LARGE)
    r.close()
    assert (fresh == 2).all() and (held == 3).all()


def test_no_two_results_share_memory(r: rsub.Runtime) -> None:
    first, second = r.eval("local({ x <- rep(2, n); list(x, x) })", n=LARGE)
    assert not np.shares_memory(first, second)
    seen: list[Any] = []
    r.eval("held <- rep(3, n); f(held); f(held)", n=LARGE, f=seen.append)
    assert not np.shares_memory(*seen)


@pytest.mark.parametrize("code", ["c(9, rep(2, n), NA, 3)", "held <- c(9, rep(2, n), NA, 3)"])
def test_numpy_skips_na_in_a_large_result(r: rsub.Runtime, code: str) -> None:
    results = [r.eval(code, n=LARGE + more) for more in range(8)]
    assert [np.nanmax(result) for result in results] == [9] * 8
    assert r.eval("sum(is.na(x) & !is.nan(x))", x=results[0]) == 1


def test_integers_of_64_bits_keep_their_value(r: rsub.Runtime) -> None:
    numbers = [5, -(2**52) + 1, 2**63 - 2**52 + 1]
    held = r.object("bit64::as.integer64(x)", x=list(map(str, numbers)))
    assert r.eval("x", x=held).tolist() == held.to_python().tolist() == np.asarray(held).tolist() == numbers
    assert np.asarray(r.object("bit64::as.integer64(c(5, NA))")).tolist() == [5, None]


def test_an_object_as_an_array_keeps_what_is_missing(r: rsub.Runtime) -> None:
    for code in ("c(1L, NA)", "c(TRUE, NA)", "c(a = 1, b = NA)", "ts(c(1L, NA))", "matrix(c(1L, NA))"):
        np.testing.assert_array_equal(np.asarray(r.object(code), float).ravel(), [1, np.nan])
        for dtype in (int, bool):
            with pytest.raises(ValueError, match="cannot hold NA"):
                np.asarray(r.object(code), dtype)
    assert np.asarray(r.object("factor(c('u', NA))")).tolist() == ["u", None]
    r.eval("as.double.tenths <- function(x, ...) unclass(x) / 10")
    with pytest.raises(TypeError, match="tenths"):
        np.asarray(r.object("structure(1:2, class = 'tenths')"))


def test_a_result_of_one_element_may_stay_an_array() -> None:
    with rsub.Runtime(scalars=False) as r:
        for code, value in (("1", 1), ("'a'", "a"), ("NA", None), (".Date(1)", dt.date(1970, 1, 2))):
            assert r.eval(code).tolist() == [value] and r.eval(f"list(x = {code})")["x"].tolist() == [value]
        assert len(r.object("1")) == 1 and "absent" not in r
    assert rsub.Function("sqrt", scalars=False)(4.0).shape == (1,)


def test_missing_strings_of_numpy(r: rsub.Runtime) -> None:
    texts = np.array(["a", np.nan], np.dtypes.StringDType(na_object=np.nan))
    assert r.eval("identical(x, c('a', NA))", x=texts)


def test_only_numpy_is_needed() -> None:
    code = """import sys; sys.modules['pandas'] = sys.modules['pyarrow'] = None
import rsub
r = rsub.Runtime()
assert r.eval('1 + 1') == 2 and 'numpy' not in sys.modules
print(r.eval('data.frame(a = 1:2)')['a'].tolist())"""
    assert subprocess.check_output([sys.executable, "-c", code]) == b"[1, 2]\n"
