import os
from collections.abc import Iterator
from pathlib import Path

import pytest

import rsub

# `make test` unpacks R's packages here. Workers in other processes inherit the variable.
LIBRARY = Path(__file__).resolve().parents[2] / "target/packages/library"
if LIBRARY.is_dir():
    os.environ["R_LIBS"] = f"{LIBRARY}:{LIBRARY.with_name('testing')}"


@pytest.fixture
def r() -> Iterator[rsub.Runtime]:
    with rsub.Runtime() as runtime:
        yield runtime
