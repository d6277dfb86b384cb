from collections.abc import Callable
from typing import Any, TypeAlias, final

from rsub._arrow_export import Column
from rsub._nodes import Node

VERSION: str

_Failure: TypeAlias = tuple[str, str, list[str], str | None, list[str]]

@final
class Engine:
    def __new__(cls, write: Callable[[bytes, bool], object], memory_limit: int | None) -> Engine: ...
    def run(
        self, code: Node, variables: dict[str, Node] | None, form: str, seconds: float | None, is_main_thread: bool
    ) -> tuple[Node | None, list[str], BaseException | _Failure | None]: ...
    def interrupt(self) -> None: ...
    def close(self, if_idle: bool) -> None: ...

@final
class Handle:
    @property
    def type_name(self) -> str: ...
    @property
    def classes(self) -> list[str]: ...

@final
class Memory:
    @property
    def __array_interface__(self) -> dict[str, Any]: ...

def arrow_stream(column: Column) -> object: ...
