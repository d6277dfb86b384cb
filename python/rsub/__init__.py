"""Call R packages from Python, with no R installed.

>>> import rsub
>>> with rsub.Runtime() as r:
...     r.eval("mean(x)", x=[1.0, 2.0, 6.0])
3.0
"""

import importlib
from typing import TYPE_CHECKING

from ._errors import RError, RWarning, WorkerDied
from ._nodes import Formula, List, formula
from ._objects import Environment, Object, RFunction
from ._packages import Package
from ._pictures import Picture
from ._runtime import Runtime
from .lib._native import VERSION as __version__

if TYPE_CHECKING:
    from ._arrays import Array
    from ._command import get
    from ._function import Function
    from ._pool import Pool

__all__ = [
    "Array",
    "Environment",
    "Formula",
    "Function",
    "List",
    "Object",
    "Package",
    "Picture",
    "Pool",
    "RError",
    "RFunction",
    "RWarning",
    "Runtime",
    "WorkerDied",
    "__version__",
    "formula",
    "get",
]

# These bring in NumPy or much of the standard library, which takes longer than starting R does.
_LATE = {"Array": "._arrays", "get": "._command", "Function": "._function", "Pool": "._pool"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module 'rsub' has no attribute {name!r}")
        return getattr(importlib.import_module(_LATE[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
