"""An executor over runtimes."""

import os
import queue
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Any, Protocol

from ._service import Recipe, Service
from ._session import Folders

_Task = tuple[Future[Any], str, tuple[Any, ...], Mapping[str, Any]]


class _Worker(Protocol):
    def call(self, code: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], timeout: float | None) -> Any: ...
    def prepare(self) -> None: ...
    def close(self) -> None: ...


class _Local:
    """A worker whose runtime is in this process."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._service: Service | None = None

    def prepare(self) -> None:
        self._service = self._service or Service(self._recipe)

    def call(self, code: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], timeout: float | None) -> Any:
        assert self._service
        return self._service.call(code, args, kwargs, timeout)

    def close(self) -> None:
        if self._service:
            self._service.runtime.close()


def _work(
    worker: _Worker, ready: Future[None], tasks: "queue.SimpleQueue[_Task | None]", timeout: float | None
) -> None:
    try:
        try:
            worker.prepare()
        except BaseException as failure:  # noqa: BLE001 (the pool's constructor raises it)
            ready.set_exception(failure)
            return
        ready.set_result(None)
        for future, code, args, kwargs in iter(tasks.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    worker.prepare()
                    future.set_result(worker.call(code, args, kwargs, timeout))
                except BaseException as failure:  # noqa: BLE001 (the future raises it)
                    future.set_exception(failure)
            del future, args, kwargs
    finally:
        tasks.put(None)
        worker.close()


def _finish(tasks: "queue.SimpleQueue[_Task | None]", threads: list[threading.Thread]) -> None:
    tasks.put(None)
    for thread in threads:
        if thread is not threading.current_thread():
            thread.join()


_running: "weakref.WeakKeyDictionary[threading.Thread, queue.SimpleQueue[_Task | None]]" = weakref.WeakKeyDictionary()


def _finish_all() -> None:
    for thread, tasks in list(_running.items()):
        _finish(tasks, [thread])


# As with other executors, Python finishes what was submitted. This hook runs before `atexit` closes the runtimes.
threading._register_atexit(_finish_all)  # type: ignore[attr-defined]


class Pool(Executor):
    """Calls R functions on `workers` runtimes at once. Each gets `variables` as globals, then runs `setup`.

    The pool is made once all of them are ready, and a failure of the setup is raised here.

    A call that takes more than `timeout` seconds raises `TimeoutError`. With `isolated`, each runtime has a process of
    its own: a crash then costs one call, which raises `WorkerDied`, and the timeout also ends native code.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        setup: str = "",
        variables: Mapping[str, Any] | None = None,
        isolated: bool = False,
        timeout: float | None = None,
        libraries: Folders = (),
        memory_limit: int | None = None,
        scalars: bool = True,
    ) -> None:
        count = len(os.sched_getaffinity(0)) if workers is None else workers
        if count < 1:
            raise ValueError("a pool needs at least one worker")
        make: Callable[[Recipe], _Worker] = _Local
        if isolated:
            from ._isolation import Remote

            make = Remote
        recipe = Recipe.of(setup, variables, libraries, memory_limit, scalars)
        self._tasks: queue.SimpleQueue[_Task | None] = queue.SimpleQueue()
        self._lock, self._process, self._is_open = threading.Lock(), os.getpid(), True
        starts: list[Future[None]] = [Future() for _ in range(count)]
        self._threads = [
            threading.Thread(None, _work, "rsub-pool", (make(recipe), ready, self._tasks, timeout), daemon=True)
            for ready in starts
        ]
        for thread in self._threads:
            _running[thread] = self._tasks
            thread.start()
        weakref.finalize(self, self._tasks.put, None)
        try:
            for ready in starts:
                ready.result()
        except BaseException as failure:
            # Ctrl-C does not wait for a slow setup.
            self.shutdown(wait=isinstance(failure, Exception))
            raise

    def submit(self, function: str, /, *args: Any, **kwargs: Any) -> Future[Any]:  # type: ignore[override]
        """Schedules a call. `function` is an R function's name, or any R code that gives one."""
        if not isinstance(function, str):
            raise TypeError("a pool takes the name or the code of an R function, as a str")
        if os.getpid() != self._process:
            raise RuntimeError("a pool's workers do not survive a fork: make the pool afterwards")
        future: Future[Any] = Future()
        with self._lock:
            if not self._is_open:
                raise RuntimeError("cannot schedule new futures after shutdown")
            self._tasks.put((future, function, args, kwargs))
        return future

    def map(  # type: ignore[override]
        self, function: str, /, *iterables: Iterable[Any], **options: Any
    ) -> Iterator[Any]:
        """The function's result for each set of arguments, in order. `options` are those of `Executor.map`."""
        return super().map(function, *iterables, **options)  # type: ignore[arg-type]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        with self._lock:
            self._is_open = False
        with suppress(queue.Empty):
            while cancel_futures and (task := self._tasks.get_nowait()):
                task[0].cancel()
        _finish(self._tasks, self._threads if wait else [])
