"""Reading tables and arrays through Arrow's C interface, which needs no Arrow library."""

import ctypes
import decimal
from collections.abc import Iterator
from contextlib import ExitStack
from ctypes import POINTER, byref, c_char_p, c_int, c_int64, c_void_p
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _encode, _nodes, _times
from ._nodes import NA_INTEGER, NULL, Node, strings

_Release = ctypes.CFUNCTYPE(None, c_void_p)
_Fill = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)


class _Schema(ctypes.Structure):
    pass


class _Array(ctypes.Structure):
    pass


class _Stream(ctypes.Structure):
    _fields_ = (("get_schema", _Fill), ("get_next", _Fill), ("get_last_error", ctypes.CFUNCTYPE(c_char_p, c_void_p)))


def _tail(structure: type[ctypes.Structure]) -> list[tuple[str, Any]]:
    links = [("children", POINTER(POINTER(structure))), ("dictionary", POINTER(structure))]
    return [*links, ("release", _Release), ("private_data", c_void_p)]


_Schema._fields_ = [
    *[(name, c_char_p) for name in ("format", "name", "metadata")],
    *[(name, c_int64) for name in ("flags", "n_children")],
    *_tail(_Schema),
]
_Array._fields_ = [
    *[(name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")],
    ("buffers", POINTER(c_void_p)),
    *_tail(_Array),
]
_address_in = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))

