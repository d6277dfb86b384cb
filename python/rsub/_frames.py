"""pandas's frames and columns, both ways."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from . import _arrays, _nodes, _times
from ._named import Named, with_names
from ._nodes import (
    ATOMIC,
    LARGEST_INTEGER,
    NA_INTEGER,
    NA_REAL,
    Decoder,
    Encoder,
    NoCounterpart,
    Node,
    strings,
    texts_of,
)

# Up to this many, a loop in Python is quicker than NumPy's calls.
_FEW_ROWS = 16


def _encode_column(values: Any, inner: Encoder) -> Node:
    """A `Series`, an `Index` or an array. As in pandas, NaN is a missing value."""
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        array = np.asarray(values)
        if len(array) <= _FEW_ROWS and dtype == np.float64:
            return ("double", [NA_REAL if math.isnan(number) else number for number in array.tolist()], {})
        if dtype == "M8[s]" and np.isnat(array).all():
            # This is how a column of dates that are all missing comes from R. Its instants come in microseconds.
            array = array.astype("M8[D]")
        missing = np.isnan(array) if dtype.kind == "f" else pd.isna(array) if dtype.kind == "O" else None
        return _arrays.encode_flat(array, missing, inner)
    array = getattr(values, "array", values)
    if isinstance(dtype, pd.CategoricalDtype):
        codes = array.codes.astype(np.int32) + 1
        codes[codes == 0] = NA_INTEGER
        return _nodes.factor(codes, map(str, dtype.categories.tolist()), bool(dtype.ordered))
    if isinstance(dtype, pd.DatetimeTZDtype):
        return _arrays.encode_flat(array.tz_convert(None).to_numpy(), None, inner, _times.zone_name(dtype.tz))
    if isinstance(dtype, pd.StringDtype):
        return ("character", array.to_numpy(object, na_value=None).tolist(), {})
    if isinstance(dtype, pd.SparseDtype):
        return _encode_column(np.asarray(array), inner)
    if isinstance(dtype, pd.ArrowDtype):
        return inner(array.__arrow_array__())
    if dtype.kind in "biuf" and hasattr(dtype, "numpy_dtype"):
        filled = array.to_numpy(dtype.numpy_dtype, na_value=dtype.numpy_dtype.type(0))
        return _arrays.encode_flat(filled, np.asarray(array.isna()), inner)
    raise TypeError(f"a column of {dtype} has no counterpart in R")


def _columns(frame: Any) -> Iterable[Any]:
    # The public way makes a Series of each column, which for one row takes a third as long as a model's prediction.
    arrays = getattr(type(frame), "_iter_column_arrays", None)
    return arrays(frame) if arrays else (column for _, column in frame.items())


def _holds_positions(index: Any) -> bool:
    """Whole numbers with no name. With one, as after `groupby` or `set_index`, they are labels."""
    return index.name is None and isinstance(index.dtype, np.dtype) and index.dtype.kind in "iu"


def _encode_rows(index: Any) -> int | Node:
    """Positions count from 1 in R, and labels are text."""
    if not len(index):
        return 0
    if _holds_positions(index):
        # Repeated numbers are left by `concat`, and mean nothing.
        if isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1 or not index.is_unique:
            return len(index)
        if index.min() >= 0 and index.max() < LARGEST_INTEGER:
            return ("integer", index.to_numpy().astype(np.int32) + 1, {})
    if not index.is_unique:
        raise ValueError("R's row names must be unique, and this index is not: use reset_index()")
    return strings(map(str, index))


def _encode_frame(frame: Any, inner: Encoder) -> Node:
    names, columns = [str(name) for name in frame.columns.tolist()], []
    for name, column in zip(names, _columns(frame), strict=True):
        try:
            columns.append(_encode_column(column, inner))
        except (TypeError, ValueError, OverflowError) as refusal:
            raise _nodes.in_column(name, refusal) from None
    return _nodes.frame(names, columns, _encode_rows(frame.index))


def _has_labels(series: Any) -> bool:
    kind = series.index.inferred_type
    return kind in ("string", "categorical") or kind == "integer" and series.index.name is not None


def encode(value: Any, inner: Encoder) -> Node:
    if isinstance(value, pd.DataFrame):
        return _encode_frame(value, inner)
    kind, data, attributes = _encode_column(value, inner)
    if isinstance(value, pd.Series) and _has_labels(value):
        attributes = {"names": strings(map(str, value.index))} | attributes
    elif isinstance(value, Named) and value.names:
        attributes = {"names": strings(value.names)} | attributes
    return (kind, data, attributes)


def _decode_column(node: Node, inner: Decoder) -> Any:
    kind, data, attributes = node
    classes = texts_of(attributes, "class")
    if "dim" in attributes or "data.frame" in classes or kind not in ATOMIC and kind != "list":
        raise NoCounterpart
    if kind == "list":
        return np.fromiter(map(inner, data), object, len(data))
    if kind == "character":
        return pd.array(data, "string")
    values, missing = _arrays.decode_flat(node)
    if "factor" in classes:
        levels = texts_of(attributes, "levels")
        codes = values - 1 if missing is None else np.where(missing, 0, values) - 1
        try:
            return pd.Categorical.from_codes(codes, dtype=pd.CategoricalDtype(levels, "ordered" in classes))
        except (ValueError, TypeError):
            raise NoCounterpart from None
    if "Date" in classes:
        days = values.astype(object)
        if any(isinstance(day, int) for day in days):
            raise NoCounterpart
        # With no date in it, a column of objects would go back as truth values.
        return values.astype("M8[s]") if np.isnat(values).all() else days
    if "POSIXct" in classes and (zone := _times.zone_of(attributes)):
        return pd.DatetimeIndex(values).tz_localize("UTC").tz_convert(zone).array
    values = np.require(values, requirements="W")
    if missing is not None:
        return (pd.arrays.BooleanArray if kind == "logical" else pd.arrays.IntegerArray)(values, missing)
    return values


def _restored(names: list[str], index: Any) -> Any:
    """The labels of an argument's index that became these row names, if it has them."""
    rows = _encode_rows(index)
    sent = list(map(str, range(1, rows + 1) if isinstance(rows, int) else rows[1]))
    if names == sent:
        return index
    # Some of the row numbers could as well be other numbers, such as the levels of a table.
    if _holds_positions(index) or not names or not set(names) <= set(sent):
        return None
    return index.take(pd.Index(sent).get_indexer(pd.Index(names)))


def _decode_rows(attributes: dict[str, Node], indexes: Sequence[Any]) -> Any:
    if (count := _nodes.automatic_rows(attributes)) is not None:
        return pd.RangeIndex(count)
    kind, data, _ = attributes["row.names"]
    if kind == "character":
        restored = (_restored(data, index) for index in indexes if len(index) >= len(data))
        return next((index for index in restored if index is not None), pd.Index(data))
    numbers = np.asarray(data).astype(np.int64) - 1
    return pd.RangeIndex(len(numbers)) if np.array_equal(numbers, np.arange(len(numbers))) else pd.Index(numbers)


def decode(node: Node, inner: Decoder, indexes: Sequence[Any]) -> Any:
    """A data frame, a factor, or instants in a zone."""
    kind, data, attributes = node
    names = texts_of(attributes, "names")
    if kind != "list":
        column = _decode_column(node, inner)
        return with_names(column, names) if names else column if kind == "integer" else pd.DatetimeIndex(column)
    index, columns = _decode_rows(attributes, indexes), [_decode_column(column, inner) for column in data]
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise NoCounterpart
    frame = pd.DataFrame(dict(enumerate(columns)), index, copy=False)
    frame.columns = pd.Index(names)
    return frame
