"""`python -m rsub` is the `rsub` command."""

from ._command import main

main()
