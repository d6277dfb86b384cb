"""R functions that can be sent to other processes and machines."""

import os
import threading
import weakref
from collections.abc import Mapping
from typing import Any

from ._service import Recipe, Service
from ._session import Folders

_Key = tuple[bytes, str, Recipe]
"""What a function and its unpickled copies have in common."""
_MOST_ORPHANS = 8


class _Idle:
    """This process's prepared runtimes that no thread is using, by their function, the latest last.

    A cluster unpickles a function anew for each task, so the runtimes of a few functions that are gone are kept too.
    """

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._services: dict[_Key, list[Service]] = {}
        self._users: weakref.WeakKeyDictionary[object, _Key] = weakref.WeakKeyDictionary()

    def take(self, key: _Key, user: object) -> Service | None:
        with self._lock:
            self._users[user] = key
            services = self._services.get(key)
            return services.pop() if services else None

    def give_back(self, key: _Key, service: Service) -> None:
        stale = []
        with self._lock:
            self._services[key] = [*self._services.pop(key, ()), service]
            if len(self._services) > _MOST_ORPHANS:
                in_use = set(self._users.values())
                for orphan in [key for key in self._services if key not in in_use][:-_MOST_ORPHANS]:
                    stale += self._services.pop(orphan)
        for old in stale:
            old.runtime.close()


_idle = _Idle()
# A child would otherwise draw the same random numbers as its parent and its siblings.
os.register_at_fork(after_in_child=_idle.forget)


class Function:
    """An R function that pickles, and opens a runtime wherever it is called: in Dask, Spark, joblib or a thread.

    `code` is the function's name, or any R code that gives one. Each new runtime gets `variables` as globals, then runs
    `setup`. Runtimes are kept for later calls, and threads that call at once each have their own. No other
    function shares them.
    """

    # An older pickle has none.
    _identity = b""

    def __init__(
        self,
        code: str,
        *,
        setup: str = "",
        variables: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        libraries: Folders = (),
        memory_limit: int | None = None,
        scalars: bool = True,
    ) -> None:
        self.code, self.timeout = code, timeout
        self._recipe = Recipe.of(setup, variables, libraries, memory_limit, scalars)
        self._identity = os.urandom(16)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        key = (self._identity, self.code, self._recipe)
        service = _idle.take(key, self) or Service(self._recipe)
        try:
            return service.call(self.code, args, kwargs, self.timeout)
        finally:
            _idle.give_back(key, service)

    def __repr__(self) -> str:
        return f"rsub.Function({self.code!r})"
