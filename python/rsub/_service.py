"""A prepared runtime that calls functions by their code, as pools and portable functions need."""

import os
import pickle
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

from ._nodes import NULL
from ._objects import Object, RFunction
from ._runtime import Runtime
from ._session import Folders

_MOST_FUNCTIONS = 256
_IF_CHANGED = """function(code, known) {
    now <- eval(code, globalenv())
    if (!identical(now, known, ignore.srcref = FALSE)) list(now)
}"""


class Recipe(NamedTuple):
    """How to prepare a runtime. It pickles, and equal recipes give runtimes that start alike."""

    setup: str
    variables: bytes
    libraries: tuple[str, ...]
    memory_limit: int | None
    scalars: bool = True

    @classmethod
    def of(
        cls, setup: str, variables: Mapping[str, Any] | None, libraries: Folders, limit: int | None, scalars: bool
    ) -> "Recipe":
        folders = tuple(map(os.fsdecode, [libraries] if isinstance(libraries, (str, os.PathLike)) else libraries))
        return cls(setup, pickle.dumps(dict(variables or {})), folders, limit, scalars)


class Service:
    def __init__(self, recipe: Recipe) -> None:
        self.runtime = Runtime(libraries=recipe.libraries, memory_limit=recipe.memory_limit, scalars=recipe.scalars)
        self._functions: dict[str, tuple[Object, RFunction | None]] = {}
        """Each piece of code as it was parsed, and the function that it last gave."""
        try:
            for name, value in pickle.loads(recipe.variables).items():
                self.runtime[name] = value
            self.runtime.object(recipe.setup)
        except BaseException:
            self.runtime.close()
            raise

    def _function(self, code: str) -> RFunction:
        """What the code gives now. An unchanged function is kept, with what has been learnt about it."""
        session = self.runtime._session
        if code not in self._functions:
            if len(self._functions) == _MOST_FUNCTIONS:
                self._functions.clear()
            self._functions[code] = (session.object(session.run(("code", code, {}), None, "object")), None)
        parsed, known = self._functions[code]
        _, changed, _ = session.ask(_IF_CHANGED, parsed, known)
        if known and not changed:
            return known
        function = session.object(changed[0] if changed else NULL)
        if not isinstance(function, RFunction):
            raise TypeError(f"{code!r} is not a function in R, but of type {function.type}")
        if (name := code.rpartition(":")[2]).replace(".", "_").isidentifier():
            function.__name__ = name
        self._functions[code] = (parsed, function)
        return function

    def call(self, code: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], timeout: float | None) -> Any:
        """Objects in the result are copies, which outlive the runtime."""
        with nullcontext() if timeout is None else self.runtime.deadline(timeout):
            return self._function(code)._value(args, kwargs, Object._detached)
