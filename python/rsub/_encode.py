"""Python's values as nodes. NumPy, pandas and SciPy are imported only once one of their values is met."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from ._nodes import NULL, Formula, List, Node, strings
from ._scalars import sequence, vector


class Target(Protocol):
    """The runtime that the nodes are for."""

    def callback(self, function: Callable[..., Any]) -> Node: ...
    def make(self, code: str, *parts: Node) -> Node: ...


class Reference:
    """A value that is in R already."""

    classes: tuple[str, ...]
    """Its class attribute."""

    def _node(self, target: Any) -> Node:
        raise NotImplementedError


class Encoding:
    """Encodes the arguments of one call."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self.indexes: list[Any] = []
        """Those of the data frames that it has met, for results that have the same rows."""

    def __call__(self, value: Any) -> Node:
        if value is None:
            return NULL
        if type(value) is float:
            return ("double", [value], {})
        if type(value) is str:
            return ("character", [value], {})
        if isinstance(value, Reference):
            return value._node(self._target)
        numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
        if pandas and isinstance(
            value, (pandas.DataFrame, pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
        ):
            from . import _frames

            if isinstance(value, pandas.DataFrame):
                self.indexes.append(value.index)
            return _frames.encode(value, self)
        if numpy and isinstance(value, (numpy.ndarray, numpy.datetime64, numpy.timedelta64)):
            from . import _arrays

            return _arrays.encode(numpy.asanyarray(value), self)
        return vector([value]) or self._compound(value)

    def _compound(self, value: Any) -> Node:
        if isinstance(value, Formula):
            return ("formula", value.text, {})
        if isinstance(value, (bytes, bytearray)):
            return ("raw", bytes(value), {})
        if isinstance(value, os.PathLike):
            return strings([os.fsdecode(value)])
        if isinstance(value, List):
            return ("list", [self(part) for part in value], {})
        if isinstance(value, (list, tuple, range)):
            return sequence(value, self)
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
            from . import _sparse

            return self._target.make(_sparse.FROM_PARTS, *_sparse.encode(value, self))
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise TypeError("the keys of a dict that goes to R must be strings")
            return ("list", [self(part) for part in value.values()], {"names": strings(value)})
        if hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__"):
            from . import _arrow_import

            return _arrow_import.encode(value)
        if callable(value):
            return self._target.callback(value)
        if hasattr(value, "__array__"):
            return self(value.__array__())
        raise TypeError(f"a {type(value).__name__} has no counterpart in R")
