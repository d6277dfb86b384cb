"""An independent R."""

import builtins
import os
import weakref
from contextlib import AbstractContextManager
from typing import Any, Self

from ._encode import Encoding
from ._objects import Object, wrap
from ._packages import Package
from ._pictures import Format, Picture, drawing
from ._session import Folders, Session


class Runtime:
    """An independent R, with its own variables, packages and random stream.

    Any thread may use it, one call at a time, and other threads run meanwhile. `libraries` are folders to search for
    packages before the usual ones. `memory_limit` is the most bytes that R's heap may take. Unless `scalars`, a
    vector of one element comes back as an array, like any other.
    """

    def __init__(self, *, libraries: Folders = (), memory_limit: int | None = None, scalars: bool = True) -> None:
        self._session = Session(wrap, memory_limit, scalars)
        self._packages: weakref.WeakValueDictionary[str, Package] = weakref.WeakValueDictionary()
        folders = [libraries] if isinstance(libraries, (str, os.PathLike)) else list(libraries)
        for folder in folders:
            if not os.path.isdir(folder):
                raise FileNotFoundError(f"the library {os.fspath(folder)!r} is not a folder")
        if folders:
            self.eval(".libPaths(c(folders, .libPaths())); NULL", folders=list(map(os.path.abspath, folders)))

    def eval(self, code: str, /, **variables: Any) -> Any:
        """Runs R code and gives its last value. The code sees `variables`, and whatever else it assigns is global."""
        encode = Encoding(self._session)
        return self._session.decode(self._session.evaluate(code, variables, "data", encode), encode.indexes)

    def source(self, path: str | os.PathLike[str]) -> None:
        """Runs a file of R code in the global environment, as R's `source` does."""
        if not os.path.exists(path):
            raise FileNotFoundError(f"there is no file {os.fspath(path)!r}")
        self._session.ask("function(path) { source(path); NULL }", os.path.abspath(path))

    def object(self, code: str, /, **variables: Any) -> Object:
        """As `eval`, but leaves the value in R."""
        value: Object = self._session.object(self._session.evaluate(code, variables, "object"))
        return value

    def package(self, name: str | os.PathLike[str]) -> Package:
        """Loads a package by its name or folder, or a lone `.so` file."""
        name = os.fspath(name)
        if (package := self._packages.get(name)) is None:
            package = self._packages[name] = Package(self._session, name)
        return package

    def __getitem__(self, name: str) -> Any:
        """A variable, as R code would find it."""
        if name not in self:
            raise KeyError(name)
        return self._session.decode(self._session.run(("symbol", name, {}), {}, "data"))

    def __contains__(self, name: str) -> bool:
        return bool(name) and self._session.holds("function(name) exists(name, globalenv())", name)

    def __setitem__(self, name: str, value: Any) -> None:
        """Sets a global variable."""
        self._session.ask("function(name, value) { assign(name, value, globalenv()); NULL }", name, value)

    def __delitem__(self, name: str) -> None:
        if not self._session.holds("function(name) exists(name, globalenv(), inherits = FALSE)", name):
            raise KeyError(name)
        self._session.ask("function(name) rm(list = name, envir = globalenv())", name)

    def set_seed(self, seed: int) -> None:
        self._session.ask("function(seed) set.seed(seed)", seed)

    def deadline(self, seconds: float) -> AbstractContextManager[None]:
        """Within this block, calls that go on past that many seconds from now raise `TimeoutError`.

        It holds for this thread or task alone, and counts the time spent waiting for other threads.
        """
        return self._session.deadline(seconds)

    def picture(
        self, format: Format = "png", *, width: float = 7, height: float = 5, dpi: float = 96
    ) -> AbstractContextManager[Picture]:
        """Collects what R draws within this block, from any thread. Sizes are in inches, and `dpi` is for PNG."""
        return drawing(self._session, format, width, height, dpi)

    def interrupt(self) -> None:
        """Makes the call that another thread is running, if any, raise `InterruptedError`."""
        self._session.engine.interrupt()

    def close(self) -> None:
        """Waits for any running call, and frees everything. Arrays that it gave stay valid, and objects do not."""
        self._session.close()

    @property
    def closed(self) -> bool:
        return self._session.closed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: builtins.object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a Runtime cannot be pickled: rsub.Function can, and opens one where it lands")
