"""NumPy's arrays, both ways."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _scalars, _times
from ._nodes import (
    LARGEST_INTEGER,
    NA_INTEGER,
    NA_REAL,
    Decoder,
    Encoder,
    NoCounterpart,
    Node,
    classes_of,
    strings,
    texts_of,
)

Mask = NDArray[np.bool_] | None
_NOT_A_TIME = np.iinfo(np.int64).min


class Array(np.ndarray[Any, np.dtype[Any]]):
    """An array with R's names, which index it too: `estimates["wt"]`, `table["wt", "Std. Error"]`.

    What is computed or cut from it has no names.
    """

    attributes: dict[str, Any]
    """Every attribute that it had in R, but for `dim`."""

    def __array_finalize__(self, source: Any) -> None:
        self.attributes = {}

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else array if array is self else array.view(np.ndarray)

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.view(np.ndarray), self.attributes)

    @property
    def dimnames(self) -> tuple[tuple[str, ...] | None, ...]:
        """The names along each axis."""
        axes = self.attributes.get("dimnames") or [self.attributes.get("names")] + [None] * (self.ndim - 1)
        axes = axes.values() if isinstance(axes, dict) else axes
        return tuple(None if names is None else tuple(np.atleast_1d(names).tolist()) for names in axes)

    @property
    def names(self) -> tuple[str, ...] | None:
        """The names along the first axis."""
        return self.dimnames[0]

    def __getitem__(self, key: Any) -> Any:
        keys = key if isinstance(key, tuple) else (key,)
        if any(isinstance(part, str) for part in keys):
            key = tuple(self._position(axis, part) if isinstance(part, str) else part for axis, part in enumerate(keys))
        return self.view(np.ndarray)[key]

    def _position(self, axis: int, name: str) -> int:
        names = self.dimnames[axis] or ()
        if name not in names:
            raise KeyError(name)
        return names.index(name)

    def to_dict(self) -> dict[str, Any]:
        if self.names is None or len(set(self.names)) < len(self):
            raise ValueError("the elements do not each have a name of their own")
        return dict(zip(self.names, self.tolist(), strict=True))

    def to_pandas(self) -> Any:
        """A `Series`, or for a matrix a `DataFrame`."""
        import pandas

        labels = [None if names is None else list(names) for names in self.dimnames]
        make: Any = pandas.Series if self.ndim == 1 else pandas.DataFrame
        return make(self.view(np.ndarray), *labels)

    def __repr__(self) -> str:
        labels = f"names={self.names}" if self.ndim == 1 else f"dimnames={self.dimnames}"
        is_shown = any(self.dimnames) and max(self.shape) <= 100
        return f"rsub.Array({np.array2string(self.view(np.ndarray), separator=', ')}{f', {labels}' * is_shown})"


def _named(values: NDArray[Any], attributes: dict[str, Any]) -> Array:
    array = values.view(Array)
    array.attributes = attributes
    return array


def _filled(values: NDArray[Any], dtype: type, missing: Mask, filler: complex) -> NDArray[Any]:
    values = np.require(values, dtype, ["C", "A"])
    return values if missing is None or not missing.any() else np.where(missing, np.array(filler, dtype), values)


def _encode_integers(values: NDArray[Any], missing: Mask) -> Node:
    present = values if missing is None else values[~missing]
    least, most = (int(present.min()), int(present.max())) if present.size else (0, 0)
    if -LARGEST_INTEGER <= least and most <= LARGEST_INTEGER:
        return ("integer", _filled(values, np.int32, missing, NA_INTEGER), {})
    if max(-least, most) > 2**53:
        for number in present[np.abs(present.astype(np.float64)) >= 2**53].tolist():
            _scalars.exact_double(number)
    return ("double", _filled(values, np.float64, missing, NA_REAL), {})


def _to_microseconds(seconds: NDArray[np.float64]) -> NDArray[np.int64]:
    whole = np.floor(seconds)
    return whole.astype(np.int64) * 10**6 + np.rint((seconds - whole) * 1e6).astype(np.int64)


def _encode_times(values: NDArray[Any], missing: Mask, zone: str) -> Node:
    missing = np.isnat(values) if missing is None else missing | np.isnat(values)
    is_instant, (unit, _) = values.dtype.kind == "M", np.datetime_data(values.dtype)
    if is_instant and unit in ("Y", "M", "W", "D"):
        days = values.astype("M8[D]").view(np.int64)
        return ("double", _filled(days, np.float64, missing, NA_REAL), _times.date_attributes())
    if unit in ("Y", "M"):
        raise TypeError("a duration in months or years has no length in seconds")
    values = np.where(missing, np.zeros((), values.dtype), values)
    counts = values.astype("M8[us]" if is_instant else "m8[us]")
    whole, fraction = np.divmod(counts.view(np.int64), 10**6)
    seconds = whole + fraction / 1e6
    if (counts.astype(values.dtype) != values).any() or (_to_microseconds(seconds) != counts.view(np.int64)).any():
        raise _times.too_fine()
    attributes = _times.instant_attributes(zone) if is_instant else _times.duration_attributes()
    return ("double", _filled(seconds, np.float64, missing, NA_REAL), attributes)


def encode_flat(values: NDArray[Any], missing: Mask, inner: Encoder, zone: str = _times.NAIVE) -> Node:
    """An array of one dimension, with `NA` where `missing` says."""
    match values.dtype.kind:
        case "f" | "c":
            is_real = values.dtype.kind == "f"
            filler = NA_REAL if is_real else complex(NA_REAL, NA_REAL)
            narrow = _filled(values, np.float64 if is_real else np.complex128, missing, filler)
            if values.itemsize > narrow.itemsize and ((narrow != values) & ~np.isnan(narrow)).any():
                raise OverflowError("R's numbers are doubles, which cannot hold these long doubles exactly")
            return ("double", narrow, {}) if is_real else ("complex", narrow.view(np.float64), {})
        case "i" | "u":
            return _encode_integers(values, missing)
        case "b":
            return ("logical", _filled(values, np.int32, missing, NA_INTEGER), {})
        case "M" | "m":
            return _encode_times(values, missing, zone)
        case "U" | "T" | "O":
            objects = values.astype(object, copy=False)
            if hasattr(values.dtype, "na_object") and not isinstance(values.dtype.na_object, str):
                gaps = np.array([type(item) is not str for item in objects], bool)
                missing = gaps if missing is None else missing | gaps
            items = (objects if missing is None else np.where(missing, np.array(None), objects)).tolist()
            is_text = set(map(type, items)) - {type(None)} == {str} or values.dtype.kind != "O" or not items
            return strings(items) if is_text else _scalars.sequence(items, inner)
    raise TypeError(f"an array of {values.dtype} has no counterpart in R")


def encode(array: NDArray[Any], inner: Encoder) -> Node:
    masked = type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray)
    missing = np.ma.getmaskarray(array).ravel("F") if masked else None
    kind, data, attributes = encode_flat(np.asarray(array).ravel("F"), missing, inner)
    own = array.attributes if isinstance(array, Array) else {}
    shape: dict[str, Node] = {"dim": ("integer", list(array.shape), {})} if array.ndim > 1 or "dimnames" in own else {}
    return (kind, data, shape | attributes | {name: inner(value) for name, value in own.items()})


def _decode_times(values: NDArray[Any], attributes: dict[str, Node], missing: Mask) -> NDArray[Any]:
    classes, numbers = classes_of(attributes), values.astype(np.float64, copy=False)
    missing = np.isnan(numbers) if missing is None else missing
    numbers = np.where(missing, 0.0, numbers)
    if "difftime" in classes:
        numbers = numbers * _times.UNIT_SECONDS.get("".join(texts_of(attributes, "units")), np.nan)
    if not (np.abs(numbers) < 9e12).all():
        raise NoCounterpart
    counts = np.floor(numbers).astype(np.int64) if "Date" in classes else _to_microseconds(numbers)
    counts[missing] = _NOT_A_TIME
    return counts.view("M8[D]" if "Date" in classes else "m8[us]" if "difftime" in classes else "M8[us]")


def decode_flat(node: Node) -> tuple[NDArray[Any], Mask]:
    """An atomic vector's elements, and which are missing if their type has no value of its own for that."""
    kind, data, attributes = node
    if kind == "character":
        texts = np.empty(len(data), object)
        texts[:] = data
        return texts, None
    if kind == "raw":
        return np.frombuffer(data, np.uint8).copy(), None
    values: NDArray[Any] = np.asarray(data, np.int32 if kind in ("logical", "integer") else np.float64)
    classes = classes_of(attributes)
    if kind == "complex":
        return values.view(np.complex128), None
    missing: Mask = None
    if kind == "double" and "integer64" in classes:
        values = values.view(np.int64)
    if values.dtype.kind == "i" and values.size and values.min() == np.iinfo(values.dtype).min:
        missing = values == np.iinfo(values.dtype).min
    if {"Date", "POSIXct", "difftime"}.intersection(classes):
        return _decode_times(values, attributes, missing), None
    return (values != 0 if kind == "logical" else values), missing


