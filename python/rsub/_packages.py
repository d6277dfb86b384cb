"""R packages as Python modules."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ._objects import RFunction, python_name

if TYPE_CHECKING:
    from ._runtime import Runtime

_EXPORTS = """function(ns) if (is.null(ns)) character() else
    c(getNamespaceExports(ns), if (!isBaseNamespace(ns)) names(getNamespaceInfo(ns, "lazydata")))"""


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name by its spelling in Python. One that needs no change wins over one that does."""
    return {python_name(name): name for name in sorted(names, key=lambda name: (python_name(name) == name, name))}


class Routines:
    """A package's C and Fortran routines. They trust their arguments, so a wrong one can crash the process."""

    def __init__(self, runtime: Runtime, package: str) -> None:
        self._runtime, self._package = runtime, package

    def __dir__(self) -> list[str]:
        return list(self._runtime._run(("routine names", self._package, {}), None, "data")[1])

    def __getitem__(self, name: str) -> Any:
        runtime = self._runtime

        def routine(*args: Any, **kwargs: Any) -> Any:
            pairs = [(key, runtime._encode(value)) for key, value in [*(("", arg) for arg in args), *kwargs.items()]]
            return runtime._decode(runtime._run(("routine", (self._package, name, pairs), {}), None, "data"))

        routine.__name__ = routine.__qualname__ = name
        return routine

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or not (found := _spellings(dir(self)).get(name)):
            raise AttributeError(f"no routine is registered as {name!r}; routines[NAME] finds one by its symbol")
        return self.__dict__.setdefault(name, self[found])


class Package(ModuleType):
    """A package's exports and data sets. `stats.t_test` is `stats["t.test"]`."""

    routines: Routines

    def __init__(self, runtime: Runtime, name: str) -> None:
        super().__init__(name, f"The R package {name}.")
        self._runtime, self.routines = runtime, Routines(runtime, name)
        if name == "base":
            self._namespace = runtime.object(".BaseNamespaceEnv")
        else:
            self._namespace = runtime._object(runtime._run(("namespace", name, {}), None, "object"))
        self._exports = frozenset(runtime._texts(_EXPORTS, self._namespace))
        self._names = _spellings(self._exports)

    def __dir__(self) -> list[str]:
        return ["routines", *(name for name in self._names if name.isidentifier() and not name.startswith("__"))]

    def __getitem__(self, name: str) -> Any:
        if name not in self._exports:
            raise KeyError(name)
        value = self._runtime._apply("function(ns, name) getExportedValue(ns, name)", self._namespace, name)
        if isinstance(value, RFunction):
            value.__name__, value.__doc__ = name, f"The R function {self.__name__}::{name}."
        return value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self._names:
            raise AttributeError(f"the R package {self.__name__} exports no {name!r}", name=name, obj=self)
        value = self[self._names[name]]
        if isinstance(value, RFunction):
            setattr(self, name, value)
        return value

    def __repr__(self) -> str:
        return f"<R package {self.__name__}>"