_NUMBERS = dict(zip("cCsSiIlLefg", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"], strict=True))
_UNITS = {"s": "s", "m": "ms", "u": "us", "n": "ns"}
_ORDERED = 1


class _Part(NamedTuple):
    """Some elements of one array. `hidden` marks those whose struct is null."""

    array: Any
    start: int
    length: int
    hidden: Any = False

    def buffer(self, index: int, dtype: str, start: int, count: int) -> NDArray[Any]:
        size = np.dtype(dtype).itemsize
        if not count or not self.array.buffers[index]:
            return np.zeros(count, dtype)
        memory = (ctypes.c_char * (count * size)).from_address(self.array.buffers[index] + start * size)
        return np.frombuffer(memoryview(memory), dtype)

    def values(self, dtype: str, more: int = 0) -> NDArray[Any]:
        return self.buffer(1, dtype, self.start, self.length + more)

    def bits(self, index: int) -> NDArray[np.bool_]:
        packed = self.buffer(index, "u1", 0, (self.start + self.length + 7) // 8)
        return np.unpackbits(packed, bitorder="little")[self.start : self.start + self.length].view(np.bool_)

    def missing(self) -> NDArray[np.bool_]:
        own = ~self.bits(0) if self.array.null_count and self.array.buffers[0] else np.zeros(self.length, bool)
        return np.asarray(own | self.hidden)

    def child(self, index: int, start: int, length: int, hidden: Any = False) -> "_Part":
        child = self.array.children[index].contents
        return _Part(child, child.offset + start, length, hidden)


def _whole(array: Any) -> _Part:
    return _Part(array, array.offset, array.length)


def _joined(pieces: list[NDArray[Any]], dtype: str) -> NDArray[Any]:
    """A copy, since the producer's memory is soon released."""
    return np.concatenate([np.empty(0, dtype), *pieces])


def _byte_strings(code: str, part: _Part) -> Iterator[bytes]:
    if code[0] == "v":
        # A view holds a short text itself, and otherwise says where in which buffer it is.
        views = part.values("V16")
        for view, (size, _, buffer, start) in zip(
            views.tolist(), views.view("i4").reshape(-1, 4).tolist(), strict=True
        ):
            yield view[4 : 4 + size] if size <= 12 else ctypes.string_at(part.array.buffers[2 + buffer] + start, size)
        return
    ends = part.values("i4" if code.islower() else "i8", 1)
    data, ends = part.buffer(2, "u1", int(ends[0]), int(ends[-1] - ends[0])).tobytes(), (ends - ends[0]).tolist()
    yield from (data[start:end] for start, end in pairwise(ends))


def _present_bytes(code: str, parts: list[_Part]) -> Iterator[bytes | None]:
    for part in parts:
        missing = part.missing()
        if code[0] == "v" and missing.any():
            # The view of a null may point anywhere.
            singles = (part._replace(start=part.start + index, length=1) for index in range(part.length))
            yield from (
                None if gap else next(_byte_strings(code, one)) for gap, one in zip(missing, singles, strict=True)
            )
        else:
            yield from (
                None if gap else text for gap, text in zip(missing.tolist(), _byte_strings(code, part), strict=True)
            )


def _factor(schema: Any, parts: list[_Part]) -> Node:
    levels: dict[str, int] = {}
    codes = []
    for part in parts:
        kind, labels, attributes = _column(schema.dictionary.contents, [_whole(part.array.dictionary.contents)])
        if kind != "character" and (kind != "integer" or attributes):
            raise TypeError("only an Arrow dictionary of strings or integers can become a factor")
        labels = labels if kind == "character" else [None if n == NA_INTEGER else str(n) for n in labels.tolist()]
        own = [NA_INTEGER if label is None else levels.setdefault(label, len(levels) + 1) for label in labels]
        indices = np.where(part.missing(), len(own), part.values(_NUMBERS[schema.format.decode()]).astype(np.int64))
        codes.append(np.array([*own, NA_INTEGER], np.int32)[indices])
    return _nodes.factor(_joined(codes, "i4"), levels, bool(schema.flags & _ORDERED))


def _lists(schema: Any, parts: list[_Part]) -> Node:
    code, elements = schema.format.decode(), []
    for part in parts:
        if code.startswith("+w:"):
            ends = (np.arange(part.start, part.start + part.length + 1) * int(code[3:])).tolist()
        else:
            ends = part.values("i4" if code == "+l" else "i8", 1).tolist()
        for gap, start, end in zip(part.missing(), ends, ends[1:], strict=False):
            elements.append(NULL if gap else _column(schema.children[0].contents, [part.child(0, start, end - start)]))
    return ("list", elements, {})


def _decimals(code: str, parts: list[_Part], missing: NDArray[np.bool_]) -> Node:
    _, scale, bits, *_ = [*map(int, code[2:].split(",")), 128]
    words = [word for part in parts for word in part.values(f"V{bits // 8}").tolist()]
    numbers = (decimal.Decimal(f"{int.from_bytes(word, 'little', signed=True)}e{-scale}") for word in words)
    doubles = [_nodes.NA_REAL if gap else _encode.exact_double(n) for gap, n in zip(missing, numbers, strict=True)]
    return ("double", doubles, {})


def _zone(name: str) -> str:
    if name[:1] in ("+", "-"):
        return _times.offset_name(int(name[0] + "1") * (int(name[1:3]) * 60 + int(name[3:].lstrip(":") or 0)))
    return "UTC" if name in (_times.NAIVE, "Etc/UTC") else name or _times.NAIVE


def _no_objects(value: Any) -> Node:
    raise TypeError("Arrow has no arrays of objects")


def _column(schema: Any, parts: list[_Part]) -> Node:
    code: str = schema.format.decode()
    if schema.dictionary:
        return _factor(schema, parts)
    if code == "n":
        return ("logical", [NA_INTEGER] * sum(part.length for part in parts), {})
    if code == "+s":
        fields = [schema.children[index].contents for index in range(schema.n_children)]
        columns = [
            _column(field, [part.child(index, part.start, part.length, part.missing()) for part in parts])
            for index, field in enumerate(fields)
        ]
        names = ((field.name or b"").decode() for field in fields)
        return _nodes.frame(names, columns, sum(part.length for part in parts))
    if code in ("+l", "+L") or code.startswith("+w:"):
        return _lists(schema, parts)
    if code in ("u", "U", "vu"):
        return strings(None if text is None else text.decode() for text in _present_bytes(code, parts))
    if code in ("z", "Z", "vz"):
        return ("list", [NULL if data is None else ("raw", data, {}) for data in _present_bytes(code, parts)], {})

    def numbers(dtype: str) -> NDArray[Any]:
        return _joined([part.values(dtype) for part in parts], dtype)

    if code == "b":
        values = _joined([part.bits(1) for part in parts], "?")
    elif code in _NUMBERS:
        values = numbers(_NUMBERS[code])
    elif code in ("tdD", "tdm"):
        values = (numbers("i4") if code == "tdD" else numbers("i8").view("M8[ms]")).astype("M8[D]")
    elif code[:2] in ("ts", "tD", "tt"):
        counts = numbers("i4" if code in ("tts", "ttm") else "i8").astype(np.int64)
        values = counts.view(f"{'M' if code[1] == 's' else 'm'}8[{_UNITS[code[2]]}]")
    elif not code.startswith("d:"):
        raise TypeError(f"the Arrow type {code!r}, of {(schema.name or b'').decode()!r}, has no counterpart in R")
    missing = _joined([part.missing() for part in parts], "?")
    if code.startswith("d:"):
        return _decimals(code, parts, missing)
    return _arrays.encode_flat(values, missing, _no_objects, _zone(code[4:]))


def encode(value: Any) -> Node:
    if not hasattr(value, "__arrow_c_stream__"):
        capsules = value.__arrow_c_array__()
        schema = _Schema.from_address(_address_in(capsules[0], b"arrow_schema"))
        return _column(schema, [_whole(_Array.from_address(_address_in(capsules[1], b"arrow_array")))])
    capsule = value.__arrow_c_stream__()
    address = _address_in(capsule, b"arrow_array_stream")
    stream = _Stream.from_address(address)
    with ExitStack() as releases:

        def receive(method: Any, structure: Any) -> Any:
            if method(address, byref(structure)):
                raise OSError((stream.get_last_error(address) or b"the Arrow stream failed").decode(errors="replace"))
            if not structure.release:
                return None
            releases.callback(structure.release, byref(structure))
            return structure

        schema = receive(stream.get_schema, _Schema())
        return _column(schema, [_whole(batch) for batch in iter(lambda: receive(stream.get_next, _Array()), None)])
