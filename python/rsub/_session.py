"""Calls of one runtime, in nodes and in Python's values. `Runtime`, objects and packages are built on this."""

import codecs
import math
import os
import re
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from ._decode import Decoding, sendable
from ._encode import Encoding, Reference
from ._errors import RError, warn
from ._nodes import ATOMIC, Node, python_name, strings
from .lib._native import Engine, Handle

Folders = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

_SPARSE_CLASS = re.compile("[dln][gst][CRT]Matrix|[dln]diMatrix")
_LONGEST_LITERAL = 20
_deadlines: ContextVar[Mapping[Engine, float] | None] = ContextVar("deadlines", default=None)
_printed: ContextVar[list[bytes] | None] = ContextVar("printed", default=None)


def _writer() -> Callable[[bytes, bool], None]:
    # Native code may print a character in two halves.
    decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in range(2)]

    def write(data: bytes, is_message: bool) -> None:
        if not is_message and (printed := _printed.get()) is not None:
            printed.append(data)
        elif stream := sys.stderr if is_message else sys.stdout:
            stream.write(decoders[is_message].decode(data))

    return write


def _exception(failure: BaseException | tuple[str, str, list[str], str | None, list[str]]) -> BaseException:
    if isinstance(failure, BaseException):
        return failure
    kind, message, classes, call, traceback = failure
    if kind == "failed":
        return RError(message, classes, call, traceback)
    return TimeoutError(message) if kind == "timed out" else InterruptedError(message)


class Session:
    """`wrap` makes the Python object for a value that stays in R."""

    def __init__(
        self, wrap: Callable[["Session", Handle], Any], memory_limit: int | None = None, scalars: bool = True
    ) -> None:
        self.engine, self._wrap, self._scalars = Engine(_writer(), memory_limit), wrap, scalars
        self._finalizer = weakref.finalize(self, self.engine.close, True)
        # These are nodes and not objects, which would refer back here and put off the closing of a forgotten runtime.
        self._functions: dict[str, Node] = {}

    def close(self) -> None:
        self.engine.close(False)
        self._finalizer.detach()

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        if math.isnan(seconds):
            raise ValueError("a deadline cannot be NaN")
        deadlines = _deadlines.get() or {}
        end = min(time.monotonic() + seconds, deadlines.get(self.engine, math.inf))
        token = _deadlines.set({**deadlines, self.engine: end})
        try:
            yield
        finally:
            _deadlines.reset(token)

    def run(self, code: Node, variables: dict[str, Node] | None, form: str) -> Node:
        deadlines, seconds = _deadlines.get(), None
        if deadlines and self.engine in deadlines:
            seconds = deadlines[self.engine] - time.monotonic()
        is_main_thread = threading.get_ident() == threading.main_thread().ident
        node, warnings, failure = self.engine.run(code, variables, form, seconds, is_main_thread)
        if warnings:
            warn(warnings)
        if node is None:
            assert failure is not None
            try:
                raise _exception(failure)
            finally:
                # An exception that its own frame refers to would wait for the cycle collector.
                del failure
        return node

    def evaluate(self, code: str, variables: Mapping[str, Any], form: str, encode: Encoding | None = None) -> Node:
        encode = encode or Encoding(self)
        return self.run(("code", code, {}), {name: encode(value) for name, value in variables.items()}, form)

    def call(
        self, function: Node, name: str, args: Iterable[Any], named: Mapping[str, Any], form: str, encode: Encoding
    ) -> Node:
        """Calls a function as R code would, with variables for large values. Models keep and print their calls."""
        arguments = [*(("", value) for value in args), *named.items()]
        variables = {name: function}
        parts: list[Node] = [("symbol", name, {})]
        # A model looks for `weights` from its formula's environment, and one made elsewhere cannot see these variables.
        has_foreign_formula = any(isinstance(value, Reference) and "formula" in value.classes for _, value in arguments)
        for position, (key, value) in enumerate(arguments, 1):
            kind, data, attributes = node = encode(value)
            if kind == "formula":
                parts.append(("formula code", data, {}))
            elif (
                kind == "NULL"
                or kind in ATOMIC
                and (has_foreign_formula or not attributes and len(data) <= _LONGEST_LITERAL)
            ):
                parts.append(node)
            else:
                variables[f"py_{key or position}"] = node
                parts.append(("symbol", f"py_{key or position}", {}))
        names = {"names": strings(["", *(key for key, _ in arguments)])} if named else {}
        return self.run(("call", parts, names), variables, form)

    def _function(self, code: str) -> Node:
        """The function that `code` gives. It is evaluated once, in a scope where base's names cannot be hidden."""
        if code not in self._functions:
            self._functions[code] = self.evaluate(f"base::local({code}, base::.BaseNamespaceEnv)", {}, "object")
        return self._functions[code]

    def ask(self, code: str, *args: Any) -> Node:
        """What the function in `code` gives for these values."""
        return self.call(self._function(code), "py_function", args, {}, "data", Encoding(self))

    def apply(self, code: str, *args: Any) -> Any:
        return self.decode(self.ask(code, *args))

    def texts(self, code: str, *args: Any) -> list[str]:
        return list(self.ask(code, *args)[1])

    def holds(self, code: str, *args: Any) -> bool:
        return bool(self.ask(code, *args)[1] == [1])

    def make(self, code: str, *parts: Node) -> Node:
        """What the function in `code` makes of these nodes, left in R."""
        return self.run(("call", [self._function(code), *parts], {}), {}, "object")

    def object(self, node: Node) -> Any:
        return self._wrap(self, (node if node[0] == "object" else self.run(sendable(node), None, "object"))[1])

    def decode(self, node: Node, indexes: Sequence[Any] = (), finish: Callable[[Any], Any] | None = None) -> Any:
        """`finish` is applied to each object in the value."""

        def as_object(part: Node) -> Any:
            value = self.object(part)
            if (matrix := self.sparse(value)) is not None:
                return matrix
            return finish(value) if finish else value

        return Decoding(as_object, self._scalars, indexes)(node)

    def sparse(self, value: Reference) -> Any:
        """One of the Matrix package's sparse matrices as SciPy's. `None` for anything else, or if SciPy is absent."""
        if len(value.classes) != 1 or not _SPARSE_CLASS.fullmatch(value.classes[0]):
            return None
        try:
            from . import _sparse
        except ModuleNotFoundError as absent:
            if absent.name not in ("scipy", "scipy.sparse"):
                raise
            return None
        return _sparse.decode(self.ask(_sparse.TO_PARTS, value)[1])

    def callback(self, function: Callable[..., Any]) -> Node:
        # R holds the callback out of the cycle collector's sight, so it must not hold the runtime.
        reference = weakref.ref(self)

        def call(names: list[str], nodes: list[Node]) -> Node:
            this = reference()
            if this is None:
                raise RuntimeError("the runtime is closed")
            values = [this.decode(node) for node in nodes]
            args = [value for name, value in zip(names, values, strict=True) if not name]
            kwargs = {python_name(name): value for name, value in zip(names, values, strict=True) if name}
            return Encoding(this)(function(*args, **kwargs))

        return ("callback", call, {})

    @contextmanager
    def capturing(self) -> Iterator[list[bytes]]:
        printed: list[bytes] = []
        token = _printed.set(printed)
        try:
            yield printed
        finally:
            _printed.reset(token)
