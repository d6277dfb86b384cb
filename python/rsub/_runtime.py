"""An independent R."""

from __future__ import annotations

import builtins
import codecs
import functools
import math
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from . import _decode, _encode
from ._errors import RError, warn
from ._nodes import ATOMIC, Node, strings
from ._objects import Object, RFunction, python_name
from ._packages import Package
from .lib._native import Engine

Folders = Iterable[str | os.PathLike[str]] | str | os.PathLike[str]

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


class Runtime:
    """An independent R, with its own variables, packages and random stream.

    Any thread may use it, one call at a time, and other threads run meanwhile. `libraries` are folders to search for
    packages before the usual ones. `memory_limit` is the most bytes that R's heap may take.
    """

    def __init__(self, *, libraries: Folders = (), memory_limit: int | None = None) -> None:
        self._engine = Engine(_writer(), memory_limit)
        self._finalizer = weakref.finalize(self, self._engine.close, True)
        # These hold nodes and not objects, which would refer back here and put off the closing of a forgotten runtime.
        self._functions: dict[str, Node] = {}
        self._packages: weakref.WeakValueDictionary[str, Package] = weakref.WeakValueDictionary()
        folders = [libraries] if isinstance(libraries, (str, os.PathLike)) else list(libraries)
        for folder in folders:
            if not os.path.isdir(folder):
                raise FileNotFoundError(f"the library {os.fspath(folder)!r} is not a folder")
        if folders:
            self.eval(".libPaths(c(folders, .libPaths())); NULL", folders=list(map(os.path.abspath, folders)))

    def eval(self, code: str, /, **variables: Any) -> Any:
        """Runs R code and gives its last value. The code sees `variables`, and whatever else it assigns is global."""
        return self._decode(self._evaluate(code, variables, "data"))

    def object(self, code: str, /, **variables: Any) -> Object:
        """As `eval`, but leaves the value in R."""
        return self._object(self._evaluate(code, variables, "object"))

    def package(self, name: str | os.PathLike[str]) -> Package:
        """Loads a package by its name or folder, or a lone `.so` file."""
        name = os.fspath(name)
        if (package := self._packages.get(name)) is None:
            package = self._packages[name] = Package(self, name)
        return package

    def __getitem__(self, name: str) -> Any:
        """A variable, as R code would find it."""
        if name not in self:
            raise KeyError(name)
        return self._decode(self._run(("symbol", name, {}), {}, "data"))

    def __contains__(self, name: str) -> bool:
        return bool(name) and self._apply("function(name) exists(name, globalenv())", name)

    def __setitem__(self, name: str, value: Any) -> None:
        """Sets a global variable."""
        self._apply("function(name, value) { assign(name, value, globalenv()); NULL }", name, value)

    def __delitem__(self, name: str) -> None:
        if not self._apply("function(name) exists(name, globalenv(), inherits = FALSE)", name):
            raise KeyError(name)
        self._apply("function(name) rm(list = name, envir = globalenv())", name)

    def set_seed(self, seed: int) -> None:
        self._apply("function(seed) set.seed(seed)", seed)

    @contextmanager
    def deadline(self, seconds: float) -> Iterator[None]:
        """Within this block, calls that go on past that many seconds from now raise `TimeoutError`.

        It holds for this thread or task alone, and counts the time spent waiting for other threads.
        """
        if math.isnan(seconds):
            raise ValueError("a deadline cannot be NaN")
        deadlines = _deadlines.get() or {}
        end = min(time.monotonic() + seconds, deadlines.get(self._engine, math.inf))
        token = _deadlines.set({**deadlines, self._engine: end})
        try:
            yield
        finally:
            _deadlines.reset(token)

    def interrupt(self) -> None:
        """Makes the call that another thread is running, if any, raise `InterruptedError`."""
        self._engine.interrupt()

    def close(self) -> None:
        """Waits for any running call, and frees everything. Arrays that it gave stay valid, and objects do not."""
        self._engine.close(False)
        self._finalizer.detach()

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: builtins.object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a Runtime cannot be pickled: rsub.Function can, and opens one where it lands")

    def _run(self, code: Node, variables: dict[str, Node] | None, form: str) -> Node:
        deadlines, seconds = _deadlines.get(), None
        if deadlines and self._engine in deadlines:
            seconds = deadlines[self._engine] - time.monotonic()
        is_main_thread = threading.get_ident() == threading.main_thread().ident
        node, warnings, failure = self._engine.run(code, variables, form, seconds, is_main_thread)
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

    def _evaluate(self, code: str, variables: Mapping[str, Any], form: str) -> Node:
        return self._run(("code", code, {}), {name: self._encode(value) for name, value in variables.items()}, form)

    def _call(self, function: Object, name: str, args: Iterable[Any], named: Mapping[str, Any], form: str) -> Node:
        """Calls a function as R code would, with variables for large values. Models keep and print their calls."""
        arguments = [*(("", value) for value in args), *named.items()]
        variables = {name: function._node(self)}
        parts: list[Node] = [("symbol", name, {})]
        # A model looks for `weights` from its formula's environment, and one made elsewhere cannot see these variables.
        has_foreign_formula = any(isinstance(value, Object) and "formula" in value.classes for _, value in arguments)
        for position, (key, value) in enumerate(arguments, 1):
            kind, data, attributes = node = self._encode(value)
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
        return self._run(("call", parts, names), variables, form)

    def _function(self, code: str) -> RFunction:
        """The function that `code` gives. It is evaluated once, in a scope where base's names cannot be hidden."""
        if code not in self._functions:
            self._functions[code] = self._evaluate(f"base::local({code}, base::baseenv())", {}, "object")
        function = self._object(self._functions[code])
        assert isinstance(function, RFunction)
        return function

    def _apply(self, code: str, *args: Any) -> Any:
        return self._decode(self._call(self._function(code), "py_function", args, {}, "data"))

    def _texts(self, code: str, *args: Any) -> list[str]:
        return list(self._call(self._function(code), "py_function", args, {}, "data")[1])

    def _encode(self, value: Any) -> Node:
        return _encode.encode(value, self)

    def _decode(self, node: Node) -> Any:
        return _decode.decode(node, self._object)

    def _object(self, node: Node) -> Object:
        handle = (node if node[0] == "object" else self._run(_decode.sendable(node), None, "object"))[1]
        kind = RFunction if handle.type_name in ("closure", "builtin", "special") else Object
        return kind(handle.type_name, tuple(handle.classes), (self, handle))

    def _callback(self, function: Callable[..., Any]) -> Node:
        # R holds the callback out of the cycle collector's sight, so it must not hold the runtime.
        this = weakref.proxy(self)

        def call(names: list[str], nodes: list[Node]) -> Node:
            values = [this._decode(node) for node in nodes]
            args = [value for name, value in zip(names, values, strict=True) if not name]
            kwargs = {python_name(name): value for name, value in zip(names, values, strict=True) if name}
            node: Node = this._encode(function(*args, **kwargs))
            return node

        return ("callback", call, {})

    @contextmanager
    def _capturing(self) -> Iterator[list[bytes]]:
        printed: list[bytes] = []
        token = _printed.set(printed)
        try:
            yield printed
        finally:
            _printed.reset(token)


@functools.cache
def spare_runtime() -> Runtime:
    """Where an object that was unpickled is indexed and printed."""
    return Runtime()


os.register_at_fork(after_in_child=spare_runtime.cache_clear)
