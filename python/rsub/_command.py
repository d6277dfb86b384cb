"""The `rsub` command that comes in the wheel."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence

Place = str | os.PathLike[str]

COMMAND = os.path.join(os.path.dirname(__file__), "bin", "rsub")


def main() -> None:
    # Python ignores these two, and a program inherits what is ignored.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])


def get(
    *packages: str,
    library: Place | None = None,
    channel: Place | Sequence[Place] | None = None,
    repository: Place | Sequence[Place] | None = None,
    lock: Place | None = None,
    cran: bool = False,
    bioconductor: bool = False,
    update: bool = False,
    remove: bool = False,
) -> None:
    """Fetches R packages and what they need, as `rsub get` does. Runtimes that open afterwards can load them.

    Without `library` they go where rsub looks by default. With it, pass the same folder in `Runtime(libraries=...)`.
    Each other argument is the option of that name, and `channel` and `repository` may be lists.
    """
    flags = {"cran": cran, "bioconductor": bioconductor, "update": update, "remove": remove}
    options = [f"--{name}" for name, is_set in flags.items() if is_set]
    for name, given in {"library": library, "channel": channel, "repository": repository, "lock": lock}.items():
        places = [given] if isinstance(given, str | os.PathLike) else given or ()
        options += [f"--{name}={os.fspath(place)}" for place in places]
    said = []
    with subprocess.Popen([COMMAND, "get", *options, "--", *packages], stderr=subprocess.PIPE, errors="replace") as run:
        for line in run.stderr or ():
            said.append(line)
            sys.stderr.write(line)
    if run.returncode:
        raise RuntimeError(
            "".join(line for line in said if not line.startswith("* ")).strip()
            or f"rsub get ended with status {run.returncode}"
        )
