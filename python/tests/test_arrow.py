import datetime as dt
from decimal import Decimal
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import rsub

TABLE = pa.table(
    {
        "n": pa.array([1, None, 3], pa.int32()),
        "x": [0.5, None, 2.0],
        "ok": [True, None, False],
        "s": pa.array(["é", None, "a text of more than twelve bytes"], pa.large_string()),
        "f": pa.DictionaryArray.from_arrays(
            pa.array([1, None, 0], pa.int32()), pa.array(["u", "v"], pa.large_string())
        ),
        "d": [dt.date(2024, 2, 29), None, dt.date(1969, 1, 1)],
        "t": pa.array([1, None, 10**15], pa.timestamp("us", "Europe/Paris")),
        "naive": pa.array([1, None, 10**15], pa.timestamp("us")),
        "lag": pa.array([1, None, 10**9], pa.duration("us")),
    }
)


def test_a_table_comes_back_as_it_went(r: rsub.Runtime) -> None:
    for table in (TABLE, TABLE.slice(1), pa.concat_tables([TABLE.slice(2), TABLE])):
        back = pa.table(r.object("d", d=table))
        back.validate(full=True)
        assert back.schema == table.schema and back.to_pydict() == table.to_pydict()
    assert r.eval("dim(d)", d=TABLE.slice(0, 0)).tolist() == [0, 9]


def test_other_types(r: rsub.Runtime) -> None:
    assert r.eval("lengths(x)", x=pa.array([[1], None, [2, 3]]).slice(1)).tolist() == [0, 2]
    assert r.eval("x", x=pa.array([Decimal("-1.25")])) == -1.25
    with pytest.raises(OverflowError):
        r.eval("x", x=pa.array([2**53 + 1]))
    with pytest.raises(TypeError, match="no counterpart"):
        r.eval("x", x=pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int32())))
    with pytest.raises(TypeError, match="'m' has no counterpart"):
        pa.table(r.object("data.frame(m = I(diag(2)))"))


def test_polars_and_duckdb(r: rsub.Runtime) -> None:
    frame = pl.DataFrame(TABLE)
    assert pl.DataFrame(r.object("d", d=frame)).to_dicts() == frame.to_dicts()
    cars = r.object("datasets::mtcars")
    totals = duckdb.from_arrow(cars).aggregate("cyl, sum(gear::INTEGER) AS gears").order("cyl")
    assert r.eval("d$gears", d=totals).tolist() == [45, 27, 46]


@pytest.mark.parametrize(
    ("array", "code"),
    [
        (pa.array([1.5, None, 2.5, 1.5]).dictionary_encode(), "c(NA, 2.5, 1.5)"),
        (pa.array([None, None], pa.string()).dictionary_encode(), "factor(NA)"),
        (pa.RunEndEncodedArray.from_arrays([1, 3, 4], ["a", "b", None]), "c('b', 'b', NA)"),
        (pa.array(["", None, "a text that is not inline"], pa.string_view()), "c(NA, 'a text that is not inline')"),
        (pa.array([b"a", b"b", None], pa.binary(1)), "list(as.raw(98), NULL)"),
        (pa.array([[1, 2], None, [3, None]], pa.list_(pa.int8(), 2)), "list(NULL, c(3L, NA))"),
        (pa.array([[1], [2, 3], []], pa.list_view(pa.int64())), "list(2:3, integer())"),
        (pa.array([[], [{"a": "x"}]]), "list(data.frame(a = 'x'))"),
        (pa.array([{"a": 1}, None, {"a": 3}]), "data.frame(a = c(NA, 3L))"),
        (pa.array([0, 61], pa.time32("s")), ".difftime(61, 'secs')"),
        (pa.array([0, 86_400_000], pa.date64()), ".Date(1)"),
        (pa.nulls(3), "c(NA, NA)"),
    ],
)
def test_each_layout_is_read_from_its_offset(r: rsub.Runtime, array: Any, code: str) -> None:
    assert r.eval(f"identical(x, {code})", x=array.slice(1))
    assert r.eval(f"identical(d$x, {code})", d=pa.table({"x": array}).slice(1))


def test_batches_may_have_different_dictionaries(r: rsub.Runtime) -> None:
    first, second = pa.array(["u", "v"]).dictionary_encode(), pa.array(["w", "u"]).dictionary_encode()
    assert list(r.eval("x", x=pa.chunked_array([first, first, second]))) == list("uvuvwu")
    assert r.eval("identical(d$x, c(NA, NA))", d=pl.DataFrame({"x": [None, None]}))


def test_the_producers_memory_is_released(r: rsub.Runtime) -> None:
    before = pa.total_allocated_bytes()
    r["kept"] = pa.table({"x": list(range(1000))})
    assert pa.total_allocated_bytes() <= before


def test_storage_is_not_taken_for_values(r: rsub.Runtime) -> None:
    with pytest.raises(TypeError, match="pandas.period, of 'month'"):
        r.eval("d", d=pa.table(pd.DataFrame({"month": pd.period_range("2020-01", periods=2, freq="M")})))
    with pytest.raises(OverflowError, match="'account'"):
        r.eval("d", d=pa.table({"account": [2**53 + 1]}))
    r.eval("as.double.tenths <- function(x, ...) unclass(x) / 10; d <- data.frame(n = 1); class(d$n) <- 'count'")
    assert pa.table(r.object("d")).to_pydict() == {"n": [1.0]}
    with pytest.raises(TypeError, match="'n' has no counterpart"):
        pa.table(r.object("class(d$n) <- 'tenths'; d"))


def test_list_columns_reach_arrow(r: rsub.Runtime) -> None:
    for code, values in (
        ("1L, NULL, c(2.5, NA), integer()", [[1], None, [2.5, None], []]),
        ("'a', c('b', NA)", [["a"], ["b", None]]),
        ("as.raw(1), NULL", [b"\1", None]),
        ("list(1L), list(2:3, 4L)", [[[1]], [[2, 3], [4]]]),
    ):
        assert pa.table(r.object(f"data.frame(x = I(list({code})))"))["x"].to_pylist() == values
    with pytest.raises(TypeError, match="'x' has no counterpart"):
        pa.table(r.object("data.frame(x = I(list(1, 'a')))"))
