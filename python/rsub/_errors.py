"""R's conditions as Python's."""

import os
import sys
import warnings
from collections.abc import Iterable


class RError(Exception):
    """An error in R. The runtime is still usable."""

    message: str
    classes: tuple[str, ...]
    """The condition's classes, such as `("simpleError", "error", "condition")`."""
    call: str | None
    """The call that failed, as R code."""
    traceback: tuple[str, ...]
    """The R calls that were running, the outermost first."""

    def __init__(
        self, message: str, classes: Iterable[str] = (), call: str | None = None, traceback: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.message, self.classes, self.call, self.traceback = message, tuple(classes), call, tuple(traceback)
        if self.traceback:
            shown = (
                self.traceback if len(self.traceback) <= 40 else (*self.traceback[:20], "...", *self.traceback[-20:])
            )
            self.add_note("R traceback (most recent call last):\n  " + "\n  ".join(shown))


class RWarning(UserWarning):
    """A warning that no R handler took."""


class WorkerDied(RuntimeError):
    """The process of an isolated pool's worker ended during a call. The pool starts another."""


def warn(messages: Iterable[str]) -> None:
    """Issues warnings in the name of the first caller outside this package."""
    frame, level, home = sys._getframe(), 1, os.path.dirname(__file__) + os.sep
    while frame.f_back and frame.f_code.co_filename.startswith(home):
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, RWarning, stacklevel=level)
