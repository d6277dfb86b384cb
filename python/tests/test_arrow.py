import datetime as dt
from decimal import Decimal

import duckdb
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
