"""Laying a node out as Arrow's columns."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _nodes, _times
from ._nodes import NoCounterpart, Node, texts_of

_ORDERED, _NULLABLE = 1, 2
_FORMATS = {"int32": "i", "int64": "l", "float64": "g", "uint8": "C", "timedelta64[us]": "tDu"}


@dataclass
class Column:
    format: str
    name: str
    length: int
    null_count: int
    buffers: list[bytes | None]
    flags: int = _NULLABLE
    children: list["Column"] = field(default_factory=list)
    dictionary: list["Column"] = field(default_factory=list)


def _bits(flags: NDArray[Any]) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes()


def _flat(code: str, name: str, missing: NDArray[Any], *data: bytes) -> Column:
    return Column(code, name, len(missing), int(missing.sum()), [_bits(~missing) if missing.any() else None, *data])


def _texts(name: str, texts: list[str | None]) -> Column:
    encoded = [(text or "").encode() for text in texts]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return _flat("U", name, np.array([text is None for text in texts], bool), ends.tobytes(), b"".join(encoded))


def _zone(zone: dt.tzinfo | None) -> str:
    if isinstance(zone, dt.timezone):
        return zone.tzname(None).removeprefix("UTC") or "UTC"
    return "" if zone is None else str(zone)


def _table(name: str, node: Node) -> Column:
    """Row names that are text come first, as the column `row.names`."""
    _, data, attributes = node
    columns = [lay_out(part, label) for label, part in zip(texts_of(attributes, "names"), data, strict=True)]
    if texts_of(attributes, "row.names"):
        columns.insert(0, lay_out(attributes["row.names"], "row.names"))
    rows = _nodes.automatic_rows(attributes)
    rows = len(np.asarray(attributes["row.names"][1])) if rows is None else rows
    if any(column.length != rows for column in columns):
        raise ValueError("the columns of the data frame differ in length")
    return Column("+s", name, rows, 0, [None], flags=0, children=columns)


def _atomic(name: str, node: Node) -> Column:
    kind, _, attributes = node
    (values, missing), classes = _arrays.decode_flat(node), texts_of(attributes, "class")
    if values.dtype.kind in "Mm":
        missing = np.isnat(values)
    elif values.dtype.kind == "f":
        missing = np.isnan(values) & (values.view(np.uint64) & 0xFFFFFFFF == 1954)
    elif missing is None:
        missing = np.zeros(len(values), bool)
    if "factor" in classes:
        levels, codes = _texts("", attributes["levels"][1]), np.where(missing, 1, values) - 1
        if ((codes < 0) | (codes >= levels.length))[~missing].any():
            raise ValueError(f"the factor {name!r} has codes with no level")
        column = _flat("i", name, missing, codes.astype(np.int32).tobytes())
        column.dictionary, column.flags = [levels], column.flags | _ORDERED * ("ordered" in classes)
        return column
    if kind == "logical":
        return _flat("b", name, missing, _bits(values))
    if "Date" in classes:
        days = np.where(missing, 0, values.view(np.int64))
        if (np.abs(days) > _nodes.LARGEST_INTEGER).any():
            raise NoCounterpart
        return _flat("tdD", name, missing, days.astype(np.int32).tobytes())
    code = f"tsu:{_zone(_times.zone_of(attributes))}" if "POSIXct" in classes else _FORMATS[values.dtype.name]
    return _flat(code, name, missing, values.tobytes())


def lay_out(node: Node, name: str = "") -> Column:
    kind, data, attributes = node
    try:
        if "data.frame" in texts_of(attributes, "class"):
            return _table(name, node)
        if "dim" in attributes or kind not in ("logical", "integer", "double", "raw", "character"):
            raise NoCounterpart
        return _texts(name, data) if kind == "character" else _atomic(name, node)
    except NoCounterpart:
        raise TypeError(f"{f'the column {name!r}' if name else 'this object'} has no counterpart in Arrow") from None
