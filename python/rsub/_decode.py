"""Nodes as Python's values."""

import math
from collections.abc import Sequence
from typing import Any

from . import _times
from ._nodes import NA_INTEGER, Decoder, List, NoCounterpart, Node, classes_of, texts_of

TIME_CLASSES = frozenset({"Date", "POSIXct", "difftime"})
_KNOWN_CLASSES = TIME_CLASSES | {"factor", "data.frame", "integer64"}


class Decoding:
    """Decodes the result of one call.

    `as_object` is given each part that no Python value would hold. Without `scalars`, a vector of one element is an
    array. `indexes` are those of the data frames that the call was given.
    """

    def __init__(self, as_object: Decoder, scalars: bool = True, indexes: Sequence[Any] = ()) -> None:
        self._as_object, self._scalars, self._indexes = as_object, scalars, indexes

    def __call__(self, node: Node) -> Any:
        kind, data, attributes = node
        if kind == "object":
            return self._as_object(node)
        if not attributes and kind != "list":
            if kind in ("NULL", "raw"):
                return data
            if self._scalars and type(data) is list and len(data) == 1:
                return _scalar(kind, data[0])
        try:
            return self._compound(node)
        except NoCounterpart:
            return self._as_object(node)

    def _compound(self, node: Node) -> Any:
        kind, data, attributes = node
        classes = texts_of(attributes, "class")
        if kind == "list" and "data.frame" not in classes:
            return _list(data, attributes, self)
        is_one = self._scalars and kind in ("integer", "double") and type(data) is list and len(data) == 1
        if is_one and "names" not in attributes and TIME_CLASSES.intersection(classes):
            return _times.decode(math.nan if kind == "integer" and data[0] == NA_INTEGER else data[0], attributes)
        from . import _arrays

        is_zoned = "POSIXct" in classes and _times.zone_of(attributes) is not None
        if kind != "list" and "factor" not in classes and not is_zoned:
            return _arrays.decode(node, self, self._scalars)
        try:
            from . import _frames
        except ModuleNotFoundError as absent:
            if absent.name != "pandas":
                raise
            raise NoCounterpart from None
        return _frames.decode(node, self, self._indexes)


def _scalar(kind: str, value: Any) -> Any:
    if kind in ("double", "character"):
        return value
    return None if value == NA_INTEGER else bool(value) if kind == "logical" else value


def _list(parts: list[Node], attributes: dict[str, Node], inner: Decoder) -> Any:
    if not attributes:
        return List(map(inner, parts))
    names = texts_of(attributes, "names")
    if attributes.keys() != {"names"} or not all(names) or len(set(names)) < len(parts):
        raise NoCounterpart
    return dict(zip(names, map(inner, parts), strict=True))


def has_known_class(node: Node) -> bool:
    return not _KNOWN_CLASSES.isdisjoint(classes_of(node[2]))


def without_class(node: Node) -> Node:
    """What `to_python` converts: a list keeps only its names, and a vector or a data frame the classes that have
    a meaning here."""
    kind, data, attributes = node
    if has_known_class(node):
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
