"""A pool's worker in a process of its own: the pool's side, and the worker's main program."""

import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection
from typing import Any

from ._errors import RWarning, WorkerDied, warn
from ._service import Recipe, Service

_GRACE = 1.0
"""How long a worker has to notice its deadline, or to close, before it is killed."""
_START = "import sys; sys.path[:] = sys.argv[2:]; from rsub._isolation import serve; serve(int(sys.argv[1]))"


class Remote:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe, self._resources = recipe, ExitStack()
        self._process: subprocess.Popen[bytes] | None = None

    def prepare(self) -> None:
        if self._process and self._process.poll() is None:
            return
        self.close()
        # A process that is killed cannot remove its own temporary files.
        folder = self._resources.enter_context(tempfile.TemporaryDirectory(prefix="rsub", ignore_cleanup_errors=True))
        ours, theirs = socket.socketpair()
        self._connection = self._resources.enter_context(Connection(ours.detach()))
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, str(theirs.fileno()), *sys.path],
                stdin=subprocess.DEVNULL,
                env={**os.environ, "TMPDIR": folder},
                pass_fds=[theirs.fileno()],
                # Ctrl-C in a terminal is for the program, which then decides about its pool.
                process_group=0,
            )
        try:
            self._exchange((self._recipe, [name for name in ("numpy", "pandas") if name in sys.modules]), None)
        except BaseException:
            self.close()
            raise

    def call(self, code: str, args: tuple[Any, ...], kwargs: Mapping[str, Any], timeout: float | None) -> Any:
        return self._exchange((code, args, kwargs, timeout), None if timeout is None else timeout + _GRACE)

    def _exchange(self, request: object, patience: float | None) -> Any:
        assert self._process
        process, message = self._process, pickle.dumps(request, pickle.HIGHEST_PROTOCOL)
        end = time.monotonic() + (float("inf") if patience is None else patience)
        reply = None
        with suppress(OSError, EOFError):
            self._connection.send_bytes(message)
            # A child of the worker may keep the connection open after the worker has died.
            while not self._connection.poll(0.1) and process.poll() is None and time.monotonic() < end:
                pass
            reply = self._connection.recv_bytes() if self._connection.poll() else None
        if reply is None:
            is_late = time.monotonic() >= end
            self.close(0 if is_late else _GRACE)
            if is_late:
                raise TimeoutError("the deadline has passed, and the worker was ended")
            status = process.returncode
            raise WorkerDied(f"the worker ended: {signal.strsignal(-status) if status < 0 else f'status {status}'}")
        result, failure, messages = pickle.loads(reply)
        warn(messages)
        if failure:
            raise failure
        return result

    def close(self, patience: float = _GRACE) -> None:
        if process := self._process:
            self._process = None
            # Shutting down, unlike closing, is seen even if a forked child of this process has the socket too.
            with socket.socket(fileno=os.dup(self._connection.fileno())) as ours, suppress(OSError):
                ours.shutdown(socket.SHUT_RDWR)
            try:
                process.wait(patience)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        self._resources.close()


def _end_with_parent(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _answer(connection: Connection, action: Callable[[Any], Any]) -> None:
    request = connection.recv_bytes()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RWarning)
        try:
            result, failure = action(pickle.loads(request)), None
        except Exception as exception:  # noqa: BLE001 (the pool raises it)
            result, failure = None, exception
    sys.stdout.flush()
    connection.send((result, failure, [str(warning.message) for warning in caught]))


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    threading.Thread(target=_end_with_parent, args=(os.getppid(),), daemon=True).start()
    services: list[Service] = []

    def start(recipe: Recipe, modules: list[str]) -> None:
        # Importing these may take longer than a call's timeout.
        for name in modules:
            importlib.import_module(name)
        services.append(Service(recipe))

    with Connection(descriptor) as connection, suppress(EOFError, ConnectionError):
        _answer(connection, lambda request: start(*request))
        while services:
            _answer(connection, lambda request: services[0].call(*request))
