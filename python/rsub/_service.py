"""A prepared runtime that calls functions by their code, as pools and portable functions need."""

import os
import pickle
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

from . import _decode
from ._objects import RFunction
from ._runtime import Folders, Runtime

_MOST_FUNCTIONS = 256


class Recipe(NamedTuple):
    """How to prepare a runtime. It pickles, and equal recipes give runtimes that start alike."""

    setup: str
    variables: bytes
    libraries: tuple[str, ...]
    memory_limit: int | None

    @classmethod
    def of(cls, setup: str, variables: Mapping[str, Any] | None, libraries: Folders, limit: int | None) -> "Recipe":
        folders = [libraries] if isinstance(libraries, (str, os.PathLike)) else libraries
        return cls(setup, pickle.dumps(dict(variables or {})), tuple(os.fsdecode(folder) for folder in folders), limit)


class Service:
    def __init__(self, recipe: Recipe) -> None:
        self.runtime = Runtime(libraries=recipe.libraries, memory_limit=recipe.memory_limit)
        self._functions: dict[str, RFunction] = {}
        for name, value in pickle.loads(recipe.variables).items():
            self.runtime[name] = value
        self.runtime.object(recipe.setup)

    def _function(self, code: str) -> RFunction:
        if code not in self._functions:
            function = self.runtime.object(code)
            if not isinstance(function, RFunction):
                raise TypeError(f"{code!r} is not a function in R, but of type {function.type}")
            if (name := code.rpartition(":")[2]).replace(".", "_").isidentifier():
                function.__name__ = name
            if len(self._functions) == _MOST_FUNCTIONS:
                self._functions.clear()
            self._functions[code] = function
        return self._functions[code]

    def call(self, code: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], timeout: float | None) -> Any:
        """Objects in the result are copies, which outlive the runtime."""
        with nullcontext() if timeout is None else self.runtime.deadline(timeout):
            node = self._function(code)._call(args, kwargs, "data")
        return _decode.decode(node, lambda part: self.runtime._object(part)._detached())
