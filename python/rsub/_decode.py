"""Nodes as Python's values."""

import math
from collections.abc import Callable
from typing import Any

from . import _times
from ._nodes import NA_INTEGER, List, NoCounterpart, Node, texts_of

Decoder = Callable[[Node], Any]
TIME_CLASSES = frozenset({"Date", "POSIXct", "difftime"})


def decode(node: Node, as_object: Decoder) -> Any:
    """`as_object` is given each part that no Python value would hold."""
    kind, data, attributes = node
    if kind == "object":
        return as_object(node)
    if not attributes and kind != "list":
        if kind in ("NULL", "raw"):
            return data
        if type(data) is list and len(data) == 1:
            return _scalar(kind, data[0])
    try:
        return _compound(node, lambda part: decode(part, as_object))
    except NoCounterpart:
        return as_object(node)


def _scalar(kind: str, value: Any) -> Any:
    if kind in ("double", "character"):
        return value
    return None if value == NA_INTEGER else bool(value) if kind == "logical" else value


def _compound(node: Node, inner: Decoder) -> Any:
    kind, data, attributes = node
    classes = texts_of(attributes, "class")
    if kind == "list" and "data.frame" not in classes:
        return _list(data, attributes, inner)
    is_one = kind in ("integer", "double") and type(data) is list and len(data) == 1
    if is_one and "names" not in attributes and TIME_CLASSES.intersection(classes):
        return _times.decode(math.nan if kind == "integer" and data[0] == NA_INTEGER else data[0], attributes)
    from . import _arrays

    is_zoned = "POSIXct" in classes and _times.zone_of(attributes) is not None
    if kind != "list" and "factor" not in classes and not is_zoned:
        return _arrays.decode(node, inner)
    try:
        from . import _frames
    except ModuleNotFoundError as absent:
        if absent.name != "pandas":
            raise
        raise NoCounterpart from None
    return _frames.decode(node, inner)


def _list(parts: list[Node], attributes: dict[str, Node], inner: Decoder) -> Any:
    if not attributes:
        return List(map(inner, parts))
    names = texts_of(attributes, "names")
    if attributes.keys() != {"names"} or not all(names) or len(set(names)) < len(parts):
        raise NoCounterpart
    return dict(zip(names, map(inner, parts), strict=True))


def without_class(node: Node) -> Node:
    """What `to_python` converts: a list keeps only its names, and a vector or a data frame the classes that have
    a meaning here."""
    kind, data, attributes = node
    known = [name for name in texts_of(attributes, "class") if name in TIME_CLASSES or name in ("factor", "data.frame")]
    if known:
        return node
    kept = {name: value for name, value in attributes.items() if name == "names" or kind != "list" and name != "class"}
    return (kind, data, kept)


def sendable(node: Node) -> Node:
    """A node that came from R, in a form that can go back."""
    kind, data, attributes = node
    if kind == "list":
        data = [sendable(part) for part in data]
    elif hasattr(data, "__array_interface__"):
        import numpy

        data = numpy.asarray(data)
    return (kind, data, {name: sendable(value) for name, value in attributes.items()})
