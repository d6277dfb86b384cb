"""pandas's frames and columns, both ways."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from . import _arrays, _nodes, _times
from ._decode import Decoder
from ._encode import Encoder
from ._nodes import ATOMIC, LARGEST_INTEGER, NA_INTEGER, NA_REAL, NoCounterpart, Node, strings, texts_of

# Up to this many, a loop in Python is quicker than NumPy's calls.
_FEW_ROWS = 16


def _encode_column(values: Any, inner: Encoder) -> Node:
    """A `Series`, an `Index` or an array. As in pandas, NaN is a missing value."""
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        array = np.asarray(values)
        if len(array) <= _FEW_ROWS and dtype == np.float64:
            return ("double", [NA_REAL if math.isnan(number) else number for number in array.tolist()], {})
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


def _encode_rows(index: Any) -> int | Node:
    """Whole numbers count from 1 in R, as positions do."""
    if isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1 or not len(index):
        return len(index)
    is_numbered = isinstance(index.dtype, np.dtype) and index.dtype.kind in "iu"
    if not index.is_unique:
        # Such numbers are left by `concat`, and mean nothing.
        if is_numbered and index.name is None:
            return len(index)
        raise ValueError("R's row names must be unique, and this index is not: use reset_index()")
    if is_numbered and index.min() >= 0 and index.max() < LARGEST_INTEGER:
        return ("integer", index.to_numpy().astype(np.int32) + 1, {})
    return strings(map(str, index))


def encode(value: Any, inner: Encoder) -> Node:
    if isinstance(value, pd.DataFrame):
        columns = [_encode_column(column, inner) for column in _columns(value)]
        return _nodes.frame(map(str, value.columns.tolist()), columns, _encode_rows(value.index))
    kind, data, attributes = _encode_column(value, inner)
    if isinstance(value, pd.Series) and value.index.inferred_type == "string":
        attributes = {"names": strings(map(str, value.index))} | attributes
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
        return days
    if "POSIXct" in classes and (zone := _times.zone_of(attributes)):
        return pd.DatetimeIndex(values).tz_localize("UTC").tz_convert(zone).array
    values = np.require(values, requirements="W")
    if missing is not None:
        return (pd.arrays.BooleanArray if kind == "logical" else pd.arrays.IntegerArray)(values, missing)
    return values


def _decode_rows(attributes: dict[str, Node]) -> Any:
    if (count := _nodes.automatic_rows(attributes)) is not None:
        return pd.RangeIndex(count)
    kind, data, _ = attributes["row.names"]
    if kind == "character":
        return pd.Index(data)
    numbers = np.asarray(data).astype(np.int64) - 1
    return pd.RangeIndex(len(numbers)) if np.array_equal(numbers, np.arange(len(numbers))) else pd.Index(numbers)


def decode(node: Node, inner: Decoder) -> Any:
    """A data frame, a factor, or instants in a zone."""
    kind, data, attributes = node
    names = texts_of(attributes, "names")
    if kind != "list":
        column = _decode_column(node, inner)
        return pd.Series(column, names) if names else column if kind == "integer" else pd.DatetimeIndex(column)
    index, columns = _decode_rows(attributes), [_decode_column(column, inner) for column in data]
    if len(names) != len(columns) or any(len(column) != len(index) for column in columns):
        raise NoCounterpart
    frame = pd.DataFrame(dict(enumerate(columns)), index, copy=False)
    frame.columns = pd.Index(names)
    return frame
