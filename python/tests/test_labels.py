"""R's names and row names beside pandas's indexes."""

import datetime as dt
import pickle
from typing import Any

import pandas as pd
import pytest

import rsub

INDEXES = [
    pd.RangeIndex(2),
    pd.Index([7, 3]),
    pd.Index([0, 0]),
    pd.Index([-1, 5]),
    pd.Index([2020, 2021], name="year"),
    pd.RangeIndex(2, name="id"),
    pd.Index(["p", "q"]),
    pd.date_range("2024-01-01", periods=2),
    pd.MultiIndex.from_tuples([("a", 1), ("b", 2)]),
]


@pytest.mark.parametrize("index", INDEXES)
def test_predictions_line_up_with_their_rows(r: rsub.Runtime, index: Any) -> None:
    rows = pd.DataFrame({"x": [1.0, 2.0]}, index)
    kinds = r.eval("setNames(factor(c('a', 'b')), rownames(d))", d=rows)
    times = r.eval("setNames(.POSIXct(d$x, 'UTC'), rownames(d))", d=rows)
    chances = r.eval("as.data.frame(matrix(d$x, dimnames = list(rownames(d), 'p')))", d=rows)
    scored = rows.assign(kind=pickle.loads(pickle.dumps(kinds)), time=times, p=chances["p"])
    instants = pd.to_datetime([1, 2], unit="s", utc=True).as_unit("us")
    expected = rows.assign(kind=pd.Categorical(["a", "b"]), time=instants, p=[1.0, 2.0])
    pd.testing.assert_frame_equal(scored, expected, check_categorical=False)
    assert type(scored["kind"].array) is pd.Categorical


def test_names_index_a_factor_and_times(r: rsub.Runtime) -> None:
    kinds = r.eval("factor(c(a = 'u', b = 'v'))")
    assert kinds["b"] == kinds[1] == kinds.to_pandas()["b"] == "v" and kinds.to_dict() == {"a": "u", "b": "v"}
    assert (kinds == "u").tolist() == [True, False] and "'u'" in repr(kinds)
    assert r.eval("is.null(names(x))", x=kinds[::-1])
    times = r.eval("x <- .POSIXct(c(a = 0, b = 1), 'UTC')")
    assert times["b"] == dt.datetime(1970, 1, 1, 0, 0, 1, tzinfo=dt.UTC) and r.eval("identical(x, y)", y=times)
    assert (times + pd.Timedelta("1s"))[0] == times[1]
    with pytest.raises(KeyError):
        kinds["c"]


def test_an_index_with_a_name_holds_labels(r: rsub.Runtime) -> None:
    totals = pd.DataFrame({"year": [2020, 2021], "sold": [0.5, 1.5]}).groupby("year").sum()
    assert r.eval("d['2021', 'sold']", d=totals) == r.eval("x[['2021']]", x=totals["sold"]) == 1.5
    pd.testing.assert_frame_equal(r.eval("d[2:1, , drop = FALSE]", d=totals), totals[::-1])
    assert r.eval("names(x)", x=pd.Series([1, 2], pd.CategoricalIndex(["u", "v"]))).tolist() == ["u", "v"]


def test_other_numbers_are_not_taken_for_rows(r: rsub.Runtime) -> None:
    counts = r.eval("data.frame(n = 1:2, row.names = c('2', '3'))", d=pd.DataFrame({"x": range(5)}))
    assert counts.index.tolist() == ["2", "3"]


def test_columns_keep_their_type_or_are_named(r: rsub.Runtime) -> None:
    assert r.eval("class(d$due)", d=r.eval("data.frame(due = .Date(c(NA_real_, NA)))")) == "Date"
    assert r.eval("class(d$at)[1]", d=r.eval("data.frame(at = .POSIXct(NA_real_, 'GMT'))")) == "POSIXct"
    with pytest.raises(OverflowError, match="'account'"):
        r.eval("d", d=pd.DataFrame({"x": [1.0], "account": [2**53 + 1]}))
