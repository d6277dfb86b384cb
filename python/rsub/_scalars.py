"""Python's scalars, and sequences of them, as vectors."""

import datetime as dt
import math
import sys
from collections.abc import Sequence
from typing import Any

from . import _times
from ._nodes import LARGEST_INTEGER, NA_INTEGER, NA_REAL, Encoder, Node, strings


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
