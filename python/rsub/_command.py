"""The `rsub` command that comes in the wheel."""

import os
import signal
import subprocess
import sys

COMMAND = os.path.join(os.path.dirname(__file__), "bin", "rsub")


def main() -> None:
    # Python ignores these two, and a program inherits what is ignored.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(COMMAND, [COMMAND, *sys.argv[1:]])


def get(*packages: str, library: str | os.PathLike[str] | None = None, channel: str | None = None) -> None:
    """Fetches R packages and what they need, as `rsub get` does. Runtimes that open afterwards can load them.

    Without `library` they go where rsub looks by default. With it, pass the same folder in `Runtime(libraries=...)`.
    `channel` is a mirror of conda-forge, or another channel.
    """
    given = {"library": library, "channel": channel}
    options = [f"--{name}={os.fspath(value)}" for name, value in given.items() if value is not None]
    said = []
    with subprocess.Popen([COMMAND, "get", *options, "--", *packages], stderr=subprocess.PIPE, errors="replace") as run:
        for line in run.stderr or ():
            said.append(line)
            sys.stderr.write(line)
    if run.returncode:
        raise RuntimeError("".join(said[-10:]).strip() or f"rsub get ended with status {run.returncode}")
