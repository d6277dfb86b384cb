"""Python's values as nodes. NumPy and pandas are imported only once one of their values is met."""

from __future__ import annotations

import datetime as dt
import math
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _times
from ._nodes import LARGEST_INTEGER, NA_INTEGER, NA_REAL, NULL, Formula, List, Node, strings
from ._objects import Object

if TYPE_CHECKING:
    from ._runtime import Runtime

Encoder = Callable[[Any], Node]


def exact_double(number: Any) -> float:
    """An int, float or Decimal as a double. A Decimal must read back as it is written."""
    if isinstance(number, float):
        return number
    double = float(number)
    is_kept = (
        math.isnan(double) or double == number or not isinstance(number, int) and type(number)(repr(double)) == number
    )
    if not is_kept:
        raise OverflowError(f"R's numbers are doubles, which cannot hold {number} exactly: pass a str or a float")
    return double


def _family(value: object) -> str | None:
    """Scalars of one family can share a vector."""
    for family, types in _FAMILIES:
        if isinstance(value, types):
            return family
    decimal = sys.modules.get("decimal")
    return "number" if decimal and isinstance(value, decimal.Decimal) else None


_FAMILIES: list[tuple[str, type | tuple[type, ...]]] = [
    ("logical", bool),
    ("number", (int, float, complex)),
    ("text", str),
    ("instant", dt.datetime),
    ("date", dt.date),
    ("duration", dt.timedelta),
]


def _numbers(values: Sequence[Any]) -> Node:
    present = [value for value in values if value is not None]
    if all(isinstance(value, int) and abs(value) <= LARGEST_INTEGER for value in present):
        return ("integer", [NA_INTEGER if value is None else value for value in values], {})
    if not any(isinstance(value, complex) for value in present):
        return ("double", [NA_REAL if value is None else exact_double(value) for value in values], {})
    pairs = ((NA_REAL, NA_REAL) if value is None else (value.real, value.imag) for value in values)
    return ("complex", [exact_double(part) for pair in pairs for part in pair], {})


def _plain(value: Any) -> Any:
    """A scalar of NumPy's or a missing value of pandas's as Python's own."""
    if type(value) in (float, int, str, bool):
        return value
    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if numpy and isinstance(value, numpy.generic) and value.dtype.kind in "biufcU":
        return value.item()
    return None if pandas and (value is pandas.NA or value is pandas.NaT) else value


def vector(values: Sequence[Any]) -> Node | None:
    """Scalars of one family as a vector, with `NA` for `None`."""
    values = [_plain(value) for value in values]
    families = {_family(example) for example in {type(value): value for value in values if value is not None}.values()}
    if len(families) > 1:
        return None
    match families.pop() if families else "logical":
        case "logical":
            return ("logical", [NA_INTEGER if value is None else int(value) for value in values], {})
        case "number":
            return _numbers(values)
        case "text":
            return strings(values)
        case "instant":
            return _times.encode_instants(values)
        case "date":
            return _times.encode_dates(values)
        case "duration":
            return _times.encode_durations(values)
    return None


def sequence(values: Sequence[Any], encode: Encoder) -> Node:
    return (vector(values) if values else None) or ("list", [encode(value) for value in values], {})


def encode(value: Any, runtime: Runtime) -> Node:
    if value is None:
        return NULL
    if type(value) is float:
        return ("double", [value], {})
    if type(value) is str:
        return ("character", [value], {})
    if isinstance(value, Object):
        return value._node(runtime)

    def inner(part: Any) -> Node:
        return encode(part, runtime)

    numpy, pandas = sys.modules.get("numpy"), sys.modules.get("pandas")
    if pandas and isinstance(
        value, (pandas.DataFrame, pandas.Series, pandas.Index, pandas.api.extensions.ExtensionArray)
    ):
        from . import _frames

        return _frames.encode(value, inner)
    if numpy and isinstance(value, (numpy.ndarray, numpy.datetime64, numpy.timedelta64)):
        from . import _arrays

        return _arrays.encode(numpy.asanyarray(value), inner)
    return vector([value]) or _encode_compound(value, inner, runtime)


def _encode_compound(value: Any, inner: Encoder, runtime: Runtime) -> Node:
    if isinstance(value, Formula):
        return ("formula", value.text, {})
    if isinstance(value, (bytes, bytearray)):
        return ("raw", bytes(value), {})
    if isinstance(value, os.PathLike):
        return strings([os.fsdecode(value)])
    if isinstance(value, List):
        return ("list", [inner(part) for part in value], {})
    if isinstance(value, (list, tuple, range)):
        return sequence(value, inner)
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("the keys of a dict that goes to R must be strings")
        return ("list", [inner(part) for part in value.values()], {"names": strings(value)})
    if hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__"):
        from . import _arrow_import

        return _arrow_import.encode(value)
    if callable(value):
        return runtime._callback(value)
    if hasattr(value, "__array__"):
        return inner(value.__array__())
    raise TypeError(f"a {type(value).__name__} has no counterpart in R")
