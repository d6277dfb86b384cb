"""Arrow's tables and arrays as nodes.

The extension module reads them, and gives each column as a kind, a name, a byte for each element that says whether it
is null, and data.

| Kind | Data |
|---|---|
| `null` | `None` |
| `text`, `bytes`, `decimal` | a list, of `None` and `str` or `bytes` |
| `numbers` | bytes, the dtype that they are stored in, the dtype that they mean, and a time's zone |
| `struct` | a list of columns |
| `list` | a column of all the items, and each list's start and end in it |
| `dictionary`, `ordered`, `runs` | a column of values, and each element's position in it as the bytes of an `int64` |
"""

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _nodes, _scalars, _times
from ._nodes import NA_INTEGER, NA_REAL, NULL, Node, strings
from .lib._native import read_arrow_array, read_arrow_stream

_Column = tuple[str, str, bytes, Any]


def _zone(name: str) -> str:
    if name[:1] in ("+", "-"):
        return _times.offset_name(int(name[0] + "1") * (int(name[1:3]) * 60 + int(name[3:].lstrip(":") or 0)))
    return "UTC" if name in (_times.NAIVE, "Etc/UTC") else name or _times.NAIVE


def _no_objects(value: Any) -> Node:
    raise TypeError("Arrow has no arrays of objects")


def _take(node: Node, positions: NDArray[np.int64], missing: NDArray[np.bool_] | None = None) -> Node:
    """The elements or rows at these positions, with `NA` where `missing` says."""
    kind, data, attributes = node
    missing = np.zeros(len(positions), bool) if missing is None else missing
    if "row.names" in attributes:
        columns = [_take(column, positions, missing) for column in data]
        return _nodes.frame(attributes["names"][1], columns, len(positions))
    if kind in ("character", "list"):
        gap = NULL if kind == "list" else None
        return (kind, [gap if is_gap else data[at] for at, is_gap in zip(positions, missing, strict=True)], attributes)
    taken = np.full(len(positions), NA_REAL if kind == "double" else NA_INTEGER, data.dtype)
    taken[~missing] = data[positions[~missing]]
    return (kind, taken, attributes)


def _looked_up(kind: str, values: Node, positions: NDArray[np.int64], missing: NDArray[np.bool_]) -> Node:
    """A dictionary of strings or integers is a factor. Any other encoding gives the values that it stands for."""
    values_kind, labels, attributes = values
    if kind == "runs" or values_kind not in ("character", "integer") or attributes:
        return _take(values, positions, missing)
    if values_kind == "integer":
        labels = [None if number == NA_INTEGER else str(number) for number in labels.tolist()]
    levels: dict[str, int] = {}
    codes = [NA_INTEGER if label is None else levels.setdefault(label, len(levels) + 1) for label in labels]
    return _take(_nodes.factor(np.array(codes, np.int32), levels, kind == "ordered"), positions, missing)


def _struct(members: list[_Column], missing: NDArray[np.bool_]) -> Node:
    names, columns = [member[1] for member in members], []
    for name, member in zip(names, members, strict=True):
        try:
            columns.append(_encode(member, missing))
        except (TypeError, ValueError, OverflowError) as refusal:
            raise _nodes.in_column(name, refusal) from None
    return _nodes.frame(names, columns, len(missing))


def _encode(column: _Column, hidden: NDArray[np.bool_] | bool = False) -> Node:
    """`hidden` marks the elements whose struct is null."""
    kind, _, nulls, data = column
    missing = np.frombuffer(nulls, bool) | hidden
    if kind in ("text", "bytes", "decimal", "list") and missing.any():
        elements = [None if gap else one for gap, one in zip(missing, data[1] if kind == "list" else data, strict=True)]
        data = (data[0], elements) if kind == "list" else elements
    match kind:
        case "null":
            return ("logical", np.full(len(missing), NA_INTEGER, np.int32), {})
        case "text":
            return strings(data)
        case "bytes":
            return ("list", [NULL if item is None else ("raw", item, {}) for item in data], {})
        case "decimal":
            numbers = [NA_REAL if text is None else _scalars.exact_double(Decimal(text)) for text in data]
            return ("double", np.array(numbers, np.float64), {})
        case "numbers":
            memory, stored, meant, zone = data
            values = np.frombuffer(memory, stored).astype(meant, copy=False)
            return _arrays.encode_flat(values, missing, _no_objects, _zone(zone))
        case "struct":
            return _struct(data, missing)
        case "list":
            items = _encode(data[0])
            return ("list", [NULL if span is None else _take(items, np.arange(*span)) for span in data[1]], {})
    return _looked_up(kind, _encode(data[0]), np.frombuffer(data[1], np.int64), missing)


def encode(value: Any) -> Node:
    if hasattr(value, "__arrow_c_stream__"):
        return _encode(read_arrow_stream(value.__arrow_c_stream__()))
    return _encode(read_arrow_array(*value.__arrow_c_array__()))
