"""R functions that can be sent to other processes and machines."""

import os
import threading
from collections.abc import Mapping
from typing import Any

from ._runtime import Folders
from ._service import Recipe, Service

_MOST_RECIPES = 8


class _Idle:
    """This process's prepared runtimes that no thread is using, by their recipe, the latest last."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._lock = threading.Lock()
        self._services: dict[Recipe, list[Service]] = {}

    def take(self, recipe: Recipe) -> Service | None:
        with self._lock:
            services = self._services.get(recipe)
            return services.pop() if services else None

    def give_back(self, recipe: Recipe, service: Service) -> None:
        with self._lock:
            self._services[recipe] = [*self._services.pop(recipe, ()), service]
            stale = self._services.pop(next(iter(self._services))) if len(self._services) > _MOST_RECIPES else []
        for old in stale:
            old.runtime.close()


_idle = _Idle()
# A child would otherwise draw the same random numbers as its parent and its siblings.
os.register_at_fork(after_in_child=_idle.forget)


class Function:
    """An R function that pickles, and opens a runtime wherever it is called: in Dask, Spark, joblib or a thread.

    `code` is the function's name, or any R code that gives one. Each new runtime gets `variables` as globals, then runs
    `setup`. Runtimes are kept for later calls, and threads that call at once each have their own.
    """

    def __init__(
        self,
        code: str,
        *,
        setup: str = "",
        variables: Mapping[str, Any] | None = None,
        timeout: float | None = None,
        libraries: Folders = (),
        memory_limit: int | None = None,
    ) -> None:
        self.code, self.timeout = code, timeout
        self._recipe = Recipe.of(setup, variables, libraries, memory_limit)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        service = _idle.take(self._recipe) or Service(self._recipe)
        try:
            return service.call(self.code, args, kwargs, self.timeout)
        finally:
            _idle.give_back(self._recipe, service)

    def __repr__(self) -> str:
        return f"rsub.Function({self.code!r})"
