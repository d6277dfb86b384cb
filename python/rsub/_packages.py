"""R packages as Python modules."""

from collections.abc import Iterable
from types import ModuleType
from typing import Any

from ._encode import Encoding
from ._nodes import python_name
from ._objects import RFunction
from ._session import Session

_EXPORTS = """function(ns) if (is.null(ns)) character() else
    c(getNamespaceExports(ns), if (!isBaseNamespace(ns)) names(getNamespaceInfo(ns, "lazydata")))"""


def _spellings(names: Iterable[str]) -> dict[str, str]:
    """Each name by its spelling in Python. One that needs no change wins over one that does."""
    return {python_name(name): name for name in sorted(names, key=lambda name: (python_name(name) == name, name))}


class Routines:
    """A package's C and Fortran routines. They trust their arguments, so a wrong one can crash the process."""

    def __init__(self, session: Session, package: str) -> None:
        self._session, self._package = session, package

    def __dir__(self) -> list[str]:
        return list(self._session.run(("routine names", self._package, {}), None, "data")[1])

    def __getitem__(self, name: str) -> Any:
        session = self._session

        def routine(*args: Any, **kwargs: Any) -> Any:
            encode = Encoding(session)
            pairs = [(key, encode(value)) for key, value in [*(("", arg) for arg in args), *kwargs.items()]]
            return session.decode(session.run(("routine", (self._package, name, pairs), {}), None, "data"))

        routine.__name__ = routine.__qualname__ = name
        return routine

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or not (found := _spellings(dir(self)).get(name)):
            raise AttributeError(f"no routine is registered as {name!r}; routines[NAME] finds one by its symbol")
        return self.__dict__.setdefault(name, self[found])


class Package(ModuleType):
    """A package's exports and data sets. `stats.t_test` is `stats["t.test"]`."""

    routines: Routines

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(name, f"The R package {name}.")
        self._session, self.routines = session, Routines(session, name)
        if name == "base":
            self._namespace = session.object(session.evaluate(".BaseNamespaceEnv", {}, "object"))
        else:
            self._namespace = session.object(session.run(("namespace", name, {}), None, "object"))
        self._exports = frozenset(session.texts(_EXPORTS, self._namespace))
        self._names = _spellings(self._exports)

    def __dir__(self) -> list[str]:
        return ["routines", *(name for name in self._names if name.isidentifier() and not name.startswith("__"))]

    def __getitem__(self, name: str) -> Any:
        if name not in self._exports:
            raise KeyError(name)
        value = self._session.apply("function(ns, name) getExportedValue(ns, name)", self._namespace, name)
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
