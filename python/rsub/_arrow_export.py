"""Laying a node out as Arrow's columns."""

import datetime as dt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _nodes, _times
from ._nodes import NA_INTEGER, NA_REAL, Decoder, NoCounterpart, Node, classes_of, texts_of
from ._nodes import ArrowColumn as Column

_FORMATS = {"int32": "i", "int64": "l", "float64": "g", "uint8": "C", "timedelta64[us]": "tDu"}
_LIST_CLASSES = frozenset({"AsIs", "list"})


def _bits(flags: NDArray[Any]) -> bytes:
    return np.packbits(flags, bitorder="little").tobytes()


def _flat(code: str, name: str, missing: NDArray[Any], *data: bytes) -> Column:
    return Column(code, name, len(missing), _bits(~missing) if missing.any() else None, data)


def _ends(lengths: list[int]) -> bytes:
    return np.cumsum([0, *lengths], dtype=np.int64).tobytes()


def _bytes(code: str, name: str, items: list[bytes | None]) -> Column:
    missing, present = np.array([item is None for item in items], bool), [item or b"" for item in items]
    return _flat(code, name, missing, _ends(list(map(len, present))), b"".join(present))


def _texts(name: str, texts: list[str | None]) -> Column:
    return _bytes("U", name, [None if text is None else text.encode() for text in texts])


def _zone(zone: dt.tzinfo | None) -> str:
    if isinstance(zone, dt.timezone):
        return zone.tzname(None).removeprefix("UTC") or "UTC"
    return "" if zone is None else str(zone)


def _table(name: str, node: Node, contents: Decoder) -> Column:
    """Row names that are text come first, as the column `row.names`."""
    _, data, attributes = node
    columns = [lay_out(part, contents, label) for label, part in zip(texts_of(attributes, "names"), data, strict=True)]
    if texts_of(attributes, "row.names"):
        columns.insert(0, lay_out(attributes["row.names"], contents, "row.names"))
    rows = _nodes.automatic_rows(attributes)
    rows = len(np.asarray(attributes["row.names"][1])) if rows is None else rows
    if any(column.length != rows for column in columns):
        raise ValueError("the columns of the data frame differ in length")
    return Column("+s", name, rows, None, children=columns)


def _atomic(name: str, node: Node) -> Column:
    kind, _, attributes = node
    (values, missing), classes = _arrays.decode_flat(node), classes_of(attributes)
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
        return column._replace(dictionary=[levels], is_ordered="ordered" in classes)
    if kind == "logical":
        return _flat("b", name, missing, _bits(values))
    if "Date" in classes:
        days = np.where(missing, 0, values.view(np.int64))
        if (np.abs(days) > _nodes.LARGEST_INTEGER).any():
            raise NoCounterpart
        return _flat("tdD", name, missing, days.astype(np.int32).tobytes())
    code = f"tsu:{_zone(_times.zone_of(attributes))}" if "POSIXct" in classes else _FORMATS[values.dtype.name]
    return _flat(code, name, missing, values.tobytes())


def _meaning(node: Node) -> list[list[str]]:
    return [texts_of(node[2], name) for name in ("class", "levels", "tzone", "units")]


def _joined(parts: list[Node]) -> Node:
    """One vector of all their elements, if they are of one type. Integers may join doubles."""
    if not parts:
        return ("logical", [], {})
    kinds, attributes = {kind for kind, _, _ in parts}, parts[0][2]
    if any(_meaning(part) != _meaning(parts[0]) or {"dim", "row.names"} & part[2].keys() for part in parts):
        raise NoCounterpart
    if kinds in ({"character"}, {"list"}):
        return (parts[0][0], [item for _, data, _ in parts for item in data], attributes)
    if kinds != {"logical"} and not kinds <= {"integer", "double"}:
        raise NoCounterpart
    pieces = [np.asarray(data, np.float64 if kind == "double" else np.int32) for kind, data, _ in parts]
    if len(kinds) > 1:
        pieces = [np.where(x == NA_INTEGER, NA_REAL, x) if x.dtype == np.int32 else x for x in pieces]
    return ("double" if "double" in kinds else parts[0][0], np.concatenate(pieces), attributes)


def _lists(name: str, elements: list[Node], contents: Decoder) -> Column:
    """`NULL` is null, and raw vectors are binary."""
    elements = [contents(element) for element in elements]
    present = [element for element in elements if element[0] != "NULL"]
    if {kind for kind, _, _ in present} == {"raw"}:
        return _bytes("Z", name, [data for _, data, _ in elements])
    items = _column("item", _joined(present), contents)
    lengths = [len(data if type(data) is list else np.asarray(data)) if data else 0 for _, data, _ in elements]
    missing = np.array([kind == "NULL" for kind, _, _ in elements], bool)
    return _flat("+L", name, missing, _ends(lengths))._replace(children=[items])


def _column(name: str, node: Node, contents: Decoder) -> Column:
    kind, data, attributes = node
    classes = texts_of(attributes, "class")
    if "data.frame" in classes:
        return _table(name, node, contents)
    if "dim" in attributes:
        raise NoCounterpart
    if kind == "list" and (not classes or _LIST_CLASSES.intersection(classes)):
        return _lists(name, data, contents)
    if kind not in ("logical", "integer", "double", "raw", "character"):
        raise NoCounterpart
    return _texts(name, data) if kind == "character" else _atomic(name, node)


def lay_out(node: Node, contents: Decoder, name: str = "") -> Column:
    """`contents` opens a node that stayed in R for its class, or raises `NoCounterpart`."""
    try:
        return _column(name, contents(node), contents)
    except NoCounterpart:
        raise TypeError(f"{f'the column {name!r}' if name else 'this object'} has no counterpart in Arrow") from None