def decode(node: Node, inner: Decoder, scalars: bool) -> Any:
    values, missing = decode_flat(node)
    attributes = node[2]
    if not attributes and missing is None:
        return values.item() if scalars and len(values) == 1 else values
    shape = tuple(np.asarray(attributes["dim"][1])) if "dim" in attributes else values.shape
    spent = ("dim", "class", "tzone", "units") if values.dtype.kind in "Mm" else ("dim", "class")
    others = {name: inner(value) for name, value in attributes.items() if name not in (*spent, ".S3Class")}
    if missing is not None and not others:
        return np.ma.MaskedArray(values, missing).reshape(shape, order="F")
    if missing is not None:
        values = np.where(missing, np.array(None), values.astype(object))
    values = values.reshape(shape, order="F")
    return _named(values, others) if others else values


def decode_plain(node: Node, dtype: Any) -> NDArray[Any]:
    """For `numpy.asarray`, which has no masks: `NA` is NaN among numbers that a double holds, and otherwise `None`."""
    values, missing = decode_flat(node)
    attributes = node[2]
    if "factor" in classes_of(attributes):
        values = np.array([None, *texts_of(attributes, "levels")], object)[_filled(values, np.int32, missing, 0)]
    elif missing is not None:
        values = np.where(missing, np.array(np.nan if values.dtype == np.int32 else None), values)
    if dtype is not None and np.dtype(dtype).kind not in "fcMmO":
        has_gaps = any(item is None for item in values) if values.dtype == object else np.isnan(values).any()
        if has_gaps:
            raise ValueError(f"an array of {np.dtype(dtype)} cannot hold NA")
    shape = tuple(np.asarray(attributes["dim"][1])) if "dim" in attributes else values.shape
    return np.array(values.reshape(shape, order="F"), dtype)
